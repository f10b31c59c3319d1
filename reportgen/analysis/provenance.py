"""What a reader needs to repeat the analysis."""

import platform
from pathlib import Path

import numpy as np
import polars as pl
import scipy

from reportgen.analysis.loading import Loaded, can_be_reread
from reportgen.resources import VERSION
from reportgen.result.context import Provenance
from reportgen.shell import STANDARD_INPUT, readable


def provenance_of(loaded: Loaded) -> Provenance:
    # The folder "." has its name only once it is absolute.
    file = loaded.path.absolute().name if can_be_reread(loaded.path) else ""
    if loaded.plugin is None and loaded.path and not file:
        source = [STANDARD_INPUT]
    elif loaded.plugin is None:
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
    return Provenance(
        source=source,
        options=loaded.given,
        withheld=False,
        from_python=loaded.plugin is None and loaded.path is None,
        file=readable(file),
        sha256=loaded.sha256,
        seed=loaded.options.seed,
        versions=versions,
    )
