"""Quantities as linear combinations of lengths, directions, variables and a few functions."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from mwp_core.canonical import EXACTLY
from mwp_core.errors import InputError
from mwp_core.exact import Number, divide
from mwp_core.expression import OPERATIONS

RADIAN = math.pi / 180


class Length(NamedTuple):
    a: str
    b: str
    kind: str = "length"


class Direction(NamedTuple):
    """In degrees. Its whole turns are fixed by the way that the segment is drawn."""

    a: str
    b: str
    kind: str = "direction"


class Variable(NamedTuple):
    name: str


class Swept(NamedTuple):
    """The signed area between a segment and the origin. A polygon's is the sum over its sides.

    Only the deduction uses this atom and the next two.
    """

    a: str
    b: str
    kind: str = "swept"


class Corner(NamedTuple):
    """In a rule, where no figure gives it a sign yet. A `rising` one may be reflex."""

    a: str
    vertex: str
    b: str
    rising: bool = False


class Area(NamedTuple):
    """Of a polygon in a rule."""

    ring: tuple[str, ...]


class Function(NamedTuple):
    op: str
    args: tuple["Form", ...]


Atom = Length | Direction | Variable | Swept | Corner | Area | Function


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


@dataclass(frozen=True, slots=True)
class Form:
    """Σ factor × atom + constant, with exact numbers."""

    terms: dict[Atom, Number]
    constant: Number = 0

    def __hash__(self) -> int:
        return hash(frozenset(self.terms))

    def __add__(self, other: "Form | Number") -> "Form":
        if not isinstance(other, Form):
            return Form(self.terms, self.constant + other)
        terms = dict(self.terms)
        for atom, factor in other.terms.items():
            if total := terms.pop(atom, 0) + factor:
                terms[atom] = total
        return Form(terms, self.constant + other.constant)

    def __sub__(self, other: "Form | Number") -> "Form":
        return self + other * -1

    def __rsub__(self, other: int) -> "Form":
        return self * -1 + other

    def __mul__(self, other: "Form | Number") -> "Form":
        if not isinstance(other, Form):
            terms = {atom: factor * other for atom, factor in self.terms.items() if other}
            return Form(terms, self.constant * other)
        if self.terms and other.terms:
            return Form({Function("*", (self, other)): 1})
        return self * other.constant if self.terms else other * self.constant

    def __truediv__(self, other: "Form | Number") -> "Form":
        if isinstance(other, Form) and other.terms:
            return Form({Function("/", (self, other)): 1})
        return self * divide(1, other.constant if isinstance(other, Form) else other)

    def atoms(self) -> Iterator[Atom]:
        """Every atom, with a function after those that it is applied to."""
        for atom in self.terms:
            for arg in atom.args if isinstance(atom, Function) else ():
                yield from arg.atoms()
            yield atom

    @staticmethod
    def of(op: str, *args: "Form") -> "Form":
        """One of the core's arithmetic operations, or "wedge", on forms."""
        if op in ("+", "-", "*", "/"):
            form: Form = OPERATIONS[op][1](*args)  # type: ignore[assignment]
            return form
        if op == "neg":
            return args[0] * -1
        if any(arg.terms for arg in args):
            if op not in SLOPES:
                raise InputError(f"{op} can only be taken of a number")
            return Form({Function(op, args): 1})
        try:  # in floats first, which refuse at once what is too large to work out
            float(OPERATIONS[op][1](*(float(arg.constant) for arg in args)))
        except (ArithmeticError, ValueError):
            raise InputError("an expression has no finite real value") from None
        return Form({}, EXACTLY[op](*(arg.constant for arg in args)))

    @staticmethod
    def total(forms: Iterable["Form"]) -> "Form":
        return sum(forms, Form({}))
