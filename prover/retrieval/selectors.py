"""The ways to rank premises: BM25, symbols, a dense encoder, and the fusion of them all."""

import json
from collections.abc import Iterable, Mapping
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
_PLAIN = {"bm25": {"bm25": 1.0}, "symbols": {"symbols²": 1.0, "target covered": 1.0}, "dense": {"dense": 1.0}}


class Selector:
    """`folder` is one that `prover train retriever` wrote. The default has no dense encoder."""

    def __init__(self, name: str = "fusion", folder: Path | None = None, device: str = "auto") -> None:
        if name not in SELECTORS:
            raise InputError(f"{name} is not one of {', '.join(SELECTORS)}")
        self.weights: Mapping[str, float] = _PLAIN.get(name) or _weights(folder or SHIPPED)
        self.folder, self.encoder = folder, None
        if "dense" in self.weights:
            self.encoder = load_encoder(folder, device)

    def prepared(self, index: Index) -> Index:
        if self.encoder and index.vectors is None:
            index.vectors = self.encoder.premises(index.premises)
        return index

    def signals(self, index: Index, ask: Ask) -> Scores:
        rows = index.signals(ask)
        if self.encoder:
            assert index.vectors is not None
            return np.vstack([rows, index.vectors @ self.encoder.goals([ask.goal])[0]])
        return rows

    def rank(self, index: Index, ask: Ask, count: int) -> list[tuple[Premise, float]]:
        """The best accessible premises, each with its score."""
        rows = self.signals(index, ask)
        weights = [self.weights.get(name, 0) for name in (*SIGNALS, "dense")[: len(rows)]]
        scores = np.where(ask.accessible, np.array(weights, np.float32) @ rows, -np.inf)
        count = min(count, int(ask.accessible.sum()))
        best = np.argpartition(-scores, count - 1)[:count] if count else np.zeros(0, int)
        return [(index.premises[n], float(scores[n])) for n in sorted(best, key=lambda n: -scores[n])]


def load_encoder(folder: Path | None, device: str) -> "Encoder":
    if not folder or not (folder / "config.json").exists():
        raise InputError("a dense encoder is needed: give --retriever a folder that has one")
    from mwp_core.models import require_extra

    require_extra()
    from prover.retrieval.dense import Encoder

    return Encoder(str(folder), device)


def _weights(folder: Path) -> dict[str, float]:
    try:
        stored = json.loads((folder / WEIGHTS).read_bytes())
        if stored["format_version"] == FORMAT_VERSION:
            return {name: float(weight) for name, weight in stored["weights"].items()}
    except (ValueError, KeyError, TypeError):
        pass
    raise InputError(f"{folder / WEIGHTS} is not a retriever of this release")


def fit_fusion(examples: Iterable[tuple[Scores, Ask, list[int]]], folder: Path) -> None:
    """Weigh the signals so that the premises that were used are likeliest, under a softmax."""
    from scipy.optimize import minimize
    from scipy.special import logsumexp

    rng, pools, shares, targets = np.random.default_rng(0), [], [], []
    for rows, ask, used in examples:
        # Premises that look likely are drawn more often, and count for less to make up for it.
        urge = np.exp(3 * rows[[0, 1, 4, 7, 11, 12]].sum(axis=0)) * ask.accessible
        drawn = rng.choice(len(urge), 600, p=(chance := urge.astype(float) / urge.sum(dtype=float)))
        kept = ~np.isin(drawn, used)
        padding = [used[0]] * (8 - len(used := used[:8]))
        pools.append(rows[:, [*used, *padding, *drawn]].T)
        weights = np.where(kept, -np.log(600 * chance[drawn]), -50)
        shares.append([0] * len(used) + [-50] * len(padding) + weights.tolist())
        targets.append(rows[:, used].mean(axis=1))
    if not pools:
        raise InputError("the traces name no premise to learn from")
    signals, offsets, target = np.array(pools), np.array(shares), np.mean(targets, axis=0)

    def loss(weights: Scores) -> tuple[float, Scores]:
        scores = signals @ weights.astype(np.float32) + offsets
        total = logsumexp(scores, axis=1, keepdims=True)
        expected = np.tensordot(np.exp(scores - total).astype(np.float32), signals, 2) / len(signals)
        return total.mean() - target @ weights + 1e-4 * weights @ weights, expected - target + 2e-4 * weights

    found = minimize(loss, np.zeros(len(target)), jac=True, method="L-BFGS-B").x.round(3).tolist()
    stored = {"format_version": FORMAT_VERSION, "weights": dict(zip((*SIGNALS, "dense"), found, strict=False))}
    (folder / WEIGHTS).write_text(json.dumps(stored, indent=1, ensure_ascii=False) + "\n", "utf-8")
