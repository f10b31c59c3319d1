"""Time reportgen and its peers as whole processes, in turn, and print medians, ratios and peak memory.

Usage: uv run python benchmarks/speed.py [--repeats N] [--only TEXT] [--tables DIR] [--no-r]
"""

import argparse
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from measuring import REPORTGEN, hardware, made_table, measure

from reportgen.host.downloads import data_dir

HERE = Path(__file__).parent
FOOD = HERE.parent / "data" / "food-consumption.csv"
SHAPES = [(5_000, 30), (200, 20_000), (20_000, 1_000), (1_000_000, 50)]
GAPPY = [(490, 11, 0.02), (1_010, 139, 0.01), (11_000, 26, 0.07)]


class Case(NamedTuple):
    """`table` makes or finds the file. `options` are for reportgen alone: the notebook takes every table as it is."""

    name: str
    table: Callable[[], Path]
    options: tuple = ()
    suffix: str = "html"


def cases(folder):
    yield Case("food to HTML", lambda: FOOD)
    votes = data_dir() / "votes.csv"
    if votes.exists():
        yield Case("100 × 493 votes", lambda: votes)
    else:
        yield Case("101 × 645 votes", lambda: FOOD.with_name("senate-109.csv"))
    for rows, columns in SHAPES:
        yield Case(f"{rows:,} × {columns:,}", partial(made_table, folder, rows, columns))
    for rows, columns, share in GAPPY:
        yield Case(f"{rows:,} × {columns:,}, {share:.0%} gaps", partial(gappy_table, folder, rows, columns, share))
    yield from real_cases()
    yield Case("food to PDF", lambda: FOOD, suffix="pdf")


def real_cases():
    """Tables that are not ours to ship, if their folders are named as for the tests."""
    fields, tables = (Path(os.environ.get(f"REPORTGEN_TEST_{name}", "absent")) for name in ("FIELDS", "TABLES"))
    options = {
        "airway_counts.csv.gz": ("--metadata", fields / "airway_metadata.csv"),
        "bladder_expression.csv.gz": ("--transpose", "--metadata", fields / "bladder_samples.csv"),
    }
    metadata = {each[-1] for each in options.values()}
    for path in [tables / "penguins.csv", *sorted(fields.glob("*.csv*"))]:
        if path.exists() and path not in metadata:
            yield Case(path.name, partial(Path, path), options.get(path.name, ()))


def gappy_table(folder, rows, columns, share):
    """Like real tables, it has skewed columns, ratings, and gaps that are commoner in some columns than in others."""
    path = folder / f"{rows}x{columns}-gaps.csv"
    if not path.exists():
        table, rng = pd.read_csv(made_table(folder, rows, columns)), np.random.default_rng(1)
        for slot, name in enumerate(table.columns[2:]):
            standard = (table[name] - table[name].mean()) / table[name].std()
            forms = (table[name], np.exp(0.8 * standard).round(3), (3 + 1.1 * standard).round().clip(1, 5))
            table[name] = forms[slot % 3].mask(rng.random(rows) < min(share * rng.exponential(), 0.4))
        table.to_csv(path, index=False)
    return path


def has_r():
    needs = "library(FactoMineR); library(factoextra); library(rmarkdown); library(data.table)"
    return shutil.which("Rscript") and not subprocess.run(["Rscript", "-e", needs], capture_output=True).returncode


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=7)
    parser.add_argument("--only", default="", help="run the cases whose name has this regular expression")
    parser.add_argument("--tables", type=Path, help="keep the generated tables in this folder")
    parser.add_argument("--no-r", action="store_true")
    arguments = parser.parse_args()
    with_r = not arguments.no_r and has_r()
    headings = ["Input", "reportgen", "Notebook", "Ratio", *(["FactoMineR", "Ratio"] if with_r else [])]
    print(f"{hardware()}\n\n| {' | '.join(headings)} |\n{'|---' * len(headings)}|")
    with tempfile.TemporaryDirectory() as scratch:
        for name, table, options, kind in cases(arguments.tables or Path(scratch)):
            if not re.search(arguments.only, name):
                continue
            source, target = table(), Path(scratch, f"report.{kind}")
            commands = [
                [REPORTGEN, "build", source, "-o", target, *options],
                [sys.executable, HERE / "notebook.py", source, target],
            ]
            # The first round warms the file cache, and is the one whose memory is sampled.
            peaks = [measure(command, memory=True).megabytes for command in commands]
            rounds = [[measure(command).seconds for command in commands] for _ in range(arguments.repeats)]
            ours, notebook = (statistics.median(times) for times in zip(*rounds, strict=True))
            r_cells = "| |" if with_r else ""
            if with_r and kind == "html" and "gaps" not in name and ".csv" not in name:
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
