"""The core's searches, on graphs that are written out."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mwp_core.andor import Graph
from mwp_core.search import likeliest_first, monte_carlo

ALGORITHMS = pytest.mark.parametrize(
    "steps", [likeliest_first, lambda graph: monte_carlo(graph, lambda _: 0.3)]
)


class Table:
    def __init__(self, rules):
        self.rules, self.applied = rules, []

    def moves(self, state):
        return [(cost, [children]) for cost, children in self.rules.get(state, ())]

    def apply(self, state, moves):
        for move in moves:
            self.applied.append((state, move[0]))
            yield move, str(move[0]), move[0]


def run(steps, rules, start):
    graph = Graph(start, Table(rules))
    for _ in steps(graph):
        if graph.root.proof:
            break
    return graph


def solvable(rules):
    solved = set()
    while (
        more := {g for g, moves in rules.items() if any(set(c) <= solved for _, c in moves)}
        - solved
    ):
        solved |= more
    return solved


MOVES = st.lists(
    st.tuples(st.sampled_from([0, 0.5, 1, 3]), st.lists(st.integers(0, 6), max_size=3).map(tuple)),
    max_size=4,
)


@ALGORITHMS
@given(st.dictionaries(st.integers(0, 6), MOVES))
def test_a_search_ends_and_its_proof_is_well_founded(steps, rules):
    def depth(node):
        assert tuple(child.state for child in node.proof.children) in [
            c for _, c in rules[node.state]
        ]
        return 1 + max(map(depth, node.proof.children), default=0)

    graph = run(steps, rules, 0)
    assert bool(graph.root.proof) == (0 in solvable(rules))
    assert not graph.root.proof or depth(graph.root) <= 7


@ALGORITHMS
def test_equal_goals_merge_and_loops_are_cut(steps):
    rules = {
        "a": [(0, ("a",)), (1, ("b", "c"))],
        "b": [(0, ("a",)), (1, ("d",))],
        "c": [(0, ("d",))],
        "d": [(0, ())],
    }
    graph = run(steps, rules, "a")
    assert graph.root.proof.label == "('b', 'c')"
    assert graph.space.applied.count(("d", ())) == 1


def test_best_first_follows_cumulative_cost():
    rules = {"a": [(1, ("b",)), (2, ("c",)), (5, ())], "b": [(3, ())], "c": [(1, ())]}
    graph = run(likeliest_first, rules, "a")
    assert graph.space.applied == [("a", ("b",)), ("a", ("c",)), ("c", ())]
