"""The names of things in the literal language, and small questions about terms."""

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction

from mwp_core.expression import Expr, call, symbol

# Each kind of polygon with its number of sides, where that is fixed.
POLYGONS: dict[str, int | None] = {
    "Triangle": 3, "Quadrilateral": 4, "Parallelogram": 4, "Rectangle": 4, "Rhombus": 4,
    "Square": 4, "Trapezoid": 4, "Kite": 4, "Pentagon": 5, "Hexagon": 6, "Heptagon": 7,
    "Octagon": 8, "Nonagon": 9, "Decagon": 10, "Polygon": None, "Shape": None,
}  # fmt: skip
QUALITIES = ("Regular", "Equilateral", "Equiangular", "Isosceles", "Right", "Cyclic")
COLOURS = ("Shaded", "Unshaded", "Blue", "Green", "Red", "Yellow", "Purple", "Grey")
FIGURES: tuple[str, ...] = (
    *POLYGONS,
    "Point",
    "Line",
    "Angle",
    "Arc",
    "Circle",
    "Semicircle",
    "Sector",
)
FIGURES += ("CircularSegment",)
SIDES = ("Minor", "Major")  # which of two arcs, angles or sectors is meant
METRES = {
    name: Fraction(size) for name, size in {
        "mm": "0.001", "cm": "0.01", "dm": "0.1", "m": "1", "km": "1000",
        "in": "0.0254", "ft": "0.3048", "yd": "0.9144", "mi": "1609.344",
    }.items()
}  # fmt: skip
UNITS = {
    "mm": "mm", "millimeter": "mm", "cm": "cm", "centimeter": "cm", "dm": "dm", "meter": "m",
    "km": "km", "kilometer": "km", "inch": "in", "inches": "in", "ft": "ft", "foot": "ft",
    "feet": "ft", "yd": "yd", "yard": "yd", "mi": "mi", "mile": "mi", "unit": "",
}  # fmt: skip
ANY = "$"  # "the one in the figure"


def core(term: Expr) -> Expr:
    """The figure under any words that describe it: the triangle in Blue(Isosceles(Triangle…))."""
    while term.op in (*QUALITIES, *COLOURS, *SIDES) and term.args:
        term = term.args[0]
    return term


def is_wildcard(term: Expr) -> bool:
    return any(arg.name.startswith(ANY) for arg in core(term).args)


def is_point(term: Expr) -> bool:
    return term.op == "symbol" and (term.name[0].isupper() or term.name.startswith("point_"))


def letters(term: Expr) -> tuple[str, ...]:
    """The names that a figure is written with."""
    return tuple([arg.name or (arg.args[0].name if arg.op == "Point" else "") for arg in term.args])


def points_in(literals: Iterable[Expr]) -> list[str]:
    """Every point that the literals name, in order of first mention."""
    found: dict[str, None] = {}
    for literal in literals:
        for node in literal.walk():
            if node.op in FIGURES or node.op.startswith(("PointLies", "Collinear", "Concyclic")):
                names = node.args[:1] if node.op == "Circle" else node.args
                found.update({arg.name: None for arg in names if is_point(arg)})
    return list(found)


def with_rims(literals: Iterable[Expr]) -> list[Expr]:
    """The literals, and that the ends of their chords and the like are on their circles."""
    found = []
    for fact in literals:
        found.append(fact)
        circles = [arg for arg in fact.args if arg.op == "Circle" and not is_wildcard(arg)]
        if fact.op == "IntersectAt":
            ends = letters(fact)[-1:]
        elif fact.op in ("IsChordOf", "IsDiameterOf", "InscribedIn") and circles == [
            *fact.args[1:]
        ]:
            ends = letters(core(fact.args[0])) if core(fact.args[0]).op in FIGURES else ()
        else:
            continue
        found += [call("PointLiesOnCircle", e, c) for e in ends if e[:1].isupper() for c in circles]
    return list(dict.fromkeys(found))


def renamed(term: Expr, names: Mapping[str, str]) -> Expr:
    if term.name:
        return symbol(names.get(term.name, term.name))
    return Expr(term.op, tuple([renamed(arg, names) for arg in term.args])) if term.args else term


def with_amounts(term: Expr, change: Callable[[Expr], Expr]) -> Expr:
    """With each stated amount changed. The 1 of ∠1 and the 2 of x² are not amounts."""
    if term.is_constant:
        return change(term)
    if term.op in FIGURES and term.op != "Circle":
        return term
    count = 1 if term.op in ("^", "Pow", "InUnit") else len(term.args)
    changed = [with_amounts(arg, change) for arg in term.args[:count]]
    return Expr(term.op, (*changed, *term.args[count:]), term.name)


def line(a: str, b: str) -> Expr:
    return call("Line", a, b)


def length(a: str, b: str) -> Expr:
    return call("LengthOf", line(a, b))


def equals(left: Expr, right: Expr) -> Expr:
    return call("Equals", left, right)
