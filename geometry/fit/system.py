"""Forms compiled to matrices, so that all of them and their slopes come from a few products."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from geometry.fit.forms import RADIAN, SLOPES, Atom, Direction, Form, Function, Length, Variable

Array = NDArray[np.float64]


@dataclass(frozen=True)
class State:
    """A figure: its points in units of `scale`, and its variables.

    A step has the points' x and y in turn, then the scale's logarithm, then the variables.
    """

    points: NDArray[np.complex128]
    scale: float
    variables: Array

    def moved(self, step: Array) -> "State":
        cut = 2 * len(self.points)
        points = self.points + step[:cut].view(np.complex128)
        return State(points, self.scale * np.exp(step[cut]), self.variables + step[cut + 1 :])


@dataclass(frozen=True)
class Sample:
    """Every atom at one state. `strain` is the slope of each edge's log-length and direction."""

    values: Array
    slopes: Array
    strain: Array


@dataclass(frozen=True)
class Fitted:
    """A figure at its true size."""

    points: dict[str, complex]
    variables: dict[str, float]


class System:
    """The atoms of a set of forms. Their order is lengths, directions, variables, 1, functions.

    A direction's value is how far it has turned from the drawing; the rest joins the constant.
    """

    def __init__(self, forms: Sequence[Form], drawn: Mapping[str, complex]) -> None:
        edges: dict[tuple[str, str], None] = {}
        names: dict[str, None] = {}
        functions: dict[Function, None] = {}
        for atom in (atom for form in forms for atom in form.atoms()):
            if isinstance(atom, Variable):
                names[atom.name] = None
            elif isinstance(atom, Function):
                functions[atom] = None
            elif isinstance(atom, Length | Direction):
                edges[atom.a, atom.b] = None
        self.points = list(dict.fromkeys(name for edge in edges for name in edge))
        self.variables, self.edges = list(names), len(edges)
        atoms: list[Atom | None] = [Length(*edge) for edge in edges]
        atoms += [*(Direction(*edge) for edge in edges), *map(Variable, names), None, *functions]
        self.column = {atom: index for index, atom in enumerate(atoms)}
        self.one = self.column[None]
        self._headings = np.degrees(np.angle([drawn[b] - drawn[a] for a, b in edges]))
        self._functions = [(SLOPES[f.op], self.matrix(f.args)) for f in functions]
        self.curved = np.zeros(len(atoms), bool)  # the atoms that are inside some function
        for _, args in self._functions:
            self.curved |= args.any(axis=0)

        place = {name: index for index, name in enumerate(self.points)}
        self._ends = np.zeros((len(edges), len(place)))
        for row, (a, b) in enumerate(edges):
            self._ends[row, place[a]], self._ends[row, place[b]] = -1, 1
        start = np.array([drawn[name] for name in place], np.complex128)
        self.drawn = start / (np.abs(self._ends @ start).max(initial=0) or 1)
        self._unturn = np.conj(self._ends @ self.drawn)
        self.scale_column = 2 * len(place)
        self._slopes = np.zeros((len(atoms), self.scale_column + 1 + len(names)))
        self._slopes[2 * len(edges) : self.one, self.scale_column + 1 :] = np.eye(len(names))

    def matrix(self, forms: Sequence[Form]) -> Array:
        """One row a form, so that `matrix @ sample.values` gives their values."""
        matrix = np.zeros((len(forms), len(self.column)))
        for row, form in zip(matrix, forms, strict=True):
            row[self.one] = float(form.constant)
            for atom, factor in form.terms.items():
                row[self.column[atom]] = float(factor)
        matrix[:, self.one] += matrix[:, self.edges : 2 * self.edges] @ self._headings
        return matrix

    def named(self, state: State) -> Fitted:
        points = zip(self.points, (state.points * state.scale).tolist(), strict=True)
        variables = zip(self.variables, state.variables.tolist(), strict=True)
        return Fitted(dict(points), dict(variables))

    def sample(self, state: State) -> Sample | None:
        """None where a function has no value, as for the root of a negative number."""
        count, cut = self.edges, self.scale_column
        vectors = self._ends @ state.points
        pull = self._ends / vectors.conj()[:, None]
        strain = np.concatenate((pull, 1j * pull)).view(np.float64)
        lengths = np.abs(vectors) * state.scale
        values, slopes = np.zeros(len(self._slopes)), self._slopes.copy()
        values[:count] = slopes[:count, cut] = lengths
        values[count : 2 * count] = np.angle(vectors * self._unturn) / RADIAN
        values[2 * count : self.one] = state.variables
        values[self.one] = 1
        slopes[:count, :cut] = strain[:count] * lengths[:, None]
        slopes[count : 2 * count, :cut] = strain[count:] / RADIAN
        for index, (function, args) in enumerate(self._functions, self.one + 1):
            try:
                values[index], *partials = function(*(args @ values).tolist())
            except (ArithmeticError, ValueError):
                return None
            slopes[index] = partials @ args @ slopes
        return Sample(values, slopes, strain)
