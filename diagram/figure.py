"""What is found in a picture. Positions are complex numbers in the working picture's pixels."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Literal

from diagram import plane
from diagram.picture import Picture
from diagram.shading import Shading
from mwp_core.expression import Expr


@dataclass(frozen=True)
class Box:
    low: complex
    high: complex

    @property
    def centre(self) -> complex:
        return (self.low + self.high) / 2

    @property
    def size(self) -> complex:
        return self.high - self.low

    def distance(self, point: complex) -> float:
        """From the point to the nearest part of the box."""
        offset, half = point - self.centre, self.size / 2
        return abs(
            complex(max(abs(offset.real) - half.real, 0), max(abs(offset.imag) - half.imag, 0))
        )


@dataclass(frozen=True)
class Circle:
    """`points` go round with the angle rising; `arcs` are the drawn parts, if it is not whole."""

    centre: int
    radius: float
    points: tuple[int, ...]
    arcs: tuple[tuple[int, int], ...] = ()


@dataclass(frozen=True)
class Skeleton:
    """Points, and the lines and circles through them. Each line lists its points in order."""

    points: tuple[complex, ...]
    lines: tuple[tuple[int, ...], ...]
    circles: tuple[Circle, ...]

    @cached_property
    def rays(self) -> list[list[int]]:
        """Each point's neighbours along the lines, with the angle rising."""
        near: list[set[int]] = [set() for _ in self.points]
        for a, b in (pair for line in self.lines for pair in pairwise(line)):
            near[a].add(b)
            near[b].add(a)
        return [
            sorted(others, key=lambda other: plane.heading(self.points[other] - point))
            for point, others in zip(self.points, near, strict=True)
        ]

    def sweep(self, a: int, vertex: int, b: int) -> float:
        return plane.sweep(
            self.points[a] - self.points[vertex], self.points[b] - self.points[vertex]
        )


@dataclass(frozen=True)
class Target:
    """What a label or mark belongs to.

    An angle is (a, vertex, b) and an arc is (a, centre, b), from a to b with the angle rising.
    """

    kind: Literal["point", "line", "segment", "diameter", "angle", "arc", "region"]
    points: tuple[int, ...] = ()
    circle: int | None = None


@dataclass(frozen=True)
class Text:
    """One way to read a label. `cost` is −log of its chance; `subject` is the r of "r = 5"."""

    spelling: str
    role: str
    cost: float
    amount: Expr | None = None
    unit: str | None = None
    subject: str | None = None


@dataclass(frozen=True)
class Reading:
    """A text with its target. No target means that the label says nothing about the figure."""

    text: Text
    target: Target | None
    cost: float


@dataclass(frozen=True)
class Label:
    """`readings` are ranked, the likeliest first."""

    box: Box
    readings: tuple[Reading, ...]


@dataclass(frozen=True)
class Mark:
    """A right angle, or `count` ticks, arcs or arrowheads. `targets` are ranked, with costs."""

    kind: str
    count: int
    box: Box
    targets: tuple[tuple[Target | None, float], ...]


@dataclass(frozen=True)
class Figure:
    picture: Picture
    skeleton: Skeleton
    labels: tuple[Label, ...]
    marks: tuple[Mark, ...]
    shading: Shading | None
