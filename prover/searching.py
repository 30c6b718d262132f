"""Searches for one proof, and writes what was found as a tactic script."""

import re
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from mwp_core import deadline
from mwp_core.andor import Edge, Graph, Node
from mwp_core.search import likeliest_first, monte_carlo
from prover.environment import Environment, LeanError, ProofFinished, State
from prover.query import Place, Query, Suggestion, TacticSource

ALGORITHMS = ("best-first", "mcts")
MAX_GOAL = 12_000  # characters; a longer goal is a blow-up
MAX_DEPTH = 40
TACTIC_SHARE = 1 / 12  # of the time limit, for one tactic
TACTIC_SECONDS = (1.0, 10.0)  # but within these


def by_size(state: State) -> float:
    """The default estimate of the chance that a goal is solved: shorter targets are easier."""
    return 0.1 + 0.4 / (1 + len(state.text.rpartition("⊢")[2]) / 60)


@dataclass(frozen=True)
class Budget:
    seconds: float = 60
    expansions: int | None = None

    @property
    def per_tactic(self) -> float:
        return min(max(self.seconds * TACTIC_SHARE, TACTIC_SECONDS[0]), TACTIC_SECONDS[1])


class _Proofs:
    def __init__(
        self, environment: Environment, place: Place, source: TacticSource, seconds: float
    ) -> None:
        self._environment, self._place = environment, place
        self._source, self._seconds = source, seconds
        self._tried: set[tuple[State, str]] = set()

    def moves(self, state: State) -> Iterator[tuple[float, Suggestion]]:
        if len(state.text) < MAX_GOAL and len(state.history()) < MAX_DEPTH:
            for suggestion in self._source(Query(self._environment, state, self._place)):
                yield -suggestion.log_probability, suggestion

    def apply(
        self, state: State, moves: Sequence[Suggestion]
    ) -> Iterator[tuple[Suggestion, str, Sequence[State]]]:
        """Tactics that are ready go first, as one batch: they may spare making the others."""
        ready = {move.tactic: move for move in moves if isinstance(move.tactic, str)}
        yield from self._run(state, ready)
        made = {tactic: move for move in moves if callable(move.tactic) for tactic in move.tactic()}
        yield from self._run(state, made)

    def _run(
        self, state: State, tactics: dict[str, Suggestion]
    ) -> Iterator[tuple[Suggestion, str, Sequence[State]]]:
        new = [tactic for tactic in tactics if (state, tactic) not in self._tried]
        self._tried.update((state, tactic) for tactic in new)
        outcomes = self._environment.run_batch(state, new, self._seconds) if new else []
        pairs = list(zip(new, outcomes, strict=False))
        for tactic, outcome in pairs[-1:] if ProofFinished() in outcomes else pairs:
            if not isinstance(outcome, LeanError):
                yield tactics[tactic], tactic, () if isinstance(outcome, ProofFinished) else outcome


def explore(
    environment: Environment,
    place: Place,
    source: TacticSource,
    budget: Budget,
    algorithm: str = "best-first",
    value: Callable[[State], float] = by_size,
    watch: Callable[[Graph[State, Any]], None] = lambda _: None,
) -> Graph[State, Suggestion]:
    """Until the root is proved, the budget is spent or no move is left."""
    graph = Graph(environment.root, _Proofs(environment, place, source, budget.per_tactic))
    steps = likeliest_first(graph) if algorithm == "best-first" else monte_carlo(graph, value)
    with deadline.within(budget.seconds), suppress(TimeoutError):
        for _ in steps:
            watch(graph)
            if graph.root.proof or graph.expansions == budget.expansions:
                break
    return graph


def script(node: Node[State], choose: Callable[[Node[State]], Edge[State] | None]) -> str:
    """The tactics from a node down, with `sorry` where no edge is chosen."""
    if not (edge := choose(node)):
        return "sorry"
    parts = [with_names(child.state, script(child, choose)) for child in edge.children]
    if len(parts) > 1:
        parts = ["· " + textwrap.indent(part, "  ")[2:] for part in parts]
    return "\n".join([re.sub(r"; done$|\s*--.*", "", edge.label), *parts])


def with_names(state: State, proof: str) -> str:
    """Starts with `expose_names`, if it uses a name that this gave."""
    used = {"expose_names", *state.exposed} & set(re.findall(r"[^\W\d][\w']*", proof))
    return "expose_names\n" * bool(state.exposed and used) + proof


def proof_of(graph: Graph[State, Any]) -> str:
    return script(graph.root, lambda node: node.proof)


def best_attempt(graph: Graph[State, Any]) -> tuple[str, list[str]]:
    """The partial proof that leaves the least to prove, and the goals that it leaves."""
    best: dict[Node[State], tuple[float, Edge[State] | None]] = {}

    def left(node: Node[State]) -> float:
        if node not in best:
            size = 20 + len(node.state.text.rpartition("⊢")[2])
            best[node] = (0, node.proof) if node.proof else (size, None)
            for edge in node.edges * (not node.proof):
                total = 5 + sum(map(left, edge.children))
                gains = any(child.proof for child in edge.children) and not edge.label.startswith(
                    ("apply", "refine", "have")
                )
                lossless = gains or edge.label.startswith(
                    ("intro", "simp", "constructor", "induction")
                )
                if lossless and (total := total * (0.5 if gains else 1)) < best[node][0]:
                    best[node] = (total, edge)
        return best[node][0]

    def leaves(node: Node[State]) -> Iterable[str]:
        if node.proof:
            return []
        edge = best[node][1]
        return (
            [goal for child in edge.children for goal in leaves(child)]
            if edge
            else [node.state.text]
        )

    left(graph.root)
    partial = script(graph.root, lambda node: node.proof or best[node][1])
    return with_names(graph.root.state, partial), list(leaves(graph.root))
