"""A component of a composition, read as a ratio between parts."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from reportgen.result import Result
from reportgen.sections.report import Report
from reportgen.sections.shared.interpretation import Interpretation

# A sentence has room for this many parts above and below the line, and a table for this many ratios.
_MOST_PER_SIDE, _MOST_RATIOS = 3, 5


class Ratio(NamedTuple):
    """Its logarithm correlates at `r` with the component, whose standard deviation multiplies it by `factor`."""

    above: str
    below: str
    r: float
    factor: float


class Balance(NamedTuple):
    """The parts `above` rise along the `component` relative to those `below`. The ratio that changes most is first."""

    component: str
    above: Sequence[str]
    below: Sequence[str]
    ratios: Sequence[Ratio]


class Balances(NamedTuple):
    theme: Interpretation
    balances: Sequence[Balance]

    @property
    def distinct(self) -> list[Balance]:
        """Components that are read together may be led by the same two parts."""
        return list({frozenset([*each.above[:1], *each.below[:1]]): each for each in self.balances}.values())


def has_log_ratios(result: Result) -> bool:
    """Whether the variables are centred log-ratios and nothing else."""
    steps = result.settings.steps
    return bool(steps) and steps[-1].name == "clr"


def read(report: Report, theme: Interpretation) -> Balances | None:
    if not has_log_ratios(report.result) or theme.shape == "average":
        return None
    return Balances(theme, [_balance(report, each.index) for each in theme.components])


def _balance(report: Report, component: int) -> Balance:
    leads = report.leads(component)
    above, below = leads.high[:_MOST_PER_SIDE], leads.low[:_MOST_PER_SIDE]
    # One part may stand against all the others, of which none then leads.
    weights = report.components.weights[:, component]
    tops = [lead.index for lead in above] or [int(weights.argmax())]
    bottoms = [lead.index for lead in below] or [int(weights.argmin())]
    every = [_ratio(report.result, component, *pair) for pair in product(tops, bottoms)]
    # Ratios that were observed are preferred to those of parts that were never measured together.
    ratios = [ratio for ratio in every if np.isfinite(ratio.r)] or every
    return Balance(
        component=report.components.name(component),
        above=[lead.name for lead in above],
        below=[lead.name for lead in below],
        ratios=sorted(ratios, key=lambda ratio: -ratio.factor)[:_MOST_RATIOS],
    )


def _ratio(result: Result, component: int, above: int, below: int) -> Ratio:
    pair, difference = np.array([above, below]), np.array([1, -1])
    covariance = result.fitted_covariance(pair)
    change = float(difference @ (result.components.correlations[pair, component] * np.sqrt(np.diag(covariance))))
    names = result.variables().names
    return Ratio(
        names[above], names[below], change / np.sqrt(difference @ covariance @ difference), float(np.exp(change))
    )


def ends(report: Report, component: int) -> tuple[str, str]:
    words, leads = report.words("figures"), report.leads(component)
    if not (leads.high and leads.low):
        return leads.ends(words)
    high, low = leads.high[0].name, leads.low[0].name
    return words("more_per", low, high), words("more_per", high, low)
