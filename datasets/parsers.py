"""Each parser's F1: on primitives and marks (PGDP5K val) and on relations (Geometry3K val).

    python datasets/parsers.py DATA [--parser pgdp --parser hough]

DATA holds PGDP5K/ and geometry3k/. The relations are PGDP5K's corrected forms.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import click
from recording import REPORT, table

# isort: split
import numpy as np
from PIL import Image

from diagram import plane
from diagram.figure import Figure
from diagram.parser import PARSERS, parse_diagram
from diagram.training.annotations import COUNTS, MARKS, line_of
from geometry import readings
from geometry.corrections import normal
from geometry.literals import from_forms
from geometry.scene import Scene
from geometry.vocabulary import letters, points_in, renamed
from mathsets import geometry3k, pgdp5k
from mwp_core.canonical import canonical
from mwp_core.errors import InputError
from mwp_core.expression import Expr, call

NEAR = 0.04  # of the picture's longer side: things this near are the same

Item = tuple[str, Sequence[complex]]  # a kind, and where it is
Tally = defaultdict[str, Counter[str]]


def _annotated(diagram: pgdp5k.Diagram, size: tuple[int, int]) -> Iterator[Item]:
    for name, outline in diagram.outlines:
        corners = np.reshape(outline, (-1, 2)) * size
        *times, last = name.split()
        middle = complex(*(corners.min(axis=0) + corners.max(axis=0)) / 2)
        if name == "points":
            yield "point", [middle]
        elif name == "lines":
            yield "line", [complex(*end) for end in line_of(corners)]
        elif name == "circles":
            centre, radius = plane.fit_circle(corners @ np.array([1, 1j]))
            yield "circle", [centre, centre + radius]
        elif last in MARKS and not last.startswith("head"):
            yield f"mark {MARKS[last]} {COUNTS[times[0]] if times else 1}", [middle]


def _found(figure: Figure) -> Iterator[Item]:
    skeleton, picture = figure.skeleton, figure.picture
    at = [picture.in_file(point) for point in skeleton.points]
    yield from (("point", [point]) for point in at)
    yield from (("line", [at[row[0]], at[row[-1]]]) for row in skeleton.lines)
    yield from (
        ("circle", [at[c.centre], at[c.centre] + c.radius * picture.zoom]) for c in skeleton.circles
    )
    for mark in (mark for mark in figure.marks if mark.targets[0][0]):
        count = 1 if mark.kind == "right" else mark.count
        yield f"mark {mark.kind} {count}", [picture.in_file(mark.box.centre)]


def _primitives(root: Path, parser: str, tally: Tally) -> None:
    for diagram in pgdp5k.load(root, "val"):
        size, found = Image.open(diagram.image).size, []
        with suppress(InputError):
            found = list(_found(parse_diagram(diagram.image, parser)))
        for kind, _ in found:
            tally[kind.split()[0]]["found"] += 1
        for kind, where in _annotated(diagram, size):
            tally[kind.split()[0]]["gold"] += 1
            gaps = [
                min(np.abs(np.subtract(way, where)).max() for way in (other, other[::-1]))
                if name == kind
                else np.inf
                for name, other in found
            ]
            if min(gaps, default=np.inf) < NEAR * max(size):
                tally[kind.split()[0]]["both"] += 1
                found.pop(int(np.argmin(gaps)))


def _keys(literals: Sequence[Expr], scene: Scene) -> set[Expr]:
    """One spelling for each relation. One that the gold figure has no place for stays as it is."""

    def plain(node: Expr) -> Expr:
        if node.op in ("InUnit", "Major", "Circle"):
            return node.args[0]
        if node.op == "PointLiesOnLine":
            return call(node.op, node.args[0], *sorted(scene.line_through(*letters(node.args[1]))))
        return canonical(node) if node.op in "+-*/" else normal(node, scene)

    keys = set()
    for literal in literals:
        try:
            keys.add(literal.rewrite(plain))
        except (InputError, KeyError, TypeError):
            keys.add(literal)
    return keys


def _relations(data: Path, parser: str, tally: Tally) -> None:
    corrected = pgdp5k.corrected_forms(data / "PGDP5K")
    for problem in geometry3k.load(data / "geometry3k", "val"):
        try:
            gold = from_forms(*corrected[problem.id])
        except InputError:
            continue
        at, found = gold.drawing.points, list[Expr]()
        scene = Scene([f for f in gold.literals if set(points_in([f])) <= set(at)], gold.drawing)
        with suppress(InputError):
            figure = parse_diagram(problem.image, parser)
            _, read = next(readings.ranked(figure))
            reach, names = NEAR * max(Image.open(problem.image).size), {}
            for name, point in read.drawing.points.items():
                gaps = {other: abs(z - figure.picture.in_file(point)) for other, z in at.items()}
                nearest = min(gaps, key=gaps.__getitem__, default="")
                names[name] = nearest if gaps.get(nearest, reach) < reach else f"{name}_"
            found = [renamed(literal, names) for literal in read.literals]
        ours, theirs = _keys(found, scene), _keys(gold.literals, scene)
        tally["relation"].update(found=len(ours), gold=len(theirs), both=len(ours & theirs))


@click.command()
@click.argument("data", type=click.Path(path_type=Path))
@click.option("--parser", "parsers", multiple=True, default=list(PARSERS))
@REPORT
def main(data: Path, parsers: list[str]) -> None:
    with table("parsers") as rows:
        for parser in parsers:
            tally: Tally = defaultdict(Counter)
            _primitives(data / "PGDP5K", parser, tally)
            _relations(data, parser, tally)
            for kind, n in tally.items():
                items = (n["found"] + n["gold"]) / 2
                rows.share(parser, f"{kind}s", 100 * n["both"] / items, items)


if __name__ == "__main__":
    main()
