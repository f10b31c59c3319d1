"""What is dropped or erased rests on evidence, and on none that the order of the rows or columns gives."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from tables import factors

from reportgen import analyze
from reportgen.preparing.steps.off_scale import OffScale
from reportgen.preparing.totals.subset_sums import nested_sums

ROWS = 60


def amounts(names, seed=0, rows=ROWS):
    return pd.DataFrame(np.random.default_rng(seed).gamma(4, 100, (rows, len(names))).round(), columns=names)


def fitted(table, **options):
    """The variables, which must be the same with the rows and columns in other orders."""
    orders = (table, table.iloc[::-1, ::-1], table.sample(frac=1, axis=1, random_state=3))
    first, *others = (sorted(analyze(each.reset_index(drop=True), **options).variables) for each in orders)
    assert others == [first, first]
    return first


@pytest.mark.parametrize("seed", range(30))
def test_a_sum_is_found_among_parts_of_any_size_and_sign(seed):
    rng = np.random.default_rng(seed)
    lines = rng.normal(5 * (seed % 2), 1, (8, 80)) * rng.uniform(1, 30, (8, 1))
    total = lines[rng.choice(8, rng.integers(3, 8), replace=False)].sum(axis=0)
    place = int(rng.integers(9))
    assert nested_sums(np.insert(lines, place, total, axis=0), list("abcdefghi")) == [place]
    assert nested_sums(lines, list("abcdefgh")) == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "formula", "is_dropped"),
    [
        ("population", "ink + pen", True),
        ("total", "ink + pen", True),
        ("mean", "(ink + pen + pad) / 3", True),
        ("age", "ink + pen", False),
    ],
)
def test_a_sum_of_two_or_a_mean_needs_its_name_wherever_it_stands(name, formula, is_dropped):
    table = amounts(["ink", "glue", "pen", "tape", "pad", "wax"]).eval(f"{name} = {formula}")
    assert (name not in fitted(table)) == is_dropped


@pytest.mark.slow
def test_an_uncertainty_is_found_by_name_and_only_with_one_owner():
    table = amounts(["Fe ppm", "radius_mean", "radius_peak", "depth"])
    table[["radius_sd", "Fe error"]] = amounts(["a", "b"], 1) / 50
    assert fitted(table) == ["Fe ppm", "depth", "radius_mean", "radius_peak", "radius_sd"]


@pytest.mark.slow
def test_copies_are_fitted_once_unless_an_option_says_otherwise():
    table = amounts(["height", "mass", "girth"])
    table = table.assign(z=(table.mass - table.mass.mean()) / table.mass.std(), shortness=5000 - 2.54 * table.height)
    table["nearly"] = table.girth + np.arange(ROWS) % 3
    assert fitted(table) == ["girth", "height", "mass", "nearly"]
    assert any("shortness" in doubt.columns for doubt in analyze(table).doubts)
    assert "z" in analyze(table, exclude=["mass"]).variables
    assert "z" in analyze(table, measurement=["z"]).variables


def test_copies_are_judged_by_all_rows_of_a_long_sorted_table():
    table = amounts(["a", "b", "gross"], rows=7000)
    late = np.arange(len(table)) >= 6000
    table = table.assign(
        after_tax=table.gross * np.where(late, 0.7, 1), tax=table.a * late, tax_in_cents=table.a * late * 100
    )
    assert fitted(table) == fitted(table[::-1]) == ["a", "after_tax", "b", "gross", "tax"]


def test_rare_species_that_coincide_are_no_copies():
    rare = [3, 1] + [0] * (ROWS - 2)
    assert {"newt", "toad"} <= set(analyze(amounts(["a", "b", "c"]).assign(newt=rare, toad=rare)).variables)


def test_a_word_inside_a_foreign_name_makes_no_class():
    counts = np.random.default_rng(0).poisson(0.8, ROWS)
    assert "Triturus cristatus" in analyze(amounts(["a", "b"]).assign(**{"Triturus cristatus": counts})).variables


def answers(tops, rows=300):
    latent = factors(rows, (len(tops),), strength=0.6, seed=1).to_numpy()
    steps = np.clip(np.round((np.array(tops) + 1) / 2 + latent * np.array(tops) / 4), 1, tops)
    return pd.DataFrame(steps, columns=[f"Q{number + 1}" for number in range(len(tops))])


@pytest.mark.slow
def test_a_survey_keeps_the_answers_on_each_of_its_scales_and_loses_only_its_codes():
    table = answers([5] * 9 + [7] * 3)
    table.loc[0, "Q1"] = 6
    table.loc[:3, ["Q2", "Q12"]] = 99
    analysis = analyze(table)
    assert analysis.variables == list(table.columns)
    assert_allclose(analysis.means, table.mask(table == 99).mean(), atol=0.02)
    assert analysis.means["Q1"] == pytest.approx(table.Q1.mean())


@pytest.mark.slow
def test_a_lone_zero_is_an_answer_where_another_scale_of_the_survey_starts_at_zero():
    table = answers([4] * 10, rows=40)
    table[["Q8", "Q9", "Q10"]] -= 1
    table["Q10"] = table.Q10.clip(lower=1).mask(table.index == 0, 0)
    analysis = analyze(table)
    assert analysis.variables == list(table.columns)
    assert analysis.means["Q10"] == pytest.approx(table.Q10.mean())


def test_other_scales_are_stored():
    step = OffScale(["a", "b"], 1, 5, 0, {"b": (1, 7)})
    assert OffScale.from_json(step.to_json()) == step


@pytest.mark.slow
def test_the_keys_of_a_panel_are_not_fitted_under_names_that_say_little():
    visits = pd.MultiIndex.from_product([range(101, 131), [0, 0.5, 2, 6, 24]], names=["kode", "time"])
    table = pd.concat([amounts(["a", "b", "c"], rows=150), visits.to_frame(index=False)], axis=1)
    assert fitted(table.drop(index=range(0, 150, 11))) == ["a", "b", "c"]


def test_years_with_fractions_are_a_time():
    assert analyze(amounts(["a", "b", "c"]).assign(time=1990 + np.arange(ROWS) / 12)).variables == ["a", "b", "c"]


@pytest.mark.slow
def test_a_short_table_that_is_sorted_along_a_curve_is_no_series():
    rng = np.random.default_rng(0)
    size = rng.uniform(0, 3, 45)
    table = pd.DataFrame({f"m{n}": np.sin(size * (1 + n / 2) + n) + rng.normal(0, 0.05, 45) for n in range(6)})
    table["size"] = size
    ordered = table.sort_values("size", ignore_index=True)
    assert analyze(ordered).findings.dependence.worth == len(table)


def test_a_part_that_often_equals_the_sum_beside_it_is_no_total():
    rng = np.random.default_rng(0)
    pitches = np.arange(ROWS) < ROWS / 3
    batting, fielding, pitching = (rng.normal(5, 2, ROWS) * rows for rows in (~pitches, ~pitches, pitches))
    table = pd.DataFrame({"runs": batting + fielding + pitching, "batting": batting, "fielding": fielding})
    table = table.assign(pitching=pitching, height=rng.normal(size=ROWS))
    assert fitted(table) == fitted(table[["batting", "runs", "height", "pitching", "fielding"]])
    assert "pitching" in fitted(table)


def test_a_level_that_is_the_last_one_plus_a_change_is_no_total():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"before": rng.uniform(50, 90, 40), "bonus": rng.uniform(1, 9, 40)})
    for change, is_fitted in ((rng.normal(size=40), True), (rng.uniform(1, 5, 40), False)):
        whole = table.assign(extra=change, price=table.before + table.bonus + change, other=rng.random(40))
        assert ("price" in analyze(whole).variables) is is_fitted


def test_no_doubt_on_a_span_of_time_or_on_marks_from_zero():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(5, 1, (60, 3)), columns=["3 Mo", "1 Yr", "10 Yr"])
    for highest, doubted in ((19, []), (9, [("Colour",)])):
        marked = table.assign(Colour=rng.integers(0, highest + 1, 60))
        assert [doubt.columns for doubt in analyze(marked).doubts] == doubted


@pytest.mark.parametrize(("name", "divisor"), [("total", 1), ("mean", 3)])
def test_a_summary_is_fitted_once_all_of_its_parts_are_left_out(name, divisor):
    table = amounts(["ink", "pen", "pad", "rent", "wage", "tax"]).eval(f"{name} = (ink + pen + pad) / {divisor}")
    assert name not in analyze(table, exclude=["ink", "pen"]).variables
    assert name in analyze(table, exclude=["ink", "pen", "pad"]).variables
