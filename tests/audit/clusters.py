"""The sizes, profiles and silhouette of the delivered clusters."""

import re

import numpy as np
from sklearn.metrics import silhouette_score

from audit.named_rows import VALUE_AND_AVERAGE
from audit.page import NUMBER, names_in, read

# A large table's silhouette is that of a sample, in the report and here.
_SAMPLE, _SAMPLED_SLACK, _SLACK = 3000, 0.04, 0.01
_SAMPLED_BEYOND = 1500
# Rows are sorted by their nearest centre, and centres from a sample are not quite the means of all rows.
_LEAST_NEAREST = 0.9


def check(facts, ledger):
    if facts.delivery.clusters is None:
        return
    members = facts.delivery.clusters.to_numpy()
    space = facts.scores[facts.kept].to_numpy()
    numbers = np.unique(members)
    for text in re.findall(rf"silhouette width is ({NUMBER})", facts.page.text("clusters")):
        width = _silhouette(space, members)
        if "copies of others" in facts.page.text("clusters"):
            # Some equal rows may be equal by nature, so the width lies between those with all of them and with none.
            distinct = np.unique(space.round(9), axis=0, return_index=True)[1]
            width = np.clip(read(text)[0], *sorted([width, _silhouette(space[distinct], members[distinct])]))
        slack = _SAMPLED_SLACK if len(space) > _SAMPLED_BEYOND else _SLACK
        ledger.number("silhouette", text, width, "the silhouette", slack)
    centres = np.array([space[members == number].mean(axis=0) for number in numbers])
    nearest = np.mean(numbers[np.linalg.norm(space[:, None] - centres, axis=2).argmin(axis=1)] == members)
    ledger.check("cluster members", nearest >= _LEAST_NEAREST, f"only {nearest:.0%} of rows are in the nearest cluster")
    for table in facts.page.tables("sets each cluster apart"):
        for row in table.rows:
            rows = members == int(row[""])
            ledger.number("cluster size", row[table.headings[-1]], rows.sum(), f"cluster {row['']}")
            for name in names_in(row.get("Typical members")):
                ledger.check("cluster members", rows[facts.rows_called(name)].any(), f"{name} is not in {row['']}")
            _profile(facts, ledger, row, rows)


def _silhouette(space, members):
    rows = np.random.default_rng(0).permutation(len(space))[:_SAMPLE]
    return silhouette_score(space[rows], members[rows]) if 1 < len(set(members[rows])) < len(rows) else 0


def _profile(facts, ledger, row, rows):
    for sign, heading in ((1, "Higher in"), (-1, "Lower in")):
        for name, inside, overall in re.findall(VALUE_AND_AVERAGE, row[heading]):
            about = f"cluster {row['']}, {heading.lower()} {name}"
            differs = sign * (read(inside)[0] - read(overall)[0]) > 0
            ledger.check("cluster digits", differs, f"{about}: {inside} ({overall})")
            if (values := facts.in_own_units(name)) is not None:
                ledger.number("cluster profile", inside, facts.mean(values, rows), about)
                ledger.number("cluster profile", overall, facts.mean(values), f"all rows, {name}")
