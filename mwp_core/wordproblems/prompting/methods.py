"""The published ways to prompt, as compositions of a few parts. Each gives attempts that vote."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import islice

from mwp_core.expression import number
from mwp_core.language import LanguageModel, Message, Reply
from mwp_core.printing import infix
from mwp_core.search import best_first
from mwp_core.wordproblems.prompting import prompts
from mwp_core.wordproblems.prompting.attempts import Attempt, in_code, in_words, numbers_in, sums_in
from mwp_core.wordproblems.prompting.prompts import Examples, chat
from mwp_core.wordproblems.story import Story

TEMPERATURE = 0.7
MAX_PARTS = 4  # simpler questions
MASKED = 2  # numbers that a verification works back to
ROUNDS = 2  # of correction
BRANCHES, MAX_DEPTH, MAX_THOUGHTS = 3, 6, 24
_COSTS = {"impossible": 3.0, "sure": 0.0, "likely": 0.5}


@dataclass(frozen=True)
class Task:
    """`alike` are solved problems that were retrieved for it."""

    model: LanguageModel
    story: Story
    samples: int
    alike: Examples = ()

    def ask(self, messages: Sequence[Message], samples: int = 1, code: str = "") -> list[Reply]:
        heat = TEMPERATURE * (samples > 1)
        return self.model.ask(messages, samples=samples, temperature=heat, code=code)

    def reason(self, problem: str = "", samples: int = 1) -> list[Attempt]:
        style = prompts.REASON[0], self.alike or prompts.REASON[1]
        return list(map(in_words, self.ask(chat(style, problem or self.story.text), samples)))


Method = Callable[[Task], list[Attempt]]


def consistent(task: Task) -> list[Attempt]:
    return task.reason(samples=task.samples)


def coded(style: tuple[str, Examples]) -> Method:
    return lambda task: [*map(in_code, task.ask(chat(style, task.story.text), code="python"))]


def least_to_most(task: Task) -> list[Attempt]:
    text = task.story.text
    [listed] = task.ask(chat(prompts.DECOMPOSE, text))
    parts = list(dict.fromkeys(re.findall(r"\w[^\n.?？]*[?？]", listed.text)))[:MAX_PARTS]
    facts, found = text[: task.story.question] or text, ""
    for part in parts:
        [attempt] = task.reason(f"{facts}{found}\n{part}")
        found += f"\n{part} {_said(attempt.values)}" if attempt.values else ""
    [last] = task.reason(f"{text}\nWe know:{found}" if found else text)
    known = tuple((line, "a simpler question") for line in found.split("\n")[1:])
    return [replace(last, steps=known + last.steps)]


def verified(method: Method) -> Method:
    """Keeps the answers from which the model best works back to the story's own numbers."""

    def verify(task: Task) -> list[Attempt]:
        attempts, text = method(task), task.story.text
        numerals = [q.numeral for q in task.story.quantities if q.numeral.kind == "number"]

        def score(values: tuple[Fraction, ...]) -> int:
            hint = f"The answer to this is {_said(values)}. What is X?"
            return sum(
                task.reason(f"{text[: n.start]}X{text[n.end :]} {hint}")[0].values == (n.value,)
                for n in numerals[:MASKED]
            )

        scores = {values: score(values) for values in {a.values: 0 for a in attempts if a.values}}
        beaten = Attempt(fault="another answer was verified better")
        return [
            beaten if a.values and scores[a.values] < max(scores.values()) else a for a in attempts
        ]

    return verify


def corrected(style: tuple[str, Examples]) -> Method:
    """CRITIC: the model is shown what its program gave, until that stays the same."""

    def correct(task: Task) -> list[Attempt]:
        [best], messages = coded(style)(task), chat(style, task.story.text)
        last = best
        for _ in range(ROUNDS):
            outcome = last.fault or f"Running it gives {_said(last.values)}"
            messages.append(Message(f"```python\n{last.text}\n```", role="assistant"))
            messages.append(Message(f"{outcome}. {prompts.CRITIQUE}"))
            [last] = map(in_code, task.ask(messages))
            if last.values and last.values == best.values:
                break
            best = last if last.values or not best.values else best
        return [best]

    return correct


Thought = tuple[str, ...]  # the steps so far


def _rated(task: Task, thought: Thought) -> float:
    problem = "\n".join([task.story.text, *thought, prompts.RATE])
    [reply] = task.model.ask(problem, tokens=task.model.tokens if task.model.server else 8)
    word = re.search("|".join(_COSTS), reply.text.lower())
    return _COSTS[word[0]] if word else 1.0


def _continued(task: Task, thought: Thought) -> Iterator[Thought]:
    problem = "\n".join([task.story.text, "Steps so far:", *thought, ""])
    for reply in task.ask(chat(prompts.CONTINUE, problem), BRANCHES):
        line = reply.text.strip().partition("\n")[0]
        if line and line not in thought and (reply.whole or "\n" in reply.text):
            yield (*thought, line)


def _merged(task: Task, thoughts: Sequence[Thought]) -> Iterator[Thought]:
    tries = "\n\n".join("\n".join(thought) for thought in thoughts)
    for attempt in task.reason(f"{task.story.text}\n{prompts.MERGE}\n\n{tries}"):
        yield from [tuple(line for line, _ in attempt.steps)] * bool(attempt.values)


def thoughts(merging: bool) -> Method:
    """Best-first over steps, which the model rates and the calculator prunes.

    With `merging` it is a graph: a thought is also joined with the best of another branch.
    """

    def search(task: Task) -> list[Attempt]:
        costs: dict[Thought, float] = {}

        def ended(thought: Thought) -> bool:
            return bool(thought and numbers_in(Reply(thought[-1]).answer or ""))

        def expand(thought: Thought) -> Iterator[tuple[float, Thought]]:
            if ended(thought) or len(thought) >= MAX_DEPTH:
                return
            others = [other for other in costs if thought and other[0] != thought[0]]
            made = [*_continued(task, thought)]
            if merging and others:
                made += _merged(task, [thought, min(others, key=costs.__getitem__)])
            for new in dict.fromkeys(made):
                if new not in costs and all(sums_in("\n".join(new)).values()):
                    costs[new] = _rated(task, new) - len(new) / 10
                    yield costs[new], new

        start: Thought = ()
        reached = islice(best_first(start, expand), MAX_THOUGHTS)
        hopeful = (t for t in reached if ended(t) and costs[t] < _COSTS["impossible"] - 1)
        found = [in_words(Reply("\n".join(thought))) for thought in islice(hopeful, BRANCHES)]
        return found or [Attempt(fault="no chain of the model's steps reached an answer")]

    return search


METHODS: dict[str, Method] = {
    "cot": Task.reason,
    "retrieved": Task.reason,
    "least-to-most": least_to_most,
    "self-consistency": consistent,
    "self-verification": verified(consistent),
    "tot": thoughts(merging=False),
    "got": thoughts(merging=True),
    "pot": coded(prompts.POT),
    "pal": coded(prompts.PAL),
    "critic": corrected(prompts.POT),
}


def _said(values: Sequence[Fraction]) -> str:
    return ", ".join(infix(number(value)) for value in values)


def vote(attempts: Sequence[Attempt]) -> tuple[Attempt, float]:
    """The commonest answer, and its votes over one more than were cast. A tie has no answer."""
    groups: dict[tuple[Fraction, ...], list[Attempt]] = defaultdict(list)
    for attempt in (attempt for attempt in attempts if attempt.values):
        groups[attempt.values].append(attempt)
    if not groups:
        return attempts[0], 0.0
    best, *rest = sorted(groups.values(), key=len, reverse=True)
    if rest and len(rest[0]) == len(best):
        return Attempt(fault=f"the model's answers disagree: {'; '.join(map(_said, groups))}"), 0.0
    return best[0], len(best) / (len(attempts) + 1)
