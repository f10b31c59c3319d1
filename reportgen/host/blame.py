"""Say which plugin is at fault, and at which line."""

import os
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from reportgen.errors import PluginError, ReportgenError

_OUR_FOLDER = f"{Path(__file__).parent.parent}{os.sep}"


@contextmanager
def blamed(plugin: str | None) -> Iterator[None]:
    """Turn a crash in a plugin's code into a message that names the plugin and the line."""
    try:
        yield
    except (ReportgenError, MemoryError, KeyboardInterrupt, GeneratorExit):
        raise
    # Neither sys.exit() nor a panic in Polars raises an Exception.
    except BaseException as error:
        if plugin is None:
            raise
        raise PluginError(f"Plugin {plugin}: {type(error).__name__}: {error}{_place(error)}") from error


@contextmanager
def isolated(plugin: str, problems: dict[str, PluginError]) -> Iterator[None]:
    """End the block if the plugin fails in it, and record why in `problems`."""
    try:
        with blamed(plugin):
            yield
    except ReportgenError as error:
        prefix = f"Plugin {plugin}: "
        problems[plugin] = PluginError(prefix + str(error).removeprefix(prefix))


def _place(error: BaseException) -> str:
    """The first line of the traceback that is not ours."""
    for frame in traceback.extract_tb(error.__traceback__):
        file = Path(frame.filename).name
        if not frame.filename.startswith((_OUR_FOLDER, "<")) and file != "contextlib.py":
            return f" ({file}, line {frame.lineno})"
    return ""
