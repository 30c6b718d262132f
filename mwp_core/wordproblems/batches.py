"""Many word problems at once: a batch file, or a data set with its scores."""

import json
import os
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from statistics import mean, median
from typing import Any

from mwp_core.batch import Jobs
from mwp_core.entries import Entry, Worker, drawn, read_entries, survey
from mwp_core.errors import InputError
from mwp_core.language import LanguageModel
from mwp_core.results import Record
from mwp_core.wordproblems.curriculum import load
from mwp_core.wordproblems.result import Result
from mwp_core.wordproblems.solver import Options, solve

TIME_LIMIT = 120.0  # seconds for one problem; a worker's first one also loads the model
WITH_A_MODEL = 900.0
_LIBRARIES = ("machine-math", "torch", "transformers")


def _solve_entry(entry: Entry, options: Options) -> Result:
    try:
        if not isinstance(question := entry.fields().get("question"), str):
            raise InputError('a problem needs "question", a string')
        return replace(solve(question, options), id=entry.id)
    except InputError as error:
        return _failed(entry, str(error))


def _failed(entry: Entry, message: str) -> Result:
    return Result("error", id=entry.id, message=message)


def _one_thread() -> None:
    os.environ.setdefault("OMP_NUM_THREADS", "1")  # each worker has a core


def _worker(options: Options, seconds: float | None) -> tuple[Worker, dict[str, Any], float]:
    """With the settings to record, and the time limit."""
    options.check()
    settings: dict[str, Any] = {k: str(v) for k, v in vars(options).items() if k != "samples"}
    if isinstance(options.model, LanguageModel):
        settings |= {"model": options.model.settings, "number of samples": options.samples}
        seconds = seconds or WITH_A_MODEL
    worker = Worker(partial(_solve_entry, options=options), _failed, _one_thread, _LIBRARIES)
    return worker, settings, seconds or TIME_LIMIT


def solve_batch(
    path: Path,
    options: Options | None = None,
    jobs: Jobs = 1,
    seconds: float | None = None,
    out: Path | None = None,
) -> Iterator[Record]:
    """Yield a result for each line of a JSON Lines file. Those that `out` holds are not redone."""
    worker, settings, seconds = _worker(options or Options(), seconds)
    total, digest = survey(path)
    return worker.run(read_entries(path), total, jobs, seconds, out, {"batch": digest, **settings})


@dataclass(frozen=True)
class Report:
    """Percentages. `confident_half` is the precision on the surest half of all problems."""

    problems: int
    accuracy: float
    answered: float
    precision: float | None
    confident_half: float
    mean_confidence: float | None
    median_seconds: float

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    def __str__(self) -> str:
        rows = {
            "Accuracy": self.accuracy,
            "Answered": self.answered,
            "Precision": self.precision,
            "Mean confidence of answers": self.mean_confidence,
            "Precision, most confident half": self.confident_half,
        }
        lines = [
            f"{name:<32}{'–' if value is None else f'{value:.1f}':>6}"
            for name, value in rows.items()
        ]
        return "\n".join(
            [
                f"{'Problems':<32}{self.problems:>6}",
                *lines,
                f"Median time: {1000 * self.median_seconds:.0f} ms",
            ]
        )


def evaluate(
    dataset: str,
    path: Path,
    split: str,
    options: Options | None = None,
    out: Path | None = None,
    jobs: Jobs = 1,
    limit: int | None = None,
    seed: int = 0,
    seconds: float | None = None,
) -> Report:
    """Solve and score a split, or `limit` problems of it drawn by `seed`. No answer is wrong."""
    if not (problems := drawn(load(dataset, path, split), limit, seed)):
        raise InputError(f"{path} holds no problems")
    worker, settings, seconds = _worker(options or Options(), seconds)
    settings |= {
        "data set": [dataset, str(path.resolve())],
        "split": split,
        "limit": limit,
        "seed": seed,
    }
    entries = [
        Entry(json.dumps({"id": p.id, "question": p.question}).encode(), n)
        for n, p in enumerate(problems, 1)
    ]
    marks, times = [], []
    for record in worker.run(entries, len(entries), jobs, seconds, out, settings):
        problem = problems[record["line"] - 1]
        times.append(record["seconds"])
        if record["status"] == "solved":
            right = problem.is_right(record["unknowns" if problem.by_unknowns else "values"])
            marks.append((record["confidence"], record["line"], 100.0 * right))
    rights, half = [right for *_, right in sorted(marks, reverse=True)], (len(problems) + 1) // 2
    return Report(
        len(problems),
        sum(rights) / len(problems),
        100 * len(rights) / len(problems),
        mean(rights) if rights else None,
        sum(rights[:half]) / half,
        100 * mean(confidence for confidence, *_ in marks) if marks else None,
        median(times),
    )
