"""Joins text boxes that are parts of one label."""

from dataclasses import replace
from itertools import combinations

import cv2
import numpy as np

from diagram.figure import Box
from diagram.ink import Ink, Symbol

OVERLAP = 0.25  # of the smaller box: two labels do not share this much
SURE = 0.2  # the detector's score, below which a box is not joined to another


def joined(ink: Ink) -> Ink:
    """A line through a label splits it in two, and so does a wide fraction's bar."""
    texts = [s for s in ink.of_kind("text", score=SURE) if s.roles[0] < 0.5]
    for one, other in combinations(texts, 2):
        if _overlap(one.box, other.box) or _over_a_bar(ink, one.box, other.box):
            rest = (symbol for symbol in ink.symbols if symbol not in (one, other))
            return joined(replace(ink, symbols=(*rest, _union(one, other))))
    return ink


def _union(one: Symbol, other: Symbol) -> Symbol:
    corners = np.array([one.box.low, one.box.high, other.box.low, other.box.high])
    low, high = (complex(end(corners.real), end(corners.imag)) for end in (np.min, np.max))
    larger = max(one, other, key=lambda symbol: abs(symbol.box.size))
    return replace(larger, box=Box(low, high))


def _shared(one: Box, other: Box) -> complex:
    width = min(one.high.real, other.high.real) - max(one.low.real, other.low.real)
    return complex(width, min(one.high.imag, other.high.imag) - max(one.low.imag, other.low.imag))


def _overlap(one: Box, other: Box) -> bool:
    both, smaller = _shared(one, other), min(b.size.real * b.size.imag for b in (one, other))
    return both.real > 0 and both.real * both.imag > OVERLAP * smaller


def _over_a_bar(ink: Ink, one: Box, other: Box) -> bool:
    """Whether a short level stroke, which touches nothing else, lies between them."""
    top, bottom = sorted((one, other), key=lambda box: box.centre.imag)
    both, height = _shared(one, other), min(one.size.imag, other.size.imag)
    if both.real < 0.7 * min(one.size.real, other.size.real) or abs(both.imag) > 0.6 * height:
        return False
    wide = max(one, other, key=lambda box: box.size.real)
    left, right = max(int(wide.low.real - height), 0), int(wide.high.real + height)
    strip = ink.rgb[max(int(top.centre.imag), 0) : int(bottom.centre.imag) + 1, left:right]
    if not strip.size:
        return False
    stats = cv2.connectedComponentsWithStats((strip.min(axis=2) < 160).view(np.uint8))[2]
    return any(
        x > 0 and x + width < strip.shape[1] and width > 0.7 * wide.size.real and tall < height / 5
        for x, _, width, tall, _ in stats[1:]
    )
