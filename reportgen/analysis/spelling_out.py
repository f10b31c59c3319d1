"""Spell out how a table was read, as the mapping of a settings file that gives the same analysis."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from reportgen.analysis.fitting.model import fit_model
from reportgen.analysis.loading import Loaded, can_be_reread
from reportgen.doubts import Doubt
from reportgen.errors import ReportgenError
from reportgen.host.columns import ROLES, rival_option
from reportgen.host.kind import PLAIN
from reportgen.host.settings_file import Comments, as_toml, texts_of
from reportgen.options import matches, overridden
from reportgen.result.context import Columns
from reportgen.wording.words import COLUMNS, Words

_WORDS = Words("words/settings")
# More columns than this with one role, such as genes, would bury the rest of the file. They are inferred again.
_MOST_SPELLED_OUT = 1000
_ONLY_ON_THE_COMMAND_LINE = ("templates", "scheduler")


def spelled_out(loaded: Loaded, path: Path, doubts: Sequence[Doubt]) -> tuple[dict[str, Any], Comments]:
    """The settings for a file at `path`, and its comments."""
    if not can_be_reread(loaded.path):
        raise ReportgenError("A settings file names its table, so that must be a file or a folder.")
    asked = overridden(loaded.dataset.defaults(), loaded.given)
    roles, layout = _roles(loaded)
    options = {
        name: relative_path(value, path.parent) if isinstance(value, Path) else value
        for name, value in (_options(loaded, asked, roles) | layout).items()
        if value not in (None, ()) and name not in _ONLY_ON_THE_COMMAND_LINE
    }
    roles = {name: role for name, role in roles.items() if not rival_option(options, name, role)}
    settings = {
        "table": relative_path(loaded.path, path.parent),
        **{key: text for key, text in texts_of(loaded.dataset).items() if key != "columns"},
        "options": options,
        "columns": _columns(loaded, roles),
    }
    return settings, _comments(loaded, settings, doubts)


def relative_path(path: Path, folder: Path) -> str:
    try:
        # A folder that is a link has other parents than its name suggests.
        return Path(os.path.relpath(path.parent.resolve() / path.name, folder.resolve())).as_posix()
    except ValueError:
        # On Windows, no relative path leads to another drive.
        return path.absolute().as_posix()


def _roles(loaded: Loaded) -> tuple[dict[str, str], dict[str, str]]:
    """Each column's role, and as options the time and the subject if their columns have another role besides."""
    prepared, options = loaded.prepared, loaded.options
    names = prepared.table.names
    roles: dict[str, str] = {name: each.role for name, each in zip(names, prepared.roles.decisions, strict=True)}
    roles |= {name: "group" for name in options.group if roles.get(name) in ("supplementary", "dummy")}
    found = {"time": options.time, "subject": options.subject}
    # A table that cannot be fitted yet is the one that most needs its roles put right.
    with suppress(ReportgenError):
        layout = fit_model(prepared, options, loaded.recognition.kind).layout
        found["time"] = found["time"] or (names[layout.time[0]] if len(layout.time) == 1 else None)
        found["subject"] = found["subject"] or (None if layout.subject is None else names[layout.subject])
    besides = {}
    for role, name in found.items():
        if name and roles[name] == "aside":
            roles[name] = role
        elif name:
            besides[role] = name
    uses = Counter(roles.values())
    # Before reshaping, a label is a column of the file. The one that comes of it needs no telling.
    is_reshaped = options.transpose or options.pivot
    return {
        name: role
        for name, role in roles.items()
        if uses[role] <= _MOST_SPELLED_OUT and not (is_reshaped and role == "label")
    }, besides


def _options(loaded: Loaded, asked: Mapping[str, Any], roles: Mapping[str, str]) -> dict[str, Any]:
    """What was asked for, short of what the roles say."""
    chosen, prepared = loaded.options, loaded.prepared
    options = {name: value for name, value in asked.items() if name not in (*ROLES.values(), "column")}
    untold = [name for name in prepared.table.names if name not in roles]
    for option in ("column", "measurement", "supplementary", "exclude", "dummy"):
        # A pattern stays if it is for columns that are not spelled out, or for those of the file before reshaping.
        options[option] = tuple(
            pattern
            for pattern in asked.get(option, ())
            if pattern not in roles
            and (any(matches(name, pattern) for name in untold) or not any(matches(name, pattern) for name in roles))
        )
    if options["column"]:
        options["column"] = asked["column"]
    fitted = {prepared.table.names[column] for column in prepared.roles.of("dummy")}
    options["dummy"] += tuple(name for name in chosen.group if name in fitted)
    groups = [name for name, role in roles.items() if role == "group"]
    if list(chosen.group) != groups[: len(chosen.group)]:
        options["group"] = chosen.group
    if chosen.transpose or chosen.pivot:
        options |= {"label": chosen.label, "transpose": chosen.transpose or asked.get("transpose")}
    if loaded.recognition.kind.name != PLAIN.name:
        # A kind judges by the guessed roles, which are now told. So what it chose is told too.
        options |= {"kind": chosen.kind, "transform": chosen.transform}
    return options


def _columns(loaded: Loaded, roles: Mapping[str, str]) -> dict[str, dict[str, Any]]:
    columns = {}
    uses = Counter(loaded.display_names.values())
    for name in dict.fromkeys([*loaded.prepared.table.names, *loaded.dataset.columns]):
        keys: dict[str, Any] = {"role": roles[name]} if name in roles else {}
        if uses[loaded.display_names.get(name, "")] == 1:
            keys["name"] = loaded.display_names[name]
        if name in loaded.descriptions and not loaded.options.codebook:
            keys["description"] = loaded.descriptions[name]
        keys |= {key: value for key, value in loaded.dataset.columns.get(name, {}).items() if key != "role"}
        if keys:
            columns[name] = keys
    return columns


def _comments(loaded: Loaded, settings: Mapping[str, Any], doubts: Sequence[Doubt]) -> Comments:
    prepared, columns = loaded.prepared, settings["columns"]
    comments: dict[tuple[str, ...], list[str]] = {
        (): [_WORDS("opening")],
        ("columns",): [_WORDS("roles", list(ROLES)), _WORDS("keys")],
    }
    if untold := sum("role" not in columns.get(name, ()) for name in prepared.table.names):
        comments["columns",].append(_WORDS("untold", untold))
    for name, decision in zip(prepared.table.names, prepared.roles.decisions, strict=True):
        if name in columns and decision.role == "aside" and decision.reason != "told":
            comments["columns", name] = [COLUMNS("why", Columns(decision.role, decision.reason, [name]))]
    for doubt in doubts:
        lines = [_WORDS("doubt") + " " + doubt.line]
        role = next((role for role, option in ROLES.items() if list(doubt.answer) == [option]), None)
        concerned = [name for name in doubt.columns if name in columns] if role else []
        reply = {"role": role} if concerned else doubt.answer
        lines += [_WORDS("reply") + " " + line for line in as_toml(reply).splitlines() if line]
        places: list[tuple[str, ...]] = [("columns", name) for name in concerned]
        for place in places or [("options",)]:
            comments.setdefault(place, []).extend(lines)
    return comments
