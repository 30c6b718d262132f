"""Solves by analogy (SIM, REAL): finds the most alike solved problems and reuses their programs."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy import sparse

from mathsets.wordproblems import WordProblem
from mwp_core.drafts import draft_of
from mwp_core.errors import InputError
from mwp_core.wordproblems import ranking, targets
from mwp_core.wordproblems.alignment import Example, align
from mwp_core.wordproblems.knowledge import load as load_knowledge
from mwp_core.wordproblems.masking import kinds, masked, words
from mwp_core.wordproblems.programs import Program, filled, operand
from mwp_core.wordproblems.result import written
from mwp_core.wordproblems.story import Story

FORMAT_VERSION = 2  # version 1 has no texts, and is otherwise the same
NEIGHBOURS = 5
SHOWN = 4  # examples in a prompt
SHARPNESS = 4  # a neighbour's weight is its cosine to this power
CALIBRATED_ON = 500


def _terms(story: Story) -> list[str]:
    """Words and pairs of words. Those of the question count again, apart."""
    text = masked(story)[0]
    every, asked = (
        [word for word, _ in words(part)] for part in (text, story.text[story.question :])
    )
    return [*every, *map(" ".join, pairwise(every)), *(f"?{word}" for word in asked)]


class Memory:
    """Each solved problem is its terms, the kinds of its numbers, and its program as a target.

    `texts` has each one's wording and worked solution.
    """

    def __init__(
        self,
        problems: list[tuple[list[str], list[int], targets.Target]],
        weights: list[float],
        texts: Sequence[Sequence[str]] = (),
    ) -> None:
        self.problems, self.ranking, self.texts = problems, weights, texts
        counts = Counter(term for terms, _, _ in problems for term in set(terms))
        self.columns = {term: n for n, term in enumerate(counts)}
        self.rarity = np.log((1 + len(problems)) / np.fromiter(counts.values(), float)) + 0.1
        self.matrix = self._vectors([terms for terms, _, _ in problems]).T.tocsr()
        self.signatures = np.array([hash(tuple(signature)) for _, signature, _ in problems])

    def _vectors(self, texts: list[list[str]]) -> sparse.csr_array:
        """Unit TF-IDF vectors. A term that was never seen still counts towards the length."""
        rows = [
            [self.columns[term] for term in set(terms) if term in self.columns] for terms in texts
        ]
        unseen = np.array(
            [len(set(terms)) - len(row) for terms, row in zip(texts, rows, strict=True)]
        )
        columns = np.array([column for row in rows for column in row], int)
        starts = np.cumsum([0, *map(len, rows)])
        vectors = sparse.csr_array(
            (self.rarity[columns], columns, starts), (len(rows), len(self.rarity))
        )
        lengths = np.sqrt((vectors * vectors).sum(1) + unseen * self.rarity.max() ** 2)
        return sparse.diags_array(1 / lengths) @ vectors

    def _likeness(self, story: Story) -> np.ndarray:
        return np.asarray((self._vectors([_terms(story)]) @ self.matrix).toarray()[0])

    def examples(self, story: Story) -> list[tuple[str, str]]:
        """The most alike problems with their solutions, the likest last."""
        if not self.texts:
            raise InputError("this index has no texts to show a model; run `mwp index` again")
        nearest = np.argsort(-self._likeness(story), kind="stable")[:SHOWN]
        return [(self.texts[n][0], self.texts[n][1]) for n in nearest[::-1]]

    def propose(
        self, story: Story, without: int | None = None
    ) -> tuple[list[tuple[float, Program]], float]:
        likeness = self._likeness(story) * (self.signatures == hash(tuple(kinds(story))))
        if without is not None:
            likeness[without] = 0
        nearest = [n for n in np.argsort(-likeness, kind="stable")[:NEIGHBOURS] if likeness[n] > 0]
        weights = likeness[nearest] ** SHARPNESS
        programs = [
            tuple(targets.as_tree(term, operand) for term in self.problems[n][2]) for n in nearest
        ]
        return list(
            zip(np.log(weights / max(weights.sum(), 1)).tolist(), programs, strict=True)
        ), 1.0


def _solution(problem: WordProblem, example: Example) -> str:
    trees = (targets.as_tree(term, operand) for term in example.targets[0])
    lines = [re.sub("<<.*?>>", "", sentence) for sentence, _ in problem.working if sentence]
    lines = lines or [written(filled(tree, example.story.values)) for tree in trees]
    return "\n".join([*lines, f"The answer is {', '.join(f'{x:.10g}' for x in problem.answers)}."])


def build(problems: Iterable[WordProblem], out: Path) -> int:
    """Write an index of the problems whose solutions fit their text, and say how many those are."""
    solved = [(p, e) for p in problems if (e := align(p)) and e.targets]
    if not solved:
        raise InputError("no problem has an equation that gives its answer from its own numbers")
    entries = [(_terms(e.story), kinds(e.story), e.targets[0]) for _, e in solved]
    memory, knowledge, judged = Memory(entries, []), load_knowledge(), []
    for n in range(0, len(solved), 1 + len(solved) // CALIBRATED_ON):
        problem, story = solved[n][0], solved[n][1].story
        candidates = ranking.ranked(*memory.propose(story, without=n), story, knowledge)
        judged.append(ranking.marked(candidates, problem))
    content = {
        "format_version": FORMAT_VERSION,
        "ranking": ranking.fit(judged),
        "problems": entries,
        "texts": [(problem.question, _solution(problem, example)) for problem, example in solved],
    }
    with draft_of(out) as draft:
        draft.write_text(json.dumps(content), encoding="utf-8")
    return len(entries)


def load(path: Path) -> Memory:
    try:
        content = json.loads(path.read_bytes())
        if content["format_version"] not in (1, FORMAT_VERSION):
            raise InputError(f"{path} is from a later release")
        return Memory(content["problems"], content["ranking"], content.get("texts", ()))
    except InputError:
        raise
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{path} is not an index from `mwp index`") from None
