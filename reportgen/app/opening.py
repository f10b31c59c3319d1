"""Take in a table, a file that goes with it, or saved settings. Whatever is named is copied, and never run."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from reportgen.app import edits
from reportgen.app.controls import FILE_OPTIONS, OFFERED
from reportgen.app.draft import Settings, files_named, files_of
from reportgen.app.refusals import refusal
from reportgen.app.workspace import Files, Workspace, copy
from reportgen.errors import ReportgenError
from reportgen.host.dataset import Dataset
from reportgen.host.plugins import Host
from reportgen.host.settings_file import SUFFIX, is_settings_file, mapping_in, texts_of
from reportgen.host.translations import checked_translations

# What Windows or a terminal would not take in a file's name.
_UNFIT = re.compile(r'[\x00-\x1f\x7f:*?"<>|]')
# Options that a settings file may also give at its top.
_AT_THE_TOP = ("label", "group", "highlight")


def file_name(sent: object) -> str:
    """A name that leads nowhere but into the folder at hand."""
    name = _UNFIT.sub("_", re.split(r"[/\\]", str(sent))[-1]).strip(". ")
    if not name:
        raise refusal("no_file")
    if name.lower().endswith(".py"):
        raise refusal("program", name)
    return name


def open_files(workspace: Workspace, files: Files) -> None:
    """One table; or a settings file, with the files that it names or for those that are open."""
    saved = [name for name in files if is_settings_file(Path(name))]
    if len(saved or files) != 1:
        raise refusal("several_files" if files else "no_file")
    if not saved:
        workspace.open({"table": next(iter(files))}, files)
        return
    with TemporaryDirectory(dir=workspace.folder) as folder:
        files[saved[0]](path := Path(folder, f"saved{SUFFIX}"))
        try:
            settings = _with_bare_names(_tidied(mapping_in(path)))
        except ReportgenError as error:
            raise ReportgenError(str(error).replace(str(path), saved[0])) from error
    others = {name: write for name, write in files.items() if name not in saved}
    if settings["table"] not in others:
        # Last month's settings serve for this month's table.
        spare = [name for name in others if name not in files_named(settings)]
        if len(spare) == 1:
            settings = {**settings, "table": spare[0]}
        elif workspace.draft:
            settings = {**settings, "table": workspace.draft.settings["table"]}
    workspace.open(settings, others)


def attach(workspace: Workspace, settings: Settings, option: str, files: Files, cause: str) -> None:
    """Give one file to an option such as `metadata`."""
    if option not in FILE_OPTIONS:
        raise refusal("not_offered", option)
    if len(files) != 1:
        raise refusal("no_file")
    [name] = files
    if name in files_named(edits.with_options(settings, {option: None})):
        raise refusal("same_name", name)
    if is_settings_file(Path(name)):
        raise refusal("settings_as_data", name)
    workspace.change(edits.with_options(settings, {option: name}), files, cause)


def open_source(workspace: Workspace, host: Host, source: str, language: str | None) -> None:
    """What the command line names, which alone may be a path. Its `language` wins over the source's."""
    dataset = host.resolve(source)[0].opened()
    if language:
        dataset = replace(dataset, options={**dataset.defaults(), "language": language})
    open_dataset(workspace, dataset)


def open_dataset(workspace: Workspace, dataset: Dataset) -> None:
    """Spell a dataset out as settings, so that it can be changed and saved like any table."""
    table = dataset.table() if callable(dataset.table) else dataset.table
    if not isinstance(table, (str, Path)) or not (Path(table).is_file() or Path(table).is_dir()):
        raise refusal("no_table_file", dataset.name)
    options = dataset.defaults()
    paths = {Path(table).absolute(), *(path for option, path in files_of(options).items() if option in OFFERED)}
    files = {file_name(path): partial(copy, path) for path in paths}
    if len(files) < len(paths):
        raise refusal("same_name", file_name(table))
    whole = edits.with_options({"table": Path(table).absolute(), **_spelled_out(texts_of(dataset))}, options)
    workspace.open(_with_bare_names(whole), files)


def _spelled_out(texts: Any) -> Any:
    """A plugin may give its texts as functions."""
    texts = texts() if callable(texts) else texts
    return {key: _spelled_out(each) for key, each in texts.items()} if isinstance(texts, Mapping) else texts


def _tidied(saved: Mapping[str, Any]) -> Settings:
    """With each option in the one place and spelling in which the page looks for it."""
    options, columns, translations = (saved.get(part, {}) for part in ("options", "columns", "translations"))
    is_sound = "table" in saved and all(isinstance(part, dict) for part in (options, columns, translations))
    if not is_sound or not all(isinstance(own, dict) for own in columns.values()):
        raise refusal("not_settings")
    checked_translations(translations)
    at_the_top = {key: saved[key] for key in _AT_THE_TOP if key in saved}
    rest = {key: value for key, value in saved.items() if key not in at_the_top}
    return edits.with_options({**rest, "options": at_the_top}, options)


def _with_bare_names(settings: Settings) -> Settings:
    """A path is never followed. Its last part has to be the name of a file that was handed in."""
    paths = files_of(settings.get("options", {}))
    bare = {option: file_name(path) for option, path in paths.items() if option in OFFERED}
    return edits.with_options({**settings, "table": file_name(settings["table"])}, bare)
