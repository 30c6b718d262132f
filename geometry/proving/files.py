"""Files of proof problems: AlphaGeometry's, with a name above each statement, or English."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from geometry.proving.proof import Proof
from mwp_core import batch
from mwp_core.errors import InputError

ASKS_FOR_PROOF = re.compile(r"\b(?:prove|show that)\b(?: that)?:?", re.IGNORECASE)
TIME_LIMIT = 60.0  # seconds for one problem
MAX_BYTES = 20_000_000
SLACK = 10.0  # seconds over the limit, after which a worker is stopped


@dataclass(frozen=True)
class Entry:
    """`line` is where the statement starts. An empty statement is a name that had none."""

    name: str | None
    line: int
    statement: str


def read_problems(path: Path) -> list[Entry]:
    with path.open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise InputError(f"{path} is over {MAX_BYTES // 10**6} MB, the limit")
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise InputError(f"{path} is not UTF-8 text; save it as UTF-8")
    lines = [(n, line.strip()) for n, line in enumerate(text.splitlines(), 1)]
    lines = [(n, line) for n, line in lines if not line.startswith("#")]
    formal = any(
        re.search(r"= ?\w.*\?", line) and not ASKS_FOR_PROOF.search(line) for _, line in lines
    )
    english = not formal and any(ASKS_FOR_PROOF.search(line) for _, line in lines)
    entries = list(_paragraphs(lines) if english else _statements(lines))
    if not entries:
        raise InputError(f"{path} holds no problems")
    return entries


def _statements(lines: Sequence[tuple[int, str]]) -> Iterator[Entry]:
    """A line with no = and no ? is a name. A statement may run on after a semicolon."""
    waiting: Entry | None = None
    for number, line in (pair for pair in lines if pair[1]):
        is_name = not re.search(r"[=?]", line)
        runs_on = (
            waiting
            and "?" not in waiting.statement
            and (waiting.statement.endswith((";", ",")) or line.startswith("?"))
        )
        if waiting and not is_name and (runs_on or not waiting.statement):
            start = waiting.line if waiting.statement else number
            waiting = Entry(waiting.name, start, f"{waiting.statement} {line}".strip())
            continue
        if waiting:
            yield waiting
        waiting = Entry(line, number, "") if is_name else Entry(None, number, line)
    if waiting:
        yield waiting


def _paragraphs(lines: Sequence[tuple[int, str]]) -> Iterator[Entry]:
    """A problem ends at the first blank line after it has asked for a proof."""
    start, text = 0, ""
    for number, line in (*lines, (0, "")):
        if line:
            start, text = start or number, f"{text} {line}".strip()
        elif ASKS_FOR_PROOF.search(text) or (text and not number):
            yield Entry(None, start, text)
            start, text = 0, ""


def prove_entry(entry: Entry, timeout: float, plot: Path | None = None) -> Proof:
    from geometry.proving.prover import prove

    if entry.statement:
        proof = prove(entry.statement, None, timeout, plot)
    else:
        proof = Proof("error", message="this is read as a problem's name, but no statement follows")
    where = f"line {entry.line}: " * (proof.status == "error")
    return replace(proof, id=entry.name or str(entry.line), message=where + proof.message)


def prove_entries(entries: Sequence[Entry], timeout: float, jobs: batch.Jobs) -> Iterator[Proof]:
    """As they finish."""
    if jobs == 1:
        yield from (prove_entry(entry, timeout) for entry in entries)
        return
    for entry, outcome in batch.run(
        partial(prove_entry, timeout=timeout), entries, jobs, timeout + SLACK
    ):
        if isinstance(outcome, batch.Failure):
            name = entry.name or str(entry.line)
            yield Proof("open" if outcome.timed_out else "error", name, message=outcome.message)
        else:
            yield outcome
