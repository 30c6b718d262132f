"""The area formulas, and the theorems on polygons with any number of sides.

Cutting and joining need no rule: an area is a sum over sides, so they are linear algebra.
"""

from functools import cache
from string import ascii_uppercase

from diagram import plane
from geometry.deduction.rule import Rule

MAX_VERTICES = 24  # in one rule: they and a centre must find letters

_HEIGHT = "AB ∥ DC; P on AB; Q on DC; PQ ⊥ AB"

# fmt: off
FORMULAS = [
    Rule("area of a square", "square ABCD", "[ABCD] = AB²", "B<D", "AB ∥ DC"),
    Rule("area of a rectangle", "rectangle ABCD", "[ABCD] = AB·BC", "A<B; A<C; B<D", "AB ∥ DC"),
    Rule("area of a right triangle", "AC ⊥ CB", "[ABC] = AC·BC/2", "A<B"),
    Rule("area of a triangle", "line BDC; AD ⊥ DB", "[ABC] = BC·AD/2", "B<C"),
    Rule("area of a parallelogram", f"{_HEIGHT}; AD ∥ BC", "[ABCD] = AB·PQ", "convex ABCD; A<B"),
    Rule("area of a trapezoid", _HEIGHT, "[ABCD] = (AB + DC)·PQ/2", "convex ABCD; A<B; A<C; A<D"),
    Rule("area from perpendicular diagonals", "AC ⊥ BD", "[ABCD] = AC·BD/2",
         "convex ABCD; A<C; B<D; A<B"),
    Rule("area of an equilateral triangle", "AB = AC; AB = BC", "[ABC] = √3·AB²/4", "B<C"),
    Rule("area of a triangle between parallels", _HEIGHT, "[ABC] = AB·PQ/2", "A<B"),
]

COMPARISONS = [
    Rule("triangles of one height have areas in the ratio of their bases", "line BDC",
         "[ABD]/[ADC] = BD/DC", "triangle ABC; B<C"),
    Rule("triangles on one base and between parallels have equal areas", "AB ∥ CD",
         "[ABC] = [ABD]", "triangle ABC; A<B; C<D"),
    Rule("similar triangles have areas in the ratio of the squares of their sides",
         "△ABC ∼ △DEF", "[ABC]/[DEF] = (AB/DE)²", "A<B"),
]

BY_ANGLES = [
    Rule("area of a parallelogram from its angle", "parallelogram ABCD",
         "[ABCD] = AB·AD·sin(∠BAD)", "B<D", "AB ∥ DC"),
    Rule("area of a triangle from two sides and their angle", "",
         "[ABC] = AB·AC·sin(∠BAC)/2", "B<C"),
    Rule("Heron's formula", "",
         "[ABC] = √((AB + BC + AC)·(AB + BC - AC)·(AB + AC - BC)·(BC + AC - AB))/4",
         "triangle ABC; A<B; B<C"),
]
# fmt: on


@cache
def of_regular(sides: int) -> list[Rule]:
    """The polygon's vertices are the first letters."""
    ring = ascii_uppercase[:sides]
    centred = "; ".join([f"regular {ring}", *(f"ZA = Z{vertex}" for vertex in ring[1:])])
    rules = [
        Rule(
            "area of a regular polygon",
            f"regular {ring}",
            f"[{ring}] = {sides}·AB²/(4·tan(180/{sides}))",
            f"convex {ring}",
        ),
        Rule(
            "central angle of a regular polygon",
            centred,
            "; ".join(f"∠{a}Z{b} = 360/{sides}" for a, b in plane.round_pairs(ring)),
            f"convex {ring}",
        ),
        Rule(
            "area of a regular polygon from its radius",
            centred,
            f"[{ring}] = {sides}·ZA²·sin(360/{sides})/2",
            f"convex {ring}",
        ),
    ]
    return rules[sides < 5 :]  # a triangle and a square have plainer formulas


@cache
def of_similar(sides: int) -> list[Rule]:
    """The two polygons' vertices are the first letters."""
    one, other = ascii_uppercase[:sides], ascii_uppercase[sides : 2 * sides]
    first, second = (["".join(ends) for ends in plane.round_pairs(ring)] for ring in (one, other))
    ratios = [f"{a}/{b}" for a, b in zip(first, second, strict=True)]
    around = f"({' + '.join(first)})/({' + '.join(second)})"
    pairs = (f"{a} = {b}" for i, a in enumerate(ratios) for b in ratios[:i])
    conclusions = {
        "corresponding sides of similar figures": pairs,
        "similar figures have perimeters in the ratio of their sides": (
            f"{around} = {ratio}" for ratio in ratios
        ),
        "similar figures have areas in the ratio of the squares of their sides": (
            f"[{one}]/[{other}] = ({ratio})²" for ratio in [*ratios, around]
        ),
    }
    rules = [Rule(name, f"{one} ∼ {other}", "; ".join(then)) for name, then in conclusions.items()]
    return rules[sides == 3 :]
