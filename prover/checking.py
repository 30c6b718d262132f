"""Accepts proofs only when a fresh Lean process has checked the whole file with them in place."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from prover.document import Document, Gap
from prover.session import Report, Session

STANDARD = frozenset({"propext", "Classical.choice", "Quot.sound"})
_OWN_LIBRARIES = ("Init", "Std", "Lean")  # their axioms trust the compiler; no user chose them


@dataclass(frozen=True)
class Verdict:
    """`status` is proved, conditional or rejected. `message` says why it was rejected."""

    status: str
    axioms: Sequence[str] = ()
    depends_on: Sequence[str] = ()
    message: str = ""


def check(
    document: Document, before: Report, proofs: Mapping[Gap, str], fresh: Callable[[], Session]
) -> dict[Gap, Verdict]:
    """If they fail together, halves are added in turn, so that a bad proof costs only itself."""
    kept: dict[Gap, str] = {}
    verdicts: dict[Gap, Verdict] = {}
    waiting = [list(proofs)] if proofs else []
    while waiting:
        gaps = waiting.pop()
        trial = kept | {gap: proofs[gap] for gap in gaps}
        found = _verdicts(document, before, trial, fresh)
        if all(verdict.status != "rejected" for verdict in found.values()):
            kept, verdicts = trial, verdicts | found
        elif len(gaps) > 1:
            waiting += [gaps[len(gaps) // 2 :], gaps[: len(gaps) // 2]]
        else:
            verdicts[gaps[0]] = next(v for v in found.values() if v.status == "rejected")
    return verdicts


def _verdicts(
    document: Document, before: Report, proofs: Mapping[Gap, str], fresh: Callable[[], Session]
) -> dict[Gap, Verdict]:
    filled, lines = document.filled(proofs)
    with fresh() as session:
        after = session.open(filled, audit=list(lines.values()))
    gaps = {hole.gap for hole in before.holes}
    fault = "".join(after.errors).strip()
    if not fault and len(after.commands) != len(before.commands):
        fault = "the proof changes the file's commands"
    if not fault and len({hole.gap for hole in after.holes}) != len(gaps - set(proofs)):
        fault = "the proof holds a sorry"
    if fault:
        return dict.fromkeys(proofs, Verdict("rejected", message=fault))
    audits = [
        (old["audit"], new["audit"])
        for old, new in zip(before.commands, after.commands, strict=True)
    ]
    return {
        gap: next(
            _judge(old, new, any(_holds(old, other) for other in gaps - set(proofs)))
            for old, new in audits
            if old and _holds(old, gap)
        )
        for gap in proofs
    }


def _holds(audit: Mapping[str, Any], gap: Gap) -> bool:
    return bool(tuple(audit["span"][0]) <= gap.span[0] < tuple(audit["span"][1]))


def _judge(old: Mapping[str, Any], new: Mapping[str, Any], unfinished: bool) -> Verdict:
    """`unfinished` if the command has a `sorry` that was not replaced."""
    axioms = sorted(set(new["axioms"]))
    if new["statements"] != old["statements"]:
        return Verdict("rejected", message="the proof changes the statement")
    known = {name for name, _, _ in old["gaps"]}
    for name, home, kind in new["gaps"]:
        trusts_compiler = (home or "").split(".")[0] in _OWN_LIBRARIES
        if (kind == "own sorry" and not unfinished) or (
            name not in known and (kind == "own axiom" or trusts_compiler)
        ):
            return Verdict(
                "rejected", message=f"the proof brings in {'a sorry' if 'sorry' in kind else name}"
            )
    if set(axioms) <= STANDARD:
        return Verdict("proved", axioms)
    names = {name.replace("_example", "example") for name, _, _ in new["gaps"]}
    return Verdict("conditional", axioms, sorted(names))
