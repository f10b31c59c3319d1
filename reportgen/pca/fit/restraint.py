"""Keep the estimates of gaps from making links that the observed cells do not show.

A regression knows only the rows in which its variable was observed. Carried far beyond them, as to an extreme row, its
estimates can outweigh all those rows and turn a correlation round.
"""

import numpy as np

from reportgen.arrays import Floats
from reportgen.pca.fit.moments import OneBlock
from reportgen.pca.fit.observed_pairs import observed_pairs
from reportgen.pca.shapes import standardising

# A variable's estimates are drawn in by these steps, in standard deviations from its mean. The farthest go first, so
# that the bulk keep what the other cells of their rows say.
_REACHES = np.array([np.inf, 3, 2, 1.5, 1, 0.5, 0.25, 0])
# However many rows there are, a smaller error in a correlation is of no account.
_LEAST_ERROR = 0.03
# A correlation must be at least so many errors from the observed one before any estimate is touched.
_LEAST_ERRORS = 2.0


def bounds_on_estimates(
    values: Floats, filled: Floats, weights: Floats | None, unexplained: Floats | float = 0
) -> tuple[Floats, Floats]:
    """For each variable, the widest bounds within which its estimates give no pair a direction of their own.

    `filled` is `values` with estimates in its gaps, and `unexplained` is the covariance that they leave out.
    """
    _, mean, sd = standardising(values, weights)
    pairs = observed_pairs(OneBlock(values, weights), mean)
    error = np.maximum(1 / np.sqrt(np.maximum(pairs.rows, 1)), _LEAST_ERROR)
    # The more pairs there are, the further one of them strays by chance.
    beyond_chance = max(np.sqrt(2 * np.log(error.size / 2)), _LEAST_ERRORS)
    shares = np.full(len(values), 1 / len(values)) if weights is None else weights / weights.sum()
    gaps, centred = np.isnan(values), filled - mean
    steps, suspect = np.zeros(len(mean), int), np.zeros(error.shape, bool)
    while True:
        reach = _REACHES[steps] * np.where(sd > 0, sd, 1)
        np.clip(centred, -reach, reach, out=centred, where=gaps)
        covariance = np.cov(centred.T, aweights=weights, ddof=0) + unexplained
        spread = np.sqrt(np.maximum(np.diag(covariance), 1e-300))
        fitted = covariance / spread / spread[:, None]
        direction = np.sign(fitted)
        unsupported = pairs.correlation * direction < error
        excess = np.where(unsupported, (fitted - pairs.correlation) * direction / error, 0)
        suspect |= excess > beyond_chance
        if not (wrong := suspect & (excess > 1)).any():
            break
        # How far the estimates of i push its covariance with j in the wrong direction. The worse of the two gives way.
        push = (centred * gaps).T @ (centred * shares[:, None]) * direction
        to_blame = (wrong & (push > 0) & (push >= push.T)).any(axis=1) & (reach > 0)
        if not to_blame.any():
            break
        steps += to_blame
    return mean - reach, mean + reach
