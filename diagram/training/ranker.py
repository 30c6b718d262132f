"""Trains the ranker, which scores what a measure's label may belong to, on known attachments."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import permutations
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from diagram import plane
from diagram.candidates import FEATURES, Note
from diagram.figure import Target
from diagram.ink import sort_ink
from diagram.labels import describer
from diagram.parser import survey
from diagram.picture import Picture, cropped, open_page
from diagram.training.sketches import sketch
from mwp_core import training
from mwp_core.canonical import canonical
from mwp_core.errors import InputError
from mwp_core.expression import Expr, number

STEPS = 3000
SKETCHES = 1200
BATCH = 64
WIDTH = 64
MAX_CANDIDATES = 48
NOISE = 0.04  # added to each feature, against overfitting
SAME_PLACE = 0.8  # letter heights between an annotated point and a found one
SAME_WAY = 8.0  # degrees between an annotated ray and a found one

Place = tuple[str, Sequence[complex]]  # "Line", "Angle" or "Arc", and its points
Given = tuple[Expr, Place]  # a label's amount, and what it measures
Example = tuple[NDArray[np.float32], NDArray[np.bool_]]


def givens(literals: Iterable[Expr], points: Mapping[str, complex]) -> list[Given]:
    """The labelled measures among a diagram's literals. A numbered angle's amount is its number."""
    found: list[Given] = []
    for literal in literals:
        for size, amount in permutations(literal.args, 2) if literal.op == "Equals" else ():
            figure = size.args[0] if size.op.endswith("Of") else size
            while len(amount.args) == 1 and amount.op[0].isupper():
                amount = amount.args[0]
            if figure.args and all(arg.name in points for arg in figure.args):
                places = [points[arg.name] for arg in figure.args]
                found.append((canonical(amount), (figure.op, places)))
    return found


def examples(image: Path, known: Sequence[Given], drawn: Sequence[complex]) -> Iterator[Example]:
    """From a textbook picture, whose labels are matched to the givens by their text.

    `drawn` holds all the annotated points, which may be shifted and scaled from the picture's.
    """

    def belongs(note: Note, points: Sequence[complex]) -> list[Place]:
        amount = canonical(note.text.amount or number(note.text.spelling))
        scale, shift = _alignment(tuple(drawn), tuple(points))
        return [(kind, [z * scale + shift for z in at]) for a, (kind, at) in known if a == amount]

    return _examples(cropped(open_page(image)), belongs)


@lru_cache(maxsize=1)
def _alignment(drawn: tuple[complex, ...], found: tuple[complex, ...]) -> tuple[float, complex]:
    """The scale and shift that put the most annotated points on found ones."""
    source, goal = np.array(drawn), np.array(found)
    size = np.abs(goal[:, None] - goal).max()
    best = (-1.0, 1.0, 0j)
    for scale in (1.0, size / (np.abs(source[:, None] - source).max() or 1)):
        for shift in (goal[:, None] - scale * source).ravel():
            gaps = np.abs((scale * source + shift)[:, None] - goal).min(axis=1)
            score = np.exp(-((gaps / (0.04 * size)) ** 2)).sum()
            best = max(best, (score, scale, shift), key=lambda fit: fit[0])
    return best[1:]


def sketched_examples(rng: np.random.Generator) -> Iterator[Example]:
    """From a random sketch, where an angle's label often stands beyond an arc."""
    drawing = sketch(rng)

    def belongs(note: Note, _: Sequence[complex]) -> list[Place]:
        return [
            ("Angle", (symbol.angle @ (1, 1j)).tolist())
            for symbol in drawing.symbols
            if symbol.angle is not None and not note.box.distance(complex(*symbol.corners.mean(0)))
        ]

    return _examples(Picture(drawing.rgb), belongs)


def _examples(
    picture: Picture, belongs: Callable[[Note, Sequence[complex]], list[Place]]
) -> Iterator[Example]:
    """For each label, its candidates and which of them are right."""
    try:
        ink = sort_ink(picture.rgb)
        skeleton, lettered, marks = survey(ink)
    except InputError:
        return
    figure, notes = describer(ink, skeleton, lettered, marks)
    points, slack = skeleton.points, SAME_PLACE * ink.letter
    for note in notes.values():
        (targets, rows), places = figure.describe(note), belongs(note, points)
        right = np.array([any(_is(t, p, points, slack) for p in places) for t in targets], bool)
        if right.any():
            keep = np.argsort(~right, kind="stable")[:MAX_CANDIDATES]
            yield rows[keep], right[keep]


def _is(target: Target, place: Place, points: Sequence[complex], slack: float) -> bool:
    kind, places = place
    at = [points[index] for index in target.points]
    # The forms often give an arc's label to its central angle, which has the same measure.
    if kind not in {"segment": ["Line"], "angle": ["Angle"], "arc": ["Arc", "Angle"]}[target.kind]:
        return False
    for a, *middle, b in (places, places[::-1]) if len(places) > 1 else ():
        if kind == "Angle" and middle:
            turns = (
                plane.turn(at[0] - at[1], a - middle[0]),
                plane.turn(at[2] - at[1], b - middle[0]),
            )
            same = abs(at[1] - middle[0]) < slack and max(map(abs, turns)) < SAME_WAY
        else:
            same = max(abs(at[0] - a), abs(at[-1] - b)) < slack
        if same:
            return True
    return False


def _model() -> nn.Module:
    layers = nn.Linear(FEATURES, WIDTH), nn.SiLU(), nn.Linear(WIDTH, WIDTH), nn.SiLU()
    return nn.Sequential(*layers, nn.Linear(WIDTH, 1))


def _loss(scores: torch.Tensor, present: torch.Tensor, right: torch.Tensor) -> torch.Tensor:
    every, wanted = (
        scores[..., 0].masked_fill(~mask, -1e4).logsumexp(1) for mask in (present, right)
    )
    return (every - wanted).mean()


def train(found: Sequence[Example], schedule: training.Schedule, out: Path) -> None:
    """Train the ranker and write it as ONNX."""
    rows = np.zeros((len(found), MAX_CANDIDATES, FEATURES), np.float32)
    present, right = np.zeros((2, len(found), MAX_CANDIDATES), bool)
    for index, (features, marks) in enumerate(found):
        rows[index, : len(marks)], right[index, : len(marks)] = features, marks
        present[index, : len(marks)] = True

    def batch(rng: np.random.Generator) -> training.Batch:
        chosen = rng.integers(len(found), size=BATCH)
        noise = rng.standard_normal((BATCH, *rows.shape[1:]), np.float32) * NOISE
        return rows[chosen] + noise, present[chosen], right[chosen]

    training.export(training.train(_model, batch, _loss, schedule), (1, FEATURES), (0,), out)
