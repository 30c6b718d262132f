"""Runs miniF2F: the original files in a Mathlib project, or else the core-Lean restatement."""

import hashlib
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path

from mathsets import minif2f
from mwp_core import batch
from mwp_core.entries import drawn, failed_in_passing
from mwp_core.errors import InputError
from mwp_core.language import LanguageModel
from mwp_core.results import Record, ResultFile, with_progress
from prover import dojo
from prover.document import Document
from prover.pool import Pool
from prover.proving import Job
from prover.result import Result
from prover.session import Session
from prover.settings import Settings
from prover.toolchain import Toolchain, toolchain_at
from prover.worker import WorkerLost


@dataclass(frozen=True)
class Summary:
    """`passed[k - 1]` problems were proved within k attempts."""

    name: str
    total: int
    stated: int
    passed: Sequence[int]

    def __str__(self) -> str:
        rates = (
            f"pass@{k}: {n} of {self.total} ({100 * n / self.total:.1f}%)"
            for k, n in enumerate(self.passed, 1)
        )
        return "\n".join([f"{self.name}: {self.stated} of {self.total} can be stated", *rates])


def evaluate(
    root: Path,
    split: str = "valid",
    out: Path | None = None,
    settings: Settings | None = None,
    project: Path | None = None,
    limit: int | None = None,
) -> Summary:
    """`limit` draws that many problems by the settings' seed. With `out`, a stopped run resumes."""
    settings, problems = settings or Settings(), minif2f.load(root, split)
    problems = list(drawn(problems, limit, settings.seed))
    if not problems:
        raise InputError(f"{root} has no problems in the split {split}")
    toolchain = toolchain_at(project.resolve()) if project else _with_prelude(root)
    if project and not toolchain.project:
        raise InputError(f"{project} is not a Lake project")
    options = toolchain.prepare(problems[0].path.resolve()) if project else {}
    chosen = {
        k: str(v) for k, v in asdict(settings).items() if k not in ("jobs", "memory", "device")
    }
    if isinstance(model := settings.model, LanguageModel):
        chosen["model"] = f"{model.name} at {model.server}" if model.server else model.name
    about = {
        "set of problems": hashlib.sha256("".join(p.text for p in problems).encode()).hexdigest(),
        "project": project and str(project.resolve()),
        "set of versions": {"machine-math": version("machine-math"), "lean": toolchain.version},
    }
    kept = ResultFile(out, chosen | about) if out else None
    if kept:
        kept.drop(failed_in_passing)
    records = list(kept or ())

    waiting = [p for p in problems if p.id not in {record["theorem"] for record in records}]
    runner = _Runner(toolchain, options, bool(project), settings)
    for record in with_progress(runner.records(waiting), len(waiting)):
        records.append(record)
        if kept:
            kept.add(record)
    name = f"miniF2F {split}, " + ("with Mathlib" if project else "core-Lean restatement")
    attempts = [record["attempts"] for record in records if record["status"] == "proved"]
    passed = [sum(n <= k for n in attempts) for k in range(1, settings.attempts + 1)]
    return Summary(name, len(problems), sum(record["stated"] for record in records), passed)


@dataclass(frozen=True)
class _Runner:
    toolchain: Toolchain
    options: Mapping[str, str]
    original: bool
    settings: Settings

    def records(self, problems: Sequence[minif2f.Problem]) -> Iterator[Record]:
        if isinstance(self.settings.jobs, int):
            with Pool(self.settings.jobs, self.settings.memory) as pool:
                yield from pool.map(partial(self._record, pool), problems)
            return
        for problem, outcome in batch.run(self._remote, problems, self.settings.jobs, math.inf):
            if isinstance(outcome, batch.Failure):
                failed = Result(problem.id, 0, 0, "error", message=outcome.message)
                outcome = {**failed.as_json(), "stated": False, "source": None}
            yield outcome

    def _remote(self, problem: minif2f.Problem) -> Record:
        pool = _lasting_pool(self.settings.memory)
        runner = self if self.original else replace(self, toolchain=_with_prelude(problem.path))
        return next(pool.map(partial(runner._record, pool), [problem]))

    def _record(self, pool: Pool, session: Session, problem: minif2f.Problem) -> Record:
        text = problem.text if self.original else problem.restated()
        options = {**self.options, "autoImplicit": "false"}
        document = Document(problem.path.resolve(), text, self.toolchain, options)
        result, stated = _attempt(session, document, problem.id, self.settings, pool)
        source = None
        if result.gap and result.proof:
            source = document.filled({result.gap: result.proof})[0].text
            source = source if self.original else minif2f.standalone(source)
        return {**result.as_json(), "theorem": problem.id, "stated": stated, "source": source}


@cache
def _lasting_pool(memory: int) -> Pool:
    """A cluster's worker keeps its Lean warm from one problem to the next."""
    return Pool(1, memory)


def _with_prelude(path: Path) -> Toolchain:
    """This machine's own Lean, outside any project."""
    return toolchain_at(Path(path.resolve().anchor)).including(minif2f.PRELUDE, minif2f.MODULES)


def _attempt(
    session: Session, document: Document, name: str, settings: Settings, pool: Pool
) -> tuple[Result, bool]:
    if settings.backend == "leandojo":
        return replace(dojo.search(document, name, settings, lambda *_: None)[0], graph=None), True
    try:
        report = session.open(document)
        if report.errors or len(report.holes) != 1:
            message = "".join(report.errors[:1]).strip() or "it must have exactly one sorry"
            return Result(name, 0, 0, "error", message=message), False
        job = Job(document, report, settings, pool)
        return replace(job.conclude([job.attempt(session, report.holes[0])])[0], graph=None), True
    except WorkerLost as lost:
        return Result(name, 0, 0, "error", message=str(lost)), True
