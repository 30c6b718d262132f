"""Draws what was found over the picture."""

import unicodedata
from collections.abc import Mapping
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from diagram import plane
from diagram.figure import Box, Figure, Target
from mwp_core.errors import InputError

SIDE = 900  # pixels
LINE, CIRCLE, POINT, LABEL, MARK = (
    (0, 140, 60),
    (0, 90, 220),
    (220, 30, 30),
    (150, 0, 190),
    (230, 120, 0),
)
_ASCII = str.maketrans({
    "°": " deg", "√": "sqrt", "π": "pi", "²": "^2", "³": "^3", "θ": "theta", "∠": "<", "∡": "<",
    "△": "triangle ", "⊙": "circle ", "≈": "~", "·": "*", "′": "'", "∥": "||", "⊥": "_|_", "∼": "~",
    "≅": "~=",
})  # fmt: skip

Page = NDArray[np.uint8]


def overlay(figure: Figure, names: Mapping[complex, str], side: int = SIDE) -> Page:
    """The picture, faded, under its strokes, points, labels and marks.

    A thin line joins each label and mark to what it most likely belongs to.
    """
    zoom, skeleton = side / max(figure.picture.rgb.shape), figure.skeleton
    faded = cv2.resize(figure.picture.rgb, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    border = side // 20
    page = np.pad(
        faded // 3 + 170, ((border, border), (border, border), (0, 0)), constant_values=255
    )
    at, size = skeleton.points, max(side / 1500, 0.36)

    def pixel(point: complex) -> tuple[int, int]:
        return round((point.real + 0.5) * zoom) + border, round((point.imag + 0.5) * zoom) + border

    def write(text: str, point: complex, colour: tuple[int, int, int]) -> None:
        x, y = pixel(point)
        plain = ascii_of(text)
        cv2.putText(
            page, plain, (x + 2, y - 3), cv2.FONT_HERSHEY_SIMPLEX, size, colour, 1, cv2.LINE_AA
        )

    def stroke(path: list[complex], colour: tuple[int, int, int], width: int = 1) -> None:
        cv2.polylines(page, [np.array(list(map(pixel, path)))], False, colour, width, cv2.LINE_AA)

    def arc(centre: complex, start: complex, sweep: float) -> list[complex]:
        return [centre + plane.rotated(start, sweep * step / 60) for step in range(61)]

    def attach(box: Box, text: str, target: Target | None, colour: tuple[int, int, int]) -> None:
        cv2.rectangle(page, pixel(box.low), pixel(box.high), colour)
        write(text, box.low, colour)
        if target is None or not target.points:
            return
        first, *_ = ends = [at[point] for point in target.points]
        path = [first + (ends[-1] - first) * share for share in (0.04, 0.5, 0.96)]
        if len(ends) == 3:
            reach = abs(first - ends[1]) if target.kind == "arc" else 0.04 * side / zoom
            path = arc(ends[1], plane.unit(first - ends[1]) * reach, skeleton.sweep(*target.points))
            stroke(path, colour)
            ends = [path[30]]
        for end in ends if target.kind == "segment" else [path[len(path) // 2]]:
            stroke([box.centre, end], colour)

    width = max(side // 450, 1)
    for row in skeleton.lines:
        stroke([at[point] for point in row], LINE, width)
    for circle in skeleton.circles:
        centre = at[circle.centre]
        parts = [(at[a] - centre, skeleton.sweep(a, circle.centre, b)) for a, b in circle.arcs]
        for start, sweep in parts or [(complex(circle.radius), 360)]:
            stroke(arc(centre, start, sweep), CIRCLE, width)
    for label in figure.labels:
        reading = label.readings[0]
        attach(
            label.box,
            "#" * (reading.text.role == "angle") + reading.text.spelling,
            reading.target,
            LABEL,
        )
    for mark in figure.marks:
        if mark.targets[0][0]:
            attach(
                mark.box, mark.kind + f" x{mark.count}" * (mark.count > 1), mark.targets[0][0], MARK
            )
    for point, name in names.items():
        cv2.circle(page, pixel(point), 2 * width, POINT, cv2.FILLED, cv2.LINE_AA)
        write(name, point, POINT)
    return page.astype(np.uint8)


def ascii_of(text: str) -> str:
    """The fonts that come with OpenCV and Pillow have few other signs."""
    return unicodedata.normalize("NFKC", text.translate(_ASCII)).encode("ascii", "replace").decode()


def save(path: Path, *pages: Page) -> None:
    """Side by side."""
    height = max(map(len, pages))
    padded = [np.pad(p, ((0, height - len(p)), (0, 0), (0, 0)), constant_values=255) for p in pages]
    try:
        Image.fromarray(np.hstack(padded)).save(path)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot write {path}: {cause}") from None
