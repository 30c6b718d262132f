"""When an answer is right, and the figures for a set of answers."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

TOLERANCE = 0.01  # relative
GUESS_CREDIT = 0.25  # what papers add for each unanswered problem with four choices


def is_right(value: float | None, reference: float | None, decimals: int = 1) -> bool:
    """Within 1% of the reference, or equal to it at its printed decimals (at least one).

    >>> is_right(0.3846, 0.38, decimals=2), is_right(22.6, 23, decimals=0)
    (True, False)
    """
    if value is None or reference is None or not math.isfinite(value):
        return False
    places = max(decimals, 1)
    close = abs(value - reference) <= TOLERANCE * abs(reference)
    return close or round(value, places) == round(reference, places)


@dataclass(frozen=True)
class Mark:
    """How one problem went, with the choices hidden and with them shown."""

    answered: bool
    right: bool
    chose: bool
    chose_right: bool


@dataclass(frozen=True)
class Score:
    """Percentages. `choice_with_guessing` is the figure that papers print."""

    problems: int
    completion: float
    precision: float | None
    choice: float
    choice_with_guessing: float


def tally(marks: Iterable[Mark]) -> Score:
    every = list(marks)
    count = len(every) or 1
    right, answered = sum(m.right for m in every), sum(m.answered for m in every)
    chosen, open_ = sum(m.chose_right for m in every), sum(not m.chose for m in every)
    return Score(
        problems=len(every),
        completion=100 * right / count,
        precision=100 * right / answered if answered else None,
        choice=100 * chosen / count,
        choice_with_guessing=100 * (chosen + GUESS_CREDIT * open_) / count,
    )
