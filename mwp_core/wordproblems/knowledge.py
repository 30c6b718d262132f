"""The knowledge base: other names for things, what things have, units and formulas."""

import re
import tomllib
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from itertools import pairwise, permutations
from pathlib import Path
from typing import Any

from mwp_core.equations import parse_equation
from mwp_core.errors import InputError
from mwp_core.expression import Expr, symbol

BUILT_IN = Path(__file__).with_name("knowledge.toml")
MONEY = ("dollar", "cent", "euro", "yuan", "jiao", "ten thousand yuan")
CALENDAR = ("month", "year", "decade", "century")


@dataclass(frozen=True)
class Fact:
    """One `whole` has, or equals, `value` of `part`."""

    whole: str
    part: str
    value: Fraction


@dataclass(frozen=True)
class Formula:
    name: str
    about: str
    equation: Expr


@dataclass(frozen=True, eq=False)
class Knowledge:
    names: dict[str, str]  # each spelling, with the name that it stands for
    units: frozenset[str]
    has: dict[str, dict[str, Fraction]]
    formulas: tuple[Formula, ...]

    def name(self, word: str) -> str:
        """One name for a word's plurals, abbreviations and translations."""
        word = word.lower()
        return self.names.get(word) or self.names.get(singular(word), singular(word))

    @cached_property
    def chinese(self) -> re.Pattern[str]:
        """Matches a known word in text that has no spaces."""
        spellings = sorted(self.names, key=len, reverse=True)
        return re.compile("|".join(re.escape(s) + "(?![a-z])" * s.isascii() for s in spellings))

    def converts(self, name: str) -> bool:
        """Whether it is a unit, of which there may be parts, and not a thing that is counted."""
        return name in self.units or name in MONEY or name in CALENDAR

    def measure(self, unit: str) -> tuple[str, Fraction] | None:
        """What a unit measures, and its size."""
        return _measure(unit) if unit in self.units else None

    def facts(self, names: Collection[str]) -> Iterator[Fact]:
        """Those that link two of `names`. A unit is linked to the next smaller one."""
        units = self.units.intersection(names)
        sizes = sorted((_measure(unit), unit) for unit in units if len(units) > 1)
        for (smaller, part), (larger, whole) in pairwise(sizes):
            if smaller[0] == larger[0]:
                yield Fact(whole, part, larger[1] / smaller[1])
        for whole, part in permutations(names, 2):
            if part in self.has.get(whole, ()):
                yield Fact(whole, part, self.has[whole][part])


@cache
def singular(word: str) -> str:
    if not word.isascii() or not re.search("(s|men|feet|teeth|geese|mice|children)$", word):
        return word
    from simplemma import lemmatize

    return str(lemmatize(word, lang="en")).lower()


@cache
def _registry() -> Any:
    import pint

    return pint.UnitRegistry(non_int_type=Fraction)


@cache
def _measure(unit: str) -> tuple[str, Fraction]:
    if unit not in _registry():
        raise InputError(f"{unit} is under [units], but Pint does not know it")
    size, base = _registry().get_root_units(unit)
    return " ".join(base.dimensionality), Fraction(size)


def _equation(says: str, known: Callable[[str], str]) -> Expr:
    """With a variable for each word, where the parser alone would see a product of letters."""
    words = re.findall(r"[^\W\d]+", says)
    numbered = re.sub(r"[^\W\d]+", lambda word: f"v_{words.index(word[0])}", says)
    named = {f"v_{n}": symbol(known(word) if word[1:] else word) for n, word in enumerate(words)}
    try:
        return Expr("=", parse_equation(numbered)).rewrite(lambda node: named.get(node.name, node))
    except InputError:
        raise ValueError(f"{says} is not an equation") from None


@cache
def load(extra: Path | None = None) -> Knowledge:
    """The built-in knowledge, with that of the TOML file `extra` added.

    >>> next(load().facts(["hour", "minute"]))
    Fact(whole='hour', part='minute', value=Fraction(60, 1))
    """
    names: dict[str, str] = {}
    units: set[str] = set()
    has: dict[str, dict[str, Fraction]] = {}
    formulas: list[Formula] = []

    def known(word: str) -> str:
        word = word.lower() if path == BUILT_IN or word in names else singular(word.lower())
        return names.setdefault(word, word)

    for path in filter(None, (BUILT_IN, extra)):
        try:
            tables = tomllib.loads(path.read_text(encoding="utf-8-sig"))
            if strangers := set(tables) - {"units", "words", "has", "formulas"}:
                raise ValueError(f"there is no table [{strangers.pop()}]")
            units |= set(tables.get("units", ()))
            for name, others in (tables.get("units", {}) | tables.get("words", {})).items():
                spellings = [name, *([others] if isinstance(others, str) else others)]
                names |= {spelling.lower(): name.lower() for spelling in spellings}
            for whole, parts in tables.get("has", {}).items():
                amounts = {known(part): Fraction(str(value)) for part, value in parts.items()}
                has.setdefault(known(whole), {}).update(amounts)
            for name, entry in tables.get("formulas", {}).items():
                formulas.append(
                    Formula(name, known(entry["about"]), _equation(entry["says"], known))
                )
        except (ValueError, AttributeError, TypeError, KeyError) as error:
            cause = f"a formula lacks {error}" if isinstance(error, KeyError) else error
            raise InputError(f"{path} is not a knowledge file: {cause}") from None
    return Knowledge(names, frozenset(units), has, tuple(formulas))
