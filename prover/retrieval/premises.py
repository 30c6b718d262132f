"""Premises, and how they are read from Lean's modules."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from prover.document import Document
from prover.session import Report
from prover.toolchain import Toolchain

MAX_STATEMENT = 600  # characters
_COMMENT = re.compile(r"/-.*?-/|--[^\n]*", re.DOTALL)
_BODY = re.compile(r":=(?![^()\[\]]*[)\]])|\bwhere\b|\n\s*\| ")
_KIND = re.compile(r"\b(theorem|lemma|axiom|def|abbrev|instance|inductive|structure|class)\b")


@dataclass(frozen=True)
class Premise:
    """`code` is its statement as written. `lines` are its first and last."""

    name: str
    code: str
    module: str
    lines: tuple[int, int]

    @property
    def kind(self) -> str:
        found = _KIND.search(self.code)
        return found[1] if found else "other"

    @property
    def is_theorem(self) -> bool:
        return self.kind in ("theorem", "lemma", "axiom")


@lru_cache(maxsize=1 << 16)
def statement(source: str) -> str:
    """
    >>> statement("/-- Easy. -/ theorem t (n := 1) : n = n := rfl")
    'theorem t (n := 1) : n = n'
    """
    source = _COMMENT.sub("", source)[: 4 * MAX_STATEMENT]
    return " ".join(_BODY.split(source, 1)[0].split())[:MAX_STATEMENT]


def of_module(toolchain: Toolchain, module: Mapping[str, Any]) -> Iterator[Premise]:
    """`module` is from the server's `library`. Where the source is missing, names must do."""
    source = toolchain.source_of(module["name"]) if module["declarations"] else None
    lines = source.read_text("utf-8", "replace").split("\n") if source else []
    for name, (first, last) in sorted(module["declarations"], key=lambda found: found[1]):
        code = statement("\n".join(lines[first - 1 : last])) if lines else "theorem"
        yield Premise(name, code, module["name"], (first, last))


def of_file(document: Document, report: Report) -> list[Premise]:
    module, found = document.toolchain.module_of(document.path), {}
    for command in report.commands:
        for declared in command["declarations"]:
            (first, _), (last, _) = span = declared["span"]
            code = statement(document.within(span))
            found[declared["name"]] = Premise(declared["name"], code, module, (first, last))
    return list(found.values())
