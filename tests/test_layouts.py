"""Second tables, several header rows, doubled delimiters and stray quotation marks."""

import csv
import io

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from tables import eigenvalues, factors, towns

from reportgen import ReportgenError, analyze
from reportgen.options import Options
from reportgen.reading.files import read_file
from reportgen.reading.formats import decoding

TOWNS = towns()
HEADER, *RECORDS = [list(map(str, row)) for row in [TOWNS.columns, *TOWNS.to_numpy()]]
OTHER = [
    ["shop", "kind", "sales", "staff", "floor", "age"],
    *([f"S{n}", "a", n * 7 % 11, n % 4, n, 9] for n in range(18)),
]
BLANK = [""] * 6


def as_csv(rows):
    content = io.StringIO()
    csv.writer(content, lineterminator="\n").writerows(rows)
    return content.getvalue()


def as_workbook(rows):
    def stored(cell):
        try:
            return float(cell)
        except ValueError:
            return cell or None

    content = io.BytesIO()
    pd.DataFrame([list(map(stored, row)) for row in rows]).to_excel(content, index=False, header=False)
    return content.getvalue()


@pytest.fixture(params=[as_csv, as_workbook], ids=["csv", "xlsx"])
def grid(request, saved):
    return lambda rows: saved(request.param(rows))


def beside(left, right, gap):
    padded = [*right, *[[""] * len(right[0])] * len(left)]
    return [[*one, *[""] * gap, *other] for one, other in zip(left, padded, strict=False)]


def check(analysis):
    assert_allclose(analysis.eigenvalues, eigenvalues(TOWNS), rtol=1e-9)
    assert list(analysis.scores.index) == list(TOWNS.town)


TWO_TABLES = {
    "below": [HEADER, *RECORDS, BLANK, *OTHER],
    "below, under a title": [HEADER, *RECORDS, BLANK, ["Shops", *BLANK[1:]], BLANK, *OTHER],
    "below, with no gap": [HEADER, *RECORDS, *OTHER],
    "below and narrower": [HEADER, *RECORDS, BLANK, *([*row[:4], "", ""] for row in OTHER)],
    "the same columns under another title": [HEADER, *RECORDS, BLANK, ["In 2010", *BLANK[1:]], HEADER, *RECORDS],
    "beside": beside([HEADER, *RECORDS], OTHER, gap=1),
    "beside, sorted otherwise": beside([HEADER, *RECORDS], [HEADER, *RECORDS[::-1]], gap=0),
}


@pytest.mark.parametrize("name", TWO_TABLES)
def test_a_second_table_is_never_joined_to_the_first(name, grid):
    with pytest.raises(ReportgenError, match="second table"):
        analyze(grid(TWO_TABLES[name]))


def test_a_spacer_column_does_not_part_one_table(grid):
    check(analyze(grid([[*row[:4], "", *row[4:]] for row in [HEADER, *RECORDS]])))


def test_chosen_columns_settle_tables_side_by_side(grid):
    analysis = analyze(grid(TWO_TABLES["beside"]), column=HEADER[2:], label="town")
    check(analysis)


def test_repeated_names_take_their_upper_headings(grid):
    analysis = analyze(
        grid([["town", "", "Men", "", "Women", ""], ["", "coast", "young", "old", "young", "old"], *RECORDS])
    )
    check(analysis)
    assert analysis.variables == ["Men young", "Men old", "Women young", "Women old"]


def test_a_comment_above_an_empty_corner_names_no_column(saved):
    rows = [["#Instrument=", "invented"], ["", *HEADER[1:]], *RECORDS]
    assert read_file(saved(as_csv(rows)), Options()).names[0] == "Column 1"


def test_doubled_tabs_shift_no_value(saved):
    rng = np.random.default_rng(0)
    lines = ["".join(cell + "\t" * rng.integers(1, 4) for cell in row).rstrip() for row in [HEADER, *RECORDS]]
    check(analyze(saved("\n".join(lines))))


def test_an_empty_field_between_tabs_is_a_gap(saved):
    table = factors(20, (4,)).round(2)
    table.iloc[[3, 9], [1, 2]] = np.nan
    assert_allclose(read_file(saved(table.to_csv(sep="\t", index=False)), Options()).head.numbers, table)


def test_ditto_marks_repeat_the_cell_above(saved):
    table = TOWNS.sort_values("coast")
    marked = table.assign(coast=table.coast.mask(table.coast.duplicated(), "DITTO"))
    analysis = analyze(saved(marked.to_csv(index=False).replace("DITTO", '"')))
    assert list(analysis.groups.coast) == list(table.coast)


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_NONNUMERIC])
@pytest.mark.parametrize("seed", [5, 8, 11, 13, 20])
def test_any_text_that_a_csv_writer_quotes_loses_no_row(seed, quoting, saved, monkeypatch):
    monkeypatch.setattr(decoding, "HEAD_BYTES", 3000)
    monkeypatch.setattr(decoding, "BLOCK_BYTES", 1000)
    rng = np.random.default_rng(seed)
    pieces = ['"', ",", "\n", " ", "word", '5"', ", "]
    numbers = factors(300, (4,), seed=seed).round(3)
    table = numbers.copy()
    table.insert(seed % 5, "remark", ["".join(rng.choice(pieces, rng.integers(0, 6))) for _ in range(len(table))])
    read = read_file(saved(table.to_csv(index=False, quoting=quoting)), Options())
    assert_allclose(read.head.numbers[:, [read.names.index(name) for name in numbers]], numbers)
