"""The number for each of a column's texts under its convention, and the notes that say so."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import assert_never

import numpy as np
import polars as pl

from reportgen.arrays import Floats
from reportgen.notes import Note
from reportgen.reading.cells import answer_words, notations
from reportgen.reading.cells.answer_words import folded, is_non_answer
from reportgen.reading.cells.column_texts import ColumnTexts
from reportgen.reading.cells.notations import SECONDS
from reportgen.table.convention import Convention, Notation


@dataclass
class Scored:
    """`values` has a number for each text that is read, and NaN for one such as "Don't know" that is a plain gap."""

    column: ColumnTexts
    convention: Convention
    values: dict[str, float] = field(default_factory=dict)
    labels: dict[float, str] = field(default_factory=dict)
    units: set[str] = field(default_factory=set)


def score(column: ColumnTexts, convention: Convention, mark: str | None) -> Scored:
    scored = Scored(column, convention)
    for notation in column.notations & set(convention.notations):
        written = column.written_as(notation)
        pairs = zip(written["text"], _values(scored, notation, written, mark).tolist(), strict=True)
        scored.values.update((text, value) for text, value in pairs if not math.isnan(value))
    if convention.scale:
        ranks = answer_words.scales().get(convention.scale, {})
        for text in column.texts.sort("count", "text")["text"]:
            if ranks.get(folded(text)) in convention.scores:
                scored.values[text] = convention.scores[ranks[folded(text)]]
                scored.labels[scored.values[text]] = folded(text).capitalize()
    if convention.scale or "numbered" in convention.notations:
        for text in column.texts.filter("is_word")["text"]:
            if is_non_answer(text):
                scored.values[text] = np.nan
    return scored


def _values(scored: Scored, notation: Notation, written: pl.DataFrame, mark: str | None) -> Floats:
    texts = written["text"]
    match notation:
        case "limit":
            limits, below = written["limit"].to_numpy(), written["below"].to_numpy()
            # Half the limit is the usual stand-in. It is not below a limit of 0 or less.
            values = np.where(below & (limits > 0), limits / 2, limits)
            unstated = scored.convention.below_limit
            return values if unstated is None else np.where(np.isnan(limits), unstated, values)
        case "magnitude":
            values, currencies = notations.magnitudes(texts, mark)
            scored.units.update(set(currencies) - {""})
            return values
        case "duration":
            seconds: Floats = np.nan_to_num(notations.durations(texts)) @ np.array(list(SECONDS.values()))
            return seconds / SECONDS[scored.convention.time_unit]
        case "numbered":
            values, labels = notations.numbered(texts)
            steps = zip(values.tolist(), labels, strict=True)
            scored.labels.update((number, label) for number, label in steps if not is_non_answer(label))
            return values
        case _:
            assert_never(notation)


def shared_labels(columns: Sequence[Scored]) -> dict[int, dict[float, str]]:
    """Each column's labels by position, with the steps that only the other items of its scale show."""
    scales: list[dict[float, str]] = []
    labels = {}
    for each in sorted(columns, key=lambda each: -len(each.labels)):
        if each.labels:
            scale = next((scale for scale in scales if _agree(scale, each.labels)), None)
            if scale is None:
                scales.append(scale := {})
            scale.update(each.labels)
            labels[each.column.position] = scale
    return {position: dict(sorted(scale.items())) for position, scale in labels.items()}


def _agree(one: dict[float, str], other: dict[float, str]) -> bool:
    common = one.keys() & other.keys()
    return bool(common) and all(folded(one[step]) == folded(other[step]) for step in common)


def scoring_notes(columns: Sequence[Scored], labels: dict[int, dict[float, str]]) -> list[Note]:
    def written_as(notation: Notation) -> list[Scored]:
        return [each for each in columns if notation in each.convention.notations and notation in each.column.notations]

    notes = _limit_notes(written_as("limit"))
    if magnitudes := written_as("magnitude"):
        notes.append(Note("magnitudes", names=[each.column.name for each in magnitudes]))
    by_unit: dict[str, list[str]] = defaultdict(list)
    for each in written_as("duration"):
        by_unit[each.convention.time_unit].append(each.column.name)
    notes += [Note("durations", names=names, setting=unit) for unit, names in by_unit.items()]
    by_scale: dict[tuple[tuple[float, str], ...], list[str]] = defaultdict(list)
    for each in columns:
        if each.column.position in labels:
            by_scale[tuple(labels[each.column.position].items())].append(each.column.name)
    for scale, names in by_scale.items():
        notes.append(
            Note("answers", names=names, scores=[step for step, _ in scale], words=[word for _, word in scale])
        )
    if unanswered := [each.column.name for each in columns if np.isnan(list(each.values.values())).any()]:
        notes.append(Note("non_answers", names=unanswered))
    return notes


def _limit_notes(columns: Sequence[Scored]) -> list[Note]:
    below: dict[str, int] = {}
    above: dict[str, int] = {}
    unstated, example = [], None
    for each in columns:
        written = each.column.written_as("limit")
        was_read = [text in each.values for text in written["text"]]
        limits, is_below, counts = (written[name].to_numpy()[was_read] for name in ("limit", "below", "count"))
        halved = is_below & (limits > 0)
        if halved.any():
            below[each.column.name] = int(counts[halved].sum())
            example = example or float(limits[halved][0])
        if (kept := ~halved & ~np.isnan(limits)).any():
            above[each.column.name] = int(counts[kept].sum())
        if np.isnan(limits).any():
            unstated.append(each.column.name)
    notes = []
    if example:
        notes.append(Note("below_limit", names=list(below), count=sum(below.values()), limit=example))
    if unstated:
        notes.append(Note("below_unstated_limit", names=unstated))
    if above:
        notes.append(Note("beyond_limit", names=list(above), count=sum(above.values())))
    return notes
