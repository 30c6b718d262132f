"""A learned policy over tactic templates, and a value model. Both run on numpy alone."""

import json
import math
import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice, pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mwp_core.drafts import draft_of
from mwp_core.errors import InputError
from prover.environment import State
from prover.query import Query, Suggestion
from prover.retrieval.tokens import symbols

FORMAT_VERSION = 1
BUCKETS = 1 << 13
FEATURES = 96  # of one state, padded with 0
PREMISE, LOCAL = "‹premise›", "‹local›"
TEMPLATES = 24  # that are filled for one goal
FILLINGS = 12  # of one template


def features(state: str) -> list[int]:
    """The target's symbols and their pairs, then the context's symbols."""
    first = state.split("\n\n")[0] + "\n"
    present = symbols(first)
    target = [symbol for symbol in symbols(first.rpartition("⊢")[2]) if symbol in present]
    sizes = [f"lines {min(first.count(chr(10)), 12)}", f"size {len(target).bit_length()}"]
    tokens = [*sizes, *(f"⊢{s}" for s in target), *present, *map(" ".join, pairwise(target))]
    found = [1 + zlib.crc32(token.encode()) % (BUCKETS - 1) for token in dict.fromkeys(tokens)]
    return (found + [0] * FEATURES)[:FEATURES]


def locals_of(state: str) -> list[str]:
    """The latest first."""
    declared = re.findall(r"^([^\s:⊢][^:\n]*) :", state.split("\n\n")[0], re.MULTILINE)
    return [name for names in declared for name in names.split() if "✝" not in name][::-1]


def template(annotated: str, state: str) -> str:
    """A tactic with slots for its premises and its local names. A list keeps one premise.

    >>> template("simp [<a>foo</a>, <a>bar</a>, h]", "h : p\\n⊢ q")
    'simp [‹premise›, ‹local›]'
    """
    text = re.sub(r"<a>.*?</a>", PREMISE, " ".join(annotated.split()))
    names = set(locals_of(state))
    text = re.sub(r"(?<![\w.'‹])[^\W\d][\w']*", lambda m: LOCAL if m[0] in names else m[0], text)
    return re.sub(rf"({PREMISE}|{LOCAL})(?:, \1)+", r"\1", text)


@dataclass(frozen=True, eq=False)
class Learned:
    """The last output is the value's logit. The others are the templates'."""

    templates: Sequence[str]
    weights: Mapping[str, NDArray[np.float32]]

    def save(self, path: Path) -> None:
        about = json.dumps({"format_version": FORMAT_VERSION, "templates": self.templates})
        arrays: dict[str, Any] = {
            name: array.astype(np.float16) for name, array in self.weights.items()
        }
        with draft_of(path) as draft, draft.open("wb") as file:
            np.savez_compressed(file, about=np.array(about), **arrays)

    @classmethod
    def load(cls, path: Path) -> "Learned":
        try:
            with np.load(path) as stored:
                about = json.loads(stored["about"].item())
                weights = {
                    name: stored[name].astype(np.float32)
                    for name in ("embedding", "weight", "bias")
                }
            if about["format_version"] == FORMAT_VERSION:
                return cls(about["templates"], weights)
        except (ValueError, KeyError, EOFError, TypeError, zipfile.BadZipFile):
            pass
        raise InputError(f"{path} is not a policy of this release")

    def outputs(self, state: str) -> NDArray[np.float32]:
        hidden = np.maximum(self.weights["embedding"][features(state)].sum(axis=0), 0)
        return np.asarray(self.weights["weight"] @ hidden + self.weights["bias"])

    def value(self, state: State) -> float:
        return 1 / (1 + math.exp(-float(self.outputs(state.text)[-1])))

    def __call__(self, query: Query) -> Iterator[Suggestion]:
        logits = self.outputs(query.state.text)[:-1]
        logits = logits - np.logaddexp.reduce(logits)
        for number in np.argsort(-logits)[:TEMPLATES]:
            text = self.templates[number]
            for rank in range(FILLINGS if PREMISE in text or LOCAL in text else 1):
                # The default source's costs are about half of true log-probabilities.
                score = (float(logits[number]) - math.log1p(rank)) / 2
                yield Suggestion(partial(_filled, query, text, rank), score)


def _filled(query: Query, text: str, rank: int) -> Iterator[str]:
    """With the choice of that rank for its slots."""
    premises = [premise.name for premise in query.premises] if PREMISE in text else [""]
    names = locals_of(query.state.text) if LOCAL in text else [""]
    pairs = sorted(
        (
            (a, b)
            for a in range(min(len(premises), FILLINGS))
            for b in range(min(len(names), FILLINGS))
        ),
        key=sum,
    )
    for a, b in islice(pairs, rank, rank + 1):
        yield text.replace(PREMISE, premises[a]).replace(LOCAL, names[b])
