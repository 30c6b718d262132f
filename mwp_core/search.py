"""Best-first search and Monte Carlo tree search, for any kind of state."""

import heapq
import math
from collections.abc import Callable, Iterable, Iterator
from itertools import count
from typing import Any, TypeVar

from mwp_core import deadline
from mwp_core.andor import Edge, Graph, Node

State = TypeVar("State")

EXPLORATION = 4.0  # PUCT's weight on the prior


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


def likeliest_first(graph: Graph[Any, Any]) -> Iterator[Node[Any]]:
    """Try moves in order of cumulative log-probability. Yields each node after expanding it."""
    waiting, expanded = {graph.root}, list[Node[Any]]()

    def expand(node: Node[Any]) -> Iterator[tuple[float, Node[Any]]]:
        waiting.remove(node)
        if graph.needed(node):
            expanded.append(node)
            ready = [*graph.expand(node), node]
            while ready:  # a merged goal may bring back subgoals that were no longer needed
                other = ready.pop()
                if other not in waiting and not other.proof and not other.dead:
                    waiting.add(other)
                    ready += filter(None, (edge.next for edge in other.edges if other is not node))
                    yield other.cost + graph.next_cost(other), other

    for _ in best_first(graph.root, expand):
        yield from expanded
        expanded.clear()


def monte_carlo(graph: Graph[Any, Any], value: Callable[[Any], float]) -> Iterator[Node[Any]]:
    """PUCT over AND-OR goals. Yields each node after expanding it.

    `value` estimates the chance that a state can be solved. A node's untried moves compete with its
    edges as one more choice, and an edge is worth the product of its subgoals' values.
    """
    values: dict[Node[Any], float] = {}

    def worth(node: Node[Any]) -> float:
        if node.proof or node.dead:
            return float(not node.dead)
        if node not in values:
            values[node] = value(node.state)
        return values[node] / (1 + node.expansions / 8)  # each failure is evidence too

    def descend(node: Node[Any], seen: set[Node[Any]]) -> tuple[Node[Any], float] | None:
        seen.add(node)
        edges = [edge for edge in node.edges if edge.alive]
        urge = EXPLORATION * math.sqrt(1 + node.expansions + sum(edge.visits for edge in edges))

        def score(edge: Edge[Any] | None) -> float:
            if edge is None:
                return worth(node) + urge * math.exp(-graph.next_cost(node))
            mean = edge.reward / edge.visits if edge.visits else worth(node)
            return mean + urge * math.exp(-edge.cost) / (1 + edge.visits / 4)

        untried = [None] * (graph.next_cost(node) < math.inf)
        for edge in sorted([*untried, *edges], key=score, reverse=True):
            if edge is None:
                graph.expand(node)
                return node, worth(node)
            child = edge.next
            if child and child not in seen and (found := descend(child, seen)):
                reward = found[1] * math.prod(worth(c) for c in edge.children if c is not child)
                edge.visits += 1
                edge.reward += reward
                return found[0], reward
        return None

    while not graph.root.proof and (found := descend(graph.root, set())):
        yield found[0]
        deadline.check()
