"""Draw figures, on the second core where that is safe.

Importing matplotlib takes as long as analysing a small table. The command line therefore starts a helper process
first of all, which imports it meanwhile, and draws while the templates compile. The helper ends with the command.
"""

from __future__ import annotations

import logging
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from importlib import import_module
from typing import TYPE_CHECKING

from reportgen.figures import scheme
from reportgen.processes import Worker, WorkerError, can_fork, usable_cores

if TYPE_CHECKING:
    from reportgen.figures.specs import Drawing, Spec

_helper: ContextVar[Worker | None] = ContextVar("figure_helper", default=None)


def draw_all(specs: Mapping[str, Spec], colours: scheme.Scheme = scheme.OURS) -> dict[str, Drawing]:
    """Draw the figures in this process."""
    from reportgen.figures.specs import Drawing
    from reportgen.figures.theme import export, themed

    drawings = {}
    for name, spec in specs.items():
        with themed(name), scheme.using(colours):
            sheet, placed = import_module(f"reportgen.figures.{spec.module}").draw(spec)
            svg = export(sheet.figure, name, sheet.dpi).removesuffix("</svg>") + "".join(sheet.lettering) + "</svg>"
            drawings[name] = Drawing(svg, sheet.width, sheet.height, sum(placed), len(placed), spec.coloured_by)
    return drawings


def draw_figures(specs: Mapping[str, Spec], meanwhile: Callable[[], object]) -> dict[str, Drawing]:
    """Draw the figures and call `meanwhile`, at the same time if there is a helper."""
    helper, colours = _helper.get(), scheme.current()
    if helper is None:
        meanwhile()
        return draw_all(specs, colours)
    helper.submit(draw_all, specs, colours)
    try:
        meanwhile()
    except Exception:
        # An answer left in the pipe would be taken for the next report's figures.
        _drawings_from(helper)
        raise
    drawings = _drawings_from(helper)
    return draw_all(specs, colours) if drawings is None else drawings


@contextmanager
def helper_process(wanted: bool) -> Iterator[None]:
    """Within the block, `draw_figures` uses a helper, if there is a core for it and it can start at once."""
    if not wanted or usable_cores() == 1 or not can_fork():
        yield
        return
    helper = Worker(_warm_up)
    token = _helper.set(helper)
    try:
        yield
    finally:
        _helper.reset(token)
        helper.stop()


def _drawings_from(helper: Worker) -> dict[str, Drawing] | None:
    try:
        drawings: dict[str, Drawing] = helper.result()
    except WorkerError as error:
        _helper.set(None)
        logging.getLogger("reportgen").warning(
            "Warning: The process that draws the figures failed (%s). Drawing them without it.", error
        )
        return None
    return drawings


def _warm_up() -> None:
    # The main process has the other core.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    from reportgen.figures.panel import warm_up

    warm_up()
