"""Problems as JSON objects: one for `--forms`, or a file of them for `--batch`."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

from geometry.result import Result
from mwp_core import batch
from mwp_core.errors import InputError
from mwp_core.results import Record, ResultFile, with_progress

TIME_LIMIT = 30.0  # seconds for one problem
_LIBRARIES = ("machine-math", "numpy", "onnxruntime", "opencv-python-headless")


@dataclass(frozen=True)
class Entry:
    """One problem's JSON text, its line number, and the folder that its `image` is relative to."""

    text: bytes
    line: int = 1
    folder: Path = Path()
    parser: str = "pgdp"

    def fields(self) -> dict[str, Any]:
        try:
            fields = json.loads(self.text, parse_constant=str)
        except UnicodeDecodeError:
            raise InputError("not UTF-8 text; save the file as UTF-8") from None
        except (ValueError, RecursionError) as error:
            raise InputError(f"not valid JSON: {error}") from None
        if not isinstance(fields, dict):
            raise InputError("a problem must be a JSON object")
        return fields

    @property
    def id(self) -> Any:
        try:
            return self.fields().get("id")
        except InputError:
            return None


def solve_entry(entry: Entry, plot: Path | None = None) -> Result:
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
            path, parser = entry.folder / image, entry.parser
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


def read_entries(path: Path) -> Iterator[Entry]:
    with path.open("rb") as file:
        for number, text in enumerate(file, 1):
            if b"\0" in text:
                raise InputError(f"{path} is not UTF-8 text; save it as UTF-8")
            content = text.strip(b" \t\r\n\xef\xbb\xbf")
            if number == 1 and (content == b"{" or content.startswith(b"[")):
                raise InputError(f"{path} must have one whole JSON object on each line")
            if content:
                yield Entry(text, number, path.parent)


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
    total = sum(1 for _ in read_entries(path))
    if not total:
        raise InputError(f"{path} holds no problems")
    with path.open("rb") as file:
        settings = {"batch": hashlib.file_digest(file, "sha256").hexdigest(), "timeout": seconds}
    entries = (replace(entry, parser=parser) for entry in read_entries(path))
    return solve_entries(entries, total, jobs, seconds, out, {**settings, "parser": parser})


def solve_entries(
    entries: Iterable[Entry],
    total: int,
    jobs: int,
    seconds: float,
    out: Path | None,
    settings: Mapping[str, Any],
) -> Iterator[Record]:
    """The results kept from an earlier run, then the rest as they finish."""
    versions = {name: version(name) for name in _LIBRARIES}
    kept = ResultFile(out, {**settings, "set of versions": versions}) if out else None

    def records() -> Iterator[Record]:
        done = set()
        for record in kept or ():
            done.add(record["line"])
            yield record
        waiting = (entry for entry in entries if entry.line not in done)
        for entry, outcome in batch.run(solve_entry, waiting, jobs, seconds, _warm_up):
            if isinstance(outcome, batch.Failure):
                outcome = Result("error", id=entry.id, message=outcome.message)
            record = {**outcome.as_json(), "line": entry.line}
            if kept:
                kept.add(record)
            yield record

    return with_progress(records(), total)


def _warm_up() -> None:
    from geometry.literals import parse_literal
    from geometry.solver import solve  # noqa: F401 - the import is the work

    parse_literal("Find(x)")
