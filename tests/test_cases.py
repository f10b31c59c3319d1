"""Every file in cases/cases.json gets its right reading, or the stop that is allowed for it."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner
from numpy.testing import assert_allclose

from reportgen.cli import main

FOLDER = Path(__file__).parent / "cases"
CASES = json.loads((FOLDER / "cases.json").read_text(encoding="utf-8"))


def name_of(case):
    return " ".join([Path(case["file"]).name, *case["options"][:1]])


@pytest.mark.parametrize("case", CASES, ids=name_of)
@pytest.mark.slow
def test_the_reading_is_right(case, tmp_path):
    target = tmp_path / "result.json"
    words = ["build", str(FOLDER / case["file"]), *case["options"], "--kind", "plain", "-o", str(target)]
    run = CliRunner().invoke(main, words)
    if run.exit_code:
        assert "or_stops_naming" in case, run.output
        assert case["or_stops_naming"] in run.output
        return
    assert "rows" in case, f"This should stop: {case['right']}"
    result = json.loads(target.read_text(encoding="utf-8"))
    assert (result["rows"], len(result["variables"])) == (case["rows"], case["variables"]), case["right"]
    assert set(case.get("must_fit", ())) <= set(result["variables"])
    expected = case.get("eigenvalues", [])
    assert_allclose(result["eigenvalues"][: len(expected)], expected, atol=1e-5)
