"""Each refit is made again, with nothing changed but what its sentence says."""

import re
from itertools import combinations, product

import numpy as np
from scipy.linalg import orthogonal_procrustes
from scipy.optimize import linear_sum_assignment

from audit.page import COMPONENT, NUMBER, SHARE, count_in

_REFIT = rf"(?m)^(.+?): .+\(agreement ({NUMBER})(?:; ({COMPONENT}) holds ({SHARE}))?"
_SCALINGS = {
    "divided by its range": "range",
    "Pareto scaling": "pareto",
    "not scaled": "none",
    "divided by the square root of its share": "mixed",
    "divided by its standard deviation": "standard",
}
_MOST_COMPARED, _SWEEPS = 10, 30
# Whole numbers within this range are ratings, which are not logged.
_SHORT_SCALE = 6
# Gaps and samples of rows make a refit approximate. So does R's rule for ending a varimax, which the report follows.
_SLACK, _ROUGH_SLACK, _SAMPLED_BEYOND = 0.01, 0.05, 5000


def check(facts, ledger):
    for change, agreement, component, share in re.findall(_REFIT, facts.page.text("robustness")):
        scaling = scaling_of(facts)
        changed = None if facts.filled is None or scaling == "mixed" else _changed(facts, change, scaling)
        if changed is None:
            ledger.skip("refit not repeated")
            continue
        compared = _compared(facts, component)
        is_rotated, weights = compared[0] in facts.rotated, changed[1]
        rotation = re.search(r"(\w+) rotation turns", facts.page.prose)[1].lower() if is_rotated else "none"
        old = facts.scores[compared].to_numpy()
        new, shares = fit(*changed, len(compared), rotation)
        held = shares[0]
        if (
            facts.has_gaps
            and rotation in ("none", "varimax")
            and not re.search("incomplete|averages|they stand", change)
        ):
            # A refit to estimated cells is held against a fit to them, or else two things would have changed.
            centred = facts.options.get("center", True)
            old, before = fit(facts.filled, facts.weights, scaling, centred, len(compared), rotation)
            held += facts.delivery.eigenvalues[0] / facts.delivery.eigenvalues.sum() - before[0]
        is_usual = facts.options.get("center", True) and np.ptp(weights) == 0 and facts.options.get("missing") != "zero"
        if facts.has_gaps and "they stand" in change and is_usual:
            # Averages in the gaps weaken every link, which the correlations of the observed pairs do not.
            pairs = facts.filled.apply(lambda column: facts.column(column.name)).corr().fillna(0)
            held = np.linalg.eigvalsh(pairs)[-1] / len(pairs)
        bounds = _agreement(facts, old, new, weights, rotation)
        if rotation == "varimax":
            # The criterion can have several peaks. The one nearest to the reported components is as good as another.
            bounds += _agreement(facts, old, fit(*changed, len(compared), rotation, old)[0], weights, rotation)
        least, most = min(bounds), max(bounds)
        # Components that are read together are turned as a whole, which can cost the weakest of them a little.
        is_rough = facts.has_gaps or len(old) > _SAMPLED_BEYOND or is_rotated or least < most
        slack = _ROUGH_SLACK if is_rough else _SLACK
        holds = least - slack <= float(agreement) <= most + slack
        ledger.check("refit", holds, f"{change}: agreement {agreement}, but is {least:.2f} to {most:.2f}")
        if share and not is_rotated:
            ledger.number("refit", share, held, f"{change}: the share of {component}", slack)


def scaling_of(facts):
    return next(kind for words, kind in _SCALINGS.items() if words in facts.page.text("data"))


def _compared(facts, named):
    if facts.rotated and not named.startswith("PC"):
        return facts.rotated
    recommended = count_in(re.search(r"recommend keeping (\w+)", facts.page.text("count"))[1])
    return facts.principal[: min(facts.delivery.kept, recommended, _MOST_COMPARED)]


def _changed(facts, change, scaling):
    """The values, row weights, scaling and centring after the change, or None if the audit cannot make it."""
    values, weights, centred = facts.filled, facts.weights, facts.options.get("center", True)
    if "unusual" in change:
        flagged = [facts.rows_called(label) for label in facts.delivery.outliers]
        if any(len(rows) != 1 for rows in flagged):
            return None
        return values, weights * ~np.isin(values.index, flagged), scaling, centred
    if "unscaled" in change:
        return values, weights, "none", centred
    if "numbers alone" in change:
        return None
    if "as they stand" in change:
        levels = values.apply(lambda column: facts.column(column.name))
        filled = levels.fillna(0 if facts.options.get("missing") == "zero" else levels.mean())
        return filled, weights, "standard", centred
    if "standardised" in change:
        return values, weights, "standard", centred
    if "logarithms" in change:
        count = count_in(re.search(r"logarithms of (\w+)", change)[1].replace("the", "one"))
        return _logged(facts, count), weights, scaling, centred
    if "Without the incomplete" in change:
        return values, weights * facts.values.notna().all(axis=1).to_numpy(), scaling, centred
    if "plain averages" in change:
        return facts.values.fillna(facts.values.apply(facts.mean)), weights, scaling, centred
    return None


def _logged(facts, count):
    observed, values = facts.values, facts.filled.copy()
    low = observed.min()
    ratings = (observed.fillna(0) % 1 == 0).all() & (observed.max() - low <= _SHORT_SCALE)
    as_measured = (observed - facts.own).abs().max() == 0
    for name in observed.skew()[(low >= 0) & ~ratings & as_measured].nlargest(count).index:
        values[name] = np.log(values[name].clip(lower=low[name]) + (low[name] == 0))
    return values


def fit(values, weights, scaling, centred, count, rotation, near=None):
    """The scores, and the unrotated shares. A rotation starts from the principal axes, or `near` other scores."""
    values = values.to_numpy()
    mean = np.average(values, axis=0, weights=weights)
    deviation = np.sqrt(np.average((values - mean) ** 2, axis=0, weights=weights))
    spread = np.ptp(values[weights > 0], axis=0)
    divisor = {"standard": deviation, "pareto": np.sqrt(deviation), "range": spread, "none": 1.0}[scaling]
    scaled = (values - mean * centred) / np.where(spread > 0, divisor, np.inf)
    _, singular, axes = np.linalg.svd(scaled * np.sqrt(weights)[:, None], full_matrices=False)
    scores = scaled @ axes[:count].T
    if rotation == "varimax":
        scores = scores / singular[:count]
        start = np.eye(count) if near is None else orthogonal_procrustes(scores, near)[0]
        scores = scores @ start @ varimax(axes[:count].T * singular[:count] @ start)
    return scores, singular**2 / np.sum(singular**2)


def varimax(loadings):
    """Kaiser's (1958) turns of one pair of axes at a time."""
    loadings = loadings / np.maximum(np.linalg.norm(loadings, axis=1, keepdims=True), 1e-12 * np.abs(loadings).max())
    turn = np.eye(loadings.shape[1])
    for _, pair in product(range(_SWEEPS), map(list, combinations(range(len(turn)), 2))):
        squares = (loadings @ turn[:, pair] @ [1, 1j]) ** 2
        angle = np.angle(np.sum(squares**2) - squares.sum() ** 2 / len(squares)) / 4
        turn[:, pair] = turn[:, pair] @ [[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]
    return turn


def _agreement(facts, old, new, weights, rotation):
    """The least and the most that the lowest agreement can be, since components that are read together may turn.

    An oblique rotation is not repeated, so it has the upper bound alone.
    """

    def unit(scores):
        centred = (scores - np.average(scores, axis=0, weights=weights)) * np.sqrt(weights)[:, None]
        return centred / np.maximum(np.linalg.norm(centred, axis=0), 1e-300)

    old, new = unit(old), unit(new)
    likeness = np.abs(old.T @ new)
    if rotation == "varimax":
        # Partners may be chosen for the best sum, or the best pair first.
        best_sum = likeness[linear_sum_assignment(-likeness)].min()
        for _ in range(len(likeness)):
            row, column = np.unravel_index(likeness.argmax(), likeness.shape)
            best_first = likeness[row, column]
            likeness[row], likeness[:, column] = -1, -1
        return min(best_sum, best_first), max(best_sum, best_first)
    spanned = np.linalg.norm(new @ np.linalg.lstsq(new, old)[0], axis=0).min()
    if rotation != "none":
        return 0, spanned
    direct = likeness.diagonal().min()
    verdicts = [row for table in facts.page.tables("can be trusted") for row in table.rows]
    return direct, spanned if any(row["Distinct"] == "No" for row in verdicts) else direct
