"""Tunes a dense encoder: a goal against the premise that it used, and the batch's others."""

from pathlib import Path
from typing import Any

import numpy as np
import torch

from mwp_core.errors import InputError
from mwp_core.training import Batch, Schedule, train
from prover.retrieval.corpus import Corpus
from prover.retrieval.dense import Encoder, embed, goal_text, premise_text

PAIRS = 32
SHARPNESS = 20.0
LEARNING_RATE = 1e-4


class _Embedding(torch.nn.Module):
    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.model, self.padding = encoder.model.train(), encoder.tokenizer.pad_token_id

    def forward(self, ids: Any) -> Any:
        return embed(self.model, ids, self.padding)


def _loss(vectors: Any, wanted: Any) -> Any:
    scores = SHARPNESS * vectors[:PAIRS] @ vectors[PAIRS:].T
    return (scores.logsumexp(1) - scores.masked_fill(~wanted, -1e4).logsumexp(1)).mean()


def tune(corpus: Corpus, name: str, out: Path, steps: int, seed: int) -> None:
    pairs = [(goal_text(example.ask.goal), example.used) for example in corpus.examples("train")]
    if not pairs:
        raise InputError("the traces' train split names no premise to learn from")
    encoder = Encoder(name, "cpu")

    def draw(rng: np.random.Generator) -> Batch:
        goals = [pairs[n] for n in rng.integers(len(pairs), size=PAIRS)]
        chosen = [int(rng.choice(used)) for _, used in goals]
        # A premise's neighbours in its file are the hardest to tell from it.
        near = chosen[: PAIRS // 2] + rng.integers(-20, 21, PAIRS // 2)
        chosen += (near % len(corpus.premises)).tolist()
        texts = [text for text, _ in goals] + [premise_text(corpus.premises[n]) for n in chosen]
        return encoder.tokens(texts), np.array([[n in used for n in chosen] for _, used in goals])

    schedule = Schedule(steps, out / "encoder.checkpoint", LEARNING_RATE, seed)
    train(lambda: _Embedding(encoder), draw, _loss, schedule)
    encoder.tokenizer.save_pretrained(out)
    encoder.model.save_pretrained(out)
