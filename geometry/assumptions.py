"""What the drawing suggests but no fact states: tried only when the goal is otherwise free.

Equal lengths are never assumed: drawings show them by accident too often.
"""

from dataclasses import replace
from itertools import combinations, pairwise, permutations

from diagram import plane
from geometry.conflicts import doubt
from geometry.fit.verdict import Kind, Verdict
from geometry.grounding import Grounded
from geometry.scene import Scene
from geometry.vocabulary import core, letters, line
from mwp_core.expression import Expr, call

# How near the drawing must come, when it is read from pixels and when it is rough.
LOOKS_TANGENT = (8.0, 14.0)  # degrees: the point of contact is hard to place
LOOKS_EXACT = (2.0, 3.5)  # degrees from parallel or perpendicular
LOOKS_STRAIGHT = (3.0, 10.0)  # degrees
LOOKS_ON_LINE = (0.012, 0.06)  # of the figure's size
LOOKS_ON_CIRCLE = (0.04, 0.12)  # of the radius
LOOKS_A_FOOT = (0.03, 0.25)  # of a perpendicular's length, by which it stops short of its line
MAX_SUGGESTIONS = 40
HOLDS = 1e-7  # relative misfit of something that the facts already imply


def suggestions(grounded: Grounded) -> list[Expr]:
    """In the order of how safe they are."""
    terms = [*grounded.facts, *grounded.goals]
    named = [letters(n) for term in terms for n in term.walk() if n.op in ("Line", "Angle")]
    drawing = grounded.scene.drawing
    spoken_of = tuple(pair for names in named for pair in pairwise(names))
    scene = Scene(grounded.scene.literals, replace(drawing, lines=drawing.lines + spoken_of))
    rows = [[name for name in row if name in grounded.drawn] for row in scene.lines]
    rows = [row for row in rows if len(row) > 1]
    parts = plane.connected(scene.lines)  # two figures may face the same way without being alike
    square, parallel = [], []
    for first, second in combinations(rows, 2):
        ends = line(first[0], first[-1]), line(second[0], second[-1])
        skew = plane.skew(scene.vector(first[0], first[-1]), scene.vector(second[0], second[-1]))
        meets, slack = set(first) & set(second), LOOKS_EXACT[drawing.rough]
        if meets and skew > 90 - slack and not _are_diagonals(grounded, first, second):
            square.append(call("Perpendicular", *ends))
        elif not meets and skew < slack and any({first[0], second[0]} <= part for part in parts):
            parallel.append(call("Parallel", *ends))
    centres = [
        call("IsCenterOf", point, polygon)
        for fact in grounded.facts
        if fact.op in ("Regular", "Square", "Equilateral")
        for polygon in [fact if fact.op == "Square" else core(fact)]
        if polygon.op == "Triangle" or fact.op != "Equilateral"
        for point in _near_the_middle(scene, polygon)
    ]
    found = [
        *grounded.hints,
        *_incidences(scene, rows, sorted(grounded.drawn)),
        *_contacts(scene),
        *centres,
        *parallel,
        *square,
    ]
    return [fact for fact in dict.fromkeys(found) if fact not in grounded.facts]


def _incidences(scene: Scene, rows: list[list[str]], points: list[str]) -> list[Expr]:
    """Points that look to be on a line or a circle, the nearest first."""
    rough, gaps = scene.drawing.rough, []
    for row in rows:
        a, b = row[0], row[-1]
        for point in (name for name in points if name not in (a, b)):
            local = plane.along(scene.at[point], scene.at[a], scene.at[b])
            if 0 < local.real < abs(scene.vector(a, b)) and scene.opening(a, point, b) > 155:
                gap = abs(local.imag) / scene.size / LOOKS_ON_LINE[rough]
                gaps.append((gap, call("PointLiesOnLine", point, line(a, b))))
    for fact in (fact for fact in scene.literals if fact.op == "Perpendicular"):
        for upright, level in permutations(map(scene.line, fact.args)):
            heights = {
                abs(plane.along(scene.at[p], *map(scene.at.__getitem__, level)).imag): p
                for p in upright
            }
            foot = heights[min(heights)]
            if foot not in level and foot in points:
                gap = min(heights) / (max(heights) or 1) / LOOKS_A_FOOT[rough]
                gaps.append((gap, call("PointLiesOnLine", foot, line(*level))))
    for vertex in points:
        for a, b in combinations([name for name in scene.rays[vertex] if name in points], 2):
            if vertex not in scene.line_through(a, b):
                gap = (180 - scene.opening(a, vertex, b)) / LOOKS_STRAIGHT[rough]
                gaps.append((gap, call("PointLiesOnLine", vertex, line(a, b))))
    for circle in (circle for circle in scene.circles if circle.points):
        for point in (name for name in points if name not in circle.points):
            gap = abs(abs(scene.vector(circle.centre, point)) / circle.radius - 1)
            gaps.append(
                (gap / LOOKS_ON_CIRCLE[rough], call("PointLiesOnCircle", point, circle.term))
            )
    return [fact for gap, fact in sorted(gaps, key=lambda pair: pair[0]) if gap < 1]


def _near_the_middle(scene: Scene, polygon: Expr) -> list[str]:
    corners = [scene.at[name] for name in scene.polygon(polygon)]
    middle = sum(corners) / len(corners)
    slack = LOOKS_ON_CIRCLE[scene.drawing.rough] * abs(corners[0] - middle)
    return [name for name, at in scene.drawing.points.items() if abs(at - middle) < slack]


def _contacts(scene: Scene) -> list[Expr]:
    found = scene.tangencies(LOOKS_TANGENT[scene.drawing.rough])
    for one, other in combinations(scene.circles, 2):
        gap = abs(scene.vector(one.centre, other.centre))
        miss = min(abs(gap - one.radius - other.radius), abs(gap - abs(one.radius - other.radius)))
        if gap and miss < LOOKS_ON_CIRCLE[scene.drawing.rough] * min(one.radius, other.radius):
            found.append(call("Tangent", one.term, other.term))
    return found


def _are_diagonals(grounded: Grounded, first: list[str], second: list[str]) -> bool:
    """Of a rectangle or parallelogram: to take them as perpendicular is to take sides as equal."""
    ends = {first[0], first[-1], second[0], second[-1]}
    return any(f.op in ("Rectangle", "Parallelogram") and f.symbols == ends for f in grounded.facts)


def assume(grounded: Grounded) -> tuple[Verdict, list[Expr]] | None:
    """The fewest suggestions that, with the facts, determine the goals."""
    extra = suggestions(grounded)[:MAX_SUGGESTIONS]
    if not extra:
        return None
    judge, first = grounded.judge(extra), len(grounded.facts)
    kept = list(range(first))
    fit = judge.fit(kept)
    taken: list[int] = []
    for index in range(first, first + len(extra)):
        if not fit.holds:
            return None
        if judge.misfits(fit)[index] < HOLDS and judge.implies([*kept, *taken], index, fit):
            continue
        trial = judge.fit([*kept, *taken, index], fit)
        if trial.holds:
            fit, taken = trial, [*taken, index]
            if judge.verdict([*kept, *taken], fit, roots=False).kind is not Kind.FREE:
                break
    else:
        return None
    for index in taken[-2::-1]:
        fewer = [other for other in taken if other != index]
        if judge.verdict([*kept, *fewer], fit, roots=False).kind is not Kind.FREE:
            taken = fewer
    structure = [index for index in kept if not doubt(grounded.facts[index])]
    if judge.verdict([*structure, *taken], fit, roots=False).kind is not Kind.FREE:
        return None  # the answer would be read off the drawing
    verdict = judge.verdict([*kept, *taken], fit)
    settled = verdict.kind in (Kind.DETERMINED, Kind.AMBIGUOUS)
    return (verdict, [extra[index - first] for index in taken]) if settled else None
