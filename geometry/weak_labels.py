"""Model-labelled crops of real lettering: the data sets say what a picture holds, not where."""

import re
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from diagram.crops import crop_label
from diagram.figure import Figure, Label
from diagram.parser import parse_diagram
from diagram.training.annotations import Lettering
from geometry import readings
from geometry.literals import from_forms
from mathsets import geometry3k
from mathsets.formalgeo import Problem
from mwp_core.errors import InputError
from mwp_core.expression import call
from mwp_core.printing import infix

NEAR = 3.0  # the greatest cost of a reading that the forms may confirm


def measures(problems: Iterable[geometry3k.Problem]) -> list[Lettering]:
    """Geometry3K's labels, each matched to a measure or a name in the gold forms."""
    return [found for problem in problems for found in _measures(problem)]


def _measures(problem: geometry3k.Problem) -> list[Lettering]:
    try:
        figure, gold = parse_diagram(problem.image), from_forms(problem.diagram_forms).literals
    except InputError:
        return []
    wanted = [infix(fact.args[-1]) for fact in gold if fact.op == "Equals"]
    wanted = [
        text.replace("MeasureOf(Angle(", "").rstrip(")") if "Angle(" in text else text
        for text in wanted
    ]
    wanted, found = [*wanted, *problem.points], []
    for label in sorted(figure.labels, key=lambda label: label.readings[0].cost):
        texts = sorted((reading.text for reading in label.readings), key=lambda text: text.cost)
        keys = {
            infix(t.amount) if t.amount else t.spelling: t for t in reversed(texts) if t.cost < NEAR
        }
        matches = [key for key in reversed(keys) if key in wanted]
        if matches:
            key = min(matches, key=lambda key: keys[key].cost)
            wanted.remove(key)
            text = keys[key]
            whole = text.role != "degree" or text.spelling.endswith("°")
            if whole and re.fullmatch(r"[\w.+°'-]+|\([\w.+-]+\)°", text.spelling):
                found.append((_crop(figure, label), text.spelling))
    return found


def _crop(figure: Figure, label: Label) -> NDArray[np.uint8]:
    others = [other.box for other in figure.labels if other is not label]
    return crop_label(figure.picture.rgb, label.box, others)


def letterings(problems: Iterable[Problem]) -> list[Lettering]:
    """The points' letters, from the pictures in which every name is found just once, and in
    which the lines and circles then agree with the annotation."""
    return [found for problem in problems for found in _lettering(problem)]


def _lettering(problem: Problem) -> list[Lettering]:
    construction = " ".join(problem.construction)
    names = set(re.findall(r"(?<![a-zA-Z])[A-Z](?![a-z])|(?<=[A-Z])[A-Z]", construction))
    try:
        figure = parse_diagram(problem.image)
    except InputError:
        return []
    chosen = readings.likeliest(figure, [call("Point", name) for name in names])
    named = [(label, r) for label, r in zip(figure.labels, chosen, strict=True) if r.target]
    at = {
        r.text.spelling: r.target.points[0] for _, r in named if r.target and r.text.role == "point"
    }
    rows = [(row, figure.skeleton.lines) for row in re.findall(r"Collinear\((\w+)", construction)]
    rims = [circle.points for circle in figure.skeleton.circles]
    rows += [(row, tuple(rims)) for row in re.findall(r"Cocircular\(\w,(\w+)", construction)]
    agree = all(
        any({at[name] for name in row if name in at} <= set(found) for found in drawn)
        for row, drawn in rows
    )
    points = [(label, r) for label, r in named if r.text.role == "point"]
    if not agree or len(points) != len(at) or len(at) < 3 or not at.keys() <= names:
        return []
    return [(_crop(figure, label), reading.text.spelling) for label, reading in points]
