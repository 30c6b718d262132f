"""Makes the paper white and the ink dark: for dark mode, tinted scans and photographs."""

import cv2
import numpy as np
from numpy.typing import NDArray

Rgb = NDArray[np.uint8]

DARK = 110  # a page with no channel brighter than this is in dark mode
EVEN = 3.0  # grey levels by which the paper of a file that was never printed may vary
SURVEY_SIDE = 300  # pixels: the size at which the light on the page is estimated
WIDEST_STROKE = 13  # pixels at that size: what is darker than its surroundings over less is ink
GRAIN = 0.9  # of the paper's brightness: all above this is paper
BLACK = 70  # ink that is nowhere darker than this is faded, and is darkened
PALE = 150  # a paper's ruling is brighter than this in some channel
RULES = 4  # lines, at least, on ruled paper
FRAME = 3  # pixels at the edge of a picture that may be a frame


def whitened(rgb: Rgb) -> Rgb:
    rim = np.concatenate([rgb[1], rgb[-2], rgb[:, 1], rgb[:, -2]])
    sample = rgb[:: len(rgb) // 100 + 1, :: rgb.shape[1] // 100 + 1].reshape(-1, 3)
    paper, usual = np.median(rim, axis=0), np.median(sample, axis=0)
    if (
        paper.max() < DARK
        and usual.max() < DARK
        and np.percentile(sample, 2) > usual.min() / 2 - 20
    ):
        rgb, rim, sample, paper = 255 - rgb, 255 - rim, 255 - sample, 255 - paper
    if (
        np.median(np.abs(sample - np.median(sample, axis=0))) > EVEN / 2
        and np.percentile(np.abs(rim - paper), 60) > EVEN
    ):
        rgb = _evenly_lit(rgb)
    elif paper.min() < 245:
        rgb = _unframed(rgb)
        paper = np.median(np.concatenate([rgb[1], rgb[-2], rgb[:, 1], rgb[:, -2]]), axis=0)
        rgb = np.asarray(cv2.transform(rgb, np.diag(255 / np.maximum(paper, 100))), np.uint8)
    darkest = int(_unframed(rgb).min())
    if BLACK < darkest < 235:
        curve = np.clip(255 - (255 - np.arange(256)) * (255 - BLACK / 2) / (255 - darkest), 0, 255)
        rgb = np.asarray(cv2.LUT(rgb, curve.astype(np.uint8)), np.uint8)
    return _unruled(_unframed(rgb))


def _unruled(rgb: Rgb) -> Rgb:
    """Without the pale lines of ruled or squared paper, which run from edge to edge."""
    for axis in (0, 1):
        along = np.moveaxis(rgb, axis, 0)
        tint = np.percentile(along[:, :: along.shape[1] // 30 + 1], 90, axis=1)
        ruled = (tint.min(axis=1) < 250) & (tint.max(axis=1) > PALE)
        if np.count_nonzero(np.diff(ruled)) >= 2 * RULES and ruled.mean() < 0.4:
            scale = np.where(ruled[:, None], 255 / np.maximum(tint - 12, PALE / 2), 1).astype("f4")
            rgb = np.minimum(rgb * np.expand_dims(scale, 1 - axis), 255).astype(np.uint8)
    return rgb


def _evenly_lit(rgb: Rgb) -> Rgb:
    """Divide by the light that falls on each place. A fill keeps its colour, but not its grey."""
    scale = min(SURVEY_SIDE / max(rgb.shape), 1)
    small = cv2.resize(rgb, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    closed = cv2.morphologyEx(small, cv2.MORPH_CLOSE, np.ones((WIDEST_STROKE,) * 2, np.uint8))
    tint = np.median(closed.reshape(-1, 3), axis=0) + 1
    light = (closed / tint).max(axis=2, keepdims=True) * tint * GRAIN
    light = cv2.resize(np.maximum(light, 1).astype(np.uint8), rgb.shape[1::-1])
    return np.asarray(cv2.divide(rgb, light, scale=255), np.uint8)


def _unframed(rgb: Rgb) -> Rgb:
    """Without a rule that runs right along an edge, as a careless crop leaves."""
    edges = [np.s_[i] for i in range(-FRAME, FRAME)] + [np.s_[:, i] for i in range(-FRAME, FRAME)]
    middle = np.median(rgb[:: len(rgb) // 30 + 1, :: rgb.shape[1] // 30 + 1], axis=(0, 1))
    ruled = [edge for edge in edges if (rgb[edge].max(axis=1) < middle.min() - 25).mean() > 0.97]
    if ruled:
        rgb = rgb.copy()
        for edge in ruled:
            rgb[edge] = middle
    return rgb
