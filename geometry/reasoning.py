"""From a problem to a finding: fit it, and if need be assume what is drawn or set a given aside."""

from dataclasses import dataclass, replace
from random import Random

import numpy as np

from geometry import assumptions, conflicts
from geometry.fit.verdict import Kind, Verdict, same
from geometry.grounding import Grounded, ground
from geometry.placement import pin_down, place
from geometry.problem import MAX_POINTS, Problem
from geometry.scene import Scene
from geometry.vocabulary import points_in
from mwp_core.errors import InputError
from mwp_core.expression import Expr

PLACEMENTS = 24  # trial drawings at most, for points with no position
PLACEMENTS_TO_AGREE = 3  # that fit, for each such point


@dataclass(frozen=True)
class Finding:
    """A verdict on the goals, with what it took beyond the facts or left out of them."""

    grounded: Grounded
    verdict: Verdict
    assumed: tuple[Expr, ...] = ()
    conflict: tuple[Expr, ...] = ()
    set_aside: tuple[Expr, ...] = ()


def examine(problem: Problem) -> Finding:
    """What the facts say by themselves."""
    if not any(literal.op == "Find" and literal.args for literal in problem.literals):
        raise InputError("there is no goal: nothing says what to find")
    names = {*points_in(problem.literals), *problem.drawing.points}
    if len(names) > MAX_POINTS:
        raise InputError(f"there are {len(names):,} points; the limit is {MAX_POINTS}")
    problem = replace(problem, drawing=pin_down(problem.literals, problem.drawing))
    unplaced = len(names) - len(problem.drawing.points)
    if not unplaced:
        return _examine(ground(problem, problem.drawing))
    rng, findings = Random(0), []
    for _ in range(PLACEMENTS):
        finding = _examine(ground(problem, place(problem.literals, problem.drawing, rng)))
        if finding.verdict.kind is Kind.FREE:
            return finding
        if finding.verdict.kind is not Kind.IMPOSSIBLE:
            findings.append(finding)
            if len(findings) >= PLACEMENTS_TO_AGREE * unplaced:
                break
    return _merged(findings) if findings else finding


def _examine(grounded: Grounded) -> Finding:
    with np.errstate(all="ignore"):  # a trial step may overflow; the descent then refuses it
        return Finding(grounded, grounded.judge().verdict(range(len(grounded.facts))))


def _merged(findings: list[Finding]) -> Finding:
    roots: list[tuple[float, ...]] = []
    for finding in findings:
        roots += [r for r in finding.verdict.roots if not any(same(r, known) for known in roots)]
    kind = Kind.DETERMINED if len(roots) == 1 else Kind.AMBIGUOUS
    verdict = replace(findings[0].verdict, kind=kind, roots=tuple(sorted(roots)))
    return replace(findings[0], verdict=verdict)


def rescue(finding: Finding) -> Finding:
    """Go on from facts that conflict, or from a goal that is free."""
    with np.errstate(all="ignore"):
        if finding.verdict.kind is Kind.IMPOSSIBLE and finding.grounded.scene.drawing.rough:
            finding = _doubt_the_drawing(finding)
        if finding.verdict.kind is Kind.IMPOSSIBLE:
            return _set_aside(finding)
        if finding.verdict.kind is Kind.FREE and (found := assumptions.assume(finding.grounded)):
            return replace(finding, verdict=found[0], assumed=tuple(found[1]))
    return finding


def _doubt_the_drawing(finding: Finding) -> Finding:
    """A rough drawing can be at odds with the facts that only say what lies on what."""
    grounded = finding.grounded
    structure = [i for i, fact in enumerate(grounded.facts) if not conflicts.doubt(fact)]
    if grounded.judge().fit(structure).holds:
        return finding
    loose = _examine(replace(grounded, oriented=False))
    if loose.verdict.kind is not Kind.IMPOSSIBLE:
        return loose
    refuted = tuple(fact for fact in grounded.facts if _is_refuted(grounded.scene, fact))
    if not refuted:
        return loose
    kept = tuple(fact for fact in grounded.facts if fact not in refuted)
    rest = _examine(replace(grounded, facts=kept, oriented=False))
    return replace(rest, conflict=refuted, set_aside=refuted)


def _is_refuted(scene: Scene, fact: Expr) -> bool:
    if fact.op == "PointLiesOnLine":
        point, (a, b) = scene.point(fact.args[0]), scene.line(fact.args[1])
        row = scene.in_order((point, a, b))
        return len(row) == 3 and scene.opening(*row) < 155
    if fact.op == "PointLiesOnCircle":
        circle = scene.circle(fact.args[1])
        reach = abs(scene.vector(circle.centre, scene.point(fact.args[0])))
        return abs(reach / circle.radius - 1) > 0.2
    return False


def _set_aside(finding: Finding) -> Finding:
    facts, judge = finding.grounded.facts, finding.grounded.judge()
    conflict = conflicts.smallest_conflict(judge, range(len(facts)))
    finding = replace(finding, conflict=tuple(facts[index] for index in conflict))
    way = conflicts.trusted(judge, facts, conflicts.ways_out(judge, facts, conflict))
    if way is None or (verdict := judge.verdict(way.kept, way.fit)).kind is not Kind.DETERMINED:
        return finding
    dropped = tuple(fact for index, fact in enumerate(facts) if index not in way.kept)
    return replace(finding, verdict=verdict, set_aside=finding.set_aside + dropped)
