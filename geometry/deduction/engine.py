"""Applies rules, the plainest first, until the goal follows or nothing new does."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from geometry.deduction.cases import Applied, Equations, Waiting
from geometry.deduction.figure import LENGTH, LOG, SQUARE, VARIABLE, Binding, Mask, Row
from geometry.deduction.matching import Cases, match
from geometry.deduction.meaning import Meaning
from geometry.deduction.nonlinear import UNKNOWN, Curve
from geometry.deduction.polynomials import is_linear, linear_views
from geometry.deduction.rule import Rule
from geometry.deduction.span import NOISE, Span, scaled
from geometry.fit.forms import Form, Variable
from mwp_core import deadline
from mwp_core.expression import Expr

RIVALS = 300  # rows of one round that are kept even if redundant, for the shortest derivation
BLOCKS = (LENGTH, LOG, SQUARE)
_ONLY = np.zeros(1, np.intp)


class Proportion(NamedTuple):
    """Two lengths are in a known ratio in `block`. A `second` of None makes the first known."""

    block: int
    first: int
    second: int | None
    time: int


@dataclass(frozen=True, eq=False)
class Solved:
    """An equation has become linear, since the `needs` follow. It may fix the row `unknown`."""

    equation: Expr | Applied
    needs: tuple[Row, ...]
    unknown: Row | None
    time: int


Source = Expr | Applied | Proportion | Solved | Variable  # a given, …, a free parameter


class Record(NamedTuple):
    row: Row
    source: Source
    pivot: int | None  # None if the row already followed


@dataclass(frozen=True)
class Stage:
    """Rules that are tried together. `drawn` keeps to cases with, or without, only drawn lines."""

    rules: Sequence[Rule]
    drawn: bool | None = None


@dataclass(frozen=True)
class Plan:
    """`curved` is for problems with numbers: it solves nonlinear equations, and keeps rival rows.

    `starts` holds the rules that are only tried on given points.
    """

    stages: Sequence[Stage]
    curved: bool = False
    drawn: Mask | None = None
    starts: dict[Rule, list[Binding]] = field(default_factory=dict)
    banned: Collection[object] = ()


class Engine:
    def __init__(self, meaning: Meaning, plan: Plan) -> None:
        self.meaning, self.plan = meaning, plan
        self.figure = figure = meaning.figure
        self.span = Span(figure.columns)
        self.records: list[Record] = []
        self._matched: dict[Rule, Cases | None] = {}
        self._waiting: dict[int, list[Waiting]] = {}
        self._pairs = np.flatnonzero(np.triu(~np.isnan(figure.length)))
        sizes = figure.length.take(self._pairs) / figure.scale
        self._weights = np.array([1 / sizes, sizes**0, 1 / sizes**2])
        self._columns = np.array(BLOCKS)[:, None] * figure.block + self._pairs
        self._asks_letter = any(goal.name for goal in meaning.goals)
        self._unshared = False
        self._given: list[tuple[Expr, Equations]] = []
        for fact, forms in meaning.givens.items():
            for form in forms:
                for block, view in linear_views(form):
                    self.add(scaled(figure.row(view, block)), fact)
                if plan.curved and not is_linear(form):
                    self._given.append((fact, self.equations(form)))
        self._at_first = self.span.hash.copy() if plan.curved else self.span.hash

    def equations(self, form: Form) -> Equations:
        return Equations(Curve(form), self.figure, self.figure.index, 1)

    def add(self, row: Row, source: Source) -> bool:
        pivot = self.span.add(row)
        if pivot is not None or (row and self.plan.curved):
            self.records.append(Record(row, source, pivot))
        self._unshared |= pivot is not None and pivot >= self.figure.block
        return pivot is not None

    def rows(self, claim: Expr) -> list[Row]:
        """What must follow for a claim to hold, as far as it is linear in any of the blocks."""
        views = (view for form in self.meaning.forms(claim) for view in linear_views(form)[:1])
        return [scaled(self.figure.row(form, block)) for block, form in views if form.terms]

    def curved(self, goal: Expr) -> list[Form]:
        """The rest of a claim, or the quantity of a `Find`: forms that must stop varying."""
        if goal.op == "Find":
            return [form for form in [self.meaning.quantity(goal.args[0])] if form.terms]
        return [form for form in self.meaning.forms(goal) if not linear_views(form)]

    def follows(self, row: Row) -> bool:
        return abs(self.span.of(row)) < (UNKNOWN if self.plan.curved else NOISE)

    def is_given(self, row: Row) -> bool:
        """Whether it followed before any rule was applied."""
        return abs(sum(self._at_first.item(column) * by for column, by in row.items())) < UNKNOWN

    def run(self, goals: Sequence[Expr]) -> bool:
        """Whether the goals were reached. Each is a claim or a `Find`."""
        rows = [row for goal in goals if goal.op != "Find" for row in self.rows(goal)]
        forms = [form for goal in goals for form in self.curved(goal)]
        rows += [scaled(self.figure.row(form)) for form in forms if is_linear(form)]
        curves = [self.equations(form) for form in forms if not is_linear(form)]

        def reached() -> bool:
            varying = (each.probe(self.span, _ONLY)[0][0] for each in curves)
            return all(map(self.follows, rows)) and not any(varying)

        with np.errstate(all="ignore"):
            while not reached():
                deadline.check()
                if self._share() or self._take(self._solve_givens()):
                    continue
                if not any(self._take(self._fire(n)) for n in range(len(self.plan.stages))):
                    return False
        return True

    def unlocked(self, other: "Engine") -> Iterator[list[Expr]]:
        """Premises that are still open here, but follow in an engine with more points."""
        figure, larger = self.figure, other.figure
        places = np.array([larger.index[name] for name in figure.names])
        columns = (
            np.arange(VARIABLE)[:, None] * larger.block
            + larger.pair[np.ix_(places, places)].ravel()
        )
        rest = other.span.hash[VARIABLE * larger.block :]
        solution = np.concatenate((other.span.hash[columns.ravel()], rest)).real
        for waiting in chain(*self._waiting.values()):
            for points in waiting.unlocked(solution):
                yield waiting.rule.about(waiting.rule.premises, [figure.names[i] for i in points])

    def _take(self, found: Iterator[tuple[Row, Source]]) -> bool:
        rivals = list(islice(found, RIVALS)) if self.plan.curved else []
        return sum(self.add(row, source) for row, source in chain(rivals, found)) > 0

    def _fire(self, number: int) -> Iterator[tuple[Row, Source]]:
        if number not in self._waiting:
            stage = self.plan.stages[number]
            found = ((rule, self._cases(rule, stage.drawn)) for rule in stage.rules)
            self._waiting[number] = [
                Waiting(rule, cases, self.figure, self.meaning.areas, self.plan.curved)
                for rule, cases in found
                if cases is not None and cases.shape[1]
            ]
        for waiting in self._waiting[number]:
            deadline.check()
            time = len(self.records)
            yield from waiting.fire(self.span, time)
            for owner, equations in waiting.equations:
                for case, slots, row in equations.solvable(self.span, waiting.proved):
                    time = len(self.records)
                    yield from self._solved(waiting.applied(case, owner, time), slots, row)

    def _cases(self, rule: Rule, drawn: bool | None) -> Cases | None:
        if rule not in self._matched:
            found = [match(rule, self.figure, start) for start in self.plan.starts.get(rule, [{}])]
            some = [cases for cases in found if cases is not None]
            self._matched[rule] = np.hstack(some) if some else None
        cases = self._matched[rule]
        if cases is None or drawn is None or self.plan.drawn is None:
            return cases
        first, second = rule.segments
        return cases[:, self.plan.drawn[cases[first], cases[second]].all(axis=0) == drawn]

    def _solve_givens(self) -> Iterator[tuple[Row, Source]]:
        for fact, equations in self._given:
            for _, slots, row in equations.solvable(self.span, np.ones(1, bool)):
                yield from self._solved(fact, slots, row)

    def _solved(
        self, equation: Expr | Applied, slots: list[Row], row: Row | None
    ) -> Iterator[tuple[Row, Source]]:
        if key_of(equation) in self.plan.banned:
            return
        unknown = None
        if row is None:  # as a teacher would, solve for the letter if there is one
            lead = max(slots, key=lambda slot: abs(self.span.of(slot)))
            letters = [{c: 1.0} for c in range(VARIABLE * self.figure.block, self.figure.columns)]
            angular = max(lead) < self.figure.block
            ranked = (*slots, *letters) if angular and not self._asks_letter else (*letters, *slots)
            alike = [slot for slot in ranked if self._ratio(slot, lead) is not None]
            if not alike:
                return
            row = unknown = alike[0]
            slots = [unknown, *slots]
        yield scaled(row), Solved(equation, self.ties(slots), unknown, len(self.records))

    def _ratio(self, row: Row, other: Row) -> float | None:
        """The factor by which one unknown moves with another, if it does."""
        top, bottom = self.span.of(row), self.span.of(other)
        if min(abs(top), abs(bottom)) < UNKNOWN or abs((top / bottom).imag * bottom) > UNKNOWN:
            return None
        return (top / bottom).real

    def ties(self, slots: Sequence[Row]) -> tuple[Row, ...]:
        """The rows that say which slots are known, and which move together."""
        ties, leads = [], list[Row]()
        for slot in slots:
            if abs(self.span.of(slot)) < UNKNOWN:
                ties.append(slot)
                continue
            for lead in leads:
                if (ratio := self._ratio(slot, lead)) is not None:
                    tie = {c: slot.get(c, 0) - ratio * lead.get(c, 0) for c in slot | lead}
                    ties.append({c: f for c, f in tie.items() if abs(f) > UNKNOWN})
                    break
            else:
                leads.append(slot)
        return tuple(filter(None, ties))

    def _share(self) -> bool:
        """Carry known lengths and ratios between lengths, their logarithms and their squares."""
        if not self._unshared:
            return False
        self._unshared, grew = False, False
        for place, block in enumerate(BLOCKS):
            # Each length's relative change; the last stands for a constant.
            keys = np.zeros((3, len(self._pairs) + 1), complex)
            keys[:, :-1] = self.span.hash[self._columns] * self._weights
            order = keys[place].real.argsort()
            slack = NOISE * np.append(self._weights.max(axis=0), 1)
            starts = np.append(True, np.abs(np.diff(keys[place, order])) > slack[order[1:]])
            leader = np.empty_like(order)
            leader[order] = np.maximum.reduceat(order, starts.nonzero()[0])[starts.cumsum() - 1]
            missing = np.abs(keys - keys[:, leader]) > 10 * (slack + slack[leader])
            time = len(self.records)
            for other, first in zip(*(axis.tolist() for axis in missing.nonzero()), strict=True):
                second = int(leader[first])
                both = (first, second) if second < len(self._pairs) else (first,)
                pairs = [int(self._pairs[index]) for index in both]
                source = Proportion(block, pairs[0], pairs[1] if pairs[1:] else None, time)
                grew |= self.add(self.proportion(BLOCKS[other], *source[1:3]), source)
        return grew

    def proportion(self, block: int, first: int, second: int | None) -> Row:
        start = block * self.figure.block
        if second is None:
            return {start + first: 1.0}
        ratio = self.figure.length.item(first) / self.figure.length.item(second)
        return scaled({start + first: 1.0, start + second: -(ratio ** power_of(block))})


def power_of(block: int) -> int:
    return {LOG: 0, LENGTH: 1, SQUARE: 2}[block]


def key_of(equation: Expr | Applied) -> object:
    """What a ban names."""
    if isinstance(equation, Applied):
        return equation.rule, equation.points, equation.conclusion
    return equation
