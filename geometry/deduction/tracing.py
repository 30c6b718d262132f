"""Cuts a goal's derivation out of all that the engine found, and works out its exact values."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property

from diagram import plane
from geometry.deduction import support
from geometry.deduction.cases import Applied
from geometry.deduction.checker import Inference, algebra_of
from geometry.deduction.engine import Engine, Proportion, Solved, key_of, power_of
from geometry.deduction.figure import DIRECTION, LENGTH, LOG, SQUARE, SWEPT, VARIABLE, Row
from geometry.deduction.nonlinear import Curve
from geometry.deduction.polynomials import is_linear
from geometry.deduction.rules import AA, ONE_LINE
from geometry.deduction.span import scaled
from geometry.deduction.statements import angle, polygon
from geometry.fit.forms import Variable
from geometry.vocabulary import equals, length
from mwp_core import deadline, exact
from mwp_core.errors import InputError
from mwp_core.exact import Number
from mwp_core.expression import Expr, call, symbol

INCIDENCES = ("PointLiesOnLine", "PointLiesOnCircle", "Collinear", "IntersectAt", "IsChordOf")
SECOND_THOUGHTS = 4  # choices of the records for one row
HOPELESS = 1e4  # the cost of a record that cannot be worked out exactly


class StuckError(Exception):
    """A step could not be worked out exactly. `culprits` are equations to try to do without."""

    def __init__(self, culprits: Iterable[object]) -> None:
        self.culprits = set(culprits)


class Tracer:
    """`steps` grows as claims are asked for. Each step comes after those that it uses."""

    def __init__(self, engine: Engine) -> None:
        self.engine, self.meaning, self.figure = engine, engine.meaning, engine.figure
        self.steps: list[Inference] = []
        self.values: dict[Expr, Number] = {}
        self._places: dict[Expr, int] = {}
        self._expanded: dict[int, set[int]] = {}
        self._costs: dict[int, float] = {}
        self._bases: dict[int, support.Basis] = {}
        self._equations: dict[int, object] = {}  # the steps that are nonlinear, by their keys

    def conclude(self, goal: Expr) -> int:
        """The step that makes a claim which the engine has reached, or that answers a `Find`."""
        engine, time = self.engine, len(self.engine.records)
        forms, uses = engine.curved(goal), set[int]()
        for form in forms:
            ties = engine.ties([scaled(self.figure.row(slot)) for slot in Curve(form).slots])
            uses |= (
                self._support(ties[0], time)
                if ties and is_linear(form)
                else self._needs(ties, time)
            )
        if goal.op == "Find":
            return self._value(goal.args[0], uses)
        if forms:
            uses = uses.union(*(self._support(row, time) for row in engine.rows(goal)))
        else:
            uses = self._premise(goal, time)
        return self._add(Inference(goal, tuple(sorted(uses))))

    def _add(self, step: Inference) -> int:
        if step.claim not in self._places:
            self._places[step.claim] = len(self.steps)
            self.steps.append(step)
        return self._places[step.claim]

    def _premise(self, claim: Expr, time: int) -> set[int]:
        """The steps that a claim is plain from: its own, unless it only restates one."""
        if claim in self._places:
            return {self._places[claim]}
        if claim in self.meaning.givens:
            return {self._add(Inference(claim, given=True))}
        if claim.op != "Equals" and (same := self._concluded(claim, time)):
            return same
        if claim.op == "Similar" and len(claim.args[0].args) == 3:
            return self._similar(claim, time)
        uses = set().union(*(self._support(row, time) for row in self.engine.rows(claim)))
        parallels = claim.op == "Equals" and any(self.steps[u].claim.op == "Parallel" for u in uses)
        if len(uses) > 1 or parallels:
            return {self._add(Inference(claim, tuple(sorted(uses))))}
        return uses

    @cached_property
    def _conclusions(self) -> dict[tuple[str, frozenset[int]], Applied]:
        """The first conclusion of each kind about each set of points."""
        found = {}
        for source in (record.source for record in reversed(self.engine.records)):
            if isinstance(source, Applied):
                rule, said = source.rule, source.rule.conclusions[source.conclusion]
                points = (source.points[rule.letters.index(letter)] for letter in said.letters)
                found[said.literal.op, frozenset(points)] = source
        return found

    def _concluded(self, claim: Expr, time: int) -> set[int]:
        """The step that has the same claim with its points in another order, if there is one."""
        points = frozenset(self.figure.index.get(name, -1) for name in claim.symbols)
        source = self._conclusions.get((claim.op, points))
        if source is None or source.time >= time:
            return set()
        [said] = self._claims(source)
        algebra = algebra_of([said], self.meaning)
        return self._source(source) if all(map(algebra.holds, self.meaning.forms(claim))) else set()

    def _claims(self, source: Applied) -> list[Expr]:
        points = [self.figure.names[index] for index in source.points]
        return source.rule.about([source.rule.conclusions[source.conclusion]], points)

    def _similar(self, claim: Expr, time: int) -> set[int]:
        """By the two equal angles that are quickest to show, unless one record gives all three."""
        one, other = (plane.round_triples([p.name for p in side.args]) for side in claim.args)
        rows = [
            self.engine.rows(equals(angle(*a), angle(*b))) for a, b in zip(one, other, strict=True)
        ]
        records = [{n for row in each for n in self._combination(row, time)} for each in rows]
        sources = [self.engine.records[number].source for numbers in records for number in numbers]
        if all(source == sources[0] for source in sources):
            return self._expand(dict.fromkeys(set().union(*records), 1.0))
        hardest = max(range(3), key=lambda corner: len(records[corner]))
        points = tuple(corners[hardest][i] for corners in (one, other) for i in (1, 2, 0))
        premises = AA.about(AA.premises, points)
        uses = set().union(*(self._premise(premise, time) for premise in premises))
        return {
            self._add(Inference(AA.about(AA.conclusions, points)[0], (*sorted(uses),), AA, points))
        }

    def _combination(self, row: Row, time: int) -> dict[int, float]:
        deadline.check()
        records = self.engine.records
        if self.engine.plan.curved and row and (found := self._cheapest(row, time)) is not None:
            return found
        group = self._group(next(iter(row)))
        if group not in self._bases:
            chosen = {
                number: record
                for number, record in enumerate(records)
                if record.pivot is not None and self._group(record.pivot) == group
            }
            pivots = [record.pivot or 0 for record in chosen.values()]
            self._bases[group] = support.Basis({n: r.row for n, r in chosen.items()}, pivots)
        found = self._bases[group].combination(row)
        if max(found, default=-1) >= time:
            raise StuckError(())
        return found

    def _group(self, column: int) -> int:
        """Rows of different groups share no column."""
        block = column // self.figure.block
        return block if block in (LOG, SQUARE) or not self.engine.plan.curved else LENGTH

    def _cheapest(self, row: Row, time: int) -> dict[int, float] | None:
        """Choose by guessed costs, trace the choice, and choose again if it proves dearer."""
        records = self.engine.records
        rivals = support.Rivals({n: record.row for n, record in enumerate(records[:time])}, row)
        tried = []
        for _ in range(SECOND_THOUGHTS):
            costs = {n: self._costs.get(n) or self._guess(n) for n in rivals.numbers}
            found = rivals.cheapest(list(costs.values()))
            if not found or len(found) == len(costs):
                return found
            tried.append((cost := sum(map(self._cost, found)), found))
            if cost < sum(costs[number] for number in found) + 0.5:
                break
        return min(tried, key=lambda pair: pair[0])[1]

    def _guess(self, number: int) -> float:
        """The fewest steps that a record is likely to take."""
        source = self.engine.records[number].source
        if isinstance(source, Applied):
            return 0.4 if source.rule is ONE_LINE else 1.7
        if isinstance(source, Solved):
            return 2.7 + sum(0.9 if self.engine.is_given(row) else 2.7 for row in source.needs)
        if isinstance(source, Proportion):
            return 2.5
        return 0.2 if isinstance(source, Expr) and source.op in INCIDENCES else 0.7

    def _cost(self, number: int) -> float:
        """The steps that a record takes, with all that it rests on."""
        source = self.engine.records[number].source
        if isinstance(source, Applied | Solved | Proportion) and number not in self._costs:
            try:
                steps = pruned(self.steps, self._expand({number: 1.0}))
                cost = sum(
                    0.2 if s.claim.op in INCIDENCES else 0.7 if s.given else 1 for s in steps
                )
            except StuckError:
                cost = HOPELESS
            self._costs[number] = cost or 0.2
        return self._costs.get(number) or self._guess(number)

    def _support(self, row: Row, time: int) -> set[int]:
        return self._expand(self._combination(row, time))

    def _expand(self, weights: Mapping[int, float]) -> set[int]:
        uses: set[int] = set()
        proportions: defaultdict[int, dict[int, float]] = defaultdict(dict)
        for number, weight in weights.items():
            source = self.engine.records[number].source
            if isinstance(source, Proportion):
                proportions[source.block][number] = weight
                continue
            if number not in self._expanded:
                self._expanded[number] = self._source(source)
            uses |= self._expanded[number]
        for block, numbers in proportions.items():
            uses.update(self._proportions(block, numbers))
        return uses

    def _source(self, source: Expr | Applied | Solved | Variable) -> set[int]:
        if isinstance(source, Variable):
            return set()
        if isinstance(source, Expr):
            return {self._add(Inference(source, given=True))}
        if isinstance(source, Applied):
            rule, points = source.rule, tuple(self.figure.names[i] for i in source.points)
            [claim] = self._claims(source)
            if claim in self._places:
                return {self._places[claim]}
            premises = (self._premise(p, source.time) for p in rule.about(rule.premises, points))
            return {self._add(Inference(claim, (*sorted(set().union(*premises)),), rule, points))}
        uses = self._needs(source.needs, source.time)
        [equation] = self._source(source.equation)
        self._equations[equation] = key_of(source.equation)
        quantity = source.unknown and self._quantity(source.unknown)
        return {self._value(quantity, {*uses, equation})} if quantity else {*uses, equation}

    def _needs(self, rows: Iterable[Row], time: int) -> set[int]:
        """A known quantity gets a step with its value, unless one step already says as much."""
        uses: set[int] = set()
        for row in rows:
            found = self._support(scaled(row), time)
            quantity = self._quantity(row) if len(found) > 1 else None
            uses |= {self._value(quantity, found)} if quantity else found
        return uses

    def _proportions(self, block: int, weights: Mapping[int, float]) -> Iterator[int]:
        """Chains of known ratios become direct ones, so that no third length is brought in."""
        records, size = self.engine.records, self.figure.block
        net: defaultdict[int | None, float] = defaultdict(float)
        sources = [s for number in weights if isinstance(s := records[number].source, Proportion)]
        for source, (number, weight) in zip(sources, weights.items(), strict=True):
            column, factor = next(iter(records[number].row.items()))
            share = (
                weight
                * factor
                * (self.figure.length.item(source.first) / self.figure.scale)
                ** power_of(column // size)
            )
            net[source.first] += share
            net[source.second] -= share
        for group in plane.connected([{s.first, s.second} for s in sources]):
            time = max(source.time for source in sources if source.first in group)
            pairs = sorted(c for c in group if c is not None and abs(net[c]) > support.USED)
            for first in pairs if None in group else pairs[1:]:
                second = None if None in group else pairs[0]
                uses = self._support(self.engine.proportion(block, first, second), time)
                ends = [length(*self.figure.ends(c)) for c in (first, second) if c is not None]
                yield self._value(ends[0], uses, *ends[1:])

    def _quantity(self, row: Row) -> Expr | None:
        """The length, angle, area or letter that a row stands for, if it is just one."""
        figure = self.figure
        blocks = {min(column // figure.block, VARIABLE) for column in row}
        if blocks == {VARIABLE} and len(row) == 1:
            return symbol(list(figure.variables)[max(row) - VARIABLE * figure.block])
        sides = [figure.ends(column)[:: 1 if factor > 0 else -1] for column, factor in row.items()]
        if blocks == {LENGTH} and len(row) == 1:
            return length(*figure.ends(max(row)))
        if max(map(abs, row.values())) > 1.001 * min(map(abs, row.values())):
            return None
        if blocks == {DIRECTION} and len(row) == 2 and abs(sum(row.values())) < support.USED:
            one, other = map(set, sides)
            return angle(*one - other, *one & other, *other - one) if one & other else None
        after = {side[0]: side[1] for side in sides}
        ring = [min(after)]
        while after.get(ring[-1], ring[0]) not in ring:
            ring.append(after[ring[-1]])
        closed = blocks == {SWEPT} and len(ring) == len(row) and after.get(ring[-1]) == ring[0]
        return call("AreaOf", polygon(ring)) if closed else None

    def _value(self, quantity: Expr, uses: set[int], unit: Expr | None = None) -> int:
        """The step that says what a quantity is, or how many times `unit` it is."""
        form = self.meaning.quantity(quantity / unit if unit else quantity)
        try:
            algebra = algebra_of((self.steps[use].claim for use in sorted(uses)), self.meaning)
            value = algebra.value(form)
            if value is None and algebra.torn:
                uses = uses | self._labels(uses)
                claims = (self.steps[use].claim for use in sorted(uses))
                value = algebra_of(claims, self.meaning).value(form)
        except InputError:
            value = None
        if value is None:
            raise StuckError(self._equations[use] for use in uses if use in self._equations)
        right = exact.tree(value)
        if unit:
            right = unit if value == 1 else right * unit
        self.values[claim := equals(quantity, right)] = value
        if (
            len(uses) == 1
            and quantity not in self.meaning.goals
            and self._restates(claim, max(uses))
        ):
            return max(uses)
        return self._add(Inference(claim, tuple(sorted(uses))))

    def _restates(self, claim: Expr, use: int) -> bool:
        [form] = self.meaning.forms(claim)
        return any(
            other in (form, form * -1) for other in self.meaning.forms(self.steps[use].claim)
        )

    def _labels(self, uses: set[int]) -> set[int]:
        """The givens about the same letters, which may rule out a root."""
        letters = {name for use in uses for name in self.steps[use].claim.symbols}
        letters &= set(self.figure.variables)
        facts = [fact for fact in self.meaning.givens if fact.symbols & letters]
        return {self._add(Inference(fact, given=True)) for fact in facts}


def pruned(steps: list[Inference], last: Iterable[int]) -> list[Inference]:
    """Only the steps that the `last` ones rest on, numbered afresh, with the givens first."""
    needed = set(last)
    for place in reversed(range(len(steps))):
        needed.update(steps[place].uses if place in needed else ())
    order = sorted(needed, key=lambda place: (not steps[place].given, place))
    number = {old: new for new, old in enumerate(order)}
    return [
        replace(steps[old], uses=tuple(sorted(number[use] for use in steps[old].uses)))
        for old in order
    ]
