"""The result's components: rotated, turned, whitened and named here, once."""

from collections import Counter
from dataclasses import replace

import numpy as np

from reportgen.analysis.fitting.model import Model
from reportgen.arrays import Floats
from reportgen.errors import UsageError, did_you_mean, quoted
from reportgen.reading.names import tidy
from reportgen.result.components import Components, Rotated, Spectrum
from reportgen.result.fitted import component_name

# A name must fit along an axis, and head a column of numbers.
_LONGEST_NAME = 50


def spectrum_of(model: Model) -> Spectrum:
    return Spectrum(
        principal=_principal(model),
        eigenvalues=model.fit.eigenvalues,
        total=model.fit.total,
        count=model.count,
        count_if_standardised=model.count_if_standardised,
        recommended=model.recommended,
        limited_by_duplicates=_limited_by_duplicates(model),
    )


def components_of(model: Model, principal: Components) -> Components:
    if (rotation := model.rotation) is None:
        return principal
    kept = model.kept

    def leading(rotated: Floats, whole: Floats) -> Floats:
        return np.concatenate([rotated, whole[..., kept:]], axis=-1)

    loadings = (principal.weights * principal.reach * principal.score_sd)[:, :kept] @ np.linalg.inv(rotation.turn).T
    reach = np.linalg.norm(loadings, axis=0)
    return replace(
        principal,
        shares=leading(rotation.variances / model.fit.total, principal.shares),
        weights=leading(loadings / reach, principal.weights),
        reach=leading(reach, principal.reach),
        correlations=leading(rotation.structure, principal.correlations),
        score_sd=leading(np.ones(kept), principal.score_sd),
        score_means=leading((principal.score_means / principal.score_sd)[:kept] @ rotation.turn, principal.score_means),
        # A rotation spreads the average row over all of its components.
        mean_cosines=leading(np.zeros(kept), principal.mean_cosines),
        rotated=kept,
    )


def rotated_of(model: Model) -> Rotated | None:
    if (rotation := model.rotation) is None:
        return None
    return Rotated(
        method=rotation.method,
        unasked=model.options.rotate is None,
        # Uncentred scores are correlated, however they are turned.
        oblique=rotation.method != "varimax" or not model.options.center,
        matrix=rotation.turn,
        pattern=rotation.pattern,
        between=rotation.between,
        communalities=np.sum(rotation.pattern * rotation.structure, axis=1),
    )


def name_warnings(model: Model) -> list[str]:
    """A name for a principal component that a rotation has replaced would hardly be seen."""
    named = {key.upper() for key, _ in model.options.name}
    replaced = [index for index in range(model.kept) if component_name(index) in named]
    return [
        f"--name {component_name(index)}: the findings are of rotated components, so this name shows only beside the "
        f"eigenvalues{' and in the ranking' if model.options.rank and not index else ''}. "
        f"Did you mean --name {component_name(index, rotated=True)}? --rotate none keeps the principal ones."
        for index in replaced
        if model.rotation
    ]


def _principal(model: Model) -> Components:
    fit, weights = model.fit, model.axes.weights
    average_row = (fit.moments.mean - fit.center) / fit.scale
    along, roots = average_row @ weights, np.sqrt(fit.eigenvalues[: weights.shape[1]])
    return Components(
        shares=fit.shares,
        weights=weights,
        reach=roots / model.whitened(roots),
        correlations=model.axes.correlations,
        score_sd=model.whitened(roots),
        score_means=model.whitened(along),
        mean_cosines=np.abs(along) / max(float(np.linalg.norm(average_row)), 1e-300),
        kept=model.kept,
        offered=model.components,
        rotated=0,
        given_names=_given_names(model),
    )


def _given_names(model: Model) -> dict[str, str]:
    """From PC1, RC1 and so on to the author's names."""
    names = {key.upper(): tidy(text) for key, text in model.options.name}
    if not names:
        return names
    keys = [*model.rotated_columns, *map(component_name, range(model.fit.rank))]
    for key, name in names.items():
        if key not in keys:
            raise UsageError(f"--name: there is no component {quoted(key)}. {did_you_mean(key, keys)}")
        if len(name) > _LONGEST_NAME:
            raise UsageError(
                f"--name {key}: a name has at most {_LONGEST_NAME} characters. Say more with --note meaning."
            )
    name, uses = Counter(names.get(key, key) for key in keys).most_common(1)[0]
    if uses > 1:
        raise UsageError(f"--name: two components would be called {quoted(name)}.")
    return names


def _limited_by_duplicates(model: Model) -> bool:
    components = len(model.fit.eigenvalues)
    if components >= min(len(model.prepared.variables), model.fit.moments.rows - 1):
        return False
    different = len({row.tobytes() for row in model.sample.values})
    return different < len(model.sample.values) and components >= different - 1
