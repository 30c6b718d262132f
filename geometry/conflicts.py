"""Facts that cannot all hold: which they are, and whether the goal stands without them."""

from collections.abc import Sequence
from dataclasses import dataclass

from geometry.fit.descent import Fit
from geometry.fit.verdict import Judge, Kind, Verdict, same
from mwp_core.expression import Expr

ROUNDING = 0.02  # relative: values this close differ only by the rounding of the givens
MAX_SET_ASIDE = 4  # conflicts in one problem
MAX_WORK = 6000  # figures tried in the search for ways out


@dataclass(frozen=True)
class WayOut:
    """A consistent subset of the facts, and what it makes of the goals."""

    kept: list[int]
    fit: Fit
    verdict: Verdict


def smallest_conflict(judge: Judge, facts: Sequence[int]) -> list[int]:
    """A set of facts that cannot hold together, though any smaller part of it can.

    This is Junker's QuickXplain: halves are ruled out before single facts.
    """

    def explain(base: list[int], rest: list[int], changed: bool) -> list[int]:
        if changed and not judge.fit(base).holds:
            return []
        if len(rest) == 1:
            return rest
        first, second = rest[: len(rest) // 2], rest[len(rest) // 2 :]
        late = explain(base + first, second, True)
        return explain(base + late, first, bool(late)) + late

    return sorted(explain([], list(facts), False))


def ways_out(judge: Judge, facts: Sequence[Expr], conflict: Sequence[int]) -> list[WayOut]:
    """For each given in the conflict, what follows once it is set aside."""
    ways = []
    for index in sorted(conflict, key=lambda index: -doubt(facts[index])):
        kept = [other for other in range(len(facts)) if other != index]
        for _ in range(MAX_SET_ASIDE):
            if judge.descent.samples > MAX_WORK:
                return []
            fit = judge.fit(kept)
            if fit.holds:
                ways.append(WayOut(kept, fit, judge.verdict(kept, fit, roots=False)))
                break
            kept.remove(max(smallest_conflict(judge, kept), key=lambda i: doubt(facts[i])))
    return ways


def trusted(judge: Judge, facts: Sequence[Expr], ways: Sequence[WayOut]) -> WayOut | None:
    """The way out that needs the fewest givens, unless another as short gives another value."""
    decided = [way for way in ways if way.verdict.kind is Kind.DETERMINED]
    if not decided:
        return None
    if all(same(way.verdict.roots[0], decided[0].verdict.roots[0]) for way in decided):
        return decided[0]
    needs = [_givens_needed(judge, facts, way) for way in decided]
    first, *others = (way for way, need in zip(decided, needs, strict=True) if need == min(needs))
    agreed = all(same(way.verdict.roots[0], first.verdict.roots[0], ROUNDING) for way in others)
    return first if agreed else None


def _givens_needed(judge: Judge, facts: Sequence[Expr], way: WayOut) -> int:
    kept = way.kept
    for index in sorted((i for i in kept if doubt(facts[i])), key=lambda i: -doubt(facts[i])):
        fewer = [other for other in kept if other != index]
        if judge.verdict(fewer, way.fit, roots=False).kind is Kind.DETERMINED:
            kept = fewer
    return sum(doubt(facts[index]) > 0 for index in kept)


def doubt(fact: Expr) -> int:
    """Decimals are likelier to be rounded than whole numbers, and those than marks."""
    labels = {arg for node in fact.walk() if node.op == "Angle" for arg in node.args}
    numbers = [node.value for node in fact.walk() if node.value and node not in labels]
    return max((1 + (value.denominator > 1) for value in numbers), default=0)
