"""The protocol that both back ends follow, in LeanDojo's shape."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field

from prover.goals import Goal


@dataclass(frozen=True)
class State:
    """Goals that must be solved together; mostly just one. Equal goals give equal states.

    `exposed` are the names that `expose_names` gave to its hidden hypotheses. `origin` is the
    state and tactic that led here, and the place among that tactic's results.
    """

    text: str
    key: str = ""
    exposed: tuple[str, ...] = field(default=(), compare=False)
    origin: "tuple[State, str, int] | None" = field(default=None, compare=False, repr=False)

    def history(self) -> list[str]:
        return [*self.origin[0].history(), self.origin[1]] if self.origin else []


@dataclass(frozen=True)
class ProofFinished:
    pass


@dataclass(frozen=True)
class LeanError:
    error: str


Outcome = tuple[State, ...] | ProofFinished | LeanError


class Environment(ABC):
    """One theorem's states. `root` is where its proof starts."""

    root: State

    def run_tac(self, state: State, tactic: str, seconds: float = 10) -> Outcome:
        """The states that are left, which can be solved apart; or the end; or an error."""
        return self.run_batch(state, [tactic], seconds, explain=True)[0]

    @abstractmethod
    def run_batch(
        self, state: State, tactics: Sequence[str], seconds: float, explain: bool = False
    ) -> list[Outcome]:
        """Each tactic on the same state, for `seconds` each, up to the first that finishes.

        Without `explain`, an error may come without its message, which takes time to write.
        """

    def describe(self, state: State, deep: bool) -> Goal | None:
        """Its first goal: every term if `deep`, else their heads. None if there is only text."""
        return None

    def knows(self, name: str) -> bool:
        """Whether a constant of this name is known to be in scope."""
        return False

    def suggestions(self, state: State, tactic: str) -> list[str]:
        """What a tactic such as `exact?` says to try."""
        return []

    def accepted_by_grind(self, state: State, names: Sequence[str]) -> list[str]:
        """One lemma for which `grind` finds no pattern would spoil the whole call."""
        return list(names)
