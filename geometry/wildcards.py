"""Finds "the triangle", "the circle" and "the two similar polygons" in the figure."""

import math
from collections.abc import Iterator
from itertools import combinations, islice

from diagram import plane
from geometry import regions
from geometry.problem import NotShownError
from geometry.scene import SAME_RAY, Scene
from geometry.vocabulary import ANY, POLYGONS, QUALITIES, core, is_wildcard, letters, points_in
from mwp_core.expression import Expr, call

MAX_SIDES = 12
MAX_PATHS = 20_000  # of one length: a figure with more is too dense to search for polygons
LOOKS_PARALLEL = 7.0  # degrees
LOOKS_EQUAL = 1.12  # ratio of two lengths
LOOKS_SIMILAR = 0.2  # mean difference, in radians of angle plus log-ratio of side
SAME_AREA = 0.9  # overlap over union

Ring = tuple[str, ...]


def ground(scene: Scene, literal: Expr) -> list[Expr]:
    """The literal with its wildcards filled in; "all that look so" gives several."""
    if not any(node.name.startswith(ANY) for node in literal.walk()):
        return [literal]
    args = literal.args
    if literal.op == "Tangent" and args and is_wildcard(args[0]):
        return scene.tangencies(slack=2 * LOOKS_PARALLEL)
    if literal.op in ("Polygon", "Shape", "Circle"):
        return []  # it says only that there is one
    if literal.op == "Regular" and args and args[0].op == "Polygon":
        regular = [ring for ring in _rings(scene, None) if _looks(scene, "Regular", ring)]
        whole = [ring for ring in regular if not any(_within(scene, ring, big) for big in regular)]
        return [call("Regular", call("Polygon", *ring)) for ring in whole]
    return [_fill(scene, literal, (), set(points_in([literal])))]


def _fill(scene: Scene, term: Expr, above: tuple[str, ...], near: set[str]) -> Expr:
    """`above` holds the heads round `term`, and `near` the points that its literal names."""
    if not term.args:
        return term
    if not any(arg.name.startswith(ANY) for arg in term.args):
        if len(term.args) == 2 and all(
            is_wildcard(arg) and arg.op == "Circle" for arg in term.args
        ):
            if len(scene.circles) != 2:
                raise NotShownError("the figure does not show just two circles")
            return call(term.op, *(circle.term for circle in scene.circles))
        if term.op in ("Similar", "Congruent", "ScaleFactorOf") and all(
            map(is_wildcard, term.args)
        ):
            return call(term.op, *_pair(scene, term))
        return Expr(term.op, tuple(_fill(scene, arg, (*above, term.op), near) for arg in term.args))
    if term.op == "Circle":
        through = [circle for circle in scene.circles if near and near <= set(circle.points)]
        return (through[0] if len(through) == 1 else scene.circle(term)).term
    colour = next((op for op in above if regions.colour_of(Expr(op))), None)
    if term.op == "Shape" and term.args[0].name != ANY:
        return _numbered(scene, term)
    if term.op not in POLYGONS or (
        term.op == "Shape" and not {"HeightOf", "BaseOf"} & {*above[-1:]}
    ):
        return term  # a region, measured by its outline
    qualities = [op for op in above if op in QUALITIES]
    return call(term.op, *_the_polygon(scene, term.op, qualities, colour, near))


def _numbered(scene: Scene, term: Expr) -> Expr:
    pair = _pair(scene, call("Similar", term, term))
    return pair[term.args[0].name != ANY + "1"]


def _the_polygon(
    scene: Scene, kind: str, qualities: list[str], colour: str | None, near: set[str]
) -> Ring:
    stated = {
        frozenset(letters(node)): scene.polygon(node)
        for literal in scene.literals
        for node in literal.walk()
        if node.op == kind and not is_wildcard(node)
    }
    rings = _rings(scene, POLYGONS[kind])
    fitting = [r for r in rings if all(_looks(scene, word, r) for word in (kind, *qualities))]
    rings = fitting or (rings if len(rings) == 1 else [])
    if len(stated) == 1 and not colour and not near:
        return next(iter(stated.values()))
    for pool in (list(stated.values()), rings) if near else ():
        if holding := [ring for ring in pool if _holds(scene, ring, near)]:
            rings = holding
            break
    if len(rings) > 1 and scene.drawing.shading:
        filled = regions.area_of(scene, colour)
        rings = [ring for ring in rings if _covers(scene, ring, filled)] or rings
    whole = (ring for ring in rings if not any(_within(scene, ring, big) for big in rings))
    outermost = list(islice(whole, 2))
    if len(outermost) != 1:
        count = "more than one" if outermost else "no"
        raise NotShownError(f"the figure shows {count} {kind.lower()}; name it by its vertices")
    return outermost[0]


def _holds(scene: Scene, ring: Ring, points: set[str]) -> bool:
    """Whether a line or centre of a polygon, with these points, can belong to this one."""
    on_sides = {name for side in plane.round_pairs(ring) for name in scene.line_through(*side)}
    is_side = any(points <= set(scene.line_through(*side)) for side in plane.round_pairs(ring))
    if len(points) == 1:
        return not points & on_sides
    return bool(points & on_sides) and (points <= set(ring) or not is_side)


def _pair(scene: Scene, term: Expr) -> tuple[Expr, Expr]:
    """The two polygons that look alike, with their vertices in matching order."""
    kind = core(term.args[0]).op
    rings = _rings(scene, POLYGONS.get(kind))
    pairs = []
    for first, second in combinations(rings[:60], 2):
        if len(first) == len(second):
            unlike, matched = correspondence(scene, first, second)
            if unlike < LOOKS_SIMILAR or len(rings) == 2:
                pairs.append((abs(scene.area(first)) + abs(scene.area(second)), first, matched))
    if not pairs or len(term.args) != 2:
        raise NotShownError("the figure does not show two polygons of one shape")
    _, *pair = max(pairs)
    pair.sort(key=lambda ring: sum(scene.at[name].real for name in ring))
    colour = regions.colour_of(term.args[0])
    if colour and not _covers(scene, pair[0], regions.area_of(scene, colour)):
        pair.reverse()
    head = "Polygon" if kind == "Shape" else kind
    return call(head, *pair[0]), call(head, *pair[1])


def correspondence(scene: Scene, first: Ring, second: Ring) -> tuple[float, Ring]:
    """How unlike two polygons are drawn, and the order of `second` that best matches `first`."""

    def shape(ring: Ring) -> list[float]:
        sides = [abs(scene.vector(*side)) + 1e-9 for side in plane.round_pairs(ring)]
        return [
            *map(math.radians, scene.interior(ring)),
            *(math.log(s / sum(sides)) for s in sides),
        ]

    def unlike(ring: Ring) -> float:
        gap = sum(abs(a - b) for a, b in zip(model, shape(ring), strict=True)) / len(ring)
        tilt = abs(plane.turn(scene.vector(*first[:2]), scene.vector(*ring[:2])))
        return gap + 1e-4 * tilt  # a symmetric shape matches the way that it is drawn

    model = shape(first)
    orders = [way[i:] + way[:i] for way in (second, second[::-1]) for i in range(len(second))]
    return min((unlike(order), order) for order in orders)


def _rings(scene: Scene, sides: int | None) -> list[Ring]:
    """The drawn polygons, largest first."""
    joined: dict[str, set[str]] = {name: set() for name in scene.at}
    for row in scene.lines:
        for name in row:
            joined[name] |= set(row) - {name}

    def bends(a: str, vertex: str, b: str) -> bool:
        return SAME_RAY < scene.opening(a, vertex, b) < 180 - SAME_RAY

    def extend(path: Ring) -> Iterator[Ring]:
        for name in sorted(joined[path[-1]]):
            if (
                name > path[0]
                and name not in path
                and (len(path) < 2 or bends(path[-2], path[-1], name))
            ):
                yield (*path, name)

    rings, paths = [], [(name,) for name in sorted(joined)]
    level: list[Ring] = list(paths)
    for count in range(2, (sides or MAX_SIDES) + 1):
        level = list(islice((longer for path in level for longer in extend(path)), MAX_PATHS + 1))
        if len(level) > MAX_PATHS:
            raise NotShownError("the figure holds too many polygons; name one by its vertices")
        if sides is None and len(level) > MAX_PATHS // 10:  # only convex paths from here on
            level = [path for path in level if _turns_one_way(scene, path)]
        for path in level if count > 2 and sides in (None, count) else ():
            closes = path[0] in joined[path[-1]] and path[1] < path[-1]
            if closes and bends(path[-2], path[-1], path[0]) and bends(path[-1], path[0], path[1]):
                rings += [] if scene.crosses_itself(path) else [path]
    return sorted(rings, key=lambda ring: -abs(scene.area(ring)))


def _turns_one_way(scene: Scene, path: Ring) -> bool:
    return len({scene.area(path[i : i + 3]) > 0 for i in range(len(path) - 2)}) < 2


def _looks(scene: Scene, word: str, ring: Ring) -> bool:
    sides = [scene.vector(*side) for side in plane.round_pairs(ring)]
    angles = scene.interior(ring)

    def equal(*indices: int) -> bool:
        lengths = [abs(sides[i]) for i in indices or range(len(sides))]
        return max(lengths) < LOOKS_EQUAL * min(lengths)

    parallel = sum(
        plane.skew(u, v) < LOOKS_PARALLEL for u, v in zip(sides, sides[2:], strict=False)
    )
    equiangular = max(angles) - min(angles) < 2 * LOOKS_PARALLEL
    match word:
        case "Parallelogram":
            return parallel == 2
        case "Trapezoid":
            return parallel == 1
        case "Rectangle":
            return equiangular
        case "Rhombus" | "Equilateral":
            return equal()
        case "Square" | "Regular":
            return equal() and equiangular
        case "Kite":
            return (equal(0, 1) and equal(2, 3)) or (equal(1, 2) and equal(3, 0))
        case "Right":
            return any(abs(angle - 90) < LOOKS_PARALLEL for angle in angles)
    return True


def _shape(scene: Scene, ring: Ring) -> object:
    import shapely

    return shapely.Polygon([(scene.at[name].real, scene.at[name].imag) for name in ring]).buffer(0)


def _overlap(first: object, second: object) -> float:
    import shapely

    return float(shapely.intersection(first, second).area)


def _within(scene: Scene, small: Ring, big: Ring) -> bool:
    area = abs(scene.area(small))
    smaller = area < abs(scene.area(big))
    return smaller and _overlap(_shape(scene, small), _shape(scene, big)) > SAME_AREA * area


def _covers(scene: Scene, ring: Ring, region: object) -> bool:
    shared = _overlap(_shape(scene, ring), region)
    return shared > SAME_AREA * (abs(scene.area(ring)) + _overlap(region, region) - shared)
