"""Errors whose message is meant for the user."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from difflib import get_close_matches

# Some libraries put a whole query plan or table into their message.
_LONGEST_CAUSE = 300


class ReportgenError(Exception):
    """Something the user can put right. The command line shows the message and no traceback."""


class UsageError(ReportgenError):
    """An option that cannot be right, whatever the table holds."""


class AmbiguousError(ReportgenError):
    """The table can be read in several ways. The `remedy` words the `choices` for a terminal; each is some options."""

    def __init__(self, finding: str, remedy: str = "", choices: Sequence[Mapping[str, object]] = ()) -> None:
        super().__init__(f"{finding} {remedy}".rstrip())
        self.finding, self.choices = finding, choices


class PluginError(ReportgenError):
    """A plugin is at fault."""


class EmptyFileError(ReportgenError):
    """A file holds nothing. Among the parts of a table, that is no fault."""


class ClusterError(ReportgenError):
    """A cluster cannot do what is asked, though the table may be sound."""


class NotDownloadedError(ReportgenError):
    """A dataset's file is not on this machine, and downloading is switched off."""


@contextmanager
def errors_in(place: object) -> Iterator[None]:
    """Begin the message of an error in the block with its `place`, such as a file or a key."""
    try:
        yield
    except ReportgenError as error:
        raise ReportgenError(f"{place}: {error}") from error


def message_of(error: BaseException) -> str:
    """What to tell the user, also of an error that no code of ours raised on purpose."""
    if isinstance(error, ReportgenError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory. Choose fewer columns with --column, or fewer rows."
    cause = " ".join(str(error).split())[:_LONGEST_CAUSE]
    return f"Unexpected {type(error).__name__}: {cause}. This is a bug; reportgen.analyze() shows its traceback."


def quoted(name: object, longest: int = 60) -> str:
    """A name in quotes, cut short if it would swamp the message."""
    text = str(name)
    return repr(text if len(text) <= longest else text[: longest - 1] + "…")


def listed(names: Sequence[object], most: int = 8) -> str:
    """The first few names in quotes, and a count of the rest."""
    shown = ", ".join(map(quoted, names[:most]))
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the closest known name, or else lists a few."""
    by_case = {candidate.casefold(): candidate for candidate in known}
    wanted = name.casefold()
    close = get_close_matches(wanted, by_case, n=1) or [key for key in by_case if wanted and wanted in key]
    if close:
        return f"Did you mean {quoted(by_case[close[0]])}?"
    return f"Choose from {listed(list(by_case.values()))}." if by_case else ""
