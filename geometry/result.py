"""What `geo solve` returns, as data and as text."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

Status = Literal["solved", "assumed", "ambiguous", "undetermined", "contradictory", "error"]


@dataclass(frozen=True)
class Answer:
    """One goal's answer. `value` is rounded as the question asks, and `unrounded` is not."""

    goal: str
    value: float
    unrounded: float
    exact: str | None
    unit: str | None
    text: str


@dataclass(frozen=True)
class Result:
    """The fields are described in docs/commands.md."""

    status: Status
    id: Any = None
    value: float | None = None
    exact: str | None = None
    unit: str | None = None
    choice: str | None = None
    answers: tuple[Answer, ...] = ()
    verified: Literal["derivation", "fit", "none"] = "none"
    candidates: tuple[float, ...] = ()
    facts: tuple[str, ...] = ()
    assumptions: tuple[str, ...] = ()
    conflict: tuple[str, ...] = ()
    steps: tuple[dict[str, Any], ...] = ()
    message: str = ""
    seconds: float = 0.0

    def as_json(self) -> dict[str, Any]:
        return {"id": self.id, **asdict(self)}

    def __str__(self) -> str:
        lines = [answer.text for answer in self.answers]
        if self.choice:
            lines.append(f"Choice {self.choice}")
        if not self.answers:
            lines.insert(0, f"No answer ({self.status}): {self.message}")
        elif self.message:
            lines.append(f"Note: {self.message}")
        for heading, items in (("Assuming", self.assumptions), ("Read", self.facts)):
            lines += ["", f"{heading}:", *(f"  {item}" for item in items)] if items else []
        return "\n".join(lines)
