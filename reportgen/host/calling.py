"""Call a hook through pluggy, with a guard around each implementation.

pluggy ends a call at the first exception. A guard records the failure instead, and acts as if its plugin had nothing
to add. The order of the calls and the nesting of wrappers are still pluggy's work.
"""

from collections.abc import Callable, Generator, Iterator, Sequence
from functools import wraps
from types import ModuleType
from typing import Any

import pluggy

from reportgen.errors import PluginError
from reportgen.host import hookspecs
from reportgen.host.blame import isolated
from reportgen.host.hookspecs import Hook, hookimpl
from reportgen.host.validation import items_in

Wrapper = Generator[None, Any, Any]


def new_manager() -> pluggy.PluginManager:
    manager = pluggy.PluginManager("reportgen")
    manager.add_hookspecs(hookspecs)
    return manager


class HookCall:
    """One call of a hook's `implementations`, which run in the order given unless their own options say otherwise.

    `items` are its result. `offers` has each item that any plugin returned, with that plugin's name.
    """

    def __init__(
        self, hook: Hook, implementations: Sequence[pluggy.HookImpl], problems: dict[str, PluginError], **arguments: Any
    ) -> None:
        self._hook, self._problems = hook, problems
        self.offers: list[tuple[Any, str]] = []
        manager = new_manager()
        # pluggy calls the latest registration first, except among those marked trylast.
        early = [each for each in implementations if not each.trylast]
        late = [each for each in implementations if each.trylast]
        for each in [*reversed(early), *late]:
            wraps_others = each.wrapper or each.hookwrapper
            guard = self._guard_wrapper(each) if wraps_others else self._guard(each)
            mark = hookimpl(wrapper=wraps_others, tryfirst=each.tryfirst, trylast=each.trylast)
            stand_in = ModuleType(f"guard {len(manager.get_plugins())}")
            setattr(stand_in, hook, mark(guard))
            manager.register(stand_in)
        self.items = items_in(hook, getattr(manager.hook, hook)(**arguments))

    def maker_of(self, item: object) -> str:
        """The first plugin that returned `item`; any later one is a wrapper that passed it on."""
        return next(plugin for offered, plugin in self.offers if offered is item)

    def _accept(self, plugin: str, returned: object) -> object:
        returned = unrolled(returned)
        self.offers += [(item, plugin) for item in items_in(self._hook, returned)]
        return returned

    def _guard(self, implementation: pluggy.HookImpl) -> Callable[..., Any]:
        plugin = implementation.plugin_name

        # `wraps` lets pluggy see which arguments the plugin asks for.
        @wraps(implementation.function)
        def guard(*arguments: Any, **keywords: Any) -> Any:
            with isolated(plugin, self._problems):
                return self._accept(plugin, implementation.function(*arguments, **keywords))
            return None

        return guard

    def _guard_wrapper(self, implementation: pluggy.HookImpl) -> Callable[..., Wrapper]:
        plugin = implementation.plugin_name

        @wraps(implementation.function)
        def guard(*arguments: Any, **keywords: Any) -> Wrapper:
            started = None
            with isolated(plugin, self._problems):
                started = _start(implementation.function(*arguments, **keywords))
            inner = yield
            if started is None:
                return inner
            with isolated(plugin, self._problems):
                # It gets lists of its own, in case it fails halfway through changing them.
                handed = unrolled(inner)
                return self._accept(plugin, _finish(started, handed, old_style=implementation.hookwrapper))
            return inner

        return guard


def unrolled(returned: object) -> object:
    """A copy in lists. Generators run here, inside the guard, so that their failures are caught too."""
    if isinstance(returned, (list, tuple, Iterator)):
        return [unrolled(item) for item in returned]
    return returned


def _start(wrapper: Any) -> Any:
    try:
        next(wrapper)
    except StopIteration:
        raise PluginError("a hook wrapper did not yield. It must yield once.") from None
    return wrapper


def _finish(wrapper: Wrapper, inner: object, old_style: bool) -> Any:
    """Resume a wrapper after its yield, and return the hook's result as the wrapper leaves it."""
    outcome = pluggy.Result.from_call(lambda: inner)
    try:
        wrapper.send(outcome if old_style else inner)
    except StopIteration as end:
        return outcome.get_result() if old_style else end.value
    wrapper.close()
    raise PluginError("a hook wrapper yielded twice. It must yield once.")
