"""What a tactic source is told about a goal, and what it gives back."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from prover.environment import Environment, State
from prover.goals import Goal, Term
from prover.retrieval.neighbours import Solved

if TYPE_CHECKING:
    from prover.retrieval.library import Library
    from prover.retrieval.premises import Premise

RETRIEVED = 48
_BLANK = Goal((), Term("other", "Prop", ""), ())


@dataclass(frozen=True)
class Suggestion:
    """`tactic` may be a function that gives tactics. It is called only if its turn comes."""

    tactic: str | Callable[[], Iterable[str]]
    log_probability: float


@dataclass(frozen=True)
class Place:
    """Where a proof is wanted. `prefix` is the file's text up to the gap.

    `missing` are the optional tactics that its imports do not bring.
    """

    theorem: str
    line: int
    prefix: str
    library: Callable[[], "Library | None"]
    earlier: Sequence[Solved]
    missing: frozenset[str]


class Query:
    """Each part is fetched when it is first used."""

    def __init__(self, environment: Environment, state: State, place: Place) -> None:
        self.environment, self.state, self.place = environment, state, place
        self.notes: dict[str, Any] = {}  # for a source to keep what it has worked out

    @cached_property
    def goal(self) -> Goal:
        """Only the head of each term. Blank, where the back end gives nothing but text."""
        return self.environment.describe(self.state, deep=False) or _BLANK

    @cached_property
    def deep(self) -> Goal:
        return self.environment.describe(self.state, deep=True) or _BLANK

    @cached_property
    def premises(self) -> list["Premise"]:
        """The likeliest that are accessible, best first."""
        library, place = self.place.library(), self.place
        if not library:
            return []
        ask = library.ask(self.state.text, place.line, place.theorem, place.earlier)
        return [premise for premise, _ in library.selector.rank(library.index, ask, RETRIEVED)]

    def knows(self, name: str) -> bool:
        """Whether Lean takes it as the name of something."""
        return self.environment.knows(name)


TacticSource = Callable[[Query], Iterable[Suggestion]]
