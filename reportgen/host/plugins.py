"""Load plugins and call their hooks, so that one broken plugin leaves the others working."""

from __future__ import annotations

import hashlib
import importlib.util
import os
import re
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any, TypeVar

import pluggy

from reportgen import resources
from reportgen.errors import PluginError, ReportgenError, did_you_mean
from reportgen.host import builtin_reader, hookspecs
from reportgen.host.dataset import Dataset, Section

HOOKS = ("reportgen_datasets", "reportgen_reader", "reportgen_sections")

Result = TypeVar("Result")


@dataclass(frozen=True)
class DatasetEntry:
    """A dataset and where it comes from. `plugin` is None for a user's own file or frame."""

    dataset: Dataset
    plugin: str | None = None


class Host:
    """The plugins of one run: bundled, installed, and those in the folders named."""

    def __init__(self, plugin_dirs: Iterable[str | os.PathLike[str]] = ()) -> None:
        self._manager = pluggy.PluginManager("reportgen")
        self._manager.add_hookspecs(hookspecs)
        self._files: dict[Path, str] = {}
        self.entries: list[DatasetEntry] = []
        self.plugins: list[str] = []
        self.problems: dict[str, PluginError] = {}
        self._load("built-in readers", lambda: builtin_reader)
        for path in sorted(resources.PLUGINS.glob("*.py")):
            self.load_file(path, f"bundled {path.name}")
        for entry in entry_points(group="reportgen"):
            self._load(f"installed {entry.value} ({entry.dist.name if entry.dist else entry.name})", entry.load)
        for folder in map(Path, plugin_dirs):
            if not folder.is_dir():
                raise ReportgenError(f"--plugins-dir: {folder} is not a folder.")
            for path in sorted(folder.glob("[!_.]*.py")):
                self.load_file(path)

    def load_file(self, path: Path, name: str | None = None) -> str:
        """Load a one-file plugin, once, and return the name under which it is known."""
        location = path.resolve()
        if location not in self._files:
            self._files[location] = name or str(path)
            self._load(self._files[location], partial(_import_file, location))
        return self._files[location]

    def named(self, name: str) -> DatasetEntry | None:
        found = [entry for entry in self.entries if entry.dataset.name == name]
        if len(found) > 1:
            origins = " and ".join(str(entry.plugin) for entry in found)
            raise PluginError(f"More than one dataset is named {name!r}: from {origins}. Rename one of them.")
        return found[0] if found else None

    def resolve(self, source: str | os.PathLike[str]) -> list[DatasetEntry]:
        """The datasets that a SOURCE stands for: a dataset's name, a data file or a plugin's file."""
        if isinstance(source, str) and (entry := self.named(source)):
            return [entry]
        path = Path(source)
        if path.is_dir():
            raise ReportgenError(f"{path} is a folder. Name a file in it.")
        if not path.exists():
            known = [entry.dataset.name for entry in self.entries]
            if path.suffix and path.parent.is_dir():
                known = [str(neighbour) for neighbour in sorted(path.parent.glob(f"*{path.suffix}"))]
            raise ReportgenError(
                f"There is no dataset or file named {str(source)!r}. {did_you_mean(str(source), known)}"
            )
        if path.suffix != ".py":
            return [DatasetEntry(Dataset(_bare_name(path), path))]
        plugin = self.load_file(path)
        if plugin in self.problems:
            raise self.problems.pop(plugin)
        names = [entry.dataset.name for entry in self.entries if entry.plugin == plugin]
        if not names:
            raise PluginError(f"{path} offers no dataset. Define reportgen_datasets(), or load it with --plugins-dir.")
        return [entry for name in names if (entry := self.named(name))]

    def read(self, path: Path) -> Any:
        """What the first plugin with a reader for this suffix makes of the file."""
        for plugin, ask in self._implementations("reportgen_reader", suffix=path.suffix.lower()):
            reader = None
            with self._isolated(plugin):
                offered = ask()
                if not (offered is None or callable(offered)):
                    raise PluginError(_wrong_type("reportgen_reader", offered, "a function that takes a path, or None"))
                reader = offered
            if reader:
                with blamed(plugin):
                    return reader(path)
        raise ReportgenError(f"No plugin reads {path.name}.")

    def hooks_of(self, plugin: str) -> list[str]:
        return sorted(hook.name for hook in self._manager.get_hookcallers(self._manager.get_plugin(plugin)) or ())

    @property
    def adds_sections(self) -> bool:
        return bool(self._manager.hook.reportgen_sections.get_hookimpls())

    @property
    def files(self) -> list[Path]:
        return list(self._files)

    def sections(self, analysis: object, render: Callable[[Section], Result]) -> list[Result]:
        rendered: list[Result] = []
        for plugin, ask in reversed(self._implementations("reportgen_sections", analysis=analysis)):
            with self._isolated(plugin):
                rendered += [render(section) for section in _all_of(Section, ask(), "reportgen_sections")]
        return rendered

    def _implementations(self, hook: str, **arguments: object) -> list[tuple[str, Callable[[], Any]]]:
        """One call per plugin, in pluggy's order, because calling the hook itself stops at the first failure."""
        return [
            (each.plugin_name, partial(each.function, *(arguments[name] for name in each.argnames)))
            for each in reversed(getattr(self._manager.hook, hook).get_hookimpls())
        ]

    def _load(self, plugin: str, importer: Callable[[], object]) -> None:
        with self._isolated(plugin):
            module = importer()
            if self._manager.is_registered(module):
                return
            self._check_hooks(module)
            try:
                self._manager.register(module, plugin)
            except pluggy.PluginValidationError as error:
                self._manager.unregister(name=plugin)
                raise PluginError(" ".join(str(error).split()) + ". Rename or remove it.") from error
            for name, ask in self._implementations("reportgen_datasets"):
                if name == plugin:
                    datasets = _all_of(Dataset, ask(), "reportgen_datasets")
                    self.entries += [DatasetEntry(_checked(dataset), plugin) for dataset in datasets]
            self.plugins.append(plugin)

    def _check_hooks(self, module: object) -> None:
        marked = {
            options.get("specname") or name
            for name in dir(module)
            if (options := self._manager.parse_hookimpl_opts(module, name)) is not None
        }
        lookalikes = {name for name in dir(module) if name.startswith("reportgen_") and callable(getattr(module, name))}
        for name in sorted(marked | lookalikes):
            if name not in HOOKS:
                raise PluginError(f"there is no hook named {name!r}. {did_you_mean(name, HOOKS)}")
        if unmarked := sorted(set(HOOKS) & lookalikes - marked):
            raise PluginError(f"{unmarked[0]}() lacks its decorator. Put @reportgen.hookimpl on the line above it.")

    @contextmanager
    def _isolated(self, plugin: str) -> Iterator[None]:
        try:
            with blamed(plugin):
                yield
        except ReportgenError as error:
            self.problems[plugin] = PluginError(f"Plugin {plugin}: {str(error).removeprefix(f'Plugin {plugin}: ')}")


@contextmanager
def blamed(plugin: str | None) -> Iterator[None]:
    """Turn a crash in a plugin's code into a message that names the plugin and the line."""
    try:
        yield
    except (ReportgenError, MemoryError):
        raise
    except (Exception, SystemExit) as error:
        if plugin is None:
            raise
        own = str(Path(__file__).parent.parent)
        frames = [
            frame
            for frame in traceback.extract_tb(error.__traceback__)
            if not frame.filename.startswith((own + os.sep, "<")) and Path(frame.filename).name != "contextlib.py"
        ]
        place = f" ({Path(frames[0].filename).name}, line {frames[0].lineno})" if frames else ""
        raise PluginError(f"Plugin {plugin}: {type(error).__name__}: {error}{place}") from error


def _import_file(path: Path) -> object:
    name = f"reportgen_plugin_{hashlib.sha256(os.fsencode(path)).hexdigest()[:12]}"
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec and spec.loader, "a .py file always has a loader"
    # Dataclasses and pickle look a module up by name while it runs.
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _all_of(kind: type[Result], returned: object, hook: str) -> list[Result]:
    if returned is None:
        return []
    items: list[Any] = list(returned) if isinstance(returned, (list, tuple, Iterator)) else [returned]
    for item in items:
        if not isinstance(item, kind):
            raise PluginError(_wrong_type(hook, item, f"a reportgen.{kind.__name__} or a list of them"))
    return items


def _wrong_type(hook: str, value: object, wanted: str) -> str:
    return f"{hook}() returned a {type(value).__name__}. Return {wanted}."


def _checked(dataset: Dataset) -> Dataset:
    name = dataset.name
    # The name becomes a file name.
    if not isinstance(name, str) or not name.strip() or name.startswith((".", "-")) or set(name) & set('/\\:*?"<>|'):
        raise PluginError(f"{name!r} cannot name a dataset. Use letters, digits and hyphens.")
    if not callable(dataset.table) and not isinstance(dataset.table, (str, os.PathLike)):
        raise PluginError(
            f"the table of {name!r} is a {type(dataset.table).__name__}. Give a path, or a function that loads it "
            "(table=load, without brackets), so that listing datasets loads no data."
        )
    for field in ("rows", "variables"):
        if isinstance(noun := getattr(dataset, field), str) or len(noun) != 2:
            raise PluginError(f"{field} of {name!r} must be a singular and a plural, such as ('city', 'cities').")
    for color in dataset.colors.values():
        if not re.fullmatch("#[0-9a-fA-F]{6}", color) and color not in import_module("matplotlib.colors").CSS4_COLORS:
            raise PluginError(f"{color!r} is not a colour. Use a CSS colour name or the form '#0072b2'.")
    dataset.defaults()
    return dataset


def _bare_name(path: Path) -> str:
    return Path(path.stem).stem if path.suffix.lower() in (".gz", ".bz2", ".xz", ".zip") else path.stem
