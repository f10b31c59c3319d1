"""Each figure, measured against its own tick labels and held against an independent PCA."""

import re

import numpy as np
import pandas as pd
import pytest
import wording
from drawings import PRECISION, hue
from matplotlib.colors import to_rgb
from oracle import Case
from pages import names_in, number_in, printed, unpacked
from tables import factors, labelled, shops

pytestmark = pytest.mark.slow

FIRST_TWO = ["PC1", "PC2"]


def axes_of(drawing, truth):
    """The components that run across and up, by the names on the axes, whose shares must be right."""
    named = {label.upright: match for label in drawing.labels if (match := re.fullmatch(wording.AXIS, label.text))}
    for match in named.values():
        assert truth.shares[match["pc"]] == printed(match["share"])
    return [named[True]["pc"], named[False]["pc"]]


def assert_labels_point_to(drawing, places):
    """Each label that is one of these names stands at that name's place."""
    (panel,) = drawing.panels
    labels = [label for label in drawing.labels if label.text in places.index]
    assert labels
    for label in labels:
        assert drawing.points_to(label, panel.spot(places.loc[label.text])), label.text


def assert_arrows_end_at(panel, heads, tips):
    assert heads
    for head in heads:
        assert np.linalg.norm(panel.spot(tips) - head.at, axis=1).min() < PRECISION


def assert_coloured_by(drawing, scores, levels):
    (panel,) = drawing.panels
    legend = drawing.legend(set(levels))
    assert len({key.colour for key in legend.values()}) == levels.nunique()
    for label, level in levels.items():
        assert panel.dot_at(scores.loc[label]).colour == legend[level].colour


def is_shaft(line, drawing):
    heads = [head.points[0] for head in drawing.lines if head.filled and head.colour == line.colour]
    return len(line.points) == 2 and any(np.linalg.norm(line.points[1] - head) < 5 for head in heads)


def principal_maps(case):
    """Under a rotation the first page's map is of the rotated scores, which test_true_findings.py checks."""
    return case.page.figures(wording.SCORE_MAPS)["rotate" in case.options :]


def test_each_row_is_drawn_and_named_at_its_scores(case):
    drawings = principal_maps(case)
    drawn = set()
    for drawing in drawings:
        scores = case.truth.scores[axes_of(drawing, case.truth)]
        (panel,) = drawing.panels
        assert len({tuple(panel.dot_at(row).at) for row in scores.to_numpy()}) == len(scores)
        assert len(panel.dots) == len(scores) + (0 if case.levels is None else case.levels.nunique())
        assert_labels_point_to(drawing, scores)
        drawn.update(scores)
    assert drawn >= set(case.kept)


def test_a_highlighted_row_is_ringed_and_named():
    case = Case(shops(), highlight="Shop 150")
    drawing = case.page.figure(wording.MAIN_MAP)
    (panel,) = drawing.panels
    spot = panel.spot(case.truth.scores.loc["Shop 150", FIRST_TWO])
    assert sum(np.linalg.norm(dot.at - spot) < PRECISION for dot in panel.dots) == 2
    assert_labels_point_to(drawing, case.truth.scores.loc[["Shop 150"], FIRST_TWO])


@pytest.mark.parametrize("rows", [2000, 8000], ids=["dots as a picture", "density"])
def test_a_large_cloud_is_inked_where_its_groups_are(rows):
    group = np.resize(["a", "a", "a", "b", "b", "c"], rows)
    centres = pd.DataFrame({"a": [0, 0], "b": [12, 2], "c": [3, 10]})[group].T.to_numpy()
    table = factors(rows, (4, 2)) + np.repeat(centres, [4, 2], axis=1)
    case = Case(labelled(table.assign(kind=group)), group="kind")
    drawing = case.page.figure(wording.MAIN_MAP)
    (panel,), (colour_at, _) = drawing.panels, drawing.colour_reader()
    legend = drawing.legend(set(group))
    for level, centre in case.truth.scores[FIRST_TWO].groupby(case.levels).mean().iterrows():
        assert colour_at(*panel.spot(centre)) == pytest.approx(to_rgb(legend[level].colour), abs=0.05)


def test_right_and_up_are_higher_and_units_are_equal(case):
    for drawing in [*case.page.figures(wording.SCORE_MAPS), case.page.figure(wording.CIRCLE)]:
        across, down = drawing.panels[0].unit
        assert across > 0
        assert down == pytest.approx(-across, rel=1e-3)


@pytest.mark.parametrize("name", ["shops", "states"])
def test_points_have_their_groups_colour_in_the_legend(cases, name):
    case = getattr(cases, name)
    for drawing in principal_maps(case):
        assert_coloured_by(drawing, case.truth.scores[axes_of(drawing, case.truth)], case.levels)


def test_points_have_their_clusters_colour_in_the_legend(cases):
    case = cases.shops
    clusters = case.analysis.clusters.map("Cluster {}".format)
    assert_coloured_by(case.page.figure(wording.CLUSTER_MAP), case.truth.scores[FIRST_TWO], clusters)


def test_an_ellipse_holds_80_percent_of_a_normal_cloud_like_its_group(cases):
    case = cases.shops
    drawing = case.page.figure(wording.GROUP_MAP)
    (panel,) = drawing.panels
    for level, key in drawing.legend(set(case.levels)).items():
        (outline,) = (line for line in panel.lines if line.colour == key.colour)
        scores = case.truth.scores.loc[case.levels == level, FIRST_TWO]
        offsets = panel.values(outline.points) - scores.mean().to_numpy()
        squared = np.sum(offsets @ np.linalg.inv(scores.cov()) * offsets, axis=1)
        assert 1 - np.exp(-squared / 2) == pytest.approx(0.8, abs=0.01)


def test_edge_captions_say_what_lies_that_way(cases):
    directions = {"←": ("PC1", -1), "→": ("PC1", 1), "↓": ("PC2", -1), "↑": ("PC2", 1)}
    kinds = set()
    for case in (case for case in cases if "rotate" not in case.options):
        drawing = case.page.figure(wording.MAIN_MAP)
        captions = {arrow: label for label in drawing.labels for arrow in directions if arrow in label.text}
        for arrow, label in captions.items():
            component, sign = directions[arrow]
            if case.levels is not None and (level := label.text.strip(f"{arrow} ")) in set(case.levels):
                assert level == (sign * case.truth.scores[component]).groupby(case.levels).mean().idxmax()
                kinds.add("group")
                continue
            rising = sign * case.truth.correlations[component]
            claim = re.search(wording.EDGE_CAPTION, label.text)
            named = rising[names_in(claim["names"], rising.index)] if claim["names"] else rising
            assert (named.mean() if claim["level"] == "High" else -named.mean()) > 0.2, label.text
            kinds.add((claim["level"], bool(claim["names"])))
        if "←" in captions:
            assert captions["←"].at[0] < captions["→"].at[0]
        if "↑" in captions:
            assert captions["↑"].at[1] < captions["↓"].at[1]
    assert len(kinds) == 5


def test_the_circles_arrows_are_the_correlations(case):
    drawing = case.page.figure(wording.CIRCLE)
    (panel,) = drawing.panels
    tips = case.truth.correlations[axes_of(drawing, case.truth)]
    heads = [head for head in panel.arrowheads if hue(head.colour) == "blue"]
    assert len(heads) == len(tips)
    assert_arrows_end_at(panel, heads, tips)
    assert_labels_point_to(drawing, tips)
    ring = max(panel.lines, key=lambda line: len(line.points))
    assert np.linalg.norm(panel.values(ring.points), axis=1) == pytest.approx(1, abs=0.01)


def test_a_supplementary_arrow_is_orange_and_at_its_correlations(cases):
    case = cases.shops
    drawing = case.page.figure(wording.CIRCLE)
    (panel,) = drawing.panels
    tips = case.truth.correlations_of(case.table[["complaints"]])[FIRST_TWO]
    assert_arrows_end_at(panel, [head for head in panel.arrowheads if hue(head.colour) == "orange"], tips)
    assert_labels_point_to(drawing, tips)


def test_the_biplots_arrows_are_the_weights_stretched_alike(case):
    drawing = case.page.figure(wording.BIPLOT)
    (panel,) = drawing.panels
    weights = case.truth.weights[FIRST_TWO]
    if case.options.get("whiten"):
        # Scores times arrows must still rebuild the table.
        weights = weights * np.sqrt(case.truth.eigenvalues[FIRST_TWO])
    named = weights.loc[[label.text for label in drawing.labels if label.text in weights.index]]
    longest = np.linalg.norm(panel.values([head.at for head in panel.arrowheads]), axis=1).max()
    tips = weights * longest / np.linalg.norm(named, axis=1).max()
    assert_arrows_end_at(panel, panel.arrowheads, tips)
    assert_labels_point_to(drawing, tips)


def test_the_scree_bars_are_the_shares_with_the_kept_ones_in_blue(case):
    panel = case.page.figure(wording.SCREE).panels[0]
    bars = sorted((line for line in panel.lines if line.filled), key=lambda bar: bar.points[0, 0])
    assert len(bars) == min(len(case.truth.shares), 20)
    for number, bar in enumerate(bars, start=1):
        (left, foot), (right, top) = np.sort(panel.values(bar.points), axis=0)[[0, -1]]
        assert left < number < right
        assert (foot, top) == pytest.approx((0, 100 * case.truth.shares[f"PC{number}"]), abs=0.1)
        assert hue(bar.colour) == ("blue" if number <= len(case.kept) else "grey")


def test_a_bar_passes_its_orange_mark_only_if_it_beats_chance(case):
    panel = case.page.figure(wording.SCREE).panels[0]
    marks = [panel.values(line.points).mean(axis=0) for line in panel.lines if hue(line.colour) == "orange"]
    passed = [bool(100 * case.truth.shares[f"PC{round(number)}"] > height) for number, height in marks]
    assert passed == [True] * case.analysis.recommended + [False]
    if ratios := case.page.says(wording.TIMES_NEEDED):
        share = 100 * case.truth.shares[f"PC{case.analysis.recommended}"]
        assert share / marks[-2][1] == pytest.approx(number_in(ratios[0]["times"]), abs=0.02)
    else:
        (last,) = case.page.says(wording.LAST_PASSED)
        assert marks[-2][1] == pytest.approx(100 * number_in(last["needed"]) / case.truth.eigenvalues.sum(), abs=0.1)


def test_the_cumulative_curve(case):
    panel = case.page.figure(wording.SCREE).panels[1]
    totals = np.array(list(enumerate(100 * case.truth.shares.cumsum().iloc[:20], start=1)))
    colours = [hue(panel.dot_at(total).colour) for total in totals]
    assert colours == ["blue"] * len(case.kept) + ["grey"] * (len(totals) - len(case.kept))
    curve = max(panel.lines, key=lambda line: len(line.points))
    assert np.abs(curve.points[[0, -1]] - panel.spot(totals[[0, -1]])).max() < PRECISION
    (target,) = (line for line in panel.lines if line.dashed)
    assert panel.values(target.points)[:, 1] == pytest.approx(90, abs=0.1)


def test_the_heat_map_read_by_its_labels_and_key_gives_the_correlations(cases):
    matrix = cases.wide.truth.values.corr()
    drawing = cases.wide.page.figure(wording.HEAT_MAP)
    colour_at, left = drawing.colour_reader()
    rows = sorted((label for label in drawing.labels if label.text in matrix), key=lambda label: label.at[1])
    assert len(rows) == len(matrix)
    lowest, highest = (next(label for label in drawing.labels if label.text == text) for text in ("−1", "+1"))
    key_x = highest.at[0] - 6
    key = np.array([colour_at(key_x, y) for y in np.linspace(lowest.at[1] + 1.5, highest.at[1] - 1.5, 101)])
    assert (hue(key[0]), hue(key[-1])) == ("orange", "blue")
    cell = rows[1].at[1] - rows[0].at[1]
    for row in rows:
        colours = np.array([colour_at(left + (place + 0.5) * cell, row.at[1]) for place in range(len(rows))])
        read = np.linspace(-1, 1, 101)[np.linalg.norm(colours[:, None] - key, axis=2).argmin(axis=1)]
        assert read == pytest.approx(matrix.loc[row.text, [each.text for each in rows]].to_numpy(), abs=0.1)


@pytest.mark.parametrize("name", ["shops", "whitened"])
def test_the_distances_plot_flags_the_rows_past_its_dashed_lines(cases, name):
    case = getattr(cases, name)
    drawing = case.page.figure(wording.DISTANCES)
    (panel,) = drawing.panels
    assert {label.text[0]: label.upright for label in drawing.labels if ":" in label.text} == {"T": True, "Q": False}
    fences = [panel.values(line.points) for line in panel.lines if line.dashed]
    limits = [next(fence[0, side] for fence in fences if fence[0, side] == fence[1, side]) for side in (0, 1)]
    tabulated = case.page.table(wording.UNUSUAL_TABLE).text.loc["Limit", ["T²", "Q"]]
    assert limits == pytest.approx(list(tabulated.map(number_in)), abs=0.1)
    distances = case.truth.distances(len(case.kept))
    flagged = [label for label, row in distances.iterrows() if hue(panel.dot_at(row).colour) == "orange"]
    assert flagged == list(distances.index[(distances > limits).any(axis=1)])
    assert sorted(flagged) == sorted(case.analysis.outliers)
    assert_labels_point_to(drawing, distances)


@pytest.mark.parametrize("name", ["shops", "wide"])
def test_the_lesson_draws_the_pair_and_an_axis_along_it(cases, name):
    case = getattr(cases, name)
    drawing = case.page.figure(wording.LESSON)
    (claim,) = case.page.says(wording.LESSON_PAIR)
    r = case.truth.values[names_in(claim["names"], case.truth.values)].corr().iloc[0, 1]
    cloud = np.array([dot.at * [1, -1] for dot in drawing.dots if dot.colour == drawing.dots[0].colour])
    assert np.corrcoef(cloud.T)[0, 1] == pytest.approx(r, abs=0.1)
    shadows = np.array([dot.at * [1, -1] for dot in drawing.dots if hue(dot.colour) == "blue"])
    assert np.corrcoef(shadows.T)[0, 1] == pytest.approx(np.sign(r), abs=1e-3)
    shafts = {hue(line.colour): np.diff(line.points, axis=0)[0] for line in drawing.lines if is_shaft(line, drawing)}
    slopes = {colour: -down / across for colour, (across, down) in shafts.items()}
    assert slopes == pytest.approx({"blue": np.sign(r), "orange": -np.sign(r)}, abs=0.02)
    assert np.linalg.norm(shafts["blue"]) > np.linalg.norm(shafts["orange"])


def test_the_explorer_has_each_rows_scores(case):
    data = case.page.explorer
    assert len(data["components"]) >= len(case.kept)
    for component in data["components"]:
        expected = case.truth.scores.loc[data["labels"], component["name"]].to_numpy()
        assert unpacked(component["scores"]) == pytest.approx(expected, rel=1e-6, abs=1e-9)


def test_the_explorer_has_the_groups_and_the_weights(cases):
    case, data = cases.shops, cases.shops.page.explorer
    (group,) = (group for group in data["colourings"] if group["name"] == "district")
    assert [group["series"][ord(letter) - ord("A")]["name"] for letter in group["members"]] == list(
        case.levels[data["labels"]]
    )
    tips = pd.DataFrame({arrow["name"]: arrow["tip"] for arrow in data["arrows"]}).T
    weights = case.truth.weights.loc[tips.index].to_numpy()[:, : tips.shape[1]]
    assert tips.to_numpy() == pytest.approx(weights / np.abs(weights).max(), abs=1e-3)
