"""The first page."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from reportgen.claims.interpretation import MANY_VARIABLES, Interpretation
from reportgen.claims.report import Report
from reportgen.claims.robustness import Robustness
from reportgen.figures.specs import Spec
from reportgen.notes import Note
from reportgen.sections.content import Content
from reportgen.sections.plots.score_map import score_map
from reportgen.sections.plots.scree import scree
from reportgen.wording.words import Words

# `masked` patterns are hidden by the scaling. `only_the_mean` is an uncentred fit of a table without any.
Case = Literal["patterns", "masked", "only_the_mean", "nothing"]

# Small components wait for their own section, tentative ones sooner.
_MOST_FINDINGS = 3
_WORTH_TELLING, _WORTH_TELLING_IF_FIRM = 0.05, 0.02
# Cautions that can overturn the findings, and as many of them as the page has room for.
_SERIOUS = ("sentinel", "long_format", "unproven_total", "dominant")
_MOST_CAUTIONS = 2
_MANY_GAPS = 0.05
# With fewer rows, finding nothing says little.
_FEW_ROWS = 30
# A category names the ends of an axis if it holds this much of it.
_NAMES_THE_ENDS = 0.7
# The characters that an end's caption has room for: two names, or the whole.
_ROOM_FOR_TWO_NAMES, _ROOM_AT_AN_END = 30, 36


@dataclass(frozen=True)
class Sensitivity:
    """The `checks` under which these components would change."""

    components: Sequence[str]
    checks: list[Robustness]


@dataclass(frozen=True)
class Findings:
    """`leading` are told in full, and the `smaller` components only counted."""

    case: Case
    leading: Sequence[Interpretation]
    smaller: int
    smaller_share: float
    sensitivities: Sequence[Sensitivity]
    cautions: Sequence[Note]
    many_gaps: bool
    few_rows: bool


def build(report: Report) -> Content:
    leading = _leading(report.themes)
    told = [name for each in leading for name in each.names]
    findings = Findings(
        case=_case(report),
        leading=leading,
        smaller=report.recommended - len(told),
        smaller_share=float(report.spectrum.shares[len(told) : report.recommended].sum()),
        sensitivities=_sensitivities(report.robustness, told),
        cautions=[note for note in report.account.cautions if note.kind in _SERIOUS][:_MOST_CAUTIONS],
        many_gaps=report.gaps is not None and report.gaps.share >= _MANY_GAPS,
        few_rows=report.rows < _FEW_ROWS,
    )
    return Content(findings, {"main": _figure(report)})


def _case(report: Report) -> Case:
    if report.spectrum.count_if_standardised:
        return "masked"
    if report.count.recommended:
        return "patterns"
    return "only_the_mean" if report.recommended else "nothing"


def _leading(interpretations: Sequence[Interpretation]) -> list[Interpretation]:
    leading = list(interpretations[:1])
    for each in interpretations[1:_MOST_FINDINGS]:
        least = _WORTH_TELLING_IF_FIRM if each.components[0].grade == "firm" else _WORTH_TELLING
        if each.share < least:
            break
        leading.append(each)
    return leading


def _sensitivities(checks: Sequence[Robustness], told: Sequence[str]) -> list[Sensitivity]:
    found: list[Sensitivity] = []
    for check in checks:
        # These are expected to give other components, which is why they were not chosen.
        if check.holds or check.kind in ("unscaled", "plain"):
            continue
        if not (affected := [name for name in check.affected if name in told]):
            continue
        if found and found[-1].components == affected:
            found[-1].checks.append(check)
        else:
            found.append(Sensitivity(affected, [check]))
    return found


def _figure(report: Report) -> Spec:
    if not report.kept:
        return replace(scree(report), width=380, cumulative=False)
    return score_map(report, labels=14, width=400, tallest=262, ends=[*_ends(report, 0), *_ends(report, 1)])


def _ends(report: Report, axis: int) -> tuple[str, str]:
    """What lies at the low and the high end: the first variables named for it, or the level found there."""
    found = next((each for each in report.themes if each.components[0].index == axis and each.has_direction), None)
    if found is None:
        return "", ""
    if found.separates and found.separates.eta_squared >= _NAMES_THE_ENDS and report.variables > MANY_VARIABLES:
        return found.separates.low, found.separates.high
    words = report.words("figures")
    high, low = found.bundles[0].high.names, found.bundles[0].low.names
    if found.shape == "size":
        lower, higher = words["lower_overall"], words["higher_overall"]
        return (lower, higher) if high else (higher, lower)
    return _end(words, low, high), _end(words, high, low)


def _end(words: Words, high_here: Sequence[str], low_here: Sequence[str]) -> str:
    names = (high_here or low_here)[:2]
    shown = ", ".join(names) if len("".join(names)) < _ROOM_FOR_TWO_NAMES else names[0]
    return words("high_in" if high_here else "low_in", shown) if len(shown) <= _ROOM_AT_AN_END else ""
