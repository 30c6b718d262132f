"""Our own back end: a file that is open in a Lean server, and survives that server's death."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

from mwp_core import deadline
from mwp_core.errors import InputError
from prover.document import Document, Gap, Span
from prover.environment import Environment, LeanError, Outcome, ProofFinished, State
from prover.goals import Goal
from prover.toolchain import Toolchain
from prover.worker import MEMORY_LIMIT, Worker, WorkerLost

OPEN_LIMIT = 1800  # seconds for Lean to elaborate one file
REQUEST_LIMIT = 60  # seconds for a description, or for replaying one tactic
SUGGESTION_LIMIT = 3  # seconds for a search of the library, which first builds its index
DEPTH = 60  # levels of a term that are described
_HEADER = re.compile(r"^\s*(?:module|prelude|(?:\w+ )*import .*?)\s*$", re.MULTILINE)


@dataclass(frozen=True)
class Hole:
    """One goal at a `sorry`. After `<;>`, one `sorry` may have several."""

    number: int
    gap: Gap
    theorem: str
    command: Span
    proposition: bool
    state: State


@dataclass(frozen=True)
class Report:
    """What Lean found in a file. A command has `declarations`, `tactics` and maybe an `audit`."""

    errors: Sequence[str]
    holes: Sequence[Hole]
    commands: Sequence[Mapping[str, Any]]


def span_of(data: Sequence[Sequence[int]]) -> Span:
    return (data[0][0], data[0][1]), (data[1][0], data[1][1])


def _state(data: Mapping[str, Any], origin: tuple[State, str, int] | None = None) -> State:
    return State(data["text"], data["hash"], tuple(data["exposed"]), origin)


def imports_of(document: Document) -> object:
    """Equal for documents that one process can serve in turn."""
    return document.toolchain, _HEADER.findall(document.text)


class Session:
    """Keeps its process warm from one document to the next, while their imports are the same."""

    def __init__(self, memory: int = MEMORY_LIMIT) -> None:
        self.memory, self.closed = memory, False
        self.worker: Worker | None = None
        self.document: Document | None = None
        self.handles: dict[State, int] = {}
        self.tickets = count(
            1000, 1000
        )  # each tactic of a batch has a number, by which it is cancelled

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """May be called from another thread, to end whatever is running."""
        self.closed = True
        if worker := self.worker:
            worker.stop()

    def warmed(self, toolchain: Toolchain) -> "Session":
        """Starts its process now, so that this is ready by the time it is needed."""
        self.worker = None if self.closed else Worker(toolchain, self.memory)
        return self

    def open(self, document: Document, **extra: Any) -> Report:
        """`extra` may have `trace=True`, `audit=[lines]`, or `quick=True` to skip other proofs."""
        if self.worker and self.document and imports_of(self.document) != imports_of(document):
            self.worker.stop()
            self.worker = None
        self.document = document
        try:
            reply = self._load(extra)
        except WorkerLost as lost:
            if not lost.blameless:
                raise
            reply = self._load(extra)
        commands = reply.get("commands", [])
        holes = [
            Hole(
                hole["state"],
                Gap(span_of(hole["span"]), hole["tactic"]),
                re.sub(r"^(.*\.)?_example.*", "example", hole["declaration"] or ""),
                span_of(hole["command"]),
                hole["proposition"],
                _state(hole["goal"]),
            )
            for command in commands
            for hole in command["holes"]
        ]
        distinct = {(hole.gap.span[0], hole.state): hole for hole in reversed(holes)}
        return Report(reply["errors"], sorted(distinct.values(), key=lambda h: h.number), commands)

    def open_valid(self, document: Document, **extra: Any) -> Report:
        """Raises InputError with Lean's own messages if the file does not compile."""
        report = self.open(document, **extra)
        if report.errors:
            raise InputError("the file does not compile:\n" + "".join(report.errors).strip())
        return report

    def _load(self, extra: Mapping[str, Any]) -> Any:
        document = self.document
        assert document
        if not self.worker or self.worker.process.poll() is not None:
            self.worker = Worker(document.toolchain, self.memory)
        if self.closed:
            self.worker.stop()
            raise KeyboardInterrupt
        self.handles.clear()
        self.worker.send(
            op="open",
            text=document.text,
            path=str(document.path),
            module=document.toolchain.module_of(document.path),
            options=list(document.options.items()),
            **{"trace": False, "audit": [], "quick": False, **extra},
        )
        reply = self.worker.receive(OPEN_LIMIT)
        self._roots = reply.get("roots", 0)
        return reply

    def live(self) -> Worker:
        """Its worker, started again if it was lost."""
        if not self.worker or self.worker.process.poll() is not None:
            self._load({"quick": True})
        assert self.worker
        return self.worker

    def ask(self, seconds: float = REQUEST_LIMIT, **request: Any) -> Any:
        worker = self.live()
        worker.send(**request)
        return worker.receive(seconds)

    def at(self, hole: Hole) -> "AtHole":
        """Releases the states of the hole before."""
        if self.handles:
            self.handles.clear()
            try:
                self.ask(op="release", keep=self._roots)
            except WorkerLost:
                self.worker = None
        return AtHole(self, hole)


class AtHole(Environment):
    def __init__(self, session: Session, hole: Hole) -> None:
        self._session, self._number, self.root = session, hole.number, hole.state
        self._known: dict[tuple[str, str], bool] = {}

    def _handle(self, state: State) -> int:
        """After a restart, a state is made again by replaying the tactics that led to it."""
        self._session.live()
        handles = self._session.handles
        if state.origin is None:
            return handles.setdefault(state, self._number)
        if state not in handles:
            parent, tactic, place = state.origin
            request: dict[str, Any] = {"tactics": [tactic], "ticket": 0, "explain": False}
            reply = self._session.ask(op="run", state=self._handle(parent), **request)
            if place >= len(reply.get("goals", ())):
                raise WorkerLost("a state could not be made again")
            handles[state] = reply["goals"][place]["state"]
        return handles[state]

    def run_batch(
        self, state: State, tactics: Sequence[str], seconds: float, explain: bool = False
    ) -> list[Outcome]:
        outcomes: list[Outcome] = []
        retried = -1
        while len(outcomes) < len(tactics) and ProofFinished() not in outcomes[-1:]:
            try:
                for outcome in self._run(state, tactics[len(outcomes) :], seconds, explain):
                    outcomes.append(outcome)  # kept, if the next tactic loses the worker
            except WorkerLost as lost:
                if not lost.blameless or retried == len(outcomes):
                    outcomes.append(LeanError(str(lost)))
                retried = len(outcomes) if lost.blameless else -1
                if not deadline.left():
                    break
        return outcomes

    def _run(
        self, state: State, tactics: Sequence[str], seconds: float, explain: bool
    ) -> Iterator[Outcome]:
        handle, first = self._handle(state), next(self._session.tickets)
        worker = self._session.live()
        worker.send(op="run", state=handle, tactics=list(tactics), ticket=first, explain=explain)
        for ticket, tactic in enumerate(tactics, first):
            reply = worker.receive(min(seconds, deadline.left()), ticket)
            if "error" in reply:
                yield LeanError(reply["error"])
            elif not reply["goals"]:
                yield ProofFinished()
                return
            else:
                goals = reply["goals"]
                states = [_state(goal, (state, tactic, n)) for n, goal in enumerate(goals)]
                for made, goal in zip(states, goals, strict=True):
                    self._session.handles.setdefault(made, goal["state"])
                yield tuple(states)

    def _about(self, state: State, **request: Any) -> Any:
        for _ in range(2):
            try:
                return self._session.ask(state=self._handle(state), **request)
            except WorkerLost as lost:
                if not lost.blameless:
                    break
        return None

    def describe(self, state: State, deep: bool) -> Goal | None:
        seconds = min(REQUEST_LIMIT, deadline.left())
        reply = self._about(state, seconds=seconds, op="describe", depth=DEPTH * deep)
        return Goal.of(reply) if reply else None

    def available(self, tactics: Sequence[str]) -> Iterator[str]:
        return iter(self._about(self.root, op="parses", tactics=list(tactics)) or ())

    def _holding(self, op: str, names: Sequence[str]) -> list[str]:
        if new := [name for name in names if (op, name) not in self._known]:
            held = self._about(self.root, op=op, names=new) or ()
            self._known |= {(op, name): name in held for name in new}
        return [name for name in names if self._known[op, name]]

    def knows(self, name: str) -> bool:
        return bool(self._holding("knows", [name]))

    def accepted_by_grind(self, state: State, names: Sequence[str]) -> list[str]:
        return self._holding("patterns", names)

    def suggestions(self, state: State, tactic: str) -> list[str]:
        self.run_batch(state, [tactic], SUGGESTION_LIMIT)
        said = self._about(state, op="said") or ""
        return re.findall(r"Try this:\s*(?:\[apply\] )?(.*)", said, re.DOTALL)
