"""One form for expressions that differ only in order, grouping and arithmetic on numbers."""

import math
from fractions import Fraction
from functools import reduce

from mwp_core.errors import InputError
from mwp_core.expression import Expr, call, number
from mwp_core.printing import prefix

MAX_TERMS = 2000  # of a product multiplied out
LARGEST_SQUARE_SOUGHT = 1000  # trial division stops here

_Monomial = frozenset[tuple[Expr, int]]
_Polynomial = dict[_Monomial, Fraction]
_ONE: _Monomial = frozenset()


def canonical(tree: Expr) -> Expr:
    """Multiply out, collect like terms, take squares out of roots, and sort.

    Quotients of sums are not cancelled, so some equal expressions keep different forms.

    >>> from mwp_core.parsing import parse
    >>> canonical(parse("(x + 1)^2 - 1 + sqrt(12)")) == canonical(parse("2√3 + x(2 + x)"))
    True
    """
    return _tree(_expand(tree))


def _expand(tree: Expr) -> _Polynomial:
    if tree.value is not None:
        return {_ONE: tree.value} if tree.value else {}
    parts = [_expand(arg) for arg in tree.args]
    match tree.op:
        case "+":
            return _add(*parts)
        case "-":
            return _add(parts[0], {term: -factor for term, factor in parts[1].items()})
        case "neg":
            return {term: -factor for term, factor in parts[0].items()}
        case "*":
            return _multiply(*parts)
        case "/":
            return _multiply(parts[0], _power(parts[1], -1))
    args = [_tree(part) for part in parts]
    constant = args[-1].value if args else None
    if tree.op == "^" and constant is not None and constant.denominator == 1:
        if abs(constant) > MAX_TERMS:
            raise InputError("an exponent is too large to multiply out")
        return _power(parts[0], int(constant))
    if tree.op == "sqrt" and constant is not None and constant >= 0:
        outside, inside = split_root(constant.numerator * constant.denominator)
        return _surd(Fraction(outside, constant.denominator), inside, {})
    return {frozenset({(Expr(tree.op, tuple(args), tree.name), 1)}): Fraction(1)}


def split_root(square: int) -> tuple[int, int]:
    """(a, b) with a√b = √square and b as small as can be found."""
    if math.isqrt(square) ** 2 == square:
        return math.isqrt(square), 1
    outside = 1
    for factor in range(2, min(math.isqrt(square), LARGEST_SQUARE_SOUGHT) + 1):
        while square % (factor * factor) == 0:
            outside, square = outside * factor, square // (factor * factor)
    return outside, square


def _surd(factor: Fraction, inside: int, powers: dict[Expr, int]) -> _Polynomial:
    root = {call("sqrt", inside): 1} if inside > 1 else {}
    term = frozenset(item for item in (powers | root).items() if item[1])
    return {term: factor} if factor else {}


def _term(factor: Fraction, items: list[tuple[Expr, int]]) -> _Polynomial:
    """One product, with its roots of whole numbers merged into one."""
    powers: dict[Expr, int] = {}
    square = 1
    for base, power in items:
        radicand = base.args[0].value if base.op == "sqrt" else None
        if radicand is not None and radicand > 0:
            factor *= radicand ** (power // 2)
            square *= int(radicand) ** (power % 2)
        else:
            powers[base] = powers.get(base, 0) + power
    outside, inside = split_root(square)
    return _surd(factor * outside, inside, powers)


def _add(*polynomials: _Polynomial) -> _Polynomial:
    total: _Polynomial = {}
    for polynomial in polynomials:
        for term, factor in polynomial.items():
            total[term] = total.get(term, 0) + factor
    return {term: factor for term, factor in total.items() if factor}


def _multiply(left: _Polynomial, right: _Polynomial) -> _Polynomial:
    if len(left) * len(right) > MAX_TERMS:
        raise InputError(f"the expression multiplies out to more than {MAX_TERMS} terms")
    return _add(*(_term(p * q, [*a, *b]) for a, p in left.items() for b, q in right.items()))


def _power(base: _Polynomial, exponent: int) -> _Polynomial:
    if len(base) == 1:
        [(term, factor)] = base.items()
        return _term(factor**exponent, [(part, power * exponent) for part, power in term])
    if exponent >= 0:
        return reduce(_multiply, [base] * exponent, {_ONE: Fraction(1)})
    if not base:
        raise InputError("an expression divides by zero")
    return {frozenset({(_tree(base), exponent)}): Fraction(1)}


def _tree(polynomial: _Polynomial) -> Expr:
    def order(term: _Monomial) -> tuple[int, list[tuple[list[str], int]]]:
        degree = sum(power for base, power in term if not base.is_constant)
        return -degree, sorted((prefix(base), power) for base, power in term)

    total = None
    for term in sorted(polynomial, key=order):
        factor = polynomial[term]
        top = factor.numerator if total is None else abs(factor.numerator)
        items = sorted(term, key=lambda item: (item[0].op != "sqrt", prefix(item[0])))
        above = [base if power == 1 else base**power for base, power in items if power > 0]
        below = [base if power == -1 else base**-power for base, power in items if power < 0]
        if not term and total is None:
            total = number(factor)
            continue
        above = [number(abs(top))] * (abs(top) != 1 or not above) + above
        piece = reduce(Expr.__mul__, above[1:], -above[0] if top < 0 else above[0])
        below = [number(factor.denominator)] * (factor.denominator > 1) + below
        piece = reduce(Expr.__truediv__, below, piece)
        total = piece if total is None else total + piece if factor > 0 else total - piece
    return total or number(0)
