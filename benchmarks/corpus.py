"""A folder of real tables with labelled columns: `tables/PACKAGE.TABLE.csv.gz` and `labels.json`."""

import hashlib
import json
from pathlib import Path
from typing import NamedTuple

PARTS = ("all", "development", "set-aside")


class Labelled(NamedTuple):
    """`labels` says of each listed column whether it is `must_fit`, a `code`, an `id` or a `time`."""

    name: str
    path: Path
    labels: dict[str, str]

    @property
    def package(self) -> str:
        return self.name.split(".")[0]


def is_set_aside(package: str) -> bool:
    """About a third of the packages. Judge on them, and never read their errors."""
    return hashlib.sha256(f"roles-1:{package}".encode()).digest()[0] % 3 == 0


def labelled_tables(folder: Path, part: str) -> list[Labelled]:
    tables = []
    for name, lists in json.loads((folder / "labels.json").read_text("utf-8")).items():
        labels = {column: label for label, columns in lists.items() for column in columns}
        table = Labelled(name, folder / "tables" / f"{name}.csv.gz", labels)
        if part == "all" or is_set_aside(table.package) == (part == "set-aside"):
            tables.append(table)
    return tables
