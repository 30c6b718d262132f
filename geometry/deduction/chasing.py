"""Names the theorems that a sum over directions has silently used, as a teacher would cite them.

What is left of a step, once its angle equations are taken off, flows round cycles of vertices and
lines. Each cycle is a polygon or a transversal, and what remains after them is straight angles.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from diagram import plane
from geometry.deduction.figure import Figure
from geometry.deduction.meaning import Deductive
from geometry.deduction.statements import angle
from geometry.fit.forms import Direction, Form
from geometry.vocabulary import equals
from mwp_core.expression import Expr, number

SLIGHT = 1e-6
# By whether each angle opens towards the other's vertex, and whether they are on one side.
_TRANSVERSAL = {
    (2, False): "alternate interior angles", (2, True): "co-interior angles",
    (1, True): "corresponding angles", (1, False): "angles at parallel lines",
    (0, False): "alternate exterior angles", (0, True): "co-exterior angles",
}  # fmt: skip

Line = tuple[str, ...]
Weights = defaultdict[object, float]


class Rays(Deductive):
    """Keeps the vertex of each angle, which a direction forgets."""

    def direction(self, a: str, b: str) -> Form:
        return Form({Direction(a, b): 1})


class _Ray(NamedTuple):
    vertex: str
    line: Line
    forward: bool

    @property
    def opposite(self) -> "_Ray":
        return self._replace(forward=not self.forward)


class Chase:
    """`read` gives a claim's forms with rays for directions."""

    def __init__(self, figure: Figure, read: Callable[[Expr], list[Form]]) -> None:
        self._figure, self._read = figure, read
        self._ends: dict[_Ray, str] = {}
        self._left: defaultdict[_Ray, float] = defaultdict(float)
        self._family: dict[Line, Line] = {}

    def theorems(self, claim: Expr, uses: Sequence[Expr]) -> list[tuple[str, Expr]] | None:
        """The named identities by which the claim follows. None if they cannot all be named."""
        if len(forms := self._read(claim)) != 1:
            return None
        target, rows = self._at_vertices(forms[0]), []
        for form in (form for use in uses for form in self._read(use)):
            row = self._at_vertices(form)
            if row is not None:
                rows.append(row)
            elif len(lines := {self._ray(*atom[:2]).line for atom in form.terms}) == 2:
                one, other = map(self._root, lines)
                self._family.update({one: other} if one != other else {})
        if target is None or not self._take_off(target, rows):
            return None
        found: list[tuple[str, Expr]] = []
        while cycle := self._cycle():
            if (named := self._polygon(cycle) or self._transversal(cycle)) is None or found[8:]:
                return None
            self._subtract(named[1], cycle[0])
            found.append(named)
        return [*found, *self._straight_angles()]

    @property
    def adds_angles(self) -> bool:
        """Whether the step has several angles at one point."""
        return max(Counter(ray.vertex for ray in self._left).values(), default=0) > 2

    def _root(self, line: Line) -> Line:
        return self._root(self._family[line]) if line in self._family else line

    def _ray(self, a: str, b: str) -> _Ray:
        figure = self._figure
        on = np.flatnonzero(figure.side[figure.index[a], figure.index[b]] == 0)
        line = tuple(figure.names[index] for index in on)
        way = (figure.at[b] - figure.at[a]) / (figure.at[line[-1]] - figure.at[line[0]])
        self._ends.setdefault(ray := _Ray(a, line, way.real > 0), b)
        return ray

    def _at_vertices(self, form: Form) -> Weights | None:
        """A form over rays, if it is about angles at points. None if it only relates two lines."""
        row: Weights = defaultdict(float)
        balance: defaultdict[str, float] = defaultdict(float)
        for atom, factor in form.terms.items():
            row[self._ray(*atom[:2]) if isinstance(atom, Direction) else atom] += float(factor)
            balance[atom.a if isinstance(atom, Direction) else ""] += float(factor)
        rays = [ray for ray in row if isinstance(ray, _Ray)]
        if len({ray.line for ray in rays}) == 1 and len(rays) == len(row):
            return None
        if all(abs(total) < SLIGHT for vertex, total in balance.items() if vertex):
            return row
        shared = set(rays[0].line) & set(rays[-1].line)
        if len(row) != 2 or not shared:
            return None
        vertex = min(shared)
        ends = [self._ends[ray] if ray.vertex == vertex else ray.vertex for ray in rays]
        return defaultdict(
            float, {self._ray(vertex, e): row[r] for e, r in zip(ends, rays, strict=True)}
        )

    def _take_off(self, target: Weights, rows: list[Weights]) -> bool:
        def key(item: object) -> object:
            return self._root(item.line) if isinstance(item, _Ray) else item

        place = {k: i for i, k in enumerate({key(i): 0 for row in (target, *rows) for i in row})}
        matrix = np.zeros((len(place), len(rows) + 1))
        for column, row in enumerate((target, *rows)):
            for item, factor in row.items():
                matrix[place[key(item)], column] += factor
        weights = np.append(1, -np.linalg.lstsq(matrix[:, 1:], matrix[:, 0])[0])
        for weight, row in zip(weights, (target, *rows), strict=True):
            for ray in (item for item in row if isinstance(item, _Ray)):
                self._left[ray] += weight * row[ray]
        return bool(np.abs(matrix @ weights).max(initial=0) < SLIGHT)

    def _flow(self, ray: _Ray) -> float:
        return self._left.get(ray, 0) + self._left.get(ray.opposite, 0)

    def _cycle(self) -> list[_Ray]:
        """The shortest, as the ray that leaves each vertex and the ray that reaches the next."""
        rays = sorted(self._left, key=lambda ray: -abs(self._left[ray]))
        rays = [ray for i, ray in enumerate(rays) if ray.opposite not in rays[:i]]
        hops = [
            (out, back)
            for out in rays
            for back in rays
            if self._flow(out) > SLIGHT > -SLIGHT > self._flow(back)
            and self._root(out.line) == self._root(back.line)
        ]
        paths = [list(hop) for hop in sorted(hops, key=lambda hop: hop[0].line != hop[1].line)]
        for path in paths:
            if path[-1].vertex == path[0].vertex:
                return path
            seen = {ray.vertex for ray in path[1:]}
            onward = (h for h in hops if h[0].vertex == path[-1].vertex and h[1].vertex not in seen)
            paths += [[*path, *hop] for hop in onward] if len(paths) < 500 else []
        return []

    def _subtract(self, identity: Expr, ray: _Ray) -> None:
        row = self._at_vertices(self._read(identity)[0]) or defaultdict(float)
        weight = self._flow(ray) / (row.get(ray, 0) + row.get(ray.opposite, 0) or 1)
        for other in (item for item in row if isinstance(item, _Ray)):
            self._left[other] -= weight * row[other]

    def _way(self, ray: _Ray) -> complex:
        return self._figure.at[self._ends[ray]] - self._figure.at[ray.vertex]

    def _angle(self, one: _Ray, other: _Ray) -> Expr:
        return angle(self._ends[one], one.vertex, self._ends[other])

    def _polygon(self, cycle: list[_Ray]) -> tuple[str, Expr] | None:
        ring = [ray.vertex for ray in cycle[::2]]
        if any(out.line != back.line for out, back in zip(cycle[::2], cycle[1::2], strict=True)):
            return None
        inner = [(self._ray(v, a), self._ray(v, b)) for a, v, b in plane.round_triples(ring)]
        angles = [self._angle(*rays) for rays in inner]
        for corner, rays in enumerate(inner if len(ring) == 3 else ()):
            outer = [ray if ray in cycle else ray.opposite for ray in rays]
            if len(set(outer) & set(rays)) == 1:
                others = angles[corner - 1] + angles[corner - 2]
                return "exterior angle of a triangle", equals(self._angle(*outer), others)
        index, sides = self._figure.index, self._figure.side
        ways = [sides[index[a], index[v], index[b]] for a, v, b in plane.round_triples(ring)]
        usual = max(ways, key=ways.count)
        angles = [
            a if way == usual else number(360) - a for a, way in zip(angles, ways, strict=True)
        ]
        name = {3: "triangle", 4: "quadrilateral"}.get(len(ring), "polygon")
        return f"angle sum of a {name}", _total(angles, 180 * len(ring) - 360)

    def _transversal(self, cycle: list[_Ray]) -> tuple[str, Expr] | None:
        skews = (plane.skew(*map(self._way, hop)) for hop in (cycle[:2], cycle[2:4] or cycle))
        if len(cycle) != 4 or max(skews) > 45:  # lines that are tied by being perpendicular
            return None
        along, there, far, near = cycle if cycle[0].line == cycle[1].line else cycle[2:] + cycle[:2]
        at = self._figure.at
        across = at[there.vertex] - at[along.vertex]
        first, second, third, fourth = map(self._way, (along, there, near, far))
        name = _TRANSVERSAL[
            ((first / across).real > 0) + ((second / across).real < 0), (third / fourth).real > 0
        ]
        name = name if along.line == there.line else "angles with parallel sides"
        angles = self._angle(along, near), self._angle(there, far)
        alike = (first / second).real * (third / fourth).real > 0
        return name, equals(*angles) if alike else _total(angles, 180)

    def _straight_angles(self) -> Iterator[tuple[str, Expr]]:
        at = self._figure.at
        for vertex in dict.fromkeys(ray.vertex for ray in self._left):
            rays = [r for r, weight in self._left.items() if r.vertex == vertex and weight > SLIGHT]
            rays = [ray for ray in rays if ray.opposite in self._ends]
            while rays:
                ray = rays.pop()
                twin = next(
                    (r for r in rays if abs(self._left[r] - self._left[ray]) < SLIGHT), None
                )
                if twin:
                    rays.remove(twin)
                    pair = self._angle(ray, twin.opposite), self._angle(twin, ray.opposite)
                    yield "vertical angles", equals(*pair)
                    continue
                turns = {
                    other: plane.turn(at[self._ends[ray]] - at[vertex], at[end] - at[vertex])
                    for other, end in self._ends.items()
                    if other.vertex == vertex and other.line != ray.line and other in self._left
                }
                sides = [[r for r in turns if turns[r] * way > 0] for way in (1, -1)]
                inside = max(sides, key=len)
                fan = [ray, *sorted(inside, key=lambda r: abs(turns[r])), ray.opposite]
                angles = [self._angle(*pair) for pair in pairwise(fan)]
                yield "angles on a straight line", _total(angles, 180)


def _total(angles: Sequence[Expr], size: int) -> Expr:
    return equals(reduce(Expr.__add__, angles), number(size))
