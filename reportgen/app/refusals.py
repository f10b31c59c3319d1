"""What the page itself will not do."""

from reportgen.errors import ReportgenError
from reportgen.wording.words import Words


def refusal(reason: str, *facts: object) -> ReportgenError:
    """`reason` is the macro that words it."""
    return ReportgenError(Words("app/refusals")(reason, *facts))
