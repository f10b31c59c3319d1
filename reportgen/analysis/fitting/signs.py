"""Which way the components point. A component's sign is arbitrary, so the author or an earlier result may set it."""

from collections.abc import Sequence

import numpy as np

from reportgen.analysis.fitting.sampling import Sample
from reportgen.arrays import Floats, Ints
from reportgen.errors import ReportgenError, did_you_mean, quoted
from reportgen.options import Options
from reportgen.pca.matching import partners, unit_columns
from reportgen.preparing.prepare import Prepared
from reportgen.result.earlier import Earlier


def guides(prepared: Prepared, sample: Sample, options: Options) -> dict[str, Floats]:
    """The sampled values that should rise with their components, NaN at the gaps. Those of --negative are negated."""
    supplementary = {prepared.table.names[column]: column for column in prepared.roles.of("supplementary")}
    found = {}
    for name in (*options.positive, *options.negative):
        if name in options.positive and name in options.negative:
            raise ReportgenError(f"{quoted(name)} is given to both --positive and --negative. Keep one.")
        option, sign = ("--positive", 1) if name in options.positive else ("--negative", -1)
        if name in prepared.variables:
            found[name] = sign * sample.values[:, prepared.variables.index(name)]
        elif name in supplementary:
            found[name] = sign * sample.chunk.numbers[:, supplementary[name]]
        else:
            hint = did_you_mean(name, [*prepared.variables, *supplementary])
            raise ReportgenError(f"{option}: {quoted(name)} is neither fitted nor supplementary. {hint}")
    return found


def signs_towards(
    rising: dict[str, Floats], scores: Floats, weights: Floats | None, strict: bool, is_index: bool
) -> Floats:
    """For each column of `scores`, the sign that makes it rise with the guide that is most tied to it, or else 0.

    If the first column `is_index`, it rises with the first guide too. Two guides that disagree are refused if
    `strict`, and otherwise the first wins.
    """
    signs = np.zeros(scores.shape[1])
    turned_by: dict[int, str] = {}
    for name, values in rising.items():
        known = ~np.isnan(values)
        covariances = np.cov(values[known], scores[known].T, aweights=None if weights is None else weights[known])
        ties = covariances[0, 1:] / np.sqrt(np.maximum(np.diag(covariances)[1:], np.finfo(float).tiny))
        strongest = int(np.abs(ties).argmax())
        for component in (0, strongest) if is_index and not turned_by else (strongest,):
            sign = -1 if ties[component] < 0 else 1
            if signs[component] == -sign and strict:
                raise ReportgenError(
                    f"--positive: {quoted(turned_by[component])} and {quoted(name)} lie at opposite ends of one "
                    "component, so they cannot both rise with it. Give one of them."
                )
            if not signs[component]:
                signs[component], turned_by[component] = sign, name
    return signs


def shared_variables(before: Sequence[str], now: Sequence[str]) -> tuple[Ints, Ints]:
    """The positions, in each list, of the names that are in both."""
    places = {name: place for place, name in enumerate(before)}
    ours = [place for place, name in enumerate(now) if name in places]
    return np.array([places[now[place]] for place in ours], int), np.array(ours, int)


def signs_as_before(earlier: Earlier, variables: Sequence[str], scorer: Floats, rotated: bool) -> Floats:
    """For each column of `scorer`, the sign that makes it point like its partner in the earlier result, or else 1."""
    theirs, ours = shared_variables(earlier.variables, variables)
    projection, signs = earlier.projection, np.ones(scorer.shape[1])
    turned = [index for index, name in enumerate(projection.columns) if name.startswith("RC")]
    before = projection.matrix[:, turned] if rotated and turned else earlier.weights
    cosines = unit_columns(before[theirs]).T @ unit_columns(scorer[ours])
    for pair in partners(cosines):
        signs[pair[1]] = np.sign(cosines[pair])
    return signs
