"""The batch runner's Ray back end: an actor for each worker, with one task at a time."""

import logging
import os
import socket
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from mwp_core.batch import START_UP_SECONDS, Cluster, Failure, Outcome, Task, attempt
from mwp_core.errors import InputError

TRIES = 3  # a task that loses so many workers is taken to be what kills them
CONNECT_SECONDS = 10
_LOST = Failure(f"the worker process died, {TRIES} times")


class _Actor:
    def start(
        self, folder: str, work: Callable[[Any], Any], warm_up: Callable[[], object] | None
    ) -> None:
        with suppress(OSError):  # so that relative paths mean the same, where the disk is shared
            os.chdir(folder)
        self._work = work
        if warm_up:
            warm_up()

    def do(self, task: Any) -> Any:
        return attempt(self._work, task)


@dataclass(frozen=True)
class _Job:
    task: Any
    tries: int = 0


@contextmanager
def _connected(address: str) -> Iterator[Any]:
    if not find_spec("ray"):
        raise InputError('a cluster needs Ray: pip install ".[ray]" in the clone')
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    import ray

    with ExitStack() as stack:
        if not ray.is_initialized():
            try:
                if address != "auto":  # Ray itself would go on trying for minutes
                    url = urlsplit(address if "//" in address else f"//{address}")
                    if not (url.hostname and url.port):
                        raise ValueError("it must be auto, or HOST:PORT")
                    socket.create_connection((url.hostname, url.port), CONNECT_SECONDS).close()
                ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
            except (OSError, ValueError, RuntimeError) as error:
                cause = str(error).partition("\n")[0]
                raise InputError(f"cannot join the Ray cluster at {address}: {cause}") from None
            stack.callback(ray.shutdown)
        yield ray


def run(
    work: Callable[[Task], Outcome],
    tasks: Iterable[Task],
    cluster: Cluster,
    seconds: float,
    warm_up: Callable[[], object] | None,
) -> Iterator[tuple[Task, Outcome | Failure]]:
    """As `batch.run`. A task whose worker or node is lost is done again on another.

    Only this process hands out tasks and takes in outcomes, so none can come twice.
    """
    waiting = (_Job(task) for task in tasks)
    with _connected(cluster.address) as ray, closing(_Workers(ray, work, warm_up)) as workers:
        cpus = int(ray.cluster_resources().get("CPU", 1))
        for _ in range(min(cluster.jobs or cpus, cpus)):
            workers.start()
        queue = deque(islice(waiting, 1))
        while queue or workers.busy:
            while queue and workers.idle:
                workers.give(queue.popleft(), seconds)
                queue.extend(islice(waiting, 0 if queue else 1))
            for job, outcome in workers.finished():
                if outcome is _LOST and job.tries + 1 < TRIES:
                    queue.append(_Job(job.task, job.tries + 1))
                else:
                    yield job.task, outcome


class _Workers:
    def __init__(self, ray: Any, work: Any, warm_up: Callable[[], object] | None) -> None:
        self._ray, self._kind = ray, ray.remote(num_cpus=1)(_Actor)
        self._setting = str(Path.cwd()), work, warm_up
        self.idle: list[Any] = []
        self.busy: dict[Any, tuple[Any, _Job, float, float]] = {}
        self._starting: dict[Any, Any] = {}
        self._last_work, self._false_starts = time.monotonic(), 0

    def start(self) -> None:
        actor = self._kind.remote()
        self._starting[actor.start.remote(*self._setting)] = actor

    def give(self, job: _Job, seconds: float) -> None:
        actor = self.idle.pop()
        self.busy[actor.do.remote(job.task)] = actor, job, time.monotonic(), seconds

    def finished(self) -> Iterator[tuple[_Job, Any]]:
        """Waits a moment. A worker that is lost or overruns gives way to a new one."""
        ray, tickets = self._ray, [*self.busy, *self._starting]
        ray.wait(tickets, timeout=0.5)
        done, now = set(ray.wait(tickets, num_returns=len(tickets), timeout=0)[0]), time.monotonic()
        self._last_work = now if self.busy else self._last_work
        if now - self._last_work > START_UP_SECONDS:
            raise InputError("the cluster has no free CPU for a worker")
        for ticket in done & self._starting.keys():
            self._welcome(ticket)
        for ticket, (actor, job, start, seconds) in list(self.busy.items()):
            if ticket not in done and now < start + seconds:
                continue
            del self.busy[ticket]
            try:
                outcome = ray.get(ticket, timeout=None if ticket in done else 0)
                self.idle.append(actor)
            except ray.exceptions.RayError:
                outcome = _LOST if ticket in done else Failure.overrun(seconds)
                ray.kill(actor)
                self.start()
            yield job, outcome

    def _welcome(self, ticket: Any) -> None:
        actor = self._starting.pop(ticket)
        try:
            self._ray.get(ticket)
            self.idle.append(actor)
            self._false_starts = 0
        except self._ray.exceptions.RayError as error:
            self._ray.kill(actor)
            self._false_starts += 1
            if self._false_starts > TRIES * (1 + len(self._starting)):
                cause = str(error).strip().rpartition("\n")[2]
                raise InputError(f"the cluster's workers cannot start: {cause}") from None
            self.start()

    def close(self) -> None:
        for actor in (*self.idle, *self._starting.values(), *(a for a, *_ in self.busy.values())):
            self._ray.kill(actor)
