"""Draw figures, in the helper process if there is one."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from importlib import import_module
from typing import TYPE_CHECKING

from reportgen.figures import render_process, scheme
from reportgen.languages.language import ENGLISH, Language, Notation
from reportgen.languages.speech import PLAIN_ENGLISH, notation, speaking
from reportgen.processes import Worker, is_threadless

if TYPE_CHECKING:
    from reportgen.figures.specs import Drawing, Spec

# Starting a process takes about as long as drawing one figure.
_WORTH_SHARING = 4
_USUAL_FIGURES = ("maps", "circle", "scree", "steps", "heat", "distances")


def draw_all(
    specs: Mapping[str, Spec], colours: scheme.Scheme = scheme.OURS, numbers: Notation = ENGLISH.notation
) -> dict[str, Drawing]:
    """Draw the figures in this process."""
    from reportgen.figures.specs import Drawing
    from reportgen.figures.theme import themed

    # A figure's words are in its spec. Only its numbers are written here.
    drawings, speech = {}, PLAIN_ENGLISH._replace(language=Language(notation=numbers))
    for name, spec in specs.items():
        with themed(name), scheme.using(colours), speaking(speech):
            sheet, placed = import_module(f"reportgen.figures.charts.{spec.module}").draw(spec)
            svg = sheet.svg(name)
            drawings[name] = Drawing(svg, sheet.width, sheet.height, sum(placed), len(placed), spec.coloured_by)
    return drawings


def draw_figures(specs: Mapping[str, Spec], meanwhile: Callable[[], object]) -> dict[str, Drawing]:
    """Draw the figures and call `meanwhile`, at the same time if there is a helper."""
    colours, numbers = scheme.current(), notation()
    drawings: dict[str, Drawing] | None = render_process.run(
        _draw_on_two_cores, specs, colours, numbers, meanwhile=meanwhile
    )
    return draw_all(specs, colours, numbers) if drawings is None else drawings


def _draw_on_two_cores(specs: Mapping[str, Spec], colours: scheme.Scheme, numbers: Notation) -> dict[str, Drawing]:
    """In the helper. The command is waiting by now, so a copy of the helper takes its core and half of the figures."""
    if len(specs) < _WORTH_SHARING or not is_threadless():
        return draw_all(specs, colours, numbers)
    # A figure's form for phones sorts next to it, and takes about as long.
    names = sorted(specs)
    second = Worker(lambda: None, threadless=True)
    try:
        second.submit(draw_all, {name: specs[name] for name in names[1::2]}, colours, numbers)
        drawings = draw_all({name: specs[name] for name in names[::2]}, colours, numbers)
        return drawings | dict(second.result())
    finally:
        second.stop()


def warm_up() -> None:
    from reportgen.figures.canvas import panel

    panel.warm_up()
    for module in _USUAL_FIGURES:
        import_module(f"reportgen.figures.charts.{module}")
