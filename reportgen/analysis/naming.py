"""How variables, rows and levels are named in a report."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from reportgen.analysis.loading import Loaded
from reportgen.reading.names import tidy
from reportgen.wording.abridging import abridged
from reportgen.wording.formatting import LONGEST_NAME, shortened

# A description has a line or two to itself, and a level must fit in a legend.
_LONGEST_DESCRIPTION = 300
_LONGEST_LEVEL = 60


class Names:
    def __init__(self, loaded: Loaded) -> None:
        self._loaded = loaded
        table = loaded.prepared.table
        # SPSS and Stata names are terse codes, and their labels are what people know them by.
        repeats = Counter(table.hints.descriptions.values())
        self._labelled = {
            table.names[column]: text for column, text in table.hints.descriptions.items() if repeats[text] == 1
        }

    @cached_property
    def _abridged(self) -> dict[str, str]:
        """The variables whose names were cut. Those that a plugin chose are left as they are."""
        keys = [key for key in self._loaded.prepared.variables if key not in self._loaded.display_names]
        whole = [self._whole(key) for key in keys]
        return {key: short for key, name, short in zip(keys, whole, abridged(whole), strict=True) if short != name}

    def _whole(self, name: str) -> str:
        shown = self._loaded.display_names.get(name) or self._labelled.get(name)
        return tidy(shown) if shown else name

    def column(self, name: str) -> str:
        return shortened(self._abridged.get(name) or self._whole(name))

    def stands_for(self, name: str) -> str:
        """The whole name of a variable that is shown abridged."""
        return shortened(self._whole(name), _LONGEST_DESCRIPTION) if name in self._abridged else ""

    def variable(self, index: int) -> str:
        return self.column(self._loaded.prepared.variables[index])

    def description(self, name: str) -> str:
        """The plugin's description, or else its whole name if that was cut, or its own name if its label is shown."""
        if described := self._loaded.descriptions.get(name):
            return shortened(tidy(described), _LONGEST_DESCRIPTION)
        return self.stands_for(name) or (shortened(name, _LONGEST_DESCRIPTION) if name in self._labelled else "")

    def level(self, level: str) -> str:
        return shortened(self._loaded.dataset.level_names.get(level, level), _LONGEST_LEVEL)


def distinct_labels(labels: list[str], row_numbers: Sequence[int]) -> list[str]:
    """Long labels are shortened, and repeated ones gain their row number."""
    if max(map(len, labels)) > LONGEST_NAME:
        labels = list(map(shortened, labels))
    if len(set(labels)) == len(labels):
        return labels
    uses = Counter(labels)
    return [label if uses[label] == 1 else f"{label} ({row})" for label, row in zip(labels, row_numbers, strict=True)]
