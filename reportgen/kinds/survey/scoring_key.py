"""The scales that the author declares: their items, and each respondent's scores on them."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from reportgen.analysis.diagnostics import Diagnostics
from reportgen.arrays import Floats, Ints
from reportgen.preparing.labels import labels_of
from reportgen.preparing.prepare import Prepared
from reportgen.preparing.steps.off_scale import OffScale
from reportgen.table.table import Chunk

# The usual rule for a score from incomplete answers.
_LEAST_ANSWERED = 0.5


class ScaleKey(NamedTuple):
    """`items` are positions among the variables, with a sign of −1 if reversed. `unfitted` names its other columns.

    A scale without a `name` is of all the items, where some are declared as reversed but none as part of a scale.
    """

    name: str
    items: Ints
    signs: Floats
    unfitted: Sequence[str]


def scale_keys(diagnostics: Diagnostics) -> list[ScaleKey]:
    options, variables = diagnostics.model.options, diagnostics.model.prepared.variables
    positions = {name: position for position, name in enumerate(variables)}
    scale_by_item = dict(options.item) or dict.fromkeys(variables if options.reversed else (), "")
    keys = []
    for scale in dict.fromkeys(scale_by_item.values()):
        names = [name for name, own in scale_by_item.items() if own == scale]
        fitted = [name for name in names if name in positions]
        signs = np.array([-1.0 if name in options.reversed else 1.0 for name in fitted])
        items = np.array([positions[name] for name in fitted], int)
        keys.append(ScaleKey(scale, items, signs, [name for name in names if name not in positions]))
    return keys


def scale_scores(diagnostics: Diagnostics) -> Callable[[], Iterator[Sequence[Any]]]:
    """A function that lists each row's label and its mean answer on each scale. No answer is imputed."""
    prepared, keys = diagnostics.model.prepared, scale_keys(diagnostics)

    def rows() -> Iterator[Sequence[Any]]:
        encode, label, mirrors = prepared.in_own_units, prepared.label, [_mirrors(prepared, key) for key in keys]

        def scored(chunk: Chunk) -> list[Sequence[Any]]:
            answers = encode(chunk)
            scores = [_mean(answers, key, own).tolist() for key, own in zip(keys, mirrors, strict=True)]
            return list(zip(labels_of(chunk, label).to_list(), *scores, strict=True))

        for chunk_rows in prepared.table.map(scored, "Scoring"):
            yield from chunk_rows

    return rows


def _mirrors(prepared: Prepared, key: ScaleKey) -> Floats:
    """For each item, the sum of the ends of its answer scale. A reversed answer is taken from that."""
    known = next(step for step in prepared.recipe.steps if isinstance(step, OffScale))
    profile, columns = prepared.table.profile, prepared.source_columns[key.items]
    names = [prepared.variables[item] for item in key.items]
    others = [column for name, column in zip(names, columns, strict=True) if name not in known.items and column >= 0]
    # Sliders and the like have no steps to go by, but all of a scale's items together come near their ends.
    observed = profile.low[others].min() + profile.high[others].max() if others else np.nan
    mirrors = np.where(columns < 0, 1.0, observed)
    for slot, name in enumerate(names):
        if columns[slot] >= 0 and name in known.items:
            mirrors[slot] = sum(known.scale_of(name))
    return mirrors


def _mean(answers: Floats, key: ScaleKey, mirrors: Floats) -> Floats:
    own = answers[:, key.items]
    keyed, answered = np.where(key.signs < 0, mirrors - own, own), np.sum(~np.isnan(own), axis=1)
    enough = answered >= max(_LEAST_ANSWERED * len(key.items), 1)
    return np.where(enough, np.nansum(keyed, axis=1) / np.maximum(answered, 1), np.nan)
