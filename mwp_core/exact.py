"""Exact numbers: sums of rational multiples of roots, π, symbols and function values.

Arithmetic gives a plain `int` or `Fraction` wherever the result is rational.

>>> from mwp_core.printing import infix
>>> infix(tree(divide(6, root(3) - 1)), "unicode")
'3 + 3√3'
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, reduce
from typing import TypeAlias

from mwp_core.errors import InputError
from mwp_core.expression import Expr, call, number, symbol
from mwp_core.printing import prefix

MAX_TERMS = 2000  # of a product multiplied out
LARGEST_SQUARE_SOUGHT = 1000  # trial division stops here
CANCELLED = 1e-12  # relative to its terms: see `is_zero`

Rational: TypeAlias = int | Fraction


@dataclass(frozen=True)
class Base:
    """A factor that is not multiplied out, such as π, x, sin 37° or a sum in a denominator."""

    key: tuple[str, ...]
    tree: Expr = field(compare=False)
    op: str = field(compare=False)
    args: tuple[Number, ...] = field(compare=False)

    @cached_property
    def value(self) -> float:
        if self.op in ("sum", "parameter"):
            return float(self.args[0])
        return call(self.op, *(Fraction(float(arg)) for arg in self.args)).evaluate()


Monomial = tuple[int, frozenset[tuple[Base, int]]]  # √n, times powers
Terms = dict[Monomial, Rational]
_ONE: Monomial = (1, frozenset())


@dataclass(frozen=True, slots=True)
class Exact:
    """A number that is not rational, or an expression in symbols."""

    terms: Terms

    def __hash__(self) -> int:
        return hash(frozenset(self.terms.items()))

    def __add__(self, other: Number) -> Number:
        return total((self, other))

    __radd__ = __add__

    def __neg__(self) -> Exact:
        return Exact({term: -factor for term, factor in self.terms.items()})

    def __sub__(self, other: Number) -> Number:
        return self + -other

    def __rsub__(self, other: Number) -> Number:
        return -self + other

    def __mul__(self, other: Number) -> Number:
        if not isinstance(other, Exact):
            return _made({term: factor * other for term, factor in self.terms.items()})
        if len(self.terms) * len(other.terms) > MAX_TERMS:
            raise InputError(f"the expression multiplies out to more than {MAX_TERMS} terms")
        return total(
            _product(p * q, a, b) for a, p in self.terms.items() for b, q in other.terms.items()
        )

    __rmul__ = __mul__

    def __float__(self) -> float:
        return math.fsum(_sizes(self))


Number: TypeAlias = int | Fraction | Exact


def terms(value: Number) -> Terms:
    return value.terms if isinstance(value, Exact) else {_ONE: value} if value else {}


def _made(parts: Terms) -> Number:
    parts = {term: factor for term, factor in parts.items() if factor}
    return parts.get(_ONE, 0) if parts.keys() <= {_ONE} else Exact(parts)


def total(values: Iterable[Number]) -> Number:
    parts: Terms = {}
    for value in values:
        for term, factor in terms(value).items():
            parts[term] = parts.get(term, 0) + factor
    return _made(parts)


def _product(factor: Rational, first: Monomial, second: Monomial) -> Number:
    shared = math.gcd(first[0], second[0])
    powers = dict(first[1])
    for base, exponent in second[1]:
        powers[base] = powers.get(base, 0) + exponent
    unwrapped = []
    for base, exponent in powers.items():
        if base.op == "sqrt" and abs(exponent) > 1:
            unwrapped.append(power(base.args[0], int(exponent / 2)))
            powers[base] = exponent - 2 * int(exponent / 2)
        elif base.op == "sum" and exponent > 0:
            unwrapped.append(power(base.args[0], exponent))
            powers[base] = 0
    term = first[0] * second[0] // shared**2, frozenset(p for p in powers.items() if p[1])
    return product([_made({term: factor * shared}), *unwrapped])


def product(values: Iterable[Number]) -> Number:
    result: Number = 1
    for value in values:
        result = result * value
    return result


def opaque(op: str, *args: Number, name: str = "") -> Exact:
    """An operation that is left as it is."""
    node = tree(args[0]) if op == "sum" else Expr(op, tuple(map(tree, args)), name)
    return Exact({(1, frozenset({(Base(tuple(prefix(node)), node, op, args), 1)})): 1})


def parameter(name: str, sample: float) -> Exact:
    """A symbol that has the sign of `sample`, and stands for it where a float is needed."""
    base = Base((name,), symbol(name), "parameter", (Fraction(sample),))
    return Exact({(1, frozenset({(base, 1)})): 1})


def base_of(monomial: Monomial) -> Base | None:
    """The one factor that is all of a monomial."""
    if monomial[0] == 1 and len(monomial[1]) == 1:
        [(base, exponent)] = monomial[1]
        return base if exponent == 1 else None
    return None


def whole(value: Rational) -> Rational:
    """Integers are many times faster than fractions."""
    return value.numerator if value.denominator == 1 else value


def divide(top: Number, bottom: Number) -> Number:
    if not isinstance(bottom, Exact):
        if not bottom:
            raise InputError("an expression divides by zero")
        if not isinstance(top, Exact):
            return top * bottom if bottom in (1, -1) else whole(Fraction(top, bottom))
        return top * Fraction(1, bottom)
    (surd, powers), factor = next(iter(bottom.terms.items()))
    inverse = (surd, frozenset((base, -exponent) for base, exponent in powers))
    first = _product(Fraction(1, factor * surd), inverse, _ONE)
    if len(bottom.terms) == 1:
        return top * first
    for term, factor in terms(top).items():
        if (quotient := _made({term: factor}) * first) * bottom == top:
            return quotient
    if any(powers for _, powers in bottom.terms) or len(bottom.terms) > 4:
        return divide(top, opaque("sum", bottom))
    radicand = max(surd for surd, _ in bottom.terms)
    for surd, _ in bottom.terms:  # down to a factor that each radicand has whole or not at all
        radicand = math.gcd(radicand, surd) if math.gcd(radicand, surd) > 1 else radicand
    conjugate = _made({t: f if t[0] % radicand else -f for t, f in bottom.terms.items()})
    return divide(top * conjugate, bottom * conjugate)


def power(base: Number, exponent: Number) -> Number:
    if isinstance(exponent, Exact) or exponent.denominator not in (1, 2, 4):
        return 1 if base == 1 else opaque("^", base, exponent)
    if exponent.denominator > 1:
        return power(root(base), exponent * 2)
    if abs(exponent.numerator) > MAX_TERMS:
        raise InputError("an exponent is too large to multiply out")
    return product([base if exponent >= 0 else divide(1, base)] * abs(int(exponent)))


def root(square: Number) -> Number:
    """The square root, with what can come out of it taken out."""
    if not isinstance(square, Exact):
        if square <= 0:
            return square and opaque("sqrt", square)
        outside, inside = _split_root(square.numerator * square.denominator)
        return _made({(inside, frozenset()): whole(Fraction(outside, square.denominator))})
    (surd, powers), factor = next(iter(square.terms.items()))
    positive = all(
        b.op == "sqrt" or ((b.op == "parameter" or b.tree.is_constant) and b.value > 0)
        for b, _ in powers
    )
    even = all(exponent % 2 == 0 for _, exponent in powers)
    if len(square.terms) == surd == 1 and factor > 0 and positive and even:
        return root(factor) * Exact({(1, frozenset((b, e // 2) for b, e in powers)): 1})
    plain = square.terms.get(_ONE, 0)
    if plain > 0 and len(square.terms) == 2 and is_algebraic(square):
        rest = square - plain
        gap = root(plain * plain - rest * rest)
        if not isinstance(gap, Exact):
            larger, smaller = root(Fraction(plain + gap, 2)), root(Fraction(plain - gap, 2))
            return larger + smaller if float(rest) > 0 else larger - smaller
    common = math.gcd(*(factor.numerator for factor in square.terms.values()))
    outside = _split_root(common)[0]
    return outside * opaque("sqrt", divide(square, outside**2))


def _split_root(square: int) -> tuple[int, int]:
    """(a, b) with a√b = √square and b as small as can be found."""
    outside, factor = 1, 2
    while factor <= LARGEST_SQUARE_SOUGHT and factor * factor <= square:
        while square % (factor * factor) == 0:
            outside, square = outside * factor, square // (factor * factor)
        factor += 1
    rest = math.isqrt(square)
    return (outside * rest, 1) if rest * rest == square else (outside, square)


def is_algebraic(value: Number) -> bool:
    """Whether it is written with fractions and roots of whole numbers alone."""
    return not any(powers for _, powers in terms(value))


def is_zero(value: Number) -> bool:
    """Exact for fractions, their roots and π, which have one form each.

    Trigonometric values and nested roots have many, so there the terms must cancel to 12 digits.
    """
    if not isinstance(value, Exact):
        return not value
    if all(base.op == "pi" for _, powers in value.terms for base, _ in powers):
        return False
    sizes = _sizes(value)
    return abs(math.fsum(sizes)) <= CANCELLED * max(map(abs, sizes))


def _sizes(value: Exact) -> list[float]:
    return [
        float(factor) * math.sqrt(surd) * math.prod(base.value**e for base, e in powers)
        for (surd, powers), factor in value.terms.items()
    ]


def tree(value: Number) -> Expr:
    """As an expression, with its terms in a fixed order."""
    if not isinstance(value, Exact):
        return number(value)

    def factors(term: Monomial) -> list[tuple[Expr, int]]:
        items = [(base.tree, exponent) for base, exponent in term[1]]
        items.sort(key=lambda item: (item[0].op != "sqrt", bool(item[0].args), prefix(item[0])))
        return [(call("sqrt", term[0]), 1)] * (term[0] > 1) + items

    def order(term: Monomial) -> tuple[int, bool, list[tuple[list[str], int]]]:
        degree = sum(exponent for base, exponent in term[1] if not base.tree.is_constant)
        negative = not degree and value.terms[term] < 0
        return -degree, negative, sorted((prefix(base), e) for base, e in factors(term))

    result = None
    for term in sorted(value.terms, key=order):
        factor = value.terms[term]
        if term == _ONE and result is None:
            result = number(factor)
            continue
        top = factor.numerator if result is None else abs(factor.numerator)
        above = [base if e == 1 else base**e for base, e in factors(term) if e > 0]
        below = [base if e == -1 else base**-e for base, e in factors(term) if e < 0]
        if term == _ONE:
            piece = number(max(factor, -factor))
        else:
            above = [number(abs(top))] * (abs(top) != 1 or not above) + above
            piece = reduce(Expr.__mul__, above[1:], -above[0] if top < 0 else above[0])
            below = [number(factor.denominator)] * (factor.denominator > 1) + below
            piece = piece / reduce(Expr.__mul__, below) if below else piece
        result = piece if result is None else result + piece if factor > 0 else result - piece
    return result or number(0)


PI = opaque("pi")
