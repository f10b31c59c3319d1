"""Fit the weights of the evidence on roles, and write them to reportgen/roles/weights.txt.

python benchmarks/fit_roles.py CORPUS... [--part development]

A corpus has only some hundred codes, and no file without a header or with labelled answers. So this is a logistic
regression whose ridge pulls towards the weights below instead of towards 0, and which keeps their signs.
"""

import argparse
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from corpus import PARTS, Labelled, labelled_tables
from roles import print_tally, verdict
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.model_selection import GroupKFold

from reportgen.analysis.loading import read_table
from reportgen.host.plugins import Host
from reportgen.options import Options
from reportgen.roles.columns import TableFacts
from reportgen.roles.score import ORDER, gather, score_of

WEIGHTS_FILE = Path(__file__).parent.parent / "reportgen" / "roles" / "weights.txt"
# Model-judged, in log odds. The corpus may move each by about `SPREAD`.
PRIOR = {
    "start": -3.0,
    "named_identifier": 7.5,
    "named_serial": 3.0,
    "named_subject": 4.5,
    "named_unit": 3.5,
    "named_class": 5.5,
    "named_trait": 3.5,
    "named_year": 4.5,
    "named_date": 7.0,
    "named_calendar": 3.5,
    "named_occasion": 2.5,
    "named_rank": 1.0,
    "numbers_a_thing": 2.5,
    "numbers_a_time": 2.5,
    "mentions_class": 2.0,
    "mentions_time": 1.5,
    "unnamed_first": 7.0,
    "labelled": 7.0,
    "outline": 9.0,
    "counts_rows": 5.0,
    "places": 2.0,
    "issued": 5.0,
    "padded": 8.0,
    "padded_short": 2.0,
    "long": 1.5,
    "leads_unnamed": 4.0,
    "flat": 1.5,
    "years": 3.0,
    "recent_years": 4.5,
    "yyyymmdd": 9.0,
    "stamps": 5.0,
    "cycle": 4.0,
    "few_codes": 1.0,
    "two_kinds": 3.0,
    "planned": 4.0,
    "mirrors_text": 4.0,
    "panel": 3.5,
    "fixes_another": 3.5,
    "ticks": 2.5,
    "year_fractions": 6.0,
    "scattered": 1.0,
    "ends_unnamed": 4.0,
    "first": 1.5,
    "from_one": 1.0,
    "repeats": 1.5,
    "dips": 1.5,
    "turns": 1.5,
    "named_quantity": -3.5,
    "mentions_quantity": -2.0,
    "word_guessed": -1.0,
    "numbered_set": -3.5,
    "amid_many": -4.0,
    "fractions": -4.0,
    "continuous": -3.0,
    "negative": -4.0,
    "yes_no": -1.0,
    "too_high": -2.5,
    "duration": -2.0,
    "from_zero": -1.0,
    "thins_out": -1.0,
    "bell": -1.5,
    "rounded": -2.0,
    "shared_scale": -2.5,
    "related": -0.7,
    "closely_related": -0.7,
    "agrees": -2.5,
    "labelled_steps": -12.0,
    "in_order": 2.0,
}
SPREAD = 0.7
# These keep ratings, marks and plain quantities from being dropped, so the corpora may only strengthen them.
GUARDS = ("numbered_set", "shared_scale", "agrees", "too_high", "named_quantity", "fractions")
FOLDS = 10
# The items of one test are one lesson, so a table's columns of one label count as no more than this many.
MOST_ALIKE = 4

Found = dict[str, list[str]]


def evidence_in(table: Labelled, host: Host) -> Found:
    """The pieces of evidence on each listed column that is under suspicion. The others are fitted at any weights."""
    facts = TableFacts(read_table(table.path, host, Options()))
    found = {facts.table.names[position]: pieces for position, pieces in gather(facts, facts.outer_columns).items()}
    return {name: pieces for name, pieces in found.items() if name in table.labels}


def fit(tables: Sequence[tuple[Labelled, Found]]) -> dict[str, float]:
    rows, is_code, shares = [], [], []
    for table, found in tables:
        alike = Counter(table.labels[name] for name in found)
        for name, pieces in found.items():
            # Roles are decided without the order of the rows, so each column counts half with it and half without.
            for seen in ({"start", *pieces}, {"start", *pieces} - {ORDER}):
                rows.append([piece in seen for piece in PRIOR])
                is_code.append(table.labels[name] != "must_fit")
                shares.append(0.5 * min(1, MOST_ALIKE / alike[table.labels[name]]))
    design, outcome, share, prior = (np.array(each, float) for each in (rows, is_code, shares, list(PRIOR.values())))

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds, moved = design @ weights, (weights - prior) / SPREAD
        misfit = share @ (np.logaddexp(0, odds) - outcome * odds)
        return misfit + moved @ moved / 2, design.T @ (share * (expit(odds) - outcome)) + moved / SPREAD

    signs = [
        (0.1, None) if weight > 0 else (None, weight if name in GUARDS else -0.1) for name, weight in PRIOR.items()
    ]
    return dict(zip(PRIOR, minimize(loss, prior, jac=True, bounds=signs).x.round(1).tolist(), strict=True))


def judged(table: Labelled, found: Found, weights: Mapping[str, float]) -> str:
    scores = {name: score_of(pieces, weights) for name, pieces in found.items()}
    fitted = table.labels.keys() - {name for name, score in scores.items() if score.sets_aside}
    return verdict(table, fitted, [name for name, score in scores.items() if score.is_close])[0]


def cross_validated(tables: Sequence[tuple[Labelled, Found]]) -> list[str]:
    verdicts = []
    for learned, tried in GroupKFold(FOLDS).split(tables, groups=[table.package for table, _ in tables]):
        weights = fit([tables[index] for index in learned])
        verdicts += [judged(*tables[index], weights) for index in tried]
    return verdicts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="+")
    parser.add_argument("--part", choices=PARTS, default="all")
    arguments = parser.parse_args()
    host = Host([])
    labelled = [table for corpus in arguments.corpora for table in labelled_tables(corpus, arguments.part)]
    tables = [(table, evidence_in(table, host)) for table in labelled]
    print("The score alone, cross-validated by package:\n")
    print_tally(cross_validated(tables))
    heading = (
        "# What each piece of evidence adds to the log odds that a column of numbers is no measurement.\n"
        f"# Written by benchmarks/fit_roles.py, from {len(tables)} model-labelled tables of R packages.\n"
    )
    lines = "".join(f"{name:18}{weight:+5.1f}\n" for name, weight in fit(tables).items())
    WEIGHTS_FILE.write_text(heading + lines, "utf-8")


if __name__ == "__main__":
    main()
