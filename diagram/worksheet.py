"""Finds the numbered problems on a page, each with its lines of text and its figure."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from diagram.blots import Blots
from diagram.documents import Leaf
from diagram.figure import Box
from diagram.picture import Picture
from diagram.screenshot import (
    LABEL_REACH,
    WORD_GAP,
    gap_between,
    in_line,
    in_reading_order,
    read_line,
    window,
)
from diagram.text import in_latex
from mwp_core.errors import InputError

MAX_LINES = 1000  # on a page, labels included
MARGIN = 0.065  # of the page's height: running heads and page numbers are within this of an edge
HANGING = 4.0  # letter heights between a problem's number and its text
COLUMN = 8.0  # letter heights: numbers whose left edges are nearer than this are in one column
FAR_LABEL = 5.0  # letter heights from a figure's strokes, beyond which nothing is its label
_NUMBER = re.compile(
    r"(?:(?:Problem|Question|Exercise|Q) ?(\d{1,3})\b[.):]?|(\d{1,3}) ?(?:[).．、](?!\d)))\s*"
)
_PART = r"\(?[A-Ea-h][.)]"
_SENTENCE = re.compile(r"[a-z]{3}.* |[A-Z][a-z]{2}|[\u4e00-\u9fff]")
_DRAWN = r"[√²³\[⌢]"  # what a PDF may draw or raise, so that its own text leaves it out


@dataclass(frozen=True)
class Line:
    """It is not `sure` if a digit, a sign or a capital in it is in doubt."""

    box: Box
    text: str
    sure: bool


@dataclass
class Item:
    """One problem. The `number` is empty for what comes before a page's first."""

    number: str
    cell: Box
    lines: list[Line] = field(default_factory=list)
    figure: Picture | None = None


def items(leaf: Leaf) -> list[Item]:
    """In order of their numbers, after the one with no number."""
    rgb = leaf.picture.rgb
    blots, (height, width) = Blots.of(rgb), rgb.shape[:2]
    boxes = [box for box in blots.groups(WORD_GAP) if box.size.imag > blots.letter / 2]
    if len(boxes) > MAX_LINES:
        raise InputError("the page holds too much to be read as a worksheet")
    lines = [_line(leaf, box) for box in boxes]
    numbered = [line for line in lines if _is_number(line, lines, blots.letter)]
    found = list(_cells(numbered, complex(width, height), blots.letter))
    shapes = list(_shapes(blots, numbered))
    for line in lines:
        edge = not MARGIN < line.box.centre.imag / height < 1 - MARGIN
        running = edge and height > width and _is_running(line, numbered)
        if not running and (line in numbered or _is_prose(line, lines, shapes, blots.letter)):
            _holder(found, line.box.low + 1j * line.box.size.imag / 2).lines.append(line)
    blank = rgb.copy()
    for line in (line for item in found for line in item.lines):
        window(blank, line.box, 3)[:] = 255
    for item in found:
        order = in_reading_order([line.box for line in item.lines])
        item.lines.sort(key=lambda line: order.index(line.box))
        item.lines[:1] = [replace(x, text=_NUMBER.sub("", x.text, 1)) for x in item.lines[:1]]
        if own := [box for box in shapes if _holder(found, box.centre) is item]:
            others = [box for box in shapes if box not in own]
            item.figure = _figure(
                replace(leaf.picture, rgb=blank), own, others, boxes, blots.letter
            )
    return sorted(found, key=lambda item: int(item.number or -1))


def _line(leaf: Leaf, box: Box) -> Line:
    """A PDF's own text is exact, unless it lacks a root, a power or a fraction that is seen."""
    (seen, sure), typed = read_line(leaf.picture.rgb, box), leaf.typed(box)
    foreign = re.search(r"[\u4e00-\u9fff]", typed) and "√" not in seen
    lacking = set(re.findall(_DRAWN, seen)) - set(typed) - {"√"} or "√" in seen
    if typed and typed.isprintable() and (foreign or not lacking):
        return Line(box, typed, True)
    return Line(box, in_latex(seen).replace("▁", "_"), sure)


def _is_number(line: Line, lines: Sequence[Line], letter: float) -> bool:
    """It starts with one, and does not go on from the line above, as in "AB =" over "12. Find"."""
    if not _NUMBER.match(line.text):
        return False
    left, top = line.box.low.real, line.box.low.imag
    return not any(
        0 < top - other.box.high.imag < 1.5 * letter
        and other.box.low.real < left + letter < other.box.high.real
        and re.search(r"(?:[=+,-]|\b(?:is|of|are|and))$", other.text)
        for other in lines
    )


def _is_running(line: Line, numbered: Sequence[Line]) -> bool:
    """At the edge of a page, only a part, a question or a numbered line is a problem's."""
    asks = re.search(rf"^{_PART}|\b(?:[Ff]ind|[Ww]hat)\b|=", line.text)
    return not asks and not any(in_line(line.box, other.box) for other in numbered)


def _cells(numbered: Sequence[Line], size: complex, letter: float) -> Iterator[Item]:
    """A problem reaches down to the next in its column, and across to the next column."""
    yield Item("", Box(0j, size))
    starts = [line.box.low - letter * (1 + 0.6j) for line in numbered]
    for line, start in zip(numbered, starts, strict=True):
        below = (
            z.imag
            for z in starts
            if z.imag > start.imag + letter and z.real < start.real + COLUMN * letter
        )
        bottom = min(below, default=size.imag)
        beside = (
            z.real
            for z in starts
            if z.real > start.real + COLUMN * letter and z.imag < bottom - letter
        )
        found = _NUMBER.match(line.text)
        assert found
        yield Item(
            found[1] or found[2], Box(start, complex(min(beside, default=size.real), bottom))
        )


def _holder(found: Sequence[Item], point: complex) -> Item:
    """Of the cells round a point, the one that starts nearest to it."""
    holding = [item for item in found if not item.cell.distance(point)]
    return max(holding, key=lambda item: (item.cell.low.real, item.cell.low.imag), default=found[0])


def _shapes(blots: Blots, numbered: Sequence[Line]) -> Iterator[Box]:
    """The strokes of figures: not the rules that are there to write on, and not frames."""
    _, _, stats, _ = cv2.connectedComponentsWithStats(blots.large)
    for x, y, width, height, _ in stats[1:].tolist():
        box = Box(complex(x, y), complex(x + width, y + height))
        upright_rule = width < blots.letter and height > len(blots.large) / 3
        frames = any(not box.distance(line.box.centre) for line in numbered)
        if height > 1.5 * blots.letter and not upright_rule and not frames:
            yield box


def _is_prose(line: Line, lines: Sequence[Line], shapes: Sequence[Box], letter: float) -> bool:
    gap = min((gap_between(line.box, shape) for shape in shapes), default=np.inf)
    if _SENTENCE.search(line.text) and not re.fullmatch(r"[\d.,\s]+[a-z ]+|Area ?=.*", line.text):
        return True
    beside = (
        other
        for other in lines
        if _SENTENCE.search(other.text) or _NUMBER.match(other.text) or re.match(_PART, other.text)
    )
    return gap > LABEL_REACH * letter and (
        gap > FAR_LABEL * letter
        or bool(re.match(rf"{_PART}|.*[=⊥∥]", line.text))
        or any(
            in_line(line.box, o.box) and gap_between(line.box, o.box) < HANGING * letter
            for o in beside
        )
    )


def _figure(
    page: Picture, own: Sequence[Box], others: Sequence[Box], small: Sequence[Box], letter: float
) -> Picture:
    """Its strokes and the labels that are nearer to them than to another figure's, on white."""

    def gap(box: Box, shapes: Sequence[Box]) -> float:
        return min((gap_between(box, shape) for shape in shapes), default=np.inf)

    parts = [
        *own,
        *(box for box in small if gap(box, own) < min(FAR_LABEL * letter, gap(box, others))),
    ]
    kept = np.full_like(page.rgb, 255)
    for box in parts:
        window(kept, box, round(letter / 2))[:] = window(page.rgb, box, round(letter / 2))
    corners = np.array([corner for box in parts for corner in (box.low, box.high)])
    whole = Box(*(complex(end(corners.real), end(corners.imag)) for end in (np.min, np.max)))
    return Picture(window(kept, whole, round(letter)).copy())
