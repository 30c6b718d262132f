"""Facts that cannot all hold: which they are, and whether the goal stands without them."""

from collections.abc import Sequence
from dataclasses import dataclass

from geometry.fit.verdict import Judge, Kind, Verdict, same
from geometry.wording import is_angular
from mwp_core.expression import Expr

ROUNDING = 0.02  # relative: values this close differ only by the rounding of the givens
MAX_ACCIDENTS = 4  # incidences that may be set aside
MAX_RIVALS = 12  # sets of givens that are compared


@dataclass(frozen=True)
class WayOut:
    """A consistent subset of the facts, and what it makes of the goals."""

    kept: list[int]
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


def resolve(
    judge: Judge, facts: Sequence[Expr], goal: Expr, conflict: Sequence[int], rough: bool
) -> WayOut | None:
    """What the goals are once the conflict is set aside, if that can be said."""
    every = range(len(facts))
    structure = [index for index in every if not doubt(facts[index])]
    givens = sorted(set(every) - set(structure), key=lambda index: (doubt(facts[index]), index))
    ways = _ways(judge, facts, goal, structure, givens)
    if ways and not _agree([way.verdict for way in ways]):
        return None
    way = _widened(judge, ways, givens)
    # Failing that, hand-written forms may put a point on a line that only passes near it.
    for _ in range(MAX_ACCIDENTS if rough else 0):
        if way:
            break
        suspects = [index for index in conflict if facts[index].op.startswith("PointLiesOn")]
        trials = ([other for other in structure if other != index] for index in suspects)
        fits = ((fewer, judge.fit(fewer)) for fewer in trials)
        enough = [fewer for fewer, fit in fits if fit.holds and judge.fewest(fewer, givens, fit)]
        tried = [(fewer, judge.verdict([*fewer, *givens])) for fewer in enough]
        whole = [
            WayOut([*fewer, *givens], v) for fewer, v in tried if v.kind is not Kind.IMPOSSIBLE
        ]
        if whole or not enough:
            return whole[0] if _agree([way.verdict for way in whole]) else None
        structure = enough[-1]
        way = _widened(judge, _ways(judge, facts, goal, structure, givens), givens)
        conflict = smallest_conflict(judge, [*structure, *givens])
    return way


def _ways(
    judge: Judge, facts: Sequence[Expr], goal: Expr, structure: list[int], givens: list[int]
) -> list[WayOut]:
    """Each way of deriving the goals from some of the givens.

    Books choose their lengths and their angles apart, and mean each to be found from its own
    kind. So a way through the other kind only counts if it takes no more givens.
    """
    figure = judge.fit(structure)
    if not figure.holds:
        return []
    labelled = (f.args[0] for f in facts if goal.op == "symbol" and goal.name in f.symbols)
    angular = is_angular(next(labelled, goal))
    alike = [index for index in givens if is_angular(facts[index].args[0]) == angular]
    rivals = judge.fewest(structure, alike, figure, every=True)
    rivals += [chosen for chosen in judge.fewest(structure, givens, figure) if chosen not in rivals]
    subsets = ([*structure, *chosen] for chosen in rivals[:MAX_RIVALS] if chosen)
    ways = (WayOut(kept, judge.verdict(kept, judge.fit(kept))) for kept in subsets)
    return [way for way in ways if way.verdict.kind is not Kind.IMPOSSIBLE]


def _widened(judge: Judge, ways: Sequence[WayOut], givens: Sequence[int]) -> WayOut | None:
    """If the ways agree: the first, with all the other givens that it can bear."""
    if not _agree([way.verdict for way in ways]):
        return None
    kept, fit = ways[0].kept, judge.fit(ways[0].kept)
    for index in givens:
        if index not in kept and (trial := judge.fit([*kept, index], fit)).holds:
            kept, fit = [*kept, index], trial
    return WayOut(kept, ways[0].verdict)


def _agree(verdicts: Sequence[Verdict]) -> bool:
    return bool(verdicts) and all(
        verdict.kind is Kind.DETERMINED and same(verdict.roots[0], verdicts[0].roots[0], ROUNDING)
        for verdict in verdicts
    )


def doubt(fact: Expr) -> int:
    """Decimals are likelier to be rounded than whole numbers, and those than marks."""
    labels = {arg for node in fact.walk() if node.op == "Angle" for arg in node.args}
    numbers = [node.value for node in fact.walk() if node.value and node not in labels]
    return max((1 + (value.denominator > 1) for value in numbers), default=0)
