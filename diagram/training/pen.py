"""Strokes and arrows for training pictures."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import NDArray

from diagram.training.annotations import Annotated, Symbol, Vector
from diagram.training.lettering import Rng, pick


def unit(vector: Vector) -> Vector:
    return np.asarray(vector / (np.hypot(*vector) + 1e-9))


def normal(vector: Vector) -> Vector:
    return unit(np.array([-vector[1], vector[0]]))


def on_circle(centre: Vector, radius: float, angles: Vector) -> Vector:
    return np.asarray(centre + radius * np.stack([np.cos(angles), np.sin(angles)], axis=-1))


def stroke(rgb: NDArray[np.uint8], path: Vector, colour: list[int], width: int, fill: bool) -> None:
    fixed = [np.round(path * 16).astype(np.int32)]
    if fill:
        cv2.fillPoly(rgb, fixed, colour, cv2.LINE_AA, 4)
    else:
        cv2.polylines(rgb, fixed, False, colour, width, cv2.LINE_AA, 4)


def head(tip: Vector, along: Vector, size: float) -> Vector:
    back, side = tip - unit(along) * size, normal(along) * size * 0.33
    return np.array([back + side, tip, back - side])


def arrow(
    rng: Rng, out: Annotated, kind: str, shaft: Vector, letter: float, colour: list[int]
) -> None:
    along, size = shaft[-1] - shaft[-2], letter * rng.uniform(0.3, 0.55)
    point = head(shaft[-1], along, size)
    notch = shaft[-1] - unit(along) * size * rng.uniform(0.7, 1)
    stroke(out.rgb, shaft, colour, 1 + (letter > 38 and rng.random() < 0.5), fill=False)
    solid = rng.random() < 0.9
    stroke(out.rgb, np.vstack([point, notch]) if solid else point, colour, 1, fill=solid)
    out.symbols.append(Symbol(kind, hull(point), tail=shaft[0]))


def hull(points: Vector) -> Vector:
    return np.array([points.min(axis=0) - 3, points.max(axis=0) + 3])


def distance(point: Vector, line: Vector) -> float:
    along = line[1] - line[0]
    share = np.clip((point - line[0]) @ along / (along @ along + 1e-9), 0, 1)
    return float(np.hypot(*(line[0] + share * along - point)))


def with_leaders(rng: Rng, source: Annotated) -> Annotated:
    """A copy with curved arrows from a few of its measures to places beside its lines."""
    out = replace(source, rgb=source.rgb.copy(), symbols=list(source.symbols))
    texts = [symbol for symbol in source.symbols if symbol.kind == "text"]
    measures = [symbol for symbol in texts if symbol.role in ("length", "degree", "angle")]
    for index in rng.permutation(len(measures))[: rng.integers(1, 4)] if source.lines else ():
        low, high = measures[index].corners.min(axis=0), measures[index].corners.max(axis=0)
        centre, letter = (low + high) / 2, float(high[1] - low[1])
        for _ in range(6):
            a, b = pick(rng, source.lines)
            tip = a + (b - a) * pick(rng, (0.1, 0.9, rng.random())) + rng.normal(0, 0.2 * letter, 2)
            way = unit(tip - centre)
            tail = centre + way * np.min((high - low) / 2 / (np.abs(way) + 1e-9))
            clear = all(np.hypot(*(tip - s.corners.mean(axis=0))) > letter for s in texts)
            if clear and 1.2 * letter < (tip - tail) @ way < 4.5 * letter:
                bend = (
                    np.array([-1, 1])
                    * (tip - tail)[::-1]
                    * pick(rng, (0, 1, 1))
                    * rng.normal(0, 0.4)
                )
                t = np.linspace(0, 1, 12)[:, None]
                shaft = tail + (tip - tail) * t + 2 * t * (1 - t) * bend
                colour = pick(rng, ([35, 31, 32],) * 4 + (rng.integers(0, 220, 3).tolist(),))
                arrow(rng, out, "leader", shaft, letter, colour)
                break
    return out
