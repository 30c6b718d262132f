"""Recognises a computed number as a fraction, a root or a multiple of π."""

import math
from fractions import Fraction

import numpy as np

from mwp_core.canonical import canonical
from mwp_core.expression import PI, Expr, call, number

# A form is accepted only if a number picked at random would match one as simple this rarely.
FALSE_MATCH = 1e-3
SUM_DENOMINATOR = 12  # a + b√3 and the like are sought in multiples of up to twelfths
SUM_RANGE = 400  # and with the irrational part's numerator up to this
_IRRATIONALS = (PI, *(call("sqrt", n) for n in (2, 3, 5, 6)))


def recognise(value: float, error: float = 1e-13) -> Expr | None:
    """The simple closed form within the relative `error` of `value`, if there is one.

    This is evidence, not proof: it matches digits.

    >>> from mwp_core.printing import infix
    >>> [infix(recognise(x), "unicode") for x in (108**0.5, 2.5 * math.pi, 64 - 16 * math.pi)]
    ['6√3', '5π/2', '64 - 16π']
    >>> recognise(math.sin(1)) is None
    True
    """
    sign, size = (-1 if value < 0 else 1), abs(value)
    for unit in (number(1), PI, PI**-1):
        if (ratio := _fraction(size / unit.evaluate(), error)) is not None:
            return canonical(number(sign * ratio) * unit)
    for unit in (number(1), PI):
        if square := _fraction((size / unit.evaluate()) ** 2, 2 * error):
            return canonical(sign * call("sqrt", square) * unit)
    return _sum(value, error)


def _fraction(value: float, error: float) -> Fraction | None:
    if value == 0:
        return Fraction(0)
    slack = value * error
    largest = math.sqrt(FALSE_MATCH / 10 / slack)
    if largest < 1:
        whole = abs(value - round(value)) <= (slack if slack < FALSE_MATCH else 0)
        return Fraction(round(value)) if whole and value < 1e15 else None
    nearest = Fraction(value).limit_denominator(int(min(largest, 10**6)))
    return nearest if abs(nearest - value) <= slack else None


def _sum(value: float, error: float) -> Expr | None:
    counts = np.arange(-SUM_RANGE, SUM_RANGE + 1)
    denominators = np.arange(1, SUM_DENOMINATOR + 1)[:, None]
    slack = error * max(abs(value), 1) * denominators
    if 2 * slack.sum() * len(counts) * len(_IRRATIONALS) > FALSE_MATCH:
        return None
    for irrational in _IRRATIONALS:
        rest = value * denominators - counts * irrational.evaluate()
        for row, column in np.argwhere(np.abs(rest - rest.round()) < slack):
            whole, count = round(rest[row, column]), int(counts[column])
            return canonical((count * irrational + whole) / int(row + 1))
    return None
