"""Replays a derivation, each step from its premises alone. It knows nothing of the search.

From the figure it takes only order and orientation: never a length, and never an angle's size.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from geometry.deduction.algebra import Algebra
from geometry.deduction.meaning import Meaning
from geometry.deduction.rule import CONDITIONS, Rule
from geometry.fit.forms import Form, Variable
from mwp_core.errors import InputError
from mwp_core.expression import Expr


@dataclass(frozen=True)
class Inference:
    """A claim that is `given`, or follows from the earlier ones in `uses`: by algebra, or by a
    rule whose letters stand for `points`. `name` says what kind of algebra, for the reader."""

    claim: Expr
    uses: tuple[int, ...] = ()
    rule: Rule | None = None
    points: tuple[str, ...] = ()
    given: bool = False
    name: str = ""


def first_fault(derivation: Sequence[Inference], meaning: Meaning) -> int | None:
    """The place of the first step that does not follow."""
    for place, step in enumerate(derivation):
        try:
            if not _follows(step, derivation[:place], meaning):
                return place
        except InputError:  # such as a segment from a point to itself
            return place
    return None


def _follows(step: Inference, earlier: Sequence[Inference], meaning: Meaning) -> bool:
    if step.given:
        return step.claim in meaning.givens
    if not all(0 <= use < len(earlier) for use in step.uses):
        return False
    known, needed = [earlier[use].claim for use in step.uses], [step.claim]
    if rule := step.rule:
        figure = meaning.figure
        if len(step.points) != len(rule.letters) or not set(step.points) <= set(figure.names):
            return False
        at = {
            letter: figure.index[name]
            for letter, name in zip(rule.letters, step.points, strict=True)
        }
        arranged = all(
            CONDITIONS[kind](figure, *map(at.__getitem__, letters))
            for kind, letters in rule.conditions
            if kind != "sorted"
        )
        if not arranged or step.claim not in rule.about(rule.conclusions, step.points):
            return False
        needed = [claim for claim in rule.about(rule.premises, step.points) if claim not in known]
    algebra = algebra_of(known, meaning) if needed else None
    return not algebra or all(algebra.holds(form) for c in needed for form in meaning.forms(c))


def algebra_of(claims: Iterable[Expr], meaning: Meaning) -> Algebra:
    equations = [form for claim in claims for form in meaning.forms(claim)]
    equations += [Form({Variable(name): 1}, -each) for name, each in meaning.parameters.items()]
    return Algebra(equations, meaning.positive, meaning.quadrant)
