"""What the terminal says of a finished report."""

from collections.abc import Sequence
from dataclasses import replace

from reportgen.api import Analysis
from reportgen.cli.batch.jobs import Summary
from reportgen.notes import ASKED, Note
from reportgen.wording.questions import asked
from reportgen.wording.words import TERMINAL, Words, plain_notes

_OUTLINE = "words/outline"


def summarise(analysis: Analysis) -> Summary:
    report = analysis.findings
    account = report.account
    steps = [note for note in account.steps if note.kind in ("sheet", "no_header", "kept_rows", "anonymity")]
    notes = [
        replace(TERMINAL, speech=report.speech)("kind", report),
        *plain_notes([*steps, *account.dropped]),
        TERMINAL("unfitted", account),
    ]
    notes += _cautions(account.cautions)
    if comparison := report.result.comparison():
        notes.append(TERMINAL("compared", comparison))
    translated = analysis.document.report
    return Summary(
        language=analysis.loaded.options.language,
        title=translated.title or translated.name,
        own_outline=Words(_OUTLINE, speech=translated.speech)("outline", translated),
        outline=Words(_OUTLINE)("outline", report),
        notes=[note for note in notes if note],
        doubts=asked(analysis.doubts),
    )


def _cautions(cautions: Sequence[Note]) -> list[str]:
    """Those that point to a slip in the table or the options. Words among numbers take one line in all."""
    strays = [note for note in cautions if note.kind == "strays"]
    others = plain_notes(note for note in cautions if note.kind not in (*ASKED, "strays", "skew"))
    return [TERMINAL("strays", strays), *others] if len(strays) > 1 else [*plain_notes(strays), *others]
