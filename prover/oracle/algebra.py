"""A goal's hypotheses as polynomials over the terms that are not themselves polynomial."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from sympy import QQ
from sympy.polys.rings import ring

from prover.goals import Term
from prover.oracle.forms import ADD, CASTS, DIV, FIELDS, INV, MUL, NEG, POW, SUB, relation
from prover.oracle.values import constant

MAX_ATOMS = 16
MAX_DEGREE = 12
MAX_TERMS = 400
_RING, *_ATOMS = ring(f"a:{MAX_ATOMS}", QQ)

Poly = Any  # sympy's PolyElement


class TooLarge(ArithmeticError):
    """The oracle gives up on this goal."""


@dataclass(frozen=True)
class Quotient:
    """`bottom` lists the denominator's factors, some maybe more than once."""

    top: Poly
    bottom: tuple[Poly, ...] = ()

    def __add__(self, other: "Quotient") -> "Quotient":
        mine, theirs = list(self.bottom), []
        for factor in other.bottom:
            mine.remove(factor) if factor in mine else theirs.append(factor)
        top = self.top * product(theirs) + other.top * product(mine)
        return Quotient(top, (*self.bottom, *theirs))

    def __neg__(self) -> "Quotient":
        return Quotient(-self.top, self.bottom)

    def __mul__(self, other: "Quotient") -> "Quotient":
        if len(self.top) * len(other.top) > 20 * MAX_TERMS:
            raise TooLarge
        return Quotient(self.top * other.top, self.bottom + other.bottom)

    def inverse(self) -> "Quotient":
        if not self.top:
            return Quotient(self.top)
        scale, factors = factored(self.top)
        parts = tuple(factor for factor, power in factors for _ in range(power))
        return Quotient(product(self.bottom) / scale, parts)


@dataclass(frozen=True)
class Comparison:
    """`0 sign value`. `difference` is the value in Lean, with its divisions."""

    sign: str
    value: Quotient
    difference: str


def product(factors: Iterable[Poly]) -> Poly:
    result = _RING.one
    for factor in factors:
        if len(result := result * factor) > MAX_TERMS:
            raise TooLarge
    return result


def degree(poly: Poly) -> int:
    return max(map(sum, poly), default=0)


def used(*polys: Poly) -> list[int]:
    """The atoms that occur, by number."""
    return [n for n in range(MAX_ATOMS) if any(m[n] for poly in polys for m in poly)]


def factored(poly: Poly) -> tuple[Any, list[tuple[Poly, int]]]:
    if poly.is_ground:
        return poly.LC, []
    if degree(poly) == 1 or degree(poly) > MAX_DEGREE or len(poly) > 60:
        scale, rest = poly.primitive()
        return (scale, [(rest, 1)]) if rest.LC > 0 else (-scale, [(-rest, 1)])
    small = _RING.clone(symbols=tuple(_RING.symbols[n] for n in used(poly)))
    scale, factors = poly.set_ring(small).factor_list()
    return scale, [(factor.set_ring(_RING), power) for factor, power in factors]


class Algebra:
    """Polynomials in one type. Natural numbers are taken as integers."""

    def __init__(self, type_: str) -> None:
        self.type = "Int" if type_ == "Nat" else type_
        self.ring = _RING
        self.atoms: list[Term] = []

    def comparisons(self, statements: Sequence[Term]) -> list[Comparison]:
        """Those that compare numbers of this type and are not too large."""
        found = []
        for sign, left, right in filter(None, map(relation, statements)):
            if Algebra(left.type).type == self.type:
                try:
                    difference = self.of(right) + -self.of(left)
                except TooLarge:
                    continue
                found.append(Comparison(sign, difference, f"{right.typed} - ({left.text})"))
        return found

    def of(self, term: Term) -> Quotient:
        op, args, in_field = term.op, term.args, term.type in FIELDS
        if op == "number":
            return Quotient(_RING(int(term.text)))
        if op == ADD:
            return self.of(args[0]) + self.of(args[1])
        if op == SUB and term.type != "Nat":
            return self.of(args[0]) + -self.of(args[1])
        if op == MUL:
            return self.of(args[0]) * self.of(args[1])
        if op == NEG:
            return -self.of(args[0])
        if op == DIV and in_field:
            return self.of(args[0]) * self.of(args[1]).inverse()
        if op == INV and in_field:
            return self.of(args[0]).inverse()
        if op in CASTS and (self.type == "Int" or args[0].op == "number"):
            return self.of(args[0])
        if op == POW and args[1].type == "Nat" and (power := constant(args[1])) is not None:
            base = self.of(args[0])
            if power * degree(base.top) <= MAX_DEGREE and power < 200:
                return Quotient(product([base.top] * power), base.bottom * power)
        if term not in self.atoms:
            if len(self.atoms) == MAX_ATOMS:
                raise TooLarge
            self.atoms.append(term)
        return Quotient(_ATOMS[self.atoms.index(term)])

    def show(self, poly: Poly) -> str:
        """In Lean. An integer polynomial must have whole coefficients."""
        parts = []
        for monomial, coefficient in sorted(poly.terms(), key=lambda term: term[1] < 0):
            size = abs(Fraction(coefficient.numerator, coefficient.denominator))
            powers = (
                self._atom(atom) + f" ^ {power}" * (power > 1)
                for atom, power in zip(self.atoms, monomial, strict=False)
                if power
            )
            factors = [str(size).replace("/", " / ")] * (size != 1 or not any(monomial))
            parts.append(("- " if coefficient < 0 else "+ ") + " * ".join([*factors, *powers]))
        text = " ".join(parts).removeprefix("+ ") or "0"
        text = "-" + text[2:] if text.startswith("- ") else text
        return f"({text} : {self.type})" if poly.is_ground else text

    def _atom(self, atom: Term) -> str:
        if atom.type == "Nat":
            return f"({atom.typed} : Int)"
        return atom.typed if " " in atom.text else atom.text


def whole(poly: Poly) -> Poly:
    """The positive multiple with the smallest whole coefficients."""
    return poly.primitive()[1] if poly else poly
