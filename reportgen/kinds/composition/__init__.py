"""Parts of a whole."""

from reportgen.host.kind import FullKind
from reportgen.kinds.composition import ratios, reading, recognition

KIND = FullKind(
    name="composition",
    description="parts of a whole",
    variables=("part", "parts"),
    recognise=recognition.recognise,
    defaults=recognition.defaults,
    by_weight=True,
    read=reading.read,
    ends=reading.ends,
    picture=ratios.picture,
    sections={"ratios": "correlations"},
    # Parts of a whole correlate for no reason of interest. The lesson is drawn from such a pair.
    replaces=("correlations", "lesson"),
)
