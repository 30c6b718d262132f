"""A file of results, one JSON object a line, that a stopped run can take up again."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar

from mwp_core.drafts import draft_of
from mwp_core.errors import InputError

FORMAT_VERSION = 1
Record = dict[str, Any]
T = TypeVar("T")


class ResultFile:
    """Results in `path`, with the settings that made them in `path` + ".run.json".

    A file made with other settings, or by something else, is never added to or replaced.
    """

    def __init__(self, path: Path, settings: Mapping[str, Any]) -> None:
        self.path = path
        header = {"format_version": FORMAT_VERSION, **json.loads(json.dumps(settings))}
        sidecar = path.with_name(path.name + ".run.json")
        if not path.exists() or not path.stat().st_size:
            path.touch()
            sidecar.write_text(json.dumps(header, indent=2) + "\n", encoding="utf-8")
            return
        try:
            earlier = json.loads(sidecar.read_bytes())
        except (FileNotFoundError, ValueError):
            raise InputError(f"{path} exists and is not a run to resume; name another") from None
        if changed := [key for key in header if earlier.get(key) != header[key]]:
            raise InputError(f"{path} is from a run with another {changed[0]}; name a new file")
        with path.open("rb+") as file:  # a kill may have cut the last line short
            file.truncate(sum(len(line) for line in file if line.endswith(b"\n")))

    def __iter__(self) -> Iterator[Record]:
        with self.path.open("rb") as file:
            for number, line in enumerate(file, 1):
                try:
                    yield json.loads(line)
                except ValueError:
                    raise InputError(f"line {number} of {self.path} is damaged") from None

    def drop(self, unwanted: Callable[[Record], bool]) -> None:
        if any(map(unwanted, self)):
            with draft_of(self.path) as draft, draft.open("w", encoding="utf-8") as file:
                file.writelines(json.dumps(r) + "\n" for r in self if not unwanted(r))

    def add(self, record: Record) -> None:
        with self.path.open("a", encoding="utf-8") as file:
            file.write(json.dumps(record) + "\n")


def with_progress(items: Iterable[T], total: int) -> Iterator[T]:
    """Pass `items` through, with a progress bar on standard error if that is a terminal."""
    if not sys.stderr.isatty():
        yield from items
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    console = Console(stderr=True, soft_wrap=True)
    with Progress(*columns, console=console, redirect_stdout=sys.stdout.isatty()) as progress:
        yield from progress.track(items, total, description="")
