"""Problems as JSON objects: one for `--forms`, or a file of them for `--batch`."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from geometry.result import Result
from mwp_core.entries import Entry, Worker, read_entries, survey
from mwp_core.errors import InputError
from mwp_core.results import Record

TIME_LIMIT = 30.0  # seconds for one problem
_LIBRARIES = ("machine-math", "numpy", "onnxruntime", "opencv-python-headless")


def solve_entry(entry: Entry, plot: Path | None = None, parser: str = "pgdp") -> Result:
    """Solve one problem. Whatever is wrong with it becomes its result."""
    from geometry.solver import solve, solve_forms

    try:
        fields = entry.fields()
        choices, forms = _strings(fields, "choices"), _strings(fields, "forms")
        image, question = fields.get("image"), fields.get("question") or ""
        points = fields.get("points") or {}
        if not isinstance(image, str | None) or not isinstance(question, str):
            raise InputError('"image" and "question" must be strings')
        if not isinstance(points, dict):
            raise InputError('"points" must be an object, as in {"A": [0, 0]}')
        if image:
            facts, drop = _strings(fields, "add"), _strings(fields, "drop")
            path = entry.folder / image
            result = solve(
                path, question, choices, plot, forms, facts=facts, drop=drop, parser=parser
            )
        elif "forms" in fields or question:
            result = solve_forms(forms, points, _strings(fields, "lines"), choices, question, plot)
        else:
            raise InputError('a problem needs "image", "question" or "forms"')
    except InputError as error:
        result = Result("error", message=str(error))
    return replace(result, id=entry.id)


def _strings(fields: Mapping[str, Any], name: str) -> list[str]:
    items = fields.get(name) or []
    if not isinstance(items, list) or not all(isinstance(x, str | int | float) for x in items):
        raise InputError(f'"{name}" must be a list of strings')
    return [str(item) for item in items]


def solve_batch(
    path: Path,
    jobs: int = 1,
    seconds: float = TIME_LIMIT,
    out: Path | None = None,
    parser: str = "pgdp",
) -> Iterator[Record]:
    """Yield a result for each line of a JSON Lines file, as they finish.

    With `out`, results are also kept there, and those that it already holds are not redone.
    """
    total, digest = survey(path)
    settings = {"batch": digest, "timeout": seconds, "parser": parser}
    return worker(parser).run(read_entries(path), total, jobs, seconds, out, settings)


def worker(parser: str = "pgdp") -> Worker:
    return Worker(partial(solve_entry, parser=parser), _failed, _warm_up, _LIBRARIES)


def _failed(entry: Entry, message: str) -> Result:
    return Result("error", id=entry.id, message=message)


def _warm_up() -> None:
    from geometry.literals import parse_literal
    from geometry.solver import solve  # noqa: F401 - the import is the work

    parse_literal("Find(x)")
