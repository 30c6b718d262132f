"""Problems as JSON objects: one for `--forms`, or a file of them for `--batch`."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from geometry.methods import FIT, Method
from geometry.result import Result
from mwp_core.batch import Jobs
from mwp_core.entries import Entry, Worker, read_entries, survey
from mwp_core.errors import InputError
from mwp_core.results import Record

_LIBRARIES = ("machine-math", "numpy", "onnxruntime", "opencv-python-headless")


def solve_entry(
    entry: Entry, plot: Path | None = None, parser: str = "pgdp", method: Method = FIT
) -> Result:
    """Solve one problem. Whatever is wrong with it becomes its result."""
    from geometry.solver import solve, solve_forms

    try:
        fields = entry.fields()
        choices, forms = strings(fields, "choices"), strings(fields, "forms")
        image, question = fields.get("image"), fields.get("question") or ""
        points = fields.get("points") or {}
        if not isinstance(image, str | None) or not isinstance(question, str):
            raise InputError('"image" and "question" must be strings')
        if not isinstance(points, dict):
            raise InputError('"points" must be an object, as in {"A": [0, 0]}')
        if image:
            facts, drop = strings(fields, "add"), strings(fields, "drop")
            path = entry.folder / image
            result = solve(
                path,
                question,
                choices,
                plot,
                forms,
                facts=facts,
                drop=drop,
                parser=parser,
                method=method,
            )
        elif "forms" in fields or question:
            lines = strings(fields, "lines")
            result = solve_forms(forms, points, lines, choices, question, plot, method=method)
        else:
            raise InputError('a problem needs "image", "question" or "forms"')
    except InputError as error:
        result = Result("error", message=str(error))
    return replace(result, id=entry.id)


def strings(fields: Mapping[str, Any], name: str) -> list[str]:
    items = fields.get(name) or []
    if not isinstance(items, list) or not all(isinstance(x, str | int | float) for x in items):
        raise InputError(f'"{name}" must be a list of strings')
    return [str(item) for item in items]


def solve_batch(
    path: Path,
    jobs: Jobs = 1,
    seconds: float | None = None,
    out: Path | None = None,
    parser: str = "pgdp",
    method: Method = FIT,
) -> Iterator[Record]:
    """Yield a result for each line of a JSON Lines file, as they finish.

    With `out`, results are also kept there, and those that it already holds are not redone.
    """
    (total, digest), seconds = survey(path), seconds or method.time_limit
    settings = {"batch": digest, "timeout": seconds, "parser": parser, **method.settings}
    return worker(parser, method).run(read_entries(path), total, jobs, seconds, out, settings)


def worker(parser: str = "pgdp", method: Method = FIT) -> Worker:
    method.check()
    solve = partial(solve_entry, parser=parser, method=method)
    return Worker(solve, _failed, _warm_up, _LIBRARIES)


def _failed(entry: Entry, message: str) -> Result:
    return Result("error", id=entry.id, message=message)


def _warm_up() -> None:
    from geometry.literals import parse_literal
    from geometry.solver import solve  # noqa: F401 - the import is the work

    parse_literal("Find(x)")
