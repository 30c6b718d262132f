"""Fills the `sorry`s of a file: search, tidy, check, and maybe write."""

import re
import textwrap
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from mwp_core import deadline
from mwp_core.andor import Graph
from mwp_core.errors import InputError
from prover.checking import check
from prover.document import Document, Gap
from prover.environment import Environment, State
from prover.pool import Pool
from prover.query import Place
from prover.result import Result
from prover.retrieval.neighbours import Solved
from prover.searching import best_attempt, explore, proof_of, with_names
from prover.session import Hole, Report, Session
from prover.settings import Settings
from prover.tactics.default import OPTIONAL
from prover.tidying import tidy
from prover.worker import WorkerLost

TIDY_SHARE = 0.15  # of the time limit, after the search
Watch = Callable[[str, Graph[State, Any]], None]


@dataclass(frozen=True)
class _Found:
    hole: Hole
    proof: str | None = None
    seconds: float = 0.0
    graph: Graph[State, Any] | None = None
    error: str = ""
    attempts: int = 0


@dataclass
class Job:
    """One document, with what Lean reported of it."""

    document: Document
    report: Report
    settings: Settings
    pool: Pool
    watch: Watch = lambda *_: None
    _library: Any = None
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def place(self, session: Session, hole: Hole, environment: Environment) -> Place:
        def library() -> Any:
            from prover.retrieval.library import Library

            with self._lock, deadline.paused():
                if not self._library:
                    selector = self.settings.ranker
                    self._library = Library(session, self.document, self.report, selector)
            return self._library

        missing = frozenset(OPTIONAL) - set(environment.available(OPTIONAL))
        prefix = self.document.text[: self.document.offset(hole.gap.span[0])]
        earlier = [solved for line, solved in self._solved if line < hole.command[0][0]]
        return Place(hole.theorem, hole.command[0][0], prefix, library, earlier, missing)

    def __post_init__(self) -> None:
        self._solved = list(_solved(self.document, self.report))

    def attempt(self, session: Session, hole: Hole) -> _Found:
        if not hole.proposition:
            return _Found(hole, error="this sorry stands for a value, not for a proof")
        start, settings = time.monotonic(), self.settings
        try:
            if session.document is not self.document:
                session.open(self.document, quick=True)
            with settings.environment(session, self.document, hole) as environment:
                place = self.place(session, hole, environment)
                for number in range(settings.attempts):
                    graph = explore(
                        environment, place, settings.source(number), settings.budget,
                        settings.algorithm, settings.value, lambda g: self.watch(hole.theorem, g),
                    )  # fmt: skip
                    if graph.root.proof:
                        break
                proof = None
                if graph.root.proof:
                    seconds = max(settings.timeout * TIDY_SHARE, 1)
                    proof = tidy(
                        environment,
                        proof_of(graph),
                        seconds,
                        max(settings.timeout, 20),
                        hole.theorem,
                    )
                    proof = proof and with_names(environment.root, proof)
        except WorkerLost as lost:
            return _Found(hole, seconds=time.monotonic() - start, error=str(lost))
        return _Found(hole, proof, time.monotonic() - start, graph, "", number + 1)

    def conclude(self, found: Sequence[_Found], spare: Sequence[Session] = ()) -> list[Result]:
        """Checks the proofs together, so that one may rest on another. `spare`s must be unused."""
        by_gap: dict[Gap, list[_Found]] = defaultdict(list)
        for each in sorted(found, key=lambda each: (each.hole.gap.span, each.hole.number)):
            by_gap[each.hole.gap].append(each)
        proofs = {
            gap: _joined([f.proof or "" for f in goals])
            for gap, goals in by_gap.items()
            if all(f.proof for f in goals)
        }
        unused = iter(spare)
        verdicts = check(
            self.document, self.report, proofs, lambda: next(unused, None) or self.pool.fresh()
        )
        results = []
        for gap, goals in by_gap.items():
            worst = next((each for each in goals if not each.proof), goals[0])
            result = Result(
                worst.hole.theorem, *gap.span[0], "error" if worst.error else "open",
                seconds=round(sum(each.seconds for each in goals), 3),
                expansions=sum(each.graph.expansions for each in goals if each.graph),
                attempts=max(each.attempts for each in goals),
                message=worst.error, gap=gap, graph=worst.graph,
            )  # fmt: skip
            verdict = verdicts.get(gap)
            if verdict and verdict.status != "rejected":
                axioms, depends_on = tuple(verdict.axioms), tuple(verdict.depends_on)
                result = replace(
                    result,
                    status=verdict.status,
                    proof=proofs[gap],
                    axioms=axioms,
                    depends_on=depends_on,
                )
            elif worst.graph and worst.graph.root.proof:
                why = verdict.message if verdict else "its steps do not work as one script"
                result = replace(
                    result,
                    message=f"a proof was found and not accepted: {why}",
                    goals=(worst.hole.state.text,),
                )
            elif worst.graph:
                partial, left = best_attempt(worst.graph)
                result = replace(result, partial=partial, goals=tuple(left))
            results.append(result)
        return results


def _joined(proofs: Sequence[str]) -> str:
    """One tactic for all the goals that reach one `sorry`."""
    if len(distinct := list(dict.fromkeys(proofs))) == 1:
        return distinct[0]
    return "\n".join(["solve", *("| " + textwrap.indent(proof, "  ")[2:] for proof in distinct)])


def _solved(document: Document, report: Report) -> Iterator[tuple[int, Solved]]:
    for command in report.commands:
        for declared in command["declarations"][:1] * (not command["holes"]):
            if not declared["proof"]:
                continue
            (start, end), (middle, _) = declared["span"], declared["proof"]
            statement, body = document.within([start, middle]), document.within(declared["proof"])
            if re.search(r"\b(?:theorem|lemma)\b", statement) and body.startswith(":="):
                body = re.sub(r"--.*|\r", "", body[2:])
                lead = re.match(r"\s*by\b *", body)
                tactics = (
                    textwrap.dedent(body[lead.end() :]).strip() if lead else f"exact {body.strip()}"
                )
                yield end[0], Solved(declared["name"], " ".join(statement.split()), tactics)


def search(
    path: Path | str,
    theorem: str | None = None,
    write: bool = False,
    settings: Settings | None = None,
    watch: Watch = lambda *_: None,
) -> list[Result]:
    """A result for each `sorry` in the file, or in one theorem of it.

    Raises InputError if the file does not compile. With `write`, accepted proofs go into the file.
    """
    document, results = search_document(path, theorem, settings or Settings(), watch)
    if write:
        write_proofs(document, results)
    return results


def search_document(
    path: Path | str, theorem: str | None, settings: Settings, watch: Watch
) -> tuple[Document, list[Result]]:
    document = Document.read(path)
    with Pool(settings.jobs, settings.memory) as pool:
        spare = pool.fresh().warmed(document.toolchain)
        (report,) = pool.map(Session.open_valid, [document])
        holes = [
            hole
            for hole in report.holes
            if not theorem or f".{hole.theorem}".endswith(f".{theorem}")
        ]
        if theorem and not holes:
            names = ", ".join(dict.fromkeys(hole.theorem for hole in report.holes)) or "none"
            raise InputError(f"no theorem called {theorem} has a sorry; those that do: {names}")
        job = Job(document, report, settings, pool, watch)
        return document, job.conclude(list(pool.map(job.attempt, holes)), [spare])


def write_proofs(document: Document, results: Sequence[Result]) -> None:
    proofs = {result.gap: result.proof for result in results if result.gap and result.proof}
    if proofs:
        document.filled(proofs)[0].write_over(document)
