"""Traces in LeanDojo Benchmark's format, as premises and as examples of their use."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter
from pathlib import Path
from random import Random
from statistics import mean

import numpy as np
from numpy.typing import NDArray

from mathsets import leandojo
from mwp_core.errors import InputError
from prover.retrieval.index import Ask, Index
from prover.retrieval.neighbours import Solved
from prover.retrieval.premises import Premise, statement
from prover.retrieval.selectors import Selector
from prover.retrieval.store import stored_index


@dataclass(frozen=True)
class Example:
    """A state, and the numbers of the accessible premises that its tactic names."""

    ask: Ask
    used: list[int]


def module_of(path: str) -> str:
    return path.removesuffix(".lean").replace("/", ".")


def read_theorems(root: Path, split: str) -> list[leandojo.Record]:
    try:
        return [theorem for theorem in leandojo.theorems(root, split) if theorem["traced_tactics"]]
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{root}'s {split}.json is not in LeanDojo Benchmark's format") from None


class Corpus:
    def __init__(self, root: Path) -> None:
        self.root = root
        try:
            files = leandojo.corpus(root)
            self.premises = [
                Premise(
                    p["full_name"],
                    statement(p["code"]),
                    module_of(file["path"]),
                    (p["start"][0], p["end"][0]),
                )
                for file in files
                for p in file["premises"]
            ]
            imports = {file["path"]: file["imports"] for file in files}
        except (ValueError, KeyError, TypeError):
            raise InputError(
                f"{root}'s corpus.jsonl is not in LeanDojo Benchmark's format"
            ) from None
        self._numbers = {path: number for number, path in enumerate(imports)}
        self._homes = np.repeat(np.arange(len(files)), [len(file["premises"]) for file in files])
        self._ends = np.array([premise.lines[1] for premise in self.premises])
        self._reach = np.zeros((len(files), len(files)), bool)
        for path in TopologicalSorter(imports).static_order():
            for other in (self._numbers[o] for o in imports.get(path, ()) if o in imports):
                self._reach[self._numbers[path]] |= self._reach[other]
                self._reach[self._numbers[path], other] = True

    @property
    def paths(self) -> list[str]:
        return list(self._numbers)

    def index(self, selector: Selector) -> Index:
        return stored_index([self.root / "corpus.jsonl"], lambda: self.premises, selector)

    def accessible(self, path: str, line: int) -> NDArray[np.bool_]:
        own = self._numbers[path]
        return np.asarray(
            self._reach[own][self._homes] | ((self._homes == own) & (self._ends < line))
        )

    def examples(self, split: str, limit: int | None = None, seed: int = 0) -> Iterator[Example]:
        """In a seeded order."""
        numbers = {premise.name: number for number, premise in enumerate(self.premises)}
        theorems = sorted(read_theorems(self.root, split), key=lambda theorem: theorem["start"])
        files: dict[str, list[Solved]] = defaultdict(list)
        steps = []
        for theorem in theorems:
            name, tactics, earlier = (
                theorem["full_name"],
                theorem["traced_tactics"],
                files[theorem["file_path"]],
            )
            steps += [(theorem, step, len(earlier)) for step in tactics]
            code = self.premises[numbers[name]].code if name in numbers else ""
            earlier.append(Solved(name, code, "\n".join(step["tactic"] for step in tactics)))
        Random(seed).shuffle(steps)
        count = 0
        for theorem, step, before in steps:
            named = {numbers.get(used["full_name"]) for used in step["annotated_tactic"][1]}
            if named - {None} and count != limit:
                accessible = self.accessible(theorem["file_path"], theorem["start"][0])
                if used := sorted(n for n in named if n is not None and accessible[n]):
                    place = theorem["full_name"], module_of(theorem["file_path"])
                    yield Example(
                        Ask(
                            step["state_before"],
                            accessible,
                            *place,
                            files[theorem["file_path"]][:before],
                        ),
                        used,
                    )
                    count += 1


def recall(examples: Sequence[Example], index: Index, selector: Selector, count: int = 10) -> float:
    """The mean share of a tactic's premises that are among the first `count`, in percent."""
    ranked = ({p.name for p, _ in selector.rank(index, e.ask, count)} for e in examples)
    return 100 * mean(
        mean(index.premises[n].name in names for n in example.used)
        for example, names in zip(examples, ranked, strict=True)
    )
