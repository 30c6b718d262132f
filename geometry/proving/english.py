"""A proof problem in English, with its picture or with a figure that is fitted to its words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, islice
from pathlib import Path
from random import Random

import numpy as np

from diagram import plane
from geometry import wildcards
from geometry.explaining import meaning_of
from geometry.fit.verdict import Kind, Verdict
from geometry.grounding import ground
from geometry.placement import place
from geometry.problem import Drawing, NotShownError, Problem
from geometry.proving.language import MAX_POINTS
from geometry.proving.phrasing import Phrased, rephrase
from geometry.proving.theorem import Theorem, failing
from geometry.question import parse_claim
from geometry.reasoning import Finding
from geometry.vocabulary import POLYGONS, core, is_wildcard, length, letters, points_in
from geometry.wording import words
from mwp_core import deadline
from mwp_core.errors import InputError
from mwp_core.expression import Expr, call
from mwp_core.typography import check_size

FIGURES = 5  # in all of which a claim must hold before a proof is sought
RESTARTS = 60
PLACEMENTS = 10  # of each new point
APART = 0.01  # of the figure's size


def from_english(text: str, image: Path | None) -> Theorem:
    check_size(text)
    phrased = rephrase(text)
    if image:
        return _with_picture(phrased, image)
    facts, claims = _read(phrased)
    if strangers := set(points_in(claims)) - set(points_in(facts)):
        raise InputError(f"nothing says where {', '.join(sorted(strangers))} is")
    drawings = (drawing for drawing in _drawings(facts) if _is_meant(drawing, phrased, facts))
    return _judged(islice((_theorem(Problem(tuple(facts), d), claims) for d in drawings), FIGURES))


def _read(phrased: Phrased, *vocabulary: set[str]) -> tuple[list[Expr], list[Expr]]:
    facts, claims = parse_claim(phrased.given, phrased.claimed, *vocabulary)
    if any(literal.op == "Find" for literal in (*facts, *claims)):
        raise InputError("it asks to find something; that is for `geo solve`")
    if not claims:
        raise InputError(f"“{phrased.claimed}” claims nothing that can be proved")
    if len(points_in(facts)) > MAX_POINTS:
        raise InputError(f"there are over {MAX_POINTS} points, the limit")
    return facts, claims


def _with_picture(phrased: Phrased, image: Path) -> Theorem:
    from diagram.parser import parse_diagram
    from geometry import readings
    from geometry.choosing import joined

    figure = parse_diagram(image)
    facts, claims = _read(phrased, *readings.vocabulary(figure))
    _, transcript = next(readings.ranked(figure, [*facts, *claims]))
    joined(transcript, Problem((*facts, *claims)))  # refuses points that are not shown
    problem = joined(transcript, Problem(tuple(facts)))
    rng = Random(0)
    drawings = (place(problem.literals, problem.drawing, rng) for _ in range(FIGURES))
    return _judged(_theorem(replace(problem, drawing=drawing), claims) for drawing in drawings)


def _judged(theorems: Iterator[Theorem | None]) -> Theorem:
    """One figure in which the facts hold and a claim does not is enough to refute it."""
    found = []
    for theorem in filter(None, theorems):
        if theorem.refuted:
            return theorem
        found.append(theorem)
    if not found:
        raise InputError("no figure was found in which all that is given holds")
    return max(
        found,
        key=lambda theorem: np.nanmin(theorem.meaning.figure.length) / theorem.meaning.figure.scale,
    )


def _fitted(problem: Problem, drawing: Drawing, strict: bool) -> Finding | None:
    """A `strict` fit keeps the drawn order, and uses every fact."""
    first, *others = drawing.points
    anchors = [call("Find", length(first, name)) for name in others]  # so that all are fitted
    grounded = ground(replace(problem, literals=(*problem.literals, *anchors)), drawing)
    if strict and grounded.unused:
        raise InputError(grounded.unused[0])
    with np.errstate(all="ignore"):
        figure = replace(grounded, oriented=strict).judge().figure(shake=strict)
    verdict = Verdict(Kind.DETERMINED, figure=figure)
    return Finding(replace(grounded, goals=()), verdict) if figure else None


def _theorem(problem: Problem, claims: Sequence[Expr]) -> Theorem | None:
    if not (finding := _fitted(problem, problem.drawing, strict=True)):
        return None
    grounded = finding.grounded
    claims = [done for claim in claims for done in wildcards.ground(grounded.scene, claim)]
    meaning = meaning_of(finding, claims)
    if empty := [claim for claim in claims if not meaning.forms(claim)]:
        raise InputError(f"“{words(empty[0])}” is not something that can be proved")
    lines = [call("Collinear", *row) for row in grounded.scene.lines]
    facts = [*lines, *grounded.facts]
    return Theorem(meaning, claims, facts, failing(meaning, claims), finding=finding)


def _drawings(facts: Sequence[Expr]) -> Iterator[Drawing]:
    """Adds the points as the facts bring them in, and fits the figure after each."""
    rng = Random(0)
    ordered = sorted(facts, key=lambda fact: core(fact).op not in POLYGONS or is_wildcard(fact))
    stages: list[list[Expr]] = []
    known: set[str] = set()
    for fact in ordered:
        if not known >= (names := set(points_in([fact]))):
            known |= names
            stages.append([other for other in ordered if known >= set(points_in([other]))])
    for _ in range(RESTARTS):
        at: dict[str, complex] | None = {}
        for stage in stages:
            tries = (_placed(stage, at or {}, rng) for _ in range(PLACEMENTS))
            if not (at := next(filter(None, tries), None)):
                break
        if at:
            yield Drawing(at)


def _placed(facts: list[Expr], at: dict[str, complex], rng: Random) -> dict[str, complex] | None:
    deadline.check()
    drawing = place(facts, Drawing(at), rng)
    if len(drawing.points) < 2:
        return dict(drawing.points)
    try:
        finding = _fitted(Problem(tuple(facts)), drawing, strict=False)
    except NotShownError:  # "the circle" may only come later
        return dict(drawing.points)
    if not finding or not finding.verdict.figure:
        return None
    points = {name: finding.verdict.figure.points[name] for name in drawing.points}
    gaps = [abs(a - b) for a, b in combinations(points.values(), 2)]
    rings = [
        letters(core(fact)) for fact in facts if core(fact).op in POLYGONS and not is_wildcard(fact)
    ]
    areas = (abs(plane.signed_area([points[name] for name in ring])) for ring in rings)
    roomy = min(gaps) > APART * max(gaps) and all(area > (APART * max(gaps)) ** 2 for area in areas)
    return points if roomy else None


def _is_meant(drawing: Drawing, phrased: Phrased, facts: Sequence[Expr]) -> bool:
    def points(names: str) -> list[complex]:
        found = re.findall(r"[A-Z]\d?'*", names)
        if not set(found) <= set(drawing.points):
            raise InputError(f"nothing says where {names} is")
        return [drawing.points[name] for name in found]

    first = next(("".join(letters(core(f))) for f in facts if core(f).op == "Triangle"), "")
    corners = (c for names in phrased.acute for c in plane.round_triples(points(names or first)))
    sizes = ([abs(a - b) for a, b in map(points, pair)] for pair in phrased.shorter)
    return all(abs(plane.turn(a - v, b - v)) < 85 for a, v, b in corners) and all(
        a < b for a, b in sizes
    )
