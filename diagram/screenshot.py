"""Splits a picture that holds a question as well into the question's text and the figure."""

import re
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import NDArray

from diagram import networks
from diagram.blots import Blots
from diagram.figure import Box
from diagram.picture import Picture
from diagram.text import in_latex
from mwp_core.errors import InputError

WORD_GAP = 1.1  # letter heights between the words of one line
LABEL_REACH = 1.6  # letter heights from the figure's strokes within which text may be a label
MAX_LINES = 80
LONGEST_LINE = 150  # letter heights
SURE = 0.6  # the least chance of a digit, a sign or a capital that is taken as read
_CHOICE = r"\(?[A-Ea-e][.)]"


def separate(page: Picture) -> tuple[Picture, str]:
    """The page with its sentences rubbed out, and those sentences."""
    blots = Blots.of(page.rgb)
    boxes = [box for box in blots.groups(WORD_GAP) if box.size.imag > blots.letter / 2]
    if len(boxes) > MAX_LINES:
        raise InputError(
            "the picture holds too much text to be one problem; crop it to the problem"
        )
    x, y, width, height = cv2.boundingRect(blots.large)
    figure = Box(complex(x, y), complex(x + width, y + height))
    read = {box: read_line(page.rgb, box) for box in boxes}
    apart = {box for box in boxes if gap_between(box, figure) > LABEL_REACH * blots.letter}
    prose = [
        box
        for box in boxes
        if re.search(r"[a-z]{3}.* |[A-Z][a-z]{2}", read[box][0]) and gap_between(box, figure)
    ]
    prose += [box for box in apart if re.match(rf"{_CHOICE} ?\S|.*[=⊥∥]", read[box][0])]
    prose += [box for box in apart if any(in_line(box, other) for other in prose)]
    rgb, lines = page.rgb.copy(), []
    for box in in_reading_order(list(dict.fromkeys(prose))):
        text, sure = read[box]
        if not sure:
            raise InputError(
                f"the question in the picture is not clear at “{text}”; type it instead"
            )
        lines.append(text)
        window(rgb, box, 3)[:] = 255
    return replace(page, rgb=rgb), in_latex(" ".join(lines)).replace("▁", "_")


def gap_between(one: Box, other: Box) -> float:
    return Box(other.low - one.size / 2, other.high + one.size / 2).distance(one.centre)


def in_line(one: Box, other: Box) -> bool:
    return abs((one.centre - other.centre).imag) < other.size.imag / 2


def in_reading_order(boxes: Sequence[Box]) -> list[Box]:
    rows: list[list[Box]] = []
    for box in sorted(boxes, key=lambda box: box.centre.imag):
        if rows and in_line(box, rows[-1][0]):
            rows[-1].append(box)
        else:
            rows.append([box])
    return [box for row in rows for box in sorted(row, key=lambda box: box.low.real)]


def window(rgb: NDArray[np.uint8], box: Box, margin: int) -> NDArray[np.uint8]:
    left, top = (max(int(edge) - margin, 0) for edge in (box.low.real, box.low.imag))
    return rgb[top : int(box.high.imag) + margin + 1, left : int(box.high.real) + margin + 1]


def read_line(rgb: NDArray[np.uint8], box: Box) -> tuple[str, bool]:
    """A line's text, and whether all in it that is not part of a word is sure."""
    crop = window(rgb, box, max(round(box.size.imag / 11), 1))
    scores = networks.run(
        "scribe", networks.stack_lines([networks.reader_input(crop, LONGEST_LINE)])
    )[0]
    chances = np.exp(scores - np.logaddexp.reduce(scores, axis=1, keepdims=True))
    best = chances.argmax(axis=1)
    runs = np.split(np.arange(len(best)), np.flatnonzero(np.diff(best)) + 1)
    letters = [(best[run[0]], chances[run].max(axis=0)) for run in runs if best[run[0]]]
    text = "".join(networks.PROSE[index] for index, _ in letters)
    text = re.sub(r"\bl(?=[nfst] )", "I", text)  # the two are one shape in many fonts
    words = [
        found.span() for found in re.finditer(r"[A-Za-z][a-z]{2,}|\bI[nfst] |[ ,]|\.(?!\d)", text)
    ]
    sure = all(
        peak[index] > SURE * peak[1:].sum() or any(start <= place < end for start, end in words)
        for place, (index, peak) in enumerate(letters)
    )
    return text.strip(), sure
