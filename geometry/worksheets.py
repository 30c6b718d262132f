"""Solves every numbered problem of a worksheet, part by part, and writes the answer key."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

from diagram.documents import leaves
from diagram.parser import Parser, parse_diagram
from geometry import rendering
from geometry.exercises import Exercise, exercises
from geometry.methods import FIT, Method
from geometry.posing import Posed
from geometry.problem import Problem
from geometry.result import Result
from mwp_core.errors import InputError
from mwp_core.typography import check_size

NONE_FOUND = "no problem was found: each must start with its number, as in “1.”"


@dataclass(frozen=True)
class Key:
    """Each exercise with its result. `as_html` gives a page to print."""

    entries: Sequence[tuple[Exercise, Result]]

    @property
    def results(self) -> list[Result]:
        return [result for _, result in self.entries]

    def as_html(self) -> str:
        sections = (
            rendering.section(
                e.id, e.figure.png() if e.figure else None, e.question, rendering.result_html(r)
            )
            for e, r in self.entries
        )
        return rendering.document("Answer key", sections)

    def _repr_html_(self) -> str:
        return "".join(f"<h3>{e.id}</h3>{rendering.result_html(r)}" for e, r in self.entries)


def solve_sheet(
    source: str | PathLike[str] | bytes, parser: str | Parser = "pgdp", method: Method = FIT
) -> Key:
    """A PDF, or a picture of a page. Raises InputError if it has no problem that can be found."""
    return answer(
        exercises(leaves(source if isinstance(source, bytes) else Path(source))), parser, method
    )


def answer(found: Sequence[Exercise], parser: str | Parser = "pgdp", method: Method = FIT) -> Key:
    if not found:
        raise InputError(NONE_FOUND)
    return Key([(each, replace(_solved(each, parser, method), id=each.id)) for each in found])


def _solved(exercise: Exercise, parser: str | Parser, method: Method) -> Result:
    start = time.perf_counter()
    try:
        if exercise.fault:
            raise InputError(exercise.fault)
        if not exercise.question:
            raise InputError("it has no question, and no instruction stands above it")
        check_size(exercise.question)
        figure = parse_diagram(exercise.figure, parser) if exercise.figure else None
        result = method.answer(
            Posed(exercise.question, (), Problem(()), figure).with_choices_split()
        )[0]
    except InputError as error:
        result = Result("error", message=str(error))
    return replace(result, seconds=round(time.perf_counter() - start, 5))
