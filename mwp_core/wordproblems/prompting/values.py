"""The values of a model's program, and all that it can do with them. Numbers are exact."""

import ast
import math
import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from mwp_core.errors import InputError
from mwp_core.expression import Expr, call, number, symbol
from mwp_core.wordproblems import systems

MAX_BITS = 4096  # of a number
MAX_ITEMS = 10_000  # in one value: the members of a list, or the characters of a text
MAX_NODES = 150  # of an expression with unknowns
MAX_UNKNOWNS = 8

Function = Callable[..., Any]
OPERATORS: dict[type, tuple[str, Function]] = {
    ast.Add: ("+", operator.add), ast.Sub: ("-", operator.sub), ast.Mult: ("*", operator.mul),
    ast.Div: ("/", operator.truediv), ast.FloorDiv: ("//", operator.floordiv),
    ast.Mod: ("%", operator.mod), ast.Pow: ("^", operator.pow),
}  # fmt: skip
COMPARISONS: dict[type, Function] = {
    ast.Eq: operator.eq, ast.NotEq: operator.ne, ast.Lt: operator.lt, ast.LtE: operator.le,
    ast.Gt: operator.gt, ast.GtE: operator.ge,
    ast.In: lambda a, b: a in b, ast.NotIn: lambda a, b: a not in b,
}  # fmt: skip


class ProgramError(InputError):
    """A model's program is refused or fails. The message can be shown to the model."""


def is_number(value: Any) -> bool:
    return isinstance(value, int | Fraction | float)


def weight(value: Any) -> int:
    """How much there is of a value. Raises ProgramError past the limits, without counting on."""
    total, waiting = 0, [value]
    while waiting:
        item = waiting.pop()
        total += 1 + len(item) if isinstance(item, str) else 1
        if isinstance(item, int | Fraction):
            bits = item.numerator.bit_length() + item.denominator.bit_length()
            total += bits // 64 if bits <= MAX_BITS else MAX_ITEMS
        elif isinstance(item, Expr):
            total += MAX_ITEMS // MAX_NODES
            waiting += item.args
        elif isinstance(item, list | tuple | dict):
            waiting += item.items() if isinstance(item, dict) else item
        elif isinstance(item, complex) or (isinstance(item, float) and not math.isfinite(item)):
            raise ProgramError("a number is not real and finite")
        if total > MAX_ITEMS:
            raise ProgramError("a value is too large")
    return total


def _term(value: Any) -> Expr:
    if not (isinstance(value, Expr) or is_number(value)):
        raise TypeError("an equation takes numbers and symbols")
    return value if isinstance(value, Expr) else number(Fraction(value))


def operate(kind: type, a: Any, b: Any) -> Any:
    sign, function = OPERATORS[kind]
    if isinstance(a, Expr) or isinstance(b, Expr):
        return call(sign, _term(a), _term(b))
    if not (is_number(a) and is_number(b)):
        lengths = [len(x) if isinstance(x, list | tuple | str) else abs(x) for x in (a, b)]
        if sign not in "+*" or (sign == "*" and math.prod(lengths) > MAX_ITEMS):
            raise ProgramError(f"{sign} cannot be done on these")
        return function(a, b)
    if sign == "^" and abs(b) * math.log2(1 + sum(map(abs, a.as_integer_ratio()))) > 2 * MAX_BITS:
        raise ProgramError("a power is too large")
    return exact(function(Fraction(a) if isinstance(a, int) else a, b))


def exact(value: Any) -> Any:
    """A whole number is an int, so that it can count and index."""
    whole = isinstance(value, Fraction | float) and math.isfinite(value) and value == int(value)
    return int(value) if whole else value


def equation(left: Any, right: Any = 0) -> Expr:
    return call("=", _term(left), _term(right))


def _symbols(names: str, **_: Any) -> Any:
    made = tuple(map(symbol, names.replace(",", " ").split()))
    return made if made[1:] else made[0]


def _solve(equations: Any, *unknowns: Any, **how: Any) -> Any:
    """Shaped as SymPy's results are."""
    several = isinstance(equations, list | tuple)
    stated = [_term(each) for each in (equations if several else [equations])]
    stated = [each if each.op == "=" else equation(each) for each in stated]
    if len({name for each in stated for name in each.symbols}) > MAX_UNKNOWNS:
        raise ProgramError(f"solve takes {MAX_UNKNOWNS} unknowns at most")
    solutions = [
        {symbol(n): exact(v.evaluate() if v.value is None else v.value) for n, v in found.items()}
        for found in (outcome.unknowns for outcome in systems.run(stated))
    ]
    if not solutions:
        raise ProgramError("solve found no solution; it takes linear equations and one quadratic")
    if how.get("dict"):
        return solutions
    if not several:
        return [value for solution in solutions for value in solution.values()]
    return solutions if solutions[1:] else solutions[0]


def _range(*ends: int) -> list[int]:
    if (members := range(*ends))[MAX_ITEMS:]:
        raise ProgramError("a range is too long")
    return list(members)


def _round(value: Any, places: int = 0) -> Any:
    return round(Fraction(value), max(min(places, 40), -40))


def _on_numbers(function: Function, most: float = math.inf) -> Function:
    """Some built-ins would take any time on a long text, or on many long numbers."""

    def checked(*values: Any) -> Any:
        if len(values) > 12 or not all(is_number(value) and value <= most for value in values):
            raise TypeError("this takes a few numbers, and not very large ones")
        return function(*values)

    return checked


def _sum(values: Any) -> Any:
    total: Any = 0
    for value in values:
        weight(total := operate(ast.Add, total, value))
    return total


NAMES: dict[str, Any] = {
    **{f.__name__: f for f in (len, min, max, sorted, list, tuple, all, any)},
    **{f.__name__: _on_numbers(f) for f in (abs, int, divmod, math.floor, math.ceil, math.sqrt)},
    **{f.__name__: _on_numbers(f) for f in (math.gcd, math.lcm, math.trunc, math.isqrt)},
    **{f.__name__: _on_numbers(f) for f in (math.log, math.log2, math.log10, math.exp, math.hypot)},
    **{f.__name__: _on_numbers(f) for f in (math.sin, math.cos, math.tan, math.radians)},
    "pow": lambda base, exponent: operate(ast.Pow, base, exponent),
    **{f.__name__: _on_numbers(f, 1000) for f in (math.factorial, math.comb, math.perm)},
    "float": _on_numbers(Fraction), "Fraction": _on_numbers(Fraction), "pi": math.pi,
    "Rational": _on_numbers(Fraction), "round": _on_numbers(_round), "range": _range, "sum": _sum,
    "Symbol": _symbols, "symbols": _symbols, "Eq": equation, "solve": _solve,
}  # fmt: skip
