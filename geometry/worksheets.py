"""Solves every numbered problem of a worksheet, part by part, and writes the answer key."""

import re
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

from diagram.documents import Leaf, leaves
from diagram.parser import Parser, parse_diagram
from diagram.picture import Picture
from diagram.worksheet import Item, Line, items
from geometry import rendering
from geometry.methods import FIT, Method
from geometry.posing import Posed
from geometry.problem import Problem
from geometry.question import split_choices
from geometry.result import Result
from mwp_core.errors import InputError
from mwp_core.typography import check_size

MAX_PROBLEMS = 300
NONE_FOUND = "no problem was found: each must start with its number, as in “1.”"
_ASKS = re.compile(r"(?i)\b(?:find|solve|calculate|determine|compute|work out|what|how)\b|求")
_BLANK = re.compile(r"(?i)(?:\bAnswer\s*:?)?\s*_{2,}.*|[\[(]\d+ (?:marks?|points?|pts)[\])]")


@dataclass(frozen=True)
class Exercise:
    """One thing to answer, such as 3(b). `doubt` is a line of it that could not be read.

    `whole` is the text of its problem, with all the parts.
    """

    id: str
    question: str
    whole: str
    figure: Picture | None
    doubt: str = ""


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
        if exercise.doubt:
            raise InputError(f"the question is not clear at “{exercise.doubt}”")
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


def exercises(pages: Iterable[Leaf], numbered: bool = False) -> list[Exercise]:
    """A problem that asks nothing takes the last instruction above it, such as "Find x.".

    Where there are no numbers at all, each page is one problem, unless they must be `numbered`.
    """
    problems: list[Item] = []
    heads: list[Item] = []
    for leaf in pages:
        head, *rest = items(leaf)
        if problems and _goes_on(problems[-1], head):
            problems[-1].lines += head.lines
            problems[-1].figure = problems[-1].figure or head.figure
        else:
            heads.append(head)
            problems.append(head)
        problems += rest
        if len(problems) > MAX_PROBLEMS:
            raise InputError(f"there are over {MAX_PROBLEMS} problems, the limit")
    if len(problems) == len(heads) and not numbered:
        for number, item in enumerate((head for head in heads if head.lines), 1):
            item.number = str(number)
    found, instruction = list[Exercise](), list[Line]()
    for item, following in zip(problems, [*problems[1:], None], strict=True):
        lines = [line for line in item.lines if line.text]
        passed = _instruction(item, lines, following)
        lines = [line for line in lines if line not in passed]
        if item.number:
            found += _parts(item, lines if _asks(lines) else lines + instruction)
        instruction = passed or instruction
    return found


def _asks(lines: Iterable[Line]) -> bool:
    return any(_ASKS.search(line.text) for line in lines)


def _goes_on(last: Item, head: Item) -> bool:
    """Whether the top of a page belongs to the last problem of the page before."""
    part = head.lines and re.match(r"\(?[b-h]\)", head.lines[0].text)
    return bool(last.number and (part or (head.figure and not last.figure)))


def _instruction(item: Item, lines: Sequence[Line], following: Item | None) -> list[Line]:
    """The last lines before a problem that asks nothing itself, from where they ask something."""
    if item.number and (not following or _asks(following.lines)):
        return []
    starts = [n for n, line in enumerate(lines) if _ASKS.search(line.text)]
    if not starts or (item.number and _in_first_row(item, lines[starts[-1]])):
        return []
    return list(lines[starts[-1] :] if item.number else lines[starts[-1] : starts[-1] + 2])


def _in_first_row(item: Item, line: Line) -> bool:
    return line.box.low.imag < item.lines[0].box.high.imag + 2 * line.box.size.imag


def _parts(item: Item, lines: Sequence[Line]) -> Iterator[Exercise]:
    text = " ".join(filter(None, (_BLANK.sub("", line.text).strip() for line in lines)))
    doubt = next((line.text for line in lines if not line.sure), "")
    stem, *pieces = re.split(r"(?:^|(?<=[\s.:?]))\(?([a-h])\)\s*", text)
    letters = "".join(pieces[::2])
    if len(letters) < 2 or not "abcdefgh".startswith(letters) or split_choices(text)[1]:
        yield Exercise(item.number, text, text, item.figure, doubt)
        return
    for letter, part in zip(letters, pieces[1::2], strict=True):
        question = f"{stem.strip().removesuffix(':')} {part.strip(' ,;').removesuffix(' and')}"
        yield Exercise(f"{item.number}({letter})", question.strip(), text, item.figure, doubt)
