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


def check() -> None:
    if time.monotonic() > _END.get():
        raise TimeoutError
