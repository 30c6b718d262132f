"""The outline of "the figure" or "the shaded region", as segments and arcs between points."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise
from typing import Any

import numpy as np

from diagram import plane
from geometry.problem import NotShownError
from geometry.scene import Circle, Scene
from geometry.vocabulary import COLOURS
from mwp_core.expression import Expr

ARC_STEP = 6.0  # degrees between the vertices of the polyline that stands for an arc
PROBE = 1e-3  # of the figure's size: how far to each side of an edge its faces are sought
NESTED = 0.95  # share of a shape that lies within another, if it is drawn inside it


@dataclass(frozen=True)
class Edge:
    """A segment, or an arc with the angle rising. `sign` is −1 if the outline runs against it."""

    start: str
    end: str
    circle: Circle | None = None
    sign: int = 1


def colour_of(term: Expr) -> str | None:
    """The colour word on a term, if any."""
    return next((node.op for node in term.walk() if node.op in COLOURS), None)


def area_of(scene: Scene, colour: str | None) -> Any:
    """The faces of a colour as one shapely shape. With none: all that is filled, or closed."""
    import shapely

    paths = [_stroke(scene, edge) for edge in _edges(scene)]
    faces = list(shapely.polygonize([shapely.unary_union(paths)]).geoms)
    shading = scene.drawing.shading
    if shading:
        wanted = (
            COLOURS if colour in (None, "Shaded") else [None if colour == "Unshaded" else colour]
        )
        fills = [shading.colour_in(face) for face in faces]
        chosen = [face for face, fill in zip(faces, fills, strict=True) if fill in wanted]
        if colour == "Shaded" and len({fill for fill in fills if fill}) > 1:
            raise NotShownError("the figure has several colours; say which region is meant")
        faces = chosen if chosen or colour else faces
    elif colour == "Shaded" and (ring := between(scene)) is not None:
        faces = [face for face in faces if ring.intersection(face).area > face.area / 2]
    elif colour and len(faces) > 1:
        raise NotShownError(f"the logic forms do not say which region is {colour.lower()}")
    if not faces:
        raise NotShownError(f"the figure shows no {(colour or 'closed').lower()} region")
    return shapely.unary_union(faces)


def between(scene: Scene) -> Any:
    """Where circles and a polygon lie one inside another: what is between them. Otherwise None."""
    import shapely

    sides = [_stroke(scene, edge) for edge in _edges(scene) if edge.circle is None]
    polygon = shapely.unary_union(shapely.polygonize([shapely.unary_union(sides)]).geoms)
    discs = [
        shapely.Point(scene.at[c.centre].real, scene.at[c.centre].imag).buffer(c.radius)
        for c in scene.circles
    ]
    outer, *inner = sorted([polygon, *discs], key=lambda shape: -shape.area)
    inner = [shape for shape in inner if shape.area]
    if not inner or any(outer.intersection(shape).area < NESTED * shape.area for shape in inner):
        return None
    return reduce(shapely.symmetric_difference, inner, outer)


def outline(scene: Scene, colour: str | None) -> list[Edge]:
    """The edges that have the region on just one side."""
    import shapely

    region, boundary = area_of(scene, colour), []
    for edge in _edges(scene):
        path = _path(scene, edge)
        a, b = path[len(path) // 2 - 1 : len(path) // 2 + 1]
        step = 1j * plane.unit(b - a) * PROBE * scene.size
        probes = (a + b) / 2 + np.array([step, -step])
        left, right = shapely.contains_xy(region, probes.real, probes.imag)
        if left != right:
            boundary.append(Edge(edge.start, edge.end, edge.circle, 1 if left else -1))
    flow: Counter[str] = Counter()
    for edge in boundary:
        flow[edge.start] += edge.sign
        flow[edge.end] -= edge.sign
    if not boundary or any(flow.values()):
        raise NotShownError("the region's outline passes through a crossing that is not a point")
    return boundary


def rings(edges: Sequence[Edge]) -> list[list[str]]:
    """An outline as closed paths that repeat no point, with each arc replaced by its two radii."""
    steps: list[tuple[str, str]] = []
    for edge in edges:
        path = [edge.start, *([edge.circle.centre] if edge.circle else []), edge.end]
        for a, b in pairwise(path[:: edge.sign]):
            if (b, a) in steps:
                steps.remove((b, a))
            else:
                steps.append((a, b))
    found, path = [], []
    while steps:
        a, b = next(step for step in steps if not path or step[0] == path[-1])
        steps.remove((a, b))
        path = path or [a]
        if b in path:
            found.append(path[path.index(b) :])
            path = path[: path.index(b) + 1] if path.index(b) else []
        else:
            path.append(b)
    return found


def _edges(scene: Scene) -> list[Edge]:
    pieces = {(min(pair), max(pair)) for row in scene.lines for pair in pairwise(row)}
    edges = [Edge(a, b) for a, b in sorted(pieces)]
    for circle in scene.circles:
        ring = scene.round(scene.at[circle.centre], circle.points or [circle.rim])
        for a, b in plane.round_pairs(ring):
            sweeps = (
                (_sweep(scene, circle, s, a), _sweep(scene, circle, s, e)) for s, e in circle.arcs
            )
            if not circle.arcs or any(start % 360 < whole for start, whole in sweeps):
                edges.append(Edge(a, b, circle))
    return edges


def _sweep(scene: Scene, circle: Circle, a: str, b: str) -> float:
    return plane.sweep(scene.vector(circle.centre, a), scene.vector(circle.centre, b)) or 360


def _stroke(scene: Scene, edge: Edge) -> Any:
    import shapely

    return shapely.LineString([(z.real, z.imag) for z in _path(scene, edge)])


def _path(scene: Scene, edge: Edge) -> list[complex]:
    ends, circle = [scene.at[edge.start], scene.at[edge.end]], edge.circle
    if circle is None:
        return ends
    sweep, centre = _sweep(scene, circle, edge.start, edge.end), scene.at[circle.centre]
    steps = int(sweep / ARC_STEP) + 2
    first = plane.unit(ends[0] - centre) * circle.radius
    inner = [centre + plane.rotated(first, sweep * i / steps) for i in range(1, steps)]
    return [ends[0], *inner, ends[1]]
