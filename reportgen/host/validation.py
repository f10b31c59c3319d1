"""Catch a plugin's mistakes early, each with its fix."""

import os
import re
from typing import TypeVar

import pluggy

from reportgen.errors import PluginError, did_you_mean
from reportgen.host.dataset import Dataset, Section
from reportgen.host.hookspecs import HOOKS, Hook

Item = TypeVar("Item")

# A dataset's name becomes a file name, and Windows allows none of these in one.
_NOT_IN_NAMES = frozenset('/\\:*?"<>|')


def check_hook_names(manager: pluggy.PluginManager, plugin: object) -> None:
    """Refuse a misspelt or unmarked hook, which pluggy would silently never call."""
    for name in dir(plugin):
        options = manager.parse_hookimpl_opts(plugin, name)
        if options is not None:
            hook = options.get("specname") or name
            if hook not in HOOKS and not options.get("optionalhook"):
                raise _no_such_hook(hook)
        elif name.startswith("reportgen_") and callable(getattr(plugin, name)):
            if name not in HOOKS:
                raise _no_such_hook(name)
            raise PluginError(f"{name}() lacks its decorator. Put @reportgen.hookimpl on the line above it.")


def datasets_in(returned: object) -> list[Dataset]:
    datasets = _all_of(Dataset, returned, "reportgen_datasets")
    for dataset in datasets:
        _check_dataset(dataset)
    return datasets


def sections_in(returned: object) -> list[Section]:
    return _all_of(Section, returned, "reportgen_sections")


def readers_in(returned: object) -> list[object]:
    if returned is None:
        return []
    if not callable(returned):
        raise _wrong_type("reportgen_reader", returned, "a function that takes a path, or None")
    return [returned]


def _all_of(kind: type[Item], returned: object, hook: Hook) -> list[Item]:
    """The items in a hook's result, however its lists are nested."""
    if returned is None:
        return []
    if isinstance(returned, list):
        return [item for part in returned for item in _all_of(kind, part, hook)]
    if not isinstance(returned, kind):
        raise _wrong_type(hook, returned, f"a reportgen.{kind.__name__} or a list of them")
    return [returned]


def _check_dataset(dataset: Dataset) -> None:
    name = dataset.name
    if not isinstance(name, str) or not name.strip() or name.startswith((".", "-")) or _NOT_IN_NAMES & set(name):
        raise PluginError(f"{name!r} cannot name a dataset. Use letters, digits and hyphens.")
    if not callable(dataset.table) and not isinstance(dataset.table, (str, os.PathLike)):
        raise PluginError(
            f"the table of {name!r} is a {type(dataset.table).__name__}. Give a path, or a function that loads it "
            "(table=load, without brackets), so that listing datasets loads no data."
        )
    for field, noun in (("rows", dataset.rows), ("variables", dataset.variables)):
        if isinstance(noun, str) or len(noun) != 2:
            raise PluginError(f"{field} of {name!r} must be a singular and a plural, such as ('city', 'cities').")
    if dataset.verbs is not None and (isinstance(dataset.verbs, str) or len(dataset.verbs) != 2):
        raise PluginError(f"verbs of {name!r} must be two phrases, such as ('eat more', 'eat less').")
    for color in dataset.colors.values():
        if not _is_color(color):
            raise PluginError(f"{color!r} is not a colour. Use a CSS colour name or the form '#0072b2'.")
    dataset.defaults()


def _is_color(text: str) -> bool:
    if re.fullmatch("#[0-9a-fA-F]{6}", text):
        return True
    from PIL.ImageColor import colormap

    return text in colormap


def _no_such_hook(name: str) -> PluginError:
    return PluginError(f"there is no hook named {name!r}. {did_you_mean(name, HOOKS)}")


def _wrong_type(hook: Hook, value: object, wanted: str) -> PluginError:
    return PluginError(f"{hook}() returned a {type(value).__name__}. Return {wanted}.")
