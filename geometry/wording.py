"""Literals in a teacher's notation."""

import re
from collections.abc import Sequence

from geometry.vocabulary import COLOURS, POLYGONS, QUALITIES, SIDES, core, is_wildcard, letters
from mwp_core.expression import OPERATIONS, Expr
from mwp_core.printing import infix
from mwp_core.trigonometry import INVERSES

_SUBSCRIPT = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_TEMPLATES = {
    "Parallel": "{0} ∥ {1}", "Perpendicular": "{0} ⊥ {1}", "Similar": "{0} ∼ {1}",
    "Congruent": "{0} ≅ {1}", "PointLiesOnLine": "{0} is on {1}", "Point": "{0}",
    "Find": "find {0}", "Mirrored": "{0} and {1} are mirror images",
    "PointLiesOnCircle": "{0} is on {1}", "Tangent": "{0} is tangent to {1}",
    "InscribedIn": "{0} is inscribed in {1}", "CircumscribedTo": "{0} is circumscribed about {1}",
    "BisectsAngle": "{0} bisects {1}", "Bisects": "{0} bisects {1}", "LengthOf": "{0}",
    "Complementary": "{0} and {1} are complementary", "RightAngle": "{0} is a right angle",
    "Supplementary": "{0} and {1} are supplementary", "Secant": "{0} is a secant of {1}",
    "AreEquidistant": "{0} and {1} are equally far from {2}", "SinOf": "sin {0}",
    "CosOf": "cos {0}", "TanOf": "tan {0}", "CotOf": "cot {0}",
    "ScaleFactorOf": "the scale factor {0} : {1}", "HeightOf": "the height of {0} to {1}",
    "DistanceOf": "the distance from {0} to {1}",
}  # fmt: skip
_JOINS = {"Add": " + ", "SumOf": " + ", "Sub": " - ", "Mul": "·", "Div": "/", "RatioOf": " : "}


def words(term: Expr) -> str:
    """A fact or a quantity, as a teacher would write it.

    >>> from geometry.literals import parse_literal
    >>> words(parse_literal("Equals(MeasureOf(Angle(A, B, C)), 2x+5)"))
    'm∠ABC = (2x + 5)°'
    """
    op, args = term.op, term.args
    if op == "symbol":
        return _name(term.name)
    if op == "number" or op in OPERATIONS:
        return infix(term, "unicode", words)
    said = [words(arg) for arg in args]
    if term is core(term) and is_wildcard(term):
        return "the figure" if op == "Shape" else f"the {_spaced(op)}"
    if op == "Right" and core(term).op == "Angle":
        return f"{said[0]} is a right angle"
    if op in ("Collinear", "Concyclic"):
        return f"{', '.join(said)} are on one {'line' if op == 'Collinear' else 'circle'}"
    if op == "Turn" and len(args) == 2:
        one, other = ({*line.args} for line in args)
        if len(one & other) == 1 and len(one | other) == 3:
            return "∡" + "".join(words(*part) for part in (one - other, one & other, other - one))
        return f"∡({said[0]}, {said[1]})"
    if op == "EqualTurns" and len(args) == 2:
        return " = ".join(said) + "°" * args[1].is_constant
    if op in (*QUALITIES, *COLOURS, *SIDES) and said:
        word = {"Major": "reflex", "Minor": ""}.get(op, "") if core(term).op == "Angle" else op
        rest = said[0].replace("the figure", "the region").removeprefix("the ")
        return f"{'the ' * is_wildcard(term)}{word.lower()} {rest}".strip()
    if op == "Equals" and len(args) == 2:
        worded = any(n.op[0].isupper() or n.op in INVERSES for n in args[1].walk())
        if is_angular(args[0]) and not worded:
            said[1] = f"({said[1]})°" if args[1].op in ("+", "-") else said[1] + "°"
        return " = ".join(said)
    if op == "InUnit" and len(args) == 3:
        return f"{said[0]} {args[1].name.removeprefix('unit_')}{'²' * (args[2].value == 2)}"
    if op in ("MeasureOf", "LengthOf") and args and core(args[0]).op == "Arc":
        return said[0] if op == "MeasureOf" else f"the length of {said[0]}"
    if op == "MeasureOf" and said:
        return "m" * said[0].startswith("∠") + said[0]
    if op == "Circle" and said:
        inner = re.fullmatch(r"radius_(\d+)", args[-1].name)
        return f"⊙{said[0]}" + (f" (no. {inner[1]})" if inner else "")
    if op in ("Line", "Angle", "Triangle", "Arc", "Sector", "CircularSegment", *POLYGONS):
        sign = {"Line": "", "Angle": "∠", "Triangle": "△"}.get(op, _spaced(op) + " ")
        return sign + "".join(said)
    if op in _JOINS:
        return _JOINS[op].join(said)
    if op == "IntersectAt" and said:
        if len(args) == 2 and core(args[0]).op in POLYGONS:
            return f"the diagonals of {said[0]} meet at {said[1]}"
        pairs = zip(args[:-1], said, strict=False)
        others = [
            text for arg, text in pairs if arg.op != "Line" or not arg.symbols >= args[-1].symbols
        ]
        if len(others) == 1:
            return f"{said[-1]} is on {others[0]}"
        return f"{' and '.join(said[:-1])} meet at {said[-1]}"
    if op in _TEMPLATES and _TEMPLATES[op].count("{") == len(said):
        return _TEMPLATES[op].format(*said)
    if op.startswith("Is") and len(said) == 2:
        role = _spaced(op[2:-2])
        article = "the" if args[0].op != "Line" else "an" if role[0] in "aeiou" else "a"
        return f"{said[0]} is {article} {role} of {said[1]}"
    if op.endswith("Of"):
        return f"the {_spaced(op)} {' and '.join(said)}"
    return f"{_spaced(op)} {', '.join(said)}"


def describe(facts: Sequence[Expr]) -> tuple[str, ...]:
    """The facts in words, with the points of one line or circle gathered into one sentence."""
    places: dict[Expr, list[str]] = {}
    said = []
    qualified = {fact.args[0] for fact in facts if fact.op in QUALITIES}
    for fact in facts:
        if fact.op in ("PointLiesOnLine", "PointLiesOnCircle") and letters(fact)[0]:
            places.setdefault(fact.args[1], []).append(words(fact.args[0]))
        elif fact.op == "Circle" and fact.args[1:] and not fact.args[1].name.startswith("radius_"):
            said.append(f"{words(fact)} has the radius {words(fact.args[1])}")
        elif fact not in qualified and fact.op != "Circle":
            said.append(words(fact))
    said += [
        f"{', '.join(ps)} {'are' if ps[1:] else 'is'} on {words(on)}" for on, ps in places.items()
    ]
    return tuple(dict.fromkeys(said))


def is_angular(term: Expr) -> bool:
    """Whether a quantity is measured in degrees."""
    if term.op in ("MeasureOf", "+", "-", "Add", "SumOf", "Sub", "HalfOf"):
        return any(map(is_angular, term.args))
    return core(term).op in ("Angle", "Arc") or term.op.endswith(
        ("AngleOf", "AngleSumOf", "plementOf")
    )


def _name(name: str) -> str:
    return re.sub(r"^point_", "P", name).translate(_SUBSCRIPT).replace("'", "′")


def _spaced(name: str) -> str:
    return re.sub(r"(?<=.)([A-Z])", r" \1", name).lower()
