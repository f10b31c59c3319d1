"""What a file says besides its numbers arrives with them: dates, labels, weights and the spelling of names."""

import csv
import io

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import rdata
from numpy.testing import assert_allclose
from rdata.conversion import to_r
from rdata.parser import RObjectType

from reportgen import ReportgenError
from reportgen.options import Options
from reportgen.reading.files import read_file

NUMBERS = pd.DataFrame(np.random.default_rng(0).normal(50, 9, (12, 3)).round(2), columns=["a", "b", "c"])
BODY = NUMBERS.to_csv(header=False, index=False)


def read(path, **options):
    return read_file(path, Options(**options))


def texts(table, column=0):
    return table.head.text(column).to_list()[:2]


def lines(*rows):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize(
    ("encoding", "header"),
    [
        ("cp949", "지역,인구,소득"),
        ("cp1250", "Kraj,Počet obyvatel,Příjem"),
        ("cp1253", "Περιοχή,Πληθυσμός,Εισόδημα"),
        ("cp1252", "Größe,Länge,a"),
        ("cp1252", "name,°C,µg"),
        ("cp1252", "name,price €,b"),
    ],
)
def test_names_survive_the_code_page(encoding, header, saved):
    assert read(saved(f"{header}\n{BODY * 30}".encode(encoding))).names == header.split(",")


@pytest.mark.parametrize(
    ("encoding", "labels"), [("cp1252", ["Côte", "Réunion", "Gabès"]), ("cp949", ["서울", "부산", "대구"])]
)
def test_long_rows_of_numbers_do_not_hide_the_code_page(encoding, labels, saved):
    wide = pd.DataFrame(np.random.default_rng(0).normal(50, 9, (3, 60)).round(2), labels).add_prefix("x")
    assert texts(read(saved(wide.to_csv().encode(encoding)))) == labels[:2]


@pytest.mark.parametrize("mark", [" ", "\xa0", "\u202f", "'"])
def test_thousands_marks_do_not_hide_the_semicolons(mark, saved):
    rows = "".join(f"2021-01-0{day};{day}{mark}907,98;3{mark}10{day},17\n" for day in range(1, 7))
    assert_allclose(read(saved("Date;Nord;Sud\n" + rows)).head.numbers[0, 1:], [1907.98, 3101.17])


def test_hive_text(saved):
    table = read(saved("".join(f"Zürich {row}\x01{row}.5\x01\\N\x01{row * row}\n" for row in range(3, 9))))
    assert texts(table) == ["Zürich 3", "Zürich 4"]
    assert_allclose(table.head.numbers[0, 1:], [3.5, np.nan, 9])


def test_zstd_is_named(saved):
    with pytest.raises(ReportgenError, match="zstd"):
        read(saved(b"\x28\xb5\x2f\xfd\x00\x58\x01\x00\x00"))


def test_tabs_and_spaces_mixed_by_hand(saved):
    rows = "Longest   1.5\t2.5\t3.1\nA\t  4.5\t1.5\t6.2\nB\t  2.5\t8.5\t1.3\nC\t  3.5\t0.5\t9.4\nD\t  1.1\t2.2\t0.4\n"
    table = read(saved(rows))
    assert (len(table), texts(table)) == (5, ["Longest", "A"])


def test_prose_above_a_spaced_table(saved):
    prose = "Station at 51.7 north and 1.2 west , 63 metres up\n"
    table = read(saved(prose + NUMBERS.to_csv(sep=" ", index=False)))
    assert (table.names, len(table)) == (["a", "b", "c"], 12)


def test_only_a_comment_that_fits_is_a_header(saved):
    prose = "# Use with care\n# and cite us in every paper\n# of yours\n# Thanks\n"
    body = BODY.replace(",", " ")
    assert read(saved(prose + body)).names == ["V1", "V2", "V3"]
    assert read(saved(prose + "# a b c\n" + body)).names == ["a", "b", "c"]


def test_items_may_be_named_like_answers(saved):
    names = ["id", "calm", "happy", "tense", "not.satisfied", "rested"]
    answers = np.random.default_rng(1).choice(["Never", "Sometimes", "Often", "Always"], (30, 5))
    table = read(saved(lines(names, *([number, *row] for number, row in enumerate(answers)))))
    assert (table.names, len(table)) == (names, 30)


@pytest.mark.parametrize(("first", "rows"), [("factors,0,1,1\ntransform,5,5,2\n", 12), ("1999-12,5,5,2\n", 13)])
def test_codes_above_dated_records(first, rows, saved):
    dated = NUMBERS.set_axis([f"2000-{month:02}" for month in range(1, 13)]).to_csv(header=False)
    assert len(read(saved("date,a,b,c\n" + first + dated))) == rows


def test_a_header_of_numbers_is_noted_unless_it_was_named(saved):
    path = saved("400,410,420,430\n" + NUMBERS.assign(d=NUMBERS.a / 2).to_csv(header=False, index=False))
    assert "numeric_header" in [note.kind for note in read(path).notes]
    assert "numeric_header" not in [note.kind for note in read(path, header_row=1).notes]


QUESTIONS = ["How old are you?", "I like my work, mostly", "I sleep well"]


@pytest.mark.parametrize(
    ("top", "described"),
    [
        ([["Q1", "Q2", "Q3"], QUESTIONS, [f'{{"ImportId":"QID{n}"}}' for n in range(3)]], True),
        ([["age", "work", "sleep"], QUESTIONS], True),
        ([["GDPP", "INF", "X_1"], ["Income", "Inflation", "Exports"]], True),
        ([["NO3", "T1", "PM10"], ["mg/L", "°C", "(counts)"]], False),
        ([["age", "height", "mass"], ["years", "metres", "kilograms"]], False),
        ([["S1", "S2", "S3"], ["control", "control", "treated"]], False),
    ],
)
def test_names_under_codes_describe_the_columns(top, described, saved):
    table = read(saved(lines(*top) + BODY))
    assert (table.names, len(table)) == (top[0], 12)
    assert table.hints.descriptions == (dict(enumerate(top[1])) if described else {})


ARFF = "@relation r\n@attribute a real\n@attribute b real\n@attribute c {'x y',z}\n@data\n"


@pytest.mark.parametrize("first", ["1 2 'x y' {3}", "1,2,x y, {3} % 5 more", "{0 1, 1 2}, {3} % 1 9"])
def test_arff_records(first, saved):
    table = read(saved(f"{ARFF}{first}\n4 5 z\n6,1,z\n"))
    assert_allclose(table.head.numbers[:2, [0, 1, table.hints.weight]], [[1, 2, 3], [4, 5, 1]])
    assert texts(table, 2) == ["x y", "z"]


def test_an_arff_record_of_another_length_stops(saved):
    with pytest.raises(ReportgenError, match="Line 6 has 4 values for 3"):
        read(saved(f"{ARFF}1,2,z,7\n4,5,z,8\n"))


@pytest.mark.parametrize(
    ("index", "first"),
    [
        (pd.RangeIndex(1990, 2002), ["1990", "1991"]),
        (pd.RangeIndex(0, 60, 5, name="age"), ["0", "5"]),
        (pd.RangeIndex(12), None),
    ],
)
def test_a_parquet_range_index(index, first, tmp_path):
    NUMBERS.set_axis(index).to_parquet(tmp_path / "t.parquet")
    table = read(tmp_path / "t.parquet")
    assert (texts(table) if table.hints.index else None) == first
    assert_allclose(table.head.numbers[:, -3:], NUMBERS)


@pytest.mark.parametrize("names", [("a.parquet", "b.parquet"), ("b.parquet", "a.parquet.gzip"), ("x", "part-1.c000")])
def test_only_one_part_stored_its_index(names, tmp_path):
    NUMBERS[:6].to_parquet(tmp_path / names[0])
    NUMBERS.iloc[[6, 7, 10]].to_parquet(tmp_path / names[1])
    table = read(tmp_path)
    assert table.names == ["a", "b", "c"]
    assert_allclose(table.profile.total, NUMBERS.iloc[[*range(8), 10]].sum())


# Stata counts from 1960, with 52 weeks to a year. SPSS counts seconds from 14 October 1582.
SPSS_DAY = (np.datetime64("2010-01-20") - np.datetime64("1582-10-14")).astype(int) * 86_400


@pytest.mark.parametrize(
    ("shown_as", "stored", "date"),
    [
        ("%tdnn/dd/CCYY", 18282, "2010-01-20"),
        ("%tcCCYY-NN-DD", 1_579_598_122_120, "2010-01-20 09:15:22"),
        ("%tw", 2602, "2010-01-15"),
        ("%tm", 600, "2010-01"),
        ("%tq", 200, "2010Q1"),
        ("%th", 101, "2010-07"),
        ("MOYR8", SPSS_DAY, "2010-01-20"),
        ("QYR8", SPSS_DAY, "2010-01-20"),
        ("WKYR10", SPSS_DAY, "2010-01-20"),
    ],
)
def test_dates_and_labels_of_stata_and_spss(shown_as, stored, date, tmp_path):
    write = pyreadstat.write_dta if shown_as.startswith("%") else pyreadstat.write_sav
    frame = NUMBERS.assign(seen=[float(stored)] * 11 + [np.nan], sex=[1, 2] * 6)
    labels = {"column_labels": {"b": "Body mass"}, "variable_value_labels": {"sex": {1: "Male", 2: "Female"}}}
    write(frame, tmp_path / "t", variable_format={"seen": shown_as}, **labels)
    table = read(tmp_path / "t")
    assert texts(table, 3)[0] == date
    assert (table.hints.descriptions, table.hints.value_labels) == ({1: "Body mass"}, {4: {1: "Male", 2: "Female"}})


def r_value(value, **attributes):
    """An R object with attributes. An underscore in a name is R's full stop."""

    def converted(each):
        return each if hasattr(each, "info") else to_r.convert_python_to_r_object(np.array(each))

    pairs = [
        (
            to_r.build_r_object(
                RObjectType.SYM, value=to_r.convert_python_to_r_object(name.replace("_", ".").rstrip(".")).value[0]
            ),
            converted(each),
        )
        for name, each in attributes.items()
    ]
    kind, cells = (RObjectType.VEC, value) if isinstance(value, tuple) else (RObjectType.REAL, np.array(value, float))
    return to_r.build_r_object(kind, value=cells, attributes=to_r.build_r_list(pairs) if pairs else None)


def read_r(stored, tmp_path):
    content = to_r.convert_python_to_r_data(0)
    content.object = stored
    rdata.unparser.unparse_file(tmp_path / "t.rds", content)
    return read(tmp_path / "t.rds")


# Midnight on 1 and 2 January 2020 in Tokyo, which is nine hours ahead.
MIDNIGHTS = [1_577_804_400, 1_577_890_800]


@pytest.mark.parametrize(
    ("attributes", "times"),
    [
        (lambda: {"tsp": [1990 + 11 / 12, 1991, 12], "class_": ["mts", "ts"]}, ["1990-12", "1991-01"]),
        (lambda: {"tsp": [1990.0, 1991, 1], "class_": ["mts", "ts"]}, ["1990", "1991"]),
        (
            lambda: {"index": r_value(MIDNIGHTS, tzone=["Asia/Tokyo"]), "class_": ["xts", "zoo"]},
            ["2020-01-01", "2020-01-02"],
        ),
        (lambda: {"index": r_value([2020.0, 2020.25], class_=["yearqtr"]), "class_": ["zoo"]}, ["2020Q1", "2020Q2"]),
    ],
)
def test_the_times_of_an_r_series(attributes, times, tmp_path):
    table = read_r(r_value([1, 2, 3, 5], dim=np.array([2, 2], np.int32), **attributes()), tmp_path)
    assert (texts(table), table.hints.index) == (times, {0})


def test_times_and_labels_in_an_r_frame(tmp_path):
    columns = (
        r_value(MIDNIGHTS, class_=["POSIXct", "POSIXt"], tzone=["Asia/Tokyo"]),
        r_value([2020, 2020 + 1 / 12], class_=["yearmon"]),
        r_value([1, 2], label=["Sex"], labels=r_value([1, 2], names=["Male", "Female"])),
    )
    about = {"names": ["at", "month", "q1"], "class_": ["data.frame"], "variable_labels": ["Seen at", "", ""]}
    table = read_r(r_value(columns, **about), tmp_path)
    assert (texts(table), texts(table, 1)) == (["2020-01-01", "2020-01-02"], ["2020-01", "2020-02"])
    assert (table.hints.descriptions, table.hints.value_labels) == (
        {0: "Seen at", 2: "Sex"},
        {2: {1: "Male", 2: "Female"}},
    )
