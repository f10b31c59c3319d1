"""The result's tables, as rows of plain values, for the workbook."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

import numpy as np

from reportgen.analysis.model import component_name
from reportgen.analysis.saved import projector_of
from reportgen.analysis.study import Study
from reportgen.arrays import Floats
from reportgen.findings.naming import Names
from reportgen.findings.report import Report
from reportgen.findings.variables import summarise
from reportgen.preparing.labels import labels_of
from reportgen.writing.templating import plain, plain_notes

_LEAST_COMPONENTS = 5
_MOST_CROSSED = 300


class Sheet(NamedTuple):
    name: str
    header: Sequence[str]
    rows: Iterable[Sequence[Any]]


def sheets_of(study: Study, report: Report) -> Iterator[Sheet]:
    depth = min(study.model.components, study.model.options.components or max(report.kept, _LEAST_COMPONENTS))
    components = [component_name(index) for index in range(depth)]
    if not report.settings.anonymous:
        yield _scores(study, report, components)
    yield from _components(study, report, components)
    yield from _variables(study, report)
    yield from _evidence(report)
    yield from _account(report)


def _labelled(name: str, corner: str, rows: Sequence[str], columns: Sequence[str], values: Floats) -> Sheet:
    return Sheet(name, [corner, *columns], ([row, *own.tolist()] for row, own in zip(rows, values, strict=True)))


def _scores(study: Study, report: Report, components: list[str]) -> Sheet:
    model, prepared, clusters = study.model, study.model.prepared, study.clusters
    projector = projector_of(model)
    chosen = [slot for slot, name in enumerate(projector.columns) if name in (*components, *model.rotated_columns)]

    def rows() -> Iterator[Sequence[Any]]:
        start = 0
        for chunk, scaled in study.scaled_chunks():
            columns = [labels_of(chunk, prepared.label).to_list(), *(scaled @ projector.matrix[:, chosen]).T.tolist()]
            columns += [np.array([*each.levels, ""], object)[each.codes(chunk)].tolist() for each in prepared.groupings]
            if clusters:
                columns.append((clusters.assign(scaled @ model.axes.weights[:, : model.kept]) + 1).tolist())
            columns.append(np.isin(start + np.arange(len(chunk)), study.scan.flagged).tolist())
            start += len(chunk)
            yield from zip(*columns, strict=True)

    label = (
        "Row"
        if prepared.label is None
        else "Label"
        if prepared.label in prepared.table.unnamed
        else prepared.table.names[prepared.label]
    )
    groups = [each.name for each in prepared.groupings] + ["Cluster"] * bool(clusters)
    return Sheet("Scores", [label, *(projector.columns[slot] for slot in chosen), *groups, "Unusual"], rows())


def _components(study: Study, report: Report, components: list[str]) -> Iterator[Sheet]:
    model, spectrum, variables = study.model, report.spectrum, study.model.prepared.variables
    every = [component_name(index) for index in range(model.fit.rank)]
    variance = np.column_stack(
        [
            spectrum.eigenvalues,
            np.sqrt(spectrum.eigenvalues),
            spectrum.shares,
            spectrum.cumulative,
            1 - spectrum.cumulative,
        ]
    )
    yield _labelled(
        "Variance",
        "Component",
        every,
        ["Eigenvalue", "Standard deviation", "Share", "Cumulative share", "Share left out"],
        variance,
    )
    correlations, weights = (matrix[:, : len(components)] for matrix in (model.axes.correlations, model.axes.weights))
    for name, matrix in (
        ("Correlations", correlations),
        ("Weights", weights),
        ("Contributions", weights**2),
        ("Cos2", correlations**2),
    ):
        yield _labelled(name, "Variable", variables, components, matrix)
    if model.rotation:
        yield _labelled("Rotated", "Variable", variables, model.rotated_columns, model.rotation.correlations)
    if report.supplementary:
        values = np.array([extra.correlations[: len(components)] for extra in report.supplementary])
        yield _labelled(
            "Supplementary",
            "Variable",
            [extra.name for extra in report.supplementary],
            components[: values.shape[1]],
            values,
        )


def _variables(study: Study, report: Report) -> Iterator[Sheet]:
    variables, every = study.model.prepared.variables, np.arange(report.variables)
    yield Sheet(
        "Variables",
        ["Variable", "Shown as", "Description", "Mean", "Standard deviation", "Lowest", "Highest", "Gaps"],
        (
            [name, *vars(each).values()]
            for name, each in zip(variables, summarise(study, Names(study.loaded), every), strict=True)
        ),
    )
    fit, shown = study.model.fit, report.correlations
    whole = report.variables <= _MOST_CROSSED
    names = variables if whole else shown.names
    yield _labelled("Correlation matrix", "Variable", names, names, fit.correlation(every) if whole else shown.matrix)
    yield _labelled(
        "Covariance matrix", "Variable", names, names, fit.covariance(every) if whole else shown.covariances
    )
    yield Sheet(
        "Strongest pairs",
        ["Variable", "Variable", "Correlation", "Covariance"],
        [[pair.first, pair.second, pair.r, pair.covariance] for pair in shown.pairs],
    )


def _evidence(report: Report) -> Iterator[Sheet]:
    counts = {"recommended": report.recommended, "parallel analysis": report.count.parallel, **asdict(report.rules)}
    counts |= asdict(report.adequacy) if report.adequacy else {}
    yield Sheet(
        "How many", ["Rule or test", "Result"], [[rule.replace("_", " "), count] for rule, count in counts.items()]
    )
    yield Sheet(
        "Verdicts",
        [
            "Component",
            "Verdict",
            "Share",
            "Share, low",
            "Share, high",
            "Beats chance",
            "Tied with",
            "Congruence",
            "Rests on rows",
        ],
        [
            [
                each.name,
                each.grade,
                each.share,
                *each.interval,
                each.beats_chance,
                ", ".join(each.tied_with),
                each.congruence,
                each.few_rows or None,
            ]
            for each in report.verdicts
        ],
    )
    yield Sheet(
        "Intervals",
        ["Components", "Variable", "Correlation", "Low", "High", "Stable"],
        [
            [", ".join(each.name for each in theme.components), link.name, link.strength, *link.interval, link.stable]
            for theme in report.themes
            for link in theme.links
        ],
    )
    groups = [*report.groups, *([report.clustering.group] if report.clustering else [])]
    yield Sheet(
        "Groups",
        [
            "Category",
            "Level",
            "Rows",
            *(f"Mean {component_name(index)}" for index in range(len(groups[0].eta_squared) if groups else 0)),
        ],
        [
            row
            for group in groups
            for row in [
                *([group.name, level.name, level.size, *level.means.tolist()] for level in group.levels),
                [group.name, "η²", None, *group.eta_squared.tolist()],
            ]
        ],
    )
    yield Sheet(
        "Clusters",
        ["Cluster", "Variable", "Mean in cluster", "Mean of all"],
        [
            [each.number, trait.name, trait.mean, trait.overall]
            for each in (report.clustering.clusters if report.clustering else ())
            for trait in (*each.above, *each.below)
        ],
    )
    yield Sheet(
        "Unusual rows",
        ["Row", "T²", "Q", "Stands out most in"],
        [[row.label, row.t2, row.q, ", ".join(cause.name for cause in row.causes)] for row in report.unusual.worst],
    )
    yield Sheet(
        "Checks",
        ["Refit", "Outcome", "Lowest agreement", "Share of PC1"],
        [
            [check.kind.replace("_", " "), check.outcome, check.agreement, check.shares[0]]
            for check in report.robustness
        ],
    )


def _account(report: Report) -> Iterator[Sheet]:
    account, provenance = report.account, report.provenance
    described = [
        (columns.names, [plain(part, columns) for part in ("role", "why", "change")]) for columns in account.columns
    ]
    yield Sheet(
        "Columns",
        ["Column", "Role", "Why", "To change it"],
        ([name, *words] for names, words in described for name in names),
    )
    reasons = [(note.facts["labels"], plain("why_dropped", note)) for note in account.dropped]
    yield Sheet("Dropped rows", ["Row", "Why"], [[label, why] for labels, why in reasons for label in labels])
    about: list[Sequence[Any]] = [
        ["Command", provenance.command],
        ["SHA-256 of the input", provenance.sha256],
        ["Seed", provenance.seed],
        *provenance.versions.items(),
    ]
    yield Sheet(
        "About",
        ["Item", "Value"],
        [*about, *(["Note", text] for text in plain_notes([*account.steps, *account.cautions], 50))],
    )
