"""How many components stand out from chance."""

from dataclasses import replace
from typing import Literal

import numpy as np

from reportgen.arrays import Floats
from reportgen.frozen import frozen
from reportgen.pca.count import null_choice
from reportgen.pca.count.tested_forms import Allowance, View, views_of
from reportgen.pca.dependence.design import Design
from reportgen.pca.fit.decomposition import Fit, leading_run

# Why a component is not counted: chance gives as much; it beats chance, but by less than our margin; it is under our
# floor; or the table has no room for another.
Stop = Literal["chance", "margin", "floor", "untested"]
# A "small" component is counted although it is under the floor.
Decision = Literal["counted", "small"] | Stop

LEVEL, STRICT_LEVEL = 0.95, 0.99
# The first component decides between structure and none, so it faces a stricter test than the rest, and a stricter
# one still if it has two views to pass in.
FIRST_LEVEL = 0.98
# A component that only NEST finds must exceed its chance value by a margin, because with many rows trivial misfits
# of the model are significant. One smaller than an average variable needs stronger evidence, and has a floor.
MARGIN, MARGIN_BELOW_AVERAGE = 1.12, 1.25
FLOOR = 0.7
# Under the floor, a component of continuous variables counts if it is this many times its chance value, and holds
# this share of the variance.
SMALL_MARGIN, SMALL_FLOOR = 2.0, 0.001

# An imitated table never raises a limit of the quick null by more than these factors.
_BEYOND_DOUBT, _BEYOND_DOUBT_MODELLED = 2.5, 1.6
# Eigenvalues above this fraction of the average are not blurred by gaps or ranks.
_CLEAR_OF_GAPS = 0.2


@frozen
class Count:
    """`limits` is what each of the first eigenvalues had to exceed, and `tested` is those eigenvalues.

    They need not be the fit's own, and `allowances` says what was done to the table. `axes` are
    then the weights of the components that passed, shape (variables, components).
    `parallel` is the count by parallel analysis alone, and `modelled` says whether NEST ran, and
    `small_allowed` whether a component under the floor could count. `stop` is why the next
    component failed, and `floor` is in the units of the eigenvalues, which add up to `total`. `rows_apart` is how many
    of the rows in memory were left out of the test for lying far from the rest.
    """

    recommended: int
    parallel: int
    tested: Floats
    limits: Floats
    null: null_choice.NullKind
    draws: int | None
    first_level: float
    floor: float
    total: float
    rows_apart: int
    stop: Stop = "chance"
    modelled: bool = False
    small_allowed: bool = False
    allowances: frozenset[Allowance] = frozenset()
    axes: Floats | None = None

    @property
    def first_share(self) -> float:
        """Of the first component, in the form of the table that was tested."""
        return float(self.tested[0] / self.total)

    @property
    def chance_share(self) -> float:
        """The most that unrelated variables would give it."""
        return float(self.limits[0] / self.total)

    def decided(self, index: int) -> Decision:
        """What settled this component. One under the floor is never said to be chance, since its size rules it out."""
        if index >= len(self.tested):
            return "untested"
        small = self.recommended > 0 and self.tested[index] <= self.floor
        if index < self.recommended:
            return "small" if small else "counted"
        return "floor" if small else self.stop


def count_components(fit: Fit, design: Design, rng: np.random.Generator) -> Count:
    """Parallel analysis (Horn 1965), continued by NEST (Achim 2017), which finds what strong components hide.

    `fit` is centred, and has means in any gaps.
    """
    return _best_count(views_of(fit, design), fit, design, rng)


def lower_count(fit: Fit, design: Design, found: int, rng: np.random.Generator) -> Count | None:
    """The same count, if it lies between none and `found`. Nothing is simulated where that plainly cannot be."""
    views = views_of(fit, design)
    for view in views:
        if null := null_choice.ceiling(view, design):
            pairs = zip(view.fit.eigenvalues, null.limit(STRICT_LEVEL), strict=False)
            if leading_run(np.array([eigenvalue > limit for eigenvalue, limit in pairs])) >= found:
                return None
    count = _best_count(views, fit, design, rng)
    return count if 0 < count.recommended < found else None


def _best_count(views: list[View], fit: Fit, design: Design, rng: np.random.Generator) -> Count:
    level = FIRST_LEVEL if len(views) == 1 else STRICT_LEVEL
    count, view = max(
        ((_count(view, design, level, rng), view) for view in views), key=lambda each: each[0].recommended
    )
    if view.fit is fit:
        return count
    return replace(count, axes=view.fit.axes(count.recommended).weights)


def _count(view: View, design: Design, first_level: float, rng: np.random.Generator) -> Count:
    tested = view.fit.eigenvalues[: min(view.fit.rank, view.width - 1)]
    for candidate in null_choice.unrelated(view, design, rng):
        null, kind = candidate
        limits = np.pad(null.limit(LEVEL), (0, len(tested)), mode="edge")[: len(tested)]
        limits[0] = null.limit(first_level)[0]
        parallel = leading_run(tested > limits * (1 + 1e-9))
        if not parallel or tested[parallel - 1] > _BEYOND_DOUBT * limits[parallel - 1]:
            break
    count = Count(
        recommended=parallel,
        parallel=parallel,
        tested=tested,
        limits=limits,
        null=kind,
        draws=None if null.draws is None else len(null.draws),
        first_level=first_level,
        floor=FLOOR * view.average,
        total=view.fit.total,
        rows_apart=int(design.apart_with_copies.sum()) if "apart" in view.allowances else 0,
        allowances=view.allowances | ({"margins"} if view.distorted and "steps" in view.allowances else set()),
    )
    # A factor model cannot describe the levels of a category, which exclude one another.
    if not parallel or design.category_sizes:
        return count
    count = _continued(count, view, rng)
    return count if design.mostly_discrete else _with_small(count, view, rng)


def _continued(count: Count, view: View, rng: np.random.Generator) -> Count:
    """Test each next component against a model of those before it.

    Where parallel analysis can be misled, its components are tested again, from the last. One that passes vouches for
    those before it, since a model with too few factors can bend to fit the next one.
    """
    tested, limits = count.tested, count.limits.copy()
    found, stop, modelled = count.parallel, count.stop, False
    while found > 1 and view.distorted and view.identifies(found - 1):
        limit, failure = _against_model(view, found - 1, rng, recheck=True)
        modelled = True
        if failure is None:
            break
        found -= 1
        limits[found], stop = limit, failure
    if found < count.parallel or view.worth <= view.width:
        return replace(count, recommended=found, limits=limits, stop=stop, modelled=modelled)
    while found < len(tested) and view.identifies(found):
        if tested[found] <= FLOOR * view.average:
            limits[found] = min(limits[found], FLOOR * view.average)
            break
        limit, failure = _against_model(view, found, rng, recheck=False)
        limits[found], modelled = min(limits[found], limit), True
        if failure is not None:
            stop = failure
            break
        found += 1
    return replace(count, recommended=found, limits=limits, stop=stop, modelled=modelled)


def _against_model(view: View, index: int, rng: np.random.Generator, recheck: bool) -> tuple[float, Stop | None]:
    """What this eigenvalue must exceed, given the components before it, and why it fails if it does."""
    eigenvalue = view.fit.eigenvalues[index]
    for null in null_choice.after(view, index, rng):
        # Steps weaken every link, so a component that parallel analysis has passed needs its margin only over the
        # model's own eigenvalue, without the noise of sampling.
        lenient = recheck and view.margins is not None
        base = null.exact if lenient and null.exact is not None else null.mean[0]
        above_average = max(null.limit(LEVEL)[0], MARGIN * base, view.average)
        below_average = max(null.limit(STRICT_LEVEL)[0], MARGIN_BELOW_AVERAGE * null.mean[0], FLOOR * view.average)
        limit = float(min(above_average, below_average))
        if not limit < eigenvalue < _BEYOND_DOUBT_MODELLED * limit:
            break
    if eigenvalue > limit:
        return limit, None
    return limit, "chance" if eigenvalue <= null.limit(LEVEL)[0] else "margin"


def _with_small(count: Count, view: View, rng: np.random.Generator) -> Count:
    """Add components that are small but far above the noise, as the slope of a yield curve is.

    Scores by rank bend straight links a little, and skew bends curved ones, so these must show both ways.
    """
    found, limits = count.recommended, count.limits.copy()
    rest = view.fit.eigenvalues[found:]
    count = replace(count, small_allowed=True)
    if len(rest) < 2 or (rest.mean() > _CLEAR_OF_GAPS * view.average and rest[0] < SMALL_MARGIN * rest.mean()):
        return count
    forms = [form for form in (view, view.unranked) if form is not None]
    while found < len(limits) and view.identifies(found) and view.worth > 2 * (found + 1):
        shortfall = 0.0
        for form in forms:
            if shortfall < 1:
                shortfall = max(shortfall, _shortfall(form.completed, found, rng))
        if shortfall >= 1:
            break
        limits[found] = min(limits[found], shortfall * count.tested[found])
        found += 1
    if found == count.recommended:
        return count
    return replace(count, recommended=found, limits=limits, stop="margin", modelled=True)


def _shortfall(view: View, index: int, rng: np.random.Generator) -> float:
    """What a small component must exceed, over its eigenvalue."""
    rest = view.fit.eigenvalues[index:]
    if not len(rest):
        return np.inf
    # Chance gives at least the average of what is left, so most components fail without any simulation.
    limit = max(SMALL_FLOOR * view.fit.total, SMALL_MARGIN * rest.mean())
    if rest[0] > limit:
        null = next(null_choice.after(view, index, rng))
        limit = max(limit, SMALL_MARGIN * null.mean[0], null.limit(STRICT_LEVEL)[0])
    return float(limit / rest[0])
