"""The bottom-up decoder (DeductReasoner): each step joins two values, which stay in reach."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import torch
from torch import Tensor, nn

from mwp_core.expression import Expr
from mwp_core.wordproblems import programs, targets
from mwp_core.wordproblems.alignment import Example
from mwp_core.wordproblems.networks.encoders import WIDTH
from mwp_core.wordproblems.networks.operands import Attention, Reading, feed_forward
from mwp_core.wordproblems.programs import ARITHMETIC, COMMUTATIVE, MAX_STEPS, Program
from mwp_core.wordproblems.story import Story
from mwp_core.wordproblems.targets import Move

OPS = (*ARITHMETIC, "=", "ask")
PAIR_WIDTH = 96
BEAM = 8
FAINT = math.log(1e-3)  # of a hypothesis against the best finished one
BLIND = 0.3  # share of training stories whose values are hidden, so that wording stays the main cue
_STAND_INS = (Fraction(1009, 7), Fraction(613, 11), Fraction(277, 13))  # for the unknowns


@dataclass(frozen=True)
class _Hypothesis:
    """`prints` are values with the unknowns at fixed points: equal for equivalent expressions."""

    score: float
    trees: tuple[Expr, ...]
    prints: tuple[Fraction, ...]
    statements: tuple[int, ...] = ()
    loose: frozenset[int] = frozenset()  # results that nothing uses yet

    def after(self, move: Move, score: float) -> "_Hypothesis":
        """Raises ArithmeticError for a step that has no value, or no point."""
        op, i, j = move
        a, b, slot = self.prints[i], self.prints[j], len(self.trees)
        value = a if op == "ask" else abs(a - b) if op == "=" else programs.calculate(op, a, b)
        tree = self.trees[i] if op == "ask" else Expr(op, (self.trees[i], self.trees[j]))
        stated = [self.trees[n] for n in self.statements]
        if tree in (stated if op in ("=", "ask") else self.trees):
            raise ArithmeticError
        statements, loose = self.statements, self.loose - {i, j}
        statements, loose = (
            ((*statements, slot), loose) if op in ("=", "ask") else (statements, loose | {slot})
        )
        return _Hypothesis(
            self.score + score, (*self.trees, tree), (*self.prints, value), statements, loose
        )

    @property
    def key(self) -> tuple[frozenset[Fraction], ...]:
        return tuple(
            frozenset(self.prints[n] for n in part) for part in (self.statements, self.loose)
        )

    @property
    def program(self) -> Program | None:
        if len(self.loose) != (0 if self.statements else 1):
            return None
        return tuple(self.trees[n] for n in self.statements or self.loose)


class DagDecoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.ops, self.uses = nn.Embedding(len(OPS), WIDTH), nn.Embedding(3, WIDTH)
        self.focus, self.refresh = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, WIDTH)
        self.roles = nn.Linear(WIDTH, 4 * PAIR_WIDTH)
        self.sense = nn.Linear(6, PAIR_WIDTH, bias=False)
        self.scores = nn.Linear(PAIR_WIDTH, len(OPS))
        self.join, self.cell = feed_forward(4 * WIDTH), nn.GRUCell(WIDTH, WIDTH)
        self.attention, self.norm = Attention(), nn.LayerNorm(WIDTH)
        self.stop, self.dropout = feed_forward(2 * WIDTH, 1), nn.Dropout(0.1)

    def _moves(self, reading: Reading, uses: Tensor) -> Tensor:
        """Log-probabilities by row, left operand, right operand and operation."""
        nodes = reading.operands + self.uses(uses.clamp(max=2))
        nodes = nodes + self.refresh(nn.functional.gelu(nodes + self.focus(reading.goal)[:, None]))
        left, right, first, second = self.roles(self.dropout(nodes)).chunk(4, -1)
        a, b = reading.values[:, :, None], reading.values[:, None]

        def whole(value: Tensor) -> Tensor:
            return (value - value.round()).abs() < 1e-7

        sense = torch.stack(
            [a > b, a < b, whole(a / b), whole(b / a), whole(100 * a / b), whole(a * b)], -1
        )
        pairs = torch.addcmul(left[:, :, None] + right[:, None], first[:, :, None], second[:, None])
        scores = self.scores((pairs + self.sense(sense.to(pairs.dtype))).relu_()).float()
        same = torch.eye(nodes.shape[1], dtype=torch.bool, device=nodes.device)[..., None]
        either = torch.tensor([op in COMMUTATIVE for op in OPS], device=nodes.device)
        scores = scores + scores.transpose(1, 2) * either
        allowed = (same.cumsum(1) > 0) | ~either
        allowed = allowed & torch.cat([~same | either[:-2], ~same, same], -1)
        allowed = allowed & (reading.present[:, :, None] & reading.present[:, None])[..., None]
        return scores.masked_fill(~allowed, -1e4).flatten(1).log_softmax(1).view_as(scores)

    def _advance(
        self, reading: Reading, uses: Tensor, moves: Sequence[Move], values: Sequence[float]
    ) -> tuple[Reading, Tensor, Tensor]:
        """The reading and the counts of use after each row's move, and the log-odds of stopping."""
        device = uses.device
        op, i, j = torch.tensor([(OPS.index(m[0]), *m[1:]) for m in moves], device=device).T
        rows = torch.arange(len(moves), device=device)
        a, b = reading.operands[rows, i], reading.operands[rows, j]
        result = self.join(torch.cat([a + self.ops(op), b, a * b, reading.goal], -1))
        goal = self.cell(result, reading.goal)
        found = self.attention(goal + result, reading.text, reading.text_present)
        goal, result = self.norm(goal + found), self.norm(result + found)
        counted = nn.functional.one_hot(torch.stack([i, j]), uses.shape[1]).amax(0)
        uses = nn.functional.pad(uses + counted, (0, 1))
        reading = replace(
            reading,
            goal=goal,
            operands=torch.cat([reading.operands, result[:, None]], 1),
            present=torch.cat([reading.present, op[:, None] < OPS.index("=")], 1),
            values=torch.cat([reading.values, reading.values.new_tensor(values)[:, None]], 1),
        )
        waiting = (reading.present & (uses == 0))[:, programs.FIRST_QUANTITY : -1, None]
        unused = (reading.operands[:, programs.FIRST_QUANTITY : -1] * waiting).sum(1)
        return reading, uses, self.stop(torch.cat([goal, unused / 2], -1))[:, 0]

    def loss(self, reading: Reading, examples: Sequence[Example]) -> Tensor:
        """Every move that leads to an equivalent program is right. The likeliest is followed."""
        left = [list(example.targets) for example in examples]
        numbers = reading.values.tolist()
        seeing = (torch.rand(len(examples)) >= BLIND * self.training).tolist()
        hidden = reading.values.new_tensor([1.0 if sees else math.nan for sees in seeing])
        reading = replace(reading, values=reading.values * hidden[:, None])
        uses, total, active = (
            torch.zeros_like(reading.present, dtype=torch.long),
            0.0,
            list(range(len(examples))),
        )
        while active:
            scores, slot = self._moves(reading, uses), uses.shape[1]
            options = [[targets.moves(target) for target in left[n]] for n in active]
            right = [
                _sensible(set().union(*sets), numbers[n])
                for n, sets in zip(active, options, strict=True)
            ]
            most = max(map(len, right))
            flat = [
                [(i * slot + j) * len(OPS) + OPS.index(op) for op, i, j in row] for row in right
            ]
            places = torch.tensor(
                [row + [-1] * (most - len(row)) for row in flat], device=uses.device
            )
            chances = (
                scores.flatten(1).gather(1, places.clamp(min=0)).masked_fill(places < 0, -math.inf)
            )
            chosen = [
                row[best] for row, best in zip(right, chances.argmax(1).tolist(), strict=True)
            ]
            for n, move, sets in zip(active, chosen, options, strict=True):
                kept = (t for t, moves in zip(left[n], sets, strict=True) if move in moves)
                left[n] = list(dict.fromkeys(targets.after(target, move, slot) for target in kept))
                numbers[n].append(_value(move, numbers[n]))
            values = [numbers[n][-1] if seeing[n] else math.nan for n in active]
            reading, uses, stop = self._advance(reading, uses, chosen, values)
            over = [() in left[n] for n in active]
            unsaid = [done and examples[n].open_ended for n, done in zip(active, over, strict=True)]
            total = total - chances.logsumexp(1).clamp(min=-100).sum()  # below that, a barred move
            total = total + nn.functional.binary_cross_entropy_with_logits(
                stop, stop.new_tensor(over), 1 - stop.new_tensor(unsaid), reduction="sum"
            )
            rows = [row for row, done in enumerate(over) if not done]
            reading, uses, active = reading[rows], uses[rows], [active[row] for row in rows]
        return total

    def search(self, reading: Reading, story: Story) -> list[tuple[float, Program]]:
        """Programs with their log-probabilities. Equivalent ones pool theirs."""
        prints = (*programs.CONSTANTS, *_STAND_INS, *story.values)
        beam = [_Hypothesis(0.0, tuple(map(programs.operand, range(len(prints)))), prints)]
        uses = torch.zeros_like(reading.present, dtype=torch.long)
        finished: list[tuple[float, Program]] = []
        for _ in range(MAX_STEPS):
            scores, slot = self._moves(reading, uses), uses.shape[1]
            totals = scores.flatten(1) + scores.new_tensor([h.score for h in beam])[:, None]
            best, places = totals.flatten().topk(2 * BEAM)
            floor = max([best[0].item(), *(score for score, _ in finished)]) + FAINT
            grown: dict[object, tuple[int, Move, _Hypothesis]] = {}
            for total, place in zip(best.tolist(), places.tolist(), strict=True):
                row, rest = divmod(place, totals.shape[1])
                move = OPS[rest % len(OPS)], *divmod(rest // len(OPS), slot)
                try:
                    new = beam[row].after(move, total - beam[row].score)
                except ArithmeticError:
                    continue
                if known := grown.get(new.key):
                    pooled = known[2].score + math.log1p(math.exp(total - known[2].score))
                    grown[new.key] = *known[:2], replace(known[2], score=pooled)
                elif len(grown) < BEAM and total > floor:
                    grown[new.key] = row, move, new
            if not grown:
                break
            rows, moves, beam = map(list, zip(*grown.values(), strict=True))
            values = [
                math.nan if h.trees[-1].symbols & {*programs.UNKNOWNS} else float(h.prints[-1])
                for h in beam
            ]
            reading, uses, stop = self._advance(reading[rows], uses[rows], moves, values)
            ending, going = (nn.functional.logsigmoid(sign * stop).tolist() for sign in (1, -1))
            finished += [
                (h.score + end, h.program) for h, end in zip(beam, ending, strict=True) if h.program
            ]
            beam = [replace(h, score=h.score + more) for h, more in zip(beam, going, strict=True)]
            if max(h.score for h in beam) < floor:
                break
        return finished


def _value(move: Move, numbers: Sequence[float]) -> float:
    op, i, j = move
    try:
        return float(ARITHMETIC[op](Fraction(numbers[i]), Fraction(numbers[j])))
    except (ArithmeticError, KeyError, ValueError):
        return math.nan


def _sensible(moves: set[Move], numbers: Sequence[float]) -> list[Move]:
    """Without those that go below zero on the way, where there are others."""
    every = sorted(moves)
    every = [m for m in every if m[1] != m[2] or m[0] in (*COMMUTATIVE, "ask")] or every
    return [m for m in every if not (m[0] == "-" and numbers[m[1]] < numbers[m[2]])] or every
