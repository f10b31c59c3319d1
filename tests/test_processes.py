"""The helper process, signals and closed streams. Each test runs the command as a process of its own."""

import os
import signal
import subprocess
import sys

import pytest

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
    script = TELLS_WHO_DREW.format(sabotage=f"painter._warm_up = lambda: {failure}")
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
