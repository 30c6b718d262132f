"""Proves goals about one figure: by deduction, and when that stalls, with auxiliary points."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from geometry.deduction import rules
from geometry.deduction.checker import Inference, first_fault
from geometry.deduction.engine import Engine, Plan, Stage
from geometry.deduction.figure import Figure
from geometry.deduction.meaning import Meaning
from geometry.deduction.tracing import StuckError, Tracer, pruned
from geometry.proving.auxiliary import Auxiliary, Candidates
from mwp_core.expression import Expr
from mwp_core.search import best_first

PLAN = Plan(
    [
        Stage([rules.ONE_LINE]),
        Stage([*rules.ISOSCELES, *rules.CIRCLES]),
        Stage([rules.ADDITION, *rules.SIMILARITY]),
        Stage([*rules.DIVISION, *rules.CENTRES, *rules.PROPORTION]),
        Stage([*rules.SQUARES, *rules.DIAGONALS]),
        Stage([rules.STRAIGHT, *rules.TRANSVERSALS]),
    ]
)
BATCH = (6, 20)  # auxiliary points that are tried together: at first, and at most


@dataclass(frozen=True)
class Task:
    at: Mapping[str, complex]
    facts: Sequence[Expr]
    goals: Sequence[Expr]


class Attempt:
    """One run of the engine, with some auxiliary points."""

    def __init__(self, task: Task, extra: Sequence[Auxiliary] = ()) -> None:
        self.task, self.extra = task, extra
        figure = Figure({**task.at, **{point.name: point.at for point in extra}})
        facts = [*task.facts, *(fact for point in extra for fact in point.facts)]
        self.engine = Engine(Meaning(figure, facts), PLAN)

    def run(self) -> list[Inference] | None:
        """A checked proof, if the goals follow."""
        engine, goals = self.engine, self.task.goals
        rows = [row for goal in goals for row in engine.rows(goal)]
        if not engine.run(lambda: all(map(engine.follows, rows))):
            return None
        return self.derivation(goals)

    def derivation(self, claims: Sequence[Expr]) -> list[Inference] | None:
        tracer = Tracer(self.engine)
        try:
            last = [tracer.prove(claim) for claim in claims]
        except StuckError:
            return None
        steps = pruned(tracer.steps, last)
        return steps if first_fault(steps, self.engine.meaning) is None else None

    def needed(self, steps: Sequence[Inference]) -> list[Auxiliary]:
        """The auxiliary points that the steps speak of, and those that they are built on."""
        names = {name for step in steps for name in step.claim.symbols}
        for point in reversed(self.extra):
            names.update(point.given if point.name in names else ())
        return [point for point in self.extra if point.name in names]


def search(first: Attempt) -> tuple[Attempt, list[Inference]]:
    """Goes on until there is a proof or the time is up."""
    task, rng = first.task, np.random.default_rng(0)
    names = (name for number in count(1) if (name := f"X{number}") not in task.at)
    pool = Candidates(first.engine.figure, [*task.facts, *task.goals], rng)
    for trial in count():
        attempt = Attempt(task, pool.draw(min(BATCH[0] + trial, BATCH[1]), names))
        if steps := attempt.run():
            return attempt, steps
    raise AssertionError
