"""Chooses among the readings of a picture by fitting them."""

from dataclasses import dataclass

from diagram.figure import Figure
from geometry import readings
from geometry.fit.verdict import Kind
from geometry.problem import Problem
from geometry.reasoning import Finding, examine, rescue
from geometry.transcription import Transcript
from geometry.vocabulary import points_in
from mwp_core.errors import InputError
from mwp_core.expression import Expr

# Facts that bring in a new point: "M is the midpoint of AB" needs no M in the picture.
_DEFINING = ("IsMidpointOf", "IsMedianOf", "IsMidsegmentOf", "IsAltitudeOf", "IsCenterOf")
_DEFINING += ("IsCentroidOf", "IsIncenterOf", "IsCircumcenterOf", "IsOrthocenterOf")
import os

ALT = float(os.environ.get("ALT", 4))
EARLY = float(os.environ.get("EARLY", 2))


@dataclass(frozen=True)
class Chosen:
    problem: Problem
    finding: Finding
    unread: tuple[str, ...]
    cost: float = 0.0


def choose(figure: Figure, question: Problem) -> Chosen:
    """The finding of the likeliest reading that settles the question, or else of the likeliest."""
    tried: list[Chosen] = []
    errors: list[InputError] = []
    rescued = None
    for cost, transcript in readings.ranked(figure, question.literals):
        if (
            tried
            and rescued is None
            and cost > EARLY
            and tried[0].finding.verdict.kind is Kind.FREE
        ):
            rescued = _rescued(tried[0])
            if rescued.finding.verdict.kind is Kind.DETERMINED:
                return rescued
        if cost > ALT:
            break
        try:
            problem = _problem(transcript, question)
            chosen = Chosen(problem, examine(problem), transcript.unread, cost)
        except InputError as error:
            errors.append(error)
            continue
        if chosen.finding.verdict.kind in (Kind.DETERMINED, Kind.AMBIGUOUS):
            return chosen
        tried.append(chosen)
    if not tried:
        raise errors[0]
    return rescued or _rescued(tried[0])


def _rescued(chosen: Chosen) -> Chosen:
    return Chosen(chosen.problem, rescue(chosen.finding), chosen.unread, chosen.cost)


def _problem(transcript: Transcript, question: Problem) -> Problem:
    defined: list[Expr] = [fact.args[0] for fact in question.literals if fact.op in _DEFINING]
    defined += [fact.args[-1] for fact in question.literals if fact.op == "IntersectAt"]
    known = {*transcript.drawing.points, *points_in(defined)}
    if missing := [name for name in points_in(question.literals) if name not in known]:
        seen = ", ".join(sorted(n for n in transcript.drawing.points if not n[1:].isdigit()))
        raise InputError(
            f"the question names {', '.join(missing)}, which the figure does not show"
            f" (its lettered points: {seen or 'none'})"
        )
    return Problem(transcript.literals, transcript.drawing, hints=transcript.hints).joined(question)
