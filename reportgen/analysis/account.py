"""Draw up the account of a prepared table."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from reportgen.analysis.fitting.sampling import Sample, draw_sample, skewed_variables
from reportgen.analysis.loading import Loaded
from reportgen.analysis.naming import Names
from reportgen.notes import CAUTIONS, Note
from reportgen.pca.fit.decomposition import Scaling
from reportgen.preparing.prepare import Prepared
from reportgen.result.context import Account, Columns

_ROLE_ORDER = ("label", "measurement", "dummy", "weight", "group", "supplementary", "aside")


# A variable dominates with three times its fair share of the variance. That bar is kept from a half, below which no
# variable rules PC1, up to 80%, which very few variables could otherwise never reach.
_TIMES_FAIR_SHARE = 3
_LEAST_DOMINANT, _SURELY_DOMINANT = 0.5, 0.8
_SKEWED_NAMED = 5


def account_of(prepared: Prepared, extra: Sequence[Note] = ()) -> Account:
    grouped: dict[tuple[str, str], list[str]] = defaultdict(list)
    for name, decision in zip(prepared.table.names, prepared.roles.decisions, strict=True):
        grouped[decision.role, decision.reason].append(name)
    columns = [Columns(*key, grouped[key]) for key in sorted(grouped, key=lambda key: _ROLE_ORDER.index(key[0]))]
    notes = [*prepared.notes, *extra]
    return Account(
        columns,
        [note for note in notes if note.kind not in (*CAUTIONS, "dropped")],
        [note for note in notes if note.kind == "dropped"],
        [note for note in notes if note.kind in CAUTIONS],
    )


def value_cautions(loaded: Loaded, sample: Sample | None = None) -> list[Note]:
    """Heavy skew, and a variable that would dominate. Both show in a sample, and need no fit."""
    prepared, options = loaded.prepared, loaded.options
    sample = sample or draw_sample(prepared, prepared.table, options.seed)
    names = Names(loaded)
    # These are left unscaled on purpose, and are read by weight. Single channels and genes are too many to warn of.
    if loaded.recognition.kind.by_weight and options.scale == "none":
        return []
    notes = []
    if options.scale != "standard":
        values = sample.mean_filled
        sd = values.std(axis=0)
        variances = (sd / Scaling(options.scale).divisors(sd, np.ptp(values, axis=0))) ** 2
        share = float(variances.max() / variances.sum())
        if share > np.clip(_TIMES_FAIR_SHARE / len(sd), _LEAST_DOMINANT, _SURELY_DOMINANT):
            notes.append(Note("dominant", name=names.variable(int(variances.argmax())), share=share))
    skewed, loggable = skewed_variables(prepared, sample)
    if len(skewed):
        notes.append(
            Note(
                "skew",
                count=len(skewed),
                names=[names.variable(index) for index in skewed[:_SKEWED_NAMED]],
                loggable=bool(len(loggable)),
            )
        )
    return notes
