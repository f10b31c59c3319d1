"""The account of the table: what each column and dropped row became, and what deserves caution."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reportgen.analysis.loading import Loaded
from reportgen.analysis.sampling import Sample, draw_sample, skewed_variables
from reportgen.findings.naming import Names
from reportgen.notes import CAUTIONS, Note
from reportgen.pca.fit import Scaling
from reportgen.preparing.prepare import Prepared
from reportgen.reading.table import Stray

_ROLE_ORDER = ("label", "measurement", "dummy", "weight", "group", "supplementary", "aside")


@dataclass(frozen=True)
class Columns:
    """The columns that have one role for one reason."""

    role: str
    reason: str
    names: Sequence[str]


@dataclass(frozen=True)
class Account:
    columns: Sequence[Columns]
    steps: Sequence[Note]
    dropped: Sequence[Note]
    cautions: Sequence[Note]

    def named(self, role: str) -> list[str]:
        """The columns with this role, short of those that hold neither a name nor a value."""
        return [name for each in self.columns if each.role == role and each.reason != "blank" for name in each.names]


def account_of(prepared: Prepared, extra: Sequence[Note] = (), anonymous: bool = False) -> Account:
    grouped: dict[tuple[str, str], list[str]] = defaultdict(list)
    for name, decision in zip(prepared.table.names, prepared.roles.decisions, strict=True):
        grouped[decision.role, decision.reason].append(name)
    columns = [Columns(*key, grouped[key]) for key in sorted(grouped, key=lambda key: _ROLE_ORDER.index(key[0]))]
    notes = [*prepared.notes, *extra]
    if anonymous:
        notes = [_anonymised(note) for note in notes]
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
    names, notes = Names(loaded), []
    if options.scale != "standard":
        values = sample.mean_filled
        sd = values.std(axis=0)
        variances = (sd / Scaling(options.scale).divisors(sd, np.ptp(values, axis=0))) ** 2
        share = float(variances.max() / variances.sum())
        if share > max(0.5, min(0.8, 3 / len(sd))):
            notes.append(Note("dominant", name=names.variable(int(variances.argmax())), share=share))
    skewed, loggable = skewed_variables(prepared, sample)
    if len(skewed):
        notes.append(
            Note(
                "skew",
                count=len(skewed),
                names=[names.variable(index) for index in skewed[:5]],
                loggable=bool(len(loggable)),
            )
        )
    return notes


def _anonymised(note: Note) -> Note:
    facts = dict(note.facts)
    if "labels" in facts:
        facts["labels"] = []
    if note.kind == "sentinel":
        facts["value"] = ""
    if note.kind == "strays":
        facts["cells"] = [Stray("", stray.line, stray.row) for stray in facts["cells"]]
    return Note(note.kind, **facts)
