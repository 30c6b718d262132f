"""What printing, scanning and saving do to a picture."""

import cv2
import numpy as np
from numpy.typing import NDArray


def damage(rng: np.random.Generator, picture: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Blur, compress and speckle an RGB picture, each now and then."""
    out: cv2.typing.MatLike = picture
    if rng.random() < 0.25:
        out = cv2.GaussianBlur(out, (0, 0), rng.uniform(0.4, 0.9))
    if rng.random() < 0.12:
        noise = rng.standard_normal((*out.shape[:2], 1), np.float32) * rng.uniform(2, 9)
        out = np.clip(out * rng.uniform(0.8, 1) + noise, 0, 255).astype(np.uint8)
    if rng.random() < 0.2:
        _, saved = cv2.imencode(".jpg", out, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(30, 90))])
        return np.asarray(cv2.imdecode(saved, cv2.IMREAD_COLOR), np.uint8)
    return np.asarray(out, np.uint8)
