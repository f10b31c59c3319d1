"""What the report says follows from the numbers."""

import re

import numpy as np
import pandas as pd
import pytest
from tables import factors, noise, towns, words

from reportgen import analyze
from reportgen.sections import sections_of
from reportgen.wording import formatting


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.slow
def test_food(seed):
    text = words("food", "findings", seed=seed)
    assert "Countries that eat more Tinned fruit, Sweetener and Tin soup tend to eat less Garlic." in text


def plan_figures(report):
    return {name: spec for content in sections_of(report).values() for name, spec in content.figures.items()}


@pytest.mark.slow
def test_senate_is_party_and_its_votes_have_subjects():
    text = words("senate")
    assert "Senators differ most by party" in text
    assert "Energy Policy Act of 2005" in text


@pytest.mark.slow
def test_senate_114_explains_the_45_percent(downloaded):
    assert "Some tutorials report 45%" in words("senate-114")


@pytest.mark.slow
def test_noise_is_not_interpreted():
    analysis = analyze(noise(100, 10).assign(kind=["a", "b"] * 50), clusters="auto", rotate="varimax")
    text = words(analysis)
    assert "No pattern stands out from chance" in text
    assert not re.search("high score|contrast|Biplot|What the components mean", text)
    assert "high score" not in words(noise(100, 10), components=2)


@pytest.mark.slow
def test_size_and_contrast():
    data = factors(100, (6,))
    assert "tend to be higher in all of the others too" in words(data, "findings")
    text = words(data.assign(x5=-data.x5), "findings")
    assert "tend to be lower in" in text and "x5" in text
    assert "One firm pattern holds" in text


@pytest.mark.slow
def test_tied_components_are_a_plane():
    first = factors(100, (4,))
    analysis = analyze(
        pd.concat([first, first.sample(frac=1, random_state=5, ignore_index=True).add_prefix("y")], axis=1),
        rotate="none",
    )
    [theme] = analysis.findings.themes
    assert theme.shape == "plane"
    assert {frozenset(bundle.high.names) for bundle in theme.bundles} == {
        frozenset(first),
        frozenset(first.add_prefix("y")),
    }
    assert "as one plane" in words(analysis, "meaning")


def test_only_stable_variables_are_named():
    for theme in analyze("food").findings.themes:
        named = {name for bundle in theme.bundles for name in (*bundle.high.names, *bundle.low.names)}
        assert named and named <= {link.name for link in theme.links if link.stable}
    assert not all(link.stable for link in theme.links)


@pytest.mark.slow
def test_a_component_made_by_one_row_is_tentative():
    data = pd.concat([factors(60, (8,)), noise(60, 4, seed=9).add_prefix("n")], axis=1)
    data.iloc[4, 8:] = 14
    analysis = analyze(data)
    assert [row.label for row in analysis.findings.verdicts[1].drivers] == ["Row 4"]
    assert analysis.findings.verdicts[1].grade == "tentative"
    assert "PC2 would change without the unusual row" in words(analysis, "findings")


@pytest.mark.slow
def test_a_plot_title_names_only_the_groups_that_it_shows():
    data = factors(100, (6,))
    data = data.assign(side=np.where(data.x0 > 0, "right", "left"), coin=["heads", "tails"] * 50)
    assert "Score plot: right and left lie" in words(data, "maps")
    assert "right and left" not in words(data, "maps", group="coin")


def test_example_rows_show_their_own_values():
    table = towns()
    theme = analyze(table).findings.themes[0]
    example = theme.ends[0].high[0]
    assert list(example.values) == list(table.set_index("town").loc[example.label, theme.example_names])


@pytest.mark.parametrize(
    ("kind", "options"),
    [("unscaled", {"scale": "none"}), ("logs", {"log": "Area"}), ("outliers", {"exclude_row": "Alaska"})],
)
@pytest.mark.slow
def test_each_refit_matches_a_real_rerun(kind, options):
    analysis = analyze("states", components=1)
    if kind == "outliers":
        options = {"exclude_row": analysis.outliers}
    rerun = analyze("states", **options)
    [check] = [check for check in analysis.findings.robustness if check.kind == kind]
    assert check.shares[0] == pytest.approx(rerun.explained[0])
    assert check.agreement == round(abs(analysis.scores.PC1.corr(rerun.scores.PC1)), 2)


@pytest.mark.slow
def test_gaps_are_disclosed_and_checked_both_ways():
    data = factors(100, (6,))
    data.iloc[:10, 2] = np.nan
    imputed, dropped = analyze(data), analyze(data, missing="drop")
    assert "10 missing cells (1.7% of all) were imputed" in words(imputed, "data")
    assert imputed.findings.robustness[-1].shares[0] == pytest.approx(dropped.explained[0])
    assert dropped.findings.robustness[-1].shares[0] == pytest.approx(imputed.explained[0], abs=0.005)


def test_sections_with_nothing_to_say_are_absent():
    page = analyze(factors(), rotate="none").to_html()
    assert not re.search('id="(groups|clusters|rotation|unusual)"', page)


def test_tiny_groups_get_no_ellipse_and_shift_no_colour():
    plan = plan_figures(analyze(factors(60).assign(kind=["a"] + ["b"] * 29 + ["c"] * 2 + ["d"] * 28)).findings)
    assert [member for member, _ in plan["scores"].ellipses] == [1, 3]
    assert plan["scores"].series == plan["main"].series == plan["biplot"].series
    assert (
        len({entry.color for entry in plan["main"].series}) == len({entry.marker for entry in plan["main"].series}) == 4
    )


@pytest.mark.slow
def test_ellipses_hold_what_the_caption_says():
    from matplotlib.path import Path

    spec = plan_figures(analyze(factors(4000).assign(kind=["a", "b"] * 2000)).findings)["scores"]
    assert Path(spec.ellipses[0][1]).contains_points(spec.points[spec.members == 0]).mean() == pytest.approx(
        0.8, abs=0.02
    )


def test_planted_clusters_are_found_and_profiled():
    data = noise(90, 6) + np.repeat([[8, 8, 0, 0, 0, 0], [0, 0, 8, 8, 0, 0], [0, 0, 0, 0, 8, 8]], 30, axis=0)
    clustering = analyze(data, clusters="auto").findings.clustering
    assert [cluster.size for cluster in clustering.clusters] == [30, 30, 30]
    assert {frozenset(trait.name for trait in cluster.above) for cluster in clustering.clusters} == {
        frozenset({f"x{index}", f"x{index + 1}"}) for index in (0, 2, 4)
    }


@pytest.mark.parametrize("kept", [3, 4, 7])
def test_every_kept_component_is_plotted(kept):
    plan = plan_figures(analyze("states", components=kept).findings)
    axes = {name.split()[0] for spec in plan.values() for name in getattr(spec, "axis_names", ())}
    assert {f"PC{number + 1}" for number in range(kept)} <= axes


@pytest.mark.parametrize("seed", range(24))
@pytest.mark.slow
def test_any_mix_of_options_gives_clean_prose(seed):
    rng = np.random.default_rng(seed)
    rows = int(rng.choice([3, 5, 12, 40, 150]))
    data = factors(rows, tuple(rng.choice([2, 3, 8, 40], rng.integers(1, 4))), rng.choice([0, 0.6, 0.95]), seed) + 9
    data = data.mask(rng.random(data.shape) < 0.04 * rng.integers(2) * (rows > 5)).assign(
        kind=rng.choice(list("abc"), rows)
    )
    choices = {
        "scale": ["standard", "none", "range", "pareto"],
        "center": [True, True, False],
        "whiten": [False, True],
        "components": [None, 1, 2],
    }
    choices |= {
        "rotate": [None, "varimax"],
        "clusters": [None, 2, "auto"],
        "anonymous": [False, False, True],
        "log": [False, True],
    }
    text = words(data, **{name: values[rng.integers(len(values))] for name, values in choices.items()})
    assert not re.search(
        r"\bnan\b|\binf\b|None\b(?!;)| [.,;](?!\d)|[a-z]\.[A-Z][a-z]|\b(1|[Oo]ne) (rows|variables|components)|\(\)",
        text,
    )


@pytest.mark.parametrize(
    ("shown", "expected"),
    [
        (formatting.percent(0.9996), ">99.9%"),
        (formatting.percent(0.0002), "<0.1%"),
        (formatting.percent(1.0), "100%"),
        (formatting.fixed(-0.001), "0.00"),
        (formatting.number(1_000_000_003.14, 2.0), "1,000,000,003.14"),
        (formatting.number(2.5e12), "2.50\u00a0tn"),
        (formatting.series("abcd", 2), "a, b and 2 more"),
        (formatting.article("item"), "an item"),
    ],
)
def test_formatting(shown, expected):
    assert shown == expected
