"""Chooses among the readings of a picture by fitting them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from diagram.figure import Figure
from geometry.conflicts import doubt
from geometry.corrections import corrected
from geometry.fit.verdict import Kind, same
from geometry.naming import in_view_of, joined
from geometry.problem import Drawing, Problem
from geometry.reasoning import Finding, examine, rescue
from geometry.transcription import Transcript
from geometry.vocabulary import points_in
from geometry.wording import words
from mwp_core.errors import InputError

# Costs over the likeliest reading's, in −log of a chance, calibrated on Geometry3K train.
REPAIR = 1.5  # a reading this near may stand in for one that settles nothing
RIVAL = 1.0  # one this near the chosen reading, with another answer, leaves the answer in doubt
SAME_ANSWER = 0.01  # relative


@dataclass(frozen=True)
class Chosen:
    """A reading's finding, with notes for the user on the reading itself."""

    finding: Finding
    notes: tuple[str, ...]
    read: Transcript


@dataclass(frozen=True)
class _Tried:
    cost: float
    transcript: Transcript
    finding: Finding

    @property
    def settled(self) -> bool:
        return self.finding.verdict.kind in (Kind.DETERMINED, Kind.AMBIGUOUS)


def choose(
    figure: Figure, question: Problem, facts: Sequence[str] = (), drops: Sequence[str] = ()
) -> Chosen:
    """The finding of the likeliest reading that settles the question, or else of the likeliest.

    The user's `facts` and `drops` correct that reading, which then has no rival.
    """
    if facts or drops:
        _, read = next(in_view_of(figure, question, REPAIR))
        with suppress(InputError):
            read = choose(figure, question).read
        read = corrected(read, facts, drops)
        return Chosen(rescue(examine(joined(read, question))), (), read)
    tried: list[_Tried] = []
    errors: list[InputError] = []
    best = None
    for cost, transcript in in_view_of(figure, question, REPAIR + RIVAL):
        if cost > (best.cost + RIVAL if best else REPAIR):
            break
        try:
            this = _Tried(cost, transcript, examine(joined(transcript, question)))
        except InputError as error:
            errors.append(error)
            continue
        tried.append(this)
        if best and this.settled and (torn := _doubt(best, this)):
            return torn
        best = best or (this if this.settled else None)
    if not tried:
        if found := _fallback(transcript, question):
            return found
        raise errors[0]
    best = best or tried[0]
    unread, finding = best.transcript.unread, best.finding
    if finding.verdict.kind is Kind.IMPOSSIBLE and (found := _fallback(best.transcript, question)):
        return found
    # A number that was not read may be just what is missing, so nothing is assumed in its place.
    if not (finding.verdict.kind is Kind.FREE and re.search(r"\d", "".join(unread))):
        finding = rescue(finding)
    notes = (f"this lettering was not used: {', '.join(unread)}",) if unread else ()
    return Chosen(finding, notes, best.transcript)


def _fallback(read: Transcript, question: Problem) -> Chosen | None:
    """A question with numbers of its own may need little of a picture that was read badly.

    Nothing is assumed, and no number in the picture is passed over.
    """
    if not any(map(doubt, question.literals)):
        return None
    named = {
        name: at for name, at in read.drawing.points.items() if name in points_in(question.literals)
    }
    needed = [fact for fact in read.literals if doubt(fact) or fact.op.startswith("PointLiesOn")]
    tries = {"the picture's marks": Problem(tuple(needed), read.drawing)}
    if not any(map(doubt, needed)):
        tries["the picture's lines"] = Problem((), Drawing(named))
    for left_out, problem in tries.items():
        caveats = (*question.caveats, f"{left_out} were not used: they do not fit the question")
        with suppress(InputError):
            finding = examine(replace(problem.joined(question), caveats=caveats))
            if finding.verdict.kind is Kind.DETERMINED:
                return Chosen(finding, (), read)
    return None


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
    return Chosen(replace(best.finding, verdict=both), (note,), best.transcript)
