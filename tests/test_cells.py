"""Texts that stand for numbers become those numbers, and texts that only look so stay texts."""

import json

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose
from tables import eigenvalues, factors, words

from reportgen import ReportgenError, analyze
from reportgen.options import Options
from reportgen.reading import raw
from reportgen.reading.cells import answer_words, notations
from reportgen.reading.files import read_file
from reportgen.reading.formats import decoding
from reportgen.table.convention import Convention

ROWS = 24
NAN = np.nan
AGREEMENT = ["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree"]


@pytest.fixture
def written(saved):
    """A file with a label, these columns repeated to length, and two plain measurements."""

    def write(name="table.csv", rows=ROWS, **columns):
        cells = {name: np.resize(np.array(each, object), rows) for name, each in columns.items()}
        table = pd.DataFrame({"name": [f"Row {number}" for number in range(rows)], **cells})
        return saved(table.join(factors(rows, (2,)).round(3)).to_csv(index=False), name)

    return write


def numbers(path, column, conventions=None, **options):
    table = read_file(path, Options(**options), conventions)
    return table.take(np.arange(len(table))).numbers[:, table.names.index(column)]


READ_AS = {
    "below a limit": ("lead", ["0.5", "<0.012", "1.25", "< 0.2"], [0.5, 0.006, 1.25, 0.1]),
    "mostly below a limit": ("lead", ["<0.1", "<0.1", "0.4", "<0.1"], [0.05, 0.05, 0.4, 0.05]),
    "an unstated limit": ("lead", ["0.4", "<LOD", "1.25", "BDL"], [0.4, 0.2, 1.25, 0.2]),
    "not detected": ("lead", ["0.4", "not detected", "1.25", "<0.2"], [0.4, 0.1, 1.25, 0.1]),
    "above a limit": ("cfu", ["12", ">2400", "350", "≥100"], [12, 2400, 350, 100]),
    "a limit with a decimal comma": ("lead", ["0,5", "<0,012", "1,25"], [0.5, 0.006, 1.25]),
    "magnitudes": ("fans", ["3.2M", "950", "12K", "1.1B", "4.5k", "7M"], [3.2e6, 950, 12e3, 1.1e9, 4500, 7e6]),
    "money": ("value", ["€3.2M", "€950K", "€0", "€1.5bn"], [3.2e6, 950e3, 0, 1.5e9]),
    "money in small letters": ("value", ["£3.2m", "£950k", "£41m"], [3.2e6, 950e3, 41e6]),
    "spelled magnitudes": ("people", ["3.2 million", "1 billion", "850,000"], [3.2e6, 1e9, 850e3]),
    "race times": ("1500m", ["4:30.7", "4:51.25", "5:02.0"], [270.7, 291.25, 302]),
    "long times": ("finish time", ["2:10:05", "3:59:59", "11:00:01"], [7805, 14399, 39601]),
    "times around a minute": ("400m", ["58.5", "1:01.2", "59.9"], [58.5, 61.2, 59.9]),
    "spelled durations": ("runtime", ["1h 20m", "45 min", "2h", "1h 5m"], [4800, 2700, 7200, 3900]),
    "pandas durations": ("wait", ["0 days 01:00:30", "2 days 00:00:01"], [3630, 172_801]),
    "ISO durations": ("wait", ["PT4M13S", "PT1H2M", "PT50S"], [253, 3720, 50]),
    "labelled ends": ("q", ["1 - Disagree", "2", "3", "4", "5 - Agree"], [1, 2, 3, 4, 5]),
    "ends in brackets": ("q", ["Not at all (0)", "2", "7", "Completely (10)"], [0, 2, 7, 10]),
    "every step numbered": ("q", ["1. Never", "2. Rarely", "3. Often", "9. Don't know"], [1, 2, 3, NAN]),
    "ends in words alone": ("q", ["Strongly disagree", "2", "3", "4", "Strongly agree"], [1, 2, 3, 4, 5]),
    "a dash among small counts": ("goals", ["1", "-", "2", "1", "-", "5"], [1, 0, 2, 1, 0, 5]),
    "a dash beside zeros": ("goals", ["1", "-", "0", "1", "3", "5"], [1, NAN, 0, 1, 3, 5]),
    "a dash far from zero": ("height", ["171", "-", "182", "165"], [171, NAN, 182, 165]),
}


@pytest.mark.parametrize("kind", READ_AS)
@pytest.mark.slow
def test_texts_that_stand_for_numbers(kind, written):
    name, texts, values = READ_AS[kind]
    path = written(**{name: texts})
    assert_allclose(numbers(path, name), np.resize(values, ROWS))
    assert name in analyze(path).variables


STAY_TEXT = {
    "age brackets": ("age", ["<18", "18-25", "26-64", ">65"]),
    "two brackets": ("income", ["<=50K", ">50K"]),
    "race lengths": ("race", ["5K", "10K"]),
    "time points": ("after", ["24h", "48h", "7d"]),
    "seats": ("seat", ["12B", "14B", "3B", "7B"]),
    "times of day": ("start", ["08:30", "12:15", "17:45"]),
    "dilutions": ("dilution", ["1:10", "1:20", "1:40"]),
    "blends": ("blend", ["70:30", "50:50"]),
    "numbered categories": ("sex", ["1 - Male", "2 - Female"]),
    "one graded column": ("quality", ["Poor", "Good", "Excellent"]),
}


@pytest.mark.parametrize("kind", STAY_TEXT)
@pytest.mark.slow
def test_categories_that_look_like_numbers_are_not_fitted(kind, written):
    name, texts = STAY_TEXT[kind]
    assert analyze(written(**{name: texts})).variables == ["x0", "x1"]


def test_none_is_a_level_among_words_and_a_gap_among_numbers(written):
    analysis = analyze(written(lime=["None", "Medium", "High"], dose=["1.5", "None", "2.5", "4", "7", "3"]))
    assert analysis.groups.lime.value_counts().to_dict() == {"None": 8, "Medium": 8, "High": 8}
    assert analysis.means["dose"] == pytest.approx(3.6, abs=0.5)


@pytest.mark.slow
def test_nd_may_mean_no_data_and_so_is_named_as_a_gap(written):
    assert "“ND” in line 3" in words(written(lead=["0.4", "ND", *["1.25", "0.7"] * 11]))


@pytest.mark.slow
def test_a_named_group_keeps_its_words(written):
    path = written(a=AGREEMENT, b=AGREEMENT[::-1], c=AGREEMENT[1:], d=AGREEMENT[:4])
    assert set(analyze(path, group="a").groups.a) == set(AGREEMENT)


@pytest.mark.parametrize(
    "scale",
    [
        AGREEMENT,
        ["never", "RARELY", "Sometimes", "Often ", "Always"],
        ["Very dissatisfied", "Dissatisfied", "Neutral", "Satisfied", "Very satisfied"],
        ["None", "Mild", "Moderate", "Severe", "Very severe"],
        ["Trifft gar nicht zu", "Trifft eher nicht zu", "teils/teils", "Trifft eher zu", "Trifft voll zu"],
    ],
    ids=lambda scale: scale[0],
)
def test_a_questionnaire_in_words_gives_the_result_of_its_scores(scale, saved):
    scores = (factors(80, (5,)) * 1.3 + 3).round().clip(1, 5).astype(int)
    analysis = analyze(saved(scores.map(lambda score: scale[score - 1]).to_csv(index=False)))
    assert_allclose(analysis.means, scores.mean())
    assert_allclose(analysis.eigenvalues, eigenvalues(scores))


@pytest.mark.slow
def test_the_quick_look_at_a_text_misses_no_answer():
    for phrase in {phrase.split()[0]: phrase for phrase in answer_words.phrases()}.values():
        assert notations.stands_in(pl.Series([phrase.capitalize()]))[0], phrase


def test_an_item_is_scored_on_the_whole_scale_though_it_uses_a_part(written):
    path = written(a=AGREEMENT, b=AGREEMENT[::-1], c=["Agree", "Strongly agree", "Don't know"])
    assert_allclose(numbers(path, "c")[:3], [4, 5, NAN])


@pytest.mark.slow
def test_a_slip_is_a_named_gap_and_an_unknown_step_is_not_scored(written):
    path = written(a=AGREEMENT, b=AGREEMENT[::-1], c=["Agre", "Ａｇｒｅｅ", *AGREEMENT * 5], d=["Kind of", *AGREEMENT])
    assert_allclose(numbers(path, "c")[:3], [NAN, 4, 1])
    assert "“Agre” in line 2" in words(path)
    assert "d" not in analyze(path, kind="plain").variables


@pytest.mark.slow
def test_the_report_says_what_each_text_became(written):
    report = words(written(lead=["0.5", "<0.012", "0.9"], a=AGREEMENT, b=AGREEMENT[::-1], c=AGREEMENT[1:]))
    assert "“<0.012” became 0.006" in report
    assert "1 for “Strongly disagree”" in report and "5 for “Strongly agree”" in report


@pytest.mark.slow
def test_many_dashes_that_may_be_zeros_stop_the_build(written):
    path = written(tonnes=["12.5", "-", "340", "7.25"])
    with pytest.raises(ReportgenError, match="--missing zero"):
        analyze(path)
    assert analyze(path, missing="zero").means["tonnes"] == pytest.approx((12.5 + 340 + 7.25) / 4)
    assert np.isnan(numbers(written(goals=["1", "-", "2", "1"]), "goals", na_value=("-",))[1])


def test_a_later_file_is_read_by_the_conventions_of_the_first(written):
    first = read_file(written(a=AGREEMENT, b=AGREEMENT[::-1], c=AGREEMENT, goals=["1", "-", "2", "1"]), Options())
    stored = json.dumps({name: each.as_json() for name, each in first.conventions.items()})
    known = {name: Convention.from_json(each) for name, each in json.loads(stored).items()}
    later = written("later.csv", 2, a=["Agree"], b=["Agree"], c=["Disagree"], goals=["-", "7"])
    assert [numbers(later, name, known)[0] for name in ("a", "c", "goals")] == [4, 2, 0]


@pytest.mark.parametrize(("late", "value"), [("<0.5", 0.25), ("1.2K", 1200)])
def test_a_text_far_down_a_long_file_is_read_like_an_early_one(late, value, written, monkeypatch):
    monkeypatch.setattr(raw, "CHUNK_CELLS", 4000)
    monkeypatch.setattr(decoding, "BLOCK_BYTES", 30_000)
    column = [*np.resize([3.5, 810.25, 47], 5999), late]
    assert_allclose(numbers(written(rows=6000, v=column), "v"), [*column[:-1], value])
