"""Compiles a derivation to a program, which holds for other numbers as well."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import reduce

import numpy as np

from geometry.explaining import Explanation
from geometry.grounding import Grounded
from geometry.programs.formulas import Formula, replay
from geometry.programs.language import execute, operands, written
from geometry.programs.shortest import Probes, Table
from mwp_core import exact
from mwp_core.dag import Dag
from mwp_core.errors import InputError
from mwp_core.exact import Base, Exact, Number
from mwp_core.expression import Expr, call

PROBES = 3
STRAY = 0.004  # relative: how far the other probes' numbers are from the problem's
SHORT = 2  # operations: no other way to write a program this short is looked for
_ONE = call("g_divide", "C_0", "C_0")


def compile_derivation(derived: Explanation, grounded: Grounded, numbers: Sequence[Expr]) -> str:
    """A program for the first goal, in which N_i is `numbers[i]`.

    Raises InputError if the answer is not a positive number: the language has no other.
    """
    answer = float(derived.values[0])
    if answer <= 0 or not exact.tree(derived.values[0]).is_constant:
        raise InputError("a program's answer is a positive number")
    noise = 1 + STRAY * np.random.default_rng(0).uniform(-1, 1, (len(numbers), PROBES))
    noise[:, 0] = 1
    probes = {name: np.full(PROBES, value.evaluate()) for name, value in operands(numbers).items()}
    for n, factors in enumerate(noise):
        probes[f"N_{n}"] *= factors
    table, found = Table(probes), list[Dag]()
    for stepwise in (False, True):
        formula = replay(derived, grounded, numbers, stepwise)
        found.append(Dag.of(_Writer(table, probes, formula).size(formula.answer)))
        if _length(found[0]) <= SHORT:
            break
    program = written(min(found, key=_length))
    if not math.isclose(execute(program, numbers).evaluate(), answer, rel_tol=1e-8):
        raise InputError("the program loses too many digits")
    return program


def _length(dag: Dag) -> int:
    return sum(bool(node.uses) for node in dag.nodes)


class _Writer:
    """Writes the sizes of numbers. The language has no signs, so those are settled here."""

    def __init__(self, table: Table, probes: dict[str, Probes], formula: Formula) -> None:
        self._table, self._probes, self._parts = table, dict(probes), formula.parts
        self._written: dict[Number, Expr] = {}
        for name, value in formula.parts.items():
            self._probes[name] = self._probed(value)

    def _probed(self, value: Number) -> Probes:
        tree = exact.tree(value)
        sets = ({name: each[n] for name, each in self._probes.items()} for n in range(PROBES))
        return np.abs([tree.evaluate(numbers) for numbers in sets])

    def size(self, value: Number) -> Expr:
        if value not in self._written:
            ways = self._ways(value, self._probed(value))
            self._written[value] = min(ways, key=lambda tree: _length(Dag.of(tree)))
        return self._written[value]

    def _ways(self, value: Number, probed: Probes) -> Iterator[Expr]:
        if found := self._table.find(probed):
            yield found
            return
        for op, factor in (("g_half", 2), ("g_double", 0.5)):
            if found := self._table.find(probed * factor):
                yield call(op, found)
                return
        terms = exact.terms(value)
        if len(terms) == 1:
            [((surd, powers), by)] = terms.items()
            yield self._product(abs(Fraction(by)), surd, sorted(powers, key=lambda p: p[0].key))
            return
        parts = sorted((Exact({t: f}) + 0 for t, f in terms.items()), key=lambda p: -abs(float(p)))
        for part in parts if len(parts) < 5 else parts[-1:]:
            op = "g_add" if (float(part) > 0) == (float(value - part) > 0) else "g_minus"
            pair = sorted((value - part, part), key=lambda each: -abs(float(each)))
            yield call(op, *map(self.size, pair))
        factors = [abs(Fraction(factor)) for factor in terms.values()]
        if factors.count(common := min(factors)) > 1 and common != 1:
            yield self._scaled(self.size(exact.divide(value, common)), common)

    def _product(self, factor: Fraction, surd: int, powers: Sequence[tuple[Base, int]]) -> Expr:
        above = [self._base(base) for base, exponent in powers for _ in range(exponent)]
        below = [self._base(base) for base, exponent in powers for _ in range(-exponent)]
        if surd > 1:
            above.append(self._table.find(self._probed(exact.root(surd))) or self._root(surd))
        if not above:
            above, factor = [self._whole(factor.numerator)], Fraction(1, factor.denominator)
        tree = above.pop()
        while above and below:
            tree = call("g_bili", tree, below.pop(), above.pop())
        tree = reduce(lambda a, b: call("g_mul", a, b), above, tree)
        return self._scaled(reduce(lambda a, b: call("g_divide", a, b), below, tree), factor)

    def _scaled(self, tree: Expr, factor: Fraction) -> Expr:
        if factor in (1, 2, Fraction(1, 2)):
            return tree if factor == 1 else call("g_double" if factor > 1 else "g_half", tree)
        ratio = self._table.find(self._probed(factor))
        if ratio and ratio.op == "g_divide":
            return call("g_bili", tree, *ratio.args[::-1])
        if ratio or factor.denominator == 1:
            return call("g_mul", tree, ratio or self._whole(factor.numerator))
        return call("g_bili", tree, self._whole(factor.denominator), self._whole(factor.numerator))

    def _whole(self, count: int) -> Expr:
        return self._table.find(self._probed(count)) or (
            call("g_add", self._whole(count - 1), _ONE)
            if count % 2
            else call("g_double", self._whole(count // 2))
        )

    def _base(self, base: Base) -> Expr:
        if base.op == "pi":
            return self.size(exact.PI)
        inside = self._parts.get(base.tree.name, base.args[0])
        if base.op == "parameter" and base.tree.name not in self._parts:
            return base.tree
        if base.op in ("parameter", "sum"):
            return self.size(inside)
        if base.op == "sqrt":
            return self._root(inside)
        if base.op in ("sin", "cos", "tan"):
            acute = inside - 180 * round(float(inside) / 180)
            return call(f"g_{base.op}", self.size(acute))
        size = self.size(inside)
        if base.op == "atan":
            return call("g_asin", call("g_divide", size, call("gougu_add", size, _ONE)))
        if base.op not in ("asin", "acos"):
            raise InputError(f"the language has nothing for {base.op}")
        angle = call(f"g_{base.op}", size)
        return call("g_minus", "C_3", angle) if base.value > 90 else angle

    def _root(self, square: Number) -> Expr:
        """As a side of a right triangle: the language has no other root."""
        terms = [Exact({term: factor}) + 0 for term, factor in exact.terms(square).items()]
        sides = [exact.root(term if float(term) > 0 else -term) for term in terms]
        nested = any(b.op == "sqrt" for side in sides for _, p in exact.terms(side) for b, _ in p)
        if len(terms) == 2 and not nested:
            op = "gougu_add" if min(map(float, terms)) > 0 else "gougu_minus"
            return call(op, *map(self.size, sorted(sides, key=float, reverse=True)))
        size = self.size(square)  # (s + 1)² − (s − 1)² = 4s
        sums = call("g_add", size, _ONE), call("g_minus", size, _ONE)
        return call("g_half", call("gougu_minus", *sums))
