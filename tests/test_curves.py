"""The figure of curves."""

from xml.etree import ElementTree

import numpy as np
from drawings import Drawing

from reportgen.figures.charts.curves import _pieces
from reportgen.figures.painter import draw_all
from reportgen.figures.specs import Curves, Series


def places_of_texts(**more):
    spec = Curves(np.array([30.0, 10, 20]), np.array([[3.0, 1, 2]]), [Series("a", "#0b6aa8", "o")], ("x", "y"), **more)
    drawing = Drawing(ElementTree.fromstring(draw_all({"curves": spec})["curves"].svg))
    return {label.text: label.at[0] for label in drawing.labels}


def test_an_axis_may_descend():
    rising, falling = places_of_texts(), places_of_texts(descending=True)
    assert rising["10"] < rising["30"] and falling["10"] > falling["30"]


def test_ticks_that_would_collide_are_left_out():
    shown = places_of_texts(ticks=[(10, "January"), (10.1, "February"), (30, "March")])
    assert {"January", "March"} <= shown.keys() and "February" not in shown


def test_a_long_line_is_thinned_but_keeps_its_spikes_and_gaps():
    x, y = np.arange(50_000.0), np.random.default_rng(0).normal(size=50_000)
    y[[777, 40_001]], y[20_000] = [50, -50], np.nan
    before, after = _pieces(x, y)
    assert len(before) + len(after) < 1000
    assert [777, 50] in before.tolist() and [40_001, -50] in after.tolist()
    assert before[-1, 0] < 20_000 < after[0, 0]
