"""Finding, choosing and reading a row in the explorer, with a mouse, keys and fingers."""

import calendar
import html
import io
import json
import re
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from browsers import ChromiumTab
from pages import Page
from tables import NASTY, ROOT, factors
from test_explorer import MATCHES, named, pixels_of

from reportgen import analyze

pytestmark = pytest.mark.slow

CHOSEN = "#explorer-chosen strong"
# Where the rows and the arrows are on an untouched map.
PIXELS = """() => {
  const [rows, view] = [new Rows(JSON.parse(control("data").textContent)), new View(control("canvas"))];
  const [across, up] = ["x", "y"].map((menu) => rows.components[control(menu).value]);
  const arrows = control("arrows").checked ? placeArrows(rows.arrows, across, up) : [];
  view.fit([...across.scores, ...arrows.map(({ x }) => x)], [...up.scores, ...arrows.map(({ y }) => y)]);
  const at = (x, y) => [view.left(x), view.top(y)];
  return {
    rows: [...across.scores].map((x, row) => at(x, up.scores[row])),
    tips: Object.fromEntries(arrows.map(({ name, x, y }) => [name, at(x, y)])),
    hub: at(0, 0),
  };
}"""


def built_once(analysis):
    """Stands in for an analysis that several tests open."""
    page = analysis.to_html()
    return SimpleNamespace(scores=analysis.scores, save=lambda path: (path.write_text(page, "utf-8"), path)[1])


@pytest.fixture(scope="module")
def states():
    return built_once(analyze("states"))


def number(text):
    return float(text.replace("−", "-").replace(",", ""))


def zoom_of(tab):
    return tab.run("() => history.state.explorer.view.zoom")


def test_it_opens_on_the_first_pages_map_with_its_cues(visit, states):
    tab = ChromiumTab(visit(states))
    first_page = tab.texts("#findings figure > svg text")
    cues = tab.texts("#explorer .cues span")
    assert all(cues) and set(cues) == {text for text in first_page if re.search("[←→↑↓]", text)}
    assert set(tab.texts("#explorer :checked") + tab.texts("#explorer-legend > *")) <= set(first_page)
    up = tab.text("#explorer-cue-up")
    tab.choose("#explorer-x", "PC2")
    assert tab.text("#explorer-cue-right") == f"{up[2:]} →"


def test_the_ends_of_each_axis_are_listed_and_can_be_chosen(visit, states):
    tab = ChromiumTab(visit(states))
    tab.choose("#explorer-y", "PC3")
    ends = [end(5).index for pc in (states.scores.PC1, states.scores.PC3) for end in (pc.nlargest, pc.nsmallest)]
    assert tab.texts("#explorer-ends bdi") == [name for end in ends for name in end]
    assert tab.texts("#explorer-ends p") == ["Highest on PC1", "Lowest on PC1", "Highest on PC3", "Lowest on PC3"]
    tab.click("#explorer-ends button")
    assert tab.text(CHOSEN) == states.scores.PC1.idxmax()


@pytest.mark.parametrize("options", [{}, {"rotate": "promax"}])
def test_a_chosen_row_shows_the_values_that_add_most_to_its_scores(options, visit):
    table = named(factors(40) * [1, 10, 100, 1, 10, 100, 1, 10][: factors(40).shape[1]] + 7).set_index("name")
    analysis = analyze(table.reset_index(), components=2, **options)
    scores, standard = analysis.rotated_scores if options else analysis.scores, (table - table.mean()) / table.std()
    weights = np.linalg.lstsq(standard, scores.iloc[:, :2], rcond=None)[0]
    tab = ChromiumTab(visit(analysis))
    for name in table.index[:12]:
        tab.fill("#explorer-search", name)
        for axis in range(2):
            sign, panel = np.sign(scores.loc[name].iloc[axis]), f"#explorer-chosen .reasons > :nth-child({axis + 1})"
            pushes = (sign * standard.loc[name] * weights[:, axis]).nlargest(3)
            told = [re.fullmatch(r"(.+): (\S+) \(average (\S+)\)", text).groups() for text in tab.texts(f"{panel} li")]
            assert [column for column, _, _ in told] == list(pushes[pushes > 0].index)
            assert ("raised" if sign > 0 else "lowered") in tab.text(f"{panel} p")
            for column, value, mean in told:
                expected = (table.loc[name, column], table[column].mean())
                assert (number(value), number(mean)) == pytest.approx(expected, rel=5e-3)


def test_a_chosen_row_shows_every_category_as_text_and_nothing_private(visit):
    rng, table = np.random.default_rng(0), named(factors(80))
    kinds = {f"kind {letter}": rng.choice([f"{NASTY[0]}{letter}", "plain"], 80) for letter in "abcdefghij"}
    table = table.assign(**kinds, email=[f"secret{row}@example.org" for row in range(80)])
    page = visit(analyze(table, group=list(kinds), label="name"))
    page.fill("#explorer-search", "unit 7")
    shown = page.locator("#explorer-chosen .levels li").all_text_contents()
    assert shown == [f"{name}: {levels[7]}" for name, levels in kinds.items()]
    assert "secret" not in page.content()


def test_an_anonymous_page_holds_and_shows_nothing_of_a_row(visit):
    page = visit(analyze("states", anonymous=True))
    assert json.loads(page.locator("#explorer-data").text_content())["reasons"] is None
    page.press("#explorer-canvas", "Enter")
    assert page.locator(CHOSEN).text_content() == "A redrawn point"
    assert page.locator("#explorer-chosen li, #explorer-ends li").count() == 0


def test_an_exact_match_stands_alone_and_numbers_keep_their_order(visit):
    days = pd.bdate_range("2008-01-01", "2008-12-31").strftime("%Y-%m-%d").tolist()
    others = ["Bermuda, 1999", "Bermuda, 2000", "Virginia", "West Virginia", "plot 3 bed 4", "plot 4 bed 3", "SRR10395"]
    tab = ChromiumTab(
        visit(analyze(factors(len(days + others)).assign(name=days + others), label="name", kind="plain"))
    )
    searches = {
        "2008-10-11": [],
        "2008-08-08": ["2008-08-08"],
        "2008/8/8": ["2008-08-08"],
        "2008-11": [day for day in days if day.startswith("2008-11")],
        "bermuda 1999": ["Bermuda, 1999"],
        "1999,Bermuda": ["Bermuda, 1999"],
        "Bermuda,": ["Bermuda, 1999", "Bermuda, 2000"],
        "virginia": ["Virginia"],
        "virgin": ["Virginia", "West Virginia"],
        "plot 4 3": ["plot 4 bed 3"],
        "395": ["SRR10395"],
    }
    for typed, found in searches.items():
        tab.fill("#explorer-search", typed)
        assert tab.texts(MATCHES) == found, typed
        assert tab.texts(CHOSEN) == found[:1]


def test_a_yield_curve_keeps_its_cues_and_tells_changes_as_changes(visit, fields):
    tab = ChromiumTab(visit(analyze(fields / "ecb.csv")))
    assert tab.text("#explorer-cue-right") == "Rising overall →"
    tab.fill("#explorer-search", "2008-08-08")
    assert tab.texts(MATCHES) == ["2008-08-08"]
    column, value = re.match(r"Change in (\w+): (\S+)", tab.text("#explorer-chosen .reasons li")).groups()
    changes = pd.read_csv(fields / "ecb.csv", index_col=0).diff()
    assert number(value) == pytest.approx(changes.loc["2008-08-08", column], rel=1e-3)


@pytest.mark.parametrize("width", [1200, 375])
def test_arrows_names_hide_no_point_and_stand_on_their_own_side(width, visit, states):
    tab = ChromiumTab(visit(states, width))
    tab.watch_canvas()
    tab.click("#explorer-arrows")
    for across, up in (("PC2", "PC3"), ("PC1", "PC2"), ("PC1", "PC3")):
        tab.choose("#explorer-x", across)
        tab.choose("#explorer-y", up)
        tab.lettering()
        labels, pixels = {each["text"]: each for each in tab.run("() => window.lettering")}, tab.run(PIXELS)
        x, y = np.array(pixels["rows"]).T
        assert len(pixels["tips"].keys() & labels.keys()) >= len(pixels["tips"]) - 1
        for name in pixels["tips"].keys() & labels.keys():
            left, base, wide = (labels[name][key] for key in ("x", "y", "width"))
            assert not np.any((x > left - 3) & (x < left + wide + 3) & (y > base - 12) & (y < base + 5)), name
            shaft = np.subtract(pixels["tips"][name], pixels["hub"])
            assert np.subtract([left + wide / 2, base - 4], pixels["hub"]) @ shaft > 0, name


def test_a_small_group_stands_out_among_50_000_and_the_page_stays_small(visit, tmp_path):
    table = named(factors(50_000)).assign(kind=np.where(np.arange(50_000) % 2000, "usual", "rare"))
    page = visit(analyze(table, group="kind"))
    tab = ChromiumTab(page)
    page.click("#explorer-legend button:has-text('rare')")
    # A rare row has a full marker, and no other row has any colour.
    coloured = np.ptp(pixels_of(tab).astype(int), axis=2) > 70
    assert 25 * 25 < coloured.sum() < 25 * 100
    pixels, told = tab.run(PIXELS)["rows"], []
    for x, y in pixels[:20]:
        page.hover("#explorer-canvas", position={"x": x, "y": y})
        told += page.locator("#explorer-tip:visible").all_text_contents()
    assert told[0].startswith("unit 0\n") and all("kind: rare" in text and "Also" not in text for text in told)

    reasons = tab.run("() => JSON.stringify(JSON.parse(control('data').textContent).reasons).length")
    assert reasons < 0.02 * (tmp_path / "report.html").stat().st_size
    tab.click("#explorer-ends button")
    assert len(tab.texts("#explorer-chosen .reasons li")) >= 4
    tab.fill("#explorer-search", f"unit {np.linalg.norm(pixels - np.mean(pixels, axis=0), axis=1).argmin()}")
    assert "holds the values of only" in tab.text("#explorer-chosen")


def test_thinning_keeps_the_rows_at_the_ends_with_their_own_values(visit, monkeypatch):
    monkeypatch.setattr("reportgen.sections.explorer._MOST_BYTES", 120_000)
    table = named(factors(2000))
    analysis = analyze(table)
    assert len(Page(analysis.to_html()).explorer["labels"]) < 1500
    tab = ChromiumTab(visit(analysis))
    assert tab.texts("#explorer-ends bdi")[:5] == list(analysis.scores.PC1.nlargest(5).index)
    tab.click("#explorer-ends button")
    column, value = re.match(r"(\w+): (\S+)", tab.text("#explorer-chosen .reasons li")).groups()
    assert number(value) == pytest.approx(table.set_index("name").loc[tab.text(CHOSEN), column], rel=1e-3)


def test_colours_arrows_and_back_keep_the_zoom_and_the_chosen_row(open_tab, states):
    tab = open_tab(states)
    tab.click("#explorer-ends li:nth-child(2) button")
    name = tab.text(CHOSEN)
    for _ in range(3):
        tab.click("#explorer-in")
    tab.touch([(0, 0), (30, 5), (60, 10)])
    zoomed = tab.picture()
    for colouring in ("Nothing", "region"):
        tab.choose("#explorer-group", colouring)
        tab.click("#explorer-arrows")
    assert (tab.picture() == zoomed, tab.text(CHOSEN)) == (True, name)
    tab.click("#explorer-legend button")
    singled = tab.picture()
    tab.leave_and_return()
    assert (tab.picture() == singled, tab.text(CHOSEN)) == (True, name)
    assert len(tab.texts("#explorer-legend [aria-pressed='true']")) == 1
    tab.click("#explorer-reset")
    assert tab.picture() != singled


def test_a_tap_chooses_a_row_and_a_pinch_zooms_the_map(open_tab, states):
    tab = open_tab(states, width=375, has_touch=True)
    tab.watch_canvas()
    (left, top), box = tab.lettering()["Alaska"], tab.box("#explorer-canvas")
    # Its name begins just to the right of it.
    tab.touch([(left - 9 - box["width"] / 2, top - 4 - box["height"] / 2)])
    assert tab.text(CHOSEN) == "Alaska"
    # Upright, as a scroll is, so that the browser is most tempted to take the gesture.
    apart = [[(0, sign * reach) for reach in range(30, 91, 10)] for sign in (-1, 1)]
    tab.touch(*apart)
    assert zoom_of(tab) == pytest.approx(3, rel=0.1)
    tab.touch(*(stroke[:2:-1] for stroke in apart))
    assert zoom_of(tab) == pytest.approx(2, rel=0.1)
    assert tab.run("() => visualViewport.scale") == 1 and tab.text(CHOSEN) == "Alaska"


def test_keys_read_every_point_from_left_to_right(visit, states):
    page = visit(states)
    order, read = list(states.scores.PC1.sort_values().index), []
    for key in [*"n" * 51, "p"]:
        page.press("#explorer-canvas", key)
        read.append(page.locator(CHOSEN).text_content())
    assert read == [*order, order[-1], order[-2]]
    page.press("#explorer-canvas", "Escape")
    assert page.locator("#explorer-chosen").text_content() == ""
    page.press("#explorer-canvas", "Enter")
    points = states.scores[["PC1", "PC2"]]
    middlemost = ((points - (points.min() + points.max()) / 2) ** 2).sum(axis=1).idxmin()
    assert page.locator(CHOSEN).text_content() == middlemost
    assert page.locator("#explorer-tip").text_content().startswith(middlemost)


def test_it_works_in_a_sandboxed_frame(visit, states, tmp_path):
    report = html.escape(states.save(tmp_path / "inner.html").read_text("utf-8"))
    outer = f'<meta charset="utf-8"><iframe sandbox="allow-scripts" width=1100 height=800 srcdoc="{report}"></iframe>'
    frame = visit(SimpleNamespace(save=lambda path: (path.write_text(outer, "utf-8"), path)[1])).frame_locator("iframe")
    frame.locator("#explorer-in").click()
    frame.locator("#explorer-search").fill("texas")
    assert frame.locator(CHOSEN).text_content() == "Texas"


def test_months_and_weekdays_keep_their_own_order(visit):
    months, days = list(calendar.month_name)[1:], list(calendar.day_name)
    table = named(factors(84)).assign(month=months[::-1] * 7, day=days[::-1] * 12)
    for column, order in (("month", months), ("day", days)):
        page = visit(analyze(table, group=column, label="name", kind="plain"))
        assert page.locator("#explorer-legend button").all_text_contents() == order
        averages = page.locator("#groups table", has_text="Average scores")
        for expected in (order, order[::-1]):
            averages.locator("thead button").first.click()
            assert averages.locator("tbody th").all_text_contents() == expected


def test_fifths_sort_from_lowest_to_highest(visit):
    page = visit(analyze("food", rank=True))
    ranks = page.locator("#ranking table", has=page.get_by_role("button", name=re.compile("^Fifth")))
    ranks.get_by_role("button", name=re.compile("^Fifth")).click()
    fifths = dict.fromkeys(ranks.locator("tbody td.text").all_text_contents())
    assert list(fifths) == ["Lowest", "Second", "Middle", "Fourth", "Highest"]


def test_the_report_of_new_rows_sorts_and_downloads(cli, saved, visit, tmp_path):
    table = named(factors(120))
    new = table[:8].assign(x0=[30, 50, 40, 70, 60, 0, 0, 0])
    cli("build", saved(table.to_csv(index=False), "old.csv"), "-o", "old.json")
    cli("project", "old.json", saved(new.to_csv(index=False), "new.csv"), "-o", "report.html")
    tab = ChromiumTab(visit(SimpleNamespace(save=lambda path: path)))
    before = tab.texts("#method tbody th")
    tab.click("#method thead button")
    assert tab.texts("#method tbody th") == [*sorted(before[:-1]), "Limit"] != before
    saved_table = pd.read_csv(io.StringIO(tab.download("#method table .save").removeprefix("\ufeff")))
    assert set(saved_table.iloc[:, 0]) == set(before)
    assert "<svg" in tab.download("#findings figure .save")


def test_the_scripts_use_only_words_that_the_page_has():
    words = (ROOT / "templates/words/page.j2").read_text("utf-8")
    scripts = "".join(path.read_text("utf-8") for path in (ROOT / "templates/script").rglob("*.js"))
    used = set(re.findall(r'say\("(\w+)"', scripts))
    assert used and used <= set(re.findall(r'"(\w+)":', words))
