"""A close call is asked as a question, whose option gives the other reading. Either reply makes it go."""

import json
import os
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from reportgen import analyze
from reportgen.analysis.doubting.sketch import Sketch
from reportgen.doubts import answered
from reportgen.pca.fit.decomposition import Scaling
from reportgen.wording.templating import environment

pytestmark = pytest.mark.slow


def sizes(rows=60, seed=0):
    rng = np.random.default_rng(seed)
    values = 50 + 8 * rng.normal(size=(rows, 1)) + 4 * rng.normal(size=(rows, 5))
    table = pd.DataFrame(values.round(2), columns=["length", "width", "depth", "mass", "girth"])
    table.insert(0, "name", [f"Zed{chr(97 + row % 26)}{chr(97 + row // 26)}" for row in range(rows)])
    return table


def with_code():
    table = sizes()
    table.loc[[3, 17], "mass"] = 999
    return table


def with_outcome():
    table = sizes()
    return table.assign(points=(table.iloc[:, 1:] @ [3, -2, 1, -4, 2] + 500).round())


def with_unproven_total():
    table = sizes()
    table.loc[len(table)] = ["Total Zedland", 700.0, 20.0, 900.0, 10.0, 650.0]
    return table


def with_unnamed_total():
    table = sizes(12)
    table.loc[len(table)] = ["Zedland", *table.iloc[:, 1:].sum()]
    return table


def with_gaps():
    table = sizes(100)
    table.iloc[:, 1:] = table.iloc[:, 1:].mask(np.random.default_rng(1).random((100, 5)) < 0.22)
    return table


def samples_in_columns():
    rng = np.random.default_rng(2)
    values = np.exp(2 * rng.normal(size=(60, 1)) + 0.3 * rng.normal(size=(60, 6)))
    table = pd.DataFrame(values, columns=[f"{tissue}_{number}" for tissue in ("leaf", "root") for number in (1, 2, 3)])
    return pd.concat([sizes()["name"].rename("compound"), table], axis=1)


def walks():
    steps = np.random.default_rng(3).normal(size=(300, 4))
    return pd.DataFrame(steps.cumsum(axis=0), columns=["north", "south", "coast", "hills"])


def cross_tabulation():
    counts = [[410, 52, 30, 9], [120, 300, 85, 22], [33, 140, 520, 95], [8, 25, 160, 240]]
    table = pd.DataFrame(counts, columns=["walk", "cycle", "bus", "train"])
    return pd.concat([pd.Series(["centre", "inner", "outer", "rural"], name="home"), table], axis=1)


def in_batches():
    table = sizes()
    days = np.random.default_rng(4).integers(0, 5, len(table))
    table.iloc[:, 1:] += np.array([0, 40, -30, 15, -10])[days, None]
    return table.assign(date=[f"2020-03-{10 + 3 * day}" for day in days])


def long_format():
    long = sizes(20).melt("name", var_name="trait")
    return long.assign(error=np.random.default_rng(5).random(len(long)))


def with_copy():
    table = sizes()
    return table.assign(length_in_inches=table["length"] / 2.54)


# Each table, the option that it should ask for, and the rows and variables that the option leads to.
CASES = {
    "sentinel": (with_code, "--na-value 999", (60, 5)),
    "copy": (with_copy, "--measurement length --measurement length_in_inches", (60, 6)),
    "outcome": (with_outcome, "--supplementary points", (60, 5)),
    "unproven_total": (with_unproven_total, '--exclude-row "Total Zedland"', (60, 5)),
    "summary_rows": (with_unnamed_total, "--keep-row Zedland", (13, 5)),
    "gaps": (with_gaps, "--missing drop", (len(with_gaps().dropna()), 5)),
    "transposed": (samples_in_columns, "--transpose", (6, 60)),
    "trends": (walks, "--kind series", (299, 4)),
    "contingency": (cross_tabulation, "--kind composition", (4, 4)),
    "explains": (in_batches, "--group date", (60, 5)),
    "long_format": (long_format, "--pivot trait value --label name", (20, 5)),
}


def shape(analysis):
    return len(analysis.scores), len(analysis.variables)


def reasons(analysis):
    return [doubt.reason for doubt in analysis.doubts]


def written(table, folder):
    table.to_csv(folder / "table.csv", index=False)
    return folder / "table.csv"


@pytest.mark.parametrize("reason", CASES)
def test_the_option_gives_the_other_reading_and_either_reply_ends_the_doubt(reason, cli, tmp_path):
    make, option, other_shape = CASES[reason]
    path = written(make(), tmp_path)
    analysis = analyze(path)
    (doubt,) = [each for each in analysis.doubts if each.reason == reason]
    assert doubt.option == option
    assert "--" not in doubt.question + doubt.sentence
    other, same = analyze(path, **doubt.answer), analyze(path, **doubt.confirm)
    assert shape(other) == other_shape
    assert reason not in reasons(other) + reasons(same)
    np.testing.assert_allclose(same.scores, analysis.scores, atol=1e-9)
    assert doubt.line in cli("inspect", path)
    assert doubt.question not in cli("inspect", path, *shlex.split(option))


@pytest.mark.parametrize("seed", range(5))
def test_a_clean_table_raises_no_doubt(seed):
    assert analyze(sizes(30 + 20 * seed, seed)).doubts == []


def test_a_total_that_is_named_so_and_adds_up_is_no_doubt():
    analysis = analyze(with_unnamed_total().replace("Zedland", "Total"))
    assert (len(analysis.scores), analysis.doubts) == (12, [])


def test_years_in_columns_are_not_taken_for_samples():
    assert analyze(samples_in_columns().set_axis(["town", *map(str, range(2001, 2007))], axis=1)).doubts == []


def test_only_a_doubt_that_changes_the_findings_matters():
    for table, matters in ((with_code(), True), (with_gaps(), False)):
        analysis = analyze(table)
        (doubt,) = analysis.doubts
        assert doubt.matters == matters


def test_the_terminal_asks_five_doubts_and_those_that_matter_first(cli, tmp_path):
    table = sizes(200)
    for column, code in zip(table.columns[1:], (999, 9999, 99999, 999999, 999.9), strict=True):
        table.loc[np.random.default_rng(int(code)).choice(200, 3), column] = code
    table.loc[len(table)] = ["Total Zedland", 95.0, 97.0, 96.0, 98.0, 94.0]
    path = written(table, tmp_path)
    printed = cli("build", path, "-o", tmp_path / "result.json")
    stored = json.loads((tmp_path / "result.json").read_text())["doubts"]
    assert len(stored) == 6
    assert [each["matters"] for each in stored] == sorted((each["matters"] for each in stored), reverse=True)
    assert [each["option"] in printed for each in stored] == [True] * 5 + [False]
    assert "looks like a code" not in printed


@pytest.mark.parametrize("reason", ["sentinel", "unproven_total", "summary_rows"])
def test_an_anonymous_doubt_names_no_row_and_no_value(reason):
    (doubt,) = [each for each in analyze(CASES[reason][0](), anonymous=True).doubts if each.reason == reason]
    assert "Zed" not in repr(doubt)
    assert "999" not in repr(doubt)


def test_a_reply_adds_to_the_options_that_repeat():
    merged = answered({"exclude": "a", "kind": "auto"}, {"exclude": ["b", "a"], "kind": "plain"})
    assert merged == {"exclude": ["a", "b"], "kind": "plain"}


@pytest.mark.parametrize("seed", range(6))
def test_a_sketch_has_the_shares_of_an_svd_and_ignores_units_and_order(seed):
    rng = np.random.default_rng(seed)
    rows, width = (40, 90) if seed % 2 else (200, 8)
    values = rng.normal(size=(rows, 1)) * 2 + rng.normal(size=(rows, width))
    sketch = Sketch(values, list(map(str, range(width))), np.arange(rows), Scaling())
    squares = np.linalg.svd((values - values.mean(0)) / values.std(0), compute_uv=False) ** 2
    assert (sketch.outline.count, sketch.outline.shares[0]) == (1, pytest.approx(squares[0] / squares.sum()))
    order = rng.permutation(rows)
    assert not sketch.differs(Sketch(values[order] * rng.uniform(1, 99, width), sketch.names, order, Scaling()))
    assert sketch.differs(Sketch(values[order], sketch.names, np.arange(rows), Scaling()))


@pytest.mark.parametrize(
    ("file", "metadata", "option"),
    [
        ("decathlon.csv", None, "--supplementary Points"),
        ("caith.csv", None, "--kind composition"),
        ("eustocks_undated.csv", None, "--kind series"),
        ("mouse_otu.csv.gz", "mouse_meta.csv", "--group date"),
    ],
)
def test_real_tables_ask_what_an_expert_would(file, metadata, option):
    folder = Path(os.environ.get("REPORTGEN_TEST_FIELDS", "absent")) / "more"
    if not folder.is_dir():
        pytest.skip("REPORTGEN_TEST_FIELDS is not set")
    doubts = analyze(folder / file, metadata=metadata and folder / metadata).doubts
    assert option in [doubt.option for doubt in doubts if doubt.matters]


def test_a_sheet_that_is_named_like_the_one_that_was_read_is_asked_about(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "years.xlsx") as book:
        for name, rows in (("2019", 30), ("2020", 40), ("Notes", 3)):
            sizes(rows).to_excel(book, sheet_name=name, index=False)
    (doubt,) = analyze(path).doubts
    replies = [analyze(path, **reply) for reply in (doubt.answer, doubt.confirm)]
    assert [(len(each.scores), each.doubts) for each in replies] == [(40, []), (30, [])]


def test_the_first_page_tells_only_of_a_doubt_that_matters():
    def told(table):
        return environment().get_template("doubts.html.j2").render(report=analyze(table).findings)

    assert "may stand for “missing”" in told(with_code().rename(columns={"mass": "<b>"})).partition("&lt;b&gt;")[2]
    assert not told(with_gaps()).strip()


def test_three_like_doubts_are_asked_as_one():
    rng = np.random.default_rng(6)
    values = 50 + 8 * rng.normal(size=(120, 1)) + 4 * rng.normal(size=(120, 8))
    table = pd.DataFrame(values, columns=[f"x{number}" for number in range(1, 9)])
    background = {name: rng.normal(40, 9, 120) for name in ("age", "income", "education")}
    (doubt,) = analyze(table.assign(**background)).doubts
    assert doubt.columns == tuple(background)
    assert analyze(table.assign(**background), **doubt.answer).variables == [*table, *background]


def test_a_first_line_far_from_the_rest_may_be_a_header(tmp_path):
    rows = np.random.default_rng(6).normal(3.5, 2, (40, 6)).round(2)
    path = tmp_path / "table.csv"
    np.savetxt(path, np.vstack([[101.5, 203.25, 99.1, 400.7, -55.5, 80.1], rows]), delimiter=",", fmt="%.2f")
    analysis = analyze(path)
    (doubt,) = [each for each in analysis.doubts if each.reason == "no_header"]
    assert {len(analysis.scores), len(analyze(path, **doubt.answer).scores)} == {40, 41}
    np.savetxt(path, rows, delimiter=",", fmt="%.2f")
    assert not analyze(path).doubts


def test_many_different_fractions_are_no_code_under_any_name():
    table = sizes().rename(columns={"mass": "status", "girth": "rep"})
    analysis = analyze(table)
    assert {"status", "rep"} <= set(analysis.variables)
    assert not analysis.doubts


def test_a_few_empty_columns_beside_full_ones_are_no_table_of_blank_zeros():
    table = sizes().round()
    table[["fall", "injury", "rescue", "return"]] = np.nan
    table.loc[:3, ["fall", "injury", "rescue", "return"]] = np.arange(40, 56).reshape(4, 4)
    assert len(analyze(table).variables) == 5
