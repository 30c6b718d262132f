"""Writes one reading of a figure as literals and a drawing."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count, pairwise

from diagram import plane
from diagram.figure import Box, Figure, Reading, Target
from geometry.problem import Drawing, DrawnCircle, Segment
from geometry.vocabulary import ANY, SIDES, equals, length, letters, line, renamed
from mwp_core.expression import Expr, call, number, symbol

SURE = 0.4  # the cost below which a point's letter is beyond doubt
ASKEW = 0.3  # of the radius: how far off the middle the point that names a circle may be
LOOKS_EQUAL = 12.0  # degrees between two angles whose arcs can mean that they are equal


@dataclass(frozen=True)
class Transcript:
    """`hints` are what a mark may mean; `unread` is lettering that was put to no use."""

    literals: tuple[Expr, ...]
    drawing: Drawing
    hints: tuple[Expr, ...]
    unread: tuple[str, ...]
    sure: frozenset[str] = frozenset()  # the points whose letters are beyond doubt
    guessed: tuple[str, ...] = ()  # names that the question has and the picture lacks
    added: tuple[Expr, ...] = ()  # the literals that are the user's corrections

    def renamed(self, names: Mapping[str, str]) -> "Transcript":
        def ends(pairs: Sequence[Segment]) -> tuple[Segment, ...]:
            return tuple((names.get(a, a), names.get(b, b)) for a, b in pairs)

        old = self.drawing
        drawing = replace(
            old,
            points={names.get(name, name): at for name, at in old.points.items()},
            lines=ends(old.lines),
            circles={
                renamed(t, names): DrawnCircle(c.radius, ends(c.arcs))
                for t, c in old.circles.items()
            },
        )
        literals, hints = (
            [renamed(term, names) for term in terms] for terms in (self.literals, self.hints)
        )
        guessed = (*self.guessed, *names.values())
        return replace(
            self, literals=tuple(literals), drawing=drawing, hints=tuple(hints), guessed=guessed
        )


def transcribe(
    figure: Figure,
    readings: Sequence[Reading],
    marked: Sequence[Target | None],
    centre: str | None = None,
) -> Transcript:
    """`readings` has one entry a label and `marked` one a mark. `centre` names a circle's."""
    writer = _Writer(figure, readings, centre)
    skeleton, names = figure.skeleton, writer.names
    literals = [
        call("PointLiesOnLine", names[point], line(*sorted((names[a], names[b]))))
        for a, *inner, b in skeleton.lines
        for point in inner
    ]
    circles = {}
    for term, circle in zip(writer.circles, skeleton.circles, strict=True):
        literals += [call("PointLiesOnCircle", names[point], term) for point in circle.points]
        circles[term] = DrawnCircle(
            circle.radius, tuple((names[a], names[b]) for a, b in circle.arcs)
        )
    for label, reading in zip(figure.labels, readings, strict=True):
        literals += writer.label(reading, label.box)
    facts, hints = writer.marks(marked, {reading.target for reading in readings})
    used = {point for row in skeleton.lines for point in row} | writer.lettered
    used |= {*writer.centres, *(point for circle in skeleton.circles for point in circle.points)}
    spans = [(names[row[0]], names[row[-1]]) for row in skeleton.lines]
    drawing = Drawing(
        {names[index]: skeleton.points[index] for index in sorted(used)},
        tuple(sorted((min(ends), max(ends)) for ends in spans)),
        circles,
        figure.shading,
    )
    unread = [r.text.spelling for r in readings if r.target is None and r.text.spelling]
    sure = frozenset(r.text.spelling for r in readings if r.text.cost < SURE)
    return Transcript(
        tuple(dict.fromkeys(literals + facts)), drawing, tuple(hints), tuple(unread), sure
    )


class _Writer:
    def __init__(self, figure: Figure, readings: Sequence[Reading], centre: str | None) -> None:
        self.figure, self.skeleton = figure, figure.skeleton
        given: dict[int, str] = {}
        for reading in sorted(readings, key=lambda reading: reading.cost):
            if reading.target and reading.target.kind == "point":
                name = reading.text.spelling
                if name not in given.values():
                    given.setdefault(reading.target.points[0], name)
        centres = [circle.centre for circle in self.skeleton.circles]
        if centre and centre not in given.values() and len(set(centres)) == 1:
            given.setdefault(centres[0], centre)
        at = self.skeleton.points
        for index in (index for index, name in given.items() if name == centre):
            for place, circle in enumerate(self.skeleton.circles):  # drawn askew, as books do
                near = abs(at[index] - at[circle.centre]) < ASKEW * circle.radius
                centres[place] = index if near and circle.centre not in given else centres[place]
        self.centres = centres
        spare = (f"P{n}" for n in count(1) if f"P{n}" not in given.values())
        self.lettered = set(given)
        for index in sorted(range(len(at)), key=lambda i: at[i].imag + at[i].real / 4):
            given[index] = given.get(index) or next(spare)
        self.names = [given[index] for index in range(len(at))]
        self.circles = [
            call("Circle", self.names[at], *[f"radius_{index + 1}"] * (centres.count(at) > 1))
            for index, at in enumerate(centres)
        ]

    def _towards(self, vertex: int, neighbour: int) -> str:
        """A point on a ray, by preference one that has a letter."""
        for row in self.skeleton.lines:
            if vertex in row and neighbour in row:
                ray = row[row.index(neighbour) :: row.index(neighbour) - row.index(vertex)]
                return self.names[next((p for p in ray if p in self.lettered), neighbour)]
        return self.names[neighbour]

    def _line(self, a: int, b: int) -> Expr:
        row = next(row for row in self.skeleton.lines if a in row and b in row)
        known = [point for point in row if point in self.lettered]
        return line(*(self.names[p] for p in ((known[0], known[-1]) if known[1:] else (a, b))))

    def size(self, target: Target, role: str = "degree") -> Expr:
        if target.kind == "diameter":
            return call("DiameterOf", self.circles[target.circle or 0])
        if target.kind == "segment":
            return length(*sorted(self.names[point] for point in target.points))
        a, vertex, b = target.points
        side = SIDES[self.skeleton.sweep(a, vertex, b) > 180]
        if target.kind == "angle":
            first, last = sorted(self._towards(vertex, end) for end in (a, b))
            return call("MeasureOf", call(side, call("Angle", first, self.names[vertex], last)))
        arc = call("Arc", self.names[a], self.names[b])
        head = "LengthOf" if role == "length" else "MeasureOf"
        return call(head, call(side, arc) if side == "Major" else arc)

    def label(self, reading: Reading, box: Box) -> list[Expr]:
        text, target = reading.text, reading.target
        if target is None or target.kind == "point":
            return []
        if target.kind == "line":
            return [equals(call("Line", text.spelling), self._line(*target.points))]
        if text.amount is None:
            return [
                equals(self.size(target), call("MeasureOf", call("Angle", number(text.spelling))))
            ]
        power = 2 if text.subject == "A" else 1
        amount = (
            call("InUnit", text.amount, f"unit_{text.unit}", power) if text.unit else text.amount
        )
        if text.subject and len(text.subject) == 2:  # a caption such as "AB = 5"
            known = set(text.subject) <= set(self.names)
            return [equals(length(*text.subject), amount)] if known else []
        if target.kind == "region":
            return [
                equals(call("AreaOf" if power == 2 else "PerimeterOf", self._shape(box)), amount)
            ]
        size = self.size(target, text.role)
        return [
            equals(size, amount),
            *([equals(size, symbol(text.subject))] if text.subject else []),
        ]

    def _shape(self, box: Box) -> Expr:
        """The whole figure or, of two that stand apart, the one that the label is with."""
        groups = plane.connected(self.skeleton.lines)
        middles = [sum(self.skeleton.points[p] for p in g) / len(g) for g in groups if len(g) > 2]
        if len(middles) != 2:
            return call("Shape", ANY)
        left, right = sorted(middles, key=lambda middle: middle.real)
        return call("Shape", f"{ANY}{1 + (abs(box.centre - right) < abs(box.centre - left))}")

    def marks(
        self, targets: Sequence[Target | None], labelled: set[Target | None]
    ) -> tuple[list[Expr], list[Expr]]:
        """The facts that the marks state, and those that they may."""
        facts, hints = [], []
        groups: dict[tuple[str, int, str], dict[Target, None]] = defaultdict(dict)
        for mark, target in zip(self.figure.marks, targets, strict=True):
            if target and mark.kind == "right":
                vertex, ends = target.points[1], target.points[::2]
                sides = (
                    line(*sorted((self.names[vertex], self._towards(vertex, end)))) for end in ends
                )
                facts.append(call("Perpendicular", *sorted(sides, key=letters)))
            elif target:
                groups[mark.kind, mark.count, target.kind][target] = None
        for (kind, strokes, _), group in groups.items():
            if kind == "parallel":
                lines = sorted(group, key=self._slope)
                facts += [
                    call("Parallel", self._line(*a.points), self._line(*b.points))
                    for a, b in pairwise(lines)
                ]
            elif kind == "tick":
                facts += [equals(self.size(a), self.size(b)) for a, b in pairwise(group)]
            else:  # one arc may only show which angle a label is for
                angles = sorted(group, key=lambda angle: self.skeleton.sweep(*angle.points))
                for a, b in pairwise(angles):
                    apart = self.skeleton.sweep(*b.points) - self.skeleton.sweep(*a.points)
                    fact = equals(self.size(a), self.size(b))
                    if strokes > 1 or (apart < LOOKS_EQUAL and not labelled & {a, b}):
                        facts.append(fact)
                    elif apart < LOOKS_EQUAL:
                        hints.append(fact)
        return facts, hints

    def _slope(self, target: Target) -> float:
        a, b = (self.skeleton.points[point] for point in target.points)
        return plane.skew(b - a, 1)
