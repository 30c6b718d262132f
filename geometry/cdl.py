"""FormalGeo's condition declaration language, as logic forms."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

_FIGURES = ("Line", "Angle", "Arc", "Circle", "Sector", "Triangle", "Quadrilateral")
# {0} is the first argument's points; {F0} and {F1} are the arguments as the figure in the name.
_STATEMENTS = {
    "ParallelBetween": "Parallel({F0},{F1})",
    "PerpendicularBetween": "Perpendicular({F0},{F1})",
    "IsCentreOf": "IsCenterOf(Point({0}),{F1})",
    "IsTangentOf": "Tangent(Line({0}),{F1})",
    "IsBisectorOf": "BisectsAngle(Line({0}),{F1})",
    "CongruentBetween": "Congruent({F0},{F1})",
    "SimilarBetween": "Similar({F0},{F1})",
    "RatioOfSimilar": "ScaleFactorOf({F0},{F1})",
}
_SHAPES = {
    "RightTriangle": "Equals(MeasureOf(Angle({0})),90)",
    "EquilateralTriangle": "Equilateral(Triangle({0}))",
    "IsoscelesTriangle": "Equals(Line({a},{b}),Line({a},{c}))",
    "IsoscelesRightTriangle": "Equals(Line({a},{b}),Line({a},{c}));"
    "Perpendicular(Line({a},{b}),Line({a},{c}))",
    "IsoscelesTrapezoid": "Parallel(Line({a},{d}),Line({b},{c}));Isosceles(Trapezoid({0}))",
    "RightTrapezoid": "Parallel(Line({a},{d}),Line({b},{c}));"
    "Equals(MeasureOf(Angle({a},{b},{c})),90)",
}  # fmt: skip
_NAMES = {"Equal": "Equals", "Value": "Find", "Sin": "SinOf", "Cos": "CosOf", "Tan": "TanOf"}


def to_forms(statements: Iterable[str]) -> list[str]:
    """
    >>> to_forms(["Equal(LengthOfLine(AB),2)", "Value(MeasureOfAngle(ABD))"])
    ['Equals(LengthOf(Line(A,B)),2)', 'Find(MeasureOf(Angle(A,B,D)))']
    """
    figures = (re.sub(r"(\w+)\(([A-Z]+(?:,[A-Z]+)*)\)", _figure, text) for text in statements)
    named = (re.sub(r"\b\w+(?=\()", lambda m: _NAMES.get(m[0], m[0]), text) for text in figures)
    return [form for text in named for form in text.split(";")]


def incidences(construction: Sequence[str]) -> tuple[list[str], list[str]]:
    """What lies on what, as logic forms, and the drawn segments."""
    shapes = " ".join(text for text in construction if text.startswith("Shape"))
    segments = sorted(set(re.findall(r"(?<=[(,])[A-Z]{2}(?=[,)])", shapes)))
    return [form for text in construction for form in _incidences(text)], segments


def _incidences(text: str) -> Iterator[str]:
    head, *names = re.findall(r"\w+", text)
    if head == "Collinear":
        for (a, middle), (_, b) in pairwise(pairwise(names[0])):
            yield f"PointLiesOnLine({middle},Line({a},{b}))"
    elif head == "Cocircular":
        yield from (
            f"PointLiesOnCircle({point},Circle({names[0]}))" for point in "".join(names[1:])
        )


def _figure(found: re.Match[str]) -> str:
    head, args = found[1].replace("Mirror", ""), [",".join(arg) for arg in found[2].split(",")]
    if "Mirror" in found[1]:  # the second figure is listed against its match, from the same start
        first, *rest = args[1].split(",")
        args[1] = ",".join([first, *reversed(rest)])
    if head in _SHAPES:
        return _SHAPES[head].format(*args, **dict(zip("abcd", found[2], strict=False)))
    kind = next((kind for kind in _FIGURES if head.endswith(kind) and head != kind), None)
    if kind is None:
        return f"{head}({args[0]})"
    head, figures = head.removesuffix(kind), [f"{kind}({arg})" for arg in args]
    if head in _STATEMENTS:
        return _STATEMENTS[head].format(*args, F0=figures[0], F1=figures[-1])
    subject = [f"{'Line' if ',' in arg else 'Point'}({arg})" for arg in args[:-1]]
    return f"{head}({','.join([*subject, figures[-1]])})"
