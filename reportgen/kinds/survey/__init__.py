"""A questionnaire."""

from reportgen.host.kind import FullKind
from reportgen.kinds.survey import picture, reading, recognition, reliability, scoring_key
from reportgen.preparing.steps.off_scale import OffScale

KIND = FullKind(
    name="survey",
    description="the items of a questionnaire",
    recognise=recognition.recognise,
    defaults=recognition.defaults,
    nouns=recognition.nouns,
    steps=(OffScale,),
    has_scales=True,
    sign_votes=recognition.sign_votes,
    count_for_rotation=reliability.count_scales,
    measure=scoring_key.scale_keys,
    measure_rows=scoring_key.scale_scores,
    claims=reading.questionnaire_of,
    picture=picture.picture,
    read_finding=reading.scale_of,
    sections={"scales": "rotation"},
    sheets=reading.sheets,
    stored=reading.stored,
)
