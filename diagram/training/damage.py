"""What printing, scanning and saving do to a picture."""

import cv2
import numpy as np
from numpy.typing import NDArray

Rgb = NDArray[np.uint8]


def damage(rng: np.random.Generator, picture: Rgb) -> Rgb:
    """Blur, compress and speckle a picture, each now and then."""
    out: cv2.typing.MatLike = picture
    if rng.random() < 0.25:
        out = cv2.GaussianBlur(out, (0, 0), rng.uniform(0.4, 0.9))
    if rng.random() < 0.12:
        noise = rng.standard_normal((*out.shape[:2], 1), np.float32) * rng.uniform(2, 9)
        out = np.clip(out * rng.uniform(0.8, 1) + noise, 0, 255).astype(np.uint8)
    out = np.asarray(out, np.uint8)
    return compressed(out, int(rng.integers(30, 90))) if rng.random() < 0.2 else out


def compressed(picture: Rgb, quality: int) -> Rgb:
    _, saved = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])
    return np.asarray(cv2.imdecode(saved, cv2.IMREAD_COLOR), np.uint8)


def resized(picture: Rgb, scale: float) -> Rgb:
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(picture, None, fx=scale, fy=scale, interpolation=method), np.uint8)


def coarse(rng: np.random.Generator, picture: Rgb, scale: float) -> Rgb:
    """As small as an exam paper's thumbnails, whose strokes are a pixel wide and often jagged."""
    small = resized(picture, scale)
    if rng.random() < 0.3:
        small = np.asarray(
            cv2.resize(picture, small.shape[1::-1], interpolation=cv2.INTER_LINEAR), np.uint8
        )
    curve = 255 - np.clip((255 - np.arange(256) - rng.uniform(0, 40)) * rng.uniform(1, 2.2), 0, 255)
    return (
        damage(rng, curve.astype(np.uint8)[small])
        if rng.random() < 0.4
        else curve.astype(np.uint8)[small]
    )


def tilted(picture: Rgb, degrees: float) -> Rgb:
    page = np.pad(picture, ((max(picture.shape) // 12,),) * 2 + ((0,),), constant_values=255)
    turn = cv2.getRotationMatrix2D((page.shape[1] / 2, page.shape[0] / 2), degrees, 1)
    turned = cv2.warpAffine(page, turn, page.shape[1::-1], None, cv2.INTER_CUBIC, 0, (255,) * 3)
    return np.asarray(turned, np.uint8)


def photographed(rng: np.random.Generator, picture: Rgb) -> Rgb:
    """On tinted paper, a little askew, in uneven light and under the edge of a shadow."""
    page = tilted(resized(picture, 1000 / max(picture.shape)), rng.uniform(-4, 4))
    height, width = page.shape[:2]
    corners = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32)
    moved = (corners + rng.uniform(-0.03, 0.03, (4, 2)) * (width, height)).astype(np.float32)
    view = cv2.getPerspectiveTransform(corners, moved)
    seen = cv2.warpPerspective(page, view, (width, height), borderValue=(255,) * 3)
    y, x = np.mgrid[-1 : 1 : height * 1j, -1 : 1 : width * 1j].astype(np.float32)
    turn = np.float32(rng.uniform(0, 2 * np.pi))
    beyond = (x * np.cos(turn) + y * np.sin(turn) - rng.uniform(-0.5, 0.5)) / rng.uniform(0.03, 0.2)
    light = 0.85 + 0.08 * (x * rng.uniform(-1, 1) + y * rng.uniform(-1, 1)) - 0.05 * (x**2 + y**2)
    light *= 1 - rng.uniform(0.2, 0.45) * (1 + np.tanh(beyond)) / 2
    printed = 30 + cv2.GaussianBlur(seen, (0, 0), rng.uniform(0.8, 1.6)) * np.float32(225 / 255)
    lit = (
        printed * light[..., None] * np.array([1, rng.uniform(0.94, 1), rng.uniform(0.82, 1)], "f")
    )
    noisy = lit + rng.standard_normal(lit.shape, np.float32) * 4
    return compressed(np.clip(noisy, 0, 255).astype(np.uint8), 80)
