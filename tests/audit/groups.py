"""What a report says of categories, and of columns that were not fitted."""

import re
from itertools import product

import numpy as np

from audit.directions import components_of, sides_of
from audit.page import COMPONENT, NAME, NUMBER, SHARE, components_in, names_in

_ACCOUNTS = rf"({NAME}) (?:accounts )?for ({SHARE})([^.;(]*)"
_DIFFER = rf"differ (?:most )?by ({NAME})\. It accounts for ({SHARE})"
_LEVELS = (
    rf"({NAME}) (?:group leans|lean) this way and (?:the|those with) ({NAME})",
    rf"({NAME}) (?:group is |are )?at the high end and (?:the |those with )?({NAME})",
    rf"separates ({NAME}) \(high\) from ({NAME}) \(low\)",
)
_FOLLOWS = (
    rf"in ({NAME}), which was not used to find the pattern \(correlation ({NUMBER})\)",
    rf"column ({NAME}), which was not used[^(]+\(correlation ({NUMBER})\)",
    rf"by ({NAME})\. That column was not used[^.]+ at ({NUMBER})",
)
# Levels of fewer rows are not named as an end.
_SOLID, _MOSTLY_SOLID = 3, 0.8
# Shares that differ by less print alike.
_AS_MUCH = 0.005


def check(facts, ledger):
    for finding in facts.findings:
        components = components_of(finding)
        if ends := _separation(facts, ledger, finding, components):
            _rests_on_observed(facts, ledger, finding, *ends)
        for name, r in (found for pattern in _FOLLOWS for found in re.findall(pattern, finding)):
            _supplementary(facts, ledger, names_in(name)[0], components[0], r)
    heading = []
    for paragraph in facts.page.paragraphs("meaning"):
        if "accounts for" in paragraph:
            _separation(
                facts, ledger, paragraph, components_in(re.split(r"\(|holds| is | sep", paragraph)[0]) or heading
            )
        heading = components_in(paragraph)
    for name, share, component in re.findall(rf"({NAME}) accounts for ({SHARE}) of ({COMPONENT})", facts.page.prose):
        if component in facts.scores:
            _share(facts, ledger, names_in(name)[0], [component], share)
    _tables(facts, ledger)


def _separation(facts, ledger, text, components):
    """Returns the category and the levels at its two ends, if the text names them."""
    shares = [(*found, "") for found in re.findall(_DIFFER, text)] + re.findall(_ACCOUNTS, text)
    for name, share, rest in shares:
        _share(facts, ledger, names_in(name)[0], components, share, "rare" in rest or "leaving aside" in rest)
    said = next(filter(None, (re.search(pattern, text) for pattern in _LEVELS)), None)
    if not (said and shares) or (category := names_in(shares[0][0])[0]) not in facts.groups:
        return None
    levels, _ = facts.levels(category, components[0])
    means, solid = levels["mean"], levels["mean"][levels["rows"] >= _SOLID]
    ends = [name.removeprefix(f"{category} = ") for name in names_in(said[0])]
    if not set(ends) <= set(means.index):
        return ledger.skip("level not found by its name")
    for sign, level in zip((1, -1), ends, strict=True):
        holds = not (sign * solid > sign * means[level] + 1e-9 * np.ptp(means)).any()
        end = "high" if sign > 0 else "low"
        ledger.check("group direction", holds, f"{category} = {level} is not at the {end} end of {components[0]}")
    _coarser_is_named(facts, ledger, category, components)
    return category, ends


def _eta_squared(facts, category, components):
    """Of all levels, and of the solid ones alone. Several components count by their eigenvalues."""
    shares = []
    for component in components:
        levels, total = facts.levels(category, component)
        rows, masses, means = levels.to_numpy().T
        chosen = (rows > 0, (rows >= _SOLID) | (rows * _SOLID > rows.max()))
        centres = [np.average(means[each], weights=masses[each]) for each in chosen]
        shares.append(
            [masses[each] @ (means[each] - at) ** 2 / total for each, at in zip(chosen, centres, strict=True)]
        )
    return np.average(shares, axis=0, weights=facts.delivery.eigenvalues[[int(each[2:]) - 1 for each in components]])


def _share(facts, ledger, category, components, text, without_rare=False):
    if category not in facts.groups:
        return ledger.skip("category not found by its name")
    share, among_solid = _eta_squared(facts, category, components)
    # A rival's share may leave out rare levels without saying so.
    if without_rare or (text.endswith("%") and among_solid < _MOSTLY_SOLID * share):
        share = among_solid
    return ledger.number("group share", text, share, f"{category} on {' and '.join(components)}", 0.002)


def _coarser_is_named(facts, ledger, category, components):
    named = facts.groups[category]
    for other, levels in facts.groups.items():
        pairs = set(zip(named.codes.tolist(), levels.codes.tolist(), strict=True))
        if len(pairs) == len(named.categories) > len(levels.categories) and min(levels.codes) >= 0:
            fine, coarse = (_eta_squared(facts, each, components)[0] for each in (category, other))
            message = f"{category} ({fine:.3f}) is nested in {other} ({coarse:.3f}) on {components[0]}"
            ledger.check("nested categories", fine - coarse > _AS_MUCH, message)


def _rests_on_observed(facts, ledger, finding, category, ends):
    """A group that is said to be high in a variable must have been measured on it."""
    rising, falling = sides_of(finding)
    announced = re.search(r"estimated|imputed", finding)
    for level, name in product(ends, rising + falling):
        if (values := facts.variable(name)) is not None:
            holds = announced or values[facts.groups[category] == level].notna().any()
            ledger.check("rests on gaps", holds, f"no row of {category} = {level} has a value of {name}")


def _supplementary(facts, ledger, name, component, text):
    if (values := facts.column(name)) is None or "since the" in facts.page.text("data"):
        return ledger.skip("supplementary column not rebuilt")
    # A measurement that only the kind has left out of the fit has had its gaps read as zeros, as the option asks.
    if facts.options.get("missing") == "zero" and facts.page.text("scales"):
        values = values.fillna(0)
    r = facts.correlation(values, facts.scores[component])
    return ledger.number("supplementary", text, r, f"{name} with {component}", 0.002)


def _tables(facts, ledger):
    def cells(caption):
        for table in facts.page.tables(caption):
            for row, heading in product(table.rows, table.headings):
                if heading in facts.scores:
                    yield table, row, heading

    for _, row, component in cells("^η² by category"):
        _share(facts, ledger, row[""].removesuffix(" (fitted)"), [component], row[component])
    for _, row, component in cells("supplementary columns"):
        _supplementary(facts, ledger, row[""], component, row[component])
    for table, row, component in cells("^Average (rotated )?scores by"):
        named = re.sub(r"^Average scores by | \(the \d+ largest groups\)$|, in standard deviations$", "", table.caption)
        category, level = (row[""], row["Group"]) if "Group" in row else (named, row[""])
        if category in facts.groups and (rows := facts.groups[category] == level).any():
            mean = facts.mean(facts.scores[component], rows)
            ledger.number("group mean", row[component], mean, f"{component} of {category} = {level}")
