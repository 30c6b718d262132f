"""Draws a figure to scale."""

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from diagram import plane
from diagram.plot import SIDE, Page, ascii_of

FINE = 2  # it is drawn this much larger, then shrunk, for smooth strokes
MARGIN = 0.1  # of the side
INKS = {"added": (60, 120, 200), "plain": (30, 30, 30), "marked": (215, 30, 30)}

Ink = Literal["plain", "added", "marked"]


@dataclass
class Sketch:
    """Everything is in the figure's own coordinates, with y running down the page."""

    points: Mapping[str, complex]
    caption: str = ""
    paths: list[tuple[Sequence[complex], Ink]] = field(default_factory=list)
    notes: list[tuple[str, complex, Ink]] = field(default_factory=list)

    @property
    def size(self) -> float:
        return (
            max((abs(a - b) for a in self.points.values() for b in self.points.values()), default=0)
            or 1.0
        )


def arc(centre: complex, start: complex, sweep: float = 360) -> list[complex]:
    return [centre + plane.rotated(start - centre, sweep * step / 120) for step in range(121)]


def render(sketch: Sketch) -> Page:
    side = SIDE * FINE
    image = Image.new("RGB", (side, side), "white")
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(side // 42)
    spots = np.array([*sketch.points.values()] or [0j])
    near = [
        z for path, _ in sketch.paths for z in path if abs(z - spots.mean()) < 1.3 * sketch.size
    ]
    spots = np.append(spots, near)
    low, high = (complex(edge(spots.real), edge(spots.imag)) for edge in (np.min, np.max))
    zoom = side * (1 - 2.5 * MARGIN) / (max((high - low).real, (high - low).imag) or 1)

    def pixel(point: complex, aside: complex = 0) -> tuple[float, float]:
        at = (point - (low + high) / 2) * zoom + side * (0.5 + 0.47j) + aside
        return at.real, at.imag

    for path, ink in sorted(sketch.paths, key=lambda item: list(INKS).index(item[1])):
        pen.line([*map(pixel, path)], INKS[ink], FINE * (4 if ink == "marked" else 2), "curve")
    strokes = np.concatenate(
        [
            [],
            *(
                np.linspace(*ends, 60)
                for p, _ in sketch.paths
                for ends in pairwise(p)
                if len(p) < 9
            ),
            near,
        ]
    )
    ways = np.exp(2j * np.pi * np.arange(16) / 16) * side / 40

    def write(text: str, point: complex, ink: Ink) -> None:
        """On the side of the point that has the most room."""
        nonlocal strokes
        reach = ways * (1 + len(text) / 5 * np.abs(ways.real) / np.abs(ways))
        room = np.abs((point + reach / zoom)[:, None] - strokes).min(axis=1, initial=np.inf)
        aside = complex(reach[room.argmax()])
        strokes = np.append(strokes, point + aside / zoom)
        pen.text(
            pixel(point, aside), text, INKS[ink], font, "mm", stroke_width=3, stroke_fill="white"
        )

    for name, point in sketch.points.items():
        pen.circle(pixel(point), 4 * FINE, INKS["plain"])
        write(ascii_of(name), point, "plain")
    for text, point, ink in sketch.notes:
        write("°".join(map(ascii_of, text.split("°"))), point, ink)
    caption = "°".join(map(ascii_of, sketch.caption.split("°")))
    lines = "\n".join(textwrap.wrap(caption, 70, max_lines=3))
    pen.multiline_text((side / 2, side * (1 - MARGIN / 2)), lines, INKS["marked"], font, "mm")
    return np.asarray(image.reduce(FINE))
