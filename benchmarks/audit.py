"""Whether reports agree with their data: the checks of tests/audit, on every comma-separated table in some folders.

Usage: uv run python benchmarks/audit.py FOLDER_OR_FILE... [options]
"""

import argparse
import os
import sys
import traceback
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

# Ahead of this folder, where `audit` would be this file.
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from audit.checking import audit_run
from audit.choices import METADATA
from audit.ledger import Ledger
from audit.runs import runs_of


def arguments():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sources", nargs="+", type=Path, help="tables, or folders that hold them at any depth")
    parser.add_argument("--match", default="*", metavar="GLOB", help="only the tables with such names")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="only every Nth table")
    parser.add_argument("--pairs", type=int, default=1, metavar="N", help="pairs of options for each table")
    parser.add_argument("--changes", type=int, default=1, metavar="N", help="invariances for each table, of five")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="draws the options and the invariances")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), metavar="N", help="processes [one for each core]")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="store and reuse reports here, to work on a check")
    return parser.parse_args()


def tables_in(sources, pattern):
    found = [path for source in sources for path in (sorted(source.rglob("*.csv*")) if source.is_dir() else [source])]
    return [path for path in found if path.match(pattern) and path.name not in METADATA.values()]


def audit_table(path, given):
    runs = runs_of(path, given.seed, given.pairs, given.changes, given.keep)
    audited, command = [], str(path)
    try:
        for run in runs:
            command = run.command
            audited.append((command, audit_run(path, run)))
    except Exception:
        # A page that the checks cannot read must not end the audit of the other tables.
        ledger = Ledger()
        ledger.check("unreadable", False, " ".join(traceback.format_exc(limit=-1).split()))
        audited.append((command, ledger))
    return audited


def print_faults(command, faults):
    """The first of each kind."""
    print(command)
    for kind, count in Counter(fault.kind for fault in faults).items():
        first = next(fault.message for fault in faults if fault.kind == kind)
        print(f"    [{kind}] {first}" + (f" (and {count - 1} more)" if count > 1 else ""), flush=True)


def print_tally(ledgers):
    checked, skipped = (sum((getattr(each, name) for each in ledgers), Counter()) for name in ("checked", "skipped"))
    faults = Counter(fault.kind for ledger in ledgers for fault in ledger.faults)
    reports = Counter(kind for ledger in ledgers for kind in {fault.kind for fault in ledger.faults})
    print(f"\n{'Kind':<26}{'Checked':>9}{'Faults':>8}{'Reports':>9}")
    for kind in sorted(checked):
        print(f"{kind:<26}{checked[kind]:>9,}{faults[kind]:>8,}{reports[kind]:>9,}")
    for reason, count in skipped.most_common():
        print(f"Not checked, {reason}: {count:,}")
    print(f"{sum(bool(ledger.faults) for ledger in ledgers):,} of {len(ledgers):,} reports have a fault.")


def main():
    given = arguments()
    tables = tables_in(given.sources, given.match)[:: given.every]
    if not tables:
        sys.exit("There are no such tables.")
    if given.keep:
        given.keep.mkdir(parents=True, exist_ok=True)
    os.environ.update(OPENBLAS_NUM_THREADS="1", POLARS_MAX_THREADS="1")
    ledgers = []
    # Polars can deadlock in a forked process.
    with ProcessPoolExecutor(min(given.jobs, os.cpu_count()), get_context("spawn")) as pool:
        for audited in pool.map(partial(audit_table, given=given), tables):
            for command, ledger in audited:
                ledgers.append(ledger)
                if ledger.faults:
                    print_faults(command, ledger.faults)
    print_tally(ledgers)
    sys.exit(any(ledger.faults for ledger in ledgers))


if __name__ == "__main__":
    main()
