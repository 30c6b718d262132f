"""Sorts the ink with no network, by the sizes of its blots. It finds no marks."""

import cv2
import numpy as np
from numpy.typing import NDArray

from diagram import networks
from diagram.blots import Blots
from diagram.figure import Box
from diagram.ink import Ink, Symbol

WORD_GAP = 0.55  # letter heights
LONG = 26  # cells: no arc of a figure's circle is straight for this long
_ANY_ROLE = (0.3, 0.3, 0.25, 0.1, 0.03, 0.01, 0.01)  # in the order of `networks.ROLES`


def sort_by_size(rgb: NDArray[np.uint8]) -> Ink:
    blots = Blots.of(rgb)
    margin = 0.15 * blots.letter * (1 + 1j)
    symbols = tuple(
        Symbol("text", 1.0, Box(box.low - margin, box.high + margin), _ANY_ROLE, 1, 0j)
        for box in blots.groups(WORD_GAP)
        if box.size.imag > blots.letter / 2
    )
    cell = 2 * (rgb.shape[0] * rgb.shape[1]) ** 0.5 / networks.WORKING_SIZE
    depth = cv2.distanceTransform(blots.large, cv2.DIST_L2, 3)
    edges = blots.large * (depth < 2 * cell)  # of a fill, only its outline is a stroke
    cover = cv2.resize(
        edges.astype(np.float32), None, fx=1 / cell, fy=1 / cell, interpolation=cv2.INTER_AREA
    )
    peak = np.maximum(cv2.dilate(cover, np.ones((3, 3), np.uint8)), 0.15)
    strokes = np.asarray((cover / peak) ** 2, np.float32)
    curved = strokes.copy()
    found = cv2.HoughLinesP((strokes > 0.4).view(np.uint8), 1, np.pi / 360, LONG, None, LONG, 1)
    for x, y, u, v in [] if found is None else found.reshape(-1, 4).tolist():
        cv2.line(curved, (int(x), int(y)), (int(u), int(v)), 0, 2)
    return Ink(symbols, strokes, curved, (cell - 1) / 2 * (1 + 1j), cell, rgb)
