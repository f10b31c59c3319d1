"""Doubts on how the table is laid out: which way round, how long, under what header and on which sheet."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from reportgen.analysis.doubting.present import Reading, Suspicion
from reportgen.arrays import Floats
from reportgen.doubts import Doubt
from reportgen.options import matches

# These options speak of the table as it stands, so whoever gives one has settled its shape.
_SETTLE_THE_SHAPE = ("transpose", "pivot", "metadata", "group", "supplementary", "dummy", "weight", "time", "subject")
_AS_IT_STANDS = {"transpose": False}

# A table of samples in columns has at least so many of them, so many rows, and so many rows to each.
_LEAST_SAMPLES, _LEAST_FEATURES, _FEATURES_PER_SAMPLE = 4, 30, 3
_LEAST_SHARE_NUMBERED = 0.6
# Samples are of one size within this factor, while large rows are at least so many times the small ones.
_ONE_SCALE, _ROWS_DIFFER = 5, 10
# The share of the variation, in logarithms, that is only each row's size.
_ONLY_SIZE = 0.7
# Columns that are years or steps in time follow each row, and are rightly its variables.
_TIME = re.compile(r"(?i)(?<!\d)(?:19|20)\d\d(?!\d)|year|yr|month|week|day|quarter|wave|lag")

# A first row this many standard deviations from the others, in half of its columns, may be no data.
_FAR = 4
_LEAST_RISING = 5
# Spreadsheets start with such sheets, which mostly stay empty.
_DEFAULT_SHEET = re.compile(r"(?i)(?:sheet|feuil|tabelle|hoja|foglio|blad|planilha|arkusz|лист) ?\d+")


def on_layout(reading: Reading) -> Iterator[Suspicion]:
    if not any(reading.told.get(name) not in (None, ()) for name in _SETTLE_THE_SHAPE):
        yield from _long_format(reading)
        yield from _transposed(reading)
    yield from _header(reading)
    yield from _numeric_header(reading)
    yield from _sheet(reading)


def _long_format(reading: Reading) -> Iterator[Suspicion]:
    for note in reading.notes("long_format"):
        label, names, values = (note.facts[key] for key in ("label", "names", "values"))
        answer = {"label": label, "pivot": (names, values)}
        yield Suspicion(Doubt("layout", (label, names), "", "long_format", {}, True, answer, _AS_IT_STANDS))


def _transposed(reading: Reading) -> Iterator[Suspicion]:
    prepared = reading.prepared
    table = prepared.table
    if not reading.is_plain or table.on_dask or len(table) < _LEAST_FEATURES:
        return
    if len(table) * 2 < _FEATURES_PER_SAMPLE * len(prepared.measurements):
        return
    samples = _like_named(prepared.measurements)
    if not _LEAST_SAMPLES <= len(samples) <= len(table) / _FEATURES_PER_SAMPLE or any(map(_TIME.search, samples)):
        return
    if _is_only_size(reading.chunk.numbers[:, [table.names.index(name) for name in samples]]):
        answer: dict[str, Any] = {"transpose": True}
        # The first column may be the axis that names the rows.
        numbers = sorted(prepared.roles.of("measurement") + prepared.roles.because("total", "average"))
        if others := [table.names[column] for column in numbers if column and table.names[column] not in samples]:
            answer["exclude"] = _shortened(others, table.names)
        yield Suspicion(Doubt("layout", (), "", "transposed", {}, True, answer, _AS_IT_STANDS))


def _like_named(names: list[str]) -> list[str]:
    """Those that differ from another in digits alone. Of several quantities for the same samples, the last."""
    stems = Counter(map(_stem, names))
    numbered = [name for name in names if stems[_stem(name)] > 1]
    if len(numbered) < _LEAST_SHARE_NUMBERED * len(names):
        return []
    blocks = defaultdict(list)
    for name in numbered:
        quantity, _, sample = name.rpartition(" ")
        blocks[quantity].append(sample)
    quantity, samples = list(blocks.items())[-1]
    if len(blocks) > 1 and len(samples) >= _LEAST_SAMPLES and all(each == samples for each in blocks.values()):
        return [name for name in numbered if name.rpartition(" ")[0] == quantity]
    return numbered


def _shortened(names: list[str], every_name: Sequence[str]) -> list[str]:
    """A glob stands for the `names` that start with one word, if it matches no other."""
    patterns = []
    for name in names:
        glob = re.split(r"\W", name)[0] + "*"
        matched = {each for each in every_name if matches(each, glob)}
        patterns.append(glob if len(matched) > 1 and matched <= set(names) else name)
    return list(dict.fromkeys(patterns))


def _stem(name: str) -> str:
    return re.sub(r"\d+", "", name)


def _is_only_size(values: Floats) -> bool:
    """Whether the columns are amounts on one scale, and the rows differ in little but their size."""
    logs = np.ma.log(np.ma.masked_invalid(values))
    logs = logs[logs.count(axis=1) > 1]
    if (values < 0).any() or len(logs) < _LEAST_FEATURES:
        return False
    sizes = logs.mean(axis=1)
    rest = logs - sizes[:, None]
    small, large = np.percentile(sizes.compressed(), [5, 95])
    on_one_scale = np.ma.ptp(rest.mean(axis=0)) <= np.log(_ONE_SCALE)
    return bool(on_one_scale and large - small >= np.log(_ROWS_DIFFER) and rest.var() <= (1 - _ONLY_SIZE) * logs.var())


def _header(reading: Reading) -> Iterator[Suspicion]:
    """A first line of numbers that was read as data may be names all the same."""
    if not any(not note.facts["told"] for note in reading.notes("no_header")) or reading.notes("transposed"):
        return
    numbers = reading.chunk.numbers[:, reading.prepared.roles.of("measurement")]
    if not numbers.size or reading.sample.positions[0]:
        return
    if _looks_like_names(numbers[0], numbers[1:]):
        line = next((note.facts["line"] for note in reading.notes("title_rows")), 1)
        doubt = Doubt("layout", (), "", "no_header", {}, answer={"header_row": line}, confirm={"header": False})
        yield Suspicion(doubt, lambda: reading.sketch.without_rows(np.arange(len(numbers)) == 0))


def _numeric_header(reading: Reading) -> Iterator[Suspicion]:
    """Names that are numbers may be data, if they would pass for one more row."""
    if not reading.is_plain or reading.notes("transposed"):
        return
    for note in reading.notes("numeric_header"):
        sketch = reading.sketch
        names = pl.Series(sketch.names).cast(pl.Float64, strict=False).to_numpy()
        if not np.isnan(names).any() and not _looks_like_names(names, sketch.values):
            answer, confirm = {"header": False}, {"header_row": note.facts["line"]}
            doubt = Doubt("layout", (), "", "numeric_header", {}, answer=answer, confirm=confirm)
            yield Suspicion(doubt, partial(sketch.with_rows, names[None], np.array([-1])))


def _looks_like_names(first: Floats, rest: Floats) -> bool:
    """Whether a row of numbers lies far from the others, or counts up as they do not."""
    known = np.ma.masked_invalid(rest)
    far = np.ma.filled(np.abs(first - known.mean(axis=0)) > _FAR * known.std(axis=0), False)
    counts_up = len(first) >= _LEAST_RISING and (np.diff(first) > 0).all()
    return bool(far.mean() >= 1 / 2 or (counts_up and (np.diff(rest) > 0).all(axis=1).mean() < 1 / 2))


def _sheet(reading: Reading) -> Iterator[Suspicion]:
    """The other sheets were not read. One that is named like ours, such as another year's, surely has a table too."""
    for note in reading.notes("sheet"):
        name = note.facts["name"]
        alike = [other for other in note.facts["others"] if _stem(other) == _stem(name)]
        if alike and not note.facts["told"] and not _DEFAULT_SHEET.fullmatch(name):
            facts, answer = {"sheet": alike[-1]}, {"sheet": alike[-1]}
            yield Suspicion(Doubt("layout", (), "", "sheet", facts, True, answer, {"sheet": name}))
