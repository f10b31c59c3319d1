"""What colours the static figures: levels, numbers and the page's accent."""

import io
import re
import zipfile

import numpy as np
import pdfplumber
import pytest
import resvg_py
from drawings import SVG
from pages import Page, parse
from PIL import Image
from tables import even_mix, factors, many_levels, share_of_first_colour

from reportgen import analyze
from reportgen.figures import palette
from reportgen.figures.scheme import Scheme, hue_of
from reportgen.sections.plots.classes import class_edges

pytestmark = pytest.mark.slow

PURPLE, BLUE = (102, 51, 153), (11, 106, 168)
PLUGIN = """
from matplotlib.figure import Figure
from reportgen import Section
from reportgen import hookimpl

@hookimpl
def reportgen_sections(analysis):
    figure = Figure()
    figure.subplots().plot([1, 2])
    return Section("Own words", figure=figure, table=analysis.scores.head())
"""


def drawings(html):
    return re.findall(r"(?s)<svg.*?</svg>", html)


def lettering(svg):
    return [text.text for text in parse(svg).iter(f"{SVG}text")]


def pixels_of(svg):
    png = resvg_py.svg_to_bytes(svg, width=900, background="white")
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB"))


def fuel(follows=0):
    """`octane` rises with the first or the second factor, and `batch` with neither."""
    table = factors(80, (5, 3))
    octane = (87 + table.iloc[:, 5:].mean(axis=1) if follows else 87 + table.iloc[:, :5].mean(axis=1)).round(3)
    batch = np.random.default_rng(5).normal(size=80).round(3)
    return table.assign(octane=octane, batch=batch, name=[f"sample {row}" for row in range(80)])


def test_the_legend_has_a_title_the_named_levels_a_real_other_and_the_gaps():
    html = analyze(many_levels(), group="sector").to_html()
    assert re.search("Rare (high|low).*Rare (high|low)", Page(html).prose)
    wanted = {"sector", "Rare high", "Rare low", "Other", "(6 more groups)", "Not given"}
    assert wanted <= set(lettering(drawings(html)[0]))


@pytest.mark.parametrize("rows", [1400, 4800])
def test_an_even_mix_looks_even(rows):
    svg = drawings(analyze(even_mix(rows), group="half").to_html())[0]
    assert share_of_first_colour(pixels_of(svg)) == pytest.approx(0.5, abs=0.1)


def test_a_number_given_as_a_group_colours_each_row_by_its_class():
    table = fuel()
    analysis = analyze(table, group="batch", exclude="octane")
    figure = Page(analysis.to_html()).figure("^Score plot")
    assert "batch" not in analysis.weights.index
    legend = figure.legend([label.text for label in figure.labels if re.match(r"under|.* to |.* and up", label.text)])
    assert len(legend) >= 4
    for name, value in zip(table.name, table.batch, strict=True):
        colour = figure.panels[0].dot_at(analysis.scores.loc[name].iloc[:2]).colour
        (text,) = (text for text, key in legend.items() if key.colour == colour)
        bounds = [float(each) for each in re.findall(r"-?[\d.]+", text.replace("−", "-"))]
        low, high = [-np.inf, *bounds] if "under" in text else [*bounds, np.inf][:2]
        assert low <= value < high


def test_a_few_numbers_stay_a_category():
    html = analyze(factors().assign(dose=[0.5, 1.5, 20] * 20), group="dose").to_html()
    assert {"dose", "0.5", "1.5"} <= set(lettering(drawings(html)[0]))


@pytest.mark.parametrize(("column", "coloured"), [("octane", True), ("batch", False)])
def test_a_supplementary_column_colours_a_map_only_if_it_follows_a_component(column, coloured):
    table = fuel(follows=1).drop(columns={"octane", "batch"} - {column})
    html = analyze(table, supplementary=column).to_html()
    assert (column in lettering(drawings(html)[0])) == coloured
    assert (f"coloured by {column}" in Page(html).prose) == coloured


def test_an_anonymous_report_has_no_rows_own_numbers():
    page = Page(analyze(fuel(), group="octane", supplementary="batch", anonymous=True).to_html())
    assert [each["name"] for each in page.explorer["colourings"]] == [""]
    assert "coloured by" not in page.prose


@pytest.mark.parametrize("seed", range(40))
def test_classes_rise_and_divide_any_column(seed):
    rng = np.random.default_rng(seed)
    values = rng.lognormal(sigma=rng.uniform(0.1, 4), size=200) * 10.0 ** rng.integers(-9, 12) * rng.choice([-1, 1])
    values[: rng.choice([0, 60])] = 0
    edges = class_edges(values, 7)
    assert 2 <= len(edges) <= 6 and edges == sorted(set(edges))
    assert np.bincount(np.searchsorted(edges, values, side="right")).max() <= 0.6 * len(values)


def test_a_biplot_without_centring_has_its_arrows_in_the_frame():
    figure = Page(analyze(factors(60, (2, 2)) + 50, center=False, components=2).to_html()).figure("^Biplot")
    corners = np.concatenate([line.points for line in figure.lines])
    assert len(figure.panels[0].arrowheads) == 4 and corners.min() >= 0 and corners.max() <= 480


@pytest.mark.parametrize("way", ["css", "templates"])
def test_the_accent_reaches_every_figure_and_caption(way, saved):
    style = "html { --brand: rgb(102 51 153) } :root { --accent: var(--brand) }"
    template = f'{{% extends "default/report.html.j2" %}}{{% block head %}}<style>{style}</style>{{% endblock %}}'
    own = saved(style, "own.css") if way == "css" else saved(template, "own/report.html.j2").parent
    html = analyze(factors(6000, (12, 12)), **{way: own}).to_html()
    assert not any(palette.POSITIVE in svg for svg in drawings(html))
    assert "kept in purple" in html and not re.search(r"\b[Bb]lue\b", Page(html).prose)
    # The first is a density image.
    red, green, _ = pixels_of(drawings(html)[0]).astype(int).transpose(2, 0, 1)
    assert np.sum(red > green + 20) > 1000


def test_the_accent_reaches_the_pdf_and_word(saved, tmp_path):
    analysis = analyze(factors(), css=saved(":root { --accent: rebeccapurple }", "own.css"))
    with pdfplumber.open(analysis.save(tmp_path / "r.pdf")) as pdf:
        fills = [tuple(np.rint(255 * np.array(shape["non_stroking_color"]))) for shape in pdf.pages[0].curves]
    assert fills.count(PURPLE) >= 60 and BLUE not in fills
    with zipfile.ZipFile(analysis.save(tmp_path / "r.docx")) as word:
        pictures = [Image.open(word.open(name)).convert("RGB") for name in word.namelist() if name.endswith(".png")]
        colours = {colour for picture in pictures for _, colour in picture.getcolors(2**24)}
    assert PURPLE in colours and BLUE not in colours


@pytest.mark.parametrize("accent", ["#c2182b", "#e08e00", "#009e73", "#333333", "#ff7f0e", "#0b6aa8"])
def test_no_accent_makes_two_colours_alike(accent):
    changed = Scheme(accent).replacements
    assert len({changed.get(colour, colour) for colour in palette.GROUPS}) == len(palette.GROUPS)
    assert hue_of(accent) != hue_of(changed[palette.NEGATIVE])


def test_a_plugins_section_has_its_title_once_and_takes_the_accent(cli, saved, tmp_path):
    plugin, css = saved(PLUGIN, "own/words.py"), saved(":root { --accent: #663399 }", "own.css")
    cli("build", "food", "--plugins-dir", plugin.parent, "--css", css, "-o", "r.html")
    section = re.search(r'(?s)<section id="added-1">.*?</section>', (tmp_path / "r.html").read_text())[0]
    assert [line for line in Page(section).prose.splitlines() if line.endswith("Own words")] == [
        "## Own words",
        # Only a screen reader meets this one.
        "Figure: Own words",
    ]
    assert 'stroke="#663399"' in section
