"""What speaks for a kind."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Evidence:
    """Evidence that is not `strong` leaves the analysis plain, and only names the option in the terminal.

    `facts` are for `templates/kinds/NAME.j2`. As in a Note, only `reason` and `setting` may be keywords of ours.
    """

    strong: bool
    facts: Mapping[str, Any] = field(default_factory=dict)
