"""A Lean file's text, and how a proof is written into it in place of a `sorry`."""

import os
import re
import shutil
import tempfile
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate
from pathlib import Path

from mwp_core.errors import InputError
from prover.toolchain import Toolchain, toolchain_at

MAX_BYTES = 5_000_000
BOM = "\ufeff"
WIDTH = 100  # columns, within which a short proof stays on the line of its `sorry`

Position = tuple[int, int]  # the line from 1 and the column from 0, as Lean counts them
Span = tuple[Position, Position]


@dataclass(frozen=True)
class Gap:
    """Where a `sorry` is, and whether it stands for a tactic or for a term."""

    span: Span
    tactic: bool


@dataclass(frozen=True)
class Document:
    path: Path
    text: str
    toolchain: Toolchain
    options: Mapping[str, str] = field(default_factory=dict, hash=False)

    @classmethod
    def read(cls, path: Path | str) -> "Document":
        path = Path(path).resolve()
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is larger than the limit of {MAX_BYTES // 10**6} MB")
        try:
            text = path.read_bytes().decode("utf-8-sig")
        except UnicodeDecodeError:
            raise InputError(f"{path} is not UTF-8 text; save it as UTF-8") from None
        toolchain = toolchain_at(path.parent)
        return cls(path, text, toolchain, toolchain.prepare(path))

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.text.split("\n"))]

    def offset(self, position: Sequence[int]) -> int:
        return self._starts[position[0] - 1] + position[1]

    def within(self, span: Sequence[Sequence[int]]) -> str:
        return self.text[self.offset(span[0]) : self.offset(span[1])]

    def filled(self, proofs: Mapping[Gap, str]) -> tuple["Document", dict[Gap, int]]:
        """With each proof in its gap, and the line on which each now starts."""
        text, done, lines = "", 0, {}
        newline = "\r\n" if "\r\n" in self.text else "\n"
        for gap in sorted(proofs, key=lambda gap: gap.span):
            start, end = map(self.offset, gap.span)
            text += self.text[done:start]
            lines[gap], done = text.count("\n") + 1, end
            before, after = text.rpartition("\n")[2], self.text[end:].partition("\n")[0]
            text += _laid_out(proofs[gap], gap.tactic, before, after).replace("\n", newline)
        return replace(self, text=text + self.text[done:]), lines

    def write_over(self, original: "Document") -> None:
        """Atomically, and only if the file still holds the original."""
        present = self.path.read_bytes()
        mark = BOM.encode() * present.startswith(BOM.encode())
        if present != mark + original.text.encode():
            raise InputError(f"{self.path} changed during the search, so it was not written")
        if not (os.access(self.path, os.W_OK) and self.path.stat().st_mode & 0o222):
            raise InputError(f"{self.path} is read-only, so it was not written")
        with tempfile.TemporaryDirectory(dir=self.path.parent) as folder:
            with (draft := Path(folder, "draft")).open("wb") as file:
                file.write(mark + self.text.encode())
                file.flush()
                os.fsync(file.fileno())
            shutil.copymode(self.path, draft)
            draft.replace(self.path)


def chosen(names: Sequence[str], wanted: str | None) -> list[str]:
    """Of the theorems that have a `sorry`, those that a name or its last parts pick out."""
    found = [name for name in names if not wanted or f".{name}".endswith(f".{wanted}")]
    if wanted and not found:
        listed = ", ".join(dict.fromkeys(names)) or "none"
        raise InputError(f"no theorem called {wanted} has a sorry; those that do: {listed}")
    return [wanted] if wanted in found else found


def _laid_out(proof: str, tactic: bool, before: str, after: str) -> str:
    """`before` and `after` are the rest of the gap's line."""
    last = not re.sub(r"--.*", "", after).strip()
    opens = last and bool(re.search(r"(?:\bby|=>|:=)\s*$", before))
    # A new line must start to the right of every block that its own line has opened.
    blocks = [found.end() for found in re.finditer(r"^[ ·]*|(?:\bby|\bwhere|=>) +(?=\S)", before)]
    margin = blocks[-1]
    if tactic and "\n" not in proof and not re.search(r"<;>|;|\||\bby\b|\bwith\b", proof):
        return proof
    if opens or (last and margin == len(before)):
        lead = "" if tactic else "by"
        if "\n" not in proof and len(before) + len(proof) < WIDTH:
            return f"{lead} {proof}".lstrip()
        if opens or not tactic:
            return lead + "\n" + textwrap.indent(proof, " " * (margin + 2))
        return proof.replace("\n", "\n" + " " * margin)
    if (
        re.fullmatch(r"\w+(?: \[.*\])?", proof)
        and re.match(r" *[,⟩)}]", after)
        and re.search(r"(?:[⟨(,]|:=) *$", before)
    ):
        return f"by {proof}"
    lead = "(" if tactic else "(by "
    return lead + proof.replace("\n", "\n" + " " * (len(before) + len(lead))) + ")"
