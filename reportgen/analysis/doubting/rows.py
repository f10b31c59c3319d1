"""Doubts on rows that may sum up others, whether they were left out or kept."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from reportgen.analysis.doubting.present import Reading, Suspicion
from reportgen.analysis.doubting.sketch import Sketch
from reportgen.doubts import Doubt
from reportgen.preparing.labels import labels_of
from reportgen.roles import lexicon
from reportgen.table.table import Chunk

_SUMMARIES = ("total", "average", "whole", "aggregate")
# More summaries than this are a system, such as the World Bank's regions, and no coincidence.
_MOST_DOUBTED = 5
# Summaries are looked for among so many of the rows that were left out.
_MOST_FETCHED = 1000


def on_rows(reading: Reading) -> Iterator[Suspicion]:
    for note in reading.notes("unproven_total"):
        labels = list(dict.fromkeys(note.facts["labels"]))
        doubt = _row_doubt("unproven_total", labels, "exclude_row", "keep_row")
        yield Suspicion(doubt, partial(_without, reading, labels))
    for note in reading.notes("dropped"):
        if note.facts["reason"] not in _SUMMARIES or note.facts["count"] > _MOST_DOUBTED:
            continue
        rows = _left_out(reading, note.facts["labels"])
        # A row that is called a total and adds up to one is no close call.
        rows = rows.rows(np.flatnonzero([not _is_called_a_summary(rows, row) for row in range(len(rows))]))
        if labels := list(dict.fromkeys(labels_of(rows, reading.prepared.label))):
            doubt = _row_doubt("summary_rows", labels, "keep_row", "exclude_row")
            yield Suspicion(doubt, partial(_with, reading, rows))


def _row_doubt(reason: str, labels: list[str], other: str, present: str) -> Doubt:
    facts = {"labels": labels, "count": len(labels)}
    return Doubt("rows", (), "", reason, facts, answer={other: labels}, confirm={present: labels})


def _left_out(reading: Reading, labels: list[str]) -> Chunk:
    table = reading.prepared.unrewritten
    positions = np.empty(0, np.int64) if table.keep is None else np.flatnonzero(~table.keep)[:_MOST_FETCHED]
    rows = replace(table, keep=None).take(positions)
    return rows.rows(np.flatnonzero(labels_of(rows, reading.prepared.label).is_in(labels).to_numpy()))


def _is_called_a_summary(rows: Chunk, row: int) -> bool:
    texts = [cells[row] or "" for cells in rows.texts.values()]
    return any(re.search(name, text) for text in texts for name in (lexicon.TOTAL, lexicon.AVERAGE))


def _without(reading: Reading, labels: list[str]) -> Sketch:
    return reading.sketch.without_rows(labels_of(reading.chunk, reading.prepared.label).is_in(labels).to_numpy())


def _with(reading: Reading, rows: Chunk) -> Sketch:
    return reading.sketch.with_rows(reading.prepared.encode(rows)[:, reading.slots], rows.row_numbers)
