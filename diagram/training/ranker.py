"""Trains the ranker, which scores what a measure's label may belong to, on Geometry3K's forms."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from diagram import plane
from diagram.candidates import FEATURES
from diagram.figure import Skeleton, Target
from diagram.labels import describer
from diagram.parser import survey
from diagram.picture import open_picture
from mwp_core import training
from mwp_core.canonical import canonical
from mwp_core.errors import InputError
from mwp_core.expression import Expr, number

STEPS = 3000
BATCH = 64
WIDTH = 64
MAX_CANDIDATES = 48
NOISE = 0.04  # added to each feature, against overfitting
SAME_PLACE = 0.8  # letter heights between an annotated point and a found one
SAME_WAY = 5.0  # degrees between an annotated ray and a found one

Given = tuple[
    Expr, str, Sequence[complex]
]  # a label's amount; "Line", "Angle" or "Arc"; its points
Example = tuple[NDArray[np.float32], NDArray[np.bool_]]


def givens(literals: Iterable[Expr], points: Mapping[str, Sequence[float]]) -> list[Given]:
    """The labelled measures among a diagram's literals. A numbered angle's amount is its number."""
    found: list[Given] = []
    for literal in literals:
        if literal.op == "Equals" and len(literal.args) == 2 and literal.args[0].args:
            figure, amount = literal.args[0].args[0], literal.args[1]
            while len(amount.args) == 1 and amount.op[0].isupper():
                amount = amount.args[0]
            if figure.args and all(arg.name in points for arg in figure.args):
                places = [complex(*points[arg.name]) for arg in figure.args]
                found.append((canonical(amount), figure.op, places))
    return found


def examples(image: Path, known: Sequence[Given]) -> Iterator[Example]:
    """For each label whose text is a given's, its candidates and which of them are that given."""
    try:
        picture = open_picture(image)
        ink, skeleton, lettered, marks = survey(picture)
    except InputError:
        return
    figure, notes = describer(ink, skeleton, lettered, marks)
    in_file = Skeleton(
        tuple(map(picture.in_file, skeleton.points)), skeleton.lines, skeleton.circles
    )
    slack = SAME_PLACE * ink.letter * picture.zoom
    for note in notes.values():
        amount = canonical(note.text.amount or number(note.text.spelling))
        targets, rows = figure.describe(note)
        mine = [given for given in known if given[0] == amount]
        right = np.array([any(_is(t, g, in_file, slack) for g in mine) for t in targets], bool)
        if right.any():
            keep = np.argsort(~right, kind="stable")[:MAX_CANDIDATES]
            yield rows[keep], right[keep]


def _is(target: Target, given: Given, skeleton: Skeleton, slack: float) -> bool:
    _, kind, places = given
    at = [skeleton.points[index] for index in target.points]
    if kind != {"segment": "Line", "angle": "Angle", "arc": "Arc"}[target.kind]:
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
