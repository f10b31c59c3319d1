"""Fetch a plugin's data file once."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from reportgen.errors import NotDownloadedError, ReportgenError

_allowed = ContextVar("downloads_allowed", default=True)


@contextmanager
def downloads(allowed: bool) -> Iterator[None]:
    token = _allowed.set(allowed)
    try:
        yield
    finally:
        _allowed.reset(token)


def data_dir() -> Path:
    if chosen := os.environ.get("REPORTGEN_DATA_DIR"):
        return Path(chosen).expanduser()
    from platformdirs import user_cache_path

    return user_cache_path("reportgen")


def download(url: str, sha256: str, name: str | None = None) -> Path:
    """The local copy of `url`, fetched and checked against `sha256` if it is not yet in the data folder.

    `name` replaces the published file name, which two plugins might share.
    """
    target = data_dir() / (name or PurePosixPath(unquote(urlsplit(url).path)).name)
    if target.is_file():
        return target
    if not _allowed.get():
        raise NotDownloadedError(f"{target.name} is not on this machine; build the dataset by name to download it.")
    import pooch

    pooch.get_logger().setLevel("WARNING")
    try:
        pooch.retrieve(url, f"sha256:{sha256}", fname=target.name, path=target.parent)
    except (OSError, ValueError) as error:
        cause = "its checksum is not the expected one" if "SHA256" in str(error) else type(error).__name__
        raise ReportgenError(
            f"Could not download {url} ({cause}). Get the file another way and save it as {target}, "
            "or set REPORTGEN_DATA_DIR to the folder that holds it."
        ) from error
    return target
