"""What the terminal says of a finished report."""

from reportgen.api import Analysis
from reportgen.cli.batch.jobs import Summary
from reportgen.wording.words import TERMINAL, plain_notes


def summarise(analysis: Analysis) -> Summary:
    report = analysis.findings
    account = report.account
    steps = [note for note in account.steps if note.kind in ("sheet", "no_header", "kept_rows", "anonymity")]
    notes = [TERMINAL("kind", report), *plain_notes([*steps, *account.dropped]), TERMINAL("unfitted", account)]
    if comparison := report.result.comparison():
        notes.append(TERMINAL("compared", comparison))
    return Summary(
        title=report.title or report.name,
        outline=TERMINAL("outline", report),
        notes=[note for note in notes if note],
        cautions=plain_notes(account.cautions),
    )
