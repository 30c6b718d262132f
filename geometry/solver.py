"""The Python functions behind `geo solve` and `geo parse`."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from geometry.explaining import explain
from geometry.literals import from_forms
from geometry.problem import Format
from geometry.reasoning import Finding, examine, rescue
from geometry.reporting import report
from geometry.result import Result
from mwp_core import deadline
from mwp_core.errors import InputError
from mwp_core.typography import check_size

if TYPE_CHECKING:
    from diagram.plot import Page
    from geometry.parsed import Parsed

PATIENCE = 20  # seconds: hundreds of conflicting facts can take longer to sort out


def solve(
    image: str | PathLike[str],
    question: str,
    choices: Sequence[str] = (),
    plot: str | PathLike[str] | None = None,
    forms: Sequence[str] = (),
) -> Result:
    """Answer a question about a picture. Bad input gives the status "error", not an exception.

    `plot` names a picture file in which to show what was read, and the figure to scale. `forms`
    are further logic forms about the picture's lettered points.
    """
    from diagram.parser import parse_diagram
    from diagram.plot import save
    from geometry import readings
    from geometry.choosing import choose
    from geometry.parsed import Parsed
    from geometry.question import parse_question
    from geometry.question.choices import split_choices

    def work() -> Result:
        check_size(question)
        text, listed = split_choices(question)
        figure = parse_diagram(Path(image))
        pages = [Parsed.of(figure).overlay()] if plot else []
        if plot:  # now, so that it is there to look at even if the question is refused
            save(Path(plot), *pages)
        asked = from_forms(forms)
        if question or not forms:
            asked = asked.joined(parse_question(text, *readings.vocabulary(figure), True))
        chosen = choose(figure, asked)
        return _finish(chosen.finding, asked.format, choices or listed, plot, pages, chosen.notes)

    return _timed(work)


def solve_forms(
    forms: Sequence[str],
    points: Mapping[str, Sequence[float]] | None = None,
    lines: Sequence[str] = (),
    choices: Sequence[str] = (),
    question: str = "",
    plot: str | PathLike[str] | None = None,
) -> Result:
    """Answer a problem given as logic forms, with the drawing's points and lines if known.

    The goal is a `Find` among the forms, or in `question`.
    """

    def work() -> Result:
        problem = from_forms(forms, points, lines)
        if question:
            from geometry.question import parse_question

            names = {name for literal in problem.literals for name in literal.symbols}
            lettered = {name for name in (*names, *problem.drawing.points) if name.isupper()}
            problem = problem.joined(parse_question(question, lettered, names - lettered))
        return _finish(rescue(examine(problem)), problem.format, choices, plot)

    return _timed(work)


def parse(image: str | PathLike[str]) -> "Parsed":
    """Read a picture with no question. Raises InputError, a ValueError, if that cannot be done."""
    from diagram.parser import parse_diagram
    from geometry.parsed import Parsed

    return Parsed.of(parse_diagram(Path(image)))


def _finish(
    finding: Finding,
    wanted: Format,
    choices: Sequence[str],
    plot: str | PathLike[str] | None,
    pages: Sequence["Page"] = (),
    notes: Sequence[str] = (),
) -> Result:
    derived = explain(finding)
    result = report(finding, derived, wanted, choices, notes)
    if plot:
        from diagram.plot import save
        from geometry.plotting import of_finding

        save(Path(plot), *pages, of_finding(finding, derived.auxiliary if derived else (), result))
    return result


def _timed(work: Callable[[], Result]) -> Result:
    start = time.perf_counter()
    try:
        with deadline.within(PATIENCE):
            result = work()
    except TimeoutError:
        result = Result("error", message=f"the facts were not settled in {PATIENCE} seconds")
    except InputError as error:
        result = Result("error", message=str(error))
    return replace(result, seconds=round(time.perf_counter() - start, 5))
