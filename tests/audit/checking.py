"""Applies every check to a report."""

from audit import clusters, components, correlations, directions, groups, invariance, named_rows, ranks, refits
from audit.facts import Facts
from audit.ledger import Ledger

_CHECKS = (directions, named_rows, groups, correlations, clusters, ranks, components, refits)


def audit_report(path, delivery):
    facts, ledger = Facts(path, delivery), Ledger()
    if facts.values is None:
        ledger.skip("values not rebuilt")
    if facts.weights is not None:
        for each in _CHECKS:
            each.check(facts, ledger)
    return ledger


def audit_run(path, run):
    if run.delivery is not None and run.plain is None:
        ledger = audit_report(path, run.delivery)
    else:
        ledger = Ledger()
        if run.plain is not None and not run.crash:
            invariance.check(run.name, run.plain, run.delivery, ledger)
        elif not run.crash:
            ledger.skip("table or options refused")
    ledger.check("crash", not run.crash, run.crash)
    return ledger
