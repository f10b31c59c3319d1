"""The user's work: the uploaded files, and each state of the settings file, so that a change can be undone."""

import os
import shutil
from collections.abc import Callable, Mapping
from itertools import count
from pathlib import Path
from tempfile import mkdtemp
from threading import RLock
from typing import NamedTuple

from reportgen.app import edits
from reportgen.app.builder import Builder
from reportgen.app.controls import OFFERED
from reportgen.app.draft import Draft, Settings, files_named, language_of
from reportgen.app.refusals import refusal
from reportgen.languages import BUNDLED
from reportgen.options import checked

# What writes each new file, by its name.
Files = Mapping[str, Callable[[Path], object]]


class Refused(NamedTuple):
    """`cause` is the id of the form that asked."""

    cause: str
    message: str
    is_english: bool = True


class Workspace:
    """Hold `lock` from reading the current settings to changing them."""

    def __init__(self, folder: Path, builder: Builder) -> None:
        self.folder, self.builder = folder, builder
        self.lock = RLock()
        self.refused = Refused("", "")
        self._done: list[Draft] = []
        self._undone: list[Draft] = []
        self._numbers = count(1)
        self._first_language = "en"

    @property
    def draft(self) -> Draft | None:
        return self._done[-1] if self._done else None

    @property
    def language(self) -> str:
        """Of the page. An uploaded catalogue words only the report, since that is in a sandbox."""
        language = language_of(self.draft.settings) if self.draft else self._first_language
        return language if language in BUNDLED else "en"

    @property
    def can_undo(self) -> bool:
        return len(self._done) > 1

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    def change(self, settings: Settings, files: Files | None = None, cause: str = "") -> None:
        """The only way to a new state. Its settings can name nothing but the new `files` and those already here."""
        files, before = files or {}, self.draft
        for option in checked(settings.get("options", {})):
            if option not in OFFERED:
                raise refusal("not_offered", option)
        kept = {name: before.folder / name for name in files_named(before.settings)} if before else {}
        named = files_named(settings)
        for name in named:
            if name not in files and name not in kept:
                raise refusal("missing_file", name)
        if before and not files and settings == before.settings:
            return
        folder = before.folder if before and not files else self._new_folder(named, files, kept)
        self._done.append(Draft(next(self._numbers), folder, settings, cause))
        self._undone.clear()
        self.builder.build(self._done[-1])

    def open(self, settings: Settings, files: Files) -> None:
        """New work goes on in the page's language, unless its settings name one."""
        has_language = "language" in settings.get("options", {})
        self.change(settings if has_language else edits.with_language(settings, self.language), files)

    def speak(self, language: str, cause: str = "") -> None:
        if language not in BUNDLED:
            raise refusal("not_offered", "language")
        if self.draft:
            self.change(edits.with_language(self.draft.settings, language), cause=cause)
        else:
            self._first_language = language

    def undo(self) -> None:
        if self.can_undo:
            self._undone.append(self._done.pop())
            self.builder.build(self._done[-1])

    def redo(self) -> None:
        if self.can_redo:
            self._done.append(self._undone.pop())
            self.builder.build(self._done[-1])

    def _new_folder(self, named: list[str], files: Files, kept: Mapping[str, Path]) -> Path:
        """A file is never replaced, since an earlier state may still need it."""
        folder = Path(mkdtemp(dir=self.folder))
        for name in dict.fromkeys(named):
            try:
                if name in files:
                    files[name](folder / name)
                else:
                    copy(kept[name], folder / name, os.link)
            except OSError as error:
                shutil.rmtree(folder)
                raise refusal("not_stored", name, error.strerror) from error
        return folder


def copy(source: Path, target: Path, copy_file: Callable[..., object] = shutil.copyfile) -> None:
    """A table may be a folder of parts."""
    if source.is_dir():
        shutil.copytree(source, target, copy_function=copy_file)
    else:
        copy_file(source, target)
