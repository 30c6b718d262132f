"""Lines and circles in the plane of complex numbers, and where they meet."""

import cmath
from random import Random
from typing import NamedTuple

from diagram import plane


class Line(NamedTuple):
    """`way` is as long as the stretch that a free point is usually put on."""

    start: complex
    way: complex

    def nearest(self, point: complex) -> complex:
        return self.start + self.way * ((point - self.start) / self.way).real

    def anywhere(self, rng: Random) -> complex:
        return self.start + self.way * rng.uniform(*rng.choice(((0, 1), (0, 1), (-1, 2))))


class Circle(NamedTuple):
    centre: complex
    radius: float

    def nearest(self, point: complex) -> complex:
        return self.centre + self.radius * plane.unit(point - self.centre)

    def anywhere(self, rng: Random) -> complex:
        return self.centre + plane.rotated(self.radius, rng.uniform(0, 360))


Locus = Line | Circle


def through(a: complex, b: complex) -> Line:
    return Line(a, b - a)


def upright(point: complex, a: complex, b: complex) -> Line:
    return Line(point, 1j * (b - a))


def halfway(a: complex, b: complex) -> Line:
    return upright((a + b) / 2, a, b)


def bisector(a: complex, vertex: complex, b: complex) -> Line:
    return Line(vertex, (a - vertex) * cmath.sqrt((b - vertex) / (a - vertex)))


def about(centre: complex, point: complex) -> Circle:
    return Circle(centre, abs(point - centre))


def circumcircle(a: complex, b: complex, c: complex) -> Circle:
    return about(crossing(halfway(a, b), halfway(a, c)), a)


def in_ratio(a: complex, b: complex, ratio: float) -> Locus:
    """The points that are `ratio` times as far from a as from b."""
    if abs(ratio - 1) < 1e-9:
        return halfway(a, b)
    return about((a - ratio**2 * b) / (1 - ratio**2), (a + ratio * b) / (1 + ratio))


def crossing(one: Line, other: Line) -> complex:
    """Raises ZeroDivisionError for parallel lines."""
    return (
        one.start
        + one.way * ((other.start - one.start) / other.way).imag / (one.way / other.way).imag
    )


def meet(one: Locus, other: Locus) -> list[complex]:
    if isinstance(one, Line):
        return [crossing(one, other)] if isinstance(other, Line) else meet(other, one)
    if isinstance(other, Circle):
        gap = other.centre - one.centre
        share = (1 + (one.radius**2 - other.radius**2) / abs(gap) ** 2) / 2
        other = Line(one.centre + share * gap, 1j * gap)
    foot = other.nearest(one.centre)
    square = 1 - (abs(foot - one.centre) / one.radius) ** 2
    if square < 1e-12:
        return [foot] * (square > -1e-12)
    return [foot + way * square**0.5 * one.radius * plane.unit(other.way) for way in (1, -1)]
