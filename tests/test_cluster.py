"""A cluster of separate processes gives the local result, and says what is wrong when it cannot."""

import json
import os
import pickle
import re
import socket
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from tables import eigenvalues, factors, towns, words

from reportgen import ReportgenError, analyze, project
from reportgen.options import Options
from reportgen.reading.files import read_file

pytestmark = pytest.mark.slow

ROWS = 900
# Uneven, with an empty part, and with runs that are joined.
CUTS = [0, 1, 140, 140, 500, 560, 620, ROWS]


@pytest.fixture(scope="module")
def client():
    from distributed import Client, LocalCluster

    # Without an address of its own, the scheduler's status page would listen on every interface.
    quiet = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None, scheduler_kwargs=quiet) as made,
        Client(made, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture
def address(client, monkeypatch):
    # Only this process plans with it, so parts stay apart, as large ones would.
    monkeypatch.setattr("reportgen.reading.parts.on_dask.rows_per_chunk", lambda columns: 150)
    return client.scheduler.address


@pytest.fixture(scope="module")
def table():
    rng = np.random.default_rng(1)
    values = np.exp(factors(ROWS, (4, 3)) / 3 + 4).round(3)
    values.iloc[[5, 700], 2] *= 40
    values = values.mask(rng.random(values.shape) < 0.02)
    values.iloc[[0, 300]] = np.nan
    return values.assign(
        name=[f"r{row}" for row in range(ROWS)],
        region=rng.choice(["north", "south", "west"], ROWS),
        mass=rng.integers(0, 40, ROWS) / 4,
        lead=np.where(rng.random(ROWS) < 0.1, "<0.5", rng.uniform(0.5, 9, ROWS).round(2).astype(str)),
    )


def in_parts(table, folder, cuts=CUTS):
    """Half are Parquet and half CSV, in two Hive partitions."""
    for number, (start, end) in enumerate(pairwise(cuts)):
        suffix = "csv" if number % 2 else "parquet"
        path = folder / f"site={'ab'[number > 3]}" / f"{number}.{suffix}"
        path.parent.mkdir(parents=True, exist_ok=True)
        getattr(table[start:end], f"to_{suffix}")(path, index=False)
    return folder


@pytest.fixture(scope="module")
def parts(table, tmp_path_factory):
    return in_parts(table, tmp_path_factory.mktemp("cluster") / "parts")


def assert_same(ours, theirs, place="result"):
    if isinstance(ours, dict):
        assert ours.keys() == theirs.keys(), place
        for key in ours:
            assert_same(ours[key], theirs[key], f"{place}.{key}")
    elif isinstance(ours, (list, tuple)):
        for one, other in zip(ours, theirs, strict=True):
            assert_same(one, other, place)
    else:
        assert ours == (pytest.approx(theirs, rel=1e-9, abs=1e-9) if isinstance(theirs, (int, float)) else theirs), (
            place
        )


def stored(analysis, path):
    return json.loads(analysis.save(path).read_text())


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"weight": "mass", "group": "region", "log": "x*", "clusters": 3},
        {"missing": "drop", "exclude_row": ["r7", "r650"], "highlight": "r899", "dummy": "region"},
        {
            "missing": "zero",
            "supplementary": "mass",
            "scale": "range",
            "center": False,
            "rotate": "varimax",
            "components": 2,
        },
        {"anonymous": True, "group": "site", "weight": "mass", "transform": "snv"},
        {"kind": "mixed"},
        {"kind": "counts", "transpose": False, "column": "x*"},
        {"kind": "composition", "column": "x*"},
    ],
    ids=lambda options: options.get("kind") or " ".join(options) or "defaults",
)
def test_the_result_is_the_local_one(options, parts, address, tmp_path):
    here, there = analyze(parts, **options), analyze(parts, scheduler=address, **options)
    assert len(there._model.prepared.table.store.starts) > 4
    assert_same(stored(there, tmp_path / "there.json"), stored(here, tmp_path / "here.json"))
    assert there.outliers == here.outliers
    assert "r700" in there.outliers or options
    pd.testing.assert_frame_equal(there.scores, here.scores, rtol=1e-9, atol=1e-9)
    assert words(there) == words(here)


def test_every_format_from_the_command_line(cli, table, parts, address, tmp_path):
    import docx
    import pdfplumber

    table[["name"]][20:].assign(owner=["Acme", "Zenith"] * 440).to_csv(tmp_path / "about.csv", index=False)

    def built(folder, *more):
        formats = [word for suffix in ("html", "pdf", "docx", "xlsx", "json") for word in ("-f", suffix)]
        cli("build", parts, "--metadata", "about.csv", "-o", folder, *formats, *more)
        report = tmp_path / folder / "parts"
        with pdfplumber.open(report.with_suffix(".pdf")) as pdf:
            pages = [page.extract_text() for page in pdf.pages]
        return {
            "html": re.sub(r"(?s)<(script|style|svg)\b.*?</\1>|<[^>]*>", "", report.with_suffix(".html").read_text()),
            "pdf": pages,
            "docx": list(docx.Document(report.with_suffix(".docx")).element.itertext()),
            "xlsx": {sheet.title: list(sheet.values) for sheet in openpyxl.load_workbook(report.with_suffix(".xlsx"))},
            "json": json.loads(report.with_suffix(".json").read_text()),
        }

    there = built("there", "--scheduler", address)
    assert_same(there, built("here"))
    assert "No metadata was found for 20 rows" in there["html"]


def test_the_client_gets_a_bounded_amount_and_opens_one_file(address, monkeypatch, tmp_path):
    from reportgen.table.dask.connection import Cluster

    for name in ("analysis.scan.DRAWN_ROWS", "analysis.fitting.sampling._MOST_SAMPLED", "table.table._MOST_HEAD_ROWS"):
        monkeypatch.setattr(f"reportgen.{name}", 500)
    monkeypatch.setattr("reportgen.analysis.fitting.sampling._LEAST_SAMPLED", 500)
    large = factors(120_000, (12, 8))
    folder = in_parts(large, tmp_path / "large", range(0, len(large) + 1, 30_000))
    received, opened = [], set()
    fetch, open_path = Cluster.result, Path.open

    def result(cluster, future):
        value = fetch(cluster, future)
        received.append(len(pickle.dumps(value)))
        return value

    monkeypatch.setattr(Cluster, "result", result)
    monkeypatch.setattr(Path, "open", lambda path, *more, **named: opened.add(path) or open_path(path, *more, **named))
    analysis = analyze(folder, scheduler=address)
    analysis.to_html()
    assert_allclose(analysis.eigenvalues, eigenvalues(large), rtol=1e-9)
    # One number for each row would be more than this.
    assert 0 < sum(received) < 8 * len(large)
    assert {path.name for path in opened if folder in path.parents} == {"0.parquet"}


def test_a_dask_dataframe(table, client, address):
    import dask.dataframe as dd

    frame = dd.from_pandas(table.drop(columns="name"), npartitions=5)
    here = analyze(table.drop(columns="name"))
    with client.as_current():
        on_current = analyze(frame)
    analyses = [on_current, analyze(frame, scheduler=address), analyze(frame)]
    assert [each._model.prepared.table.on_dask for each in analyses] == [True, True, False]
    for analysis in analyses:
        pd.testing.assert_frame_equal(analysis.scores, here.scores, rtol=1e-9, atol=1e-9)
        assert words(analysis, "findings") == words(here, "findings") and analysis.outliers == here.outliers
    restarting = analyze(frame.reset_index(drop=True), scheduler=address)
    assert list(restarting.scores.index) == list(here.scores.index + 1)
    with pytest.raises(ReportgenError, match="on a cluster cannot be pickled"):
        pickle.dumps(on_current)


def test_one_part_settles_the_decimal_mark_of_the_next(saved, address):
    saved("a;b\n1,5;2,25\n3,5;1,75\n", "marks/1.csv")
    folder = saved("a;b\n2,125;4,375\n", "marks/2.csv").parent
    assert_allclose(analyze(folder, scheduler=address).means, [7.125 / 3, 8.375 / 3])


def test_a_worker_that_dies_in_mid_pass_is_replaced(table, parts, client, address, tmp_path):
    held = read_file(parts, Options(scheduler=address))
    held.profile  # noqa: B018 (every part is now in a worker's memory)
    death = tmp_path / "died"

    def total(chunk):
        if chunk.start == 500 and not death.exists():
            death.write_text(str(os.getpid()))
            os._exit(1)
        return np.nansum(chunk.numbers[:, :7], axis=0)

    assert_allclose(held.reduce(total, np.add, "Adding"), table.iloc[:, :7].sum(), rtol=1e-12)
    client.wait_for_workers(2)
    assert int(death.read_text()) not in client.run(os.getpid).values()


def test_a_partition_that_comes_back_in_another_order_is_noticed(client, address):
    import dask.dataframe as dd

    whole = factors(400)
    frame = dd.from_pandas(whole, npartitions=2).map_partitions(lambda rows: rows.sample(frac=1), meta=whole[:0])
    analysis = analyze(frame.clear_divisions(), scheduler=address)
    client.restart_workers(list(client.nthreads()))
    with pytest.raises(ReportgenError, match="came back with other rows or in another order"):
        analysis.scores  # noqa: B018


def test_an_analysis_says_that_its_client_has_closed(address, tmp_path):
    import dask.dataframe as dd
    from distributed import Client

    with Client(address, set_as_default=False) as own, own.as_current():
        analysis = analyze(dd.from_pandas(factors(400), npartitions=2))
    assert analysis.weights.shape[0] == len(analysis.variables)
    for use in (lambda: analysis.scores, analysis.to_html, lambda: analysis.save(tmp_path / "r.json")):
        with pytest.raises(ReportgenError, match="client that held the table has been closed"):
            use()


@pytest.mark.parametrize(
    ("whole", "options", "step"),
    [
        (factors(60), {"transpose": True}, "Transposing"),
        (factors(60), {"pivot": ("x1", "x0")}, "Pivoting"),
        (factors(6, (9,)), {}, "A table with more variables than rows"),
        (factors(60) + 9, {"transform": "returns"}, "Taking the changes"),
        (factors(200).cumsum().assign(date=pd.date_range("2020-01-01", periods=200).astype(str)), {}, "Taking the ch"),
    ],
)
def test_a_step_that_needs_the_whole_table_says_so(whole, options, step, address, tmp_path):
    folder = in_parts(whole, tmp_path / "parts", [0, 3, len(whole)])
    with pytest.raises(ReportgenError, match=f"{step}.* cannot run by parts .* leave out --scheduler"):
        analyze(folder, scheduler=address, **options)


def test_parts_that_disagree_are_named(saved, address):
    saved(towns().to_csv(index=False), "odd/a.csv")
    folder = saved(towns().drop(columns="rent").to_csv(index=False), "odd/b.csv").parent
    with pytest.raises(ReportgenError, match=r"'b\.csv' lacks 'rent'"):
        analyze(folder, scheduler=address)


@pytest.mark.skipif(sys.platform != "linux", reason="needs a path that differs between processes")
def test_a_path_that_workers_cannot_see(parts, address, monkeypatch):
    monkeypatch.chdir(parts.parent)
    assert analyze("parts", scheduler=address).rows == ROWS
    with pytest.raises(ReportgenError, match=r"A worker cannot see /proc/self/cwd/parts/site=a/0\.parquet"):
        analyze("/proc/self/cwd/parts", scheduler=address)


def test_workers_with_another_version(parts, address, monkeypatch):
    monkeypatch.setattr("reportgen.table.dask.connection.VERSION", "99")
    with pytest.raises(ReportgenError, match=r"The scheduler has reportgen \d.*==99"):
        analyze(parts, scheduler=address)


@pytest.fixture
def closed_port(monkeypatch):
    monkeypatch.setattr("reportgen.table.dask.connection.CONNECT_SECONDS", 0.5)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"tcp://127.0.0.1:{reserved.getsockname()[1]}"


def test_an_unreachable_scheduler(cli, parts, closed_port):
    assert f"No Dask scheduler answers at {closed_port}" in cli("build", parts, "--scheduler", closed_port, status=1)


def test_a_single_file_is_analysed_here(cli, saved, closed_port):
    path = saved(towns().to_csv(index=False))
    assert "analysed on this machine" in cli("build", path, "--scheduler", closed_port, "-f", "json")
    with pytest.warns(UserWarning, match="--scheduler was not used"):
        assert_allclose(analyze(towns(), scheduler=closed_port).eigenvalues, eigenvalues(towns()))


def test_a_stored_result_cannot_name_a_scheduler(parts, closed_port, tmp_path):
    result = stored(analyze(parts), tmp_path / "result.json")
    result["projection"]["options"]["scheduler"] = closed_port
    (tmp_path / "result.json").write_text(json.dumps(result))
    assert len(project(tmp_path / "result.json", parts)) == ROWS


def test_without_the_extra_only_a_cluster_is_refused(parts, closed_port):
    script = f"""
import sys
sys.modules["dask"] = sys.modules["distributed"] = sys.modules["cloudpickle"] = None
import reportgen
print(reportgen.analyze({str(parts)!r}).rows)
reportgen.analyze({str(parts)!r}, scheduler={closed_port!r})
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout == f"{ROWS}\n"
    assert done.stderr.endswith('Install it with: pip install "reportgen[dask]"\n')
