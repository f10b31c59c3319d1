"""Gather the close calls."""

from reportgen.analysis.diagnostics import Diagnostics
from reportgen.analysis.loading import Loaded
from reportgen.doubts import Doubt


def doubts_of(loaded: Loaded, diagnostics: Diagnostics) -> list[Doubt]:
    return loaded.prepared.roles.doubts
