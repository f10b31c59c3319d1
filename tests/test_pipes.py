"""Standard input and pipes are read like files."""

import gzip
import io
import json
import os
import subprocess
import sys
import threading

import pytest
from click.testing import CliRunner
from numpy.testing import assert_allclose
from tables import eigenvalues, towns

from reportgen import analyze
from reportgen.cli import main

TOWNS = towns()
CLEAN = TOWNS.to_csv(index=False).encode()


def workbook():
    content = io.BytesIO()
    TOWNS.to_excel(content, index=False)
    return content.getvalue()


CONTENTS = {
    "csv": lambda: CLEAN,
    "gzip": lambda: gzip.compress(CLEAN),
    "parquet": TOWNS.to_parquet,
    "xlsx": workbook,
}


@pytest.mark.parametrize("kind", CONTENTS)
def test_standard_input(kind, tmp_path):
    run = CliRunner().invoke(main, ["build", "-", "-f", "json", "-o", str(tmp_path)], input=CONTENTS[kind]())
    assert run.exit_code == 0, run.output
    assert_allclose(json.loads((tmp_path / "stdin.json").read_text())["eigenvalues"], eigenvalues(TOWNS))


@pytest.mark.slow
def test_the_report_repeats_the_command_with_its_dash(tmp_path):
    CliRunner().invoke(main, ["build", "-", "-o", str(tmp_path / "t.html")], input=CLEAN)
    assert "<code>reportgen build -</code>" in (tmp_path / "t.html").read_text(encoding="utf-8")


def test_empty_standard_input_is_explained(cli):
    assert "empty" in cli("build", "-", status=1)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
@pytest.mark.parametrize("kind", CONTENTS)
def test_a_named_pipe_that_is_written_in_drops(kind, tmp_path):
    content = CONTENTS[kind]()
    os.mkfifo(tmp_path / "pipe")

    def write():
        with (tmp_path / "pipe").open("wb", buffering=0) as pipe:
            for start in range(0, len(content), 3):
                pipe.write(content[start : start + 3])

    threading.Thread(target=write, daemon=True).start()
    assert_allclose(analyze(tmp_path / "pipe").eigenvalues, eigenvalues(TOWNS))


@pytest.mark.slow
def test_a_real_pipe_beside_another_source_and_into_project(tmp_path):
    def run(*words):
        subprocess.run([sys.executable, "-m", "reportgen", *words], input=CLEAN, cwd=tmp_path, check=True)

    run("build", "-", "states", "-f", "json")
    run("project", "reports/stdin.json", "-")
    assert len((tmp_path / "scores.csv").read_text().splitlines()) == len(TOWNS) + 1
