"""Time each input form, output format, kind and transform at a usual size and at ten times that.

Usage: uv run python benchmarks/breadth.py [--tables DIR] [--huge]
`--huge` instead times 10,000,000 × 50 as CSV and Parquet, and 60,000 genes by 1,000 samples. It needs 12 GB of disk.
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from lab_tables import gene_counts, rocks, spectra
from measuring import REPORTGEN, hardware, made_table, measure
from series_tables import prices
from survey_tables import households, questionnaire

import reportgen

ROWS, COLUMNS = 5_000, 30


def builds(folder, times, out):
    """Each task's table, the suffix of its output and its options, at `times` the usual size."""

    def saved(name, table, **how):
        table.to_csv(path := folder / f"{name}-{times}.csv", index=False, **how)
        return path

    csv = made_table(folder, ROWS * times, COLUMNS)
    table = pd.read_csv(csv)
    sheet = folder / f"sheet-{times}.xlsx"
    if not sheet.exists():
        table.to_excel(sheet, index=False)
    hidden = (np.random.default_rng(0).random(table.shape) < 0.05) & table.columns.str.startswith("x")
    earlier = reportgen.analyze(table[::2]).save(out / "earlier.json")
    shares = saved("prices", prices(rows=1000 * times))
    genes = saved("counts", gene_counts(5000 * times)[0])
    wheat = saved("spectra", spectra(100 * times))
    return {
        "CSV to HTML": (csv, "html", {}),
        "From Parquet": (made_table(folder, ROWS * times, COLUMNS, "parquet"), "html", {}),
        "From xlsx": (sheet, "html", {}),
        "5% missing cells": (saved("gaps", table.mask(hidden), na_rep="NA"), "html", {}),
        "Decimal commas": (saved("commas", table, sep=";", decimal=","), "html", {}),
        "To PDF": (csv, "pdf", {}),
        "To Word": (csv, "docx", {}),
        "To xlsx": (csv, "xlsx", {}),
        "To JSON": (csv, "json", {}),
        "`--clusters auto`": (csv, "html", {"clusters": "auto"}),
        "`--compare`": (csv, "html", {"compare": earlier}),
        "`--rank`": (csv, "html", {"rank": True}),
        "`series`, with `returns` (1,000 days)": (shares, "html", {}),
        "`changes`": (shares, "html", {"transform": "changes"}),
        "`stationary`": (shares, "html", {"transform": "stationary"}),
        "`survey` (1,000 people)": (saved("survey", questionnaire(1000 * times)), "html", {}),
        "`mixed` (1,000 households)": (saved("mixed", households(1000 * times)), "html", {}),
        "`counts`, with `depth` and `vst` (5,000 genes)": (genes, "html", {}),
        "`composition`, with `clr` (200 rocks)": (saved("rocks", rocks(200 * times)), "html", {}),
        "`spectra` (100 samples)": (wheat, "html", {}),
        **{f"`{name}`": (wheat, "html", {"transform": name}) for name in ("snv", "msc", "derivative")},
    }


def by_command(source, target, options):
    words = [word for name, value in options.items() for word in ([f"--{name}", value][: 1 if value is True else 2])]
    return measure([REPORTGEN, "build", source, "-o", target, *words]).seconds


def by_call(source, target, options):
    started = time.perf_counter()
    reportgen.analyze(source, **options).save(target)
    return time.perf_counter() - started


def breadth(folder, out):
    usual, tenfold = builds(folder, 1, out), builds(folder, 10, out)
    # The libraries are loaded once, as in a notebook.
    for suffix in ("pdf", "docx", "xlsx"):
        by_call("food", out / f"report.{suffix}", {})
    print("| Task | Command | × 10 | `analyze()` | × 10 |\n|---|---|---|---|---|")
    for name in usual:
        times = [
            way(source, out / f"report.{suffix}", options)
            for way in (by_command, by_call)
            for source, suffix, options in (usual[name], tenfold[name])
        ]
        print(f"| {name} | {' | '.join(f'{each:.2f} s' for each in times)} |", flush=True)
    for command in (["project", out / "report.json", "-o", out / "scores.csv"], ["inspect"]):
        times = [measure([REPORTGEN, *command, tasks["CSV to HTML"][0]]).seconds for tasks in (usual, tenfold)]
        print(f"| `{command[0]}` | {times[0]:.2f} s | {times[1]:.2f} s | | |")
    print(f"\n`build --all`: {measure([REPORTGEN, 'build', '--all', '-o', out / 'all']).seconds:.2f} s")


def huge(folder, out):
    print("| Input | Time | Peak memory |\n|---|---|---|")
    for rows, columns, suffix, *options in [
        (1_000_000, 50, "csv"),
        (10_000_000, 50, "csv"),
        (10_000_000, 50, "parquet"),
        (60_000, 1_000, "csv", "--transpose"),
    ]:
        source = made_table(folder, rows, columns, suffix)
        run = measure([REPORTGEN, "build", source, "-o", out, *options], memory=True)
        name = " ".join([f"{rows:,} × {columns:,}, {suffix}", *options])
        print(f"| {name} | {run.seconds:.1f} s | {run.megabytes:,.0f} MB |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=Path, help="keep the generated tables in this folder")
    parser.add_argument("--huge", action="store_true")
    arguments = parser.parse_args()
    print(hardware(), end="\n\n")
    with tempfile.TemporaryDirectory() as scratch:
        (huge if arguments.huge else breadth)(arguments.tables or Path(scratch), Path(scratch))
