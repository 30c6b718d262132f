"""A figure in which the facts hold, as tables of numbers. It suggests what is worth proving."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from diagram import plane
from geometry.fit.forms import (
    RADIAN,
    Area,
    Atom,
    Corner,
    Direction,
    Form,
    Function,
    Length,
    Swept,
    Variable,
)

CLOSE = 1e-6  # relative: quantities this near are equal in the figure

# Each pair of points has one column in each block; the variables come after them.
DIRECTION, LENGTH, LOG, SQUARE, SWEPT, VARIABLE = range(6)

Binding = Mapping[str, Any]  # from a name to a point's index, or to an array of them
Mask = NDArray[np.bool_]
Row = dict[int, float]

FUNCTIONS: dict[str, Callable[..., Any]] = {
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    "sqrt": np.sqrt,
    "sin": lambda angle: np.sin(angle * RADIAN),
    "cos": lambda angle: np.cos(angle * RADIAN),
    "tan": lambda angle: np.tan(angle * RADIAN),
}


def _sign(values: NDArray[np.float64]) -> NDArray[np.int8]:
    return np.asarray((values > CLOSE).view(np.int8) - (values < -CLOSE))


class Figure:
    """A length or angle that has collapsed is NaN, so that nothing matches it.

    `sketch` is the drawing that the facts were read on, whose whole turns the directions keep.
    """

    def __init__(
        self,
        at: Mapping[str, complex],
        variables: Mapping[str, float] | None = None,
        sketch: Mapping[str, complex] | None = None,
    ) -> None:
        self.at, self.variables, self.sketch = at, variables or {}, sketch or at
        self.names = sorted(at)
        self.index = {name: index for index, name in enumerate(self.names)}
        self.count = count = len(at)
        self.block = count * count
        self.columns = VARIABLE * self.block + len(self.variables)
        self.places = np.arange(count)
        first, second = self.places[:, None], self.places
        self.pair = np.minimum(first, second) * count + np.maximum(first, second)
        points = np.array([at[name] for name in self.names], complex)
        self.points = points - points.sum() / max(count, 1)
        vectors = self.points - self.points[:, None]
        self.length = np.abs(vectors)
        self.scale = float(self.length.max(initial=0)) or 1.0
        self.length[self.length < CLOSE * self.scale] = np.nan
        unit = vectors * (1 / self.length)
        # [a, v, b] is the angle at v, as a rotation from the ray to a onto the ray to b.
        self.turn = unit.T.conj()[:, :, None] * unit
        drawn = np.array([self.sketch[name] for name in self.names], complex)
        drawn = drawn - drawn[:, None]
        self.heading = ((np.angle(drawn) + np.angle(unit * drawn.conj())) / RADIAN).take(self.pair)
        self.side = _sign(self.turn.imag)
        self.tables: dict[Any, Any] = {}  # what the matcher has worked out so far

    @cached_property
    def lean(self) -> NDArray[np.int8]:
        """1 for an acute angle, −1 for an obtuse or straight one."""
        return _sign(self.turn.real)

    @cached_property
    def sweep(self) -> NDArray[np.float64]:
        return np.asarray(np.angle(self.turn) / RADIAN % 360)

    @cached_property
    def angle(self) -> NDArray[np.float64]:
        return np.where(self.side, 180 - np.abs(180 - self.sweep), np.nan)

    def _swept(self, a: Any, b: Any) -> Any:
        return (self.points[a].conj() * self.points[b]).imag / 2

    def _signed_area(self, ring: tuple[str, ...], at: Binding) -> Any:
        return sum(self._swept(at[a], at[b]) for a, b in plane.round_pairs(ring))

    def size(self, atom: Atom, at: Binding) -> Any:
        match atom:
            case Length(a, b):
                return self.length[at[a], at[b]]
            case Direction(a, b):
                return self.heading[at[a], at[b]]
            case Corner(a, vertex, b, rising):
                return (self.sweep if rising else self.angle)[at[a], at[vertex], at[b]]
            case Swept(a, b):
                return self._swept(at[a], at[b])
            case Area(ring):
                return np.abs(self._signed_area(ring, at))
            case Variable(name):
                return self.variables[name]
            case Function(op, args):
                return FUNCTIONS[op](*(self.value(arg, at) for arg in args))

    def value(self, form: Form, at: Binding | None = None) -> Any:
        total = float(form.constant)
        for atom, factor in form.terms.items():
            total = total + float(factor) * self.size(atom, at or self.index)
        return total

    def holds(self, form: Form, at: Binding | None = None) -> Any:
        """Whether a form is zero. With a binding, it is a rule's, and has no whole turns yet."""
        if not form.terms:
            return abs(float(form.constant)) < CLOSE
        kind = type(next(iter(form.terms)))
        if kind is Direction and at:
            return np.abs((self.value(form, at) + 90) % 180 - 90) < CLOSE / RADIAN
        sizes = [float(f) * self.size(atom, at or self.index) for atom, f in form.terms.items()]
        floor = 1 / RADIAN if kind is Direction else self.scale**2 if kind is Swept else 0
        total = sum(sizes, float(form.constant))
        return np.abs(total) <= CLOSE * sum(map(np.abs, sizes), floor) + 1e-300

    def entries(self, atom: Atom, block: int, at: Binding) -> list[tuple[Any, Any]]:
        """An atom as columns with their factors. A column's unit is of the figure's own size."""
        start = block * self.block
        match atom:
            case Length(a, b):
                return [(start + self.pair[at[a], at[b]], self.scale if block == LENGTH else 1.0)]
            case Direction(a, b):
                return [(self.pair[at[a], at[b]], 1 / RADIAN)]
            case Corner(a, vertex, b, rising):
                way = (1 if rising else self.side[at[a], at[vertex], at[b]]) / RADIAN
                return [(self.pair[at[vertex], at[b]], way), (self.pair[at[vertex], at[a]], -way)]
            case Swept(a, b):
                way = np.sign(at[b] - at[a]) * self.scale**2
                return [(SWEPT * self.block + self.pair[at[a], at[b]], way)]
            case Area(ring):
                way = np.where(self._signed_area(ring, at) < 0, -1, 1)
                sides = [self.entries(Swept(*ends), block, at) for ends in plane.round_pairs(ring)]
                return [(column, factor * way) for [(column, factor)] in sides]
        assert isinstance(atom, Variable)
        column = VARIABLE * self.block + list(self.variables).index(atom.name)
        return [(column, max(abs(self.variables[atom.name]), CLOSE * 100))]

    def row(self, form: Form, block: int = LENGTH) -> Row:
        """A linear form about this figure's own points, without its constant."""
        return {
            int(column): float(factor) * float(unit)
            for atom, factor in form.terms.items()
            for column, unit in self.entries(atom, block, self.index)
        }

    def ends(self, column: int) -> tuple[str, str]:
        first, second = divmod(column % self.block, self.count)
        return self.names[first], self.names[second]
