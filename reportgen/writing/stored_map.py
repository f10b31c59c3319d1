"""The part of a stored result that later tables are drawn on and compared with."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, get_args

import numpy as np

from reportgen.arrays import Floats
from reportgen.options import Scale
from reportgen.pca.outliers.t2_and_q import Limits
from reportgen.pca.outliers.value_bounds import Bounds
from reportgen.pca.resampling.difference_tests import Noise
from reportgen.result.earlier import Earlier, OldMap, OldRotation
from reportgen.result.fitted import MOST_DESCRIBED, Projection, component_name
from reportgen.sections.report import Report
from reportgen.shell import readable

# On six components, the map takes at most about half a megabyte, besides its labels.
_MOST_ROWS = 5000
_DIGITS = 5
# A result without a map shows its scaling only roughly, in the deviations of the model for gaps.
_ROUGHLY = 0.2
# A result without bounds does not show its tails, so it gets these, in standard deviations, which few tails reach.
_WIDE_BOUNDS = 25


def stored_map(report: Report) -> dict[str, Any]:
    result, components = report.result, report.spectrum.principal
    points, individuals, variables = result.points(), result.individuals, result.variables()
    rows = np.flatnonzero(points.sampled)
    rows = rows[:: (len(rows) - 1) // _MOST_ROWS + 1]
    scores = points.scores[rows]
    if result.rotated:
        kept = components.kept
        scores = scores[:, :kept] @ np.linalg.inv(result.rotated.matrix) * components.score_sd[:kept]
    else:
        scores = scores[:, : min(max(components.kept, 2), MOST_DESCRIBED)]
    labels = individuals.details().labels if individuals and individuals.label_column is not None else None
    limits, stored = result.new_row_limits(), components.offered
    roots = np.sqrt(report.spectrum.eigenvalues[:stored])
    return {
        "title": report.title or report.name,
        "row_noun": list(report.row_noun),
        "variable_noun": list(report.variable_noun),
        "component_names": components.names(stored),
        "variable_names": {key: name for key, name in zip(variables.keys, variables.names, strict=True) if key != name},
        "scale": report.settings.scale,
        "center": report.settings.center,
        "whiten": report.settings.whiten,
        "weighted": report.settings.weight is not None,
        "anonymous": report.settings.anonymous,
        "score_means": components.score_means[:stored] / components.score_sd[:stored] * roots,
        "t2_limit": limits.t2,
        "q_limit": limits.q,
        "bounds": {"low": limits.bounds.low, "high": limits.bounds.high},
        "noise": {key: {"along": each.along, "across": _rounded(each.across)} for key, each in limits.noise.items()},
        "scores": [_rounded(row) for row in scores],
        "labels": [labels[row] for row in rows.tolist()] if labels else [],
    }


def _rounded(figures: Floats) -> list[float]:
    return [float(f"{figure:.{_DIGITS}g}") for figure in figures.tolist()]


def read_map(result: Mapping[str, Any], projection: Projection, path: Path) -> Earlier:
    variables, kept = result["variables"], int(result["kept"])
    weights, correlations = (_by_variable(result[key], variables) for key in ("weights", "correlations"))
    eigenvalues = np.array(result["eigenvalues"], float)
    stored = result.get("map") or _inferred(result, projection, weights.shape[1])
    old_map = limits = None
    if "map" in result:
        old_map = OldMap(np.array(stored["scores"], float).reshape(len(stored["scores"]), -1), stored["labels"])
        limits = Limits(kept, stored["t2_limit"], stored["q_limit"])
    if "bounds" in stored:
        bounds = Bounds(np.array(stored["bounds"]["low"], float), np.array(stored["bounds"]["high"], float))
    else:
        bounds = _wide_bounds(projection, weights * np.sqrt(eigenvalues[: weights.shape[1]]), correlations)
    noise = {
        key: Noise(float(each["along"]), np.array(each["across"], float))
        for key, each in stored.get("noise", {}).items()
    }
    lengths = {len(each) for each in (projection.center, weights, *bounds, *(each.across for each in noise.values()))}
    if stored["scale"] not in get_args(Scale) or len(lengths) > 1 or kept > weights.shape[1]:
        raise ValueError("its parts do not agree")
    return Earlier(
        file=readable(path.name),
        title=stored["title"],
        row_noun=(stored["row_noun"][0], stored["row_noun"][1]),
        variable_noun=(stored["variable_noun"][0], stored["variable_noun"][1]),
        anonymous=stored["anonymous"],
        rows=int(result["rows"]),
        variables=variables,
        shown_variables=[stored["variable_names"].get(name, name) for name in variables],
        names=stored["component_names"],
        eigenvalues=eigenvalues,
        total=float(result["total_variance"]),
        kept=kept,
        weights=weights,
        correlations=correlations,
        rotation=_read_rotation(result, projection, weights[:, :kept] * np.sqrt(eigenvalues[:kept])),
        score_means=np.array(stored["score_means"], float),
        scale=stored["scale"],
        center=stored["center"],
        whiten=stored["whiten"],
        weighted=stored["weighted"],
        projection=projection,
        limits=limits,
        old_map=old_map,
        bounds=bounds,
        noise=noise,
    )


def _by_variable(stored: Mapping[str, Any], variables: list[str]) -> Floats:
    return np.array([stored[name] for name in variables], float)


def _read_rotation(result: Mapping[str, Any], projection: Projection, loadings: Floats) -> OldRotation | None:
    keys = [component_name(index, rotated=True) for index in range(loadings.shape[1])]
    if not keys or keys[0] not in projection.columns:
        return None
    turn = loadings.T @ projection.matrix[:, [projection.columns.index(key) for key in keys]]
    if stored := result.get("rotation"):
        pattern = _by_variable(stored["pattern"], result["variables"])
        return OldRotation(stored["method"], stored["components"], np.array(stored["explained"], float), turn, pattern)
    # The first results knew only varimax, whose pattern is its correlations.
    shares = np.sum((loadings @ turn) ** 2, axis=0) / result["total_variance"]
    return OldRotation("varimax", keys, shares, turn, _by_variable(result["rotated_correlations"], result["variables"]))


def _wide_bounds(projection: Projection, loadings: Floats, correlations: Floats) -> Bounds:
    """A variable's loadings are its correlations times its standard deviation."""
    sizes, strengths = np.linalg.norm(loadings, axis=1), np.linalg.norm(correlations, axis=1)
    sd = np.divide(sizes, strengths, out=np.full(len(sizes), np.linalg.norm(loadings)), where=sizes * strengths > 0)
    mean = (projection.imputer.mean - projection.center) / projection.scale
    return Bounds(mean - _WIDE_BOUNDS * sd, mean + _WIDE_BOUNDS * sd)


def _inferred(result: Mapping[str, Any], projection: Projection, components: int) -> dict[str, Any]:
    """What the figures of a result without a map tell of it."""
    weights = np.array(list(result["weights"].values()), float)
    center = bool(projection.center.any())
    return {
        "title": "",
        "row_noun": ["row", "rows"],
        "variable_noun": ["variable", "variables"],
        "component_names": [component_name(index) for index in range(components)],
        "variable_names": {},
        "scale": _inferred_scale(result, projection),
        "center": center,
        "whiten": not np.allclose(projection.matrix[:, 0], weights[:, 0]),
        "weighted": None,
        "anonymous": not result["labels"],
        "score_means": np.zeros(components) if center else projection.imputer.mean / projection.scale @ weights,
    }


def _inferred_scale(result: Mapping[str, Any], projection: Projection) -> Scale:
    scale, total = projection.scale, result["total_variance"]
    if np.all(scale == 1):
        return "none"
    if not projection.center.any():
        total -= np.sum((projection.imputer.mean / scale) ** 2) * result["rows"] / (result["rows"] - 1)
    # A standardised variable has a variance of 1, and one that is Pareto-scaled the square of its divisor.
    misses: dict[Scale, float] = {"standard": abs(total / len(scale) - 1), "pareto": abs(total / (scale @ scale) - 1)}
    nearest = min(misses, key=misses.__getitem__)
    return nearest if misses[nearest] < _ROUGHLY else "range"
