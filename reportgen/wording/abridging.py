"""Shorten long names by keeping what tells them apart."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

# A name up to this long is read at a glance.
_SHORT_ENOUGH = 34
# Fewer words in a row may be shared by accident, as "of the" is.
_RUN = 3
# Wording that only some names share still says which they are, so it keeps its first words.
_KEPT_OF_A_FAMILY = 3
_LEAST_SAVED = 10
_CUT = "…"


def abridged(names: Sequence[str]) -> list[str]:
    """Wording that most of the names share is cut out, and wording that some share is cut short.

    "Q1. How satisfied are you with the food that you received?" becomes "Q1. food". A name stays whole if it would
    otherwise read like another.
    """
    long = {name: name.split() for name in names if len(name) > _SHORT_ENOUGH}
    uses = Counter(run for words in long.values() for run in set(_runs(words)))
    short = {name: _cut(words, uses, len(names)) for name, words in long.items()}
    shown = [short[name] if name in short and len(short[name]) <= len(name) - _LEAST_SAVED else name for name in names]
    repeats = Counter(shown)
    return [text if repeats[text] == 1 else name for name, text in zip(names, shown, strict=True)]


def _runs(words: Sequence[str]) -> list[tuple[str, ...]]:
    return [tuple(words[start : start + _RUN]) for start in range(len(words) - _RUN + 1)]


def _cut(words: Sequence[str], uses: Counter[tuple[str, ...]], names: int) -> str:
    # For each word, the most names that share a run of words with it.
    sharing = [1] * len(words)
    for start, run in enumerate(_runs(words)):
        sharing[start : start + _RUN] = [max(count, uses[run]) for count in sharing[start : start + _RUN]]
    if min(sharing) > 1:
        # It has no word of its own, so its rarest wording is what tells it apart.
        sharing = [1 if count == min(sharing) else count for count in sharing]
    kinds = ["own" if count == 1 else "common" if count > max(names / 2, 2) else "family" for count in sharing]
    kept: list[str] = []
    for kind, pairs in groupby(zip(kinds, words, strict=True), key=lambda pair: pair[0]):
        run_of_words = [word for _, word in pairs]
        most = {"own": len(words), "family": _KEPT_OF_A_FAMILY, "common": 0}[kind]
        # No mark is put straight after a question's number, where it would only be in the way.
        if len(run_of_words) <= most + 1:
            kept += run_of_words
        elif kind == "family" or len(kept) > 1:
            kept += [*run_of_words[:most], _CUT]
    return " ".join(kept).replace(f"{_CUT} {_CUT}", _CUT).strip(f"{_CUT} ")
