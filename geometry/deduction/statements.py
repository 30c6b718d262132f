"""The notation in which rules are written, and what a statement in it means for any points.

A statement becomes an ordinary literal, so its meaning comes from the one table of predicates.
"""

import ast
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations
from string import ascii_uppercase

from diagram import plane
from geometry.deduction.polynomials import linear_views
from geometry.fit.forms import Area, Corner, Form
from geometry.predicates import relations
from geometry.primitives import Primitives
from geometry.problem import Drawing
from geometry.scene import Scene
from geometry.vocabulary import equals, length, letters, line
from mwp_core.expression import Expr, call, number, symbol


def angle(a: str, vertex: str, b: str) -> Expr:
    return call("MeasureOf", call("Minor", call("Angle", a, vertex, b)))


def polygon(ring: Sequence[str]) -> Expr:
    return call({3: "Triangle", 4: "Quadrilateral"}.get(len(ring), "Polygon"), *ring)


def turn(a: str, b: str, c: str, d: str) -> Expr:
    return call("Turn", line(a, b), line(c, d))


_TERMS = {
    "": length,
    "angle": angle,
    "arc": lambda *names: call("Sweep", *names),
    "turn": turn,
    "area": lambda *ring: call("AreaOf", polygon(ring)),
}
_SPELLINGS = (
    (r"∡\((..), (..)\)", r"turn_\1\2"), (r"\[(\w+)\]", r"area_\1"), ("∠", "angle_"), ("⌒", "arc_"),
    ("²", "**2"), ("·", "*"), ("°", ""), (r"√(\d)", r"sqrt(\1)"), ("√", "sqrt"),
)  # fmt: skip
_OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^"}


def _quantity(node: ast.expr) -> Expr:
    match node:
        case ast.BinOp(left, op, right):
            return call(_OPERATORS[type(op)], _quantity(left), _quantity(right))
        case ast.Call(ast.Name(name), [argument]):
            return call(name, _quantity(argument))
        case ast.Constant(int(value)):
            return number(value)
    assert isinstance(node, ast.Name)
    if node.id.islower():
        return symbol(node.id)
    kind, _, names = node.id.rpartition("_")
    return _TERMS[kind](*names)  # type: ignore[no-any-return, operator]


def literal(text: str) -> Expr:
    """For the project's own rules and constructions, whose points are single capitals.

    >>> from geometry.wording import words
    >>> words(literal("AB² = 2·CD·EF")), words(literal("M bisects AB"))
    ('AB² = 2CD·EF', 'M is the midpoint of AB')
    """
    if " = " in text:
        for sign, spelling in _SPELLINGS:
            text = re.sub(sign, spelling, text)
        sides = [_quantity(ast.parse(side, mode="eval").body) for side in text.split(" = ")]
        return call("EqualTurns", *sides) if "turn_" in text else equals(*sides)
    match text.replace("△", "").split():
        case [first, "∥" | "⊥" as sign, second]:
            return call("Parallel" if sign == "∥" else "Perpendicular", line(*first), line(*second))
        case [first, "∼" | "≅" as sign, second]:
            return call("Similar" if sign == "∼" else "Congruent", polygon(first), polygon(second))
        case [point, "on" | "bisects" as verb, ends]:
            return call("PointLiesOnLine" if verb == "on" else "IsMidpointOf", point, line(*ends))
        case [point, "centroid", "of", ring]:
            return call("IsCentroidOf", point, polygon(ring))
        case ["regular" | "cyclic" as quality, ring]:
            return call(quality.title(), polygon(ring))
    kind, names = text.split()
    return call({"line": "Collinear", "circle": "Concyclic"}.get(kind, kind.title()), *names)


class _AnyScene(Scene):
    def polygon(self, term: Expr) -> tuple[str, ...]:
        return letters(term)

    def area(self, names: Sequence[str]) -> float:
        return 1.0


class _AnyFigure(Primitives):
    """Leaves open all that a drawing would settle: signs, whole turns and order."""

    def level(self, angle: Form) -> Form:
        return angle

    def sweep(self, a: str, vertex: str, b: str) -> Form:
        return Form({Corner(a, vertex, b, rising=True): 1})

    def angle(self, a: str, vertex: str, b: str) -> Form:
        return Form({Corner(a, vertex, b): 1})

    def interior(self, ring: Sequence[str]) -> list[Form]:
        return [self.angle(*corner) for corner in plane.round_triples(ring)]

    def collinear(self, *names: str) -> list[Form]:
        first, *others = combinations(names, 2)
        return [*(self.parallel(first, other) for other in others), self.signed_area(names)]

    def signed_area(self, ring: Sequence[str]) -> Form:
        return Form({Area(tuple(ring)): 1})


_ANY = _AnyFigure(_AnyScene((), Drawing(dict.fromkeys(ascii_uppercase, 0j))), None)


@dataclass(frozen=True)
class Statement:
    text: str

    @cached_property
    def literal(self) -> Expr:
        return literal(self.text)

    @cached_property
    def letters(self) -> str:
        return "".join(dict.fromkeys(re.findall("[A-Z]", self.text)))

    @cached_property
    def shape(self) -> str:
        """The same for statements that differ only in their letters."""
        return self.text.translate(
            str.maketrans(self.letters, ascii_uppercase[: len(self.letters)])
        )

    @cached_property
    def forms(self) -> list[Form]:
        return relations(_ANY, self.literal)

    @cached_property
    def views(self) -> list[list[tuple[int, Form]]]:
        return [linear_views(form) for form in self.forms]

    @property
    def may_repeat(self) -> bool:
        """ "P on AB" allows P to be A or B, and then says nothing."""
        return self.literal.op == "PointLiesOnLine"


statement = cache(Statement)


def is_flatness(form: Form) -> bool:
    """Whether it says that a triangle has no area, which only matters where areas do."""
    return len(form.terms) == 1 and isinstance(next(iter(form.terms)), Area)
