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
    from diagram.parser import Parser
    from diagram.plot import Page
    from geometry.parsed import Parsed

PATIENCE = 20  # seconds: hundreds of conflicting facts can take longer to sort out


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
) -> Result:
    """Answer a question about a picture. Bad input gives the status "error", not an exception.

    With no question, the picture must hold it. `plot` names a picture file in which to show what
    was read, and the figure to scale. `forms` are further logic forms about the picture's lettered
    points. `facts` and `drop` correct what was read.
    """
    from diagram.parser import parse_diagram
    from diagram.picture import open_page
    from diagram.plot import save
    from diagram.screenshot import separate
    from geometry import readings
    from geometry.choosing import choose
    from geometry.parsed import Parsed
    from geometry.question import parse_question, split_choices

    def work() -> Result:
        check_size(question)
        page, text = open_page(Path(image)), question.strip()
        if shot := not text and not forms:
            page, text = separate(page)
            if not text:
                raise InputError("the picture holds no question; give one after it")
        figure = parse_diagram(page, parser)
        pages = [Parsed.of(figure).overlay()] if plot else []
        if plot:  # now, so that it is there to look at even if the question is refused
            save(Path(plot), *pages)
        notes, asked = [f"the question was read as “{text}”"] * shot, from_forms(forms)
        text, listed = split_choices(text)
        try:
            if text:
                asked = asked.joined(parse_question(text, *readings.vocabulary(figure), True))
            chosen = choose(figure, asked, facts, drop)
        except InputError as error:
            raise InputError("; ".join([str(error), *notes])) from None
        notes += chosen.notes
        return _finish(chosen.finding, asked.format, choices or listed, plot, pages, notes)

    return _timed(work)


def solve_forms(
    forms: Sequence[str] = (),
    points: Mapping[str, Sequence[float]] | None = None,
    lines: Sequence[str] = (),
    choices: Sequence[str] = (),
    question: str = "",
    plot: str | PathLike[str] | None = None,
) -> Result:
    """Answer a problem given as logic forms, with the drawing's points and lines if known.

    The goal is a `Find` among the forms, or in `question`, which may be all of the problem.
    """

    def work() -> Result:
        problem, listed = from_forms(forms, points, lines), tuple(choices)
        if question:
            from geometry.question import parse_question, split_choices
            from geometry.question.unnamed import named

            check_size(question)
            text, listed = split_choices(question)
            names = {name for literal in problem.literals for name in literal.symbols}
            lettered = {name for name in (*names, *problem.drawing.points) if name.isupper()}
            text = text if problem.literals else named(text)
            problem = problem.joined(parse_question(text, lettered, names - lettered))
        return _finish(rescue(examine(problem)), problem.format, choices or listed, plot)

    return _timed(work)


def parse(image: str | PathLike[str], parser: "str | Parser" = "pgdp") -> "Parsed":
    """Read a picture with no question. Raises InputError, a ValueError, if that cannot be done."""
    from diagram.parser import parse_diagram
    from geometry.parsed import Parsed

    return Parsed.of(parse_diagram(Path(image), parser))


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
