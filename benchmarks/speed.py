"""Time reportgen and its peers as whole processes, in turn, and print medians, ratios and peak memory.

Usage: uv run python benchmarks/speed.py [--repeats N] [--only TEXT] [--tables DIR] [--no-r]
"""

import argparse
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from measuring import REPORTGEN, hardware, made_table, measure

from reportgen.host.downloads import data_dir

HERE = Path(__file__).parent
FOOD = HERE.parent / "data" / "food-consumption.csv"
SHAPES = [(5_000, 30), (200, 20_000), (20_000, 1_000), (1_000_000, 50)]


def cases(folder):
    """Each case's name, a function that gives its table, and its output format."""
    yield "food to HTML", lambda: FOOD, "html"
    votes = data_dir() / "votes.csv"
    if votes.exists():
        yield "100 × 493 votes", lambda: votes, "html"
    else:
        yield "101 × 645 votes", lambda: FOOD.with_name("senate-109.csv"), "html"
    for rows, columns in SHAPES:
        yield f"{rows:,} × {columns:,}", lambda rows=rows, columns=columns: made_table(folder, rows, columns), "html"
    yield "food to PDF", lambda: FOOD, "pdf"


def has_r():
    needs = "library(FactoMineR); library(factoextra); library(rmarkdown); library(data.table)"
    return shutil.which("Rscript") and not subprocess.run(["Rscript", "-e", needs], capture_output=True).returncode


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=7)
    parser.add_argument("--only", default="", help="run the cases whose name contains this")
    parser.add_argument("--tables", type=Path, help="keep the generated tables in this folder")
    parser.add_argument("--no-r", action="store_true")
    arguments = parser.parse_args()
    with_r = not arguments.no_r and has_r()
    print(f"{hardware()}\n\n| Input | reportgen | Notebook | Ratio | FactoMineR | Ratio |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for name, table, kind in cases(arguments.tables or Path(scratch)):
            if arguments.only not in name:
                continue
            source, target = table(), Path(scratch, f"report.{kind}")
            commands = [
                [REPORTGEN, "build", source, "-o", target],
                [sys.executable, HERE / "notebook.py", source, target],
            ]
            # The first round warms the file cache, and is the one whose memory is sampled.
            peaks = [measure(command, memory=True).megabytes for command in commands]
            rounds = [[measure(command).seconds for command in commands] for _ in range(arguments.repeats)]
            ours, notebook = (statistics.median(times) for times in zip(*rounds, strict=True))
            r_cells = "| |"
            if with_r and kind == "html":
                r = measure(["Rscript", HERE / "factominer.R", source, target], memory=True)
                r_cells = f"{r.seconds:.1f} s, {r.megabytes:,.0f} MB | {r.seconds / ours:.1f}× |"
            print(
                f"| {name} | {ours:.2f} s, {peaks[0]:,.0f} MB | {notebook:.2f} s, {peaks[1]:,.0f} MB "
                f"| {notebook / ours:.2f}× | {r_cells}",
                flush=True,
            )
    start_up = statistics.median(measure([REPORTGEN, "--help"]).seconds for _ in range(arguments.repeats))
    print(f"\n`reportgen --help`: {start_up:.2f} s")


if __name__ == "__main__":
    main()
