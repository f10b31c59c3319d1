"""Check what a dataset says in other languages."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from reportgen.errors import ReportgenError
from reportgen.host.columns import parsed, text, texts_by_key


def checked_translations(translations: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    checked = {}
    for code, texts in translations.items():
        try:
            if not isinstance(texts, Mapping):
                raise ReportgenError("it must hold keys such as title and rows.")
            checked[code] = parsed(texts, _KEYS)
        except ReportgenError as error:
            raise ReportgenError(f"translations.{code}: {error}") from None
    return checked


def _like(example: list[str], value: Any) -> tuple[str, ...]:
    if not isinstance(value, (list, tuple)) or len(value) != len(example):
        raise ValueError(f"must be {len(example)} texts, as in {example}.")
    return tuple(map(text, value))


_KEYS: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(("title", "introduction", "source"), text),
    **dict.fromkeys(("rows", "variables"), partial(_like, ["ville", "villes", "f"])),
    "verbs": partial(_like, ["consomment plus de", "consomment moins de"]),
    **dict.fromkeys(("descriptions", "display_names", "level_names"), texts_by_key),
}
