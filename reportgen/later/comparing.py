"""Set a fit against an earlier result: pair the components, and test what has changed."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from reportgen.analysis.fitting.model import Model
from reportgen.analysis.fitting.signs import shared_variables
from reportgen.analysis.naming import Names
from reportgen.arrays import Floats, Ints
from reportgen.frozen import frozen
from reportgen.later.compared_sides import Side, new_side, old_side, rotation_like, tested_count
from reportgen.later.moved_rows import movers_of
from reportgen.pca.matching import partners, unit_columns
from reportgen.pca.resampling.difference_tests import DifferenceTest, Noise, Resampler, across, widening
from reportgen.pca.resampling.units import units_of
from reportgen.randomness import generator
from reportgen.result.comparison import Comparison, Difference, Membership, Movers, Obstacle, Pair, Recast, WeightChange
from reportgen.result.earlier import Earlier, OldComponents, OldRotation
from reportgen.result.fitted import component_name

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
    rotation = rotation_like(model, earlier, theirs, ours)
    recast: Recast | None = None
    if rotation is not earlier.rotation:
        recast = "rotated" if rotation else "unrotated"
    comparer = _Comparer(model, earlier, rotation, names, theirs, ours)
    obstacle: Obstacle | None = None
    if differences:
        obstacle = "preparation"
    elif comparer.worth < _LEAST_WORTH:
        obstacle = "few_rows"
    pairs = comparer.pairs(tested=not obstacle) if len(ours) >= _LEAST_SHARED else []
    lost = np.setdiff1d(np.arange(len(earlier.variables)), theirs)
    movers = Movers(0, unfollowed="untested")
    if pairs and not obstacle:
        movers = movers_of(model, earlier, comparer.old_components, theirs, ours)
    return Comparison(
        file=earlier.file,
        rows=earlier.rows,
        kept=earlier.kept,
        earlier_names=comparer.old_components.names,
        recast=recast,
        shared_variables=len(ours),
        gained=[names.variable(index) for index in np.setdiff1d(np.arange(len(model.fit.scale)), ours)],
        lost=[earlier.shown_variables[index] for index in lost],
        lost_count=len(lost),
        differences=differences,
        obstacle=obstacle,
        pairs=pairs,
        movers=movers,
    )


def noise_of(model: Model) -> dict[str, Noise]:
    """What a later comparison needs to know of this table's noise, by the key of each component that it may test."""
    resampler = _resampler(model, np.arange(len(model.fit.scale)))
    scorers = {False: model.axes.weights, True: model.rotated_scorer}
    return {
        component_name(index, rotated): resampler.noise(direction)
        for rotated, scorer in scorers.items()
        if scorer is not None
        for index, direction in enumerate(unit_columns(scorer).T[: tested_count(model.kept, rotated)])
    }


def _resampler(model: Model, variables: Ints) -> Resampler:
    fit, units = model.fit, units_of(model.design, _RESAMPLED_ROWS)
    masses = units.counts(_RESAMPLES, generator(model.options.seed, "comparison"))
    if model.sample.weights is not None:
        masses *= model.sample.weights[units.rows]
    scaling = replace(fit.scaling, factors=fit.scaling.factors and tuple(np.array(fit.scaling.factors)[variables]))
    scaled = model.scaled_sample[np.ix_(units.rows, variables)]
    return Resampler(scaled, masses, units.shrink, fit.scale[variables], scaling)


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


@frozen
class _Comparer:
    """`theirs` and `ours` are the positions of the shared variables, in the earlier result and in the model.

    `rotation` is that under which the earlier components are compared.
    """

    model: Model
    earlier: Earlier
    rotation: OldRotation | None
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

    @cached_property
    def old_components(self) -> OldComponents:
        return self.earlier.turned(self.rotation)

    def pairs(self, tested: bool) -> list[Pair]:
        old, new = self._old, self._new
        alike = partners(unit_columns(old.loadings).T @ unit_columns(new.loadings))
        became, taken = dict(alike), {now: before for before, now in alike}
        chosen: list[tuple[int | None, int | None]] = [(before, became.get(before)) for before in range(old.tested)]
        chosen += [(taken.get(now), now) for now in range(new.tested) if (taken.get(now), now) not in chosen]
        found = [self._pair(before, now) for before, now in chosen]
        if tested:
            worth = (self.earlier.rows + self.model.fit.moments.rows) / self._rows_per_worth
            found = [self._tested(pair, len(found), worth) for pair in found]
        return sorted(found, key=lambda pair: np.inf if pair.now is None else pair.now)

    @cached_property
    def _old(self) -> Side:
        return old_side(self.earlier, self.rotation, self.theirs)

    @cached_property
    def _new(self) -> Side:
        return new_side(self.model, self.ours)

    @cached_property
    def _resampled(self) -> Resampler:
        return _resampler(self.model, self.ours)

    def _widening(self, resampled: Floats, earlier_error: Floats | float | None) -> Floats:
        row_ratio = self.model.fit.moments.rows / self.earlier.rows
        if earlier_error is None:
            earlier_error = resampled.std(axis=0, ddof=1) * np.sqrt(row_ratio * self._resampled.tail_weight)
        return widening(resampled, earlier_error, row_ratio)

    def _earlier_noise(self, before: int | None) -> Noise | None:
        if before is None or (self.rotation and self.rotation is not self.earlier.rotation):
            return None
        return self.earlier.noise.get(component_name(before, rotated=self.rotation is not None))

    def _cosine(self, before: int, now: int) -> float:
        old, new = unit_columns(np.column_stack([self._old.loadings[:, before], self._new.loadings[:, now]])).T
        return float(old @ new)

    def _pair(self, before: int | None, now: int | None) -> Pair:
        """A component without a partner is followed into the other table as it stands."""

        def followed(side: Side, index: int) -> list[float]:
            """A rotated component's share is not quite what its direction holds, but changes in proportion."""
            direction = side.directions[:, index]
            proportion = side.shares[index] / max(side.along(direction), np.finfo(float).tiny)
            return [float(proportion * each.along(direction)) for each in (self._old, self._new)]

        if before is not None and now is not None:
            shares = float(self._old.shares[before]), float(self._new.shares[now])
            return Pair(before, now, abs(self._cosine(before, now)), *shares)
        share_before, share_now = followed(self._new, now or 0) if before is None else followed(self._old, before)
        return Pair(before, now, 0.0, share_before, share_now)

    def _tested(self, pair: Pair, tests: int, both_worth: float) -> Pair:
        before, now = pair.before, pair.now
        # The earlier direction is the yardstick, unless it was too weak to be kept.
        by_old = before is not None and (before < max(self.old_components.kept, 1) or now is None)
        side, index = (self._old, before or 0) if by_old else (self._new, now or 0)
        direction, known = side.directions[:, index], self._earlier_noise(before)
        test = DifferenceTest(both_worth / 2 if known else self.worth, tests, self._resampled.tail_weight)
        difference = self._new.product(direction) - self._old.product(direction)
        resampled = self._resampled.products(direction)

        along = resampled @ direction
        margin = float(test.margin(along * self._widening(along, known.along if known else None)))
        pair = self._with_share(pair, float(difference @ direction), margin, float(side.left_out[index]), by_old)

        sideways, noise = across(difference, direction), across(resampled, direction)
        factor = self._widening(noise, known.across[self.theirs] if known else None)
        as_a_whole = pair.agreement < _SAME_WEIGHTS and test.differ_as_a_whole(sideways, noise * factor)
        pair, sign = replace(pair, weights_changed=as_a_whole), 1.0
        if before is not None and now is not None:
            sign = float(np.sign(self._cosine(before, now)))
            if self.rotation:
                # Components that have drawn closer to each other move many products, but no loading.
                span = np.linalg.qr(side.directions)[0]
                sideways, noise = (each - each @ span @ span.T for each in (sideways, noise))
            margins = test.margin(noise * factor)
            if len(margins) > self.worth:
                # Among many variables and few rows, some margins come out far too narrow by luck.
                margins = np.maximum(margins, np.median(margins))
            # The weights are shown as the present component points.
            certain = np.where(np.abs(sideways) > margins, sideways * (sign if by_old else 1), 0)
            pair = self._with_weights(pair, self._old.loadings[:, before] * sign, self._new.loadings[:, now], certain)
        return self._with_shift(pair, direction * sign, test) if by_old else pair

    def _with_share(self, pair: Pair, along: float, margin: float, left_out: float, by_old: bool) -> Pair:
        """The shares must differ both as each table finds them, and `along` one fixed direction.

        Close components can trade places by chance, which only the first would take for a change. A component is
        fitted to its rows' noise, which adds about what it leaves out, over the number of rows, to its own share and
        takes as much from its share in another table.
        """
        left_out *= self._rows_per_worth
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
        named = []
        for slot in np.argsort(-sizes)[:_MOST_WEIGHTS_NAMED]:
            if sizes[slot] >= least:
                name, before, now = self.names.variable(self.ours[slot]), float(old[slot]), float(new[slot])
                named.append(WeightChange(name, before, now, self._membership(pair, slot, before * now < 0)))
        return replace(pair, weights=named, weights_changed=pair.weights_changed or bool(named))

    def _membership(self, pair: Pair, slot: int, turned: bool) -> Membership | None:
        if not self.model.kind.has_scales:
            return None
        was, is_now = self._old.homes[slot] == pair.before, self._new.homes[slot] == pair.now
        if was and is_now:
            return "reversed" if turned else None
        # Unrotated, a first component that has traded places says nothing of the items.
        if was == is_now or (not self.rotation and pair.before != pair.now):
            return None
        return "left" if was else "joined"

    def _with_shift(self, pair: Pair, direction: Floats, test: DifferenceTest) -> Pair:
        """How far the present average lies from the earlier one, on the earlier component."""
        projection, fit = self.earlier.projection, self.model.fit
        components, index = self.old_components, pair.before or 0
        sd = components.sd[index] / np.linalg.norm(components.scorer[:, index])
        scorer = direction / projection.scale[self.theirs] / sd
        shift = float((fit.moments.mean[self.ours] - self.earlier.means[self.theirs]) @ scorer)
        means = self._resampled.means() * fit.scale[self.ours] @ scorer
        margin = float(test.margin(means * self._widening(means, np.sqrt(self._rows_per_worth / self.earlier.rows))))
        return replace(pair, shift=shift, shifted=abs(shift) > max(margin, _LEAST_SHIFT))
