"""Connected blots of ink, and the words and lines that they make up."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from diagram.figure import Box

INK = 150  # a pixel with a channel darker than this
LARGEST_LETTER = 2.6  # of the usual height of a letter


@dataclass(frozen=True)
class Blots:
    """The ink, split into what is of a letter's size and what is larger."""

    small: NDArray[np.uint8]
    large: NDArray[np.uint8]
    letter: float

    @staticmethod
    def of(rgb: NDArray[np.uint8]) -> "Blots":
        ink = cv2.bitwise_not(cv2.inRange(rgb, np.full(3, INK), np.full(3, 255)))
        _, labels, stats, _ = cv2.connectedComponentsWithStats(ink)
        widths, heights = stats[1:, 2], stats[1:, 3]
        likely = heights[
            (heights > 4) & (heights < 0.2 * max(rgb.shape)) & (widths < 2.5 * heights)
        ]
        letter = float(np.percentile(likely, 70)) if len(likely) else max(rgb.shape) / 20
        large = (heights > LARGEST_LETTER * letter) | (widths > 3 * LARGEST_LETTER * letter)
        kinds = np.append(0, 1 + large).astype(np.uint8).take(np.asarray(labels, np.int32))
        return Blots((kinds == 1).view(np.uint8), (kinds == 2).view(np.uint8), letter)

    def groups(self, gap: float) -> list[Box]:
        """The boxes of small blots that stand side by side, less than `gap` letters apart."""
        reach = max(round(0.3 * self.letter), 1), max(round(gap * self.letter), 1)
        count, labels = cv2.connectedComponents(cv2.dilate(self.small, np.ones(reach, np.uint8)))
        y, x = np.nonzero(self.small)
        owners = np.asarray(labels[y, x], np.intp)
        low, high = np.full((count, 2), np.inf), np.zeros((count, 2))
        np.minimum.at(low, owners, np.c_[x, y])
        np.maximum.at(high, owners, np.c_[x, y])
        return [Box(complex(*a), complex(*b)) for a, b in zip(low[1:], high[1:], strict=True)]
