"""A progress bar for long passes, shown on a terminal only."""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")

_QUIET_SECONDS = 0.5


def track(items: Iterable[Item], task: str, total: int | None = None) -> Iterator[Item]:
    """Yield `items`, with a bar once they have taken long enough to be worth one."""
    remaining = iter(items)
    started = time.monotonic()
    for done, item in enumerate(remaining, start=1):
        yield item
        if time.monotonic() - started > _QUIET_SECONDS and sys.stderr.isatty():
            from tqdm import tqdm

            yield from tqdm(remaining, desc=task, total=total, initial=done, unit=" chunks", leave=False)
