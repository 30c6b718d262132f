"""A language model as a source of tactics, and of whole proofs that it mends from Lean's errors."""

import math
import re
import textwrap
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from mwp_core.errors import InputError
from mwp_core.language import LanguageModel, Message, Reply
from prover.environment import LeanError, ProofFinished
from prover.query import Query, Suggestion

PROMPTS = ("auto", "reprover", "chat", "proof")
SAMPLES = 8  # for each goal
TACTIC_TOKENS = 64
SHOWN = 8  # premises in a prompt
CONTEXT = 3000  # characters of the file before the gap, and of an error
TRIES, REPAIRS = 16, 3  # whole proofs, each with so many rounds of mending
PROOF_SECONDS = 20


def reprover_prompt(query: Query, with_premises: bool) -> str:
    """ReProver puts the best premise last, next to the state, and marks each one's name."""
    premises = query.premises[:SHOWN][::-1] if with_premises else []
    parts = (
        (re.split(r"(?<=theorem )\S+|(?<=lemma )\S+|(?<=def )\S+", p.code, maxsplit=1), p)
        for p in premises
    )
    named = (f"<a>{premise.name}</a>".join(around) for around, premise in parts)
    return "\n\n".join([*named, query.state.text])


def _helpful(query: Query) -> str:
    premises = "\n".join(premise.code for premise in query.premises[:SHOWN])
    return f"These Lean 4 theorems may help:\n```lean4\n{premises}\n```\n"


def chat_prompt(query: Query) -> str:
    task = "Give the next tactic for this goal, and nothing else."
    return f"{_helpful(query)}{task}\n```lean4\n{query.state.text}\n```"


def proof_prompt(query: Query) -> str:
    return (
        f"{_helpful(query)}A file ends at a gap:\n```lean4\n{query.place.prefix[-CONTEXT:]}\n```\n"
        f"The goal there is:\n```lean4\n{query.state.text}\n```\n"
        "Give all the tactics that prove it, in one block of code."
    )


def tactics_in(reply: Reply) -> str:
    """Without the statement, if the model says that again.

    >>> tactics_in(Reply("```lean4\\ntheorem t : P := by\\n  rw [<a>add_comm</a>]\\n```\\nDone."))
    'rw [add_comm]'
    """
    code = re.sub(r"</?a>", "", reply.code)
    if heads := list(re.finditer(r"^(?:theorem|lemma|example)\b", code, re.MULTILINE)):
        code = code[heads[-1].end() :].partition(":=")[2]
        code = code if re.match(r"\s*by\b", code) or not code else f"exact {code.strip()}"
    return textwrap.dedent(re.sub(r"^\s*by\b *", "", code)).strip()


@dataclass(frozen=True)
class Generator:
    """`prompt` is one of PROMPTS. auto is chat, unless a local model has no chat template."""

    model: LanguageModel
    prompt: str = "auto"

    def __post_init__(self) -> None:
        self.model.check()
        if self.prompt not in PROMPTS or (self.model.server and self.prompt == "reprover"):
            raise InputError(f"--prompt is one of {', '.join(PROMPTS)}; reprover takes no server")
        self._chats  # noqa: B018 - a local model is loaded now, and not at a search's expense

    @property
    def _chats(self) -> bool:
        from mwp_core.language.local import loaded

        if self.model.server:
            return True
        template = loaded(self.model.name, self.model.device).processor.chat_template
        return bool(template) if self.prompt == "auto" else self.prompt != "reprover"

    def __call__(self, query: Query) -> Iterator[Suggestion]:
        if self.prompt != "proof":
            yield from self._tactics(query)
        elif query.state == query.environment.root:
            for number in range(TRIES):
                yield Suggestion(partial(self._proof, query, number), -1.0 - number / 2)

    def _tactics(self, query: Query) -> Iterator[Suggestion]:
        name, chats = self.model.name, self._chats
        retrieves = "retriever" in name or "tacgen" not in name
        replies = self.model.ask(
            chat_prompt(query) if chats else reprover_prompt(query, retrieves),
            samples=SAMPLES, temperature=1.0, scored=True, bare=not chats, code="lean4" * chats,
            tokens=self.model.tokens if self.model.server else TACTIC_TOKENS,
        )  # fmt: skip
        votes, best = Counter(map(tactics_in, replies)), dict[str, float]()
        for reply in replies:  # a server gives no scores, so there the votes stand for them
            tactic = tactics_in(reply)
            score = reply.log_probability or math.log(votes[tactic] / SAMPLES)
            best[tactic] = max(score, best.get(tactic, score))
        return (Suggestion(tactic, score) for tactic, score in best.items() if tactic)

    def _proof(self, query: Query, seed: int) -> Iterator[str]:
        """Each draft that Lean can run. One that leaves goals is still a step for the search."""
        chat = [Message(proof_prompt(query))]
        for _ in range(1 + REPAIRS):
            [reply] = self.model.ask(chat, temperature=0.8 * bool(seed), seed=seed, code="lean4")
            proof = tactics_in(reply)
            outcome = query.environment.run_tac(query.state, proof, PROOF_SECONDS)
            if isinstance(outcome, LeanError):
                fault = outcome.error
            else:
                yield proof
                if isinstance(outcome, ProofFinished):
                    return
                fault = "unsolved goals\n" + "\n\n".join(state.text for state in outcome)
            chat.append(Message(f"```lean4\n{proof}\n```", role="assistant"))
            chat.append(Message(f"Lean says:\n```\n{fault[:CONTEXT]}\n```\nGive the proof again."))
