"""How variables, rows and levels are named in a report."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from reportgen.analysis.loading import Loaded
from reportgen.reading.names import tidy
from reportgen.wording.abridging import abridged
from reportgen.wording.formatting import LONGEST_NAME, localised, shortened

# A description has a line or two to itself, and a level must fit in a legend.
_LONGEST_DESCRIPTION = 300
_LONGEST_LEVEL = 60
# A sentence that lists three longer names than this cannot be followed.
_LONGEST_LABEL = 70
_LONGEST_UNIT = 30


class Names:
    def __init__(self, loaded: Loaded) -> None:
        self._loaded = loaded
        table = loaded.prepared.table
        stored = {table.names[column]: text for column, text in table.hints.descriptions.items()}
        self._labels = {name: tidy(text) for name, text in {**stored, **loaded.labels}.items() if text.strip()}

    @cached_property
    def _labelled(self) -> dict[str, str]:
        """The labels that serve as names. Beside one, a column's own name is a terse code."""
        if not self._labels:
            return {}
        names, chosen = self._loaded.prepared.table.names, self._loaded.display_names
        uses = Counter((chosen.get(name) or self._labels.get(name, name)).casefold() for name in names)
        keys = set(names)
        distinct = {
            name: text for name, text in self._labels.items() if uses[text.casefold()] == 1 and text not in keys
        }
        cut = dict(zip(distinct, abridged(list(distinct.values())), strict=True))
        return {name: text for name, text in distinct.items() if len(cut[name]) <= _LONGEST_LABEL}

    @cached_property
    def _abridged(self) -> dict[str, str]:
        """The variables whose names were cut. Those that a plugin chose are left as they are."""
        keys = [key for key in self._loaded.prepared.variables if key not in self._loaded.display_names]
        whole = [self._whole(key) for key in keys]
        return {key: short for key, name, short in zip(keys, whole, abridged(whole), strict=True) if short != name}

    def _whole(self, name: str) -> str:
        shown = self._loaded.display_names.get(name) or self._labelled.get(name)
        return tidy(shown) if shown else localised(name)

    def column(self, name: str) -> str:
        shown = shortened(self._abridged.get(name) or self._whole(name))
        if name not in self._loaded.columns:
            return shown
        unit = shortened(tidy(self._loaded.columns[name].get("unit", "")), _LONGEST_UNIT)
        is_said = not unit or re.search(rf"(?<!\w){re.escape(unit)}\)?$", shown)
        return shown if is_said else f"{shown} ({unit})"

    def stands_for(self, name: str) -> str:
        """The whole name of a variable that is shown abridged."""
        return shortened(self._whole(name), _LONGEST_DESCRIPTION) if name in self._abridged else ""

    def variable(self, index: int) -> str:
        return self.column(self._loaded.prepared.variables[index])

    def description(self, name: str) -> str:
        """The author's description, or else what the shown name leaves out: a label, the whole name or its own."""
        unused_label = "" if name in self._labelled or self._labels.get(name) == name else self._labels.get(name)
        if described := self._loaded.descriptions.get(name) or unused_label:
            return shortened(tidy(described), _LONGEST_DESCRIPTION)
        return self.stands_for(name) or (shortened(name, _LONGEST_DESCRIPTION) if name in self._labelled else "")

    def level(self, level: str, column: str = "") -> str:
        own = self._loaded.columns.get(column, {}).get("levels", {})
        # Codes that are numbers have mostly got their names already.
        if level in own and level not in own.values():
            return shortened(tidy(own[level]), _LONGEST_LEVEL)
        return shortened(self._loaded.dataset.level_names.get(level, level), _LONGEST_LEVEL)


def distinct_labels(labels: list[str], row_numbers: Sequence[int]) -> list[str]:
    """Long labels are shortened, and repeated ones gain their row number."""
    if max(map(len, labels)) > LONGEST_NAME:
        labels = list(map(shortened, labels))
    if len(set(labels)) == len(labels):
        return labels
    uses = Counter(labels)
    return [label if uses[label] == 1 else f"{label} ({row})" for label, row in zip(labels, row_numbers, strict=True)]
