"""A PDF's own characters as lines of text, with what is raised or stacked written out."""

import ctypes
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from statistics import median
from typing import Any

from diagram.figure import Box

MAX_CHARACTERS = 20_000  # on a page
# In heights of a line's type
RAISED, LOWERED = 0.15, 0.1
NEW_LINE, NEW_RUN = 0.85, 1.5  # a step up or down, and a gap


@dataclass(frozen=True)
class Glyph:
    """`box` is round its ink, and `size` is the height of its type."""

    text: str
    box: Box
    baseline: float
    size: float
    spaced: bool  # from the one before


@dataclass(frozen=True)
class Line:
    """It is not `sure` if a digit, a sign or a capital in it is in doubt."""

    box: Box
    text: str
    sure: bool = True


def glyphs(page: Any, converter: Any) -> Iterator[Glyph]:
    """Of a pdfium page, in the pixels of its bitmap."""
    from pypdfium2 import raw

    def placed(left: float, bottom: float, right: float, top: float) -> Box:
        xs, ys = zip(
            converter.to_bitmap(left, top), converter.to_bitmap(right, bottom), strict=True
        )
        return Box(complex(min(xs), min(ys)), complex(max(xs), max(ys)))

    text, spaced, x, y = page.get_textpage(), False, ctypes.c_double(), ctypes.c_double()
    for index in range(min(text.count_chars(), MAX_CHARACTERS)):
        if (sign := chr(min(raw.FPDFText_GetUnicode(text, index), 0x10FFFF))).isspace():
            spaced = True
            continue
        raw.FPDFText_GetCharOrigin(text, index, x, y)
        size = placed(*text.get_charbox(index, loose=True)).size.imag
        baseline = converter.to_bitmap(x.value, y.value)[1]
        yield Glyph(sign, placed(*text.get_charbox(index)), baseline, size, spaced)
        spaced = False


def lines(every: Sequence[Glyph]) -> list[Line]:
    rows: list[list[Glyph]] = []
    for glyph in every:
        first, last = (rows[-1][0], rows[-1][-1]) if rows else (None, None)
        if first and last and abs(glyph.baseline - first.baseline) < NEW_LINE * first.size:
            gap = glyph.box.low.real - last.box.high.real
            if -3 * first.size < gap < NEW_RUN * first.size:
                rows[-1].append(glyph)
                continue
        rows.append([glyph])
    return [Line(around([glyph.box for glyph in row]), _written(row)) for row in rows]


def around(boxes: Sequence[Box]) -> Box:
    low = complex(min(box.low.real for box in boxes), min(box.low.imag for box in boxes))
    return Box(low, complex(max(b.high.real for b in boxes), max(b.high.imag for b in boxes)))


def _written(row: Sequence[Glyph]) -> str:
    size = max(median(glyph.size for glyph in row), row[0].size)
    baseline = median(glyph.baseline for glyph in row if glyph.size > 0.9 * size or not size)

    def level(glyph: Glyph) -> int:
        height = (baseline - glyph.baseline) / (size or 1)
        return 0 if glyph.text == "√" else (height > RAISED) - (height < -LOWERED)

    runs = [
        (height, "".join(" " * glyph.spaced + glyph.text for glyph in run))
        for height, run in groupby(row, level)
    ]
    text = ""
    while runs:
        height, run = runs.pop(0)
        if height and runs and runs[0][0] == -height:
            top, bottom = (run.strip(), runs.pop(0)[1].strip())[::height]
            text += f"\\frac{{{top}}}{{{bottom}}}"
        elif height > 0:
            text += "°" if run.strip() in "o°∘" else f"^{{{run.strip()}}}"
        else:
            text += run.strip() if height else run
    return text.strip()
