"""Model-labelled lettering from FormalGeo7K, which names its points but not where they are."""

import re
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from diagram.crops import crop_label
from diagram.parser import parse_diagram
from diagram.training.annotations import Lettering
from geometry import readings
from mathsets.formalgeo import Problem
from mwp_core.errors import InputError
from mwp_core.expression import call


def letterings(problems: Iterable[Problem]) -> list[Lettering]:
    """The points' letters, from the pictures in which every name is found just once, and in
    which the lines and circles then agree with the annotation."""
    return [found for problem in problems for found in _lettering(problem)]


def _lettering(problem: Problem) -> list[tuple[NDArray[np.uint8], str]]:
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
    boxes = [label.box for label in figure.labels]
    return [
        (
            crop_label(figure.picture.rgb, label.box, [b for b in boxes if b != label.box]),
            r.text.spelling,
        )
        for label, r in points
    ]
