"""The index, its direction and the ranks."""

import re

import numpy as np

from audit.directions import check_sides
from audit.page import COMPONENT, NAMES, names_in
from audit.refits import fit, scaling_of

_HINGE = r"⟦([^⟧]*)⟧ rests on one value, its ⟦([^⟧]*)⟧ of [^:]+: at the median it would be ([\d,]*\d)"
_FIFTHS = ["Lowest", "Second", "Middle", "Fourth", "Highest"]
# A large table's fifths are described by a sample.
_SAMPLED = "averages are of a random"


def check(facts, ledger):
    if facts.delivery.ranking is None:
        return
    ranking, text = facts.delivery.ranking.reset_index(drop=True), facts.page.text("ranking")
    index = ranking["index"].rename("the index")
    for component in re.findall(rf"index is the score on ({COMPONENT})", text):
        scores = facts.scores[component]
        holds = np.allclose(index, 100 * (scores - scores.min()) / np.ptp(scores), atol=1e-4)
        ledger.check("index", holds, f"the index is not {component} stretched: r = {index.corr(scores):.2f}")
    ordered = np.sort(index)
    best, worst = (len(index) + 1 - np.searchsorted(ordered, index + near, "right") for near in (1e-6, 0))
    ledger.check("rank", ranking["rank"].between(best, worst).all(), "the ranks are not in the order of the index")
    rising, falling = (re.search(rf"{verb} (?:most )?with ({NAMES})", text) for verb in ("rises", "falls"))
    if facts.values is not None:
        rising, falling = names_in(rising and rising[1]), names_in(falling and falling[1])
        check_sides(facts, ledger, "index direction", index, rising, falling)
        if "positive" in facts.options:
            check_sides(facts, ledger, "index direction", index, [facts.options["positive"]], [])
    for label, name, otherwise in re.findall(_HINGE, text):
        _hinge(facts, ledger, index, label, name, otherwise)
    for table in facts.page.tables("", "ranking"):
        period = re.search(r"top and the bottom [io]n ⟦([^⟧]*)⟧", table.caption)
        for row in table.rows:
            if period:
                _ranked_in_period(facts, ledger, row, ranking, period[1])
            elif "Rank" in row:
                _ranked_row(facts, ledger, row, ranking)
            elif (
                _SAMPLED not in text and (values := facts.in_own_units(row[""].removeprefix("change in "))) is not None
            ):
                if (fitted := facts.variable(row[""])) is not None:
                    tie = facts.correlation(fitted, index)
                    ledger.number("index correlation", row["Correlation"], tie, f"{row['']} with the index", 0.02)
                for number, fifth in enumerate(_FIFTHS, start=1):
                    mean = facts.mean(values, ranking["fifth"] == number)
                    ledger.number("fifth's average", row[fifth], mean, f"{row['']} in the {fifth.lower()} fifth")


def _hinge(facts, ledger, index, label, name, otherwise):
    """The rank that a row would have with one value at its median. A large table need not be fitted again."""
    rows, values, scaling = facts.rows_called(label), facts.filled, scaling_of(facts)
    if len(rows) != 1 or values is None or name not in values or scaling == "mixed":
        return ledger.skip("rank at the median not repeated")
    values = values.copy()
    values.loc[rows, name] = facts.values[name].median()
    scores = fit(values, facts.weights, scaling, facts.options.get("center", True), 1, "none")[0][:, 0]
    scores *= np.sign(facts.correlation(scores, index))
    rank = 1 + np.sum(scores > scores[rows[0]])
    return ledger.number("rank", otherwise, rank, f"the rank of {label} at the median of {name}", 0.02 * len(index))


def _ranked_in_period(facts, ledger, row, ranking, period):
    """A panel's subjects are ranked among the rows of one period."""
    rows = facts.rows_called(f"{row['']}, {period}")
    cells = facts.cells.astype(str) if facts.cells is not None and len(rows) == 1 else {}
    times = [name for name in cells if cells[name].iloc[rows[0]] in (period, re.sub(r"^\D+ ", "", period))]
    if len(times) != 1:
        return ledger.skip("rank within a period not repeated")
    own = ranking["index"][rows[0]]
    rivals = ranking["index"][(cells[times[0]] == cells[times[0]].iloc[rows[0]]).to_numpy()]
    best, worst = (1 + np.sum(rivals > own + near) for near in (1e-6, 0))
    holds = best <= int(row["Rank"].replace(",", "")) <= worst
    ledger.check("rank", holds, f"{row['']} does not have rank {row['Rank']} in {period}")
    return ledger.number("index", row["Index"], own, f"the index of {row['']} in {period}")


def _ranked_row(facts, ledger, row, ranking):
    found = ranking.iloc[facts.rows_called(row[""])]
    found = found[found["rank"] == int(row["Rank"].replace(",", ""))]
    ledger.check("rank", len(found), f"{row['']} does not have rank {row['Rank']}")
    if len(found):
        ledger.number("index", row["Index"], found["index"].iloc[0], f"the index of {row['']}")
