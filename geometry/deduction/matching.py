"""Finds every case of a rule in the figure at once, with array operations."""

from collections.abc import Callable
from functools import cache, reduce
from itertools import permutations
from operator import and_
from typing import Any

import numpy as np
from numpy.typing import NDArray

from geometry.deduction.figure import CLOSE, Binding, Figure
from geometry.deduction.rule import CONDITIONS, Rule
from geometry.deduction.statements import Statement, is_flatness, statement
from geometry.fit.forms import RADIAN
from mwp_core import deadline

MAX_CASES = 100_000  # of one rule: a lattice has millions of similar triangles
MAX_TRIALS = 4_000_000  # combinations of points that are tested at once
_ASIDE = 0.3712  # degrees: keeps the seam at 0 = 180 away from the angles that figures have

Cases = NDArray[np.intp]  # a row for each letter, a column for each case


def match(rule: Rule, figure: Figure, start: Binding | None = None) -> Cases | None:
    """The cases in which the premises hold in the figure. `start` fixes some of the letters."""
    deadline.check()
    bound = "".join(start or ())
    cases = np.array([start[letter] for letter in start] if start else [], np.intp)[:, None]
    for step, letters in _plan(rule, bound):
        new = [letter for letter in letters if letter not in bound]
        if isinstance(step, Statement) and not bound and step.shape in _SEEDS:
            cases = _table(figure, _SEEDS[step.shape])
        elif not new:
            at = {letter: cases[bound.index(letter)] for letter in letters}
            cases = cases[:, _test(step, letters, figure, at)]
        else:
            cases = cases[:, : MAX_TRIALS // (figure.count ** len(new) or 1) + 1]
            grid = np.ix_(np.arange(cases.shape[1]), *[figure.places] * len(new))
            at = {letter: cases[bound.index(letter)][grid[0]] for letter in set(letters) - {*new}}
            at.update(zip(new, grid[1:], strict=True))
            found = _test(step, letters, figure, at)
            if len(found) < cases.shape[1]:
                found = np.broadcast_to(found, (cases.shape[1], *found.shape[1:]))
            old, *added = found.nonzero()
            cases = np.vstack((cases[:, old], *added))
        if not cases.shape[1]:
            return None
        bound += "".join(new)
    return cases[[bound.index(letter) for letter in rule.letters], :MAX_CASES]


@cache
def _plan(rule: Rule, start: str) -> list[tuple[Statement | str, str]]:
    """The statements in their order, with each test as early as its letters allow."""
    statements = [statement(text) for text in rule.seek.split("; ") if text] + rule.premises
    waiting: list[tuple[Statement | str, str]] = [(s, s.letters) for s in dict.fromkeys(statements)]
    waiting += rule.conditions
    plan, bound = [], set(start)
    while waiting:
        ready = [step for step in waiting if set(step[1]) <= bound]
        step = (
            min(ready, key=lambda step: (step[0] != "sorted", len(step[1])))
            if ready
            else waiting[0]
        )
        waiting.remove(step)
        plan.append(step)
        bound |= set(step[1])
    return plan


def _test(step: Statement | str, letters: str, figure: Figure, at: Binding) -> Any:
    if isinstance(step, str):
        return CONDITIONS[step](figure, *(at[letter] for letter in letters))
    if len(letters) != 3:
        return _holds(step, figure, at)
    return _cube(step.shape, figure)[tuple(at[letter] for letter in letters)]


def _holds(each: Statement, figure: Figure, at: Binding) -> Any:
    return reduce(and_, (figure.holds(form, at) for form in each.forms if not is_flatness(form)))


def _cube(shape: str, figure: Figure) -> Any:
    """Whether a statement about three points holds, for every three."""
    if shape not in figure.tables:
        a, b, c = grid = np.ix_(*[figure.places] * 3)
        found = _holds(statement(shape), figure, dict(zip("ABC", grid, strict=True)))
        if statement(shape).may_repeat:
            found |= (b != c) & ((a == b) | (a == c))
        figure.tables[shape] = (
            found & (a != b) & (b != c) & (a != c) if "on" not in shape else found
        )
    return figure.tables[shape]


def _table(figure: Figure, seed: Callable[[Figure], Cases]) -> Cases:
    if seed not in figure.tables:
        figure.tables[seed] = seed(figure)
    return figure.tables[seed]  # type: ignore[no-any-return]


def equal_pairs(keys: NDArray[np.float64], slack: float) -> tuple[Cases, Cases]:
    """The places of every two keys that agree, found by sorting."""
    order = keys.argsort()
    keys, places = keys[order], np.arange(len(keys))
    counts = keys.searchsorted(keys + slack, "right") - places - 1
    if counts.sum() > MAX_CASES:
        counts = np.minimum(counts, MAX_CASES // np.count_nonzero(counts) + 1)
    first = places.repeat(counts)
    second = first + 1 + np.arange(len(first)) - (counts.cumsum() - counts).repeat(counts)
    return order[first], order[second]


def _joined(items: Cases, keys: NDArray[np.float64], slack: float) -> Cases:
    first, second = equal_pairs(keys, slack)
    return np.vstack((items[:, first], items[:, second]))


def _arranged(cases: Cases, orders: Any) -> Cases:
    return np.hstack([cases[list(order)] for order in orders])


def _slanted(figure: Figure) -> Cases:
    """Pairs of segments that are parallel or perpendicular, each pair in all its eight orders."""
    ends = np.array(np.triu(~np.isnan(figure.length)).nonzero())
    pairs = _joined(ends, (figure.heading[tuple(ends)] + _ASIDE) % 90, CLOSE / RADIAN)
    a, b, c, d = pairs
    pairs = pairs[:, (figure.side[a, b, c] != 0) | (figure.side[a, b, d] != 0)]
    halves = [(*one, *other) for one in ((0, 1), (1, 0)) for other in ((2, 3), (3, 2))]
    return _arranged(pairs, halves + [order[2:] + order[:2] for order in halves])


def _segments(text: str) -> Callable[[Figure], Cases]:
    def seed(figure: Figure) -> Cases:
        cases = _table(figure, _slanted)
        return cases[:, _holds(statement(text), figure, dict(zip("ABCD", cases, strict=True)))]

    return seed


def _similar(figure: Figure) -> Cases:
    """In all six orders of the corners, but with the two triangles in one order only."""
    sides = figure.length
    ab, bc, ac = sides[:, :, None], sides[None], sides[:, None]
    corners = np.array(
        ((ab < bc * (1 + CLOSE)) & (bc < ac * (1 + CLOSE)) & (figure.side != 0)).nonzero()
    )
    a, b, c = corners
    pairs = _joined(corners, figure.angle[a, b, c] + np.e * figure.angle[b, c, a], CLOSE / RADIAN)
    pairs = pairs[
        :, _holds(statement("△ABC ∼ △DEF"), figure, dict(zip("ABCDEF", pairs, strict=True)))
    ]
    codes = np.sort(pairs.reshape(2, 3, -1), axis=1)
    pairs = pairs[:, (codes[0] != codes[1]).any(axis=0)]
    return _arranged(pairs, [(*order, *(i + 3 for i in order)) for order in permutations(range(3))])


def _congruent(figure: Figure) -> Cases:
    cases = _table(figure, _similar)
    return cases[
        :, figure.holds(statement("AB = DE").forms[0], dict(zip("ABCDEF", cases, strict=True)))
    ]


def _concyclic(figure: Figure) -> Cases:
    """Each four points on a circle, split into two pairs in each of the three ways."""
    a, c, b = np.ix_(*[figure.places] * 3)
    a, c, b = corners = np.array(((a < b) & (b < c) & (figure.side != 0)).nonzero())
    keys = figure.pair[a, b] * 200 + figure.sweep[a, c, b] % 180
    cases = _joined(corners, keys, CLOSE / RADIAN)
    return _arranged(cases, [(0, 2, 1, 4), (0, 1, 2, 4), (0, 4, 2, 1)])


def _bisected(figure: Figure) -> Cases:
    """AC bisects the angle between AB and AD, inside or outside."""
    b, a, c = corners = np.array(figure.side.nonzero())
    keys = (a * figure.count + c) * 100 + np.abs(90 - figure.angle[b, a, c])
    cases = _joined(corners, keys, CLOSE / RADIAN)
    cases = cases[:, figure.side[cases[0], cases[1], cases[3]] != 0]
    return _arranged(cases, [(1, 0, 2, 3), (1, 3, 2, 0)])


def _divided(figure: Figure) -> Cases:
    """B divides AC as E divides DF, with the two segments in one order only."""
    a, b, c = rows = np.array(((figure.side == 0) & (figure.lean < 0)).nonzero())
    return _joined(rows, figure.length[a, b] / figure.length[a, c], CLOSE)


# Statements about four or more points, which can only be the first that a rule seeks.
_SEEDS: dict[str, Callable[[Figure], Cases]] = {
    "AB ∥ CD": _segments("AB ∥ CD"),
    "AB ⊥ CD": _segments("AB ⊥ CD"),
    "△ABC ∼ △DEF": _similar,
    "△ABC ≅ △DEF": _congruent,
    "circle ABCD": _concyclic,
    "∡(AB, AC) = ∡(AC, AD)": _bisected,
    "AB/BC = DE/EF": _divided,
}
