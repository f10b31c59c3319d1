"""Run a command and measure it."""

import contextlib
import os
import platform
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import psutil

REPORTGEN = Path(sys.executable).with_name("reportgen")


class Measured(NamedTuple):
    seconds: float
    megabytes: float


def measure(command, memory=False):
    """With `memory`, also the peak resident size of the process and its children together, sampled every 10 ms."""
    started, peak = time.perf_counter(), 0
    process = subprocess.Popen([str(word) for word in command], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while memory and process.poll() is None:
        with contextlib.suppress(psutil.Error):
            parent = psutil.Process(process.pid)
            peak = max(peak, sum(each.memory_info().rss for each in [parent, *parent.children(recursive=True)]))
        time.sleep(0.01)
    if process.wait():
        raise SystemExit(f"Failed: {' '.join(map(str, command))}")
    return Measured(time.perf_counter() - started, peak / 1e6)


def made_table(folder, rows, columns, suffix="csv"):
    path = folder / f"{rows}x{columns}.{suffix}"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        maker = Path(__file__).with_name("make_table.py")
        subprocess.run([sys.executable, maker, str(rows), str(columns), path], check=True)
    return path


def hardware():
    memory = psutil.virtual_memory().total / 2**30
    return f"{os.cpu_count()} cores ({platform.machine()}), {memory:.0f} GiB, Python {platform.python_version()}"
