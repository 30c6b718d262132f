"""What `geo solve` returns, as data and as text."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any, Literal

from mwp_core.derivation import Step, as_markdown, as_text, escaped, latex

Status = Literal["solved", "assumed", "ambiguous", "undetermined", "contradictory", "error"]
Verdict = Literal["confirmed", "refuted", "unchecked"]


@dataclass(frozen=True)
class Claim:
    """A program or a model's clause, the `value` that it gives, and the `figure`'s if known."""

    text: str
    verdict: Verdict
    value: float | None = None
    figure: float | None = None

    def __str__(self) -> str:
        known = self.verdict == "refuted" and self.figure is not None
        return f"{self.text}  [{self.verdict}{f': it is {self.figure:.6g}' if known else ''}]"


@dataclass(frozen=True)
class Answer:
    """One goal's answer. `value` is rounded as the question asks, and `unrounded` is not.

    Both are None for an expression in a free variable.
    """

    goal: str
    value: float | None
    unrounded: float | None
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
    steps: tuple[Step, ...] = ()
    message: str = ""
    seconds: float = 0.0
    check: Verdict | None = None
    numbers: tuple[str, ...] = ()
    programs: tuple[Claim, ...] = ()
    rationale: str = ""
    claims: tuple[Claim, ...] = ()

    def as_json(self) -> dict[str, Any]:
        return {"id": self.id, **asdict(self)}

    def __str__(self) -> str:
        return self._written(str, as_text, "{}:", "  {}")

    def _repr_html_(self) -> str:
        from geometry.rendering import result_html

        return result_html(self)

    def as_markdown(self) -> str:
        """With the mathematics in LaTeX."""
        return self._written(escaped, as_markdown, "**{}**\n", "- {}")

    def _written(
        self, plain: Callable[[str], str], steps: Callable[..., list[str]], head: str, item: str
    ) -> str:
        marked = steps is as_markdown
        lines = [f"${latex(each.text)}$\n" if marked else each.text for each in self.answers]
        if self.choice:
            lines.append(f"Choice {self.choice}")
        if not self.answers:
            lines.insert(0, f"No answer ({self.status}): {plain(self.message)}")
        elif self.message:
            lines.append(f"Note: {plain(self.message)}")
        sections = {
            "Assuming": [item.format(plain(text)) for text in self.assumptions],
            "Steps": ["  " * (not marked) + text for text in steps(self.steps)],
            "Program": [item.format(plain(str(program))) for program in self.programs[:1]],
            "Numbers": [item.format(plain(f"N_{n} = {x}")) for n, x in enumerate(self.numbers)],
            "The model wrote": [item.format(plain(x)) for x in self.rationale.split("\n") if x],
            "Its claims": [item.format(plain(str(claim))) for claim in self.claims],
            "Read": [item.format(plain(text)) for text in self.facts],
        }
        for heading, items in sections.items():
            lines += ["", head.format(heading), *items] if items else []
        return "\n".join(lines).replace("\n\n\n", "\n\n")
