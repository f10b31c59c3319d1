"""One state of the settings file, and the folder that holds the files that it names."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from reportgen.frozen import frozen
from reportgen.host.settings_file import as_toml
from reportgen.options import checked
from reportgen.shell import command_line

# As TOML reads it. It is never changed in place.
Settings = Mapping[str, Any]

_SUFFIXES = re.compile(r"(?i)(\.\w+)?(\.(gz|bz2|xz|zip))?$")


@frozen
class Draft:
    """`cause` is the id of the form that led to it."""

    number: int
    folder: Path
    settings: Settings
    cause: str

    @property
    def name(self) -> str:
        """Of the downloads. A command would take a leading dash for an option."""
        return _SUFFIXES.sub("", self.settings["table"]).lstrip("-. ") or "table"

    @property
    def path(self) -> Path:
        return self.folder / f"{self.name}.toml"

    @property
    def text(self) -> str:
        return as_toml(self.settings)

    def command(self, format_name: str) -> str:
        return command_line(["reportgen", "build", self.path.name, "-f", format_name])


def language_of(settings: Settings) -> str:
    return str(settings.get("options", {}).get("language", "en"))


def files_named(settings: Settings) -> list[str]:
    return [settings["table"], *map(str, files_of(settings.get("options", {})).values())]


def files_of(options: Mapping[str, Any]) -> dict[str, Path]:
    """It goes by the value, since `language` is a code or a file."""
    return {option: value for option, value in checked(options).items() if isinstance(value, Path)}
