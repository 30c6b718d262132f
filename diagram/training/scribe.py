"""Trains the scribe, which reads a line of a question: the label reader's network, on prose."""

import re
import string
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from diagram import networks
from diagram.training import lettering, reader
from diagram.training.damage import damage
from diagram.training.lettering import Rng, pick
from mwp_core import training

STEPS = 34_000
BATCH = 9
LETTERS = 26  # in a line, about
_ODD = ("∠", "m∠", "△", "⊙", "⌢", "m⌢", "‾", "‾", "", "")
_SIGNS = ("=", "=", "⊥", "∥", "≅", "∼", "<", ">", ":", "+", "-", "*", "/")
_MARKS = ("A.", "B.", "C.", "D.", "(A)", "(B)", "(C)", "D)", "(a)", "(b)", "▁▁▁", "( )", "?", ";")


def _word(rng: Rng, words: Sequence[str]) -> str:
    """Names and numbers are drawn afresh, so that they cannot be guessed from their company."""
    roll = rng.random()
    if roll < 0.25:
        name = "".join(lettering.invent(rng, "point") for _ in range(pick(rng, (1, 2, 2, 3, 3, 4))))
        return pick(rng, _ODD) + name + pick(rng, ("", "", "", ",", "."))
    if roll < 0.28:
        number, name = rng.integers(1, pick(rng, (10, 99))), "".join(rng.choice([*"ABCDPQ"], 2))
        return pick(rng, (f"{name}²", f"{number}½", f"√{number}}}", f"{number}√3}}"))
    if roll < 0.44:
        return lettering.invent(rng, pick(rng, ("length", "degree", "angle"))) + pick(
            rng, ("", "", ",", ".")
        )
    if roll < 0.54:
        return pick(rng, _SIGNS + _MARKS[:: pick(rng, (1, 99))])
    if roll < 0.64:
        word = "".join(pick(rng, string.ascii_lowercase) for _ in range(rng.integers(1, 8)))
        return word.capitalize() if roll < 0.56 else word
    return pick(rng, words)


def _line(rng: Rng, words: Sequence[str]) -> tuple[NDArray[np.float32], str]:
    text, least = "", pick(rng, (LETTERS, LETTERS, LETTERS // 4))
    while len(text) < least:
        text += " " + _word(rng, words)
    text = text.strip()
    drawn = re.sub(r" ([=⊥∥:+*/]) ", r"\1", text) if rng.random() < 0.4 else text
    ink = lettering.typeset(
        rng, drawn, pick(rng, lettering.FAMILIES + lettering.SERIFS * 3), prose=True
    )
    page = np.pad(ink, [rng.integers(1, 7, 2).tolist(), [4, 4]])
    scale = rng.uniform(0.3, 0.9)
    size = (
        max(round(page.shape[1] * scale * rng.uniform(0.9, 1.1)), 3),
        max(round(len(page) * scale), 4),
    )
    cover = (cv2.resize(page, size, interpolation=cv2.INTER_AREA) / 255) ** rng.uniform(0.6, 1.3)
    grey = np.repeat((255 - cover * rng.uniform(170, 255)).astype(np.uint8)[..., None], 3, axis=2)
    return networks.reader_input(damage(rng, grey), 20), lettering.written_out(drawn)


def _batch(rng: Rng, words: Sequence[str]) -> training.Batch:
    lines, texts = zip(*(_line(rng, words) for _ in range(BATCH)), strict=True)
    spans = [(row, 0, line.shape[1] // 2 + 4) for row, line in enumerate(lines)]
    letters = [networks.PROSE.index(letter) for text in texts for letter in text]
    return (
        networks.stack_lines(list(lines)),
        np.array(spans),
        np.array(letters),
        np.array([*map(len, texts)]),
    )


def train(questions: Sequence[str], schedule: training.Schedule, out: Path) -> None:
    """Train the scribe on the words of `questions`, and write it as ONNX."""
    found = (word for text in questions for word in re.findall(r"\b[A-Z]?[a-z]+\b[,.]?", text))
    words = [word for word, count in Counter(found).items() for _ in range(int(count**0.4))]
    model = training.train(
        lambda: reader.Reader(len(networks.PROSE)),
        lambda rng: _batch(rng, words),
        reader.loss,
        schedule,
    )
    training.export(model, (1, 1, networks.LINE_HEIGHT, 64), (0, 3), out)
