"""The order in which a school problem tries the rules: the plainest first, drawn lines first."""

from collections.abc import Collection, Iterable
from itertools import combinations

import numpy as np

from geometry.deduction import areas, rules
from geometry.deduction.engine import Plan, Stage
from geometry.deduction.figure import Binding, Mask
from geometry.deduction.meaning import Meaning
from geometry.deduction.rule import Rule
from geometry.fit.forms import Direction, Length
from geometry.scene import Scene
from geometry.vocabulary import POLYGONS, core

MAX_POINTS = 40  # beyond these, matching every rule takes seconds
_RATIO_ASKED = {"CosOf": 1, "cos": 1, "TanOf": 2, "tan": 2, "CotOf": 2}


def plan(meaning: Meaning, scene: Scene, last_resort: bool, banned: Collection[object]) -> Plan:
    """As a `last_resort`, it solves even triangles that are not drawn."""
    starts = _stated_polygons(meaning, scene)
    asked = max((_RATIO_ASKED.get(goal.op, 0) for goal in meaning.goals), default=0)
    ratios = rules.RATIOS[asked:] + rules.RATIOS[:asked]
    polygons = [rule for rule in starts if meaning.areas or "[" not in rule.then]
    centres = {meaning.figure.index.get(circle.centre) for circle in scene.circles} - {None}
    circles = [*rules.ARCS, *rules.PRODUCTS] if centres else []
    starts |= {rule: [{"O": centre} for centre in centres] for rule in circles}
    lines = [rules.ADDITION, *rules.ISOSCELES, *rules.SYMMETRY]
    numbers = [*rules.RIGHT_TRIANGLES, *rules.SPLITTING, *rules.SQUARES, *rules.PROPORTION]
    likeness = [*rules.CONGRUENCE, *rules.SIMILARITY, *rules.DIVISION, *rules.CENTRES]
    levels = [
        [*lines, *rules.QUADRILATERALS, *rules.MIDPOINTS, *circles],
        [*numbers, *areas.FORMULAS * meaning.areas, *polygons],
        [*ratios, *likeness, *areas.COMPARISONS * meaning.areas],
    ]
    if not meaning.goals:  # a proof looks for congruent triangles before it computes
        levels[0] = [*rules.CONGRUENCE, *levels[0], rules.CIRCLES[0]]
    laws = rules.LAWS + areas.BY_ANGLES * meaning.areas
    stages = [
        Stage([rules.ONE_LINE]),
        *(Stage(level, drawn=True) for level in levels),
        *(Stage(level, drawn=False) for level in levels),
        Stage(laws, drawn=True),
        Stage([*rules.CIRCLES, rules.STRAIGHT]),
        *[Stage(laws, drawn=False)] * last_resort,
    ]
    return Plan(stages, True, _drawn(meaning, scene), starts, banned)


def _stated_polygons(meaning: Meaning, scene: Scene) -> dict[Rule, list[Binding]]:
    starts: dict[Rule, list[Binding]] = {}
    for fact in meaning.givens:
        shapes = (fact,) if fact.op == "Square" else fact.args
        if fact.op in ("Regular", "Square", "Similar") and core(shapes[0]).op in POLYGONS:
            rings = [scene.polygon(shape) for shape in shapes]
            family = areas.of_similar if fact.op == "Similar" else areas.of_regular
            names = [meaning.figure.index[name] for ring in rings for name in ring]
            for rule in family(len(rings[0])) if len(names) <= areas.MAX_VERTICES else ():
                starts.setdefault(rule, []).append(dict(zip(rule.letters, names, strict=False)))
    return starts


def _drawn(meaning: Meaning, scene: Scene) -> Mask:
    """The segments that are drawn or spoken of, radii among them."""
    figure = meaning.figure
    forms = [*meaning.goals.values(), *(f for forms in meaning.givens.values() for f in forms)]
    rows: list[Iterable[str]] = [*scene.lines]
    rows += [atom[:2] for f in forms for atom in f.atoms() if isinstance(atom, Length | Direction)]
    rows += [fact.symbols for fact in meaning.givens if fact.op == "Collinear"]
    drawn = np.zeros((figure.count, figure.count), bool)
    for row in rows:
        for ends in combinations([figure.index[name] for name in row if name in figure.index], 2):
            drawn[ends] = True
    drawn |= drawn.T
    a, b = np.nonzero(np.triu(drawn))
    on = (figure.side[a, b] == 0) & ((drawn[a] | drawn[b]) | np.eye(figure.count, dtype=bool)[a])
    return np.asarray(drawn | (on.T.astype(float) @ on > 0))
