"""Best-first search, for any kind of state."""

import heapq
from collections.abc import Callable, Iterable, Iterator
from itertools import count
from typing import TypeVar

from mwp_core import deadline

State = TypeVar("State")


def best_first(
    start: State, expand: Callable[[State], Iterable[tuple[float, State]]]
) -> Iterator[State]:
    """Yield each state as it is reached, always expanding the cheapest next.

    `expand` gives a state's successors with their costs. A state with endless successors may give
    itself again at a higher cost. The caller stops at the first state that suits it.

    >>> states = best_first(1, lambda n: [(abs(m - 10), m) for m in (n + 1, 2 * n)])
    >>> next(n for n in states if n % 10 == 0)
    10
    """
    order = count()
    waiting = [(0.0, next(order), start)]
    yield start
    while waiting:
        deadline.check()
        for cost, state in expand(heapq.heappop(waiting)[2]):
            yield state
            heapq.heappush(waiting, (cost, next(order), state))
