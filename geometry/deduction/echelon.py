"""Exact Gaussian elimination on sparse vectors."""

from collections.abc import Callable
from typing import Generic, TypeVar

from mwp_core.exact import Exact, Number, divide, is_zero

Key = TypeVar("Key")


class Echelon(Generic[Key]):
    """`rank` orders the keys as pivots, the least first. A key of rank None is never one."""

    def __init__(self, rank: Callable[[Key], int | None]) -> None:
        self._rank = rank
        self._rows: list[tuple[Key, dict[Key, Number]]] = []

    def reduced(self, vector: dict[Key, Number]) -> dict[Key, Number]:
        vector = dict(vector)
        for pivot, row in self._rows:
            if pivot in vector:
                factor = vector.pop(pivot)
                for key, by in row.items():
                    vector[key] = total = vector.get(key, 0) + factor * by
                    if is_zero(total):
                        del vector[key]
        return vector

    def add(self, vector: dict[Key, Number]) -> dict[Key, Number]:
        """Returns what was left of the vector by the earlier ones."""
        rest = self.reduced(vector)
        ranks = {key: rank for key in rest if (rank := self._rank(key)) is not None}
        if ranks:
            pivot = min(ranks, key=lambda key: (ranks[key], _awkwardness(rest[key])))
            row = {key: divide(-by, rest[pivot]) for key, by in rest.items() if key != pivot}
            self._rows.append((pivot, row))
        return rest

    def __len__(self) -> int:
        return len(self._rows)


def _awkwardness(factor: Number) -> int:
    return 1 + len(factor.terms) if isinstance(factor, Exact) else factor not in (1, -1)
