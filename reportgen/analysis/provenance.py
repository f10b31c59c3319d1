"""What a reader needs to repeat the analysis."""

import platform

import numpy as np
import polars as pl
import scipy

from reportgen.analysis.loading import Loaded, can_be_reread
from reportgen.host.columns import checked_columns, with_columns
from reportgen.options import overridden
from reportgen.resources import VERSION
from reportgen.result.context import Provenance
from reportgen.shell import readable


def provenance_of(loaded: Loaded) -> Provenance:
    # The folder "." has its name only once it is absolute.
    file = loaded.path.absolute().name if can_be_reread(loaded.path) else ""
    # No command can name a Dataset that was made in Python, so its options are spelled out.
    dataset, options = loaded.dataset, loaded.given
    if not loaded.plugin and not loaded.settings_file:
        options = overridden(dataset.defaults(), options)
        if dataset.columns:
            options = with_columns(options, checked_columns(dataset.columns))
    versions = {
        "reportgen": VERSION,
        "Python": platform.python_version(),
        "NumPy": np.__version__,
        "SciPy": scipy.__version__,
        "Polars": pl.__version__,
    }
    return Provenance(
        source=loaded.source_words,
        # Where the passes ran changes no result, and a report that is shared should not name a machine.
        options={name: value for name, value in options.items() if name != "scheduler"},
        withheld=False,
        from_python=loaded.plugin is None and loaded.path is None,
        file=readable(file),
        sha256=loaded.origin.sha256,
        seed=loaded.options.seed,
        versions=versions,
    )
