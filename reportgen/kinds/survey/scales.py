"""A questionnaire's scales and items, and a results paragraph in APA style."""

from collections.abc import Sequence
from typing import NamedTuple

from reportgen.kinds.survey.declared import Declared
from reportgen.kinds.survey.reading import Item, Scale, items_of
from reportgen.kinds.survey.reliability import ADEQUATE_ALPHA
from reportgen.pca.rotation.rotating import CROSS_LOADING, SALIENT
from reportgen.sections.content import Content
from reportgen.sections.report import Report

# Under this, Kaiser and Rice call an item's or a table's sampling adequacy unacceptable.
_LEAST_KMO = 0.5
# Leaving an item out is worth a remark if α would rise by this much.
_WORTHWHILE_GAIN = 0.02
# Four pages of items. Beyond that, only the doubtful ones are listed.
_MOST_ITEMS = 160


class Scales(NamedTuple):
    """`weakening` are the items without which their scale would be more reliable."""

    scales: Sequence[Scale]
    declared: Declared | None
    items: Sequence[Item]
    unplaced: Sequence[str]
    weakening: Sequence[str]
    low_kmo: Sequence[str]
    communalities: tuple[float, float]
    most_items: int
    least_kmo: float = _LEAST_KMO
    adequate: float = ADEQUATE_ALPHA
    salient: float = SALIENT
    cross_loading: float = CROSS_LOADING


def build(report: Report) -> Content | None:
    found, declared = report.own
    if not found and not declared:
        return None
    items = items_of(report.result, found)
    unplaced = [item.name for item in items if item.scale is None]
    weakening = _weakening(declared) if declared else [item.name for item in items if item.gain >= _WORTHWHILE_GAIN]
    low_kmo = [item.name for item in items if item.kmo is not None and round(item.kmo, 2) < _LEAST_KMO]
    communalities = [item.communality for item in items]
    most = _MOST_ITEMS if report.contents.length_of("scales") == "full" else 0
    if len(items) > most:
        items = [item for item in items if item.name in {*unplaced, *weakening, *low_kmo}][:most]
    span = min(communalities), max(communalities)
    citations = ["cronbach"]
    citations += ["feldt"] if any(scale.reliability for scale in (declared.scales if declared else found)) else []
    citations += ["kaiser_rice"] if items and report.adequacy and not declared else []
    return Content(Scales(found, declared, items, unplaced, weakening, low_kmo, span, most), citations=citations)


def _weakening(declared: Declared) -> list[str]:
    return [
        item.name
        for scale in declared.scales
        for item in scale.items
        if scale.reliability and item.without - scale.reliability.alpha >= _WORTHWHILE_GAIN
    ]
