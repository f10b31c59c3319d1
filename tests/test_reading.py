"""A file as people really save it gives the clean file's result, or a message that names the cause."""

import bz2
import gzip
import lzma
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
import rdata
from numpy.testing import assert_allclose
from tables import eigenvalues, factors, roles, towns, words

from reportgen import ReportgenError, analyze
from reportgen.reading.formats.dialect import find_dialect

TOWNS = towns()
CLEAN = TOWNS.to_csv(index=False)
HEADER, *LINES = CLEAN.splitlines()
NUMBERS = ["people", "rent", "rain", "growth"]


def csv(sep=",", **formats):
    return TOWNS.assign(**{name: TOWNS[name].map(spell) for name, spell in formats.items()}).to_csv(
        index=False, sep=sep
    )


def german(number):
    return f"{number:,}".translate(str.maketrans(",.", ".,"))


def lines(*parts):
    return "\n".join(parts) + "\n"


def check(analysis):
    assert_allclose(analysis.eigenvalues, eigenvalues(TOWNS), rtol=1e-9)
    assert_allclose(analysis.means, TOWNS[NUMBERS].mean(), rtol=1e-9)
    assert list(analysis.scores.index) == list(TOWNS.town)
    assert set(analysis.groups.iloc[:, 0]) == {"north", "south", "west"}


SPELLINGS = {
    "semicolons": csv(";"),
    "tabs": csv("\t"),
    "bars": csv("|"),
    "spaces": csv(" "),
    "aligned": TOWNS.assign(town='"' + TOWNS.town + '"').to_string(index=False),
    "decimal comma": TOWNS.to_csv(index=False, sep=";", decimal=","),
    "quoted decimal comma": TOWNS.to_csv(index=False, decimal=","),
    "thousands commas": csv(people="{:,}".format, rent="{:,}".format),
    "thousands points": csv(";", **dict.fromkeys(NUMBERS, german)),
    "thousands spaces": csv(";", people=lambda value: f"{value:,}".replace(",", "\u202f")),
    "swiss": csv(people=lambda value: f"{value:,}".replace(",", "'")),
    "signs": csv(rent="${:,} ".format, rain="{}%".format, people="{} kg".format),
    "euros": csv(";", rent=lambda value: german(value) + " €"),
    "accounting": csv(growth=lambda value: f"({-value})" if value < 0 else value),
    "true minus": csv(growth=lambda value: str(value).replace("-", "−")),
    "exponents": csv(rent="{:.8e}".format),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.rstrip(),
    "padded": CLEAN.replace(",", " , "),
    "padded quotes": lines(
        HEADER, *(line.replace(",", ', "', 1).replace("th,", 'th", ').replace("st,", 'st", ') for line in LINES)
    ),
    "trailing commas": CLEAN.replace("\n", ",,\n"),
    "trailing comma in rows only": lines(HEADER, *(line + "," for line in LINES)),
    "leading empty column": lines(*("," + line for line in [HEADER, *LINES])),
    "titles": lines("Towns of the coast", "Updated,2020", "", HEADER, *LINES),
    "comments": lines("# made by hand, with care", "# version 2", HEADER, *LINES),
    "separator line": "sep=;\n" + csv(";"),
    "notes": lines(HEADER, *LINES, "", "Source: a census, 2020, page 4, table 7, all rights, reserved, really", "n,24"),
    "blank rows": lines(HEADER, "", *LINES[:5], ",,,,,", "   ", *LINES[5:], "", ""),
    "units": lines(HEADER, ",,count,EUR,mm,%", *LINES),
    "numbered columns": lines(HEADER, ",,(1),(2),(3),(4)", *LINES),
    "units with numbers": lines(HEADER, ",,1000,EUR,2020,%", *LINES),
    "flags": csv(rain=lambda value: f"{value} p" if value > 60 else f"{value}*"),
    "fortran": csv(rent=lambda value: f"{value:.8E}".replace("E", "D")),
    "group headings": lines(",,Size,,Other,", HEADER, *LINES),
    "header repeated": lines(HEADER, *LINES[:10], HEADER, *LINES[10:]),
    "R row names": lines(HEADER.removeprefix("town,"), *LINES),
    "pandas index": TOWNS.to_csv(),
    "two indexes": TOWNS.reset_index(names="Unnamed: 0").to_csv(),
    "no header": lines(*LINES),
    "repeated names": CLEAN.replace("rain", "rent"),
    "totals": lines(HEADER, *LINES, "Total,," + ",".join(str(round(TOWNS[name].sum(), 2)) for name in NUMBERS)),
    "inch marks": lines(HEADER + ",screen", *(line + ',5" wide' for line in LINES[:-1]), LINES[-1] + ",none"),
}


@pytest.mark.parametrize("name", SPELLINGS)
@pytest.mark.slow
def test_spellings(name, saved):
    check(analyze(saved(SPELLINGS[name])))


@pytest.mark.parametrize(
    ("encoding", "label"),
    [
        ("utf-8", "Gabès 北京"),
        ("utf-8-sig", "Gabès"),
        ("utf-16", "Gabès"),
        ("cp1252", "Gabès"),
        ("cp1251", "Нижний Новгород и область"),
        ("cp932", "大阪府"),
        ("gb18030", "中华人民共和国北京市"),
    ],
)
def test_encodings(encoding, label, saved):
    assert analyze(saved(CLEAN.replace("Town C", label).encode(encoding))).scores.index[2] == label


def test_an_encoding_can_be_named(saved):
    assert analyze(saved(CLEAN.replace("Town A", "Łódź").encode("cp1250")), encoding="cp1250").scores.index[0] == "Łódź"


def write_zip(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("towns.csv", CLEAN)


FORMATS = {
    "t.csv.gz": lambda path: path.write_bytes(gzip.compress(CLEAN.encode())),
    "t.csv.bz2": lambda path: path.write_bytes(bz2.compress(CLEAN.encode())),
    "t.csv.xz": lambda path: path.write_bytes(lzma.compress(CLEAN.encode())),
    "t.zip": write_zip,
    "t.xlsx": lambda path: TOWNS.to_excel(path, index=False, startrow=2, startcol=1),
    "t.ods": lambda path: TOWNS.to_excel(path, index=False),
    "t.parquet": lambda path: TOWNS.set_index("town").rename_axis(None).to_parquet(path),
    "t.json": lambda path: TOWNS.to_json(path, orient="records"),
    "t.jsonl": lambda path: TOWNS.to_json(path, orient="records", lines=True),
    "split.json": lambda path: TOWNS.to_json(path, orient="split"),
    "t.sav": lambda path: pyreadstat.write_sav(TOWNS, path),
    "t.dta": lambda path: TOWNS.to_stata(path, write_index=False),
    "new.dta": lambda path: TOWNS.to_stata(path, write_index=False, version=118),
    "t.rds": lambda path: rdata.write_rds(path, TOWNS.astype({"town": object, "coast": "category"})),
    "t.rda": lambda path: rdata.write_rda(path, {"towns": TOWNS.astype({"town": object, "coast": object})}),
}


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.slow
def test_formats_whatever_their_suffix(name, tmp_path):
    FORMATS[name](tmp_path / name)
    check(analyze(tmp_path / name))
    check(analyze((tmp_path / name).rename(tmp_path / "misnamed.csv")))


@pytest.mark.parametrize("name", FORMATS)
def test_truncated_files_are_refused(name, tmp_path, saved):
    FORMATS[name](tmp_path / name)
    content = (tmp_path / name).read_bytes()
    with pytest.raises(ReportgenError, match="truncated"):
        analyze(saved(content[: len(content) * 2 // 3 - 5], name))


@pytest.mark.slow
def test_the_first_sheet_with_a_table_is_used_and_named(tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        pd.DataFrame({"Read me": ["Collected in", 2020]}).to_excel(book, sheet_name="Notes", index=False)
        TOWNS.to_excel(book, sheet_name="Towns", index=False)
        factors().to_excel(book, sheet_name="Other", index=False)
    analysis = analyze(tmp_path / "book.xlsx")
    check(analysis)
    assert "Read Towns, the first sheet with a table; the file also has Notes and Other" in words(analysis)
    assert analyze(tmp_path / "book.xlsx", sheet="Other").rows == analyze(tmp_path / "book.xlsx", sheet=3).rows == 60
    with pytest.raises(ReportgenError, match="Did you mean 'Towns'"):
        analyze(tmp_path / "book.xlsx", sheet="Town")


def test_spreadsheet_errors_are_gaps_and_stored_numbers_stay_exact(tmp_path):
    book = openpyxl.Workbook()
    for row in [["a", "b"], *([1 + index / 8, 2.125 + index % 3] for index in range(9)), ["#DIV/0!", "1,5"]]:
        book.active.append(row)
    book.save(tmp_path / "errors.xlsx")
    report = analyze(tmp_path / "errors.xlsx").findings
    assert (report.gaps.cells, report.summaries[1].low, report.summaries[1].high) == (1, 1.5, 4.125)


@pytest.mark.parametrize("mark", ["", "NA", "?", "..", "n/a", "NaN", "#N/A", "#DIV/0!", "-", "NULL"])
def test_marks_for_gaps(mark, saved):
    report = analyze(saved(CLEAN.replace(f",{TOWNS.rent[4]},", f",{mark},"))).findings
    assert (report.gaps.cells, report.variables, list(report.account.cautions)) == (1, 4, [])


def test_labels_keep_their_spelling(saved):
    labels = ["NA", "01234", "None", *TOWNS.town[3:]]
    analysis = analyze(saved(TOWNS.assign(town=labels, coast=["NA", "EU", "AS"] * 8).to_csv(index=False)))
    assert list(analysis.scores.index) == labels
    assert set(analysis.groups.coast) == {"NA", "EU", "AS"}
    codes = [f"{number:05}" for number in range(12_000, 0, -500)]
    assert list(analyze(saved(TOWNS.assign(zip=codes).to_csv(index=False)), label="zip").scores.index) == codes


@pytest.mark.slow
def test_strays_are_named_by_cell_and_leave_the_column_numeric(saved):
    text = CLEAN.replace(f",{TOWNS.rent[4]},", ",see note,").replace(f",{TOWNS.rent[9]},", ",inf,")
    analysis = analyze(saved(text))
    assert analysis.variables == NUMBERS
    assert "rent has 2 cells that are not numbers, read as gaps: “see note” in line 6, “inf” in line 11." in words(
        analysis
    )


@pytest.mark.slow
def test_a_number_can_mark_gaps(saved):
    path = saved(CLEAN.replace(f",{TOWNS.rain[2]},", ",999999,"))
    assert "999999 in rain looks like a code" in words(path)
    assert analyze(path, na_value=999999).findings.gaps.cells == 1


@pytest.mark.parametrize("header", ["1990,1995,2000,2010", "400.5,402.0,403.5,405.0", "101,305,207,411"])
def test_numbers_as_column_names(header, saved):
    analysis = analyze(saved(factors(30, (4,)).round(3).set_axis(header.split(","), axis=1).to_csv(index=False)))
    assert (analysis.rows, analysis.variables) == (30, header.split(","))


@pytest.mark.parametrize(
    "top", [",Imports,,Exports,\nname,2019,2020,2019,2020", "Table 1,Trade,in,million,tons\nname,2018,2019,2020,2021"]
)
@pytest.mark.slow
def test_years_under_a_heading_and_repeated_below(top, saved):
    body = TOWNS.drop(columns="coast").to_csv(index=False, header=False).splitlines()
    analysis = analyze(saved(lines(top, *body)))
    assert_allclose(analysis.eigenvalues, eigenvalues(TOWNS))
    assert analysis.variables[1] in ("Imports 2020", "2019")
    years = "name,2018,2019,2020,2021"
    assert_allclose(analyze(saved(lines(years, *body[:9], years, *body[9:]))).eigenvalues, eigenvalues(TOWNS))


def test_rows_of_withheld_values_are_records(saved):
    analysis = analyze(
        saved(lines(HEADER, "First,west,n.d.,<1,<1,0.5", *LINES[:9], "Odd,west,<5,<5,<5,0.1", *LINES[9:]))
    )
    assert analysis.rows == 26
    assert analysis.means["rent"] == pytest.approx((TOWNS.rent.sum() + 1 / 2 + 5 / 2) / 26)


def test_the_na_of_r_is_a_gap():
    table = factors()
    table.iloc[-2, 0] = np.frombuffer(bytes.fromhex("a20700000000f07f"))[0]
    summary = analyze(table).findings.summaries[0]
    assert (summary.gaps, summary.low, summary.high) == (1, table.x0.dropna().min(), table.x0.dropna().max())


def test_merged_cells_repeat_their_category(tmp_path):
    TOWNS.sort_values("coast").set_index(["coast", "town"]).to_excel(tmp_path / "t.xlsx")
    assert list(analyze(tmp_path / "t.xlsx").groups.coast[TOWNS.town]) == list(TOWNS.coast)


def test_a_numpy_header(tmp_path):
    np.savetxt(tmp_path / "t.txt", factors(20, (3,)), header="a b c")
    assert analyze(tmp_path / "t.txt").variables == ["a", "b", "c"]


def test_the_header_can_be_named_or_denied(saved):
    check(analyze(saved(lines("a,b,c,d,e,f", HEADER, *LINES)), header_row=2))
    assert analyze(saved(lines(*LINES)), no_header=True).variables == ["V3", "V4", "V5", "V6"]


AMBIGUOUS = {
    "--decimal": lines("a;b", *(f"{index}.{index}50;{index * 7 % 10}" for index in range(1, 9)), "950;3"),
    "--na-value": csv(rain=lambda value: "trace" if value < TOWNS.rain.quantile(0.3) else value),
    "mixes the units": csv(rent=lambda value: f"${value}" if value < 1500 else f"€{value}"),
    "--no-header": lines(LINES[0].replace(str(TOWNS.rent[0]), "about"), *LINES[1:]),
    "second table": lines(HEADER, *LINES, "", "city,zone,a,b,c,d", *LINES),
    "second table starts at line 26": lines(HEADER, *LINES, "city,zone,a,b,c,d", *LINES),
    "thousands separator": lines("a\tb", "410\t1.476", "1.057\t820", "2.615\t2.532"),
    "'1,265' in column 'c'": lines("a;b;c", *["1,5;2,149,690;20", "2,25;3,500,000;35"] * 200, "3,5;800;1,265"),
    "fewer fields": lines("a b c", "1.5 2 3", "2.5   4", "3 1 7", "4 4 1"),
    "Line 5 has more fields": lines(HEADER, *LINES[:3], "Paris, Texas,west,1,2,3,4", *LINES[3:]),
}


@pytest.mark.parametrize("cause", AMBIGUOUS)
def test_two_plausible_readings_stop_the_build(cause, saved):
    with pytest.raises(ReportgenError, match=cause):
        analyze(saved(AMBIGUOUS[cause]))


def test_the_decimal_option_settles_it(saved):
    path = saved(AMBIGUOUS["--decimal"])
    assert analyze(path, decimal=",").findings.summaries[0].high == 8850
    assert analyze(path, decimal=".").findings.summaries[0].low == 1.15


@pytest.mark.slow
def test_survey_items_stay_numbers_and_coded_categories_do_not(tmp_path):
    survey = (factors(90, (4,)) + 3).round().clip(1, 5).assign(party=[1.0, 2.0, 3.0] * 30)
    scale = dict(enumerate(["Never", "Rarely", "Sometimes", "Often", "Always"], start=1))
    scale[9], survey.loc[0, "x1"] = "Refused", 9
    labels = {**dict.fromkeys(survey.columns[:4], scale), "party": {1: "Left", 2: "Centre", 3: "Right"}}
    pyreadstat.write_sav(
        survey, tmp_path / "s.sav", variable_value_labels=labels, column_labels={"x0": "I walk to work"}
    )
    analysis = analyze(tmp_path / "s.sav")
    assert roles(analysis)["x1"] == ("measurement", "survey_item")
    assert analysis.findings.gaps.cells == 1
    assert set(analysis.groups.party) == {"Left", "Centre", "Right"}
    assert "I walk to work" in words(analysis, "data") and "nearer to “Always”" in words(analysis, "findings")


@pytest.mark.slow
def test_frames_keep_their_index():
    check(analyze(TOWNS.set_index("town")))
    shuffled = factors().sample(20, random_state=0)
    assert list(analyze(shuffled).scores.index) == list(shuffled.index)
    assert analyze(factors().to_numpy()).variables[0] == "V1"
    assert analyze(TOWNS.convert_dtypes().mask(TOWNS.people[0] == TOWNS)).findings.gaps.cells == 1


@pytest.mark.slow
def test_decimal_commas_do_not_cut_a_long_table(saved):
    lines = [f"Town {town};people;{1000 + town**2}" for town in range(12)]
    lines += [f"Town {town};{name};{town * 7 % 11},25" for name in ("rent", "rain", "tax") for town in range(12)]
    analysis = analyze(saved("\n".join(["town;variable;value", *lines])), pivot=("variable", "value"), label="town")
    assert (analysis.rows, len(analysis.eigenvalues) > 1) == (12, True)
    assert "separated by semicolons" in words(analysis)


def test_sentences_of_one_length_are_not_cut_at_their_spaces():
    lines = ["place,sort,remark", *(f"aa,bb,He said something long about this very row {row}" for row in range(9))]
    assert find_dialect("\n".join(lines), None).delimiter == ","
    assert find_dialect("a b c\n1,5 2,5 3,5\n2,5 1,5 0,5", None).delimiter == " "
