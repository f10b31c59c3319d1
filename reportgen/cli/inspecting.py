"""Do the work of `reportgen inspect`."""

from pathlib import Path

from reportgen.analysis.account import account_of, value_cautions
from reportgen.analysis.doubting import doubts_of
from reportgen.analysis.loading import Loaded
from reportgen.analysis.spelling_out import spelled_out
from reportgen.cli.terminal import say, say_wrapped
from reportgen.errors import ReportgenError
from reportgen.host.settings_file import as_toml, dataset_of
from reportgen.notes import ASKED
from reportgen.preparing.disclosure import blamed_for
from reportgen.preparing.dropping import ROWS_NAMED
from reportgen.preparing.prepare import Prepared, require_fittable
from reportgen.wording.questions import asked
from reportgen.wording.words import COLUMNS, EVIDENCE, TERMINAL, plain_notes
from reportgen.writing.files import replacing
from reportgen.writing.ownership import is_stamped, stamp

# `inspect` is where a user looks for the whole list, but a wide table would fill many screens.
_NAMES_IN_A_CAUTION = 50


def print_inspection(loaded: Loaded) -> None:
    prepared = loaded.prepared
    refusal = None
    try:
        with blamed_for(prepared.notes):
            require_fittable(prepared)
    except ReportgenError as error:
        refusal = error
    account = account_of(prepared, [] if refusal else value_cautions(loaded))
    shape = f"{len(prepared.table):,} rows and {len(prepared.variables):,} variables"
    say(f"{loaded.dataset.name}: {shape} would be fitted.")
    _section("Kind", [TERMINAL("recognition", loaded.recognition)])
    _section("Reading", plain_notes(account.steps, ROWS_NAMED))
    say("\nColumns")
    for columns in account.columns:
        say_wrapped(f"{COLUMNS('role', columns)}: {', '.join(columns.names)}", "  ")
        say_wrapped(f"{COLUMNS('why', columns)} To change: {COLUMNS('change', columns)}", "      ")
    _section("Evidence", _evidence(prepared))
    _section("Dropped rows", plain_notes(account.dropped, ROWS_NAMED))
    if holed := _columns_with_gaps(prepared):
        _section("Gaps, which will be imputed (--missing drop leaves their rows out)", [", ".join(holed)])
    stated = [note for note in account.cautions if refusal or note.kind not in ASKED]
    _section("Cautions", plain_notes(stated, _NAMES_IN_A_CAUTION))
    _section("Doubts", asked(doubts_of(loaded)))
    if refusal:
        raise refusal


def _columns_with_gaps(prepared: Prepared) -> list[str]:
    table = prepared.table
    gaps = (len(table) - table.profile.count).tolist()
    return [f"{table.names[column]} ({gaps[column]:,})" for column in prepared.roles.of("measurement") if gaps[column]]


def _evidence(prepared: Prepared) -> list[str]:
    """Why each column of numbers was taken for a code, or nearly so."""
    roles = prepared.roles
    return [
        EVIDENCE("weighed", prepared.table.names[column], score)
        for column, score in sorted(roles.scores.items())
        if score.sets_aside or (score.is_close and column in roles.close_calls)
    ]


def _section(title: str, lines: list[str]) -> None:
    if lines:
        say(f"\n{title}")
    for line in lines:
        say_wrapped(line, "  ")


def save_settings(loaded: Loaded, path: Path) -> None:
    settings, comments = spelled_out(loaded, path, doubts_of(loaded))
    content = as_toml(settings, comments).encode()
    # The stamp tells our own unedited file, and only of this table.
    table = str(settings["table"])
    if path.is_file() and not is_stamped(path, table) and path.read_bytes() != content:
        raise ReportgenError(f"{path} has settings that would be lost. Delete it, or give --save another name.")
    with replacing(path, loaded.inputs) as file:
        # A file that could not be built from is not written.
        dataset_of(settings, path)
        file.write(content)
    stamp(path, table)
