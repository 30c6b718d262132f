"""A time limit that long loops look at as they go."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_END = ContextVar("end", default=math.inf)


@contextmanager
def within(seconds: float) -> Iterator[None]:
    """Inside this, `check` raises TimeoutError once `seconds`, or an outer limit, have passed."""
    token = _END.set(min(_END.get(), time.monotonic() + seconds))
    try:
        yield
    finally:
        _END.reset(token)


@contextmanager
def paused() -> Iterator[None]:
    """The time spent inside this is not counted against the innermost limit."""
    remaining = _END.get() - time.monotonic()
    try:
        yield
    finally:
        _END.set(time.monotonic() + remaining)


def check() -> None:
    if time.monotonic() > _END.get():
        raise TimeoutError


def left() -> float:
    return max(_END.get() - time.monotonic(), 0.0)
