"""The workbook's sheets, as rows of plain values. `templates/words/workbook.j2` has their names and headings."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from reportgen.result.rows import Individuals
from reportgen.sections.report import Report
from reportgen.sections.shared.sheet import Sheet, label_heading, matrix_sheet
from reportgen.sections.shared.variables import summaries_of
from reportgen.wording.formatting import numbered
from reportgen.wording.words import COLUMNS, Words, plain_notes

# Components beyond those kept are often wanted for a look.
_LEAST_COMPONENTS = 5
# A larger matrix would take longer to write than all the rest.
_MOST_CROSSED = 300
_NAMES_IN_A_NOTE = 50


def sheets_of(report: Report) -> Iterator[Sheet]:
    asked_for = report.settings.kept_by == "components"
    depth = min(report.components.offered, report.kept if asked_for else max(report.kept, _LEAST_COMPONENTS))
    if individuals := report.result.individuals:
        yield _scores(report, individuals, depth)
    yield from ranking_sheets(report)
    yield from _components(report, depth)
    yield from report.kind.sheets(report, depth) if report.kind.sheets else ()
    yield from _variables(report)
    yield from _evidence(report)
    yield from _groups(report)
    yield from _checks(report)
    yield from _account(report)


def _scores(report: Report, individuals: Individuals, depth: int) -> Sheet:
    result, words = report.result, report.words("workbook")

    def rows() -> Iterator[Sequence[Any]]:
        for chunk in individuals.listing(depth):
            columns = [list(map(numbered, chunk.labels)), *chunk.scores.T.tolist(), *chunk.levels]
            if chunk.clusters is not None:
                columns.append(chunk.clusters.tolist())
            yield from zip(*columns, chunk.flagged.tolist(), strict=True)

    headings = [label_heading(individuals, words), *result.spectrum.principal.names(depth)]
    headings += result.components.names(result.components.rotated)
    headings += [category.key for category in result.categories()]
    if result.clustering():
        headings.append(words["cluster"])
    return Sheet("scores", rows(), [*headings, words["unusual"]])


def _components(report: Report, depth: int) -> Iterator[Sheet]:
    spectrum, components = report.spectrum, report.spectrum.principal
    keys, names = report.result.variables().keys, components.names(depth)
    eigenvalues = spectrum.eigenvalues
    variance = [eigenvalues, np.sqrt(eigenvalues), spectrum.shares, spectrum.cumulative, spectrum.left_out]
    yield matrix_sheet("variance", components.names(len(eigenvalues)), (), np.column_stack(variance))
    correlations, weights = components.correlations[:, :depth], components.weights[:, :depth]
    yield matrix_sheet("correlations", keys, names, correlations)
    yield matrix_sheet("weights", keys, names, weights)
    yield matrix_sheet("contributions", keys, names, weights**2)
    yield matrix_sheet("cos2", keys, names, correlations**2)
    yield from rotation_sheets(report)
    if extras := report.supplementary:
        values = np.array([extra.correlations[:depth] for extra in extras])
        yield matrix_sheet(
            "supplementary", [extra.name for extra in extras], report.components.names(values.shape[1]), values
        )


def _variables(report: Report) -> Iterator[Sheet]:
    result, every, shown = report.result, np.arange(report.variables), report.correlations
    keys = result.variables().keys
    yield Sheet(
        "variables",
        (
            [key, each.name, each.description, each.mean, each.sd, each.low, each.high, each.gaps]
            for key, each in zip(keys, summaries_of(result, every), strict=True)
        ),
    )
    if report.variables <= _MOST_CROSSED:
        yield matrix_sheet("correlation_matrix", keys, keys, result.correlation(every))
        yield matrix_sheet("covariance_matrix", keys, keys, result.covariance(every))
    else:
        yield matrix_sheet("correlation_matrix", shown.names, shown.names, shown.matrix)
        yield matrix_sheet("covariance_matrix", shown.names, shown.names, shown.covariances)
    yield Sheet("pairs", [[pair.first, pair.second, pair.r, pair.covariance] for pair in shown.pairs])


def _evidence(report: Report) -> Iterator[Sheet]:
    counts = {"recommended": report.recommended, "parallel_analysis": report.count.parallel, **asdict(report.rules)}
    if report.adequacy:
        counts |= {name: value for name, value in asdict(report.adequacy).items() if name != "by_variable"}
    words = report.words("workbook")
    yield Sheet("count", [[words["rules"][rule], count] for rule, count in counts.items()])
    verdicts = []
    for each in report.verdicts:
        evidence = [each.beats_chance, ", ".join(each.tied_with), each.congruence, each.few_rows or None]
        verdicts.append([each.name, words["grades"][each.grade], each.share, *each.interval, *evidence])
    yield Sheet("verdicts", verdicts)
    yield Sheet(
        "intervals",
        [
            [", ".join(theme.names), link.name, link.strength, *link.interval, link.stable]
            for theme in report.themes
            for link in theme.links
        ],
    )


def _groups(report: Report) -> Iterator[Sheet]:
    clustering = report.clustering
    groups = [*report.groups, clustering.group] if clustering else report.groups
    if not groups:
        return
    rows: list[list[Any]] = []
    for group in groups:
        rows += [[group.name, level.name, level.size, *level.means.tolist()] for level in group.levels]
        rows.append([group.name, "η²", None, *group.eta_squared.tolist()])
    words = report.words("workbook")
    yield Sheet("groups", rows, [words("mean", name) for name in report.components.names(len(groups[0].eta_squared))])
    if clustering:
        yield Sheet(
            "clusters",
            [
                [cluster.number, trait.name, trait.mean, trait.overall]
                for cluster in clustering.clusters
                for trait in (*cluster.above, *cluster.below)
            ],
        )


def _checks(report: Report) -> Iterator[Sheet]:
    worst, checks, words = report.unusual.worst, report.robustness, report.words("workbook")
    yield Sheet("unusual", [[row.label, row.t2, row.q, ", ".join(each.name for each in row.causes)] for row in worst])
    rows = [
        [words["refits"][each.kind], words["outcomes"][each.outcome], each.agreement, each.shares[0]] for each in checks
    ]
    yield Sheet("checks", rows, [words("share_of", report.components.name(0))])


def _account(report: Report) -> Iterator[Sheet]:
    account, provenance, words = report.account, report.provenance, report.words("workbook")
    columns: list[list[str]] = []
    for each in account.columns:
        decision = [COLUMNS("role", each), COLUMNS("why", each), COLUMNS("change", each)]
        columns += [[numbered(name), *decision] for name in each.names]
    yield Sheet("columns", columns)
    dropped: list[list[str]] = []
    for note in account.dropped:
        why = Words("notes/preparing")("why_dropped", note.facts)
        dropped += [[numbered(label), why] for label in note.facts["labels"]]
    yield Sheet("dropped", dropped)
    notes = plain_notes([*account.steps, *account.cautions], _NAMES_IN_A_NOTE)
    yield Sheet(
        "about",
        [
            (words["command"], provenance.command),
            (words["sha256"], provenance.sha256),
            (words["seed"], provenance.seed),
            *provenance.versions.items(),
            *((words["note"], text) for text in notes),
        ],
    )


def rotation_sheets(report: Report) -> Iterator[Sheet]:
    rotated, keys = report.result.rotated, report.result.variables().keys
    if rotated is None or report.rotation is None:
        return
    names, words = report.components.names(report.kept), report.words("workbook")
    yield matrix_sheet("rotated", keys, names, report.components.correlations[:, : report.kept])
    headings = [*names, words["communality"]]
    yield matrix_sheet("pattern", keys, headings, np.column_stack([rotated.pattern, rotated.communalities]))
    rows = [
        [
            each.name,
            words["grades"]["firm" if verdict.grade == "firm" else "tentative"],
            each.share,
            each.congruence,
            *rotated.between[each.index].tolist(),
        ]
        for each, verdict in zip(report.rotation.components, report.verdicts, strict=True)
    ]
    yield Sheet("rotated_components", rows, names)


def ranking_sheets(report: Report) -> Iterator[Sheet]:
    result, words = report.result, report.words("workbook")
    if result.ranking is None:
        return
    if individuals := result.individuals:
        headings = [label_heading(individuals, words), *words["ranks"]]
        if individuals.ranked_period(1):
            headings.append(words["rank_in_period"])
        yield Sheet("ranking", _ranked_rows(individuals), headings)
    if (profiles := result.ranking().profiles) is not None:
        yield matrix_sheet("fifths", result.variables().keys, (), profiles.T)


def _ranked_rows(individuals: Individuals) -> Iterator[Sequence[Any]]:
    for chunk in individuals.ranked():
        columns = (chunk.index, chunk.ranks, chunk.fifths, chunk.best, chunk.worst, chunk.in_period)
        labels = map(numbered, chunk.labels)
        yield from zip(labels, *(column.tolist() for column in columns if column is not None), strict=True)
