"""The Python functions behind `geo solve` and `geo parse`."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from geometry.literals import from_forms
from geometry.methods import FIT, Method
from geometry.posing import Posed
from geometry.result import Result
from mwp_core.errors import InputError
from mwp_core.typography import check_size

if TYPE_CHECKING:
    from diagram.parser import Parser
    from diagram.picture import Picture
    from geometry.parsed import Parsed


def solve(
    image: str | PathLike[str],
    question: str = "",
    choices: Sequence[str] = (),
    plot: str | PathLike[str] | None = None,
    forms: Sequence[str] = (),
    *,
    facts: Sequence[str] = (),
    drop: Sequence[str] = (),
    parser: "str | Parser" = "pgdp",
    method: Method = FIT,
) -> Result:
    """Answer a question about a picture. Bad input gives the status "error", not an exception.

    With no question, the picture must hold it. `plot` names a picture file in which to show what
    was read, and the figure to scale. `forms` are further logic forms about the picture's lettered
    points. `facts` and `drop` correct what was read.
    """
    from diagram.picture import open_page

    def pose() -> Posed:
        check_size(question)
        posed = pose_page(open_page(Path(image)), question, forms, parser)
        return replace(posed, choices=choices or posed.choices, facts=facts, drop=drop)

    return _answered(pose, method, plot)


def pose_page(
    page: "Picture", question: str, forms: Sequence[str] = (), parser: "str | Parser" = "pgdp"
) -> Posed:
    """Reads the figure, and the question too if there is none."""
    from diagram.parser import parse_diagram
    from diagram.screenshot import separate

    text = question.strip()
    if shot := not text and not forms:
        page, text = separate(page)
        if not text:
            raise InputError("the picture holds no question; type one as well")
    figure, notes = parse_diagram(page, parser), [f"the question was read as “{text}”"] * shot
    return Posed(text, (), from_forms(forms), figure, notes=notes).with_choices_split()


def solve_forms(
    forms: Sequence[str] = (),
    points: Mapping[str, Sequence[float]] | None = None,
    lines: Sequence[str] = (),
    choices: Sequence[str] = (),
    question: str = "",
    plot: str | PathLike[str] | None = None,
    *,
    method: Method = FIT,
) -> Result:
    """Answer a problem given as logic forms, with the drawing's points and lines if known.

    The goal is a `Find` among the forms, or in `question`, which may be all of the problem.
    """

    def pose() -> Posed:
        check_size(question)
        return Posed(question, choices, from_forms(forms, points, lines)).with_choices_split()

    return _answered(pose, method, plot)


def parse(image: str | PathLike[str], parser: "str | Parser" = "pgdp") -> "Parsed":
    """Read a picture with no question. Raises InputError, a ValueError, if that cannot be done."""
    from diagram.parser import parse_diagram
    from geometry.parsed import Parsed

    return Parsed.of(parse_diagram(Path(image), parser))


def _answered(
    pose: Callable[[], Posed], method: Method, plot: str | PathLike[str] | None
) -> Result:
    start = time.perf_counter()
    try:
        method.check()
        result, settled = method.answer(posed := pose())
        if plot:
            posed.plot(Path(plot), settled)
    except InputError as error:
        result = Result("error", message=str(error))
    return replace(result, seconds=round(time.perf_counter() - start, 5))
