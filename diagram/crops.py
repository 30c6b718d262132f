"""Cuts a label out of the picture: all of its letters, and as little else as can be managed."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from diagram.figure import Box

BLACK = 110  # lettering with no channel brighter than this is black
SLACK = 0.06  # of the box's height, left round the letters
CUT_LETTER = 0.3  # share of a blot inside the box, above which the rest of it belongs too
LARGEST_LETTER = 1.25  # of the box's height


def crop_label(rgb: NDArray[np.uint8], box: Box, others: Sequence[Box]) -> NDArray[np.uint8]:
    """The detector's box may cut through a bracket or a fraction, so it grows to whole letters."""
    height = box.size.imag
    low, high = _window(rgb, box, 0.8 * height)
    around = rgb[low[1] : high[1], low[0] : high[0]]
    (left, top), (right, bottom) = (corner - low for corner in _window(rgb, box, 0))
    lightest = around.max(axis=2)
    # In its brightest channel a coloured line all but vanishes, while black lettering stays.
    black = (lightest[top:bottom, left:right] < BLACK).mean() > 0.03
    grey = lightest if black else around.min(axis=2)
    inner = grey[top:bottom, left:right]
    dark = grey < (float(inner.min()) + float(np.sort(inner, axis=None)[inner.size * 3 // 4])) / 2
    count, blots, stats, middles = cv2.connectedComponentsWithStats(dark.astype(np.uint8))
    inside = np.bincount(blots[top:bottom, left:right].ravel(), minlength=count)
    for (x, y, wide, tall, area), within, middle in list(zip(stats, inside, middles, strict=True))[
        1:
    ]:
        letter = tall < LARGEST_LETTER * height and wide < 2 * height
        taken = any(not other.distance(complex(*(middle + low))) for other in others)
        # A root's sign is taller than its number, and the box often has only its tail.
        whole = x and y and x + wide < grey.shape[1] and y + tall < grey.shape[0]
        shaped = 0.7 * height < tall < 1.7 * height and (x < left or wide > 0.6 * box.size.real)
        root = whole and shaped and within > 0.1 * area
        if not taken and (root or (letter and within > CUT_LETTER * area)):
            margin = round(SLACK * height) + 1
            left, top = min(left, x - margin), min(top, y - margin)
            right, bottom = max(right, x + wide + margin), max(bottom, y + tall + margin)
    return np.asarray(grey[max(top, 0) : bottom, max(left, 0) : right, None], np.uint8)


def crop_slanted(rgb: NDArray[np.uint8], box: Box, slant: float) -> NDArray[np.uint8] | None:
    """The letters in a box, if any, turned upright from a line of `slant` degrees."""
    low, high = _window(rgb, box, 0.4 * abs(box.size))
    grey = rgb[low[1] : high[1], low[0] : high[0]].min(axis=2)
    paper = int(np.median(grey))
    _, blots, stats, middles = cv2.connectedComponentsWithStats(
        (grey < (int(grey.min()) + paper) / 2).view(np.uint8)
    )
    inside = [not box.distance(complex(*(middle + low))) for middle in middles]
    letters = (inside & (stats[:, 2:4].max(axis=1) < 1.1 * max(box.size.real, box.size.imag)))[
        blots
    ] & (blots > 0)
    ink = np.where(
        cv2.dilate(letters.view(np.uint8), np.ones((3, 3))), paper - np.minimum(grey, paper), 0
    )
    turned = np.asarray(
        Image.fromarray(ink.astype(np.uint8)).rotate(slant, Image.Resampling.BICUBIC, True)
    )
    x, y, width, height = cv2.boundingRect((turned > turned.max() / 3).view(np.uint8))
    if min(width, height) < 3:
        return None
    return np.asarray(
        255 - np.pad(turned[y : y + height, x : x + width], height // 8 + 1)[..., None], np.uint8
    )


def _window(
    rgb: NDArray[np.uint8], box: Box, margin: float
) -> tuple[NDArray[np.int_], NDArray[np.int_]]:
    """A box's corners as (x, y) indices, at least two pixels apart and within the picture."""
    size = np.array(rgb.shape[1::-1])
    low = np.clip(np.round([box.low.real - margin, box.low.imag - margin]), 0, size - 2)
    high = np.clip(np.round([box.high.real + margin, box.high.imag + margin]) + 1, low + 2, size)
    return low.astype(int), high.astype(int)
