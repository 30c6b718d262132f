"""Runs miniF2F: the original files in a Mathlib project, or else the core-Lean restatement."""

import hashlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from importlib.metadata import version
from pathlib import Path
from random import Random

from mathsets import minif2f
from mwp_core.errors import InputError
from mwp_core.results import Record, ResultFile, with_progress
from prover import dojo
from prover.document import Document
from prover.pool import Pool
from prover.proving import Job
from prover.result import Result
from prover.session import Session
from prover.settings import Settings
from prover.toolchain import toolchain_at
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
    if not problems:
        raise InputError(f"{root} has no problems in the split {split}")
    if limit and limit < len(problems):
        problems = Random(settings.seed).sample(problems, limit)
    toolchain = toolchain_at((project or Path(root.resolve().anchor)).resolve())
    if project and not toolchain.project:
        raise InputError(f"{project} is not a Lake project")
    options = toolchain.prepare(problems[0].path.resolve()) if project else {}
    toolchain = toolchain if project else toolchain.including(minif2f.PRELUDE, minif2f.MODULES)
    chosen = {
        k: str(v) for k, v in asdict(settings).items() if k not in ("jobs", "memory", "device")
    }
    about = {
        "set of problems": hashlib.sha256("".join(p.text for p in problems).encode()).hexdigest(),
        "project": project and str(project.resolve()),
        "set of versions": {"machine-math": version("machine-math"), "lean": toolchain.version},
    }
    kept = ResultFile(out, chosen | about) if out else None
    records = list(kept or ())

    def run(session: Session, problem: minif2f.Problem) -> Record:
        text = problem.text if project else problem.restated()
        document = Document(
            problem.path.resolve(), text, toolchain, {**options, "autoImplicit": "false"}
        )
        result, stated = _attempt(session, document, problem.id, settings, pool)
        source = (
            document.filled({result.gap: result.proof})[0].text
            if result.gap and result.proof
            else None
        )
        source = minif2f.standalone(source) if source and not project else source
        return {**result.as_json(), "theorem": problem.id, "stated": stated, "source": source}

    waiting = [p for p in problems if p.id not in {record["theorem"] for record in records}]
    with Pool(settings.jobs, settings.memory) as pool:
        for record in with_progress(pool.map(run, waiting), len(waiting)):
            records.append(record)
            if kept:
                kept.add(record)
    name = f"miniF2F {split}, " + ("with Mathlib" if project else "core-Lean restatement")
    attempts = [record["attempts"] for record in records if record["status"] == "proved"]
    passed = [sum(n <= k for n in attempts) for k in range(1, settings.attempts + 1)]
    return Summary(name, len(problems), sum(record["stated"] for record in records), passed)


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
