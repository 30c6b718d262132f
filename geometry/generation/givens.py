"""Chooses just enough of a figure's sizes to fix a goal."""

from collections.abc import Sequence

import numpy as np

from diagram import plane
from diagram.training.lettering import Rng, pick
from geometry.grounding import Grounded
from geometry.vocabulary import equals, length
from mwp_core.expression import Expr, call, number

Names = tuple[str, ...]  # two for a length, three for an angle


def quantity(names: Names) -> Expr:
    return length(*names) if len(names) == 2 else call("MeasureOf", call("Angle", *names))


def size(at: dict[str, complex], names: Names, scale: float = 1) -> float:
    a, b, *c = (at[name] for name in names)
    return abs(plane.turn(a - b, c[0] - b)) if c else abs(a - b) * scale


def enough(rng: Rng, grounded: Grounded, pool: Sequence[Names]) -> list[Names]:
    """One of the smallest sets in `pool` that fix the goal, with the facts that there are."""
    judge = grounded.judge([equals(quantity(names), number(1)) for names in pool])
    count = len(grounded.facts)
    with np.errstate(all="ignore"):
        sets = judge.fewest(range(count), range(count, count + len(pool)), judge.fit(range(count)))
    return [pool[index - count] for index in pick(rng, sets)] if sets else []
