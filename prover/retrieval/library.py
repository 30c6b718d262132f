"""The premises of a file that is open in Lean: all that it imports, then its own."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from prover.document import Document
from prover.retrieval import premises
from prover.retrieval.index import Ask, Index
from prover.retrieval.neighbours import Solved
from prover.retrieval.premises import Premise
from prover.retrieval.selectors import Selector
from prover.retrieval.store import stored_index
from prover.session import OPEN_LIMIT, Report, Session


class Library:
    def __init__(
        self, session: Session, document: Document, report: Report, selector: Selector
    ) -> None:
        own = selector.prepared(Index.of(premises.of_file(document, report)))
        self.index = _imported(session, document, selector) + own
        self.selector, self.module = selector, document.toolchain.module_of(document.path)
        self._ends = np.zeros(len(self.index.premises), int)
        self._ends[len(self._ends) - len(own.premises) :] = [p.lines[1] for p in own.premises]

    def ask(self, goal: str, line: float, theorem: str = "", earlier: Sequence[Solved] = ()) -> Ask:
        """About a goal of the command that starts on `line`."""
        return Ask(goal, self._ends < line, theorem, self.module, earlier)


def _imported(session: Session, document: Document, selector: Selector) -> Index:
    def read() -> list[Premise]:
        modules = session.ask(OPEN_LIMIT, op="library", known=[])["modules"]
        return [p for module in modules for p in premises.of_module(document.toolchain, module)]

    return stored_index([Path(file) for file in session.ask(op="imports")], read, selector)
