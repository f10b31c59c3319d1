"""Set a fit against an earlier result: pair the components, and test what has changed."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from reportgen.analysis.model import Model
from reportgen.analysis.moving import movers_of
from reportgen.analysis.naming import Names
from reportgen.analysis.orienting import partners, shared_variables
from reportgen.arrays import Floats, Ints
from reportgen.pca import changes
from reportgen.pca.units import units_of
from reportgen.randomness import generator
from reportgen.result.comparison import Comparison, Difference, Movers, Obstacle, Pair, WeightChange
from reportgen.result.earlier import Earlier
from reportgen.result.fitted import MOST_DESCRIBED

# Two variables have the same components whatever their values.
_LEAST_SHARED = 2
# Fewer independent rows cannot show their own noise.
_LEAST_WORTH = 10
_RESAMPLES, _RESAMPLED_ROWS = 200, 2000
# Enough rows make any change certain. These are the least that are worth a reader's time: one point of a share, a
# fifth of a standard deviation, a tenth of the largest weight, and for the weights as a whole a turn of 8 degrees.
_LEAST_SHARE_CHANGE = 0.01
_LEAST_SHIFT = 0.2
_LEAST_WEIGHT_CHANGE = 0.1
_SAME_WEIGHTS = 0.99
# The weights have a fixed length, so when one changes the others give way a little. Those are not named.
_LEAST_OF_LARGEST_CHANGE = 0.4
_MOST_WEIGHTS_NAMED = 5


def comparison_of(model: Model, earlier: Earlier, names: Names) -> Comparison:
    theirs, ours = shared_variables(earlier.variables, model.prepared.variables)
    differences = list(_differences(model, earlier, {earlier.variables[index] for index in theirs}))
    comparer = _Comparer(model, earlier, names, theirs, ours)
    obstacle: Obstacle | None = None
    if differences:
        obstacle = "preparation"
    elif comparer.worth < _LEAST_WORTH:
        obstacle = "few_rows"
    pairs = comparer.pairs(tested=not obstacle) if len(ours) >= _LEAST_SHARED else []
    lost = np.setdiff1d(np.arange(len(earlier.variables)), theirs)
    return Comparison(
        file=earlier.file,
        rows=earlier.rows,
        kept=earlier.kept,
        earlier_names=earlier.names,
        shared_variables=len(ours),
        gained=[names.variable(index) for index in np.setdiff1d(np.arange(len(model.fit.scale)), ours)],
        lost=[earlier.shown_variables[index] for index in lost],
        lost_count=len(lost),
        differences=differences,
        obstacle=obstacle,
        pairs=pairs,
        movers=movers_of(model, earlier, theirs, ours) if pairs and not obstacle else Movers(0, unfollowed="untested"),
    )


def _differences(model: Model, earlier: Earlier, shared: set[str]) -> Iterator[Difference]:
    options = model.options
    if earlier.scale != options.scale:
        yield Difference("scale", [earlier.scale], [options.scale])
    before, now = earlier.projection.recipe["steps"], model.prepared.recipe.to_json()["steps"]
    steps_before, steps_now = (_transforms(each, shared) for each in (before, now))
    if list(steps_before) != list(steps_now):
        yield Difference("steps", list(steps_before), list(steps_now))
    elif steps_before != steps_now:
        yield Difference("step_settings", [], [])
    if earlier.center != options.center:
        yield Difference("center", *_as_keywords(earlier.center))
    if earlier.weighted is not None and earlier.weighted != (model.prepared.weight is not None):
        yield Difference("weights", *_as_keywords(earlier.weighted))
    zeros_before = earlier.projection.options["missing"] == "zero"
    if zeros_before != (options.missing == "zero"):
        yield Difference("zeros", *_as_keywords(zeros_before))


def _as_keywords(before: bool) -> tuple[list[str], list[str]]:
    return (["yes"], ["no"]) if before else (["no"], ["yes"])


def _transforms(steps: Sequence[Mapping[str, Any]], shared: set[str]) -> dict[str, object]:
    """The stored steps that change the shared variables, with what each does to which. What they learn may differ."""
    found: dict[str, object] = {}
    for step in steps:
        if (by_variable := step.get("shifts", step.get("ways"))) is None:
            found[step["step"]] = None
        elif treated := {name: how for name, how in by_variable.items() if name in shared}:
            found["log" if "shifts" in step else "changes"] = treated
    found.pop("dummy", None)
    return found


@dataclass(frozen=True)
class _Side:
    """One table on the shared variables: unit `directions`, and covariances that are `factor` times its transpose."""

    directions: Floats
    factor: Floats
    total: float
    left_out: Floats

    def product(self, direction: Floats) -> Floats:
        return changes.share_product(self.factor, self.total, direction)

    def share(self, direction: Floats) -> float:
        return float(self.product(direction) @ direction)


@dataclass(frozen=True)
class _Comparer:
    """`theirs` and `ours` are the positions of the shared variables, in the earlier result and in the model."""

    model: Model
    earlier: Earlier
    names: Names
    theirs: Ints
    ours: Ints

    @cached_property
    def _rows_per_worth(self) -> float:
        """The earlier rows are taken to depend on each other as these do."""
        return self.model.fit.moments.rows / self.model.design.worth(self.model.fit)

    @property
    def worth(self) -> float:
        return min(self.earlier.rows, self.model.fit.moments.rows) / self._rows_per_worth

    def pairs(self, tested: bool) -> list[Pair]:
        kept_before, kept_now = (min(max(kept, 1), MOST_DESCRIBED) for kept in (self.earlier.kept, self.model.kept))
        alike = partners(self._old.directions.T @ self._new.directions)
        became, taken = dict(alike), {now: before for before, now in alike}
        chosen: list[tuple[int | None, int | None]] = [(before, became.get(before)) for before in range(kept_before)]
        chosen += [(taken.get(now), now) for now in range(kept_now) if (taken.get(now), now) not in chosen]
        found = [self._pair(before, now, len(chosen) if tested else 0) for before, now in chosen]
        return sorted(found, key=lambda pair: np.inf if pair.now is None else pair.now)

    @cached_property
    def _old(self) -> _Side:
        earlier = self.earlier
        factor = earlier.weights * np.sqrt(earlier.eigenvalues[: earlier.weights.shape[1]])
        # A wide result stores only its leading components. What the others hold is shared out evenly.
        unstored = (earlier.total - np.sum(factor**2)) * len(self.theirs) / len(factor)
        total = float(np.sum(factor[self.theirs] ** 2) + unstored)
        directions = changes.unit_columns(earlier.weights[self.theirs])
        return _Side(directions, factor[self.theirs], total, 1 - np.cumsum(earlier.shares))

    @cached_property
    def _new(self) -> _Side:
        fit = self.model.fit
        whole = fit.vectors[:, : fit.rank] * np.sqrt(fit.eigenvalues) if fit.wide_table is None else fit.wide_table.T
        directions, factor = changes.unit_columns(self.model.axes.weights[self.ours]), whole[self.ours]
        return _Side(directions, factor, float(np.sum(factor**2)), 1 - np.cumsum(fit.shares))

    @cached_property
    def _resampled(self) -> tuple[changes.Resampler, float]:
        """The resamples, and the factor from their spread to that of a difference between the two tables."""
        model, fit = self.model, self.model.fit
        units = units_of(model.design, _RESAMPLED_ROWS)
        masses = units.counts(_RESAMPLES, generator(model.options.seed, "comparison"))
        if model.sample.weights is not None:
            masses *= model.sample.weights[units.rows]
        scaled = model.scaled_sample[np.ix_(units.rows, self.ours)]
        widening = units.shrink * np.sqrt(1 + fit.moments.rows / self.earlier.rows)
        factors = fit.scaling.factors and tuple(np.array(fit.scaling.factors)[self.ours])
        scaling = replace(fit.scaling, factors=factors)
        return changes.Resampler(scaled, masses, fit.scale[self.ours], scaling), float(widening)

    def _pair(self, before: int | None, now: int | None, tests: int) -> Pair:
        """A component without a partner is followed into the other table as it stands."""
        own = [
            side.directions[:, index] for side, index in ((self._old, before), (self._new, now)) if index is not None
        ]
        old, new = own[0], own[-1]
        cosine = float(old @ new)
        pair = Pair(before, now, abs(cosine) if len(own) == 2 else 0.0, self._old.share(old), self._new.share(new))
        if not tests:
            return pair
        resampler, widening = self._resampled
        judge = changes.Judge(widening, self.worth, tests)
        # The earlier direction is the yardstick, unless it was too weak to be kept.
        by_old = before is not None and (before < max(self.earlier.kept, 1) or now is None)
        direction = old if by_old else new
        difference = self._new.product(direction) - self._old.product(direction)
        resampled = resampler.products(direction)
        pair = self._with_share(pair, float(difference @ direction), float(judge.margin(resampled @ direction)), by_old)
        sideways, noise = changes.across(difference, direction), changes.across(resampled, direction)
        pair = replace(
            pair, weights_changed=pair.agreement < _SAME_WEIGHTS and judge.differ_as_a_whole(sideways, noise)
        )
        if len(own) == 2:
            sign = np.copysign(1, cosine)
            margins = judge.margin(noise)
            if len(margins) > self.worth:
                # Among many variables and few rows, some margins come out far too narrow by luck.
                margins = np.maximum(margins, np.median(margins))
            # The weights are shown as the present component points.
            certain = np.where(np.abs(sideways) > margins, sideways * (sign if by_old else 1), 0)
            pair = self._with_weights(pair, old * sign, new, certain)
        return self._with_shift(pair, old * np.copysign(1, cosine), judge) if by_old else pair

    def _with_share(self, pair: Pair, along: float, margin: float, by_old: bool) -> Pair:
        """The shares must differ both as each table finds them, and `along` one fixed direction.

        Close components can trade places by chance, which only the first would take for a change. A component is
        fitted to its rows' noise, which adds about what it leaves out, over the number of rows, to its own share and
        takes as much from its share in another table.
        """
        side, index = (self._old, pair.before) if by_old else (self._new, pair.now)
        left_out = float(side.left_out[index or 0]) * self._rows_per_worth
        bias_before, bias_now = left_out / self.earlier.rows, left_out / self.model.fit.moments.rows
        found = pair.share_now - pair.share_before
        unbiased = [along + 2 * bias_before if by_old else along - 2 * bias_now]
        if pair.before is not None and pair.now is not None:
            unbiased.append(found - bias_now + bias_before)
        certain = all(each * np.sign(found) > margin for each in unbiased)
        return replace(pair, share_margin=min(margin, 1), share_changed=certain and abs(found) >= _LEAST_SHARE_CHANGE)

    def _with_weights(self, pair: Pair, old: Floats, new: Floats, certain: Floats) -> Pair:
        sizes = np.where(certain * (new - old) > 0, np.abs(new - old), 0)
        least = max(_LEAST_WEIGHT_CHANGE * np.abs(old).max(), _LEAST_OF_LARGEST_CHANGE * sizes.max())
        named = [
            WeightChange(self.names.variable(self.ours[slot]), float(old[slot]), float(new[slot]))
            for slot in np.argsort(-sizes)[:_MOST_WEIGHTS_NAMED]
            if sizes[slot] >= least
        ]
        return replace(pair, weights=named, weights_changed=pair.weights_changed or bool(named))

    def _with_shift(self, pair: Pair, direction: Floats, judge: changes.Judge) -> Pair:
        """How far the present average lies from the earlier one, on the earlier component."""
        projection, fit = self.earlier.projection, self.model.fit
        sd = self.earlier.gauge((pair.before or 0) + 1).sd[-1]
        scorer = direction / projection.scale[self.theirs] / sd
        shift = float((fit.moments.mean[self.ours] - self.earlier.means[self.theirs]) @ scorer)
        margin = float(judge.margin(self._resampled[0].means * fit.scale[self.ours] @ scorer))
        return replace(pair, shift=shift, shifted=abs(shift) > max(margin, _LEAST_SHIFT))
