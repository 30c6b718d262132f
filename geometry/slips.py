"""Slips in logic forms written by hand: a point on the wrong line, a misplaced mark."""

from diagram import plane
from geometry.grounding import Grounded
from geometry.vocabulary import points_in
from mwp_core.expression import Expr

REFUTED_ANGLE = 25.0  # degrees between what a fact says and what is drawn
REFUTED_RADIUS = 0.2  # of a circle's radius


def is_refuted(grounded: Grounded, fact: Expr) -> bool:
    """Whether the drawing plainly denies an incidence, a right angle or a parallel."""
    scene = grounded.scene
    if not grounded.drawn.issuperset(points_in([fact])):
        return False
    if fact.op == "PointLiesOnLine":
        row = scene.in_order((scene.point(fact.args[0]), *scene.line(fact.args[1])))
        return len(row) == 3 and scene.opening(*row) < 180 - REFUTED_ANGLE
    if fact.op == "PointLiesOnCircle":
        circle = scene.circle(fact.args[1])
        reach = abs(scene.vector(circle.centre, scene.point(fact.args[0])))
        return abs(reach / circle.radius - 1) > REFUTED_RADIUS
    if fact.op in ("Parallel", "Perpendicular"):
        skew = plane.skew(*(scene.vector(*scene.line(line)) for line in fact.args))
        return abs(skew - 90 * (fact.op == "Perpendicular")) > 0.6 * REFUTED_ANGLE
    return False
