"""Which side of a polygon is its base, its hypotenuse or a leg: as stated, or else as drawn."""

from collections.abc import Sequence

from diagram import plane
from geometry.problem import NotShownError, Segment
from geometry.scene import Scene
from geometry.vocabulary import POLYGONS, core, letters
from mwp_core.errors import InputError
from mwp_core.expression import Expr

LOOKS_EQUAL = 3.0  # degrees between two angles
EXACT = 1e-6  # degrees: only a figure that has been fitted is this near
UPRIGHT = 86.0  # degrees: a line at least this steep to a side looks like its altitude


def _stated(scene: Scene, *heads: str) -> list[list[set[str]]]:
    """For each fact with one of these heads, the sets of points of the figures in it."""
    facts = (fact for fact in scene.literals if fact.op in heads)
    return [
        [set(letters(n)) for n in fact.walk() if n.op in ("Line", "Angle", *POLYGONS)]
        for fact in facts
        if not any(node.value is not None for node in fact.walk())
    ]


def sized(ring: Sequence[str], count: int, what: str) -> Sequence[str]:
    if len(ring) != count:
        raise InputError(f"{''.join(ring)} has {len(ring)} sides, so it has no {what}")
    return ring


def bases(scene: Scene, ring: Sequence[str]) -> tuple[str, str, str, str]:
    """A trapezoid as ABCD with AB ∥ CD."""
    a, b, c, d = sized(ring, 4, "parallel bases")
    stated = _stated(scene, "Parallel")

    def misfit(order: tuple[str, str, str, str]) -> float:
        one, other = order[:2], order[2:]
        if [{*one}, {*other}] in stated or [{*other}, {*one}] in stated:
            return -1
        return plane.skew(scene.vector(*one), scene.vector(*other))

    return min((a, b, c, d), (b, c, d, a), key=misfit)


def apex(scene: Scene, ring: Sequence[str]) -> tuple[str, str, str]:
    """An isosceles triangle as ABC with AB = BC."""
    equal, named = _stated(scene, "Equals", "Congruent"), _stated(scene, "IsBaseOf")

    def misfit(corner: tuple[str, str, str]) -> float:
        a, b, c = corner
        clues = ([{a, b}, {b, c}], [{b, c}, {a, b}], [{a}, {c}], [{c}, {a}], [{a, c}, {a, b, c}])
        if any(clue in equal or clue in named for clue in clues):
            return -1
        return abs(scene.opening(b, a, c) - scene.opening(b, c, a))

    best, second, _ = sorted(plane.round_triples(sized(ring, 3, "apex")), key=misfit)
    if misfit(best) >= 0 and misfit(second) < LOOKS_EQUAL and misfit(best) > EXACT:
        raise NotShownError(f"the figure does not show which sides of {''.join(ring)} are equal")
    return best


def right_corner(scene: Scene, ring: Sequence[str]) -> tuple[str, str, str]:
    """A right triangle as ABC with the right angle at B."""
    square, named = _stated(scene, "Perpendicular"), _stated(scene, "IsHypotenuseOf")

    def misfit(corner: tuple[str, str, str]) -> float:
        a, b, c = corner
        stated = [{a, b}, {b, c}] in square or [{b, c}, {a, b}] in square
        return -1 if stated or [{a, c}, {a, b, c}] in named else abs(scene.opening(a, b, c) - 90)

    return min(plane.round_triples(sized(ring, 3, "hypotenuse")), key=misfit)


def base(scene: Scene, term: Expr) -> Segment:
    """The side to which an altitude is drawn, or else the one that the polygon stands on."""
    ring = scene.polygon(term)
    sides = plane.round_pairs(ring)
    if core(term).op == "Trapezoid":
        a, b, c, d = bases(scene, ring)
        sides = [(a, b), (c, d)]

    def has_altitude(side: Segment) -> bool:
        own = [set(scene.line_through(*other)) for other in plane.round_pairs(ring)]
        return any(
            set(row) not in own
            and set(row) & set(scene.line_through(*side))
            and plane.skew(scene.vector(row[0], row[-1]), scene.vector(*side)) > UPRIGHT
            for row in scene.lines
        )

    level = [side for side in sides if plane.skew(scene.vector(*side), 1) < 90 - UPRIGHT]
    found = [side for side in sides if has_altitude(side)] or level
    found = found or (sides if core(term).op in ("Rhombus", "Square", "Trapezoid") else [])
    if not found:
        raise NotShownError(f"the figure does not show which side of {''.join(ring)} is its base")
    return max(found, key=lambda side: scene.at[side[0]].imag + scene.at[side[1]].imag)


def side_under(scene: Scene, point: str, sides: Sequence[Segment]) -> Segment:
    """The side that a point is drawn nearest to."""
    at = scene.at
    return min(sides, key=lambda s: plane.distance_to_segment(at[point], at[s[0]], at[s[1]]))


def cevian(scene: Scene, segment: Segment, ring: Sequence[str]) -> tuple[str, str, Segment]:
    """A line from a triangle's vertex as (vertex, other end, opposite side)."""
    vertices = [end for end in segment if end in ring]
    if len(ring) != 3 or not vertices:
        raise NotShownError(f"{''.join(segment)} does not start at a vertex of {''.join(ring)}")
    a, b = (name for name in ring if name != vertices[0])
    return vertices[0], segment[segment[0] == vertices[0]], (a, b)


def meeting(scene: Scene, first: Segment, second: Segment) -> str:
    """The named point at which two lines cross."""
    shared = set(scene.line_through(*first)) & set(scene.line_through(*second))
    if not shared:
        names = " and ".join(map("".join, (first, second)))
        raise NotShownError(f"the figure has no point where {names} meet")
    return min(shared)
