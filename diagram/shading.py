"""Which parts of the picture are filled, and with what colour."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

TINT = 20  # levels below white, in any channel, at which paper counts as filled
GREY_SATURATION = 20  # of 255
SAMPLES = 24  # a face is sampled on a grid this many points across
# Where each colour ends on OpenCV's hue circle, which runs to 180.
_HUES = ((8, "Red"), (35, "Yellow"), (85, "Green"), (125, "Blue"), (158, "Purple"), (181, "Red"))


@dataclass(frozen=True, eq=False)
class Shading:
    """The fills of a picture, looked up only when a question asks about a region."""

    rgb: NDArray[np.uint8]

    @cached_property
    def _fills(self) -> NDArray[np.uint8]:
        """The picture with its strokes and lettering wiped out."""
        reach = 2 * (max(self.rgb.shape) // 90) + 3
        kernel = np.ones((reach, reach), np.uint8)
        return np.asarray(cv2.morphologyEx(self.rgb, cv2.MORPH_CLOSE, kernel), np.uint8)

    def colour_in(self, face: Any) -> str | None:
        """The commonest fill in a shapely polygon; None for bare paper."""
        import shapely

        left, top, right, bottom = face.bounds
        x, y = np.meshgrid(np.linspace(left, right, SAMPLES), np.linspace(top, bottom, SAMPLES))
        inside = shapely.contains_xy(face, x, y)
        if not inside.any():
            return None
        rows = np.clip(y[inside].round(), 0, self.rgb.shape[0] - 1).astype(int)
        columns = np.clip(x[inside].round(), 0, self.rgb.shape[1] - 1).astype(int)
        pixels = self._fills[rows, columns]
        names = [
            None if darkest > 255 - TINT
            else "Grey" if saturation < GREY_SATURATION
            else next(name for end, name in _HUES if hue < end)
            for darkest, (hue, saturation, _) in zip(
                pixels.min(axis=1), cv2.cvtColor(pixels[None], cv2.COLOR_RGB2HSV)[0], strict=True
            )
        ]  # fmt: skip
        return Counter(names).most_common(1)[0][0]
