"""Runs and scores Geometry3K."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from random import Random
from statistics import mean, median
from typing import Any

from geometry.batches import TIME_LIMIT, Entry, read_entries, solve_entries
from mathsets import geometry3k
from mathsets.geometry3k import Problem
from mathsets.scoring import Mark, Score, tally
from mwp_core.errors import InputError
from mwp_core.results import Record

INPUTS = ("image", "forms", "gold-diagram", "gold-text")


@dataclass(frozen=True)
class Report:
    """The scores of a split: in all, then by kind of goal and by shape."""

    scores: dict[str, Score]
    predicted: int
    seconds: tuple[float, ...]

    def as_json(self) -> dict[str, Any]:
        scores = {name: asdict(score) for name, score in self.scores.items()}
        timing = {"mean_seconds": mean(self.seconds)} if self.seconds else {}
        return {"scores": scores, "predicted": self.predicted, **timing}

    def __str__(self) -> str:
        row = "{:<24}{:>9}{:>12}{:>11}{:>8}".format
        lines = [row("", "problems", "completion", "precision", "choice")]
        for name, s in self.scores.items():
            precision = "–" if s.precision is None else f"{s.precision:.1f}"
            lines.append(row(name, s.problems, f"{s.completion:.1f}", precision, f"{s.choice:.1f}"))
        whole = self.scores["all"]
        lines += ["", f"Choice with 25% of the unanswered added: {whole.choice_with_guessing:.1f}"]
        if self.predicted < whole.problems:
            lines.append(f"{whole.problems - self.predicted} problems have no prediction")
        if self.seconds:
            average, middle = 1000 * mean(self.seconds), 1000 * median(self.seconds)
            lines.append(f"Time for a problem: mean {average:.1f} ms, median {middle:.1f} ms")
        return "\n".join(lines)


def evaluate(
    root: Path,
    split: str,
    source: str = "image",
    out: Path | None = None,
    jobs: int = 1,
    limit: int | None = None,
    seed: int = 0,
    seconds: float = TIME_LIMIT,
) -> Report:
    """Solve a split, or `limit` problems of it drawn by `seed`. A run into `out` can be resumed.

    The choices never reach the solver's reasoning: a letter is matched to the finished answer. So
    one run gives both completion and choice.
    """
    problems = geometry3k.load(root, split)
    if limit is not None and limit < len(problems):
        problems = Random(seed).sample(problems, limit)
    entries = [Entry(json.dumps(_fields(p, source)).encode(), n) for n, p in enumerate(problems, 1)]
    settings = {"data set": str(root.resolve()), "split": split, "input": source}
    records = solve_entries(
        entries,
        len(entries),
        jobs,
        seconds,
        out,
        {**settings, "limit": limit, "seed": seed, "timeout": seconds},
    )
    return _report(problems, records)


def _fields(problem: Problem, source: str) -> dict[str, Any]:
    fields: dict[str, Any] = {"id": problem.id, "choices": problem.choices}
    forms: tuple[str, ...] = ()
    if source in ("image", "gold-text"):
        fields["image"] = str(problem.image)
    else:
        forms = problem.diagram_forms
        fields |= {"points": problem.points, "lines": problem.lines}
    if source in ("image", "gold-diagram"):
        fields["question"] = problem.question
    else:
        forms = problem.text_forms + forms
    return fields if source == "image" else {**fields, "forms": forms}


def score(root: Path, predictions: Path, split: str | None = None) -> Report:
    """Score a JSON Lines file of `id`, `value` and `choice`. A missing problem counts as wrong.

    Without `split`, it is the one that the ids belong to.
    """
    records = [_prediction(entry) for entry in read_entries(predictions)]
    ids = [str(record["id"]) for record in records]
    if not ids:
        raise InputError(f"{predictions} holds no predictions")
    if len(set(ids)) < len(ids):
        twice = next(name for name in ids if ids.count(name) > 1)
        raise InputError(f"problem {twice} is predicted more than once")
    split = split or geometry3k.split_of(root, ids[0])
    problems = geometry3k.load(root, split)
    if strangers := sorted(set(ids) - {problem.id for problem in problems}):
        raise InputError(f"problem {strangers[0]} is not in the {split} split")
    return _report(problems, records)


def _prediction(entry: Entry) -> Record:
    try:
        fields = entry.fields()
        if "id" not in fields or not {"value", "choice"} & set(fields):
            raise InputError('it needs "id", and "value" or "choice"')
        value, choice = fields.get("value"), fields.get("choice")
        if choice is not None and str(choice).upper() not in tuple(geometry3k.LETTERS):
            raise InputError('"choice" must be a letter from A to D, or null')
        number = None if value is None else float(value)
    except (ValueError, TypeError, OverflowError) as error:
        cause = error if isinstance(error, InputError) else '"value" must be a number or null'
        raise InputError(f"line {entry.line} of the predictions: {cause}") from None
    name = str(fields["id"]).removesuffix(".0")  # as a spreadsheet writes a whole number
    return {**fields, "id": name, "value": number, "choice": choice and choice.upper()}


def _report(problems: Sequence[Problem], records: Iterable[Record]) -> Report:
    given = {str(r["id"]): (r["value"], r["choice"], r.get("seconds")) for r in records}
    groups: dict[str, list[Mark]] = defaultdict(list)
    for problem in problems:
        mark = problem.mark(*given.get(problem.id, (None, None))[:2])
        kinds = [f"goal: {goal}" for goal in problem.goals] + [
            f"shape: {s}" for s in problem.shapes
        ]
        for name in ("all", *kinds):
            groups[name].append(mark)
    seconds = tuple(time for *_, time in given.values() if isinstance(time, float))
    return Report({name: tally(groups[name]) for name in sorted(groups)}, len(given), seconds)
