"""A graph of goals, in which a move solves a goal once all of its subgoals are solved.

Moves are tried lazily, likeliest first. Equal goals are one node, and a move that leads back to
its own goal, or to one above it, is cut.
"""

import math
from collections import deque
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Generic, Protocol, TypeVar

State = TypeVar("State", bound=Hashable)
Move = TypeVar("Move")

BATCH = 12  # moves that are tried in one call, at most
PROVEN = 0.5  # of a move's cost is kept, once one of its subgoals is solved
BATCH_SPREAD = 0.25  # nats between the first and the last move of a batch


class Space(Protocol[State, Move]):
    def moves(self, state: State) -> Iterable[tuple[float, Move]]:
        """Each move with its cost: minus its log-probability."""

    def apply(
        self, state: State, moves: Sequence[Move]
    ) -> Iterable[tuple[Move, str, Sequence[State]]]:
        """Each move that works, with its name and the subgoals that it leaves."""


@dataclass(eq=False)
class Edge(Generic[State]):
    label: str
    cost: float
    parent: "Node[State]"
    children: tuple["Node[State]", ...]
    visits: int = 0
    reward: float = 0.0

    @property
    def alive(self) -> bool:
        return not any(child.dead for child in self.children)

    @property
    def next(self) -> "Node[State] | None":
        """Its first unsolved subgoal. Subgoals are taken in order."""
        return next((child for child in self.children if not child.proof), None)


@dataclass(eq=False)
class Node(Generic[State]):
    """`cost` is that of the cheapest known path from the root."""

    state: State
    cost: float = 0.0
    edges: list[Edge[State]] = field(default_factory=list)
    parents: list[Edge[State]] = field(default_factory=list)
    proof: Edge[State] | None = None
    dead: bool = False
    expansions: int = 0

    def above(self) -> Iterator["Node[State]"]:
        """Itself, then the goals through which it was first reached."""
        node = self
        yield node
        while node.parents:
            yield (node := node.parents[0].parent)


class Graph(Generic[State, Move]):
    def __init__(self, start: State, space: Space[State, Move]) -> None:
        self.root, self.space = Node(start), space
        self.nodes = {start: self.root}
        self.expansions = 0
        self._untried: dict[Node[State], deque[tuple[float, Move]]] = {}

    def next_cost(self, node: Node[State]) -> float:
        """Of the node's next move: 0 before its moves are known, infinite after the last."""
        untried = self._untried.get(node)
        return 0.0 if untried is None else untried[0][0] if untried else math.inf

    def needed(self, node: Node[State]) -> bool:
        """Whether solving it could still help to solve the root."""
        seen, waiting = {node}, [node]
        while waiting:
            if (node := waiting.pop()).proof or node.dead:
                continue
            if node is self.root:
                return True
            parents = {edge.parent for edge in node.parents if edge.alive} - seen
            seen |= parents
            waiting += parents
        return False

    def expand(self, node: Node[State]) -> list[Node[State]]:
        """Try the node's next few moves. Returns the nodes whose turn has come through them."""
        if node not in self._untried:
            moves = sorted(self.space.moves(node.state), key=lambda pair: pair[0])
            self._untried[node] = deque(moves)
            if moves and moves[0][0] > BATCH_SPREAD:
                return []
        untried, batch = self._untried[node], list[tuple[float, Move]]()
        limit = self.next_cost(node) + BATCH_SPREAD
        while untried and len(batch) < BATCH and untried[0][0] <= limit:
            batch.append(untried.popleft())
        self.expansions += 1
        node.expansions += 1
        costs, ready = {id(move): cost for cost, move in batch}, []
        for move, label, states in self.space.apply(node.state, [move for _, move in batch]):
            if edge := self._link(node, label, costs[id(move)], states):
                ready += self._advance(edge)
            if node.proof:
                break
        self._bury(node)
        return ready

    def _link(
        self, node: Node[State], label: str, cost: float, states: Sequence[State]
    ) -> Edge[State] | None:
        known = {tuple(child.state for child in edge.children) for edge in node.edges}
        if tuple(states) in known or any(above.state in states for above in node.above()):
            return None
        children = tuple(self.nodes.setdefault(state, Node(state, math.inf)) for state in states)
        edge = Edge(label, cost, node, children)
        node.edges.append(edge)
        for child in children:
            child.parents.append(edge)
            child.cost = min(child.cost, node.cost + cost)
        return edge

    def _advance(self, edge: Edge[State]) -> list[Node[State]]:
        ready, edges = [], [edge]
        while edges:
            if (edge := edges.pop()).parent.proof:
                continue
            if following := edge.next:
                if following is not edge.children[0]:
                    following.cost = min(following.cost, edge.parent.cost + PROVEN * edge.cost)
                ready.append(following)
            else:
                edge.parent.proof = edge
                edges += edge.parent.parents
        return ready

    def _bury(self, node: Node[State]) -> None:
        waiting = [node]
        while waiting:
            node = waiting.pop()
            hope = self.next_cost(node) < math.inf or any(edge.alive for edge in node.edges)
            if not (node.proof or node.dead or hope):
                node.dead = True
                waiting += (edge.parent for edge in node.parents)
