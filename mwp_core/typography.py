"""Turns mathematics as people type it, in LaTeX or Unicode, into one plain spelling."""

import re
import unicodedata

from mwp_core.errors import InputError

MAX_LENGTH = 2000  # characters in one question, literal or expression
MAX_NESTING = 30  # brackets within brackets

GREEK = {"pi": "π", "alpha": "α", "beta": "β", "gamma": "γ", "theta": "θ", "phi": "φ"}
_COMMANDS = GREEK | {
    "sqrt": "√", "cdot": "*", "times": "*", "div": "/", "circ": "°", "degree": "°", "ell": "l",
    "angle": "∠", "measuredangle": "∠", "triangle": "△", "Delta": "△", "bigtriangleup": "△",
    "odot": "⊙", "perp": "⊥", "bot": "⊥", "parallel": "∥", "cong": "≅", "sim": "∼",
    "widehat": "⌢", "overarc": "⌢", "overparen": "⌢", "frown": "⌢", "arc": "⌢", "prime": "'",
    "parallelogram": "▱", "square": "□", "frac": "\\frac", "dfrac": "\\frac", "tfrac": "\\frac",
    "left": "", "right": "", "quad": " ", "displaystyle": "",
    "sin": " sin ", "cos": " cos ", "tan": " tan ",
}  # fmt: skip
_SIGNS = str.maketrans({
    "−": "-", "–": "-", "—": "-", "‐": "-", "×": "*", "·": "*", "⋅": "*", "÷": "/", "⁄": "/",
    "’": "'", "‘": "'", "′": "'", "“": " ", "”": " ", '"': " ", "。": ".", "∆": "△", "Δ": "△",
    "∡": "∠", "‖": "∥", "⟂": "⊥", "~": "∼", "⌒": "⌢", "∘": "°", "\u0305": "", "\u200b": "",
    "\ufeff": "",
})  # fmt: skip
_DECORATION = re.compile(
    r"\\(?:over(?:line|rightarrow|leftrightarrow)|bar|vec|text(?:rm|bf|it)?|math(?:rm|bf|it)"
    r"|operatorname)(?![a-z])\s*(?:\{([^{}]*)\})?"
)


def plain(text: str) -> str:
    r"""One spelling for each sign; LaTeX's groups become brackets.

    >>> plain(r"\frac{1}{2}x² − \sqrt{3}")
    '((1)/(2))x^(2) - √(3)'
    """
    check_size(text)
    text = re.sub("[⁰¹²³⁴-⁹⁻]+", lambda power: f"^{{{power[0]}}}", text)
    text = re.sub("[¼-¾⅐-⅞]", _vulgar_fraction, re.sub("[º˚ᵒ]", "°", text))
    text = unicodedata.normalize("NFKC", text).translate(_SIGNS)
    if "\\" in text:
        text = re.sub(r"\\[,;:! ()\[\]]", " ", text)
        text = _DECORATION.sub(lambda found: f" {found[1] or ''} ", text)
        text = re.sub(r"\\([a-zA-Z]+)", _command, text)
    text = re.sub(r"\^\s*(\{\s*[°']\s*\}|[°'])", lambda mark: mark[1].strip("{} "), text)
    text = re.sub(r"\\frac\s*(\d)\s*(\d)", r"\\frac{\1}{\2}", text)
    whole_and_part = r"(?<![\d.^√])(\d+)\s*\\frac\s*\{\s*(\d+)\s*\}\s*\{\s*(\d+)\s*\}"
    text = re.sub(whole_and_part, r"(\1+\2/\3)", text)
    text = re.sub(r"(?<![\d.^√/])(\d+) (\d+)/(\d+)(?![\d.]\d)", r"(\1+\2/\3)", text)
    text = _without_fractions(text.replace("{", "(").replace("}", ")"))
    text = re.sub(r"(?<![a-zA-Z])pi(?![a-zA-Z])", "π", re.sub(r"sqrt\s*", "√", text))
    return text.replace("**", "^").replace("[", "(").replace("]", ")")


def check_size(text: str) -> None:
    """Refuse text past the stated limits, before any work is done on it."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"the text has {len(text):,} characters; the limit is {MAX_LENGTH:,}")
    depth = 0
    for bracket in re.findall(r"[][(){}]", text):
        depth += 1 if bracket in "([{" else -1
        if depth > MAX_NESTING:
            raise InputError(f"brackets are nested more than {MAX_NESTING} deep, the limit")


def _vulgar_fraction(found: re.Match[str]) -> str:
    top, bottom = unicodedata.normalize("NFKC", found[0]).split("⁄")
    return f"\\frac{{{top}}}{{{bottom}}}"


def _command(found: re.Match[str]) -> str:
    known = [name for name in _COMMANDS if found[1].startswith(name)]
    name = max(known, key=len, default="")
    rest = found[1][len(name) :]  # "\angleABC" is typed often enough
    if not name or (len(rest) > 1 and not rest.isupper()):
        raise InputError(f"the LaTeX command \\{found[1]} is not understood")
    return _COMMANDS[name] + rest


def _without_fractions(text: str) -> str:
    while (start := text.rfind("\\frac")) >= 0:
        top, rest = _operand(text[start + len("\\frac") :])
        bottom, rest = _operand(rest)
        text = f"{text[:start]}({top}/{bottom}){rest}"
    return text


def _operand(text: str) -> tuple[str, str]:
    """The bracket or the one character that `text` starts with, and the rest."""
    text, depth = text.lstrip(), 0
    for end, character in enumerate(text, 1):
        depth += (character == "(") - (character == ")")
        if depth <= 0:
            return text[:end], text[end:]
    raise InputError("a \\frac is not complete")
