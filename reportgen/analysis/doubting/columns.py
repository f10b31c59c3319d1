"""Doubts on columns: close calls on their roles, outcomes among their causes, and telling columns set aside."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from reportgen.analysis.doubting.present import Reading, Suspicion
from reportgen.analysis.doubting.sketch import Sketch
from reportgen.arrays import Floats, Ints
from reportgen.doubts import Doubt, answered, column_doubt
from reportgen.name_words import any_word, words_of
from reportgen.preparing.examining import LEAST_VARIABLES
from reportgen.roles.decisions import Reason, Roles
from reportgen.roles.levels import MOST_LEVELS

# Two like doubts may well have different answers. More are asked as one.
_LEAST_MERGED = 3

# Only a name's last word says what it is: "concave points mean" is a mean.
_OUTCOME = re.compile(
    r"\b(?:total|tot|sum|overall|points|pts|score|index|composite|final|result|outcome|target|gesamt|punkte|puntos)$"
)
_RANK = any_word("rank|ranking|rang|placing")
# The share of a column that the others explain: if it is named like an outcome, like a rank, or neither.
_NAMED_OUTCOME, _NAMED_RANK, _UNNAMED_OUTCOME = 0.9, 0.5, 0.99
# Its causes are explained too, through it, but leave at least so many times as much unexplained.
_CAUSES_LEAVE = 2.5
# A column that one other explains this closely is its twin, and neither is the outcome.
_TWINS = 0.95
# With more columns named like outcomes, the table is one of scores.
_MOST_OUTCOMES = 3
_LEAST_CAUSES = 3
# Keeps the inverse finite where columns add up exactly.
_RIDGE = 1e-6

# Batches go by such columns. Identifiers are not among them, since a subject's rows are expected to be alike.
_MAY_BE_BATCHES: tuple[Reason, ...] = ("date", "bookkeeping")
_MOST_BATCH_COLUMNS, _LEAST_ROWS_PER_BATCH = 5, 3
_EXPLAINS_MUCH = 0.5


def on_columns(reading: Reading) -> Iterator[Suspicion]:
    prepared = reading.prepared
    outcomes = _outcomes(reading)
    if outcomes:
        doubt = Doubt("column", outcomes, "", "outcome", {}, answer={"supplementary": list(outcomes)})
        doubt = replace(doubt, confirm={"measurement": list(outcomes)})
        yield Suspicion(doubt, partial(_other_roles, reading, doubt))
    alike = defaultdict(list)
    for doubt in with_confirmations(prepared.roles):
        if doubt.columns[0] not in outcomes:
            alike[doubt.reason, doubt.facts.get("meaning"), *doubt.answer, *doubt.confirm].append(doubt)
    for doubts in alike.values():
        leaves_enough = "measurement" in doubts[0].answer or len(prepared.variables) - len(doubts) >= LEAST_VARIABLES
        for doubt in [_merged(doubts)] if len(doubts) >= _LEAST_MERGED and leaves_enough else doubts:
            yield Suspicion(doubt, partial(_other_roles, reading, doubt))
    yield from _telling_columns(reading)


def with_confirmations(roles: Roles) -> Iterator[Doubt]:
    """The close calls on roles. Spelling out the role that a column has confirms it."""
    for column, doubt in sorted(roles.close_calls.items()):
        role, name = roles.decisions[column].role, doubt.columns[0]
        option = "exclude" if role == "aside" else role
        yield replace(doubt, confirm={option: name if role in ("label", "weight") else [name]})


def _merged(doubts: list[Doubt]) -> Doubt:
    merged = doubts[0]
    for each in doubts[1:]:
        merged = replace(
            merged,
            columns=(*merged.columns, *each.columns),
            answer=answered(merged.answer, each.answer),
            confirm=answered(merged.confirm, each.confirm),
        )
    return merged


def _other_roles(reading: Reading, doubt: Doubt) -> Sketch:
    prepared, names = reading.prepared, list(doubt.columns)
    # A category that is fitted has a variable for each of its levels.
    levels = [each.column for each in prepared.recipe.dummies for _ in each.levels]
    of_levels = zip(prepared.variables[len(prepared.variables) - len(levels) :], levels, strict=True)
    sketch = reading.sketch.without_variables({*names, *(key for key, column in of_levels if column in names)})
    if "measurement" not in doubt.answer:
        return sketch
    return sketch.with_variables(reading.chunk.numbers[:, [prepared.table.names.index(name) for name in names]], names)


def _outcomes(reading: Reading) -> tuple[str, ...]:
    """The measurements that follow from the others, such as the points of a decathlon."""
    prepared, options = reading.prepared, reading.loaded.options
    rows, width = reading.sample.values.shape
    if options.transform or reading.loaded.recognition.kind.by_weight or prepared.recipe.dummies:
        return ()
    if width <= _LEAST_CAUSES or rows < 2 * width or len(reading.slots) < width:
        return ()
    standard, names = reading.sketch.standard, reading.sketch.names
    correlation = standard.T @ standard / len(standard)
    unexplained = 1 / np.diag(np.linalg.inv(correlation + _RIDGE * np.eye(width)))
    explained = 1 - unexplained * (len(standard) - 1) / max(len(standard) - width, 1)
    has_twin = np.abs(correlation - np.diag(np.diag(correlation))).max(axis=0) > _TWINS
    ranks = np.array([bool(_RANK.search(words_of(name))) for name in names])
    named = np.array([bool(_OUTCOME.search(words_of(name))) for name in names])
    found = np.zeros(width, bool)
    if np.count_nonzero(named | ranks) <= min(_MOST_OUTCOMES, width - _LEAST_CAUSES):
        found = (ranks & (explained >= _NAMED_RANK)) | (named & (explained >= _NAMED_OUTCOME) & ~has_twin)
    best, second = np.argsort(unexplained)[:2]
    stands_alone = unexplained[second] >= _CAUSES_LEAVE * unexplained[best] and not has_twin[best]
    found[best] |= explained[best] >= _UNNAMED_OUTCOME and stands_alone
    guessed = {prepared.table.names[column] for column in prepared.roles.because("numbers")}
    return tuple(name for name, is_outcome in zip(names, found, strict=True) if is_outcome and name in guessed)


def _telling_columns(reading: Reading) -> Iterator[Suspicion]:
    """A column that was set aside, such as the day of a measurement, may be what a component really shows."""
    roles, table = reading.prepared.roles, reading.prepared.table
    aside = set(roles.of("aside")) - roles.close_calls.keys()
    for column in [each for each in roles.because(*_MAY_BE_BATCHES) if each in aside][:_MOST_BATCH_COLUMNS]:
        codes = reading.chunk.text(column).rank("dense").fill_null(0).to_numpy().astype(int)
        levels = len(np.unique(codes))
        if not 2 <= levels <= min(MOST_LEVELS, len(codes) / _LEAST_ROWS_PER_BATCH) or not reading.sketch.can_be_fitted:
            continue
        outline, name = reading.sketch.outline, table.names[column]
        if outline.count and max(_explained(scores, codes) for scores in outline.scores.T) >= _EXPLAINS_MUCH:
            yield Suspicion(replace(column_doubt(name, "group", "explains"), matters=True, confirm={"exclude": [name]}))


def _explained(scores: Floats, codes: Ints) -> float:
    """The share of the scores' variance that lies between levels, less what so many levels explain by chance."""
    sizes = np.bincount(codes)
    within = scores - (np.bincount(codes, scores) / np.maximum(sizes, 1))[codes]
    return float(1 - within @ within / (len(scores) - np.count_nonzero(sizes)) / scores.var(ddof=1))
