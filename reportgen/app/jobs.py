"""What the worker does with a draft. Each job returns plain values, and a failure as a Stop."""

from __future__ import annotations

import os
import shutil
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reportgen.app import overview
from reportgen.app.draft import Draft
from reportgen.app.overview import Findings, Head
from reportgen.doubts import Doubt
from reportgen.errors import AmbiguousError, message_of
from reportgen.frozen import frozen
from reportgen.host.plugins import DatasetEntry, Host
from reportgen.options import Options, checked

if TYPE_CHECKING:
    from reportgen.api import Analysis

# The last draft that was fitted, by its number.
_fitted: dict[int, Analysis] = {}


@frozen
class Stop:
    """Each of the `choices` has the options that would let the build go on."""

    message: str
    choices: Sequence[Mapping[str, Any]] = ()


@frozen
class Outcome:
    """After a `stop`, `head` is as much of the table as could be read, so that it can be put right."""

    head: Head | None = None
    findings: Findings | None = None
    doubts: Sequence[Doubt] = ()
    html: str = ""
    stop: Stop | None = None


def warm_up() -> None:
    import_module("reportgen.api")
    import_module("reportgen.figures.painter").warm_up()
    _host()


def fit(draft: Draft) -> Outcome | None:
    """None if the report can follow."""
    try:
        _analysis(draft)
    # A panic in Polars is no Exception.
    except BaseException as error:
        return replace(_without_fit(draft), stop=_stop(error, draft))
    return None


def report(draft: Draft) -> Outcome:
    analysis = _analysis(draft)
    head = overview.head_of(analysis.loaded)
    try:
        return Outcome(head, html=analysis.to_html(), findings=overview.findings_of(analysis), doubts=analysis.doubts)
    except BaseException as error:
        return Outcome(head, stop=_stop(error, draft))


def write(draft: Draft, format_name: str, folder: Path) -> Path | Stop:
    """A format that is a folder, as the figures are, is zipped."""
    target = folder / f"{draft.name}.{format_name}"
    try:
        _analysis(draft).write(target)
        return Path(shutil.make_archive(str(target), "zip", target)) if target.is_dir() else target
    except BaseException as error:
        return _stop(error, draft)


@cache
def _host() -> Host:
    return Host()


def _entry(draft: Draft) -> DatasetEntry:
    draft.path.write_bytes(draft.text.encode())
    return _host().resolve(draft.path)[0]


def _analysis(draft: Draft) -> Analysis:
    from reportgen.api import Analysis

    if draft.number not in _fitted:
        _fitted.clear()
        _fitted[draft.number] = Analysis(_entry(draft), _host(), {})
    return _fitted[draft.number]


def _without_fit(draft: Draft) -> Outcome:
    from reportgen.analysis.doubting import doubts_of
    from reportgen.analysis.loading import load, read_table

    # The stop is being reported already.
    with suppress(BaseException):
        loaded = load(_entry(draft), _host(), {})
        return Outcome(overview.head_of(loaded), doubts=doubts_of(loaded))
    with suppress(BaseException):
        options = Options(**checked(draft.settings.get("options", {})))
        return Outcome(overview.head_as_read(read_table(draft.folder / draft.settings["table"], _host(), options)))
    return Outcome()


def _stop(error: BaseException, draft: Draft) -> Stop:
    if isinstance(error, AmbiguousError) and error.choices:
        return Stop(error.finding, error.choices)
    # The user knows neither our folder nor the settings file in it.
    return Stop(message_of(error).replace(f"{draft.path}: ", "").replace(f"{draft.folder}{os.sep}", ""))
