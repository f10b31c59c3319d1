"""How a table's columns become the fitted variables. A saved result keeps this, to treat new rows alike."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from reportgen.arrays import Floats, Ints
from reportgen.errors import ReportgenError, did_you_mean, listed, quoted
from reportgen.frozen import frozen
from reportgen.host.kind import FullKind
from reportgen.host.plugins import Host
from reportgen.notes import Note
from reportgen.options import Options
from reportgen.preparing.steps import STEPS, StepMaker, step_for
from reportgen.preparing.steps.indicators import Dummy, Indicators
from reportgen.preparing.steps.logarithm import Logarithm
from reportgen.preparing.steps.off_scale import OffScale
from reportgen.preparing.steps.step import Batch, Step, Training
from reportgen.preparing.steps.yes_no import YesNo, is_one_variable
from reportgen.roles.decisions import Roles
from reportgen.roles.levels import Grouping
from reportgen.table.table import Chunk, Table


@frozen
class Recipe:
    """The columns of numbers to start from, and the steps that they go through in order."""

    measurements: Sequence[str]
    steps: Sequence[Step] = ()

    @cached_property
    def stages(self) -> list[Sequence[str]]:
        """The variables before each step, and last those that are fitted."""
        stages = [self.measurements]
        for step in self.steps:
            stages.append(step.variables_after(stages[-1]))
        return stages

    @property
    def variables(self) -> list[str]:
        return list(self.stages[-1])

    @property
    def rewrites(self) -> bool:
        return any(step.rewrites for step in self.steps)

    def rewritten(self, table: Table) -> Table:
        """The table after the last step that needs other rows. Encoders expect that table, and do the rest."""
        for position, (step, before) in enumerate(self._with_stages()):
            if step.rewrites:
                earlier = Recipe(self.measurements, self.steps[:position])
                table = step.rewrite(table, earlier.encoder(table.names), before)
        return table

    @cached_property
    def rescaled(self) -> frozenset[str]:
        """The variables that are no longer in the units of the rewritten table."""
        return frozenset(name for step, before in self._row_by_row._with_stages() for name in step.rescaled(before))

    @property
    def dummies(self) -> list[Dummy]:
        return [dummy for step in self.steps if isinstance(step, Indicators) for dummy in step.dummies]

    @property
    def makes_gaps(self) -> bool:
        """Whether a variable can have gaps where no measurement has."""
        return any(step.other_columns or (isinstance(step, OffScale) and step.cells) for step in self.steps)

    def in_own_units(self) -> "Recipe":
        """The same variables, without the steps that change their values."""
        rest, fitted = self._row_by_row, set(self.variables)
        steps = [step for step, before in rest._with_stages() if not step.rescaled(before)]
        return Recipe([name for name in rest.measurements if name in fitted], steps)

    def encoder(self, names: Sequence[str]) -> "Encoder":
        """The recipe made ready for chunks that have these column `names`."""
        positions = dict(zip(names, range(len(names)), strict=True))
        needed = [*self.measurements, *(column for step in self.steps for column in step.other_columns)]
        if absent := [name for name in needed if name not in positions]:
            hint = did_you_mean(absent[0], positions.keys() - set(needed)).replace("Choose from", "It also has")
            noun = "column" if len(absent) == 1 else "columns"
            raise ReportgenError(f"The table lacks the fitted {noun} {listed(absent)}. {hint}")
        rest = self._row_by_row
        return Encoder(rest, positions, np.array([positions[name] for name in rest.measurements], int))

    def to_json(self) -> dict[str, Any]:
        steps = [{"step": step.stored_name, **step.to_json()} for step in self.steps]
        return {"measurements": list(self.measurements), "steps": steps}

    @staticmethod
    def from_json(stored: Mapping[str, Any], host: Host) -> "Recipe":
        steps = []
        for each in stored["steps"]:
            name = each["step"]
            if "plugin" in each and name not in host.transforms:
                raise ReportgenError(
                    f"The result was built with the transform {quoted(name)}, from the plugin {each['plugin']}. "
                    "Install that plugin, or give its folder with --plugins-dir."
                )
            if "plugin" not in each and name not in STEPS:
                raise ReportgenError(f"The step {quoted(name)} is from a newer reportgen. Upgrade to use it.")
            steps.append((step_for(host, name) if "plugin" in each else STEPS[name]).from_json(each))
        return Recipe(stored["measurements"], steps)

    @property
    def _row_by_row(self) -> "Recipe":
        """What is left to do to the rewritten table."""
        done = max((position + 1 for position, step in enumerate(self.steps) if step.rewrites), default=0)
        return Recipe(self.stages[done], self.steps[done:]) if done else self

    def _with_stages(self) -> list[tuple[Step, Sequence[str]]]:
        return list(zip(self.steps, self.stages, strict=False))


@frozen
class Encoder:
    """Turns a chunk into a fresh matrix of variables, NaN at the gaps."""

    recipe: Recipe
    positions: Mapping[str, int]
    measured: Ints

    def __call__(self, chunk: Chunk) -> Floats:
        values = chunk.numbers.T[self.measured].T
        for step, variables in zip(self.recipe.steps, self.recipe.stages, strict=False):
            values = step.apply(Batch(values, variables, chunk, self.positions))
        return values


def learn_recipe(
    table: Table,
    roles: Roles,
    groupings: Sequence[Grouping],
    options: Options,
    kind: FullKind,
    transforms: Sequence[StepMaker],
) -> tuple[Recipe, list[Note]]:
    """Each step learns from the table as the steps before it leave it."""
    measurements = roles.of("measurement")
    categories = sorted((each for each in groupings if each.column in roles.of("dummy")), key=lambda each: each.column)
    wanted: list[StepMaker] = [*kind.steps]
    if options.log and measurements:
        wanted.append(Logarithm)
    wanted += transforms if measurements else []
    yes_no = [each for each in categories if is_one_variable(each, kind)]
    coded: dict[StepMaker, list[Grouping]] = {
        YesNo: yes_no,
        Indicators: [each for each in categories if each not in yes_no],
    }
    wanted += [step for step, own in coded.items() if own]
    recipe = Recipe([table.names[column] for column in measurements])
    notes: list[Note] = []
    # With no row there is nothing to learn, and nothing will be fitted.
    for step in wanted if len(table) else ():
        rows = recipe.rewritten(table)
        own = coded.get(step, categories)
        training = Training(rows, roles, recipe.encoder(table.names), recipe.variables, own, options, notes)
        recipe = Recipe(recipe.measurements, [*recipe.steps, step.learn(training)])
    return recipe, notes
