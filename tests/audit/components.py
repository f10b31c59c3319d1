"""A report has one set of components, and each has one eigenvalue and one share."""

import base64
import re

import numpy as np

from audit.directions import MARK
from audit.page import COMPONENT, NUMBER, SHARE, components_in, read

_EIGENVALUE = rf"({COMPONENT})(?: has an eigenvalue of| has|, at| is small: at) ({NUMBER})(?![\d.]*%)"
_SHARES = (
    rf"(?<!and )({COMPONENT})(?:, which runs upwards,)? (?:holds|adds) ({SHARE})",
    rf"(?<!and )({COMPONENT}) \(({SHARE})(?: of the variation)?\)",
)
# In a rotated report, these speak of the rotated components alone. An index is on PC1, which sums them up.
_OF_THE_FINDINGS = ("findings", "maps", "explorer", "groups", "clusters", "robustness", "meaning")


def check(facts, ledger):
    _eigenvalues(facts, ledger)
    _shares(facts, ledger)
    explored = (facts.page.explorer or {}).get("components", [])
    _explorer(facts, ledger, explored)
    if facts.rotated and facts.page.findings:
        # Components beyond the kept ones are not rotated, and keep their names.
        replaced = set(facts.principal[: len(facts.rotated)])
        for section in _OF_THE_FINDINGS:
            text = facts.page.whole_text(section)
            if section == "findings" and facts.options.get("rank"):
                text = re.sub(r"\bPC1\b", "", text)
            text += " ".join(each["name"] for each in explored) if section == "explorer" else ""
            if text:
                strays = sorted(replaced.intersection(components_in(text)))
                ledger.check("one set", not strays, f"the {section} section of a rotated report speaks of {strays}")


def _eigenvalues(facts, ledger):
    said = re.findall(_EIGENVALUE, facts.page.text("count"))
    for table in facts.page.tables("^Variance by component"):
        said += [(row[""], row["Eigenvalue"]) for row in table.rows]
    for component, text in said:
        ledger.number("eigenvalue", text, facts.delivery.eigenvalues[int(component[2:]) - 1], component)
    if not facts.has_gaps and not {"whiten", "center", "weight"} & facts.options.keys():
        variances = facts.scores[facts.principal].var()
        holds = np.allclose(variances, facts.delivery.eigenvalues[: len(variances)], 1e-6, 1e-9 * variances.iloc[0])
        ledger.check("eigenvalue", holds, "the variances of the scores are not the eigenvalues")


def _shares(facts, ledger):
    page, eigenvalues = facts.page, facts.delivery.eigenvalues
    refits = set(page.paragraphs("robustness"))
    text = "\n".join([*(each for each in page.paragraphs() if each not in refits), *page.figure_labels()])
    said = [([component], share) for pattern in _SHARES for component, share in re.findall(pattern, text)]
    said += [(components_in(names), share) for _, names, share in re.findall(MARK, text)]
    for table in page.tables(""):
        if "Share" in table.headings:
            said += [([row[""]], row["Share"]) for row in table.rows if re.fullmatch(COMPONENT, row[""])]
    # A rotated component's share follows from no eigenvalue, so the most precise statement is the standard.
    rotated = {}
    for components, share in sorted(said, key=lambda each: read(each[1])[1]):
        name = " and ".join(components)
        if name.startswith("RC"):
            ledger.number("share", share, *_standard(rotated.setdefault(name, share), name))
        else:
            held = sum(eigenvalues[int(each[2:]) - 1] for each in components) / eigenvalues.sum()
            ledger.number("share", share, held, name)


def _standard(text, name):
    share, half_unit = read(text)
    return share, name, half_unit


def _explorer(facts, ledger, explored):
    for each in explored:
        shown = np.frombuffer(base64.b64decode(each["scores"]["floats"]), "<f4") * each["scores"]["unit"]
        component = components_in(each["name"])[0]
        if len(shown) == len(facts.scores) and component in facts.scores:
            scores = facts.scores[component].to_numpy()
            holds = np.allclose(shown, scores, 1e-4, 1e-4 * scores.std())
            ledger.check("explorer", holds, f"the explorer's {component} is not the delivered one")
