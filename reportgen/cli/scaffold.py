"""Write a new plugin."""

import json
import re
import shutil
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import jinja2

from reportgen import resources
from reportgen.analysis.account import account_of
from reportgen.analysis.loading import load
from reportgen.analysis.spelling_out import relative_path
from reportgen.errors import ReportgenError, UsageError
from reportgen.host.dataset import Dataset
from reportgen.host.plugins import DatasetEntry, Host
from reportgen.host.settings_file import is_settings_file
from reportgen.options import ROLES
from reportgen.preparing.prepare import require_fittable
from reportgen.shell import STANDARD_INPUT
from reportgen.wording.words import COLUMNS
from reportgen.writing.files import replacing

# A list of more measurements than this would bury the rest of the file.
_MOST_LISTED = 200


def write_plugin(name: str, table: Path | None, package: bool, given: Mapping[str, Any]) -> Path:
    """Create `NAME.py`, or the folder `reportgen-NAME`, in the current folder."""
    if not re.fullmatch(r"[A-Za-z](?:[A-Za-z0-9_-]*[A-Za-z0-9])?", name):
        raise UsageError(f"{name!r} cannot name a plugin. Use letters, digits and hyphens, starting with a letter.")
    host = Host()
    if taken := host.named(name):
        raise ReportgenError(f"There is already a dataset named {name!r} ({taken.plugin}). Choose another name.")
    target = Path(f"reportgen-{name}" if package else f"{name}.py")
    if target.exists():
        raise ReportgenError(f"{target} already exists, and will not be overwritten.")
    if table and (str(table) == STANDARD_INPUT or table.is_fifo()):
        raise UsageError("--from needs a file or a folder, since a pipe can be read only once.")
    if table and is_settings_file(table):
        raise UsageError("--from needs a data file. A settings file is a dataset already: put it in --plugins-dir.")
    files = {"table": table, "metadata": given.get("metadata"), "codebook": given.get("codebook")}
    paths = {role: path.name if package else relative_path(path, Path()) for role, path in files.items() if path}
    context = {"name": name, "module": f"reportgen_{name.lower().replace('-', '_')}", "paths": paths}
    context |= _spell_out(name, table, host, given) if table else {}
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(resources.TEMPLATES / "scaffold"),
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["code"] = _code

    def render(template: str) -> bytes:
        return environment.get_template(f"{template}.j2").render(context).encode()

    if not package:
        with replacing(target) as file:
            file.write(render("plugin.py"))
        return target
    with TemporaryDirectory(dir=".", prefix=".") as scratch:
        root = Path(scratch, "package")
        layout = {
            f"{context['module']}/__init__.py": "plugin.py",
            "pyproject.toml": "pyproject.toml",
            "tests/test_plugin.py": "test_plugin.py",
        }
        for path, template in layout.items():
            with replacing(root / path) as file:
                file.write(render(template))
        for source in filter(None, files.values()):
            copy = shutil.copytree if source.is_dir() else shutil.copyfile
            copy(source, root / str(context["module"]) / source.name)
        root.rename(target)
    return target


def _spell_out(name: str, table: Path, host: Host, given: Mapping[str, Any]) -> dict[str, Any]:
    prepared = load(DatasetEntry(Dataset(name, table)), host, given).prepared
    require_fittable(prepared)
    account = account_of(prepared)
    measurements = account.named("measurement")
    told_otherwise = {*ROLES, "metadata", "codebook"} - {"weight"}
    options = {option: value for option, value in given.items() if option not in told_otherwise}
    options |= {role: names for role in ("supplementary", "dummy") if (names := account.named(role))}
    if len(measurements) <= _MOST_LISTED:
        options["column"] = measurements
    elif "column" in given:
        options["column"] = given["column"]
    return {
        # After transposing, --label names a column of the file, which the new table no longer has.
        "label": given.get("label") if given.get("transpose") else next(iter(account.named("label")), None),
        "groups": account.named("group"),
        "aside": [
            (column, COLUMNS("why", columns))
            for columns in account.columns
            if columns.role == "aside"
            for column in columns.names
        ],
        "options": options,
        "shape": (len(prepared.table), len(prepared.variables)),
    }


def _code(value: Any) -> str:
    """A Python literal, so that no column name can become code."""
    if isinstance(value, (list, tuple)):
        return f"[{', '.join(map(_code, value))}]"
    # repr also escapes the stray bytes of an old file name, which UTF-8 cannot hold.
    if isinstance(value, str) and value.isprintable():
        return json.dumps(value, ensure_ascii=False)
    return repr(value)
