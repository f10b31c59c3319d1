"""Numbers that accompany the measurements: where each was taken, how uncertain it is, and of whom."""

import re

import numpy as np

from reportgen.doubts import column_doubt
from reportgen.name_words import any_word, words_of
from reportgen.roles.columns import Column, TableFacts
from reportgen.roles.decisions import Guess, Roles

# Each pair needs both names, since "lat" may be a latency and "long" a jump.
_LATITUDE = any_word("lat|latitud[e]?|latitudine|breitengrad|широта|纬度")
_LONGITUDE = any_word("lon|long|lng|longitud[e]?|longitudine|längengrad|долгота|经度")
_PROJECTED = re.compile(
    r"\b(?:easting|northing|rechtswert|hochwert|utm ?[xyen]|[xy] ?utm(?:\d\w*)?)\b"
    r"|^(?:(?:coord\w*|map|point|pos|position|stage|centroid) ?[xy]|[xy] ?(?:coord\w*|pos|position))(?: \w{1,3})?$"
)
_AXIS = re.compile(r"^(?:[xy]|east|north|row|col|column)(?: (?:m|km|mm|um|µm))?$")
# A map's metres are counted from an origin far outside the survey.
_LEAST_MAP_METRES = 10_000
# The smallest grid that two measurements would not form by luck.
_LEAST_GRID_POINTS = 9
# With more coordinates than the two corners of a box and its centre, the table is about shapes.
_MOST_COORDINATES = 6
# PCA needs two variables, so with fewer left it is the coordinates that were meant.
_LEAST_MEASUREMENTS = 2

_ERROR = re.compile(
    r"\b(?:(?:std|standard|abs) )?(?:error|err|uncertainty|unc|moe|margin of error|[12]? ?(?:sd|se|sigma|σ)|[12] ?s|"
    r"sem|stderr|stdev|std dev|std|deviation|erreur|fehler)\b"
)
# An uncertainty is above 0 almost wherever there is a value, unlike a count of a player's errors.
_LEAST_SHARE_POSITIVE = 0.9
# Columns headed only "±" or "Error" belong to their neighbours if there are at least this many.
_LEAST_BARE_ERRORS = 2

# A battery has at least so many numbered tests, and twice as many as there are other measurements.
_LEAST_IN_A_BATTERY = 6
_BACKGROUND = re.compile(r"(?i)^(?:age|grade|educ|income|alter|edad|âge)")


def find(facts: TableFacts, roles: Roles) -> dict[int, Guess]:
    """The measurements that are coordinates or uncertainties."""
    fitted = roles.of("measurement")
    free = set(fitted) - facts.table.reshaped
    columns = [column for column in facts.outer_columns if column.position in free]
    found = dict.fromkeys(_uncertainties(facts, free), Guess("aside", "uncertainty"))
    if len(fitted) - len(found) < _LEAST_MEASUREMENTS:
        found = {}
    places = {column.position for column in _coordinates(facts, columns)} - found.keys()
    # Sparse columns count, since they are fitted if the rows that lack them all are left out.
    left = len(fitted) + np.count_nonzero(facts.numeric[roles.because("mostly_empty")]) - len(found) - len(places)
    if len(places) <= _MOST_COORDINATES and left >= _LEAST_MEASUREMENTS:
        found |= dict.fromkeys(places, Guess("supplementary", "coordinates"))
    return found


def with_outsiders(facts: TableFacts, roles: Roles) -> Roles:
    """An age or a grade beside the tests x1 to x9 may describe those who took them, and be no test itself.

    They are left out only if there are several, and nothing else stands beside the tests.
    """
    fitted = [column for column in facts.outer_columns if roles.decisions[column.position].role == "measurement"]
    others = [column for column in fitted if not column.is_numbered_in_a_set]
    if len(fitted) - len(others) < max(_LEAST_IN_A_BATTERY, 2 * len(others)):
        return roles
    names = {each.position: facts.table.names[each.position] for each in others if _BACKGROUND.match(each.words)}
    if len(others) == len(names) > 1:
        doubts = {position: column_doubt(name, "measurement", "outside_kind") for position, name in names.items()}
        return roles.changing(dict.fromkeys(names, Guess("supplementary", "background"))).doubting(doubts)
    return roles.doubting({at: column_doubt(name, "supplementary", "background") for at, name in names.items()})


def _coordinates(facts: TableFacts, columns: list[Column]) -> list[Column]:
    found = [column for column in columns if _PROJECTED.search(column.words)]
    latitudes = [each for each in columns if _LATITUDE.search(each.words) and -90 <= each.low <= each.high <= 90]
    longitudes = [each for each in columns if _LONGITUDE.search(each.words) and -180 <= each.low <= each.high <= 360]
    if latitudes and longitudes:
        found += latitudes + longitudes
    else:
        found += [column for column in latitudes + longitudes if column.words in ("latitude", "longitude")]
    axes = [column for column in facts.outer_columns if _AXIS.search(column.words)]
    if len(axes) == 2 and (all(map(_is_far_from_origin, axes)) or _form_a_grid(*axes)):
        found += [column for column in axes if column in columns]
    return found + [column for column in _stage_positions(facts) if column in columns]


def _is_far_from_origin(column: Column) -> bool:
    return column.low >= max(_LEAST_MAP_METRES, column.high - column.low)


def _form_a_grid(across: Column, down: Column) -> bool:
    if len(across.values) != len(down.values) or len(across.values) < _LEAST_GRID_POINTS:
        return False
    points = set(zip(across.values.tolist(), down.values.tolist(), strict=True))
    # The last line of the grid may be unfinished.
    full = len(across.levels) * len(down.levels)
    return len(points) == len(across.values) > full - min(len(across.levels), len(down.levels))


def _stage_positions(facts: TableFacts) -> list[Column]:
    """A mapping spectrometer writes the stage's position in two columns, before channels that are named by numbers."""
    table, leading = facts.table, facts.outer_columns[:2]
    numbered = [bool(re.fullmatch(r"-?[\d.,]+", name)) for name in table.names[:3]]
    if numbered != [False, False, True] or [column.position for column in leading] != [0, 1]:
        return []
    return leading if {0, 1} <= table.unnamed or _form_a_grid(*leading) else []


def _uncertainties(facts: TableFacts, free: set[int]) -> list[int]:
    names = facts.table.names
    # One search of all the names spares a table without such columns the rest.
    if not _ERROR.search(_spelled(" ".join(names[position] for position in free))):
        return []
    words = {position: _spelled(names[position]) for position in sorted(free)}
    errors = {
        position: " ".join(_ERROR.sub(" ", text).split()) for position, text in words.items() if _ERROR.search(text)
    }
    values = {text: position for position, text in words.items() if position not in errors}
    named, bare = [], []
    for position, subject in errors.items():
        # "Fe error" belongs to "Fe" or to "Fe ppm", but "radius sd" to neither of "radius mean" and "radius peak".
        owners = [subject] if subject in values else [text for text in values if text.startswith(f"{subject} ")]
        if len(owners) == 1:
            named.append((position, values[owners[0]]))
        # A bare heading has only its place to go by. A repeated one has been numbered, as in "Error (2)".
        elif re.fullmatch(r"\d*", subject) and position - 1 in words.keys() - errors.keys():
            bare.append((position, position - 1))
    pairs = named + bare if len(bare) >= _LEAST_BARE_ERRORS else named
    return [error for error, value in pairs if _could_qualify(facts.column(error), facts.column(value))]


def _spelled(name: str) -> str:
    return words_of(name.replace("±", " error ").replace("+/-", " error "))


def _could_qualify(error: Column, value: Column) -> bool:
    """Whether `error` is positive, and small beside the size or the spread of `value`."""
    if error.low < 0 or not len(error.values) or not len(value.values):
        return False
    positive = np.mean(error.values > 0) >= _LEAST_SHARE_POSITIVE * np.mean(value.values != 0)
    return bool(positive and np.median(error.values) <= max(np.median(np.abs(value.values)), value.values.std()))
