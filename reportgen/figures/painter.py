"""Draw figures, in the helper process if there is one."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from importlib import import_module
from typing import TYPE_CHECKING

from reportgen.figures import render_process, scheme
from reportgen.processes import Worker, is_threadless

if TYPE_CHECKING:
    from reportgen.figures.specs import Drawing, Spec

# Starting a process takes about as long as drawing one figure.
_WORTH_SHARING = 4
_USUAL_FIGURES = ("maps", "circle", "scree", "steps", "heat", "distances")


def draw_all(specs: Mapping[str, Spec], colours: scheme.Scheme = scheme.OURS) -> dict[str, Drawing]:
    """Draw the figures in this process."""
    from reportgen.figures.specs import Drawing
    from reportgen.figures.theme import export, themed

    drawings = {}
    for name, spec in specs.items():
        with themed(name), scheme.using(colours):
            sheet, placed = import_module(f"reportgen.figures.charts.{spec.module}").draw(spec)
            svg = export(sheet.figure, name, sheet.dpi).removesuffix("</svg>") + "".join(sheet.lettering) + "</svg>"
            drawings[name] = Drawing(svg, sheet.width, sheet.height, sum(placed), len(placed), spec.coloured_by)
    return drawings


def draw_figures(specs: Mapping[str, Spec], meanwhile: Callable[[], object]) -> dict[str, Drawing]:
    """Draw the figures and call `meanwhile`, at the same time if there is a helper."""
    colours = scheme.current()
    drawings: dict[str, Drawing] | None = render_process.run(_draw_on_two_cores, specs, colours, meanwhile=meanwhile)
    return draw_all(specs, colours) if drawings is None else drawings


def _draw_on_two_cores(specs: Mapping[str, Spec], colours: scheme.Scheme) -> dict[str, Drawing]:
    """In the helper. The command is waiting by now, so a copy of the helper takes its core and half of the figures."""
    if len(specs) < _WORTH_SHARING or not is_threadless():
        return draw_all(specs, colours)
    # A figure's form for phones sorts next to it, and takes about as long.
    names = sorted(specs)
    second = Worker(lambda: None, threadless=True)
    try:
        second.submit(draw_all, {name: specs[name] for name in names[1::2]}, colours)
        drawings = draw_all({name: specs[name] for name in names[::2]}, colours)
        return drawings | dict(second.result())
    finally:
        second.stop()


def warm_up() -> None:
    from reportgen.figures.canvas import panel

    panel.warm_up()
    for module in _USUAL_FIGURES:
        import_module(f"reportgen.figures.charts.{module}")
