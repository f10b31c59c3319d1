"""Real files, which CI supplies and the repository may not hold."""

import json

import pytest
from numpy.testing import assert_allclose


@pytest.mark.parametrize("number", range(17))
@pytest.mark.slow
def test_the_reading_is_the_expected_one(number, real_tables, cli, tmp_path):
    expected = json.loads((real_tables / "expected.json").read_text(encoding="utf-8"))[number]
    expected |= expected.get("without_aggregates", {})
    cli("build", real_tables / expected["file"], *expected["options"], "--kind", "plain", "-f", "html,json,xlsx")
    result = json.loads(next(tmp_path.glob("reports/*.json")).read_text(encoding="utf-8"))
    assert (result["rows"], len(result["variables"])) == (expected["rows"], expected["variables"])
    assert_allclose(result["eigenvalues"][:3], expected["eigenvalues"], atol=1e-6)
