"""Turns a problem into plain facts and goals about named points, and compiles them for the fit."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from diagram import plane
from geometry import wildcards
from geometry.fit.forms import Form
from geometry.fit.verdict import Judge
from geometry.measures import measure
from geometry.predicates import relations
from geometry.primitives import Primitives
from geometry.problem import Drawing, NotShownError, Problem
from geometry.scene import Scene
from geometry.vocabulary import (
    POLYGONS,
    QUALITIES,
    SIDES,
    core,
    equals,
    is_point,
    is_wildcard,
    length,
    letters,
    with_rims,
)
from geometry.wording import words
from mwp_core.expression import Expr, call, symbol

COINCIDENT = 1e-4  # of the figure's size: points drawn on one spot are moved this far apart
_SIZES = ("AreaOf", "MeasureOf", "HeightOf", "AltitudeOf", "DistanceOf")  # never zero


@dataclass(frozen=True)
class Grounded:
    """Facts and goals with no wildcard left, over a drawing that places every point."""

    facts: tuple[Expr, ...]
    goals: tuple[Expr, ...]
    scene: Scene
    unit: str | None
    drawn: frozenset[str]  # the points whose positions are real, not trial ones
    hints: tuple[Expr, ...]
    unused: tuple[str, ...]  # why each fact that the figure has no place for was left out
    primitives: Primitives
    rows: Mapping[Expr, list[Form]]
    oriented: bool = True  # whether to keep the drawn order even of what no fact speaks of

    def judge(self, extra: Sequence[Expr] = ()) -> Judge:
        """A judge of the facts and then the `extra` ones, numbered in that order."""
        p = Primitives(self.scene, self.unit)
        p.guards |= self.primitives.guards
        rows = [self.rows[fact] for fact in self.facts] + [relations(p, fact) for fact in extra]
        goals = [measure(p, goal) for goal in self.goals]
        sizes = [form for goal, form in zip(self.goals, goals, strict=True) if goal.op in _SIZES]
        if self.oriented:
            p.keep_orientation()
        corners = [
            180 - guard
            for (kind, *names), guard in p.guards.items()
            if kind == "bent" and self.drawn.issuperset(names)
        ]
        return Judge(rows, goals, sizes, list(p.guards.values()), corners, self.scene.at)


def ground(problem: Problem, drawing: Drawing) -> Grounded:
    """`drawing` is the problem's own, with trial positions for any points that it lacks."""
    drawing = _apart(drawing)
    scene = Scene(problem.literals, drawing)
    literals = [done for literal in problem.literals for done in wildcards.ground(scene, literal)]
    literals = _label_numbered_angles(with_rims(literals))
    literals = [_choose_side(literal) for literal in literals]
    goals = tuple(arg for literal in literals if literal.op == "Find" for arg in literal.args)
    facts = [literal for literal in literals if literal.op != "Find"]
    described = [node for literal in literals for node in literal.walk() if _describes(node)]
    facts = list(dict.fromkeys([*_without_implied(scene, facts), *described]))
    facts += _conventions(facts, goals) + _ends_of_arcs(scene, literals)
    if facts != [literal for literal in problem.literals if literal.op != "Find"]:
        scene = Scene([*facts, *(call("Find", goal) for goal in goals)], drawing)
    units = Counter(
        n.args[1].name for f in facts for n in f.walk() if n.op == "InUnit" and n.args[1:]
    )
    unit = units.most_common(1)[0][0].removeprefix("unit_") if units else problem.format.unit
    p, rows = Primitives(scene, unit), {}
    unused = list(problem.caveats)
    for fact in facts:
        try:
            rows[fact] = relations(p, fact)
        except NotShownError as error:
            unused.append(f"{words(fact)} is not used: {error}")
    drawn = frozenset(problem.drawing.points)
    return Grounded(tuple(rows), goals, scene, unit, drawn, problem.hints, tuple(unused), p, rows)


def _apart(drawing: Drawing) -> Drawing:
    if len(set(drawing.points.values())) == len(drawing.points):
        return drawing
    nudge = COINCIDENT * (max(map(abs, drawing.points.values())) or 1)
    moved = {n: z + plane.rotated(nudge, 47 * i) for i, (n, z) in enumerate(drawing.points.items())}
    return replace(drawing, points=moved)


def _describes(node: Expr) -> bool:
    """Whether a term is a fact as well: the area of a rhombus says that there is a rhombus."""
    if node.op == "Circle":
        return len(node.args) == 2 and not node.args[1].name.startswith("radius_")
    return (node.op in POLYGONS or node.op in QUALITIES) and not is_wildcard(node)


def _without_implied(scene: Scene, facts: list[Expr]) -> list[Expr]:
    """Leave out "P is on AB" where longer lines already hold all three points."""
    rows = {
        fact: frozenset((letters(fact)[0], *letters(fact.args[1])))
        for fact in facts
        if fact.op == "PointLiesOnLine" and len(fact.args) == 2 and len(fact.args[1].args) == 2
    }
    rows = {fact: row for fact, row in rows.items() if row <= set(scene.at)}
    lines: list[frozenset[str]] = []
    implied = set()
    for fact in sorted(rows, key=lambda fact: -abs(scene.vector(*letters(fact.args[1])))):
        row = rows[fact]
        if any(row <= line for line in lines):
            implied.add(fact)
        else:
            joined = [line for line in lines if len(line & row) > 1]
            lines = [line for line in lines if line not in joined] + [row.union(*joined)]
    return [fact for fact in facts if fact not in implied]


def _choose_side(literal: Expr) -> Expr:
    """A stated size says which of the two angles or arcs between the same ends is meant."""
    if literal.op != "Equals" or len(literal.args) != 2 or not literal.args[1].is_constant:
        return literal
    left, size = literal.args
    figure = left.args[0] if left.op == "MeasureOf" and left.args else left
    if figure.op == "Angle" or (figure.op == "Arc" and len(figure.args) == 2):
        side = SIDES[size.evaluate() > 180]
        if side == "Major" or figure.op == "Angle":
            return equals(call("MeasureOf", call(side, figure)), size)
    return literal


def _label_numbered_angles(literals: list[Expr]) -> list[Expr]:
    """Where ∠3 is asked about and nothing is labelled so, "∠ABC = 3" is that label."""
    mentions = [node for f in literals for node in f.walk() if node.op == "Angle"]
    numbered = {node.args[0] for node in mentions if len(node.args) == 1 and node.args[0].value}
    if not numbered:
        return literals
    labelled = {
        core(side.args[0]).args[0]
        for fact in literals
        if fact.op == "Equals" and all(side.op == "MeasureOf" and side.args for side in fact.args)
        for side in fact.args
        if len(core(side.args[0]).args) == 1
    }
    if labelled & numbered:
        return literals
    return [
        equals(f.args[0], call("MeasureOf", call("Angle", f.args[1])))
        if f.op == "Equals" and f.args[1:] and f.args[1] in numbered and f.args[0].op == "MeasureOf"
        else f
        for f in literals
    ]


def _ends_of_arcs(scene: Scene, literals: Sequence[Expr]) -> list[Expr]:
    """To speak of arc AB is to say that A and B are on the circle."""
    figures = {n: None for f in literals for n in f.walk() if n.op in ("Arc", "Sector")}
    found = [
        call("PointLiesOnCircle", name, circle.term)
        for circle in scene.circles[:1] * (len(scene.circles) == 1)
        for figure in figures
        for name in letters(figure)
        if name in scene.at and name not in (circle.centre, *circle.points)
        if not circle.points or scene.looks_on_circle(name, circle)
    ]
    return list(dict.fromkeys(found))


def _conventions(facts: Sequence[Expr], goals: Sequence[Expr]) -> list[Expr]:
    """What an unlabelled letter stands for: r is the radius, and a faces A in △ABC."""
    terms = [*facts, *goals]
    placed = {
        n
        for f in facts
        if any(node.op in ("Line", "Angle", "Arc", "Circle", *POLYGONS) for node in f.walk())
        for n in f.symbols
    }
    loose = {name for term in terms for name in term.symbols} - placed
    nodes = [node for term in terms for node in term.walk()]
    circles = {node.args[0]: node for node in nodes if node.op == "Circle" and node.args}
    found = []
    if "r" in loose and len(circles) == 1:
        found.append(equals(call("RadiusOf", *circles.values()), symbol("r")))
    if {node.name for node in nodes if is_point(node)} == {"A", "B", "C"}:
        sides = {"a": length("B", "C"), "b": length("A", "C"), "c": length("A", "B")}
        found += [equals(sides[name], symbol(name)) for name in sorted(loose & set(sides))]
    return found
