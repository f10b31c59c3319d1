"""Find a table's kind, and prepare the table as that asks."""

from collections.abc import Mapping
from dataclasses import field, replace
from typing import Any

from reportgen.doubts import column_doubt
from reportgen.errors import ReportgenError
from reportgen.frozen import frozen
from reportgen.host.kind import PLAIN, Evidence, FullKind, Kind
from reportgen.host.plugins import Host
from reportgen.options import DECLARED, Options, checked, combined, matches
from reportgen.preparing.examining import Examined, examine, find_groupings
from reportgen.preparing.labels import labels_of
from reportgen.preparing.prepare import Prepared, prepare
from reportgen.preparing.steps import step_for
from reportgen.roles.assigning import find_columns
from reportgen.roles.decisions import Guess, Role
from reportgen.table.table import Table

# The roles that a kind can give to columns of a table that has been examined, by their options.
_LATE_ROLES: Mapping[str, Role] = {
    "supplementary": "supplementary",
    "exclude": "aside",
    "dummy": "dummy",
    "label": "label",
}
_DROPPED_AS_EMPTY = ("no_measurement", "unanalysed")


@frozen
class Recognition:
    """`facts` are the evidence for `kind` or, if that is plain, for the kind that the table is `perhaps` of."""

    kind: FullKind
    told: bool
    perhaps: str | None = None
    facts: Mapping[str, Any] = field(default_factory=dict)


def prepare_by_kind(
    table: Table, explicit: Mapping[str, Any], metadata: Table | None, host: Host, own_highlights: bool
) -> tuple[Prepared, Options, Recognition]:
    """The `explicit` options, of the user and the dataset, win over the kind's."""
    options, refusal = Options(**explicit), None
    try:
        examined = examine(table, options, metadata)
    except ReportgenError as error:
        # The options may speak of the table as its kind will turn it, as metadata does of the samples of counts.
        refusal, examined = error, _as_it_stands(table, options, error)
    recognition = _recognise(examined, options, host)
    kind, as_plain = recognition.kind, examined
    if refusal and kind is PLAIN:
        raise refusal
    defaults = checked(_defaults(kind, examined, options, host))
    host.check_names(defaults)
    # The user's logarithm takes the place of any other transform of single values.
    if "log" in explicit and not any(step_for(host, name).rewrites for name in defaults.get("transform", ())):
        defaults.pop("transform", None)
    # A category that the user brings in joins those of the kind.
    others = {name: value for name, value in explicit.items() if name not in ("dummy", "column")}
    chosen = replace(
        combined(defaults, explicit), dummy=(*combined(defaults, others).dummy, *options.dummy), kind=kind.name
    )
    if refusal or _changes_the_rows(examined, options, chosen):
        examined = examine(table, chosen, metadata)
    examined = _with_roles_of_kind(examined, kind, defaults, chosen, options)
    prepared = prepare(examined, chosen, kind, [step_for(host, name) for name in chosen.transform], own_highlights)
    if kind.notes:
        prepared = replace(prepared, notes=[*prepared.notes, *kind.notes(as_plain, prepared, options)])
    return prepared, chosen, recognition


def _as_it_stands(table: Table, options: Options, refusal: ReportgenError) -> Examined:
    try:
        return examine(table, Options(pivot=options.pivot, transpose=options.transpose, missing="impute"))
    except ReportgenError:
        raise refusal from None


def _recognise(examined: Examined, options: Options, host: Host) -> Recognition:
    if options.kind != "auto":
        return Recognition(_in_full(host.kinds[options.kind]), told=True)
    doubtful = []
    for kind in host.kinds.values() if len(examined.table) else ():
        evidence = _evidence(kind, examined, options, host)
        if evidence and evidence.strong:
            return Recognition(_in_full(kind), told=False, facts=evidence.facts)
        if evidence:
            doubtful.append(Recognition(PLAIN, told=False, perhaps=kind.name, facts=evidence.facts))
    return doubtful[0] if doubtful else Recognition(PLAIN, told=False)


def _evidence(kind: Kind | FullKind, examined: Examined, options: Options, host: Host) -> Evidence | None:
    if isinstance(kind, FullKind):
        return kind.recognise(examined, options) if kind.recognise else None
    if kind.recognise is None or not examined.measurements:
        return None
    import pandas as pd

    head = examined.table.head
    numbers, labels = head.numbers[:, examined.roles.of("measurement")], labels_of(head, examined.label).to_list()
    with host.isolating(kind):
        return Evidence(strong=True) if kind.recognise(pd.DataFrame(numbers, labels, examined.measurements)) else None
    return None


def _in_full(kind: Kind | FullKind) -> FullKind:
    """A plugin's functions stay with the host, as they need not pickle."""
    if isinstance(kind, FullKind):
        return kind
    return FullKind(name=kind.name, description=kind.description, rows=kind.rows, variables=kind.variables)


def _defaults(kind: FullKind, examined: Examined, options: Options, host: Host) -> Mapping[str, Any]:
    if isinstance(declared := host.kinds[kind.name], Kind):
        return declared.options
    return kind.defaults(examined, options) if kind.defaults else {}


def _changes_the_rows(examined: Examined, options: Options, chosen: Options) -> bool:
    """Whether the kind makes another table of it, as by turning it, which must then be examined in its turn."""
    shaping = [
        name for name, each in DECLARED.items() if each.purpose in ("Shape", "Roles") and name not in _LATE_ROLES
    ]
    # A row without measurements may still have categories to fit.
    needs_empty_rows = chosen.dummy != options.dummy and any(
        note.facts.get("reason") in _DROPPED_AS_EMPTY for note in examined.dropper.notes
    )
    return needs_empty_rows or any(
        getattr(options, name) != getattr(chosen, name) for name in (*shaping, "missing", "raw")
    )


def _with_roles_of_kind(
    examined: Examined, kind: FullKind, defaults: Mapping[str, Any], chosen: Options, explicit: Options
) -> Examined:
    """The account must not say that an option chose what the kind did. Nor does the kind answer a doubt."""
    names, changes, doubts = examined.table.names, {}, {}
    for option, role in _LATE_ROLES.items():
        ours, standing = defaults.get(option, ()), getattr(chosen, option)
        if option == "label":
            ours, standing = [ours], [standing] if examined.label is None else []
        for column in find_columns(names, list(dict.fromkeys(standing).keys() & set(ours)), option):
            if role == "supplementary" and any(matches(names[column], glob) for glob in explicit.supplementary):
                continue
            changes[column] = Guess(role, "kind")
            # Among channels or genes, another sort of column is plainly a trait. And no part is below zero.
            is_no_part = bool(chosen.transform) and examined.table.profile.low[column] < 0
            if role == "supplementary" and not kind.many_variables and not is_no_part:
                doubts[column] = column_doubt(names[column], "measurement", "outside_kind")
            elif role == "dummy" and column in examined.roles.close_calls:
                doubts[column] = examined.roles.close_calls[column]
    if not changes:
        return examined
    roles = examined.roles.changing(changes).doubting(doubts)
    roles, groupings = find_groupings(examined.table, roles, chosen, examined.groupings)
    return replace(examined, roles=roles, groupings=groupings)
