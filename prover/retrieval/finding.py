"""Retrieval for a goal that is given as text."""

import math
from pathlib import Path

import numpy as np

from mwp_core.errors import InputError
from prover.document import Document
from prover.retrieval.corpus import Corpus, module_of
from prover.retrieval.index import Ask
from prover.retrieval.library import Library
from prover.retrieval.premises import Premise
from prover.retrieval.selectors import Selector
from prover.retrieval.tokens import symbols
from prover.session import Session
from prover.toolchain import toolchain_at

MAX_GOAL = 20_000  # characters


def retrieve(
    goal: str,
    file: Path | None = None,
    theorem: str | None = None,
    traces: Path | None = None,
    count: int = 10,
    selector: str = "fusion",
    retriever: Path | None = None,
    device: str = "auto",
) -> list[tuple[Premise, float]]:
    """The best premises with their scores: of a file, of some traces, or else of Lean's `Init`."""
    if len(goal) > MAX_GOAL or not symbols(goal):
        raise InputError(f"give a goal in Lean's notation, of at most {MAX_GOAL} characters")
    if file and traces:
        raise InputError("give --file or --traces, not both")
    ranker = Selector(selector, retriever, device)
    if traces:
        corpus = Corpus(traces)
        index, accessible = corpus.index(ranker), np.ones(len(corpus.premises), bool)
        ask = Ask(goal, accessible)
        if theorem:
            own = _named(theorem, list(index.premises))
            path = next(path for path in corpus.paths if module_of(path) == own.module)
            ask = Ask(goal, corpus.accessible(path, own.lines[0]), own.name, own.module)
        return ranker.rank(index, ask, count)
    here = Path.cwd()
    document = Document.read(file) if file else Document(here / "Goal.lean", "", toolchain_at(here))
    with Session() as session:
        library = Library(session, document, session.open_valid(document, quick=True), ranker)
    ask = library.ask(goal, math.inf)
    if theorem:
        own = _named(theorem, [p for p in library.index.premises if p.module == library.module])
        ask = library.ask(goal, own.lines[0], own.name)
    return ranker.rank(library.index, ask, count)


def _named(name: str, premises: list[Premise]) -> Premise:
    found = [premise for premise in premises if f".{premise.name}".endswith(f".{name}")]
    if not found:
        raise InputError(f"there is no theorem called {name}")
    return min(found, key=lambda premise: len(premise.name))
