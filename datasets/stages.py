"""Where answers are lost: Geometry3K's completion with one stage at a time taken from the gold.

    python datasets/stages.py DATA [--split val]

DATA holds geometry3k/ and PGDP5K/, whose corrected forms give the gold primitives and relations.
"""

from dataclasses import replace
from functools import partial
from pathlib import Path

import click
from recording import REPORT, table

# isort: split
from diagram.figure import Box, Circle, Figure, Reading, Skeleton
from diagram.ink import Symbol, sort_ink
from diagram.parser import Parser, assemble, learned
from diagram.picture import Picture
from diagram.training.annotations import COUNTS, MARKS
from geometry import solve, solve_forms
from geometry.literals import from_forms
from geometry.problem import Problem
from geometry.result import Result
from geometry.scene import Scene
from geometry.vocabulary import points_in
from mathsets import geometry3k, pgdp5k
from mathsets.scoring import tally
from mwp_core.entries import drawn

_MARKS = {name: kind for name, kind in MARKS.items() if not name.startswith("head")}


def _gold(problem: geometry3k.Problem) -> Problem:
    return from_forms(problem.diagram_forms, problem.points, problem.lines)


def _with_primitives(problem: geometry3k.Problem, picture: Picture) -> Figure:
    gold = _gold(problem)
    placed = [fact for fact in gold.literals if set(points_in([fact])) <= set(gold.drawing.points)]
    scene, names = Scene(placed, gold.drawing), list(gold.drawing.points)
    if not scene.lines and not scene.circles:
        return learned(picture)
    circles = (
        Circle(
            names.index(c.centre),
            c.radius / picture.zoom,
            tuple(map(names.index, scene.round(scene.at[c.centre], c.points))),
        )
        for c in scene.circles
    )
    lines = tuple(tuple(map(names.index, row)) for row in scene.lines)
    points = tuple(picture.from_file(scene.at[name]) for name in names)
    return assemble(picture, sort_ink(picture.rgb), Skeleton(points, lines, tuple(circles)))


def _with_marks(root: Path, problem: geometry3k.Problem, picture: Picture) -> Figure:
    ink = sort_ink(picture.rgb)
    symbols = [symbol for symbol in ink.symbols if symbol.kind not in _MARKS.values()]
    for name, (left, top, right, bottom) in geometry3k.symbols(root, problem.id):
        first, *_, last = ["", *name.split()][-2:]
        box = Box(picture.from_file(complex(left, top)), picture.from_file(complex(right, bottom)))
        symbols += (
            [Symbol(_MARKS[last], 1, box, (), COUNTS.get(first, 1), 0j)] if last in _MARKS else []
        )
    return assemble(picture, replace(ink, symbols=tuple(symbols)))


def _with_labels(problem: geometry3k.Problem, picture: Picture) -> Figure:
    """Of each label's readings, only those whose text is in the gold forms are kept."""
    nodes = {node for literal in _gold(problem).literals for node in literal.walk()}
    names = {node.name or str(node.value) for node in nodes}

    def is_gold(reading: Reading) -> bool:
        text = reading.text
        return text.amount in nodes if text.amount else text.spelling in names

    figure = learned(picture)
    labels = (
        replace(label, readings=tuple(filter(is_gold, label.readings)) or label.readings)
        for label in figure.labels
    )
    return replace(figure, labels=tuple(labels))


def _solve(stage: str, root: Path, problem: geometry3k.Problem) -> Result:
    if stage == "relations":
        return solve_forms(
            problem.diagram_forms, problem.points, problem.lines, question=problem.question
        )
    if stage == "text":
        return solve(problem.image, forms=problem.text_forms or [""])
    parsers: dict[str, Parser] = {
        "nothing": learned,
        "primitives": partial(_with_primitives, problem),
        "marks": partial(_with_marks, root, problem),
        "labels": partial(_with_labels, problem),
    }
    return solve(problem.image, problem.question, parser=parsers[stage])


@click.command()
@click.argument("data", type=click.Path(path_type=Path))
@click.option("--split", default="val")
@click.option("--limit", type=int)
@REPORT
def main(data: Path, split: str, limit: int | None) -> None:
    root, corrected = data / "geometry3k", pgdp5k.corrected_forms(data / "PGDP5K")
    problems, usual = [*drawn(geometry3k.load(root, split), limit, 0)], list[bool]()
    for n, problem in enumerate(problems):
        forms, points, lines = corrected[problem.id]
        problems[n] = replace(problem, diagram_forms=(*forms,), points=points, lines=(*lines,))
    with table("stages") as rows:
        for stage in ("nothing", "primitives", "marks", "labels", "relations", "text"):
            marks = [each.mark(_solve(stage, root, each).value, None) for each in problems]
            usual = usual or [mark.right for mark in marks]
            changes = [mark.right - before for mark, before in zip(marks, usual, strict=True)]
            rows.share(f"gold {stage}", "completion", tally(marks).completion, len(marks))
            rows.add(f"gold {stage}", "gained", changes.count(1), "problems")
            rows.add(f"gold {stage}", "lost", changes.count(-1), "problems")


if __name__ == "__main__":
    main()
