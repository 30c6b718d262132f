"""The ways to rank premises: BM25, symbols, a dense encoder, and the fusion of them all."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from mwp_core.errors import InputError
from prover.retrieval.index import FORMAT_VERSION, SIGNALS, Ask, Index, Scores
from prover.retrieval.premises import Premise

if TYPE_CHECKING:
    from prover.retrieval.dense import Encoder

SELECTORS = ("fusion", "bm25", "symbols", "dense")
SHIPPED = Path(__file__).parent.parent / "weights"
WEIGHTS = "fusion.json"
_PLAIN = {"bm25": ["bm25"], "symbols": ["symbols²", "target covered"], "dense": ["dense"]}


@dataclass(frozen=True)
class Fusion:
    """A score is `linear`·s + s·`pairs`·s, for a premise's signals s.

    `popularity` is itself a signal: it says how often the traces use each premise.
    """

    linear: Sequence[float]
    pairs: Sequence[Sequence[float]] = ()
    popularity: Mapping[str, float] = field(default_factory=dict)

    def save(self, folder: Path) -> None:
        stored = {"format_version": FORMAT_VERSION, **asdict(self)}
        (folder / WEIGHTS).write_text(json.dumps(stored, ensure_ascii=False) + "\n", "utf-8")

    @classmethod
    def load(cls, folder: Path) -> "Fusion":
        with suppress(ValueError, KeyError, TypeError, AttributeError):
            stored = json.loads((folder / WEIGHTS).read_bytes())
            if stored.pop("format_version") == FORMAT_VERSION:
                return cls(**stored)
        raise InputError(f"{folder / WEIGHTS} is not a retriever of this release")


class Selector:
    """`folder` is one that `prover train retriever` wrote. The default has no dense encoder."""

    def __init__(
        self, name: str = "fusion", folder: Path | None = None, device: str = "auto"
    ) -> None:
        if name not in SELECTORS:
            raise InputError(f"{name} is not one of {', '.join(SELECTORS)}")
        if name == "fusion":
            self.fusion = Fusion.load(folder or SHIPPED)
        else:
            signals = (*SIGNALS, *["dense"] * (name == "dense"))
            self.fusion = Fusion([signal in _PLAIN[name] for signal in signals])
        self.folder = folder
        self.encoder = (
            load_encoder(folder, device) if len(self.fusion.linear) > len(SIGNALS) else None
        )

    @property
    def files(self) -> list[Path]:
        """Those on which an index for it depends."""
        return sorted(self.folder.glob("*.safetensors")) if self.folder and self.encoder else []

    def prepared(self, index: Index) -> Index:
        if self.encoder and index.vectors is None:
            index.vectors = self.encoder.premises(index.premises)
        return index

    def signals(self, index: Index, ask: Ask) -> Scores:
        rows = index.signals(ask, self.fusion.popularity)
        if self.encoder:
            assert index.vectors is not None
            return np.vstack([rows, index.vectors @ self.encoder.goals([ask.goal])[0]])
        return rows

    def rank(self, index: Index, ask: Ask, count: int) -> list[tuple[Premise, float]]:
        """The best accessible premises, each with its score."""
        rows = self.signals(index, ask)
        scores = np.array(self.fusion.linear, np.float32) @ rows
        if self.fusion.pairs:
            scores += np.einsum("sp,sp->p", np.array(self.fusion.pairs, np.float32) @ rows, rows)
        scores[~ask.accessible] = -np.inf
        count = min(count, int(ask.accessible.sum()))
        best = np.argpartition(-scores, count - 1)[:count] if count else np.zeros(0, int)
        return [
            (index.premises[n], float(scores[n])) for n in sorted(best, key=lambda n: -scores[n])
        ]


def load_encoder(folder: Path | None, device: str) -> "Encoder":
    if not folder or not (folder / "config.json").exists():
        raise InputError("a dense encoder is needed: give --retriever a folder that has one")
    from mwp_core.models import require_extra

    require_extra()
    from prover.retrieval.dense import Encoder

    return Encoder(str(folder), device)
