"""Whether a set of relations determines the goals: one value, several, any, or none."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from itertools import combinations, islice

import numpy as np
from numpy.typing import NDArray

from geometry.fit.descent import VANISHED, Descent, Fit
from geometry.fit.forms import Form
from geometry.fit.system import Array, Fitted, State, System

NUDGE = 0.25  # strain of the shake that tests for freedom
SAME_VALUE = 2e-5  # relative: a double root is found to about a tenth of this
LEAST_SLACK = 1e-9  # relative: a goal that moves more than this in a well-posed fit is free
NEAR_MISS = 0.01  # relative residual
RESTARTS = 3  # searches for another root, where the first looks like the drawing
MORE_RESTARTS = 12  # and where it does not
CLEARLY_ACUTE = 3.0  # degrees from a right angle, beyond which the drawing says which side
RANK = 1e-7  # a singular value below this, among unit rows, is zero
MAX_SUBSETS = 1000
USUAL_SIZE = 20.0  # of a figure with no stated length


class Kind(Enum):
    DETERMINED = "determined"
    AMBIGUOUS = "ambiguous"
    FREE = "free"
    IMPOSSIBLE = "impossible"


@dataclass(frozen=True)
class Verdict:
    """`roots` holds the goals' values for each figure that fits; `free` says which goals vary."""

    kind: Kind
    roots: tuple[tuple[float, ...], ...] = ()
    error: float = 0.0
    free: tuple[bool, ...] = ()
    positive: bool = False  # a root with a negative variable was passed over
    figure: Fitted | None = field(default=None, compare=False)  # one that fits


def same(first: Sequence[float], second: Sequence[float], slack: float = SAME_VALUE) -> bool:
    return not _differ(np.array(first), np.array(second), slack).any()


def _differ(first: Array, second: Array, slack: float = SAME_VALUE) -> NDArray[np.bool_]:
    return np.asarray(np.abs(first - second) > slack * (np.abs(first) + np.abs(second)) / 2 + 1e-11)


class Judge:
    """Judges any subset of some facts, each of which is a list of forms that must be zero.

    `sizes` are the goals that are positive in any real figure. `corners` are the drawn angles,
    which choose between roots by being acute or obtuse.
    """

    def __init__(
        self,
        facts: Sequence[Sequence[Form]],
        goals: Sequence[Form],
        sizes: Sequence[Form],
        guards: Sequence[Form],
        corners: Sequence[Form],
        drawn: Mapping[str, complex],
    ) -> None:
        forms = [form for fact in facts for form in fact]
        self.system = system = System([*forms, *goals, *guards, *corners], drawn)
        self.descent = Descent(system, system.matrix(guards))
        self._rows, self._goals = system.matrix(forms), system.matrix(goals)
        self._owner = np.repeat(np.arange(len(facts)), [len(fact) for fact in facts])
        self._sizes = system.matrix(sizes)
        self._count = len(facts)
        self._corners = system.matrix(corners)
        self._rng = np.random.default_rng(0)

    def _select(self, facts: Sequence[int]) -> Array:
        chosen = np.zeros(self._count, bool)
        chosen[list(facts)] = True
        return self._rows[chosen[self._owner]]

    def _starts(self, rows: Array) -> Iterator[State]:
        """The drawing, scaled to the givens; then with other scales and variables."""
        system = self.system
        ones = np.ones(len(system.variables))
        sample = system.sample(State(system.drawn, 1.0, ones))
        scale = USUAL_SIZE
        if sample is not None:
            lengths = rows[:, : system.edges] @ sample.values[: system.edges]
            plain = ~rows[:, system.edges : system.one].any(axis=1)
            plain &= lengths * rows[:, system.one] < 0
            if plain.any():
                scale = float(np.median(-rows[plain, system.one] / lengths[plain]))
        yield State(system.drawn, scale, 5 * ones)
        for size in (20.0, 0.05, -1.0, 3.0, 0.3, 300.0, -20.0) if len(ones) else ():
            spread = self._rng.uniform(0.8, 1.25, len(ones))
            yield State(system.drawn, scale * abs(size), 5 * size * spread)

    def _wander(self, state: State) -> State:
        for _ in range(3):
            state = self.descent.shaken(state, 1.0, self._rng)
        return state

    def fit(self, facts: Sequence[int], near: Fit | None = None) -> Fit:
        """A figure in which the facts hold, or else the nearest miss."""
        rows = self._select(facts)
        starts = self._starts(rows)
        first = next(starts)
        best = self.descent.fit(rows, near.state if near else first)
        curved = self.system.curved[2 * self.system.edges : self.system.one].any()
        for start in [first] * bool(near) + list(starts)[: 7 if curved else 1]:
            if best.holds:
                break
            best = min(best, self.descent.fit(rows, start), key=lambda f: (not f.holds, f.residual))
        return best

    def figure(self, shake: bool) -> Fitted | None:
        """One in which all the facts hold. A `shake` undoes what the drawing has by accident."""
        every = range(self._count)
        fit = self.fit(every)
        for _ in range(3 * (shake and fit.holds)):
            again = self.descent.fit(self._rows, self.descent.shaken(fit.state, NUDGE, self._rng))
            fit = again if again.holds else fit
        return self.system.named(fit.state) if fit.holds else None

    def misfits(self, fit: Fit) -> Array:
        """For each fact, how far it is from holding, relative to the size of its terms."""
        sizes = np.abs(self._rows) @ np.abs(fit.values) + 1e-9
        sizes[self._rows[:, self.system.edges : 2 * self.system.edges].any(axis=1)] = 60
        worst = np.zeros(self._count)
        np.maximum.at(worst, self._owner, np.abs(self._rows @ fit.values) / sizes)
        return worst

    def fewest(
        self, base: Sequence[int], givens: Sequence[int], fit: Fit, every: bool = False
    ) -> list[tuple[int, ...]]:
        """The smallest sets of givens that, with `base`, hold the goals still to first order.

        With `every`, also the larger sets that have nothing to spare.
        """
        sample = self.system.sample(
            self.descent.fit(
                self._select(base), self.descent.shaken(fit.state, NUDGE, self._rng)
            ).state
        )
        if sample is None:
            return []

        def slopes(rows: Array) -> Array:
            raw = rows @ sample.slopes
            return np.asarray(raw / (np.linalg.norm(raw, axis=1, keepdims=True) + 1e-300))

        def beyond(vectors: Array, span: Array) -> Array:
            """The part of each vector that is outside the span of some rows."""
            _, sizes, axes = np.linalg.svd(span, full_matrices=False)
            axes = axes[sizes > RANK]
            return np.asarray(vectors - vectors @ axes.T @ axes)

        held = slopes(self._select(base))
        goals, rows = beyond(slopes(self._goals), held), beyond(slopes(self._rows), held)
        sets = (chosen for size in range(len(givens) + 1) for chosen in combinations(givens, size))
        found: list[tuple[int, ...]] = []
        for chosen in islice(sets, MAX_SUBSETS):
            if found and len(chosen) > len(found[0]) and not every:
                break
            if any(set(smaller) <= set(chosen) for smaller in found):
                continue
            if np.abs(beyond(goals, rows[np.isin(self._owner, chosen)])).max() < RANK:
                found.append(chosen)
        return found

    def implies(self, facts: Sequence[int], other: int, fit: Fit) -> bool:
        """Whether a fact that holds at `fit` still holds once the figure has been shaken."""
        again = self.descent.fit(
            self._select(facts), self.descent.shaken(fit.state, NUDGE, self._rng)
        )
        return again.holds and bool(self.misfits(again)[other] < SAME_VALUE)

    def verdict(self, facts: Sequence[int], fit: Fit | None = None, roots: bool = True) -> Verdict:
        """Judge the facts, from `fit` if they are known to hold there."""
        if fit is None:
            fit = self.fit(facts)
            # A near miss is a rounded given; a wide one may only be a drawing far from scale.
            if not fit.holds and fit.residual > NEAR_MISS:
                rows = self._select(facts)
                fit = self.descent.fit(rows, self.descent.centred(next(self._starts(rows))))
        if not fit.holds:
            return Verdict(Kind.IMPOSSIBLE)
        verdict = self._verdict(facts, fit, roots)
        span = min(fit.values[: self.system.edges].max(initial=0), 1)
        collapsed = (self._sizes @ fit.values < VANISHED * span**2).any()
        return Verdict(Kind.IMPOSSIBLE) if collapsed and verdict.kind is not Kind.FREE else verdict

    def _verdict(self, facts: Sequence[int], fit: Fit, roots: bool) -> Verdict:
        rows, values = self._select(facts), self._goals @ fit.values
        figure = self.system.named(fit.state)
        if self._follows_linearly(rows):
            return Verdict(Kind.DETERMINED, (tuple(values.tolist()),), 1e-13, figure=figure)
        # A zero slope proves nothing, and a double root has a slope: so move, and fit again.
        for size in (NUDGE, NUDGE / 4, NUDGE / 16, NUDGE / 64):
            again = self.descent.fit(rows, self.descent.shaken(fit.state, size, self._rng))
            if again.holds:
                break
        moved = self._goals @ again.values
        slack = min(LEAST_SLACK + 100 * max(fit.error, again.error), SAME_VALUE)
        free = _differ(values, moved, slack) | (not again.holds)
        if free.any() and not (again.holds and self._is_isolated(rows, fit, slack)):
            return Verdict(
                Kind.FREE,
                (tuple(values.tolist()),),
                free=tuple(free.tolist()),
                figure=self.system.named(again.state) if again.holds else figure,
            )
        drift = np.abs(values - moved) / (np.abs(values) + 1e-300)
        error = max(float(drift[~free].max(initial=0)), min(fit.error, slack))
        if not roots:
            return Verdict(Kind.DETERMINED, (tuple(values.tolist()),), error, figure=figure)
        return self._choose_root(rows, fit, again, error)

    def _follows_linearly(self, rows: Array) -> bool:
        """Whether each goal is a combination of the rows, in which case it can have one value."""
        if not len(rows):
            return False
        varying, goals = rows.copy(), self._goals.copy()
        varying[:, self.system.one] = goals[:, self.system.one] = 0
        gram = varying @ varying.T
        gram.flat[:: len(gram) + 1] *= 1 + 1e-11
        gram.flat[:: len(gram) + 1] += 1e-300
        rest = goals - np.linalg.solve(gram, varying @ goals.T).T @ varying
        return bool((np.abs(rest) <= 1e-9 * np.abs(goals).max(axis=1, keepdims=True)).all())

    def _is_isolated(self, rows: Array, fit: Fit, slack: float) -> bool:
        """Whether the shake only jumped to a neighbouring root: small ones then come back."""
        for _ in range(2):
            again = self.descent.fit(rows, self.descent.shaken(fit.state, 0.03, self._rng))
            drift = _differ(self._goals @ fit.values, self._goals @ again.values, slack / 10)
            if not again.holds or drift.any():
                return False
        return True

    def _choose_root(self, rows: Array, first: Fit, again: Fit, error: float) -> Verdict:
        system = self.system
        settled = ~_differ(self._corners @ first.values, self._corners @ again.values)
        corners = self._corners[settled]
        drawn = corners[:, system.one] - 90
        clear = np.abs(drawn) > CLEARLY_ACUTE

        def unlike(fit: Fit) -> float:
            """Degrees by which corners are on the other side of a right angle than drawn."""
            beyond = corners @ fit.values - 90
            return float(np.abs(beyond)[clear & (beyond * drawn < 0)].sum())

        def unclear(fit: Fit) -> list[float]:
            return list(np.sign((corners @ fit.values - 90)[~clear].round(2)))

        curved = system.curved[2 * system.edges : system.one].any()
        starts = list(self._starts(rows))[1:] if curved else []
        torn = any(unclear(first))  # a corner drawn square that is not
        count = MORE_RESTARTS if unlike(first) > CLEARLY_ACUTE or torn else RESTARTS
        starts += [self._wander(first.state) for _ in range(count)]
        fits = [first, again, *(self.descent.fit(rows, start) for start in starts)]
        fits = [f for f in fits if f.holds and (self._sizes @ f.values > 0).all()] or [first]
        best = min(fits, key=unlike)
        fits = [f for f in fits if unlike(f) < unlike(best) + 1 or unclear(f) != unclear(best)]
        likely = self._distinct(fits)
        plain = [fit for fit in fits if (fit.state.variables >= 0).all()]
        positive = self._distinct(plain)
        if len(likely) > 1 and len(positive) == 1:
            figure = system.named(plain[0].state)
            return Verdict(Kind.DETERMINED, positive, error, positive=True, figure=figure)
        kind = Kind.DETERMINED if len(likely) == 1 else Kind.AMBIGUOUS
        return Verdict(kind, likely, error, figure=system.named(best.state))

    def _distinct(self, fits: Sequence[Fit]) -> tuple[tuple[float, ...], ...]:
        roots: list[tuple[float, ...]] = []
        for fit in fits:
            values = tuple((self._goals @ fit.values).tolist())
            if not any(same(values, root) for root in roots):
                roots.append(values)
        return tuple(sorted(roots))
