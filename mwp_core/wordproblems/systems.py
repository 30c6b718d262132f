"""Runs a program: exact arithmetic, or a set of equations with the roots that make sense."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any

from mwp_core import exact
from mwp_core.canonical import canonical
from mwp_core.errors import InputError
from mwp_core.expression import Expr, number
from mwp_core.wordproblems.programs import ARITHMETIC, value_of

MAX_DEGREE = 4  # of anything on the way to an equation


@dataclass(frozen=True)
class Outcome:
    """What is asked and each unknown, as numbers or, where irrational, as expressions."""

    asked: tuple[Expr, ...]
    unknowns: Mapping[str, Expr]

    @property
    def values(self) -> tuple[float, ...]:
        return tuple(value.evaluate() for value in self.asked)

    def scored(self, by_unknowns: bool) -> tuple[float, ...]:
        """The values, or every unknown's. In plain arithmetic these are the same."""
        return tuple(v.evaluate() for v in self.unknowns.values() if by_unknowns) or self.values


def run(statements: Sequence[Expr]) -> list[Outcome]:
    """Each real solution of a program whose numbers are filled in; none if an unknown is free.

    All equations but one must be linear once their fractions are cleared, and that one quadratic.
    The time is then bounded. With nothing asked, all the unknowns are.

    >>> from mwp_core.parsing import parse
    >>> run([Expr("=", (parse("12/(15 + x)"), parse("9/(15 - x)"))), parse("7x")])[0].values
    (15.0,)
    """
    sides = [s.args[0] - s.args[1] for s in statements if s.op == "="]
    names = sorted({name for side in sides for name in side.symbols})
    asked = [s for s in statements if s.op != "="] or [Expr("symbol", name=name) for name in names]
    outcomes: list[Outcome] = []
    if not asked:
        return outcomes
    with suppress(ArithmeticError):
        for solution in _solve(sides, tuple(names)) if sides else [{}]:
            with suppress(ArithmeticError, InputError):
                for side in sides:
                    _at(side, solution)  # raises where a root makes a denominator zero
                outcomes.append(Outcome(tuple(_at(tree, solution) for tree in asked), solution))
    return outcomes


def _at(tree: Expr, solution: Mapping[str, Expr]) -> Expr:
    tree = tree.rewrite(lambda node: solution.get(node.name, node)) if solution else tree
    if any(node.op == "sqrt" for node in tree.walk()):
        tree.evaluate()
        return canonical(tree)
    return number(value_of(tree))


@cache
def _field(names: tuple[str, ...]) -> Any:
    import sympy

    return sympy.field([sympy.Symbol(name) for name in names], sympy.QQ)[0]


def _solve(sides: list[Expr], names: tuple[str, ...]) -> list[dict[str, Expr]]:
    """Where all `sides` are zero."""
    from sympy.polys.matrices import DomainMatrix

    if not names:
        return []
    field = _field(names)

    def rational(tree: Expr) -> Any:
        if not tree.symbols:
            value = value_of(tree)
            return field(value.numerator) / value.denominator
        if tree.op == "symbol":
            return field.gens[names.index(tree.name)]
        if tree.op == "neg":
            return -rational(tree.args[0])
        if tree.op == "^" and (power := value_of(tree.args[1])) in range(MAX_DEGREE + 1):
            result = rational(tree.args[0]) ** int(power)
        elif tree.op in ("+", "-", "*", "/"):
            result = ARITHMETIC[tree.op](*map(rational, tree.args))
        else:
            raise ArithmeticError(f"{tree.op} of an unknown")
        if max(map(sum, [(0,), *result.numer, *result.denom])) > MAX_DEGREE:
            raise ArithmeticError("the degree is too high")
        return result

    tops, ring = [rational(side).numer for side in sides], field.ring
    curved = [top for top in tops if not top.is_linear]
    rows = [[top.coeff(gen) for gen in (*ring.gens, 1)] for top in tops if top.is_linear]
    matrix, pivots = DomainMatrix(rows, (len(rows), len(names) + 1), field.domain).rref()
    free = [gen for n, gen in enumerate(ring.gens) if n not in pivots]
    if len(names) in pivots or len(free) != len(curved) or len(curved) > 1:
        return []
    lines = list(ring.gens)  # each unknown in terms of the free one
    for place, row in zip(pivots, matrix.to_list(), strict=False):
        lines[place] -= sum(c * gen for c, gen in zip(row, (*ring.gens, ring.one), strict=True))

    def coefficients(polynomial: Any) -> list[Fraction]:
        found = [polynomial.coeff(free[0] ** n) if free else 0 for n in (1, 2)]
        return [
            Fraction(int(c.numerator), int(c.denominator)) for c in (polynomial.coeff(1), *found)
        ]

    roots: list[exact.Number] = [0]
    if curved:
        if not (last := curved[0].compose(list(zip(ring.gens, lines, strict=True)))).is_quadratic:
            return []
        c, b, a = coefficients(last)
        gaps = {sign * exact.root(b * b - 4 * a * c) for sign in (-1, 1) if b * b >= 4 * a * c}
        roots = sorted((exact.divide(gap - b, 2 * a) for gap in gaps), key=float) if a else [-c / b]
    parts = dict(zip(names, map(coefficients, lines), strict=True))
    return [{name: exact.tree(c + b * root) for name, (c, b, _) in parts.items()} for root in roots]
