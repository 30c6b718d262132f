"""From a problem to a finding: fit it, and if need be assume what is drawn or set a given aside."""

from dataclasses import dataclass, replace
from random import Random

import numpy as np

from geometry import assumptions, conflicts, slips
from geometry.fit.verdict import Kind, Verdict, same
from geometry.grounding import Grounded, ground
from geometry.placement import pin_down, place, spelled_out
from geometry.problem import MAX_POINTS, Problem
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
    if not problem.drawing.points:
        problem = replace(problem, literals=tuple(spelled_out(problem.literals)))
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
            finding = _allow_for_slips(finding)
        if finding.verdict.kind is Kind.IMPOSSIBLE:
            return _set_aside(finding)
        if finding.verdict.kind is Kind.FREE and (found := assumptions.assume(finding.grounded)):
            return replace(finding, verdict=found[0], assumed=tuple(found[1]))
    return finding


def _allow_for_slips(finding: Finding) -> Finding:
    """A rough drawing can be at odds with facts that hold no number. Then one of them is a slip."""
    grounded = finding.grounded
    structure = [i for i, fact in enumerate(grounded.facts) if not conflicts.doubt(fact)]
    if not grounded.judge().fit(structure).holds:
        finding = _examine(grounded := replace(grounded, oriented=False))
    refuted = tuple(fact for fact in grounded.facts if slips.is_refuted(grounded, fact))
    if finding.verdict.kind is not Kind.IMPOSSIBLE or not refuted:
        return finding
    rest = _examine(replace(grounded, facts=tuple(f for f in grounded.facts if f not in refuted)))
    rest = rescue(replace(rest, conflict=refuted, set_aside=refuted))
    return rest if rest.verdict.kind is Kind.DETERMINED else finding


def _set_aside(finding: Finding) -> Finding:
    facts, judge = finding.grounded.facts, finding.grounded.judge()
    conflict = conflicts.smallest_conflict(judge, range(len(facts)))
    finding = replace(finding, conflict=finding.conflict + tuple(facts[i] for i in conflict))
    goal, rough = finding.grounded.goals[0], finding.grounded.scene.drawing.rough
    way = conflicts.resolve(judge, facts, goal, conflict, rough)
    if way is None:
        return finding
    dropped = tuple(fact for index, fact in enumerate(facts) if index not in way.kept)
    return replace(finding, verdict=way.verdict, set_aside=finding.set_aside + dropped)
