"""Attaches right-angle, tick, arc and parallel marks to the angles and segments that bear them."""

import math
from collections.abc import Iterator
from itertools import combinations, pairwise

from diagram import plane
from diagram.figure import Box, Mark, Skeleton, Target
from diagram.ink import Ink, Symbol

LIKELY = 0.38  # the detector's score above which a mark is taken to be there
DOUBT = 8.0  # cost for each unit of score between a mark and LIKELY
FARTHEST = 9.0  # the cost of a target beyond which it is not offered
UNEQUAL = 5.0  # cost for each unit of log-ratio between two segments with the same ticks
SQUARE = 25.0  # degrees from a right angle that a marked one may be drawn


def attach_marks(ink: Ink, skeleton: Skeleton) -> tuple[Mark, ...]:
    finders = {"right": _corners, "tick": _segments, "arc": _angles, "parallel": _lines}
    options = [
        (symbol, sorted(finders[symbol.kind](symbol, skeleton, ink), key=lambda pair: pair[1]))
        for symbol in ink.of_kind(*finders)
    ]
    marks = []
    for symbol, found in options:
        if symbol.kind == "tick":
            fellows = [
                others[0][0]
                for other, others in options
                if others and other is not symbol and other.score > LIKELY
                if (other.kind, other.count) == ("tick", symbol.count)
            ]
            found = sorted(_like(fellows, found, skeleton), key=lambda pair: pair[1])
        if found and found[0][1] < FARTHEST:
            doubt = DOUBT * (LIKELY - symbol.score)
            ranked: list[tuple[Target | None, float]] = [(None, max(-2 * doubt, 0))]
            ranked += [(t, cost - found[0][1] + max(doubt, 0)) for t, cost in found[:3]]
            ranked.sort(key=lambda pair: pair[1])
            marks.append(Mark(symbol.kind, symbol.count, symbol.box, tuple(ranked)))
    return tuple(marks)


def _like(
    fellows: list[Target], found: list[tuple[Target, float]], skeleton: Skeleton
) -> Iterator[tuple[Target, float]]:
    """Segments with the same ticks tend to be drawn about as long as each other."""

    def size(target: Target) -> float:
        return math.log(abs(skeleton.points[target.points[0]] - skeleton.points[target.points[-1]]))

    for target, cost in found:
        unlike = min((abs(size(target) - size(fellow)) for fellow in fellows), default=0)
        yield target, cost + UNEQUAL * min(unlike, 0.5)


def angles_of(skeleton: Skeleton, near: complex, reach: float) -> Iterator[tuple[Target, int]]:
    """The angles with their vertex within `reach`, each with the number of rays inside it."""
    for vertex, rays in enumerate(skeleton.rays):
        if len(rays) > 1 and abs(skeleton.points[vertex] - near) < reach:
            for first, a in enumerate(rays):
                for inside in range(len(rays) - 1):
                    b = rays[(first + inside + 1) % len(rays)]
                    if not inside or skeleton.sweep(a, vertex, b) < 176:
                        yield Target("angle", (a, vertex, b)), inside


def _misfit(box: Box, outline: list[complex]) -> float:
    """How far the box is from the one round `outline`, as a share of its own size."""
    xs, ys = [z.real for z in outline], [z.imag for z in outline]
    low, high = complex(min(xs), min(ys)), complex(max(xs), max(ys))
    uneven = (high - low) - box.size
    return (abs((low + high) / 2 - box.centre) + abs(uneven.real - uneven.imag) / 2) / abs(box.size)


def _corners(symbol: Symbol, skeleton: Skeleton, ink: Ink) -> Iterator[tuple[Target, float]]:
    at, box = skeleton.points, symbol.box
    for target, _ in angles_of(skeleton, box.centre, 1.5 * abs(box.size)):
        a, vertex, b = target.points
        off = abs(skeleton.sweep(a, vertex, b) - 90)
        if off < SQUARE:
            middle = plane.unit(plane.unit(at[a] - at[vertex]) + plane.unit(at[b] - at[vertex]))
            local = (box.centre - at[vertex]) / middle / abs(box.size)
            yield target, 8 * abs(local - 0.36) + (off / 7) ** 2 / 2


def _angles(symbol: Symbol, skeleton: Skeleton, ink: Ink) -> Iterator[tuple[Target, float]]:
    at, box = skeleton.points, symbol.box
    for target, _ in angles_of(skeleton, box.centre, 4 * ink.letter + abs(box.size)):
        a, vertex, b = target.points
        sweep, way = skeleton.sweep(a, vertex, b), plane.unit(at[a] - at[vertex])
        unit_arc = [plane.rotated(way, sweep * step / 8) for step in range(9)]
        xs, ys = [z.real for z in unit_arc], [z.imag for z in unit_arc]
        middle, extent = (
            complex(min(xs) + max(xs), min(ys) + max(ys)) / 2,
            complex(max(xs) - min(xs), max(ys) - min(ys)),
        )
        # The radius that best explains both where the box is and how large it is.
        inner = box.size - (1 + 1j) * 0.3 * ink.letter
        fit = ((box.centre - at[vertex]) * middle.conjugate() + inner * extent.conjugate() / 4).real
        radius = fit / (abs(middle) ** 2 + abs(extent) ** 2 / 4)
        if radius > 0:
            size = abs(extent * radius - inner) / abs(box.size)
            place = _misfit(box, [at[vertex] + radius * z for z in unit_arc])
            yield target, 12 * place + 5 * size + radius / ink.letter / 2


def _segments(symbol: Symbol, skeleton: Skeleton, ink: Ink) -> Iterator[tuple[Target, float]]:
    """A tick is at about the middle of its segment, which may run through other points."""
    at, centre = skeleton.points, symbol.box.centre
    for line in skeleton.lines:
        for (i, a), (j, b) in combinations(enumerate(line), 2):
            local, length = plane.along(centre, at[a], at[b]), abs(at[b] - at[a])
            if 0 < local.real < length:
                off_centre = abs(local.real / length - 0.5)
                cost = (
                    8 * abs(local.imag) / ink.letter + 7 * off_centre + 1.2 * math.sqrt(j - i - 1)
                )
                yield Target("segment", (a, b)), cost
    for index, circle in enumerate(skeleton.circles):
        gap = abs(abs(centre - at[circle.centre]) - circle.radius) / ink.letter
        for a, b in plane.round_pairs(circle.points) if len(circle.points) > 1 else ():
            share = plane.sweep(at[a] - at[circle.centre], centre - at[circle.centre])
            share /= skeleton.sweep(a, circle.centre, b) or 360
            if share < 1:
                yield Target("arc", (a, circle.centre, b), index), 8 * gap + 7 * abs(share - 0.5)


def _lines(symbol: Symbol, skeleton: Skeleton, ink: Ink) -> Iterator[tuple[Target, float]]:
    at = skeleton.points
    for line in skeleton.lines:
        gap = min(
            plane.distance_to_segment(symbol.box.centre, at[a], at[b]) for a, b in pairwise(line)
        )
        yield Target("line", (line[0], line[-1])), 12 * gap / ink.letter
