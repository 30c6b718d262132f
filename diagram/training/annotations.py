"""A picture with what the networks should find in it."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]
Lettering = tuple[NDArray[np.uint8], str]  # a label's crop and its spelling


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
