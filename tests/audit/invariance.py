"""Holds the firm findings of a varied table against those of the table as it was."""

import re
from typing import NamedTuple

from audit.directions import MARK
from audit.page import Page, names_in


class Finding(NamedTuple):
    firm: bool
    names: frozenset


def check(variant, plain, varied, ledger):
    kind = f"invariance: {variant}"
    if varied is None:
        return ledger.check(kind, not _firm(_findings(plain)), "the table is now refused")
    before, after = _findings(plain), _findings(varied)
    firm = _firm(before) | _firm(after)
    if not firm:
        return ledger.skip("no firm finding to hold")
    fitted = [{name.lower() for name in each.variables} for each in (plain, varied)]
    if fitted[0] != fitted[1]:
        return ledger.check(kind, False, f"other variables are fitted: {sorted(fitted[0] ^ fitted[1])[:6]}")
    if before.keys() & firm != after.keys() & firm:
        return ledger.check(kind, False, f"the findings {_listed(before)} become {_listed(after)}")
    if _firm(before) != _firm(after):
        return ledger.check(kind, False, f"the verdicts {_listed(before)} become {_listed(after)}")
    # A sentence about a turned component starts from its other end, and so has room for other names.
    reworded = [
        f"{key[0]} names {sorted(before[key].names)}, and then {sorted(after[key].names)}"
        for key in sorted(firm)
        if before[key].names != after[key].names and not (variant == "turned" and before[key].names & after[key].names)
    ]
    return ledger.check(kind, not reworded, "; ".join(reworded))


def _findings(delivery):
    """By their components and share. Rows that go by their numbers are left out, since sorting renumbers them."""
    found = {}
    known = {name.lower() for name in [*delivery.variables, *delivery.groups]}
    for text in Page(delivery.html).findings:
        if mark := re.search(MARK, text):
            names = {name.lower() for name in names_in(text)} & known
            found[mark[2], mark[3]] = Finding(mark[1] == "Firm", frozenset(names))
    return found


def _firm(findings):
    return {key for key, finding in findings.items() if finding.firm}


def _listed(findings):
    return [f"{names} {share}{' firm' * finding.firm}" for (names, share), finding in findings.items()]
