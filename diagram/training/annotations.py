"""A picture with what the networks should find in it."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]
Lettering = tuple[NDArray[np.uint8], str]  # a label's crop and its spelling


# The data sets' names for marks, and for how many strokes one has.
MARKS = {"perpendicular": "right", "bar": "tick", "angle": "arc", "parallel": "parallel"}
MARKS |= {"head": "leader", "head_len": "dimension"}
COUNTS = {"double": 2, "triple": 3, "quad": 4, "quadruple": 4, "penta": 4, "quintuple": 4}


def line_of(outline: Vector) -> Vector:
    """The ends of a line that is annotated as a thin rectangle."""
    a, b, c, d = outline[:4]
    wide = np.hypot(*(a - b)) > np.hypot(*(b - c))
    return np.asarray(np.array([a + d, b + c] if wide else [a + b, c + d]) / 2)


@dataclass(frozen=True)
class Symbol:
    """An annotated point, text or mark. `corners` holds its box's corners, or its outline."""

    kind: str
    corners: Vector
    role: str = "other"
    count: int = 1
    tail: Vector | None = None
    angle: Vector | None = None  # the three points of the angle that a text labels


@dataclass
class Annotated:
    """A picture with what the detector should find in it."""

    rgb: NDArray[np.uint8]
    symbols: list[Symbol] = field(default_factory=list)
    lines: list[Vector] = field(default_factory=list)
    curves: list[Vector] = field(default_factory=list)
