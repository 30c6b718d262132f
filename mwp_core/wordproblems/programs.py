"""What a solver writes: equations and asked expressions, over a story's numbers.

Operands sit in numbered slots: the constants, the unknowns, then the story's quantities and facts.
"""

import math
import operator
from collections.abc import Callable, Sequence
from fractions import Fraction

from mwp_core.expression import Expr, number, symbol

Program = tuple[Expr, ...]  # each statement is an equation ("="), or something that is asked

PI = Fraction("3.14")  # as school problems take it
CONSTANTS = (*map(Fraction, (1, 2, 3, 4, 10, 100)), PI)
UNKNOWNS = ("x", "y", "z")
FIRST_QUANTITY = len(CONSTANTS) + len(UNKNOWNS)
MAX_STEPS = 14
MAX_POWER = 12
MAX_BITS = 400  # of a value: past this, a program is nonsense and only costs time


def _power(base: Fraction, exponent: Fraction) -> Fraction:
    if exponent.denominator != 1 or abs(exponent) > MAX_POWER:
        raise ArithmeticError("not a small whole power")
    return base ** int(exponent)


def _on_integers(function: Callable[[int, int], int]) -> Callable[[Fraction, Fraction], Fraction]:
    def applied(a: Fraction, b: Fraction) -> Fraction:
        if a.denominator != 1 or b.denominator != 1:
            raise ArithmeticError("not whole numbers")
        return Fraction(function(int(a), int(b)))

    return applied


ARITHMETIC: dict[str, Callable[[Fraction, Fraction], Fraction]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": _power,
    "floor": lambda a, b: Fraction(math.floor(a / b)),
    "ceil": lambda a, b: Fraction(math.ceil(a / b)),
    "mod": operator.mod,
    "gcd": _on_integers(math.gcd),
    "lcm": _on_integers(math.lcm),
}
COMMUTATIVE = ("+", "*", "gcd", "lcm", "=")


def operand(slot: int) -> Expr:
    if slot < len(CONSTANTS):
        return number(CONSTANTS[slot])
    unknown = slot < FIRST_QUANTITY
    return symbol(UNKNOWNS[slot - len(CONSTANTS)] if unknown else f"n{slot - FIRST_QUANTITY}")


def slot_values(values: Sequence[Fraction]) -> list[Fraction | None]:
    return [*CONSTANTS, *[None] * len(UNKNOWNS), *values]


def quantities_in(program: Program) -> set[int]:
    return {int(name[1:]) for part in program for name in part.symbols if name not in UNKNOWNS}


def filled(tree: Expr, values: Sequence[Fraction]) -> Expr:
    """With the story's numbers in place of their slots."""
    return tree.rewrite(lambda n: number(values[int(n.name[1:])]) if n.name[:1] == "n" else n)


def calculate(op: str, a: Fraction, b: Fraction) -> Fraction:
    """Raises ArithmeticError where there is no value."""
    value = ARITHMETIC[op](a, b)
    if value.numerator.bit_length() + value.denominator.bit_length() > MAX_BITS:
        raise OverflowError
    return value


def value_of(tree: Expr) -> Fraction:
    """The exact value of a tree of numbers. Raises ArithmeticError where there is none.

    >>> value_of(Expr("ceil", (number(100), number(30))))
    Fraction(4, 1)
    """
    if tree.value is not None:
        return tree.value
    if tree.op == "neg":
        return -value_of(tree.args[0])
    if tree.op not in ARITHMETIC:
        raise ArithmeticError(f"{tree.name or tree.op} has no value")
    return calculate(tree.op, *map(value_of, tree.args))
