"""A questionnaire's scales: the items of each component, and how reliable their sum is."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np

from reportgen.kinds.survey.declared import Declared, DeclaredScale, declared_of
from reportgen.kinds.survey.reliability import ADEQUATE_ALPHA, Reliability, reliability
from reportgen.pca.rotation.rotating import SALIENT
from reportgen.result import Result
from reportgen.sections.findings.told import Finding
from reportgen.sections.report import Report
from reportgen.sections.shared.rotation import Member
from reportgen.sections.shared.sheet import Sheet, label_heading
from reportgen.wording.formatting import numbered

# What a sentence on the first page has room for.
_LISTED_CHARACTERS, _LISTED_WORDS = 130, 3


class Scale(NamedTuple):
    """`reliability` is with the reverse-keyed items turned, in the order of `items`. A single item has none.

    `declared_as` is the author's name for just these items.
    """

    name: str
    share: float
    items: Sequence[Member]
    reliability: Reliability | None
    declared_as: str = ""

    @property
    def reversed(self) -> list[Member]:
        return [item for item in self.items if item.loading < 0]

    @property
    def can_be_listed(self) -> bool:
        """Whether a sentence can name all the items. Questions would run into each other."""
        names = [item.name for item in self.items]
        return len(", ".join(names)) <= _LISTED_CHARACTERS and max(len(name.split()) for name in names) <= _LISTED_WORDS

    @property
    def quality(self) -> Literal["adequate", "low", "none"]:
        if self.reliability is None:
            return "none"
        return "adequate" if round(self.reliability.alpha, 2) >= ADEQUATE_ALPHA else "low"


class Questionnaire(NamedTuple):
    """The scales that the components show, and the author's own."""

    found: Sequence[Scale]
    declared: Declared | None


def questionnaire_of(report: Report) -> Questionnaire:
    return Questionnaire(_found_scales(report), declared_of(report))


def _found_scales(report: Report) -> list[Scale]:
    """One for each rotated component. Unrotated, only the first component can be read as a scale."""
    result, rotation, components = report.result, report.rotation, report.components
    if not components.kept:
        return []
    if rotation:
        return [_scale(result, each.name, each.share, each.members) for each in rotation.components]
    loadings, names = components.correlations[:, 0], result.variables().names
    strongest = np.argsort(-np.abs(loadings), kind="stable").tolist()
    items = [
        Member(row, names[row], float(loadings[row]), stable=True, also_on=[])
        for row in strongest
        if round(abs(loadings[row]), 2) >= SALIENT
    ]
    return [_scale(result, components.name(0), float(components.shares[0]), items)]


def _scale(result: Result, name: str, share: float, items: Sequence[Member]) -> Scale:
    if len(items) < 2:
        return Scale(name, share, items, None)
    keys = np.sign([item.loading for item in items])
    covariance = result.fitted_covariance(np.array([item.index for item in items])) * np.outer(keys, keys)
    # Items that were never put to the same person have no sum.
    known = np.isfinite(covariance).all()
    return Scale(name, share, items, reliability(covariance, result.dependence.worth) if known else None)


class Item(NamedTuple):
    """`with_rest` is its correlation with the rest of its `scale`, and `without` that scale's α if it were left out,
    which is a `gain` over α as it is. What does not exist is NaN."""

    key: str
    name: str
    scale: str | None
    loading: float
    reversed: bool
    communality: float
    mean: float
    sd: float
    with_rest: float
    without: float
    gain: float
    kmo: float | None


def items_of(result: Result, scales: Sequence[Scale]) -> list[Item]:
    """Scale by scale, and last those that belong to none."""
    variables, adequacy, components = result.variables(), result.adequacy(), result.components
    loadings = result.rotated.pattern if result.rotated else components.correlations[:, :1]
    communalities = np.sum(result.spectrum.principal.correlations[:, : components.kept] ** 2, axis=1)

    def item(row: int, scale: Scale | None, slot: int) -> Item:
        measured, loading = scale.reliability if scale else None, float(max(loadings[row], key=abs))
        return Item(
            key=variables.keys[row],
            name=variables.names[row],
            scale=scale.name if scale else None,
            loading=loading,
            reversed=scale is not None and loading < 0,
            communality=float(communalities[row]),
            mean=float(variables.mean[row]),
            sd=float(variables.sd[row]),
            with_rest=float(measured.with_rest[slot]) if measured else np.nan,
            without=float(measured.without[slot]) if measured else np.nan,
            gain=float(measured.without[slot]) - measured.alpha if measured else np.nan,
            kmo=float(adequacy.by_variable[row]) if adequacy else None,
        )

    placed = {
        member.index: item(member.index, scale, slot) for scale in scales for slot, member in enumerate(scale.items)
    }
    return [*placed.values(), *(item(row, None, 0) for row in range(len(loadings)) if row not in placed)]


def scale_of(report: Report, finding: Finding) -> Scale | None:
    own: Questionnaire = report.own
    found = next((each for each in own.found if [each.name] == list(finding.names) and each.reliability), None)
    if found is None or own.declared is None:
        return found
    # Beside the author's scales, no other set of items is called one, nor given a second α.
    falling = {item.index for item in found.reversed}
    for scale in (each for each in own.declared.scales if each.reliability):
        same_items = {item.index for item in scale.items} == {item.index for item in found.items}
        if same_items and falling == {item.index for item in scale.reversed}:
            return found._replace(reliability=scale.reliability, declared_as=scale.name)
    return None


def stored(report: Report) -> dict[str, Any]:
    own: Questionnaire = report.own
    keys = report.result.variables().keys
    if own.declared is None:
        return {"scales": [_stored_scale(scale, keys) for scale in own.found]}
    scales = []
    for scale in own.declared.scales:
        elsewhere = [keys[item.index] for item in scale.items if item.rival]
        scales.append({**_stored_scale(scale, keys), "component": scale.component, "elsewhere": elsewhere})
    return {"scales": scales, "alpha_of_all": own.declared.of_all.alpha if own.declared.of_all else None}


def _stored_scale(scale: Scale | DeclaredScale, keys: Sequence[str]) -> dict[str, Any]:
    return {
        "name": scale.name,
        "items": [keys[item.index] for item in scale.items],
        "reversed": [keys[item.index] for item in scale.reversed],
        "alpha": scale.reliability.alpha if scale.reliability else None,
    }


def sheets(report: Report, depth: int) -> Iterator[Sheet]:
    own: Questionnaire = report.own
    if own.declared:
        yield from _declared_sheets(report, own.declared)
    elif own.found:
        yield from _found_sheets(report, own.found)


def _scale_row(scale: Scale | DeclaredScale) -> list[Any]:
    measured = scale.reliability
    figures = [measured.alpha, *measured.interval, measured.mean_r] if measured else []
    return [scale.name, len(scale.items), len(scale.reversed), *figures]


def _declared_sheets(report: Report, declared: Declared) -> Iterator[Sheet]:
    words, keys = report.words("workbook"), report.result.variables().keys
    scales = list(declared.scales)
    if declared.of_all:
        scales.append(DeclaredScale(words["all_items"], None, declared.items, [], declared.of_all))
    yield Sheet("scales", [_scale_row(scale) for scale in scales])
    items = [
        [keys[each.index], each.scale, each.reversed, each.loading, each.rival, each.with_rest, each.without]
        for each in declared.items
    ]
    yield Sheet("declared_items", items)
    if individuals := report.result.individuals:
        headings = [label_heading(individuals, words), *(scale.name for scale in declared.scales)]
        scored = ((numbered(label), *scores) for label, *scores in individuals.of_kind()())
        yield Sheet("scale_scores", scored, headings)


def _found_sheets(report: Report, scales: Sequence[Scale]) -> Iterator[Sheet]:
    yield Sheet("scales", [_scale_row(scale) for scale in scales])
    items = []
    for each in items_of(report.result, scales):
        figures = [each.loading, each.communality, each.with_rest, each.without]
        items.append([each.key, each.scale, each.reversed, *(None if np.isnan(x) else x for x in figures), each.kmo])
    yield Sheet("items", items)
