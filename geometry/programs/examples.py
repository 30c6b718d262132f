"""The examples that the engine makes: solved problems, and other questions on their figures."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations, count
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from diagram.parser import parse_diagram
from diagram.training.lettering import Rng, pick
from geometry import readings
from geometry.choosing import choose
from geometry.evaluation import Problem as Published
from geometry.explaining import Explanation, explain
from geometry.fit.verdict import Kind
from geometry.generation.givens import Names, enough, quantity, size
from geometry.generation.problems import generate
from geometry.grounding import ground
from geometry.problem import Problem
from geometry.programs import tokens
from geometry.programs.compiler import compile_derivation
from geometry.programs.observing import Observation, observe, observed, thumbnail
from geometry.question import parse_question
from geometry.reasoning import Finding, examine
from geometry.vocabulary import core, equals, is_point, letters
from geometry.wording import describe, words
from mwp_core import deadline
from mwp_core.drafts import draft_of
from mwp_core.errors import InputError
from mwp_core.expression import Expr, call, number

FORMAT_VERSION = 1
REAL, VARIED, GENERATED = 0, 1, 2
CANDIDATES = 7  # sizes among which a new question's givens are chosen
LONGEST_VARIED = 6  # operations: school problems are seldom longer
PATIENCE = 0.25  # seconds for one new question

Example = tuple[int, Observation, str]


@dataclass(frozen=True)
class Shard:
    """Some problems, each with so many tries at a new question, and where their examples go."""

    problems: Sequence[tuple[Published, int]]
    path: Path
    seed: tuple[int, int]


def write_shard(shard: Shard) -> None:
    rng, examples = np.random.default_rng(shard.seed), list[Example]()
    for problem, tries in shard.problems:
        made = generate(rng)
        seen = observed(made.problem, made.finding.grounded, made.question, thumbnail(made.picture))
        examples += _compiled(GENERATED, seen, made.finding, made.derived)
        with suppress(InputError, TimeoutError):
            examples += _of_problem(problem, tries, rng)
    rows = [
        (kind, seen.codes, seen.sizes, seen.picture, *written)
        for kind, seen, program in examples
        if (written := tokens.encoded(program, seen.numbers))
    ]
    names = ("kinds", "codes", "sizes", "pictures", "tokens", "values")
    columns = dict(zip(names, map(np.array, zip(*rows, strict=True)), strict=False))
    with draft_of(shard.path) as draft, draft.open("wb") as file:
        np.savez_compressed(file, format_version=FORMAT_VERSION, allow_pickle=False, **columns)


def _compiled(
    kind: int, seen: Observation, finding: Finding, derived: Explanation | None
) -> Iterator[Example]:
    with suppress(InputError):
        if derived:
            program = compile_derivation(derived, finding.grounded, seen.numbers)
            if kind == REAL or f"V_{LONGEST_VARIED - 1}" not in program:
                yield kind, seen, program


def _of_problem(problem: Published, tries: int, rng: Rng) -> Iterator[Example]:
    """Only if the engine's answer is the data set's: then its reading can be trusted."""
    figure = parse_diagram(problem.image)
    asked = parse_question(problem.question, *readings.vocabulary(figure), True)
    with deadline.within(20 * PATIENCE):
        finding = choose(figure, asked).finding
    verdict = finding.verdict
    if verdict.kind is not Kind.DETERMINED or not problem.mark(verdict.roots[0][0], None).right:
        return
    seen, said = observe(figure, problem.question, asked), set[frozenset[Expr]]()
    yield from _compiled(REAL, seen, finding, explain(finding))
    for _ in range(tries):
        with suppress(InputError, TimeoutError), deadline.within(PATIENCE):
            other = _another(rng, finding)
            if other and frozenset(other.literals) not in said:
                said.add(frozenset(other.literals))
                yield from _solved(other, seen.picture)


def _solved(problem: Problem, picture: NDArray[np.uint8]) -> Iterator[Example]:
    finding = examine(problem)
    if finding.verdict.kind is Kind.DETERMINED:
        *facts, goal = (term for term in problem.literals if not term.op.startswith("PointLies"))
        question = f"{', '.join(describe(facts[::-1]))}. Find {words(goal.args[0])}."
        seen = observed(problem, finding.grounded, question, picture)
        yield from _compiled(VARIED, seen, finding, explain(finding, feet=False))


def _is_structure(fact: Expr) -> bool:
    """It gives no size but a right angle or a ratio, and has no variable."""
    if fact.op != "Equals":
        return not (fact.op == "Circle" and fact.args[-1].is_constant)
    variables = (n for n in fact.walk() if n.op == "symbol" and not is_point(n))
    sized = fact.args[1].is_constant and fact.args[0].op not in ("/", "Div", "RatioOf")
    right = fact.args[0].op == "MeasureOf" and fact.args[1].value == 90
    return not any(variables) and (right or not sized)


def _another(rng: Rng, finding: Finding) -> Problem | None:
    """The same figure, at its fitted size, but with other givens and another goal."""
    grounded, fitted = finding.grounded, finding.verdict.figure
    scene, at = grounded.scene, fitted.points if fitted else {}
    facts = [f for f in (*grounded.facts, *finding.assumed) if f not in finding.set_aside]
    own: list[Names] = []
    for term in (*grounded.goals, *(f.args[0] for f in facts if not _is_structure(f))):
        if term.op in ("MeasureOf", "LengthOf") and all(letters(shape := core(term.args[0]))):
            own += [scene.angle(shape)] if shape.op == "Angle" else []
            own += [scene.line(shape)] if shape.op == "Line" else []
    angles = [(a, v, b) for v, rays in scene.rays.items() for a, b in combinations(rays, 2)]
    others: list[Names] = [*(corner for corner in angles if scene.opening(*corner) < 170)]
    angular = len(own[0]) == 3 if own and rng.random() < 0.8 else rng.random() < 0.4
    if not angular:
        others = others * (rng.random() < 0.1)
        others += [pair for row in scene.lines for pair in combinations(row, 2)]
    kept = [names for names in own if rng.random() < 0.7 and not (angular and len(names) == 2)]
    pool = list(dict.fromkeys([*kept, *(others[n] for n in rng.permutation(len(others)))]))
    pool = [names for names in pool if set(names) <= set(at)][: CANDIDATES + 1]
    if not pool:
        return None
    goal = quantity(pool.pop(rng.integers(len(pool))))
    if grounded.goals[0].op in ("AreaOf", "PerimeterOf", "SinOf", "CosOf", "TanOf"):
        goal = pick(rng, (goal, grounded.goals[0]))
    facts, drawing = list(filter(_is_structure, facts)), scene.drawing
    givens = enough(rng, ground(Problem((*facts, call("Find", goal)), drawing), drawing), pool)
    facts += [equals(quantity(names), _rounded(size(at, names))) for names in givens]
    return Problem((*facts, call("Find", goal)), drawing) if 0 < len(givens) < 4 else None


def _rounded(value: float) -> Expr:
    """As a book would give it."""
    places = next(n for n in count() if value * 10**n > 2.5 or n > 4)
    return number(repr(round(value, 1 if round(value, 6) % 0.5 == 0 else places)))
