"""Correlations between variables, which are those of the observed pairs."""

import re
from itertools import combinations

import numpy as np

from audit.page import NAME, NUMBER, count_in, names_in

_PAIR = rf"is (?P<r>{NUMBER}), between (?P<names>{NAME} and {NAME})"
_LESSON = rf"Take just (?P<names>{NAME} and {NAME}), the most correlated pair \((?P<r>{NUMBER})\)"
_STRONG = r"Of the [\d,]+ pairs, ([\w,]+) reach(?:es)? ([\d.]*\d)"


def check(facts, ledger):
    if facts.values is None:
        return

    def pair(first, second, text):
        one, other = facts.variable(first), facts.variable(second)
        if one is not None and other is not None:
            ledger.number("correlation", text, facts.correlation(one, other), f"{first} with {second}", 0.001)

    for table in facts.page.tables("^Correlations, with related"):
        for at, row in enumerate(table.rows):
            for earlier, heading in zip(table.rows[:at], table.headings, strict=False):
                pair(row[""], earlier[""], row[heading])
    for table in facts.page.tables("^The strongest pairs"):
        for row in table.rows:
            pair(row[""], row["With"], row["Correlation"])
    for pattern in (_PAIR, _LESSON):
        for said in re.finditer(pattern, facts.page.prose):
            pair(*names_in(said["names"]), said["r"])
    if facts.delivery.correlation_matrix is not None:
        _whole_matrix(facts, ledger)
    _estimates(facts, ledger)


def _whole_matrix(facts, ledger):
    values = facts.values.to_numpy().T
    pairs = list(combinations(range(len(values)), 2))
    observed = np.array([facts.correlation(values[one], values[other]) for one, other in pairs])
    delivered = np.array([facts.delivery.correlation_matrix.iat[pair] for pair in pairs])
    misses = np.nan_to_num(np.abs(observed - delivered))
    worst = misses.argmax()
    names = " with ".join(facts.values.columns[list(pairs[worst])])
    message = f"{names}: {delivered[worst]:.3f}, but is {observed[worst]:.3f}"
    ledger.check("correlation_matrix", misses[worst] < 1e-3, message)
    sizes = np.abs(observed[~np.isnan(delivered + observed)])
    for count, level in re.findall(_STRONG, facts.page.text("correlations")):
        said, bar = count_in(count.replace("none", "no")), float(level)
        least, most = np.sum(sizes >= bar + 0.005), np.sum(sizes >= bar - 0.005)
        ledger.check("strong pairs", least <= said <= most, f"{count} pairs are said to reach {level}, but {least} do")


def _estimates(facts, ledger):
    if facts.has_gaps and facts.filled is not None:
        low, high = facts.values.min(), facts.values.max()
        beyond = np.maximum(low - facts.filled.min(), facts.filled.max() - high) / (high - low)
        message = f"an estimate of {beyond.idxmax()} lies {beyond.max():.0%} of its range beyond what was observed"
        ledger.check("estimate out of range", beyond.max() < 1e-3, message)
