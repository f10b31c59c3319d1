"""What a format declares is kept, and a small file that stands for a vast table is refused."""

import json
import os
import sys
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
import xlwt
from numpy.testing import assert_allclose
from tables import eigenvalues, factors, towns, words

from reportgen import ReportgenError, analyze
from reportgen.options import Options
from reportgen.reading.files import read_file
from reportgen.reading.formats import workbook_xls

CASES = Path(__file__).parent / "cases" / "formats"
TOWNS = towns()
ARFF = """% 1, 2, 3, 4
@RELATION towns
@attribute 'mean rent' numeric
@attribute rain REAL
@attribute growth numeric
@attribute zone {1, 2}
@DATA
"""


def test_arff_keeps_names_categories_gaps_and_sparse_rows(saved):
    table = read_file(saved(ARFF + "1.5,2,3,1\n% a remark\n?, 4 ,5,2 % another\n{1 7, 3 2}\n{0 2.5}\n"), Options())
    assert (table.names, table.hints.categorical) == (["mean rent", "rain", "growth", "zone"], {3})
    assert_allclose(table.head.numbers, [[1.5, 2, 3, 1], [np.nan, 4, 5, 2], [0, 7, 0, 2], [2.5, 0, 0, 1]])


@pytest.mark.parametrize("through_parquet", [False, True])
def test_a_stored_index_is_not_fitted_and_a_duration_is(through_parquet, tmp_path):
    table = factors(30).assign(depth=np.linspace(0.5, 9, 30) ** 2)
    seconds = (table.x0 * 100 + 1000).round()
    source = table.assign(x0=pd.to_timedelta(seconds, unit="s")).set_index("depth")
    if through_parquet:
        source.to_parquet(source := tmp_path / "t.parquet")
    analysis = analyze(source)
    assert_allclose(analysis.eigenvalues, eigenvalues(factors(30).assign(x0=seconds)))
    assert analysis.means["x0"] == pytest.approx(seconds.mean())


@pytest.mark.parametrize("frequency", ["Y", "Q", "M", "D"])
def test_periods_are_spelled_as_pandas_spells_them(frequency, tmp_path):
    periods = pd.period_range("1968-01-01", periods=12, freq=frequency)
    factors(12).assign(when=periods).to_parquet(tmp_path / "t.parquet")
    assert list(read_file(tmp_path / "t.parquet", Options()).head.text(7)) == list(periods.astype(str))


def test_typed_percentages_join_the_scale_of_stored_ones(tmp_path):
    pd.DataFrame({"a": [0.5, "82%", 0.61, 0.7], "b": [1.5, 2, 7, 4]}).to_excel(tmp_path / "t.xlsx", index=False)
    assert_allclose(read_file(tmp_path / "t.xlsx", Options()).head.numbers[:, 0], [0.5, 0.82, 0.61, 0.7])


@pytest.mark.slow
def test_formulas_without_values_are_named():
    assert "The formulas in ratio were saved without their values" in words(CASES / "x_formula.xlsx")


@pytest.mark.slow
def test_a_hidden_sheet_is_never_named(cli, tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx", engine="openpyxl") as book:
        for name, state in (("Layoffs", "hidden"), ("Towns", "visible"), ("Merger", "veryHidden"), ("More", "visible")):
            (TOWNS if name == "Towns" else factors()).to_excel(book, sheet_name=name, index=False)
            book.sheets[name].sheet_state = state
    said = [
        cli("inspect", "book.xlsx"),
        cli("build", "book.xlsx", "-f", "html,json,xlsx"),
        cli("build", "book.xlsx", "--sheet", "Layof", status=1),
        *((tmp_path / "reports" / name).read_text(encoding="utf-8") for name in ("book.html", "book.json")),
        *(str(list(sheet.values)) for sheet in openpyxl.load_workbook(tmp_path / "reports/book.xlsx")),
    ]
    assert "24 rows" in said[0] and "More" in said[0]
    assert not any(secret in text for secret in ("Layoffs", "Merger") for text in said)


@pytest.mark.slow
@pytest.mark.parametrize("table_at", [0, 1])
def test_a_stray_cell_on_another_sheet_refuses_nothing(table_at, tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx", engine="xlsxwriter") as book:
        sheets = [book.book.add_worksheet(name) for name in "ab"]
        TOWNS.to_excel(book, sheet_name="ab"[table_at], index=False)
        sheets[1 - table_at].write("A1", "Notes")
        sheets[1 - table_at].write("XFD1048576", 1)
    assert_allclose(analyze(tmp_path / "book.xlsx").eigenvalues, eigenvalues(TOWNS))


NESTINGS = {
    "text": lambda texts: texts,
    "list": lambda texts: pa.ListArray.from_arrays(list(range(len(texts) + 1)), texts),
    "struct": lambda texts: pa.StructArray.from_arrays([texts], ["inner"]),
}


@pytest.mark.parametrize("nesting", NESTINGS)
@pytest.mark.slow
def test_one_long_text_repeated_in_parquet(nesting, tmp_path):
    texts = pa.DictionaryArray.from_arrays(np.zeros(600, np.int32), ["x" * 500_000])
    table = pa.Table.from_pandas(factors(600, (2,))).append_column("text", NESTINGS[nesting](texts))
    pq.write_table(table, tmp_path / "t.parquet", store_schema=False)
    with pytest.raises(ReportgenError, match="repeats long texts"):
        analyze(tmp_path / "t.parquet")


def test_one_long_text_shared_in_a_workbook(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        sheet = book.add_worksheet()
        for row in range(1000):
            sheet.write_row(row, 0, [row % 7, row % 5, *["x" * 32_000] * 5])
    with pytest.raises(ReportgenError, match="repeats long texts"):
        analyze(tmp_path / "t.xlsx")


@pytest.mark.parametrize(
    "record", [lambda key: {key: 1}, lambda key: {"a": 1, "inner": {key: 1}}], ids=["flat", "nested"]
)
@pytest.mark.slow
def test_json_records_with_keys_of_their_own(record, saved):
    with pytest.raises(ReportgenError, match="different keys"):
        analyze(saved(json.dumps([record(f"k{number}") for number in range(30_000)])))


def test_a_deflate64_zip_is_explained(cli, saved, tmp_path):
    with zipfile.ZipFile(tmp_path / "t.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("t.csv", TOWNS.to_csv())
    content = bytearray((tmp_path / "t.zip").read_bytes())
    # The method stands in the member's header and in the directory; 9 is Deflate64.
    content[8] = content[content.rindex(b"PK\1\2") + 10] = 9
    assert "Unpack it first" in cli("build", saved(bytes(content), "t.zip"), status=1)


def test_a_panic_of_polars_is_explained(cli, saved, monkeypatch):
    def panic(*arguments, **keywords):
        raise pl.exceptions.PanicException("not implemented")

    monkeypatch.setattr(pl, "read_csv", panic)
    assert "Polars cannot read" in cli("build", saved(TOWNS.to_csv()), status=1)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
@pytest.mark.parametrize("content", [TOWNS.to_csv, TOWNS.to_parquet], ids=["csv", "parquet"])
@pytest.mark.slow
def test_a_latin_1_file_name(content, cli, saved, tmp_path):
    cli("build", saved(content(), os.fsdecode(b"caf\xe9.data")), "-f", "html,json,xlsx")
    assert "café.data" in (tmp_path / "reports/café.html").read_text(encoding="utf-8")


def old_workbook(path, texts):
    book = xlwt.Workbook()
    sheet = book.add_sheet("data")
    for row, cells in enumerate([("a", "b", "remark"), *((row % 7, row % 5, text) for row, text in enumerate(texts))]):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    book.save(path)
    return path


def test_one_long_text_shared_in_an_old_workbook(tmp_path):
    with pytest.raises(ReportgenError, match="repeats long texts"):
        analyze(old_workbook(tmp_path / "t.xls", ["x" * 32_000] * 4000))


def test_the_texts_of_an_old_workbook_are_measured_across_its_records(tmp_path):
    texts = ["é" * 9000, "short", "数" * 20_000, "short", "数" * 20_000, *(f"row {row}" for row in range(2000))]
    path = old_workbook(tmp_path / "t.xls", texts)
    assert workbook_xls.text_bytes(path.read_bytes()) == len("".join(["a", "b", "remark", *texts]))
