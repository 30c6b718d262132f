"""Runs many problems in worker processes, each problem under a time limit."""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from multiprocessing.connection import Connection, wait
from typing import Any, Generic, TypeVar, cast

from mwp_core.errors import InputError

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")

START_UP_SECONDS = 120  # a worker's imports are not charged to its first problem


@dataclass(frozen=True)
class Failure:
    """Stands for the outcome of a task that raised, ran out of time or lost its worker."""

    message: str
    timed_out: bool = False

    @staticmethod
    def overrun(seconds: float) -> "Failure":
        return Failure(f"no result within the time limit of {seconds:g} s", True)


@dataclass(frozen=True)
class Cluster:
    """In place of a number of jobs: so many workers on the Ray cluster at `address`.

    With no number, there is one for each of the cluster's CPUs.
    """

    address: str
    jobs: int | None = None


Jobs = int | Cluster


def run(
    work: Callable[[Task], Outcome],
    tasks: Iterable[Task],
    jobs: Jobs = 1,
    seconds: float = 60,
    warm_up: Callable[[], object] | None = None,
) -> Iterator[tuple[Task, Outcome | Failure]]:
    """Yield each task with its outcome, as they finish. A bad task costs only itself.

    Tasks are drawn only as workers fall free. `work` and `warm_up` must be importable by name,
    and a script that calls this needs the usual `if __name__ == "__main__"` guard.

    >>> import math
    >>> [outcome for _, outcome in run(math.factorial, [3, 4])]
    [6, 24]
    """
    if isinstance(jobs, Cluster):
        from mwp_core import cluster

        yield from cluster.run(work, tasks, jobs, seconds, warm_up)
        return
    waiting = iter(tasks)
    busy: dict[Connection, _Worker[Task]] = {}

    def assign(worker: "_Worker[Task] | None") -> None:
        for task in waiting:
            worker = worker or _Worker(work, warm_up, seconds)
            worker.give(task)
            busy[worker.pipe] = worker
            return
        if worker:
            worker.stop()

    try:
        for _ in range(jobs):
            assign(None)
        while busy:
            soonest = min(worker.deadline for worker in busy.values())
            wait(list(busy), max(soonest - time.monotonic(), 0))
            for worker in list(busy.values()):
                finished, outcome = worker.poll()
                if finished:
                    task = worker.task
                    del busy[worker.pipe]
                    assign(None if worker.pipe.closed else worker)
                    yield task, outcome
    finally:
        for worker in busy.values():
            worker.stop()


class Resident(Generic[Task, Outcome]):
    """One warm worker, for tasks that come one by one from any thread."""

    def __init__(
        self, work: Callable[[Task], Outcome], warm_up: Callable[[], object] | None = None
    ) -> None:
        self._new = partial(_Worker[Task], work, warm_up, 0)
        self._worker, self._turn = self._new(), threading.Lock()

    def __call__(self, task: Task, seconds: float) -> Outcome | Failure:
        with self._turn:
            worker, finished = self._worker, False
            worker.seconds, worker.deadline = seconds, time.monotonic() + START_UP_SECONDS
            worker.give(task)
            while not finished:
                wait([worker.pipe], max(worker.deadline - time.monotonic(), 0))
                finished, outcome = worker.poll()
            self._worker = self._new() if worker.pipe.closed else worker
            return cast("Outcome | Failure", outcome)

    def close(self) -> None:
        self._worker.stop()


class _Worker(Generic[Task]):
    task: Task

    def __init__(
        self, work: Callable[[Task], Any], warm_up: Callable[[], object] | None, seconds: float
    ) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs, work, warm_up), daemon=True)
        self.process.start()
        theirs.close()
        self.seconds, self.ready = seconds, False
        self.deadline = time.monotonic() + START_UP_SECONDS

    def give(self, task: Task) -> None:
        self.task = task
        if self.ready:
            self.deadline = time.monotonic() + self.seconds
            try:
                self.pipe.send(task)
            except OSError:  # it died while idle; the next poll says so
                return

    def poll(self) -> tuple[bool, Any]:
        """Whether the task is over, and its outcome."""
        try:
            if self.pipe.poll():
                outcome = self.pipe.recv()
                if self.ready:
                    return True, outcome
                self.ready = True
                self.give(self.task)
        except (EOFError, OSError):
            self.stop()
            return True, Failure(f"the worker process died (exit code {self.process.exitcode})")
        if time.monotonic() < self.deadline:
            return False, None
        self.stop()
        return True, Failure.overrun(self.seconds)

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


def _serve(
    pipe: Connection, work: Callable[[Any], Any], warm_up: Callable[[], object] | None
) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    if warm_up:
        warm_up()
    try:
        pipe.send(None)
        while True:
            pipe.send(attempt(work, pipe.recv()))
    except (EOFError, OSError):
        return


def attempt(work: Callable[[Any], Any], task: Any) -> Any:
    try:
        return work(task)
    except Exception as error:  # noqa: BLE001 - reported as this task's outcome
        ours = isinstance(error, InputError)
        return Failure(str(error) if ours else f"internal error: {error!r}")


def _leave_with_parent() -> None:
    parent = multiprocessing.parent_process()
    if parent:
        parent.join()
        os._exit(1)
