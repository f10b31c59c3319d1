"""The rows that a report names, and those that it should."""

import re

import numpy as np

from audit.directions import components_of
from audit.page import COMPONENT, NAME, NAMES, NUMBER, SHARE, components_in, count_in, names_in

_ENDS = rf"({NAME}) (?:goes furthest this way|is at the high end), and (?:\w+ )*({NAME}) (?:furthest|at the low end)"
_LISTED_ENDS = rf"On ({COMPONENT}), the highest (?:are|is) ({NAMES}); the lowest, ({NAMES})"
_RUNS = rf"({COMPONENT}) runs from ({NAME}) to ({NAME})"
_HALF = rf"Half of ({COMPONENT}) comes from (?:just (\w+)|a single) [\w ]+?(?: \([\w ]*({NAMES})\))?[.,]"
_FAR_OUT = rf"({NAME}) lies ({NUMBER}) standard deviations out on ({COMPONENT}).*?alone makes ({SHARE})"
VALUE_AND_AVERAGE = rf"⟦([^⟧]*)⟧: ({NUMBER}%?) \(({NUMBER}%?)\)"


def check(facts, ledger):
    page = facts.page
    for finding in facts.findings:
        components = components_of(finding)
        for high, low in re.findall(_ENDS, finding):
            _ends(facts, ledger, components[0], names_in(high), names_in(low))
        for component in components:
            _maker_is_named(facts, ledger, component)
    for component, high, low in re.findall(_LISTED_ENDS, page.prose):
        _ends(facts, ledger, component, names_in(high), names_in(low))
    for component, low, high in re.findall(_RUNS, page.prose):
        _ends(facts, ledger, component, names_in(high), names_in(low))
    for table in page.tables("at either end of"):
        if "Score" in table.headings:
            _table_of_ends(facts, ledger, table)
    for component, count, names in set(re.findall(_HALF, page.prose)):
        _half(facts, ledger, component, count_in(count or "one"), names_in(names))
    for name, deviations, component, share in set(re.findall(_FAR_OUT, page.prose)):
        _far_out(facts, ledger, names_in(name)[0], component, deviations, share)
    _unusual(facts, ledger)


def _ends(facts, ledger, component, high, low):
    for sign, names in ((1, high), (-1, low)):
        scores = sign * facts.scores[component].to_numpy()
        for name, expected in zip(names, np.sort(scores)[::-1], strict=False):
            holds = np.isclose(scores[facts.rows_called(name)], expected, 0, 1e-6 * scores.std()).any()
            ledger.check("named row", holds, f"{name} is not at the {'high' if sign > 0 else 'low'} end of {component}")


def _table_of_ends(facts, ledger, table):
    component = components_in(table.caption)[0]
    names = [row[""] for row in table.rows]
    middle = len(names) // 2
    _ends(facts, ledger, component, names[:middle], names[:middle:-1])
    for row in table.rows:
        if len(found := facts.rows_called(row[""])) == 1:
            ledger.number("row's value", row["Score"], facts.scores[component][found[0]], f"{component} of {row['']}")
            for heading in table.headings[1:]:
                if (values := facts.in_own_units(heading)) is not None:
                    ledger.number("row's value", row[heading], values[found[0]], f"{heading} of {row['']}")


def _parts(facts, component):
    scores = facts.scores[component]
    squares = facts.weights * (scores - facts.mean(scores) * facts.options.get("center", True)).to_numpy() ** 2
    return squares / squares.sum()


def _half(facts, ledger, component, count, names):
    if component not in facts.scores:
        ledger.skip("component not delivered")
        return
    parts = _parts(facts, component)
    rows = [max(facts.rows_called(name), key=parts.__getitem__, default=None) for name in names]
    share = np.nan if None in rows else parts[rows].sum() if len(rows) == count else np.sort(parts)[-count:].sum()
    ledger.check("few rows", share >= 0.45, f"{names or count} are said to make half of {component}: {share:.0%}")


def _far_out(facts, ledger, name, component, deviations, share):
    if component in facts.scores and len(found := facts.rows_called(name)) == 1:
        scores, row = facts.scores[component], found[0]
        # With gaps, the scores' mean is not quite 0.
        slack = 0.05 if facts.has_gaps else 0.02
        part = _parts(facts, component)[row]
        ledger.number("few rows", share, part, f"the part of {name} in {component}", slack * part)
        if not {"center", "weight"} & facts.options.keys():
            far = abs(scores[row] - scores.mean()) / scores.std()
            ledger.number("few rows", deviations, far, f"how far out {name} is on {component}", slack * far)


def _maker_is_named(facts, ledger, component):
    """Among a handful of rows, any one may hold half."""
    parts = _parts(facts, component)
    if len(parts) >= 20:
        row, first_page = parts.argmax(), facts.page.text("findings")
        told = re.search(rf"(?:Half of|Of) {component}\b", first_page)
        holds = parts[row] < 0.5 or told or any(row in facts.rows_called(name) for name in names_in(first_page))
        ledger.check("few rows", holds, f"{facts.labels[row]} makes {parts[row]:.0%} of {component}, and is not named")


def _unusual(facts, ledger):
    flagged = facts.delivery.outliers
    for count in re.findall(r"There (?:is|are) ([\w,]+) unusual", facts.page.text("findings")):
        ledger.check("named row", count_in(count) == len(flagged), f"{count} unusual rows, but {len(flagged)} flagged")
    for table in facts.page.tables("averages in brackets", "unusual"):
        for row in table.rows:
            found = facts.rows_called(row[""])
            for name, value, _ in re.findall(VALUE_AND_AVERAGE, row[table.headings[0]]):
                if len(found) == 1 and (values := facts.in_own_units(name)) is not None:
                    ledger.number("row's value", value, values[found[0]], f"{name} of unusual {row['']}")
