"""What the search found for one `sorry`."""

import textwrap
from dataclasses import dataclass, field, fields
from html import escape
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mwp_core.andor import Graph
    from prover.document import Gap
    from prover.environment import State


@dataclass(frozen=True)
class Result:
    """`status` is proved, conditional, open or error. An open one has `partial` and its `goals`."""

    theorem: str
    line: int
    column: int
    status: str
    proof: str | None = None
    axioms: tuple[str, ...] = ()
    depends_on: tuple[str, ...] = ()
    seconds: float = 0.0
    expansions: int = 0
    attempts: int = 0
    partial: str | None = None
    goals: tuple[str, ...] = ()
    message: str = ""
    gap: "Gap | None" = field(default=None, repr=False)
    graph: "Graph[State, Any] | None" = field(default=None, repr=False)

    def as_json(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self) if each.repr}

    def _repr_html_(self) -> str:
        return f"<pre>{escape(str(self))}</pre>"

    def __str__(self) -> str:
        status = self.status + f" on {', '.join(self.depends_on)}" * bool(self.depends_on)
        parts = [self.message, self.proof]
        if self.partial and self.partial != "sorry":
            parts += ["Best attempt:", textwrap.indent(self.partial, "  ")]
        if self.goals:
            parts += ["Still to prove:", textwrap.indent("\n\n".join(self.goals), "  ")]
        body = textwrap.indent("\n".join(filter(None, parts)), "  ")
        return f"{self.theorem} (line {self.line}): {status}\n{body}"
