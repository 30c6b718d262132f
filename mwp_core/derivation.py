"""A derivation as its reader sees it: numbered steps, as text, Markdown with LaTeX, or JSON."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from html import escape

from mwp_core import mathml
from mwp_core.typography import GREEK

_COMMANDS = {
    "∠": r"\angle ", "△": r"\triangle ", "⊙": r"\odot ", "⊥": r"\perp ", "∥": r"\parallel ",
    "≅": r"\cong ", "∼": r"\sim ", "≈": r"\approx ", "·": r"\cdot ", "°": r"^\circ ", "π": r"\pi ",
    "′": "'", ",": r",\ ", ";": r";\ ", "\\": r"\backslash ", "^": r"\wedge ", "~": r"\sim ",
    "<": r"\lt ", ">": r"\gt ", "`": "'",
    **{sign: "\\" + sign for sign in "$%&#_{}"},
    **{letter: f"\\{name} " for name, letter in GREEK.items()},
}  # fmt: skip
_SCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻₀₁₂₃₄₅₆₇₈₉", "0123456789-0123456789")
_PIECE = re.compile(
    r"(?P<function>(?<![a-z])(?:sin|cos|tan)(?![a-z]))|(?P<root>√(?:[\d.]+|\w))"
    r"|(?P<words> ?(?<![a-zA-Z])(?:a )?[A-Z]?[a-z]{2,}(?:[ -][a-z]{2,}| a(?= [a-z]{2}))* ?)"
    r"|(?P<above>[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+)|(?P<below>[₀-₉]+)|(?P<open>[√^]\()|."
)


@dataclass(frozen=True)
class Step:
    """`uses` holds the ids of earlier steps, and `points` the points that the claim is about."""

    id: int
    claim: str
    reason: str
    uses: tuple[int, ...] = ()
    points: tuple[str, ...] = ()

    @property
    def why(self) -> str:
        return self.reason + (f", from {', '.join(map(str, self.uses))}" if self.uses else "")


def as_text(steps: Iterable[Step]) -> list[str]:
    return [f"{step.id}. {step.claim}  [{step.why}]" for step in steps]


def as_markdown(steps: Iterable[Step]) -> list[str]:
    return [f"{step.id}. ${latex(step.claim)}$ — {escaped(step.why)}" for step in steps]


def as_html(steps: Iterable[Step]) -> str:
    rows = "".join(
        f'<li>{mathml.html(step.claim)} <span class="why">({escape(step.why)})</span></li>'
        for step in steps
    )
    return rows and f"<ol>{rows}</ol>"


def escaped(text: str) -> str:
    """Text that Markdown will show as it is."""
    return re.sub(r"[\\`*_\[\]<>$&#|~]", r"\\\g<0>", text)


def latex(text: str) -> str:
    r"""A sentence in Unicode mathematics as the inside of a LaTeX formula.

    >>> print(latex("AB² = 3√(x + 1), so ∠A = 30°"))
    AB^{2} = 3\sqrt{x + 1},\ \text{ so }\angle A = 30^\circ
    """
    pieces, closers = [], []
    for found in _PIECE.finditer(text):
        piece = found[0]
        match found.lastgroup:
            case "function":
                piece = f"\\{piece} "
            case "root":
                piece = f"\\sqrt{{{latex(piece[1:])}}}"
            case "words":
                piece = f"\\text{{{piece}}}"
            case "above" | "below":
                piece = f"{'^' if found['above'] else '_'}{{{piece.translate(_SCRIPTS)}}}"
            case "open":
                closers.append("}")
                piece = "\\sqrt{" if piece[0] == "√" else "^{"
            case _ if piece == "(":
                closers.append(")")
            case _:
                piece = closers.pop() if piece == ")" and closers else _COMMANDS.get(piece, piece)
        pieces.append(piece)
    return "".join(pieces).strip()
