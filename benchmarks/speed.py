"""Time reportgen and its peers as whole processes, in turn, and print medians, ratios and peak memory.

Usage: uv run python benchmarks/speed.py [--repeats N] [--only TEXT] [--tables DIR] [--no-r] [--list] [--cliffs]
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
from stretched_tables import categories, in_parts, questionnaire

from reportgen.host.downloads import data_dir

HERE = Path(__file__).parent
FOOD = HERE.parent / "data" / "food-consumption.csv"
SHAPES = [(6_000, 27), (180, 22_000), (22_000, 900), (1_100_000, 45)]
GAPPY = [(490, 11, 0.02), (1_010, 139, 0.01), (11_000, 26, 0.07)]
# So many tables of the corpus, evenly spread over its names, stand for the whole.
CORPUS_SAMPLE = 15
# Of all its tables, reportgen takes longest over these.
CORPUS_SLOWEST = ["openintro.epa2021", "openintro.mlb_teams", "openintro.resume"]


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
    yield Case("26 weak scales, with gaps", partial(questionnaire, folder, 1_010, 133, 26, 0.005))
    yield from real_cases()
    yield Case("food to PDF", lambda: FOOD, suffix="pdf")
    yield Case("food to Word", lambda: FOOD, suffix="docx")
    yield Case("food to figures", lambda: FOOD, ("-f", "figures"), suffix="figures")
    usual = partial(made_table, folder, *SHAPES[0])
    for name, table in (("food", lambda: FOOD), ("6,000 × 27", usual)):
        yield Case(f"{name}, full length", table, ("--length", "full"))
        yield Case(f"{name}, in French", table, ("--language", "fr"))
    yield Case("food to PDF, full length", lambda: FOOD, ("--length", "full"), "pdf")


def cliffs(folder):
    """Inputs that stretch one axis far. The first is there to compare with."""
    yield Case("food", lambda: FOOD)
    wide = partial(questionnaire, folder, 1_000, 300, 10, 0)
    yield Case("A survey of 1,000 × 300 with `--variance 0.9`, to JSON", wide, ("--variance", 0.9), "json")
    yield Case("1,000 rows of 200 ten-level categories, with 5% gaps", partial(categories, folder, 1_000, 200, 0.05))
    yield Case("A survey with 25 scales, to PDF", partial(questionnaire, folder, 1_000, 125, 25, 0), suffix="pdf")
    yield Case("5,000 × 30 in 1,000 parts", partial(in_parts, folder, 5_000, 30, 1_000))


def real_cases():
    """Tables that are not ours to ship, if their folders are named as for the tests."""
    fields, tables, corpus = (
        Path(os.environ.get(f"REPORTGEN_TEST_{name}", "absent")) for name in ("FIELDS", "TABLES", "CORPUS")
    )
    more = fields / "more"
    options = {
        "airway_counts.csv.gz": ("--metadata", fields / "airway_metadata.csv"),
        "bladder_expression.csv.gz": ("--transpose", "--metadata", fields / "bladder_samples.csv"),
        "marioni.csv.gz": ("--metadata", more / "marioni_meta.csv"),
        "mouse_otu.csv.gz": ("--metadata", more / "mouse_meta.csv"),
    }
    metadata = {more / "tai_words.csv", *(each[-1] for each in options.values())}
    for path in [tables / "penguins.csv", *sorted(fields.glob("*.csv*")), *sorted(more.glob("*.csv*"))]:
        if path.exists() and path not in metadata:
            yield Case(path.name, partial(Path, path), options.get(path.name, ()))
    paths = sorted(corpus.glob("*/*.csv*"))
    slowest = [path for path in paths if path.name.partition(".csv")[0] in CORPUS_SLOWEST]
    for path in paths[:: len(paths) // CORPUS_SAMPLE + 1] + slowest:
        yield Case(f"corpus: {path.name}", partial(Path, path))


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


def ours_for(case, scratch):
    return [REPORTGEN, "build", case.table(), "-o", scratch / f"report.{case.suffix}", *case.options]


def cpu_seconds(command):
    """Of the process and the children that it waits for."""
    before = os.times()
    measure(command)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def print_cliffs(chosen, scratch, repeats):
    print("| Case | CPU seconds |\n|---|---|")
    for case in chosen:
        seconds = statistics.median(cpu_seconds(ours_for(case, scratch)) for _ in range(repeats))
        print(f"| {case.name} | {seconds:.1f} |", flush=True)


def print_ratios(chosen, scratch, repeats, with_r):
    headings = ["Input", "reportgen", "Notebook", "Ratio", *(["FactoMineR", "Ratio"] if with_r else [])]
    print(f"| {' | '.join(headings)} |\n{'|---' * len(headings)}|")
    for case in chosen:
        # For outputs that the notebook lacks, it writes its PDF.
        source, target = case.table(), scratch / f"peer.{'html' if case.suffix == 'html' else 'pdf'}"
        commands = [ours_for(case, scratch), [sys.executable, HERE / "notebook.py", source, target]]
        try:
            # The first round warms the file cache, and is the one whose memory is sampled.
            peaks = [measure(command, memory=True).megabytes for command in commands]
        except SystemExit as failure:
            print(failure, file=sys.stderr)
            continue
        rounds = [[measure(command).seconds for command in commands] for _ in range(repeats)]
        ours, notebook = (statistics.median(times) for times in zip(*rounds, strict=True))
        r_cells = "| |" if with_r else ""
        if with_r and case.suffix == "html" and not case.options and not re.search(r"gaps|\.csv", case.name):
            r = measure(["Rscript", HERE / "factominer.R", source, target], memory=True)
            r_cells = f"{r.seconds:.1f} s, {r.megabytes:,.0f} MB | {r.seconds / ours:.1f}× |"
        print(
            f"| {case.name} | {ours:.2f} s, {peaks[0]:,.0f} MB | {notebook:.2f} s, {peaks[1]:,.0f} MB "
            f"| {notebook / ours:.2f}× | {r_cells}",
            flush=True,
        )
    start_up = statistics.median(measure([REPORTGEN, "--help"]).seconds for _ in range(repeats))
    print(f"\n`reportgen --help`: {start_up:.2f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=7)
    parser.add_argument("--only", default="", help="run the cases whose name has this regular expression")
    parser.add_argument("--tables", type=Path, help="keep the generated tables in this folder")
    parser.add_argument("--no-r", action="store_true")
    parser.add_argument("--list", action="store_true", help="name the cases, and run none")
    parser.add_argument("--cliffs", action="store_true", help="give CPU seconds for inputs that stretch one axis")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        every = (cliffs if arguments.cliffs else cases)(arguments.tables or scratch)
        chosen = [case for case in every if re.search(arguments.only, case.name)]
        if arguments.list:
            print("\n".join(case.name for case in chosen))
            return
        print(f"{hardware()}\n")
        if arguments.cliffs:
            print_cliffs(chosen, scratch, arguments.repeats)
        else:
            print_ratios(chosen, scratch, arguments.repeats, not arguments.no_r and has_r())


if __name__ == "__main__":
    main()
