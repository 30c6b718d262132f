"""Reads each text box, and keeps the likely spellings that make sense in some role."""

import math
import re
from collections import defaultdict
from dataclasses import replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from diagram import networks, plane
from diagram.crops import crop_label, crop_slanted
from diagram.figure import Box, Skeleton, Text
from diagram.ink import Ink
from mwp_core.canonical import canonical
from mwp_core.errors import InputError
from mwp_core.expression import call, number
from mwp_core.parsing import parse

BEAM = 8
FAINT_LETTER = 5e-4  # a letter less likely than this is not tried
UNLIKELY = 8.0  # readings that cost this much more than the best are dropped
ROLE_FLOOR = 1e-2  # the detector is never surer than this that a text is not of some role
LOOK_ALIKE = 1.5  # the cost of taking a letter for its twin: x for X, or 0 for O
NO_DEGREE_SIGN = 1.5  # the cost of an angle's measure without one
ONE_DIGIT = 4.0  # and more if it is one digit, which is far likelier to number the angle
DOUBTFUL = 0.25  # a label that costs more than this upright may be written along its line
SLANTED = 0.7  # the cost of that
LEVEL = 14.0  # degrees of slant that the reader bears
SPECK = 1.0  # the cost of taking a small sign for another, or for nothing
SUBSCRIPT = 2.0  # the cost of a name such as A₁, which is rare
SMUDGE = 4.0  # the cost of taking a prime or a subscript for a piece of a line
NONSENSE = 5.0  # the cost of a text that says nothing about the figure
_TWINS = dict(zip("copsuvwxzkyj0l1", "COPSUVWXZKYJOII", strict=True))
_SMALL_TWINS = {big: small for small, big in _TWINS.items() if small.isalpha()} | {"1": "l"}
_UNIT = r"(?:(?<=[^a-z])|(?<=^[a-z]))(mm|cm|km|mi|m|in|ft|yd|units)\.?(²)?$"


def read_texts(ink: Ink, skeleton: Skeleton) -> list[list[Text]]:
    """For each text box, its readings with the likeliest first."""
    readings, texts = [], ink.of_kind("text")
    for symbol in texts:
        others = [other.box for other in texts if other is not symbol]
        roles = dict(zip(networks.ROLES, symbol.roles, strict=True))
        found = _read(crop_label(ink.rgb, symbol.box, others), roles)
        doubtful = min(text.cost for text in found) > DOUBTFUL
        for slant in _slants(symbol.box, skeleton) if doubtful and roles["point"] < 0.5 else ():
            if (crop := crop_slanted(ink.rgb, symbol.box, slant)) is not None:
                found += [replace(text, cost=text.cost + SLANTED) for text in _read(crop, roles)]
        found.sort(key=lambda text: -text.cost)
        ranked = sorted(
            {(t.spelling, t.role): t for t in found}.values(), key=lambda text: text.cost
        )
        readings.append([text for text in ranked if text.cost < ranked[0].cost + UNLIKELY])
    return readings


def _read(crop: NDArray[np.uint8], roles: dict[str, float]) -> list[Text]:
    scores = networks.run("reader", networks.stack_lines([networks.reader_input(crop)]))[0]
    chances = np.exp(scores - scores.max(axis=1, keepdims=True))
    found = []
    for spelling, chance in _spellings(chances / chances.sum(axis=1, keepdims=True)):
        for text in interpretations(spelling):
            prior = 1 if text.role in ("other", "area") else roles[text.role] + ROLE_FLOOR
            found.append(replace(text, cost=text.cost - math.log(chance * prior)))
    return found


def _slants(box: Box, skeleton: Skeleton) -> list[float]:
    """The directions in which a label may run along the line beside it."""
    ends = [(skeleton.points[row[0]], skeleton.points[row[-1]]) for row in skeleton.lines]
    near = [(a, b) for a, b in ends if plane.distance_to_segment(box.centre, a, b) < abs(box.size)]
    if not near:
        return []
    a, b = min(near, key=lambda line: plane.distance_to_segment(box.centre, *line))
    slant = (plane.heading(b - a) + 90) % 180 - 90
    return [slant] * (abs(slant) > LEVEL) + [slant - math.copysign(180, slant)] * (abs(slant) > 80)


def _spellings(chances: NDArray[np.float32]) -> list[tuple[str, float]]:
    """CTC beam search. A path is its text so far and the last letter that it emitted."""
    paths = {("", 0): 1.0}
    for step in chances:
        letters = [(int(i), float(step[i])) for i in np.flatnonzero(step > FAINT_LETTER)]
        longer: dict[tuple[str, int], float] = defaultdict(float)
        for (text, last), chance in paths.items():
            for letter, factor in letters:
                added = networks.ALPHABET[letter] if letter not in (0, last) else ""
                longer[text + added, letter] += chance * factor
        paths = dict(sorted(longer.items(), key=lambda item: -item[1])[: 2 * BEAM])
    totals: dict[str, float] = defaultdict(float)
    for (text, _), chance in paths.items():
        totals[text] += chance + 1e-300
    return sorted(totals.items(), key=lambda item: -item[1])[:BEAM]


@lru_cache(maxsize=4096)
def interpretations(spelling: str) -> tuple[Text, ...]:
    """What a spelling can be: a name, a measure, or nothing to the purpose."""
    found = [Text(spelling, "other", NONSENSE)]
    # A speck can pass for a leading point, and a degree sign for an exponent.
    if (tidied := re.sub("[²³]$", "°", spelling.lstrip(".,'"))) != spelling:
        cost = SMUDGE if re.fullmatch(r"\.\d+", spelling) else SPECK  # as in .5
        found += [replace(text, cost=text.cost + cost) for text in interpretations(tidied)[1:]]
    if re.fullmatch(r"\d{1,2}\.", spelling):  # the exercise's number
        return (Text("", "other", 0),)
    head, rest = spelling[:1], spelling[1:]
    if re.fullmatch(r"[A-Z]['1-9]?", spelling):
        found.append(Text(spelling, "point", SUBSCRIPT * rest.isdigit()))
        found += [Text(head, "point", SMUDGE)] * bool(rest)
    elif head in _TWINS and rest in ("", "'"):
        found.append(Text(_TWINS[head] + rest, "point", LOOK_ALIKE))
    if re.fullmatch(r"[1-9]\d?", spelling):
        found.append(Text(spelling, "angle", 0))
    elif spelling in ("l", "I"):
        found.append(Text("1", "angle", LOOK_ALIKE))
    small = re.sub("[A-Z]", lambda big: _SMALL_TWINS.get(big[0], big[0]), spelling)
    cost = LOOK_ALIKE * (small != spelling)
    if re.fullmatch("[a-z]", name := _SMALL_TWINS.get(spelling, spelling)):
        found.append(Text(name, "line", LOOK_ALIKE * (name != spelling)))
    subject, _, amount = spelling.rpartition("=")
    subject = {"area": "A", "perimeter": "P"}.get(subject.lower(), subject)
    if subject and not re.fullmatch("[A-Z]{2}|.", subject):
        return tuple(found)
    if re.fullmatch("[AP]|[A-Z]{2}", subject) or re.search(r"(m|in\.?|ft|yd)²$", spelling):
        found += _measures(amount, "area", 0, subject or "A")
    elif re.fullmatch("[a-z]?", small[: len(subject)]):
        amount, subject = small[len(spelling) - len(amount) :], small[: len(subject)]
        marked = "°" in amount or bool(re.fullmatch(r"\d*[θαβγφ]|\([^()]*\)?", amount))
        radians = bool(re.fullmatch(r"\d*π/\d+|\[\d*π\|\d+\]", amount))
        bare = NO_DEGREE_SIGN * (not marked and not radians) + ONE_DIGIT * bool(
            re.fullmatch(r"\d", amount)
        )
        found += _measures(amount, "degree", cost + bare, subject or None)
        found += [] if marked else _measures(amount, "length", cost, subject or None)
    return tuple(found)


def in_latex(spelling: str) -> str:
    spelling = re.sub(r"√(\d++)(?![^√]*\})", r"√\1}", spelling)  # a root with no bar
    return re.sub(r"\[([^|]*)\|([^\]]*)\]", r"\\frac{\1}{\2}", spelling.replace("√", "√{"))


def _in_one_unit(spelling: str, role: str) -> str:
    """Feet and inches, degrees and minutes, and numbers as they are printed."""
    spelling = re.sub(r"^\.(?=\d)", "0.", re.sub(r"(?<=\d),(?=\d{3}(?!\d))", "", spelling))
    if role == "degree":
        found = re.fullmatch(r"(\d+)°([0-5]?\d)'", spelling)
        return f"{60 * int(found[1]) + int(found[2])}/60°" if found else spelling
    if found := re.fullmatch(r"(\d+)(?:'|ft\.?)(\d+)(?:''|in\.?)", spelling):
        return f"{12 * int(found[1]) + int(found[2])}/12ft"
    return re.sub(r"(?<=\d)'$", "ft", re.sub(r"(?<=\d)''$", "in", spelling))


def _measures(spelling: str, role: str, cost: float, subject: str | None) -> list[Text]:
    given, spelling = spelling, _in_one_unit(spelling, role)
    unit = re.search(_UNIT, spelling)
    if unit and (role == "degree" or (unit[1] == "m" and re.search("[-+]m$", spelling))):
        unit = None
    plain = spelling[: unit.start()] if unit else spelling.replace("°|", "|").removesuffix("°")
    if plain.count("(") + plain.count(")") == 1:  # a line or the box's edge hid its fellow
        plain = plain.removeprefix("(").removesuffix(")")
    plain = in_latex(plain)
    wordy = re.search(
        r"[a-z]{2}|[A-Z°]|[a-z]\d|['.,]$|,|(?<![\d.])0\d", plain.replace("\\frac", "")
    )
    try:
        amount = None if wordy else parse(plain.replace("?", "ξ"))
        if amount is not None and role == "degree" and "π" in given and "°" not in given:
            amount = canonical(call("/", call("*", number(180), amount), parse("π")))
        if amount is None or (amount.is_constant and amount.evaluate() <= 0):
            return []
    except InputError:
        return []
    shown = re.sub(r"\[([^|]*)\|([^\]]*)\]", r"(\1/\2)", given).replace("}", "")
    shown = f"{subject}={shown}" if subject else shown
    name = unit[1] if unit and unit[1] != "units" else None
    return [Text(shown, role, cost, amount, name, subject)]
