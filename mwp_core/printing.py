"""Writes expressions: plain infix, Unicode, LaTeX, prefix and postfix."""

import re
from collections.abc import Callable
from decimal import Decimal, localcontext
from fractions import Fraction
from typing import Literal

from mwp_core.expression import OPERATIONS, Expr
from mwp_core.typography import GREEK

Style = Literal["plain", "unicode", "latex"]
_SUM, _PRODUCT, _SIGN, _POWER, _ATOM = range(5)
_SUPERSCRIPT = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_LATEX_LETTER = {letter: f"\\{name} " for name, letter in GREEK.items()}


def infix(tree: Expr, style: Style = "plain", named: Callable[[Expr], str] | None = None) -> str:
    r"""Write `tree` with the fewest brackets. `named` may word the nodes that are not arithmetic.

    >>> from mwp_core.parsing import parse
    >>> [infix(parse("3sqrt(2)x^2/4"), style) for style in ("plain", "unicode", "latex")]
    ['3*sqrt(2)*x^2/4', '3√2·x²/4', '\\frac{3\\sqrt{2}x^{2}}{4}']
    """
    latex = style == "latex"

    def bracket(node: Expr, least: int) -> str:
        text, binding = write(node)
        return text if binding >= least else f"({text})"

    def write(node: Expr) -> tuple[str, int]:
        args = node.args
        if node.value is not None:
            text = numeral(node.value)
            if "/" in text and latex:
                top, bottom = text.lstrip("-").split("/")
                return f"{'-' * (node.value < 0)}\\frac{{{top}}}{{{bottom}}}", _PRODUCT
            return text, _PRODUCT if "/" in text else _SIGN if node.value < 0 else _ATOM
        match node.op:
            case "symbol":
                return _LATEX_LETTER.get(node.name, node.name) if latex else node.name, _ATOM
            case "pi":
                return {"plain": "pi", "unicode": "π", "latex": "\\pi "}[style], _ATOM
            case "+" | "-":
                return f"{bracket(args[0], _SUM)} {node.op} {bracket(args[1], _PRODUCT)}", _SUM
            case "neg":
                return "-" + bracket(args[0], _POWER), _SIGN
            case "*":
                left, right = bracket(args[0], _PRODUCT), bracket(args[1], _POWER)
                return left + _times(left, right, style) + right, _PRODUCT
            case "/" if latex:
                return f"\\frac{{{write(args[0])[0]}}}{{{write(args[1])[0]}}}", _PRODUCT
            case "/":
                return f"{bracket(args[0], _PRODUCT)}/{bracket(args[1], _POWER)}", _PRODUCT
            case "^":
                base, exponent = bracket(args[0], _ATOM), bracket(args[1], _ATOM)
                if style == "unicode" and exponent.isdecimal():
                    return base + exponent.translate(_SUPERSCRIPT), _POWER
                return f"{base}^{{{write(args[1])[0]}}}" if latex else f"{base}^{exponent}", _POWER
            case "sqrt" if latex:
                return f"\\sqrt{{{write(args[0])[0]}}}", _POWER
            case "sqrt" if style == "unicode":
                return "√" + bracket(args[0], _ATOM), _POWER
            case "asin" | "acos" | "atan" if style != "plain":
                head = f"\\{node.op[1:]}^{{-1}}" if latex else node.op[1:] + "⁻¹"
                return f"{head}({write(args[0])[0]})", _ATOM
            case "sin" | "cos" | "tan" if style == "unicode" and args[0].value is not None:
                return f"{node.op}({write(args[0])[0]}°)", _ATOM
        if named and node.op not in OPERATIONS:
            return named(node), _ATOM
        head = "\\" + node.op if latex and node.op in OPERATIONS else node.op
        return f"{head}({', '.join(write(arg)[0] for arg in args)})", _ATOM

    return write(tree)[0].strip()


def _times(left: str, right: str, style: Style) -> str:
    if style == "plain":
        return "*"
    runs_on = right[0].isdigit() or right.startswith(("\\frac", "e")) or left[-1].isalpha()
    runs_on = runs_on or left[-1] in "₀₁₂₃₄₅₆₇₈₉'"
    if style == "latex":
        return " \\cdot " if runs_on else ""
    return "·" if runs_on or re.search(r"[√/][^ ]*$", left) else ""


def numeral(value: Fraction) -> str:
    """A decimal where one is exact, otherwise a fraction."""
    if 10**40 % value.denominator:
        return str(value)
    with localcontext(prec=300):
        return f"{Decimal(value.numerator) / value.denominator:f}"


def _token(node: Expr) -> str:
    if node.value is not None:
        return numeral(node.value)
    return node.name or (node.op if node.op in OPERATIONS else f"{node.op}#{len(node.args)}")


def prefix(tree: Expr) -> list[str]:
    """Operators before their operands. A named operation carries its count: `Line#2`."""
    return [_token(node) for node in tree.walk()]


def postfix(tree: Expr) -> list[str]:
    """Operators after their operands."""
    return [*(token for arg in tree.args for token in postfix(arg)), _token(tree)]
