"""Chunked tables give the in-memory result, and input past the limits is refused."""

import gzip
import io
import sys
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose
from tables import eigenvalues, factors, words

from reportgen import Dataset, ReportgenError, analyze, limits, progress

ROWS = 24_000


@pytest.fixture(scope="module")
def table():
    data = (factors(ROWS, (4, 3)) * 10 + 1e6).round(3)
    data.iloc[[5, 20_500], 2] += 200
    return data.assign(name=[f"r{row}" for row in range(ROWS)], kind=["a", "b", "c"] * (ROWS // 3))


@pytest.fixture
def small_chunks(monkeypatch):
    def shrink():
        monkeypatch.setattr("reportgen.reading.formats.decoding.BLOCK_BYTES", 100_000)
        monkeypatch.setattr("reportgen.reading.raw.CHUNK_CELLS", 9_000)
        monkeypatch.setattr("reportgen.table.spool.MEMORY_BYTES", 200_000)

    return shrink


@pytest.mark.parametrize("form", ["csv", "parquet", "plugin"])
@pytest.mark.parametrize("options", [{}, {"scale": "range", "log": True}, {"missing": "drop", "weight": "x6"}])
@pytest.mark.slow
def test_chunks_give_the_in_memory_result(form, options, table, small_chunks, tmp_path):
    holed = table.copy()
    holed.iloc[::50, 1] = np.nan
    whole = analyze(holed, **options)
    assert len(whole._model.prepared.table.store.starts) == 2
    small_chunks()
    source = tmp_path / f"t.{form}"
    if form == "plugin":
        source = Dataset("chunks", lambda: (holed[start : start + 1700] for start in range(0, ROWS, 1700)))
    else:
        getattr(holed, f"to_{form}")(source, index=False)
    chunked = analyze(source, **options)
    assert len(chunked._model.prepared.table.store.starts) > 10
    assert_allclose(chunked.eigenvalues, whole.eigenvalues, rtol=1e-9)
    assert_allclose(chunked.weights, whole.weights, atol=1e-9)
    assert chunked.outliers == whole.outliers and "r5" in whole.outliers
    assert words(chunked, "findings") == words(whole, "findings")
    assert "use a random 20,000 rows; eigenvalues, weights and flags use all" in words(chunked, "methods")


QUIRKS = {
    "a gap": lambda line: "NA" + line[line.index(",") :],
    "a stray": lambda line: "lost" + line[line.index(",") :],
    "thousands": lambda line: '"1,000,003.5"' + line[line.index(",") :],
    "an accent": lambda line: line.replace(",r", ",Gabès "),
    "a line break": lambda line: line.replace(",r", ',"two\nlines ').replace(line[-2:], '"' + line[-2:]),
    "an inch mark": lambda line: line.replace(",r", ',5" r'),
    "a padded quote": lambda line: line.replace(",", ', "', 1).replace(line.split(",")[1], line.split(",")[1] + '"', 1),
    "a blank line": lambda line: "\n" + line,
}


@pytest.mark.parametrize("quirk", QUIRKS)
@pytest.mark.slow
def test_a_late_quirk_is_handled_like_an_early_one(quirk, table, small_chunks, saved):
    small_chunks()
    header, *lines = table.to_csv(index=False).splitlines()
    odd = QUIRKS[quirk](lines.pop())
    early, late = (
        analyze(saved("\n".join([header, *lines[:at], odd, *lines[at:]]).encode("cp1252")), missing="drop")
        for at in (8, 21_000)
    )
    assert_allclose(late.eigenvalues, early.eigenvalues, rtol=1e-9)
    assert set(late.scores.index) == set(early.scores.index)
    assert quirk != "a stray" or "“lost” in line 21002" in words(late)


@pytest.mark.slow
def test_a_marked_gap_does_not_touch_a_label(table, small_chunks, saved):
    small_chunks()
    holed = table.replace({"r7": "NA", "r23000": "NA"})
    holed.iloc[::9, 1] = np.nan
    analysis = analyze(saved(holed.to_csv(index=False, na_rep="NA")))
    assert_allclose(analysis.eigenvalues, analyze(holed).eigenvalues, rtol=1e-9)
    assert list(analysis.scores.index) == list(holed.name)


@pytest.mark.slow
def test_a_totals_row_ends_a_long_table(table, small_chunks):
    small_chunks()
    with_total = pd.concat([table, table.sum(numeric_only=True).to_frame().T])
    assert_allclose(analyze(with_total).eigenvalues, eigenvalues(table))


@pytest.mark.slow
def test_late_thousands_points_in_a_decimal_comma_file(small_chunks, saved):
    small_chunks()
    data = (factors(ROWS, (3,)) * 10).round(1)
    data.loc[ROWS - 9, "x1"] = 1234
    text = data.to_csv(index=False, sep=";", decimal=",").replace("1234,0", "1.234")
    assert_allclose(analyze(saved(text)).eigenvalues, eigenvalues(data))


def test_long_work_shows_a_bar_on_a_terminal_only(monkeypatch):
    monkeypatch.setattr(progress, "_QUIET_SECONDS", -1)
    for terminal in (True, False):
        monkeypatch.setattr(sys, "stderr", stream := io.StringIO())
        stream.isatty = lambda terminal=terminal: terminal
        assert list(progress.track(range(4), "Reading", 4)) == [0, 1, 2, 3]
        assert ("Reading" in stream.getvalue()) == terminal


@pytest.mark.slow
def test_a_compression_bomb(saved):
    with pytest.raises(ReportgenError, match="unpack it yourself"):
        analyze(saved(gzip.compress(b"a,b\n" + b"1,2\n" * 40_000_000), "bomb.csv.gz"))


@pytest.mark.slow
def test_many_short_lines_are_parsed_a_few_at_a_time(small_chunks, saved):
    small_chunks()
    data = factors(3000, (9,)).round(1).assign(name=[f"two\nlines {row}" for row in range(3000)])
    header, body = data.to_csv(index=False).split("\n", 1)
    analysis = analyze(saved(header + "\n" + body.replace('"\n', '"\n\n\n\n')))
    assert_allclose(analysis.eigenvalues, eigenvalues(data))
    assert max(np.diff(analysis._model.prepared.table.store.starts)) <= 700


def test_a_workbook_with_a_far_off_cell(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(tmp_path / "far.xlsx")
    with pytest.raises(ReportgenError, match="Delete stray cells"):
        analyze(tmp_path / "far.xlsx")


def test_an_ods_sheet_of_repeats(tmp_path):
    cell = '<table:table-cell table:number-columns-repeated="9000" office:value-type="float" office:value="1"/>'
    with zipfile.ZipFile(tmp_path / "t.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr(
            "content.xml", f'<table:table table:name="a"><table:table-row table:number-rows-repeated="900000">{cell}'
        )
    with pytest.raises(ReportgenError, match="Too large"):
        analyze(tmp_path / "t.ods")


@pytest.mark.slow
def test_a_parquet_file_of_repeats(tmp_path):
    pl.select(pl.repeat(1, 5_000_000, dtype=pl.Int8).alias(str(column)) for column in range(40)).write_parquet(
        tmp_path / "t.parquet", row_group_size=5_000_000
    )
    with pytest.raises(ReportgenError, match="unpacks to"):
        analyze(tmp_path / "t.parquet")


def test_other_limits_give_the_way_out(saved, monkeypatch):
    with pytest.raises(ReportgenError, match="--transpose"):
        analyze(saved("1," * 300_000))
    monkeypatch.setattr(limits, "SMALLER_SIDE", 5)
    with pytest.raises(ReportgenError, match="--column"):
        analyze(factors())


@pytest.mark.slow
def test_rounding_decides_no_interval_and_no_covariance():
    """Resamples lose the rare columns, and a balanced pair has a covariance of exactly 0."""
    rare = pd.DataFrame(np.eye(60, 3)).add_prefix("rare")
    data = pd.concat([factors(60), rare], axis=1).assign(even=[0.1, 0.7] * 30, third=[0.3, 0.3, 1.9, 1.9] * 15)
    sources = [data, [data[:7], data[7:31], data[31:]]]
    options = {"kind": "plain", "column": "*", "components": 6, "rotate": "none"}
    whole, chunked = (analyze(source, **options) for source in sources)
    ours, theirs = (each._diagnostics.stability.resamples for each in (whole, chunked))
    assert_allclose(ours.correlations, theirs.correlations, atol=1e-7)
    assert whole.covariance_matrix.loc["even", "third"] == chunked.covariance_matrix.loc["even", "third"] == 0
