"""The transforms, one to a file."""

from reportgen.preparing.steps.indicators import Indicators
from reportgen.preparing.steps.logarithm import Logarithm
from reportgen.preparing.steps.step import Step

# A stored result finds its steps here by name, so a name never changes.
_KNOWN: tuple[type[Step], ...] = (Logarithm, Indicators)
STEPS = {step.name: step for step in _KNOWN}
