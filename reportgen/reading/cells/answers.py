"""Find the columns that hold answers in words, and give each step of their scale a score."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from reportgen.reading.cells import answer_words
from reportgen.reading.cells.answer_words import RISING, folded, is_non_answer
from reportgen.reading.cells.column_texts import ColumnTexts

# One or two graded columns describe the rows, and are better shown as groups. More are a questionnaire.
_LEAST_ITEMS = 3
# The longest scales have eleven steps. Slips of spelling and non-answers add some texts.
_MOST_TEXTS = 30
# Texts that are not on the scale are slips only while they are this rare, or less so if none repeats.
_MOST_UNKNOWN = 0.02
_MOST_ONE_OFFS = 0.1
# With this many answers, a step that nobody chose in the middle of a scale was not offered.
_ANSWERS_THAT_SHOW_A_SCALE = 100


class _Item(NamedTuple):
    column: ColumnTexts
    ranks: frozenset[int]


def score_answers(columns: Sequence[ColumnTexts]) -> dict[int, tuple[str, Mapping[int, float]]]:
    """For each column of answers by position, its scale's name and the score of each rank."""
    fitting = {column.position: _scales_of(column) for column in columns}
    # An item that was only ever answered "Never" or "Neutral" is on the scale that the others use.
    popularity = Counter(scale for scales in fitting.values() for scale in scales)
    batteries: dict[tuple[str, bool], list[_Item]] = defaultdict(list)
    for column in columns:
        if scales := fitting[column.position]:
            scale = max(scales, key=popularity.__getitem__)
            batteries[scale, column.numbers > 0].append(_Item(column, scales[scale]))
    scored: dict[int, tuple[str, Mapping[int, float]]] = {}
    for (scale, among_numbers), items in batteries.items():
        ranks = frozenset(rank for item in items for rank in item.ranks)
        # The same word throughout, such as "OK" or "True", shows no scale. Two opposites alone, such as true and
        # false or positive and negative, are categories. Agreement is not.
        if len(ranks) > (1 if scale == "agree" or among_numbers else 2):
            steps = _mirrored(ranks)
            for item in items:
                scores = _label_the_ends(steps, items) if among_numbers else _number_the_steps(steps, item, items)
                if scores:
                    scored[item.column.position] = (scale, scores)
    if len(scored) >= _LEAST_ITEMS:
        return scored
    return {
        column.position: scored[column.position] for column in columns if column.numbers and column.position in scored
    }


def _scales_of(column: ColumnTexts) -> dict[str, frozenset[int]]:
    """The scales that have the column's words, each with the ranks that the column uses."""
    if column.texts.height > _MOST_TEXTS:
        return {}
    answers: Counter[str] = Counter()
    for row in column.rows:
        text = row["text"]
        # "None" was taken for a gap, but is the lowest step of some scales.
        if (row["is_word"] and not is_non_answer(text)) or folded(text) == "none":
            answers[folded(text)] += row["count"]
    found = {}
    for name, ranks in answer_words.scales().items():
        known = answers.keys() & ranks.keys()
        if known and _are_slips([answers[text] for text in answers.keys() - known], answers.total()):
            found[name] = frozenset(ranks[text] for text in known)
    return found


def _are_slips(counts: Sequence[int], answers: int) -> bool:
    """Whether the texts that are not on a scale, with these `counts`, are too rare to be steps of it."""
    return sum(counts) <= (_MOST_UNKNOWN if max(counts, default=0) > 1 else _MOST_ONE_OFFS) * answers


def _number_the_steps(steps: list[int], item: _Item, battery: Sequence[_Item]) -> dict[int, float]:
    """1, 2, 3… from the low end, over the `steps` that the whole battery shows."""
    own = _mirrored(item.ranks)
    skips_steps = steps.index(own[-1]) - steps.index(own[0]) >= len(own)
    peers = [each.column for each in battery if _mirrored(each.ranks) == own]
    if skips_steps and len(peers) > 1 and sum(peer.words for peer in peers) >= _ANSWERS_THAT_SHOW_A_SCALE:
        steps = own
    return {rank: float(score) for score, rank in enumerate(steps, start=1)}


def _mirrored(ranks: frozenset[int]) -> list[int]:
    """A scale that offers "Strongly agree" offers "Strongly disagree", though nobody chose it."""
    return sorted(ranks | {-rank for rank in ranks if rank < RISING})


def _label_the_ends(steps: list[int], battery: Sequence[_Item]) -> dict[int, float]:
    """For a scale such as "Strongly disagree", 2, 3, 4, "Strongly agree". Empty if it is no such scale."""
    low = min(item.column.low for item in battery)
    high = max(item.column.high for item in battery)
    ends = [rank for rank in steps if rank != 0]
    if len(ends) != 2 or low not in (1, 2) or high >= 10 or not all(item.column.whole for item in battery):
        return {}
    return {ends[0]: low - 1, 0: (low + high) / 2, ends[1]: high + 1}
