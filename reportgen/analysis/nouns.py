"""What to call the rows, where the column that names them says what they are."""

import re

from reportgen.name_words import spaced
from reportgen.preparing.labels import labels_of
from reportgen.preparing.prepare import Prepared

# A list, since a heading such as "Unnamed" or "Ref" names nothing, and no other word of a file should become prose.
_REGULAR = """
    account airline airport album animal applicant area article athlete author bank batch beach beer bird book borough
    branch brand breed building business candidate canton car case catchment cell cereal cheese city class client
    clinic club coffee college colony commune community company compound constituency country county course crop
    cultivar customer date day department device district doctor dog donor drug economy element employee experiment
    factory family farm farmer film firm flower food forest fruit fund game gene genotype hospital hotel hour house
    household individual industry island isolate item judge lake language location machine market material member
    model molecule month movie municipality nation neighborhood neighbourhood observation occupation office oil parish
    park participant patient planet plant player plot population prefecture product project protein province pupil
    quarter recipe region respondent restaurant river run sample school season sector senator sensor shop site soil
    song specimen star state station stock store strain student study subject supplier teacher team territory town
    track tract tree trial university user variety vehicle village volunteer ward week well wine worker year zone
"""
_IRREGULAR = {
    "child": "children",
    "fish": "fish",
    "mouse": "mice",
    "person": "people",
    "species": "species",
    "taxon": "taxa",
}
# "Country name" and "sample_id" say no more than "country" and "sample".
_PADDING = {"name", "names", "id", "code", "no", "nr", "num", "number", "label", "key", "of", "the"}
# As in "US state". A longer heading describes something else.
_MOST_WORDS = 2


def _plural(noun: str) -> str:
    if noun.endswith(("s", "ch", "sh")):
        return noun + "es"
    return re.sub("(?<=[^aeiou])y$", "ie", noun) + "s"


_PAIRS = [*((noun, _plural(noun)) for noun in _REGULAR.split()), *_IRREGULAR.items()]
_NOUNS = {word: pair for pair in _PAIRS for word in pair}


def row_noun(prepared: Prepared) -> tuple[str, str] | None:
    """A singular and a plural, from the heading of a column that differs in every row."""
    # The corner of a table that was turned says what its rows used to be.
    if any(note.kind == "transposed" for note in prepared.notes):
        return None
    table, roles = prepared.table, prepared.roles
    identifying = [column for reason in ("identifier", "counter", "personal_names") for column in roles.because(reason)]
    for column in [*roles.of("label"), *identifying]:
        if (noun := _noun_in(table.names[column])) and labels_of(table.head, column).is_unique().all():
            return noun
    return None


def _noun_in(heading: str) -> tuple[str, str] | None:
    words = re.findall(r"[^\W\d_]+", spaced(heading).lower())
    words = [word for word in words if word not in _PADDING]
    return _NOUNS.get(words[-1]) if 0 < len(words) <= _MOST_WORDS else None
