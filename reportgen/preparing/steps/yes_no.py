"""A yes/no column as one variable: 1 for yes and 0 for no."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self

import numpy as np
import polars as pl

from reportgen.arrays import Floats
from reportgen.frozen import frozen
from reportgen.host.kind import FullKind
from reportgen.preparing.steps.step import Batch, Step, Training
from reportgen.roles.levels import MISSING, Grouping, level_codes

_WORDS = (
    "yes/no y/n true/false t/f 1/0 present/absent checked/unchecked selected/unselected "
    "oui/non vrai/faux ja/nein ja/nee wahr/falsch sí/no si/no sì/no sim/não sim/nao да/нет 是/否"
)
_PAIRS = [pair.split("/") for pair in _WORDS.split()]
_MEANINGS = {yes: 1 for yes, _ in _PAIRS} | {no: 0 for _, no in _PAIRS}


def are_yes_and_no(levels: Iterable[str]) -> bool:
    """Whether these are all words for yes or no, and both occur. A lone "t" and "n" may be tumour and normal."""
    words = {level.lower() for level in levels}
    return words <= _MEANINGS.keys() and any(words.issuperset(pair) for pair in _PAIRS)


def is_one_variable(category: Grouping, kind: FullKind) -> bool:
    return kind.has_answers and are_yes_and_no(category.levels)


@frozen
class YesNo(Step):
    """Its variables follow the measurements. `columns` gives each one's spellings, such as codes, beyond our words."""

    name = "yes_no"
    columns: Mapping[str, Mapping[str, int]]

    @classmethod
    def learn(cls, training: Training) -> Self:
        return cls({each.name: _own_spellings(each) for each in training.categories})

    def apply(self, batch: Batch) -> Floats:
        cells = pl.concat([batch.text(column) for column in self.columns]).str.to_lowercase()
        added = _meanings(cells, _MEANINGS).reshape(len(self.columns), -1)
        for slot, spellings in enumerate(self.columns.values()):
            if spellings:
                own = cells.slice(slot * added.shape[1], added.shape[1])
                added[slot] = _meanings(own, {**_MEANINGS, **spellings})
        return np.vstack([batch.values.T, added]).T

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        return cls(stored["columns"])

    def variables_after(self, before: Sequence[str]) -> Sequence[str]:
        return [*before, *self.columns]

    def rescaled(self, before: Sequence[str]) -> Sequence[str]:
        return ()

    @property
    def other_columns(self) -> Sequence[str]:
        return list(self.columns)


def _meanings(cells: pl.Series, meanings: Mapping[str, int]) -> Floats:
    codes = level_codes(cells, meanings)
    return np.where(codes == MISSING, np.nan, codes)


def _own_spellings(grouping: Grouping) -> dict[str, int]:
    meanings = {text.lower(): _MEANINGS[grouping.levels[code].lower()] for text, code in grouping.spellings.items()}
    return {text: meaning for text, meaning in meanings.items() if _MEANINGS.get(text) != meaning}
