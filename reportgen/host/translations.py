"""What a dataset says in other languages."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from reportgen.errors import ReportgenError, errors_in
from reportgen.host.columns import parsed, text, texts_by_key

Translations = Mapping[str, Mapping[str, Any]]


def checked_translations(translations: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    checked = {}
    for code, texts in translations.items():
        with errors_in(f"translations.{code}"):
            if code == "en":
                raise ReportgenError("English texts are the dataset's own, so they go outside translations.")
            if not isinstance(texts, Mapping):
                raise ReportgenError("it must hold keys such as title and rows.")
            checked[code] = parsed(texts, _KEYS)
    return checked


def without_functions(translations: Translations) -> dict[str, dict[str, Any]]:
    """With the texts that its functions return, which may load data."""
    return checked_translations(
        {
            code: {key: each() if callable(each) else each for key, each in texts.items()}
            for code, texts in translations.items()
        }
    )


def texts_for(translations: Translations, code: str) -> dict[str, Any]:
    """Those for "fr" also serve "fr-CA"."""
    by_code = {key.lower().replace("_", "-"): texts for key, texts in translations.items()}
    return {**by_code.get(code.lower().partition("-")[0], {}), **by_code.get(code.lower(), {})}


def _like(example: list[str], value: Any) -> tuple[str, ...]:
    if not isinstance(value, (list, tuple)) or len(value) != len(example):
        raise ValueError(f"must be {len(example)} texts, as in {example}.")
    return tuple(map(text, value))


def _texts_or_function(value: Any) -> Any:
    return value if callable(value) else texts_by_key(value)


def _distinct_texts(value: Any) -> dict[str, str]:
    names = texts_by_key(value)
    if len(set(names.values())) < len(names):
        raise ValueError("must give each row a name of its own.")
    return names


_KEYS: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(("title", "introduction", "source"), text),
    **dict.fromkeys(("rows", "variables"), partial(_like, ["ville", "villes", "f"])),
    "verbs": partial(_like, ["consomment plus de", "consomment moins de"]),
    **dict.fromkeys(("descriptions", "display_names"), _texts_or_function),
    **dict.fromkeys(("level_names", "notes"), texts_by_key),
    "row_names": _distinct_texts,
}
