"""All that a report may say. Claims, sections and writers see nothing else."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from reportgen.arrays import Floats, Ints
from reportgen.doubts import Doubt
from reportgen.frozen import frozen
from reportgen.pca.count.classroom_rules import Adequacy
from reportgen.result.categories import Category, Clustering, Supplementary
from reportgen.result.comparison import Comparison
from reportgen.result.components import Components, Rotated, Spectrum
from reportgen.result.context import About, Account, AddedSection, Dependence, Provenance, Settings
from reportgen.result.earlier import LaterLimits
from reportgen.result.fitted import Gaps, Projection, Refit, Stability, Variables
from reportgen.result.ranking import Ranking
from reportgen.result.rows import Individuals, Outliers, Points

if TYPE_CHECKING:
    from reportgen.host.kind import FullKind


@frozen
class Result:
    """Every score, test and refit is of `components`, and names are those to be shown.

    A field that is a function does its work when first called, so that the JSON result pays for no figure.
    `covariance` and `correlation` give the matrix among the variables at the given positions, each pair over its
    `rows_together`, with NaN if those are too few. Under gaps such figures need not fit together, so whatever combines
    several takes them from `fitted_covariance`, the matrix behind the components.

    Under gaps, `observed_ties` correlates each variable's observed cells with the scored components.

    Whatever tells of one row belongs in `individuals`, which an anonymous result lacks.
    """

    about: About
    settings: Settings
    provenance: Provenance
    rows: int
    dependence: Dependence
    spectrum: Spectrum
    components: Components
    rotated: Rotated | None
    ranking: Callable[[], Ranking] | None
    gaps: Gaps | None
    covariance: Callable[[Ints], Floats]
    correlation: Callable[[Ints], Floats]
    rows_together: Callable[[Ints], Floats]
    fitted_covariance: Callable[[Ints], Floats]
    observed_ties: Callable[[], Floats] | None
    variables: Callable[[], Variables]
    account: Callable[[], Account]
    doubts: Callable[[], Sequence[Doubt]]
    adequacy: Callable[[], Adequacy | None]
    stability: Callable[[], Stability | None]
    refits: Callable[[], Sequence[Refit]]
    categories: Callable[[], Sequence[Category]]
    supplementary: Callable[[], Sequence[Supplementary]]
    clustering: Callable[[], Clustering | None]
    outliers: Callable[[], Outliers]
    points: Callable[[], Points]
    projection: Callable[[], Projection]
    new_row_limits: Callable[[], LaterLimits]
    comparison: Callable[[], Comparison | None]
    added: Callable[[], Sequence[AddedSection]]
    kind: "FullKind"
    of_kind: Callable[[], Any]
    individuals: Individuals | None
