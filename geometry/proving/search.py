"""Proves goals about one figure: by deduction, and when that stalls, with auxiliary points."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import count

import numpy as np

from geometry.deduction import rules
from geometry.deduction.cases import Applied
from geometry.deduction.checker import Inference, first_fault
from geometry.deduction.engine import Engine, Plan, Stage
from geometry.deduction.meaning import Meaning
from geometry.deduction.tracing import StuckError, Tracer, pruned
from geometry.proving.auxiliary import Auxiliary, Candidates, needed, with_points
from mwp_core.expression import Expr
from mwp_core.search import best_first

PLAN = Plan(
    [
        Stage([rules.ONE_LINE]),
        Stage([rules.EQUAL_RADII, *rules.ISOSCELES, *rules.CIRCLES]),
        Stage([rules.ADDITION, *rules.SIMILARITY]),
        Stage([*rules.DIVISION, *rules.CENTRES, *rules.PROPORTION]),
        Stage([*rules.SQUARES, *rules.DIAGONALS]),
        Stage([rules.STRAIGHT, *rules.TRANSVERSALS]),
    ]
)
BATCH = (6, 22)  # auxiliary points that are tried together: at first, and at most
VISITS = 5  # batches that are built on one set of kept points
BRANCHING = 8  # batches on the bare figure, for each time that some points are kept at random
MAX_KEPT = 6


class Attempt:
    """One run of the engine, with some auxiliary points and some lemmas taken as given."""

    def __init__(
        self, meaning: Meaning, extra: Sequence[Auxiliary] = (), lemmas: Iterable[Expr] = ()
    ) -> None:
        self.extra, self.engine = extra, Engine(with_points(meaning, extra, lemmas), PLAN)

    def prove(self, goals: Sequence[Expr]) -> list[Inference] | None:
        """A checked proof, if the goals follow."""
        return self.derivation(goals) if self.engine.run(goals) else None

    def derivation(self, claims: Sequence[Expr]) -> list[Inference] | None:
        tracer = Tracer(self.engine)
        try:
            last = [tracer.conclude(claim) for claim in claims]
        except StuckError:
            return None
        steps = pruned(tracer.steps, last)
        return steps if first_fault(steps, self.engine.meaning) is None else None

    def so_far(self, limit: int) -> list[Inference]:
        """A checked derivation of the first things that were found."""
        names, claims = self.engine.figure.names, dict[Expr, None]()
        for source in (record.source for record in self.engine.records):
            if isinstance(source, Applied) and source.rule not in (rules.ONE_LINE, rules.ADDITION):
                rule, points = source.rule, [names[index] for index in source.points]
                claims[rule.about(rule.conclusions, points)[source.conclusion]] = None
        return self.derivation(list(claims)[:limit]) or []


@dataclass(frozen=True)
class _Node:
    """Points that are kept, so that more can be built on them."""

    kept: tuple[Auxiliary, ...]
    cost: float
    visits: int = 0
    pool: Candidates | None = None
    enough: tuple[Auxiliary, ...] | None = None  # set once these points give a proof


@dataclass
class Search:
    """Tries batches of points. What a batch shows about the figure's own points is kept as a
    lemma, so a proof that needs several constructions need not draw them all at once."""

    meaning: Meaning
    goals: Sequence[Expr]
    _lemmas: dict[Expr, list[Auxiliary]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.first = self._base = Attempt(self.meaning)
        self._rng, self._batches = np.random.default_rng(0), count(BATCH[0])
        self._names = (name for n in count(1) if (name := f"X{n}") not in self.meaning.figure.at)

    def run(self) -> tuple[list[Auxiliary], list[Inference]]:
        """Goes on until there is a proof or the time is up."""
        if steps := self.first.prove(self.goals):
            return [], steps
        for node in best_first(_Node((), 0), self._expand):
            if node.enough is not None and (found := self._tidied(node.enough)):
                return found
        raise TimeoutError

    def _expand(self, node: _Node) -> Iterator[tuple[float, _Node]]:
        pool = node.pool or self._pool(node.kept)
        drawn = pool.draw(min(next(self._batches), BATCH[1] - len(node.kept)), self._names)
        if not drawn:
            return
        attempt = Attempt(self.meaning, [*node.kept, *drawn], self._lemmas)
        cost, kept = node.cost + 1, list[Auxiliary]()
        if steps := attempt.prove(self.goals):
            yield cost, _Node((), cost, enough=tuple(self._behind(attempt, steps)))
        elif lemma := self._learn(attempt):
            kept = needed(attempt.extra, lemma)
        elif not node.kept and node.visits % BRANCHING == BRANCHING - 1:
            kept = drawn[:2]
        if kept:
            yield node.cost, _Node(tuple(kept[:MAX_KEPT]), node.cost)
        if not node.kept or node.visits + 1 < VISITS:
            yield cost, replace(node, cost=cost, visits=node.visits + 1, pool=pool)

    def _pool(self, kept: Sequence[Auxiliary]) -> Candidates:
        meaning = with_points(self.meaning, kept, self._lemmas)
        recent = [point.name for point in kept]
        return Candidates(meaning.figure, [*meaning.givens, *self.goals], self._rng, recent)

    def _learn(self, attempt: Attempt) -> list[Inference]:
        """Keep what the attempt has shown about the original points. Returns the last proof."""
        last: list[Inference] = []
        while claims := next(self._base.engine.unlocked(attempt.engine), None):
            claims = [claim for claim in claims if claim not in self._lemmas]
            if not claims or not (steps := attempt.derivation(claims)):
                break
            last = steps if needed(attempt.extra, steps) else last
            self._lemmas |= dict.fromkeys(claims, self._behind(attempt, steps))
            self._base = Attempt(self.meaning, (), self._lemmas)
            if self._base.engine.run(self.goals):
                break
        return last

    def _behind(self, attempt: Attempt, steps: Sequence[Inference]) -> list[Auxiliary]:
        """The points that the steps need, and that their lemmas need."""
        earlier = (p for step in steps if step.given for p in self._lemmas.get(step.claim, ()))
        return list(dict.fromkeys([*earlier, *needed(attempt.extra, steps)]))

    def _tidied(
        self, points: Sequence[Auxiliary]
    ) -> tuple[list[Auxiliary], list[Inference]] | None:
        """A proof with no lemma taken as given, and with as few points as time allows."""
        if not (steps := Attempt(self.meaning, points).prove(self.goals)):
            return None
        best = needed(points, steps), steps
        with suppress(TimeoutError):
            for spare in reversed(best[0]):
                fewer = _without(best[0], spare)
                if len(fewer) < len(best[0]) and (
                    steps := Attempt(self.meaning, fewer).prove(self.goals)
                ):
                    best = needed(fewer, steps), steps
        return best


def _without(points: Sequence[Auxiliary], spare: Auxiliary) -> list[Auxiliary]:
    gone = {spare.name}
    for point in points:
        gone.update([point.name] * (not gone.isdisjoint(point.given)))
    return [point for point in points if point.name not in gone]
