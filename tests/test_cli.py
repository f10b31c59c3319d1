"""The command line, bad input, and the files that are written."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from polars.exceptions import PanicException
from tables import STATES, factors, towns

from reportgen import Analysis, analyze
from reportgen.cli import main
from reportgen.cli.batch import building

CLEAN = towns().to_csv(index=False)
COMMAND = [sys.executable, "-m", "reportgen"]


def test_help_and_version_import_no_numerical_library(cli):
    assert "reportgen 0." in cli("--version")
    assert "Examples:" in cli("build", "--help")
    timed = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "reportgen", "--help"], capture_output=True, text=True
    )
    assert "build" in timed.stdout and "numpy" not in timed.stderr


@pytest.mark.slow
@pytest.mark.default_length
def test_the_command_and_the_library_write_the_same_bytes(tmp_path):
    """The command runs in a fresh process, with its helper drawing the figures."""
    subprocess.run([*COMMAND, "build", "states", "-f", "html,pdf,json,xlsx"], cwd=tmp_path, check=True)
    analysis = analyze("states")
    for kind in ("html", "pdf", "json", "xlsx"):
        assert (
            analysis.save(tmp_path / f"again.{kind}").read_bytes() == (tmp_path / f"reports/states.{kind}").read_bytes()
        ), kind


@pytest.mark.slow
def test_the_rerun_command_reproduces_the_report(cli, saved, tmp_path):
    import shlex

    path = saved(CLEAN.replace(",60.", ",-999."), "my 'towns'.csv")
    analysis = analyze(
        path, scale="range", log="rent", center=False, highlight="Town B", na_value="-999", title="$HOME; ls", seed=4
    )
    cli(*shlex.split(analysis.findings.provenance.command)[1:], "-o", "again.html")
    assert (tmp_path / "again.html").read_text(encoding="utf-8") == analysis.to_html()


@pytest.mark.slow
def test_all_skips_what_is_not_downloaded_and_writes_an_index(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("REPORTGEN_DATA_DIR", str(tmp_path / "nothing"))
    output = cli("build", "--all", "-f", "json")
    assert "senate-114: skipped" in output and "states-2015: skipped" in output
    index = (tmp_path / "reports/index.html").read_text(encoding="utf-8")
    assert all(f'href="{name}.json"' in index for name in ("food", "food-items", "senate", "states"))


def test_one_failure_does_not_stop_the_rest(cli, saved, tmp_path):
    output = cli("build", saved("", "empty.csv"), "fod", "states", "-f", "json", status=1)
    assert "The file is empty" in output and "Did you mean 'food'?" in output
    assert (tmp_path / "reports/states.json").exists()


def test_a_panic_does_not_stop_the_rest(cli, saved, tmp_path, monkeypatch):
    def panic_once(*arguments):
        monkeypatch.setattr(building, "Analysis", Analysis)
        raise PanicException("index out of bounds")

    monkeypatch.setattr(building, "Analysis", panic_once)
    result = CliRunner().invoke(main, ["build", "food", "states", "-f", "json"], catch_exceptions=False)
    assert result.exit_code == 1 and "food: Unexpected PanicException" in result.output
    assert (tmp_path / "reports/states.json").exists()


@pytest.mark.slow
def test_the_index_links_the_report_and_names_failed_sources(cli, saved, tmp_path):
    cli("build", saved(CLEAN, "a #1.csv"), saved("", "private/<b>.csv"), "fod", "-f", "json,html", status=1)
    index = (tmp_path / "reports/index.html").read_text(encoding="utf-8")
    assert '<h2><a href="a%20%231.html">' in index and "24 rows" in index
    assert "&lt;b&gt;.csv failed" in index and "fod failed" in index and "private" not in index


@pytest.mark.slow
def test_outputs_overwrite_neither_inputs_nor_each_other(cli, saved, tmp_path):
    towns().to_excel(tmp_path / "t.xlsx", index=False)
    before = (tmp_path / "t.xlsx").read_bytes()
    assert "is an input" in cli("build", "t.xlsx", "-o", "./t.xlsx", status=1)
    assert "is an input" in cli("build", saved(CLEAN, "t.csv"), "t.xlsx", "-o", ".", "-f", "xlsx", status=1)
    assert (tmp_path / "t.xlsx").read_bytes() == before
    cli("build", saved(CLEAN, "a/x.csv"), saved(CLEAN, "b/X.csv"), saved(CLEAN, "index.csv"), "-o", "out")
    assert {path.name for path in tmp_path.glob("out/*")} == {"x.html", "X-2.html", "index-2.html", "index.html"}


BAD_FILES = {
    "The file is empty": "",
    "empty.": " \n\n",
    "no rows of data": "a,b,c\n",
    "binary": np.random.default_rng(0).bytes(5000),
    "a PDF document": b"%PDF-1.7\n",
    "looks truncated": CLEAN[: CLEAN.rindex(",", 0, -12)],
    "quotation mark": CLEAN + '"Town Z,north,1',
    "Too few rows": "a,b\n1,2\n3,5\n",
    "Too few numeric columns": "name,a\nx,1.5\ny,2\nz,4\n",
    "has none": "name,kind\nx,p\ny,q\nz,q\n",
    "--delimiter": "a~b\n1~2\n3~5\n4~4\n",
    "too large or small": "a,b\n1e200,2\n3e200,5\n2e200,1\n",
    "password": b"\xd0\xcf\x11\xe0" + bytes(600) + "EncryptedPackage".encode("utf-16-le"),
}


@pytest.mark.parametrize("cause", BAD_FILES)
def test_bad_input_gets_one_message_and_leaves_the_old_report(cause, cli, saved, tmp_path):
    earlier = saved("earlier", "reports/table.html")
    output = cli("build", saved(BAD_FILES[cause]), "-f", "html,json", status=1)
    assert cause in output and len(output.splitlines()) == 1
    assert [path.read_text() for path in tmp_path.glob("reports/*")] == [earlier.read_text()] == ["earlier"]


def test_a_locked_file(cli, saved, monkeypatch):
    path, real_open = saved(CLEAN), Path.open

    def locked(self, *arguments, **keywords):
        if self == path:
            raise PermissionError(13, "Permission denied")
        return real_open(self, *arguments, **keywords)

    monkeypatch.setattr(Path, "open", locked)
    assert "locked by another program" in cli("build", path, status=1)


@pytest.mark.parametrize(
    "words",
    [
        [],
        ["food", "-f", "pptx"],
        ["food", "-o", "report.pptx"],
        ["food", "-o", "report.pdf", "-f", "html"],
        ["food", "states", "-o", "report.html"],
        ["food", "--scale", "big"],
        ["food", "--components", "0"],
        ["food", "--variance", "90"],
        ["food", "--components", "2", "--variance", "0.9"],
        ["food", "--encoding", "klingon"],
    ],
)
def test_bad_usage(words, cli, tmp_path):
    assert "Error:" in cli("build", *words, status=2)
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_log_works_alone_or_with_columns(cli, tmp_path):
    for words, logged in ((["--log"], 8), (["--log", "Area", "--log", "Pop*"], 2)):
        cli("build", STATES, "-o", "r.json", *words)
        steps = json.loads((tmp_path / "r.json").read_text())["projection"]["recipe"]["steps"]
        assert sum(len(step["shifts"]) for step in steps) == logged


def test_inspect_accounts_for_every_column_and_dropped_row(cli, saved):
    table = towns().assign(id=range(24), flat=1)
    table.loc[3, ["people", "rent", "rain", "growth"]] = None
    output = cli("inspect", saved(table.to_csv(index=False)))
    assert all(name in output for name in table.columns)
    assert "Counts the rows. To change: --measurement" in output and "(no measurement at all): Town D" in output
    assert "Row label: town" in cli("inspect", "table.csv", "--column", "rent", status=1)


@pytest.mark.slow
def test_without_pango_html_still_works(tmp_path):
    (tmp_path / "stub").mkdir()
    (tmp_path / "stub/weasyprint.py").write_text("print('BANNER'); raise OSError('cannot load library')")
    done = subprocess.run(
        [*COMMAND, "build", "food", "-f", "pdf,html"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": "stub"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1 and "install" in done.stderr and "BANNER" not in done.stdout + done.stderr
    assert "cannot load library" in done.stderr
    assert [path.name for path in tmp_path.glob("reports/*")] == ["food.html"]


@pytest.mark.skipif(os.name != "posix", reason="sends a POSIX signal")
@pytest.mark.slow
def test_ctrl_c_leaves_nothing_half_written(tmp_path, saved):
    table = saved(factors(40_000).to_csv(index=False))
    (scratch := tmp_path / "scratch").mkdir()
    process = subprocess.Popen(
        [*COMMAND, "build", table, "-f", "xlsx"],
        cwd=tmp_path,
        env={**os.environ, "TMPDIR": str(scratch)},
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    # Wait for rows on disk: a moment earlier, Python's own import of ElementTree can swallow the interrupt.
    while process.poll() is None and not any(sheet.stat().st_size for sheet in scratch.glob("*/*")):
        time.sleep(0.005)
    assert list(tmp_path.glob("reports/.*"))
    process.send_signal(signal.SIGINT)
    assert "Traceback" not in process.communicate()[1]
    assert (process.returncode, list((tmp_path / "reports").iterdir())) == (130, [])
    assert not list(scratch.iterdir())


@pytest.mark.parametrize("command", main.commands)
def test_every_command_has_its_help(command):
    result = CliRunner().invoke(main, [command, "--help"])
    assert result.exit_code == 0
    assert "Show this message and exit." in result.output
