"""The pipeline from a picture to a figure."""

from collections.abc import Callable
from pathlib import Path

import cv2

from diagram.classical import sort_by_size
from diagram.figure import Figure, Mark, Skeleton
from diagram.ink import Ink, sort_ink
from diagram.joining import joined
from diagram.labels import Lettered, attach_labels, follow_arrows
from diagram.marks import attach_marks
from diagram.picture import Picture, cropped, open_page
from diagram.shading import Shading
from diagram.skeleton import build_skeleton
from diagram.strokes import find_rounds, find_segments
from diagram.text import read_texts
from mwp_core import plugins
from mwp_core.errors import InputError

MAX_POINTS = 100
MAX_LABELS = 100


PARSERS = {"pgdp": "diagram.parser:learned", "hough": "diagram.parser:classical"}

Parser = Callable[[Picture], Figure]


def parse_diagram(source: Path | Picture, parser: str | Parser = "pgdp") -> Figure:
    """Read a picture file or a page. Raises InputError if it is unusable or holds no figure."""
    cv2.setNumThreads(1)  # the pictures are too small for threads to pay
    read: Parser = plugins.resolve(parser, PARSERS) if isinstance(parser, str) else parser
    return read(cropped(open_page(source) if isinstance(source, Path) else source))


def learned(picture: Picture) -> Figure:
    return assemble(picture, sort_ink(picture.rgb))


def classical(picture: Picture) -> Figure:
    return assemble(picture, sort_by_size(picture.rgb))


def assemble(picture: Picture, ink: Ink, skeleton: Skeleton | None = None) -> Figure:
    ink = joined(ink)
    skeleton, lettered, marks = survey(ink, skeleton)
    labels = attach_labels(ink, skeleton, lettered, marks)
    return Figure(picture, skeleton, labels, marks, Shading(picture.rgb))


def survey(
    ink: Ink, skeleton: Skeleton | None = None
) -> tuple[Skeleton, list[Lettered], tuple[Mark, ...]]:
    """Everything but what the labels belong to."""
    if len(ink.of_kind("text")) > MAX_LABELS or len(ink.of_kind("point")) > 2 * MAX_POINTS:
        raise InputError("the picture is too crowded to be one figure; crop it to the figure")
    if skeleton is None:
        rounds = find_rounds(ink)
        strokes = find_segments(ink, rounds)
        if not strokes and not rounds:
            raise InputError("no figure was found in the picture: it has no lines or circles")
        skeleton = build_skeleton(ink, strokes, rounds, MAX_POINTS)
    lettered = follow_arrows(ink, read_texts(ink, skeleton))
    return skeleton, lettered, attach_marks(ink, skeleton)
