"""A small interior-point solver, which proposes the squares that a certificate needs."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from mwp_core import deadline

Array = NDArray[np.float64]
STEPS = 40
NOISE = 2e-5  # an eigenvalue below this share of the trace is zero


def gram_matrices(scalars: Array, blocks: Sequence[Array]) -> tuple[Array, list[Array]] | None:
    """x ≥ 0 and X ⪰ 0, of trace 1 and the highest rank, with `scalars`·x + Σ `blocks`·X = 0.

    Each has a row for each equation. None if there is no solution.
    """
    sizes = [block.shape[1] for block in blocks]
    flat = np.hstack([scalars, *(block.reshape(len(block), -1) for block in blocks)])
    _, weights, rows = np.linalg.svd(flat, full_matrices=False)
    trace = np.concatenate([np.ones(scalars.shape[1]), *(np.eye(n).ravel() for n in sizes)])
    flat = np.vstack([rows[weights > 1e-9 * weights.max()], trace / np.linalg.norm(trace)])
    cuts = np.cumsum([scalars.shape[1], *(n * n for n in sizes)])[:-1]
    first, *rest = np.split(flat, cuts, axis=1)
    # A scalar is a block of size one, and blocks of one size are stacked.
    stacks = [first[:, :, None, None]]
    stacks += [part.reshape(len(flat), 1, n, n) for part, n in zip(rest, sizes, strict=True)]
    target = np.append(np.zeros(len(flat) - 1), 1 / np.linalg.norm(trace))
    order = trace.sum()
    slack = [np.broadcast_to(np.eye(a.shape[2]), a.shape[1:]).copy() for a in stacks]
    primal, dual = [s / order for s in slack], np.zeros(len(flat))
    for _ in range(STEPS):
        deadline.check()
        miss = target - _apply(stacks, primal)
        if np.abs(miss).max() < 1e-10 or dual[-1] > 1e7:
            break
        try:
            primal, dual, slack = _step(stacks, miss, primal, dual, slack, order)
        except np.linalg.LinAlgError:
            break
    if not np.abs(target - _apply(stacks, primal)).max() < 1e-6:
        return None
    return primal[0].ravel(), [matrix[0] for matrix in primal[1:]]


def _apply(stacks: Sequence[Array], matrices: Sequence[Array]) -> Array:
    return np.asarray(sum(np.tensordot(a, x, 3) for a, x in zip(stacks, matrices, strict=True)))


def _step(
    stacks: Sequence[Array],
    miss: Array,
    primal: Sequence[Array],
    dual: Array,
    slack: Sequence[Array],
    order: float,
) -> tuple[list[Array], Array, list[Array]]:
    """One damped Newton step along the central path, in the HKM direction."""
    gap = 0.15 * sum(np.sum(x * s) for x, s in zip(primal, slack, strict=True)) / order
    inverse = [np.linalg.inv(s) for s in slack]
    residue = [-np.tensordot(dual, a, 1) - s for a, s in zip(stacks, slack, strict=True)]
    pull = [gap * v - x - x @ r @ v for x, v, r in zip(primal, inverse, residue, strict=True)]
    schur = sum(
        a.reshape(len(a), -1) @ (x @ a @ v).reshape(len(a), -1).T
        for a, x, v in zip(stacks, primal, inverse, strict=True)
    )
    change = np.linalg.solve(schur, miss - _apply(stacks, pull))
    pushed = [np.tensordot(change, a, 1) for a in stacks]
    moves = [p + x @ u @ v for p, x, u, v in zip(pull, primal, pushed, inverse, strict=True)]
    moves = [(m + m.swapaxes(1, 2)) / 2 for m in moves]
    shifts = [r - u for r, u in zip(residue, pushed, strict=True)]
    length = min(_room(primal, moves), _room(slack, shifts))
    return (
        [x + length * m for x, m in zip(primal, moves, strict=True)],
        dual + length * change,
        [s + length * m for s, m in zip(slack, shifts, strict=True)],
    )


def _room(matrices: Sequence[Array], moves: Sequence[Array]) -> float:
    lowest = 0.0
    for matrix, move in zip(matrices, moves, strict=True):
        root = np.linalg.inv(np.linalg.cholesky(matrix))
        lowest = min(lowest, np.linalg.eigvalsh(root @ move @ root.swapaxes(1, 2)).min())
    return min(1.0, 0.9 / max(-lowest, 1e-12))


def rational_squares(gram: Array) -> list[list[Fraction]]:
    """Vectors whose squares surround `gram` and vanish where it does."""
    sizes, vectors = np.linalg.eigh(gram)
    span, pivots = vectors[:, sizes > NOISE].T.copy(), []
    for row in range(len(span)):
        pivots.append(pivot := int(np.abs(span[row]).argmax()))
        span[row] /= span[row, pivot]
        others = np.arange(len(span)) != row
        span[others] -= np.outer(span[others, pivot], span[row])
    if not pivots:
        return []
    basis = np.array([[_simplest(x, 1e-3) for x in row] for row in span])
    lower = np.linalg.cholesky(gram[np.ix_(pivots, pivots)] + 1e-12 * np.eye(len(pivots)))
    mixes = (lower / np.diag(lower)).T
    found = [*basis]
    for error in (0.1, 1e-3):
        rounded = np.array([[_simplest(x, error) for x in row] for row in mixes]) @ basis
        found += [*rounded]
    # The rounding's error is made up by small multiples of these.
    found += [a + sign * b for n, a in enumerate(basis) for b in basis[:n] for sign in (1, -1)]
    return [list(vector) for vector in found]


def _simplest(value: float, error: float) -> Fraction:
    near = (Fraction(value).limit_denominator(2**n) for n in range(30))
    return next(q for q in near if abs(q - value) <= error)
