"""Each predicate, defined once by primitive relations. Adding one is one entry here."""

from collections.abc import Callable, Iterable, Sequence
from itertools import combinations, pairwise

from diagram import plane
from geometry import parts
from geometry.fit.forms import Form
from geometry.measures import apply, measure
from geometry.primitives import Primitives
from geometry.problem import NotShownError, Segment
from geometry.scene import Circle
from geometry.vocabulary import POLYGONS, core, is_wildcard, letters
from geometry.wildcards import correspondence
from geometry.wording import words
from mwp_core.errors import InputError
from mwp_core.expression import Expr, call

Definition = Callable[..., list[Form]]
SHORT_OF_THE_SIDE = 0.1  # of a height: a segment that ends this far off only lies along it
PREDICATES: dict[str, Definition] = {}


def relations(p: Primitives, fact: Expr) -> list[Form]:
    """The forms that are zero when `fact` holds."""
    if fact.op not in PREDICATES:
        raise InputError(f"{words(fact)} is not a fact")
    if fact.op in POLYGONS:
        return [] if is_wildcard(fact) else PREDICATES[fact.op](p, p.scene.polygon(fact))
    return apply(PREDICATES[fact.op], p, fact)


def defines(*names: str) -> Callable[[Definition], Definition]:
    def register(definition: Definition) -> Definition:
        PREDICATES.update(dict.fromkeys(names, definition))
        return definition

    return register


def _all_equal(forms: Iterable[Form]) -> list[Form]:
    return [a - b for a, b in pairwise(forms)]


def _midpoint(p: Primitives, point: str, side: Segment) -> list[Form]:
    return [*p.collinear(point, *side), p.length(point, side[0]) - p.length(point, side[1])]


def _bisector(p: Primitives, a: str, vertex: str, b: str, through: str) -> Form:
    """Holds for the line of the bisector, so `through` may lie on either side of the vertex."""
    half = p.direction(vertex, a) + p.sweep(a, vertex, b) / 2 - p.direction(vertex, through)
    return p.level(half)


def _foot_on(p: Primitives, foot: str, side: Segment, vertex: str) -> list[Form]:
    short = abs(p.scene.area((*side, foot))) > SHORT_OF_THE_SIDE * abs(
        p.scene.area((*side, vertex))
    )
    return [] if short else p.collinear(foot, *side)


def _touches(p: Primitives, segment: Segment, circle: Circle) -> list[Form]:
    scene = p.scene
    row = scene.line_through(*segment)
    near = [name for name in row if name in circle.points]
    near = near or [name for name in row if scene.looks_on_circle(name, circle)]
    if not near:
        return [p.distance(circle.centre, *segment) - p.radius(circle)]
    direction = scene.vector(*segment)
    touch = max(near, key=lambda name: plane.skew(scene.vector(circle.centre, name), direction))
    square = p.perpendicular((circle.centre, touch), segment)
    return [square, p.on_circle(touch, circle), *p.collinear(touch, *segment)]


@defines(*POLYGONS, "Point", "Line", "Angle", "Arc", "Sector")
def _exists(p: Primitives, *_: Expr) -> list[Form]:
    return []


@defines("Circle")
def _circle(p: Primitives, centre: Expr, *radius: Expr) -> list[Form]:
    stated = [size for size in radius if not size.name.startswith("radius_")]
    return [p.radius(p.scene.circle(call("Circle", centre, r))) - measure(p, r) for r in stated]


@defines("Parallelogram")
def _parallelogram(p: Primitives, ring: Sequence[str]) -> list[Form]:
    a, b, c, d = ring
    return [p.parallel((a, b), (d, c)), p.parallel((a, d), (b, c))]


@defines("Rectangle")
def _rectangle(p: Primitives, ring: Sequence[str]) -> list[Form]:
    return [*_parallelogram(p, ring), p.perpendicular(ring[:2], ring[1:3])]


@defines("Rhombus")
def _rhombus(p: Primitives, ring: Sequence[str]) -> list[Form]:
    return [*_parallelogram(p, ring), *_all_equal(p.sides(ring)[:2])]


@defines("Square")
def _square(p: Primitives, ring: Sequence[str]) -> list[Form]:
    return [*_rectangle(p, ring), *_all_equal(p.sides(ring)[:2])]


@defines("Trapezoid")
def _trapezoid(p: Primitives, ring: Sequence[str]) -> list[Form]:
    a, b, c, d = parts.bases(p.scene, ring)
    return [p.parallel((a, b), (c, d))]


@defines("Kite")
def _kite(p: Primitives, ring: Sequence[str]) -> list[Form]:
    def lopsided(order: Sequence[str]) -> float:
        ab, bc, cd, da = (abs(p.scene.vector(*side)) for side in plane.round_pairs(order))
        return abs(ab - bc) + abs(cd - da)

    ab, bc, cd, da = p.sides(min(ring, (*ring[1:], ring[0]), key=lopsided))
    return [ab - bc, cd - da]


@defines("Equilateral")
def _equilateral(p: Primitives, shape: Expr) -> list[Form]:
    return _all_equal(p.sides(p.scene.polygon(shape)))


@defines("Equiangular")
def _equiangular(p: Primitives, shape: Expr) -> list[Form]:
    return _all_equal(p.interior(p.scene.polygon(shape)))


@defines("Regular")
def _regular(p: Primitives, shape: Expr) -> list[Form]:
    return [*_equilateral(p, shape), *_equiangular(p, shape)]


@defines("Isosceles")
def _isosceles(p: Primitives, shape: Expr) -> list[Form]:
    ring = p.scene.polygon(shape)
    if len(ring) == 3:
        return _all_equal(p.sides(parts.apex(p.scene, ring))[:2])
    return [*_trapezoid(p, ring), *_all_equal(p.interior(parts.bases(p.scene, ring))[:2])]


@defines("Cyclic")
def _cyclic(p: Primitives, shape: Expr) -> list[Form]:
    a, b, *others = p.scene.polygon(shape)
    return _all_equal(p.angle(a, vertex, b) for vertex in others)


@defines("Concyclic")
def _concyclic(p: Primitives, *points: Expr) -> list[Form]:
    names, forms = list(dict.fromkeys(map(p.scene.point, points))), []
    for a, b, c, d in combinations(names, 4):
        pairs = ((a, b, c, d), (a, c, b, d), (a, d, b, c))
        forms += _all_equal(p.direction(*ends[:2]) + p.direction(*ends[2:]) for ends in pairs)
    return [p.level(form) for form in forms]


@defines("EqualTurns")
def _equal_turns(p: Primitives, left: Expr, right: Expr) -> list[Form]:
    """Directed angles between lines are the same if they differ by straight angles."""
    return [p.level(measure(p, left) - measure(p, right))]


@defines("Right", "RightAngle")
def _right(p: Primitives, shape: Expr) -> list[Form]:
    if core(shape).op == "Angle":
        return [measure(p, shape) - 90]
    return [p.angle(*parts.right_corner(p.scene, p.scene.polygon(shape))) - 90]


@defines("Equals")
def _equals(p: Primitives, left: Expr, right: Expr) -> list[Form]:
    if left.op == right.op == "Line" and 1 in (len(left.args), len(right.args)):
        return []  # it names a line
    for part, whole in ((left, right), (right, left)):
        role = f"Is{whole.op}"  # AD = AltitudeOf(ABC) says what AD is
        if part.op == "Line" and role in PREDICATES:
            return relations(p, call(role, part, *whole.args))
    return [measure(p, left) - measure(p, right)]


@defines("PointLiesOnLine")
def _on_line(p: Primitives, point: Expr, line: Expr) -> list[Form]:
    return p.collinear(p.scene.point(point), *p.scene.line(line))


@defines("Collinear")
def _collinear(p: Primitives, *points: Expr) -> list[Form]:
    return p.collinear(*map(p.scene.point, points))


@defines("PointLiesOnCircle")
def _on_circle(p: Primitives, point: Expr, circle: Expr) -> list[Form]:
    return [p.on_circle(p.scene.point(point), p.scene.circle(circle))]


@defines("Parallel")
def _parallel(p: Primitives, first: Expr, second: Expr) -> list[Form]:
    return [p.parallel(p.scene.line(first), p.scene.line(second))]


@defines("Perpendicular")
def _perpendicular(p: Primitives, first: Expr, second: Expr) -> list[Form]:
    return [p.perpendicular(p.scene.line(first), p.scene.line(second))]


@defines("Complementary")
def _complementary(p: Primitives, first: Expr, second: Expr) -> list[Form]:
    return [measure(p, first + second) - 90]


@defines("Supplementary")
def _supplementary(p: Primitives, first: Expr, second: Expr) -> list[Form]:
    return [measure(p, first + second) - 180]


def _matched(p: Primitives, first: Expr, second: Expr) -> tuple[Sequence[str], Sequence[str]]:
    """Vertices correspond as they are written, unless they are written in no order at all."""
    one, other = p.scene.polygon(first), p.scene.polygon(second)
    if len(one) != len(other):
        raise InputError(f"{words(first)} and {words(second)} differ in their number of sides")
    if (one, other) != (letters(core(first)), letters(core(second))):
        other = correspondence(p.scene, one, other)[1]
    return one, other


@defines("Similar")
def _similar(p: Primitives, first: Expr, second: Expr) -> list[Form]:
    one, other = _matched(p, first, second)
    angles = [a - b for a, b in zip(p.interior(one), p.interior(other), strict=True)]
    ratios = [a / b for a, b in zip(p.sides(one), p.sides(other), strict=True)]
    return angles if len(one) == 3 else [*angles, *_all_equal(ratios)]


@defines("Congruent")
def _congruent(p: Primitives, first: Expr, second: Expr) -> list[Form]:
    kinds = {core(first).op, core(second).op}
    if kinds <= set(POLYGONS):
        one, other = _matched(p, first, second)
        sizes = [*p.interior(one), *p.sides(one)], [*p.interior(other), *p.sides(other)]
        return [a - b for a, b in zip(*sizes, strict=True)]
    if kinds == {"Circle"}:
        return _all_equal(p.radius(p.scene.circle(term)) for term in (first, second))
    if kinds == {"Line", "Arc"}:  # equal chords cut equal arcs
        first, second = (call("Arc", *core(term).args) for term in (first, second))
    return [measure(p, first) - measure(p, second)]


@defines("Tangent")
def _tangent(p: Primitives, first: Expr, second: Expr) -> list[Form]:
    rings = [c for c in p.scene.circles if c.term.args[:1] == second.args[:1]]
    concentric = first.op == "Line" and len(second.args) == 1 and rings[1:]
    circle = min(rings, key=lambda c: c.radius) if concentric else p.scene.circle(second)
    if first.op != "Circle":
        return _touches(p, p.scene.line(first), circle)
    small, large = sorted((p.scene.circle(first), circle), key=lambda c: c.radius)
    way = 1 if abs(p.scene.vector(small.centre, large.centre)) > large.radius else -1
    shared = [name for name in small.points if name in large.points][:1]
    if shared:
        return p.collinear(small.centre, large.centre, *shared)
    return [p.length(small.centre, large.centre) - p.radius(large) - p.radius(small) * way]


@defines("Secant", "IsDiagonalOf", "IsSideOf", "IsLegOf")
def _position_only(p: Primitives, line: Expr, shape: Expr) -> list[Form]:
    p.scene.line(line)
    return []


@defines("IsChordOf")
def _chord(p: Primitives, line: Expr, circle: Expr) -> list[Form]:
    return [p.on_circle(end, p.scene.circle(circle)) for end in p.scene.line(line)]


@defines("IsDiameterOf")
def _diameter(p: Primitives, line: Expr, circle: Expr) -> list[Form]:
    centre = p.scene.circle(circle).centre
    if line.op == "SideOf" and line.args:
        sides = plane.round_pairs(p.scene.polygon(line.args[0]))
        line = call("Line", *parts.side_under(p.scene, centre, sides))
    return [*_chord(p, line, circle), *p.collinear(centre, *p.scene.line(line))]


@defines("IsRadiusOf")
def _radius(p: Primitives, line: Expr, circle: Expr) -> list[Form]:
    return [measure(p, line) - p.radius(p.scene.circle(circle))]


@defines("AreEquidistant")
def _equidistant(p: Primitives, first: Expr, second: Expr, centre: Expr) -> list[Form]:
    point = p.scene.circle(centre).centre if centre.op == "Circle" else p.scene.point(centre)
    return _all_equal(p.distance(point, *p.scene.line(line)) for line in (first, second))


@defines("InscribedIn")
def _inscribed(p: Primitives, inner: Expr, outer: Expr) -> list[Form]:
    scene = p.scene
    if core(inner).op == "Circle":
        sides = plane.round_pairs(scene.polygon(outer))
        return [form for side in sides for form in _touches(p, side, scene.circle(inner))]
    if core(outer).op == "Circle":
        return [p.on_circle(name, scene.circle(outer)) for name in scene.polygon(inner)]
    sides = plane.round_pairs(scene.polygon(outer))
    rows = [(name, *parts.side_under(scene, name, sides)) for name in scene.polygon(inner)]
    return [form for row in rows for form in p.collinear(*row)]


@defines("CircumscribedTo")
def _circumscribed(p: Primitives, outer: Expr, inner: Expr) -> list[Form]:
    return _inscribed(p, inner, outer)


@defines("IntersectAt")
def _intersect(p: Primitives, *terms: Expr) -> list[Form]:
    *figures, point = terms
    heads = {"Line": "PointLiesOnLine", "Circle": "PointLiesOnCircle"}
    if unknown := [f for f in figures if f.op not in heads and core(f).op not in POLYGONS]:
        raise InputError(f"name {words(unknown[0])} by two of its points")
    facts = [call(heads[figure.op], point, figure) for figure in figures if figure.op in heads]
    for polygon in [figure for figure in figures if core(figure).op in POLYGONS]:
        a, b, c, d = parts.sized(p.scene.polygon(polygon), 4, "pair of diagonals")
        facts += [call("PointLiesOnLine", point, call("Line", *ends)) for ends in ((a, c), (b, d))]
    return [form for fact in facts for form in relations(p, fact)]


@defines("IsMidpointOf")
def _is_midpoint(p: Primitives, point: Expr, line: Expr) -> list[Form]:
    name = p.scene.point(point)
    if line.op in ("LegOf", "SideOf") and line.args:
        sides = plane.round_pairs(p.scene.polygon(line.args[0]))
        return _midpoint(p, name, parts.side_under(p.scene, name, sides))
    if core(line).op == "Arc":
        circle, a, b = p.scene.arc(line)
        return [p.on_circle(name, circle), p.arc(circle, a, name) - p.arc(circle, name, b)]
    return _midpoint(p, name, p.scene.line(line))


@defines("BisectsAngle", "Bisects")
def _bisects(p: Primitives, line: Expr, whole: Expr) -> list[Form]:
    segment = p.scene.line(line)
    if whole.op == "Line":
        other = p.scene.line(whole)
        middle = parts.meeting(p.scene, segment, other)
        return [*_midpoint(p, middle, other), *p.collinear(middle, *segment)]
    if core(whole).op in POLYGONS:
        vertex, foot, (a, b) = parts.cevian(p.scene, segment, p.scene.polygon(whole))
        return [_bisector(p, a, vertex, b, foot), *_foot_on(p, foot, (a, b), vertex)]
    if is_wildcard(whole):
        vertex = max(segment, key=lambda end: _is_corner(p, end))
        a, vertex, b = p.scene.angle(call("Angle", vertex))
    else:
        a, vertex, b = p.scene.angle(whole)
    through = max(segment, key=lambda end: abs(p.scene.vector(vertex, end)))
    return [_bisector(p, a, vertex, b, through), *p.collinear(vertex, *segment)]


def _is_corner(p: Primitives, end: str) -> bool:
    rays = p.scene.rays[end]
    sweeps = (p.drawn(p.sweep(a, end, b)) for a, b in plane.round_pairs(rays) if a != b)
    return len(rays) > 2 and max(sweeps) > 185


@defines("IsPerpendicularBisectorOf")
def _perpendicular_bisector(p: Primitives, line: Expr, whole: Expr) -> list[Form]:
    scene, segment = p.scene, p.scene.line(line)
    sides = [scene.line(whole)] if whole.op == "Line" else plane.round_pairs(scene.polygon(whole))
    a, b = side = max(sides, key=lambda s: plane.skew(scene.vector(*s), scene.vector(*segment)))
    return [p.perpendicular(segment, side), p.length(segment[0], a) - p.length(segment[0], b)]


@defines("IsAltitudeOf", "IsHeightOf")
def _altitude(p: Primitives, line: Expr, shape: Expr, *onto: Expr) -> list[Form]:
    scene, segment = p.scene, p.scene.line(line)
    if onto and onto[0].op == "Line":
        side = scene.line(onto[0])
        foot, top = sorted(segment, key=lambda end: abs(scene.area((*side, end))))
        return [p.perpendicular(segment, side), *_foot_on(p, foot, side, top)]
    ring = scene.points(shape, 3) if shape.op == "Angle" else scene.polygon(shape)
    if len(ring) == 3 and not set(segment) <= set(ring):
        vertex, foot, side = parts.cevian(scene, segment, ring)
        return [p.perpendicular(segment, side), *_foot_on(p, foot, side, vertex)]
    sides = plane.round_pairs(ring)
    side = max(sides, key=lambda s: plane.skew(scene.vector(*s), scene.vector(*segment)))
    return [p.perpendicular(segment, side)]


@defines("IsMidsegmentOf")
def _midsegment(p: Primitives, line: Expr, shape: Expr) -> list[Form]:
    sides = plane.round_pairs(p.scene.polygon(shape))
    ends = [(end, parts.side_under(p.scene, end, sides)) for end in p.scene.line(line)]
    forms = [form for end, side in ends for form in _midpoint(p, end, side)]
    others = [side for side in sides if side not in dict(ends).values()]
    return (
        [*forms, p.parallel(others[0], others[1])]
        if len(sides) == 4 and len(others) == 2
        else forms
    )


@defines("IsMedianOf")
def _median(p: Primitives, line: Expr, shape: Expr) -> list[Form]:
    ring = p.scene.polygon(shape)
    if len(ring) != 3 or set(p.scene.line(line)).isdisjoint(ring):
        return _midsegment(p, line, shape)
    _, foot, side = parts.cevian(p.scene, p.scene.line(line), ring)
    return _midpoint(p, foot, side)


@defines("IsHypotenuseOf")
def _hypotenuse(p: Primitives, line: Expr, shape: Expr) -> list[Form]:
    a, b = p.scene.line(line)
    others = [name for name in p.scene.polygon(shape) if name not in (a, b)]
    if len(others) != 1:
        raise NotShownError(f"{words(line)} is not a side of {words(shape)}")
    return [p.angle(a, others[0], b) - 90]


@defines("IsBaseOf")
def _base(p: Primitives, line: Expr, shape: Expr) -> list[Form]:
    side = p.scene.line(line)
    others = [name for name in p.scene.polygon(shape) if name not in side]
    return [p.parallel(side, others)] if len(others) == 2 else []


def _triangle_centre(
    condition: Callable[[Primitives, str, str, str, str], Form],
) -> Definition:
    def definition(p: Primitives, point: Expr, shape: Expr) -> list[Form]:
        ring = p.scene.points(shape, 3) if shape.op == "Angle" else p.scene.polygon(shape)
        centre = p.scene.point(point)
        corners = plane.round_triples(parts.sized(ring, 3, "such centre"))
        return [condition(p, *corner, centre) for corner in corners if centre not in corner]

    return definition


PREDICATES |= {
    "IsIncenterOf": _triangle_centre(_bisector),
    "IsCircumcenterOf": _triangle_centre(lambda p, a, v, b, o: p.length(o, a) - p.length(o, b)),
    "IsOrthocenterOf": _triangle_centre(lambda p, a, v, b, o: p.perpendicular((v, o), (a, b))),
    "IsCentroidOf": _triangle_centre(
        lambda p, a, v, b, o: p.signed_area((v, a, o)) - p.signed_area((v, o, b))
    ),
}


@defines("IsCenterOf")
def _centre(p: Primitives, point: Expr, shape: Expr) -> list[Form]:
    name = p.scene.point(point)
    if core(shape).op != "Circle":
        return _all_equal(p.length(name, vertex) for vertex in p.scene.polygon(shape))
    if letters(core(shape))[0] != name and p.scene.circle(shape).centre != name:
        raise NotShownError(f"{name} is not drawn at the centre of the circle")
    return []
