"""A goal's value as an answer: its unit, its exact form, its rounding and its choice."""

import math
import re
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal, localcontext
from fractions import Fraction
from string import ascii_uppercase

from geometry.grounding import Grounded
from geometry.problem import Format
from geometry.result import Answer
from geometry.vocabulary import METRES, UNITS
from geometry.wording import is_angular, words
from mwp_core.canonical import canonical
from mwp_core.errors import InputError
from mwp_core.exact import Number, tree
from mwp_core.expression import PI, Expr, number
from mwp_core.parsing import parse
from mwp_core.printing import infix

LONG = 24  # characters: a longer exact form is left out of the text
CHOICE_SLACK = 0.02  # relative: books work out their choices from rounded steps
_UNIT_AFTER = re.compile(r"(?<=[\d)π}\s])(?:sq\w* )?(m|[a-z]{2,})(?<!pi)\.?(?:\^?2|²)?\s*$")
_CHINESE_UNITS = {
    "平方": "",
    "厘米": "cm",
    "千米": "km",
    "毫米": "mm",
    "分米": "dm",
    "米": "m",
    "度": "",
}
_PURE = ("RatioOf", "ScaleFactorOf", "SinOf", "CosOf", "TanOf", "CotOf", "sin", "cos", "tan")


def answer(goal: Expr, found: Number | float, grounded: Grounded, wanted: Format) -> Answer:
    """A float is the fit's value alone, which is never shown as exact."""
    meaning, unit = _meaning(goal, grounded)
    power, factor = _power(meaning), Fraction(1)
    if power and unit and wanted.unit:
        factor, unit = (METRES[unit] / METRES[wanted.unit]) ** power, wanted.unit
    unit = "°" if is_angular(goal) else unit and {1: unit, 2: unit + "²"}.get(power)
    suffix = "" if not unit else unit if unit == "°" else f" {unit}"
    form = None if isinstance(found, float) else tree(found * factor)
    if form and wanted.pi:
        form = canonical(form.rewrite(lambda node: number(wanted.pi or 0) if node == PI else node))
    exact = infix(form, "unicode") if form else None
    text = words(goal).removeprefix("the ")
    stated = f" = ({exact}){suffix}" if exact and " " in exact and suffix else f" = {exact}{suffix}"
    if form and not form.is_constant:
        return Answer(words(goal), None, None, exact, unit, text + stated)
    value = form.evaluate() if form else float(found) * factor
    places = wanted.angle_places if is_angular(meaning) else wanted.places
    if wanted.significant and value:
        places = wanted.significant - 1 - math.floor(math.log10(abs(value)))
    rounded = value if places is None else _round(value, places)
    decimal = _decimal(value) if places is None else f"{rounded:.{max(places, 0)}f}"
    shown = exact if exact and (wanted.exact or len(exact) <= LONG or exact == decimal) else None
    text += stated if shown else ""
    if not shown or form is None or form.value is None or "/" in shown or rounded != value:
        text += f" ≈ {decimal}{suffix}"
    return Answer(words(goal), rounded, value, exact, unit, text)


def round_off(value: float, error: float) -> float:
    """Without the last digits, which are the fit's noise. `error` is relative."""
    digits = int(-math.log10(max(error, 1e-11)))
    return 0.0 if abs(value) < 1e-12 else float(f"{value:.{digits}g}")


def _meaning(goal: Expr, grounded: Grounded) -> tuple[Expr, str | None]:
    """What a goal measures, and in what unit: x is a length if it is all of a side's label."""
    for fact in grounded.facts if goal.op == "symbol" else ():
        if fact.op == "Equals" and fact.args[1] == goal:
            return fact.args[0], grounded.unit
        if fact.op == "Equals" and fact.args[1].op == "InUnit" and fact.args[1].args[0] == goal:
            return fact.args[0], fact.args[1].args[1].name.removeprefix("unit_")
    return goal, grounded.unit


def _power(term: Expr) -> int:
    """Of length, in a quantity's dimension."""
    if term.op in ("*", "Mul"):
        return sum(map(_power, term.args))
    if term.op in ("/", "Div"):
        return _power(term.args[0]) - sum(map(_power, term.args[1:]))
    if term.op in ("+", "-", "Add", "Sub", "SumOf", "HalfOf", "AverageOf", "MeasureOf"):
        return max(map(_power, term.args))
    if is_angular(term) or term.op in _PURE or term.op in ("SquareOf", "SqrtOf"):
        return 0
    return 2 if term.op == "AreaOf" else int(term.op == "Line" or term.op.endswith("Of"))


def _round(value: float, places: int) -> float:
    with localcontext(prec=400):
        return float(Decimal(f"{value:.13g}").quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP))


def _decimal(value: float) -> str:
    return f"{value:.2f}" if 10 <= abs(value) < 1e12 else f"{value:#.4g}"


def pick_choice(
    values: Sequence[float], choices: Sequence[str], unit: str | None = None
) -> str | None:
    """The one choice that matches one of `values`. Nothing is guessed.

    >>> pick_choice([10.392], ["6", "6√2", "$6\\\\sqrt{3}$ cm", "12"])
    'C'
    """
    matched = set()
    for value in values:
        misses = []
        for letter, text in zip(ascii_uppercase, choices, strict=False):
            size = _size_of(text, unit)
            printed = re.fullmatch(r"\s*-?\d*\.(\d+)\s*", text)
            if size is not None and (
                abs(size - value) <= CHOICE_SLACK * abs(size) + 1e-9
                or (printed and _round(value, len(printed[1])) == size)
            ):
                misses.append((abs(size - value), letter))
        matched |= {min(misses)[1]} if misses else set()
    return matched.pop() if len(matched) == 1 else None


def _size_of(choice: str, unit: str | None) -> float | None:
    """In the answer's unit. None for a choice that is no number, such as "cannot be told"."""
    for chinese, latin in _CHINESE_UNITS.items():
        choice = choice.replace(chinese, latin)
    choice = re.sub(r"\^\{?2\}?\^", "²", choice)
    text = re.sub(r"^\s*(?:\(?[A-Ea-e][).]\s|[a-z]\s*=)|\$|,(?=\d{3}\b)", "", choice)
    factor: float | Fraction = 1.0
    own = _UNIT_AFTER.search(text)
    if own and unit and unit.rstrip("²") in METRES:
        word = own[1].replace("metre", "meter")
        name = word if word in METRES else UNITS.get(word) or UNITS.get(word.removesuffix("s"))
        factor = (METRES[name] / METRES[unit.rstrip("²")]) ** (1 + ("²" in unit)) if name else 1
    top, _, bottom = _UNIT_AFTER.sub("", text).partition(":")
    try:
        return parse(f"({top})/({bottom or 1})").evaluate() * factor
    except InputError:
        return None
