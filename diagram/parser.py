"""The pipeline from a picture to a figure."""

from pathlib import Path

import cv2

from diagram.figure import Figure, Mark, Skeleton
from diagram.ink import Ink, sort_ink
from diagram.labels import Lettered, attach_labels, follow_arrows
from diagram.marks import attach_marks
from diagram.picture import Picture, open_picture
from diagram.shading import Shading
from diagram.skeleton import build_skeleton
from diagram.strokes import find_rounds, find_segments
from diagram.text import read_texts
from mwp_core.errors import InputError

MAX_POINTS = 100
MAX_LABELS = 100


def parse_diagram(path: Path) -> Figure:
    """Read a picture file. Raises InputError if it cannot be opened or holds no figure."""
    cv2.setNumThreads(1)  # the pictures are too small for threads to pay
    picture = open_picture(path)
    ink, skeleton, lettered, marks = survey(picture)
    labels = attach_labels(ink, skeleton, lettered, marks)
    return Figure(picture, skeleton, labels, marks, Shading(picture.rgb))


def survey(picture: Picture) -> tuple[Ink, Skeleton, list[Lettered], tuple[Mark, ...]]:
    """Everything but what the labels belong to."""
    ink = sort_ink(picture.rgb)
    if len(ink.of_kind("text")) > MAX_LABELS or len(ink.of_kind("point")) > 2 * MAX_POINTS:
        raise InputError("the picture is too crowded to be one figure; crop it to the figure")
    rounds = find_rounds(ink)
    strokes = find_segments(ink, rounds)
    if not strokes and not rounds:
        raise InputError("no figure was found in the picture: it has no lines or circles")
    skeleton = build_skeleton(ink, strokes, rounds, MAX_POINTS)
    lettered = follow_arrows(ink, read_texts(ink))
    return ink, skeleton, lettered, attach_marks(ink, skeleton)
