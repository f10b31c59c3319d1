"""Build from a folder of parts on a cluster of one worker and of two, and count the bytes that come back.

Usage: python cluster.py [--bytes]
"""

import logging
import pickle
import statistics
import sys
import tempfile
from collections import Counter
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import pyarrow.parquet
from distributed import LocalCluster
from measuring import REPORTGEN, hardware, made_table, measure

import reportgen
from reportgen.table.dask.connection import Cluster
from reportgen.table.dask.store import DaskStore

PARTS, PART_ROWS, VARIABLES = 12, 200_000, 50
RUNS = 3


def made_parts(scratch):
    whole = pyarrow.parquet.ParquetFile(made_table(scratch, PARTS * PART_ROWS, VARIABLES, "parquet"))
    folder = scratch / "parts"
    folder.mkdir()
    for number, batch in enumerate(whole.iter_batches(PART_ROWS)):
        pyarrow.parquet.write_table(pyarrow.table(batch), folder / f"{number}.parquet")
    return folder


@contextmanager
def cluster_of(workers):
    """Each worker keeps to one core, so that a second worker stands for a second machine."""
    with LocalCluster(
        workers,
        threads_per_worker=1,
        memory_limit="4GB",
        env={"POLARS_MAX_THREADS": "1"},
        host="127.0.0.1",
        dashboard_address=None,
        silence_logs=logging.ERROR,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    ) as cluster:
        yield cluster.scheduler_address


def print_times(folder):
    def seconds(*options):
        command = [REPORTGEN, "build", folder, "-o", folder.with_name("report.html"), *options]
        return statistics.median(measure(command).seconds for _ in range(RUNS))

    times = {}
    for workers in (1, 2):
        with cluster_of(workers) as address:
            times[workers] = seconds("--scheduler", address)
    print("| Where | Time | Speed-up over one worker |\n|---|---|---|")
    for place, taken in {"One worker": times[1], "Two workers": times[2], "No cluster": seconds()}.items():
        print(f"| {place} | {taken:.1f} s | {times[1] / taken:.2f}× |")


def print_bytes(folder):
    """Every value reaches the client through `Cluster.result`. Its size is that of its pickle."""
    sizes, current = Counter(), ["Reading and hashing"]
    fetch, visit = Cluster.result, DaskStore._results

    def counted(cluster, future):
        value = fetch(cluster, future)
        sizes[current[-1]] += len(pickle.dumps(value, protocol=5))
        return value

    def named(store, convert, gather, visited, task):
        current.append(task)
        yield from visit(store, convert, gather, visited, task)
        current.pop()

    with (
        cluster_of(2) as address,
        patch.object(Cluster, "result", counted),
        patch.object(DaskStore, "_results", named),
    ):
        reportgen.analyze(folder, scheduler=address).to_html()
    print(f"A part holds {8 * PART_ROWS * VARIABLES:,} bytes of numbers.\n\n| Passes | Bytes per part |\n|---|---|")
    for task, size in [*sizes.items(), ("All", sizes.total())]:
        print(f"| {task} | {size // PARTS:,} |")


if __name__ == "__main__":
    print(f"{hardware()}. {PARTS} Parquet parts of {PART_ROWS:,} × {VARIABLES}.\n")
    with tempfile.TemporaryDirectory() as scratch:
        (print_bytes if "--bytes" in sys.argv else print_times)(made_parts(Path(scratch)))
