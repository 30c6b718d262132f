"""What each request of the API gets. This runs in a worker process, which can be stopped."""

import base64
import binascii
import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import pairwise
from typing import Any

from diagram import plane
from diagram.documents import Leaf, leaves, page_count
from diagram.figure import Box
from diagram.picture import Picture
from geometry import worksheets
from geometry.batches import strings
from geometry.exercises import exercises
from geometry.literals import from_forms
from geometry.methods import FIT
from geometry.parsed import Parsed
from geometry.posing import Posed, Settled
from geometry.rendering import data_url, result_html
from geometry.solver import pose_page
from geometry.vocabulary import points_in
from geometry.wording import words
from mwp_core.entries import Entry
from mwp_core.errors import InputError
from mwp_core.expression import symbol
from mwp_core.printing import infix
from mwp_core.typography import check_size

Fields = Mapping[str, Any]
MAX_CORRECTIONS = 100


def respond(request: tuple[str, bytes]) -> dict[str, Any]:
    """Raises InputError for a request that is not well formed."""
    return ENDPOINTS[request[0]](Entry(request[1]).fields())


def warm_up() -> None:
    from geometry.solver import solve_forms

    solve_forms(question="In square ABCD, AB = 1. Find AC.")


def _file(fields: Fields) -> bytes:
    try:
        return base64.b64decode(fields["image"].rpartition(",")[2], validate=False)
    except (KeyError, AttributeError, binascii.Error, ValueError):
        raise InputError('"image" must be a file in base64, or a data URL') from None


def _leaf(fields: Fields) -> Leaf:
    if not isinstance(number := fields.get("page", 1), int) or number < 1:
        raise InputError('"page" must be a number from 1')
    return next(leaves(_file(fields), number, upright=False))


def _within(leaf: Leaf, box: Any) -> Leaf:
    page = leaf.picture
    height, width = page.rgb.shape[:2]
    match box:
        case [_, _, _, _] if all(isinstance(x, int | float) and 0 <= x <= 1 for x in box):
            left, top, right, bottom = box
            part = page.rgb[
                int(top * height) : math.ceil(bottom * height),
                int(left * width) : math.ceil(right * width),
            ]
            if min(part.shape[:2]) > 4:
                start, inside = (
                    complex(int(left * width), int(top * height)),
                    Box(0j, complex(*part.shape[1::-1])),
                )
                moved = (
                    replace(
                        g,
                        box=Box(g.box.low - start, g.box.high - start),
                        baseline=g.baseline - start.imag,
                    )
                    for g in leaf.glyphs
                )
                return Leaf(
                    Picture(part.copy()), [g for g in moved if not inside.distance(g.box.centre)]
                )
    raise InputError(
        '"box" must be [left, top, right, bottom], as shares of the page, and not empty'
    )


def preview(fields: Fields) -> dict[str, Any]:
    """A browser cannot show a PDF or a HEIC file as a picture."""
    return {"picture": data_url(_leaf(fields).picture.png()), "pages": page_count(_file(fields))}


def sheet(fields: Fields) -> dict[str, Any]:
    key = worksheets.solve_sheet(_file(fields))
    return {"results": [r.as_json() for r in key.results], "html": key.as_html()}


def solve(fields: Fields) -> dict[str, Any]:
    if not isinstance(question := fields.get("question", ""), str):
        raise InputError('"question" must be a string')
    check_size(question)
    add, drop, choices = (strings(fields, name) for name in ("add", "drop", "choices"))
    if len(add) + len(drop) > MAX_CORRECTIONS:
        raise InputError(f"there are over {MAX_CORRECTIONS} corrections, the limit")
    if fields.get("image"):
        leaf = _leaf(fields)
        posed = _posed(
            leaf if fields.get("box") is None else _within(leaf, fields["box"]), question
        )
    elif question.strip():
        posed = Posed(question, (), from_forms(())).with_choices_split()
    else:
        raise InputError('a problem needs "image" or "question"')
    posed = replace(posed, choices=choices or posed.choices, facts=add, drop=drop)
    result, settled = FIT.answer(posed)
    return {
        **result.as_json(),
        "question": posed.text,
        "html": result_html(result, facts=not posed.figure),
        "figure": _figure(posed, settled) if posed.figure else None,
    }


def _posed(leaf: Leaf, question: str) -> Posed:
    """A box round a worksheet's problem holds its number and its words as well as its figure."""
    found = exercises([leaf], numbered=True)
    if len({each.id.partition("(")[0] for each in found}) > 1:
        raise InputError("this holds several problems: drag a box round one, or make an answer key")
    if found and found[0].figure:
        if found[0].fault and not question.strip():
            raise InputError(f"{found[0].fault}; type it instead")
        return pose_page(found[0].figure, question.strip() or found[0].whole)
    if found and found[0].whole and not (question.strip() or found[0].fault):
        return Posed(found[0].whole, (), from_forms(())).with_choices_split()
    return pose_page(leaf.picture, question)


def _figure(posed: Posed, settled: Settled) -> dict[str, Any]:
    """What was read, in the pixels of `picture`."""
    assert posed.figure
    figure, read = posed.figure, settled.read or Parsed.of(posed.figure).transcript
    at, names = read.drawing.points, {words(symbol(name)): name for name in read.drawing.points}

    def parts(text: str, points: list[str]) -> dict[str, Any]:
        segments = list(_segments(text, names))
        return {"points": [name for name in points if name in at], "segments": segments}

    return {
        "picture": data_url(figure.picture.png()),
        "size": figure.picture.rgb.shape[1::-1],
        "points": {name: (z.real, z.imag) for name, z in at.items()},
        "lines": read.drawing.lines,
        "circles": [(term.args[0].name, c.radius) for term, c in read.drawing.circles.items()],
        "labels": [
            (*(x for z in (label.box.low, label.box.high) for x in (z.real, z.imag)),)
            for label in figure.labels
        ],
        "read": [
            {"text": words(fact), "form": infix(fact), "read": fact not in read.added}
            | parts(words(fact), points_in([fact]))
            for fact in read.literals
        ],
        "steps": [parts(step.claim, [*step.points]) for step in settled.result.steps],
    }


def _segments(text: str, names: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """The sides of each segment, angle and polygon that a sentence names."""
    for sign, run in re.findall(r"(∠|∡|arc )?((?:[A-Z][₀-₉]*′*){2,})", text):
        ends = [names.get(name, "") for name in re.findall(r"[A-Z][₀-₉]*′*", run)]
        if all(ends) and sign != "arc ":
            yield from pairwise(ends) if sign or len(ends) == 2 else plane.round_pairs(ends)


ENDPOINTS = {"solve": solve, "preview": preview, "sheet": sheet}
