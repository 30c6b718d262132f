"""Reads a picture in view of its question, whose facts ought to look true in it."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from diagram import plane
from diagram.figure import Figure
from geometry import readings
from geometry.fit.forms import Direction, Length
from geometry.predicates import relations
from geometry.primitives import Primitives
from geometry.problem import Problem
from geometry.scene import Scene
from geometry.transcription import Transcript
from geometry.vocabulary import POLYGONS, letters, points_in
from mwp_core.errors import InputError
from mwp_core.expression import Expr, call

# Costs are −log of a chance.
PLAIN = 1.5  # a likeliest reading that is no stranger than this is not weighed against others
WIDE = 6.0  # otherwise, those within this of it are
UNDRAWN = 1.0  # for a segment that the question names and the picture lacks
WORST = 4.0  # for a fact that looks quite false
ASKEW, OUT_OF_SCALE, UNEQUAL = 5.0, 12.0, 0.12  # for a cost of 1: degrees; of a stated angle; share
UNLETTERED, MISREAD = 2.0, 1.0  # for giving a name to a bare point, or to one with another letter
MAX_MISSING = 3
BEAM = 6

# Facts that bring in a new point: "M is the midpoint of AB" needs no M in the picture.
_DEFINING = (
    "IsMidpointOf", "IsMedianOf", "IsMidsegmentOf", "IsAltitudeOf", "IsCenterOf", "IsCentroidOf",
    "IsIncenterOf", "IsCircumcenterOf", "IsOrthocenterOf",
)  # fmt: skip


def in_view_of(
    figure: Figure, question: Problem, within: float
) -> Iterator[tuple[float, Transcript]]:
    """Readings that cost at most `within` more than the best, the best first."""
    ranked = readings.ranked(figure, question.literals, WIDE)
    _, first = next(ranked)
    asked = question.literals
    if set(points_in(asked)) <= set(first.drawing.points) and strangeness(first, asked) < PLAIN:
        yield 0.0, first
        yield from ranked
        return
    options = [(cost + strangeness(read, asked), read) for cost, read in ((0.0, first), *ranked)]
    options.sort(key=lambda option: option[0])
    named = [
        (cost - strangeness(read, asked) + more, done)
        for place, (cost, read) in enumerate(options)
        for more, done in _completed(read, asked, search=place < 2)
    ]
    named.sort(key=lambda option: option[0])
    for cost, read in named or [(0.0, first)]:
        if not named or cost < named[0][0] + within:
            yield cost - named[0][0] if named else cost, read


def _completed(
    read: Transcript, asked: Sequence[Expr], search: bool
) -> list[tuple[float, Transcript]]:
    """With the names that it lacks given to its spare points, each way with its cost.

    Only a name that some fact speaks of can be placed.
    """
    wanted, stated = points_in(asked), points_in(term for term in asked if term.op != "Find")
    lacking = [name for name in wanted if name not in read.drawing.points]
    defined = set(lacking) - set(_missing(read, asked))
    beam = [(strangeness(read, asked), 0.0, read)]
    if lacking and (len(lacking) > MAX_MISSING or not search):
        return [(beam[0][0] + UNLETTERED * len(lacking), read)] * (len(defined) == len(lacking))
    for name in lacking:
        wider = [
            (cost, paid + UNLETTERED + PLAIN, old) for cost, paid, old in beam if name in defined
        ]
        for _, paid, old in beam:
            spares = [other for other in old.drawing.points if other not in (*wanted, *old.sure)]
            for spare in spares if name in stated else ():
                new, bare = old.renamed({spare: name}), spare[0] == "P" and spare[1:].isdigit()
                wider.append(
                    (strangeness(new, asked), paid + (UNLETTERED if bare else MISREAD), new)
                )
        beam = sorted(wider, key=lambda option: option[0] + option[1])[:BEAM]
    return [(cost + paid, done) for cost, paid, done in beam]


def strangeness(read: Transcript, asked: Sequence[Expr]) -> float:
    """How unlike the question the drawing is. What speaks of absent points is passed over."""
    present = [term for term in asked if set(points_in([term])) <= set(read.drawing.points)]
    nodes = [node for term in present for node in term.walk() if all(letters(node))]
    segments = {
        frozenset(ends)
        for node in nodes
        if node.op in ("Line", "Angle", *POLYGONS) and node.args[1:]
        for ends in plane.round_pairs(letters(node))[: 2 if node.op == "Angle" else None]
    }
    if not segments:
        return 0.0
    scene = Scene(
        [*read.literals, *(term for term in present if term.op == "IsCenterOf")], read.drawing
    )
    p, rows = Primitives(scene, None), [set(row) for row in scene.lines]
    total = UNDRAWN * sum(not any(ends <= row for row in rows) for ends in segments)
    for fact in (term for term in present if term.op != "Find"):
        with suppress(InputError, KeyError):
            total += min(_misfit(p, fact), WORST)
    return total


def _misfit(p: Primitives, fact: Expr) -> float:
    worst = 0.0
    for form in relations(p, fact):
        if all(isinstance(atom, Direction) for atom in form.terms):
            sized = fact.op == "Equals" and fact.args[1].value not in (None, 90)
            worst = max(worst, abs(p.drawn(form)) / (OUT_OF_SCALE if sized else ASKEW))
        elif all(isinstance(atom, Length) for atom in form.terms) and not form.constant:
            sizes = np.array(
                [float(by) * abs(p.scene.vector(*a[:2])) for a, by in form.terms.items()]
            )
            worst = max(worst, abs(sizes.sum()) / (np.abs(sizes).max() or math.inf) / UNEQUAL)
    return max(worst - 0.5, 0)


def _missing(read: Transcript, asked: Sequence[Expr]) -> list[str]:
    defined = [fact.args[0] for fact in asked if fact.op in _DEFINING]
    defined += [fact.args[-1] for fact in asked if fact.op in ("IntersectAt", "Collinear")]
    known = {*read.drawing.points, *points_in(call("Point", t) if t.name else t for t in defined)}
    return [name for name in points_in(asked) if name not in known]


def joined(read: Transcript, question: Problem) -> Problem:
    """Raises InputError if the question names a point that the reading lacks."""
    if missing := _missing(read, question.literals):
        seen = ", ".join(sorted(n for n in read.drawing.points if not n[1:].isdigit()))
        raise InputError(
            f"the question names {', '.join(missing)}, which the figure does not show"
            f" (its lettered points: {seen or 'none'})"
        )
    guesses = (
        f"no {name} was read in the picture; it is taken to be where the question fits"
        for name in read.guessed
    )
    problem = Problem(read.literals, read.drawing, hints=read.hints).joined(question)
    return replace(problem, caveats=(*problem.caveats, *guesses))
