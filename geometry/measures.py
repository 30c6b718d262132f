"""Each quantity of the literal language, as a form over the primitives."""

import inspect
from collections.abc import Callable
from functools import reduce
from typing import TypeVar

from diagram import plane
from geometry import parts, regions
from geometry.fit.forms import Form, Variable
from geometry.primitives import Primitives
from geometry.problem import NotShownError
from geometry.scene import Circle
from geometry.vocabulary import METRES, POLYGONS, SIDES, core, is_point, is_wildcard
from geometry.wording import words
from mwp_core.errors import InputError
from mwp_core.exact import whole
from mwp_core.expression import OPERATIONS, Expr, call

T = TypeVar("T")
Measure = Callable[..., Form]


def measure(p: Primitives, term: Expr) -> Form:
    """The form of any numeric term. A bare line, angle or arc stands for its size."""
    if term.op == "symbol":
        return Form({Variable(term.name): 1})
    if term.value is not None:
        return Form({}, whole(term.value))
    if term.op in OPERATIONS:
        return Form.of(term.op, *(measure(p, arg) for arg in term.args))
    match core(term).op:
        case "Line":
            return p.length(*p.scene.line(term))
        case "Angle":
            return _angle(p, term)
        case "Arc":
            return p.arc(*p.scene.arc(term))
    if term.op not in MEASURES:
        raise InputError(f"{words(term)} is not a quantity")
    return apply(MEASURES[term.op], p, term)


def apply(definition: Callable[..., T], p: Primitives, term: Expr) -> T:
    """Call a definition on a term's arguments, once their number is known to suit it."""
    wanted = definition.__code__.co_argcount - 1
    variadic = definition.__code__.co_flags & inspect.CO_VARARGS
    if len(term.args) < max(wanted, 1) or (len(term.args) > wanted and not variadic):
        raise InputError(f"{term.op} cannot take {len(term.args)} arguments")
    return definition(p, *term.args)


def _angle(p: Primitives, term: Expr) -> Form:
    scene, name = p.scene, core(term).args[:1]
    if is_wildcard(term):
        raise NotShownError("say which angle is meant, by its letters or its label")
    if len(core(term).args) == 1 and not is_point(name[0]):
        if meaning := scene.alias(core(term)):
            return _angle(p, meaning if meaning.op in SIDES else call("Minor", meaning))
        if name[0].op == "symbol":
            return measure(p, name[0])
        return Form({Variable(words(core(term))): 1})
    corner = scene.angle(term)
    reflex = term.op == "Major" or (term.op != "Minor" and scene.is_dent(corner))
    return 360 - p.angle(*corner) if reflex else p.angle(*corner)


def _length(p: Primitives, term: Expr) -> Form:
    return p.arc_length(*p.scene.arc(term)) if core(term).op == "Arc" else measure(p, term)


def _sector(p: Primitives, term: Expr) -> tuple[Circle, str, str]:
    names = p.scene.points(core(term), 2, 3)
    centres = {circle.centre for circle in p.scene.circles}
    ends = [name for name in names if name not in centres] if len(names) == 3 else names
    arc = call("Arc", *(ends if len(ends) == 2 else names))
    return p.scene.arc(call("Major", arc) if term.op == "Major" else arc)


def outline(p: Primitives, term: Expr) -> list[regions.Edge]:
    scene, kind, colour = p.scene, core(term).op, regions.colour_of(term)
    if (
        is_wildcard(term)
        and kind in ("Sector", "Semicircle")
        and not colour
        and any(c.arcs for c in scene.circles)
    ):
        circle, a, b = scene.arc(term)
        back = [(b, circle.centre), (circle.centre, a)]
        return [regions.Edge(a, b, circle), *(regions.Edge(*side) for side in back)]
    if is_wildcard(term):
        if kind in ("Sector", "CircularSegment", "Line") and scene.drawing.shading:
            colour = colour or "Shaded"
        elif kind != "Shape":
            raise NotShownError(f"the figure does not show which is {words(term)}")
        return regions.outline(scene, colour)
    if kind == "Circle":
        circle = scene.circle(term)
        return [regions.Edge(circle.rim, circle.rim, circle)]
    if kind in ("Sector", "CircularSegment"):
        circle, a, b = _sector(p, term)
        back = [(b, circle.centre), (circle.centre, a)] if kind == "Sector" else [(b, a)]
        return [regions.Edge(a, b, circle), *(regions.Edge(*side) for side in back)]
    if colour == "Shaded" and scene.circles:
        return regions.outline(scene, colour)
    ring = scene.polygon(term)
    way = 1 if scene.area(ring) > 0 else -1
    return [regions.Edge(a, b, sign=way) for a, b in plane.round_pairs(ring)]


def _area(p: Primitives, term: Expr) -> Form:
    """Polygons, with each arc replaced by its two radii, plus or minus the arcs' sectors."""
    edges = outline(p, term)
    polygons = (p.signed_area(ring) for ring in regions.rings(edges))
    sectors = (p.sector(e.circle, e.start, e.end) * e.sign for e in edges if e.circle)
    return Form.total([*polygons, *sectors])


def _perimeter(p: Primitives, term: Expr) -> Form:
    return Form.total(
        p.arc_length(e.circle, e.start, e.end) if e.circle else p.length(e.start, e.end)
        for e in outline(p, term)
    )


def _height(p: Primitives, term: Expr, *onto: Expr) -> Form:
    ring = p.scene.polygon(term)
    if not onto:
        side = parts.base(p.scene, term)
    elif onto[0].op == "HypotenuseOf":
        side = parts.right_corner(p.scene, ring)[::2]
    else:
        side = p.scene.line(onto[0])
    return p.distance(max(ring, key=lambda name: abs(p.scene.area((*side, name)))), *side)


def _hypotenuse(p: Primitives, term: Expr) -> Form:
    a, _, b = parts.right_corner(p.scene, p.scene.polygon(term))
    return p.length(a, b)


def _leg(p: Primitives, term: Expr) -> Form:
    ring = p.scene.polygon(term)
    if term.op != "Isosceles":
        raise NotShownError(f"{words(term)} has two legs; name the one that is meant")
    return p.length(
        *(parts.apex(p.scene, ring) if len(ring) == 3 else parts.bases(p.scene, ring))[1:3]
    )


def _median(p: Primitives, term: Expr) -> Form:
    a, b, c, d = parts.bases(p.scene, p.scene.polygon(term))
    return (p.length(a, b) + p.length(c, d)) / 2


def _diagonal(p: Primitives, term: Expr) -> Form:
    if core(term).op not in ("Rectangle", "Square"):
        raise NotShownError(f"{words(term)} has unequal diagonals; name the one that is meant")
    return p.length(*p.scene.polygon(term)[::2])


def _is_stated(p: Primitives, term: Expr, *kinds: str) -> bool:
    ring = set(p.scene.polygon(term))
    return any(fact.op in kinds and fact.symbols == ring for fact in p.scene.literals)


def _side(p: Primitives, term: Expr) -> Form:
    if not _is_stated(p, term, "Square", "Rhombus", "Regular", "Equilateral"):
        raise NotShownError(f"{words(term)} has several sides; name the one that is meant")
    return p.length(*p.scene.polygon(term)[:2])


def _width(p: Primitives, term: Expr) -> Form:
    sides = plane.round_pairs(p.scene.polygon(term))
    return p.length(*min(sides, key=lambda side: abs(p.scene.vector(*side))))


def _radius(p: Primitives, term: Expr) -> Form:
    if core(term).op in POLYGONS:  # of a regular polygon
        ring = p.scene.polygon(term)
        return _side(p, term) / (Form.of("sin", Form({}, 180) / len(ring)) * 2)
    return p.radius(p.scene.circle(term))


def _scale_factor(p: Primitives, first: Expr, second: Expr) -> Form:
    """From the first figure to the second, written first : second as the textbooks do."""
    if core(first).op in POLYGONS:
        rings = p.scene.polygon(first), p.scene.polygon(second)
        if len(rings[0]) != len(rings[1]):
            raise InputError(f"{words(first)} and {words(second)} differ in their number of sides")
    return _perimeter(p, first) / _perimeter(p, second)


def _central_angle(p: Primitives, term: Expr) -> Form:
    """Of a regular polygon, where it is what the interior angle lacks of a straight one."""
    if not _is_stated(p, term, "Square", "Regular"):
        raise NotShownError(f"{words(term)} is not known to be regular; name the angle")
    return 180 - p.interior(p.scene.polygon(term))[0]


def _isosceles_angle(index: int) -> Measure:
    def angle(p: Primitives, term: Expr) -> Form:
        return p.interior(parts.apex(p.scene, p.scene.polygon(term)))[index]

    return angle


def _inradius(p: Primitives, term: Expr) -> Form:
    parts.sized(p.scene.polygon(term), 3, "one inradius")
    return _area(p, term) * 2 / _perimeter(p, term)


def _circumradius(p: Primitives, term: Expr) -> Form:
    a, b, c = p.sides(parts.sized(p.scene.polygon(term), 3, "one circumradius"))
    return a * b * c / (_area(p, term) * 4)


def _distance(p: Primitives, point: Expr, other: Expr) -> Form:
    if point.op == "Line":  # between two lines, which is only fixed if they are parallel
        ends = (p.distance(end, *p.scene.line(other)) for end in p.scene.line(point))
        return Form.total(ends) / 2
    if other.op == "CenterOf" and other.args:
        return p.length(p.scene.point(point), p.scene.circle(other.args[0]).centre)
    if other.op == "Line":
        return p.distance(p.scene.point(point), *p.scene.line(other))
    return p.length(p.scene.point(point), p.scene.point(other))


def _in_unit(p: Primitives, amount: Expr, unit: Expr, power: Expr) -> Form:
    name = unit.name.removeprefix("unit_")
    if name not in METRES or power.value not in (1, 2):
        raise InputError(f"{name or words(unit)} is not a unit of length or area")
    return measure(p, amount) * (METRES[name] / METRES[p.unit or name]) ** int(power.value or 1)


def _folding(op: str) -> Measure:
    return lambda p, *terms: reduce(lambda a, b: Form.of(op, a, b), (measure(p, t) for t in terms))


def _function(op: str) -> Measure:
    return lambda p, term: Form.of(op, measure(p, term))


MEASURES: dict[str, Measure] = {
    "LengthOf": _length,
    "MeasureOf": measure,
    "AreaOf": _area,
    "PerimeterOf": _perimeter,
    "CircumferenceOf": _perimeter,
    "RadiusOf": _radius,
    "DiameterOf": lambda p, term: _radius(p, term) * 2,
    "HeightOf": _height,
    "AltitudeOf": _height,
    "BaseOf": lambda p, term: p.length(*parts.base(p.scene, term)),
    "HypotenuseOf": _hypotenuse,
    "LegOf": _leg,
    "MedianOf": _median,
    "DiagonalOf": _diagonal,
    "SideOf": _side,
    "WidthOf": _width,
    "CentralAngleOf": _central_angle,
    "InteriorAngleOf": lambda p, term: 180 - _central_angle(p, term),
    "ExteriorAngleOf": _central_angle,
    "AngleSumOf": lambda p, term: Form.total(p.interior(p.scene.polygon(term))),
    "BaseAngleOf": _isosceles_angle(0),
    "VertexAngleOf": _isosceles_angle(1),
    "SupplementOf": lambda p, term: 180 - measure(p, term),
    "ComplementOf": lambda p, term: 90 - measure(p, term),
    "InradiusOf": _inradius,
    "CircumradiusOf": _circumradius,
    "ApothemOf": lambda p, term: _area(p, term) * 2 / _perimeter(p, term),
    "ScaleFactorOf": _scale_factor,
    "DistanceOf": _distance,
    "Turn": lambda p, one, to: p.direction(*p.scene.line(to)) - p.direction(*p.scene.line(one)),
    "Sweep": lambda p, a, centre, b: p.sweep(*map(p.scene.point, (a, centre, b))),
    "InUnit": _in_unit,
    "SinOf": _function("sin"),
    "CosOf": _function("cos"),
    "TanOf": _function("tan"),
    "CotOf": lambda p, term: Form({}, 1) / Form.of("tan", measure(p, term)),
    "SqrtOf": _function("sqrt"),
    "HalfOf": lambda p, term: measure(p, term) / 2,
    "SquareOf": lambda p, term: measure(p, term * term),
    "AverageOf": lambda p, *terms: _folding("+")(p, *terms) / len(terms),
    "RatioOf": _folding("/"),
    "SumOf": _folding("+"),
    "Add": _folding("+"),
    "Sub": _folding("-"),
    "Mul": _folding("*"),
    "Div": _folding("/"),
    "Pow": _folding("^"),
}
