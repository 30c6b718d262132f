"""The drawn structure of a problem, and which part of it each term means."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations, pairwise
from statistics import median

from diagram import plane
from geometry.problem import Drawing, NotShownError, Segment
from geometry.vocabulary import POLYGONS, core, is_point, is_wildcard, letters
from geometry.wording import words
from mwp_core.errors import InputError
from mwp_core.expression import Expr, call

ON_LINE = 0.012  # of the figure's size: a point this near a stroke looks to be on it
SAME_RAY = 4.0  # degrees: rays nearer than this are drawn as one
ON_CIRCLE = 0.05  # of the radius

Corner = tuple[str, str, str]


@dataclass
class Circle:
    """`points` are those stated to lie on it, and `rim` is the one that carries the radius."""

    term: Expr
    centre: str
    points: list[str] = field(default_factory=list)
    radius: float = 0.0
    rim: str = ""
    arcs: tuple[Segment, ...] = ()


class Scene:
    """Answers questions about a drawing in which every point has a position."""

    def __init__(self, literals: Sequence[Expr], drawing: Drawing) -> None:
        self.literals, self.drawing = literals, drawing
        self.at = dict(drawing.points)
        xs, ys = (
            [z.real for z in self.at.values()] or [0],
            [z.imag for z in self.at.values()] or [0],
        )
        self.size = max(max(xs) - min(xs), max(ys) - min(ys)) or 1.0
        self.circles = self._circles()

    def vector(self, a: str, b: str) -> complex:
        return self.at[b] - self.at[a]

    def opening(self, a: str, vertex: str, b: str) -> float:
        """The drawn size of an angle, up to 180."""
        return abs(plane.turn(self.vector(vertex, a), self.vector(vertex, b)))

    def in_order(self, names: Iterable[str]) -> tuple[str, ...]:
        """Points of one line, from end to end."""
        names = sorted(set(names))
        a = max(names, key=lambda name: abs(self.vector(names[0], name)))
        return tuple(sorted(names, key=lambda name: abs(self.vector(a, name))))

    def round(self, centre: complex, names: Iterable[str]) -> list[str]:
        """Points in order of their direction from `centre`."""
        return sorted(names, key=lambda name: plane.heading(self.at[name] - centre))

    def looks_on(self, point: str, a: str, b: str) -> bool:
        gap = plane.distance_to_segment(self.at[point], self.at[a], self.at[b])
        return gap < ON_LINE * self.size

    def looks_on_circle(self, point: str, circle: Circle) -> bool:
        return (
            abs(abs(self.vector(circle.centre, point)) - circle.radius) < ON_CIRCLE * circle.radius
        )

    @cached_property
    def lines(self) -> list[tuple[str, ...]]:
        """Each drawn straight line, with the points that are stated or look to be on it."""
        groups = [set(ends) for ends in self.drawing.lines if set(ends) <= set(self.at)]
        for literal in self.literals:
            if literal.op == "PointLiesOnLine" and len(literal.args) == 2:
                groups.append({literal.args[0].name, *letters(literal.args[1])} & set(self.at))
            elif literal.op in POLYGONS and all(map(is_point, literal.args)) and literal.args[2:]:
                groups += map(set, plane.round_pairs(self.polygon(literal)))
        ordered = {self.in_order(group) for group in groups if len(group) > 1}
        merged: list[set[str]] = []
        for row in sorted(ordered, key=lambda row: (-abs(self.vector(row[0], row[-1])), row)):
            if any(set(row) <= other for other in merged):
                continue
            group = {*row, *(p for p in self.drawing.points if self.looks_on(p, row[0], row[-1]))}
            for other in list(merged):
                if len(group & other) > 1 and self._straight(group | other):
                    merged.remove(other)
                    group |= other
            merged.append(group)
        return [self.in_order(group) for group in merged]

    def _straight(self, names: set[str]) -> bool:
        a, *inner, b = self.in_order(names)
        gaps = (abs(plane.along(self.at[p], self.at[a], self.at[b]).imag) for p in inner)
        return max(gaps, default=0) < 3 * ON_LINE * self.size

    def line_through(self, a: str, b: str) -> tuple[str, ...]:
        return next((row for row in self.lines if a in row and b in row), (a, b))

    @cached_property
    def rays(self) -> dict[str, list[str]]:
        """For each point, its neighbour along each drawn ray, with the angle rising."""
        neighbours: dict[str, set[str]] = {name: set() for name in self.at}
        for row in self.lines:
            for a, b in pairwise(row):
                if abs(self.vector(a, b)) > ON_LINE * self.size:
                    neighbours[a].add(b)
                    neighbours[b].add(a)
        rays = {}
        for vertex, others in neighbours.items():
            ring = self.round(self.at[vertex], sorted(others))
            apart = [b for a, b in plane.round_pairs(ring) if self.opening(a, vertex, b) > SAME_RAY]
            rays[vertex] = apart or ring[:1]
        return rays

    def _circles(self) -> list[Circle]:
        circles = [
            Circle(term, term.args[0].name, radius=drawn.radius, arcs=drawn.arcs)
            for term, drawn in self.drawing.circles.items()
        ]
        terms = [
            node for literal in self.literals for node in literal.walk() if node.op == "Circle"
        ]
        for term in sorted(dict.fromkeys(terms), key=lambda term: -len(term.args)):
            if term.args and is_point(term.args[0]):
                alike = [c for c in circles if c.term.args[: len(term.args)] == term.args]
                circles += [] if alike else [Circle(term, term.args[0].name)]
        for literal in self.literals:
            if literal.op == "PointLiesOnCircle" and len(literal.args) == 2:
                point, term = letters(literal)[0], literal.args[1]
                alike = [c for c in circles if c.term.args[: len(term.args)] == term.args]
                if alike and point in self.at and point not in (*alike[0].points, alike[0].centre):
                    alike[0].points.append(point)
        for number, circle in enumerate(circles):
            reach = [abs(self.vector(circle.centre, point)) for point in circle.points]
            circle.radius = circle.radius or (median(reach) if reach else self.size / 2) or 1
            circle.rim = f"_rim{number}"
            self.at[circle.rim] = self.at[circle.centre] + plane.rotated(circle.radius, 37)
        return circles

    def point(self, term: Expr) -> str:
        name = term.args[0].name if term.op == "Point" and term.args else term.name
        if name not in self.at:
            raise InputError(f"{words(term)} is not a point of the figure")
        return name

    def points(self, term: Expr, *counts: int) -> tuple[str, ...]:
        names = tuple(map(self.point, term.args))
        if len(set(names)) != len(names) or (counts and len(names) not in counts):
            raise NotShownError(f"{words(term)} does not name a figure")
        return names

    def alias(self, term: Expr) -> Expr | None:
        """The line or angle that a label such as ℓ or ∠1 stands for."""
        for literal in self.literals:
            if literal.op == "Equals" and len(literal.args) == 2:
                sides = [s.args[0] if s.op == "MeasureOf" and s.args else s for s in literal.args]
                for name, meaning in (sides, sides[::-1]):
                    if name == term and core(meaning).op == term.op and core(meaning).args[1:]:
                        return meaning
        return None

    def line(self, term: Expr) -> Segment:
        if term.op == "Line" and len(term.args) == 1:
            term = self.alias(term) or term
            if len(term.args) == 1:
                raise NotShownError(f"the figure does not show which line is {words(term)}")
        if term.op != "Line":
            raise InputError(f"{words(term)} is not a line")
        a, b = self.points(term, 2)
        return a, b

    def angle(self, term: Expr) -> Corner:
        """An angle's three points. ∠B is a polygon's corner, or else the one angle drawn at B."""
        term = core(term)
        if term.op != "Angle":
            raise InputError(f"{words(term)} is not an angle")
        if len(term.args) == 1 and not is_point(term.args[0]):
            if meaning := self.alias(term):
                return self.angle(meaning)
            raise NotShownError(f"the figure does not show which angle is {words(term)}")
        names = self.points(term, 1, 3)
        if len(names) == 3:
            return names[0], names[1], names[2]
        vertex, rays = names[0], self.rays[names[0]]
        if len(rays) == 2:
            return rays[0], vertex, rays[1]
        stated = [c for p in self.stated_polygons for c in plane.round_triples(p) if c[1] == vertex]
        if stated and all(
            abs(self.opening(*c) - self.opening(*stated[0])) < SAME_RAY for c in stated
        ):
            return stated[0]
        for a, b in plane.round_pairs(rays):  # all its rays lie within one angle
            if plane.sweep(self.vector(vertex, a), self.vector(vertex, b)) > 180 + SAME_RAY:
                return b, vertex, a
        raise NotShownError(f"the figure does not show which angle at {vertex} is ∠{vertex}")

    def circle(self, term: Expr) -> Circle:
        term = core(term)
        if term.op not in ("Circle", "Semicircle"):
            raise InputError(f"{words(term)} is not a circle")
        named = () if is_wildcard(term) else term.args
        alike = [c for c in self.circles if c.term.args[: len(named)] == named]
        if len(alike) != 1:
            raise NotShownError(f"the figure has {len(alike)} circles that could be {words(term)}")
        return alike[0]

    def arc(self, term: Expr) -> tuple[Circle, str, str]:
        """An arc's circle and its ends, with the angle rising."""
        if is_wildcard(term):
            drawn = [(circle, *ends) for circle in self.circles for ends in circle.arcs]
            if len(drawn) != 1:
                raise NotShownError("the figure does not show just one arc; name it by its ends")
            return drawn[0]
        names = self.points(core(term), 2, 3)
        for own in (c for c in self.circles if len(names) == 3 and c.centre == names[0]):
            return own, names[2], names[1]  # FormalGeo's way: anticlockwise about its centre
        centred = [c for c in self.circles if len(names) == 3 and c.centre == names[1]]
        if centred and not any(set(names) <= set(c.points) for c in self.circles):
            names = names[::2]

        def fitness(circle: Circle) -> int:
            return sum(2 if p in circle.points else self.looks_on_circle(p, circle) for p in names)

        circle = max(centred or self.circles, key=fitness, default=None)
        if circle is None or circle.centre in names or (fitness(circle) < 2 and self.circles[1:]):
            raise NotShownError(f"the figure has no circle through {words(term)}")
        a, b = names[0], names[-1]
        first, *rest = (self.vector(circle.centre, name) for name in names)
        if len(names) == 3:
            rising = plane.sweep(first, rest[0]) < plane.sweep(first, rest[1])
        else:
            rising = (plane.sweep(first, rest[0]) <= 180) != (term.op == "Major")
        return (circle, a, b) if rising else (circle, b, a)

    def polygon(self, term: Expr) -> tuple[str, ...]:
        """A polygon's vertices, put in order if they are listed crosswise."""
        term = core(term)
        if term.op not in POLYGONS or len(term.args) < 3:
            raise InputError(f"{words(term)} is not a polygon")
        names = self.points(term)
        if POLYGONS[term.op] not in (None, len(names)):
            raise InputError(f"{words(term)} has the wrong number of vertices")
        if not self.crosses_itself(names):
            return names
        ring = self.round(sum(self.at[name] for name in names) / len(names), names)
        start = ring.index(names[0])
        return (*ring[start:], *ring[:start])

    def crosses_itself(self, names: Sequence[str]) -> bool:
        def straddles(one: Segment, other: Segment) -> bool:
            first, second = (plane.along(self.at[p], *map(self.at.__getitem__, one)) for p in other)
            return first.imag * second.imag < 0

        pairs = combinations(plane.round_pairs(names), 2)
        return any(not {*s} & {*t} and straddles(s, t) and straddles(t, s) for s, t in pairs)

    @cached_property
    def stated_polygons(self) -> list[tuple[str, ...]]:
        nodes = dict.fromkeys(n for f in self.literals for n in f.walk() if n.op in POLYGONS)
        return [self.polygon(n) for n in nodes if n.args[2:] and all(map(is_point, n.args))]

    def area(self, names: Sequence[str]) -> float:
        return plane.signed_area([self.at[name] for name in names])

    def interior(self, names: Sequence[str]) -> list[float]:
        """The drawn interior angles of a polygon."""
        way = 1 if self.area(names) > 0 else -1
        corners = plane.round_triples(names)
        return [way * plane.turn(self.vector(v, b), self.vector(v, a)) % 360 for a, v, b in corners]

    def is_dent(self, corner: Corner) -> bool:
        """Whether `corner` is a reflex corner of a polygon, with nothing else drawn at it."""
        a, vertex, b = corner
        if len(self.rays[vertex]) != 2 or any(c.centre == vertex for c in self.circles):
            return False
        ring = [vertex, self.rays[vertex][0]]
        while len(self.rays[ring[-1]]) == 2 and ring[-1] not in ring[:-1]:
            ring += [name for name in self.rays[ring[-1]] if name != ring[-2]][:1]
        # A question's angle in a picture is the smaller one, unless it names the polygon.
        closed = ring[-1] == vertex and self.drawing.rough
        rings = [ring[:-1]] if closed else self.stated_polygons
        outer = 360 - self.opening(a, vertex, b)
        inner = [self.interior(r)[r.index(vertex)] for r in rings if vertex in r]
        return outer > 180 + SAME_RAY and any(abs(angle - outer) < SAME_RAY for angle in inner)

    def tangencies(self, slack: float) -> list[Expr]:
        """Each drawn line that touches a circle to within `slack` degrees, as a literal."""
        found = []
        for circle in self.circles:
            for row in self.lines:
                direction = self.vector(row[0], row[-1])
                touching = [p for p in row if p in circle.points or self.looks_on_circle(p, circle)]
                tilts = [
                    90 - plane.skew(self.vector(circle.centre, p), direction) for p in touching
                ]
                foot = plane.along(self.at[circle.centre], self.at[row[0]], self.at[row[-1]])
                grazes = abs(abs(foot.imag) / circle.radius - 1) < ON_CIRCLE / 2
                if min(tilts, default=90) < slack or (grazes and 0 < foot.real < abs(direction)):
                    found.append(call("Tangent", call("Line", row[0], row[-1]), circle.term))
        return found
