"""The cases of one rule that are still waiting, with their rows as arrays."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from geometry.deduction.figure import LENGTH, Binding, Figure, Mask, Row
from geometry.deduction.matching import Cases
from geometry.deduction.nonlinear import UNKNOWN, Curve, curve
from geometry.deduction.polynomials import is_linear
from geometry.deduction.rule import Rule
from geometry.deduction.span import NOISE, Span
from geometry.deduction.statements import is_flatness
from geometry.fit.forms import Form

CHUNK = 24  # cases that are added before the rest are tested again


@dataclass(frozen=True, slots=True)
class Applied:
    """A rule's conclusion for some points. `time` counts the records that came before it."""

    rule: Rule
    points: tuple[int, ...]
    conclusion: int
    time: int


class Rows:
    """Linear forms for many cases: `columns[row, entry, case]`, padded with factors of zero."""

    def __init__(
        self, views: Sequence[tuple[int, Form]], figure: Figure, at: Binding, cases: int
    ) -> None:
        rows = [
            [
                (column, unit * float(factor))
                for atom, factor in form.terms.items()
                for column, unit in figure.entries(atom, block, at)
            ]
            for block, form in views
        ]
        shape = len(rows), max(map(len, rows), default=1), cases
        self.columns, self.factors = np.zeros(shape, np.intp), np.zeros(shape)
        for i, row in enumerate(rows):
            for j, (column, factor) in enumerate(row):
                self.columns[i, j], self.factors[i, j] = column, factor
        self.units = np.abs(self.factors).max(axis=1) + 1e-300
        self.factors /= self.units[:, None]

    def hashes(self, of: NDArray[np.inexact], cases: Cases) -> NDArray[np.inexact]:
        products = of.take(self.columns.take(cases, 2)) * self.factors.take(cases, 2)
        return products.sum(axis=1)  # type: ignore[no-any-return]

    def new(self, span: Span, cases: Cases) -> Mask:
        """Which rows do not follow yet."""
        return np.asarray(np.abs(self.hashes(span.hash.real, cases)) > NOISE)

    def row(self, index: int, case: int) -> Row:
        row: Row = {}
        entries = self.columns[index, :, case].tolist(), self.factors[index, :, case].tolist()
        for column, factor in zip(*entries, strict=True):
            row[column] = row.get(column, 0.0) + factor
        return {column: factor for column, factor in row.items() if abs(factor) > NOISE}


class Equations:
    """One nonlinear form for many cases."""

    def __init__(self, shape: Curve, figure: Figure, at: Binding, cases: int) -> None:
        self.curve = shape
        self.rows = Rows([(LENGTH, slot) for slot in shape.slots], figure, at, cases)
        self.values = np.array([figure.value(slot, at) for slot in shape.slots]).reshape(-1, cases)
        self.open = np.ones(cases, bool)
        self._seen = np.zeros(cases, complex)

    def probe(self, span: Span, cases: Cases) -> tuple[Mask, Mask, Mask]:
        units = self.rows.units[:, cases]
        return self.curve.probe(
            self.values[:, cases], self.rows.hashes(span.hash, cases) * units, units
        )

    def solvable(self, span: Span, proved: Mask) -> Iterator[tuple[int, list[Row], Row | None]]:
        """Each case that now says something linear, its slots, and the row that it says.

        The row is None where it has one unknown, so that all its slots become known.
        """
        cases = (self.open & proved).nonzero()[0]
        hashes = self.rows.hashes(span.hash, cases)
        self.open[cases] = unknown = (np.abs(hashes) > UNKNOWN).any(axis=0)
        marks = np.sqrt(np.arange(2, len(hashes) + 2)) @ hashes
        changed = unknown & (marks != self._seen[cases])
        self._seen[cases] = marks
        if not len(cases := cases[changed]):
            return
        varies, single, flat = self.probe(span, cases)
        self.open[cases] = varies & ~single
        for place in (varies & (single | flat)).nonzero()[0].tolist():
            case = int(cases[place])
            slots = [self.rows.row(index, case) for index in range(len(hashes))]
            row: Row = {}
            if not single[place]:
                slopes = self.curve.slopes(self.values[:, case]) * self.rows.units[:, case]
                for slot, slope in zip(slots, slopes.tolist(), strict=True):
                    row |= {c: row.get(c, 0.0) + slope * factor for c, factor in slot.items()}
            yield case, slots, row or None


@cache
def _parts(
    rule: Rule, areas: bool
) -> tuple[list[tuple[int, Form]], list[str], list[tuple[int, Form]], list[int]]:
    """The rows that a rule needs, with the letters of those that may repeat; and what it gives."""
    needs, repeats, gives, owners = [], [], [], []
    for each in rule.premises:
        for form, views in zip(each.forms, each.views, strict=True):
            if areas or not is_flatness(form):
                needs.append(views[0])
                repeats.append(each.letters * each.may_repeat)
    for owner, each in enumerate(rule.conclusions):
        for form, views in zip(each.forms, each.views, strict=True):
            if areas or not is_flatness(form):
                gives += views
                owners += [owner] * len(views)
    return needs, repeats, gives, owners


class Waiting:
    """A case fires once its premises follow, and is dropped once it has nothing more to give."""

    def __init__(self, rule: Rule, cases: Cases, figure: Figure, areas: bool, curved: bool) -> None:
        self.rule, self._cases = rule, cases
        at, count = dict(zip(rule.letters, cases, strict=True)), cases.shape[1]
        needs, repeats, gives, self._owners = _parts(rule, areas)
        self._needs, self._gives = Rows(needs, figure, at, count), Rows(gives, figure, at, count)
        for factors, letters in zip(self._needs.factors, repeats, strict=True):
            if letters:
                point, a, b = (at[letter] for letter in letters)
                factors *= (point != a) & (point != b)
        self.equations = [
            (owner, Equations(curve(form), figure, at, count))
            for owner, each in enumerate(rule.conclusions if curved else ())
            for form in each.forms
            if not is_linear(form)
        ]
        self.proved = np.zeros(count, bool)
        self._waiting = np.arange(count)

    def applied(self, case: int, conclusion: int, time: int) -> Applied:
        return Applied(self.rule, tuple(self._cases[:, case].tolist()), conclusion, time)

    def unlocked(self, solution: NDArray[np.float64]) -> list[list[int]]:
        """The points of each waiting case whose premises would follow under another hash."""
        stuck = (np.abs(self._needs.hashes(solution, self._waiting)) > NOISE).any(axis=0)
        return self._cases[:, self._waiting[~stuck]].T.tolist()  # type: ignore[no-any-return]

    def fire(self, span: Span, time: int) -> Iterator[tuple[Row, Applied]]:
        """The rows that are new. The caller may add them to the span as they come."""
        if not len(self._waiting):
            return
        stuck = self._needs.new(span, self._waiting).any(axis=0)
        ready, self._waiting = self._waiting[~stuck], self._waiting[stuck]
        self.proved[ready] = True
        while len(ready):
            new = self._gives.new(span, ready)
            useful = new.any(axis=0)
            ready, new = ready[useful], new[:, useful]
            for case, rows in zip(ready[:CHUNK].tolist(), new.T[:CHUNK].tolist(), strict=True):
                for index in (index for index, is_new in enumerate(rows) if is_new):
                    yield (
                        self._gives.row(index, case),
                        self.applied(case, self._owners[index], time),
                    )
            ready = ready[CHUNK:]
