"""Fits the fusion's weights, after tuning a dense encoder if one is wanted."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

from mwp_core.errors import InputError
from mwp_core.models import require_extra
from prover.retrieval.corpus import Corpus, Example
from prover.retrieval.index import SIGNALS, Scores
from prover.retrieval.selectors import WEIGHTS, Fusion, Selector

EXAMPLES = 4000
POPULAR = 1500  # premises whose counts are kept
RIVALS = 300  # premises that are drawn against those used
MAX_USED = 8
DECAY = 1e-3
_URGENT = [
    SIGNALS.index(name)
    for name in ("bm25", "symbols", "name in goal", "nearness", "lately used", "popular")
]


def train_retriever(
    traces: Path,
    out: Path,
    encoder: str | None = None,
    steps: int = 1000,
    device: str = "auto",
    seed: int = 0,
) -> None:
    """Writes a folder for `--retriever`."""
    corpus = Corpus(traces)
    if (
        out.exists()
        and any(out.iterdir())
        and not any(out.glob("*.checkpoint"))
        and not (out / WEIGHTS).exists()
    ):
        raise InputError(f"{out} holds other files; name a new folder")
    out.mkdir(parents=True, exist_ok=True)
    selector = Selector("bm25")
    if encoder:
        require_extra()
        from prover.training.encoder import tune

        tune(corpus, encoder, out, steps, seed)
        selector = Selector("dense", out, device)
    # The encoder and the counts come from train, where they would seem better than they are.
    examples = list(corpus.examples("val", EXAMPLES, seed)) or list(
        corpus.examples("train", EXAMPLES, seed)
    )
    uses = Counter(
        n for _, n in {(e.ask.theorem, n) for e in corpus.examples("train") for n in e.used}
    )
    popularity = {
        corpus.premises[n].name: round(math.log1p(c) / 4, 2) for n, c in uses.most_common(POPULAR)
    }
    selector.fusion = replace(selector.fusion, popularity=popularity)
    index = corpus.index(selector)
    linear, pairs = _fit(((selector.signals(index, e.ask), e) for e in examples), seed)
    Fusion(linear, pairs, popularity).save(out)


def _fit(
    examples: Iterable[tuple[Scores, Example]], seed: int
) -> tuple[list[float], list[list[float]]]:
    """Under a softmax over the accessible premises, those that were used should be likeliest."""
    rng, pools, shares, targets = np.random.default_rng(seed), [], [], []
    for rows, example in examples:
        # Premises that look likely are drawn more often, and count for less to make up for it.
        chance = np.exp(3.0 * rows[_URGENT].sum(axis=0, dtype=float)) * example.ask.accessible
        chance /= chance.sum()
        drawn, used = rng.choice(len(chance), RIVALS, p=chance), example.used[:MAX_USED]
        padding = used[:1] * (MAX_USED - len(used))
        pools.append(rows[:, [*used, *padding, *drawn]].T)
        weights = np.where(np.isin(drawn, used), -50, -np.log(RIVALS * chance[drawn]))
        shares.append([0] * len(used) + [-50] * len(padding) + weights.tolist())
        targets.append([1 / len(used)] * len(used) + [0] * (len(padding) + RIVALS))
    if not pools:
        raise InputError("the traces name no premise to learn from")
    signals, offsets, chosen = (
        np.array(pools),
        np.array(shares, np.float32),
        np.array(targets, np.float32),
    )
    size = signals.shape[2]
    flat = signals.reshape(-1, size)

    def loss(weights: Scores) -> tuple[float, Scores]:
        linear, pairs = np.split(weights.astype(np.float32), [size])
        scores = (
            flat @ linear + np.einsum("ps,ps->p", flat @ pairs.reshape(size, size), flat)
        ).reshape(offsets.shape)
        total = logsumexp(scores + offsets, axis=1, keepdims=True)
        pull = (np.exp(scores + offsets - total) - chosen).ravel() / len(signals)
        slope = np.concatenate([pull @ flat, ((flat.T * pull) @ flat).ravel()])
        miss = total.mean() - (scores * chosen).sum() / len(signals)
        return miss + DECAY * weights @ weights, slope + 2 * DECAY * weights

    start = np.zeros(size + size**2)
    found = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 150}).x.round(3)
    return found[:size].tolist(), found[size:].reshape(size, size).tolist()
