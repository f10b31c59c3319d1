import json

import numpy as np
import pandas as pd
import pytest
from pages import parse, text_of

from reportgen import Dataset, analyze

SCALES = {"Anxiety": ["q1", "q2", "q3", "q4", "q9"], "Drive": ["q5", "q6", "q7", "q8"]}


def answers():
    """q2 is worded the other way, and q9 belongs with q5 to q8."""
    rng = np.random.default_rng(1)
    traits = rng.normal(size=(300, 2))[:, [0, 0, 0, 0, 1, 1, 1, 1, 1]] * [1, -1, 1, 1, 1, 1, 1, 1, 1]
    values = np.clip(np.round(3 + traits + 0.7 * rng.normal(size=traits.shape)), 1, 5)
    return pd.DataFrame(values, columns=[f"q{number}" for number in range(1, 10)])


def declared(frame, turned=("q2",), **options):
    columns = {item: {"scale": name, "reversed": item in turned} for name, items in SCALES.items() for item in items}
    return analyze(Dataset("survey", lambda: frame, columns=columns), **options)


def alpha(items):
    return items.shape[1] / (items.shape[1] - 1) * (1 - items.var().sum() / items.sum(axis=1).var())


@pytest.mark.slow
def test_alpha_is_that_of_the_keyed_sums_and_a_stray_item_is_named(tmp_path):
    frame = answers()
    keyed, analysis = frame.assign(q2=6 - frame["q2"]), declared(frame)
    stored = json.loads(analysis.save(tmp_path / "result.json").read_text("utf-8"))
    assert [each["alpha"] for each in stored["scales"]] == pytest.approx([alpha(keyed[own]) for own in SCALES.values()])
    assert stored["alpha_of_all"] == pytest.approx(alpha(keyed))
    assert [each["elsewhere"] for each in stored["scales"]] == [["q9"], []]
    said = text_of(parse(analysis.to_html()))
    assert "q9 loads more with Drive" in said and "wrongly keyed" not in said


def test_an_item_that_is_keyed_wrongly_is_not_quietly_turned():
    frame = answers()
    scale = declared(frame, turned=()).findings.own.declared.scales[0]
    assert scale.reliability.alpha == pytest.approx(alpha(frame[SCALES["Anxiety"]]))
    assert "q2" in [item.name for item in scale.items if item.runs_against]


@pytest.mark.slow
def test_the_workbook_has_mean_scores_unless_it_is_anonymous(tmp_path):
    frame = answers()
    frame.loc[0, "q1"] = frame.loc[1, ["q5", "q6", "q7"]] = np.nan
    keyed = frame.assign(q2=6 - frame["q2"])
    scores = pd.read_excel(declared(frame).save(tmp_path / "named.xlsx"), "Scale scores", engine="openpyxl")
    assert np.allclose(scores["Anxiety"], keyed[SCALES["Anxiety"]].mean(axis=1))
    assert scores.index[scores["Drive"].isna()].tolist() == [1]
    sheets = pd.read_excel(declared(frame, anonymous=True).save(tmp_path / "anonymous.xlsx"), None, engine="openpyxl")
    assert "Scales" in sheets and "Scale scores" not in sheets


@pytest.mark.slow
@pytest.mark.parametrize(
    "options", [{"rotate": "none"}, {"components": 1}, {"exclude": "q[5-8]"}, {"exclude": "q[6-8]"}]
)
def test_scales_are_judged_whatever_is_left_of_the_fit(options):
    frame = answers()
    expected = alpha(frame.assign(q2=6 - frame["q2"])[SCALES["Anxiety"]])
    assert f"Anxiety {expected:.2f}" in text_of(parse(declared(frame, **options).to_html()))


def test_an_item_is_mirrored_on_its_own_answer_scale():
    frame = answers()
    rng = np.random.default_rng(2)
    for item in SCALES["Drive"]:
        frame[item] = np.clip(frame[item] + rng.integers(0, 3, len(frame)), 1, 7)
    frame["q5"] = 8 - frame["q5"]
    rows = declared(frame, turned=("q2", "q5")).findings.result.individuals.of_kind()()
    keyed = frame.assign(q2=6 - frame["q2"], q5=8 - frame["q5"])
    assert np.allclose([row[1:] for row in rows], np.column_stack([keyed[own].mean(axis=1) for own in SCALES.values()]))
