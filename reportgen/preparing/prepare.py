"""The second half of preparing: what the options and the table's kind ask for."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

import numpy as np

from reportgen import limits
from reportgen.arrays import Flags, Floats, Ints
from reportgen.errors import AmbiguousError, ReportgenError, listed, quoted
from reportgen.frozen import frozen
from reportgen.host.kind import FullKind
from reportgen.notes import Note
from reportgen.options import Options
from reportgen.preparing import disclosure
from reportgen.preparing.cautions import sentinel_notes, stray_notes
from reportgen.preparing.examining import LEAST_ROWS, LEAST_VARIABLES, Described, Examined, find_groupings
from reportgen.preparing.labels import find_rows, labels_of
from reportgen.preparing.recipe import Recipe, learn_recipe
from reportgen.preparing.steps import StepMaker
from reportgen.preparing.steps.off_scale import OffScale
from reportgen.preparing.steps.yes_no import YesNo, is_one_variable
from reportgen.roles.decisions import Roles
from reportgen.table.table import Chunk, Table


@frozen
class RowWeights:
    """Gives a chunk's row weights, if there is a `column` of them. `factor` makes them average 1 over the table."""

    column: int | None
    factor: float

    def __call__(self, chunk: Chunk) -> Floats | None:
        return None if self.column is None else chunk.numbers[:, self.column] * self.factor


@frozen
class Prepared(Described):
    """The rows that are left, the recipe for their variables, and the account of how they came to be so."""

    # The table before a step such as `changes` rewrote it. Usually it is the same.
    unrewritten: Table
    recipe: Recipe
    highlights: Ints
    notes: Sequence[Note]
    # The table before `--missing drop` took rows from it, if it did.
    with_incomplete: Table | None
    # The kind says that the rows follow each other in time.
    in_time: bool

    @cached_property
    def variables(self) -> list[str]:
        return self.recipe.variables

    @cached_property
    def encode(self) -> Callable[[Chunk], Floats]:
        return self.recipe.encoder(self.table.names)

    @cached_property
    def in_own_units(self) -> Callable[[Chunk], Floats]:
        """Like `encode`, but without the steps that change values."""
        return self.recipe.in_own_units().encoder(self.table.names)

    @cached_property
    def source_columns(self) -> Ints:
        """The column of the table that each variable measures, or −1 for a variable that a step has made."""
        measured = dict(zip(self.recipe.measurements, self.roles.of("measurement"), strict=True))
        return np.array([measured.get(name, -1) for name in self.variables], int)

    @cached_property
    def yes_no(self) -> Flags:
        """Which variables are 1 for yes and 0 for no, short of the levels of categories."""
        profile, columns = self.table.profile, self.source_columns
        coded = (profile.whole & (profile.low == 0) & (profile.high == 1))[columns] & (columns >= 0)
        worded = {column for step in self.recipe.steps if isinstance(step, YesNo) for column in step.columns}
        rescaled = set(self.recipe.rescaled)
        pairs = zip(self.variables, coded.tolist(), strict=True)
        return np.array([name in worded or (is_coded and name not in rescaled) for name, is_coded in pairs], bool)

    @cached_property
    def weight(self) -> int | None:
        return self.roles.one("weight")

    @property
    def may_have_gaps(self) -> bool:
        return self.recipe.makes_gaps or bool(
            (self.table.profile.count[self.roles.of("measurement")] < len(self.table)).any()
        )

    @cached_property
    def weights(self) -> RowWeights:
        if self.weight is None:
            return RowWeights(None, 1.0)
        return RowWeights(self.weight, len(self.table) / self.table.profile.total[self.weight])

    def labels(self) -> Iterator[list[str]]:
        label = self.label
        return self.table.map(lambda chunk: labels_of(chunk, label).to_list(), "Listing labels")


def prepare(
    examined: Examined, options: Options, kind: FullKind, transforms: Sequence[StepMaker], own_highlights: bool
) -> Prepared:
    """`own_highlights` is False if a plugin chose the highlights, which may then name rows that are not there."""
    roles, groupings, dropper = examined.roles, examined.groupings, examined.dropper
    label = roles.one("label")
    if (weight := roles.one("weight")) is not None:
        dropper.weightless(weight, label)
    dropper.without_signal(roles.of("measurement"), {each.divides_by for each in transforms}, label)
    with_incomplete = dropper.table
    if options.missing == "drop":
        untransformed, _ = learn_recipe(dropper.table, roles, groupings, Options(), kind, ())
        dropper.incomplete(untransformed.encoder(dropper.table.names), label)
    if dropper.notes:
        roles = roles.setting_aside(_constants(dropper.table, roles, options), "constant")
        roles, groupings = find_groupings(
            dropper.table, roles, options, groupings if dropper.table is examined.table else ()
        )
    table = dropper.table
    telling = disclosure.telling_columns(table, roles.of("measurement", "supplementary")) if options.anonymous else []
    disclosure.refuse_telling_parts(table, roles.of("measurement"), telling)
    roles = roles.setting_aside(telling, "telling")
    withheld = [Note("anonymity", reason="telling", names=[table.names[each] for each in telling])] if telling else []

    measurements = roles.of("measurement")
    with disclosure.blamed_for(withheld):
        recipe, recipe_notes = learn_recipe(table, roles, groupings, options, kind, transforms)
    if recipe.rewrites:
        dropper.rewrite(recipe, label, complete_only=options.missing == "drop")
        with_incomplete = dropper.table
    are_counts = any(each.takes_counts for each in transforms)
    screened = {item for step in recipe.steps if isinstance(step, OffScale) for item in step.items}
    unscreened = [column for column in measurements if table.names[column] not in screened]
    notes = [
        *table.notes,
        *dropper.notes,
        *stray_notes(table, roles.of("measurement", "supplementary", "weight"), frozenset(dropper.non_records)),
        *(
            sentinel_notes(table, unscreened, options.keep_value)
            if unscreened and len(table) and not are_counts
            else []
        ),
        *filter(None, [examined.long_format]),
        *withheld,
        *recipe_notes,
        *(Note("merged_levels", column=each.name) for each in groupings if len(each.spellings) > len(each.levels)),
    ]
    unrewritten, table = table, dropper.table
    highlights = (
        find_rows(table, roles, options.highlight, "highlight", own_highlights) if len(table) else np.empty(0, int)
    )
    if options.anonymous:
        disclosure.refuse_telling_levels([each for each in groupings if each.column in roles.of("dummy")], options)
        if recipe.rewrites:
            disclosure.refuse_telling_changes(table, measurements)
        if weight is not None:
            disclosure.refuse_telling_weights(table, weight)
    groupings = [each for each in groupings if each.column in roles.of("group") or not is_one_variable(each, kind)]
    return Prepared(
        table=table,
        unrewritten=unrewritten,
        in_time=kind.in_time,
        roles=roles,
        recipe=recipe,
        groupings=groupings,
        highlights=highlights,
        notes=notes,
        with_incomplete=None if with_incomplete is table else with_incomplete,
    )


def require_fittable(prepared: Prepared) -> None:
    table, rows, variables = prepared.table, len(prepared.table), len(prepared.variables)
    if rows < LEAST_ROWS:
        incomplete = any(note.facts.get("reason") == "incomplete" for note in prepared.notes)
        hint = " The others have gaps; --missing impute keeps them." if incomplete else ""
        raise ReportgenError(f"Too few rows: {rows} can be used, and PCA needs at least {LEAST_ROWS}.{hint}")
    constants = table.profile.constant()[prepared.roles.of("measurement")].sum()
    if variables - constants < LEAST_VARIABLES:
        long = [note.facts for note in prepared.notes if note.kind == "long_format"]
        raise AmbiguousError(
            f"Too few numeric columns: PCA needs at least {LEAST_VARIABLES} measurements that vary, and the table has "
            f"{f'only {quoted(prepared.variables[0])}' if variables else 'none'}.",
            _way_to_more_variables(prepared),
            [{"label": facts["label"], "pivot": (facts["names"], facts["values"])} for facts in long],
        )
    limits.check(
        min(rows, variables),
        limits.SMALLER_SIDE,
        "rows and as many variables or more",
        "Choose fewer variables with --column.",
    )
    if variables > rows:
        table.require_here("A table with more variables than rows")
        limits.check_in_memory(rows * variables, "as it has more variables than rows")
    columns = prepared.roles.of("measurement")
    sizes = np.maximum(np.abs(table.profile.low[columns]), np.abs(table.profile.high[columns]))
    if extreme := [table.names[column] for column, size in zip(columns, sizes, strict=True) if not 1e-70 < size < 1e70]:
        raise ReportgenError(
            f"The values of {listed(extreme)} are too large or small to square (beyond 1e±70). Change their unit."
        )


def _way_to_more_variables(prepared: Prepared) -> str:
    for note in prepared.notes:
        if note.kind == "long_format":
            facts = {key: quoted(name) for key, name in note.facts.items()}
            return "It looks long-format: try --label {label} --pivot {names} {values}.".format(**facts)
    if len(prepared.table.names) == 1:
        return "Only one column was found; if there are more, name their separator with --delimiter."
    reasons = Counter(decision.reason for decision in prepared.roles.decisions if decision.role != "measurement")
    others = ", ".join(f"{count} {reason.replace('_', ' ')}" for reason, count in reasons.most_common(4))
    return f"The other columns are: {others}. `reportgen inspect` says why; --measurement and --dummy bring columns in."


def _constants(table: Table, roles: Roles, options: Options) -> list[int]:
    constant = table.profile.constant(options.raw) & (len(table) >= LEAST_ROWS)
    return [column for column in roles.of("measurement", "supplementary") if constant[column]]
