"""Random annotated figures, in styles that the textbook pictures lack."""

from dataclasses import replace

import numpy as np

from diagram.training import pen
from diagram.training.annotations import Annotated, Symbol, Vector
from diagram.training.lettering import Rng, pick
from diagram.training.sheet import SIDE, Sheet, trimmed


class _Sketch(Sheet):
    def outline(self) -> None:
        """A polygon, a circle with chords or tangents, a sector, or lines with a transversal."""
        styles = (self.polygon, self.box, self.chords, self.tangents, self.sector, self.transversal)
        pick(self.rng, styles)(np.full(2, SIDE / 2), self.rng.uniform(130, 215))

    def _turns(self) -> Vector:
        count = pick(self.rng, (3, 3, 3, 4, 4, 5, 6))
        uneven = np.arange(count) + self.rng.uniform(-0.3, 0.3, count)
        return np.asarray(2 * np.pi * (uneven / count + self.rng.random()))

    def polygon(self, centre: Vector, radius: float) -> None:
        self._closed(pen.on_circle(centre, radius, self._turns()))

    def box(self, centre: Vector, radius: float) -> None:
        rng = self.rng
        turn = pick(rng, (0, 0, rng.uniform(0, 3)))
        axes = pen.on_circle(np.zeros(2), 1, np.array([turn, turn + np.pi / 2]))
        corners = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * rng.uniform(70, 170, 2)
        self._closed(
            centre + np.roll(corners, rng.integers(4), axis=0)[: pick(rng, (3, 3, 4))] @ axes
        )

    def chords(self, centre: Vector, radius: float) -> None:
        ring = pen.on_circle(centre, radius, self._turns())
        self.fill(self.curve(centre, radius), 0.2)
        self._closed(ring, drawn=0.7)
        self.arc(self.curve(centre, radius))
        if self.rng.random() < 0.7:
            self.centre(centre)
            for corner in ring[self.rng.random(len(ring)) < 0.4]:
                self.line(centre, corner)
        if self.rng.random() < 0.1:
            self.arc(self.curve(centre, radius * self.rng.uniform(0.3, 0.8)))

    def tangents(self, centre: Vector, radius: float) -> None:
        turns = pick(self.rng, (self._turns(), np.arange(4) * np.pi / 2))
        halves = np.diff(turns, append=turns[0] + 2 * np.pi) / 2
        if halves.max() > 1.3:
            turns, halves = turns[0] + np.arange(3) * 2 * np.pi / 3, np.full(3, np.pi / 3)
        radius *= np.cos(halves.max()) * 1.1
        ring = centre + pen.on_circle(0 * centre, radius, turns + halves) / np.cos(halves)[:, None]
        self.fill(ring, 0.5)
        self.stroke(self.curve(centre, radius), [255] * 3, 0, fill=True)
        self.points += list(ring)
        for a, b in zip(ring, np.roll(ring, -1, axis=0), strict=True):
            self.line(a, b)
        self.arc(self.curve(centre, radius))
        self.points += list(pen.on_circle(centre, radius, turns))
        if self.rng.random() < 0.6:
            self.centre(centre)

    def sector(self, centre: Vector, radius: float) -> None:
        rng = self.rng
        first = pick(rng, (0, np.pi, rng.uniform(0, 6.3)))
        sweep = pick(rng, (np.pi, np.pi, np.pi / 2, rng.uniform(0.7, 2.4), rng.uniform(0.7, 5)))
        if sweep < 1.6:  # a narrow sector fills the page with a much flatter arc
            centre, radius = (
                pen.on_circle(centre, -radius, np.array(first + sweep / 2)),
                1.6 * radius,
            )
        curve = self.curve(centre, radius, first, sweep)
        self.fill(np.vstack([curve, centre]), 0.5)
        self.arc(curve)
        self.points += [curve[0], curve[-1]]
        if sweep != np.pi:
            self.points.append(centre)
        apex = centre if sweep != np.pi else curve[rng.integers(25, 95)]
        if sweep == np.pi:
            self.line(curve[0], curve[-1])
        if sweep != np.pi or rng.random() < 0.5:
            self.points += [apex] * (sweep == np.pi)
            self.line(apex, curve[0])
            self.line(apex, curve[-1])

    def transversal(self, centre: Vector, radius: float) -> None:
        rng = self.rng
        along = pen.unit(rng.normal(size=2) * pick(rng, ((1, 0), (1, 1)))) * radius
        across = pen.normal(along) * rng.uniform(40, 90)
        arrows, self.lettered = rng.random() < 0.6, rng.random() < 0.4
        slant = along * rng.uniform(-0.4, 0.4) + across
        for middle, half in ((across, along), (-across, along), (0 * along, 2 * slant)):
            self.line(centre + middle - half, centre + middle + half)
            for way in (half, -half):
                self.points.append(centre + middle + way)
                if arrows:
                    head = pen.head(centre + middle + way, way, self.letter * 0.7)
                    self.stroke(head, self.colour, self.width, fill=True)
            if not self.lettered:
                self.text("line", centre + middle + half, pen.unit(half))

    def _closed(self, ring: Vector, drawn: float = 1) -> None:
        """A polygon's sides, each with the chance `drawn`, and a few lines across it."""
        rng = self.rng
        if drawn == 1:
            self.fill(ring, 0.3)
        self.points += list(ring)
        sides = [
            side
            for side in zip(ring, np.roll(ring, -1, axis=0), strict=True)
            if rng.random() < drawn
        ]
        for a, b in sides:
            self.line(a, b)
        for _ in range(pick(rng, (0, 0, 1, 1, 2)) if sides else 0):
            (a, b), apex = pick(rng, sides), pick(rng, list(ring))
            foot = pick(rng, ((apex - a) @ (b - a) / ((b - a) @ (b - a)), rng.random(), 0))
            end = a + foot * (b - a)
            taken = any(pen.distance(apex * 0.5 + end * 0.5, line) < 12 for line in self.out.lines)
            if (foot == 0 or 0.15 < foot < 0.85) and not taken:
                self.line(apex, end, dashed=rng.random() < 0.3)
                self.points += [end] if foot else []

    def corner_marks(self, point: Vector) -> None:
        rng, lines = self.rng, [line for line in self.out.lines if pen.distance(point, line) < 1]
        rays = [
            pen.unit(end - point) for line in lines for end in line if np.hypot(*(end - point)) > 40
        ]
        angles = sorted(float(np.arctan2(ray[1], ray[0])) for ray in rays)
        for start, end in zip(angles, angles[1:] + angles[:1], strict=True):
            sweep, size = (end - start) % (2 * np.pi), self.letter * rng.uniform(0.5, 1)
            u, middle, v = pen.on_circle(np.zeros(2), 1, start + sweep * np.array([0, 0.5, 1]))
            if abs(sweep - np.pi / 2) < 0.01 and rng.random() < 0.55:
                self.right_angle(point, u, v, size)
            elif 0.3 < sweep < 2.9:
                arced = rng.random() < 0.3
                if arced:
                    radii = size * rng.uniform(1.2, 2.2) + 6 * np.arange(
                        pick(rng, (1, 1, 1, 2, 2, 3))
                    )
                    turns = np.linspace(start, start + sweep, 14)
                    self.mark("arc", [pen.on_circle(point, radius, turns) for radius in radii])
                if rng.random() < (0.75 if arced else 0.25):
                    self.angle_label(
                        np.array([point + 50 * u, point, point + 50 * v]), middle, sweep
                    )

    def angle_label(self, corner: Vector, middle: Vector, sweep: float) -> None:
        role, label = pick(self.rng, ("degree",) * 7 + ("angle",)), ""
        if role == "degree":  # its size, a letter with no degree sign, or anything
            size = f"{np.degrees(sweep) * self.rng.uniform(0.85, 1.15):.0f}°"
            label = pick(self.rng, (size, pick(self.rng, "xxxyyzabcθ"), ""))
        before = len(self.out.symbols)
        if self.rng.random() < 0.2:  # away from the angle, with a leader into it
            tip = corner[1] + middle * self.letter * self.rng.uniform(0.4, 1) / np.sin(
                min(sweep, 2) / 2
            )
            away = pen.unit(self.rng.normal(size=2))
            tail = tip + away * self.letter * self.rng.uniform(1.3, 3)
            self.text(role, tail, away, reach=1, label=label)
            if self.out.symbols[before:]:
                self.out.symbols[-1] = replace(self.out.symbols[-1], angle=corner)
                pen.arrow(
                    self.rng, self.out, "leader", np.array([tail, tip]), self.letter, [30] * 3
                )
            return
        self.text(role, corner[1], middle, reach=12, label=label)
        self.out.symbols[before:] = [replace(s, angle=corner) for s in self.out.symbols[before:]]

    def side_marks(self, a: Vector, b: Vector) -> None:
        rng, along = self.rng, pen.unit(b - a)
        middle, normal = a + (b - a) * rng.uniform(0.4, 0.6), pen.normal(b - a) * pick(rng, (-1, 1))
        roll, count = rng.random(), pick(rng, (1, 1, 1, 2, 2, 3))
        if roll < 0.32:
            (self.ticks if roll < 0.2 else self.arrowheads)(middle, along, count)
        if rng.random() < 0.08:
            self.dimension(a, b)
        elif rng.random() < 0.55:
            self.text("length", middle, normal, slant=self.slant(a, b))


def sketch(rng: Rng) -> Annotated:
    """One random figure. Its labels mean nothing: it teaches what things look like."""
    drawing = _Sketch(rng)
    drawing.outline()
    drawing.crossings()
    dotted = rng.random() < 0.3
    for point in drawing.points:
        drawing.out.symbols.append(Symbol("point", point[None]))
        if dotted:
            dot = pen.on_circle(point, drawing.width + 2.5, np.arange(13) / 2)
            drawing.stroke(dot, drawing.accent, 0, fill=True)
        drawing.corner_marks(point)
        if drawing.lettered:
            drawing.text("point", point, pen.unit(point - SIDE / 2 + rng.normal(0, 50, 2)))
    for a, b in drawing.out.lines:
        drawing.side_marks(a, b)
    return trimmed(drawing.out)
