"""Run tasks on a Dask cluster, and say in plain words what goes wrong with it."""

from __future__ import annotations

import atexit
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any, TypeVar

from reportgen.errors import ClusterError
from reportgen.resources import VERSION
from reportgen.threads import taken_ahead

try:
    import distributed
    from distributed.client import ClosedClientError
    from distributed.comm.core import CommClosedError
except ImportError as error:
    raise ClusterError(
        'A cluster needs Dask, which is not installed. Install it with: pip install "reportgen[dask]"'
    ) from error

Value = TypeVar("Value")
Future = distributed.Future

# A scheduler that is up answers in milliseconds.
CONNECT_SECONDS = 5
# Long enough for a worker to be restarted, or for a cluster that grows on demand to start its first.
SECONDS_WITHOUT_WORKERS = 60
_SECONDS_BETWEEN_CHECKS = 1
# Tasks are sent so far ahead of the result that is awaited: no thread idles, and results do not pile up.
_TASKS_AHEAD_PER_THREAD = 8
_LOST = "The connection to the cluster, which held the table, is lost. Analyse it anew."

# A connection lasts as long as the process, since an `Analysis` may ask for another pass at any time.
_clients: dict[str, distributed.Client] = {}


class Cluster:
    def __init__(self, client: distributed.Client) -> None:
        self._client: Any = client
        self._require_same_version()

    @staticmethod
    def at(address: str) -> Cluster:
        """The workers free a table's parts when nothing refers to it any more."""
        if address not in _clients or _clients[address].status != "running":
            _clients[address] = _connected(address)
        return Cluster(_clients[address])

    @staticmethod
    def current() -> Cluster | None:
        """That of the `Client` which the user has made, if any."""
        try:
            return Cluster(distributed.Client.current())
        except ValueError:
            return None

    def submit(self, task: Callable[..., Value], *inputs: Future[Any]) -> Future[Value]:
        """Run `task` on the values of `inputs`. Dask runs it again if the worker that holds its result is lost."""
        with self._explained():
            future: Future[Value] = self._client.submit(task, *inputs, pure=False)
        return future

    def partitions(self, frame: Any) -> list[Future[Any]]:
        """Each partition of a Dask DataFrame, as a pandas one."""
        with self._explained():
            return list(self._client.compute(frame.to_delayed()))

    def result(self, future: Future[Value]) -> Value:
        """Dask itself would wait for ever for a cluster that has lost its workers."""
        deserted = 0.0
        with self._explained():
            while not self._finishes(future):
                deserted = 0 if self._threads() else deserted + _SECONDS_BETWEEN_CHECKS
                if deserted >= SECONDS_WITHOUT_WORKERS:
                    raise ClusterError(
                        f"The cluster has had no worker for {SECONDS_WITHOUT_WORKERS} seconds. "
                        f"Start one with: dask worker {self._client.scheduler.address}"
                    )
        with self._explained():
            return future.result()

    def results(self, futures: Iterable[Future[Value]]) -> Iterator[Value]:
        """In order. `futures` should submit each task only when asked for it."""
        with self._explained():
            ahead = _TASKS_AHEAD_PER_THREAD * max(self._threads(), 1)
        yield from map(self.result, taken_ahead(futures, ahead))

    @contextmanager
    def _explained(self) -> Iterator[None]:
        # A closed client fails in another way in each of its methods.
        if self._client.status in ("closing", "closed"):
            raise ClusterError(
                "The Dask client that held the table has been closed. Save the report and take the scores while it "
                "is open, or analyse the table anew."
            )
        if self._client.status != "running":
            raise ClusterError(_LOST)
        try:
            yield
        except distributed.KilledWorker as error:
            raise ClusterError(
                "One worker after another died on the same part, most likely for lack of memory. Give the workers "
                "more with --memory-limit, or cut the table into smaller parts."
            ) from error
        except (CancelledError, CommClosedError, ClosedClientError) as error:
            raise ClusterError(_LOST) from error

    def _finishes(self, future: Future[Any]) -> bool:
        try:
            future.exception(timeout=_SECONDS_BETWEEN_CHECKS)
        except TimeoutError:
            return False
        return True

    def _threads(self) -> int:
        return sum(self._client.nthreads().values())

    def _require_same_version(self) -> None:
        """Tasks name our functions, which the scheduler and the workers import."""
        with self._explained():
            found = self._client.get_versions(packages=["reportgen"])
        machines = {"The scheduler": found["scheduler"]}
        machines |= {f"The worker at {address}": each for address, each in found["workers"].items()}
        for name, machine in machines.items():
            if (version := machine["packages"]["reportgen"]) != VERSION:
                has = f"reportgen {version}" if version else "no reportgen"
                raise ClusterError(f'{name} has {has}. Install "reportgen[dask]=={VERSION}" there, and restart it.')


def _connected(address: str) -> distributed.Client:
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise ClusterError(
            f"No Dask scheduler answers at {address}. Give the address that `dask scheduler` prints when it starts, "
            "such as tcp://HOST:8786."
        ) from error
    atexit.register(_close, client)
    return client


def _close(client: distributed.Client) -> None:
    # One whose scheduler has gone is trying to reconnect, and would log a traceback if it were interrupted.
    if client.status == "running":
        client.close()
