"""The changes that the page can make. Each takes settings and gives new ones."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from reportgen.app.controls import slots_of
from reportgen.app.draft import Settings, language_of
from reportgen.doubts import answered
from reportgen.host.columns import ROLES
from reportgen.options import DECLARED, checked, names_in

# After one of these changes, the table has other rows and columns than those that the settings speak of.
_RESHAPING = ("sheet", "transpose", "pivot")
_NAMING = {"COLUMN", "GLOB", "VARIABLE", "LABEL", "PC"}


def with_options(settings: Settings, changes: Mapping[str, Any]) -> Settings:
    """None, or an empty list, takes an option away."""
    options = checked({**settings.get("options", {}), **changes})
    return _with_part(settings, "options", {name: _plain(value) for name, value in options.items() if value != ()})


def with_option(settings: Settings, name: str, value: Any) -> Settings:
    """The user's own change of one option, which wins over what was said before."""
    if name in _RESHAPING and value != settings.get("options", {}).get(name):
        settings = without_names(settings)
    elif name in ROLES.values() and value:
        settings = _with_keys(settings, names_in(value), {"role": None})
    changed = with_options(settings, {name: value})
    if sections := [section for section, _ in _notes(settings) ^ _notes(changed)]:
        return _untranslated(changed, "notes", sections)
    return _untranslated(changed, "title") if name == "title" and value else changed


def with_language(settings: Settings, language: str) -> Settings:
    return with_options(settings, {"language": None if language == "en" else language})


def with_text(settings: Settings, key: str, text: str) -> Settings:
    """It replaces the text that the report shows, which may be a translation."""
    language, translations = language_of(settings), settings.get("translations", {})
    if key in (own := translations.get(language, {})):
        return {**settings, "translations": {**translations, language: {**own, key: text}}}
    return {name: value for name, value in {**settings, key: text}.items() if value != ""}


def with_reply(settings: Settings, reply: Mapping[str, Any]) -> Settings:
    """`reply` has the options that answer a question. They speak of the table as it is, so nothing is forgotten."""
    reply = {name: _plain(value) for name, value in checked(reply).items()}
    for option in ROLES.values():
        if names := names_in(reply.get(option)):
            settings = _with_keys(_without_role_options(settings, names), names, {"role": None})
    return with_options(settings, answered(settings.get("options", {}), reply))


def with_columns(settings: Settings, names: Collection[str], keys: Mapping[str, Any]) -> Settings:
    """`keys` are those of a column in the settings file. An empty one is taken away."""
    for key, translated in (("name", "display_names"), ("description", "descriptions")):
        if keys.get(key):
            settings = _untranslated(settings, translated, names)
    if "role" in keys:
        settings = _without_role_options(settings, names)
        option = ROLES.get(keys["role"])
        if option and not DECLARED[option].repeats:
            holders = [name for name, own in settings.get("columns", {}).items() if own.get("role") == keys["role"]]
            settings = with_options(_with_keys(settings, holders, {"role": None}), {option: None})
        if option in ("measurement", "dummy") and "column" in settings.get("options", {}):
            # A list of the only columns to fit would win over their roles.
            settings = with_reply(settings, {option: list(names)})
    return _with_keys(settings, names, keys)


def with_row(settings: Settings, label: str, is_kept: bool) -> Settings:
    """Taking back one's own choice leaves the row as it was found."""
    option, opposite = ("keep_row", "exclude_row") if is_kept else ("exclude_row", "keep_row")
    earlier = settings.get("options", {}).get(opposite, [])
    if label in earlier:
        return with_options(settings, {opposite: [each for each in earlier if each != label]})
    return with_reply(settings, {option: [label]})


def with_aim(settings: Settings, aim: str) -> Settings:
    clusters = settings.get("options", {}).get("clusters", "auto")
    return with_options(
        settings, {"rank": aim == "ranking" or None, "clusters": clusters if aim == "segments" else None}
    )


def with_component_name(settings: Settings, component: str, name: str) -> Settings:
    names = {**dict(settings.get("options", {}).get("name", [])), component: name}
    return with_options(settings, {"name": {key: text for key, text in names.items() if text.strip()}})


def without_names(settings: Settings) -> Settings:
    """Without all that is said of particular columns, rows and components."""
    naming = [name for name in settings.get("options", {}) if _NAMING & set(slots_of(name))]
    return with_options(_with_part(settings, "columns", {}), dict.fromkeys(naming))


def _untranslated(settings: Settings, key: str, names: Collection[str] = ()) -> Settings:
    """A translation would be shown in place of the user's new text. `names` pick some of the texts under `key`."""
    translations = {}
    for language, own in settings.get("translations", {}).items():
        rest = {name: text for name, text in own.get(key, {}).items() if name not in names} if names else {}
        translations[language] = _with_part(own, key, rest)
    return _with_part(settings, "translations", translations)


def _notes(settings: Settings) -> set[tuple[str, ...]]:
    return set(map(tuple, settings.get("options", {}).get("note", [])))


def _without_role_options(settings: Settings, names: Collection[str]) -> Settings:
    options, taken = settings.get("options", {}), set(names)
    changes: dict[str, Any] = {}
    for option in options.keys() & ROLES.values():
        if DECLARED[option].repeats:
            changes[option] = [name for name in options[option] if name not in taken]
        elif options[option] in taken:
            changes[option] = None
    return with_options(settings, changes)


def _with_keys(settings: Settings, names: Collection[str], keys: Mapping[str, Any]) -> Settings:
    columns = dict(settings.get("columns", {}))
    for name in names:
        merged = {**columns.get(name, {}), **keys}
        columns[name] = {key: value for key, value in merged.items() if value not in (None, "")}
    return _with_part(settings, "columns", {name: own for name, own in columns.items() if own})


def _with_part(settings: Settings, part: str, content: Mapping[str, Any]) -> Settings:
    return {key: value for key, value in {**settings, part: content}.items() if key != part or content}


def _plain(value: Any) -> Any:
    """A checked value as TOML holds it."""
    if isinstance(value, tuple):
        return list(map(_plain, value))
    return str(value) if isinstance(value, Path) else value
