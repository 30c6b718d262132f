"""Trains the policy and the value model: on traces, then on the proofs that they help to find."""

import re
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch

from mwp_core.andor import Graph, Node
from mwp_core.errors import InputError
from mwp_core.training import Batch, Schedule, train
from prover.environment import State
from prover.proving import search
from prover.retrieval.corpus import read_theorems
from prover.settings import Settings
from prover.tactics.learned import BUCKETS, PREMISE, Learned, features, template

WIDTH = 64
BATCH = 256
MAX_TEMPLATES = 400
DISCOUNT = 0.8  # of the value, for each further tactic that the proof takes
PRACTICE_SHARE = 0.25  # of a batch, once there are proofs of its own
GIVEN_UP = 4  # expansions, after which an unsolved goal is an example of failure


@dataclass(frozen=True)
class Step:
    """`template` is empty for a goal that was not solved."""

    state: str
    template: str
    value: float


class _Model(torch.nn.Module):
    def __init__(self, outputs: int) -> None:
        super().__init__()
        self.embedding = torch.nn.EmbeddingBag(BUCKETS, WIDTH, mode="sum", padding_idx=0)
        self.embedding.weight.data *= 0.02
        self.head = torch.nn.Sequential(
            torch.nn.ReLU(), torch.nn.Dropout(0.4), torch.nn.Linear(WIDTH, outputs)
        )

    def forward(self, tokens: Any) -> Any:
        return self.head(self.embedding(tokens))


def _loss(outputs: Any, templates: Any, values: Any) -> Any:
    functional = torch.nn.functional
    choice = functional.cross_entropy(outputs[:, :-1], templates, ignore_index=-1, reduction="sum")
    return choice / len(outputs) + functional.binary_cross_entropy_with_logits(
        outputs[:, -1], values
    )


def traced_steps(traces: Path, split: str) -> Iterator[Step]:
    for theorem in read_theorems(traces, split):
        left = 0
        for step in reversed(theorem["traced_tactics"]):
            before = step["state_before"]
            left = 0 if step["state_after"].count("⊢") < before.count("⊢") else left + 1
            yield Step(
                before, template(step["annotated_tactic"][0], before), DISCOUNT ** (left + 1)
            )


def found_steps(graph: Graph[State, Any]) -> Iterator[Step]:
    def length(node: Node[State]) -> int:
        return 1 + sum(map(length, node.proof.children)) if node.proof else 0

    for state, node in graph.nodes.items():
        if node.proof:
            marked = re.sub(
                r"\b[A-Z]\w*(?:\.[\w'?!]+)+", PREMISE, node.proof.label.removesuffix("; done")
            )
            yield Step(state.text, template(marked, state.text), DISCOUNT ** length(node))
        elif node.expansions >= GIVEN_UP:
            yield Step(state.text, "", 0)


def fit(traced: Sequence[Step], found: Sequence[Step], schedule: Schedule) -> Learned:
    steps = [*traced, *found]
    counts = Counter(step.template for step in steps if 0 < len(step.template) < 80)
    templates = [text for text, _ in counts.most_common(MAX_TEMPLATES)]
    numbers = {text: number for number, text in enumerate(templates)}
    tokens = np.array([features(step.state) for step in steps])
    labels = np.array([numbers.get(step.template, -1) for step in steps])
    values = np.array([step.value for step in steps], np.float32)

    def draw(rng: np.random.Generator) -> Batch:
        rows = rng.integers(len(traced), size=BATCH)
        if found:
            own = int(BATCH * PRACTICE_SHARE)
            rows[:own] = rng.integers(len(traced), len(steps), size=own)
        return (
            tokens[rows] * (rng.random((BATCH, tokens.shape[1])) > 0.3),
            labels[rows],
            values[rows],
        )

    state = train(lambda: _Model(len(templates) + 1), draw, _loss, schedule).state_dict()
    arrays = (array.numpy() for array in state.values())
    return Learned(templates, dict(zip(("embedding", "weight", "bias"), arrays, strict=True)))


def train_policy(
    traces: Path,
    out: Path,
    practice: Sequence[Path] = (),
    rounds: int = 2,
    timeout: float = 10,
    steps: int = 2000,
    jobs: int = 1,
    seed: int = 0,
) -> Iterator[str]:
    """Writes `out` after each round, and yields a line about the round."""
    if out.exists():
        Learned.load(out)  # only a policy is overwritten
    traced, found = list(traced_steps(traces, "train")), dict[str, Step]()
    if not traced:
        raise InputError("the traces' train split has no tactic to learn from")
    held_out = list(traced_steps(traces, "val"))
    for number in range(1 + rounds * bool(practice)):
        line = f"round {number}:"
        if number:
            settings = Settings(timeout=timeout, policy=out, jobs=jobs, seed=seed)
            results = [result for path in practice for result in search(path, settings=settings)]
            graphs = (r.graph for r in results if r.graph and (r.proof or not r.graph.root.proof))
            for step in (step for graph in graphs for step in found_steps(graph)):
                found[step.state] = max(step, found.get(step.state, step), key=lambda s: s.value)
            line += f" proved {sum(bool(result.proof) for result in results)} of {len(results)};"
        with tempfile.TemporaryDirectory() as folder:
            learned = fit(
                traced, list(found.values()), Schedule(steps, Path(folder, "checkpoint"), seed=seed)
            )
        learned.save(out)
        line += f" trained on {len(traced) + len(found)} states"
        yield line + (
            f"; {_top_ten(learned, held_out):.1f}% of val's tactics are in its first ten templates"
            if held_out
            else ""
        )


def _top_ten(learned: Learned, steps: Sequence[Step]) -> float:
    firsts = (np.argsort(-learned.outputs(step.state)[:-1])[:10] for step in steps)
    hits = (
        step.template in (learned.templates[n] for n in first)
        for step, first in zip(steps, firsts, strict=True)
    )
    return 100 * sum(hits) / len(steps)
