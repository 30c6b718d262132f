"""Trains the label reader on invented and real labels: a small convolutional network with CTC."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from diagram import networks
from diagram.training import lettering
from diagram.training.annotations import Lettering
from diagram.training.damage import damage
from diagram.training.layers import convolution
from diagram.training.lettering import Rng, pick
from mwp_core import training

STEPS = 16_000
BATCH = 40
ROLE_MIX = ("point",) * 4 + ("length",) * 9 + ("degree",) * 5 + ("angle", "line", "area", "other")
WIDTH = 160
REAL_SHARE, TINY_SHARE = 0.3, 0.15  # of a batch: real crops, and labels a dozen pixels high


class Reader(nn.Module):
    """(n, 1, 32, w) ink to (n, w / 2, alphabet) scores."""

    def __init__(self, letters: int = len(networks.ALPHABET)) -> None:
        super().__init__()
        self.count = letters
        self.strokes = nn.Sequential(
            convolution(1, 32, 2, (5, 5)),
            convolution(32, 64, 2),
            convolution(64, 64),
            convolution(64, 96, (2, 1)),
        )
        self.columns = convolution(96 * 4, WIDTH, kernel=(1, 1))
        self.context = nn.ModuleList(
            convolution(WIDTH, WIDTH, kernel=(1, 3), dilation=reach) for reach in (1, 2, 3, 1)
        )
        self.letters = nn.Conv2d(WIDTH, 2 * letters, 1)

    def forward(self, ink: torch.Tensor) -> torch.Tensor:
        x = self.columns(self.strokes(ink).flatten(1, 2).unsqueeze(2))
        for layer in self.context:
            x = x + layer(x)
        scores = self.letters(x).squeeze(2).transpose(1, 2)
        return scores.reshape(scores.shape[0], -1, self.count)


def _tiny(rng: Rng, label: str) -> NDArray[np.float32]:
    """A label a dozen pixels high, as a screen draws it: its strokes are snapped to the pixels."""
    page = np.pad(lettering.hinted(rng, label), rng.integers(0, 4, (2, 2)))
    height, width = page.shape
    for _ in range(pick(rng, (0, 0, 1, 1, 2))):
        edge = np.array([pick(rng, (0, width - 1)), pick(rng, (0, height - 1))])
        along = np.sign(np.array([width, height]) / 2 - edge) * rng.uniform(0, 6, 2) * (1, -1)
        along *= pick(rng, ((1, 1), (1, 1), (9, 0), (0, 9)))
        start = edge + np.sign(np.array([width, height]) / 2 - edge) * rng.uniform(-1, 1.5, 2)
        ends = [(start + way * along).round().astype(int).tolist() for way in (3, -3)]
        cv2.line(page, ends[0], ends[1], 255, 1, pick(rng, (cv2.LINE_8, cv2.LINE_AA)))
    grey = (255 - page * rng.uniform(0.6, 1)).astype(np.uint8)
    return networks.reader_input(damage(rng, np.repeat(grey[..., None], 3, axis=2)))


def _shifted(rng: Rng, crop: NDArray[np.uint8]) -> NDArray[np.float32]:
    top, bottom, left, right = rng.integers(0, 3, 4).tolist()
    page = np.pad(crop, ((1, 1), (1, 1), (0, 0)), constant_values=crop.max())
    page = page[top : len(page) - bottom, left : page.shape[1] - right]
    return networks.reader_input(damage(rng, np.repeat(page, 3, axis=2)))


def _example(rng: Rng, real: Sequence[Lettering]) -> tuple[NDArray[np.float32], str]:
    roll = rng.random()
    if roll < REAL_SHARE and real:
        crop, label = pick(rng, real)
        return _shifted(rng, crop), label
    tiny = roll > 1 - TINY_SHARE
    label = lettering.invent(rng, pick(rng, ROLE_MIX + ("point", "point", "angle") * 7 * tiny))
    return (_tiny if tiny and not set(label) & set("√[ℓ½¼¾") else _crop)(rng, label), label


def _crop(rng: Rng, label: str) -> NDArray[np.float32]:
    """The label as the detector would cut it out: loosely, with bits of the figure."""
    ink = lettering.typeset(rng, label, pick(rng, lettering.FAMILIES))
    top, bottom, left, right = rng.integers(0, 11, 4).tolist()
    page = cv2.copyMakeBorder(ink, top, bottom, left, right, cv2.BORDER_CONSTANT, value=0)
    height, width = page.shape
    if rng.random() < 0.25:
        turn = cv2.getRotationMatrix2D((width / 2, height / 2), rng.normal(0, 100 / width), 1)
        page = cv2.warpAffine(page, turn, (width, height))
    for _ in range(pick(rng, (0, 0, 0, 1, 1, 2))):
        corner = np.array([pick(rng, (0, width)), pick(rng, (0, height))])
        inward = np.sign(np.array([width, height]) / 2 - corner)
        if rng.random() < 0.7:  # a line that cuts the corner
            ends = corner + np.diag(inward * rng.uniform(2, (0.5 * width, 0.4 * height)))
        else:  # a line along an edge
            ends = corner + inward * rng.uniform(-2, 3, (2, 2))
            ends[1] += inward * pick(rng, ((width, 0), (0, height)))
        start, end = (1.5 * ends - 0.5 * ends[::-1]).astype(int).tolist()
        shade = int(rng.integers(130, 256))
        cv2.line(page, start, end, shade, int(rng.integers(1, 5)), cv2.LINE_AA)
    if rng.random() < 0.1:  # a dashed line close beside it
        x = pick(rng, (left // 3, width - 1 - right // 3))
        for y in range(int(rng.integers(-12, 0)), height, 20):
            cv2.line(page, (x, y), (x, y + 11), int(rng.integers(80, 256)), 3)
    scale = rng.uniform(0.2, 0.9)
    size = (max(round(width * scale * rng.uniform(0.8, 1.15)), 3), max(round(height * scale), 4))
    cover = (cv2.resize(page, size, interpolation=cv2.INTER_AREA) / 255) ** rng.uniform(0.6, 1.4)
    paper = np.full(cover.shape, pick(rng, (255, 255, rng.uniform(140, 255))))
    if rng.random() < 0.1:  # the label lies partly on a shaded region
        paper[: rng.integers(size[1]), : rng.integers(size[0] + 1)] = rng.uniform(150, 255)
    grey = (paper + cover * (rng.uniform(0, 70) - paper)).astype(np.uint8)
    return networks.reader_input(damage(rng, np.repeat(grey[..., None], 3, axis=2)))


def _batch(rng: Rng, real: Sequence[Lettering]) -> training.Batch:
    lines, labels = zip(*(_example(rng, real) for _ in range(BATCH)), strict=True)
    # Labels are joined in rows of equal width, so that little of a batch is padding.
    rows: list[list[int]] = [[] for _ in range(BATCH // 5)]
    for index in sorted(range(BATCH), key=lambda i: -lines[i].shape[1]):
        min(rows, key=lambda row: sum(lines[i].shape[1] + 24 for i in row)).append(index)
    strips, spans = [], np.zeros((BATCH, 3), np.int64)
    for number, row in enumerate(rows):
        padded = [np.pad(lines[i], ((0, 0), (0, 24 + lines[i].shape[1] % 2))) for i in row]
        edges = np.cumsum([0] + [line.shape[1] // 2 for line in padded])
        spans[row] = [(number, a, b - a - 8) for a, b in pairwise(edges)]
        strips.append(np.hstack(padded))
    texts = [lettering.spelling(label) for label in labels]
    letters = np.array([networks.ALPHABET.index(c) for text in texts for c in text])
    return networks.stack_lines(strips), spans, letters, np.array([len(text) for text in texts])


def loss(
    scores: torch.Tensor, spans: torch.Tensor, letters: torch.Tensor, lengths: torch.Tensor
) -> torch.Tensor:
    steps = spans[:, 1] + torch.arange(int(spans[:, 2].max()), device=spans.device)[:, None]
    each = scores[spans[:, 0], steps.clamp(max=scores.shape[1] - 1)].log_softmax(2)
    total = nn.functional.ctc_loss(
        each, letters, spans[:, 2], lengths, reduction="sum", zero_infinity=True
    )
    return total / BATCH


def train(real: Sequence[Lettering], schedule: training.Schedule, out: Path) -> None:
    """Train the reader and write it as ONNX."""
    model = training.train(Reader, lambda rng: _batch(rng, real), loss, schedule)
    training.export(model, (1, 1, networks.LINE_HEIGHT, 64), (0, 3), out)
