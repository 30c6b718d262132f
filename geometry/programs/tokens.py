"""Programs as the decoder writes them: a token at a time, each with the value that it brings."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from geometry.programs.language import CONSTANTS, OPERATIONS, operands
from geometry.programs.observing import MAX_NUMBERS
from mwp_core.errors import InputError
from mwp_core.expression import Expr

MAX_STEPS = 8
LENGTH = 26
END = "."  # also stands before the first token, and after the last
TOKENS = (
    END,
    *OPERATIONS,
    *(f"C_{n}" for n in range(len(CONSTANTS))),
    *(f"N_{n}" for n in range(MAX_NUMBERS)),
    *(f"V_{n}" for n in range(MAX_STEPS)),
)
PLACES = {token: place for place, token in enumerate(TOKENS)}


@dataclass(frozen=True)
class Draft:
    """A program so far, already executed. `known` are the operands that it may use.

    `values` has, for each token, the operand that it names and the result that it completes.
    """

    known: dict[str, float]
    tokens: tuple[str, ...] = (END,)
    values: tuple[tuple[float, float], ...] = ((0, 0),)
    steps: int = 0
    lacking: int = 0  # operands of the last operation

    @staticmethod
    def of(numbers: Sequence[Expr]) -> "Draft":
        return Draft({name: value.evaluate() for name, value in operands(numbers).items()})

    @property
    def allowed(self) -> list[str]:
        """The grammar. Every result but the last must be used."""
        if self.lacking:
            return list(self.known)
        used = all(f"V_{n}" in self.tokens for n in range(self.steps - 1))
        room = LENGTH - len(self.tokens) if self.steps < MAX_STEPS else 0
        fitting = [op for op, operation in OPERATIONS.items() if operation.arity < room]
        return [END] * (self.steps > 0 and used) + fitting

    def then(self, token: str) -> "Draft | None":
        """None if the token completes an operation that has no positive value."""
        tokens = (*self.tokens, token)
        if token in OPERATIONS:
            values = (*self.values, (0, 0))
            return Draft(self.known, tokens, values, self.steps, OPERATIONS[token].arity)
        known, result = self.known, 0.0
        if self.lacking == 1:
            start = max(n for n, other in enumerate(tokens) if other in OPERATIONS)
            try:
                result = OPERATIONS[tokens[start]].value([known[t] for t in tokens[start + 1 :]])
            except InputError:
                return None
            if not 1e-9 < result < 1e12:
                return None
            known = known | {f"V_{self.steps}": result}
        values = (*self.values, (known[token], result))
        return Draft(known, tokens, values, self.steps + bool(result), self.lacking - 1)

    def arrays(self) -> tuple[NDArray[np.int16], NDArray[np.float32]]:
        return np.array([PLACES[t] for t in self.tokens], np.int16), np.array(self.values, "f")


def encoded(
    program: str, numbers: Sequence[Expr]
) -> tuple[NDArray[np.int16], NDArray[np.float32]] | None:
    """Padded to LENGTH. None if the decoder could not write it."""
    draft: Draft | None = Draft.of(numbers)
    for token in program.split():
        draft = draft.then(token) if draft and token in draft.allowed else None
    if not draft:
        return None
    (tokens, values), room = draft.arrays(), LENGTH + 1 - len(draft.tokens)
    return np.pad(tokens, (0, room)), np.pad(values, ((0, room), (0, 0)))
