"""The result's rotated components."""

from functools import cache

from reportgen.analysis.authors_names import given_names
from reportgen.analysis.diagnostics import Diagnostics
from reportgen.pca.resampled_loadings import resampled_masses
from reportgen.pca.rotated_stability import DRAWS, RotatedStability, can_resample, resample_rotation
from reportgen.pca.rotation import Rotation
from reportgen.randomness import generator
from reportgen.result.rotated import Rotated


def rotated_of(diagnostics: Diagnostics) -> Rotated | None:
    model, rotation = diagnostics.model, diagnostics.model.rotation
    if rotation is None:
        return None
    given = given_names(model)
    return Rotated(
        method=rotation.method,
        unasked=model.options.rotate is None,
        names=[given.get(key, key) for key in model.rotated_columns],
        matrix=rotation.turn,
        pattern=rotation.pattern,
        correlations=rotation.structure,
        between=rotation.between,
        shares=rotation.variances / model.fit.total,
        stability=cache(lambda: _stability(diagnostics, rotation)),
    )


def _stability(diagnostics: Diagnostics, rotation: Rotation) -> RotatedStability | None:
    if not can_resample(rotation):
        return None
    model, rng = diagnostics.model, generator(diagnostics.model.options.seed, "bootstrap")
    rows, masses, shrink = resampled_masses(model.design, DRAWS, rng)
    return resample_rotation(model.fit, rotation, model.scaled_sample[rows], masses, shrink)
