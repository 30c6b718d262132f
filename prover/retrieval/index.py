"""An index of premises, and the signals by which each is scored for a goal."""

import json
import tempfile
import zipfile
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from mwp_core.errors import InputError
from prover.retrieval.neighbours import Solved, mentioned
from prover.retrieval.premises import Premise
from prover.retrieval.tokens import symbols, words

FORMAT_VERSION = 1
BUCKETS = 1 << 18  # tokens are hashed, so that two indexes can be joined as they are
K1, B = 1.2, 0.75  # BM25's usual constants
FIELDS = ("text", "symbols", "name", "space", "definition", "last", "qualified")
SIGNALS = (
    "bm25", "symbols", "symbols²", "target covered", "name in goal", "name in goal²",
    "name in theorem", "theorem covered", "namespace in goal", "same namespace", "same file",
    "nearness", "definition in goal", "definition in target", "theorem", "simp", "length",
    "kin in goal", "often used", "lately used", "used by the like", "often named", "lately named",
    "named by the like", "popular",
)  # fmt: skip

Scores = NDArray[np.float32]


@dataclass(frozen=True)
class Ask:
    """A goal, and where it is. `accessible` says which of the index's premises it may use."""

    goal: str
    accessible: NDArray[np.bool_]
    theorem: str = ""
    module: str = ""
    earlier: Sequence[Solved] = ()


def _buckets(tokens: Iterable[str]) -> list[int]:
    return [zlib.crc32(token.encode()) % BUCKETS for token in tokens]


@lru_cache(maxsize=1 << 16)  # the files of a project share most of their imports
def _fields(premise: Premise) -> list[list[int]]:
    space, _, last = premise.name.rpartition(".")
    own = symbols(premise.code) if premise.is_theorem else [last]
    text = [word for token in (premise.name, *own) for word in words(token)]
    fields = (
        text,
        [*set(own)],
        [*set(words(last))],
        [*set(words(space))],
        [last] * (not premise.is_theorem),
        [last],
        [f"{space.rpartition('.')[2]}.{last}"],
    )
    return [_buckets(tokens) for tokens in fields]


class Index:
    """`vectors`, if any, are from a dense encoder."""

    def __init__(
        self, premises: Sequence[Premise], counts: Sequence[Any], vectors: Scores | None = None
    ) -> None:
        self.premises, self.vectors = premises, vectors
        self._counts = dict(zip(FIELDS, counts, strict=True))
        self._popularity: tuple[object, Scores] = None, np.zeros(0, np.float32)

    @classmethod
    def of(cls, premises: Sequence[Premise]) -> "Index":
        rows, counts = [_fields(premise) for premise in premises], []
        for field in range(len(FIELDS)):
            columns = [bucket for row in rows for bucket in row[field]]
            owners = np.repeat(np.arange(len(rows)), [len(row[field]) for row in rows])
            cells = (np.ones(len(columns), np.float32), (owners, np.array(columns, int)))
            counts.append(sparse.csc_array(cells, shape=(len(rows), BUCKETS)))
        return cls(premises, counts)

    def __add__(self, other: "Index") -> "Index":
        counts = [sparse.vstack([self._counts[f], other._counts[f]], "csc") for f in FIELDS]
        mine, theirs = self.vectors, other.vectors
        vectors = None if mine is None or theirs is None else np.vstack([mine, theirs])
        return Index([*self.premises, *other.premises], counts, vectors)

    def save(self, path: Path) -> None:
        arrays: dict[str, Any] = {} if self.vectors is None else {"vectors": self.vectors}
        for name, matrix in self._counts.items():
            arrays |= {
                f"{name} {part}": getattr(matrix, part) for part in ("data", "indices", "indptr")
            }
        listed = json.dumps([FORMAT_VERSION, [[*vars(p).values()] for p in self.premises]])
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            draft = Path(folder, "draft.npz")
            np.savez(draft, premises=np.frombuffer(listed.encode(), np.uint8), **arrays)
            draft.replace(path)

    @classmethod
    def load(cls, path: Path) -> "Index":
        try:
            with np.load(path) as stored:
                version, listed = json.loads(stored["premises"].tobytes())
                if version != FORMAT_VERSION:
                    raise InputError(f"{path} is an index from a later release")
                parts = (
                    [stored[f"{f} {p}"] for p in ("data", "indices", "indptr")] for f in FIELDS
                )
                counts = [sparse.csc_array(tuple(p), shape=(len(listed), BUCKETS)) for p in parts]
                vectors = stored.get("vectors")
        except InputError:
            raise
        except (ValueError, KeyError, EOFError, TypeError, zipfile.BadZipFile):
            raise InputError(f"{path} is not an index of premises") from None
        return cls([Premise(n, c, m, tuple(lines)) for n, c, m, lines in listed], counts, vectors)

    @cached_property
    def _rarity(self) -> dict[str, Scores]:
        total = len(self.premises)
        seen = {name: np.diff(matrix.indptr) for name, matrix in self._counts.items()}
        return {
            name: np.log1p((total - n + 0.5) / (n + 0.5)).astype("f4") for name, n in seen.items()
        }

    @cached_property
    def _mass(self) -> dict[str, Scores]:
        return {name: matrix @ self._rarity[name] + 1e-3 for name, matrix in self._counts.items()}

    @cached_property
    def _bm25(self) -> Any:
        matrix = self._counts["text"].copy()
        lengths = matrix.sum(axis=1)
        damping = K1 * (1 - B + B * lengths / max(lengths.mean(), 1))
        matrix.data *= (K1 + 1) / (matrix.data + damping[matrix.indices])
        return matrix

    @cached_property
    def _traits(self) -> tuple[NDArray[np.int_], NDArray[np.int_], list[Scores]]:
        """Each premise's module and namespace, hashed, and the signals that no goal changes."""
        premises = self.premises
        fixed = [
            [premise.is_theorem for premise in premises],
            ["simp" in premise.code.partition("]")[0] for premise in premises],
            np.log1p(self._counts["symbols"].sum(axis=1)) / 3,
        ]
        modules = np.array(_buckets(premise.module for premise in premises))
        spaces = np.array(_buckets(premise.name.rpartition(".")[0] for premise in premises))
        return modules, spaces, [np.asarray(row, np.float32) for row in fixed]

    def _shared(self, field: str, tokens: Iterable[str]) -> tuple[Scores, Scores]:
        """The share, by rarity, of each premise's tokens that are among these; and the converse."""
        columns = sorted(set(_buckets(tokens)))
        rarity = self._rarity[field][columns]
        both = self._counts[field][:, columns] @ rarity
        return both / self._mass[field], both / (rarity.sum() + np.float32(1e-3))

    def _weighted(self, field: str, weights: Mapping[str, float]) -> Scores:
        return np.asarray(
            self._counts[field][:, _buckets(weights)] @ np.fromiter(weights.values(), "f4")
        )

    def _popular(self, popularity: Mapping[str, float]) -> Scores:
        if self._popularity[0] is not popularity:
            self._popularity = (
                popularity,
                np.array([popularity.get(p.name, 0) for p in self.premises], "f4"),
            )
        return self._popularity[1]

    def signals(self, ask: Ask, popularity: Mapping[str, float]) -> Scores:
        """One row for each of SIGNALS, one column for each premise."""
        first = ask.goal.split("\n\n")[0] + "\n"
        present = symbols(first)
        target = set(present) & set(symbols(first.rpartition("⊢")[2]))
        spelled = [word for symbol in present for word in words(symbol)]
        space, _, last = ask.theorem.rpartition(".")
        columns = sorted(set(_buckets(spelled)))
        bm25 = self._bm25[:, columns] @ self._rarity["text"][columns]
        covered, named = self._shared("symbols", present)[0], self._shared("name", spelled)[0]
        modules, spaces, fixed = self._traits
        here = (modules == _buckets([ask.module])[0]) & ask.accessible
        uses = mentioned(ask.earlier, first, ask.theorem)
        distance = np.cumsum(here[::-1])[::-1]
        rows = [
            bm25 / bm25[ask.accessible].max(initial=1e-3), covered, covered**2,
            self._shared("symbols", target)[1], named, named**2, *self._shared("name", words(last)),
            self._shared("space", [*spelled, *words(space)])[0],
            spaces == _buckets([space])[0], here, here / np.sqrt(np.maximum(distance, 1)),
            self._shared("definition", present)[0], self._shared("definition", target)[0], *fixed,
            self._shared("space", spelled)[0],
            *(self._weighted(field, each) for field in ("last", "qualified") for each in uses),
            self._popular(popularity),
        ]  # fmt: skip
        return np.array(rows, np.float32)
