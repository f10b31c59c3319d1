"""The pieces of evidence on whether a column of numbers is a measurement.

Each has a weight in `weights.txt` and a sentence in `templates/notes/evidence.j2`, under its name here.
"""

import numpy as np

from reportgen.roles import lexicon
from reportgen.roles.columns import LEAST_IN_A_SET, Column
from reportgen.roles.levels import MOST_LEVELS

Pieces = dict[str, object]

_YEARS, _RECENT_YEARS, _YYYYMMDD = (1700, 2100), (1900, 2035), (19000101, 21001231)
# Spreadsheets count days from 1900: these are 2000 to 2034. Clocks count seconds or milliseconds: 2001 to 2033.
_DAY_NUMBERS, CLOCKS = (36_526, 49_000), ((10**9, 2 * 10**9), (10**12, 2 * 10**12))
# Days come in steps as even as months are, or lie within ten years.
_MOST_DAYS_UNEVEN, _MOST_DAYS_SPANNED = 3, 3653
# Steps are equal if they differ by no more than this share, as rounded twelfths of a year do.
_UNEVEN = 0.15
# Fewer values than these have any shape by luck.
_FEW_ROWS, _PLANNED_ROWS, _SOME_ROWS = 8, 12, 20
_FEW_CLASSES, _FEW, _MOST, _NEARLY_ALL = 5, 0.05, 0.75, 0.9
# An end of a range is thin, or full, with under or over this much of what an even spread would put there.
_THIN, _FULL = 0.4, 0.7
# Numbers from this size on are too long to be alike in length, or padded with zeros, by accident.
_LONG = 1000
# A dip in the counts is this many standard errors deep, and falls to this share of the lower peak beside it.
_LEAST_Z_OF_COUNTS, _MOST_SHARE_OF_PEAK = 3, 0.65
# Many columns are searched for a turn in their means, so it must be surer. It is also large, in standard deviations.
_LEAST_Z_OF_MEANS, _LEAST_TURN = 4, 0.5
# Marks and counts run from 0 through more values than this. Codes for classes hardly do.
_MOST_CODES_FROM_ZERO = 12
# A table this wide holds genes or channels, and describes its rows within so many columns of its ends.
_WIDE, _END = 200, 10
# Names of things that are measured as often as they are numbered. No code for one has many different fractions.
_LOOSE = ("class", "trait", "subject", "unit")


def of_name(column: Column) -> Pieces:
    """Mostly what a name or a file says. Only these are sought among fractions, and in the midst of a wide table."""
    # Counts at "Site 1" to "Site 8" are no sites.
    is_listed = column.meaning.sense not in ("identifier", "date") and column.is_numbered_in_a_set
    sense = "quantity" if is_listed else column.meaning.sense
    besides = frozenset() if sense == "quantity" else column.meaning.besides
    return {
        f"named_{sense}": sense not in (None, "quantity", "plain", "tail"),
        "numbers_a_thing": sense == "serial" and besides & {"subject", "unit"},
        "numbers_a_time": sense == "serial" and besides & {"occasion", "calendar"},
        "mentions_class": besides & {"class", "identifier"},
        "mentions_time": besides & {"year", "date", "calendar"},
        "unnamed_first": column.position == 0 and 0 in column.table.unnamed,
        "labelled": column.labels,
        "outline": column.position == 0 and not column.whole and _is_outline(column),
    }


def of_layout(column: Column) -> Pieces:
    """What places the rows in a study, in whole numbers or in fractions."""
    is_key, is_named_time = _could_be_a_key(column), column.meaning.sense in lexicon.OF_TIME
    is_dated = is_named_time or _ticks(column) or (column.count >= _SOME_ROWS and column.within(_RECENT_YEARS))
    return {
        "panel": is_key and _spans_a_panel(column),
        "fixes_another": is_key and column.whole and _fixes_another(column),
        "ticks": _ticks(column),
        "year_fractions": not column.whole and _in_years(column) and is_dated,
    }


def of_values(column: Column) -> Pieces:
    """What whole numbers say by themselves, in any order."""
    table, low, count, levels, sense = column.table, column.low, column.count, column.levels, column.meaning.sense
    is_first, is_varied = column.position == 0, count >= _FEW_ROWS and len(levels) >= _MOST * len(column.values)
    # A ranking counts the rows too. It is short, or follows what was ranked.
    may_count = is_first or sense not in (None, "quantity", "rank") or _in_years(column)
    is_of_one_length = low >= _LONG and len(str(int(low))) == len(str(int(column.high)))
    # Amounts of one length seldom crowd within a tenth of their size, or fill that length. Years have their own piece.
    is_like_amounts = 1.1 * low < column.high <= 5 * low or _in_years(column)
    # Measurements tie half as often as they differ by 1, so 20 neighbours and no tie is 1 chance in 20,000.
    is_issued = column.unique and np.count_nonzero(np.diff(levels) == 1) >= _SOME_ROWS
    is_ranking = column.high <= count and not is_first and is_issued and column.is_closely_related
    # A study may begin in any week.
    may_fill = low == 1 or low >= _LONG or (low > 1 and sense in ("calendar", "occasion", "serial"))
    is_round = not np.any(levels % 5)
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
        "long": is_of_one_length and (sense in ("serial", "subject", "unit") or not is_like_amounts),
        "leads_unnamed": is_end and is_first and is_varied and low >= 10 * _LONG and not column.is_closely_related,
        "ends_unnamed": is_lone_code and low in (0, 1) and count >= _SOME_ROWS,
        "flat": may_fill and len(levels) >= max(_PLANNED_ROWS, _MOST * column.span) and min(_ends(column)) > _FULL,
        "years": _in_years(column),
        "recent_years": count >= _FEW_ROWS and column.within(_RECENT_YEARS),
        "yyyymmdd": column.within(_YYYYMMDD) and np.all((levels // 100 % 100 <= 12) & (levels % 100 <= 31)),
        "stamps": count >= _FEW_ROWS and (any(map(column.within, CLOCKS)) or _are_day_numbers(column)),
        "cycle": _spans_its_cycle(column),
        "few_codes": _are_few_codes(column),
        # A yes or no is written 0 and 1, and may be fitted. A rare 2 among 1s is a count, as of a house's kitchens.
        "two_kinds": (low, column.high) == (1, 2) and count >= _SOME_ROWS and np.mean(column.values == 2) >= _FEW,
        "planned": low in (0, 1) and count >= max(_PLANNED_ROWS, 2 * column.span) and _is_balanced(column),
        "mirrors_text": 2 < len(levels) <= len(column.values) / 2 and _mirrors_a_text(column),
        "in_order": count >= _FEW_ROWS and len(levels) > 2 and _is_in_order(column),
        "scattered": 2 < len(levels) <= min(MOST_LEVELS, count / _PLANNED_ROWS, _THIN * column.span) and not is_round,
    }


def of_suspect(column: Column, is_laid_out: bool) -> Pieces:
    """Sought only in a column that one of the above has brought under suspicion."""
    low, high, name, width = column.low, column.high, column.meaning, len(column.table.names)
    few_codes, few_values = column.whole and _are_few_codes(column), column.has_few_values
    on_its_scale = column.facts.ranges[low, high] if column.span > 2 else LEAST_IN_A_SET
    is_timed = _in_years(column) or _spans_its_cycle(column) or (name.sense in lexicon.OF_TIME and is_laid_out)
    # Occasions are few, or numbered one after another. Lengths of time leave gaps, or are named like "age_yr".
    is_length = "quantity" in name.senses or not (few_values or len(column.levels) >= _MOST * column.span)
    # Codes from 0 use their highest value about as much as the others.
    is_count = low == 0 and column.span > 2 and (not few_values or column.uses[-1] < _FULL * column.uses.mean())
    # Z1 to Z9 may be numbered for want of names. Then a code among them has a range of its own.
    is_odd_one = low == 1 and few_values and on_its_scale == 1 and name.sense is None and width <= _WIDE
    # A few named classes are seldom equally common.
    may_thin = name.sense not in ("class", "trait", "occasion") or name.guessed or column.span > _FEW_CLASSES
    is_bell = column.whole and column.span > _FEW_CLASSES and max(_ends(column)) < _FULL and not is_timed
    repeats = name.sense in ("subject", "unit", "trait", "serial") and column.whole and _repeats_as_subjects(column)
    return {
        "first": column.position == 0 and (low, high) != (0, 1),
        "from_one": column.whole and low == 1 and on_its_scale <= LEAST_IN_A_SET and not is_bell,
        "repeats": repeats and not is_bell,
        "dips": few_codes and _counts_dip(column),
        "turns": few_codes and _means_turn(column),
        "named_quantity": name.sense == "quantity",
        "mentions_quantity": name.sense != "quantity" and "quantity" in name.besides,
        "word_guessed": name.guessed,
        "numbered_set": column.is_numbered_in_a_set and not column.labels and not is_odd_one,
        "amid_many": width > _WIDE and _END < column.position < width - _END,
        "fractions": not column.whole and not is_timed and name.sense != "date",
        "continuous": not column.whole and not is_timed and len(column.levels) >= _SOME_ROWS and name.sense in _LOOSE,
        # One negative value may stand for "unknown", and times may lie before a start.
        "negative": np.count_nonzero(column.levels < 0) > 1 and name.sense not in lexicon.OF_TIME,
        "yes_no": (low, high) == (0, 1) and not column.labels,
        "too_high": name.sense in ("class", "trait") and low != 1 and high > _most_codes(column) and not repeats,
        "duration": name.sense in ("occasion", "calendar", "year") and is_length and not is_timed,
        "from_zero": is_count and may_thin and not is_timed and not column.counts_rows,
        "thins_out": may_thin and _thins_out(column),
        "bell": is_bell,
        "rounded": len(column.levels) > 2 and not np.any(column.levels % 10) and not is_timed,
        "shared_scale": on_its_scale > LEAST_IN_A_SET and not column.labels,
        "related": column.is_related,
        "closely_related": column.is_closely_related,
        "agrees": few_values and on_its_scale > 1 and column.span > 2 and _agrees_with_its_like(column),
        "labelled_steps": column.labels and _labels_are_steps(column),
    }


def _in_years(column: Column) -> bool:
    """A year that is unknown, or a rebuilding that never was, is often written as 0."""
    low = column.levels[1] if column.low == 0 and len(column.levels) > 2 else column.low
    return bool(_YEARS[0] <= low and column.high <= _YEARS[1])


def _spans_its_cycle(column: Column) -> bool:
    """A count per month thins out towards its top. The first or last day of a year may well be absent."""
    spans = [span for word in column.meaning.words for span in lexicon.CYCLES.get(word, ())]
    fits = any(column.within(span) and column.span > _NEARLY_ALL * (span[1] - span[0] + 1) for span in spans)
    return fits and column.whole and not _thins_out(column) and not column.is_numbered_in_a_set


def _are_day_numbers(column: Column) -> bool:
    """Salaries lie in this range too, but spread more widely, and follow other columns."""
    if not column.within(_DAY_NUMBERS) or len(column.levels) <= 2:
        return False
    is_regular = bool(np.ptp(np.diff(column.levels)) <= _MOST_DAYS_UNEVEN)
    return is_regular or (column.span <= _MOST_DAYS_SPANNED and not column.is_related)


def _is_outline(column: Column) -> bool:
    """1, 2, 3, 3.1, 3.2, 4: each step goes to the next part of a number, or to the start of the next number."""
    number, part = np.divmod(np.round(column.levels * 10, 6), 10)
    follows = np.where(np.diff(number) == 0, np.diff(part) == 1, (np.diff(number) == 1) & np.isin(part[1:], (0, 1)))
    return len(number) >= _FEW_ROWS and column.unique and number[0] == 1 and bool(follows.all())


def _ranks_in_groups(column: Column) -> bool:
    """Places in a few contests repeat, and follow what was ranked."""
    return len(column.levels) >= max(_PLANNED_ROWS, len(column.values) / 3) and column.is_related


def _is_balanced(column: Column) -> bool:
    """Whether each number is used more equally than by chance. A row or two may be lost, if there are several kinds."""
    if column.count > len(column.values):
        return column.is_centred
    lost = min(2, column.uses.mean() / 10) if column.span > 2 else 0
    return len(column.levels) == column.span and bool(np.ptp(column.uses) <= lost)


def _ends(column: Column) -> list[float]:
    """The share of the values in the lowest and the highest quarter of the range, against what an even spread gives."""
    width = max(column.span // 4, 1)
    ends = (column.values < column.low + width, column.values > column.high - width)
    return [float(end.mean()) * column.span / width for end in ends]


def _thins_out(column: Column) -> bool:
    """Of three classes from 1, the last is often rare."""
    return column.whole and len(column.levels) > (2 if column.low == 0 else 3) and _ends(column)[1] < _THIN


def _most_codes(column: Column) -> int:
    return _MOST_CODES_FROM_ZERO if column.low == 0 else MOST_LEVELS


def _are_few_codes(column: Column) -> bool:
    return column.low in (0, 1) and 2 < column.span <= min(_most_codes(column), column.count / 3)


def _repeats_as_subjects(column: Column) -> bool:
    """Subjects are numbered from 1, or far apart. A count of them has a 0, thins out, or follows the row's size."""
    is_many = not column.has_few_values and (column.low == 1 or len(column.levels) < _THIN * column.span)
    is_few = column.meaning.sense in ("subject", "unit") and column.low > 0 and not _thins_out(column)
    return (is_many or is_few) and bool(np.median(column.uses) > 1) and not column.is_closely_related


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


def _fixes_another(column: Column) -> bool:
    """Whether rows that share a value share another too, as a subject's do its sex. Age bands merely follow age."""
    for other in column.facts.texts + column.others if column.kinds > _PLANNED_ROWS else ():
        # A column that is nearly constant is fixed by anything.
        if other.kinds < column.kinds and np.bincount(other.codes).max() < _MOST * len(other.codes):
            by_value = np.zeros(column.kinds + 1, int)
            by_value[column.codes] = other.codes
            is_fixed = np.all((by_value[column.codes] == other.codes) | (column.codes == 0))
            if is_fixed and np.count_nonzero(np.diff(by_value)) > 2 * other.kinds:
                return True
    return False


def _ticks(column: Column) -> bool:
    """Whether many values come in equal steps and equally often, as on a clock. Counters have their own evidence."""
    middle = column.table.profile.total[column.position] / column.count
    if (
        abs(middle - (column.low + column.high) / 2) > _FEW * (column.high - column.low)
        or len(column.levels) < _SOME_ROWS
    ):
        return False
    steps = np.diff(column.levels)
    return bool(not column.counts_rows and np.ptp(steps) <= _UNEVEN * steps.mean() and np.ptp(column.uses) <= 1)


def _counts_dip(column: Column) -> bool:
    """Whether a value is much rarer than one below it and one above it. A count or a rating has a single peak."""
    uses = column.uses
    peaks = np.minimum(np.maximum.accumulate(uses), np.maximum.accumulate(uses[::-1])[::-1])
    deep = peaks - uses > _LEAST_Z_OF_COUNTS * np.sqrt(peaks + uses)
    return bool(np.any(deep & (uses <= _MOST_SHARE_OF_PEAK * peaks)))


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


def _agrees_with_its_like(column: Column) -> bool:
    """Whether it rises or falls with a column of the same answers, as the items of a scale do."""
    own = column.labels or (column.low, column.high)
    followed = (column.facts.outer_columns[slot] for slot in np.flatnonzero(column.correlations))
    return any((other.labels or (other.low, other.high)) == own for other in followed)


def _labels_are_steps(column: Column) -> bool:
    """Any two questions may be answered yes or no, but three are a questionnaire. Steps agree in any language."""
    if len(column.labels) <= 2:
        return list(column.table.hints.value_labels.values()).count(column.labels) >= LEAST_IN_A_SET
    alike = (other for other in column.facts.outer_columns if other.labels == column.labels)
    is_worded = lexicon.ORDERED_ANSWERS.search(" ".join(column.labels.values()))
    return bool(is_worded) or any(map(_agrees_with_its_like, alike))


def _is_in_order(column: Column) -> bool:
    """Whether it rises, though a list may start again for each of a few groups, or counts 1,2,3,1,2,1,2,3,4."""
    steps, restarts = column.steps, column.values[1:] == column.low
    counts_up = np.all((steps == 1) | restarts) and np.mean(steps == 1) >= 1 / 2
    return bool(counts_up or np.count_nonzero(steps > 0) >= _NEARLY_ALL * np.count_nonzero(steps))
