"""Time each input form, output format and command at a usual size and at ten times that.

Usage: uv run python benchmarks/breadth.py [--tables DIR] [--huge]
`--huge` instead times 10,000,000 × 50 as CSV and Parquet, and 60,000 genes by 1,000 samples. It needs 12 GB of disk.
"""

import argparse
import statistics
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from measuring import REPORTGEN, hardware, made_table, measure

ROWS, COLUMNS = (5_000, 50_000), 30


def commands(folder, rows, out):
    csv = made_table(folder, rows, COLUMNS)
    forms = {name: folder / f"{rows}-{name}" for name in ("sheet.xlsx", "gaps.csv", "commas.csv")}
    if not all(path.exists() for path in forms.values()):
        table = pd.read_csv(csv)
        table.to_excel(forms["sheet.xlsx"], index=False)
        table.to_csv(forms["commas.csv"], index=False, sep=";", decimal=",")
        hidden = (np.random.default_rng(0).random(table.shape) < 0.05) & table.columns.str.startswith("x")
        table.mask(hidden).to_csv(forms["gaps.csv"], index=False, na_rep="NA")

    def build(source, kind="html", *options):
        return [REPORTGEN, "build", source, "-o", out / f"report.{kind}", *options]

    script = "import sys, pandas, reportgen; reportgen.analyze(pandas.read_csv(sys.argv[1])).scores"
    return {
        "CSV to HTML": build(csv),
        "From Parquet": build(made_table(folder, rows, COLUMNS, "parquet")),
        "From xlsx": build(forms["sheet.xlsx"]),
        "5% missing cells": build(forms["gaps.csv"]),
        "Decimal commas": build(forms["commas.csv"]),
        "`--clusters auto`": build(csv, "html", "--clusters", "auto"),
        "To PDF": build(csv, "pdf"),
        "To xlsx": build(csv, "xlsx"),
        "To JSON": build(csv, "json"),
        "`project`": [REPORTGEN, "project", out / "report.json", csv, "-o", out / "scores.csv"],
        "`inspect`": [REPORTGEN, "inspect", csv],
        "`analyze(frame).scores`, with imports": [sys.executable, "-c", script, csv],
    }


def seconds(command):
    return f"{statistics.median(measure(command).seconds for _ in range(3)):.2f} s"


def breadth(folder, out):
    usual, tenfold = ({name: seconds(each) for name, each in commands(folder, rows, out).items()} for rows in ROWS)
    print(f"| Task | {ROWS[0]:,} × {COLUMNS} | {ROWS[1]:,} × {COLUMNS} |\n|---|---|---|")
    for name in usual:
        print(f"| {name} | {usual[name]} | {tenfold[name]} |")
    print(f"\n`build --all`: {seconds([REPORTGEN, 'build', '--all', '-o', out])}")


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
