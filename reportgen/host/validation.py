"""Catch a plugin's mistakes early, each with its fix."""

import os
import re
from collections.abc import Sequence
from typing import Any

import pluggy

from reportgen.errors import PluginError, did_you_mean
from reportgen.host.columns import checked_columns
from reportgen.host.dataset import BundledTransform, Dataset, Section, Transform
from reportgen.host.hookspecs import HOOKS, Hook
from reportgen.host.kind import PLAIN, FullKind, Kind
from reportgen.host.translations import checked_translations
from reportgen.options import DECLARED, checked

# What a hook may list: the public class, and any that the bundled plugins use. The other hooks return one function.
_CLASSES: dict[Hook, tuple[type, ...]] = {
    "reportgen_datasets": (Dataset,),
    "reportgen_sections": (Section,),
    "reportgen_kinds": (Kind, FullKind),
    "reportgen_transforms": (Transform, BundledTransform),
}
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


def items_in(hook: Hook, returned: object) -> list[Any]:
    """The items in a hook's result. Raises a PluginError if anything is wrong with them."""
    items = _flattened(hook, returned)
    for item in items:
        if isinstance(item, Dataset):
            check_dataset(item)
        elif isinstance(item, Kind):
            _check_kind(item)
        elif isinstance(item, Transform):
            _check_transform(item)
    return items


def _flattened(hook: Hook, returned: object) -> list[object]:
    if returned is None:
        return []
    if hook not in _CLASSES:
        is_right, wanted = callable(returned), "a function, or None"
    elif isinstance(returned, list):
        return [item for part in returned for item in _flattened(hook, part)]
    else:
        classes = _CLASSES[hook]
        is_right, wanted = isinstance(returned, classes), f"a reportgen.{classes[0].__name__} or a list of them"
    if not is_right:
        raise PluginError(f"{hook}() returned a {type(returned).__name__}. Return {wanted}.")
    return [returned]


def _check_kind(kind: Kind) -> None:
    _check_name(kind.name, "kind", taken=("auto", PLAIN.name))
    _check_nouns(kind.name, rows=kind.rows or Dataset.rows, variables=kind.variables or Dataset.variables)
    if early := [name for name in checked(kind.options) if DECLARED[name].purpose == "Reading" or name == "kind"]:
        raise PluginError(f"the kind {kind.name!r} cannot set {early[0]}, which is settled before a table has one.")


def _check_transform(transform: Transform) -> None:
    _check_name(transform.name, "transform")
    if not callable(transform.apply):
        raise PluginError(f"the second argument of the transform {transform.name!r} must be its function.")


def _check_name(name: object, of: str, taken: Sequence[str] = ()) -> None:
    if not isinstance(name, str) or not re.fullmatch("[a-z][a-z0-9_-]*", name) or name in taken:
        raise PluginError(f"{name!r} cannot name a {of}. Use a word of your own, in lower case.")


def _check_nouns(name: str, **nouns: Sequence[str]) -> None:
    for field, noun in nouns.items():
        if isinstance(noun, str) or len(noun) != 2:
            raise PluginError(f"{field} of {name!r} must be a singular and a plural, such as ('city', 'cities').")


def check_dataset(dataset: Dataset) -> None:
    name = dataset.name
    if not isinstance(name, str) or not name.strip() or name.startswith((".", "-")) or _NOT_IN_NAMES & set(name):
        raise PluginError(f"{name!r} cannot name a dataset. Use letters, digits and hyphens.")
    if not callable(dataset.table) and not isinstance(dataset.table, (str, os.PathLike)):
        raise PluginError(
            f"the table of {name!r} is a {type(dataset.table).__name__}. Give a path, or a function that loads it "
            "(table=load, without brackets), so that listing datasets loads no data."
        )
    _check_nouns(name, rows=dataset.rows, variables=dataset.variables)
    if dataset.verbs is not None and (isinstance(dataset.verbs, str) or len(dataset.verbs) != 2):
        raise PluginError(f"verbs of {name!r} must be two phrases, such as ('eat more', 'eat less').")
    for color in dataset.colors.values():
        if not _is_color(color):
            raise PluginError(f"{color!r} is not a colour. Use a CSS colour name or the form '#0072b2'.")
    dataset.defaults()
    checked_columns(dataset.columns)
    checked_translations(dataset.translations)


def _is_color(text: str) -> bool:
    if re.fullmatch("#[0-9a-fA-F]{6}", text):
        return True
    from PIL.ImageColor import colormap

    return text in colormap


def _no_such_hook(name: str) -> PluginError:
    return PluginError(f"there is no hook named {name!r}. {did_you_mean(name, HOOKS)}")
