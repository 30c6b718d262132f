"""The premises of a file that is open in Lean: all that it imports, then its own."""

import hashlib
import threading
from functools import lru_cache
from pathlib import Path

import numpy as np

from prover.document import Document
from prover.retrieval import premises
from prover.retrieval.index import FORMAT_VERSION, Ask, Index
from prover.retrieval.selectors import Selector
from prover.session import OPEN_LIMIT, Report, Session
from prover.toolchain import cache_folder

KEPT = 24  # stored indexes of imports; the least recently used go first
_BUILDING = threading.Lock()
_load = lru_cache(maxsize=2)(Index.load)


class Library:
    def __init__(self, session: Session, document: Document, report: Report, selector: Selector) -> None:
        own = selector.prepared(Index.of(premises.of_file(document, report)))
        with _BUILDING:
            self.index = _imported(session, document, selector) + own
        self.selector, self.module = selector, document.toolchain.module_of(document.path)
        self._ends = np.zeros(len(self.index.premises), int)
        self._ends[len(self._ends) - len(own.premises) :] = [p.lines[1] for p in own.premises]

    def ask(self, goal: str, line: float, theorem: str = "") -> Ask:
        """About a goal of the command that starts on `line`."""
        return Ask(goal, self._ends < line, theorem, self.module)


def _imported(session: Session, document: Document, selector: Selector) -> Index:
    """Stored, and built again when any imported module has been."""
    files = [Path(file) for file in session.ask(op="imports")]
    files += sorted(selector.folder.glob("*.safetensors")) if selector.encoder and selector.folder else []
    stamps = repr([FORMAT_VERSION, *((str(file), file.stat().st_mtime_ns) for file in files)])
    path = cache_folder() / "premises" / f"{hashlib.sha256(stamps.encode()).hexdigest()[:16]}.npz"
    if not path.exists():
        modules = session.ask(OPEN_LIMIT, op="library", known=[])["modules"]
        found = [p for module in modules for p in premises.of_module(document.toolchain, module)]
        path.parent.mkdir(exist_ok=True)
        selector.prepared(Index.of(found)).save(path)
        for old in sorted(path.parent.glob("*.npz"), key=lambda file: -file.stat().st_mtime)[KEPT:]:
            old.unlink(missing_ok=True)
    path.touch()
    return _load(path)
