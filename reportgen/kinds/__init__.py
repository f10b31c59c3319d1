"""The kinds of data. Each is a module with two functions of the table as `--kind plain` would prepare it:

recognise(plain, options) -> Evidence | None
defaults(plain, options) -> dict        the options that the field's expert would give
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from importlib import import_module
from types import ModuleType
from typing import Any

from reportgen.doubts import column_doubt
from reportgen.errors import ReportgenError
from reportgen.kinds.evidence import Evidence
from reportgen.options import Kind, Options, checked, combined
from reportgen.preparing.prepare import Prepared, prepare
from reportgen.preparing.recipe import Recipe
from reportgen.preparing.steps import STEPS
from reportgen.roles.decisions import Guess, Roles
from reportgen.table.table import Table

# The first with strong evidence wins, so the most particular come first.
_TRIED: tuple[Kind, ...] = ("counts", "spectra", "composition", "series", "survey", "mixed")

# Their recipes have steps that no option asks for.
_WITH_OWN_STEPS: tuple[Kind, ...] = ("survey", "mixed")


@dataclass(frozen=True)
class Recognition:
    """`facts` are the evidence for `kind` or, if that is plain, for the kind that the table is `perhaps` of."""

    kind: Kind
    told: bool
    perhaps: Kind | None = None
    facts: Mapping[str, Any] = field(default_factory=dict)


def prepare_by_kind(
    table: Table, options: Options, explicit: Mapping[str, Any], metadata: Table | None, own_highlights: bool
) -> tuple[Prepared, Options, Recognition]:
    """Prepare the table as its kind asks. The `explicit` options, of the user and the plugin, win over the kind's."""
    refusal = None
    try:
        plain = prepare(table, replace(options, kind="plain"), metadata, own_highlights)
    except ReportgenError as error:
        # The options may speak of the table as its kind will turn it, as metadata does of the samples of counts.
        refusal, plain = error, _as_it_stands(table, options, error)
    recognition = _recognise(plain, options)
    if recognition.kind == "plain":
        if refusal:
            raise refusal
        return plain, options, recognition
    defaults = checked(_module(recognition.kind).defaults(plain, options))
    # The user's logarithm takes the place of any other transform of single values.
    if "log" in explicit and not any(STEPS[name].rewrites for name in defaults.get("transform", ())):
        defaults.pop("transform", None)
    chosen = combined(defaults, explicit)
    # A category that the user brings in joins those of the kind.
    others = {name: value for name, value in explicit.items() if name not in ("dummy", "column")}
    chosen = replace(chosen, dummy=(*combined(defaults, others).dummy, *options.dummy))
    if chosen == options and not refusal and recognition.kind not in _WITH_OWN_STEPS:
        return plain, options, recognition
    prepared = prepare(table, replace(chosen, kind=recognition.kind), metadata, own_highlights)
    prepared = replace(prepared, roles=_credited_to_kind(prepared, defaults, plain))
    if refusal or chosen.transpose != options.transpose:
        plain = replace(prepared, recipe=Recipe(prepared.recipe.measurements))
    return replace(prepared, plain=plain), chosen, recognition


def _credited_to_kind(prepared: Prepared, defaults: Mapping[str, Any], plain: Prepared) -> Roles:
    """The account must not say that an option chose what the kind did. Nor does the kind answer a doubt."""
    changes, doubts = {}, {}
    earlier = {doubt.columns: doubt for doubt in plain.roles.doubts}
    for role in ("supplementary", "dummy"):
        names = set(defaults.get(role, ()))
        for column in prepared.roles.of(role):
            if (name := prepared.table.names[column]) in names:
                changes[column] = Guess(role, "kind")
                if role == "supplementary":
                    doubts[column] = column_doubt(name, "measurement", "outside_kind")
                elif (name,) in earlier:
                    doubts[column] = earlier[name,]
    return prepared.roles.changing(changes).doubting(doubts)


def _as_it_stands(table: Table, options: Options, refusal: ReportgenError) -> Prepared:
    if options.kind == "plain":
        raise refusal
    try:
        return prepare(table, Options(pivot=options.pivot, transpose=options.transpose, missing="impute"))
    except ReportgenError:
        raise refusal from None


def _recognise(plain: Prepared, options: Options) -> Recognition:
    if options.kind != "auto":
        return Recognition(options.kind, told=True)
    doubtful = []
    for kind in _TRIED if len(plain.table) else ():
        evidence: Evidence | None = _module(kind).recognise(plain, options)
        if evidence and evidence.strong:
            return Recognition(kind, told=False, facts=evidence.facts)
        if evidence:
            doubtful.append(Recognition("plain", told=False, perhaps=kind, facts=evidence.facts))
    return doubtful[0] if doubtful else Recognition("plain", told=False)


def _module(kind: Kind) -> ModuleType:
    return import_module(f"reportgen.kinds.{kind}")
