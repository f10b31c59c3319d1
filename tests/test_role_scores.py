"""Close calls on columns are doubts that an option answers, and neither capitals nor sorting decides a role."""

import os
import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from tables import factors, roles

from reportgen import ReportgenError, analyze
from reportgen.roles import evidence
from reportgen.roles.lexicon import read_lines, read_name
from reportgen.roles.score import FIRM, fitted_weights, score_of, strengths_of
from reportgen.wording.words import EVIDENCE

ROWS = 90
SIZES = (factors(ROWS, (4,)) * 2 + 10).round(2).set_axis(["length", "width", "mass", "depth"], axis=1)


def drawn(low, high, seed=0):
    return np.random.default_rng(seed).integers(low, high, ROWS)


def doubted(analysis):
    return {doubt.columns[0]: doubt for doubt in analysis.doubts}


@pytest.mark.parametrize(
    ("name", "sense"),
    [
        ("StoreID", "identifier"),
        ("statecode", "identifier"),
        ("schoolNR", "serial"),
        ("idstud", "serial"),
        ("ideal", None),
        ("DayOfWeek", "calendar"),
        ("Type of stone", "class"),
        ("year.x", "year"),
        ("Geschlecht", "class"),
        ("学生编号", "identifier"),
        ("Total number of reviews", "quantity"),
        ("class size", "quantity"),
        ("visits per year", "quantity"),
        ("years_college", "quantity"),
        ("patients", "quantity"),
        ("stores_number", "quantity"),
        ("store_number", "serial"),
        ("lipid", "plain"),
        ("Cd", "plain"),
    ],
)
def test_a_name_has_one_sense_in_any_capitals(name, sense):
    assert {read_name(spelling).sense for spelling in (name, name.lower(), name.upper())} == {sense}


def test_each_word_has_one_sense():
    words = [word for _, *some in read_lines("words.txt") for word in some]
    assert len(words) == len(set(words))


def test_each_piece_of_evidence_has_a_weight_and_a_sentence():
    written = set(re.findall(r'^ {8}"(\w+)":', Path(evidence.__file__).read_text("utf-8"), re.MULTILINE))
    named = {f"named_{sense}" for sense, *_ in read_lines("words.txt")} - {"named_plain", "named_tail"}
    assert written | named == fitted_weights().keys() - {"start"} == EVIDENCE["sentences"].keys()


def test_a_figure_counts_in_proportion_between_its_two_values():
    weights = {"start": (-2, -3, -4), "few": (4, 0, 0, 30, 10), "named": (0, 1, 0)}
    assert [strengths_of({"few": levels}, weights).get("few", 0) for levels in (40, 30, 25, 10, 3)] == [
        0,
        0,
        0.25,
        1,
        1,
    ]
    score = score_of({"few": 20, "named": True}, weights)
    odds = np.exp([-2 + 2, -3 + 1, -4]).sum()
    assert (score.meaning, score.probability) == ("class", pytest.approx(odds / (1 + odds)))


def test_no_heap_of_lesser_pieces_sets_a_column_aside():
    weights = fitted_weights()
    lesser = {name: each[4] if each[3:] else True for name, each in weights.items() if 0 < max(each[:3]) < FIRM}
    score = score_of(lesser, weights)
    assert (score.probability > 0.99, score.sets_aside, score.is_close) == (True, False, True)
    assert score_of(lesser | {"named_trait": True}, weights).sets_aside


@pytest.mark.parametrize("seed", range(5))
def test_a_time_is_an_axis_or_an_occasion_only_where_its_values_say_so(seed):
    rng = np.random.default_rng(seed)
    lengths = rng.gamma(4, 20, ROWS).round()
    assert "time" in analyze(SIZES.assign(time=lengths), kind="plain").variables
    assert "time" not in analyze(SIZES.assign(time=np.arange(ROWS) / 2), kind="plain").variables
    hours = rng.choice([0, 0.5, 1, 2, 4, 8, 12, 24], ROWS)
    assert "time" not in analyze(SIZES.assign(subject=drawn(1, 10, seed), time=hours), kind="plain").variables
    assert "time" in analyze(SIZES.assign(time=hours), kind="plain").variables


@pytest.mark.parametrize("seed", range(5))
def test_a_long_table_does_not_make_codes_of_its_scores_and_counts(seed):
    rng = np.random.default_rng(seed)
    table = factors(1000, (3,), seed=seed).assign(score=rng.integers(1, 6, 1000), kq=rng.poisson(0.3, 1000))
    analysis = analyze(table.assign(store=rng.integers(0, 100, 1000)), kind="plain")
    assert analysis.variables == list(table)
    assert not {"score", "kq"} & doubted(analysis).keys()


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_neither_capitals_nor_sorting_changes_what_is_fitted(seed):
    rng = np.random.default_rng(seed)
    table = SIZES.assign(
        ShopID=drawn(1, 40, seed),
        LandType=drawn(1, 5, seed + 1),
        Taste=drawn(1, 6, seed + 2),
        Gen=np.repeat(np.arange(1, 31), 3),
        Kq=drawn(1000, 9999, seed + 3),
        Pets=rng.poisson(2, ROWS),
    )
    expected = {"length", "width", "mass", "depth", "taste", "kq", "pets"}
    for changed in (table.sort_values(rng.choice(table.columns)), table.sample(frac=1, random_state=seed)):
        for spelling in (str, str.lower, str.upper):
            analysis = analyze(changed.reset_index(drop=True).rename(columns=spelling), kind="plain")
            assert set(map(str.lower, analysis.variables)) == expected


CLOSE_CALLS = {
    "fitted codes": ({"kq's [a]": drawn(1, 5)}, True),
    "a sorted long code": ({"kq": np.sort(drawn(1000, 9999))}, True),
    "a unit that may be counted": ({"agent": drawn(1, 200)}, False),
    "a sum without that name": ({"gross": SIZES.length + SIZES.width + SIZES.mass}, False),
}


@pytest.mark.slow
@pytest.mark.parametrize("case", CLOSE_CALLS)
def test_an_answered_doubt_gives_the_other_reading_and_is_gone(case, cli, saved):
    columns, is_fitted = CLOSE_CALLS[case]
    (name,) = columns
    path = saved(SIZES.assign(**columns).to_csv(index=False))
    analysis = analyze(path)
    (doubt,) = analysis.doubts
    assert (doubt.about, doubt.columns, name in analysis.variables) == ("column", (name,), is_fitted)
    answered = analyze(path, **doubt.answer)
    assert (answered.variables, answered.doubts) == ([*SIZES] if is_fitted else [*SIZES, name], [])
    assert doubt.line.endswith(f"give {doubt.option}")
    assert doubt.option in cli("inspect", path)
    told = cli("inspect", path, *shlex.split(doubt.option))
    assert f"{len(answered.variables)} variables" in told
    assert "Doubts" not in told


def test_sure_guesses_and_given_roles_raise_no_doubt():
    assert analyze(SIZES.assign(id=range(1, ROWS + 1), sex=drawn(1, 3), rooms=drawn(1, 7))).doubts == []
    unclear = SIZES.assign(kq=drawn(1, 5))
    for options in ({"measurement": "kq"}, {"supplementary": "k*"}, {"column": "*"}, {"dummy": "kq"}):
        assert analyze(unclear, **options).doubts == []


def test_inspect_tells_the_evidence(cli, saved):
    told = cli("inspect", saved(SIZES.assign(StoreID=drawn(1, 30)).to_csv(index=False)))
    assert "It is named like an identifier." in told


def test_measurement_adds_a_column_but_a_glob_spares_private_ones():
    table = SIZES.assign(year=drawn(2001, 2009), batch=drawn(1, 4), phone=drawn(2 * 10**9, 10**10))
    assert analyze(table, measurement="year").variables == [*SIZES, "year"]
    assert analyze(table, measurement="*").variables == [*SIZES, "year", "batch"]
    assert analyze(table, column=["mass", "depth"], measurement="year").variables == ["mass", "depth", "year"]
    with pytest.raises(ReportgenError, match="--measurement: there is no column"):
        analyze(table, measurement="yaer")


@pytest.mark.slow
def test_a_measurement_that_the_kind_leaves_out_is_doubted():
    items = np.clip((factors(ROWS, (8,)) + 3).round(), 1, 5).set_axis([f"Q{number}" for number in range(1, 9)], axis=1)
    table = items.assign(mass=SIZES.mass)
    analysis = analyze(table)
    assert "mass" not in analysis.variables
    assert "mass" in analyze(table, **doubted(analysis)["mass"].answer).variables


@pytest.mark.slow
def test_labelled_steps_are_items_in_any_language_and_labelled_choices_are_groups(tmp_path):
    steps = dict(enumerate(["ei lainkaan", "vähän", "jonkin verran", "paljon", "erittäin paljon"], 1))
    choices = dict(enumerate(["Pakkaus W", "Pakkaus X", "Pakkaus Y", "Pakkaus Z"], 1))
    items = np.clip((factors(ROWS, (5,)) + 3).round(), 1, 5).set_axis(list("abcde"), axis=1)
    picks = pd.DataFrame({f"P{number}": drawn(1, 5, number) for number in range(1, 5)})
    labels = dict.fromkeys(items, steps) | dict.fromkeys(picks, choices)
    pyreadstat.write_sav(items.join(picks), tmp_path / "survey.sav", variable_value_labels=labels)
    assert analyze(tmp_path / "survey.sav", kind="plain").variables == list(items)


@pytest.mark.parametrize("heading", ["Subject", "Class", "Day", "Site"])
@pytest.mark.parametrize("endings", ["1234", "ABCD", ("I", "II", "IV", "XIVa")])
def test_a_set_of_columns_is_not_what_it_is_named_for(heading, endings):
    table = pd.DataFrame({f"{heading} {end}": drawn(1, 6 + seed, seed) for seed, end in enumerate(endings)})
    assert analyze(table.join(SIZES)).variables == [*table, *SIZES]


@pytest.mark.parametrize("name", ["school", "mother", "trial"])
def test_one_name_heads_a_bell_shaped_measurement_or_scattered_codes(name):
    bell = np.random.default_rng(0).binomial(24, 0.5, ROWS)
    assert name in analyze(SIZES.assign(**{name: bell})).variables
    assert name not in analyze(SIZES.assign(**{name: drawn(20, 900)[drawn(0, 15, 1)]})).variables


def test_a_week_of_something_says_when_and_weeks_of_it_say_how_long():
    weeks = drawn(227, 279)
    assert "WeekofPurchase" not in analyze(SIZES.assign(WeekofPurchase=weeks)).variables
    assert "WeeksofExercise" in analyze(SIZES.assign(WeeksofExercise=weeks)).variables


def test_years_with_fractions_say_when_under_any_name():
    spread = np.random.default_rng(0).uniform(0, 15, ROWS).round(3)
    assert analyze(SIZES.assign(kq=1995 + spread, zq=1795 + spread)).variables == [*SIZES, "zq"]


def test_a_column_that_the_rows_are_sorted_by_is_doubted_but_fitted():
    table = SIZES.assign(kq=drawn(20, 400)[drawn(0, 25, 1)])
    unsorted, in_order = analyze(table), analyze(table.sort_values("kq", ignore_index=True))
    assert unsorted.variables == in_order.variables == list(table)
    assert (list(doubted(unsorted)), list(doubted(in_order))) == ([], ["kq"])


def test_the_day_of_a_clinical_study_is_a_time_only_in_its_tables():
    table = SIZES.assign(LBDY=drawn(-14, 180))
    assert "LBDY" in analyze(table).variables
    assert "LBDY" not in analyze(table.assign(USUBJID=[f"01-{row}" for row in range(ROWS)])).variables


def test_a_food_and_a_difference_are_no_codes():
    table = SIZES.assign(nuts=np.random.default_rng(0).gamma(2, 3, ROWS).round(2), Dem_Rep=drawn(-40, 40))
    assert analyze(table).variables == list(table)


def test_a_counter_that_starts_again_in_each_part_is_not_fitted(saved):
    assert analyze(saved(SIZES.set_axis([*range(30)] * 3).to_csv())).variables == list(SIZES)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "strangers"),
    [("prestige.csv", {"census"}), ("holzinger_raw.csv", {"id", "sex", "ageyr", "agemo", "school", "grade"})],
)
def test_what_is_no_measurement_in_a_real_table_is_left_out(file, strangers):
    path = Path(os.environ.get("REPORTGEN_TEST_FIELDS", "absent")) / "more" / file
    if not path.exists():
        pytest.skip("The real tables are not here.")
    analysis = analyze(path)
    assert strangers <= roles(analysis).keys()
    assert not strangers & set(analysis.variables)
