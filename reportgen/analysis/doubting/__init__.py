"""Gather the close calls, and try the other reading of each to learn whether it matters."""

from dataclasses import replace

import numpy as np

from reportgen import shell
from reportgen.analysis.diagnostics import Diagnostics
from reportgen.analysis.doubting.columns import on_columns, with_confirmations
from reportgen.analysis.doubting.kind import on_kind
from reportgen.analysis.doubting.layout import on_layout
from reportgen.analysis.doubting.present import Reading
from reportgen.analysis.doubting.rows import on_rows
from reportgen.analysis.doubting.values import on_values
from reportgen.analysis.fitting.model import Model
from reportgen.analysis.fitting.sampling import draw_sample
from reportgen.analysis.fitting.time_and_subject import find_layout, wandering_variables
from reportgen.analysis.loading import Loaded
from reportgen.analysis.naming import Names
from reportgen.doubts import Doubt
from reportgen.errors import ReportgenError
from reportgen.options import as_words, checked
from reportgen.preparing.prepare import require_fittable
from reportgen.wording.questions import worded

# Any further doubt is taken to matter: that is the safer mistake.
_MOST_TRIED = 12


def doubts_of(loaded: Loaded, diagnostics: Diagnostics | None = None) -> list[Doubt]:
    """Those that matter come first. The `diagnostics` of a fit only save work: the doubts are the same without."""
    prepared, options, names = loaded.prepared, loaded.options, Names(loaded)
    try:
        require_fittable(prepared)
    except ReportgenError:
        # There are no findings yet, but a column that was left out may be what is lacking.
        return [_told(doubt, names) for doubt in with_confirmations(prepared.roles)]
    model = diagnostics.model if diagnostics else None
    reading = Reading(loaded, model.sample if model else draw_sample(prepared, prepared.table, options.seed))
    suspicions = [
        *on_layout(reading),
        *on_values(reading),
        *on_rows(reading),
        *on_columns(reading),
        *on_kind(reading, lambda: _wanders(reading, model)),
    ]
    doubts, tried = [], 0
    for doubt, other in suspicions:
        tried += other is not None
        matters = doubt.matters if other is None else tried > _MOST_TRIED or reading.sketch.differs(other())
        doubts.append(_told(replace(doubt, matters=matters), names))
    return sorted(doubts, key=lambda doubt: not doubt.matters)


def _told(doubt: Doubt, names: Names) -> Doubt:
    facts = {**doubt.facts, "shown": list(map(names.column, doubt.columns))}
    return worded(replace(doubt, option=shell.command_line(as_words(checked(doubt.answer))), facts=facts))


def _wanders(reading: Reading, model: Model | None) -> bool:
    prepared, options = reading.prepared, reading.loaded.options
    if model:
        return bool(wandering_variables(prepared, model.layout, model.design.layout, options))
    by_name = np.argsort([name.casefold() for name in prepared.variables], kind="stable")
    found = find_layout(prepared, reading.sample, options, by_name)
    return bool(wandering_variables(prepared, found, found.layout, options))
