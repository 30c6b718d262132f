"""The answer to a word problem, or the reason that there is none."""

from dataclasses import asdict, dataclass
from html import escape
from typing import Any, Literal

from mwp_core.derivation import Step, as_html, as_text
from mwp_core.expression import Expr
from mwp_core.printing import infix


@dataclass(frozen=True)
class Result:
    """`values` has one number for each thing asked, and `exact` the same as text."""

    status: Literal["solved", "unsolved", "error"]
    values: tuple[float, ...] = ()
    unknowns: tuple[float, ...] = ()
    equations: tuple[str, ...] = ()
    steps: tuple[Step, ...] = ()
    confidence: float = 0.0
    exact: tuple[str, ...] = ()
    unit: str | None = None
    method: str = ""
    message: str = ""
    seconds: float = 0.0
    id: Any = None

    def as_json(self) -> dict[str, Any]:
        return {"id": self.id, **asdict(self)}

    def _repr_html_(self) -> str:
        first, *rest = str(self).split("\n")
        return f"<p><b>{escape(first)}</b></p>{as_html(self.steps)}{escape(''.join(rest[-1:]))}"

    def __str__(self) -> str:
        if self.status != "solved":
            return f"I can't tell, because {self.message}."
        answers = map(with_decimal, self.exact, self.values)
        lines = [", ".join(answers) + (f" ({self.unit})" if self.unit else "")]
        for title, items in (("Equations", self.equations), ("Steps", as_text(self.steps))):
            lines += ["", f"{title}:", *(f"  {item}" for item in items)] * bool(items)
        last = f"Note: {self.message}." if self.message else None
        return "\n".join([*lines, "", last or f"Confidence: {min(self.confidence, 0.99):.0%}"])


class Working(list[Step]):
    """Steps that number themselves."""

    def add(self, claim: str, reason: str, *uses: int) -> int:
        self.append(Step(len(self) + 1, claim, reason, tuple(sorted(set(uses)))))
        return len(self)


def written(tree: Expr) -> str:
    """Arithmetic as a teacher writes it.

    >>> from mwp_core.parsing import parse
    >>> written(parse("2x + 12 * 50 / 60"))
    '2x + 12 × 50 ÷ 60'
    """

    def write(node: Expr, least: int) -> str:
        if node.op in _ROUNDED:
            return _ROUNDED[node.op].format(write(node.args[0] / node.args[1], 0))
        if not node.args or node.op not in _SIGNS:
            text = infix(
                node, "unicode", lambda named: f"{named.op}({', '.join(map(written, named.args))})"
            )
            return (
                f"({text})"
                if least > 1 and node.value is not None and not text.replace(".", "").isdecimal()
                else text
            )
        sign, binding = _SIGNS[node.op]
        left, right = write(node.args[0], binding), write(node.args[1], binding + 1)
        if node.op == "*" and left.replace(".", "").isdecimal() and len(node.args[1].name) == 1:
            sign = ""
        elif node.op == "*" and right.replace(".", "").isdecimal() and len(node.args[0].name) == 1:
            left, sign, right = right, "", left
        return f"({left}{sign}{right})" if binding < least else left + sign + right

    return write(tree, -1)


_ROUNDED = {"floor": "⌊{}⌋", "ceil": "⌈{}⌉"}
_SIGNS = {"=": (" = ", -1), "+": (" + ", 0), "-": (" - ", 0), "*": (" × ", 2), "/": (" ÷ ", 2)}


def with_decimal(exact: str, value: float) -> str:
    return (
        f"{exact} ≈ {value:{'.2f' if abs(value) >= 10 else '.4g'}}"
        if "/" in exact or "√" in exact
        else exact
    )
