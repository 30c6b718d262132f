"""Finds the points where strokes end, meet and cross, and which strokes pass through each."""

import math
from collections.abc import Callable, Sequence
from functools import cache
from itertools import chain, combinations, product
from statistics import median

import numpy as np

from diagram import plane
from diagram.figure import Circle, Skeleton
from diagram.ink import Ink
from diagram.networks import ROLES
from diagram.strokes import Round
from mwp_core.errors import InputError

Stroke = tuple[complex, complex]

# Distances in mask cells.
ON_STROKE = 1.7  # a point this near a stroke is on it
OVERSHOOT = 3.5  # a stroke may stop this far short of a point, or run this far past it
LOOSE_END = 8.0  # a dashed line may stop this far short of what it runs to
SAME_POINT = 3.0
SURE_POINT = 0.4  # the detector's score for a point that needs no other evidence
MARKED_POINT = 0.25  # and for one with a dot or a letter
DOT = 1.5  # a dot is this many times as thick as a line
OFF_CENTRE = 0.045  # of the radius: how far from the fitted centre the drawn one may be
FAR_OFF_CENTRE = 0.11
SHALLOW = 12.0  # degrees: strokes that meet at less than this do not fix a point


def build_skeleton(
    ink: Ink, strokes: Sequence[Stroke], rounds: Sequence[Round], limit: int
) -> Skeleton:
    """Raises InputError as soon as there are more points than `limit`."""
    strokes = _reaching(ink, strokes)
    joiner = _Joiner(ink.cell, strokes, rounds, limit)
    width = cache(lambda: median([ink.thickness(a + (b - a) * 0.3) for a, b in strokes] or [0]))
    for symbol in ink.of_kind("point"):
        point = symbol.box.low
        if joiner.explains(point) or (
            symbol.score > MARKED_POINT and _is_marked(ink, point, width)
        ):
            joiner.add(joiner.sharpened(point))
    joiner.add_crossings()
    joiner.add_ends()
    joiner.thin_contacts()
    # A line that only happens to pass a centre which is not drawn does not go through it.
    lines = {line for stroke in strokes if len(line := joiner.points_on(stroke)) > 1}
    whole = [line for line in lines if not any(set(line) < set(other) for other in lines)]
    centres = [
        joiner.add(c.centre, _centre_reach(ink, c, joiner.points, whole, width)) for c in rounds
    ]
    circles = [
        joiner.circle(circle, centre) for circle, centre in zip(rounds, centres, strict=True)
    ]
    return Skeleton(tuple(joiner.points), _merged(joiner.points, sorted(whole)), tuple(circles))


def _centre_reach(
    ink: Ink,
    circle: Round,
    points: Sequence[complex],
    lines: Sequence[tuple[int, ...]],
    width: Callable[[], float],
) -> float:
    """In cells. A dot, or a point where radii end, is the centre even if it is drawn well off."""
    nearest = min(points, key=lambda point: abs(point - circle.centre), default=None)
    reach = OFF_CENTRE
    if nearest is not None and abs(nearest - circle.centre) < FAR_OFF_CENTRE * circle.radius:
        ends = sum(nearest in (points[line[0]], points[line[-1]]) for line in lines)
        crossing = sum(points.index(nearest) in line for line in lines) - ends > 1
        dotted = not crossing and ink.thickness(nearest) > DOT * width()
        reach = FAR_OFF_CENTRE if ends > 1 or dotted else reach
    return max(reach * circle.radius / ink.cell, 1.5)


def _is_marked(ink: Ink, point: complex, width: Callable[[], float]) -> bool:
    """Whether there is a dot at the point, or a capital letter beside it."""
    if any(not mark.box.distance(point) for mark in ink.of_kind("parallel", score=SURE_POINT)):
        return False
    names = [text for text in ink.of_kind("text") if text.roles[ROLES.index("point")] > 0.5]
    others = [s.box.low for s in ink.of_kind("point", score=SURE_POINT) if s.box.low != point]
    for name in names:
        nearest = min((name.box.distance(other) for other in others), default=math.inf)
        if name.box.distance(point) < min(nearest, ink.letter):
            return True
    return ink.thickness(point) > DOT * width()


def _reaching(ink: Ink, strokes: Sequence[Stroke]) -> list[Stroke]:
    """Carry each end that meets nothing on to a stroke or point just beyond it."""
    cell, points = ink.cell, [symbol.box.low for symbol in ink.of_kind("point", score=SURE_POINT)]

    def carried(end: complex, start: complex) -> complex:
        others = [stroke for stroke in strokes if {*stroke} != {end, start}]
        near = (plane.distance_to_segment(end, *other) for other in others)
        if min(near, default=math.inf) < ON_STROKE * cell:
            return end
        crossings = ((plane.crossing(start, end, *other), other) for other in others)
        stops = [
            z
            for z, other in crossings
            if z is not None and plane.distance_to_segment(z, *other) < LOOSE_END * cell / 2
        ]
        stops += [
            z
            for z in (*points, *chain(*others))
            if abs(plane.along(z, start, end).imag) < ON_STROKE * cell
        ]
        beyond = [plane.along(z, start, end).real - abs(end - start) for z in stops]
        reach = max((gap for gap in beyond if 0 < gap < LOOSE_END * cell), default=0)
        return end + plane.unit(end - start) * reach

    return [(carried(a, b), carried(b, a)) for a, b in strokes]


def _merged(points: Sequence[complex], lines: list[tuple[int, ...]]) -> tuple[tuple[int, ...], ...]:
    """Strokes that share two points are one line."""
    done: list[tuple[int, ...]] = []
    for line in lines:
        way = points[line[-1]] - points[line[0]]
        for other in list(done):
            straight = plane.skew(way, points[other[-1]] - points[other[0]]) < SHALLOW / 4
            if len(set(line) & set(other)) > 1 and straight:
                done.remove(other)
                line = tuple(sorted({*line, *other}, key=lambda i: (points[i] / way).real))
        done.append(line)
    return tuple(done)


class _Joiner:
    def __init__(
        self, cell: float, strokes: Sequence[Stroke], rounds: Sequence[Round], limit: int
    ) -> None:
        self.cell, self.strokes, self.rounds, self.limit = cell, strokes, rounds, limit
        self.points: list[complex] = []

    def add(self, point: complex, reach: float = SAME_POINT) -> int:
        """The index of the point here, which is new unless there is one within `reach`."""
        gaps = [abs(point - other) for other in self.points]
        if gaps and min(gaps) < reach * self.cell:
            return gaps.index(min(gaps))
        if len(self.points) == self.limit:
            raise InputError(f"the figure has more than {self.limit} points, the limit")
        self.points.append(point)
        return len(self.points) - 1

    def on_stroke(self, point: complex, stroke: Stroke) -> bool:
        local = plane.along(point, *stroke) / self.cell
        length = abs(stroke[1] - stroke[0]) / self.cell
        return abs(local.imag) < ON_STROKE and -OVERSHOOT < local.real < length + OVERSHOOT

    def on_round(self, point: complex, circle: Round) -> bool:
        if abs(circle.beyond(point)) > ON_STROKE * self.cell:
            return False
        slack = math.degrees(2 * OVERSHOOT * self.cell / circle.radius)
        heading = plane.heading(point - circle.centre)
        spans = (
            (heading - start + slack) % 360 < sweep + 2 * slack for start, sweep in circle.arcs
        )
        return not circle.arcs or any(spans)

    def explains(self, point: complex) -> bool:
        """Whether strokes meet at the point, or one ends there."""
        ends = (end for stroke in self.strokes if self.on_stroke(point, stroke) for end in stroke)
        at_an_end = any(abs(point - end) < OVERSHOOT * self.cell for end in ends)
        return at_an_end or len(self._meetings(point)) > 1

    def sharpened(self, point: complex) -> complex:
        """The point moved onto its strokes, held lightly to where it was seen."""
        through = [stroke for stroke in self.strokes if self.on_stroke(point, stroke)]
        normals = [1j * plane.unit(b - a) for a, b in through] + [0.15, 0.15j]
        anchors = [a for a, _ in through] + [point, point]
        offsets = [(a * n.conjugate()).real for a, n in zip(anchors, normals, strict=True)]
        return complex(*np.linalg.lstsq([(n.real, n.imag) for n in normals], offsets)[0])

    def _add_unless(self, point: complex, shared: Sequence[complex], reach: float) -> None:
        """Add a crossing, unless a point already on both strokes is within `reach` pixels of it."""
        if not any(abs(point - other) < reach for other in shared):
            self.add(point)

    def add_crossings(self) -> None:
        for one, other in combinations(self.strokes, 2):
            point = plane.crossing(*one, *other)
            if point is not None and self.on_stroke(point, one) and self.on_stroke(point, other):
                shared = [
                    p for p in self.points if self.on_stroke(p, one) and self.on_stroke(p, other)
                ]
                if plane.skew(one[1] - one[0], other[1] - other[0]) > SHALLOW / 2:
                    self._add_unless(point, shared, math.inf)
        for circle in self.rounds:
            for stroke in self.strokes:
                way = plane.unit(stroke[1] - stroke[0])
                local = plane.along(circle.centre, *stroke)
                shared = [
                    p for p in self.points if self.on_stroke(p, stroke) and self.on_round(p, circle)
                ]
                for point, reach in self._cuts(circle, stroke[0] + way * local.real, way):
                    if self.on_stroke(point, stroke) and self.on_round(point, circle):
                        self._add_unless(point, shared, reach)
        for first, second in combinations(self.rounds, 2):
            join = second.centre - first.centre
            if abs(join) > SAME_POINT * self.cell:
                depth = (abs(join) ** 2 + first.radius**2 - second.radius**2) / (2 * abs(join))
                foot = first.centre + plane.unit(join) * depth
                shared = [
                    p for p in self.points if self.on_round(p, first) and self.on_round(p, second)
                ]
                for point, reach in self._cuts(first, foot, 1j * plane.unit(join)):
                    if self.on_round(point, first) and self.on_round(point, second):
                        self._add_unless(point, shared, reach)

    def _cuts(self, circle: Round, foot: complex, way: complex) -> list[tuple[complex, float]]:
        """Where a line through `foot` cuts or touches a circle, and how loosely each is fixed."""
        depth, blur = -float(circle.beyond(foot)), ON_STROKE * self.cell
        if depth < 0.7 * blur:
            return [(foot, 1.5 * math.sqrt(2 * circle.radius * blur))]
        half = math.sqrt(abs(depth * (2 * circle.radius - depth))) or 1
        reach = min(2 * blur * circle.radius / half, half)
        return [(foot + way * half, reach), (foot - way * half, reach)]

    def add_ends(self) -> None:
        for stroke in self.strokes:
            for end in stroke:
                on_it = [point for point in self.points if self.on_stroke(point, stroke)]
                self._add_unless(end, on_it, self._blur_at(end, stroke))
        for circle in self.rounds:
            for end in self._arc_ends(circle):
                on_it = [point for point in self.points if self.on_round(point, circle)]
                self._add_unless(end, on_it, max(2 * OVERSHOOT * self.cell, 0.35 * circle.radius))

    def thin_contacts(self) -> None:
        """A tangent runs along its circle for a while, but touches it at one point."""
        blur = ON_STROKE * self.cell
        contacts: list[tuple[set[Stroke | Round], complex]] = []
        for circle, stroke in product(self.rounds, self.strokes):
            local = plane.along(circle.centre, *stroke)
            if circle.radius - abs(local.imag) < blur:
                foot = stroke[0] + plane.unit(stroke[1] - stroke[0]) * local.real
                contacts.append(({circle, stroke}, foot))
        for small, large in combinations(sorted(self.rounds, key=lambda c: c.radius), 2):
            join = small.centre - large.centre
            if abs(abs(abs(join) - large.radius) - small.radius) < blur:
                contacts.append(({small, large}, large.centre + plane.unit(join) * large.radius))
        for pair, foot in contacts:
            shared = {p: met for p in self.points if pair <= (met := self._meetings(p))}
            if len(shared) > 1:
                shared.setdefault(foot, self._meetings(foot))
                kept = max(shared, key=lambda p: (len(shared[p]), -abs(p - foot)))
                spare = [point for point, met in shared.items() if met <= shared[kept]]
                self.points = [point for point in self.points if point not in spare] + [kept]

    def _meetings(self, point: complex) -> set[Stroke | Round]:
        lines = (stroke for stroke in self.strokes if self.on_stroke(point, stroke))
        return {*lines, *(circle for circle in self.rounds if self.on_round(point, circle))}

    def _blur_at(self, end: complex, stroke: Stroke) -> float:
        """An end is hard to place where the stroke runs into another at a shallow angle."""
        others = [o for o in self.strokes if o != stroke and self.on_stroke(end, o)]
        skews = [plane.skew(o[1] - o[0], stroke[1] - stroke[0]) for o in others]
        shallow = min(skews, default=90) < 2 * SHALLOW or any(
            self.on_round(end, c) for c in self.rounds
        )
        return (3 if shallow else 1.3) * OVERSHOOT * self.cell

    @staticmethod
    def _arc_ends(circle: Round) -> list[complex]:
        headings = [heading for start, sweep in circle.arcs for heading in (start, start + sweep)]
        return [circle.centre + plane.rotated(circle.radius, heading) for heading in headings]

    def points_on(self, stroke: Stroke) -> tuple[int, ...]:
        found = [i for i, point in enumerate(self.points) if self.on_stroke(point, stroke)]
        found.sort(key=lambda i: plane.along(self.points[i], *stroke).real)
        return tuple(found if found[:1] <= found[-1:] else found[::-1])

    def circle(self, circle: Round, centre: int) -> Circle:
        on_it = [i for i, point in enumerate(self.points) if self.on_round(point, circle)]
        on_it.sort(key=lambda i: plane.heading(self.points[i] - circle.centre))
        ends = [
            min(on_it, key=lambda i: abs(self.points[i] - end))
            for end in self._arc_ends(circle) if on_it
        ]  # fmt: skip
        arcs = tuple(zip(ends[::2], ends[1::2], strict=True))
        return Circle(centre, circle.radius, tuple(on_it), arcs)
