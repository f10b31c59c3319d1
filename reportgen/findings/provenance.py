"""What a reader needs to repeat the analysis."""

import platform
import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
import scipy

from reportgen.analysis.loading import Loaded
from reportgen.options import as_words
from reportgen.resources import VERSION

_NAME_ROWS = ("highlight", "exclude_row", "keep_row")


@dataclass(frozen=True)
class Provenance:
    """`command` names files without their folders. `withheld` says that options naming rows were left out of it."""

    command: str
    from_python: bool
    withheld: bool
    file: str
    sha256: str
    seed: int
    versions: Mapping[str, str]


def provenance_of(loaded: Loaded) -> Provenance:
    given = {
        name: value for name, value in loaded.given.items() if not (loaded.options.anonymous and name in _NAME_ROWS)
    }
    file = loaded.path.name if loaded.path else ""
    if loaded.plugin is None:
        source = [f"./{file}" if file.startswith("-") else file or "TABLE"]
    elif loaded.plugin.startswith(("bundled ", "installed ")):
        source = [loaded.dataset.name]
    else:
        source = [Path(loaded.plugin).name]
    versions = {
        "reportgen": VERSION,
        "Python": platform.python_version(),
        "NumPy": np.__version__,
        "SciPy": scipy.__version__,
        "Polars": pl.__version__,
    }
    command = shlex.join(["reportgen", "build", *source, *as_words(given)])
    from_python = loaded.plugin is None and not file
    return Provenance(
        command, from_python, len(given) < len(loaded.given), file, loaded.sha256, loaded.options.seed, versions
    )
