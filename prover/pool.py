"""Warm Lean sessions that work through tasks side by side."""

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import TypeVar

from prover.session import Session
from prover.worker import MEMORY_LIMIT

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")


class Pool:
    """Threads are enough, since Lean does the work; and they let searches share one model."""

    def __init__(self, jobs: int = 1, memory: int = MEMORY_LIMIT) -> None:
        self._threads = ThreadPoolExecutor(jobs)
        self._memory, self._closed = memory, False
        self._sessions: set[Session] = set()
        self._own = threading.local()

    def __enter__(self) -> "Pool":
        return self

    def __exit__(self, *_: object) -> None:
        self._closed = True
        for session in list(self._sessions):
            session.close()
        self._threads.shutdown(cancel_futures=True)

    def fresh(self) -> Session:
        """A session with a new process, which ends with the pool at the latest."""
        session = Session(self._memory)
        self._sessions.difference_update([old for old in list(self._sessions) if old.closed])
        self._sessions.add(session)
        session.closed = self._closed
        return session

    def map(
        self, work: Callable[[Session, Task], Outcome], tasks: Iterable[Task]
    ) -> Iterator[Outcome]:
        """Outcomes come as they finish."""

        def run(task: Task) -> Outcome:
            if not hasattr(self._own, "session"):
                self._own.session = self.fresh()
            return work(self._own.session, task)

        for future in as_completed([self._threads.submit(run, task) for task in tasks]):
            yield future.result()
