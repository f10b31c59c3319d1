"""Run builds in a second process, which stays warm, and is ended if a newer change cannot wait for it."""

import time
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from reportgen.app import jobs
from reportgen.app.draft import Draft
from reportgen.app.jobs import Outcome, Stop
from reportgen.app.refusals import refusal
from reportgen.errors import ReportgenError, message_of
from reportgen.processes import Worker, WorkerError

# A new process takes about this long to be ready, so a step that is younger is left to finish.
_GRACE_SECONDS = 1.5
_GLANCE_SECONDS = 0.05
# Undoing so many changes is instant.
_OUTCOMES_KEPT = 8


@dataclass(eq=False)
class Build:
    """`stage` counts the steps that are done: fitting, and then writing."""

    draft: Draft
    future: Future[Outcome] = field(default_factory=Future)
    stage: int = 0
    started: float = field(default_factory=time.monotonic)

    @property
    def outcome(self) -> Outcome | None:
        return self.future.result() if self.future.done() else None

    @property
    def seconds(self) -> int:
        return int(time.monotonic() - self.started)


class Builder:
    """`current` is the build of the newest settings."""

    def __init__(self) -> None:
        self.current: Build | None = None
        self._finished: Build | None = None
        self._sound: dict[int, Build] = {}
        # This one thread alone talks to the workers. The first of them works, and a second stands by.
        self._thread = ThreadPoolExecutor(1)
        self._workers: list[Worker] = []
        self._thread.submit(self._have_workers, 1)

    @property
    def shown(self) -> Build | None:
        """The current build or, until that is done, the last that ran to its end."""
        build = self.current
        return build if build and build.outcome else self._finished

    def build(self, draft: Draft) -> None:
        if known := self._sound.get(draft.number):
            self.current = self._finished = known
        else:
            self.current = Build(draft)
            self._thread.submit(self._build, self.current)

    def wait(self, seconds: float) -> None:
        if build := self.current:
            wait([build.future], seconds)

    def write(self, build: Build, format_name: str, folder: Path) -> Path:
        """Wait for a file of the `current` build, and refuse it if the settings change meanwhile."""
        try:
            written = self._thread.submit(self._call, build, jobs.write, format_name, folder).result()
        except CancelledError:
            raise refusal("outdated") from None
        if isinstance(written, Stop):
            raise ReportgenError(f"The file could not be made. {written.message}")
        return Path(written)

    def close(self) -> None:
        self.current = None
        self._thread.shutdown()
        for worker in self._workers:
            worker.stop()

    def _build(self, build: Build) -> None:
        try:
            outcome = self._call(build, jobs.fit)
            if outcome is None:
                build.stage = 1
                outcome = self._call(build, jobs.report)
        except CancelledError:
            return
        # Such as a process that cannot be started. The page would otherwise wait for ever.
        except Exception as error:
            outcome = Stop(message_of(error))
        build.future.set_result(Outcome(stop=outcome) if isinstance(outcome, Stop) else outcome)
        self._finished = build
        if not build.future.result().stop:
            self._sound = dict([*self._sound.items(), (build.draft.number, build)][-_OUTCOMES_KEPT:])

    def _call(self, build: Build, job: Callable[..., object], *arguments: object) -> Any:
        """What the job returns, or a Stop if its process dies. Raises CancelledError once the build is outdated."""
        if build is not self.current:
            raise CancelledError
        self._have_workers(1)
        worker, started = self._workers[0], time.monotonic()
        worker.submit(job, build.draft, *arguments)
        while not worker.has_answer(_GLANCE_SECONDS):
            is_long = time.monotonic() - started > _GRACE_SECONDS
            if self.current is None or (is_long and build is not self.current):
                self._workers.pop(0).stop()
                raise CancelledError
            if is_long:
                self._have_workers(2)
        try:
            answer = worker.result()
        except WorkerError as error:
            self._workers.pop(0).stop()
            answer = Stop(f"The analysis broke off ({error}). The table may be too large for this machine’s memory.")
        if build is not self.current:
            raise CancelledError
        return answer

    def _have_workers(self, count: int) -> None:
        while len(self._workers) < count:
            self._workers.append(Worker(jobs.warm_up))
