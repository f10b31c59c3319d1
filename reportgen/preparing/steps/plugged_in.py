"""A plugin's transform, as a step."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from reportgen.arrays import Floats
from reportgen.errors import PluginError, ReportgenError
from reportgen.frozen import frozen
from reportgen.host.blame import blamed
from reportgen.host.dataset import Transform
from reportgen.preparing.labels import spread_rows
from reportgen.preparing.steps.step import Batch, Step, Training

# A transform learns from all rows, or from so many cells' worth of them, evenly spread.
_LEARNING_CELLS, _LEAST_LEARNING_ROWS = 10_000_000, 2000


@frozen
class PluginStep(Step):
    """`learned` is in its stored form, so that `project` hands the plugin just what the fit did."""

    transform: Transform
    plugin: str
    learned: Mapping[str, Any]

    name = "plugin"

    @property
    def stored_name(self) -> str:
        return self.transform.name

    @property
    def citations(self) -> Sequence[str]:
        return [self.transform.citation] if self.transform.citation else []

    def apply(self, batch: Batch) -> Floats:
        given = np.isfinite(batch.values)
        learned = {key: np.array(value) if isinstance(value, list) else value for key, value in self.learned.items()}
        with blamed(self.plugin), np.errstate(all="ignore"):
            values = np.array(self.transform.apply(batch.values, **learned), float)
        if values.shape != given.shape:
            raise PluginError(f"Plugin {self.plugin}: the transform {self.stored_name!r} changed the table's shape.")
        # A row with a gap may be lost to a sum, and is then estimated. Any other loss would go unseen.
        if np.isinf(values).any() or np.isnan(values[given.all(axis=1)]).any():
            raise ReportgenError(
                f"--transform {self.stored_name} (plugin {self.plugin}) gives no number for some values of this table."
            )
        return values

    def to_json(self) -> dict[str, Any]:
        return {"plugin": self.plugin, "learned": self.learned}

    def describe(self, shown_name: Callable[[str], str]) -> dict[str, Any]:
        return {"setting": self.transform.description}


@frozen
class PluginSteps:
    """Makes the steps of one transform, as the class of a bundled step does."""

    transform: Transform
    plugin: str

    rewrites, takes_counts, divides_by = False, False, None

    def learn(self, training: Training) -> Step:
        learned: Mapping[str, Any] = {}
        if self.transform.learn and training.options.anonymous:
            raise ReportgenError(f"--anonymous: what {self.transform.name!r} learns of the rows could give one away.")
        if self.transform.learn:
            most = max(_LEARNING_CELLS // len(training.variables), _LEAST_LEARNING_ROWS)
            values = training.encode(training.table.take(spread_rows(training.table, most)))
            with blamed(self.plugin):
                text = json.dumps(
                    dict(self.transform.learn(values)), allow_nan=False, default=lambda each: each.tolist()
                )
                learned = json.loads(text)
        return self.from_json({"learned": learned})

    def from_json(self, stored: Mapping[str, Any]) -> Step:
        # A result is shared, so it names the plugin without its folder.
        return PluginStep(self.transform, self.plugin.replace("\\", "/").rpartition("/")[2], stored["learned"])
