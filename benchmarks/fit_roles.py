"""Fit the weights of the evidence on roles, and write them to reportgen/roles/weights.txt.

python benchmarks/fit_roles.py CORPUS... [--part development]

The corpora have only some hundred codes, and no file without a header or with labelled answers. So this is a
multinomial logistic regression whose ridge pulls towards the weights below instead of towards 0.
"""

import argparse
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from corpus import PARTS, Labelled, labelled_tables
from roles import print_tally, verdict
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.model_selection import GroupKFold

from reportgen.analysis.loading import read_table
from reportgen.host.plugins import Host
from reportgen.options import Options
from reportgen.roles.columns import TableFacts
from reportgen.roles.evidence import Pieces
from reportgen.roles.score import FIRM, MEANINGS, ORDER, Weights, gather, score_of, strengths_of

WEIGHTS_FILE = Path(__file__).parent.parent / "reportgen" / "roles" / "weights.txt"
LABELS = ("must_fit", "code", "id", "time")
# Model-judged log odds of a class, an identifier and a time. The corpora may move each by about `SPREAD`, but not past
# `FIRM`. After them, for a figure: where it starts to count, and where it counts in full.
PRIOR: Weights = {
    "start": (-4, -4, -5),
    "named_identifier": (5, 8, 2),
    "named_serial": (1, 3.5, 1),
    "named_subject": (3, 4.5, 0),
    "named_unit": (1, 3.5, 0),
    "named_class": (5, 2, 0),
    "named_trait": (3.5, 2, 0),
    "named_year": (0, 0, 6),
    "named_date": (0, 0, 9),
    "named_calendar": (0, 0, 5),
    "named_occasion": (0, 0, 4),
    "named_rank": (0, 1, 0),
    "numbers_a_time": (0, 0, 5),
    "mentions_class": (3, 1, 0),
    "mentions_time": (0, 0, 3),
    "unnamed_first": (0, 9, 0),
    "labelled": (9, 0, 0),
    "outline": (0, 12, 0),
    "panel": (1, 3, 3),
    "ticks": (0, 2.5, 2.5),
    "year_fractions": (0, 0, 8),
    "counts_rows": (0, 7, 2),
    "places": (0, 4, 0),
    "issued": (0, 4, 2),
    "padded": (5, 10, 0),
    "padded_short": (2.5, 2.5, 0),
    "long": (0, 1.5, 0),
    "leads_unnamed": (0, 6, 0),
    "ends_unnamed": (5, 0, 0),
    "flat": (2, 2, 2),
    "years": (0, 0, 4),
    "recent_years": (0, 0, 4),
    "yyyymmdd": (0, 0, 12),
    "stamps": (0, 0, 7),
    "cycle": (0, 0, 6),
    "two_kinds": (4, 0, 0),
    "planned": (3.5, 2, 1),
    "mirrors_text": (4, 2, 1),
    "named_quantity": (-4, -4, -4),
    "mentions_quantity": (-1, -2, -3.5),
    "word_guessed": (-1.5, -1.5, -3),
    "numbered_set": (-3.5, -3.5, -3.5),
    "amid_many": (-4, -4, -4),
    "labelled_steps": (-15, -15, -15),
    "first": (0.5, 1, 0.5),
    "fractions": (-3, -3, -1.5),
    "continuous": (-3, -3, -2, 10, 30),
    "duration": (-4, -4, -5),
    "negative": (-3, -3, 0),
    "yes_no": (-2.7, -3, -3),
    "few_values": (2, 0, 0, 30, 3),
    "distinct": (-1, 0, -1, 0.3, 1),
    "varies_within": (0, 0, 2),
    "shared_scale": (-3.5, -3.5, -3.5, 1, 4),
    "related": (-1, -1, -1, 0, 0.7),
    "closely_related": (-1, 0, 0, 0.5, 1),
    "few_rows": (0, 0, 0, 3, 1.5),
    "too_high": (-2.5, -1.5, -2.5),
    "from_zero": (0, -1, 0),
    "from_one": (1, 1, 1),
    "rounded": (-2, -2, 0),
    "scattered": (1, 1, 1, 1, 0.3),
    "none_rare": (1, 1, 1, 1, 20),
    "one_common": (1, 0, 0, 0.3, 0.9),
    "falls_off": (-1.5, -1, -1),
    "thin_start": (-1, -1, -1, 0.9, 0),
    "thins_out": (-1, -1, -1, 0.9, 0),
    "dips": (2, 0, 0, 0, 0.15),
    "turns": (3, 0, 0),
    "agrees": (-4, -4, -4, 0, 3),
    "in_order": (0, 1, 1),
}
SPREAD = 1.2
# These keep ratings and plain quantities in, and plain codes out. The corpora may only strengthen them.
GUARDS = """
numbered_set shared_scale agrees named_quantity mentions_quantity word_guessed too_high duration falls_off
fractions continuous named_identifier named_class named_year named_calendar counts_rows issued planned cycle ticks
""".split()  # noqa: SIM905
FOLDS = 10
# The items of one test are one lesson, so a table's columns of one label count as no more than this many.
MOST_ALIKE = 6

Found = dict[str, Pieces]


def evidence_in(table: Labelled, host: Host) -> Found:
    """The pieces of evidence on each listed column that is under suspicion. The others are fitted at any weights."""
    facts = TableFacts(read_table(table.path, host, Options()))
    found = {facts.table.names[position]: pieces for position, pieces in gather(facts, facts.outer_columns).items()}
    return {name: pieces for name, pieces in found.items() if name in table.labels}


def bounds_of(name: str, weight: float) -> tuple[float | None, float | None]:
    """A piece that speaks against some meaning speaks for none, so that its sentence makes sense."""
    if name in GUARDS and weight < 0:
        return None, weight
    if weight >= FIRM:
        return weight if name in GUARDS else FIRM, None
    return weight if name in GUARDS else None, 0 if max(PRIOR[name][: len(MEANINGS)]) <= 0 else FIRM - 0.1


def fit(tables: Sequence[tuple[Labelled, Found]]) -> Weights:
    rows, labels, shares = [], [], []
    for table, found in tables:
        alike = Counter(table.labels[name] for name in found)
        for name, pieces in found.items():
            strengths = strengths_of(pieces, PRIOR) | {"start": 1}
            # Roles are decided without the order of the rows, so each column counts half with it and half without.
            for seen in (strengths, strengths | {ORDER: 0}):
                rows.append([seen.get(piece, 0) for piece in PRIOR])
                labels.append([label == table.labels[name] for label in LABELS])
                shares.append(0.5 * min(1, MOST_ALIKE / alike[table.labels[name]]))
    design, outcome, share = np.array(rows, float), np.array(labels, float), np.array(shares)[:, None]
    prior = np.array([weights[: len(MEANINGS)] for weights in PRIOR.values()], float)

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        weights = flat.reshape(prior.shape)
        logs, moved = log_softmax(np.pad(design @ weights, ((0, 0), (1, 0))), axis=1), (weights - prior) / SPREAD
        slope = design.T @ (share * (np.exp(logs) - outcome))[:, 1:] + moved / SPREAD
        return np.sum(moved**2) / 2 - np.sum(share * outcome * logs), slope.ravel()

    bounds = [bounds_of(name, weight) for name, weights in zip(PRIOR, prior, strict=True) for weight in weights]
    fitted = minimize(loss, prior.ravel(), jac=True, bounds=bounds).x.round(1).reshape(prior.shape) + 0.0
    return {name: (*weights, *PRIOR[name][len(MEANINGS) :]) for name, weights in zip(PRIOR, fitted, strict=True)}


def judged(table: Labelled, found: Found, weights: Weights) -> str:
    scores = {name: score_of(pieces, weights) for name, pieces in found.items()}
    fitted = table.labels.keys() - {name for name, score in scores.items() if score.sets_aside}
    return verdict(table, fitted, [name for name, score in scores.items() if score.is_close])[0]


def cross_validated(tables: Sequence[tuple[Labelled, Found]]) -> list[str]:
    verdicts = {}
    for learned, tried in GroupKFold(FOLDS).split(tables, groups=[table.package for table, _ in tables]):
        weights = fit([tables[index] for index in learned])
        verdicts |= {index: judged(*tables[index], weights) for index in tried}
    return [verdicts[index] for index in sorted(verdicts)]


def write(weights: Weights, tables: int) -> None:
    lines = [
        "# What each piece of evidence adds to the log odds that numbers are a class, an identifier or a time, and no",
        "# measurement. A piece that is a figure adds nothing up to one value, and has its full weight at another.",
        f"# Written by benchmarks/fit_roles.py, from {tables} model-labelled tables of R packages.",
        "#                   class  ident.   time    from    full",
    ]
    for name, numbers in weights.items():
        odds, ends = numbers[: len(MEANINGS)], numbers[len(MEANINGS) :]
        lines.append(f"{name:17}" + "".join(f"{each:+8.1f}" for each in odds) + "".join(f"{end:8g}" for end in ends))
    WEIGHTS_FILE.write_text("\n".join(lines) + "\n", "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="+")
    parser.add_argument("--part", choices=PARTS, default="all")
    arguments = parser.parse_args()
    host = Host([])
    labelled = [table for corpus in arguments.corpora for table in labelled_tables(corpus, arguments.part)]
    tables = [(table, evidence_in(table, host)) for table in labelled]
    verdicts = list(zip(labelled, cross_validated(tables), strict=True))
    for corpus in arguments.corpora:
        print(f"\n{corpus}: the score alone, cross-validated by package\n")
        print_tally([outcome for table, outcome in verdicts if table.path.is_relative_to(corpus)])
    write(fit(tables), len(tables))


if __name__ == "__main__":
    main()
