"""The anonymous form of a result.

It is built anew, field by field, from what is known to be safe: numbers, the names of columns, and the levels of the
categories that the user or the plugin named. A new field therefore cannot slip through: it must be decided on here.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from numbers import Number
from typing import Any

import numpy as np

from reportgen.doubts import Doubt
from reportgen.notes import Note
from reportgen.options import DECLARED, EVERY_COLUMN, LEAST_ANONYMOUS, flag
from reportgen.randomness import generator
from reportgen.result import Result
from reportgen.result.categories import Category, Clustering
from reportgen.result.comparison import Comparison
from reportgen.result.context import About, Account, Provenance, Settings, StepTaken
from reportgen.result.fitted import Origin, Projection
from reportgen.result.pooling import disguised, pooled
from reportgen.result.ranking import Ranking
from reportgen.result.rows import Points
from reportgen.wording.questions import worded

# Facts of notes and doubts that are keywords of ours, not the user's text.
_OUR_FACTS = ("reason", "setting", "meaning")


def anonymised(result: Result) -> Result:
    @cache
    def safe_names() -> frozenset[str]:
        return frozenset([*result.about.columns, *result.variables().names])

    @cache
    def categories() -> list[Category]:
        named = [each for each in result.categories() if each.asked or each.fitted]
        return [pooled(each, result.components, result.rows) for each in named]

    @cache
    def clustering() -> Clustering | None:
        if (found := result.clustering()) is None:
            return None
        category = pooled(found.category, result.components, result.rows)
        shown = {level.code for level in category.levels}
        profiles = found.profiles[[level.code in shown for level in found.category.levels]]
        return Clustering(category, profiles, found.silhouette, found.by_chance, found.distinct)

    @cache
    def points() -> Points:
        shown = [*categories(), *(each.category for each in [clustering()] if each)]
        # No more components than the plots need: every further one would tell more of the rows.
        kept = result.components.kept
        depth = result.components.rotated or max(kept + kept % 2, 2)
        return disguised(result.points(), shown, depth, generator(result.provenance.seed, "figures"))

    return Result(
        about=_about(result.about),
        settings=_settings(result, safe_names()),
        provenance=_provenance(result.provenance, result.about.columns),
        rows=result.rows,
        dependence=result.dependence,
        spectrum=result.spectrum,
        components=result.components,
        rotated=result.rotated,
        ranking=cache(partial(_ranking, result.ranking)) if result.ranking else None,
        gaps=result.gaps,
        covariance=result.covariance,
        correlation=result.correlation,
        rows_together=result.rows_together,
        fitted_covariance=result.fitted_covariance,
        observed_ties=result.observed_ties,
        # An answer scale's labels are texts from the file.
        variables=cache(lambda: replace(result.variables(), answer_scale=None)),
        account=cache(lambda: _account(result.account(), safe_names())),
        doubts=cache(lambda: [_doubt(each, safe_names()) for each in result.doubts()]),
        adequacy=result.adequacy,
        stability=result.stability,
        refits=result.refits,
        categories=categories,
        supplementary=result.supplementary,
        clustering=clustering,
        outliers=result.outliers,
        points=points,
        projection=cache(lambda: _projection(result.projection(), result.about.columns)),
        new_row_limits=result.new_row_limits,
        comparison=cache(lambda: _comparison(result.comparison())),
        # What a plugin puts in its section cannot be vouched for.
        added=list,
        kind=result.kind,
        of_kind=result.of_kind,
        individuals=None,
    )


def _about(about: About) -> About:
    return About(
        title=about.title,
        author=about.author,
        name=about.name,
        # A plugin's introduction is free text, which may name rows.
        introduction="",
        source=about.source,
        row_noun=about.row_noun,
        variable_noun=about.variable_noun,
        verbs=about.verbs,
        columns=about.columns,
    )


def _settings(result: Result, safe_names: Collection[str]) -> Settings:
    settings = result.settings
    return replace(
        settings,
        kind_facts=_safe_facts(settings.kind_facts, safe_names),
        steps=[StepTaken(step.name, _safe_facts(step.facts, safe_names), step.citations) for step in settings.steps],
        # The user's own notes stay. A plugin's, like its introduction, may name rows.
        notes=result.provenance.options.get("note", ()),
    )


def _ranking(ranking: Callable[[], Ranking]) -> Ranking:
    found = ranking()
    # Leaving out only a small fifth would not do, since the others and the overall averages give it back.
    too_few = found.least_profiled < LEAST_ANONYMOUS
    return replace(found, profiles=None) if too_few else found


def _account(account: Account, safe_names: Collection[str]) -> Account:
    def safe(notes: Sequence[Note]) -> list[Note]:
        return [Note(note.kind, **_safe_facts(note.facts, safe_names)) for note in notes]

    return Account(account.columns, safe(account.steps), safe(account.dropped), safe(account.cautions))


def _doubt(doubt: Doubt, safe_names: Collection[str]) -> Doubt:
    """It is worded anew. An option that would name a row, a value or a sheet is left for the author to fill in."""
    facts = _safe_facts(doubt.facts, safe_names) | {"shown": doubt.facts["shown"]}
    safe = replace(doubt, facts=facts)
    if telling := [name for name in doubt.answer if DECLARED[name].names == "anything" and name != "pivot"]:
        option = " ".join(f"{flag(name)} {DECLARED[name].metavar}" for name in telling)
        safe = replace(safe, option=option, answer={}, confirm={})
    return worded(safe)


def _safe_facts(facts: Mapping[str, Any], safe_names: Collection[str]) -> dict[str, Any]:
    safe: dict[str, Any] = {}
    for key, fact in facts.items():
        if key in _OUR_FACTS:
            safe[key] = fact
        elif key == "labels":
            # A row may happen to share its name with a column.
            safe[key] = []
        elif key == "cells":
            safe[key] = [replace(cell, text="") for cell in fact]
        elif isinstance(fact, (list, tuple)):
            safe[key] = [item for item in fact if _is_safe(item, safe_names)]
        else:
            safe[key] = fact if _is_safe(fact, safe_names) else ""
    return safe


def _is_safe(fact: object, safe_names: Collection[str]) -> bool:
    if isinstance(fact, str):
        return fact in safe_names
    return fact is None or isinstance(fact, (Number, np.bool_))


def _provenance(provenance: Provenance, columns: Sequence[str]) -> Provenance:
    options = _safe_options(provenance.options, {*columns, EVERY_COLUMN})
    return replace(provenance, options=options, withheld=options != provenance.options)


def _safe_options(options: Mapping[str, Any], columns: Collection[str]) -> dict[str, Any]:
    """An option that takes the table's own words keeps only those that name a column."""
    safe: dict[str, Any] = {}
    for name, value in options.items():
        declaration = DECLARED[name]
        if declaration.names == "nothing":
            safe[name] = value
        elif declaration.names == "columns" and declaration.repeats:
            safe[name] = tuple(item for item in value if item in columns)
        elif declaration.names == "columns" and value in columns:
            safe[name] = value
    return safe


def _comparison(comparison: Comparison | None) -> Comparison | None:
    """The earlier result need not be anonymous, and if it was turned the other way its variables are our rows."""
    if comparison is None:
        return None
    return replace(comparison, lost=[], movers=replace(comparison.movers, farthest=[]))


def _projection(projection: Projection, columns: Sequence[str]) -> Projection:
    # Most words in a column of numbers are gaps whether or not they are listed.
    gap_codes = [code for code in projection.options["na_value"] if not any(map(str.isalpha, code))]
    origin = _origin(projection.origin, {*columns, *(projection.options["pivot"] or ())})
    if len(gap_codes) < len(projection.options["na_value"]):
        origin = replace(origin, withheld=[*origin.withheld, "na_value"])
    return Projection(
        options={**projection.options, "na_value": gap_codes},
        origin=origin,
        label=projection.label,
        recipe=projection.recipe,
        imputer=projection.imputer,
        center=projection.center,
        scale=projection.scale,
        columns=projection.columns,
        matrix=projection.matrix,
    )


def _origin(origin: Origin, columns: Collection[str]) -> Origin:
    options = _safe_options(origin.options, columns)
    return Origin(
        sha256=origin.sha256,
        options=options,
        sheet_number=origin.sheet_number,
        decimal_mark=origin.decimal_mark,
        magnitudes=origin.magnitudes,
        # In a table that was transposed, the file's columns are the rows.
        conventions={name: each for name, each in origin.conventions.items() if name in columns},
        units={name: unit for name, unit in origin.units.items() if name in columns},
        joined=origin.joined,
        withheld=[name for name, value in origin.options.items() if options.get(name) != value],
    )
