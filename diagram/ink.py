"""Sorts a picture's ink into straight strokes, circular strokes, points, text and marks."""

from dataclasses import dataclass
from statistics import median

import cv2
import numpy as np
from numpy.typing import NDArray

from diagram import networks
from diagram.figure import Box
from diagram.networks import CHANNELS, KINDS, STRIDE

Mask = NDArray[np.float32]

PADDING = 8  # pixels of paper round the detector's input
LONGEST_INPUT = 768  # pixels
FAINTEST = 0.2  # the least peak that is reported as a symbol
LETTER_RANGE = (13, 27)  # pixels: text boxes outside this are better seen at another scale
BEST_LETTER = 19  # pixels
OUTSHONE = 0.85  # of a rival symbol's score
SAME_SYMBOL = 0.55  # overlap over the smaller box


@dataclass(frozen=True)
class Symbol:
    """`roles` are a text's chances in the order of ROLES; `tail` is where an arrow comes from."""

    kind: str
    score: float
    box: Box
    roles: tuple[float, ...]
    count: int
    tail: complex


@dataclass(frozen=True)
class Ink:
    """Symbols are in the picture's pixels. Mask cell (x, y) is at `origin + cell * (x + yj)`."""

    symbols: tuple[Symbol, ...]
    straight: Mask
    circular: Mask
    origin: complex
    cell: float
    rgb: NDArray[np.uint8]

    def thickness(self, point: complex) -> float:
        """The radius of the largest disc of ink at a point."""
        reach, x, y = round(3 * self.cell) + 3, round(point.real), round(point.imag)
        patch = self.rgb[
            max(y - reach, 0) : max(y + reach, 0), max(x - reach, 0) : max(x + reach, 0)
        ]
        if not patch.size:
            return 0.0
        grey = cv2.resize(patch.mean(axis=2), None, fx=2, fy=2)
        dark = grey < (grey.min() + np.sort(grey, axis=None)[grey.size * 4 // 5]) / 2
        return float(cv2.distanceTransform(dark.astype(np.uint8), cv2.DIST_L2, 3).max()) / 2

    def of_kind(self, *kinds: str, score: float = 0) -> list[Symbol]:
        return [s for s in self.symbols if s.kind in kinds and s.score >= score]

    @property
    def letter(self) -> float:
        """The height of a line of text, which most distances are judged by."""
        heights = [symbol.box.size.imag for symbol in self.of_kind("text", score=0.35)]
        return max(median(heights), 4) if heights else BEST_LETTER * self.cell / 2


def sort_ink(rgb: NDArray[np.uint8]) -> Ink:
    """Look once, and again at another scale if the lettering is too small or too large."""
    longest = LONGEST_INPUT / max(rgb.shape)
    scale = min(networks.WORKING_SIZE / (rgb.shape[0] * rgb.shape[1]) ** 0.5, longest)
    ink = _look(rgb, scale)
    if LETTER_RANGE[0] < ink.letter * scale < LETTER_RANGE[1]:
        return ink
    return _look(rgb, min(max(BEST_LETTER / ink.letter, 0.75 * scale), 1.8 * scale, longest))


def _look(rgb: NDArray[np.uint8], scale: float) -> Ink:
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
    small = np.asarray(cv2.resize(rgb, None, fx=scale, fy=scale, interpolation=method), np.uint8)
    bottom, right = (PADDING + -(side + 2 * PADDING) % 32 for side in small.shape[:2])
    page = np.pad(small, ((PADDING, bottom), (PADDING, right), (0, 0)), constant_values=255)
    output = networks.run("detector", np.ascontiguousarray(networks.detector_input(page[None])))[0]

    def in_picture(point: complex) -> complex:
        return (point + (0.5 - PADDING) * (1 + 1j)) / scale - 0.5 - 0.5j

    heat = _sigmoid(output[CHANNELS["heat"]])
    symbols: list[Symbol] = []
    for kind, scores in zip(KINDS, heat, strict=True):
        peaks = (scores > FAINTEST) & (scores == cv2.dilate(scores, np.ones((3, 3), np.uint8)))
        found: list[Symbol] = []
        for row, column in sorted(
            np.argwhere(peaks).tolist(), key=lambda at: -scores[at[0], at[1]]
        ):
            cell = {name: output[part, row, column] for name, part in CHANNELS.items()}
            here = complex(column + 0.5, row + 0.5) * STRIDE - 0.5 - 0.5j
            left, top, across, down = (np.maximum(cell["box"], 0.1) * networks.BOX_UNIT).tolist()
            low, high = here - complex(left, top), here + complex(across, down)
            if kind == "point":
                low = high = here + complex(*cell["offset"]) * STRIDE
            chances = np.exp(cell["role"] - cell["role"].max())
            symbol = Symbol(
                kind,
                float(scores[row, column]),
                Box(in_picture(low), in_picture(high)),
                tuple((chances / chances.sum()).tolist()),
                int(cell["count"].argmax()) + 1,
                in_picture(here + complex(*cell["tail"]) * networks.TAIL_UNIT),
            )
            if kind == "point" or not any(_same(symbol.box, other.box) for other in found):
                found.append(symbol)
        symbols += found
    symbols = [s for s in symbols if not any(_outshone(s, other) for other in symbols)]
    _, height, width = output.shape
    masks = _sigmoid(output[CHANNELS["ink"]]).reshape(2, 2, 2, height, width)
    straight, circular = masks.transpose(0, 3, 1, 4, 2).reshape(2, 2 * height, 2 * width)
    return Ink(tuple(symbols), straight, circular, in_picture(0.5 + 0.5j), 2 / scale, rgb)


def _sigmoid(scores: Mask) -> Mask:
    return np.asarray(1 / (1 + np.exp(-np.clip(scores, -30, 30))), np.float32)


def _outshone(symbol: Symbol, other: Symbol) -> bool:
    """Whether a surer symbol of another kind is the same ink, as an arrowhead may be."""
    if symbol.kind == other.kind or symbol.score > OUTSHONE * other.score or symbol.kind == "point":
        return False
    apart = abs(symbol.box.low - other.box.low) + abs(symbol.box.high - other.box.high)
    return apart < 0.6 * max(abs(symbol.box.size), abs(other.box.size))


def _same(one: Box, other: Box) -> bool:
    width = min(one.high.real, other.high.real) - max(one.low.real, other.low.real)
    height = min(one.high.imag, other.high.imag) - max(one.low.imag, other.low.imag)
    smaller = min(box.size.real * box.size.imag for box in (one, other))
    return min(width, height) > 0 and width * height > SAME_SYMBOL * smaller
