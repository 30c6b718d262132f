"""The LeanDojo back end: `lean_dojo.Dojo` behind our protocol. Needs the `leandojo` extra."""

import re
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from typing import Any

from mwp_core import deadline
from mwp_core.errors import InputError
from prover.document import Document
from prover.environment import Environment, LeanError, Outcome, ProofFinished, State
from prover.session import Hole

START_LIMIT = 600  # seconds for Lean to reach the theorem
_ENTERING = threading.Lock()  # a Dojo changes the working directory while it starts


class DojoEnvironment(Environment):
    """A Dojo keeps a proof's goals together, and has no use after a time-out or a crash.

    `start` makes a new one. `allowed` keeps those tactics that our own server would run.
    """

    def __init__(
        self, start: Callable[[], Any], allowed: Callable[[Sequence[str]], Iterator[str]]
    ) -> None:
        self._start, self._allowed, self._stack = start, allowed, ExitStack()
        self._states: dict[State, Any] = {}
        self._enter()

    def _enter(self) -> None:
        with _ENTERING:
            self._dojo, first = self._stack.enter_context(self._start())
        self.root = State(first.pp)
        self._states = {self.root: first}

    def close(self) -> None:
        self._stack.close()
        self._states = {}

    def _theirs(self, state: State) -> Any:
        if not self._states:
            self._enter()
        if state not in self._states and state.origin:
            parent, tactic, _ = state.origin
            self._states[state] = self._dojo.run_tac(self._theirs(parent), _one_tactic(tactic))
        return self._states[state]

    def run_batch(
        self, state: State, tactics: Sequence[str], seconds: float, explain: bool = False
    ) -> list[Outcome]:
        outcomes: list[Outcome] = []
        allowed = set(self._allowed(tactics))
        for tactic in tactics:
            runs = tactic in allowed and deadline.left()
            outcomes.append(self._run(state, tactic, seconds) if runs else LeanError("not run"))
            if outcomes[-1] == ProofFinished():
                break
        return outcomes

    def _run(self, state: State, tactic: str, seconds: float) -> Outcome:
        import lean_dojo

        try:
            before = self._theirs(state)
            self._dojo.proc.timeout = min(seconds, deadline.left())
            result = self._dojo.run_tac(before, _one_tactic(tactic))
            self._dojo.proc.timeout = START_LIMIT
        except (lean_dojo.DojoTacticTimeoutError, lean_dojo.DojoCrashError) as error:
            self.close()
            return LeanError(str(error) or "out of time")
        if isinstance(result, lean_dojo.ProofFinished):
            return ProofFinished()
        if not isinstance(result, lean_dojo.TacticState):
            return LeanError(getattr(result, "error", "the tactic left a sorry"))
        made = State(result.pp, origin=(state, tactic, 0))
        self._states.setdefault(made, result)
        return (made,)

    def available(self, tactics: Sequence[str]) -> Iterator[str]:
        return self._allowed(tactics)


def _one_tactic(text: str) -> str:
    """LeanDojo parses a single tactic, so a sequence goes in brackets."""
    return "(" + text.replace("\n", "\n ") + ")"


@contextmanager
def open_dojo(document: Document, hole: Hole, own: Environment) -> Iterator[Environment]:
    """LeanDojo traces the project's last commit, and replaces a named theorem's whole proof."""
    if not find_spec("lean_dojo"):
        raise InputError('--backend leandojo needs pip install ".[leandojo]" in the clone')
    project, lead = document.toolchain.project, document.within([hole.command[0], hole.gap.span[0]])
    if not project or not (project / ".git").exists():
        raise InputError("--backend leandojo needs a Lake project that is a git repository")
    whole = re.fullmatch(r"(?:(?!:=\s*by\b).)*:=\s*(?:by\s+)?", lead, re.DOTALL)
    if hole.theorem == "example" or not whole or hole.gap.span[1] != hole.command[1]:
        raise InputError(
            f"--backend leandojo needs the whole proof of {hole.theorem} to be one sorry"
        )
    import lean_dojo

    try:
        repository = lean_dojo.LeanGitRepo.from_path(project)
        theorem = lean_dojo.Theorem(repository, document.path.relative_to(project), hole.theorem)
        environment = DojoEnvironment(lambda: lean_dojo.Dojo(theorem, START_LIMIT), own.available)
    except Exception as error:  # noqa: BLE001 - tracing fails in ways that LeanDojo does not list
        raise InputError(f"LeanDojo could not open {hole.theorem}: {error}") from None
    try:
        yield environment
    finally:
        environment.close()
