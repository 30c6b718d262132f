"""Plane geometry on complex numbers. Angles are in degrees."""

import cmath
import math
from collections.abc import Iterable, Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")


def heading(vector: complex) -> float:
    return math.degrees(cmath.phase(vector))


def turn(start: complex, end: complex) -> float:
    """The signed angle from one direction to another, in (−180, 180]."""
    return heading(end * start.conjugate())


def sweep(start: complex, end: complex) -> float:
    """The angle from one direction to another with the angle rising, in [0, 360)."""
    return turn(start, end) % 360


def skew(u: complex, v: complex) -> float:
    """The angle between two lines, in [0, 90]."""
    return 90 - abs(90 - abs(turn(u, v)))


def unit(vector: complex) -> complex:
    return vector / (abs(vector) or 1)


def rotated(vector: complex, degrees: float) -> complex:
    return vector * cmath.rect(1, math.radians(degrees))


def along(point: complex, a: complex, b: complex) -> complex:
    """`point` in the frame of a segment: its distance along it from `a`, and across it."""
    return (point - a) * unit(b - a).conjugate()


def distance_to_segment(point: complex, a: complex, b: complex) -> float:
    local = along(point, a, b)
    return abs(local - min(max(local.real, 0), abs(b - a)))


def crossing(a: complex, b: complex, c: complex, d: complex) -> complex | None:
    """Where the lines ab and cd meet, if they do."""
    first, second = along(c, a, b).imag, along(d, a, b).imag
    return None if abs(first - second) < 1e-9 else c + (d - c) * first / (first - second)


def fit_circle(points: Sequence[complex] | NDArray[np.complexfloating]) -> tuple[complex, float]:
    """The centre and radius that fit the points best."""
    middle = complex(np.mean(points))
    z = np.asarray(points) - middle
    (x, y, rest), *_ = np.linalg.lstsq(np.c_[2 * z.real, 2 * z.imag, np.ones(len(z))], abs(z) ** 2)
    return middle + complex(x, y), math.sqrt(rest + x * x + y * y)


def signed_area(corners: Sequence[complex]) -> float:
    return sum((a.conjugate() * b).imag for a, b in round_pairs(corners)) / 2


def connected(rows: Iterable[Iterable[T]]) -> list[set[T]]:
    """The rows joined into groups wherever they share an item."""
    groups: list[set[T]] = []
    for row in map(set, rows):
        joined = [group for group in groups if group & row]
        groups = [group for group in groups if group not in joined] + [row.union(*joined)]
    return groups


def round_pairs(items: Sequence[T]) -> list[tuple[T, T]]:
    """Each item with the next, and the last with the first."""
    return list(zip(items, [*items[1:], *items[:1]], strict=True))


def round_triples(items: Sequence[T]) -> list[tuple[T, T, T]]:
    """Each item between its two neighbours."""
    return [(items[i - 1], item, items[(i + 1) % len(items)]) for i, item in enumerate(items)]
