"""What a solver is trained on: the given problems, variations on them, and generated stories."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np

from mathsets import wordproblems
from mathsets.wordproblems import SPLITS, MalformedError, WordProblem
from mwp_core.errors import InputError
from mwp_core.wordproblems.alignment import Example, align
from mwp_core.wordproblems.generation import stories
from mwp_core.wordproblems.masking import masked
from mwp_core.wordproblems.numerals import HAN, Language, language_of
from mwp_core.wordproblems.story import Story, read

Draw = Callable[[Random], Example | None]

NEVER_TRAINED_ON = ("mathqa", "aqua")
HELD_BACK = 25  # one problem in so many is kept from training, to fit the ranking on
MOST_HELD_BACK = 600
ALIKE = 0.5  # share of words in common that makes a twin of a story with the same numbers
SORTED_TOGETHER = 6  # batches are cut from so many at once, by length, to save padding


@dataclass(frozen=True)
class Sources:
    train: list[WordProblem]
    scored: list[WordProblem]  # the development and test splits, which are only kept out


def load(name: str, path: Path, split: str) -> list[WordProblem]:
    try:
        return wordproblems.load(name, path, split)
    except MalformedError as error:
        raise InputError(str(error)) from None


def gather(paths: Iterable[Path]) -> Sources:
    """From files, sets' folders, and folders of those. A set with one split is all trained on."""
    train, scored = [], []
    for path in paths:
        if not path.is_dir():
            train += load("file", path, "all")
            continue
        folders = (
            [path] if path.name in SPLITS else [path / n for n in SPLITS if (path / n).is_dir()]
        )
        if not folders:
            raise InputError(
                f"{path} holds no data set; name its folder as one of {', '.join(SPLITS)}"
            )
        for folder in (f for f in folders if f.name not in NEVER_TRAINED_ON or f == path):
            first, *others = SPLITS[folder.name]
            train += load(folder.name, folder, first)
            if "dev" in others:
                scored += load(folder.name, folder, "dev")
            scored += load("asdiv-a", folder, "dev") if folder.name == "asdiv" else []
    return Sources(train, scored)


def _wording(story: Story) -> tuple[str, ...]:
    return tuple(re.findall(f"[a-z]+|[{HAN}]", masked(story)[0].lower()))


def _stories(problems: Iterable[WordProblem]) -> Iterator[tuple[WordProblem, Story]]:
    for problem in problems:
        with suppress(InputError):
            yield problem, read(problem.question)


def without_twins(sources: Sources, languages: Sequence[Language]) -> list[WordProblem]:
    """Each training problem once, but for the twins of scored ones.

    A twin has the same wording, or half of it with the same numbers. Sets differ in which words
    they count as numbers, so with the same answer, one story's numbers may hold the other's.
    """

    def described(problems: list[WordProblem]) -> Iterator[tuple[WordProblem, Story, list[object]]]:
        for problem, story in _stories(p for p in problems if language_of(p.question) in languages):
            answers = frozenset(round(answer, 3) for answer in problem.answers)
            yield problem, story, [tuple(sorted(story.values)), answers]

    def alike(story: Story, other: Story) -> bool:
        a, b = ({q.numeral.value for q in s.quantities} - {1, 2} for s in (story, other))
        if not (a <= b or b <= a):
            return False
        words, others = set(_wording(story)), set(_wording(other))
        return len(words & others) >= ALIKE * len(words | others)

    wordings, scored = set(), defaultdict(list)
    for _, story, keys in described(sources.scored):
        wordings.add(_wording(story))
        for key in keys:
            scored[key].append(story)
    kept: dict[object, WordProblem] = {}
    for problem, story, keys in described(sources.train):
        twins = (alike(story, other) for key in keys for other in scored[key])
        if (wording := _wording(story)) not in wordings and not any(twins):
            kept.setdefault((wording, keys[0]), problem)
    return list(kept.values())


def _kind(problem: WordProblem, example: Example) -> str:
    if example.story.language == "zh":
        return "chinese"
    if problem.working and problem.working[0][0]:
        return "worked"
    return "equations" if problem.by_unknowns or example.open_ended else "plain"


class Curriculum:
    """`generated` is the share of English stories that are not given ones."""

    def __init__(self, problems: Sequence[WordProblem], generated: float, seed: int) -> None:
        problems = Random(seed).sample(problems, len(problems))
        count = min(len(problems) // HELD_BACK, MOST_HELD_BACK)
        self.held_back, self.given, self.seed = problems[:count], list[Example](), seed
        kinds: dict[str, list[tuple[WordProblem, Example]]] = defaultdict(list)
        for problem in problems[count:]:
            if (example := align(problem)) and example.targets:
                kinds[_kind(problem, example)].append((problem, example))
                self.given.append(example)
        if not self.given:
            raise InputError("no problem has an equation that gives its answer from its numbers")
        steps = [step for problem, _ in kinds["worked"] for step in stories.earlier_steps(problem)]
        short = kinds["plain"] + kinds["equations"] + kinds["chinese"] or kinds["worked"]

        def among(kind: str) -> Draw:
            return lambda rng: rng.choice(kinds[kind])[1]

        def distracted(rng: Random) -> Example | None:
            return align(stories.distracted(rng.choice(kinds["plain"])[0], rng))

        real: list[tuple[float, Draw]] = [
            (0.45 * bool(kinds["plain"]), among("plain")),
            (0.07 * bool(kinds["plain"]), distracted),
            (0.2 * bool(kinds["equations"]), among("equations")),
            (0.2 * bool(kinds["worked"]), among("worked")),
            (0.08 * bool(steps), lambda rng: align(rng.choice(steps))),
        ]
        english = 1 - len(kinds["chinese"]) / len(self.given)
        scale = english * (1 - generated) / (sum(weight for weight, _ in real) or 1)
        self.draws: list[tuple[float, Draw]] = [
            *((weight * scale, draw) for weight, draw in real),
            (1 - english, among("chinese")),
            (0.04, lambda rng: align(stories.spoiled(rng.choice(short)[1], rng))),
            (0.72 * english * generated, lambda rng: align(stories.arithmetic(rng))),
            (0.06 * english * generated, lambda rng: align(stories.arithmetic(rng, False))),
            (0.22 * english * generated, lambda rng: align(stories.equations(rng))),
        ]
        self._cut: tuple[int, list[Example]] = (-1, [])

    def draw(self, rng: Random) -> Example:
        while True:
            [(_, draw)] = rng.choices(self.draws, [weight for weight, _ in self.draws])
            if example := draw(rng):
                return example

    def batch(self, step: int, size: int) -> list[Example]:
        """Stories of like length. They depend on the seed and the step alone."""
        group, turn = divmod(step, SORTED_TOGETHER)
        if self._cut[0] != group:
            rng = Random(f"{self.seed} {group}")
            drawn = [self.draw(rng) for _ in range(size * SORTED_TOGETHER)]
            self._cut = group, sorted(drawn, key=lambda example: len(masked(example.story)[0]))
        place = np.random.default_rng([self.seed, group]).permutation(SORTED_TOGETHER)[turn]
        return self._cut[1][place * size : (place + 1) * size]
