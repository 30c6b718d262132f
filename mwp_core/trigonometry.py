"""Sines, cosines, tangents and their inverses on exact numbers of degrees.

>>> from fractions import Fraction
>>> direct("cos", 90 - inverse("tan", Fraction(3, 4))), inverse("sin", Fraction(1, 2))
(Fraction(3, 5), 30)
"""

from mwp_core.errors import InputError
from mwp_core.exact import Exact, Number, base_of, divide, is_zero, opaque, root, terms, tree

INVERSES = ("asin", "acos", "atan")
MAX_MULTIPLE = 4  # of an inverse function, that the addition formulas take apart
_SINES: dict[Number, Number] = {
    degrees: divide(root(quarters), 2) for quarters, degrees in enumerate((0, 30, 45, 60, 90))
}


def direct(op: str, angle: Number) -> Number:
    """`op` is "sin", "cos" or "tan"."""
    pair = _sine_and_cosine(angle)
    if pair is None:
        return opaque(op, angle)
    if op != "tan":
        return pair[op == "cos"]
    if not isinstance(angle, Exact) and (acute := min(angle % 180, -angle % 180)) not in _SINES:
        return opaque("tan", acute) * (1 if angle % 180 < 90 else -1)
    if not pair[1]:
        raise InputError("an expression has no real value")
    return divide(*pair)


def _sine_and_cosine(angle: Number) -> tuple[Number, Number] | None:
    if not isinstance(angle, Exact):
        acute = min(angle % 180, -angle % 180)
        if acute in _SINES:
            sine, cosine = _SINES[acute], _SINES[90 - acute]
        else:
            sine, cosine = opaque("sin", acute), opaque("cos", acute)
        return sine if angle % 360 < 180 else -sine, cosine if (angle + 90) % 360 < 180 else -cosine
    for term, factor in angle.terms.items():
        base = base_of(term)
        if (
            base
            and base.op in INVERSES
            and factor.denominator == 1
            and abs(int(factor)) <= MAX_MULTIPLE
        ):
            way, value = (1 if factor > 0 else -1), base.args[0]
            if base.op == "atan":
                cosine = divide(1, root(1 + value * value))
                sine = value * cosine
            else:
                other = root(1 - value * value)
                sine, cosine = (value, other) if base.op == "asin" else (other, value)
            if rest := _sine_and_cosine(angle - Exact({term: way})):
                sine = sine * way
                return sine * rest[1] + cosine * rest[0], cosine * rest[1] - sine * rest[0]
    return None


def inverse(op: str, value: Number) -> Number:
    """The principal angle whose "sin", "cos" or "tan" is `value`."""
    if not tree(value).is_constant:
        return opaque("a" + op, value)
    if float(value) < 0:
        return (180 if op == "cos" else 0) - inverse(op, -value)
    bases = [base for _, powers in terms(value) for base, _ in powers]
    inside = [base.args[0] for base in bases if base.op in ("sin", "cos", "tan")]
    for angle in (*_SINES, *inside, *(90 - angle for angle in inside)):
        if 0 <= float(angle) < 90 + (op != "tan") and is_zero(direct(op, angle) - value):
            return angle
    if op != "tan" and float(value) > 1:
        raise InputError("an expression has no real value")
    return opaque("a" + op, value)
