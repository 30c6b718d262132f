"""A problem as the solver takes it: literals, and the drawing that they speak of."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import TYPE_CHECKING

from mwp_core.errors import InputError
from mwp_core.expression import Expr

if TYPE_CHECKING:
    from diagram.shading import Shading

MAX_POINTS = 100
MAX_LITERALS = 1000

Segment = tuple[str, str]


class NotShownError(InputError):
    """The literals are well formed, but speak of something that the figure does not single out."""


@dataclass(frozen=True)
class DrawnCircle:
    """`arcs` lists the drawn parts by their ends, with the angle rising; none means all of it."""

    radius: float
    arcs: tuple[Segment, ...] = ()


@dataclass(frozen=True)
class Drawing:
    """Where things are drawn. It gives order and orientation, never a measurement.

    `rough` positions were placed by hand, so a point may be well off a line that it is on.
    """

    points: Mapping[str, complex] = field(default_factory=dict)
    lines: tuple[Segment, ...] = ()
    circles: Mapping[Expr, DrawnCircle] = field(default_factory=dict)
    shading: "Shading | None" = None
    rough: bool = False


@dataclass(frozen=True)
class Format:
    """How the question wants its answer. Places are decimals; None leaves a value unrounded."""

    places: int | None = None
    angle_places: int | None = None
    unit: str | None = None
    exact: bool = False
    significant: int | None = None
    pi: Fraction | None = None  # the value to use for π


@dataclass(frozen=True)
class Problem:
    """`literals` holds the facts and each `Find`; `hints` may be assumed if a goal needs them."""

    literals: tuple[Expr, ...]
    drawing: Drawing = field(default_factory=Drawing)
    format: Format = field(default_factory=Format)
    hints: tuple[Expr, ...] = ()
    caveats: tuple[str, ...] = ()  # what was set aside or guessed in reading it

    def joined(self, question: "Problem") -> "Problem":
        """This problem with a question's literals added, to be answered in its format."""
        literals = self.literals + question.literals
        return replace(self, literals=literals, format=question.format, caveats=question.caveats)
