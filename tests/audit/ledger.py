"""What was checked, and what was wrong."""

from collections import Counter
from typing import NamedTuple

from audit.page import is_number, prints


class Fault(NamedTuple):
    kind: str
    message: str


class Ledger:
    def __init__(self):
        self.checked, self.skipped, self.faults = Counter(), Counter(), []

    def check(self, kind, holds, message):
        self.checked[kind] += 1
        if not holds:
            self.faults.append(Fault(kind, message))

    def number(self, kind, text, value, about, slack=0.0):
        """A dash states nothing."""
        if is_number(text):
            self.check(kind, prints(text, value, slack), f"{about}: says {text}, but is {value:.4g}")

    def skip(self, reason):
        self.skipped[reason] += 1
