"""Plain numbers on the axes of a plugin's figure.

The theme turns matplotlib's mathematics off, so that a label such as $5-$10 stays text. Log and logit axes write
their ticks as mathematics, and would show its source.
"""

from collections.abc import Sequence

from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import Formatter, LogFormatterMathtext, LogitFormatter, ScalarFormatter

# Larger numbers are shorter with an exponent, and this many digits hide the noise in a tick such as 0.1 * 3.
_MOST_DIGITS = 7


class _PlainNumbers(Formatter):
    """Labels the same ticks as `original`."""

    def __init__(self, original: Formatter) -> None:
        self._original = original

    def set_locs(self, locs: Sequence[float]) -> None:
        self._original.set_locs(list(locs))

    def __call__(self, x: float, pos: int | None = None) -> str:
        if not self._original(x, pos):
            return ""
        return self.fix_minus(f"{x:,.{_MOST_DIGITS}g}")


def use_plain_numbers(figure: Figure) -> None:
    for axis in figure.findobj(Axis):
        for formatter, replace in (
            (axis.get_major_formatter(), axis.set_major_formatter),
            (axis.get_minor_formatter(), axis.set_minor_formatter),
        ):
            if isinstance(formatter, (LogFormatterMathtext, LogitFormatter)):
                replace(_PlainNumbers(formatter))
            elif isinstance(formatter, ScalarFormatter):
                formatter.set_useMathText(False)
