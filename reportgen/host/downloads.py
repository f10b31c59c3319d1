"""Fetch a plugin's data file once."""

import hashlib
import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from http import HTTPStatus
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from reportgen.errors import NotDownloadedError, PluginError, ReportgenError

# The pause before each further attempt: enough for a blip, and short for someone who is simply offline.
RETRY_SECONDS = (0.5, 1.5)
# Besides the server's own errors, these statuses mean "ask again later".
_PASSING_STATUSES = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)
# This much of a hash keeps any two files apart, and keeps paths short enough for Windows.
_FOLDER_DIGITS = 16

_allowed = ContextVar("downloads_allowed", default=True)


@contextmanager
def downloads(allowed: bool) -> Iterator[None]:
    """Within the block, `download()` raises NotDownloadedError instead of fetching, unless `allowed`."""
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
    """Return the path of a local copy of `url`, fetching it only if the data folder has none.

    The data folder is REPORTGEN_DATA_DIR, or else the user's cache folder. A file put there by hand under its
    published name is used too, and never changed. Every copy is checked against `sha256` on every call.

    Args:
        url: Where the file is published.
        sha256: The SHA-256 of its bytes, as 64 hexadecimal digits.
        name: The file name to use instead of the last part of `url`. Its suffix chooses the reader.

    Raises:
        ReportgenError: The file cannot be fetched, or its hash is another.
    """
    digest = sha256.lower().removeprefix("sha256:")
    if not re.fullmatch("[0-9a-f]{64}", digest):
        raise PluginError(f"download() needs the file's SHA-256 as 64 hexadecimal digits, not {sha256!r}.")
    name = name or PurePosixPath(unquote(urlsplit(url).path)).name or "download"
    by_hand = data_dir() / name
    fetched = data_dir() / digest[:_FOLDER_DIGITS] / name
    for copy in (fetched, by_hand):
        if _has_digest(copy, digest):
            return copy
    mismatch = f" {by_hand} is another file: its checksum differs." if os.access(by_hand, os.R_OK) else ""
    if not _allowed.get():
        raise NotDownloadedError(f"{name} is not on this machine; build the dataset by name to download it.{mismatch}")
    try:
        _fetch(url, digest, fetched)
    except (OSError, ValueError) as error:
        raise ReportgenError(
            f"Could not download {url} ({_cause(error)}). Get the file another way and save it as "
            f"{fetched if mismatch else by_hand}, or set REPORTGEN_DATA_DIR to the folder that holds it.{mismatch}"
        ) from error
    return fetched


def _has_digest(path: Path, digest: str) -> bool:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == digest
    except OSError:
        return False


def _fetch(url: str, digest: str, target: Path) -> None:
    """pooch's own retries would also repeat a 404, or a whole download that has the wrong hash."""
    import pooch

    pooch.get_logger().setLevel("WARNING")
    target.parent.mkdir(parents=True, exist_ok=True)
    for pause in (*RETRY_SECONDS, None):
        try:
            pooch.retrieve(url, f"sha256:{digest}", fname=target.name, path=target.parent, downloader=_download_afresh)
            return
        except OSError as error:
            if pause is None or not _may_pass(error):
                raise
            time.sleep(pause)


def _download_afresh(url: str, draft: str, registry: object) -> None:
    """pooch makes its draft for the owner alone. A new file gets the permissions of any other in its folder."""
    from pooch.downloaders import choose_downloader

    Path(draft).unlink()
    choose_downloader(url)(url, draft, registry)


def _may_pass(error: OSError) -> bool:
    from requests import exceptions

    if isinstance(error, exceptions.HTTPError) and error.response is not None:
        status = error.response.status_code
        return status >= HTTPStatus.INTERNAL_SERVER_ERROR or status in _PASSING_STATUSES
    return isinstance(error, (exceptions.ConnectionError, exceptions.Timeout, exceptions.ChunkedEncodingError))


def _cause(error: OSError | ValueError) -> str:
    from requests import exceptions

    match error:
        case exceptions.HTTPError() if error.response is not None:
            return f"HTTP {error.response.status_code} {error.response.reason}"
        case exceptions.SSLError():
            return "no secure connection could be made"
        case exceptions.Timeout():
            return "the server did not answer in time"
        case exceptions.ConnectionError():
            return "the server could not be reached"
        case exceptions.ChunkedEncodingError():
            return "the connection broke off"
        case OSError(strerror=str(reason), filename=str(path)):
            return f"{path}: {reason}"
        case ValueError() if "SHA256" in str(error):
            return "its checksum is not the expected one"
        case _:
            return str(error)
