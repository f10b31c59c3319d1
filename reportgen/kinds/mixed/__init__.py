"""Mostly yes/no columns and categories."""

from reportgen.host.kind import FullKind
from reportgen.kinds.mixed import mixture, reading, recognition

KIND = FullKind(
    name="mixed",
    description="yes/no columns and categories, beside any measurements",
    recognise=recognition.recognise,
    defaults=recognition.defaults,
    notes=recognition.withheld_notes,
    has_answers=True,
    scale_factors=mixture.level_factors,
    sign_votes=mixture.sign_votes,
    claims=mixture.mixture_of,
    read=reading.read,
    sections={"levels": "meaning"},
    sheets=mixture.sheets,
)
