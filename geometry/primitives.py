"""The few primitive quantities and relations that every predicate is defined by.

Each is a `Form`; a relation is a form that must be zero. An angle is always the difference of
two directions, with its sign and its whole turns taken from the drawing.
"""

from collections.abc import Sequence
from itertools import pairwise

from diagram import plane
from geometry.fit.forms import Direction, Form, Length
from geometry.scene import SAME_RAY, Circle, Scene
from mwp_core.errors import InputError
from mwp_core.exact import PI

CLEARLY_BENT = 165.0  # degrees: an angle drawn smaller than this may not open past 180


class Primitives:
    """Builds forms over one scene, and gathers the guards that they rely on."""

    def __init__(self, scene: Scene, unit: str | None) -> None:
        self.scene, self.unit = scene, unit
        self.guards: dict[tuple[str, ...], Form] = {}  # each must stay above zero

    def length(self, a: str, b: str) -> Form:
        return Form({Length(*self._edge(a, b)): 1})

    def direction(self, a: str, b: str) -> Form:
        return Form({Direction(*self._edge(a, b)): 1}, 0 if a < b else 180)

    def heading(self, direction: Direction) -> float:
        return plane.heading(self.scene.vector(direction.a, direction.b))

    def drawn(self, angle: Form) -> float:
        """The size of an angle as it is drawn."""
        directions = ((a, f) for a, f in angle.terms.items() if isinstance(a, Direction))
        return float(angle.constant) + sum(float(f) * self.heading(a) for a, f in directions)

    def level(self, angle: Form) -> Form:
        """The angle less the straight angles that it is drawn with."""
        return angle - 180 * round(self.drawn(angle) / 180)

    def _edge(self, a: str, b: str) -> tuple[str, str]:
        if a == b:
            raise InputError(f"a fact needs a line from {a} to itself")
        return (a, b) if a < b else (b, a)

    def sweep(self, a: str, vertex: str, b: str) -> Form:
        """The angle from one ray to another with the angle rising, drawn in [0, 360)."""
        form = self.direction(vertex, b) - self.direction(vertex, a)
        return form - 360 * int(self.drawn(form) // 360)

    def angle(self, a: str, vertex: str, b: str) -> Form:
        """The angle on the side on which it is drawn as less than a straight angle."""
        form = self.sweep(a, vertex, b)
        if (drawn := self.drawn(form)) > 180:
            a, b, form, drawn = b, a, 360 - form, 360 - drawn
        if drawn > SAME_RAY / 2:
            self.guards["open", a, vertex, b] = form
        if drawn < CLEARLY_BENT:
            self.guards["bent", a, vertex, b] = 180 - form
        return form

    def interior(self, ring: Sequence[str]) -> list[Form]:
        corners = zip(plane.round_triples(ring), self.scene.interior(ring), strict=True)
        return [self.angle(*c) if drawn <= 180 else 360 - self.angle(*c) for c, drawn in corners]

    def sides(self, ring: Sequence[str]) -> list[Form]:
        return [self.length(a, b) for a, b in plane.round_pairs(ring)]

    def parallel(self, first: Sequence[str], second: Sequence[str], offset: int = 0) -> Form:
        return self.level(self.direction(*second) - self.direction(*first) - offset)

    def perpendicular(self, first: Sequence[str], second: Sequence[str]) -> Form:
        return self.parallel(first, second, offset=90)

    def collinear(self, *names: str) -> list[Form]:
        """The points lie on one line, in their drawn order."""
        row = self.scene.in_order(names)
        return [self.parallel(one, other) for one, other in pairwise(pairwise(row))]

    def radius(self, circle: Circle) -> Form:
        return self.length(circle.centre, circle.rim)

    def on_circle(self, point: str, circle: Circle) -> Form:
        return self.length(circle.centre, point) - self.radius(circle)

    def arc(self, circle: Circle, a: str, b: str) -> Form:
        """The measure of the arc from a to b with the angle rising; from a to a is all of it."""
        if a == b:
            return Form({}, 360)
        form = self.sweep(a, circle.centre, b)
        if SAME_RAY / 2 < self.drawn(form) < 360 - SAME_RAY / 2:
            self.guards["open", a, circle.centre, b] = form
        return form

    def signed_area(self, ring: Sequence[str]) -> Form:
        """Positive if the ring runs with the angle rising."""
        origin, *others = ring
        return Form.total(
            Form.of(
                "wedge", self.length(origin, a), self.length(origin, b), self.sweep(a, origin, b)
            )
            for a, b in pairwise(others)
            if len({origin, a, b}) == 3
        )

    def area(self, ring: Sequence[str]) -> Form:
        return self.signed_area(ring) * (-1 if self.scene.area(ring) < 0 else 1)

    def sector(self, circle: Circle, a: str, b: str) -> Form:
        return self.radius(circle) * self.radius(circle) * self.arc(circle, a, b) * PI / 360

    def arc_length(self, circle: Circle, a: str, b: str) -> Form:
        return self.radius(circle) * self.arc(circle, a, b) * PI / 180

    def distance(self, point: str, a: str, b: str) -> Form:
        """From a point to a line, on the side on which it is drawn."""
        return self.area((a, b, point)) * 2 / self.length(a, b)

    def keep_orientation(self) -> None:
        """Guard the drawn order of the rays at each point and of the points on each circle."""
        scene = self.scene
        for vertex, rays in scene.rays.items():
            for a, b in plane.round_pairs(rays) if len(rays) > 1 else ():
                if plane.sweep(scene.vector(vertex, a), scene.vector(vertex, b)) < CLEARLY_BENT:
                    self.angle(a, vertex, b)
        for circle in scene.circles:
            for a, b in plane.round_pairs(scene.round(scene.at[circle.centre], circle.points)):
                self.arc(circle, a, b)
        for ring in scene.stated_polygons:
            self.interior(ring)
