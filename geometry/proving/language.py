"""Reads AlphaGeometry's problem statements, with Newclid's additions."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from fractions import Fraction
from functools import cached_property, reduce

from geometry.deduction.statements import literal, turn
from geometry.proving.constructions import CONSTRUCTIONS, Construction
from geometry.vocabulary import equals, length, renamed
from mwp_core.errors import InputError
from mwp_core.expression import Expr, call, number
from mwp_core.parsing import excerpt

MAX_POINTS = 60
LARGEST = 10**6  # of a number in a statement

_DECIMAL = r"-?\d{1,20}(?:\.\d{1,25})?(?:e-?\d{1,2})?"
_POINT = re.compile(rf"([^\W\d_][\w']{{0,15}})(?:@({_DECIMAL})_({_DECIMAL}))?")
_NUMBER = re.compile(rf"({_DECIMAL}|-?(?=pi|π))(pi|π)?(?:/(\d{{1,9}}))?([o°])?")
_SIMILAR, _CONGRUENT = "△ABC ∼ △DEF", "△ABC ≅ △DEF"
_GOALS = {
    "cong": "AB = CD", "para": "AB ∥ CD", "perp": "AB ⊥ CD", "midp": "A bisects BC",
    "eqangle": "∡(AB, CD) = ∡(EF, GH)", "eqratio": "AB/CD = EF/GH", "circle": "AB = AC; AC = AD",
    "eqangle6": "∡(AB, CD) = ∡(EF, GH)", "eqratio6": "AB/CD = EF/GH",
    "simtri": _SIMILAR, "simtri*": _SIMILAR, "simtri2": _SIMILAR, "simtrir": _SIMILAR,
    "contri": _CONGRUENT, "contri*": _CONGRUENT, "contri2": _CONGRUENT, "contrir": _CONGRUENT,
    "aconst": "∡(AB, CD) = n", "rconst": "AB/CD = n", "r2const": "AB/CD = √(n)",
    "lconst": "AB = n", "l2const": "AB = √(n)",
}  # fmt: skip
_COMPUTED = {"lcompute": "AB = n", "rcompute": "AB/CD = n", "acompute": "∡(AB, CD) = n"}
_AT_LEAST = {"coll": ("Collinear", 3), "cyclic": ("Concyclic", 4)}


@dataclass(frozen=True)
class Use:
    """A construction applied to points. `given` ends with its number, if it has one."""

    construction: Construction
    new: tuple[str, ...]
    given: tuple[str | Fraction, ...]

    @property
    def facts(self) -> list[Expr]:
        letters = self.construction.new + self.construction.given
        return _filled(self.construction.facts, letters, (*self.new, *self.given))


@dataclass(frozen=True)
class Clause:
    """New points, what they satisfy, and the positions that the statement asks for."""

    text: str
    uses: tuple[Use, ...]
    hints: dict[str, complex]


@dataclass(frozen=True)
class Statement:
    """A goal is a fact, or a `Find`. `mirrored` holds triangles that must face opposite ways."""

    clauses: tuple[Clause, ...]
    goals: tuple[Expr, ...]
    mirrored: tuple[tuple[str, ...], ...] = ()

    @cached_property
    def facts(self) -> list[Expr]:
        return [fact for clause in self.clauses for use in clause.uses for fact in use.facts]


def parse_statement(text: str) -> Statement:
    """
    >>> from geometry.wording import words
    >>> read = parse_statement("a b c = triangle; m = midpoint m b c ? cong m b m c")
    >>> [words(fact) for fact in (*read.facts, *read.goals)]
    ['M is the midpoint of BC', 'MB = MC']
    """
    setting, mark, asked = text.partition("?")
    if not mark or not asked.strip(" ;"):
        raise InputError("the statement has no goal; it comes after a question mark")
    if "?" in asked:
        raise InputError("the statement has two question marks")
    asked, _, later = asked.partition("|")
    names: dict[str, str] = {}
    clauses = [
        _clause(p.strip(), names) for p in re.split("[;|]", f"{setting};{later}") if p.strip()
    ]
    goals, mirrored = [], []
    for kind, *args in filter(None, map(str.split, asked.split(";"))):
        goals += _goal(kind, args, names)
        if kind in ("simtrir", "contrir"):
            mirrored.append(tuple(names[arg] for arg in args))
    return Statement(tuple(clauses), tuple(goals), tuple(mirrored))


def _clause(text: str, names: dict[str, str]) -> Clause:
    left, sign, right = text.partition("=")
    if not sign or "=" in right or not left.split() or not right.split():
        raise InputError(f"{excerpt(text)} is not of the form “points = construction”")
    new: dict[str, str] = {}
    hints = {}
    for word in left.split():
        if not (found := _POINT.fullmatch(word)):
            raise InputError(f"{excerpt(word)} cannot be a point's name")
        if found[1] in names or found[1] in new:
            raise InputError(f"the point {found[1]} is constructed twice")
        shown = found[1][0].upper() + found[1][1:]
        while shown in (*names.values(), *new.values()):
            shown += "'"
        new[found[1]] = shown
        if found[2]:
            hints[shown] = complex(float(found[2]), float(found[3]))
    if len(names) + len(new) > MAX_POINTS:
        raise InputError(f"there are over {MAX_POINTS} points, the limit")
    try:
        uses = tuple(_use(part.split(), new, names) for part in right.split(","))
        if len(uses) > 2 or (uses[1:] and len(new) > 1):
            raise InputError("only a single point can satisfy two constructions, and no more")
    except InputError as error:
        raise InputError(f"in {excerpt(text)}: {error}") from None
    names |= new
    return Clause(text, uses, hints)


def _use(words: Sequence[str], new: dict[str, str], names: dict[str, str]) -> Use:
    """The new points may be left out, or stand anywhere: the two languages differ in where."""
    name, *args = words or [""]
    construction = CONSTRUCTIONS.get(name)
    if construction is None:
        raise InputError(_unknown("construction", name, CONSTRUCTIONS))
    made = [arg for arg in args if arg in new] or list(new)
    given = [arg for arg in args if arg not in new]
    if sorted(made) != sorted(new) or len(made) != len(construction.new):
        raise InputError(f"{name} makes {_count(construction.new)}, each named once")
    if len(given) != len(construction.given):
        raise InputError(f"{name} needs {_count(construction.given)} beside what it makes")
    values = _arguments(construction.given, given, names, construction.angular)
    return Use(construction, tuple(new[point] for point in made), values)


def _count(letters: str) -> str:
    points = len(letters.rstrip("n"))
    return f"{points} point{'s' * (points != 1)}" + " and a number" * letters.endswith("n")


def _unknown(kind: str, name: str, known: Iterable[str]) -> str:
    near = get_close_matches(name[:40].lower(), list(known), 1)
    return f"there is no {kind} {excerpt(name)}" + (f"; did you mean {near[0]}?" if near else "")


def _arguments(
    letters: str, args: Sequence[str], names: dict[str, str], angular: bool
) -> tuple[str | Fraction, ...]:
    points = _points(args[: len(letters.rstrip("n"))], names)
    if not letters.endswith("n"):
        return points
    value = _number(args[-1], angular)
    if value <= 0 and not angular:
        raise InputError(f"a length or a ratio cannot be {args[-1]}")
    return (*points, value)


def _points(args: Sequence[str], names: dict[str, str]) -> tuple[str, ...]:
    if missing := [arg for arg in args if arg not in names]:
        raise InputError(f"{excerpt(missing[0])} is not a point that has been constructed")
    return tuple(names[arg] for arg in args)


def _number(word: str, angular: bool = False) -> Fraction:
    """An angle is in degrees (30, 30o) or a share of π (1pi/6)."""
    found = _NUMBER.fullmatch(word)
    if not found or not int(found[3] or 1) or (not angular and (found[2] or found[4])):
        raise InputError(f"{excerpt(word)} is not {'an angle' if angular else 'a number'}")
    value = Fraction(found[1] + "1" * (found[1] in ("", "-"))) / int(found[3] or 1)
    if value and not 1 / LARGEST <= abs(value) <= LARGEST:
        raise InputError(f"{excerpt(word)} is outside the limits, 1/{LARGEST:,} to {LARGEST:,}")
    return value * 180 if found[2] else value


def _filled(facts: Iterable[Expr], letters: str, args: Sequence[str | Fraction]) -> list[Expr]:
    points = {k: v for k, v in zip(letters, args, strict=True) if isinstance(v, str)}
    facts = [renamed(fact, points) for fact in facts]
    if not letters.endswith("n"):
        return facts
    return [f.rewrite(lambda node: number(args[-1]) if node.name == "n" else node) for f in facts]


def _goal(kind: str, args: Sequence[str], names: dict[str, str]) -> list[Expr]:
    if kind in _AT_LEAST:
        head, least = _AT_LEAST[kind]
        if len(set(args)) < least:
            raise InputError(f"{kind} needs at least {least} different points")
        points = tuple(dict.fromkeys(_points(args, names)))
        return [call(head, *points[: least - 1], point) for point in points[least - 1 :]]
    if kind in ("lequation", "aequation") and args:
        return [_equation(kind == "aequation", list(args), names)]
    text = _GOALS.get(kind) or _COMPUTED.get(kind)
    if text is None:
        raise InputError(_unknown("goal", kind, [*_GOALS, *_COMPUTED, *_AT_LEAST]))
    letters = "".join(sorted(set(re.findall("[A-H]", text))))
    letters += "n" * (kind in _GOALS and "n" in text)
    if len(args) != len(letters):
        raise InputError(f"the goal {kind} needs {_count(letters)}")
    values = _arguments(letters, args, names, kind == "aconst")
    facts = _filled(map(literal, text.split("; ")), letters, values)
    return [call("Find", facts[0].args[0])] if kind in _COMPUTED else facts


def _equation(angular: bool, args: list[str], names: dict[str, str]) -> Expr:
    """Terms, each a factor and then an angle or a product of lengths; then their sum."""
    total, terms, width = number(_number(args.pop(), angular)), list[Expr](), 4 if angular else 2
    while args:
        times, ends, args = args[0], _points(args[1 : width + 1], names), args[width + 1 :]
        if len(ends) < width or (times == "*" and (angular or not terms)):
            raise InputError("the equation's terms are not each a factor and then points")
        quantity = turn(*ends) if angular else length(*ends)
        terms.append(terms.pop() * quantity if times == "*" else _number(times) * quantity)
    if not 0 < len(terms) <= MAX_POINTS or sum(1 for t in terms for _ in t.walk()) > 400:
        raise InputError(f"an equation needs from 1 to {MAX_POINTS} short terms")
    left = reduce(Expr.__add__, terms)
    return call("EqualTurns", left, total) if angular else equals(left, total)
