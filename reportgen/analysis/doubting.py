"""Gather the close calls."""

from dataclasses import replace

from reportgen.analysis.loading import Loaded
from reportgen.doubts import Doubt
from reportgen.wording.questions import worded


def doubts_of(loaded: Loaded, diagnostics: object = None) -> list[Doubt]:
    roles, found = loaded.prepared.roles, []
    for column, doubt in sorted(roles.close_calls.items()):
        role, name = roles.decisions[column].role, doubt.columns[0]
        confirm = {"label": name} if role == "label" else {"exclude" if role == "aside" else role: [name]}
        found.append(worded(replace(doubt, confirm=confirm, facts={**doubt.facts, "shown": doubt.columns})))
    return found
