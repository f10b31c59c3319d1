"""Turn a column of categories into codes."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from reportgen.arrays import Ints
from reportgen.frozen import frozen
from reportgen.reading.cells.numbers import GAP_MARKS
from reportgen.roles.level_order import in_own_order
from reportgen.table.table import Chunk, Table

MISSING = -1
# A category with more levels than this is taken for one only if the user says so.
MOST_LEVELS = 30
# Among numbers these are gaps, but in a category they are answers.
LEVELS_LIKE_GAPS = frozenset({"none", "nil", "-"})
NO_LEVELS = frozenset(GAP_MARKS) - LEVELS_LIKE_GAPS
# Up to this length a text is a code, in which capitals matter.
_LONGEST_CODE = 3


@frozen
class Grouping:
    """`spellings` gives the position in `levels` of each text in the column."""

    name: str
    column: int
    levels: Sequence[str]
    spellings: Mapping[str, int]
    rarest: int

    def codes(self, chunk: Chunk) -> Ints:
        return level_codes(chunk.text(self.column), self.spellings)


def level_codes(cells: pl.Series, spellings: Mapping[str, int]) -> Ints:
    # A cast takes a fraction of the time of `replace_strict`, which counts with hundreds of categories.
    places = cells.cast(pl.Enum(list(spellings)), strict=False).to_physical().to_numpy().astype(float)
    codes = np.array([*spellings.values(), MISSING], np.int16)
    return np.asarray(codes[np.fmin(places, len(spellings)).astype(np.intp)])


def find_levels(table: Table, column: int, gap_marks: Sequence[str], most: int) -> Grouping | None:
    """The column's levels in natural order, or None if there are more than `most`."""
    # Slips of spelling may still merge, so counting gives up only at twice the limit.
    hopeless = 2 * most + 1

    def count_texts(chunk: Chunk) -> Counter[str]:
        return Counter(dict(chunk.text(column).drop_nulls().alias("level").value_counts().head(hopeless).iter_rows()))

    def merge(first: Counter[str], second: Counter[str]) -> Counter[str]:
        return first + second if len(first) < hopeless else first

    counts = table.reduce(count_texts, merge, "Counting categories")
    if len(counts) >= hopeless:
        return None
    texts = [text for text in counts if text.lower() not in NO_LEVELS and text not in gap_marks]
    # "NA" is a level among other two-letter codes, such as EU and AS.
    are_codes = all(re.fullmatch("[A-Z]{2,4}", text) for text in texts) and any(len(text) == 2 for text in texts)
    if are_codes and "NA" in counts and "NA" not in gap_marks:
        texts.append("NA")
    usual: dict[str, str] = {}
    for text in sorted(texts, key=lambda text: (-counts[text], text)):
        usual.setdefault(_folded(text), text)
    if len(usual) > most:
        return None
    levels = in_own_order(sorted(usual.values(), key=_natural))
    position = {level: index for index, level in enumerate(levels)}
    value_labels = table.hints.value_labels.get(column)
    if value_labels and not table.text_cells.words[column]:
        levels = [value_labels.get(float(level), level) for level in levels]
    spellings = {text: position[usual[_folded(text)]] for text in sorted(texts)}
    sizes = np.bincount(np.array(list(spellings.values()), int), [counts[text] for text in spellings], minlength=1)
    return Grouping(table.names[column], column, levels, spellings, int(sizes.min()))


def _folded(text: str) -> str:
    """`south` and `South.` are slips for `South`, but case tells short codes such as `Aa` and `AA` apart."""
    plain = unicodedata.normalize("NFKC", text).rstrip(".")
    return plain.casefold() if len(plain) > _LONGEST_CODE and not re.fullmatch(r"(?i)((.)\2)+", plain) else plain


def _natural(text: str) -> tuple[float, list[tuple[int, str]], str]:
    number = float(text) if re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", text) else np.inf
    parts = re.split("([0-9]+)", text.casefold())
    return number, [(len(part) * (index % 2), part) for index, part in enumerate(parts)], text
