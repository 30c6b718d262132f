"""Evaluates a term at given values of its variables, as Lean would."""

import math
import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache, partial
from itertools import islice, product
from typing import Any

from mwp_core import deadline
from prover.goals import Goal, Term
from prover.oracle.forms import ADD, DIV, DVD, INV, MOD, MUL, NEG, POW, SUB, WHOLE, quantified

MAX_BITS = 100_000  # of a power
MAX_RANGE = 20_000  # members of a finite set

Values = Mapping[str, Any]


class Unknown(ArithmeticError):
    """The term has no value that can be computed here."""


def _power(base: Any, exponent: Any) -> Any:
    if abs(exponent) * max(Fraction(base).numerator.bit_length(), 1) > MAX_BITS:
        raise Unknown
    if exponent != int(exponent):
        return math.pow(base, exponent)
    return base ** int(exponent) if exponent >= 0 else _divide(1, base ** int(-exponent))


def _divide(top: Any, bottom: Any) -> Any:
    return Fraction(1) * top / bottom if bottom else 0


def _remainder(top: int, bottom: int) -> int:
    return top % abs(bottom) if bottom else top


def _root(value: Any) -> Any:
    exact = Fraction(*map(math.isqrt, Fraction(max(value, 0)).as_integer_ratio()))
    return exact if value < 0 or exact * exact == value else math.sqrt(value)


def _log(value: Any) -> float:
    return math.log(abs(value)) if value else 0.0


def _range(start: int, stop: int) -> range:
    if stop - start > MAX_RANGE:
        raise Unknown
    return range(start, stop)


def _divisors(n: int) -> list[int]:
    small = [d for d in _range(1, math.isqrt(n) + 1) if n % d == 0]
    return sorted({*small, *(n // d for d in small)})


def _congruent(modulus: int, a: int, b: int) -> bool:
    return _remainder(a, modulus) == _remainder(b, modulus)


_FUNCTIONS: dict[str, Callable[..., Any]] = {
    ADD: operator.add, SUB: operator.sub, MUL: operator.mul, DIV: _divide, MOD: _remainder,
    POW: _power, NEG: operator.neg, INV: lambda a: _divide(1, a), "abs": abs,
    "Max.max": max, "Min.min": min, "Nat.succ": lambda n: n + 1,
    "Nat.cast": int, "Int.cast": int, "Rat.cast": Fraction, "Int.natAbs": abs,
    "Int.toNat": lambda n: max(n, 0), "Rat.num": lambda q: q.numerator,
    "Rat.den": lambda q: q.denominator, "Int.floor": math.floor, "Int.ceil": math.ceil,
    "Nat.gcd": math.gcd, "Int.gcd": math.gcd, "Nat.lcm": math.lcm, "Nat.sqrt": math.isqrt,
    "Nat.factorial": lambda n: math.prod(_range(1, n + 1)), "Nat.divisors": _divisors,
    "Nat.choose": lambda n, k: math.comb(len(_range(0, n)), k),
    "Nat.Prime": lambda n: len(_divisors(n)) == 2, "Nat.Coprime": lambda a, b: math.gcd(a, b) == 1,
    "Real.sqrt": _root, "Real.log": _log, "Real.logb": lambda b, x: _divide(_log(x), _log(b)),
    "Real.exp": math.exp, "Real.pi": lambda: math.pi,
    "Finset.range": lambda n: _range(0, n), "Finset.Icc": lambda a, b: _range(a, b + 1),
    "Finset.Ico": _range, "Finset.card": len, "Finset.filter": lambda p, s: [*filter(p, s)],
    "Finset.sum": lambda s, f: sum(map(f, s)), "Finset.prod": lambda s, f: math.prod(map(f, s)),
    "Eq": operator.eq, "Ne": operator.ne, "LE.le": operator.le, "LT.lt": operator.lt,
    "GE.ge": operator.ge, "GT.gt": operator.gt, DVD: lambda a, b: not _remainder(b, a),
    "Even": lambda n: n % 2 == 0, "Odd": lambda n: n % 2 == 1,
    "Nat.ModEq": _congruent, "Int.ModEq": _congruent, "True": lambda: True, "False": lambda: False,
    "Not": operator.not_, "And": operator.and_, "Or": operator.or_, "Iff": operator.eq,
    "→": lambda a, b: b or not a, "ite": lambda c, a, b: a if c else b,
    "apply": lambda f, *args: f(*args),
}  # fmt: skip
_ON_WHOLE_NUMBERS: dict[tuple[str, str], Callable[..., Any]] = {
    (SUB, "Nat"): lambda a, b: max(a - b, 0),
    **{(DIV, t): lambda a, b: (a - _remainder(a, b)) // b if b else 0 for t in WHOLE},
}


@lru_cache(maxsize=4096)
def _compiled(term: Term) -> Callable[[Values], Any]:
    if term.op == "number":
        number = int(term.text)
        return lambda _: number
    if term.op == "variable":
        return operator.itemgetter(term.text)
    args = [_compiled(arg) for arg in term.args]
    if term.op == "fun":
        return lambda values: lambda x: args[1]({**values, term.args[0].text: x})
    function = _ON_WHOLE_NUMBERS.get((term.op, term.type)) or _FUNCTIONS[term.op]
    return lambda values: function(*[arg(values) for arg in args])


def value(term: Term, values: Values) -> Any:
    """Exact, but for irrational numbers, which are floats. Raises Unknown."""
    try:
        return _compiled(term)(values)
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError):
        raise Unknown from None


def constant(term: Term, values: Values | None = None) -> Any:
    """Its value, or None."""
    try:
        return value(term, values or {})
    except Unknown:
        return None


def computable(term: Term) -> bool:
    return all(
        t.op in _FUNCTIONS or t.op in ("number", "variable", "fun") for t in term.walk()
    ) and (all(t.op != "apply" for t in term.walk()))


def functions(goal: Goal) -> Values:
    """The functions of one variable that hypotheses define, maybe piece by piece."""
    pieces: dict[str, list[tuple[str, list[Term], Term]]] = {}
    for local in goal.hypotheses:
        variables, premises, body = quantified(local.term)
        if len(variables) == 1 and body.op == "Eq" and body.args[0].args[1:] == (variables[0],):
            name = body.args[0].args[0].text
            pieces.setdefault(name, []).append((variables[0].text, premises, body.args[1]))

    def apply(name: str, x: Any) -> Any:
        for variable, premises, right in pieces[name]:
            if all(value(premise, {variable: x}) for premise in premises):
                return value(right, {variable: x})
        raise Unknown

    return {name: partial(apply, name) for name in pieces}


def _in_order(type_: str) -> Iterator[Any]:
    """Small values first."""
    yield 0
    for n in range(1, MAX_RANGE):
        yield from (n,) if type_ == "Nat" else (n, -n)
        if type_ not in WHOLE:
            halves = (Fraction(a, n + 1 - a) for a in range(1, n) if math.gcd(a, n + 1) == 1)
            yield from (q for half in halves for q in (half, -half))


def solutions(
    variables: Sequence[Term],
    conditions: Sequence[Term],
    tries: int = 12_000,
    given: Values | None = None,
) -> Iterator[dict[str, Any]]:
    """The values that meet the conditions, within a box round zero of about `tries` points."""
    side = int(tries ** (1 / len(variables)))
    names = [variable.text for variable in variables]
    for n, point in enumerate(product(*(islice(_in_order(v.type), side) for v in variables))):
        if n % 64 == 0:
            deadline.check()
        values = dict(zip(names, point, strict=True))
        if all(constant(condition, {**(given or {}), **values}) for condition in conditions):
            yield values
