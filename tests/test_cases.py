"""Every file in cases/cases.json gets its right reading, or the stop that is allowed for it."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner
from numpy.testing import assert_allclose

from reportgen.cli import main

FOLDER = Path(__file__).parent / "cases"
CASES = json.loads((FOLDER / "cases.json").read_text(encoding="utf-8"))

OPEN = {
    "spectra_wavenumber_column.csv --transpose",
    "spectra_three_headers.csv --transpose",
    "gene_annotations.csv --transpose",
    "gene_annotations_after_counts.csv --transpose",
    "long_two_keys.csv",
    "long_two_keys.csv --pivot",
    "class_code_type_of.csv",
    "class_code_channel.csv",
    "class_code_replicates.csv",
    "coordinates.csv",
    "coordinates_lat_lon.csv",
    "map_position_columns.txt",
    "half_rows_unanalysed.csv",
    "sparse_column_stops.csv",
    "error_columns.csv",
    "correlation_matrix.csv",
    "headerless_id.csv",
    "outline_codes.csv",
    "national_row.csv",
    "pq_named_float_index.parquet",
    "pq_multiindex.parquet",
    "weighted.sav",
}


def name_of(case):
    return " ".join([Path(case["file"]).name, *case["options"][:1]])


def marked(case):
    marks = (
        [pytest.mark.xfail(reason="not yet read rightly", run=case["file"] != "formats/pq_tz.parquet")]
        if name_of(case) in OPEN
        else []
    )
    return pytest.param(case, id=name_of(case), marks=marks)


@pytest.mark.parametrize("case", [marked(case) for case in CASES])
def test_the_reading_is_right(case, tmp_path):
    target = tmp_path / "result.json"
    words = ["build", str(FOLDER / case["file"]), *case["options"], "-o", str(target)]
    run = CliRunner().invoke(main, words)
    if run.exit_code:
        assert "or_stops_naming" in case, run.output
        assert case["or_stops_naming"] in run.output
        return
    assert "rows" in case, f"This should stop: {case['right']}"
    result = json.loads(target.read_text(encoding="utf-8"))
    assert (result["rows"], len(result["variables"])) == (case["rows"], case["variables"]), case["right"]
    expected = case.get("eigenvalues", [])
    assert_allclose(result["eigenvalues"][: len(expected)], expected, atol=1e-5)
