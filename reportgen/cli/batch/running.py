"""Run a batch's jobs on every core, with the files and the messages that running them one by one would give."""

import io
import os
import sys
from collections import deque
from collections.abc import Generator, Mapping, Sequence
from contextlib import ExitStack, redirect_stderr, redirect_stdout, suppress
from dataclasses import field
from functools import partial

from reportgen import limits
from reportgen.cli.batch.jobs import Job, Outcome
from reportgen.errors import PluginError
from reportgen.frozen import frozen
from reportgen.host.plugins import Host
from reportgen.processes import Worker, WorkerError, unwinding_when_stopped, usable_cores
from reportgen.shell import STANDARD_INPUT

# A larger file keeps the cores busy by itself, and several at once would multiply the memory needed.
_MOST_BYTES_IN_A_WORKER = 50 * limits.MB

_workers_host: Host | None = None


@frozen
class _Answer:
    """A worker's outcome, with the plugins' failures and all that was printed meanwhile."""

    outcome: Outcome
    problems: Mapping[str, PluginError] = field(default_factory=dict)
    stdout: str = ""
    stderr: str = ""


def run(jobs: Sequence[Job | Outcome], host: Host) -> Generator[Outcome, None, None]:
    """Yield the outcomes in the order of the jobs. Close the iterator to stop the workers."""
    shared = {position: job for position, job in enumerate(jobs) if isinstance(job, Job) and _suits_a_worker(job)}
    if min(len(shared), usable_cores()) == 1:
        shared = {}
    with ExitStack() as started:
        crew = _Crew(shared, host, started)
        for position, job in enumerate(jobs):
            if isinstance(job, Outcome):
                yield job
            elif position in shared:
                answer = crew.answer(position)
                host.problems |= answer.problems
                # A closed stream ends no batch.
                with suppress(OSError):
                    sys.stdout.write(answer.stdout)
                    sys.stderr.write(answer.stderr)
                yield answer.outcome
            else:
                yield _build(job, host)


def _suits_a_worker(job: Job) -> bool:
    if job.table is None:
        return True
    # Standard input and pipes are open in this process alone.
    if str(job.table) == STANDARD_INPUT or not os.access(job.table, os.R_OK) or not job.table.is_file():
        return False
    return job.table.stat().st_size <= _MOST_BYTES_IN_A_WORKER


class _Crew:
    """A worker per core. Each takes the next waiting job, and one that dies is replaced."""

    def __init__(self, jobs: Mapping[int, Job], host: Host, started: ExitStack) -> None:
        self._jobs, self._host, self._started = jobs, host, started
        self._waiting = deque(jobs)
        self._busy: dict[Worker, int] = {}
        self._answers: dict[int, _Answer] = {}
        for _ in range(min(len(jobs), usable_cores())):
            self._assign(None)

    def answer(self, position: int) -> _Answer:
        while position not in self._answers:
            for worker in Worker.finished(self._busy):
                done = self._busy.pop(worker)
                try:
                    self._answers[done] = worker.result()
                except WorkerError as error:
                    message = f"The process that built this report failed ({error}). Try building it alone."
                    self._answers[done] = _Answer(Outcome(self._jobs[done].source, errors=[message]))
                    self._assign(None)
                else:
                    self._assign(worker)
        return self._answers.pop(position)

    def _assign(self, worker: Worker | None) -> None:
        """Give the next job, if there is one, to this worker or else to a new one."""
        if not self._waiting:
            return
        if worker is None:
            worker = Worker(partial(_adopt, self._host))
            self._started.callback(worker.stop)
        self._busy[worker] = position = self._waiting.popleft()
        worker.submit(_build_in_worker, self._jobs[position])


def _adopt(host: Host) -> None:
    global _workers_host
    _workers_host = host


def _build_in_worker(job: Job) -> _Answer:
    assert _workers_host, "a worker adopts its host first"
    _workers_host.problems.clear()
    with unwinding_when_stopped(), redirect_stdout(io.StringIO()) as stdout, redirect_stderr(io.StringIO()) as stderr:
        outcome = _build(job, _workers_host)
    return _Answer(outcome, _workers_host.problems, stdout.getvalue(), stderr.getvalue())


def _build(job: Job, host: Host) -> Outcome:
    from reportgen.cli.batch.building import build

    return build(job, host)
