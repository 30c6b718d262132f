"""Damped least squares that cannot flip or collapse the figure.

A step's size is measured by how much it strains the edges and how much of each guard's margin it
uses up. Degenerate figures are then infinitely far away, and the figure changes no more than the
relations demand.
"""

from dataclasses import dataclass

import numpy as np

from geometry.fit.forms import RADIAN
from geometry.fit.system import Array, Sample, State, System
from mwp_core import deadline

MAX_STEPS = 80
SETTLED = 1e-14  # relative residual at which nothing more can be gained
CONSISTENT = 1e-10  # relative residual below which the relations hold
MAX_STRAIN = 0.6  # of an edge's length, in one step
MAX_GROWTH = 2.0  # of the scale's logarithm, in one step
MARGIN_USE = 0.85  # share of a guard's margin that one step may use
FLAT = 1e-3  # degrees: an angle this small has collapsed
VANISHED = 1e-6  # of the longest edge: an edge this short has collapsed
PATIENCE = 5  # steps without a gain of PROGRESS, after which the fit has stalled
PROGRESS = 0.93
RIDGE = 1e-13  # keeps the equations regular along shifts of the whole figure
SMALL_VARIABLE = 1e-3  # a variable counts as at least this large, so that it can be zero
CENTRING_STEPS = 6
EASY = 1e-3  # the scale and the variables cost this little to change


@dataclass(frozen=True)
class Fit:
    """Where a descent ended. `error` bounds the relative error of what the relations determine."""

    state: State
    values: Array
    residual: float
    error: float
    holds: bool


class Descent:
    """Fits any rows of relations over one system, inside its guards."""

    def __init__(self, system: System, guards: Array) -> None:
        self.system, self.guards = system, guards
        self.samples = 0  # the work done so far

    def _metric(self, sample: Sample) -> tuple[Array, Array]:
        """The cost of moving the points, and each guard's slope as a share of its margin."""
        cut = self.system.scale_column
        closing = self.guards @ sample.slopes[:, :cut] / (self.guards @ sample.values)[:, None]
        metric = sample.strain.T @ sample.strain + closing.T @ closing
        metric.flat[:: cut + 1] += EASY + RIDGE * metric.diagonal()
        return metric, closing

    def _cut_short(self, step: Array, sample: Sample, closing: Array) -> Array:
        cut = self.system.scale_column
        excess = max(
            np.abs(sample.strain @ step[:cut]).max(initial=0) / MAX_STRAIN,
            -(closing @ step[:cut]).min(initial=0) / MARGIN_USE,
            abs(step[cut]) / MAX_GROWTH,
        )
        return step / excess if excess > 1 else step

    def _take(self, state: State, step: Array) -> tuple[State, Sample] | None:
        """The step, halved until it leaves every guard standing."""
        for _ in range(6):
            self.samples += 1
            moved = state.moved(step)
            sample = self.system.sample(moved)
            if sample is not None and (self.guards @ sample.values).min(initial=1) > 0:
                return moved, sample
            step = step / 2
        return None

    def fit(self, rows: Array, state: State) -> Fit:
        """Descend from `state` until the relations hold or no more is gained."""
        system, cut = self.system, self.system.scale_column
        sample = system.sample(state)
        if sample is None:
            return Fit(state, np.zeros(rows.shape[1]), np.inf, np.inf, holds=False)
        sizes, ones = np.abs(rows), np.ones(cut + 1)
        best, idle, caution, worst = np.inf, 0, 0.1, np.inf
        strides = [1.0, 0.0]
        for _ in range(MAX_STEPS):
            deadline.check()
            # A residual is relative to the size of its terms; an angle counts as one radian.
            magnitudes = np.abs(sample.values)
            magnitudes[system.edges : 2 * system.edges] = 0.5 / RADIAN
            magnitudes[2 * system.edges : system.one] += SMALL_VARIABLE
            weights = 1 / (sizes @ magnitudes + 1e-300)
            residuals = rows @ sample.values * weights
            cost, worst = residuals @ residuals, np.abs(residuals).max(initial=0)
            idle = 0 if cost < PROGRESS * best else idle + 1
            if not worst > SETTLED or idle > (PATIENCE if worst > CONSISTENT else 0):
                break
            caution = caution / 4 if cost < best else caution * 8
            best = min(best, cost)
            jacobian = rows @ sample.slopes * weights[:, None]
            # Shrinking the whole figure must not count as bringing two lengths together.
            growth = sizes @ (np.sign(sample.values) * sample.slopes[:, cut])
            jacobian[:, cut] -= residuals * weights * growth
            normal = jacobian.T @ jacobian
            metric, closing = self._metric(sample)
            damping = caution * cost + 1e-13
            free = normal.diagonal()[cut:] * (EASY * damping + 1e-13) + 1e-30
            free[0] += EASY * damping
            normal[:cut, :cut] += damping * metric
            normal.flat[cut * (len(normal) + 1) :: len(normal) + 1] += free
            normal.flat[:: len(normal) + 1] *= 1 + RIDGE
            try:
                step = self._cut_short(
                    np.linalg.solve(normal, -residuals @ jacobian), sample, closing
                )
            except np.linalg.LinAlgError:
                break
            strides.append(np.abs(step / np.concatenate((ones, 1 + np.abs(state.variables)))).max())
            if not (taken := self._take(state, step)):
                break
            state, sample = taken
            if self._collapsed(sample, slack=0.01):
                break
        # The steps shrink at least as fast as the last two did: by half each time at a double root.
        shrinking = min(strides[-1] / (strides[-2] or 1), 1)
        error = max(strides[-1] * shrinking, worst**0.5 if shrinking > 0.25 else 0)
        holds = bool(worst < CONSISTENT) and not self._collapsed(sample)
        return Fit(state, sample.values, float(worst), float(error), holds)

    def _collapsed(self, sample: Sample, slack: float = 1) -> bool:
        lengths = sample.values[: self.system.edges]
        vanished = lengths.min(initial=np.inf) < slack * VANISHED * lengths.max(initial=0)
        return bool(vanished or (self.guards @ sample.values).min(initial=1) < slack * FLAT)

    def centred(self, state: State) -> State:
        """The figure opened out until its angles are as far from flat as they can be."""
        for _ in range(CENTRING_STEPS):
            if (sample := self.system.sample(state)) is None:
                break
            metric, closing = self._metric(sample)
            step = np.zeros(self.system.scale_column + 1 + len(state.variables))
            step[: len(metric)] = np.linalg.solve(metric, closing.sum(axis=0))
            state = (self._take(state, self._cut_short(step, sample, closing)) or (state,))[0]
        return state

    def shaken(self, state: State, size: float, rng: np.random.Generator) -> State:
        """A random figure near `state`, with each edge strained by about `size`."""
        sample = self.system.sample(state)
        if sample is None:
            return state
        metric, closing = self._metric(sample)
        push = rng.standard_normal(len(sample.strain)) @ sample.strain
        others = np.concatenate(([1.0], np.abs(state.variables) + 0.1))
        others *= rng.choice((-1, 1), len(others)) * rng.uniform(0.5, 1, len(others))
        step = np.concatenate((np.linalg.solve(metric, push), others)) * size
        taken = self._take(state, self._cut_short(step, sample, closing))
        return taken[0] if taken else state
