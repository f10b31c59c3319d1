"""Load plugins and call their hooks, so that one broken plugin leaves the others working."""

from __future__ import annotations

import hashlib
import importlib.util
import inspect
import os
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager
from functools import cached_property, partial
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

import pluggy

from reportgen import resources
from reportgen.errors import PluginError, ReportgenError, UsageError, did_you_mean
from reportgen.frozen import frozen
from reportgen.host import bundled, settings_file, validation
from reportgen.host.blame import blamed, isolated
from reportgen.host.calling import HookCall, new_manager, unrolled
from reportgen.host.dataset import BundledTransform, Dataset, Section, Transform
from reportgen.host.hookspecs import HOOKS, Hook, hookimpl
from reportgen.host.kind import PLAIN, FullKind, Kind
from reportgen.options import flag, last_part
from reportgen.shell import STANDARD_INPUT, readable

BUILT_IN = "built-in"
_COMPRESSED = (".gz", ".bz2", ".xz", ".zip")

Rendered = TypeVar("Rendered")


@frozen
class DatasetEntry:
    """A dataset and where it comes from. `plugin` is None for a user's own file or frame."""

    dataset: Dataset
    plugin: str | None = None

    @property
    def settings(self) -> Path | None:
        """Its settings file. One that the user names stands in the place of a table, until it is `opened`."""
        file = Path(self.plugin) if self.plugin else self.dataset.table
        return file if isinstance(file, Path) and settings_file.is_settings_file(file) else None

    def opened(self) -> Dataset:
        return settings_file.read_settings(self.settings) if self.settings and not self.plugin else self.dataset


class Host:
    """The plugins of one run: bundled, installed, and those in the folders named.

    `entries` has their datasets, `plugins` the names of those that loaded, and `problems` the latest failure of each
    that has failed. A pickled host remembers its folders and files, and loads them again.
    """

    def __init__(self, plugin_dirs: Iterable[str | os.PathLike[str]] = ()) -> None:
        self.folders = [Path(folder) for folder in plugin_dirs]
        files: dict[Path, str] = {}
        for folder in self.folders:
            if not folder.is_dir():
                raise ReportgenError(f"--plugins-dir: {folder} is not a folder.")
            for path in _plugin_files(folder):
                files.setdefault(path.resolve(), str(path))
        self._start(files)

    def __getstate__(self) -> dict[str, Any]:
        return {"folders": self.folders, "files": self._user_files(), "problems": self.problems}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.folders = state["folders"]
        self._start(state["files"])
        self.problems |= state["problems"]

    def load_file(self, path: Path) -> str:
        """Load a one-file plugin, once, and return the name under which it is known."""
        location = path.resolve()
        if location not in self._files:
            self._load_file(location, str(path))
            self._collect_datasets()
            for outdated in ("kinds", "transforms"):
                vars(self).pop(outdated, None)
        return self._files[location]

    def named(self, name: str) -> DatasetEntry | None:
        """The dataset of this name, if a plugin offers one."""
        found = [entry for entry in self.entries if entry.dataset.name == name]
        if len(found) > 1:
            origins = " and ".join(str(entry.plugin) for entry in found)
            raise PluginError(f"More than one dataset is named {name!r}: from {origins}. Rename one of them.")
        return found[0] if found else None

    def resolve(self, source: str | os.PathLike[str]) -> list[DatasetEntry]:
        """The datasets that a SOURCE stands for: a dataset's name, a place to read a table or a plugin's file."""
        if isinstance(source, str) and (entry := self.named(source)):
            return [entry]
        path = Path(source)
        if source == STANDARD_INPUT:
            return [DatasetEntry(Dataset("stdin", path))]
        file, _, name = os.fspath(source).rpartition(":")
        if file.endswith(".py") and not os.path.exists(path):  # noqa: PTH110 (as below)
            offered = {entry.dataset.name: entry for entry in self.resolve(file)}
            if name not in offered:
                raise ReportgenError(f"{file} offers no dataset named {name!r}. {did_you_mean(name, offered)}")
            return [offered[name]]
        if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises for a name that is too long)
            raise ReportgenError(f"There is no dataset or file named {str(source)!r}. {self._suggestion(path)}")
        if settings_file.is_settings_file(path):
            listed = [entry for entry in self.entries if entry.settings and entry.settings.samefile(path)]
            return listed or [DatasetEntry(Dataset(settings_file.read_settings(path).name, path))]
        if path.suffix != ".py":
            return [DatasetEntry(Dataset(_bare_name(path), path))]
        plugin = self.load_file(path)
        names = [entry.dataset.name for entry in self.entries if entry.plugin == plugin]
        if not names and plugin in self.problems:
            raise self.problems.pop(plugin)
        if not names:
            raise PluginError(f"{path} offers no dataset. Define reportgen_datasets(), or load it with --plugins-dir.")
        return [entry for name in names if (entry := self.named(name))]

    def words_for(self, entry: DatasetEntry, path: Path | None) -> list[str]:
        """The reverse of `resolve`, followed by the folders of plugins. `path` is that of the entry's table."""
        folders = [_not_an_option(last_part(folder)) for folder in self.folders]
        return [self._source_for(entry, path), *(word for folder in folders for word in ("--plugins-dir", folder))]

    def _source_for(self, entry: DatasetEntry, path: Path | None) -> str:
        if entry.plugin is None:
            if path is None:
                return "TABLE"
            name = last_part(path)
            # A dataset's name would win over the file's.
            return f"./{name}" if any(each.dataset.name == name for each in self.entries) else _not_an_option(name)
        in_folders = {file.resolve() for folder in self.folders for file in _plugin_files(folder)}
        if entry.plugin not in [name for file, name in self._user_files().items() if file not in in_folders]:
            return entry.dataset.name
        file = _not_an_option(Path(entry.plugin).name)
        alone = sum(each.plugin == entry.plugin for each in self.entries) == 1
        return file if alone else f"{file}:{entry.dataset.name}"

    def read(self, path: Path) -> Any:
        """What the first plugin with a reader for this suffix makes of the file."""
        if (reader := self._function_for("reportgen_reader", path.suffix)) is None:
            raise ReportgenError(f"No plugin reads {path.name}.")
        with blamed(self.maker_of(reader)):
            return reader(path)

    def writer(self, suffix: str) -> Callable[..., object] | None:
        """`suffix` has its dot."""
        return self._function_for("reportgen_writer", suffix)

    def formats(self, ours: Iterable[str]) -> dict[str, str]:
        """Each suffix that is written, and by whom. A hook cannot list them, so those that its code names are tried."""
        hooks = self._implementations("reportgen_writer", self.plugins)
        named = [text for each in hooks for text in re.findall(r"""["'](\.\w+)["']""", _source_of(each.function))]
        writers = {suffix: self.writer(suffix) for suffix in [*ours, *named]}
        return {suffix: self.maker_of(writer) for suffix, writer in writers.items() if writer}

    @cached_property
    def kinds(self) -> dict[str, Kind | FullKind]:
        """By name, in the order in which they are tried."""
        return {**self._by_name("reportgen_kinds"), PLAIN.name: PLAIN}

    @cached_property
    def transforms(self) -> dict[str, Transform | BundledTransform]:
        return self._by_name("reportgen_transforms")

    def check_names(self, options: Mapping[str, Any]) -> None:
        """Refuse a kind or a transform that no plugin offers."""
        for option in options.keys() & {"kind", "transform"}:
            known = ["auto", *self.kinds] if option == "kind" else list(self.transforms)
            for name in [options[option]] if option == "kind" else options[option]:
                if name not in known:
                    raise UsageError(f"{flag(option)} must be one of {', '.join(map(repr, known))}, not {name!r}.")

    def maker_of(self, item: object) -> str:
        """The first plugin that offered this kind, transform or function."""
        return next((plugin for offered, plugin in self._offers if offered is item), BUILT_IN)

    def isolating(self, item: object) -> AbstractContextManager[None]:
        """A failure within the block ends it, and is recorded against the plugin that offered `item`."""
        return isolated(self.maker_of(item), self.problems)

    def sections(self, analysis: Any, kind: str, render: Callable[[Section], Rendered]) -> list[Rendered]:
        """The sections of the table's `kind`, and then the plugins', passed through `render`. Any may be left out."""
        rendered: list[Rendered] = []
        if isinstance(own := self.kinds[kind], Kind) and own.sections:
            with self.isolating(own):
                returned = unrolled(own.sections(analysis))
                rendered += map(render, validation.items_in("reportgen_sections", returned))
        call = self._call("reportgen_sections", self.plugins, analysis=analysis)
        for section in call.items:
            with isolated(call.maker_of(section), self.problems):
                rendered.append(render(section))
        return rendered

    def adds_sections(self, kind: str) -> bool:
        return isinstance(self.kinds[kind], Kind) or bool(self._manager.hook.reportgen_sections.get_hookimpls())

    @property
    def files(self) -> list[Path]:
        """The files of all one-file plugins."""
        return list(self._files)

    def hooks_of(self, plugin: str) -> list[Hook]:
        return [hook for hook in HOOKS if self._implementations(hook, [plugin])]

    def _start(self, user_files: dict[Path, str]) -> None:
        self._manager = new_manager()
        self._files: dict[Path, str] = {}
        self.plugins: list[str] = []
        self.problems: dict[str, PluginError] = {}
        self._offers: list[tuple[object, str]] = []
        self._load(BUILT_IN, lambda: bundled)
        for path in sorted(resources.PLUGINS.glob("*.py")):
            self._load_file(path.resolve(), f"bundled {path.name}")
        for entry in entry_points(group="reportgen"):
            self._load(f"installed {entry.value} ({entry.dist.name if entry.dist else entry.name})", entry.load)
        for location, name in user_files.items():
            if location not in self._files:
                self._load_file(location, name)
        self._collect_datasets()

    def _user_files(self) -> dict[Path, str]:
        ours = resources.PLUGINS.resolve()
        return {location: name for location, name in self._files.items() if location.parent != ours}

    def _load_file(self, location: Path, plugin: str) -> None:
        self._files[location] = plugin
        # A link's own name says which it is, so that no settings file can lead to code.
        is_settings = settings_file.is_settings_file(Path(plugin))
        self._load(plugin, partial(_as_plugin, Path(plugin)) if is_settings else partial(_import_file, location))

    def _load(self, plugin: str, importer: Callable[[], object]) -> None:
        with isolated(plugin, self.problems):
            module = importer()
            if self._manager.is_registered(module):
                return
            validation.check_hook_names(self._manager, module)
            try:
                self._manager.register(module, plugin)
            except pluggy.PluginValidationError as error:
                raise PluginError(" ".join(str(error).split()) + ". Rename or remove it.") from error
            self.plugins.append(plugin)

    def _collect_datasets(self) -> None:
        call = self._call("reportgen_datasets", self.plugins)
        copies = Counter(dataset.name for dataset in call.items)
        # A wrapper's changed copy of a dataset stays with the plugin that first offered that name.
        first_offers = {dataset.name: plugin for dataset, plugin in reversed(call.offers)}
        self.entries = [
            DatasetEntry(dataset, first_offers[dataset.name] if copies[dataset.name] == 1 else call.maker_of(dataset))
            for dataset in call.items
        ]

    def _function_for(self, hook: Hook, suffix: str) -> Callable[..., object] | None:
        # The plugin that was loaded last is asked first, so a user's own wins over an installed one.
        call = self._call(hook, self.plugins[::-1], suffix=suffix.lower())
        self._offers += call.offers
        return call.items[0] if call.items else None

    def _by_name(self, hook: Hook) -> dict[str, Any]:
        """A stored result knows these by name, so a name stays with the plugin that was loaded first."""
        call = self._call(hook, self.plugins)
        self._offers += call.offers
        owners: dict[str, Any] = {}
        for item in sorted(call.items, key=lambda item: self.plugins.index(self.maker_of(item))):
            if owners.setdefault(item.name, item) is not item:
                with self.isolating(item):
                    raise PluginError(f"the name {item.name!r} is taken by {self.maker_of(owners[item.name])}.")
        return {item.name: item for item in call.items if owners[item.name] is item}

    def _call(self, hook: Hook, plugins: list[str], **arguments: Any) -> HookCall:
        return HookCall(hook, self._implementations(hook, plugins), self.problems, **arguments)

    def _implementations(self, hook: Hook, plugins: list[str]) -> list[pluggy.HookImpl]:
        every = getattr(self._manager.hook, hook).get_hookimpls()
        return [each for plugin in plugins for each in every if each.plugin_name == plugin]

    def _suggestion(self, path: Path) -> str:
        known = [entry.dataset.name for entry in self.entries]
        if path.suffix and os.path.isdir(path.parent):  # noqa: PTH112 (as for exists)
            known = [str(neighbour) for neighbour in sorted(path.parent.glob(f"*{path.suffix}"))]
        return did_you_mean(str(path), known)


def _source_of(function: Callable[..., Any]) -> str:
    try:
        return inspect.getsource(sys.modules[function.__module__])
    except (OSError, KeyError):
        return ""


def _plugin_files(folder: Path) -> list[Path]:
    settings = [path for path in folder.glob("[!_.]*.toml") if not settings_file.is_for_another_tool(path)]
    return sorted([*folder.glob("[!_.]*.py"), *settings])


def _as_plugin(path: Path) -> object:
    dataset, plugin = settings_file.read_settings(path), ModuleType(str(path))
    vars(plugin)["reportgen_datasets"] = hookimpl(lambda: dataset)
    return plugin


def _import_file(path: Path) -> object:
    name = f"reportgen_plugin_{hashlib.sha256(os.fsencode(path)).hexdigest()[:12]}"
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec and spec.loader, "a .py file always has a loader"
    # Dataclasses and pickle look a module up by name while it runs.
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _not_an_option(name: str) -> str:
    return f"./{name}" if name.startswith("-") and name != STANDARD_INPUT else name


def _bare_name(path: Path) -> str:
    if path.is_dir():
        return readable(path.resolve().name)
    if path.suffix.lower() in _COMPRESSED:
        path = path.with_suffix("")
    return readable(path.stem)
