"""The earlier theorems of a file, whose proofs say much about the next one's."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from prover.retrieval.tokens import symbols, words

RECENT = 400  # theorems that are looked back over


@dataclass(frozen=True)
class Solved:
    name: str
    statement: str
    proof: str

    @cached_property
    def tokens(self) -> tuple[set[str], set[str]]:
        return set(symbols(self.statement)), set(words(self.name.rpartition(".")[2]))

    @cached_property
    def mentions(self) -> set[str]:
        """Each part of each name in its proof, and each pair of parts."""
        names = [name.split(".") for name in re.findall(r"[^\W\d][\w'?!.]*", self.proof)]
        return {
            ".".join(parts[n : n + size])
            for parts in names
            for n in range(len(parts))
            for size in (1, 2)
        }


def _overlap(a: set[str], b: set[str]) -> float:
    return len(a & b) / (len(a | b) or 1)


def nearest(earlier: Sequence[Solved], goal: str, theorem: str) -> list[tuple[float, Solved]]:
    """Each with its likeness, from 0 to 1, in statement, name and place. The best come first."""
    own = Solved(theorem, goal + "\n", "").tokens
    scored = (
        ((sum(map(_overlap, own, solved.tokens)) + 0.5 / math.sqrt(distance)) / 2.5, solved)
        for distance, solved in enumerate(earlier[::-1][:RECENT], 1)
    )
    return sorted(scored, key=lambda pair: -pair[0])


def mentioned(earlier: Sequence[Solved], goal: str, theorem: str) -> list[dict[str, float]]:
    """For each name: how often it was used, how lately, and by how like a theorem at best."""
    counts = Counter(name for solved in earlier[-RECENT:] for name in solved.mentions)
    latest = {
        name: 1 / math.sqrt(n)
        for n, s in [*enumerate(earlier[::-1][:40], 1)][::-1]
        for name in s.mentions
    }
    alike = {
        name: score
        for score, s in nearest(earlier, goal, theorem)[:30][::-1]
        for name in s.mentions
    }
    return [{name: math.log1p(count) / 3 for name, count in counts.items()}, latest, alike]
