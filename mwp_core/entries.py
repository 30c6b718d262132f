"""Problems as lines of JSON, and solving many of them into a file that a stopped run resumes."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from pathlib import Path
from random import Random
from typing import Any, Protocol, TypeVar

from mwp_core import batch
from mwp_core.errors import InputError
from mwp_core.language.messages import PASSING
from mwp_core.results import Record, ResultFile, with_progress

MAX_BYTES = 10_000_000  # of one problem
T = TypeVar("T")


@dataclass(frozen=True)
class Entry:
    """One problem's JSON text, its line number, and the folder that its paths are relative to."""

    text: bytes
    line: int = 1
    folder: Path = Path()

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


def read_entry(path: Path) -> Entry:
    """A file that is one problem."""
    with path.open("rb") as file:
        if len(text := file.read(MAX_BYTES + 1)) > MAX_BYTES:
            raise InputError(f"{path} is over {MAX_BYTES // 10**6} MB, the limit")
    return Entry(text, folder=path.parent)


def read_entries(path: Path) -> Iterator[Entry]:
    with path.open(encoding="latin-1") as file:  # bytes as they are, with any kind of line end
        for number, line in enumerate(iter(partial(file.readline, MAX_BYTES + 1), ""), 1):
            if len(text := line.encode("latin-1")) > MAX_BYTES:
                raise InputError(
                    f"line {number} of {path} is over {MAX_BYTES // 10**6} MB, the limit"
                )
            if b"\0" in text:
                raise InputError(f"{path} is not UTF-8 text; save it as UTF-8")
            content = text.strip(b" \t\r\n\xef\xbb\xbf")
            if number == 1 and (content == b"{" or content.startswith(b"[")):
                raise InputError(f"{path} must have one whole JSON object on each line")
            if content:
                yield Entry(text, number, path.parent)


def survey(path: Path) -> tuple[int, str]:
    """How many problems a batch file has, and a digest of it."""
    if not (total := sum(1 for _ in read_entries(path))):
        raise InputError(f"{path} holds no problems")
    with path.open("rb") as file:
        return total, hashlib.file_digest(file, "sha256").hexdigest()


def drawn(problems: Sequence[T], limit: int | None, seed: int) -> Sequence[T]:
    """What `--limit` and `--seed` leave of a data set."""
    return Random(seed).sample(problems, limit) if limit and limit < len(problems) else problems


def failed_in_passing(record: Record) -> bool:
    """Whether a model's server let it down, so that a resumed run should try it again."""
    return str(record.get("message")).endswith(PASSING)


class Outcome(Protocol):
    def as_json(self) -> Record: ...


@dataclass(frozen=True)
class Worker:
    """How to solve an entry in another process, and what its result is when that fails."""

    solve: Callable[[Entry], Outcome]
    failed: Callable[[Entry, str], Outcome]
    warm_up: Callable[[], object]
    libraries: tuple[str, ...]  # their versions are recorded with the results

    def run(
        self,
        entries: Iterable[Entry],
        total: int,
        jobs: batch.Jobs,
        seconds: float,
        out: Path | None,
        settings: Mapping[str, Any],
    ) -> Iterator[Record]:
        """The results kept from an earlier run, then the rest as they finish."""
        versions = {name: version(name) for name in self.libraries}
        kept = ResultFile(out, {**settings, "set of versions": versions}) if out else None
        if kept:
            kept.drop(failed_in_passing)

        def records() -> Iterator[Record]:
            done = set()
            for record in kept or ():
                done.add(record["line"])
                yield record
            waiting = (entry for entry in entries if entry.line not in done)
            for entry, outcome in batch.run(self.solve, waiting, jobs, seconds, self.warm_up):
                if isinstance(outcome, batch.Failure):
                    outcome = self.failed(entry, outcome.message)
                record = {**outcome.as_json(), "line": entry.line}
                if kept:
                    kept.add(record)
                yield record

        return with_progress(records(), total)
