"""A step is stored under the names of its fields, so renaming or adding one would change the stored format."""

import json

import pytest

from reportgen.preparing.steps import STEPS

# With the keys that docs/results.md promises, in the order in which they have always been written.
STORED = {
    "log": {"shifts": {"a": 1, "b": 0}},
    "depth": {"reference": [2.5, 0.0], "total": 30.0},
    "vst": {"kept": ["a", "b"], "dropped": 1, "dispersion": 0.1, "extra_poisson": 2.0},
    "clr": {"kept": ["a", "b"], "dropped": 1, "for_zero": [0.1, 0.2], "zeros": 0.05, "centre": [1.0, 2.0]},
    "snv": {},
    "msc": {"reference": [1.0, 3.0, 2.0]},
    "derivative": {"axis": [900.0, 902.0, 904.0], "window": 5},
    "dummy": {"categories": [{"column": "c", "levels": ["x", "y"], "spellings": {"X": 0, "y": 1}}]},
    "yes_no": {"columns": {"c": {"2": 0}}},
    "off_scale": {"items": ["a", "b"], "low": 1, "high": 5, "cells": 3},
    **{
        name: {"time": ["day"], "subject": None, "ways": {"a": "returns"}, "longest_step": 14.0, "holes": 1}
        for name in ("changes", "returns", "stationary")
    },
}


@pytest.mark.parametrize("name", STEPS)
def test_a_step_is_written_as_it_was_read(name):
    assert json.dumps(STEPS[name].from_json(STORED[name]).to_json()) == json.dumps(STORED[name])
