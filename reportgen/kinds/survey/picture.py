"""The first page's picture of a questionnaire: each scale, with its reliability and its items' loadings."""

from reportgen.figures.item_specs import ItemBar, ItemBars, ItemPanel
from reportgen.kinds.survey.declared import DeclaredScale
from reportgen.kinds.survey.reading import Scale
from reportgen.sections.report import Report
from reportgen.wording.words import Words

# Two rows of three panels, each with so many bars, fill the room on the first page.
_MOST_PANELS, _MOST_BARS = 6, 7
# So few panels make one row, which can be twice as tall.
_IN_ONE_ROW = 2


def picture(report: Report) -> ItemBars | None:
    declared = report.own.declared
    if declared and not declared.placed:
        return None
    scales = [each for each in declared.scales if each.component] if declared else report.own.found
    scales = [scale for scale in scales if scale.reliability][:_MOST_PANELS]
    most = _MOST_BARS * (2 if len(scales) <= _IN_ONE_ROW else 1)
    return ItemBars([_panel(report, scale, most) for scale in scales]) if scales else None


def _panel(report: Report, scale: Scale | DeclaredScale, most: int) -> ItemPanel:
    assert scale.reliability, "only such scales are drawn"
    words = Words("kinds/survey/words", report.templates, report.speech)
    if isinstance(scale, DeclaredScale):
        # Those that do not fit are what the author looks for, so they are the last to be left out.
        items = sorted(scale.items, key=lambda item: (not (item.rival or item.is_weak), -abs(item.loading)))
        # Under the scale's name, a bar shows the tie to the scale, whichever way its component points.
        towards = 1 if sum(-item.loading if item.reversed else item.loading for item in items) >= 0 else -1
        bars = [ItemBar(item.name, towards * item.loading, bool(item.rival or item.is_weak)) for item in items]
    else:
        bars = [ItemBar(item.name, item.loading, False) for item in scale.items]
    shown = bars if len(bars) <= most else bars[: most - 1]
    return ItemPanel(
        title=scale.name,
        remark=words("alpha", scale.reliability.alpha),
        bars=sorted(shown, key=lambda bar: -abs(bar.loading)),
        rest=words("more_items", len(bars) - len(shown)) if len(shown) < len(bars) else "",
    )
