"""What the page itself will not do."""

from reportgen.errors import ReportgenError
from reportgen.wording.words import Words


class RefusalError(ReportgenError):
    """In the page's language. Any other error is in English."""


def refusal(reason: str, *facts: object) -> RefusalError:
    """`reason` is the macro that words it."""
    return RefusalError(Words("app/refusals")(reason, *facts))
