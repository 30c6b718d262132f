"""Finds the numbered problems on a page, each with its lines of text and its figure."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from diagram import typeset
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
from diagram.typeset import Line, around
from mwp_core.errors import InputError

MAX_LINES = 1000  # on a page, labels included
# In letter heights
HANGING = 4.0  # between a problem's number and its text
COLUMN = 8.0  # numbers whose left edges are nearer than this are in one column
FAR_LABEL = 5.0  # from a figure's strokes, beyond which nothing is its label
LEADING = 1.3  # between two lines of a paragraph, at most

_NAMED = r"(?:Problem|Question|Exercise|Q) ?(\d{1,3})\b[.):]?"
_NUMBER = re.compile(rf"(?:{_NAMED}|(\d{{1,3}}) ?[).．、](?!\d))\s*")
_PART = r"\(?[A-Ea-h][.)]"
_SENTENCE = re.compile(r"[a-z]{3}.* |[A-Z][a-z]{2}|[\u4e00-\u9fff]")
_FURNITURE = re.compile(r"(?i)page \d+(?: of \d+)?|(?:total|name|date|score)\b\s*[:/_.].*|total")


@dataclass
class Item:
    """One problem, with its text in paragraphs. What comes before a page's first has no `number`.

    `letter` is the height of the page's letters.
    """

    number: str
    cell: Box
    letter: float
    paragraphs: list[list[Line]] = field(default_factory=list)
    figure: Picture | None = None


def items(leaf: Leaf) -> list[Item]:
    """In order of their numbers, after the one with no number."""
    blots, (height, width) = Blots.of(leaf.picture.rgb), leaf.picture.rgb.shape[:2]
    letter = blots.letter
    boxes = [box for box in blots.groups(WORD_GAP) if box.size.imag > letter / 2]
    lines = _lines(leaf, blots, boxes)
    numbered = [line for line in lines if _is_number(line, lines, letter)]
    numbered = [line for line in numbered if re.match(_NAMED, line.text)] or numbered
    found = list(_cells(numbered, complex(width, height), letter))
    shapes, blank = list(_shapes(blots, numbered)), leaf.picture.rgb.copy()
    prose = [line for line in lines if line in numbered or _is_prose(line, lines, shapes, letter)]
    for line in prose:
        window(blank, line.box, 3)[:] = 255
    for item in found:
        own = {
            line.box: replace(line, text=_NUMBER.sub("", line.text, 1))
            if line in numbered
            else line
            for line in prose
            if _holder(found, line.box.low + 1j * line.box.size.imag / 2) is item
            and not _FURNITURE.fullmatch(line.text)
        }
        item.paragraphs = _paragraphs([own[box] for box in in_reading_order([*own])], letter)
        if strokes := [box for box in shapes if _holder(found, box.centre) is item]:
            others = [box for box in shapes if box not in strokes]
            item.figure = _figure(Picture(blank), strokes, others, boxes, letter)
    return sorted(found, key=lambda item: int(item.number or -1))


def _lines(leaf: Leaf, blots: Blots, boxes: Sequence[Box]) -> list[Line]:
    """A PDF's own text is exact. Where there is ink beside it, such as a drawn root, it is read."""
    typed, rest = typeset.lines(leaf.glyphs), blots.small.copy()
    if len(boxes) + len(typed) > MAX_LINES:
        raise InputError("the page holds too much to be read as a worksheet")
    for glyph in (glyph for glyph in leaf.glyphs if glyph.text.isprintable()):
        window(rest, glyph.box, 2)[:] = 0
    seen = []
    for box in boxes:
        if window(rest, box, 0).any(axis=1).sum() > blots.letter / 2:
            text, sure = read_line(leaf.picture.rgb, box)
            seen.append(Line(box, in_latex(text).replace("▁", "_"), sure))
    return seen + [t for t in typed if all(other.box.distance(t.box.centre) for other in seen)]


def _under(line: Line, other: Line, letter: float) -> bool:
    """Whether it is the next line of the other's paragraph."""
    drop, indent = line.box.low.imag - other.box.high.imag, (line.box.low - other.box.low).real
    return -letter / 2 < drop < LEADING * letter and abs(indent) < HANGING * letter


def _is_number(line: Line, lines: Sequence[Line], letter: float) -> bool:
    """It starts with one, and does not go on from the line above, as in "AB =" over "12. Find"."""
    return bool(_NUMBER.match(line.text)) and not any(
        _under(line, other, letter) and re.search(r"(?:[=+,]|\b(?:is|of|are|and))$", other.text)
        for other in lines
        if _SENTENCE.search(other.text)
    )


def _cells(numbered: Sequence[Line], size: complex, letter: float) -> Iterator[Item]:
    """A problem reaches down to the next in its column, and across to the next column."""
    yield Item("", Box(0j, size), letter)
    starts = [line.box.low - letter * (1 + 0.6j) for line in numbered]
    numbers = [int(re.findall(r"\d+", line.text)[0]) for line in numbered]
    for number, start in zip(numbers, starts, strict=True):
        left, right = start.real - COLUMN * letter, start.real + COLUMN * letter
        below = (
            z.imag
            for later, z in zip(numbers, starts, strict=True)
            if z.imag > start.imag + letter and z.real < right and (z.real > left or later > number)
        )
        bottom = min(below, default=size.imag)
        beside = (z.real for z in starts if z.real > right and z.imag < bottom - letter)
        corner = complex(min(beside, default=size.real), bottom)
        yield Item(str(number), Box(start, corner), letter)


def _holder(found: Sequence[Item], point: complex) -> Item:
    """Of the cells round a point, the one that starts nearest to it."""
    holding = [item for item in found if not item.cell.distance(point)]
    return max(holding, key=lambda item: (item.cell.low.real, item.cell.low.imag), default=found[0])


def _paragraphs(lines: Sequence[Line], letter: float) -> list[list[Line]]:
    found: list[list[Line]] = []
    for line in lines:
        for paragraph in found:
            last = paragraph[-1].box
            beside = in_line(line.box, last) and gap_between(line.box, last) < HANGING * letter
            if beside or any(_under(line, other, letter) for other in paragraph):
                paragraph.append(line)
                break
        else:
            found.append([line])
    return found


def _shapes(blots: Blots, numbered: Sequence[Line]) -> Iterator[Box]:
    """The strokes of figures: not rules, frames, or the paper's edge."""
    _, _, stats, _ = cv2.connectedComponentsWithStats(blots.large)
    for x, y, width, height, _ in stats[1:].tolist():
        box = Box(complex(x, y), complex(x + width, y + height))
        rule = height < 1.5 * blots.letter or height > 12 * width
        if not rule and all(box.distance(line.box.centre) for line in numbered):
            yield box


def _is_prose(line: Line, lines: Sequence[Line], shapes: Sequence[Box], letter: float) -> bool:
    """A scrap that stands alone, such as a mark or a page's number, is not."""
    if _SENTENCE.search(line.text) and not re.fullmatch(r"[\d.,\s]+[a-z ]+|Area ?=.*", line.text):
        return True
    gap = min((gap_between(line.box, shape) for shape in shapes), default=np.inf) / letter
    sentences = [other for other in lines if _SENTENCE.search(other.text)]
    if any(_under(line, other, letter) for other in sentences):
        return gap > LABEL_REACH or bool(re.search(r"\w\.$|\?", line.text))
    starts = (o for o in lines if o is not line and re.match(rf"{_NUMBER.pattern}|{_PART}", o.text))
    return gap > LABEL_REACH and (
        bool(re.match(rf"{_PART}|.*[=⊥∥].*\w|.*\w.*[=⊥∥]", line.text))
        or any(
            in_line(line.box, other.box) and gap_between(line.box, other.box) < HANGING * letter
            for other in (*sentences, *starts)
        )
    )


def _figure(
    page: Picture, own: Sequence[Box], others: Sequence[Box], small: Sequence[Box], letter: float
) -> Picture:
    """Its strokes and the labels that are nearer to them than to another figure's, on white."""

    def gap(box: Box, shapes: Sequence[Box]) -> float:
        return min((gap_between(box, shape) for shape in shapes), default=np.inf)

    labels = (box for box in small if gap(box, own) < min(FAR_LABEL * letter, gap(box, others)))
    parts, kept = [*own, *labels], np.full_like(page.rgb, 255)
    for box in parts:
        window(kept, box, round(letter / 2))[:] = window(page.rgb, box, round(letter / 2))
    return Picture(window(kept, around(parts), round(letter)).copy())
