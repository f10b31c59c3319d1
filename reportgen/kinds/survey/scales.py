"""A questionnaire's scales and items, and a results paragraph in APA style."""

from collections.abc import Sequence
from typing import NamedTuple

from reportgen.kinds.survey.reading import ADEQUATE_ALPHA, Item, Scale, items_of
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
    items: Sequence[Item]
    unplaced: Sequence[str]
    weakening: Sequence[str]
    low_kmo: Sequence[str]
    communalities: tuple[float, float]
    least_kmo: float = _LEAST_KMO
    adequate: float = ADEQUATE_ALPHA
    salient: float = SALIENT
    cross_loading: float = CROSS_LOADING


def build(report: Report) -> Content | None:
    if not report.own:
        return None
    items = items_of(report.result, report.own)
    unplaced = [item.name for item in items if item.scale is None]
    weakening = [item.name for item in items if item.gain >= _WORTHWHILE_GAIN]
    low_kmo = [item.name for item in items if item.kmo is not None and round(item.kmo, 2) < _LEAST_KMO]
    communalities = [item.communality for item in items]
    in_full = report.contents.length_of("scales") == "full"
    if not in_full:
        items = []
    elif len(items) > _MOST_ITEMS:
        items = [item for item in items if item.name in {*unplaced, *weakening, *low_kmo}][:_MOST_ITEMS]
    facts = Scales(report.own, items, unplaced, weakening, low_kmo, (min(communalities), max(communalities)))
    citations = ["cronbach", "feldt"] if any(scale.reliability for scale in report.own) else []
    return Content(facts, citations=[*citations, *(["kaiser_rice"] if items and report.adequacy else [])])
