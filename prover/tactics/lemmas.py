"""Tactics that bring in definitions, retrieved premises and the proofs of similar theorems."""

import math
import re
import textwrap
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import partial

from prover.query import RETRIEVED, Query
from prover.retrieval.neighbours import Solved, nearest
from prover.tactics.arithmetic import is_standard
from prover.tactics.structure import Move

_USES = (
    (0.0, "simp [{0}{1}]"), (0.0, "apply {0}"), (0.0, "simpa using {0}"), (0.15, "rw [{0}]"),
    (0.6, "rw [← {0}]"), (0.9, "simp_all [{0}]"), (1.2, "simp [← {0}]"),
    (0.9, "apply {0}.mpr"), (1.2, "apply {0}.mp"), (1.2, "have := @{0}; grind"),
)  # fmt: skip
NEIGHBOURS = 8


def moves(query: Query, extra: float) -> Iterator[Move]:
    """`extra` is added to the costs of premises and of arithmetic's own definitions."""
    goal, has_grind = query.goal, "grind" not in query.place.missing
    own = list(goal.definitions)[:6]
    every = list(dict.fromkeys([*own, *(d for h in goal.hypotheses for d in h.definitions)]))[:8]
    if every:
        cost = 1.2 + extra * all(map(is_standard, every))
        yield from (
            (cost, f"{t} [{', '.join(every)}]")
            for t in ("simp", "simp_all", *["grind"] * has_grind)
        )
    for name in every:
        cost = 1.8 + extra * is_standard(name)
        yield from (
            (cost, f"simp [{name}]"),
            (cost + 0.6, f"unfold {name}"),
            (cost + 0.8, f"simp only [{name}] at *"),
        )
        if "fun_induction f" not in query.place.missing and name in own:
            yield cost + 0.6, f"fun_induction {name}"
    for count, cost in ((4, 1.5), (10, 1.7), (24, 2.6)):
        yield cost + extra, partial(_together, query, count, has_grind)
    for rank in range(RETRIEVED):
        for cost, use in _USES:
            if has_grind or "grind" not in use:
                yield 1.3 + 0.55 * math.log1p(rank) + cost + extra, partial(_use, query, rank, use)
    if query.place.earlier:
        deeper = 1.2 * bool(query.state.history())
        for rank in range(NEIGHBOURS):
            yield 0.8 + deeper + 0.5 * math.log1p(rank), partial(_borrowed, query, rank, True)
            yield 1.9 + 0.5 * math.log1p(rank), partial(_borrowed, query, rank, False)


def _use(query: Query, rank: int, use: str) -> Iterator[str]:
    if rank < len(query.premises):
        premise = query.premises[rank]
        fits = (
            "↔" in premise.code
            if ".mp" in use
            else "rw" not in use or re.search("[=↔]", premise.code)
        )
        if (premise.is_theorem and fits) or (premise.kind in ("def", "abbrev") and "[{0}" in use):
            yield use.format(premise.name, ", *" * bool(query.goal.hypotheses))


def _together(query: Query, count: int, has_grind: bool) -> Iterator[str]:
    usable = [p for p in query.premises if p.is_theorem or p.kind in ("def", "abbrev")][:count]
    listed = ", ".join(premise.name for premise in usable)
    yield f"simp_all [{listed}]; done"
    yield f"simp [{listed}] <;> omega"
    if has_grind:
        fit = query.environment.accepted_by_grind(query.state, [p.name for p in usable])
        yield f"grind [{', '.join(fit)}]"


def _nearest(query: Query) -> list[Solved]:
    if "nearest" not in query.notes:
        query.notes["nearest"] = nearest(query.place.earlier, query.state.text, query.place.theorem)
    return [solved for _, solved in query.notes["nearest"][:NEIGHBOURS]]


def _borrowed(query: Query, rank: int, whole: bool) -> Iterator[str]:
    """A similar theorem's proof, or each of its steps: as it is, and with this theorem's names."""
    for solved in _nearest(query)[rank : rank + 1]:
        for proof in dict.fromkeys([_by_analogy(query, solved), solved.proof]):
            pieces = [textwrap.dedent(p).strip() for p in re.split(r"\n(?=[^\s|])", proof)]
            if whole:
                yield from ("\n".join(pieces[:count]) for count in range(len(pieces), 0, -1)[:6])
            else:
                lines = (re.sub(r"^(?:\s|·|\|.*?=>)*", "", line) for line in proof.split("\n")[:12])
                yield from dict.fromkeys(
                    line for line in lines if re.match(r"simp|rw|exact|apply|grind", line)
                )


def _by_analogy(query: Query, solved: Solved) -> str:
    """Whatever turns its name into this theorem's is done to the names in its proof."""
    theirs, ours = (
        name.rpartition(".")[2].split("_") for name in (solved.name, query.place.theorem)
    )
    edits = SequenceMatcher(None, theirs, ours).get_opcodes()
    swaps = [
        ("_".join(theirs[a:b]), "_".join(ours[c:d])) for op, a, b, c, d in edits if op == "replace"
    ]

    def renamed(found: re.Match[str]) -> str:
        name = found[0]
        for old, new in swaps:
            changed = re.sub(rf"(?<![^_.]){re.escape(old)}(?![^_.])", new.replace("\\", ""), name)
            name = changed if changed != name and query.knows(changed) else name
        return name

    return re.sub(r"[^\W\d][\w'?!.]*", renamed, solved.proof)
