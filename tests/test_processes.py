"""The helper process, signals and closed streams. Each test runs the command as a process of its own."""

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest
from tables import towns

from reportgen.processes import usable_cores

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="forks, and sends POSIX signals")]
two_cores = pytest.mark.skipif(usable_cores() < 2, reason="one core gets no second process")

COMMAND = [sys.executable, "-m", "reportgen"]
TELLS_WHO_DREW = """
import os, signal, sys
from reportgen.cli import run
from reportgen.figures import painter
{sabotage}
try:
    run()
finally:
    print("drawn by the", "command" if "matplotlib" in sys.modules else "helper")
"""


@pytest.fixture
def run(tmp_path):
    def finished(*words, **settings):
        settings = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 120, **settings}
        return subprocess.run(words, cwd=tmp_path, text=True, **settings)

    return finished


@two_cores
def test_the_helper_draws_the_figures(run, tmp_path):
    done = run(sys.executable, "-c", TELLS_WHO_DREW.format(sabotage=""), "build", "food")
    assert (done.returncode, done.stderr) == (0, "") and "drawn by the helper" in done.stdout
    assert "<svg" in (tmp_path / "reports/food.html").read_text(encoding="utf-8")


@two_cores
@pytest.mark.parametrize(
    ("failure", "cause"), [("os.kill(os.getpid(), signal.SIGKILL)", "SIGKILL"), ("1 / 0", "ZeroDivisionError")]
)
def test_a_failed_helper_is_reported_and_the_report_is_still_drawn(failure, cause, run, tmp_path):
    script = TELLS_WHO_DREW.format(sabotage=f"painter.warm_up = lambda: {failure}")
    done = run(sys.executable, "-c", script, "build", "food")
    [warning] = done.stderr.splitlines()
    assert done.returncode == 0 and cause in warning and "drawn by the command" in done.stdout
    assert "<svg" in (tmp_path / "reports/food.html").read_text(encoding="utf-8")


def test_an_ignored_sigchld_a_closed_stdout_and_jupyters_backend(run, tmp_path):
    def inherit():
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        os.close(1)

    environment = os.environ | {"MPLBACKEND": "module://matplotlib_inline.backend_inline"}
    done = run(*COMMAND, "build", "states", preexec_fn=inherit, env=environment)
    assert (done.returncode, done.stderr) == (0, "")
    assert (tmp_path / "reports/states.html").read_text(encoding="utf-8").startswith("<!doctype html>")


PLUGIN = """
import os, signal, time
from pathlib import Path
from reportgen import Dataset
from reportgen import Section
from reportgen import hookimpl

def table(name):
    def load():
        print("loading", name)
        {name_loaded}
        return Path(__file__).parent / "t.csv"
    return load

@hookimpl
def reportgen_datasets():
    return [Dataset(name, table(name)) for name in "abc"]

@hookimpl
def reportgen_sections(analysis):
    {section}
"""


@pytest.fixture
def three_datasets(saved):
    def save(name_loaded="pass", section="pass"):
        saved(towns().to_csv(index=False), "t.csv")
        return saved(PLUGIN.format(name_loaded=name_loaded, section=section), "abc.py").name

    return save


def one_core():
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])


@two_cores
@pytest.mark.parametrize("start", ["", "import numpy"], ids=["forked", "spawned"])
def test_every_core_gives_the_files_and_messages_of_one(start, run, three_datasets, saved, tmp_path):
    plugin = three_datasets(
        "Path(f'{name}.pid').write_text(str(os.getpid())); time.sleep(name == 'a')", "raise KeyError(analysis.name)"
    )
    command = [sys.executable, "-c", f"{start}\nfrom reportgen.cli import run; run()", "build"]
    words = [plugin, saved("", "empty.csv").name, "nowhere", "t.csv", "-f", "json,html"]
    runs = []
    for cores in (one_core, None):
        done = run(*command, *words, preexec_fn=cores, stderr=subprocess.STDOUT)
        files = {path.name: path.read_bytes() for path in tmp_path.glob("reports/*")}
        runs.append((done.returncode, done.stdout, files))
        processes = {path.read_text() for path in tmp_path.glob("*.pid")}
        assert (len(processes) == 1) == (cores is one_core)
    assert runs[0] == runs[1]
    assert len(files) == 9 and "loading b" in done.stdout and "KeyError: 't'" in done.stdout


@two_cores
def test_a_source_that_kills_its_process_ends_no_batch(run, three_datasets, tmp_path):
    plugin = three_datasets("name != 'c' and os.kill(os.getpid(), signal.SIGKILL)")
    done = run(*COMMAND, "build", plugin, "-f", "json")
    assert done.returncode == 1 and done.stderr.count("SIGKILL") == 2
    assert {path.name for path in tmp_path.glob("reports/*")} == {"c.json", "index.html"}


def test_a_reader_that_goes_away_ends_no_batch(run, three_datasets, tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    done = run(*COMMAND, "build", three_datasets(), "-f", "json", stdout=writing)
    os.close(writing)
    assert (done.returncode, done.stderr, len(list(tmp_path.glob("reports/*")))) == (0, "", 4)


@pytest.mark.parametrize("sources", [["a"], ["a", "b"]])
def test_a_hang_up_leaves_no_draft_and_no_process(sources, three_datasets, tmp_path):
    three_datasets(section="Path(f'{analysis.name}.waiting').touch(); time.sleep(100)")
    process = subprocess.Popen(
        [*COMMAND, "build", *sources, "--plugins-dir", "."],
        cwd=tmp_path,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
    )
    while process.poll() is None and not (tmp_path / "a.waiting").exists():
        time.sleep(0.02)
    assert list(tmp_path.glob("reports/.*"))
    children = psutil.Process(process.pid).children()
    process.send_signal(signal.SIGHUP)
    assert "Traceback" not in process.communicate(timeout=60)[1]
    assert (process.returncode, list(tmp_path.glob("reports/*"))) == (130, [])
    assert not any(child.is_running() for child in children)


@pytest.mark.parametrize("call", ["reportgen.analyze('food')", "first.project(STATES)", "first.to_html()"])
def test_a_pool_forked_after_a_first_analysis_fails_at_once(call, run):
    script = f"""
import multiprocessing, reportgen
from reportgen.resources import TEMPLATES
STATES = TEMPLATES.parent / "data" / "states-1977.csv"
first = reportgen.analyze("states")
def work():
    {call}
with multiprocessing.get_context("fork").Pool(1) as pool:
    pool.apply_async(work).get(60)
"""
    assert "ReportgenError: This process was forked" in run(sys.executable, "-c", script).stderr


def test_a_workbook_that_cannot_be_written_gets_one_message(run, tmp_path):
    # A limit on the size of files stands for a full disk. It would cut Python's own cached files short too.
    script = (
        "import resource, reportgen.cli; resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000)); reportgen.cli.run()"
    )
    finished = run(sys.executable, "-B", "-c", script, "build", "states", "-o", "r.xlsx")
    assert finished.stderr.strip().endswith("Cannot write r.xlsx: File too large.") and "Trace" not in finished.stderr
    assert list(tmp_path.iterdir()) == []


def test_forked_painters_share_no_open_font():
    code = "from reportgen.figures.canvas.lettering import width_of; import psutil; width_of('a', 9); "
    code += "print([file.path for file in psutil.Process().open_files() if file.path.endswith('.ttf')])"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"
