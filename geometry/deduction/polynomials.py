"""Forms multiplied out, and which of the linear spaces each one lies in."""

from fractions import Fraction

from geometry.deduction.figure import LENGTH, LOG, SQUARE
from geometry.fit.forms import Atom, Form, Function, Length
from mwp_core.exact import Exact, Number, is_zero

MAX_DEGREE = 4  # of a power that is multiplied out

Monomial = frozenset[tuple[Atom, int]]
Polynomial = dict[Monomial, Number]
ONE: Monomial = frozenset()


def is_linear(form: Form) -> bool:
    return not any(isinstance(atom, Function) for atom in form.terms)


def merged(first: Monomial, second: Monomial, way: int = 1) -> Monomial:
    powers = dict(first)
    for atom, exponent in second:
        powers[atom] = powers.get(atom, 0) + way * exponent
    return frozenset(item for item in powers.items() if item[1])


def _sum_of_products(*pairs: tuple[Polynomial, Polynomial]) -> Polynomial:
    total: Polynomial = {}
    for first, second in pairs:
        for one, factor in first.items():
            for other, by in second.items():
                term = merged(one, other) if one and other else one or other
                total[term] = total.get(term, 0) + factor * by
    return {term: factor for term, factor in total.items() if not is_zero(factor)}


def times(first: Polynomial, second: Polynomial) -> Polynomial:
    return _sum_of_products((first, second))


def fraction(form: Form) -> tuple[Polynomial, Polynomial]:
    """A numerator and a denominator. A root or a sine counts as an atom."""
    top: Polynomial = {ONE: form.constant} if form.constant else {}
    bottom: Polynomial = {ONE: 1}
    for atom, factor in form.terms.items():
        above, below = _fraction_of(atom)
        above = {term: by * factor for term, by in above.items()}
        top = _sum_of_products((top, below), (above, bottom))
        bottom = times(bottom, below)
    return top, bottom


def _fraction_of(atom: Atom) -> tuple[Polynomial, Polynomial]:
    if isinstance(atom, Function) and atom.op in ("*", "/"):
        (a, b), (c, d) = map(fraction, atom.args)
        return (times(a, c), times(b, d)) if atom.op == "*" else (times(a, d), times(b, c))
    if isinstance(atom, Function) and atom.op == "^" and not atom.args[1].terms:
        degree = atom.args[1].constant
        if isinstance(degree, int) and 0 < degree <= MAX_DEGREE:
            top, bottom = base = fraction(atom.args[0])
            for _ in range(degree - 1):
                top, bottom = times(top, base[0]), times(bottom, base[1])
            return top, bottom
    return {frozenset({(atom, 1)}): 1}, {ONE: 1}


def of_lengths(polynomial: Polynomial) -> bool:
    return all(isinstance(atom, Length) for term in polynomial for atom, _ in term)


def linear_views(form: Form) -> list[tuple[int, Form]]:
    """The equation as a linear one in lengths, in their logarithms and in their squares.

    Constants are left out: the figure fixes them.
    """
    if is_linear(form):
        views, factors = [(LENGTH, form)], list(form.terms.values())
        simple = len(factors) == 1 or (len(factors) == 2 and not form.constant)
        if simple and all(isinstance(atom, Length) for atom in form.terms):
            ways = list(zip(form.terms, factors, (1, -1), strict=False))
            views.append((LOG, Form({atom: way for atom, _, way in ways})))
            views.append((SQUARE, Form({atom: way * _square(by) for atom, by, way in ways})))
        return views
    top, views = fraction(form)[0], []
    if of_lengths(top) and len(top) == 2:
        first, second = top
        views.append((LOG, Form(dict(merged(first, second, -1)))))
    if of_lengths(top) and all(len(term) < 2 and e == 2 for term in top for _, e in term):
        views.append((SQUARE, Form({atom: top[term] for term in top for atom, _ in term})))
    return views


def _square(factor: Number) -> Number:
    return Fraction(float(factor) ** 2) if isinstance(factor, Exact) else factor * factor
