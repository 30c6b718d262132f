"""From a question to its result, by the method that the options name."""

import re
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from mwp_core import plugins
from mwp_core.derivation import Step
from mwp_core.errors import InputError
from mwp_core.language import LanguageModel
from mwp_core.printing import infix
from mwp_core.wordproblems import knowledge as knowledge_base
from mwp_core.wordproblems import ranking, relations, scope
from mwp_core.wordproblems.explaining import explain
from mwp_core.wordproblems.knowledge import Knowledge
from mwp_core.wordproblems.numerals import Language
from mwp_core.wordproblems.presets import PRESETS
from mwp_core.wordproblems.programs import Program
from mwp_core.wordproblems.prompting import solving as prompting
from mwp_core.wordproblems.prompting.methods import METHODS as PROMPTED
from mwp_core.wordproblems.prompting.methods import Task
from mwp_core.wordproblems.ranking import Candidate
from mwp_core.wordproblems.result import Result
from mwp_core.wordproblems.story import Story, read

if TYPE_CHECKING:
    from mwp_core.wordproblems.memory import Memory

WEIGHTS = Path(__file__).with_name("weights")
METHODS = ("default", "deduct", "fast", "knowledge", "memory", *PROMPTED)
SAMPLES = 5
# Below these, answers were more often wrong than right. The Chinese vote is underconfident.
MIN_CONFIDENCE: dict[Language, float] = {"en": 0.5, "zh": 0.3}
MIN_VOTE = 0.3  # for a language model: two tries of five
ANSWERABLE = 0.5
# The shipped networks that the default asks, each with its share of the vote
DEFAULT: dict[Language, dict[str, float]] = {
    "en": {"deduct": 1.0},
    "zh": {"deduct": 0.5, "fast": 0.5},
}
_QUESTION = re.compile(r"(?<=[.?!,;])[^.?!,;]*(?:[Hh]ow |[Ww]hat |多少|几)[^.?!]*\?")


@dataclass(frozen=True)
class Options:
    """Those of `mwp solve`. `memory` is from `mwp index`.

    `model` is a file from `mwp train`, or for a prompting method, a language model.
    """

    method: str = "default"
    model: Path | LanguageModel | None = None
    memory: Path | None = None
    knowledge: Path | None = None
    min_confidence: float | None = None
    device: str = "cpu"
    samples: int = SAMPLES

    def check(self) -> None:
        """Raise InputError now for what would fail on every problem."""
        if not all(
            map(
                find_spec,
                ("cn2an", "pint", "rjieba", "simplemma", "text_to_num", "torch", "transformers"),
            )
        ):
            raise InputError('word problems need their extra: pip install ".[words]" in the clone')
        if self.method in PRESETS and self.method not in METHODS and not self.model:
            raise InputError(
                f"{self.method} ships no weights; `mwp train {self.method}` makes them for --model"
            )
        if self.method not in (*METHODS, *PRESETS):
            plugins.resolve(self.method, dict.fromkeys(METHODS, ""))
        if self.method in ("memory", "retrieved") and not self.memory:
            raise InputError(f"--method {self.method} needs --memory, an index from `mwp index`")
        if isinstance(self.model, LanguageModel) != (self.method in PROMPTED):
            raise InputError(
                f"--method {self.method} needs --model, a language model"
                if self.method in PROMPTED
                else f"a language model needs one of these as --method: {', '.join(PROMPTED)}"
            )
        if isinstance(self.model, LanguageModel):
            self.model.check()
        for path in (path for path in (self.model, self.memory) if isinstance(path, Path)):
            path.open("rb").close()
        knowledge_base.load(self.knowledge)


class Proposer(Protocol):
    @property
    def ranking(self) -> Sequence[float]: ...

    def propose(self, story: Story) -> tuple[list[tuple[float, Program]], float]: ...


@cache
def _network(path: Path, device: str, modified: int) -> Proposer:
    from mwp_core.wordproblems.networks.network import load

    return load(path, device)


@cache
def _memory(path: Path, modified: int) -> "Memory":
    from mwp_core.wordproblems.memory import load

    return load(path)


def proposers(options: Options, language: Language) -> dict[Proposer, float]:
    """The networks that the options name, loaded once, each with its share of the vote."""
    if options.method == "memory":
        return {}
    shares = DEFAULT[language] if options.method == "default" else {options.method: 1.0}
    paths = {WEIGHTS / f"{name}-{language}.safetensors": share for name, share in shares.items()}
    paths = {options.model: 1.0} if isinstance(options.model, Path) else paths
    return {
        _network(path, options.device, path.stat().st_mtime_ns): share
        for path, share in paths.items()
    }


def solve(question: str, options: Options | None = None) -> Result:
    """Solve one English or Chinese problem. What is wrong with the question becomes its result.

    >>> solve("Ada earns $12 an hour. How much does she earn in 50 minutes?").values
    (10.0,)
    """
    options, start = options or Options(), time.perf_counter()
    options.check()
    if ":" in options.method:
        result = plugins.resolve(options.method, {})(question)
        if not isinstance(result, Result):
            raise InputError(f"{options.method} must return a Result")
        return replace(result, seconds=round(time.perf_counter() - start, 4))
    knowledge = knowledge_base.load(options.knowledge)
    try:
        if not question.strip():
            raise InputError("the question is empty")
        story = read(question, knowledge)
    except InputError as error:
        return Result("error", message=str(error))
    result = _each_question(story, knowledge, options)
    return replace(result, seconds=round(time.perf_counter() - start, 4))


def _each_question(story: Story, knowledge: Knowledge, options: Options) -> Result:
    """Several questions to one story are put one at a time, unless one program answers them all."""
    result, asked = _answer(story, knowledge, options), list(_QUESTION.finditer(story.text))
    if (
        len(asked) < 2
        or len(result.values) == len(asked)
        or story.text[asked[0].end() : asked[1].start()].strip()
    ):
        return result
    body = story.text[: asked[0].start()]
    parts = [_answer(read(body + found[0], knowledge), knowledge, options) for found in asked]
    if failed := [(n, part) for n, part in enumerate(parts, 1) if part.status != "solved"]:
        return replace(failed[0][1], message=f"in question {failed[0][0]}, {failed[0][1].message}")
    steps: list[Step] = []
    for part in parts:
        steps += [
            replace(s, id=s.id + (before := len(steps)), uses=tuple(n + before for n in s.uses))
            for s in part.steps
        ]
    return replace(
        min(parts, key=lambda part: part.confidence),
        values=tuple(value for part in parts for value in part.values),
        unknowns=tuple(value for part in parts for value in part.unknowns),
        equations=tuple(equation for part in parts for equation in part.equations),
        exact=tuple(text for part in parts for text in part.exact),
        steps=tuple(steps),
        unit=None,
    )


def _answer(story: Story, knowledge: Knowledge, options: Options) -> Result:
    def unsolved(message: str) -> Result:
        return Result("unsolved", method=options.method, message=message)

    if not story.values:
        return unsolved("the text has no numbers to work with")
    least = options.min_confidence
    if isinstance(options.model, LanguageModel):
        task = Task(options.model, story, options.samples)
        if options.method == "retrieved" and options.memory:
            alike = _memory(options.memory, options.memory.stat().st_mtime_ns).examples(story)
            task = replace(task, alike=alike)
        return prompting.solve(task, options.method, MIN_VOTE if least is None else least)
    if (
        options.method in ("default", "knowledge")
        and not options.model
        and (result := relations.solve(story, knowledge))
    ):
        return result
    if options.method == "knowledge":
        return unsolved("the story is more than rates, units, counts and formulas")
    if not (options.model or options.memory) and (kind := scope.beyond(story.text)):
        return unsolved(f"the networks were not taught problems with {kind}")
    votes: dict[tuple[float, ...], list[Candidate]] = defaultdict(list)
    answerable = float(options.method == "memory")
    for proposer, share in proposers(options, story.language).items():
        proposals, chance = proposer.propose(story)
        answerable += share * chance
        for candidate in ranking.ranked(proposals, chance, story, knowledge, proposer.ranking):
            votes[candidate.key].append(replace(candidate, confidence=share * candidate.confidence))
    found = [
        (
            replace(
                max(same, key=lambda c: c.confidence), confidence=sum(c.confidence for c in same)
            ),
            options.method,
        )
        for same in votes.values()
        if answerable >= ANSWERABLE
    ]
    if options.memory:
        memory = _memory(options.memory, options.memory.stat().st_mtime_ns)
        found += [
            (c, "memory")
            for c in ranking.ranked(*memory.propose(story), story, knowledge, memory.ranking)
        ]
    if not found:
        if answerable < ANSWERABLE:
            return unsolved("the text asks for no number, or lacks one that the answer needs")
        return unsolved("no equation that I found fits the story")
    best, method = max(found, key=lambda pair: pair[0].confidence)
    if best.confidence < (MIN_CONFIDENCE[story.language] if least is None else least):
        return unsolved(f"my best reading has only a {best.confidence:.0%} chance of being right")
    if best.others:
        roots = (
            ", ".join(infix(v, "unicode") for v in root.asked)
            for root in (*best.others, best.outcome)
        )
        return unsolved(f"the story allows several answers: {' or '.join(roots)}")
    return replace(
        explain(best, story, knowledge), method=method, confidence=round(best.confidence, 4)
    )
