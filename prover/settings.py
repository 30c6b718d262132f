"""The choices of a search, and the parts that they name."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any

from mwp_core import plugins
from mwp_core.batch import Jobs
from mwp_core.errors import InputError
from mwp_core.language import LanguageModel
from prover.environment import State
from prover.query import Query, Suggestion, TacticSource
from prover.searching import ALGORITHMS, Budget, by_size
from prover.worker import MEMORY_LIMIT

if TYPE_CHECKING:
    from prover.retrieval.selectors import Selector

BACKENDS = ("server", "leandojo")
SOURCES = {"default": "prover.tactics.default:default"}
JITTER = 0.7  # nats of noise on each tactic's score, in attempts after the first


@dataclass(frozen=True)
class Settings:
    """Each is the option of `prover search` that has its name.

    `tactics` are names, `module:object`s or functions. `policy` and `model` add to them.
    """

    algorithm: str = "best-first"
    timeout: float = 60
    expansions: int | None = None
    attempts: int = 1
    tactics: tuple[str | TacticSource, ...] = ("default",)
    policy: Path | None = None
    model: str | LanguageModel | None = None
    prompt: str = "auto"
    device: str = "auto"
    selector: str = "fusion"
    retriever: Path | None = None
    backend: str = "server"
    jobs: Jobs = 1
    memory: int = MEMORY_LIMIT
    seed: int = 0

    def __post_init__(self) -> None:
        for given, known in ((self.algorithm, ALGORITHMS), (self.backend, BACKENDS)):
            if given not in known:
                raise InputError(f"{given} is not one of {', '.join(known)}")
        if self.backend == "leandojo" and self.jobs != 1:
            raise InputError(
                "--backend leandojo takes one job: a Dojo changes the working directory"
            )
        self._sources  # noqa: B018 - a bad name or model is reported before Lean starts

    def __getstate__(self) -> dict[str, Any]:
        """A cluster's worker loads the parts again, and has one job."""
        return {each.name: getattr(self, each.name) for each in fields(self)} | {"jobs": 1}

    @property
    def threads(self) -> int:
        """Searches that run side by side in this process."""
        return self.jobs if isinstance(self.jobs, int) else 1

    @property
    def budget(self) -> Budget:
        return Budget(self.timeout, self.expansions)

    @cached_property
    def _learned(self) -> Any:
        from prover.tactics.learned import Learned

        return Learned.load(Path(self.policy or ""))

    @cached_property
    def _sources(self) -> list[TacticSource]:
        named = (t for t in self.tactics if t != "none")
        sources = [plugins.resolve(t, SOURCES) if isinstance(t, str) else t for t in named]
        sources += [self._learned] if self.policy else []
        if self.model:
            from prover.tactics.generator import Generator

            model = self.model
            if isinstance(model, str):
                model = LanguageModel(model, device=self.device, seed=self.seed)
            sources.append(Generator(model, self.prompt))
        if not sources:
            raise InputError("with --tactics none, give --policy or --model")
        return sources

    def source(self, attempt: int) -> TacticSource:
        noise = Random(f"{self.seed} {attempt}")

        def suggest(query: Query) -> Iterator[Suggestion]:
            for each in (each for source in self._sources for each in source(query)):
                jitter = abs(noise.gauss(0, JITTER)) if attempt else 0
                yield Suggestion(each.tactic, each.log_probability - jitter)

        return suggest

    @property
    def value(self) -> Callable[[State], float]:
        return self._learned.value if self.policy else by_size

    @cached_property
    def ranker(self) -> "Selector":
        from prover.retrieval.selectors import Selector

        return Selector(self.selector, self.retriever, self.device)
