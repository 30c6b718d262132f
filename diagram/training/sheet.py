"""Lines, arcs, labels and marks on a page, for sketches and for generated problems."""

from dataclasses import replace
from itertools import combinations

import cv2
import numpy as np
from PIL import Image

from diagram.training import lettering, pen
from diagram.training.annotations import Annotated, Symbol, Vector
from diagram.training.lettering import Rng, pick

SIDE = 520  # pixels


class Sheet:
    """A page in one random style, which notes what is drawn on it."""

    def __init__(self, rng: Rng) -> None:
        self.rng = rng
        self.out = Annotated(np.full((SIDE, SIDE, 3), 255, np.uint8))
        self.colour = pick(rng, ([0, 0, 0], [0, 0, 0], rng.integers(0, 170, 3).tolist()))
        self.accent = pick(rng, (self.colour, self.colour, rng.integers(0, 220, 3).tolist()))
        self.width = pick(rng, (1, 1, 2, 2, 3, 4))
        self.letter = rng.uniform(14, 38)
        self.family = pick(rng, lettering.FAMILIES)
        self.lettered = rng.random() < 0.8
        self.slanting = rng.random() < 0.15  # whether lengths are written along their sides
        self.points: list[Vector] = []

    def slant(self, a: Vector, b: Vector) -> float:
        return float((np.degrees(np.arctan2(*(b - a)[::-1])) + 90) % 180 - 90) * self.slanting

    def stroke(self, path: Vector, colour: list[int], width: int, fill: bool = False) -> None:
        pen.stroke(self.out.rgb, path, colour, width, fill)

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
        normal = pen.normal(b - a)
        normal *= np.sign(normal @ (a + b - SIDE)) or 1
        shift, before = normal * self.letter * self.rng.uniform(0.9, 1.8), len(self.out.symbols)
        middle = (a + b) / 2 + shift
        self.text("length", middle, 0 * normal, reach=1)
        for label in self.out.symbols[before:]:
            gap = np.min(np.ptp(label.corners, axis=0) / 2 / (np.abs(pen.unit(b - a)) + 1e-9)) + 3
            for end in (a, b) if gap + self.letter < np.hypot(*(b - a)) / 2 else ():
                self.stroke(np.array([end + normal * 6, end + shift + normal * 9]), [30] * 3, 1)
                shaft = np.array([middle + pen.unit(end - (a + b) / 2) * gap, end + shift])
                pen.arrow(self.rng, self.out, "dimension", shaft, self.letter, [30] * 3)

    def text(
        self,
        role: str,
        near: Vector,
        away: Vector,
        reach: int = 3,
        label: str = "",
        slant: float = 0,
    ) -> bool:
        """Put a label on clear paper, as close to `near` as it fits in the direction `away`.

        It is turned by `slant` degrees. Returns whether there was room.
        """
        label = label or lettering.invent(self.rng, role)
        scale = self.letter / lettering.EM
        ink = lettering.typeset(self.rng, label, self.family)
        height = ink.shape[0] * scale
        if slant:
            ink = np.asarray(Image.fromarray(ink).rotate(-slant, Image.Resampling.BICUBIC, True))
        size = (max(round(ink.shape[1] * scale), 2), max(round(ink.shape[0] * scale), 2))
        cover = cv2.resize(ink, size, interpolation=cv2.INTER_AREA)[..., None] / 255
        clearance = (height if slant else np.abs(away) @ size) / 2 + self.rng.uniform(4, 14)
        for step in range(reach):
            x, y = (near + away * (clearance + 7 * step) - np.array(size) / 2).astype(int)
            if min(x, y) < 4 or x + size[0] > SIDE - 4 or y + size[1] > SIDE - 4:
                break
            around = self.out.rgb[y - 3 : y + size[1] + 3, x - 3 : x + size[0] + 3]
            # A slanted label's box may hold a piece of the line that it runs along.
            under = cv2.dilate(np.pad(cover[..., 0], 3), np.ones((7, 7))) > (0 if slant else -1)
            if (paper := around[under]).size and np.ptp(paper, axis=0).max() < 50 < paper.max():
                window = self.out.rgb[y : y + size[1], x : x + size[0]]
                window[:] = window * (1 - cover) + cover * pick(self.rng, (0, 0, self.accent))
                corners = np.array([[x - 3, y - 3], [x + size[0] + 3, y + size[1] + 3]], float)
                self.out.symbols.append(Symbol("text", corners, role))
                return True
        return False

    def fill(self, path: Vector, chance: float) -> None:
        if self.rng.random() < chance:
            self.stroke(path, self.rng.integers(150, 256, 3).tolist(), 0, fill=True)

    def curve(self, centre: Vector, radius: float, first: float = 0, sweep: float = 6.29) -> Vector:
        return pen.on_circle(centre, radius, np.linspace(first, first + sweep, 120))

    def arc(self, curve: Vector) -> None:
        self.stroke(curve, self.colour, self.width)
        self.out.curves.append(curve)

    def centre(self, centre: Vector) -> None:
        self.points.append(centre)
        self.stroke(pen.on_circle(centre, 3.5, np.arange(13) / 2), self.colour, 0, fill=True)

    def crossings(self) -> None:
        for (a, b), (c, d) in combinations(self.out.lines, 2):
            matrix = np.array([b - a, c - d]).T
            if abs(np.linalg.det(matrix)) > 1:
                shares = np.linalg.solve(matrix, c - a)
                point = a + shares[0] * (b - a)
                new = all(np.hypot(*(point - other)) > 6 for other in self.points)
                if new and (abs(shares - 0.5) < 0.5).all():
                    self.points.append(point)

    def right_angle(self, point: Vector, u: Vector, v: Vector, size: float) -> None:
        self.mark("right", [point + size * np.array([u, u + v, v])])
        self.out.symbols[-1].corners[:] = pen.hull(point + size * np.array([0 * u, u, u + v, v]))

    def ticks(self, middle: Vector, along: Vector, count: int) -> None:
        half = pen.normal(along) * self.letter * self.rng.uniform(0.25, 0.45)
        centres = [middle + along * place * (self.width + 5) for place in range(count)]
        self.mark("tick", [np.array([at - half, at + half]) for at in centres])

    def arrowheads(self, middle: Vector, along: Vector, count: int) -> None:
        tips = [middle + along * place * self.letter * 0.5 for place in range(count)]
        heads = [pen.head(tip, along, self.letter * 0.55) for tip in tips]
        self.mark("parallel", heads, self.rng.random() < 0.5)


def trimmed(out: Annotated) -> Annotated:
    """Cut to its ink, as every picture is before the detector sees it."""
    x, y, width, height = cv2.boundingRect(255 - out.rgb[..., 1])
    low = np.maximum(np.array([x, y]) - 10, 0)
    if not width:
        return out

    def moved(points: Vector | None) -> Vector | None:
        return None if points is None else np.asarray(points - low)

    symbols = [
        replace(s, corners=s.corners - low, tail=moved(s.tail), angle=moved(s.angle))
        for s in out.symbols
    ]
    rgb = out.rgb[low[1] : y + height + 10, low[0] : x + width + 10]
    return Annotated(rgb, symbols, [p - low for p in out.lines], [p - low for p in out.curves])
