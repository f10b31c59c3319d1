"""Rows in time."""

from reportgen.host.kind import FullKind
from reportgen.kinds.series import plots, reading, recognition, scores_in_time

KIND = FullKind(
    name="series",
    description="rows that follow each other in time",
    recognise=recognition.recognise,
    defaults=recognition.defaults,
    in_time=True,
    measure_rows=scores_in_time.history_of,
    claims=reading.axis,
    read=reading.read,
    picture=plots.picture,
    sections={"over_time": "meaning"},
)
