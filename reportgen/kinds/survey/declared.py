"""Judge the scales that the author declares: how reliable each is, and whether its items keep together."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reportgen.arrays import Floats, Ints
from reportgen.frozen import frozen
from reportgen.kinds.survey.reliability import ADEQUATE_ALPHA, Reliability, reliability
from reportgen.kinds.survey.scoring_key import ScaleKey
from reportgen.pca.rotation.rotating import SALIENT
from reportgen.result import Result
from reportgen.sections.report import Report

# An item runs against its scale if it correlates with the rest below zero by this many standard errors.
_CLEARLY = 2
# Loadings that differ by less than this could be the other way round in another sample.
_LEAST_LEAD = 0.1


@frozen
class DeclaredItem:
    """`loading` is on its scale's component, and `rival` another on which it clearly loads more.

    `with_rest` and `without` are as in `Reliability`. What does not exist is NaN.
    """

    index: int
    name: str
    scale: str
    reversed: bool
    loading: float
    rival: str | None
    rival_loading: float
    with_rest: float
    without: float
    runs_against: bool

    @property
    def is_weak(self) -> bool:
        return not self.rival and round(abs(self.loading), 2) < SALIENT


class DeclaredScale(NamedTuple):
    """`component` is the one on which its items load most, if they load on any."""

    name: str
    component: str | None
    items: Sequence[DeclaredItem]
    unfitted: Sequence[str]
    reliability: Reliability | None

    @property
    def reversed(self) -> list[DeclaredItem]:
        return [item for item in self.items if item.reversed]

    @property
    def is_low(self) -> bool:
        return self.reliability is not None and round(self.reliability.alpha, 2) < ADEQUATE_ALPHA


class Declared(NamedTuple):
    """`of_all` is the reliability of the items of several scales together. `placed` says that loadings were judged."""

    scales: Sequence[DeclaredScale]
    of_all: Reliability | None
    placed: bool

    @property
    def items(self) -> list[DeclaredItem]:
        return [item for scale in self.scales for item in scale.items]

    @property
    def merged(self) -> list[list[str]]:
        """The names of scales that share a component."""
        components = dict.fromkeys(scale.component for scale in self.scales if scale.component)
        sharing = [[scale.name for scale in self.scales if scale.component == each] for each in components]
        return [names for names in sharing if len(names) > 1]

    def scales_on(self, component: str) -> list[str]:
        return [scale.name for scale in self.scales if scale.component == component]


def declared_of(report: Report) -> Declared | None:
    keys: list[ScaleKey] = report.result.of_kind()
    if not keys:
        return None
    result, components = report.result, report.components
    # Several unrotated components blend the scales, so they say nothing of where an item belongs.
    loadings = result.rotated.pattern if result.rotated else components.correlations[:, : int(components.kept == 1)]
    items, signs = np.concatenate([key.items for key in keys]), np.concatenate([key.signs for key in keys])
    return Declared(
        scales=[_judged(report, key, loadings) for key in keys],
        of_all=_keyed_reliability(result, items, signs) if len(keys) > 1 else None,
        placed=loadings.shape[1] > 0,
    )


def _keyed_reliability(result: Result, items: Ints, signs: Floats) -> Reliability | None:
    """From the answers given, pair by pair. Imputed ones would agree too well."""
    if len(items) < 2:
        return None
    covariance = result.covariance(items) * np.outer(signs, signs)
    # Items that were never put to the same person have no sum.
    if not np.isfinite(covariance).all() or covariance.sum() <= 0:
        return None
    return reliability(covariance, result.dependence.worth)


def _judged(report: Report, key: ScaleKey, loadings: Floats) -> DeclaredScale:
    result, own = report.result, loadings[key.items]
    name = key.name or report.words("workbook")["all_items"]
    measured, home = _keyed_reliability(result, key.items, key.signs), _home(own)
    clearly_negative = -_CLEARLY / np.sqrt(result.dependence.worth)
    items = []
    for slot, index in enumerate(key.items.tolist()):
        rival, with_rest = _rival(own[slot], home), float(measured.with_rest[slot]) if measured else np.nan
        item = DeclaredItem(
            index=index,
            name=result.variables().names[index],
            scale=name,
            reversed=bool(key.signs[slot] < 0),
            loading=np.nan if home is None else float(own[slot, home]),
            rival=None if rival is None else report.components.name(rival),
            rival_loading=np.nan if rival is None else float(own[slot, rival]),
            with_rest=with_rest,
            without=float(measured.without[slot]) if measured else np.nan,
            runs_against=bool(with_rest < clearly_negative),
        )
        items.append(item)
    return DeclaredScale(name, None if home is None else report.components.name(home), items, key.unfitted, measured)


def _home(loadings: Floats) -> int | None:
    """The component with most of the items' squared loadings, among those that are salient."""
    held = np.sum(np.where(np.round(np.abs(loadings), 2) >= SALIENT, loadings**2, 0), axis=0)
    return int(held.argmax()) if held.any() else None


def _rival(loadings: Floats, home: int | None) -> int | None:
    if home is None:
        return None
    sizes = np.round(np.abs(loadings), 2)
    strongest = int(sizes.argmax())
    lead = round(sizes[strongest] - sizes[home], 2)
    return strongest if sizes[strongest] >= SALIENT and lead >= _LEAST_LEAD else None
