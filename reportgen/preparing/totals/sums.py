"""Recognise rows and columns that only add up the others."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np
import polars as pl

from reportgen.arrays import Flags, Floats, Ints
from reportgen.preparing.totals.subset_sums import closes_to_100, nested_sums, sums_a_subset
from reportgen.roles import lexicon
from reportgen.roles.decisions import DropReason
from reportgen.table.table import Chunk, Table

Summing = Literal["total", "average"]

# Up to this many lines, each is tried as a total. Beyond, only the likely ones are.
_ALL_TRIED = 300
_CROSS_SAMPLE, _WIDE_SAMPLE = 200, 24
# More columns than this with such a word in their names are measures that are called so.
_MOST_NAMED = 20
# More rows than this with such a word in their names are a family of things that are called so.
_MOST_UNPROVEN = 3
# A sum of even two rows is about twice a typical one.
_LEAST_TOTAL_RATIO = 1.8
# "Not at all" is an answer, and "we lost it all" a sentence.
_ALL_IN_PASSING = r"(?i)(\bat|\w\s+\w+)\s+all\b"
_SUMMARY = f"{lexicon.TOTAL}|{lexicon.AVERAGE}|{lexicon.STATISTIC}"
_TELLING = f"{_SUMMARY}|{lexicon.SUMMARY_LIKE}"


def total_columns(table: Table, columns: Sequence[int], chosen: set[int]) -> dict[int, Summing]:
    """The columns among `columns` that are a "total" or an "average" of others. The `chosen` are never one."""
    lines = _sampled(table, columns)
    lines = lines[:, np.count_nonzero(~np.isnan(lines), axis=0) > len(columns) / 2]
    if lines.shape[1] < 3:
        return {}
    names = pl.Series([table.names[column] for column in columns], dtype=pl.String)
    tried = np.full(len(columns), len(columns) <= _ALL_TRIED) | names.str.contains(_SUMMARY).to_numpy()
    tried[[0, -1, np.abs(np.nan_to_num(lines)).sum(axis=1).argmax()]] = True
    tried &= ~np.isin(columns, list(chosen))
    says_total, says_average = (names.str.contains(words).to_numpy() for words in (lexicon.TOTAL, lexicon.AVERAGE))
    nested = nested_sums(lines, names.to_list())
    found = _summaries(lines, np.ones(len(columns)), names, tried, agreement=0.9)
    if nested is not None:
        # Without a name, a column's place counts only where the rows are too few to find its parts anywhere.
        found = {line: kind for line, kind in found.items() if says_total[line] or says_average[line]}
    for line in nested or ():
        if tried[line]:
            found.setdefault(line, "total")
    for line in np.flatnonzero(tried & (says_total | says_average))[:_MOST_NAMED].tolist():
        if line in found:
            continue
        # Means of the same columns repeat each other, which would hide their parts.
        others = np.delete(lines, [line, *found, *np.flatnonzero(says_average & says_average[line])], axis=0)
        slack = _last_place(lines[line, :, None])[0] / 2 if says_average[line] else None
        if sums_a_subset(lines[line], others, slack):
            found[line] = "average" if says_average[line] else "total"
        elif says_total[line] and closes_to_100(lines[line], others):
            found[line] = "total"
    return {columns[line]: kind for line, kind in found.items()}


def _sampled(table: Table, columns: Sequence[int]) -> Floats:
    """Some rows of each column. Of a table that is at hand, the same ones however it is sorted."""
    is_narrow = len(columns) <= _ALL_TRIED
    spread = np.unique(np.linspace(0, len(table) - 1, _CROSS_SAMPLE if is_narrow else _WIDE_SAMPLE).astype(int))
    if not is_narrow or len(table.head) < len(table):
        return table.take(spread).numbers.T[columns]
    lines = table.head.numbers.T[columns]
    by_name = np.argsort([table.names[column].casefold() for column in columns])
    return lines[:, np.lexsort(lines[by_name])[spread]]


def total_rows(table: Table, columns: Sequence[int], naming: Sequence[int]) -> tuple[dict[int, DropReason], Ints]:
    """The rows that sum up others, and the rows that are named like a total without being one.

    `naming` lists the columns in which a word such as "Total" may stand.
    """
    columns = list(columns)[:: max(1, len(columns) // _CROSS_SAMPLE)]
    condense = partial(_condense, columns=columns, naming=naming, highest=table.profile.high, rows=len(table))
    positions, lines, sizes, titles, tried = table.reduce(condense, _Condensed.merge, "Looking for totals")
    found: dict[int, DropReason] = {**_summaries(lines, sizes, titles, tried, agreement=0.5)}
    found = _without_lucky_matches(found, titles)
    if found or len(table) <= _ALL_TRIED:
        found |= _statistic_rows(lines, titles, found)
    found |= _towering(lines, sizes, titles, found)
    unproven = [line for line in _named_like_totals(lines, sizes, titles) if line not in found]
    if len(unproven) > _MOST_UNPROVEN:
        unproven = []
    return {int(positions[line]): kind for line, kind in found.items()}, positions[unproven]


def _without_lucky_matches(found: dict[int, DropReason], titles: pl.Series) -> dict[int, DropReason]:
    """Words that head many rows are an answer, such as "not at all", if few of those add up or many stand together."""
    names = titles.to_list()
    uses, proven = Counter(names), Counter(names[line] for line in found)
    together = Counter(name for name, following in pairwise(names) if name == following)
    common = [name for name in proven if name and uses[name] > _MOST_UNPROVEN]
    lucky = {name for name in common if 2 * proven[name] < uses[name] or together[name] > _MOST_UNPROVEN}
    return {line: kind for line, kind in found.items() if names[line] not in lucky}


def _named_like_totals(lines: Floats, sizes: Ints, titles: pl.Series) -> list[int]:
    """A bare "Total" is suspect. "Total North" is only if it is large too, as "Total Raisin Bran" is not."""
    bare = titles.str.contains(lexicon.BARE_SUMMARY).to_numpy()
    worded = titles.str.contains(lexicon.SUMMARY_LIKE).to_numpy()
    typical = np.abs(np.nan_to_num(lines)) / sizes[:, None]
    large = np.mean(typical > _LEAST_TOTAL_RATIO * np.median(typical, axis=0), axis=1) > 1 / 2
    return np.flatnonzero(bare | (worded & large)).tolist()


class _Condensed(NamedTuple):
    """A table in which each likely total is a line of its own, and each run of other rows is one line of sums."""

    positions: Ints
    lines: Floats
    sizes: Ints
    titles: pl.Series
    tried: Flags

    def merge(self, other: "_Condensed") -> "_Condensed":
        return _Condensed(
            np.append(self.positions, other.positions),
            np.vstack([self.lines, other.lines]),
            np.append(self.sizes, other.sizes),
            pl.concat([self.titles, other.titles]),
            np.append(self.tried, other.tried),
        )


def _condense(chunk: Chunk, columns: list[int], naming: Sequence[int], highest: Floats, rows: int) -> _Condensed:
    texts = [chunk.texts[column] for column in naming if column in chunk.texts]
    texts = [cells.str.replace_all(_ALL_IN_PASSING, "$1") for cells in texts if cells.str.contains(_TELLING).any()]
    named = [cells.str.contains(_TELLING).fill_null(False).to_numpy() for cells in texts]
    positions = chunk.start + np.arange(len(chunk))
    likely = (positions < 2) | (positions >= rows - 3) | (rows <= _ALL_TRIED)
    for flags in named:
        likely |= flags & (np.count_nonzero(flags) <= _ALL_TRIED)
    for column in columns[:3]:
        likely[np.flatnonzero(chunk.numbers[:, column] == highest[column])[:1]] = True
    cuts = np.flatnonzero(likely | np.concatenate([[True], likely[:-1]]))
    few = len(columns) < chunk.numbers.shape[1] / 2
    block = np.add.reduceat(chunk.numbers.T[columns] if few else chunk.numbers.T, cuts, axis=1)
    block = block if few else block[columns]
    if np.isnan(block).any():
        block = np.add.reduceat(np.nan_to_num(chunk.numbers.T[columns]), cuts, axis=1)
        block[:, likely[cuts]] = chunk.numbers[cuts[likely[cuts]]].T[columns]
    titles = [
        next((cells[cut] for cells, flags in zip(texts, named, strict=True) if flags[cut] and likely[cut]), "")
        for cut in cuts.tolist()
    ]
    sizes = np.diff(cuts, append=len(chunk))
    return _Condensed(positions[cuts], block.T, sizes, pl.Series(titles, dtype=pl.String), likely[cuts])


def _towering(
    lines: Floats, sizes: Floats | Ints, names: pl.Series, found: dict[int, DropReason]
) -> dict[int, DropReason]:
    """A total that counts rows which the file omits: it towers over the rest, and is named so or near their sum."""
    rest = np.setdiff1d(np.arange(len(lines)), list(found), assume_unique=True)
    typical = np.abs(np.nan_to_num(lines[rest])) / sizes[rest, None]
    if len(rest) < 4:
        return {}
    top = int(np.bincount(typical.argmax(axis=0)).argmax())
    line, others = int(rest[top]), np.delete(rest, top)
    towers = np.mean(typical[top] > 1.5 * np.delete(typical, top, axis=0).max(axis=0)) > 0.6
    near = np.abs(np.nansum(lines[others], axis=0) - lines[line]) < 0.06 * np.abs(lines[line])
    named = names.str.contains(lexicon.TOTAL)[line]
    adds_up = sizes[others].sum() >= 8 and near.mean() > 0.7 and near.sum() >= 3
    return {line: "total"} if sizes[line] == 1 and towers and (named or adds_up) else {}


def _summaries(
    lines: Floats, sizes: Floats | Ints, names: pl.Series, tried: Flags, agreement: float
) -> dict[int, Summing]:
    """The lines that equal the sum or mean of all other lines, or of a run next to them.

    A line may stand for `sizes` lines, as their sum. It must match in `agreement` of its cells: a totals row often
    holds something else under columns of rates.
    """
    says_average = names.str.contains(lexicon.AVERAGE).to_numpy()
    named = names.str.contains(lexicon.TOTAL).to_numpy() | says_average
    filled = np.nan_to_num(lines)
    parts = np.column_stack([sizes, (filled != 0).any(axis=1) * sizes, filled])
    step = _last_place(lines[tried])
    found: dict[int, Summing] = {}

    def search(ignored: Flags) -> None:
        counted = ~ignored
        counted[list(found)] = False
        running = np.vstack([np.zeros(parts.shape[1]), np.cumsum(parts * counted[:, None], axis=0)])
        for line in _shortlist(lines, running, tried, named):
            if line not in found and _is_summary(line, lines[line], running, step, named[line], agreement):
                found[line] = "average" if says_average[line] else "total"

    # Subtotals must be left out of a grand total: first go by their names, then by what has been found.
    suspects = names.str.contains(_SUMMARY).to_numpy() & tried
    search(suspects)
    if found and suspects.any():
        search(suspects)
    if found or suspects.any():
        search(np.zeros(len(lines), bool))
    return found


def _shortlist(lines: Floats, running: Floats, tried: Flags, named: Flags) -> list[int]:
    """Named lines, and those that match some run in one of a few cells. This spares most lines the full test."""
    candidates = np.flatnonzero(tried)
    hits = np.zeros(len(candidates))
    probes = set(np.linspace(0, lines.shape[1] - 1, 4).astype(int).tolist())
    for probe in probes:
        own, sums = lines[candidates, probe], running[:, 2 + probe]
        ordered = np.sort(sums)
        slack = 1.1e-3 * np.abs(own)
        hit = ~(np.abs(own) > 0) | (np.abs(sums[-1] - 2 * own) <= slack)
        for target in (sums[candidates] - own, sums[candidates + 1] + own):
            hit |= np.searchsorted(ordered, target - slack) < np.searchsorted(ordered, target + slack, side="right")
        hits += hit
    shortlist: list[int] = candidates[named[candidates] | (hits >= len(probes) / 2)].tolist()
    return shortlist


def _is_summary(line: int, own: Floats, running: Floats, step: Floats, named: bool, agreement: float) -> bool:
    present = np.flatnonzero(~np.isnan(own) & (own != 0))
    if len(present) < (1 if named else 2):
        return False

    def runs(cells: Ints) -> Floats:
        """The sums of all other lines, of each run that ends just before this one, and of each that starts after."""
        wanted = np.concatenate([[0, 1], 2 + cells])
        before, after = running[line, wanted], running[line + 1, wanted]
        earlier, later = running[max(0, line - _ALL_TRIED) : line], running[line + 2 : line + _ALL_TRIED]
        return np.vstack([running[-1, wanted] - after + before, before - earlier[:, wanted], later[:, wanted] - after])

    for cells in (present[:12], present):
        sums = runs(cells)
        close = _agrees(own[cells], sums, step[cells], named) & (sums[:, 1:2] >= (2 if named else 3))
        if close.mean(axis=1).max() < agreement - 0.1:
            return False
    # Small whole numbers add up by luck, so a line must match in enough digits to rule that out.
    places = np.maximum(step[present], np.all(own[present] % 1 == 0))
    digits = close @ np.log10(np.clip(np.abs(own[present]) / places, 1, 1000))
    share = close.mean(axis=1)
    if named:
        return bool((share[0] >= agreement and digits[0] > 0) or np.any((share >= max(agreement, 0.7)) & (digits >= 3)))
    return bool((share[0] >= max(agreement, 0.6) and digits[0] >= 4) or np.any((share >= 0.9) & (digits >= 10)))


def _agrees(own: Floats, runs: Floats, step: Floats, named: bool) -> Flags:
    """Which cells match each run's sum. A run begins with its number of lines, and of lines that are not all zero."""
    sizes, sums = np.maximum(runs[:, :1], 1), runs[:, 2:]
    if not named:
        # Rounded parts miss their rounded sum a little, but an unnamed line gets no benefit of the doubt.
        return np.abs(own - sums) <= np.minimum(step * np.sqrt(sizes), 1e-3 * np.abs(own)) + 1e-9 * np.abs(own)
    as_sum = np.abs(own - sums) <= np.minimum(step * np.sqrt(sizes), 0.1 * np.abs(own)) + 0.01 * np.abs(own)
    as_mean = np.abs(own - sums / sizes) <= np.minimum(0.75 * step, np.abs(own) / 4) + 1e-9 * np.abs(own)
    matches: Flags = as_sum | as_mean
    return matches


def _last_place(lines: Floats) -> Floats:
    """The finest decimal place in use at each position across the lines."""
    values = np.nan_to_num(lines[:_ALL_TRIED])
    step = np.full(values.shape[1], 1e-6)
    for places in range(5, -1, -1):
        scaled = values * 10.0**places
        step[(np.abs(scaled - np.rint(scaled)) < 1e-6).all(axis=0)] = 10.0**-places
    return step


def _statistic_rows(lines: Floats, names: pl.Series, found: dict[int, DropReason]) -> dict[int, DropReason]:
    """Rows such as "Max" and "SD": they stand beside a proven total or average, or prove themselves."""
    named = np.flatnonzero(names.str.contains(lexicon.STATISTIC).to_numpy()).tolist()
    if not named:
        return {}
    data = np.nan_to_num(np.delete(lines, [*named, *found], axis=0))
    if len(data) < 2:
        return {}
    statistics = np.array(
        [
            data.min(axis=0),
            data.max(axis=0),
            np.median(data, axis=0),
            data.std(axis=0, ddof=1),
            np.full(data.shape[1], len(data)),
        ]
    )
    # A table has one "Max". Many rows called "Q1" are a quarter or a question, and one column matches by luck.
    once = names.is_unique().to_numpy() & (lines.shape[1] > 1)
    matching = [line for line in named if np.isclose(statistics, lines[line], rtol=0.01).mean(axis=1).max() > 0.7]
    proven = [line for line in matching if once[line]]
    for line in [*named, *reversed(named)]:
        if {line - 1, line + 1} & {*proven, *found}:
            proven.append(line)
    return dict.fromkeys(proven, "statistic")
