"""Doubts on cells: a number that may be a code for a gap, and gaps so many that their estimates may decide."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from reportgen.analysis.doubting.present import Reading, Suspicion
from reportgen.analysis.doubting.sketch import Sketch
from reportgen.doubts import Doubt
from reportgen.preparing.examining import LEAST_VARIABLES

_MANY_GAPS = 0.15
# Fewer complete rows than this are no other reading.
_LEAST_COMPLETE = 10
_SPARSE = 0.3
# A code that no sketched row has still matters if one of it adds this share to its column's variance.
_INFLATES = 0.25


def on_values(reading: Reading) -> Iterator[Suspicion]:
    # One code that is left in can hide what another does, so all are tried together.
    codes = [float(note.facts["value"]) for note in reading.notes("sentinel")]
    for note in reading.notes("sentinel"):
        value, names = note.facts["value"], note.facts["names"]
        answer, confirm = {"na_value": [value]}, {"keep_value": [value]}
        doubt = Doubt("column", tuple(names), "", "sentinel", {"value": value}, answer=answer, confirm=confirm)
        numbers = reading.chunk.numbers[:, [reading.prepared.table.names.index(name) for name in names]]
        if (numbers == float(value)).any():
            yield Suspicion(doubt, partial(_without_codes, reading, codes))
        else:
            known = np.ma.masked_invalid(numbers)
            added = (float(value) - known.mean(axis=0)) ** 2 / len(reading.prepared.table)
            yield Suspicion(replace(doubt, matters=bool((added > _INFLATES * known.var(axis=0)).any())))
    if reading.loaded.options.missing is None:
        yield from _many_gaps(reading)


def _without_codes(reading: Reading, codes: list[float]) -> Sketch:
    numbers = reading.chunk.numbers
    columns = reading.prepared.source_columns[reading.slots]
    coded = np.isin(numbers[:, columns], codes) & (columns >= 0)
    return replace(reading.sketch, values=np.where(coded, np.nan, reading.sketch.values))


def _many_gaps(reading: Reading) -> Iterator[Suspicion]:
    """The other reading is the complete rows or, if they are too few, the fuller columns, or else zeros."""
    prepared = reading.prepared
    table, measured = prepared.table, prepared.roles.of("measurement")
    empty = 1 - table.profile.count[measured] / len(table)
    if not measured or (share := float(empty.sum() / len(prepared.variables))) < _MANY_GAPS:
        return
    sketch = reading.sketch
    doubt = Doubt("rows", (), "", "gaps", {"share": share}, confirm={"missing": "impute"})
    complete = sketch.without_rows(np.isnan(reading.chunk.numbers[:, measured]).sum(axis=1) > 0)
    sparse = [name for name, each in zip(prepared.measurements, empty, strict=True) if each >= _SPARSE]
    if len(complete.rows) >= _LEAST_COMPLETE and complete.can_be_fitted:
        yield Suspicion(replace(doubt, answer={"missing": "drop"}), lambda: complete)
    elif sparse and len(measured) - len(sparse) >= max(LEAST_VARIABLES, len(sparse)):
        doubt = replace(doubt, about="column", columns=tuple(sparse), reason="sparse", answer={"exclude": sparse})
        yield Suspicion(doubt, lambda: sketch.without_variables(set(sparse)))
    else:
        doubt = replace(doubt, answer={"missing": "zero"})
        yield Suspicion(doubt, lambda: replace(sketch, values=np.nan_to_num(sketch.values)))
