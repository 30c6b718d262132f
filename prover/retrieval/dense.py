"""A transformers encoder that puts goals near the premises that they use. Needs the extra."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from mwp_core import models
from prover.retrieval.index import Scores
from prover.retrieval.premises import Premise
from prover.retrieval.tokens import symbols, words

TOKENS = 48
BATCH = 128


def premise_text(premise: Premise) -> str:
    return _spelled([premise.name, *dict.fromkeys(symbols(premise.code))])


def goal_text(goal: str) -> str:
    """The target comes first, so that a long context is what gets cut."""
    first = goal.split("\n\n")[0] + "\n"
    present = symbols(first)
    return _spelled(
        list(
            dict.fromkeys(
                [*(s for s in symbols(first.rpartition("⊢")[2]) if s in present), *present[::-1]]
            )
        )
    )


def _spelled(tokens: Sequence[str]) -> str:
    """In words, since a text encoder's vocabulary lacks most of Lean's signs."""
    return " ".join(" ".join(words(token)) or token for token in tokens)


def embed(model: Any, ids: Any, padding: int) -> Any:
    mask = ids != padding
    states = model(input_ids=ids, attention_mask=mask.long()).last_hidden_state
    return torch.nn.functional.normalize((states * mask[..., None]).sum(1).float(), dim=1)


class Encoder:
    def __init__(self, name: str, device: str = "auto") -> None:
        self.tokenizer, self.model = models.load(name, device)

    def tokens(self, texts: Sequence[str]) -> Any:
        made = self.tokenizer(list(texts), padding=True, truncation=True, max_length=TOKENS)
        return np.array(made["input_ids"])

    def _encode(self, texts: Sequence[str]) -> Scores:
        vectors = np.zeros((len(texts), self.model.config.hidden_size), np.float32)
        order = np.argsort([len(text) for text in texts])
        with torch.inference_mode():
            for start in range(0, len(texts), BATCH):
                rows = order[start : start + BATCH]
                ids = torch.from_numpy(self.tokens([texts[n] for n in rows])).to(self.model.device)
                vectors[rows] = embed(self.model, ids, self.tokenizer.pad_token_id).cpu().numpy()
        return vectors

    def premises(self, premises: Sequence[Premise]) -> Scores:
        return self._encode([premise_text(premise) for premise in premises])

    def goals(self, goals: Sequence[str]) -> Scores:
        return self._encode([goal_text(goal) for goal in goals])
