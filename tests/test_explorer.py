"""The explorer as a reader uses it, in Chromium and, through `open_tab`, in Firefox."""

import base64
import io
import re

import numpy as np
import pandas as pd
import pytest
from browsers import ChromiumTab
from PIL import Image
from tables import ROOT, even_mix, factors, many_levels, share_of_first_colour

from reportgen import analyze

pytestmark = pytest.mark.slow

SCREEN = ROOT / "tests" / "cases" / "screen"
MATCHES = "#explorer-matches bdi"


def named(table):
    return table.assign(name=[f"unit {row}" for row in range(len(table))])


def look_at(tab, name):
    """The tooltip of a row, which zooming puts in the middle."""
    tab.fill("#explorer-search", name)
    for _ in range(4):
        tab.click("#explorer-in")
    return tab.point_at_centre()


def pixels_of(tab):
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(tab.picture().split(",")[1]))).convert("RGB"))


def test_going_back_restores_the_menus_and_the_points_together(open_tab, saved):
    tab = open_tab(analyze("states"))
    first = tab.picture()
    tab.choose("#explorer-x", "PC2")
    tab.choose("#explorer-y", "PC3")
    tab.click("#explorer-arrows")
    chosen = tab.picture()
    tab.leave_and_return()
    assert tab.texts("#explorer-x :checked, #explorer-y :checked") == ["PC2 (20.4%)", "PC3 (13.9%)"]
    assert tab.picture() == chosen != first


def test_scores_have_their_own_digits_in_a_skewed_cloud(open_tab):
    table = np.exp(3 * factors(90))
    table.iloc[0] *= 1e4
    analysis = analyze(named(table), scale="none", center=False, components=2, kind="plain")
    tab = open_tab(analysis)
    tab.fill("#explorer-search", "unit")
    shown = dict(zip(tab.texts(MATCHES), tab.texts("#explorer-matches small"), strict=True))
    assert len(shown) == 90
    for name, text in shown.items():
        numbers = [float(each.replace("−", "-").replace(",", "")) for each in re.findall(r"PC\d (\S*\d)", text)]
        assert numbers == [float(f"{score:.3g}") for score in analysis.scores.loc[name].iloc[:2]]


def test_search_forgives_accents_and_lists_every_match_by_its_box(open_tab):
    tab = open_tab(analyze(SCREEN / "names.csv", label="name"))
    typed = {"jose alvarez": "José Álvarez", "o'brien": "O’Brien", "lodz": "Łódź", "istanbul": "İstanbul"}
    for text, name in (typed | {"muller zoe": "Zoë Müller", "東京": "東京"}).items():
        tab.fill("#explorer-search", text)
        assert tab.texts(MATCHES) == [name]
    tab.fill("#explorer-search", "smith")
    assert tab.texts(MATCHES) == [f"Smith {letter}" for letter in "ABCDEFG"]
    assert tab.text("#explorer-status") == "7 matches."
    assert 0 < tab.box("#explorer-matches")["top"] - tab.box("#explorer-search")["bottom"] < 50
    tab.fill("#explorer-search", "nobody")
    assert tab.text("#explorer-status") == "No match."


def test_zooming_keeps_the_row_that_was_found(open_tab):
    tab = open_tab(analyze("states"))
    assert look_at(tab, "alaska").startswith("Alaska\nregion: West\n")
    tab.fill("#explorer-search", "dakota")
    tab.click("#explorer-matches li:nth-child(2) button")
    assert tab.point_at_centre().startswith("South Dakota")


def test_rows_that_share_a_spot_are_all_named(open_tab):
    table = factors(30)
    table.iloc[[1, 2]] = table.iloc[0].to_numpy()
    tab = open_tab(analyze(named(table)))
    tab.watch_canvas()
    assert look_at(tab, "unit 2").endswith("Also here: unit 0; unit 1")
    assert "unit 2 and 2 more" in tab.lettering()


def test_a_row_keeps_its_own_level_among_many(open_tab):
    tab = open_tab(analyze(many_levels(), group="sector"))
    legend = tab.texts("#explorer-legend > *")
    assert legend[0] == "sector" and legend[-2:] == ["(6 more groups)", "Not given"]
    assert {"Other", "Rare high", "Rare low"} < set(legend)
    hidden = next(level for level in many_levels().sector.dropna() if level not in legend)
    for level in (hidden, "Other", "Not given"):
        name = many_levels().fillna("Not given").query("sector == @level").name.iloc[0]
        tab.fill("#explorer-search", name)
        assert tab.texts("#explorer-matches small")[0].startswith(f"sector: {level} ·")
    assert "sector: Not given" in look_at(tab, name)


def test_an_even_mix_looks_even_and_a_level_can_be_singled_out(open_tab):
    tab = open_tab(analyze(even_mix(6000), group="half"))
    assert share_of_first_colour(pixels_of(tab)) == pytest.approx(0.5, abs=0.08)
    tab.click("#explorer-legend button")
    assert share_of_first_colour(pixels_of(tab)) > 0.8


def test_arrows_lie_along_both_components_and_are_counted(visit):
    tab = ChromiumTab(visit(analyze("senate")))
    tab.watch_canvas()
    tab.click("#explorer-arrows")
    assert "16 of the 645 votes" in tab.text("#explorer-note")
    data = "new Rows(JSON.parse(control('data').textContent))"
    tips = pd.DataFrame(tab.run(f"() => placeArrows({data}.arrows, ...{data}.components)"))
    angles = np.degrees(np.arctan2(tips.y, tips.x))
    for direction in (0, 90, 180, 270):
        assert np.abs((angles - direction + 180) % 360 - 180).min() < 20
    assert sum("(v" in text for text in tab.lettering()) >= 8


def test_arrows_are_in_view_without_centring(visit):
    tab = ChromiumTab(visit(analyze(factors(200, (2, 2)) + 50, center=False, components=2)))
    tab.watch_canvas()
    tab.click("#explorer-arrows")
    assert {"x0", "x1", "x2", "x3"} <= tab.lettering().keys()


def test_a_row_that_was_sampled_out_is_not_denied(visit, monkeypatch):
    monkeypatch.setattr("reportgen.analysis.scan.DRAWN_ROWS", 100)
    tab = ChromiumTab(visit(analyze(factors(900).assign(name=[f"unit {row:03}" for row in range(900)]))))
    drawn = tab.run("() => JSON.parse(control('data').textContent).labels")
    tab.fill("#explorer-search", next(name for row in range(900) if (name := f"unit {row:03}") not in drawn))
    assert re.fullmatch(
        rf"Not among the {len(drawn)} \w+ that are drawn\..* 900 in all\.", tab.text("#explorer-status")
    )


def test_any_supplementary_column_colours_the_points(open_tab):
    tab = open_tab(analyze("states", supplementary=["Area", "Income"]))
    before = tab.picture()
    tab.choose("#explorer-group", "Income")
    assert tab.picture() != before
    assert tab.texts("#explorer-legend > *")[:3] == ["Income", "under 3,500", "3,500 to 4,000"]
    assert "Income: 6315" in look_at(tab, "alaska")


def test_the_contents_list_the_explorer_only_where_it_works(visit):
    analysis = analyze("food")
    for scripts in (True, False):
        page = visit(analysis, java_script_enabled=scripts)
        assert page.locator("nav a[href='#explorer']").is_visible() == page.locator("#explorer").is_visible() == scripts
