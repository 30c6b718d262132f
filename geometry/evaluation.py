"""Runs and scores Geometry3K, GeoQA and FormalGeo7K."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import mean, median
from typing import Any

from geometry.batches import worker
from geometry.cdl import incidences, to_forms
from geometry.methods import FIT, Method
from mathsets import formalgeo, geometry3k, geoqa
from mathsets.scoring import Mark, Score, tally
from mwp_core.batch import Jobs
from mwp_core.entries import Entry, drawn, read_entries
from mwp_core.errors import InputError
from mwp_core.results import Record

Problem = geometry3k.Problem | geoqa.Problem | formalgeo.Problem

LOADERS: dict[str, Callable[[Path, str], Sequence[Problem]]] = {
    "geometry3k": geometry3k.load,
    "geoqa": geoqa.load,
    "formalgeo7k": formalgeo.load,
}
INPUTS = ("image", "forms", "gold-diagram", "gold-text", "chinese")
_SPLITS = {"geometry3k": geometry3k.SPLITS, "geoqa": ("test",), "formalgeo7k": formalgeo.SPLITS}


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
        lines.append("")
        if whole.choice:  # a set may have no choices at all
            lines.append(
                f"Choice with 25% of the unanswered added: {whole.choice_with_guessing:.1f}"
            )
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
    jobs: Jobs = 1,
    limit: int | None = None,
    seed: int = 0,
    seconds: float | None = None,
    dataset: str = "geometry3k",
    parser: str = "pgdp",
    method: Method = FIT,
) -> Report:
    """Solve a split, or `limit` problems of it drawn by `seed`. A run into `out` can be resumed.

    The choices never reach the solver's reasoning: a letter is matched to the finished answer. So
    one run gives both completion and choice.
    """
    problems = drawn(LOADERS[dataset](root, split), limit, seed)
    seconds = seconds or method.time_limit
    entries = [Entry(json.dumps(_fields(p, source)).encode(), n) for n, p in enumerate(problems, 1)]
    settings = {"data set": str(root.resolve()), "split": split, "input": source, "parser": parser}
    records = worker(parser, method).run(
        entries,
        len(entries),
        jobs,
        seconds,
        out,
        {**settings, "limit": limit, "seed": seed, "timeout": seconds, **method.settings},
    )
    return _report(problems, records)


def _fields(problem: Problem, source: str) -> dict[str, Any]:
    """A batch line: the figure from the picture or from forms, and likewise the question."""
    figure: dict[str, Any] = {}
    diagram, text = list[str](), list[str]()
    fields: dict[str, Any] = {"id": problem.id, "question": problem.question}
    if isinstance(problem, formalgeo.Problem):
        diagram, figure["lines"] = incidences(problem.construction)
        text = to_forms((*problem.facts, problem.goal))
        fields["question"] = problem.chinese if source == "chinese" else problem.question
    else:
        fields["choices"] = problem.choices
    if isinstance(problem, geometry3k.Problem):
        diagram, text = [*problem.diagram_forms], [*problem.text_forms]
        figure = {"points": problem.points, "lines": problem.lines}
    if (source == "chinese" and not isinstance(problem, formalgeo.Problem)) or (
        source != "image" and isinstance(problem, geoqa.Problem)
    ):
        raise InputError(f"this data set has nothing for --input {source}")
    if source in ("forms", "gold-text"):
        fields |= {"question": "", "forms": text}
    if source in ("forms", "gold-diagram"):
        return {**fields, **figure, "forms": fields.get("forms", []) + diagram}
    return {**fields, "image": str(problem.image.resolve())}


def score(
    root: Path, predictions: Path, split: str | None = None, dataset: str = "geometry3k"
) -> Report:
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
    for name in [split] if split else _SPLITS[dataset]:
        with suppress(*[] if split else [FileNotFoundError]):
            problems = LOADERS[dataset](root, name)
            if split or any(problem.id == ids[0] for problem in problems):
                split = name
                break
    else:
        raise InputError(f"no split in {root} has a problem {ids[0]}")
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
        kinds = []
        if isinstance(problem, geometry3k.Problem):
            kinds += [f"goal: {goal}" for goal in problem.goals]
            kinds += [f"shape: {shape}" for shape in problem.shapes]
        for name in ("all", *kinds):
            groups[name].append(mark)
    seconds = tuple(time for *_, time in given.values() if isinstance(time, float))
    return Report({name: tally(groups[name]) for name in sorted(groups)}, len(given), seconds)
