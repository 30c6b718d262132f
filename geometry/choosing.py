"""Chooses among the readings of a picture by fitting them."""

import re
from dataclasses import dataclass, replace

from diagram.figure import Figure
from geometry import readings
from geometry.fit.verdict import Kind, same
from geometry.problem import Problem
from geometry.reasoning import Finding, examine, rescue
from geometry.transcription import Transcript
from geometry.vocabulary import points_in
from geometry.wording import words
from mwp_core.errors import InputError
from mwp_core.expression import Expr, call

# Costs over the likeliest reading's, in −log of a chance, calibrated on Geometry3K train.
REPAIR = 1.5  # a reading this near may stand in for one that settles nothing
RIVAL = 1.0  # one this near the chosen reading, with another answer, leaves the answer in doubt
SAME_ANSWER = 0.01  # relative

# Facts that bring in a new point: "M is the midpoint of AB" needs no M in the picture.
_DEFINING = (
    "IsMidpointOf", "IsMedianOf", "IsMidsegmentOf", "IsAltitudeOf", "IsCenterOf", "IsCentroidOf",
    "IsIncenterOf", "IsCircumcenterOf", "IsOrthocenterOf",
)  # fmt: skip


@dataclass(frozen=True)
class Chosen:
    """A reading's finding, with notes for the user on the reading itself."""

    finding: Finding
    notes: tuple[str, ...]


@dataclass(frozen=True)
class _Tried:
    cost: float
    transcript: Transcript
    finding: Finding

    @property
    def settled(self) -> bool:
        return self.finding.verdict.kind in (Kind.DETERMINED, Kind.AMBIGUOUS)


def choose(figure: Figure, question: Problem) -> Chosen:
    """The finding of the likeliest reading that settles the question, or else of the likeliest."""
    tried: list[_Tried] = []
    errors: list[InputError] = []
    best = None
    for cost, transcript in readings.ranked(figure, question.literals, REPAIR + RIVAL):
        if cost > (best.cost + RIVAL if best else REPAIR):
            break
        try:
            this = _Tried(cost, transcript, examine(joined(transcript, question)))
        except InputError as error:
            errors.append(error)
            continue
        tried.append(this)
        if best and this.settled and (doubt := _doubt(best, this)):
            return doubt
        best = best or (this if this.settled else None)
    if not tried:
        raise errors[0]
    best = best or tried[0]
    unread, finding = best.transcript.unread, best.finding
    # A number that was not read may be just what is missing, so nothing is assumed in its place.
    if not (finding.verdict.kind is Kind.FREE and re.search(r"\d", "".join(unread))):
        finding = rescue(finding)
    return Chosen(finding, (f"this lettering was not used: {', '.join(unread)}",) if unread else ())


def _doubt(best: _Tried, rival: _Tried) -> Chosen | None:
    verdict = best.finding.verdict
    others = [
        root
        for root in rival.finding.verdict.roots
        if not any(same(root, known, SAME_ANSWER) for known in verdict.roots)
    ]
    if not others:
        return None

    def only_in(one: _Tried, other: _Tried) -> str:
        facts = [f for f in one.transcript.literals if f not in other.transcript.literals]
        return " and ".join(map(words, facts[:3])) or "not saying that"

    note = f"the picture can be read as {only_in(best, rival)}, or as {only_in(rival, best)}"
    both = replace(verdict, kind=Kind.AMBIGUOUS, roots=(*verdict.roots, *others))
    return Chosen(replace(best.finding, verdict=both), (note,))


def joined(transcript: Transcript, question: Problem) -> Problem:
    defined: list[Expr] = [fact.args[0] for fact in question.literals if fact.op in _DEFINING]
    defined += [
        fact.args[-1] for fact in question.literals if fact.op in ("IntersectAt", "Collinear")
    ]
    known = {
        *transcript.drawing.points,
        *points_in([call("Point", term) if term.name else term for term in defined]),
    }
    if missing := [name for name in points_in(question.literals) if name not in known]:
        seen = ", ".join(sorted(n for n in transcript.drawing.points if not n[1:].isdigit()))
        raise InputError(
            f"the question names {', '.join(missing)}, which the figure does not show"
            f" (its lettered points: {seen or 'none'})"
        )
    return Problem(transcript.literals, transcript.drawing, hints=transcript.hints).joined(question)
