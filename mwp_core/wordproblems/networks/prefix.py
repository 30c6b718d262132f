"""The decoders that write in prefix order: as a plain sequence (DNS), or goal by goal (GTS).

Both learn the one normal form of each program, and can only write well-formed ones.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

import torch
from torch import Tensor, nn

from mwp_core.expression import Expr
from mwp_core.wordproblems import targets
from mwp_core.wordproblems.alignment import Example
from mwp_core.wordproblems.networks.encoders import WIDTH
from mwp_core.wordproblems.networks.operands import Attention, Reading, feed_forward
from mwp_core.wordproblems.programs import ARITHMETIC, MAX_STEPS, Program, operand
from mwp_core.wordproblems.story import Story

OPS = (*ARITHMETIC, "=", ";")  # a token is one of these, or len(OPS) plus an operand's slot
BEAM = 5


def tokens_of(example: Example) -> list[int]:
    trees = [
        targets.as_tree(term, lambda slot: Expr("slot", name=str(slot)))
        for term in example.targets[0]
    ]
    tree = reduce(lambda rest, first: Expr(";", (first, rest)), reversed(trees))
    return [OPS.index(node.op) if node.args else len(OPS) + int(node.name) for node in tree.walk()]


def program_of(tokens: Sequence[int]) -> Program:
    stack: list[Expr] = []
    for token in reversed(tokens):
        stack.append(
            Expr(OPS[token], (stack.pop(), stack.pop()))
            if token < len(OPS)
            else operand(token - len(OPS))
        )
    statements = []
    while stack[0].op == ";":
        first, stack[0] = stack[0].args
        statements.append(first)
    return (*statements, stack[0])


def _open(tokens: Sequence[int]) -> int:
    """How many operands are still owed."""
    return 1 + sum(1 if token < len(OPS) else -1 for token in tokens)


class PrefixDecoder(nn.Module):
    """A subclass says what is wanted next (`wanted`) and takes note of each token (`advance`)."""

    def __init__(self) -> None:
        super().__init__()
        self.ops = nn.Parameter(torch.randn(len(OPS), WIDTH) / 2)
        self.attention, self.query = Attention(), feed_forward(2 * WIDTH)
        self.keys, self.scores = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, 1)
        self.dropout = nn.Dropout(0.1)

    def start(self, goal: Tensor) -> Any:
        raise NotImplementedError

    def wanted(self, states: Sequence[Any]) -> Tensor:
        raise NotImplementedError

    def advance(
        self, states: Sequence[Any], tokens: Sequence[int], vectors: Tensor, context: Tensor
    ) -> list[Any]:
        raise NotImplementedError

    def _next(self, reading: Reading, states: Sequence[Any]) -> tuple[Tensor, Tensor, Tensor]:
        """Each token's log-probability and vector, and what was read to choose."""
        wanted = self.dropout(self.wanted(states))
        context = torch.cat(
            [wanted, self.attention(wanted, reading.text, reading.text_present)], -1
        )
        vectors = torch.cat([self.ops.expand(len(states), -1, -1), reading.operands], 1)
        scores = self.scores(torch.tanh(self.keys(vectors) + self.query(context)[:, None]))[
            ..., 0
        ].float()
        absent = nn.functional.pad(~reading.present, (len(OPS), 0))
        return scores.masked_fill(absent, -1e4).log_softmax(1), vectors, context

    def loss(self, reading: Reading, examples: Sequence[Example]) -> Tensor:
        written, states, total = (
            list(map(tokens_of, examples)),
            list(map(self.start, reading.goal)),
            0.0,
        )
        for position in range(max(map(len, written))):
            if len(rows := [n for n, row in enumerate(written) if position < len(row)]) < len(
                written
            ):
                reading, written, states = (
                    reading[rows],
                    [written[n] for n in rows],
                    [states[n] for n in rows],
                )
            scores, vectors, context = self._next(reading, states)
            tokens, every = [row[position] for row in written], list(range(len(written)))
            total = total - scores[every, tokens].sum()
            states = self.advance(states, tokens, vectors[every, tokens], context)
        return total

    def search(self, reading: Reading, story: Story) -> list[tuple[float, Program]]:
        beam: list[tuple[float, list[int]]] = [(0.0, [])]
        states, finished = [self.start(reading.goal[0])], []
        for _ in range(2 * MAX_STEPS + 1):
            scores, vectors, context = self._next(reading[[0] * len(beam)], states)
            totals = scores + scores.new_tensor([score for score, _ in beam])[:, None]
            best, places = totals.flatten().topk(BEAM)
            rows, tokens = (places // totals.shape[1]).tolist(), (places % totals.shape[1]).tolist()
            states = self.advance(
                [states[n] for n in rows], tokens, vectors[rows, tokens], context[rows]
            )
            beam = [
                (s, [*beam[n][1], t]) for s, n, t in zip(best.tolist(), rows, tokens, strict=True)
            ]
            finished += [(score, program_of(row)) for score, row in beam if not _open(row)]
            floor = max([score for score, _ in finished], default=-math.inf) + math.log(1e-3)
            going = [n for n, (score, row) in enumerate(beam) if _open(row) and score > floor]
            if not going:
                break
            beam, states = [beam[n] for n in going], [states[n] for n in going]
        return finished


class SequenceDecoder(PrefixDecoder):
    def __init__(self) -> None:
        super().__init__()
        self.cell = nn.GRUCell(3 * WIDTH, WIDTH)

    def start(self, goal: Tensor) -> Tensor:
        return goal

    def wanted(self, states: Sequence[Tensor]) -> Tensor:
        return torch.stack(list(states))

    def advance(
        self, states: Sequence[Tensor], tokens: Sequence[int], vectors: Tensor, context: Tensor
    ) -> list[Tensor]:
        return list(self.cell(torch.cat([vectors, context], -1), self.wanted(states)))


@dataclass(frozen=True)
class _Goals:
    """The open goals, and the operations that wait for them, each with its left side if done."""

    goals: tuple[Tensor, ...]
    waiting: tuple[tuple[Tensor, Tensor | None], ...] = ()


class TreeDecoder(PrefixDecoder):
    """An operation splits its goal in two. The right one also sees the finished left subtree."""

    def __init__(self) -> None:
        super().__init__()
        self.split, self.merge = nn.Linear(3 * WIDTH, 4 * WIDTH), nn.Linear(3 * WIDTH, 2 * WIDTH)
        self.settle = nn.Linear(2 * WIDTH, 2 * WIDTH)
        self.nothing = nn.Parameter(torch.zeros(WIDTH))

    @staticmethod
    def _gated(both: Tensor) -> Tensor:
        value, gate = both.chunk(2, -1)
        return value.tanh() * gate.sigmoid() * 2

    def start(self, goal: Tensor) -> _Goals:
        return _Goals((goal,))

    def wanted(self, states: Sequence[_Goals]) -> Tensor:
        lefts = [s.waiting[-1][1] if s.waiting else None for s in states]
        seen = torch.stack([self.nothing if left is None else left for left in lefts])
        return self._gated(
            self.settle(torch.cat([torch.stack([s.goals[-1] for s in states]), seen], -1))
        )

    def advance(
        self, states: Sequence[_Goals], tokens: Sequence[int], vectors: Tensor, context: Tensor
    ) -> list[_Goals]:
        lefts, rights = (
            half.unbind()
            for half in self._gated(self.split(torch.cat([vectors, context], -1))).chunk(2, -1)
        )
        result, done = list(states), {}
        for n, (state, token, vector) in enumerate(
            zip(states, tokens, vectors.unbind(), strict=True)
        ):
            if token < len(OPS):
                result[n] = _Goals(
                    (*state.goals[:-1], rights[n], lefts[n]), (*state.waiting, (vector, None))
                )
            else:
                result[n], done[n] = _Goals(state.goals[:-1], state.waiting), vector
        while done:  # a finished subtree becomes a left side, or finishes its parent too
            joining: dict[int, Tensor] = {}
            for n, vector in done.items():
                if result[n].waiting:
                    *rest, (op, left) = result[n].waiting
                    result[n] = _Goals(
                        result[n].goals, (*rest, (op, vector)) if left is None else tuple(rest)
                    )
                    joining |= {} if left is None else {n: torch.cat([op, left, vector])}
            merged = self._gated(self.merge(torch.stack(list(joining.values())))) if joining else []
            done = dict(zip(joining, merged, strict=True))
        return result
