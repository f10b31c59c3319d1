"""Swap rows and columns. Only the samples become rows: an axis names the variables, and annotations are left out."""

from dataclasses import replace

import numpy as np
import polars as pl

from reportgen import limits
from reportgen.notes import Note
from reportgen.options import Options, matches
from reportgen.preparing.cautions import stray_notes
from reportgen.preparing.labels import labels_of
from reportgen.preparing.refusals import refuse_doubtful
from reportgen.preparing.reshaping.rebuilding import rebuilt
from reportgen.reading.layout.numeric_header import is_sorted
from reportgen.reading.names import tidy, tidy_cells
from reportgen.roles import lexicon
from reportgen.roles.assigning import assign_roles
from reportgen.roles.columns import Column, TableFacts
from reportgen.roles.decisions import Roles
from reportgen.roles.people import has_given_names
from reportgen.roles.texts import guess_text
from reportgen.table.table import Table

# Fewer values than this may be in order, and evenly spaced, by luck.
_LEAST_AXIS_POINTS = 8
# From one point of an axis to the next, the step changes by less than this share; between sorted measurements, by more.
_MOST_STEP_CHANGE = 0.2
# Samples that rank the variables this much alike have a profile in common. A stranger has under half of it.
_LEAST_AGREEMENT = 0.6
# A failed sample has no profile either, but it is never this many times larger than the others.
_LEAST_SIZE_RATIO = 20
# With fewer variables than this, agreement is a matter of luck.
_LEAST_VARIABLES_COMPARED = 30


def transpose(table: Table, options: Options) -> tuple[Table, Options]:
    """The turned table, and the options that were not used up on the file's own columns."""
    table.require_here("Transposing")
    limits.check_in_memory(len(table) * len(table.names), "to be transposed")
    own_label = options.label if options.label in table.names else None
    own_excludes = tuple(glob for glob in options.exclude if any(matches(name, glob) for name in table.names))
    roles = assign_roles(table, Options(label=own_label, exclude=own_excludes))
    refuse_doubtful(table, roles)
    facts = TableFacts(table)
    label = _naming_column(facts, roles)
    turned = _samples(facts, roles, label)

    texts = [pl.Series([table.names[column] for column in turned], dtype=pl.String)]
    # In "Patient, Anna, Ben" the corner says whose names the header holds.
    names = [table.names[0] if label == 0 and roles.decisions[0].reason == "personal_names" else ""]
    for row in table.hints.subheaders:
        names.append(tidy(row[label or 0]))
        texts.append(tidy_cells(pl.Series([row[column] for column in turned], dtype=pl.String)))
    numbers = np.full((len(texts) + len(table), len(turned)), np.nan)
    for labels, values in table.map(lambda chunk: (labels_of(chunk, label), chunk.numbers[:, turned]), "Transposing"):
        numbers[len(names) : len(names) + len(labels)] = values
        names += labels.to_list()

    remaining = replace(
        options,
        label=None if own_label else options.label,
        exclude=tuple(glob for glob in options.exclude if glob not in own_excludes),
    )
    swapped = rebuilt(table, names, numbers.T, texts=dict(enumerate(texts)), first_new=len(texts), notes=[])
    if guess_text(TableFacts(swapped).column(0)).reason in ("private", "personal_names"):
        table = replace(table, names=[f"Column {number}" for number in range(1, len(table.names) + 1)])
    left = sorted(set(range(len(table.names))) - {*turned, label})
    heading = "" if label is None or label in table.unnamed else table.names[label]
    turning = Note("transposed", left_out=[table.names[column] for column in left], heading=heading)
    notes = [*stray_notes(table, turned), turning]
    return replace(swapped, notes=[*swapped.notes, *notes]), remaining


def _naming_column(facts: TableFacts, roles: Roles) -> int | None:
    if (label := roles.one("label")) is not None:
        return label
    first = roles.decisions[0]
    if first.reason == "personal_names":
        # The corner may describe the header, and the cells below it be variables.
        return None if has_given_names(facts.column(0).cells) else 0
    if first.reason in ("identifier", "counter", "code") or (first.reason == "numbers" and _is_axis(facts.column(0))):
        return 0
    return None


def _samples(facts: TableFacts, roles: Roles, label: int | None) -> list[int]:
    table = facts.table
    # These would be set aside as columns, but as rows they must stay.
    thin = [column for column in roles.because("constant", "mostly_empty") if not table.text_cells.words[column]]
    candidates = {*roles.of("measurement"), *thin} - {label}
    outer = [column for column in facts.outer_columns if column.position in candidates]
    named = {column.position for column in outer if lexicon.ANNOTATION.search(column.words)}
    if facts.count_names(lexicon.GENOMIC):
        named |= {column.position for column in outer if column.whole and lexicon.EXTENT.search(column.words)}
    axes = {column.position for column in outer if column.position <= 1 and _is_axis(column)}
    strangers = _strangers([column for column in outer if column.position not in named | axes])
    return sorted(candidates - named - axes - strangers)


def _is_axis(column: Column) -> bool:
    """Wavelengths, times or masses: named so, or running one way in steady steps where the other columns do not."""
    if len(column.values) < len(column.table.head) or not column.unique:
        return False
    if lexicon.AXIS.search(column.words):
        return True
    steps = np.abs(np.diff(column.values))
    if len(column.values) < _LEAST_AXIS_POINTS or not is_sorted(column.values):
        return False
    if np.median(np.abs(np.diff(steps))) > _MOST_STEP_CHANGE * np.median(steps):
        return False
    # Smooth curves that all run one way are samples, unless this one alone is exactly even.
    alike = any(is_sorted(other.values) for other in column.others)
    return not alike or (column.position == 0 and bool(np.allclose(steps, steps[0])))


def _strangers(columns: list[Column]) -> set[int]:
    """Columns that neither follow the profile which the samples share, nor are of their size."""
    if len(columns) <= 3 or len(columns[0].table) < _LEAST_VARIABLES_COMPARED:
        return set()
    ranks = np.array([column.standard_ranks for column in columns])
    agreement = np.median(ranks @ ranks.T, axis=1)
    if np.median(agreement) < _LEAST_AGREEMENT:
        return set()
    sizes = np.array([np.abs(column.values).mean() for column in columns])
    large = sizes > _LEAST_SIZE_RATIO * np.median(sizes)
    strange = (np.abs(agreement) < np.median(agreement) / 2) & large
    return {column.position for column, is_strange in zip(columns, strange, strict=True) if is_strange}
