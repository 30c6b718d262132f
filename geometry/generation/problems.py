"""Turns a random figure into a problem: a goal, just enough givens, and the derived answer."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np

from diagram.training.damage import Rgb, coarse, damage, photographed
from diagram.training.drafting import Draft, draw
from diagram.training.lettering import Rng, pick
from geometry.deduction.statements import polygon
from geometry.explaining import Explanation, explain
from geometry.fit.verdict import Kind
from geometry.generation.figures import Plan, random_plan
from geometry.generation.givens import Names, enough, quantity, size
from geometry.grounding import ground
from geometry.problem import Drawing, Format, Problem
from geometry.rationales import conversations
from geometry.reasoning import Finding, examine
from geometry.reporting import report
from geometry.result import Result
from geometry.vocabulary import equals, letters
from geometry.wording import words
from mwp_core import batch
from mwp_core.errors import InputError
from mwp_core.expression import Expr, call, number, symbol
from mwp_core.printing import infix
from mwp_core.results import Record, ResultFile, with_progress

CANDIDATES = 7  # lengths and angles among which the givens are chosen
MAX_GIVENS = 4
MAX_STEPS = 14
MAX_EXACT = 24  # characters of the answer
NEAR_SCALE = 0.25  # relative: how far rounding the givens may move the answer from the drawing's


@dataclass(frozen=True)
class Generated:
    """`problem` holds all that the picture and the question say, and `shown` the picture's part."""

    picture: Rgb
    question: str
    problem: Problem
    shown: Sequence[Expr]
    finding: Finding
    derived: Explanation
    result: Result


def generate(rng: Rng) -> Generated:
    """
    >>> generate(np.random.default_rng(0)).result.verified
    'derivation'
    """
    while True:
        if found := _attempt(rng, random_plan(rng)):
            return found


def _attempt(rng: Rng, plan: Plan) -> Generated | None:
    angles, scale = list(plan.angles()), rng.uniform(6, 30)
    segments = [pair for row in plan.lines for pair in pairwise(row)]
    pool: list[Names] = [*angles, *segments]
    pool = pick(rng, (pool[: len(angles)], pool[len(angles) :], pool[len(angles) :], pool))
    asked, *pool = (pool[index] for index in rng.permutation(len(pool))[: CANDIDATES + 1])
    goal, ring = quantity(asked), plan.ring
    if ring and len(asked) == 2 and rng.random() < 0.3:
        goal, pool = call(pick(rng, ("AreaOf", "PerimeterOf")), polygon(ring)), [asked, *pool]
    draft, facts = plan.draft(), [*plan.facts, *plan.incidences]
    drawing = Drawing(draft.points, tuple((row[0], row[-1]) for row in plan.lines))
    givens = enough(rng, ground(Problem((*facts, call("Find", goal)), drawing), drawing), pool)
    if not 0 < len(givens) <= MAX_GIVENS:
        return None
    sizes = {names: number(round(size(plan.at, names, scale))) for names in givens}
    if goal == quantity(asked) and rng.random() < 0.5:
        goal = sizes[asked] = symbol(pick(rng, "xxxy"))
    stated = [fact for fact in plan.facts if rng.random() < 0.4 or not _mark(draft, fact)]
    for names, amount in sizes.items():
        if amount.name or rng.random() < 0.75:
            draft.labels[names] = words(amount) + "°" * (len(names) == 3)
        else:
            stated.append(equals(quantity(names), amount))
    facts += [equals(quantity(names), amount) for names, amount in sizes.items()]
    finding = examine(problem := Problem((*facts, call("Find", goal)), drawing))
    if finding.verdict.kind is not Kind.DETERMINED:
        return None
    stray = finding.verdict.roots[0][0] / size(plan.at, asked, scale) - 1
    if goal.op not in ("AreaOf", "PerimeterOf") and abs(stray) > NEAR_SCALE:
        return None
    if not (derived := explain(finding, feet=False)) or len(derived.steps) > MAX_STEPS:
        return None
    result = report(finding, derived, Format(), ())
    if result.status != "solved" or len(result.exact or "") > MAX_EXACT:
        return None
    draft.filled = ring if rng.random() < 0.15 else ()
    picture, fits = draw(rng, draft, exam=not draft.labels and rng.random() < 0.5)
    shown = [fact for fact in facts if fact not in stated]
    question, rgb = _question(stated, goal), _worn(rng, picture.rgb)
    return Generated(rgb, question, problem, shown, finding, derived, result) if fits else None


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


def _record(index: int, folder: Path, seed: int, llava: bool) -> Record:
    made, image = generate(rng := np.random.default_rng([seed, index])), f"{index}.png"
    cv2.imencode(".png", made.picture[..., ::-1])[1].tofile(folder / image)
    record = {
        "id": index,
        "image": image,
        "question": made.question,
        "literals": [infix(literal) for literal in made.problem.literals],
        "positions": {name: (z.real, z.imag) for name, z in made.problem.drawing.points.items()},
        "answer": made.result.value,
        "exact": made.result.exact,
        "steps": [asdict(step) for step in made.result.steps],
    }
    if llava:
        record["alignment"] = conversations.alignment(made, rng)
        record["rationale"] = conversations.rationale(made.result)
    return record


def write_problems(
    folder: Path, count: int, seed: int = 0, jobs: batch.Jobs = 1, llava: bool = False
) -> Path:
    """Fill a folder with pictures and `problems.jsonl`, a batch file. A stopped run resumes.

    With `llava`, it gets the two files of conversations as well.
    """
    path = folder / "problems.jsonl"
    if not path.exists() and folder.exists() and any(folder.iterdir()):
        raise InputError(f"{folder} is not empty; name a new folder")
    folder.mkdir(parents=True, exist_ok=True)
    settings = {"command": "generate", "seed": seed, "format": "llava" if llava else None}
    kept = ResultFile(path, settings)
    waiting = sorted(set(range(count)) - {record["id"] for record in kept})
    work = partial(_record, folder=folder.resolve(), seed=seed, llava=llava)
    for index, outcome in with_progress(batch.run(work, waiting, jobs), len(waiting)):
        if isinstance(outcome, batch.Failure):
            raise InputError(f"problem {index} could not be made: {outcome.message}")
        kept.add(outcome)
    if llava:
        conversations.write(folder, kept)
    return path
