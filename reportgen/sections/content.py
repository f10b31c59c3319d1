"""What a section hands to its template."""

from collections.abc import Mapping, Sequence
from dataclasses import field
from typing import Any

from reportgen.figures.specs import Spec
from reportgen.frozen import frozen


@frozen
class Content:
    """The template knows `facts` by that name, and finds the drawn `figures` under theirs.

    `citations` are keys of `templates/references.j2`, for the methods that this section's claims rest on.
    A section that stands several times has `repeats`, with the facts for each time.
    """

    facts: Any = None
    figures: Mapping[str, Spec] = field(default_factory=dict)
    citations: Sequence[str] = ()
    repeats: Sequence[Any] = ()
    on_paper: bool = True
