"""Everything that a measure's label could belong to, described by numbers for the ranker."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import median

import numpy as np
from numpy.typing import NDArray

from diagram import plane
from diagram.figure import Box, Mark, Skeleton, Target, Text
from diagram.marks import angles_of

# The ranker's input: what is known of the label, then one block for each kind of target.
_BLOCKS = {"label": 12, "segment": 24, "angle": 20, "arc": 14}
_ENDS = np.cumsum(list(_BLOCKS.values())).tolist()
BLOCKS = {name: slice(end - _BLOCKS[name], end) for name, end in zip(_BLOCKS, _ENDS, strict=True)}
FEATURES: int = _ENDS[-1]
CENTRAL = 0.35  # of a radius: a label this near the centre is not an arc's
REACH = 7.0  # letter heights from a label, beyond which nothing is considered


@dataclass(frozen=True)
class Note:
    """A label that gives a measure. `tip` is where its leader points; `heads` end its span."""

    box: Box
    text: Text
    roles: tuple[float, float, float]  # the chances of length, degree and angle number
    tip: complex | None
    aim: complex
    heads: tuple[complex, ...]

    @property
    def spot(self) -> complex:
        return self.box.centre if self.tip is None else self.tip

    @property
    def value(self) -> float | None:
        amount = self.text.amount
        return amount.evaluate() if amount and amount.is_constant else None


def _squash(ratio: float) -> float:
    return math.copysign(math.log1p(abs(ratio)), ratio)


class Describer:
    """Describes the candidates for each note of one figure. Distances are in letter heights."""

    def __init__(
        self,
        skeleton: Skeleton,
        letter: float,
        notes: Sequence[Note],
        marks: Sequence[Mark],
        named: set[int],
    ) -> None:
        self.skeleton, self.at, self.letter = skeleton, skeleton.points, letter
        self.notes, self.named = notes, named
        self.marked = {(mark.kind, mark.targets[0][0]) for mark in marks}
        self.centres = {circle.centre for circle in skeleton.circles}
        self.on_circles = {point for circle in skeleton.circles for point in circle.points}
        self.ends = np.array(
            [(self.at[line[0]], self.at[line[-1]]) for line in skeleton.lines], complex
        ).reshape(-1, 2)
        self.lengths = [note for note in notes if note.text.role == "length"]
        self.scales = {id(note): self._scale(note) for note in self.lengths}

    def _scale(self, note: Note) -> float | None:
        """The log of units to a pixel, if the note belongs to the segment that it is centred on."""
        pairs = [
            (self.at[a], self.at[b])
            for line in self.skeleton.lines
            for a, b in combinations(line, 2)
        ]
        if not pairs or not note.value:
            return None
        a, b = min(pairs, key=lambda pair: abs(sum(pair) / 2 - note.spot))
        return math.log(note.value / abs(b - a))

    def describe(self, note: Note) -> tuple[list[Target], NDArray[np.float32]]:
        role = note.text.role
        found = list(self._segments(note) if role == "length" else self._angles(note))
        found += self._arcs(note) if role != "angle" and not note.heads else ()
        rows = np.zeros((len(found), FEATURES), np.float32)
        rows[:, BLOCKS["label"]] = [
            *note.roles,
            note.text.role == "length",
            note.text.role == "degree",
            note.text.role == "angle",
            note.value is not None,
            note.text.unit is not None,
            note.tip is not None,
            len(note.heads) / 2,
            _squash(note.box.size.real / self.letter),
            bool(self.skeleton.circles),
        ]
        for row, (target, numbers) in zip(rows, found, strict=True):
            row[BLOCKS[target.kind]] = numbers
        return [target for target, _ in found], rows

    def _between(self, start: complex, end: complex) -> float:
        """How many lines and circles lie between two places."""
        end -= plane.unit(end - start) * min(0.3 * self.letter, abs(end - start))
        way, (a, b) = end - start, self.ends.T
        across = ((a - start) * way.conjugate()).imag * ((b - start) * way.conjugate()).imag < 0
        apart = ((start - a) * (b - a).conj()).imag * ((end - a) * (b - a).conj()).imag < 0
        rims = sum(
            (abs(start - self.at[c.centre]) < c.radius) != (abs(end - self.at[c.centre]) < c.radius)
            for c in self.skeleton.circles
        )
        return min(int((across & apart).sum()) + 0.5 * rims, 2)

    def _gap(self, note: Note, point: complex) -> float:
        pixels = note.box.distance(point) if note.tip is None else abs(point - note.tip)
        return pixels / self.letter

    def _rival(self, note: Note, place: complex, rivals: Sequence[Note]) -> float:
        """How much nearer to `place` this note is than any other."""
        others = [abs(other.spot - place) for other in rivals if other is not note]
        lead = min(others, default=math.inf) - abs(note.spot - place)
        return _squash(min(lead / self.letter, 3))

    def _segments(self, note: Note) -> Iterator[tuple[Target, list[float]]]:
        at, rays, letter = self.at, self.skeleton.rays, self.letter
        round_ = self.on_circles | self.centres
        scales = [s for key, s in self.scales.items() if s is not None and key != id(note)]
        radii = [
            (c.centre, p)
            for c in self.skeleton.circles
            for p in c.points
            if p not in rays[c.centre]
        ]
        for line in [*self.skeleton.lines, *(radii if note.heads else ())]:
            local = plane.along(note.spot, at[line[0]], at[line[-1]])
            if abs(local.imag) > REACH * letter and not note.heads:
                continue
            way = plane.unit(at[line[-1]] - at[line[0]])
            foot = at[line[0]] + way * local.real
            blocked = self._between(note.spot, foot)
            half = note.box.size / 2 if note.tip is None else 0j
            clearance = abs(local.imag) - abs(half.real * way.imag) - abs(half.imag * way.real)
            for (i, a), (j, b) in combinations(enumerate(line), 2):
                length, middle, inner = abs(at[b] - at[a]), (at[a] + at[b]) / 2, line[i + 1 : j]
                shift = ((note.spot - middle) / way).real
                if abs(shift) > length / 2 + 2 * letter:
                    continue
                facing = sum(
                    any(
                        ((at[r] - at[p]) / way).imag * local.imag > 0 and r not in line
                        for r in rays[p]
                    )
                    for p in inner
                )
                span = sorted(((head - middle) / way).real for head in note.heads)
                misses = [min(abs(s - length / 2), abs(s + length / 2)) / letter for s in span]
                tilt = plane.skew(note.heads[0] - note.box.centre, way) / 45 if note.heads else 0
                scaled = bool(scales and note.value)
                odd = abs(math.log((note.value or 1) / length) - median(scales)) if scaled else 0
                sharing = sum(
                    other is not note
                    and plane.distance_to_segment(other.spot, at[a], at[b]) < 1.5 * letter
                    for other in self.lengths
                )
                yield Target("segment", (a, b)), [
                    1, _squash(abs(local.imag) / letter), _squash(clearance / letter),
                    min(2 * abs(shift) / length, 2), _squash(abs(shift) / letter),
                    _squash(self._gap(note, middle)), _squash(length / letter), min(len(inner), 3),
                    min(facing, 2), min(sum(p in self.named for p in inner), 2), blocked,
                    any(p in self.centres for p in inner),
                    (a in self.centres) + (b in self.centres),
                    (a in self.on_circles) + (b in self.on_circles),
                    sum(len(rays[p]) == 1 and p not in round_ for p in (a, b)),
                    (a in self.named) + (b in self.named), j - i == len(line) - 1,
                    _squash(sum(misses)), tilt, scaled, min(odd, 1.5), min(sharing, 2),
                    self._rival(note, middle, self.lengths),
                    plane.skew(note.aim, way) / 90 if note.tip is not None else 0,
                ]  # fmt: skip

    def _angles(self, note: Note) -> Iterator[tuple[Target, list[float]]]:
        at, letter = self.at, self.letter
        reach = REACH * letter + abs(note.box.size) / 2
        vertices = [at[v] for v, rays in enumerate(self.skeleton.rays) if len(rays) > 1]
        nearest = min((self._gap(note, vertex) for vertex in vertices), default=0)
        for target, inside in angles_of(self.skeleton, note.spot, reach):
            a, vertex, b = target.points
            sweep, offset = self.skeleton.sweep(a, vertex, b), note.spot - at[vertex]
            bisector = plane.rotated(plane.unit(at[a] - at[vertex]), sweep / 2)
            off = abs(plane.turn(bisector, offset))
            if off > sweep / 2 + 60 or not sweep:
                continue
            arms = [abs(at[end] - at[vertex]) for end in (a, b)]
            room = 2 * abs(offset) * math.sin(math.radians(min(sweep, 180) / 2))
            measured = note.text.role == "degree" and note.value is not None
            gap = self._gap(note, at[vertex])
            rivals = [other for other in self.notes if other.text.role != "length"]
            yield target, [
                1, min(2 * off / sweep, 3), off < sweep / 2, _squash(abs(offset) / letter),
                _squash(gap), _squash(gap - nearest), sweep / 90, abs(sweep - 180) < 4,
                sweep > 184, min(inside, 2), _squash(room / letter),
                min(abs(offset) / min(arms), 2), self._between(note.spot, at[vertex]),
                _squash(abs((note.value or 0) - sweep) / 10) if measured else 0,
                ("arc", target) in self.marked, ("right", target) in self.marked,
                vertex in self.centres, vertex in self.on_circles,
                self._rival(note, at[vertex] + bisector * min(abs(offset), 1.5 * letter), rivals),
                _squash(abs((offset / bisector).imag) / letter),
            ]  # fmt: skip

    def _arcs(self, note: Note) -> Iterator[tuple[Target, list[float]]]:
        at, letter = self.at, self.letter
        for index, circle in enumerate(self.skeleton.circles):
            centre, count = at[circle.centre], len(circle.points)
            offset = note.spot - centre
            height = (abs(offset) - circle.radius) / letter
            foot = centre + plane.unit(offset) * circle.radius
            near = abs(height) < REACH and abs(offset) > CENTRAL * circle.radius
            for first, a in enumerate(circle.points if near else ()):
                for inside in range(min(count - 1, 4)):
                    b = circle.points[(first + inside + 1) % count]
                    sweep = self.skeleton.sweep(a, circle.centre, b)
                    off = abs(plane.turn(plane.rotated(at[a] - centre, sweep / 2), offset))
                    if off > sweep / 2 + 20 or not sweep:
                        continue
                    inner = [circle.points[(first + k + 1) % count] for k in range(inside)]
                    measured = note.text.role == "degree" and note.value is not None
                    yield Target("arc", (a, circle.centre, b), index), [
                        1, _squash(abs(height)), height > 0, _squash(self._gap(note, foot)),
                        min(2 * off / sweep, 2), off / 45, sweep / 90, min(inside, 2),
                        min(sum(bool(self.skeleton.rays[p]) for p in inner), 2),
                        sum(not self.skeleton.rays[p] for p in (a, b)),
                        self._between(note.spot, foot),
                        _squash(abs((note.value or 0) - sweep) / 10) if measured else 0,
                        abs(offset) / circle.radius if height < 0 else 1,
                        sum(p in self.skeleton.rays[circle.centre] for p in (a, b)),
                    ]  # fmt: skip
