"""The Python function behind `geo prove`."""

import re
import time
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

from geometry.deduction.checker import Inference
from geometry.deduction.presenting import present
from geometry.explaining import PATIENCE, Lesson
from geometry.proving.auxiliary import Auxiliary, origins_of, with_points
from geometry.proving.files import ASKS_FOR_PROOF, TIME_LIMIT
from geometry.proving.language import parse_statement
from geometry.proving.proof import Proof
from geometry.proving.search import Search
from geometry.proving.theorem import Theorem, from_statement
from geometry.vocabulary import renamed
from geometry.wording import describe, is_angular, words
from mwp_core import deadline
from mwp_core.derivation import Step
from mwp_core.errors import InputError
from mwp_core.expression import Expr

FINDINGS = 12  # of what was derived, that a time-out shows
GRACE = 1.0  # seconds in which to write them down
_ORDER = "the claim depends on how the points lie; this proves it for figures like the one drawn"


def prove(
    statement: str,
    image: str | PathLike[str] | None = None,
    timeout: float = TIME_LIMIT,
    plot: str | PathLike[str] | None = None,
) -> Proof:
    """Prove one statement, in English or in AlphaGeometry's language. English may have a picture.

    Bad input gives the status "error", not an exception.

    >>> prove("a b c = triangle; h = orthocenter a b c; d = foot a b c ? coll a h d").status
    'proved'
    """
    start = time.perf_counter()
    try:
        with deadline.within(timeout):
            theorem = _read(statement, Path(image) if image else None)
        proof, added = _settle(theorem, timeout - (time.perf_counter() - start))
        if plot:
            from diagram.plot import save
            from geometry.plotting import of_theorem

            at, caption = theorem.meaning.figure.at, f"{proof.status.capitalize()}: {proof.goal}"
            upward = not image  # only a picture has y running down
            save(Path(plot), of_theorem(at, theorem.facts, added, theorem.goals, caption, upward))
    except TimeoutError:
        proof = Proof("open", message=f"no figure was drawn in {timeout:g} seconds")
    except InputError as error:
        proof = Proof("error", message=str(error))
    return replace(proof, seconds=round(time.perf_counter() - start, 5))


def _read(statement: str, image: Path | None) -> Theorem:
    if image or ASKS_FOR_PROOF.search(statement) or re.match(r"\s*[A-Z][a-z]+ [^?]*$", statement):
        from geometry.proving.english import from_english

        return from_english(statement, image)
    return from_statement(parse_statement(statement))


def _settle(theorem: Theorem, seconds: float) -> tuple[Proof, Sequence[Auxiliary]]:
    proof = Proof("proved", goal="; ".join(map(words, theorem.goals)))
    if theorem.refuted:
        at = theorem.meaning.figure.at
        places = {words(Expr("symbol", name=name)): (z.real, z.imag) for name, z in at.items()}
        why = _refutation(theorem, theorem.refuted)
        if theorem.finding:
            why += f"; read: {'; '.join(describe(theorem.finding.grounded.facts))}"
        return replace(proof, status="false", counterexample=places, message=why), ()
    search = Search(theorem.meaning, theorem.goals)
    try:
        with deadline.within(seconds):
            added, steps = _at_school(theorem) or _written(theorem, *search.run())
    except TimeoutError:
        why = "no proof was found in time, though the claim holds in the figure"
        try:
            with deadline.within(GRACE):
                _, steps = _written(theorem, [], search.first.so_far(FINDINGS))
        except TimeoutError:
            steps = ()
        why += "; the steps are what was derived so far" * bool(steps)
        return replace(proof, status="open", steps=steps, message=why), ()
    if theorem.goals[-1].op == "Find":
        proof = replace(proof, goal=steps[-1].claim.rpartition(", so ")[2])
    points = tuple(map(str, added))
    return replace(
        proof, steps=steps, auxiliary=points, message=_ORDER * theorem.depends_on_order
    ), added


def _at_school(theorem: Theorem) -> tuple[Sequence[Auxiliary], tuple[Step, ...]] | None:
    """A problem in English gets the school's theorems by name, if they are enough."""
    if not theorem.finding:
        return None
    try:
        with deadline.within(PATIENCE):
            found = Lesson(theorem.finding, theorem.meaning, theorem.goals).derive()
    except TimeoutError:
        return None
    return (found.auxiliary, found.steps) if found else None


def _written(
    theorem: Theorem, added: Sequence[Auxiliary], steps: Sequence[Inference]
) -> tuple[Sequence[Auxiliary], tuple[Step, ...]]:
    """With the auxiliary points numbered afresh, and each step of algebra named by its kind."""
    spare = (f"X{n}" for n in range(1, 1000) if f"X{n}" not in theorem.meaning.figure.at)
    names = {point.name: name for point, name in zip(added, spare, strict=False)}
    added = [
        replace(point, name=names[point.name], given=tuple(names.get(n, n) for n in point.given))
        for point in added
    ]
    steps = [replace(s, claim=renamed(s.claim, names), name=_kind(s.claim)) for s in steps]
    return added, present(steps, with_points(theorem.meaning, added).figure, origins_of(added))


def _kind(claim: Expr) -> str:
    if claim.op == "IsMidpointOf":
        return "equal halves"
    if claim.op != "Equals" or is_angular(claim.args[0]):
        return "angle chasing"
    return "ratio chasing" * (claim.args[0].op == "/")


def _refutation(theorem: Theorem, claim: Expr) -> str:
    meaning, said = (
        theorem.meaning,
        f"“{words(claim)}” fails in a figure in which all that is given holds",
    )
    if claim.op == "Equals":
        try:
            left, right = (
                float(meaning.figure.value(meaning.quantity(side))) for side in claim.args
            )
        except (InputError, KeyError):  # it speaks of a circle, which only the drawing names
            return said
        return f"{said}: the two sides are {left:.6g} and {right:.6g}"
    return said
