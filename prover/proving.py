"""Fills the `sorry`s of a file: search, tidy, check, and maybe write."""

import math
import re
import textwrap
import threading
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from mwp_core import batch, deadline
from mwp_core.errors import InputError
from mwp_core.language import ModelError
from prover import dojo
from prover.attempts import Found, Watch, attempt, conclude, rechecked
from prover.checking import check
from prover.document import Document, Gap, chosen
from prover.pool import Pool
from prover.query import Place
from prover.result import Result
from prover.retrieval.neighbours import Solved
from prover.session import Hole, Report, Session, span_of
from prover.settings import Settings
from prover.tactics.default import OPTIONAL
from prover.worker import WorkerLost

if TYPE_CHECKING:
    from prover.retrieval.library import Library


class Job:
    """One document on our own server, with what Lean reported of it."""

    def __init__(
        self,
        document: Document,
        report: Report,
        settings: Settings,
        pool: Pool,
        watch: Watch = lambda *_: None,
    ) -> None:
        self.document, self.report, self.settings = document, report, settings
        self._pool, self._watch, self._lock = pool, watch, threading.Lock()
        self._solved = list(_solved(document, report))
        self._library: Library | None = None

    def library(self, session: Session) -> "Library":
        """Built when a search first needs it, and not at that search's expense."""
        with deadline.paused(), self._lock:
            from prover.retrieval.library import Library

            if not self._library:
                self._library = Library(session, self.document, self.report, self.settings.ranker)
        return self._library

    def attempt(self, session: Session, hole: Hole) -> Found:
        if not hole.proposition:
            return Found(hole.theorem, hole.gap, error="this sorry stands for a value, not a proof")
        try:
            if session.document is not self.document:
                session.open(self.document, quick=True)
            lean, line = session.at(hole), hole.command[0][0]
            place = Place(
                hole.theorem,
                line,
                self.document.text[: self.document.offset(hole.gap.span[0])],
                lambda: self.library(session),
                [solved for end, solved in self._solved if end < line],
                frozenset(OPTIONAL) - set(lean.available(OPTIONAL)),
            )
            return attempt(lean, place, hole.gap, self.settings, self._watch)
        except (WorkerLost, ModelError) as lost:
            return Found(hole.theorem, hole.gap, error=str(lost))
        except InputError:
            raise
        except Exception as error:  # noqa: BLE001 - reported, so that the other results are kept
            return Found(hole.theorem, hole.gap, error=f"the search failed: {error!r}")

    def conclude(self, found: Sequence[Found], spare: Sequence[Session] = ()) -> list[Result]:
        """Checks the proofs together, so that one may rest on another. `spare`s must be unused."""
        unused = iter(spare)

        def fresh() -> Session:
            return next(unused, None) or self._pool.fresh()

        return conclude(found, lambda proofs: check(self.document, self.report, proofs, fresh))


def _hidden(report: Report) -> Iterator[Found]:
    for command in report.commands:
        if command["hidden"]:
            name = next((declared["name"] for declared in command["declarations"]), "example")
            cause = "its sorry comes from a macro, a default value or `stop`; write it out"
            yield Found(name, Gap(span_of(command["hidden"]), True), error=cause)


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
    if settings.backend == "leandojo":
        return document, dojo.search(document, theorem, settings, watch)
    with Pool(settings.threads, settings.memory) as pool:
        spare = pool.fresh().warmed(document.toolchain)
        (report,) = pool.map(Session.open_valid, [document])
        hidden = list(_hidden(report))
        written = [hole.theorem for hole in report.holes]
        names = chosen([*written, *(each.theorem for each in hidden)], theorem)
        if isinstance(settings.jobs, batch.Cluster):
            found_there = _on_cluster(document, sorted(set(names)), settings)
            return document, rechecked(
                found_there, partial(check, document, report, fresh=pool.fresh)
            )
        job = Job(document, report, settings, pool, watch)
        found = pool.map(job.attempt, [hole for hole in report.holes if hole.theorem in names])
        return document, job.conclude([*found, *(h for h in hidden if h.theorem in names)], [spare])


def _search_theorem(name: str, path: Path, text: str, settings: Settings) -> list[Result]:
    document, results = search_document(path, name, settings, lambda *_: None)
    if document.text != text:
        raise InputError("its copy of the file is not the same")
    return [replace(result, graph=None) for result in results if result.theorem == name]


def _on_cluster(document: Document, names: Sequence[str], settings: Settings) -> Iterator[Result]:
    """A theorem to each worker, which reads the file for itself."""
    work = partial(_search_theorem, path=document.path, text=document.text, settings=settings)
    for name, outcome in batch.run(work, names, settings.jobs, math.inf):
        if isinstance(outcome, batch.Failure):
            outcome = [Result(name, 0, 0, "error", message=f"on the cluster: {outcome.message}")]
        yield from outcome


def write_proofs(document: Document, results: Sequence[Result]) -> None:
    proofs = {result.gap: result.proof for result in results if result.gap and result.proof}
    if proofs:
        document.filled(proofs)[0].write_over(document)
