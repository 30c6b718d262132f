"""Which of the engine's records a row follows from."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from geometry.deduction.figure import Row

USED = 1e-6  # a row with a smaller weight than this takes no part
ROUNDS = (1, 1, 1, 1, 1, 2, 2, 2, 2)  # powers for reweighting: least sum first, then fewest


class Basis:
    """Independent rows, of which any other is a combination in just one way."""

    def __init__(self, rows: dict[int, Row], pivots: Sequence[int]) -> None:
        self._numbers, self._place = list(rows), {pivot: i for i, pivot in enumerate(pivots)}
        self._inverse = np.linalg.inv(_matrix(list(rows.values()), self._place))

    def combination(self, target: Row) -> dict[int, float]:
        entries = {self._place[c]: factor for c, factor in target.items() if c in self._place}
        return _used(self._numbers, np.array([*entries.values()]) @ self._inverse[[*entries]])


def fewest(rows: dict[int, Row], costs: dict[int, float], target: Row) -> dict[int, float] | None:
    """A cheap combination of redundant rows, by iteratively reweighted least squares."""
    rows = _relevant(rows, target)
    place = {c: i for i, c in enumerate({c: None for row in (target, *rows.values()) for c in row})}
    both = _matrix([target, *rows.values()], place)
    wanted, matrix = both[0], both[1:]
    ease = np.array([1 / costs[number] for number in rows]) * np.linspace(1.1, 1, len(rows))
    weights, ridge = np.ones(len(rows)), 1e-11 * np.eye(len(place))
    for power in ROUNDS:
        weighted = matrix.T * (ease * (np.abs(weights) ** power + 1e-7))
        weights = np.linalg.solve(weighted @ matrix + ridge, wanted) @ weighted
    kept = np.flatnonzero(np.abs(weights) > 1e-3 * np.abs(weights).max(initial=0))
    weights = np.linalg.lstsq(matrix[kept].T, wanted)[0]
    if np.abs(weights @ matrix[kept] - wanted).max() > USED:
        return None
    return _used([number for i, number in enumerate(rows) if i in kept], weights)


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
    return {numbers[i]: weights.item(i) for i in np.flatnonzero(np.abs(weights) > USED)}
