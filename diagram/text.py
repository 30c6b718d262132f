"""Reads each text box, and keeps the likely spellings that make sense in some role."""

import math
import re
from collections import defaultdict
from dataclasses import replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from diagram import networks
from diagram.crops import crop_label
from diagram.figure import Text
from diagram.ink import Ink
from mwp_core.errors import InputError
from mwp_core.parsing import parse

BEAM = 8
FAINT_LETTER = 5e-4  # a letter less likely than this is not tried
UNLIKELY = 8.0  # readings that cost this much more than the best are dropped
ROLE_FLOOR = 1e-2  # the detector is never surer than this that a text is not of some role
LOOK_ALIKE = 1.5  # the cost of taking a letter for its twin: x for X, or 0 for O
NO_DEGREE_SIGN = 1.5  # the cost of an angle's measure without one
ONE_DIGIT = 4.0  # and more if it is one digit, which is far likelier to number the angle
SPECK = 1.0  # the cost of taking a small sign for another, or for nothing
SUBSCRIPT = 2.0  # the cost of a name such as A₁, which is rare
SMUDGE = 4.0  # the cost of taking a prime or a subscript for a piece of a line
NONSENSE = 5.0  # the cost of a text that says nothing about the figure
_TWINS = dict(zip("copsuvwxzkyj0l1", "COPSUVWXZKYJOII", strict=True))
_SMALL_TWINS = {big: small for small, big in _TWINS.items() if small.isalpha()} | {"1": "l"}
_UNIT = r"(?:(?<=[^a-z])|(?<=^[a-z]))(mm|cm|km|mi|m|in|ft|yd|units)\.?(²)?$"


def read_texts(ink: Ink) -> list[list[Text]]:
    """For each text box, its readings with the likeliest first."""
    readings, texts = [], ink.of_kind("text")
    for symbol in texts:
        others = [other.box for other in texts if other is not symbol]
        line = networks.reader_input(crop_label(ink.rgb, symbol.box, others))
        scores = networks.run("reader", networks.stack_lines([line]))[0]
        chances = np.exp(scores - scores.max(axis=1, keepdims=True))
        roles = dict(zip(networks.ROLES, symbol.roles, strict=True))
        best: dict[tuple[str, str], Text] = {}
        for spelling, chance in _spellings(chances / chances.sum(axis=1, keepdims=True)):
            for text in interpretations(spelling):
                prior = 1 if text.role in ("other", "area") else roles[text.role] + ROLE_FLOOR
                cost = text.cost - math.log(chance * prior)
                known = best.get((text.spelling, text.role))
                if known is None or cost < known.cost:
                    best[text.spelling, text.role] = replace(text, cost=cost)
        ranked = sorted(best.values(), key=lambda text: text.cost)
        readings.append([text for text in ranked if text.cost < ranked[0].cost + UNLIKELY])
    return readings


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
        found += [replace(text, cost=text.cost + SPECK) for text in interpretations(tidied)[1:]]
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
    if re.fullmatch("[AP]|[A-Z]{2}", subject) or re.search(r"(m|in\.?|ft|yd)²$", spelling):
        found += _measures(amount, "area", 0, subject or "A")
    elif re.fullmatch("[a-z]?", small[: len(subject)]):
        amount, subject = small[len(spelling) - len(amount) :], small[: len(subject)]
        marked = "°" in amount or bool(re.fullmatch(r"[θαβ]|\([^()]*\)?", amount))
        bare = NO_DEGREE_SIGN * (not marked) + ONE_DIGIT * bool(re.fullmatch(r"\d", amount))
        found += _measures(amount, "degree", cost + bare, subject or None)
        found += [] if marked else _measures(amount, "length", cost, subject or None)
    return tuple(found)


def _measures(spelling: str, role: str, cost: float, subject: str | None) -> list[Text]:
    unit = re.search(_UNIT, spelling)
    if unit and (role == "degree" or (unit[1] == "m" and re.search("[-+]m$", spelling))):
        unit = None
    plain = spelling[: unit.start()] if unit else spelling.replace("°|", "|").removesuffix("°")
    if plain.count("(") + plain.count(")") == 1:  # a line or the box's edge hid its fellow
        plain = plain.removeprefix("(").removesuffix(")")
    plain = re.sub(r"\[([^|]*)\|([^\]]*)\]", r"\\frac{\1}{\2}", plain.replace("√", "√{"))
    wordy = re.search(r"[a-z]{2}|[A-Z°]|[a-z]\d|^\.|(?<![\d.])0\d", plain.replace("\\frac", ""))
    try:
        amount = None if wordy else parse(plain.replace("?", "ξ"))
        if amount is None or (amount.is_constant and amount.evaluate() <= 0):
            return []
    except InputError:
        return []
    shown = re.sub(r"\[([^|]*)\|([^\]]*)\]", r"(\1/\2)", spelling).replace("}", "")
    shown = f"{subject}={shown}" if subject else shown
    name = unit[1] if unit and unit[1] != "units" else None
    return [Text(shown, role, cost, amount, name, subject)]
