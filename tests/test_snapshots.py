"""The text of each bundled report, so that any change to it shows up in a diff.

To accept a change, run this and read the diff of tests/snapshots/:

    REPORTGEN_UPDATE_SNAPSHOTS=1 pytest tests/test_snapshots.py
"""

import difflib
import os
import re
from pathlib import Path

import pytest
from pages import lines_of, parse

import reportgen

SNAPSHOTS = Path(__file__).parent / "snapshots"
VERSION = re.compile(r"(?<![\d.])\d+\.\d+\.\d+(?:\.?[a-z]+\d+)*")
# The ends of a resampled interval depend on the processor when a table has few rows.
INTERVAL = re.compile(r"−?\d\.\d\d to −?\d\.\d\d|\d+\.\d–\d+\.\d%")
NUMBER = re.compile(r"\d+(?:\.\d+)?")


def snapshot_of(name):
    lines = lines_of(parse(reportgen.analyze(name).to_html()))
    return [INTERVAL.sub("INTERVAL", VERSION.sub("VERSION", line)) for line in lines]


def rounded_otherwise(stored, now):
    """Whole numbers give covariances such as 7.375, which processors round either way in a table's last digit."""
    if not stored.startswith("|") or NUMBER.sub("#", stored) != NUMBER.sub("#", now):
        return False
    for old, new in zip(NUMBER.findall(stored), NUMBER.findall(now), strict=True):
        old_digits, new_digits = (int(number.replace(".", "")) for number in (old, new))
        if old != new and (len(old) != len(new) or old_digits < 100 or abs(old_digits - new_digits) != 1):
            return False
    return True


@pytest.mark.default_length
@pytest.mark.parametrize("name", ["food", "food-items", "states", "senate"])
def test_the_report_reads_as_before(name):
    lines, path = snapshot_of(name), SNAPSHOTS / f"{name}.txt"
    if os.environ.get("REPORTGEN_UPDATE_SNAPSHOTS") == "1":
        path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    stored = path.read_text(encoding="utf-8").splitlines()
    if len(stored) == len(lines):
        lines = [old if rounded_otherwise(old, new) else new for old, new in zip(stored, lines, strict=True)]
    changes = "\n".join(difflib.unified_diff(stored, lines, "stored", "now", n=1, lineterm=""))
    if changes:
        pytest.fail(f"{changes}\n\nIf this is meant, run again with REPORTGEN_UPDATE_SNAPSHOTS=1.", pytrace=False)
