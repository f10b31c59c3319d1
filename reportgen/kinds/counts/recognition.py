"""Counts of many genes or taxa in each sample, either way round."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from reportgen.arrays import Floats
from reportgen.host.kind import Evidence, Noun
from reportgen.kinds import feature_names
from reportgen.kinds.curves import likeness
from reportgen.kinds.feature_names import Features
from reportgen.name_words import words_of
from reportgen.options import Options
from reportgen.preparing.examining import LEAST_ROWS, Examined
from reportgen.preparing.labels import spread_rows
from reportgen.preparing.prepare import Prepared
from reportgen.roles import lexicon

# A table of phyla has fewer than this, and is better read as a composition.
_LEAST_FEATURES = 30
# Names that say nothing get the hint only from this many features, and this many times the samples.
_LEAST_UNNAMED, _TIMES_THE_SAMPLES = 200, 3
# Its samples must then also agree on which features are abundant.
_ALIKE = 0.5
# Abundant features have at least so many times the counts of rare ones, as ratings, genotypes and pixels do not.
_LEAST_SPAN = 10
_LEAST_TOP_COUNT = 30
# Between the quartiles of the samples' totals. Columns that measure different things lie further apart.
_MOST_DEPTH_RATIO = 20
# Beside the counts there may be a few traits of the samples, or annotations of the features.
_LEAST_SHARE_WHOLE = 0.75
# In a sparse table, the typical feature is missing from more of the samples than this.
_SPARSE = 0.5
_ROWS_READ = 3000
# Features are named in one of the first few columns of text.
_NAMING_COLUMNS = 3


class _Layout(NamedTuple):
    """`values` has samples in rows, and of a long table only some features. `others` are numbers that are no counts."""

    in_rows: bool
    named: Features | None
    values: Floats
    whole: bool
    others: list[str]


def recognise(plain: Examined, options: Options) -> Evidence | None:
    layout = _layout(plain, options)
    if layout is None or not _looks_counted(layout.values):
        return None
    samples, features = layout.values.shape
    if layout.in_rows:
        features = len(plain.table)
    if not layout.named:
        many = features >= max(_LEAST_UNNAMED, _TIMES_THE_SAMPLES * samples)
        if not (layout.whole and many and (layout.values == 0).any() and likeness(np.log1p(layout.values)) >= _ALIKE):
            return None
    facts = {"setting": layout.named or "features", "named": bool(layout.named), "whole": layout.whole}
    return Evidence(bool(layout.named) and layout.whole, {**facts, "in_rows": layout.in_rows})


def defaults(plain: Examined, options: Options) -> dict[str, Any]:
    chosen: dict[str, Any] = {"scale": "none", "transform": ["depth", "vst"]}
    if (layout := _layout(plain, options)) is None:
        return chosen
    present = np.mean(layout.values > 0, axis=0)
    if layout.named == "taxa" or (layout.named != "genes" and np.median(present[present > 0]) < _SPARSE):
        chosen["transform"] = ["depth", "clr"]
    if layout.in_rows:
        chosen["transpose"] = True
    elif not options.column:
        chosen["supplementary"] = layout.others
    return chosen


def nouns(facts: Mapping[str, Any], prepared: Prepared) -> tuple[Noun, Noun]:
    counted = {"genes": ("gene", "genes"), "taxa": ("taxon", "taxa")}
    return ("sample", "samples"), counted.get(facts.get("setting", ""), ("feature", "features"))


def _layout(plain: Examined, options: Options) -> _Layout | None:
    table, profile = plain.table, plain.table.profile
    numeric = np.array(plain.roles.of("measurement"), int)
    amounts = numeric[profile.low[numeric] >= 0]
    if max(len(table), len(amounts)) < _LEAST_FEATURES or len(amounts) < max(_LEAST_SHARE_WHOLE * len(numeric), 2):
        return None
    whole = bool(profile.whole[amounts].mean() >= _LEAST_SHARE_WHOLE)
    columns = amounts[profile.whole[amounts]] if whole else amounts
    names = [table.names[column] for column in columns]
    named = feature_names.by_names(names)
    may_turn = not (named or options.transpose or table.joined)
    named_rows = _named_rows(plain) if may_turn else None
    may_turn &= bool(named_rows) or len(table) > len(columns)
    samples = columns[[not _annotates(name) for name in names]] if may_turn else columns[:0]
    if len(samples) and (named_rows or _rows_differ_more(table.head.numbers[:, samples])):
        # Only a table that may well be of counts is worth a pass.
        rows = table.take(spread_rows(table, _ROWS_READ)) if named_rows else table.head
        return _Layout(True, named_rows, np.nan_to_num(rows.numbers[:, samples].T), whole, [])
    named = named or feature_names.by_heading(plain.turned_by)
    others = [table.names[column] for column in np.setdiff1d(numeric, columns, assume_unique=True)]
    others += feature_names.outside_the_identifiers(names)
    return _Layout(False, named, np.nan_to_num(table.head.numbers[:, columns]), whole, others)


def _rows_differ_more(counts: Floats) -> bool:
    """The totals of features lie further apart than those of samples."""
    by_row, by_column = (np.log1p(np.nansum(counts, axis=side)).std() for side in (1, 0))
    return bool(by_row > by_column)


def _annotates(name: str) -> bool:
    words = words_of(name)
    return bool(lexicon.ANNOTATION.search(words) or lexicon.EXTENT.search(words))


def _named_rows(plain: Examined) -> Features | None:
    """What the rows are. A heading such as "taxon" also stands over short tables of traits, and over long formats."""
    table = plain.table
    for column in dict.fromkeys([0, *sorted(table.head.texts)[:_NAMING_COLUMNS], len(table.names) - 1]):
        cells = table.head.text(column)
        named = feature_names.by_names(cells)
        if not named and cells.n_unique() >= max(_LEAST_UNNAMED, len(cells) / 2):
            named = feature_names.by_heading(table.names[column])
        if named:
            return named
    return None


def _looks_counted(values: Floats) -> bool:
    """Features differ by orders of magnitude, and most samples do not."""
    samples, features = values.shape
    if samples < LEAST_ROWS or features < _LEAST_FEATURES or values.max() < _LEAST_TOP_COUNT:
        return False
    means = values.mean(axis=0)
    rare, abundant = np.percentile(means[means > 0], [5, 95])
    shallow, deep = np.percentile(values.sum(axis=1), [25, 75])
    return bool(abundant >= _LEAST_SPAN * rare and deep <= _MOST_DEPTH_RATIO * shallow)
