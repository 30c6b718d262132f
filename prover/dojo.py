"""The LeanDojo back end. It needs the `leandojo` extra, and nothing of our own server."""

import re
import subprocess
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, closing
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from mwp_core import deadline
from mwp_core.errors import InputError
from prover.attempts import Watch, attempt, conclude
from prover.checking import STANDARD, Verdict
from prover.document import Document, Gap, chosen
from prover.environment import Environment, LeanError, Outcome, ProofFinished, State
from prover.query import Place
from prover.result import Result
from prover.settings import Settings

START_LIMIT = 600  # seconds for Lean to reach the theorem
_REFUSED = re.compile(
    r"\b(sorry|admit|stop|run_\w+|by_elab|include_str|unsafe|eval%|native\w*|bv_decide|bv_check|debug)"
    r"|(exact|apply)\?"
)
_PARTS = re.compile(
    r"/-.*?-/|--[^\n]*|^(?P<scope>namespace|section|noncomputable section|end)\b *(?P<space>\S*)"
    r"|\b(?:theorem|lemma) +(?P<name>[^\s:({\[]+)(?:(?!\n\S|:=\s*by\b).)*?"
    r":=\s*(?P<by>by\s+)?(?P<gap>sorry)\b(?! *\n +\S)",
    re.DOTALL | re.MULTILINE,
)


class DojoEnvironment(Environment):
    """A Dojo keeps a proof's goals together, and has no use after a time-out or a crash.

    `start` makes a new one.
    """

    def __init__(self, start: Callable[[], Any]) -> None:
        self._start, self._stack = start, ExitStack()
        self._states: dict[State, Any] = {}
        self._enter()

    def _enter(self) -> None:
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
        for tactic in tactics:
            runs = deadline.left() and not _REFUSED.search(tactic)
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


def _one_tactic(text: str) -> str:
    """LeanDojo parses a single tactic, so a sequence goes in brackets."""
    return "(" + text.replace("\n", "\n ") + ")"


def unproved(document: Document) -> dict[Gap, str]:
    """The full name of each theorem whose whole proof is `sorry`. LeanDojo opens no other gap."""
    scopes, found = list[str](), {}
    for part in _PARTS.finditer(document.text.replace("\r", " ")):
        if part["scope"] == "end":
            del scopes[-1:]
        elif part["scope"]:
            scopes.append(part["space"] * (part["scope"] == "namespace"))
        elif part["gap"]:
            before = document.text[: part.start("gap")]
            line, column = before.count("\n") + 1, len(before.rpartition("\n")[2])
            name = ".".join(filter(None, [*scopes, part["name"]])).rpartition("_root_.")[2]
            found[Gap(((line, column), (line, column + 5)), bool(part["by"]))] = name
    return found


def _compiled(document: Document, last_line: str = "") -> tuple[bool, str]:
    toolchain = document.toolchain
    options = [f"-D{name}={value}" for name, value in document.options.items()]
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, document.path.name)).write_bytes(
            f"{document.text}\n{last_line}".encode()
        )
        command = [toolchain.lean, *options, path.name]
        run = subprocess.run(
            command, cwd=folder, env=toolchain.environment, capture_output=True, encoding="utf-8"
        )
    return not run.returncode, run.stdout + run.stderr


def check(
    document: Document, names: Mapping[Gap, str], proofs: Mapping[Gap, str]
) -> dict[Gap, Verdict]:
    """Each proof in turn is added to the file, and `lean` itself prints its theorem's axioms."""
    kept, verdicts = dict[Gap, str](), {}
    for gap, proof in proofs.items():
        good, said = _compiled(
            document.filled({**kept, gap: proof})[0], f"#print axioms {names[gap]}"
        )
        listed = re.search(r"depends on axioms: \[([^\]]*)\]\s*$", said)
        axioms = sorted(listed[1].replace(",", " ").split()) if listed else []
        extra = [axiom for axiom in axioms if axiom not in STANDARD]
        if (
            not good
            or _REFUSED.search(proof)
            or not (listed or said.rstrip().endswith("any axioms"))
        ):
            verdicts[gap] = Verdict("rejected", message=said.strip())
        else:
            kept[gap] = proof
            verdicts[gap] = Verdict("conditional" if extra else "proved", axioms, extra)
    return verdicts


def search(
    document: Document, theorem: str | None, settings: Settings, watch: Watch
) -> list[Result]:
    """LeanDojo traces the project's last commit, which takes long the first time."""
    if not find_spec("lean_dojo"):
        raise InputError('--backend leandojo needs pip install ".[leandojo]" in the clone')
    project = document.toolchain.project
    if not project or not (project / ".git").exists() or not document.path.is_relative_to(project):
        raise InputError(
            "--backend leandojo needs a file in a Lake project that is a git repository"
        )
    good, said = _compiled(document)
    if not good:
        raise InputError(f"the file does not compile:\n{said.strip()}")
    names, found = unproved(document), []
    if not names and "sorry" in said:
        raise InputError("--backend leandojo needs a theorem whose whole proof is one sorry")
    wanted = chosen(list(names.values()), theorem)
    for gap, name in names.items():
        if name in wanted:
            prefix = document.text[: document.offset(gap.span[0])]
            place = Place(name, gap.span[0][0], prefix, lambda: None, (), frozenset())
            with closing(_open(project, document.path, name)) as lean:
                found.append(attempt(lean, place, gap, settings, watch))
    return conclude(found, lambda proofs: check(document, names, proofs))


def _open(project: Path, file: Path, name: str) -> DojoEnvironment:
    import lean_dojo

    try:
        repository = lean_dojo.LeanGitRepo.from_path(project)
        theorem = lean_dojo.Theorem(repository, file.relative_to(project), name)
        return DojoEnvironment(lambda: lean_dojo.Dojo(theorem, START_LIMIT))
    except Exception as error:  # noqa: BLE001 - tracing fails in ways that LeanDojo does not list
        raise InputError(f"LeanDojo could not open {name}: {error}") from None
