"""Random annotated figures, in styles that the textbook pictures lack."""

from dataclasses import dataclass, field, replace
from itertools import combinations

import cv2
import numpy as np
from numpy.typing import NDArray

from diagram.training import lettering
from diagram.training.lettering import Rng, pick

Vector = NDArray[np.float64]
SIDE = 520  # pixels


@dataclass(frozen=True)
class Symbol:
    """An annotated point, text or mark. `corners` holds its box's corners, or its outline."""

    kind: str
    corners: Vector
    role: str = "other"
    count: int = 1
    tail: Vector | None = None


@dataclass
class Annotated:
    """A picture with what the detector should find in it."""

    rgb: NDArray[np.uint8]
    symbols: list[Symbol] = field(default_factory=list)
    lines: list[Vector] = field(default_factory=list)
    curves: list[Vector] = field(default_factory=list)


def _unit(vector: Vector) -> Vector:
    return np.asarray(vector / (np.hypot(*vector) + 1e-9))


def _normal(vector: Vector) -> Vector:
    return _unit(np.array([-vector[1], vector[0]]))


def _on_circle(centre: Vector, radius: float, angles: Vector) -> Vector:
    return np.asarray(centre + radius * np.stack([np.cos(angles), np.sin(angles)], axis=-1))


def _stroke(
    rgb: NDArray[np.uint8], path: Vector, colour: list[int], width: int, fill: bool
) -> None:
    fixed = [np.round(path * 16).astype(np.int32)]
    if fill:
        cv2.fillPoly(rgb, fixed, colour, cv2.LINE_AA, 4)
    else:
        cv2.polylines(rgb, fixed, False, colour, width, cv2.LINE_AA, 4)


def _head(tip: Vector, along: Vector, size: float) -> Vector:
    back, side = tip - _unit(along) * size, _normal(along) * size * 0.33
    return np.array([back + side, tip, back - side])


def _arrow(
    rng: Rng, out: Annotated, kind: str, shaft: Vector, letter: float, colour: list[int]
) -> None:
    along, size = shaft[-1] - shaft[-2], letter * rng.uniform(0.3, 0.55)
    head = _head(shaft[-1], along, size)
    notch = shaft[-1] - _unit(along) * size * rng.uniform(0.7, 1)
    _stroke(out.rgb, shaft, colour, 1 + (letter > 38 and rng.random() < 0.5), fill=False)
    solid = rng.random() < 0.9
    _stroke(out.rgb, np.vstack([head, notch]) if solid else head, colour, 1, fill=solid)
    out.symbols.append(Symbol(kind, _hull(head), tail=shaft[0]))


def with_leaders(rng: Rng, source: Annotated) -> Annotated:
    """A copy with curved arrows from a few of its measures to places beside its lines."""
    out = replace(source, rgb=source.rgb.copy(), symbols=list(source.symbols))
    texts = [symbol for symbol in source.symbols if symbol.kind == "text"]
    measures = [symbol for symbol in texts if symbol.role in ("length", "degree", "angle")]
    for index in rng.permutation(len(measures))[: rng.integers(1, 4)] if source.lines else ():
        low, high = measures[index].corners.min(axis=0), measures[index].corners.max(axis=0)
        centre, letter = (low + high) / 2, float(high[1] - low[1])
        for _ in range(6):
            a, b = pick(rng, source.lines)
            tip = a + (b - a) * pick(rng, (0.1, 0.9, rng.random())) + rng.normal(0, 0.2 * letter, 2)
            way = _unit(tip - centre)
            tail = centre + way * np.min((high - low) / 2 / (np.abs(way) + 1e-9))
            clear = all(np.hypot(*(tip - s.corners.mean(axis=0))) > letter for s in texts)
            if clear and 1.2 * letter < (tip - tail) @ way < 4.5 * letter:
                bend = (
                    np.array([-1, 1])
                    * (tip - tail)[::-1]
                    * pick(rng, (0, 1, 1))
                    * rng.normal(0, 0.4)
                )
                t = np.linspace(0, 1, 12)[:, None]
                shaft = tail + (tip - tail) * t + 2 * t * (1 - t) * bend
                colour = pick(rng, ([35, 31, 32],) * 4 + (rng.integers(0, 220, 3).tolist(),))
                _arrow(rng, out, "leader", shaft, letter, colour)
                break
    return out


class _Sketch:
    def __init__(self, rng: Rng) -> None:
        self.rng = rng
        self.out = Annotated(np.full((SIDE, SIDE, 3), 255, np.uint8))
        self.colour = pick(rng, ([0, 0, 0], [0, 0, 0], rng.integers(0, 170, 3).tolist()))
        self.accent = pick(rng, (self.colour, self.colour, rng.integers(0, 220, 3).tolist()))
        self.width = pick(rng, (1, 1, 2, 2, 3, 4))
        self.letter = rng.uniform(16, 40)
        self.family = pick(rng, lettering.FAMILIES)
        self.points: list[Vector] = []

    def stroke(self, path: Vector, colour: list[int], width: int, fill: bool = False) -> None:
        _stroke(self.out.rgb, path, colour, width, fill)

    def mark(self, kind: str, paths: list[Vector], fill: bool = False) -> None:
        for path in paths:
            self.stroke(path, self.accent, min(self.width, 2), fill)
        spread = np.vstack(paths)
        corners = np.array([spread.min(axis=0) - 3, spread.max(axis=0) + 3])
        self.out.symbols.append(Symbol(kind, corners, count=len(paths)))

    def line(self, a: Vector, b: Vector, dashed: bool = False) -> None:
        self.out.lines.append(np.array([a, b]))
        cuts = np.linspace(a, b, 2 * int(np.hypot(*(b - a)) / self.rng.uniform(10, 26)) + 2)
        for piece in cuts.reshape(-1, 2, 2) if dashed else [np.array([a, b])]:
            self.stroke(piece, self.accent if dashed else self.colour, self.width)

    def dimension(self, a: Vector, b: Vector) -> None:
        """A label between two arrows that span a side, outside the figure."""
        normal = _normal(b - a)
        normal *= np.sign(normal @ (a + b - SIDE)) or 1
        shift, before = normal * self.letter * self.rng.uniform(0.9, 1.8), len(self.out.symbols)
        middle = (a + b) / 2 + shift
        self.text("length", middle, 0 * normal, reach=1)
        for label in self.out.symbols[before:]:
            gap = np.min(np.ptp(label.corners, axis=0) / 2 / (np.abs(_unit(b - a)) + 1e-9)) + 3
            for end in (a, b) if gap + self.letter < np.hypot(*(b - a)) / 2 else ():
                self.stroke(np.array([end + normal * 6, end + shift + normal * 9]), [30] * 3, 1)
                shaft = np.array([middle + _unit(end - (a + b) / 2) * gap, end + shift])
                _arrow(self.rng, self.out, "dimension", shaft, self.letter, [30] * 3)

    def text(self, role: str, near: Vector, away: Vector, reach: int = 3) -> None:
        """Put a label on clear paper, as close to `near` as it fits in the direction `away`."""
        label = lettering.invent(self.rng, role)
        scale = self.letter / lettering.EM
        ink = lettering.typeset(self.rng, label, self.family)
        size = (max(round(ink.shape[1] * scale), 2), max(round(ink.shape[0] * scale), 2))
        cover = cv2.resize(ink, size, interpolation=cv2.INTER_AREA)[..., None] / 255
        clearance = np.abs(away) @ size / 2 + self.rng.uniform(4, 14)
        for step in range(reach):
            x, y = (near + away * (clearance + 7 * step) - np.array(size) / 2).astype(int)
            if min(x, y) < 4 or x + size[0] > SIDE - 4 or y + size[1] > SIDE - 4:
                return
            around = self.out.rgb[y - 3 : y + size[1] + 3, x - 3 : x + size[0] + 3]
            if np.ptp(around, axis=(0, 1)).max() < 50:
                window = around[3:-3, 3:-3]
                window[:] = window * (1 - cover) + cover * pick(self.rng, (0, 0, self.accent))
                corners = np.array([[x - 3, y - 3], [x + size[0] + 3, y + size[1] + 3]], float)
                self.out.symbols.append(Symbol("text", corners, role))
                return

    def outline(self) -> None:
        """A polygon, a circle with chords, or lines with a transversal."""
        rng, centre = self.rng, np.full(2, SIDE / 2)
        radius, count = rng.uniform(130, 215), pick(rng, (3, 3, 3, 4, 4, 5, 6))
        turns = (np.arange(count) + rng.uniform(-0.3, 0.3, count)) / count + rng.random()
        ring = _on_circle(centre, radius, 2 * np.pi * turns)
        style = pick(rng, ("polygon", "polygon", "square", "square", "circle", "circle", "lines"))
        if style == "square":
            turn = pick(rng, (0, 0, rng.uniform(0, 3)))
            axes = _on_circle(np.zeros(2), 1, np.array([turn, turn + np.pi / 2]))
            box = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * rng.uniform(70, 170, 2)
            ring = centre + np.roll(box, rng.integers(4), axis=0)[: pick(rng, (3, 3, 4))] @ axes
        if style == "lines":
            along = _unit(rng.normal(size=2) * pick(rng, ((1, 0), (1, 1)))) * radius
            across = _normal(along) * rng.uniform(40, 90)
            arrows = rng.random() < 0.6
            slant = along * rng.uniform(-0.4, 0.4) + across
            for middle, half in ((across, along), (-across, along), (0 * along, 2 * slant)):
                self.line(centre + middle - half, centre + middle + half)
                for way in (half, -half):
                    self.points.append(centre + middle + way)
                    if arrows:
                        head = _head(centre + middle + way, way, self.letter * 0.7)
                        self.stroke(head, self.colour, self.width, fill=True)
            return
        if rng.random() < 0.25:
            self.stroke(ring, rng.integers(170, 250, 3).tolist(), 0, fill=True)
        self.points += list(ring)
        sides = list(zip(ring, np.roll(ring, -1, axis=0), strict=True))
        if style == "circle":
            whole = rng.random() < 0.8
            first, last = 2 * np.pi * turns[[0, -1]]
            curve = _on_circle(
                centre, radius, np.linspace(first, first + 6.29 if whole else last, 90)
            )
            self.stroke(curve, self.colour, self.width)
            self.out.curves.append(curve)
            sides = [side for side in sides if rng.random() < 0.6]
            if rng.random() < 0.7:
                self.points.append(centre)
                self.stroke(_on_circle(centre, 3.5, np.arange(13) / 2), self.colour, 0, fill=True)
                sides += [(centre, corner) for corner in ring if rng.random() < 0.4]
        for a, b in sides:
            self.line(a, b)
        for _ in range(pick(rng, (0, 0, 1, 1, 2)) if sides else 0):
            (a, b), apex = pick(rng, sides), pick(rng, list(ring))
            foot = pick(rng, ((apex - a) @ (b - a) / ((b - a) @ (b - a)), rng.random(), 0))
            end = a + foot * (b - a)
            taken = any(_distance(apex * 0.5 + end * 0.5, line) < 12 for line in self.out.lines)
            if (foot == 0 or 0.15 < foot < 0.85) and not taken:
                self.line(apex, end, dashed=rng.random() < 0.3)
                self.points += [end] if foot else []

    def crossings(self) -> None:
        for (a, b), (c, d) in combinations(self.out.lines, 2):
            matrix = np.array([b - a, c - d]).T
            if abs(np.linalg.det(matrix)) > 1:
                shares = np.linalg.solve(matrix, c - a)
                point = a + shares[0] * (b - a)
                new = all(np.hypot(*(point - other)) > 6 for other in self.points)
                if new and (abs(shares - 0.5) < 0.5).all():
                    self.points.append(point)

    def corner_marks(self, point: Vector) -> None:
        rng, lines = self.rng, [line for line in self.out.lines if _distance(point, line) < 1]
        rays = [
            _unit(end - point) for line in lines for end in line if np.hypot(*(end - point)) > 40
        ]
        angles = sorted(float(np.arctan2(ray[1], ray[0])) for ray in rays)
        for start, end in zip(angles, angles[1:] + angles[:1], strict=True):
            sweep, size = (end - start) % (2 * np.pi), self.letter * rng.uniform(0.5, 1)
            u, middle, v = _on_circle(np.zeros(2), 1, start + sweep * np.array([0, 0.5, 1]))
            if abs(sweep - np.pi / 2) < 0.01 and rng.random() < 0.55:
                self.mark("right", [point + size * np.array([u, u + v, v])])
                self.out.symbols[-1].corners[:] = _hull(
                    point + size * np.array([0 * u, u, u + v, v])
                )
            elif 0.3 < sweep < 2.9:
                if rng.random() < 0.25:
                    radii = size * 1.5 + 6 * np.arange(pick(rng, (1, 1, 1, 2, 2, 3)))
                    turns = np.linspace(start, start + sweep, 14)
                    self.mark("arc", [_on_circle(point, radius, turns) for radius in radii])
                if rng.random() < 0.35:
                    self.text(pick(rng, ("degree",) * 5 + ("angle",)), point, middle, reach=12)

    def side_marks(self, a: Vector, b: Vector) -> None:
        rng, along = self.rng, _unit(b - a)
        middle, normal = a + (b - a) * rng.uniform(0.4, 0.6), _normal(b - a) * pick(rng, (-1, 1))
        roll, places = rng.random(), np.arange(pick(rng, (1, 1, 1, 2, 2, 3)))
        if roll < 0.2:
            half = normal * self.letter * rng.uniform(0.25, 0.45)
            centres = [middle + along * place * (self.width + 5) for place in places]
            self.mark("tick", [np.array([at - half, at + half]) for at in centres])
        elif roll < 0.32:
            tips = [middle + along * place * self.letter * 0.5 for place in places]
            self.mark(
                "parallel",
                [_head(tip, along, self.letter * 0.55) for tip in tips],
                rng.random() < 0.5,
            )
        if rng.random() < 0.08:
            self.dimension(a, b)
        elif rng.random() < 0.55:
            self.text("length", middle, normal)


def _hull(points: Vector) -> Vector:
    return np.array([points.min(axis=0) - 3, points.max(axis=0) + 3])


def _distance(point: Vector, line: Vector) -> float:
    along = line[1] - line[0]
    share = np.clip((point - line[0]) @ along / (along @ along + 1e-9), 0, 1)
    return float(np.hypot(*(line[0] + share * along - point)))


def sketch(rng: Rng) -> Annotated:
    """One random figure. Its labels mean nothing: it teaches what things look like."""
    drawing = _Sketch(rng)
    drawing.outline()
    drawing.crossings()
    named, dotted = rng.random() < 0.8, rng.random() < 0.3
    for point in drawing.points:
        drawing.out.symbols.append(Symbol("point", point[None]))
        if dotted:
            dot = _on_circle(point, drawing.width + 2.5, np.arange(13) / 2)
            drawing.stroke(dot, drawing.accent, 0, fill=True)
        drawing.corner_marks(point)
        if named:
            drawing.text("point", point, _unit(point - SIDE / 2 + rng.normal(0, 50, 2)))
    for a, b in drawing.out.lines:
        drawing.side_marks(a, b)
    return _trimmed(drawing.out)


def _trimmed(out: Annotated) -> Annotated:
    """Cut to its ink, as every picture is before the detector sees it."""
    x, y, width, height = cv2.boundingRect(255 - out.rgb[..., 1])
    low = np.maximum(np.array([x, y]) - 10, 0)
    if not width:
        return out
    symbols = [
        replace(s, corners=s.corners - low, tail=None if s.tail is None else s.tail - low)
        for s in out.symbols
    ]
    rgb = out.rgb[low[1] : y + height + 10, low[0] : x + width + 10]
    return Annotated(rgb, symbols, [p - low for p in out.lines], [p - low for p in out.curves])
