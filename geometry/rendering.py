"""Results as HTML: for the page, for Jupyter, and for a printable answer key."""

import base64
from collections.abc import Iterable
from html import escape
from pathlib import Path

from geometry.result import Result
from mwp_core.derivation import as_html
from mwp_core.mathml import html

STYLE = Path(__file__).with_name("page") / "static" / "result.css"


def data_url(png: bytes) -> str:
    return f"data:image/png;base64,{base64.b64encode(png).decode()}"


def _listed(heading: str, items: Iterable[str]) -> str:
    rows = "".join(f"<li>{escape(item)}</li>" for item in items)
    return rows and f"<h4>{heading}</h4><ul>{rows}</ul>"


def result_html(result: Result, facts: bool = True) -> str:
    parts = [f'<p class="answer">{html(answer.text)}</p>' for answer in result.answers]
    if not result.answers:
        parts.append(f'<p class="none">No answer ({result.status}): {escape(result.message)}</p>')
    elif result.message:
        parts.append(f'<p class="note">Note: {escape(result.message)}</p>')
    parts += [f"<p>Choice {result.choice}</p>"] * bool(result.choice)
    parts += [_listed("Assuming", result.assumptions), as_html(result.steps)]
    parts.append(_listed("Program", map(str, result.programs[:1])))
    parts.append(_listed("The model wrote", filter(None, result.rationale.split("\n"))))
    parts.append(_listed("Its claims", map(str, result.claims)))
    if facts and result.facts:
        parts.append(f'<p class="note">Read: {escape("; ".join(result.facts))}</p>')
    return f'<div class="result">{"".join(parts)}</div>'


def section(title: str, picture: bytes | None, question: str, body: str) -> str:
    """`body` is HTML, and the rest is not."""
    figure = f'<img alt="The figure" src="{data_url(picture)}">' if picture else ""
    heading = f"<h3>{escape(title)}</h3><p>{escape(question)}</p>"
    return f"<section>{figure}<div>{heading}{body}</div></section>"


def document(title: str, sections: Iterable[str]) -> str:
    """A whole file, which needs no other and runs no script."""
    policy = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
    return (
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{escape(title)}</title>'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<style>{STYLE.read_text(encoding='utf-8')}</style>"
        f'<body class="sheet"><h1>{escape(title)}</h1>{"".join(sections)}</body></html>\n'
    )
