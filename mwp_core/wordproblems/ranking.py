"""Works out a solver's programs, and ranks their answers by the chance of being right."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from mathsets.wordproblems import WordProblem
from mwp_core.wordproblems import checking, systems
from mwp_core.wordproblems.knowledge import Knowledge
from mwp_core.wordproblems.programs import Program, filled, quantities_in
from mwp_core.wordproblems.story import Story
from mwp_core.wordproblems.systems import Outcome

SURE_OF_ASKED = 0.6  # with less agreement on which unknown is asked for, all of them are given
PRIOR = 2.0  # how firmly a fit holds to the weights below, in examples' worth
# For: 1, the log-odds of the answer and that there is one, the share of the beam; then the checks
WEIGHTS = (0.0, 0.6, 0.2, 0.5, -0.5, -0.5, -2.0, 0.3, -2.0, -0.7, -0.5, -1.0, -0.3, 0.0)


@dataclass(frozen=True)
class Candidate:
    """`others` are further roots that the story allows as well."""

    program: Program
    outcome: Outcome
    features: tuple[float, ...] = ()
    confidence: float = 0.0
    others: tuple[Outcome, ...] = ()

    @property
    def key(self) -> tuple[float, ...]:
        """Equal for candidates that solve the story alike, whichever unknowns they ask for."""
        return _rounded(self.outcome.scored(by_unknowns=True))


def _rounded(values: Iterable[float]) -> tuple[float, ...]:
    return tuple(sorted(float(f"{value:.9g}") for value in values))


def _log_odds(chance: float) -> float:
    chance = min(max(chance, 1e-4), 1 - 1e-4)
    return math.log(chance / (1 - chance))


def ranked(
    proposals: Iterable[tuple[float, Program]],
    answerable: float,
    story: Story,
    knowledge: Knowledge,
    weights: Sequence[float] = (),
) -> list[Candidate]:
    """Best first. Programs with one answer pool their probability."""

    def worked(program: Program) -> Candidate | None:
        statements = [filled(statement, story.values) for statement in program]
        outcomes = checking.allowed(story, systems.run(statements), knowledge)
        distinct = list({_rounded(outcome.values): outcome for outcome in outcomes}.values())
        return Candidate(program, distinct[-1], others=tuple(distinct[:-1])) if distinct else None

    pools: dict[tuple[float, ...], list[tuple[Candidate, float]]] = defaultdict(list)
    for score, program in sorted(proposals, key=lambda proposal: -proposal[0]):
        if quantities_in(program) and (candidate := worked(program)):
            pools[candidate.key].append((candidate, math.exp(score)))
    total, candidates = sum(chance for pool in pools.values() for _, chance in pool) or 1, []
    for pool in pools.values():
        candidate, chance = pool[0][0], sum(chance for _, chance in pool)
        asked = _rounded(candidate.outcome.values)
        if sum(p for c, p in pool if _rounded(c.outcome.values) == asked) < SURE_OF_ASKED * chance:
            candidate = worked(tuple(s for s in candidate.program if s.op == "=")) or candidate
        checks = checking.features(candidate.program, candidate.outcome, story, knowledge)
        features = (
            1.0,
            _log_odds(chance),
            min(_log_odds(answerable), 4) - 4,
            chance / total,
            *checks,
        )
        odds = math.exp(float(np.dot(features, weights or WEIGHTS)))
        candidates.append(replace(candidate, features=features, confidence=odds))
    # The answers and "none of these" share the probability.
    every = 1 + sum(candidate.confidence for candidate in candidates)
    shares = [replace(c, confidence=c.confidence / every) for c in candidates]
    return sorted(shares, key=lambda candidate: -candidate.confidence)


def marked(candidates: Iterable[Candidate], problem: WordProblem) -> list[tuple[Candidate, bool]]:
    return [(c, problem.is_right(c.outcome.scored(problem.by_unknowns))) for c in candidates]


def fit(problems: Sequence[Sequence[tuple[Candidate, bool]]]) -> list[float]:
    """The weights under which each problem's right candidate, or none, is likeliest."""
    from scipy.optimize import minimize

    tables = [
        (np.array([c.features for c, _ in p]), [right for _, right in p]) for p in problems if p
    ]

    def cost(weights: np.ndarray) -> tuple[float, np.ndarray]:
        drift = weights - WEIGHTS
        total, slope = PRIOR * drift @ drift / 2, PRIOR * drift
        for features, right in tables:
            scores = features @ weights
            every = np.logaddexp.reduce(scores, initial=0.0)
            total, slope = total + every, slope + np.exp(scores - every) @ features
            if any(right):
                total, slope = (
                    total - scores[right.index(True)],
                    slope - features[right.index(True)],
                )
        return total, slope

    return [round(float(weight), 4) for weight in minimize(cost, WEIGHTS, jac=True).x]
