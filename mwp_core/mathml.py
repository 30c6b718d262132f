"""A sentence in Unicode mathematics as HTML, with its formulas in MathML, which browsers set."""

import re
from html import escape

_TOKEN = re.compile(r"\d+(?:\.\d+)?|[a-z]{2,}|[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+|[₀-₉]+|.", re.DOTALL)
_SCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻₀₁₂₃₄₅₆₇₈₉", "0123456789−0123456789")
_WORDS = re.compile(r"(?<![a-z])(?!(?:sin|cos|tan)(?![a-z]))[a-z]{2,}|[^\x00-\u2bff]")
MAX_DEPTH = 30


def html(text: str) -> str:
    """Each run between spaces is set by itself, so that a long line can break. All is escaped.

    >>> print(html("x is √3/2"))
    <math><mi>x</mi></math> is <math><mfrac><mrow><msqrt><mn>3</mn></msqrt></mrow><mrow><mn>2</mn></mrow></mfrac></math>
    """  # noqa: E501
    runs, depth = [""], 0
    for character in text:
        depth = max(depth + (character == "(") - (character == ")"), 0)
        if character == " " and not depth:
            runs.append("")
        else:
            runs[-1] += character
    return " ".join(map(_run, runs))


def _run(run: str) -> str:
    formula = run.rstrip(",;:°")
    plain = _WORDS.search(run) or not re.search(r"[\w∠△]", run) or run.count("(") > MAX_DEPTH
    if plain or run.count("(") != run.count(")") or len(run) > 300:
        return escape(run)
    return f"<math>{_row(_TOKEN.findall(formula)[::-1])}</math>{run[len(formula) :]}"


def _row(tokens: list[str]) -> str:
    """Takes tokens off the end, up to a closing bracket. One bar in a product makes a fraction."""
    items: list[tuple[str, str]] = []  # each with its brackets, and without them
    while tokens and (token := tokens.pop()) != ")":
        if token.translate(_SCRIPTS) != token or (token == "^" and tokens):
            tag = "msub" if token[0] in "₀₁₂₃₄₅₆₇₈₉" else "msup"
            script = f"<mn>{token.translate(_SCRIPTS)}</mn>"
            script = _atom(tokens.pop(), tokens)[1] if token == "^" else script
            both = f"<{tag}>{items.pop()[0] if items else '<mrow></mrow>'}{script}</{tag}>"
            items.append((both, both))
        else:
            items.append(_atom(token, tokens))
    marks = [whole for whole, _ in items]
    bar = marks.index("<mo>/</mo>") if marks.count("<mo>/</mo>") == 1 else 0
    if 0 < bar < len(marks) - 1 and " " not in marks and "<mo>·</mo>" not in marks[bar:]:
        parts = (items[:bar], items[bar + 1 :])
        rows = ("".join(item[len(part) == 1] for item in part) for part in parts)
        return f"<mfrac>{''.join(f'<mrow>{row}</mrow>' for row in rows)}</mfrac>"
    return "".join(mark for mark in marks if mark != " ")


def _atom(token: str, tokens: list[str]) -> tuple[str, str]:
    if token == "(":
        inside = _row(tokens)
        return f"<mrow><mo>(</mo>{inside}<mo>)</mo></mrow>", f"<mrow>{inside}</mrow>"
    if token == "√" and tokens:
        mark = f"<msqrt>{_atom(tokens.pop(), tokens)[1]}</msqrt>"
    elif token == " ":
        mark = " "
    else:
        tag = "mn" if token[0].isdigit() else "mi" if token.isalpha() or token in "∠∡△⊙°" else "mo"
        mark = f"<{tag}>{escape(token.replace('-', '−'))}</{tag}>"
    return mark, mark
