"""The words in a column's name, however they are joined."""

import re

_JOINT, _WORD = re.compile(r"(?<=[a-z])(?=[A-Z0-9])"), re.compile(r"[^\W_]+")


def any_word(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{words})\b")


def spaced(name: str) -> str:
    """`PatientID_2` becomes `Patient ID_2`."""
    return _JOINT.sub(" ", name)


def words_of(name: str) -> str:
    """`PatientID_2` becomes `patient id 2`."""
    return " ".join(_WORD.findall(spaced(name.replace("#", " no ")).lower()))
