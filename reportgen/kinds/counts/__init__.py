"""Counts of many genes or taxa in each sample."""

from reportgen.host.kind import FullKind
from reportgen.kinds.counts import depth_marks, reading, recognition

KIND = FullKind(
    name="counts",
    description="counts of many genes or taxa",
    recognise=recognition.recognise,
    defaults=recognition.defaults,
    nouns=recognition.nouns,
    measure=depth_marks.depth_links_of,
    measure_rows=depth_marks.libraries_of,
    by_weight=True,
    many_variables=True,
    # Among the few samples of an experiment, all components are near ties.
    categories_part_ties=True,
    claims=depth_marks.depth_marks_of,
    read=reading.read,
    sections={"depth": "data", "features": "meaning", "traits": "groups"},
    # Thousands of genes in a few samples correlate for no reason of interest.
    replaces=("correlations", "lesson", "groups"),
)
