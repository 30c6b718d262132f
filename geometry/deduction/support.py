"""Which of the engine's records a row follows from."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from geometry.deduction.figure import Row

USED = 1e-6  # a row with a smaller weight than this takes no part
GIVEN, DEAR = 1.0, 8.0  # costs: below the first a row is given; over the second, two may be cheaper
ROUNDS = (1, 1, 1, 1, 2, 2, 2)  # powers for reweighting: least sum first, then fewest


class Basis:
    """Independent rows, of which any other is a combination in just one way."""

    def __init__(self, rows: dict[int, Row], pivots: Sequence[int]) -> None:
        self._numbers, self._place = list(rows), {pivot: i for i, pivot in enumerate(pivots)}
        self._inverse = np.linalg.inv(_matrix(list(rows.values()), self._place))

    def combination(self, target: Row) -> dict[int, float]:
        entries = {self._place[c]: factor for c, factor in target.items() if c in self._place}
        return _used(self._numbers, np.array([*entries.values()]) @ self._inverse[[*entries]])


class Rivals:
    """Redundant rows, of which a target is a combination in many ways."""

    def __init__(self, rows: dict[int, Row], target: Row) -> None:
        rows = _relevant(rows, target)
        self.numbers = list(rows)
        columns = {column: None for row in (target, *rows.values()) for column in row}
        both = _matrix([target, *rows.values()], {c: i for i, c in enumerate(columns)})
        self._wanted, self._matrix = both[0], both[1:]

    def cheapest(self, costs: Sequence[float]) -> dict[int, float] | None:
        """By iteratively reweighted least squares, and then only rows that are independent."""
        useful = self._useful(np.array(costs))
        matrix, wanted = self._matrix[useful], self._wanted
        ease = np.linspace(1.2, 1, len(useful)) / np.array(costs)[useful]
        weights, ridge = np.ones(len(useful)), 1e-11 * np.eye(len(wanted))
        for power in ROUNDS if len(useful) > 1 else ():
            weighted = matrix.T * (ease * (np.abs(weights) ** power + 1e-7))
            weights = np.linalg.solve(weighted @ matrix + ridge, wanted) @ weighted
        kept, axes, rest = [], np.zeros((0, len(wanted))), wanted
        for index in np.argsort(-np.abs(weights), kind="stable").tolist():
            axis = matrix[index] - axes @ matrix[index] @ axes
            if (size := np.linalg.norm(axis)) > USED:
                kept.append(index)
                axes = np.vstack((axes, axis / size))
                rest = rest - rest @ axes[-1] * axes[-1]
                if np.abs(rest).max() < USED / 10:
                    weights = np.linalg.solve(axes @ matrix[kept].T, axes @ wanted)
                    return dict(
                        sorted(_used([self.numbers[useful[i]] for i in kept], weights).items())
                    )
        return None

    def _useful(self, costs: NDArray[np.float64]) -> NDArray[np.intp]:
        """The givens and one theorem, if that is enough: reweighting is apt to miss it."""
        given = costs < GIVEN
        if given.all() or not given.any():
            return np.arange(len(costs))
        _, sizes, axes = np.linalg.svd(self._matrix[given], full_matrices=False)
        rest = np.vstack((self._wanted, self._matrix))
        rest -= rest @ axes[sizes > USED].T @ axes[sizes > USED]
        sizes = np.linalg.norm(rest, axis=1)
        if sizes[0] < USED:
            return np.flatnonzero(given)
        alike = (np.abs(rest @ rest[0]) > (1 - USED**2 * 1e3) * sizes * sizes[0]) & (sizes > USED)
        best = np.where(alike[1:], costs, np.inf).argmin()
        given[best] = True
        return np.flatnonzero(given | (not alike[1 + best] or costs[best] > DEAR))


def _relevant(rows: dict[int, Row], target: Row) -> dict[int, Row]:
    """Those that are linked to the target, less any with a column that nothing could cancel."""
    holders: defaultdict[int, set[int]] = defaultdict(set)
    for number, row in rows.items():
        for column in row:
            holders[column].add(number)
    loose = [column for column, numbers in holders.items() if len(numbers) == 1]
    while loose:
        if (column := loose.pop()) not in target and len(holders[column]) == 1:
            [number] = holders[column]
            for other in rows[number]:
                holders[other].discard(number)
                loose.append(other)
    linked: set[int] = set()
    columns = list(target)
    while columns:
        for number in holders.pop(columns.pop(), set()) - linked:
            linked.add(number)
            columns += rows[number]
    return {number: rows[number] for number in sorted(linked)}


def _matrix(rows: Sequence[Row], place: dict[int, int]) -> NDArray[np.float64]:
    matrix = np.zeros((len(rows), len(place)))
    for line, row in zip(matrix, rows, strict=True):
        for column, factor in row.items():
            if column in place:
                line[place[column]] = factor
    return matrix


def _used(numbers: Sequence[int], weights: NDArray[np.float64]) -> dict[int, float]:
    return {numbers[i]: weights.item(i) for i in np.flatnonzero(np.abs(weights) > USED).tolist()}
