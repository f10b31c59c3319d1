"""Mostly yes/no columns and categories, for a factor analysis of mixed data."""

import re
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from reportgen.arrays import Floats, Ints
from reportgen.host.kind import Evidence
from reportgen.name_words import any_word, words_of
from reportgen.notes import Note
from reportgen.options import LEAST_ANONYMOUS, Options, matches
from reportgen.preparing.examining import LEAST_VARIABLES, Examined
from reportgen.preparing.prepare import Prepared
from reportgen.preparing.steps.yes_no import are_yes_and_no
from reportgen.roles.levels import Grouping, find_levels

# An ordinary table has a few categories beside its measurements. A mixed one has many, and twice as many as those.
_LEAST_STRONG, _STRONG_SHARE = 6, 2 / 3
_LEAST_WEAK, _WEAK_SHARE = 4, 0.6
_LEAST_ROWS = 15
# Wider tables of 0 and 1 are pixels, markers or roll calls.
_MOST_CODED = 100
# A category with more levels names its rows more than it describes them, and would make components of its own.
_MOST_LEVELS = 12
# Rare answers coincide by luck.
_LEAST_ALIKE = 5

# Where a row comes from, and what it is to be compared by, is best shown against the components.
_DESCRIBES = re.compile(
    r"\b(?:village|town|city|district|region|province|county|state|country|ward|site|location|cent(?:er|re)|cluster|"
    r"batch|block|interviewer|enumerator|group|arm|treatment|party|species|target|label|outcome|diagnosis|"
    r"year|month|day|weekday|wave)(?: (?:name|code|id))?$|^(?:class|y)$"
)
_PLAIN_BY_NAME = any_word(r"vote|votes|roll ?call|rc|bill|pixel|px|pix|snp|rs|marker")


class _Columns(NamedTuple):
    """`coded` are the measurements that hold 0 and 1 alone, and `labelled` those whose codes stand for yes and no."""

    yes_no: list[Grouping]
    categories: list[Grouping]
    labelled: list[Grouping]
    coded: list[str]
    numbers: int


def recognise(plain: Examined, options: Options) -> Evidence | None:
    if options.column or len(plain.table) < _LEAST_ROWS or plain.long_format:
        return None
    found = _columns(plain, options)
    yes_no = len(found.yes_no) + len(found.labelled) + len(found.coded)
    qualitative = yes_no + len(found.categories)
    share = qualitative / max(qualitative + found.numbers, 1)
    if qualitative < _LEAST_WEAK or share < _WEAK_SHARE or _is_plain_by_its_codes(found.coded, len(plain.table)):
        return None
    # With nothing else to fit, there is no plain analysis to fall back on. One number may be a design's outcome.
    unfittable = (
        len(plain.measurements) < LEAST_VARIABLES
        and not plain.roles.of("dummy")
        and qualitative >= _LEAST_WEAK + found.numbers
    )
    strong = unfittable or (qualitative >= _LEAST_STRONG and share >= _STRONG_SHARE)
    return Evidence(strong, {"yes_no": yes_no, "categories": len(found.categories), "numbers": found.numbers})


def defaults(plain: Examined, options: Options) -> dict[str, Any]:
    found = _columns(plain, options)
    fitted = [*found.yes_no, *found.labelled]
    if options.anonymous:
        # Fitting a category prints its levels, and a rare answer would give away the few rows that have it.
        fitted = [each for each in fitted if each.rarest >= LEAST_ANONYMOUS]
    else:
        fitted += found.categories
    return {"dummy": [each.name for each in fitted]}


def withheld_notes(plain: Examined, prepared: Prepared, options: Options) -> list[Note]:
    """Of the categories that would have been fitted, but for anonymity."""
    usual = defaults(plain, replace(options, anonymous=False))["dummy"] if options.anonymous else []
    fitted = {prepared.table.names[column] for column in prepared.roles.of("dummy")}
    names = [name for name in usual if name not in fitted]
    return [Note("anonymity", reason="categories", names=names)] if names else []


def _columns(plain: Examined, options: Options) -> _Columns:
    table, profile, measurements = plain.table, plain.table.profile, plain.roles.of("measurement")
    free = [each for each in plain.groupings if _may_be_fitted(plain, each, options)]
    is_binary = profile.whole & (profile.low == 0) & (profile.high == 1)
    indicators = table.head.numbers[:, [column for column in measurements if is_binary[column]][:_MOST_CODED]]
    free = (
        [each for each in free if not _is_spelled_out(each.codes(table.head), indicators)] if indicators.size else free
    )
    yes_no = [each for each in free if are_yes_and_no(each.levels)]
    categories = [each for each in free if not are_yes_and_no(each.levels)]
    labels = table.hints.value_labels
    worded = [column for column in measurements if column in labels and are_yes_and_no(labels[column].values())]
    labelled = [find_levels(table, column, options.na_value, 2) for column in worded]
    coded = [table.names[column] for column in measurements if is_binary[column] and column not in worded]
    numbers = len(measurements) - len(worded) - len(coded)
    return _Columns(yes_no, categories, [each for each in labelled if each], coded, numbers)


def _is_spelled_out(codes: Ints, indicators: Floats) -> bool:
    """Whether all of a category's levels but one have their own column of 0 and 1, so that it would count twice."""
    levels = np.unique(codes[codes >= 0])
    members, known = (codes[:, None] == levels) * 1.0, indicators[codes >= 0]
    shared, sizes = members[codes >= 0].T @ known, members.sum(axis=0)[:, None]
    repeated = ((shared == sizes) & (known.sum(axis=0) == sizes) & (sizes >= _LEAST_ALIKE)).any(axis=1)
    return len(levels) > 2 and int(repeated.sum()) >= len(levels) - 1


def _may_be_fitted(plain: Examined, grouping: Grouping, options: Options) -> bool:
    if options.column:
        return any(matches(grouping.name, pattern) for pattern in options.column)
    decision = plain.roles.decisions[grouping.column]
    if decision.role == "dummy":
        return True
    if decision.reason not in ("categories", "coded_categories") or grouping.column in plain.table.joined:
        return False
    words = words_of(grouping.name)
    # "Lives in town" is a trait, where "town" is a place.
    describes = _DESCRIBES.fullmatch(words) if are_yes_and_no(grouping.levels) else _DESCRIBES.search(words)
    return not describes and len(grouping.levels) <= min(_MOST_LEVELS, len(plain.table) / 3)


def _is_plain_by_its_codes(coded: list[str], rows: int) -> bool:
    if len(coded) > min(_MOST_CODED, rows):
        return True
    return 2 * sum(bool(_PLAIN_BY_NAME.match(words_of(name))) for name in coded) > len(coded)
