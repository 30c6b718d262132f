"""One try at a problem, in words or in code, with what can be checked of it."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from mwp_core.errors import InputError
from mwp_core.expression import number
from mwp_core.language import Reply
from mwp_core.parsing import excerpt, parse
from mwp_core.printing import infix
from mwp_core.typography import MAX_LENGTH, plain
from mwp_core.wordproblems.programs import value_of
from mwp_core.wordproblems.prompting import interpreter
from mwp_core.wordproblems.prompting.values import ProgramError, is_number

_NUMBER = r"(?:\d{1,3}(?:,\d{3})+|\d{1,30})(?:\.\d{1,9})?"
_TERM = rf"\(* ?\$?{_NUMBER} ?\)*"
_SUM = re.compile(
    rf"(?:^|[:=,] |(?<=[a-z]{{2}} )(?<!of )(?<!by )(?<!and )(?<!mes )(?<!us ))"
    rf"({_TERM}(?: ?[-+*/×x÷] ?{_TERM}){{1,12}}) ?= ?\$?(-?{_NUMBER})"
    rf"(?![\d%^]|[.,{{]\d|\{{| ?[-+*/×x÷√(] ?[\d($\\]| ?\\(?!text)"
    r"| \d| (?:percent|cents|thousand|million)|[a-zπ])"
)
_SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9}
_AMOUNT = re.compile(
    r"((?<![\w)])-?(?:\(+-?)?(?:\.?\d|[√π])(?:[\d.√π()+*/^]|-(?=[\d(])| [-+*/] | (?=[√π]))*)"
    rf" ?({'|'.join(_SCALES)})?"
)
_DENIAL = re.compile(r"(?i)\b(?:not?|unknown|cannot|undetermined|impossible)\b|n't")
_LIBRARY = re.compile(r"(?m)^\s*(?:import|from) (?:math|sympy|fractions)\b.*|\b(?:math|sympy|sp)\.")


@dataclass(frozen=True)
class Attempt:
    """`steps` are claims with their reasons. `fault` says why it has no `values` to trust."""

    values: tuple[Fraction, ...] = ()
    steps: tuple[tuple[str, str], ...] = ()
    equations: tuple[str, ...] = ()
    fault: str = ""
    text: str = ""


def sums_in(text: str) -> dict[str, bool]:
    """Each plain sum that it states, and whether that is right, or at least rounded.

    >>> sums_in("She has 5 + 3 = 9 pens, so 7 / 2 = 4 boxes.")
    {'5 + 3 = 9': False, '7 / 2 = 4': True}
    """
    found = {}
    for line in re.sub(r"\\times|\\cdot", "×", re.sub(r"\\[()\[\]]|\\(?=\$)", "", text)).split(
        "\n"
    ):
        for left, right in _SUM.findall(line[:MAX_LENGTH].strip()):
            with suppress(InputError, ArithmeticError):
                value = value_of(parse(re.sub("[$,]", "", left).replace("x", "*")))
                stated, step = Fraction(right.replace(",", "")), len(right.partition(".")[2])
                found[f"{left.strip()} = {right}"] = abs(value - stated) < Fraction(1, 10**step)
    return found


def numbers_in(answer: str) -> tuple[Fraction, ...]:
    """The numbers that an answer gives. None, if it is unclear which of its numbers those are.

    >>> numbers_in("12 for the 8 pens"), numbers_in("After 25% off, she pays 12")
    ((Fraction(12, 1),), ())
    """
    try:
        text = re.sub(r"(?<=\d),(?=\d{3}\b)", "", plain(answer.replace("\\%", "%")))
        text = re.sub(r"(?<=[a-z]{2}| m) *\^\(?[23]\)?", "", text)
        parts = [part.rpartition("=")[2].strip() for part in re.split(r",|;|\band\b", text)]
        amounts = [_AMOUNT.findall(part) for part in parts]
        if not all(
            len(each) == 1 and _AMOUNT.match(part)
            for each, part in zip(amounts, parts, strict=True)
        ):
            alone = sum(map(len, amounts)) == 1 and not _DENIAL.search(text)
            amounts = (
                amounts[:1] if _AMOUNT.match(parts[0]) else [a for a in amounts if a and alone]
            )
        return tuple(_amount(*each[0]) for each in amounts)
    except (InputError, ArithmeticError):
        return ()


def _amount(text: str, scale: str) -> Fraction:
    tree = parse(text.rstrip(" +-*/^(."))
    rational = all(node.op not in ("sqrt", "pi", "^") for node in tree.walk())
    return _plain(value_of(tree) if rational else tree.evaluate()) * _SCALES.get(scale, 1)


def in_words(reply: Reply, before: str = "") -> Attempt:
    """`before` is reasoning that led up to the reply."""
    text = f"{before}\n{reply.text}".strip()
    sums, lines = sums_in(text), [line.strip() for line in text.split("\n") if line.strip()]
    steps = tuple(
        (line, "the model, sums checked" if sums_in(line) else "the model") for line in lines
    )
    values, fault = numbers_in(reply.answer or ""), ""
    if wrong := [stated for stated, right in sums.items() if not right]:
        fault = f"the model's reasoning has {wrong[0]}, which is wrong"
    elif not values:
        cause = "gives no number as its answer" if reply.whole else "was cut short by --max-tokens"
        fault = f"the model's reply {cause}: {excerpt(reply.text)}"
    return Attempt(() if fault else values, steps, tuple(sums), fault, text)


def in_code(reply: Reply) -> Attempt:
    """Models import math and sympy out of habit. The interpreter has those names already."""
    code = _LIBRARY.sub("", reply.code)
    try:
        if not reply.whole:
            raise ProgramError("it was cut short by --max-tokens")
        run = interpreter.run(code)
        result = list(run.result.values()) if isinstance(run.result, dict) else run.result
        items = result if isinstance(result, list | tuple) else [result]
        if not items or not all(is_number(x) and not isinstance(x, bool) for x in items):
            raise ProgramError("its result is not a number")
        if any(abs(item) > 1e100 for item in items):
            raise ProgramError("its result is too large")
    except ProgramError as error:
        return Attempt(fault=f"the model's program failed: {error}", text=code)
    steps = []
    for statement, value in run.assigned.items():
        shown = infix(number(_plain(value))) if abs(value) < 1e100 else "…"
        steps.append((statement + f" = {shown}" * (not statement.endswith(f"= {shown}")), "run"))
    return Attempt(tuple(map(_plain, items)), tuple(steps), tuple(run.assigned), text=code)


def _plain(value: float | Fraction) -> Fraction:
    """A float's last digits are noise."""
    long = isinstance(value, float) or math.log10(value.denominator) > 15
    return Fraction(f"{float(value):.12g}") if long else Fraction(value)
