"""Draws search trees as SVG: a row for each goal, indented under the tactic that left it."""

from collections.abc import Iterator, Sequence
from html import escape

from mwp_core.andor import Node
from prover.environment import State
from prover.result import Result

MAX_GOALS = 150  # of one tree: the proof, then the cheapest of the rest
ROW, INDENT, LETTER, WIDTH = 20, 22, 7.3, 110  # pixels, but the last, which is in characters
PROVED, DEAD, OPEN, TACTIC = "#1a7f37", "#8c8c8c", "#b35900", "#1f2328"

Row = tuple[int, str, str, str]  # depth, text, colour and tooltip


def _rows(
    node: Node[State], depth: int, shown: set[Node[State]], done: set[Node[State]]
) -> Iterator[Row]:
    text = "⊢" + node.state.text.split("\n\n")[0].rpartition("⊢")[2]
    colour = PROVED if node.proof else DEAD if node.dead else OPEN
    yield depth, text + " (as above)" * (node in done), colour, node.state.text
    if node not in done:
        done.add(node)
        for edge in sorted(node.edges, key=lambda edge: edge is not node.proof):
            if edge is node.proof or (edge.children and edge.children[0] in shown):
                yield depth + 1, edge.label, PROVED if edge is node.proof else TACTIC, edge.label
                for child in edge.children:
                    yield from _rows(child, depth + 2, shown, done)


def draw(results: Sequence[Result]) -> str:
    rows: list[Row] = []
    for result in results:
        rows.append((0, f"{result.theorem} (line {result.line}): {result.status}", TACTIC, ""))
        if result.graph:
            shown = set(sorted(result.graph.nodes.values(), key=lambda node: node.cost)[:MAX_GOALS])
            rows += _rows(result.graph.root, 1, shown, set())
    parts, last, width = [], dict[int, int](), 0.0
    for number, (depth, text, colour, tip) in enumerate(rows, 1):
        x, y = 10 + depth * INDENT, number * ROW
        if depth:
            parts.append(
                f'<path d="M{x - INDENT + 4} {last[depth - 1] + 5}V{y - 4}H{x - 3}" '
                'fill="none" stroke="#ccc"/>'
            )
        text = " ".join(text.split())
        text, last[depth] = text[:WIDTH] + "…" * (len(text) > WIDTH), y
        parts.append(
            f'<text x="{x}" y="{y}" fill="{colour}">'
            f"<title>{escape(tip)}</title>{escape(text)}</text>"
        )
        width = max(width, x + LETTER * len(text) + 20)
    size = f'width="{width:.0f}" height="{(len(rows) + 1) * ROW}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="monospace" font-size="12">'
    return "\n".join([head, f'<rect {size} fill="white"/>', *parts, "</svg>\n"])
