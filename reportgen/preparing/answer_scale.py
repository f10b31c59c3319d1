"""Find the columns that hold answers, and the scale of each, such as 1 to 5."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from reportgen.arrays import Floats
from reportgen.frozen import frozen
from reportgen.name_words import any_word, words_of
from reportgen.table.table import Table

# From "never, sometimes, often" to "0 to 10".
_LEAST_STEPS, _MOST_STEPS = 3, 11
# What questionnaires write for "no answer", "refused" or "does not apply".
_CODES_BELOW = (-9999, -999, -99, -98, -88, -77, -9, -8, -7, -3, -2, -1)
_CODES_ABOVE = (8, 9, 66, 77, 88, 97, 98, 99, 888, 998, 999, 9999)
_GAP_CODES = _CODES_BELOW + _CODES_ABOVE
_MOST_GAP_CODES = 0.4
# Any other value off the scale is a slip of the keyboard only if it is this rare.
_MOST_SLIPS = 0.01
# Online questionnaires write 0 for a skipped item. A 0 that is an answer is not this much rarer than the 1 beside it.
_RARE_ZEROS, _ZEROS_PER_ONE = 0.01, 0.125
# Where so many of the columns look like items by name, the others are there for another reason.
_MOSTLY = 0.8
_WORDS_IN_A_QUESTION = 4
_LEAST_IN_A_FAMILY = 3
# A lone column with a range of its own may be anything, but so many named items share a scale.
_LEAST_ON_OTHER_SCALE = 2

_BACKGROUND = any_word(
    r"age|agegroup|alter|edad|educ\w*|edu|degree|income|salary|gender|sex|marital|children|kids|siblings|class|grade|year|"
    r"years|semester|tenure|race|ethnic\w*|religion|occupation|employment|region|urban|hand|engnat|orientation|ses|size|"
    r"time|wave|form|version|order|condition|film|drug|source"
)
# Numbered like this, columns were named by a program or an instrument, and not by a questionnaire.
_MECHANICAL = re.compile(r"v|x|var|col|column|feature|feat|f|attr|attribute|dim|unnamed|")
_NEVER_ITEMS = any_word(r"pixel|px|pix|snp|rs|marker|locus|otu|asv|gene|vote|roll ?call|rc|species|sp|day|week|hole")


Scale = tuple[int, int]


@frozen
class Items:
    """The `columns` that hold answers. They run from `low` to `high`, but for those with `other_scales`.

    `named` says that their names or labelled answers are those of a questionnaire. `usage` is the share of the answers
    at each step, and `at_top` the share of the items in which the highest occurs.
    """

    columns: Sequence[int]
    low: int
    high: int
    named: bool
    usage: Floats
    at_top: float
    other_scales: Mapping[int, Scale]


def find_items(table: Table, candidates: Sequence[int]) -> Items | None:
    """Judged by the table's first rows."""
    answers = {}
    for column in candidates:
        if table.profile.whole[column] and not _is_background(table, column):
            values = table.head.numbers[:, column]
            if len(known := values[~np.isnan(values)]):
                answers[column] = known
    if (scale := _usual_scale(list(answers.values()))) is None:
        return None
    low, high = scale
    named = _named_as_items(table, list(answers))
    scales = _on_scale(answers, scale, named)
    mostly_named = len(named.intersection(scales)) >= _MOSTLY * len(scales)
    # A short question is one of the others, but a word beside Q1 to Q20 is not.
    if mostly_named and not any(_is_question(table, column) for column in scales):
        scales = {column: each for column, each in scales.items() if column in named}
    if len(usual := list(scales)) < 2:
        return None
    # A value just below the scale is a slip only if no other scale of this survey has room for it.
    settled = {column for column in scales if low - 1 not in answers[column]}
    while mostly_named and (rest := {column: answers[column] for column in named - settled}):
        other = _usual_scale(list(rest.values()))
        if other is None or len(more := _on_scale(rest, other, named)) < _LEAST_ON_OTHER_SCALE:
            break
        scales |= more
        settled.update(more)
    # Answers that were read from words are on the scale of those words, whichever of them were used.
    for column in table.hints.ordered.intersection(answers, table.hints.value_labels):
        steps = table.hints.value_labels[column]
        scales[column] = (int(min(steps)), int(max(steps)))
    pooled = np.concatenate([answers[column] for column in usual])
    counts = np.bincount((pooled[(pooled >= low) & (pooled <= high)] - low).astype(int), minlength=high - low + 1)
    at_top = float(np.mean([high in answers[column] for column in usual]))
    if scale not in scales.values():
        low, high = scale = Counter(sorted(scales.values())).most_common(1)[0][0]
    others = {column: each for column, each in sorted(scales.items()) if each != scale}
    return Items(sorted(scales), low, high, mostly_named, counts / counts.sum(), at_top, others)


def _on_scale(answers: Mapping[int, Floats], scale: Scale, named: set[int]) -> dict[int, Scale]:
    """The columns on this scale. Rare answers just above its top may be real, so they lengthen an item's own."""
    low, high = scale
    found = {}
    for column, values in answers.items():
        if _is_on_scale(values, low, high, column in named):
            top = high
            while top + 1 in values:
                top += 1
            found[column] = (low, top)
    return found


def _is_question(table: Table, column: int) -> bool:
    return len(words_of(table.hints.descriptions.get(column, table.names[column])).split()) >= _WORDS_IN_A_QUESTION


def _is_background(table: Table, column: int) -> bool:
    """ "Education" is no item, though "I value my education" is."""
    words = words_of(table.names[column])
    if column in table.hints.ordered or len(words.split()) >= _WORDS_IN_A_QUESTION:
        return False
    # `income1` is the first of several items on income, and `p1edu` one parent's education.
    is_numbered = words[-1:].isdecimal()
    return bool(_NEVER_ITEMS.match(words) or (_BACKGROUND.search(re.sub(r"\d", " ", words)) and not is_numbered))


def _usual_scale(answers: Sequence[Floats]) -> Scale | None:
    spans = [_unbroken_range(values) for values in answers]
    ranges = [(low, high) for low, high in spans if _LEAST_STEPS <= high - low + 1 <= _MOST_STEPS]
    if not ranges:
        return None
    tops = Counter(high for _, high in ranges)
    high = max(tops, key=lambda top: (tops[top], top))
    lows = [low for low, top in ranges if top == high]
    if np.median(lows) < 0:
        return (-high, high) if -high in lows else None
    pooled = np.concatenate([values for values, (_, top) in zip(answers, spans, strict=True) if top == high])
    zeros, ones = np.mean(pooled == 0), np.mean(pooled == 1)
    from_zero = np.mean(np.array(lows) <= 0) >= 1 / 4 and (zeros > _RARE_ZEROS or zeros > _ZEROS_PER_ONE * ones)
    low = 0 if from_zero else 1
    return (low, high) if _LEAST_STEPS <= high - low + 1 <= _MOST_STEPS else None


def _unbroken_range(values: Floats) -> Scale:
    """The lowest and the highest value, without any codes for gaps that stand apart at either end."""
    distinct = np.unique(values)
    runs = np.split(distinct, np.flatnonzero(np.diff(distinct) > 1) + 1) if len(distinct) <= 2 * _MOST_STEPS else []
    usual = [run for run in runs if set(run.tolist()).difference(_GAP_CODES)] or [distinct]
    return int(usual[0][0]), int(usual[-1][-1])


def _is_on_scale(values: Floats, low: int, high: int, named: bool) -> bool:
    on = (values >= low) & (values <= high)
    off = values[~on]
    coded = np.count_nonzero(np.isin(off, _GAP_CODES) & (off != low - 1) & (off != high + 1)) if len(off) else 0
    slips = len(off) - coded
    if not on.any() or coded / len(values) > _MOST_GAP_CODES or slips > max(_MOST_SLIPS * len(values), named):
        return False
    # Two values at the bottom of the scale are a yes and a no.
    is_binary = values[on].max() <= low + 1
    return not is_binary and bool(named or np.ptp(values[on]) >= (high - low) / 2)


def _named_as_items(table: Table, columns: Sequence[int]) -> set[int]:
    """Those with labelled answers, a question for a name, or a number in a family such as A1, A2, A3."""
    stems = {}
    for column in columns:
        if found := re.match(r"(\D*)\d", words_of(table.names[column])):
            stems[column] = found[1].strip()
    families = Counter(stems.values())
    # People number their questions from 1, and programs their columns from 0.
    from_zero = {stem for column, stem in stems.items() if re.fullmatch(r"\D*0", table.names[column])}
    named = set()
    for column in columns:
        numbered = column in stems and (families[stems[column]] > 1 or len(stems) >= len(columns) / 2)
        # V1 to V20 say nothing, but F1 to F5 beside E1 to E5 are the items of a scale.
        by_program = numbered and (stems[column] in from_zero or _MECHANICAL.fullmatch(stems[column]))
        mechanical = by_program and len(families) < _LEAST_IN_A_FAMILY
        if column in table.hints.value_labels or _is_question(table, column) or (numbered and not mechanical):
            named.add(column)
    return named
