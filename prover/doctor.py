"""Checks that there is a Lean that the prover can drive."""

import time
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from mwp_core.errors import InputError
from prover.document import Document
from prover.environment import ProofFinished
from prover.session import Session
from prover.toolchain import cache_folder, toolchain_at
from prover.worker import WorkerLost

TESTED = "4.33"
_EXTRAS = {
    "transformers": ("--model and a dense encoder", "models"),
    "lean_dojo": ("--backend leandojo", "leandojo"),
}


@dataclass(frozen=True)
class Finding:
    """`good` is None for an optional part that is missing."""

    good: bool | None
    text: str


def examine(folder: Path = Path()) -> list[Finding]:
    folder = folder.resolve(strict=True)
    folder = folder if folder.is_dir() else folder.parent
    try:
        toolchain = toolchain_at(folder)
    except InputError as error:
        return [Finding(False, str(error))]
    found = [
        Finding(True, f"{toolchain.version}, in {toolchain.prefix}"),
        Finding(
            True,
            f"Lake project: {toolchain.project or 'none, so files may import only Lean and Std'}",
        ),
        Finding(
            True, f"Mathlib: {'in this project' if toolchain.source_of('Mathlib') else 'not here'}"
        ),
    ]
    start = time.monotonic()
    try:
        with Session() as session:
            trial = Document(folder / "Trial.lean", "example : 1 + 1 = 2 := sorry", toolchain)
            lean = session.at(session.open_valid(trial).holes[0])
            works = lean.run_tac(lean.root, "rfl") == ProofFinished()
        found.append(
            Finding(
                works,
                f"a trial proof took {time.monotonic() - start:.1f} s; cache: {cache_folder()}",
            )
        )
    except (InputError, WorkerLost) as error:
        found.append(
            Finding(False, f"the server does not run on this Lean; use Lean {TESTED}. {error}")
        )
    for module, (use, extra) in _EXTRAS.items():
        state = "ready" if find_spec(module) else f'for this, pip install ".[{extra}]"'
        found.append(Finding(bool(find_spec(module)) or None, f"{use}: {state}"))
    return found
