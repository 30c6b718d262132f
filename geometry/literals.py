"""Reads logic forms, the written syntax of literals, with the slips that they commonly have."""

import difflib
import math
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from geometry.measures import MEASURES
from geometry.predicates import PREDICATES
from geometry.problem import MAX_LITERALS, Drawing, Problem, Segment
from geometry.vocabulary import COLOURS, FIGURES, SIDES, is_point, points_in
from mwp_core.errors import InputError
from mwp_core.expression import OPERATIONS, Expr, call, symbol
from mwp_core.parsing import excerpt, parse
from mwp_core.typography import check_size

_HEADS = {
    name.lower(): name
    for name in (*PREDICATES, *MEASURES, *FIGURES, *COLOURS, *SIDES, "Find", "UseTheorem")
}
_POINT = re.compile(r"point_\d+|[A-Z]\d*'*")
UNPLACED = complex(-1, -1)  # Geometry3K's mark for a point with no position
TYPO_LIKENESS = 0.82  # difflib's ratio: one slip in a word of six letters


@lru_cache(maxsize=4096)
def parse_literal(text: str) -> Expr:
    """Read one logic form.

    >>> from mwp_core.printing import infix
    >>> infix(parse_literal("Equals(MeasureOf(angle 1), RadiusOf(Cirle(O))"))
    'Equals(MeasureOf(Angle(1)), RadiusOf(Circle(O)))'
    """
    check_size(text)
    mended = re.sub(r"\bangle[ _]*(\w+)", r"Angle(\1)", text.strip())
    mended = re.sub(r"(?<![\\\w])([A-Za-z]{3,})\s*\(", _head, mended)
    mended = re.sub(r"(?<=[a-z])\(\s*([A-Z]{2,})\s*\)", lambda m: f"({','.join(m[1])})", mended)
    unclosed = mended.count("(") - mended.count(")")
    if unclosed < 0:
        mended = re.sub(rf"(?<=\))[ A-Z,]*\){{{-unclosed}}}$", "", mended)
    mended += ")" * unclosed
    try:
        return parse(mended)
    except InputError as error:
        if "cannot read" not in str(error):
            raise
        raise InputError(f"cannot read the logic form {excerpt(text)}") from None


def _head(found: re.Match[str]) -> str:
    word = found[1].lower()
    if word in OPERATIONS:
        return found[0]
    near = [word] if word in _HEADS else difflib.get_close_matches(word, _HEADS, 1, TYPO_LIKENESS)
    if not near or abs(len(near[0]) - len(word)) > 1:
        raise InputError(f"{excerpt(found[1])} is not a known predicate")
    return _HEADS[near[0]] + "("


def from_forms(
    forms: Sequence[str], points: Mapping[str, Any] | None = None, lines: Sequence[str] = ()
) -> Problem:
    """A problem from logic forms, with optional positions (`{"A": [x, y]}`) and lines (`"AB"`)."""
    if len(forms) > MAX_LITERALS:
        raise InputError(f"there are {len(forms):,} logic forms; the limit is {MAX_LITERALS:,}")
    positions = {name: _position(name, place) for name, place in (points or {}).items()}
    positions = {name: place for name, place in positions.items() if place != UNPLACED}
    literals = [parse_literal(form) for form in forms if form.strip()]
    literals = [literal for literal in literals if not _is_empty(literal)]
    known = {*positions, *points_in(literals)}
    mended = tuple(literal.rewrite(lambda node: _mend(node, known)) for literal in literals)
    segments = tuple(segment for text in lines for segment in _segment(text, known))
    return Problem(mended, Drawing(positions, segments, rough=True))


def _is_empty(literal: Expr) -> bool:
    """Advice on method, or a truism such as "A is on AB"."""
    if literal.op == "PointLiesOnLine" and len(literal.args) == 2:
        names = [literal.args[0], *literal.args[1].args]
        return len(names) == 3 > len(set(names))
    return literal.op == "UseTheorem"


def _position(name: str, place: Any) -> complex:
    try:
        x, y = map(float, place if isinstance(place, list | tuple) else ())
    except (TypeError, ValueError, OverflowError):
        x = y = math.nan
    if not abs(x) + abs(y) < 1e12:
        raise InputError(f"the position of {excerpt(name)} must be two numbers, [x, y]")
    return complex(x, y)


def _segment(text: str, known: set[str]) -> list[Segment]:
    ends = _POINT.findall(text)
    if len(ends) != 2:
        ends = next(
            ([a, text[len(a) :]] for a in known if text.removeprefix(a) in known - {text}), []
        )
    return [(ends[0], ends[1])] if len(set(ends)) == 2 else []


def _mend(node: Expr, known: set[str]) -> Expr:
    """Put right what can only mean one thing, such as LengthOf(A, B) or Line(A, b)."""
    args = node.args
    if node.op in FIGURES and node.op != "Circle" and len(args) > 1:
        args = tuple(symbol(a.name.upper()) if a.name.upper() in known else a for a in args)
        if node.op in ("Line", "Angle") and len(args) in (2, 3):
            return Expr("Line" if len(args) == 2 else "Angle", args)
    elif node.op in ("LengthOf", "MeasureOf") and len(args) in (2, 3) and all(map(is_point, args)):
        return call(node.op, Expr("Line" if len(args) == 2 else "Angle", args))
    elif node.op == "PointLiesOnCircle" and len(args) == 2 and is_point(args[1]):
        args = (args[0], call("Circle", args[1]))
    return node if args is node.args else Expr(node.op, args)
