"""A statement with a figure of it: one in which its claims hold, or else a counterexample."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from diagram import plane
from geometry.deduction.figure import Figure
from geometry.deduction.meaning import Meaning
from geometry.proving.language import Statement
from geometry.proving.sketching import sketches
from geometry.reasoning import Finding
from geometry.vocabulary import letters
from geometry.wording import words
from mwp_core.errors import InputError
from mwp_core.expression import Expr, call

FIGURES = 300  # in which a claim must fail before it is called false
SECOND_LOOKS = 3  # further figures, to see whether the claim depends on how the points lie


@dataclass(frozen=True)
class Theorem:
    """`facts` are what to draw. `finding` is there if the statement was in English."""

    meaning: Meaning
    goals: Sequence[Expr]
    facts: Sequence[Expr]
    refuted: Expr | None = None
    depends_on_order: bool = False
    finding: Finding | None = None


def failing(meaning: Meaning, goals: Iterable[Expr]) -> Expr | None:
    """The first claim that does not hold in the figure."""
    figure = meaning.figure
    for claim in (goal for goal in goals if goal.op != "Find"):
        flat = (
            claim.op == "Concyclic"
            and not figure.side[tuple(figure.index[n] for n in letters(claim)[:3])]
        )
        if flat or not all(map(figure.holds, meaning.forms(claim))):
            return claim
    return None


def from_statement(statement: Statement) -> Theorem:
    """A construction may have two solutions. As in AlphaGeometry, the goal chooses among them."""
    theorems = islice(filter(None, (_on(statement, at) for at in sketches(statement))), FIGURES)
    first = next(theorems, None)
    if first is None:
        raise InputError("the constructions contradict each other, or what they need does not hold")
    if first.refuted is None:
        later = list(islice(theorems, SECOND_LOOKS))
        for goal in (goal.args[0] for goal in statement.goals if goal.op == "Find"):
            values = {round(_value(theorem.meaning, goal), 5) for theorem in (first, *later)}
            if len(values) > SECOND_LOOKS:
                raise InputError(f"the constructions leave {words(goal)} free")
        return replace(first, depends_on_order=any(other.refuted for other in later))
    holding = next((other for other in theorems if other.refuted is None), None)
    return replace(holding, depends_on_order=True) if holding else first


def _value(meaning: Meaning, quantity: Expr) -> float:
    return float(
        meaning.figure.value(meaning.quantity(quantity))
        % (180 if quantity.op == "Turn" else math.inf)
    )


def _on(statement: Statement, at: dict[str, complex]) -> Theorem | None:
    figure = Figure(at)
    if np.isnan(figure.length).sum() > figure.count:  # a far point has squeezed others into one
        return None
    meaning = Meaning(figure, statement.facts)
    if failing(meaning, statement.facts):
        return None
    refuted = failing(meaning, statement.goals)
    for names in statement.mirrored:
        one, other = (
            plane.signed_area([at[name] for name in part]) for part in (names[:3], names[3:])
        )
        if one * other > 0:
            refuted = refuted or call(
                "Mirrored", call("Triangle", *names[:3]), call("Triangle", *names[3:])
            )
    shapes = [use.new for clause in statement.clauses for use in clause.uses if not use.given]
    outlines = [call("Polygon" if ring[2:] else "Line", *ring) for ring in shapes if ring[1:]]
    return Theorem(meaning, statement.goals, [*outlines, *statement.facts], refuted)
