"""Segments and circles from the stroke masks.

As in G-ALIGNER, Hough transforms propose far too many, and those are kept that cover the most ink
not yet covered. Each is then fitted to the ink under it, to a fraction of a pixel. Distances here
are in mask cells; the detector's scale makes a stroke about one cell wide.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from diagram import plane
from diagram.ink import Ink, Mask

Cells = NDArray[np.complexfloating]

INKED = 0.35  # mask value above which a cell is part of a stroke
BAND = 1.3  # a primitive covers the cells this near it
MAX_GAP = 3.0  # along one segment
SHORTEST = 5.0  # segment, or run of fresh ink that justifies one
SUPPORT = 0.85  # share of a proposed segment that must lie on ink
SMALLEST_RADIUS = 5.0
SHORTEST_ARC = 16.0
CIRCLE_VOTES = 250  # triples of cells in one round of the randomised Hough transform
WHOLE_CIRCLE = 325  # degrees of ink beyond which the gaps are put down to labels and crossings
ARC_GAP = 30  # degrees
MAX_SQUASH = 0.09  # of the radius
MAX_PRIMITIVES = 80


@dataclass(frozen=True)
class Round:
    """A circle. `arcs` gives the drawn parts as (start, sweep) in degrees, unless it is whole."""

    centre: complex
    radius: float
    arcs: tuple[tuple[float, float], ...]
    squash: complex = 0j  # a picture that was stretched has an ellipse: see `beyond`

    def beyond(self, points: Any) -> Any:
        """How far outside it each point is."""
        offsets = points - self.centre
        bulge = (self.squash.conjugate() * np.exp(2j * np.angle(offsets))).real
        return np.abs(offsets) - self.radius * (1 + bulge)


def _cells(mask: Mask) -> tuple[Cells, Mask]:
    rows, columns = np.nonzero(mask > INKED)
    return columns + 1j * rows, mask[rows, columns]


def _under(mask: Mask, where: Cells) -> Mask:
    x, y = where.real.astype(np.float32), where.imag.astype(np.float32)
    return np.asarray(
        cv2.remap(mask, np.atleast_2d(x), np.atleast_2d(y), cv2.INTER_LINEAR), np.float32
    )


def find_segments(ink: Ink, rounds: Sequence[Round]) -> list[tuple[complex, complex]]:
    """The straight strokes, each from end to end. Dashes are already joined in the mask.

    A flat arc can look straight and a tangent round, so a segment may run over a circle's ink,
    though that ink never justifies one.
    """
    cells, weights = _cells(ink.straight)
    if not len(cells):
        return []
    fresh, chosen = np.ones(len(cells), bool), []
    for circle in rounds:
        offsets = ink.origin + cells * ink.cell - circle.centre
        drawn = np.full(len(cells), not circle.arcs)
        for start, sweep in circle.arcs:
            drawn |= (np.angle(offsets, deg=True) - start) % 360 < sweep
        fresh &= ~drawn | (np.abs(circle.beyond(offsets + circle.centre)) > BAND * ink.cell)
    stroked = np.maximum(ink.straight, ink.circular)
    for a, b in _proposals(ink, stroked):
        if _gain(cells[fresh], a, b) < max(SHORTEST, 0.2 * abs(b - a)):
            continue
        for _ in range(2):
            a, b = _extended(ink.straight, *_fitted(cells, weights, a, b))
        if _gain(cells[fresh], a, b) >= max(SHORTEST, 0.2 * abs(b - a)):
            chosen.append((a, b))
            fresh &= ~_near(cells, a, b, 1.5 * BAND)
            if len(chosen) == MAX_PRIMITIVES:
                break
    return [(ink.origin + a * ink.cell, ink.origin + b * ink.cell) for a, b in chosen]


def _proposals(ink: Ink, stroked: Mask) -> list[tuple[complex, complex]]:
    """Hough segments and joins of the detected points that lie on ink, the most ink first."""
    binary = (ink.straight > 0.5).astype(np.uint8)
    hough = cv2.HoughLinesP(binary, 1, np.pi / 180, 6, minLineLength=SHORTEST, maxLineGap=2)
    ends = [] if hough is None else hough.reshape(-1, 4).astype(float).view(complex).tolist()
    points = [(s.box.low - ink.origin) / ink.cell for s in ink.of_kind("point")[:MAX_PRIMITIVES]]
    pairs = np.array([*ends, *combinations(points, 2)], complex).reshape(-1, 2)[:30_000]
    if not len(pairs):
        return []
    shares = np.linspace(0.02, 0.98, 32)
    ink_along = _under(stroked, pairs[:, :1] + (pairs[:, 1:] - pairs[:, :1]) * shares)
    cover = np.abs(pairs[:, 1] - pairs[:, 0]) * ink_along.mean(axis=1) ** 2
    order = [i for i in np.argsort(-cover) if (ink_along[i] > INKED).mean() >= SUPPORT]
    return [(a, b) for a, b in pairs[order].tolist()]


def _local(cells: Cells, a: complex, b: complex) -> Cells:
    return (cells - a) * plane.unit(b - a).conjugate()


def _near(cells: Cells, a: complex, b: complex, band: float) -> NDArray[np.bool_]:
    local = _local(cells, a, b)
    return (np.abs(local.imag) < band) & (local.real > -band) & (local.real < abs(b - a) + band)


def _gain(fresh: Cells, a: complex, b: complex) -> int:
    """The length of the segment that lies on ink not yet covered."""
    return len(set(_local(fresh[_near(fresh, a, b, 0.8)], a, b).real.round().tolist()))


def _fitted(cells: Cells, weights: Mask, a: complex, b: complex) -> tuple[complex, complex]:
    near = _near(cells, a, b, BAND)
    if near.sum() < 3:
        return a, b
    middle = complex(np.average(cells[near], weights=weights[near]))
    axis = plane.unit(complex(np.sqrt(((cells[near] - middle) ** 2 * weights[near]).sum())))
    start, end = (middle + axis * ((z - middle) / axis).real for z in (a, b))
    return (start, end) if axis else (a, b)


def _extended(mask: Mask, a: complex, b: complex) -> tuple[complex, complex]:
    """Grow each end for as long as the ink runs on."""
    steps, ends = np.arange(-2, max(mask.shape) * 1.5, 0.5), []
    for end, way in ((a, plane.unit(a - b)), (b, plane.unit(b - a))):
        inked = steps[_under(mask, end + way * steps)[0] > INKED + 0.1]
        inked = np.concatenate(([-2.5], inked, [np.inf]))
        runs = np.split(inked, np.flatnonzero(np.diff(inked) > 1) + 1)
        reach = runs[0][-1]
        for run in runs[1:-1]:  # beyond a gap, a short run is only another line going across
            if run[0] - reach > MAX_GAP or run[-1] - run[0] < SHORTEST:
                break
            reach = run[-1]
        ends.append(end + way * reach)
    return ends[0], ends[1]


def find_rounds(ink: Ink) -> list[Round]:
    """The circles and arcs."""
    cells, _ = _cells(ink.circular)
    rng = np.random.default_rng(0)
    stroked = np.maximum(ink.straight, ink.circular)
    found: list[Round] = []
    while len(cells) >= SHORTEST_ARC and len(found) < MAX_PRIMITIVES // 8:
        a, b, c = cells[rng.integers(len(cells), size=(3, CIRCLE_VOTES))]
        u, v = b - a, c - a
        with np.errstate(all="ignore"):
            centres = a + (abs(u) ** 2 * v - abs(v) ** 2 * u) / (2j * (u.conj() * v).imag)
            radii = np.abs(centres - a)
            sample = cells[:: len(cells) // 200 + 1]
            votes = (np.abs(np.abs(sample - centres[:, None]) - radii[:, None]) < 0.8).sum(axis=1)
        votes[~((radii > SMALLEST_RADIUS) & (radii < 2 * max(ink.circular.shape)))] = 0
        if votes.max() < 3:
            break
        centre, radius = complex(centres[votes.argmax()]), float(radii[votes.argmax()])
        for _ in range(3):
            near = np.abs(np.abs(cells - centre) - radius) < BAND
            if near.sum() > 3:
                centre, radius = plane.fit_circle(cells[near])
        fresh = len(set((np.angle(cells[near] - centre) * radius).round().tolist()))
        if fresh < SHORTEST_ARC:
            break
        shape = _squashed(cells, Round(centre, radius, ()))
        cells = cells[np.abs(shape.beyond(cells)) > 2 * BAND]
        if (arcs := _arcs(stroked, shape)) is not None:
            centre, radius = ink.origin + shape.centre * ink.cell, shape.radius * ink.cell
            found.append(Round(centre, radius, arcs, shape.squash))
    return found


def _squashed(cells: Cells, circle: Round) -> Round:
    """The slight ellipse that the cells go right round, or else the circle."""
    shape = circle
    for band in (4 * BAND, 3 * BAND, 2 * BAND, BAND):
        near = cells[np.abs(shape.beyond(cells)) < band]
        ways = np.exp(1j * np.angle(near - shape.centre))
        basis = np.c_[np.ones(len(near)), ways.real, ways.imag, (ways**2).real, (ways**2).imag]
        radius, x, y, u, v = np.linalg.lstsq(basis, np.abs(near - shape.centre))[0].tolist()
        shape = Round(shape.centre + complex(x, y), radius, (), complex(u, v) / (radius or 1))
    on_it, before = (np.abs(each.beyond(cells)) < BAND for each in (shape, circle))
    whole = len(set((np.angle(cells[on_it] - shape.centre, deg=True) // 15).tolist())) > 20
    better = on_it.sum() >= before.sum() and abs(shape.squash) * shape.radius > 0.3
    return shape if whole and better and abs(shape.squash) < MAX_SQUASH else circle


def _arcs(mask: Mask, shape: Round) -> tuple[tuple[float, float], ...] | None:
    """The drawn parts of a circle: none for a whole one, and None if too little of it is drawn."""
    degrees, radius = np.arange(360), shape.radius
    ways = np.exp(1j * np.radians(degrees))
    rim = shape.centre + ways * (1 - shape.beyond(shape.centre + ways))
    inked = degrees[_under(mask, rim)[0] > INKED]
    if not len(inked):
        return None
    gaps = np.flatnonzero(np.diff(inked, append=inked[0] + 360) > ARC_GAP)
    if len(inked) > WHOLE_CIRCLE or not len(gaps):
        return ()
    starts, ends = inked[(gaps + 1) % len(inked)], inked[np.roll(gaps, -1)]
    arcs = [(float(s), float((e - s) % 360)) for s, e in zip(starts, ends, strict=True)]
    long = [arc for arc in arcs if arc[1] > ARC_GAP and np.radians(arc[1]) * radius > SHORTEST_ARC]
    return tuple(long) or None
