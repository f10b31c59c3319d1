"""How variables, rows and levels are named in a report."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from reportgen.analysis.loading import Loaded
from reportgen.analysis.study import Study
from reportgen.reading.names import tidy

LONGEST_NAME = 120


def shortened(text: str, longest: int = LONGEST_NAME) -> str:
    return text if len(text) <= longest else text[: longest - 1].rstrip() + "…"


class Names:
    def __init__(self, loaded: Loaded, study: Study | None = None) -> None:
        self._study, self._loaded = study, loaded
        self._prepared = prepared = loaded.prepared
        hinted = prepared.table.hints.descriptions
        # SPSS and Stata names are terse codes, and their labels are what people know them by.
        repeats = Counter(hinted.values())
        self._labelled = {prepared.table.names[column]: text for column, text in hinted.items() if repeats[text] == 1}

    def column(self, name: str) -> str:
        return shortened(tidy(self._loaded.display_names.get(name) or self._labelled.get(name) or name))

    def variable(self, index: int) -> str:
        return self.column(self._prepared.variables[index])

    def description(self, index: int) -> str:
        name = self._prepared.variables[index]
        return shortened(tidy(self._loaded.descriptions.get(name) or (name if name in self._labelled else "")), 300)

    def level(self, level: str) -> str:
        return shortened(self._loaded.dataset.level_names.get(level, level), 60)

    @cached_property
    def points(self) -> Sequence[str]:
        """A label for each of the scan's points; repeated labels gain their row number. All empty if anonymous."""
        assert self._study, "only a fitted table has points"
        points = self._study.scan.points
        if self._study.model.options.anonymous:
            return [""] * len(points.labels)
        labels: list[str] = points.labels.tolist()
        if max(map(len, labels)) > LONGEST_NAME:
            labels = list(map(shortened, labels))
        if len(set(labels)) == len(labels):
            return labels
        uses = Counter(labels)
        numbers = points.row_numbers.tolist()
        return [
            label if uses[label] == 1 else f"{label} ({number})" for label, number in zip(labels, numbers, strict=True)
        ]
