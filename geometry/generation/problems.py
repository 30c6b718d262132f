"""Turns a random figure into a problem: a goal, just enough givens, and the derived answer."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
from PIL import Image

from diagram import plane
from diagram.training.damage import Rgb, coarse, damage, photographed
from diagram.training.drafting import Draft, draw
from diagram.training.lettering import Rng, pick
from geometry.deduction.statements import polygon
from geometry.generation.figures import Plan, random_plan
from geometry.grounding import ground
from geometry.problem import Drawing, Problem
from geometry.result import Result
from geometry.solver import solve_forms
from geometry.vocabulary import equals, length, letters
from geometry.wording import words
from mwp_core import batch
from mwp_core.errors import InputError
from mwp_core.expression import Expr, call, number, symbol
from mwp_core.printing import infix
from mwp_core.results import Record, ResultFile, with_progress

CANDIDATES = 7  # lengths and angles among which the givens are chosen
MAX_STEPS = 14
MAX_EXACT = 24  # characters of the answer
NEAR_SCALE = 0.25  # relative: how far rounding the givens may move the answer from the drawing's

Names = tuple[str, ...]


@dataclass(frozen=True)
class Generated:
    """`literals` hold all that the picture and the question say, and the `Find`."""

    picture: Rgb
    question: str
    literals: tuple[str, ...]
    points: dict[str, tuple[float, float]]
    result: Result


def generate(rng: Rng) -> Generated:
    """
    >>> generate(np.random.default_rng(0)).result.verified
    'derivation'
    """
    while True:
        if found := _attempt(rng, random_plan(rng)):
            return found


def _quantity(names: Names) -> Expr:
    return length(*names) if len(names) == 2 else call("MeasureOf", call("Angle", *names))


def _size(plan: Plan, names: Names, scale: float) -> float:
    a, b, *c = (plan.at[name] for name in names)
    return abs(plane.turn(a - b, c[0] - b)) if c else abs(a - b) * scale


def _attempt(rng: Rng, plan: Plan) -> Generated | None:
    angles, scale = list(plan.angles()), rng.uniform(6, 30)
    segments = [pair for row in plan.lines for pair in pairwise(row)]
    pool: list[Names] = [*angles, *segments]
    pool = pick(rng, (pool[: len(angles)], pool[len(angles) :], pool[len(angles) :], pool))
    asked, *pool = (pool[index] for index in rng.permutation(len(pool))[: CANDIDATES + 1])
    goal, ring = _quantity(asked), plan.ring
    if ring and len(asked) == 2 and rng.random() < 0.3:
        goal, pool = call(pick(rng, ("AreaOf", "PerimeterOf")), polygon(ring)), [asked, *pool]
    facts = [*plan.facts, *plan.incidences]
    givens = _enough(rng, plan, facts, goal, {names: _size(plan, names, scale) for names in pool})
    if not givens:
        return None
    sizes: dict[Names, Expr] = {names: number(round(_size(plan, names, scale))) for names in givens}
    if goal == _quantity(asked) and rng.random() < 0.5:
        goal = sizes[asked] = symbol(pick(rng, "xxxy"))
    draft = plan.draft()
    stated = [fact for fact in plan.facts if rng.random() < 0.4 or not _mark(draft, fact)]
    for names, size in sizes.items():
        if size.name or rng.random() < 0.75:
            draft.labels[names] = words(size) + "°" * (len(names) == 3)
        else:
            stated.append(equals(_quantity(names), size))
    literals = [
        *facts,
        *(equals(_quantity(n), size) for n, size in sizes.items()),
        call("Find", goal),
    ]
    forms = tuple(map(infix, literals))
    points = {name: (z.real, z.imag) for name, z in draft.points.items()}
    result = solve_forms(forms, points, [row[0] + row[-1] for row in plan.lines])
    if result.status != "solved" or not 0 < len(result.steps) <= MAX_STEPS:
        return None
    drawn = _size(plan, asked, scale) if goal.op not in ("AreaOf", "PerimeterOf") else result.value
    if (
        len(result.exact or "") > MAX_EXACT
        or abs((result.value or 0) / (drawn or 1) - 1) > NEAR_SCALE
    ):
        return None
    draft.filled = ring if rng.random() < 0.15 else ()
    picture, fits = draw(rng, draft, exam=not draft.labels and rng.random() < 0.5)
    return (
        Generated(_worn(rng, picture.rgb), _question(stated, goal), forms, points, result)
        if fits
        else None
    )


def _enough(
    rng: Rng, plan: Plan, facts: list[Expr], goal: Expr, sizes: dict[Names, float]
) -> list[Names]:
    """One of the smallest sets of the sizes that fix the goal."""
    candidates = [equals(_quantity(names), number(repr(size))) for names, size in sizes.items()]
    problem = Problem((*facts, *candidates, call("Find", goal)), Drawing(plan.at))
    grounded = ground(problem, problem.drawing)
    places = {
        index: letters(
            fact.args[0].args[0].args[0] if fact.args[0].op == "MeasureOf" else fact.args[0].args[0]
        )
        for index, fact in enumerate(grounded.facts)
        if fact.op == "Equals" and fact.args[1].is_constant
    }
    structure, judge = [i for i in range(len(grounded.facts)) if i not in places], grounded.judge()
    with np.errstate(all="ignore"):
        sets = judge.fewest(structure, list(places), judge.fit(structure))
    return [places[index] for index in pick(rng, sets)] if sets else []


def _mark(draft: Draft, fact: Expr) -> bool:
    """Show a fact in the picture, if it has a mark."""
    lines = [letters(node) for node in fact.walk() if node.op == "Line"]
    if fact.op == "Perpendicular":
        draft.right.append((*lines[0], lines[1][1]))
    elif fact.op == "Parallel":
        draft.parallel.append(lines)
    elif fact.op == "IsMidpointOf":
        draft.equal.append([(end, letters(fact)[0]) for end in lines[0]])
    elif fact.op == "Equals" and lines:
        draft.equal.append(lines)
    else:
        return False
    return True


def _question(stated: Sequence[Expr], goal: Expr) -> str:
    sentences = [
        f"{''.join(letters(fact))} is a {fact.op.lower()}"
        if letters(fact)[-1] and fact.op != "Equals"
        else words(fact)
        for fact in stated
    ]
    return " ".join(f"{sentence}." for sentence in [*sentences, f"Find {words(goal)}"])


def _worn(rng: Rng, picture: Rgb) -> Rgb:
    roll = rng.random()
    if roll < 0.05:
        return photographed(rng, picture)
    if roll < 0.15:
        return coarse(rng, picture, rng.uniform(0.6, 0.8))
    return 255 - picture if roll < 0.2 else damage(rng, picture)


def _record(index: int, folder: Path, seed: int) -> Record:
    made, image = generate(np.random.default_rng([seed, index])), f"{index}.png"
    Image.fromarray(made.picture).save(folder / image, compress_level=1)
    return {
        "id": index,
        "image": image,
        "question": made.question,
        "literals": made.literals,
        "positions": made.points,
        "answer": made.result.value,
        "exact": made.result.exact,
        "steps": [asdict(step) for step in made.result.steps],
    }


def write_problems(folder: Path, count: int, seed: int = 0, jobs: int = 1) -> Path:
    """Fill a folder with pictures and `problems.jsonl`, a batch file. A stopped run resumes."""
    path = folder / "problems.jsonl"
    if not path.exists() and folder.exists() and any(folder.iterdir()):
        raise InputError(f"{folder} is not empty; name a new folder")
    folder.mkdir(parents=True, exist_ok=True)
    kept = ResultFile(path, {"command": "generate", "seed": seed})
    waiting = sorted(set(range(count)) - {record["id"] for record in kept})
    outcomes = batch.run(partial(_record, folder=folder, seed=seed), waiting, jobs)
    for index, outcome in with_progress(outcomes, len(waiting)):
        if isinstance(outcome, batch.Failure):
            raise InputError(f"problem {index} could not be made: {outcome.message}")
        kept.add(outcome)
    return path
