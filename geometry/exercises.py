"""Turns a worksheet's numbered problems into exercises: one question and one figure each."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from diagram.documents import Leaf
from diagram.picture import Picture
from diagram.typeset import Line
from diagram.worksheet import COLUMN, Item, items
from geometry.question import split_choices
from mwp_core.errors import InputError

MAX_PROBLEMS = 300
MAX_MISSED = 3  # a longer leap in the numbers is the sheet's own
_ASKS = re.compile(
    r"(?i)\b(?:find|solve|calculate|determine|compute|work out|what|how)\b|求|= *[_?.]*$"
)
_PART = re.compile(r"\(?([a-h])\)")
_NOISE = re.compile(
    r"(?i)\b(?-i:Answer)\s*(?::|$)|^[(I]?\d[)lJ]$|[_…]{2,}.*|\.{4,}.*"
    r"|[\[(Il]\d+ (?:marks?|points?|pts)[\])l]|\[\d+\]"
    r"|(?<=[.?]) \(\d\)$|^(?:Part|Section) \w[.:]|Diagram NOT accurately drawn"
)
_RANGE = re.compile(
    r"(?i)\b(?:for|in) (?:problems|questions|exercises|numbers) (\d+) ?(?:[-–—]|to|and) ?(\d+),?"
)


@dataclass(frozen=True)
class Exercise:
    """One thing to answer, such as 3(b). `whole` is its problem's text, with all the parts.

    `fault` says why it cannot be solved as it was read.
    """

    id: str
    question: str
    whole: str
    figure: Picture | None
    fault: str = ""


@dataclass
class _Problem:
    """`heading` is the instruction that starts with it. An empty one only ends the last."""

    item: Item
    lines: list[Line] = field(default_factory=list)
    heading: list[Line] | None = None


def exercises(pages: Iterable[Leaf], numbered: bool = False) -> list[Exercise]:
    """A problem that asks nothing takes the last instruction before it, such as "Find x.".

    Where there are no numbers at all, each page is one problem, unless they must be `numbered`.
    """
    problems, heads = list[_Problem](), list[Item]()
    for leaf in pages:
        head, *rest = items(leaf)
        heads.append(head)
        if problems:
            _carry_over(problems[-1], head)
        problems += _with_headings(head, rest)
        if len(problems) > MAX_PROBLEMS:
            raise InputError(f"there are over {MAX_PROBLEMS} problems, the limit")
    for number, head in enumerate(heads if not problems and not numbered else (), 1):
        head.number, lines = str(number), [line for each in head.paragraphs for line in each]
        problems += [_Problem(head, lines)] * bool(lines)
    found, heading, last = list[Exercise](), list[Line](), None
    for problem in problems:
        heading = heading if problem.heading is None else problem.heading
        item, number, text = problem.item, int(problem.item.number), _text(problem.lines)
        if (text or number == last) and not (
            item.figure or _asks(problem.lines) or re.search(r"\d", text)
        ):
            continue  # a numbered rule, such as "Use black ink."
        missed = range(last + 1, number) if last and number - last <= MAX_MISSED + 1 else range(0)
        found += [Exercise(str(n), "", "", None, "its number was not found") for n in missed]
        lines, last = problem.lines, number
        if not _asks(lines):
            text, lines = f"{text} {_meant_for(number, _text(heading))}".strip(), lines + heading
        found += _parts(item, re.sub(r"= *$", "= ?", text), lines)
    return found


def _asks(lines: Iterable[Line]) -> bool:
    return any(_ASKS.search(line.text) for line in lines)


def _text(lines: Iterable[Line]) -> str:
    return " ".join(" ".join(_NOISE.sub("", line.text) for line in lines).split())


def _is_title(paragraph: Sequence[Line]) -> bool:
    """A few words that state nothing."""
    text = _text(paragraph)
    return not (_asks(paragraph) or re.search(r"[\d=.?。]|[A-Z]{2}|\)", text))


def _carry_over(last: _Problem, head: Item) -> None:
    """The top of a page may hold the last problem's figure, or its further parts."""
    last.item.figure = last.item.figure or head.figure
    parts = [each for each in head.paragraphs if _PART.match(each[0].text)]
    last.lines += [line for paragraph in parts for line in paragraph]
    head.paragraphs = [each for each in head.paragraphs if each not in parts]


def _with_headings(head: Item, numbered: Sequence[Item]) -> list[_Problem]:
    """A later paragraph is a heading if it asks something, and the problem under it does not."""
    problems = [
        _Problem(item, [*item.paragraphs[0]] if item.paragraphs else []) for item in numbered
    ]
    for owner in (None, *problems):
        paragraphs = owner.item.paragraphs[1:] if owner else head.paragraphs
        for paragraph in paragraphs:
            under = _next_under(paragraph[0], problems)
            starts = [n for n, line in enumerate(paragraph) if _ASKS.search(line.text)]
            own = _PART.match(paragraph[0].text) or (owner and not _is_last(paragraph, owner.item))
            if under and starts and not own and not (owner and _asks(under.lines)):
                under.heading = paragraph[starts[0] :]
            elif owner and not _is_title(paragraph):
                owner.lines += paragraph
            elif owner and under and under.heading is None and _text(paragraph) and not own:
                under.heading = []
    return problems


def _is_last(paragraph: Sequence[Line], item: Item) -> bool:
    """It stands at the foot of its problem's cell, just over the next."""
    return item.cell.high.imag - paragraph[-1].box.high.imag < COLUMN * item.letter


def _next_under(line: Line, problems: Sequence[_Problem]) -> _Problem | None:
    """The first problem below it in its own column, or else the first below it."""
    below = [each for each in problems if each.item.cell.low.imag > line.box.low.imag]
    column = (
        p for p in below if abs((p.item.cell.low - line.box.low).real) < COLUMN * p.item.letter
    )
    return next(column, below[0] if below else None)


def _meant_for(number: int, instruction: str) -> str:
    """Of "For problems 1–2, … For problems 3–4, …", the part for this one."""
    general, *rest = _RANGE.split(instruction)
    ranges = zip(rest[::3], rest[1::3], rest[2::3], strict=True)
    return "".join(
        [general, *(text for a, b, text in ranges if int(a) <= number <= int(b))]
    ).strip()


def _parts(item: Item, text: str, lines: Sequence[Line]) -> Iterator[Exercise]:
    unclear = [line.text for line in lines if not line.sure and _text([line])]
    fault = f"the question is not clear at “{unclear[0]}”" if unclear else ""
    stem, *pieces = re.split(rf"(?:^|(?<=[\s.:?])){_PART.pattern}\s*", text)
    letters = "".join(pieces[::2])
    if len(letters) < 2 or not "abcdefgh".startswith(letters) or split_choices(text)[1]:
        yield Exercise(item.number, text, text, item.figure, fault)
        return
    for letter, part in zip(letters, pieces[1::2], strict=True):
        question = f"{stem.strip().removesuffix(':')} {part.strip(' ,;').removesuffix(' and')}"
        yield Exercise(f"{item.number}({letter})", question.strip(), text, item.figure, fault)
