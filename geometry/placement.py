"""Gives a trial position to each point that the drawing lacks. The fit then moves it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from random import Random

from diagram import plane
from geometry.problem import Drawing
from geometry.vocabulary import (
    ANY,
    POLYGONS,
    core,
    is_point,
    is_wildcard,
    letters,
    points_in,
    with_rims,
)
from mwp_core.expression import Expr, call

_CEVIANS = ("IsMedianOf", "IsAltitudeOf", "IsHeightOf", "IsMidsegmentOf", "Bisects")
STEEP = 15.0  # degrees: lines that meet at less than this do not fix their crossing well


def pin_down(literals: Sequence[Expr], drawing: Drawing) -> Drawing:
    """Place what the placed points leave no choice about: crossings and centres."""
    at = dict(drawing.points)
    lines: dict[str, list[tuple[complex, complex]]] = {}
    rims: dict[str, list[complex]] = {}
    for fact in literals:
        if fact.op.startswith("PointLiesOn") and len(fact.args) == 2 and fact.args[1].args:
            point, ends = letters(fact)[0], letters(fact.args[1])
            if fact.args[1].op == "Circle" and point in at and is_point(fact.args[1].args[0]):
                rims.setdefault(ends[0], []).append(at[point])
            elif len(ends) == 2 and set(ends) <= set(at) and is_point(fact.args[0]):
                lines.setdefault(point, []).append((at[ends[0]], at[ends[1]]))
    for name, (first, *others) in lines.items():
        steep = [o for o in others if plane.skew(o[1] - o[0], first[1] - first[0]) > STEEP]
        if steep and (crossing := plane.crossing(*first, *steep[0])) is not None:
            at.setdefault(name, crossing)
    for name, rim in rims.items():
        if name not in at and len(set(rim)) > 2:
            at[name] = plane.fit_circle(rim)[0]
    return replace(drawing, points=at)


def spelled_out(literals: Sequence[Expr]) -> list[Expr]:
    """For a figure with no drawing: "the circle" and "the triangle" get the names that it has."""
    nodes = [node for literal in literals for node in literal.walk()]
    named = {n.op: n for n in nodes if n.op in (*POLYGONS, "Circle") and not is_wildcard(n)}
    centres = [letters(n)[0] for n in nodes if n.op == "IsCenterOf" and n.args[-1].op == "Circle"]
    spare = next(
        name
        for name in (*centres, "O", "O1", "O2")
        if name in centres or name not in points_in(literals)
    )
    named.setdefault("Circle", call("Circle", spare))

    def name(node: Expr) -> Expr:
        alone = sum(n.op == node.op and not is_wildcard(n) for n in set(nodes)) < 2
        return (
            named.get(node.op, node) if node.args and node.args[0].name == ANY and alone else node
        )

    literals = with_rims(literal.rewrite(name) for literal in literals)
    met = {arg for fact in literals if fact.op == "IntersectAt" for arg in fact.args}
    for line, circle in [fact.args for fact in literals if fact.op == "Tangent" and fact.args[1:]]:
        rim = [call("PointLiesOnCircle", end, circle) for end in letters(line)]
        if line.op == "Line" and line not in met and rim[1:] and not set(rim) & set(literals):
            literals.append(rim[1])  # the tangent PA touches at A
    return literals


def _feet(fact: Expr, at: Mapping[str, complex]) -> list[tuple[str, ...]]:
    """Each end of a median, altitude or midsegment, with the side that it is on."""
    if fact.op not in _CEVIANS or len(fact.args) < 2 or core(fact.args[1]).op not in POLYGONS:
        return []
    ends, ring = letters(fact.args[0]), letters(core(fact.args[1]))
    if len(ring) == 3 and len(set(ring) - set(ends)) == 2:
        return [(end, *(n for n in ring if n not in ends)) for end in ends if end not in ring]
    if len(ring) != 4 or not set(ring) <= set(at) or fact.op == "IsAltitudeOf":
        return []
    sides = plane.round_pairs(ring)
    legs = max(
        sides[::2], sides[1::2], key=lambda two: plane.skew(*(at[a] - at[b] for a, b in two))
    )
    return [(end, *leg) for end, leg in zip(ends, legs, strict=False)]


def _centre(role: str, corners: Sequence[complex]) -> complex:
    """Near enough for the fit: two of a triangle's centres may lie outside it."""
    if role in ("IsOrthocenterOf", "IsCircumcenterOf") and len(corners) == 3:
        centre = plane.fit_circle(corners)[0]
        return sum(corners) - 2 * centre if role == "IsOrthocenterOf" else centre
    return sum(corners) / len(corners)


def place(literals: Sequence[Expr], drawing: Drawing, rng: Random, shear: float = 0) -> Drawing:
    """A random drawing that keeps what the literals say of order: between, round, convex.

    A `shear` makes its polygons lean, and so often obtuse.
    """
    at = dict(drawing.points)
    middle = sum(at.values()) / len(at) if at else 0j
    reach = max((abs(z - middle) for z in at.values()), default=0) or 100.0
    nodes = [node for literal in literals for node in literal.walk()]
    between = [
        (letters(node)[0], *letters(node.args[1]))
        for node in nodes
        if node.op in ("PointLiesOnLine", "IsMidpointOf")
        and len(node.args) == 2
        and node.args[1].op == "Line"
        and len(node.args[1].args) == 2
    ]
    on_circle = {
        letters(node)[0]: letters(node.args[1])[0]
        for node in nodes
        if node.op == "PointLiesOnCircle" and len(node.args) == 2 and node.args[1].args
    }
    for centre in on_circle.values():
        at.setdefault(centre, middle)
    for node in sorted((n for n in nodes if n.op in POLYGONS), key=lambda n: -len(n.args)):
        names = letters(node)
        if all(map(is_point, node.args)) and not any(name in at for name in names):
            first = rng.uniform(0, 360)
            for index, name in enumerate(names):
                turn = first + 360 * (index + rng.uniform(-0.45, 0.45)) / len(names)
                corner = plane.rotated(reach, turn)
                at[name] = middle + corner + shear * corner.imag
    rows = [letters(node) for node in nodes if node.op == "Collinear" and len(node.args) == 3]
    between += [(middle_, a, b) for a, middle_, b in rows]
    for node in nodes:
        for foot, a, b in _feet(node, at):
            if node.op in _CEVIANS[1:3] and {a, b} <= set(at):  # it may fall outside the side
                share = rng.choice((-0.6, 0.4, 0.6, 1.6)) + rng.uniform(-0.2, 0.2)
                at.setdefault(foot, at[a] + (at[b] - at[a]) * share)
            between.append((foot, a, b))
        if node.op.endswith(("enterOf", "CentroidOf")) and len(node.args) == 2:
            corners = [at[name] for name in letters(core(node.args[1])) if name in at]
            if len(corners) > 2:
                at.setdefault(letters(node)[0], _centre(node.op, corners))
    anywhere_on = [
        (letters(node)[-1], *letters(figure))
        for node in nodes
        for figure in node.args[:-1] * (node.op == "IntersectAt")
        if figure.op == "Line" and len(figure.args) == 2
    ]
    inner = {row[0] for row in between}
    waiting = sorted((n for n in points_in(literals) if n not in at), key=lambda n: n in inner)
    for name in waiting:
        spots = [
            at[a] + (at[b] - at[a]) * rng.uniform(0.2, 0.8)
            for point, a, b in between
            if point == name and a in at and b in at
        ] + [
            at[other] + (at[point] - at[other]) * rng.uniform(1.3, 2.5)
            for point, *ends in between
            for end, other in (ends, ends[::-1])
            if end == name and point in at and other in at
        ]
        rows = [*between, *anywhere_on]
        lines = [(at[a], at[b]) for p, a, b in rows if p == name and a in at and b in at]
        spots += [a + (b - a) * rng.uniform(-1, 2) for a, b in lines[: not spots]]
        crossing = plane.crossing(*lines[0], *lines[-1]) if len(lines) > 1 else None
        anywhere = middle + plane.rotated(reach * rng.uniform(0.2, 1.3), rng.uniform(0, 360))
        at[name] = crossing if crossing is not None else spots[0] if spots else anywhere
        if name in on_circle and crossing is None:
            hub = at[on_circle[name]]
            others = [p for p in on_circle if on_circle[p] == on_circle[name] and p in at]
            at[name] = hub + plane.unit(at[name] - hub) * abs(at[others[0]] - hub)
    return replace(drawing, points=at)
