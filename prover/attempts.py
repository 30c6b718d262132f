"""One goal's search with its tidying, and the results that come of many."""

import textwrap
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from mwp_core.andor import Graph
from prover.checking import Verdict
from prover.document import Gap
from prover.environment import Environment, State
from prover.query import Place
from prover.result import Result
from prover.searching import best_attempt, explore, proof_of, with_names
from prover.settings import Settings
from prover.tidying import tidy

TIDY_SHARE = 0.15  # of the time limit, after the search
PATIENCE = 20  # seconds, at least, for a whole proof to run once
Watch = Callable[[str, Graph[State, Any]], None]


@dataclass(frozen=True)
class Found:
    """`proof` is not yet checked."""

    theorem: str
    gap: Gap
    proof: str | None = None
    seconds: float = 0.0
    graph: Graph[State, Any] | None = None
    attempts: int = 0
    error: str = ""


def attempt(lean: Environment, place: Place, gap: Gap, settings: Settings, watch: Watch) -> Found:
    start, proof = time.monotonic(), None
    for number in range(settings.attempts):
        graph = explore(
            lean, place, settings.source(number), settings.budget, settings.algorithm,
            settings.value, lambda graph: watch(place.theorem, graph),
        )  # fmt: skip
        if graph.root.proof:
            limits = max(settings.timeout * TIDY_SHARE, 1), max(settings.timeout, PATIENCE)
            proof = tidy(lean, proof_of(graph), *limits, place.theorem)
            proof = proof and with_names(lean.root, proof)
            break
    return Found(place.theorem, gap, proof, time.monotonic() - start, graph, number + 1)


def conclude(
    found: Sequence[Found], check: Callable[[Mapping[Gap, str]], Mapping[Gap, Verdict]]
) -> list[Result]:
    """A result for each gap, in the file's order."""
    by_gap: dict[Gap, list[Found]] = defaultdict(list)
    for each in sorted(found, key=lambda each: (each.gap.span, each.proof or "")):
        by_gap[each.gap].append(each)
    proofs = {
        gap: _joined([each.proof or "" for each in goals])
        for gap, goals in by_gap.items()
        if all(each.proof for each in goals)
    }
    verdicts = check(proofs)
    return [_result(goals, proofs.get(gap), verdicts.get(gap)) for gap, goals in by_gap.items()]


def rechecked(
    results: Iterable[Result], check: Callable[[Mapping[Gap, str]], Mapping[Gap, Verdict]]
) -> list[Result]:
    """Proofs that were found apart, checked together: one may rest on another."""
    ordered = sorted(results, key=lambda result: (result.line, result.column))
    verdicts = check(
        {result.gap: result.proof for result in ordered if result.gap and result.proof}
    )
    return [_judged(r, r.proof, verdicts[r.gap]) if r.gap and r.proof else r for r in ordered]


def _judged(result: Result, proof: str | None, verdict: Verdict) -> Result:
    if verdict.status == "rejected":
        message = f"a proof was found and not accepted: {verdict.message}"
        return replace(result, status="open", proof=None, axioms=(), depends_on=(), message=message)
    return replace(
        result, status=verdict.status, proof=proof,
        axioms=tuple(verdict.axioms), depends_on=tuple(verdict.depends_on),
    )  # fmt: skip


def _joined(proofs: Sequence[str]) -> str:
    """One tactic for all the goals that reach one `sorry`."""
    if len(distinct := list(dict.fromkeys(proofs))) == 1:
        return distinct[0]
    return "\n".join(["solve", *("| " + textwrap.indent(proof, "  ")[2:] for proof in distinct)])


def _result(goals: Sequence[Found], proof: str | None, verdict: Verdict | None) -> Result:
    worst = goals[0]  # one with no proof comes first
    result = Result(
        worst.theorem, *worst.gap.span[0], "error" if worst.error else "open",
        seconds=round(sum(each.seconds for each in goals), 3),
        expansions=sum(each.graph.expansions for each in goals if each.graph),
        attempts=max(each.attempts for each in goals),
        message=worst.error, gap=worst.gap, graph=worst.graph,
    )  # fmt: skip
    if verdict and verdict.status != "rejected":
        return _judged(result, proof, verdict)
    if worst.graph and worst.graph.root.proof:
        why = verdict.message if verdict else "its steps do not work as one script"
        message = f"a proof was found and not accepted: {why}"
        return replace(result, message=message, goals=(worst.graph.root.state.text,))
    if worst.graph:
        partial, left = best_attempt(worst.graph)
        return replace(result, partial=partial, goals=tuple(left))
    return result
