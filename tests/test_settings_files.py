import json
import shlex
import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pages import parse, text_of
from tables import eigenvalues, factors

from reportgen import Dataset, ReportgenError, analyze, project
from reportgen.host.settings_file import as_toml, read_settings

SHOPS = """
table = "shops.csv"
title = "Our shops"
rows = ["shop", "shops"]

[columns.a]
name = "Revenue per m²"
unit = "€"
missing = [77]

[columns.b]
role = "aside"

[columns.chain]
role = "group"
levels = { 1 = "Own", 2 = "Franchise" }

[columns.town]
levels = { N = "Northam" }
"""


@pytest.fixture
def shops(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = pd.DataFrame(np.asarray(factors()), columns=list("abcdefg")).round(3)
    frame.loc[3, ["a", "c"]] = 77
    frame = frame.assign(chain=[1, 2] * 30, town=["N", "S", "S"] * 20)
    frame.insert(0, "shop", [f"Shop {chr(65 + row % 26)}{row}" for row in range(60)])
    frame.to_csv("shops.csv", index=False)
    Path("shops.toml").write_text(SHOPS, "utf-8")
    return frame


def settings(text):
    Path("other.toml").write_text(text, "utf-8")
    return "other.toml"


def test_a_file_gives_roles_names_levels_and_gaps_of_one_column(shops):
    analysis = analyze("shops.toml")
    result = analysis.findings.result
    assert analysis.variables == list("acdefg")
    assert result.variables().gaps.tolist() == [1, 0, 0, 0, 0, 0]
    assert result.variables().names[0] == "Revenue per m² (€)"
    assert [{level.name for level in each.levels} for each in result.categories()] == [
        {"Own", "Franchise"},
        {"Northam", "S"},
    ]
    assert (result.about.title, result.about.row_noun) == ("Our shops", ("shop", "shops"))


def test_the_command_line_wins_and_leaves_the_other_roles(shops):
    analysis = analyze("shops.toml", measurement="b", exclude="[de]", group="town")
    assert analysis.variables == list("abcfg")
    assert list(analysis.groups) == ["town", "chain"]


@pytest.mark.slow
@pytest.mark.parametrize("anonymous", [[], ["--anonymous"]])
def test_the_result_reruns_and_projects_with_its_codes(shops, cli, anonymous):
    cli("build", "shops.toml", "-o", "first.json", *anonymous)
    first = json.loads(Path("first.json").read_text("utf-8"))
    cli(*shlex.split(first["provenance"]["command"])[1:], "-o", "again.json")
    assert Path("again.json").read_bytes() == Path("first.json").read_bytes()
    blank = shops.assign(a=shops["a"].replace(77, np.nan))
    assert np.allclose(project("first.json", shops), project("first.json", blank))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('titel = "x"', "titel.*'title'"),
        ("rank = true", r"rank.*\[options\]"),
        ("[options]\nrnak = true", "options.rnak.*'rank'"),
        ('[columns.a]\nrol = "group"', "columns.a.rol.*'role'"),
        ('[columns.a]\nrole = "grup"', "columns.a.role.*'group'"),
        ('[columns.chian]\nrole = "group"', "columns.chian.*'chain'"),
        ('[columns.chian]\nunit = "m"', "columns.chian.*'chain'"),
        ('[columns.a]\nreversed = "no"', "columns.a.reversed"),
        ('[columns.a]\nrole = "weight"\n[columns.b]\nrole = "weight"', "columns.b.role"),
        ('[options]\nexclude = "a"\n[columns.a]\nrole = "group"', "columns.a.role"),
        ("title = Shops", "line 2"),
        ('templates = "t"', "refused"),
        ('[options]\n"--Plugins-Dir" = "."', "refused"),
        ('[options]\nscheduler = "tcp://127.0.0.1:1"', "refused"),
        ('[options]\ncss = "../outside.css"', "must lie in"),
        ('[options]\ncss = "shops.csv"', r"\.css"),
        ('[options]\n"--metadata" = "../outside.csv"', "must lie in"),
        ('[options]\ncompare = ".hidden/result.json"', "must lie in"),
    ],
)
def test_a_mistake_is_named(shops, text, said):
    with pytest.raises(ReportgenError, match=f"other.toml.*{said}"):
        analyze(settings(f'table = "shops.csv"\n{text}'))


@pytest.mark.parametrize("table", ["plugin.py", "shops.toml", "http://127.0.0.1/a.csv", "//127.0.0.1/share/a.csv", "-"])
def test_a_table_is_a_local_data_file(shops, table):
    Path("plugin.py").write_text("open('ran', 'w')")
    with pytest.raises(ReportgenError, match="table"):
        read_settings(Path(settings(f'table = "{table}"')))
    assert not Path("ran").exists()


@pytest.mark.slow
def test_a_folder_of_plugins_offers_its_settings_files(shops, cli):
    Path("pyproject.toml").write_text('[project]\nname = "x"')
    Path("ruff.toml").write_text("line-length = 100")
    listed = cli("list", "--plugins-dir", ".")
    assert "Our shops" in listed and "pyproject" not in listed and "ruff" not in listed
    cli("build", "shops", "--plugins-dir", ".", "-f", "json")
    assert "b" not in json.loads(Path("reports/shops.json").read_text("utf-8"))["variables"]
    assert "Did you mean 'chain'" in cli("check", settings('table = "shops.csv"\n[columns.chian]'), status=1)


def test_an_output_never_replaces_the_table(shops):
    shops.to_json("shops.json", orient="records")
    with pytest.raises(ReportgenError, match="is an input"):
        analyze(settings('table = "shops.json"')).save("shops.json")


def test_any_text_survives_as_a_key_a_value_and_a_comment():
    rng = np.random.default_rng(0)
    letters = [*"a.\"'\\#=[]{} \n\r\t\x00\x1b\x7f\x85\u2028é😀"]
    for _ in range(200):
        key, text = ("".join(letters[slot] for slot in rng.integers(len(letters), size=6)) for _ in range(2))
        given = {"title": text, "options": {"rank": True}, "columns": {key: {"levels": {key: text}, "missing": [9.5]}}}
        assert tomllib.loads(as_toml(given, {(): [text], ("columns", key): [f"{key}\nx = 1"]})) == given


@pytest.mark.slow
@pytest.mark.parametrize(
    "options", [[], ["--transpose"], ["--column", "[a-d]", "--dummy", "town", "--group", "town", "--rank"]]
)
def test_a_saved_file_builds_the_same_analysis(shops, cli, options):
    cli("inspect", "shops.csv", "--save", "made/saved.toml", *options)
    cli("build", "shops.csv", "-o", "direct.json", *options)
    cli("build", "made/saved.toml", "-o", "saved.json")
    direct, saved = (json.loads(Path(name).read_text("utf-8")) for name in ("direct.json", "saved.json"))
    assert (saved["variables"], saved["eigenvalues"]) == (direct["variables"], direct["eigenvalues"])
    if not options:
        columns = tomllib.loads(Path("made/saved.toml").read_text("utf-8"))["columns"]
        assert [name for name, keys in columns.items() if keys["role"]] == list(shops)


@pytest.mark.slow
def test_saving_keeps_an_edited_file(shops, cli):
    cli("inspect", "shops.csv", "--save", "saved.toml")
    cli("inspect", "shops.csv", "--save", "saved.toml", "--exclude", "a")
    edited = Path("saved.toml").read_text("utf-8") + "# mine\n"
    Path("saved.toml").write_text(edited, "utf-8")
    cli("inspect", "shops.csv", "--save", "saved.toml", status=1)
    assert Path("saved.toml").read_text("utf-8") == edited


@pytest.mark.slow
@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet", "json"])
def test_a_codebook_names_columns_and_gives_way_to_the_settings(shops, suffix):
    book = pd.DataFrame(
        [
            ["A", "Sales", "", "", "", "ratio"],
            ["b", "Staff", "", "measurement", "", "ratio"],
            ["c", "GDP per head", "US$", "", "77, 99", "ratio"],
            ["d", "Same", "", "", "", "1-5"],
            ["e", "Same", "", "", "", ""],
            ["f", "A label that goes on and on " * 4, "", "", "", ""],
            ["g", "Rent", "", "supplementary", "", ""],
            ["absent", "Not in this export", "", "group", "", ""],
        ],
        columns=["Variable", "Label", "Units", "Role", "Missing values", "Scale"],
    )
    path = f"book.{suffix}"
    writers = {"csv": book.to_csv, "xlsx": book.to_excel, "parquet": book.to_parquet}
    writers[suffix](path, index=False) if suffix in writers else book.to_json(path, orient="records")
    result = analyze("shops.toml", codebook=path).findings.result
    assert result.variables().names == ["Revenue per m² (€)", "GDP per head (US$)", "d", "e", "f"]
    assert result.variables().gaps.tolist() == [1, 1, 0, 0, 0]
    assert result.variables().descriptions[2] == "Same" and result.settings.kind == "plain"


def test_redcaps_dictionary_is_a_codebook(shops):
    Path("dictionary.csv").write_text(
        '"Variable / Field Name","Form Name","Field Type","Field Label","Choices, Calculations, OR Slider Labels",'
        '"Field Note","Identifier?"\n'
        "a,visit,text,<b>Weight</b>,,On arrival,\nb,visit,text,Badge,,,y\n"
        'chain,visit,radio,Owner,"1, Own, outright | 2, Franchise",,\nc,visit,calc,Twice,"[a]*2",,\n'
    )
    result = analyze("shops.csv", codebook="dictionary.csv", group="chain").findings.result
    assert result.variables().names[:2] == ["Weight", "Twice"]
    assert {level.name for level in result.categories()[0].levels} == {"Own, outright", "Franchise"}


def test_a_codebook_of_another_table_is_refused(shops):
    Path("book.csv").write_text("Variable,Label\nx,Width\ny,Height\n")
    with pytest.raises(ReportgenError, match="describes 'x', 'y'"):
        analyze("shops.csv", codebook="book.csv")


def test_a_declared_word_is_a_gap_and_no_stray(shops):
    frame = shops.astype({"d": object})
    frame.loc[:35, "d"] = "refused"
    analysis = analyze(Dataset("x", lambda: frame, columns={"d": {"role": "measurement", "missing": ["Refused"]}}))
    assert analysis.findings.result.variables().gaps[3] == 36
    assert "strays" not in [note.kind for note in analysis.findings.account.cautions]


@pytest.fixture
def dated(shops):
    days = pd.date_range("2019-11-03", periods=60, freq="9D")
    return shops.assign(day=days, year=days.year, european=days.strftime("%d/%m/%Y"))


@pytest.mark.parametrize(
    ("where", "query"),
    [
        ({"town": "s"}, "town == 'S'"),
        ({"year": [2019, 2021]}, "year != 2020"),
        ({"year": "2020..", "chain": 1}, "year >= 2020 and chain == 1"),
        ({"b": "-1..0.5"}, "-1 <= b <= 0.5"),
        ({"day": "2020-02..2020-09"}, "'2020-02-01' <= day <= '2020-09-30'"),
        ({"european": "..2020-06-06"}, "day <= '2020-06-06'"),
        ({"day": 2020}, "year == 2020"),
    ],
)
def test_where_keeps_the_rows_that_pandas_does(dated, where, query):
    analysis = analyze(dated, where=where, column=list("bdef"), kind="plain")
    assert np.allclose(analysis.eigenvalues, eigenvalues(dated.query(query)[list("bdef")]))


@pytest.mark.parametrize(
    ("where", "said"),
    [
        ({"town": ["S", "W"]}, "no row has 'W'"),
        ({"twon": "S"}, "'town'"),
        ({"year": "2021..2019"}, r"2019\.\.2021"),
        ({"year": 2019, "day": 2021}, "together"),
    ],
)
def test_where_without_a_match_is_an_error(dated, where, said):
    with pytest.raises(ReportgenError, match=said):
        analyze(dated, where=where)


def test_dates_that_read_both_ways_are_not_guessed(shops):
    frame = shops.assign(day=[f"{row % 12 + 1}/{row // 12 + 1}/2020" for row in range(60)])
    with pytest.raises(ReportgenError, match="day or the month"):
        analyze(frame, where={"day": "2020-01..2020-03"})


@pytest.mark.slow
def test_where_reads_folders_and_dask_frames(shops):
    import dask.dataframe as dd

    Path("parts").mkdir()
    for part in range(3):
        shops[20 * part : 20 * part + 20].to_csv(f"parts/{part}.csv", index=False)
    expected = eigenvalues(shops.query("town == 'S'")[list("bdef")])
    for source in ("parts", dd.from_pandas(shops, npartitions=3)):
        assert np.allclose(analyze(source, where={"town": "S"}, column=list("bdef")).eigenvalues, expected)


@pytest.mark.slow
def test_a_report_says_what_was_kept_unless_it_is_anonymous(shops):
    frame = shops.replace({"town": {"S": "Zanzibar"}})
    assert "Zanzibar were kept: 40 of 60" in text_of(parse(analyze(frame, where={"town": "Zanzibar"}).to_html()))
    hidden = analyze(frame, where={"town": "Zanzibar"}, anonymous=True)
    written = hidden.to_html() + hidden.save("hidden.json").read_text("utf-8")
    assert "40 of 60" in written and "zanzibar" not in written.lower()
