"""What `geo prove` returns, as data and as text."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from html import escape
from typing import Any, Literal

from mwp_core.derivation import Step, as_html, as_markdown, as_text, escaped


@dataclass(frozen=True)
class Proof:
    """The fields are described in docs/proofs.md."""

    status: Literal["proved", "false", "open", "error"]
    id: str | None = None
    goal: str = ""
    steps: tuple[Step, ...] = ()
    auxiliary: tuple[str, ...] = ()
    counterexample: dict[str, tuple[float, float]] | None = None
    message: str = ""
    seconds: float = 0.0

    def as_json(self) -> dict[str, Any]:
        return {"id": self.id, **asdict(self)}

    def __str__(self) -> str:
        return "\n".join(self._lines(str, lambda steps: ["  " + s for s in as_text(steps)]))

    def _repr_html_(self) -> str:
        lines = self._lines(lambda text: f"<p>{escape(text)}</p>", lambda steps: [as_html(steps)])
        return "".join(lines)

    def as_markdown(self) -> str:
        """With the mathematics in LaTeX."""
        return "\n\n".join(self._lines(escaped, lambda steps: ["\n".join(as_markdown(steps))]))

    def _lines(self, plain: Callable[[str], str], steps: Callable[..., list[str]]) -> list[str]:
        name = f"{self.id}: " if self.id else ""
        lines = [f"{name}{self.status.capitalize()}: {self.goal or self.message}"]
        lines += [f"Note: {self.message}"] * bool(self.goal and self.message)
        if self.counterexample:
            places = (f"{name} ({x:.6g}, {y:.6g})" for name, (x, y) in self.counterexample.items())
            lines.append(f"Counterexample: {', '.join(places)}")
        return [*map(plain, lines), *(steps(self.steps) if self.steps else ())]
