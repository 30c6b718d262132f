"""Exact solutions of equations, from SymPy in a process that can be stopped."""

import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from mwp_core import batch
from mwp_core.errors import InputError
from mwp_core.expression import PI, Expr, call, number, symbol
from mwp_core.parsing import excerpt, parse

Equation = tuple[Expr, Expr]
Solution = dict[str, Expr]


def parse_equation(text: str) -> Equation:
    """Read `left = right`."""
    sides = text.split("=")
    if len(sides) != 2:
        raise InputError(f"{excerpt(text)} needs exactly one equals sign")
    return parse(sides[0]), parse(sides[1])


def solve(equations: Sequence[Equation], seconds: float = 10) -> list[Solution]:
    """Every real solution. An unknown that is left free appears in the others' values.

    Raises TimeoutError after `seconds`, and InputError where the solution has no expression.

    >>> [s["x"].evaluate() for s in solve([parse_equation("x^2 + 6 = 5x")])]
    [2.0, 3.0]
    """
    [(_, outcome)] = batch.run(_solve, [tuple(equations)], seconds=seconds)
    if isinstance(outcome, batch.Failure):
        raise (TimeoutError if outcome.timed_out else InputError)(outcome.message)
    return outcome


def _solve(equations: Sequence[Equation]) -> list[Solution]:
    import sympy

    differences = [_to_sympy(left - right) for left, right in equations]
    names = sorted({name for equation in equations for side in equation for name in side.symbols})
    unknowns = [sympy.Symbol(name, real=True) for name in names]
    if all(sympy.expand(difference) == 0 for difference in differences):
        return [{}]
    try:
        solutions = sympy.solve(differences, unknowns, dict=True)
    except NotImplementedError:
        raise InputError("the equations have no solution in closed form") from None
    return [{str(k): _from_sympy(v) for k, v in solution.items()} for solution in solutions]


def _to_sympy(tree: Expr) -> Any:
    """Built from objects: SymPy would run any string that it were handed."""
    import sympy

    if tree.value is not None:
        return sympy.Rational(tree.value.numerator, tree.value.denominator)
    if tree.op == "symbol":
        return sympy.Symbol(tree.name, real=True)
    args = [_to_sympy(arg) for arg in tree.args]
    if tree.op in ("sin", "cos", "tan"):
        return getattr(sympy, tree.op)(args[0] * sympy.pi / 180)
    operations: dict[str, Callable[..., Any]] = {
        "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv,
        "^": operator.pow, "neg": operator.neg, "sqrt": sympy.sqrt, "pi": lambda: sympy.pi,
    }  # fmt: skip
    if tree.op not in operations:
        raise InputError(f"{tree.op} is not arithmetic")
    return operations[tree.op](*args)


def _from_sympy(value: Any) -> Expr:
    import sympy

    if value.is_Rational:
        return number(Fraction(int(value.p), int(value.q)))
    if value.is_Symbol:
        return symbol(value.name)
    if value is sympy.pi:
        return PI
    if value.is_Add or value.is_Mul:
        first, rest = map(_from_sympy, value.as_two_terms())
        return first + rest if value.is_Add else first * rest
    if value.is_Pow:
        base = _from_sympy(value.base)
        return call("sqrt", base) if value.exp == sympy.S.Half else base ** _from_sympy(value.exp)
    if value.func in (sympy.sin, sympy.cos, sympy.tan):
        return call(value.func.__name__, _from_sympy(value.args[0] * 180 / sympy.pi))
    raise InputError(f"the solution {value} cannot be written with arithmetic and roots")
