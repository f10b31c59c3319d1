"""Which variables are said to rise and fall with a component, and with each other."""

import re
from itertools import product

import numpy as np

from audit.page import COMPONENT, NAME, NAMES, SHARE, components_in, is_number, names_in, read

MARK = rf"(Firm|Tentative|Small|Also): ({COMPONENT}[^%]*?), ({SHARE}) of the variation"
_UP = r"(?:are|be) higher in|see a rise in"
_DOWN = r"(?:are|be) lower in|see a fall in"
_LIST = rf"(?:the change in )?{NAMES}"
_TENDENCY = rf"that (?:({_UP})|{_DOWN}) ({_LIST}) (?:also )?tend to (?:({_UP})|{_DOWN}) ({_LIST})"
_OVERALL = rf"that (?:({_UP})|{_DOWN}) one \w+(?:, such as ({_LIST}),)? tend to [\w ]+? (all|most) of the others"
_RELATIVE = rf"(?:are high|see a rise) in ({_LIST}) relative to ({_LIST})"
_ALONE = rf"set apart mainly by (?:being|a) (?:(high|rise)|low|fall) in ({_LIST})"
_SCALE = rf"({NAMES}) forms? one scale(?:\.| with ({NAMES}), which)"
_ANSWERS = r"with (.+?) (?:stand opposite those with (.+?)\.(?: |$)|also tend to have (.+?)\.(?: |$))"
# A weaker correlation is no tendency by any standard.
_TENDS = 0.15
# A variable may be passed over for one that is almost as strong. Gaps blur the comparison.
_ALMOST, _ALMOST_WITH_GAPS = 0.002, 0.1
# Under gaps, a correlation with a component is an estimate. From this far off, the report must say how far.
_UNANNOUNCED = 0.05
# The usual bar for reading a loading.
_NAMEABLE = 0.4


def components_of(finding):
    mark = re.search(MARK, finding)
    return components_in(mark[2]) if mark else []


def sides_of(finding):
    """The variables that a finding says rise with it, and those that fall."""
    sides = {True: [], False: []}
    for first_up, first, second_up, second in re.findall(_TENDENCY, finding):
        sides[bool(first_up)] += names_in(first)
        sides[bool(second_up)] += names_in(second)
    for up, names, *_ in [*re.findall(_OVERALL, finding), *re.findall(_ALONE, finding)]:
        sides[bool(up)] += names_in(names)
    for high, low in [*re.findall(_RELATIVE, finding), *re.findall(_SCALE, finding)]:
        sides[True] += names_in(high)
        sides[False] += names_in(low)
    return sides[True], sides[False]


def check(facts, ledger):
    _replaced_zeros(facts, ledger)
    if facts.values is None:
        return
    for finding in facts.findings:
        _tendencies(facts, ledger, finding)
        if len(components := components_of(finding)) == 1:
            rising, falling = sides_of(finding)
            check_sides(facts, ledger, "direction", facts.scores[components[0]], rising, falling)
            _strongest_is_named(facts, ledger, components[0], rising + falling)
            if answers := re.search(_ANSWERS, finding):
                rising, falling = names_in(answers[1]) + names_in(answers[3]), names_in(answers[2])
                if falling:
                    check_sides(facts, ledger, "direction", facts.scores[components[0]], rising, falling)
    _meanings(facts, ledger)
    _tables(facts, ledger)
    _positive(facts, ledger)


def check_sides(facts, ledger, kind, scores, rising, falling):
    for sign, word, names in ((1, "rise", rising), (-1, "fall", falling)):
        for name in names:
            if (values := facts.variable(name)) is None:
                ledger.skip("variable not found by its name")
                continue
            r = facts.correlation(values, scores)
            ledger.check(kind, sign * r > 0, f"{name} is said to {word} with {scores.name}, but r = {r:.2f}")


def _tendencies(facts, ledger, finding):
    claims = [
        (first, second, 1 if bool(first_up) == bool(second_up) else -1)
        for first_up, first, second_up, second in re.findall(_TENDENCY, finding)
    ]
    claims += [(first, second, 1) for first, _, second in re.findall(_ANSWERS, finding) if second]
    for first, second, sign in claims:
        for names in product(names_in(first), names_in(second)):
            one, other = map(facts.variable, names)
            if one is not None and other is not None:
                r = facts.correlation(one, other)
                said = f"{' and '.join(names)} are said to tend {'together' if sign > 0 else 'apart'}"
                ledger.check("tend to", sign * r >= _TENDS, f"{said}, but r = {r:.2f}")
    for *_, how_many in re.findall(_OVERALL, finding):
        some = [facts.values[name] for name in facts.values.columns[:: 1 + facts.values.shape[1] // 40]]
        pairs = np.array([facts.correlation(one, other) for at, one in enumerate(some) for other in some[:at]])
        share = np.mean(pairs[~np.isnan(pairs)] > 0)
        holds = share == 1 if how_many == "all" else share > 0.5
        ledger.check("tend to", holds, f"{how_many} variables are said to rise together, but {share:.0%} of pairs do")


def _strongest_is_named(facts, ledger, component, names):
    named = [facts.variable(name) for name in names]
    if not named or any(each is None for each in named):
        return
    misses = []
    for sizes in map(abs, facts.loadings(component)):
        # A variable that is more tied to another rotated component belongs to that one.
        own = sizes[component].where(sizes.idxmax(axis=1) == component, 0)
        misses.append((own.max() - sizes[component][[each.name for each in named]].max(), own.idxmax()))
    miss, strongest = min(misses)
    holds = miss <= (_ALMOST_WITH_GAPS if facts.has_gaps else _ALMOST)
    ledger.check("strongest first", holds, f"{component} names {names}, not {strongest}, stronger by {miss:.3f}")


def _meanings(facts, ledger):
    for paragraph in facts.page.paragraphs("meaning"):
        high = re.search(rf"(?:high values for|rises in) ({NAMES})", paragraph)
        low = re.search(rf"(?:low values for|falls in) ({NAMES})", paragraph)
        high = high or re.search(rf"At the high end of .+? with ((?:{NAME}|[^.])+)", paragraph)
        low = low or re.search(rf"At the low end .+? with ((?:{NAME}|[^.])+)", paragraph)
        if high or low:
            scores = facts.scores[components_in(paragraph)[0]]
            check_sides(facts, ledger, "direction", scores, names_in(high and high[1]), names_in(low and low[1]))


def _tables(facts, ledger):
    for table in facts.page.tables(rf"tied to {COMPONENT}|^Correlations with the rotated"):
        columns = {heading: heading for heading in table.headings if heading in facts.scores}
        if "Correlation" in table.headings:
            columns["Correlation"] = components_in(table.caption)[0]
        for row, (heading, component) in product(table.rows, columns.items()):
            if (values := facts.variable(row[""])) is not None:
                _loading(facts, ledger, row[heading], values, component)


def _loading(facts, ledger, text, values, component):
    r, about = facts.correlation(values, facts.scores[component]), f"{values.name} with {component}"
    announced = re.search(r"give correlations that differ by up to ([\d.]+\d)", facts.page.prose)
    slack = float(announced[1]) + 0.01 if announced else _UNANNOUNCED
    ledger.number("loading", text, r, about, slack if facts.has_gaps else 0.002)
    if values.isna().any() and not announced and is_number(text) and abs(said := read(text)[0]) >= _NAMEABLE:
        # It is an estimate for all rows, which the observed ones must bear out unless the page says how far they do.
        ledger.check("loading", np.sign(said) * r >= _TENDS, f"{about}: says {text}, but the observed give {r:.2f}")


def _positive(facts, ledger):
    values = facts.variable(facts.options.get("positive", ""))
    if values is not None and facts.kept:
        candidates = facts.rotated or facts.principal
        ties = {name: facts.correlation(values, facts.scores[name]) for name in candidates}
        strongest = [max(among, key=lambda name: abs(ties[name])) for among in (facts.kept, candidates)]
        holds = any(ties[name] > 0 for name in strongest)
        ledger.check("--positive", holds, f"{values.name} has r = {ties[strongest[0]]:.2f} with {strongest[0]}")


def _replaced_zeros(facts, ledger):
    """A ratio with a part that is mostly zero tells of what replaced the zeros."""
    for finding in facts.findings:
        for name in names_in(finding) if " ratio" in finding else []:
            if (values := facts.column(name)) is not None:
                share = np.mean(values == 0)
                holds = share <= 0.5 or re.search(r"\b[Zz]ero", finding)
                ledger.check("rests on zeros", holds, f"{name} is zero in {share:.0%} of rows, which is not said")
