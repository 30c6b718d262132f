"""All programs of up to two operations, to be looked up by what they compute."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from geometry.programs.language import OPERATIONS
from mwp_core.expression import Expr, call, symbol

Probes = NDArray[np.float64]  # the last axis has a value for each set of the problem's numbers

SAME = 1e-10  # relative
_NUMPY: dict[str, Callable[..., Any]] = {
    "+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "^": np.power,
    "sqrt": np.sqrt, "pi": lambda: np.pi,
    "sin": lambda a: np.sin(np.radians(a)), "asin": lambda a: np.degrees(np.arcsin(a)),
    "cos": lambda a: np.cos(np.radians(a)), "acos": lambda a: np.degrees(np.arccos(a)),
    "tan": lambda a: np.tan(np.radians(a)),
}  # fmt: skip


def _at(formula: Expr, named: Mapping[str, Probes]) -> Any:
    if formula.value is not None:
        return float(formula.value)
    if formula.name:
        return named[formula.name]
    return _NUMPY[formula.op](*(_at(arg, named) for arg in formula.args))


class Table:
    """Programs that agree on every probe count as one, and the first listed stands for them."""

    def __init__(self, operands: Mapping[str, Probes]) -> None:
        self._names, self._values = list(operands), np.array(list(operands.values()))
        self._blocks: list[tuple[int, str, NDArray[np.intp]]] = []
        self._levels = 0

    def find(self, wanted: Probes) -> Expr | None:
        while True:
            near = np.flatnonzero(np.abs(self._values[:, 0] - wanted[0]) <= SAME * wanted[0])
            for place in near[(np.abs(self._values[near] - wanted) <= SAME * wanted).all(axis=1)]:
                return self._program(place)
            if self._levels == 2:
                return None
            self._grow()

    def _grow(self) -> None:
        leaves, new = np.arange(len(self._names)), np.arange(len(self._names))
        if self._levels:
            rounded = self._values[:, 1].astype(np.float32)
            new = np.sort(np.unique(rounded, return_index=True)[1])[len(leaves) :]
        grown, start = [self._values], len(self._values)
        for op, operation in OPERATIONS.items():
            if op == "g_equal" or (operation.arity == 3 and self._levels):
                continue
            axes = np.meshgrid(*[leaves] * (operation.arity - 1), new, indexing="ij")
            uses = np.stack([axis.ravel() for axis in axes], 1)
            if op == "g_divide" and self._levels:
                uses = np.vstack((uses, uses[:, ::-1]))
            values = self._values[uses.T]
            values = np.sort(values, axis=0)[::-1] if operation.difference else values
            with np.errstate(all="ignore"):
                results = _at(operation.formula, dict(zip("abc", values, strict=False)))
            sound = ((results > 1e-6) & (results < 1e9)).all(axis=1)
            sound &= op not in ("g_sin", "g_cos", "g_tan") or values[0, :, 0] < 180
            self._blocks.append((start, op, uses[sound]))
            grown.append(results[sound])
            start += len(grown[-1])
        self._values, self._levels = np.vstack(grown), self._levels + 1

    def _program(self, place: int) -> Expr:
        if place < len(self._names):
            return symbol(self._names[place])
        start, op, uses = next(block for block in reversed(self._blocks) if block[0] <= place)
        order = uses[place - start].tolist()
        if OPERATIONS[op].difference:
            order.sort(key=lambda use: -self._values[use, 0])
        return call(op, *map(self._program, order))
