"""Draws a given figure, with its labels and marks, in a random style."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from diagram.training import lettering, pen
from diagram.training.annotations import Annotated, Symbol, Vector
from diagram.training.lettering import Rng, pick
from diagram.training.sheet import SIDE, Sheet, trimmed

Names = Sequence[str]


@dataclass
class Draft:
    """`labels` are for two points, a length, or for three, an angle. Each group of `equal` or
    `parallel` segments gets marks of its own. A point that is not `lettered` is left bare."""

    points: Mapping[str, complex]
    lines: Sequence[Names]
    circles: Sequence[tuple[str, float]] = ()
    lettered: Names = ()
    labels: dict[Names, str] = field(default_factory=dict)
    right: list[Names] = field(default_factory=list)
    equal: list[Sequence[Names]] = field(default_factory=list)
    parallel: list[Sequence[Names]] = field(default_factory=list)
    filled: Names = ()


def draw(rng: Rng, draft: Draft, exam: bool = False) -> tuple[Annotated, bool]:
    """The picture, and whether every label found room. An `exam` has large, black type."""
    sheet = Sheet(rng)
    if exam:
        sheet.colour = sheet.accent = [0, 0, 0]
        sheet.width, sheet.letter = pick(rng, (2, 3, 3, 4)), rng.uniform(34, 60)
        sheet.family = pick(rng, lettering.SERIFS * 20 + lettering.FAMILIES)
    spots = np.array([*draft.points.values()])
    rims = [
        draft.points[centre] + radius * 1j**k for centre, radius in draft.circles for k in range(4)
    ]
    xy = np.append(spots, rims).view(float).reshape(-1, 2)
    zoom = (SIDE - 2 * (sheet.letter + 28)) / np.ptp(xy, axis=0).max()
    middle = (xy.min(axis=0) + xy.max(axis=0)) / 2
    at = {name: (xy[i] - middle) * zoom + SIDE / 2 for i, name in enumerate(draft.points)}
    sheet.points += at.values()
    if draft.filled:
        sheet.fill(np.array([at[name] for name in draft.filled]), 1)
    for a, *_, b in draft.lines:
        sheet.line(at[a], at[b], dashed=rng.random() < 0.03)
    for centre, radius in draft.circles:
        sheet.arc(sheet.curve(at[centre], radius * zoom))
        sheet.stroke(
            pen.on_circle(at[centre], sheet.width + 2.5, np.arange(13) / 2), sheet.colour, 0, True
        )
    sheet.crossings()
    sheet.out.symbols += [Symbol("point", point[None]) for point in sheet.points]
    _mark(sheet, draft, at)
    placed = [_name(sheet, name, at[name]) for name in draft.lettered]
    placed += [
        _label(sheet, [at[name] for name in names], text) for names, text in draft.labels.items()
    ]
    return trimmed(sheet.out), all(placed)


def _mark(sheet: Sheet, draft: Draft, at: Mapping[str, Vector]) -> None:
    for a, vertex, b in draft.right:
        u, v = (pen.unit(at[end] - at[vertex]) for end in (a, b))
        sheet.right_angle(at[vertex], u, v, min(sheet.letter, 30) * sheet.rng.uniform(0.55, 0.9))
    for groups, mark, share in (
        (draft.equal, sheet.ticks, 0.5),
        (draft.parallel, sheet.arrowheads, 0.4),
    ):
        for count, group in enumerate(groups, 1):
            way = at[group[0][1]] - at[group[0][0]]
            for a, b in group:
                along = pen.unit(at[b] - at[a])
                mark(at[a] + (at[b] - at[a]) * share, along * (np.sign(along @ way) or 1), count)


def _name(sheet: Sheet, name: str, point: Vector) -> bool:
    """Outwards if there is room, and otherwise wherever there is."""
    outwards = np.arctan2(*(point - SIDE / 2)[::-1]) + sheet.rng.normal(0, 0.3)
    turns = outwards + np.array([0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5, 6]) * np.pi / 6
    ways = pen.on_circle(np.zeros(2), 1, turns)
    return any(sheet.text("point", point, way, reach, name) for reach in (1, 3) for way in ways)


def _label(sheet: Sheet, points: Sequence[Vector], text: str) -> bool:
    if len(points) == 2:
        middle, normal = (points[0] + points[1]) / 2, pen.normal(points[1] - points[0])
        normal *= np.sign(normal @ (middle - SIDE / 2)) or 1
        slant = sheet.slant(*points)
        return any(sheet.text("length", middle, way * normal, 2, text, slant) for way in (1, -1))
    a, vertex, b = points
    u, v = pen.unit(a - vertex), pen.unit(b - vertex)
    if sheet.rng.random() < 0.5:
        turns = np.arctan2(u[1], u[0]) + np.linspace(0, np.arctan2(pen.normal(u) @ v, u @ v), 14)
        sheet.mark("arc", [pen.on_circle(vertex, min(sheet.letter, 30) * 1.1, turns)])
    role = "degree" if not text.isdigit() else "angle"
    return sheet.text(role, vertex, pen.unit(u + v), 10, text)
