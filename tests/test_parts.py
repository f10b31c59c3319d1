"""A folder of parts gives the result of the one table that they were cut from."""

import gzip
import hashlib
import json
import pickle
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose
from tables import eigenvalues, factors, towns, words

from reportgen import ReportgenError, analyze, limits
from reportgen.options import Options
from reportgen.reading.files import read_file
from reportgen.reading.parts.folders import list_folder
from reportgen.reading.parts.part import Part, schema_of

TOWNS = towns(36)
NUMBERS = ["people", "rent", "rain", "growth"]
THIRDS = [TOWNS[:12], TOWNS[12:24], TOWNS[24:]]


@pytest.fixture
def folder(saved, tmp_path):
    """Writes files by name. A frame becomes CSV."""

    def save(files):
        for name, content in files.items():
            saved(content.to_csv(index=False) if isinstance(content, pd.DataFrame) else content, f"table/{name}")
        return tmp_path / "table"

    return save


def check(analysis):
    assert_allclose(analysis.eigenvalues, eigenvalues(TOWNS), rtol=1e-9)
    assert_allclose(analysis.means[NUMBERS], TOWNS[NUMBERS].mean(), rtol=1e-9)
    assert dict(analysis.groups.coast) == dict(zip(TOWNS.town, TOWNS.coast, strict=True))


def headless(frame):
    return frame.to_csv(index=False, header=False)


FOLDERS = {
    "plain": {f"part-{number}.csv": part for number, part in enumerate(THIRDS)},
    "9 before 10": dict(zip(["p.9.csv", "p.10.csv", "p.100.csv"], THIRDS, strict=True)),
    "one row each": {f"{number}.csv": TOWNS[number : number + 1] for number in range(len(TOWNS))},
    "markers": {
        "a.csv": TOWNS[:20],
        "b.csv": TOWNS[20:],
        "_SUCCESS": "",
        ".a.csv.crc": b"\0\1",
        "_temporary/0/a.csv": TOWNS,
        "README.txt": "About these files",
    },
    "empty parts": {"a.csv": "", "b.csv": TOWNS[:0], "c.csv": TOWNS, "d.csv": "\n", "e.csv": TOWNS[:0]},
    "another order of columns": {"a.csv": TOWNS[:20], "b.csv": TOWNS[20:][TOWNS.columns[::-1]]},
    "each saved its own way": {
        "a.csv": "Towns\n\n" + THIRDS[0].to_csv(index=False),
        "b.csv.gz": gzip.compress(THIRDS[1].to_csv(index=False, sep=";", decimal=",").encode()),
        "c.parquet": THIRDS[2].to_parquet(index=False),
    },
    "cut by split": {"xaa": THIRDS[0], "xab": headless(THIRDS[1]), "xac": headless(THIRDS[2])},
    "nested": {"2020/a.csv": THIRDS[0], "2020/b.csv": THIRDS[1], "2021/a.csv": THIRDS[2]},
}


@pytest.mark.parametrize("name", FOLDERS)
@pytest.mark.slow
def test_parts_are_one_table_in_order(name, folder):
    analysis = analyze(folder(FOLDERS[name]))
    check(analysis)
    assert list(analysis.scores.index) == list(TOWNS.town)


def hive_csv(path):
    for coast, part in TOWNS.groupby("coast"):
        (path / f"coast={coast}").mkdir(parents=True)
        part.drop(columns="coast").to_csv(path / f"coast={coast}" / "part-0.csv", index=False)


@pytest.mark.parametrize(
    "write",
    [
        hive_csv,
        lambda path: TOWNS.to_parquet(path, partition_cols=["coast"]),
        lambda path: pl.from_pandas(TOWNS).write_parquet(path, partition_by="coast"),
    ],
    ids=["csv", "pyarrow", "polars, which keeps the key in the files too"],
)
@pytest.mark.slow
def test_partition_keys_are_columns(write, tmp_path):
    write(tmp_path / "towns.parquet")
    analysis = analyze(tmp_path / "towns.parquet")
    check(analysis)
    assert list(analysis.groups) == ["coast"]


def test_keys_are_decoded_and_never_fitted(tmp_path):
    table = factors(90).assign(site=["Saint-Étienne/Nord", "a=b c", None] * 30, lot=np.repeat([1, 2, 10], 30))
    table.to_parquet(tmp_path / "t", partition_cols=["lot", "site"], index=False)
    analysis = analyze(tmp_path / "t")
    assert_allclose(analysis.eigenvalues, eigenvalues(factors(90)))
    assert list(analysis.groups.lot) == list(np.repeat(["1", "2", "10"], 30))
    counts = analysis.groups.site.value_counts()
    assert (counts["Saint-Étienne/Nord"], counts["a=b c"]) == (30, 30)
    assert not any("HIVE" in level for level in counts.index)
    assert list(analysis.scores.index) == list(range(1, 91))


@pytest.mark.slow
def test_the_command_builds_a_folder_and_says_what_it_read(cli, folder, tmp_path):
    path = folder({**FOLDERS["plain"], "notes.pdf": b"%PDF"})
    cli("build", "table/", "-f", "json")
    assert_allclose(json.loads((tmp_path / "reports/table.json").read_text())["eigenvalues"], eigenvalues(TOWNS))
    text = words(path)
    assert "The rows come from 3 files" in text and "1 file of another kind was left out" in text


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (
            {"a.csv": THIRDS[0], "b.csv": THIRDS[1].rename(columns={"rent": "Rent"}), "c.csv": THIRDS[2]},
            "Compared with 'a.csv', 'b.csv' lacks 'rent' and adds 'Rent'\\.",
        ),
        (
            {
                "a.csv": THIRDS[0].drop(columns="rain"),
                "b.csv": THIRDS[1],
                "c.csv": THIRDS[2],
                "d.csv": TOWNS.assign(z=1),
            },
            "Compared with 'b.csv', 'a.csv' lacks 'rain'; 'd.csv' adds 'z'\\.",
        ),
        ({"k=1/a.csv": THIRDS[0], "k=2/a.csv": THIRDS[1], "z.csv": THIRDS[2]}, "'z.csv' lacks 'k'"),
        ({"a.csv": headless(THIRDS[0]), "b.csv": THIRDS[1], "c.csv": THIRDS[2]}, "'b.csv' lacks 'V1'"),
        ({"a.csv": TOWNS, "a.parquet": TOWNS.to_parquet()}, "would count twice"),
        ({"a.parquet": TOWNS.to_parquet(), "b.parquet": TOWNS.to_parquet()[:-9]}, "In b.parquet: .* truncated"),
        ({"a.parquet": TOWNS.to_parquet(), "_delta_log/0.json": "{}"}, "Delta Lake"),
        ({"_SUCCESS": "", "notes.pdf": b"%PDF"}, "no Parquet or CSV file"),
        ({"a.csv": "", "b.csv": ""}, "Every file in the folder is empty"),
        ({"a.csv": TOWNS[:0]}, "no rows"),
    ],
)
def test_what_is_not_one_table_is_named(files, message, folder):
    with pytest.raises(ReportgenError, match=message):
        analyze(folder(files))


@pytest.mark.slow
def test_a_folder_is_projected_and_no_part_is_overwritten(cli, folder, tmp_path):
    path = folder(FOLDERS["plain"])
    cli("build", path, "-o", "result.json")
    cli("project", "result.json", path)
    assert_allclose(pd.read_csv(tmp_path / "scores.csv").PC1, analyze(TOWNS).scores.PC1, atol=1e-5)
    assert "is an input" in cli("project", "result.json", path, "-o", path / "part-1.csv", status=1)
    assert (path / "part-1.csv").read_text() == THIRDS[1].to_csv(index=False)


def test_the_hash_is_that_of_the_parts_hashes(cli, folder, tmp_path):
    parts = sorted(folder(FOLDERS["plain"]).iterdir())
    cli("build", "table", "-o", "result.json")
    lines = "".join(hashlib.sha256(part.read_bytes()).hexdigest() + "\n" for part in parts)
    assert hashlib.sha256(lines.encode()).hexdigest() in (tmp_path / "result.json").read_text()


@pytest.mark.slow
def test_a_plugin_package_takes_the_folder_along(cli, folder, tmp_path):
    cli("new-plugin", "towns", "--from", folder(FOLDERS["plain"]), "--package")
    check(analyze(tmp_path / "reportgen-towns/reportgen_towns/table"))


def test_too_many_files_are_refused(folder, monkeypatch):
    monkeypatch.setattr(limits, "PARTS", 2)
    with pytest.raises(ReportgenError, match="3 files or more"):
        analyze(folder(FOLDERS["plain"]))


@pytest.mark.slow
def test_texts_are_judged_over_all_parts(folder):
    answers = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]
    scores = pd.DataFrame(np.random.default_rng(0).integers(1, 6, (40, 4)), columns=list("abcd")).sort_values("a")
    written = scores.map(lambda score: answers[score - 1])
    table = read_file(folder({f"{start}.csv": written[start : start + 4] for start in range(0, 40, 4)}), Options())
    assert np.array_equal(table.head.numbers, scores)


def test_an_earlier_part_settles_the_decimal_mark(folder):
    table = read_file(folder({"a.csv": "a;b\n1,5;2\n2,25;3\n", "b.csv": "a;b\n1,234;4\n5,678;1\n"}), Options())
    assert list(table.head.numbers[:, 0]) == [1.5, 2.25, 1.234, 5.678]


@pytest.mark.slow
def test_a_stray_is_found_by_its_row_in_the_whole_table(folder):
    last = THIRDS[2].astype({"rent": object})
    last.loc[30, "rent"] = "see note"
    assert "“see note” in row 31" in words(folder({"a.csv": TOWNS[:24], "b.csv": last}))


def read_alone(part):
    chunks = []
    return part.read(chunks.append).rows, np.concatenate([chunk.numbers for chunk in chunks])


@pytest.mark.slow
def test_another_process_reads_a_part_from_its_description(tmp_path):
    hive_csv(tmp_path / "t")
    files = list_folder(tmp_path / "t").parts
    part = Part(files[1], schema_of(files[0], Options()), Options())
    assert len(pickle.dumps(part)) < 2000
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        rows, numbers = pool.submit(read_alone, part).result()
    assert rows == 12
    assert_allclose(numbers[:, 1:5], TOWNS.loc[TOWNS.coast == "south", NUMBERS])


@pytest.mark.parametrize("start", ["", "sales", "sales/data/year=1"])
@pytest.mark.parametrize("log", ["_delta_log/0.json", "metadata/v1.metadata.json", "_spark_metadata/0", ".hoodie/a"])
def test_a_folder_inside_or_around_a_logged_table_stops(log, start, folder):
    path = folder({"sales/data/year=1/a.csv": TOWNS, f"sales/{log}": "{}"})
    with pytest.raises(ReportgenError, match=r"sales is an? .* table, whose files may hold deleted"):
        analyze(path / start)


FIRST_JOB = {"k=1/_started_1": "", "k=1/_committed_1": '{"added": ["a.csv"], "removed": []}', "k=1/a.csv": TOWNS}


def test_committed_files_are_read(folder):
    assert analyze(folder({**FIRST_JOB, "k=1/_started_2": ""})).rows == len(TOWNS)


@pytest.mark.parametrize(
    ("second_job", "message"),
    [
        ({"k=1/_started_2": ""}, "'b.csv' was replaced or never committed"),
        ({"k=1/_committed_2": '{"added": ["b.csv"], "removed": ["a.csv"]}'}, "'a.csv' was replaced"),
        ({"k=1/_committed_2": '{"added": ["b.'}, "_committed_2, which says .* cannot be read"),
    ],
)
def test_files_that_sparks_log_does_not_count_stop(second_job, message, folder):
    with pytest.raises(ReportgenError, match=message):
        analyze(folder({**FIRST_JOB, **second_job, "k=1/b.csv": TOWNS}))
