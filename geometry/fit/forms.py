"""Quantities as linear combinations of lengths, directions, variables and a few functions."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from mwp_core.errors import InputError
from mwp_core.expression import OPERATIONS

RADIAN = math.pi / 180


class Length(NamedTuple):
    a: str
    b: str
    kind: str = "length"


class Direction(NamedTuple):
    """How many degrees the segment has turned from the way that it is drawn."""

    a: str
    b: str
    kind: str = "direction"


class Variable(NamedTuple):
    name: str


@dataclass(frozen=True, eq=False)
class Function:
    op: str
    args: tuple["Form", ...]


Atom = Length | Direction | Variable | Function


def _power(base: float, exponent: float) -> tuple[float, ...]:
    value = math.pow(base, exponent)
    return value, exponent * math.pow(base, exponent - 1), value * math.log(abs(base) or 1)


def _quotient(top: float, bottom: float) -> tuple[float, ...]:
    if abs(bottom) < 1e-12 * abs(top):
        raise ZeroDivisionError
    return top / bottom, 1 / bottom, -top / bottom / bottom


def _wedge(first: float, second: float, angle: float) -> tuple[float, ...]:
    sine, cosine = math.sin(angle * RADIAN) / 2, math.cos(angle * RADIAN) / 2
    return first * second * sine, second * sine, first * sine, first * second * cosine * RADIAN


# Each function's value, then its slope in each argument.
SLOPES: dict[str, Callable[..., tuple[float, ...]]] = {
    "*": lambda a, b: (a * b, b, a),
    "/": _quotient,
    "^": _power,
    "sqrt": lambda a: (math.sqrt(a), 0.5 / math.sqrt(a)),
    "sin": lambda a: (math.sin(a * RADIAN), math.cos(a * RADIAN) * RADIAN),
    "cos": lambda a: (math.cos(a * RADIAN), -math.sin(a * RADIAN) * RADIAN),
    "tan": lambda a: (OPERATIONS["tan"][1](a), RADIAN / math.cos(a * RADIAN) ** 2),
    "wedge": _wedge,
}


@dataclass(frozen=True, eq=False, slots=True)
class Form:
    """Σ factor × atom + constant."""

    terms: dict[Atom, float]
    constant: float = 0.0

    def __add__(self, other: "Form | float") -> "Form":
        if not isinstance(other, Form):
            return Form(self.terms, self.constant + other)
        terms = dict(self.terms)
        for atom, factor in other.terms.items():
            if total := terms.pop(atom, 0.0) + factor:
                terms[atom] = total
        return Form(terms, self.constant + other.constant)

    def __sub__(self, other: "Form | float") -> "Form":
        return self + other * -1.0

    def __rsub__(self, other: float) -> "Form":
        return self * -1.0 + other

    def __mul__(self, other: "Form | float") -> "Form":
        if not isinstance(other, Form):
            terms = {atom: factor * other for atom, factor in self.terms.items() if other}
            return Form(terms, self.constant * other)
        if self.terms and other.terms:
            return Form({Function("*", (self, other)): 1.0})
        return self * other.constant if self.terms else other * self.constant

    def __truediv__(self, other: "Form | float") -> "Form":
        if isinstance(other, Form) and other.terms:
            return Form({Function("/", (self, other)): 1.0})
        divisor = other.constant if isinstance(other, Form) else other
        if divisor == 0:
            raise InputError("an expression divides by zero")
        return self * (1 / divisor)

    @staticmethod
    def of(op: str, *args: "Form") -> "Form":
        """One of the core's arithmetic operations, or "wedge", on forms."""
        if op in ("+", "-", "*", "/"):
            form: Form = OPERATIONS[op][1](*args)  # type: ignore[assignment]
            return form
        if op == "neg":
            return args[0] * -1.0
        if any(arg.terms for arg in args):
            return Form({Function(op, args): 1.0})
        try:
            return Form({}, OPERATIONS[op][1](*(arg.constant for arg in args)))
        except (ArithmeticError, ValueError):
            raise InputError("an expression has no finite real value") from None

    @staticmethod
    def total(forms: Iterable["Form"]) -> "Form":
        return sum(forms, Form({}))
