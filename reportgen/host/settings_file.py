"""A dataset as a TOML file. People send these to each other, so one runs no code and reaches no address."""

import json
import re
import tomllib
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from reportgen.errors import ReportgenError, did_you_mean, errors_in, quoted
from reportgen.host.columns import checked_columns, parsed, rival_option, text, texts_by_key
from reportgen.host.dataset import Dataset
from reportgen.host.validation import check_dataset
from reportgen.options import DECLARED, checked
from reportgen.shell import STANDARD_INPUT, readable

SUFFIX = ".toml"
# Lines to stand above a key, by the key's path. The empty path is the top of the file.
Comments = Mapping[tuple[str, ...], Sequence[str]]

_REFUSED = {"templates": "run code", "pluginsdir": "run code", "scheduler": "reach another machine"}
# A web address, or a share such as \\host\folder, which Windows opens by connecting to the host.
_ADDRESS = re.compile(r"[A-Za-z][A-Za-z0-9+.-]+://|[/\\]{2}|[/\\]\?\?[/\\]")
_BARE_KEY = re.compile("[A-Za-z0-9_-]+")
_TEXTS = (
    *("title", "introduction", "source", "rows", "variables", "verbs", "level_names", "colors", "columns"),
    *("display_names", "descriptions", "translations"),
)


def is_settings_file(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def is_for_another_tool(path: Path) -> bool:
    """Whether a TOML file in a folder of plugins is something else, such as a pyproject.toml."""
    if path.name == "pyproject.toml":
        return True
    try:
        return not mapping_in(path).keys() & {"table", "columns"}
    except ReportgenError:
        return False


def read_settings(path: Path) -> Dataset:
    return dataset_of(mapping_in(path), path)


def mapping_in(path: Path) -> dict[str, Any]:
    try:
        # Notepad may begin a file with a byte order mark.
        return tomllib.loads(path.read_text("utf-8-sig"))
    except OSError as error:
        raise ReportgenError(f"{path} cannot be read: {error.strerror}.") from error
    except UnicodeError as error:
        raise ReportgenError(f"{path} is not UTF-8 text. Save it again with that encoding.") from error
    except tomllib.TOMLDecodeError as error:
        raise ReportgenError(f"{path} is not valid TOML: {error}. Texts need quotes around them.") from error


def dataset_of(settings: Mapping[str, Any], path: Path) -> Dataset:
    """Check `settings`, as if they were in a file at `path`."""
    with errors_in(path):
        _refuse_unsafe(settings, "")
        if misplaced := sorted(settings.keys() & DECLARED.keys() - _KEYS.keys()):
            raise ReportgenError(f"{misplaced[0]} is an option. Put it under [options].")
        fields = parsed(settings, _KEYS)
        if "table" not in fields:
            raise ReportgenError('the key table is missing. Name the data at the top, as in table = "shops.csv".')
        fields["table"] = _table(fields["table"], path.parent)
        fields["options"] = _options(fields.get("options", {}), path.parent, fields["table"])
        fields["columns"] = checked_columns(fields.get("columns", {}))
        dataset = Dataset(**{"name": readable(path.stem).lstrip(".-"), **fields})
        check_dataset(dataset)
        _refuse_two_roles(dataset)
    return dataset


def _two_texts(value: Any) -> tuple[str, str]:
    if not isinstance(value, (list, tuple)) or len(value) != 2:
        raise ValueError('must be two texts, as in ["shop", "shops"].')
    return text(value[0]), text(value[1])


def _texts(value: Any) -> list[str]:
    return [text(each) for each in value] if isinstance(value, (list, tuple)) else [text(value)]


def _section(value: Any) -> Mapping[str, Any]:
    if not isinstance(value, Mapping):
        raise ValueError("must be a heading in square brackets, with its keys below it.")
    return value


_KEYS: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(("table", "name", "title", "introduction", "source", "label"), text),
    **dict.fromkeys(("rows", "variables", "verbs"), _two_texts),
    **dict.fromkeys(("group", "highlight"), _texts),
    **dict.fromkeys(("descriptions", "display_names", "level_names", "colors"), texts_by_key),
    **dict.fromkeys(("options", "columns", "translations"), _section),
}


def _refuse_unsafe(keys: Mapping[str, Any], prefix: str) -> None:
    for key in keys:
        if danger := _REFUSED.get(re.sub("[^a-z]", "", key.lower())):
            raise ReportgenError(
                f"{prefix}{key} is refused in a settings file, since it could {danger}. Give it on the command line."
            )


def _options(given: Mapping[str, Any], folder: Path, table: Path) -> dict[str, Any]:
    _refuse_unsafe(given, "options.")
    spelled: dict[str, Any] = {}
    for key, value in given.items():
        if key in _KEYS.keys() - DECLARED.keys():
            raise ReportgenError(f"options.{key} is no option. Put {key} at the top of the file, above [options].")
        with errors_in(f"options.{key}"):
            spelled |= dict.fromkeys(checked({key: value}), value)
    options = checked(given)
    for name in [name for name, value in options.items() if isinstance(value, Path)]:
        options[name] = _companion(name, str(spelled[name]), folder, table)
    return options


def _located(key: str, spelled: str, folder: Path) -> Path:
    if _ADDRESS.match(spelled) or not spelled.strip() or "\0" in spelled:
        raise ReportgenError(f"{key} must name a file on this machine, and {quoted(spelled)} does not.")
    path = folder / spelled
    if str(path) == STANDARD_INPUT:
        path = path.absolute()
    if path.suffix.lower() in (".py", SUFFIX):
        raise ReportgenError(f"{key} must name data, and not {quoted(spelled)}: a settings file runs no code.")
    return path


def _table(spelled: str, folder: Path) -> Path:
    path = _located("table", spelled, folder)
    if not path.is_file() and not path.is_dir():
        neighbours = sorted(each.name for each in path.parent.glob(f"*{path.suffix}"))
        raise ReportgenError(f"table: there is no file {str(path)!r}. {did_you_mean(path.name, neighbours)}".strip())
    return path


def _companion(option: str, spelled: str, folder: Path, table: Path) -> Path:
    """What these files hold gets into the report unseen, so they cannot be just any file of whoever builds it."""
    key, path = f"options.{option}", _located(f"options.{option}", spelled, folder)
    real, home = path.resolve(), folder.resolve()
    if option != "css" and real.parent == table.resolve().parent:
        home = real.parent
    if not real.is_relative_to(home) or any(part.startswith(".") for part in real.relative_to(home).parts):
        where = "the settings file's folder" if option == "css" else "the settings file's folder or beside the table"
        raise ReportgenError(
            f"{key} must lie in {where}, and not be hidden, since what it holds gets into the report. "
            f"Move {quoted(spelled)}, or give it on the command line."
        )
    if option == "css" and real.suffix.lower() != ".css":
        raise ReportgenError(f"{key} must name a .css file, and not {quoted(spelled)}.")
    return path


def _refuse_two_roles(dataset: Dataset) -> None:
    options = dataset.defaults()
    for name, column in dataset.columns.items():
        rival = rival_option(options, name, column["role"]) if "role" in column else None
        if rival and rival != "column":
            raise ReportgenError(f"columns.{name}.role is {column['role']!r}, but {rival} names it too. Keep one.")


def texts_of(dataset: Dataset) -> dict[str, Any]:
    """What it says besides its table and its options, by the keys of a settings file."""
    blank = Dataset("", "")
    return {key: getattr(dataset, key) for key in _TEXTS if getattr(dataset, key) != getattr(blank, key)}


def as_toml(settings: Mapping[str, Any], comments: Comments | None = None) -> str:
    """The standard library only reads TOML, and tomlkit writes escapes that it refuses."""
    return "\n".join(_lines(settings, (), comments or {})).strip("\n") + "\n"


def _lines(section: Mapping[str, Any], path: tuple[str, ...], comments: Comments) -> Iterator[str]:
    # Deeper mappings, such as a column's levels, stay on one line.
    has_sections = path in ((), ("columns",), ("translations",))
    inner = {key: value for key, value in section.items() if has_sections and isinstance(value, Mapping)}
    if path:
        yield ""
    yield from map(_comment, comments.get(path, ()))
    if path and (len(inner) < len(section) or not section):
        yield f"[{'.'.join(map(_key, path))}]"
    for key, value in section.items():
        if key not in inner and value is not None:
            yield from map(_comment, comments.get((*path, key), ()))
            yield f"{_key(key)} = {_value(value)}"
    for key, value in inner.items():
        yield from _lines(value, (*path, key), comments)


def _comment(line: str) -> str:
    """A line break in a user's name would end the comment, and make a setting of the rest."""
    return ("# " + "".join(character if character.isprintable() else " " for character in line)).rstrip()


def _key(key: object) -> str:
    return str(key) if _BARE_KEY.fullmatch(str(key)) else _value(str(key))


def _value(value: Any) -> str:
    if isinstance(value, Mapping):
        return "{ " + ", ".join(f"{_key(key)} = {_value(each)}" for key, each in value.items()) + " }"
    if isinstance(value, (list, tuple)):
        return f"[{', '.join(map(_value, value))}]"
    if isinstance(value, (bool, int, float)):
        return str(value).lower()
    # JSON's escapes are TOML's, which also wants one for DEL.
    return json.dumps(readable(str(value)), ensure_ascii=False).replace("\x7f", "\\u007f")
