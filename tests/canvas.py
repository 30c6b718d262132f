"""Draws test figures, in a font and a style that no network was trained on."""

import cmath
import math

from PIL import Image, ImageDraw, ImageFont

FINE = 3  # drawn this many times too large, then reduced


def unit(z):
    return z / abs(z)


class Canvas:
    def __init__(self, size=(520, 400), colour="black", **points):
        self.size, self.colour = size, colour
        self.at = {name: complex(*xy) for name, xy in points.items()}
        self.image = Image.new("RGB", (size[0] * FINE, size[1] * FINE), "white")
        self.pen = ImageDraw.Draw(self.image)
        self.font = ImageFont.load_default(26 * FINE)

    def _xy(self, *points):
        return [(z.real * FINE, z.imag * FINE) for z in points]

    def path(self, *points, width=2.5):
        self.pen.line(self._xy(*points), self.colour, round(width * FINE), joint="curve")
        return self

    def lines(self, *chains):
        for chain in chains:
            self.path(*(self.at[name] for name in chain))
        return self

    def dashed(self, ends):
        a, b = (self.at[name] for name in ends)
        count = 2 * int(abs(b - a) / 20) + 1
        for i in range(0, count, 2):
            self.path(a + (b - a) * i / count, a + (b - a) * (i + 1) / count)
        return self

    def fill(self, names, colour):
        self.pen.polygon(self._xy(*(self.at[name] for name in names)), colour)
        return self

    def circle(self, centre, radius, fill=None, turn=(0, 360)):
        at = self.at[centre]
        rim = [at + cmath.rect(radius, math.radians(t)) for t in range(turn[0], turn[1] + 1)]
        if fill:
            self.pen.polygon(self._xy(*rim), fill)
        return self.path(*rim)

    def dot(self, name):
        self.pen.circle(self._xy(self.at[name])[0], 4.5 * FINE, self.colour)
        return self

    def text(self, text, x, y):
        self.pen.text((x * FINE, y * FINE), text, "black", self.font, "mm")
        return self

    def names(self, names):
        middle = sum(self.at.values()) / len(self.at)
        for name in names:
            at = self.at[name] + 22 * unit(self.at[name] - middle)
            self.text(name, at.real, at.imag)
        return self

    def _rays(self, corner):
        a, vertex, b = (self.at[name] for name in corner)
        return vertex, unit(a - vertex), unit(b - vertex)

    def right(self, corner):
        vertex, u, v = self._rays(corner)
        return self.path(vertex + 20 * u, vertex + 20 * (u + v), vertex + 20 * v, width=1.7)

    def arc(self, corner, radius=34):
        vertex, u, v = self._rays(corner)
        turn = cmath.phase(v / u)
        return self.path(
            *(vertex + u * cmath.rect(radius, turn * i / 16) for i in range(17)), width=1.7
        )

    def tick(self, *sides):
        for a, b in ((self.at[side[0]], self.at[side[1]]) for side in sides):
            half = 10j * unit(b - a)
            self.path((a + b) / 2 - half, (a + b) / 2 + half, width=2)
        return self

    def head(self, tip, way, size=16):
        back = tip - size * way
        self.pen.polygon(
            self._xy(tip, back + 0.35j * size * way, back - 0.35j * size * way), self.colour
        )
        return self

    def parallel(self, *sides):
        for a, b in ((self.at[side[0]], self.at[side[1]]) for side in sides):
            self.head(a + (b - a) * 0.85, unit(b - a), 20)
        return self

    def arrow(self, start, end):
        start, end = complex(*start), complex(*end)
        return self.path(start, end, width=1).head(end, unit(end - start), 12)

    def picture(self):
        return self.image.resize(self.size, Image.Resampling.LANCZOS)

    def save(self, path):
        self.picture().save(path)
        return path


def triangle():
    """The README's example."""
    canvas = Canvas((520, 340), "#1a4f8b", A=(50, 290), B=(466, 50), C=(466, 290))
    canvas.lines("ABCA").names("ABC").right("ACB")
    return canvas.text("30°", 150, 268).text("12", 245, 145).text("x", 262, 314)
