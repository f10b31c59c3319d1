"""The transforms, one to a file."""

from reportgen.preparing.steps.changes import Changes, Returns, Stationary
from reportgen.preparing.steps.depth import Depth
from reportgen.preparing.steps.derivative import Derivative
from reportgen.preparing.steps.indicators import Indicators
from reportgen.preparing.steps.log_ratios import LogRatios
from reportgen.preparing.steps.logarithm import Logarithm
from reportgen.preparing.steps.off_scale import OffScale
from reportgen.preparing.steps.scatter import NormalVariate, ScatterCorrection
from reportgen.preparing.steps.stabilising import Stabilising
from reportgen.preparing.steps.step import Step
from reportgen.preparing.steps.yes_no import YesNo

# A stored result finds its steps here by name, so a name never changes.
_KNOWN: tuple[type[Step], ...] = (
    Logarithm,
    Indicators,
    Changes,
    Returns,
    Stationary,
    Depth,
    Stabilising,
    LogRatios,
    NormalVariate,
    ScatterCorrection,
    Derivative,
    OffScale,
    YesNo,
)
STEPS = {step.name: step for step in _KNOWN}
