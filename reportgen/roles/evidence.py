"""The pieces of evidence on what a column of numbers holds.

A piece is true or false, or else a figure. `weights.txt` says from what figure it counts and how much, and
`templates/notes/evidence.j2` has its sentence.
"""

import math

import numpy as np

from reportgen.roles import lexicon
from reportgen.roles.columns import LEAST_IN_A_SET, Column

Pieces = dict[str, float]

_YEARS, _RECENT_YEARS, _YYYYMMDD = (1700, 2100), (1900, 2035), (19000101, 21001231)
# Spreadsheets count days from 1900: these are 2000 to 2034. Clocks count seconds or milliseconds: 2001 to 2033.
_DAY_NUMBERS, CLOCKS = (36_526, 49_000), ((10**9, 2 * 10**9), (10**12, 2 * 10**12))
# Days come in steps as even as months are, or lie within ten years.
_MOST_DAYS_UNEVEN, _MOST_DAYS_SPANNED = 3, 3653
# Steps are equal if they differ by no more than this share, as rounded twelfths of a year do.
_UNEVEN = 0.15
# Fewer values than these have any shape by luck.
_FEW_ROWS, _PLANNED_ROWS, _SOME_ROWS = 8, 12, 20
_FEW, _MOST, _NEARLY_ALL = 0.05, 0.75, 0.9
# An end of a range is thin, or full, with under or over this much of what an even spread would put there.
_THIN, _FULL = 0.4, 0.7
# Numbers from this size on are too long to be alike in length, or padded with zeros, by accident.
_LONG = 1000
# Many columns are searched for a turn in their means, so it must be sure. It is also large, in standard deviations.
_LEAST_Z_OF_MEANS, _LEAST_TURN = 4, 0.5
# A ranking follows what was ranked by a rank correlation above this, which issued numbers seldom reach.
_CLOSELY = 0.75
# Marks and counts run through more values than this. Codes for classes hardly do.
_MOST_CODES = 12
# A table this wide holds genes or channels, and describes its rows within so many columns of its ends.
_WIDE, _END = 200, 10


def of_name(column: Column) -> Pieces:
    """What a name or a file says. In the midst of a wide table, no other evidence is sought without one of these."""
    # Counts at "Site 1" to "Site 8" are no sites.
    is_listed = column.meaning.sense not in ("identifier", "date") and column.is_numbered_in_a_set
    sense = None if is_listed else column.meaning.sense
    besides = frozenset() if is_listed or sense == "quantity" else column.meaning.besides
    return {
        f"named_{sense}": sense not in (None, "quantity", "plain", "tail"),
        "numbers_a_time": sense == "serial" and bool(besides & {"occasion", "calendar"}),
        "mentions_class": bool(besides & {"class", "identifier"}),
        "mentions_time": bool(besides & {"year", "date", "calendar"}),
        "unnamed_first": column.position == 0 and 0 in column.table.unnamed,
        "labelled": bool(column.labels),
        "outline": column.position == 0 and not column.whole and _is_outline(column),
    }


def of_layout(column: Column) -> Pieces:
    """What places the rows in a study, in whole numbers or in fractions."""
    is_key, ticks = _could_be_a_key(column), _ticks(column)
    is_recent = column.count >= _SOME_ROWS and column.within(_RECENT_YEARS)
    is_dated = ticks or is_recent or column.meaning.sense in lexicon.OF_TIME
    return {
        "panel": is_key and _spans_a_panel(column),
        "ticks": ticks,
        "year_fractions": not column.whole and _in_years(column) and is_dated,
    }


def of_numbering(column: Column) -> Pieces:
    """The ways in which people number things, for a column of whole numbers."""
    table, low, count, levels, sense = column.table, column.low, column.count, column.levels, column.meaning.sense
    is_first, is_varied = column.position == 0, count >= _FEW_ROWS and len(levels) >= _MOST * len(column.values)
    # A ranking counts the rows too. It is short, or follows what was ranked.
    may_count = is_first or sense not in (None, "quantity", "rank") or _in_years(column)
    # Measurements tie half as often as they differ by 1, so 20 neighbours and no tie is 1 chance in 20,000.
    is_issued = column.unique and int(np.sum(np.diff(levels) == 1)) >= _SOME_ROWS
    is_ranking = column.high <= count and not is_first and is_issued and column.is_related(_CLOSELY)
    # A study may begin in any week.
    may_fill = low == 1 or low >= _LONG or (low > 1 and sense in ("calendar", "occasion", "serial"))
    is_end = table.hints.headerless and column.position in (0, len(table.names) - 1)
    is_padded = column.position in table.text_cells.padded
    is_long_padded = is_padded and (is_first or column.cells.str.contains(".{4}").any())
    is_lone_code = is_end and column.has_few_values and not any(other.has_few_values for other in column.others)
    return {
        "counts_rows": is_varied and (may_count or (count >= _SOME_ROWS and low in (0, 1))) and column.counts_rows,
        "places": sense == "rank" and low == 1 and column.high <= count and (is_varied or _ranks_in_groups(column)),
        "issued": is_issued and not is_ranking,
        "padded": is_long_padded,
        # A wind's direction is written 090, and a minute 07.
        "padded_short": is_padded and not is_long_padded,
        "long": low >= _LONG and len(str(int(low))) == len(str(int(column.high))) and not _in_years(column),
        "leads_unnamed": is_end and is_first and is_varied and low >= 10 * _LONG and not column.is_related(_CLOSELY),
        "ends_unnamed": is_lone_code and low in (0, 1) and count >= _SOME_ROWS,
        "flat": may_fill and len(levels) >= max(_PLANNED_ROWS, _MOST * column.span) and min(_ends(column)) > _FULL,
        "years": _in_years(column),
        "recent_years": count >= _FEW_ROWS and column.within(_RECENT_YEARS),
        "yyyymmdd": column.within(_YYYYMMDD) and bool(np.all((levels // 100 % 100 <= 12) & (levels % 100 <= 31))),
        "stamps": count >= _FEW_ROWS and (any(map(column.within, CLOCKS)) or _are_day_numbers(column)),
        "cycle": _spans_its_cycle(column),
        # A yes or no is written 0 and 1, and may be fitted. A rare 2 among 1s is a count, as of a house's kitchens.
        "two_kinds": (low, column.high) == (1, 2) and count >= _SOME_ROWS and column.values.mean() >= 1 + _FEW,
        "planned": low in (0, 1) and count >= max(_PLANNED_ROWS, 2 * column.span) and _is_balanced(column),
        "mirrors_text": 2 < len(levels) <= len(column.values) / 2 and _mirrors_a_text(column),
    }


def of_circumstances(column: Column, leads: Pieces) -> Pieces:
    """What codes and measurements both show, but one of them more often."""
    name, width, alike = column.meaning, len(column.table.names), column.facts.ranges[column.low, column.high]
    # Z1 to Z9 may be numbered for want of names. Then a code among them has a range of its own.
    is_odd_one = column.low == 1 and column.has_few_values and alike == 1 and name.sense is None and width <= _WIDE
    is_occasion = name.sense in lexicon.OF_TIME and "quantity" not in name.besides and _varies_within_subjects(column)
    is_timed = is_occasion or name.sense == "date" or _in_years(column) or "ticks" in leads or "panel" in leads
    has_fractions = not column.whole and not is_timed
    # Occasions are few and small, or numbered one after another. Lengths of time leave gaps.
    is_many = column.low >= _LONG or len(column.levels) > min(_MOST_CODES, column.count / 2)
    is_length = is_many and len(column.levels) < _MOST * column.span
    return {
        "named_quantity": name.sense == "quantity",
        "mentions_quantity": name.sense != "quantity" and "quantity" in name.besides,
        "word_guessed": name.guessed,
        "numbered_set": column.is_numbered_in_a_set and not column.labels and not is_odd_one,
        "amid_many": is_amid_many(column),
        "labelled_steps": bool(column.labels) and _labels_are_steps(column),
        "first": column.position == 0 and (column.low, column.high) != (0, 1),
        "fractions": has_fractions,
        "continuous": has_fractions and len(column.levels),
        "duration": name.sense in lexicon.OF_TIME and is_length and not is_timed,
        # One negative value may stand for "unknown".
        "negative": np.count_nonzero(column.levels < 0) > 1,
        "yes_no": (column.low, column.high) == (0, 1) and not column.labels and column.off_centre > 0,
        "few_values": len(column.levels),
        "distinct": len(column.levels) / len(column.values),
        "varies_within": is_occasion,
        "shared_scale": alike * (column.span > 2 and not column.labels),
        "related": np.count_nonzero(column.correlations) / max(len(column.others), 1),
        "closely_related": column.correlations.max(initial=0),
    }


def of_spread(column: Column) -> Pieces:
    """How often each value is used, for a column of three or more whole numbers."""
    name, uses = column.meaning, column.uses
    # The first and last months or years of a study are often thin.
    is_dated = len(name.words) == 1 and name.sense in ("year", "calendar") and column.low > 1
    low_end, high_end = (1, 1) if is_dated else _ends(column)
    peaks = np.minimum(np.maximum.accumulate(uses), np.maximum.accumulate(uses[::-1])[::-1])
    is_lone = column.facts.ranges[column.low, column.high] < LEAST_IN_A_SET and not column.is_numbered_in_a_set
    may_turn = is_lone and column.low in (0, 1) and column.high <= _MOST_CODES and "quantity" not in name.senses
    # A stray value leaves a gap too, and so does rounding.
    repeated = column.levels[uses > 1]
    may_scatter = np.median(uses) >= _FEW_ROWS and np.any(repeated % 5)
    is_high = column.low != 1 and column.high > _MOST_CODES
    is_repeated_apart = np.median(uses) > 1 and len(uses) < _THIN * column.span
    return {
        "few_rows": math.log10(column.count),
        "too_high": name.sense == "trait" and is_high and not is_repeated_apart,
        "from_zero": column.low == 0 and high_end < _FULL,
        "from_one": column.low == 1,
        "rounded": not np.any(column.levels % 10),
        "scattered": len(repeated) / (np.ptp(repeated) + 1) if may_scatter else 1,
        "none_rare": uses.min() * (name.sense != "quantity"),
        "one_common": uses[int(column.low == 0) :].max() / uses.sum(),
        "falls_off": column.low == 0 and uses[0] > uses[1] > uses[2:].max() and high_end < _THIN,
        "thin_start": low_end,
        "thins_out": high_end,
        # What the counts lack of having a single peak, as a count's or a rating's do, beyond two standard errors.
        "dips": np.maximum(peaks - uses - 2 * np.sqrt(peaks + uses), 0).sum() / peaks.sum(),
        "turns": may_turn and _means_turn(column),
        "agrees": column.has_few_values and _likes_followed(column),
        "in_order": column.count >= _FEW_ROWS and _is_in_order(column),
    }


def is_amid_many(column: Column) -> bool:
    width = len(column.table.names)
    return width > _WIDE and _END < column.position < width - _END


def _varies_within_subjects(column: Column) -> bool:
    """Whether its values recur, and change among the rows of a subject, as times of measuring do."""
    half = len(column.values) / 2
    subjects = (other for other in column.facts.texts + column.others if other.meaning.sense in lexicon.OF_SUBJECTS)
    return 2 < column.kinds <= half and any(
        _FEW_ROWS <= other.kinds <= half and len(column.pairs_with(other)) >= 2 * other.kinds for other in subjects
    )


def _in_years(column: Column) -> bool:
    """A year that is unknown, or a rebuilding that never was, is often written as 0."""
    low = column.levels[1] if column.low == 0 and len(column.levels) > 2 else column.low
    return bool(_YEARS[0] <= low and column.high <= _YEARS[1])


def _spans_its_cycle(column: Column) -> bool:
    """A count per month thins out towards its top. The first or last day of a year may well be absent."""
    spans = [span for word in column.meaning.words for span in lexicon.CYCLES.get(word, ())]
    fits = any(column.within(span) and column.span > _NEARLY_ALL * (span[1] - span[0] + 1) for span in spans)
    return fits and min(_ends(column)) >= _THIN and not column.is_numbered_in_a_set


def _are_day_numbers(column: Column) -> bool:
    """Salaries lie in this range too, but spread more widely, and follow other columns."""
    if not column.within(_DAY_NUMBERS) or len(column.levels) <= 2:
        return False
    is_regular = bool(np.ptp(np.diff(column.levels)) <= _MOST_DAYS_UNEVEN)
    return is_regular or (column.span <= _MOST_DAYS_SPANNED and not column.is_related())


def _is_outline(column: Column) -> bool:
    """1, 2, 3, 3.1, 3.2, 4: each step goes to the next part of a number, or to the start of the next number."""
    number, part = np.divmod(np.round(column.levels * 10, 6), 10)
    follows = np.where(np.diff(number) == 0, np.diff(part) == 1, (np.diff(number) == 1) & np.isin(part[1:], (0, 1)))
    return len(number) >= _FEW_ROWS and column.unique and number[0] == 1 and bool(follows.all())


def _ranks_in_groups(column: Column) -> bool:
    """Places in a few contests repeat, and follow what was ranked."""
    return len(column.levels) >= max(_PLANNED_ROWS, len(column.values) / 3) and column.is_related()


def _is_balanced(column: Column) -> bool:
    """Whether each number is used more equally than by chance. A row or two may be lost, if there are several kinds."""
    if column.count > len(column.values):
        return not column.off_centre
    lost = min(2, column.uses.mean() / 10) if column.span > 2 else 0
    return len(column.levels) == column.span and bool(np.ptp(column.uses) <= lost)


def _ends(column: Column) -> list[float]:
    """The share of the values in the lowest and the highest quarter of the range, against what an even spread gives."""
    width = max(column.span // 4, 1)
    ends = (column.values < column.low + width, column.values > column.high - width)
    return [float(end.mean()) * column.span / width for end in ends]


def _mirrors_a_text(column: Column) -> bool:
    """The size of a country goes with its name too, but leaves most numbers unused."""
    could_be_codes = column.meaning.sense not in (None, "quantity") or len(column.levels) >= _FEW * column.span
    alike = (text for text in column.facts.texts if text.kinds == column.kinds)
    return could_be_codes and any(len(column.pairs_with(text)) == column.kinds for text in alike)


def _could_be_a_key(column: Column) -> bool:
    """Whether its values repeat, under a telling name or as many consecutive numbers that are all in use."""
    if column.meaning.sense not in (None, "quantity", "plain", "tail"):
        return 1 < len(column.levels) <= len(column.values) / 2
    is_dense = column.whole and not column.has_few_values and len(column.levels) >= _MOST * column.span
    return is_dense and len(column.levels) <= len(column.values) / 2 and min(_ends(column)) > _THIN


def _spans_a_panel(column: Column) -> bool:
    """Whether it and another column, as subject and visit, give each row a pair of its own, out of few possible."""
    rows = len(column.values)
    others = (other for other in column.facts.texts + column.others if rows <= other.kinds * column.kinds <= 3 * rows)
    return rows >= _SOME_ROWS and any(
        other.kinds <= rows / 2 and len(column.pairs_with(other)) == rows for other in others
    )


def _ticks(column: Column) -> bool:
    """Whether many values come in equal steps and equally often, as on a clock. Counters have their own evidence."""
    if column.off_centre > _FEW * (column.high - column.low) or len(column.levels) < _SOME_ROWS:
        return False
    steps = np.diff(column.levels)
    return bool(not column.counts_rows and np.ptp(steps) <= _UNEVEN * steps.mean() and np.ptp(column.uses) <= 1)


def _means_turn(column: Column) -> bool:
    """Whether another column is far higher, or far lower, at one value than at both of its neighbours."""
    # Against another column of codes, even a quantity turns.
    ranks = column.facts.ranks[[not other.has_few_values or other.span == 2 for other in column.facts.outer_columns]].T
    members = column.table.head.numbers[:, column.position] == column.levels[column.uses >= _FEW_ROWS, None]
    sizes = members.sum(axis=1, keepdims=True)
    steps = np.diff(members @ ranks * np.sqrt(len(ranks)) / sizes, axis=0)
    least = np.maximum(_LEAST_TURN, _LEAST_Z_OF_MEANS * np.sqrt(1 / sizes[1:] + 1 / sizes[:-1]))
    directions = np.sign(steps) * (np.abs(steps) > least)
    return bool(np.any(directions[1:] * directions[:-1] < 0))


def _likes_followed(column: Column) -> int:
    """With how many columns of the same answers it rises or falls, as the items of a scale do."""
    own = column.labels or (column.low, column.high)
    followed = (column.facts.outer_columns[slot] for slot in np.flatnonzero(column.correlations))
    return sum((other.labels or (other.low, other.high)) == own for other in followed)


def _labels_are_steps(column: Column) -> bool:
    """Any two questions may be answered yes or no, but three are a questionnaire. Steps agree in any language."""
    if len(column.labels) <= 2:
        return list(column.table.hints.value_labels.values()).count(column.labels) >= LEAST_IN_A_SET
    alike = (other for other in column.facts.outer_columns if other.labels == column.labels)
    is_worded = lexicon.ORDERED_ANSWERS.search(" ".join(column.labels.values()))
    return bool(is_worded) or any(map(_likes_followed, alike))


def _is_in_order(column: Column) -> bool:
    """Whether it rises, though a list may start again for each of a few groups, or counts 1,2,3,1,2,1,2,3,4."""
    steps, restarts = np.diff(column.values), column.values[1:] == column.low
    counts_up = np.all((steps == 1) | restarts) and np.mean(steps == 1) >= 1 / 2
    return bool(counts_up or np.count_nonzero(steps > 0) >= _NEARLY_ALL * np.count_nonzero(steps))
