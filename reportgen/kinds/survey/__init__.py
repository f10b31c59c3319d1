"""A questionnaire."""

from reportgen.host.kind import FullKind
from reportgen.kinds.survey import reading, recognition, reliability
from reportgen.preparing.steps.off_scale import OffScale

KIND = FullKind(
    name="survey",
    description="the items of a questionnaire",
    recognise=recognition.recognise,
    defaults=recognition.defaults,
    nouns=recognition.nouns,
    steps=(OffScale,),
    sign_votes=recognition.sign_votes,
    count_for_rotation=reliability.count_scales,
    claims=reading.scales_of,
    read_finding=reading.scale_of,
    sections={"scales": "rotation"},
    sheets=reading.sheets,
    stored=reading.stored,
)
