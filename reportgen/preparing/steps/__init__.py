"""The steps, one to a file."""

from reportgen.host.dataset import Transform
from reportgen.host.plugins import Host
from reportgen.preparing.steps.changes import Changes, Returns, Stationary
from reportgen.preparing.steps.depth import Depth
from reportgen.preparing.steps.derivative import Derivative
from reportgen.preparing.steps.indicators import Indicators
from reportgen.preparing.steps.log_ratios import LogRatios
from reportgen.preparing.steps.logarithm import Logarithm
from reportgen.preparing.steps.off_scale import OffScale
from reportgen.preparing.steps.plugged_in import PluginSteps
from reportgen.preparing.steps.scatter import NormalVariate, ScatterCorrection
from reportgen.preparing.steps.stabilising import Stabilising
from reportgen.preparing.steps.step import Step
from reportgen.preparing.steps.yes_no import YesNo

# A stored result finds its steps by name, so a name never changes. --transform takes the first of these lists.
TRANSFORMS: tuple[type[Step], ...] = (
    Changes,
    Returns,
    Stationary,
    Depth,
    Stabilising,
    LogRatios,
    NormalVariate,
    ScatterCorrection,
    Derivative,
)
_OTHERS: tuple[type[Step], ...] = (Logarithm, Indicators, OffScale, YesNo)
STEPS = {step.name: step for step in (*TRANSFORMS, *_OTHERS)}
StepMaker = type[Step] | PluginSteps


def step_for(host: Host, name: str) -> StepMaker:
    """What learns, or reads back, the transform that some plugin offers under this name."""
    offered = host.transforms[name]
    return PluginSteps(offered, host.maker_of(offered)) if isinstance(offered, Transform) else offered.step
