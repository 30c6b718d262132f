"""A proof problem in English, with its picture or with a figure that is fitted to its words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, count, islice
from pathlib import Path
from random import Random

import numpy as np

from diagram import plane
from geometry import wildcards
from geometry.deduction.figure import Figure
from geometry.explaining import meaning_of
from geometry.fit.forms import Variable
from geometry.fit.verdict import Kind, Verdict
from geometry.grounding import ground
from geometry.placement import place, spelled_out
from geometry.problem import Drawing, NotShownError, Problem
from geometry.proving.language import MAX_POINTS
from geometry.proving.phrasing import Phrased, rephrase
from geometry.proving.theorem import Theorem, failing
from geometry.question import parse_claim
from geometry.reasoning import Finding
from geometry.vocabulary import POLYGONS, core, is_wildcard, length, letters, line, points_in
from geometry.wording import words
from mwp_core import deadline
from mwp_core.errors import InputError
from mwp_core.expression import Expr, call
from mwp_core.typography import check_size

FIGURES = 24  # in which a claim is tried before a proof is sought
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
    meant = (drawing for drawing in _drawings(facts) if _is_meant(drawing, phrased, facts))
    problems = (Problem(tuple(facts), drawing) for drawing in islice(meant, FIGURES))
    return _judged([_theorem(problem, claims, shake=False) for problem in problems])


def _read(phrased: Phrased, *vocabulary: set[str]) -> tuple[list[Expr], list[Expr]]:
    facts, claims = parse_claim(phrased.given, phrased.claimed, *vocabulary)
    if any(literal.op == "Find" for literal in (*facts, *claims)):
        raise InputError("it asks to find something; that is for `geo solve`")
    if not claims:
        raise InputError(f"“{phrased.claimed}” claims nothing that can be proved")
    if len(points_in(facts)) > MAX_POINTS:
        raise InputError(f"there are over {MAX_POINTS} points, the limit")
    if not vocabulary:
        both = spelled_out([*facts, *(call("Claim", claim) for claim in claims)])
        facts, claims = (
            [f for f in both if f.op != "Claim"],
            [c.args[0] for c in both if c.op == "Claim"],
        )
    return _with_medians(facts, claims), claims


def _with_medians(facts: Sequence[Expr], claims: Sequence[Expr]) -> list[Expr]:
    """A centroid is said by two medians, which the rules can work with."""
    taken, found = set(points_in([*facts, *claims])), list[Expr]()
    spare = (name for number in count(1) if (name := f"M{number}") not in taken)
    for fact in facts:
        if fact.op == "IsCentroidOf" and len(ring := letters(core(fact.args[1]))) == 3:
            for (a, top, b), middle in zip(plane.round_triples(ring)[:2], spare, strict=False):
                found.append(call("IsMidpointOf", call("Point", middle), line(a, b)))
                found.append(call("PointLiesOnLine", letters(fact)[0], line(top, middle)))
            continue
        found.append(fact)
    return found


def _with_picture(phrased: Phrased, image: Path) -> Theorem:
    from diagram.parser import parse_diagram
    from geometry import readings
    from geometry.naming import joined

    figure = parse_diagram(image)
    facts, claims = _read(phrased, *readings.vocabulary(figure))
    _, transcript = next(readings.ranked(figure, [*facts, *claims]))
    joined(transcript, Problem((*facts, *claims)))  # refuses points that are not shown
    problem = joined(transcript, Problem(tuple(facts)))
    rng = Random(0)
    drawings = (place(problem.literals, problem.drawing, rng) for _ in range(FIGURES // 6))
    return _judged([_theorem(replace(problem, drawing=d), claims, shake=True) for d in drawings])


def _judged(trials: Sequence[Theorem | None]) -> Theorem:
    """Segments that meet are meant to do so between their ends, if they can. One such figure in
    which the facts hold and a claim does not is enough to refute it."""
    theorems = [theorem for theorem in trials if theorem]
    if not theorems:
        raise InputError("no figure was found in which all that is given holds")
    fewest = min(map(_extensions, theorems))
    meant = [theorem for theorem in theorems if _extensions(theorem) == fewest]
    best = max(meant, key=lambda theorem: (bool(theorem.refuted), _room(theorem.meaning.figure)))
    return replace(best, depends_on_order=any(theorem.refuted for theorem in theorems))


def _extensions(theorem: Theorem) -> int:
    figure = theorem.meaning.figure
    return sum(
        int(figure.lean[tuple(figure.index[name] for name in (a, letters(fact)[-1], b))] > 0)
        for fact in theorem.facts
        if fact.op == "IntersectAt" and len(fact.args) > 2
        for a, b in (letters(arg) for arg in fact.args if arg.op == "Line" and arg.args[1:])
    )


def _room(figure: Figure) -> float:
    return float(np.nanmin(figure.length) / figure.scale * np.nanmin(figure.angle, initial=90))


def _fitted(
    problem: Problem, drawing: Drawing, strict: bool, shake: bool = False
) -> Finding | None:
    """A `strict` fit keeps the drawn order, and uses every fact."""
    first, *others = drawing.points
    anchors = [call("Find", length(first, name)) for name in others]  # so that all are fitted
    grounded = ground(replace(problem, literals=(*problem.literals, *anchors)), drawing)
    if strict and grounded.unused:
        raise InputError(grounded.unused[0])
    with np.errstate(all="ignore"):
        figure = replace(grounded, oriented=strict).judge().figure(shake)
    verdict = Verdict(Kind.DETERMINED, figure=figure)
    return Finding(replace(grounded, goals=()), verdict) if figure else None


def _theorem(problem: Problem, claims: Sequence[Expr], shake: bool) -> Theorem | None:
    if not (finding := _fitted(problem, problem.drawing, True, shake)):
        return None
    grounded = finding.grounded
    claims = [done for claim in claims for done in wildcards.ground(grounded.scene, claim)]
    meaning = meaning_of(finding, claims)
    if empty := [claim for claim in claims if not meaning.forms(claim)]:
        raise InputError(f"“{words(empty[0])}” is not something that can be proved")
    atoms = (atom for claim in claims for form in meaning.forms(claim) for atom in form.atoms())
    if (
        loose := {a.name for a in atoms if isinstance(a, Variable)}
        - meaning.figure.variables.keys()
    ):
        raise InputError(f"{min(loose)} appears in nothing that is given")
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
            stage = [other for other in ordered if known >= set(points_in([other]))]
            plain = [other.rewrite(_without_choice) for other in stage]
            stages += [plain, stage] if plain != stage else [stage]
    for _ in range(RESTARTS):
        at: dict[str, complex] | None = {}
        for stage in stages:
            tries = (_placed(stage, at or {}, rng) for _ in range(PLACEMENTS))
            if not (at := next(filter(None, tries), None)):
                break
        if at:
            yield Drawing(at)


def _without_choice(node: Expr) -> Expr:
    """Which sides of a trapezoid are parallel is read off the drawing, so the rest must draw it."""
    if node.op in ("Isosceles", "Right") and core(node).op in POLYGONS:
        return node.args[0]
    return Expr("Quadrilateral", node.args) if node.op in ("Trapezoid", "Kite") else node


def _placed(facts: list[Expr], at: dict[str, complex], rng: Random) -> dict[str, complex] | None:
    deadline.check()
    drawing = place(facts, Drawing(at), rng, rng.choice((0, 0, 1.2, -1.2)))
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
