"""Tactics from a transformers model. Searches that run side by side share each batch."""

import re
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any

from mwp_core import deadline, models
from prover.query import Query, Suggestion

SAMPLES = 8  # for each goal
MAX_PROMPTS = 8  # in one batch
GATHER = 0.01  # seconds that a batch waits for more prompts
NEW_TOKENS = 64
PROMPT_TOKENS = 1024
SHOWN = 8  # premises in a prompt

Answer = list[tuple[str, float]]


def reprover_prompt(query: Query, with_premises: bool) -> str:
    """ReProver puts the best premise last, next to the state, and marks each one's name."""
    premises = query.premises[:SHOWN][::-1] if with_premises else []
    parts = (
        (re.split(r"(?<=theorem )\S+|(?<=lemma )\S+|(?<=def )\S+", p.code, maxsplit=1), p)
        for p in premises
    )
    named = (f"<a>{premise.name}</a>".join(around) for around, premise in parts)
    return "\n\n".join([*named, query.state.text])


def chat_prompt(query: Query) -> str:
    premises = "\n".join(premise.code for premise in query.premises[:SHOWN])
    return (
        f"These Lean 4 theorems may help:\n```lean4\n{premises}\n```\n"
        f"Give the next tactic for this goal, and nothing else.\n```lean4\n{query.state.text}\n```"
    )


def tactic_in(reply: str) -> str:
    """
    >>> tactic_in("by rw [<a>Nat.add_comm</a>]\\n```\\nThis swaps them.")
    'rw [Nat.add_comm]'
    """
    return re.sub(r"</?a>|^by\s+", "", reply.split("```")[0].strip())


class Generator:
    """`prompt` is reprover, chat, or auto: chat if the model has a chat template."""

    def __init__(
        self, name: str, prompt: str = "auto", device: str = "auto", seed: int = 0
    ) -> None:
        self.tokenizer, self.model = models.load(name, device, generates=True)
        self.chats = prompt == "chat" or (prompt == "auto" and bool(self.tokenizer.chat_template))
        self._premises, self._seed = "retriever" in name or "tacgen" not in name, seed
        self.tokenizer.padding_side = self.tokenizer.truncation_side = "left"
        self.tokenizer.pad_token = self.tokenizer.pad_token or self.tokenizer.eos_token
        self._waiting: SimpleQueue[tuple[str, Future[Answer]]] = SimpleQueue()
        self._turn = threading.Lock()

    def __call__(self, query: Query) -> Iterator[Suggestion]:
        prompt = chat_prompt(query) if self.chats else reprover_prompt(query, self._premises)
        if self.chats:
            if self.tokenizer.chat_template:
                turn = [{"role": "user", "content": prompt}]
                prompt = self.tokenizer.apply_chat_template(
                    turn, tokenize=False, add_generation_prompt=True
                )
            prompt += "```lean4\n"
        best = {
            tactic_in(text): score for text, score in sorted(self.ask(prompt), key=lambda a: a[1])
        }
        return (Suggestion(tactic, score) for tactic, score in best.items() if tactic)

    def ask(self, prompt: str) -> Answer:
        """Whichever search gets the model runs the prompts of all that are waiting."""
        answer: Future[Answer] = Future()
        self._waiting.put((prompt, answer))
        while not answer.done():
            with self._turn:
                batch: list[tuple[str, Future[Answer]]] = []
                with suppress(Empty):
                    while not answer.done() and len(batch) < MAX_PROMPTS:
                        batch.append(self._waiting.get(timeout=GATHER))
                try:
                    made = self.generate([text for text, _ in batch]) if batch else []
                except BaseException as error:
                    for _, future in batch:
                        future.set_exception(error)
                    raise
                for (_, future), each in zip(batch, made, strict=True):
                    future.set_result(each)
        return answer.result()

    def generate(self, prompts: Sequence[str]) -> list[Answer]:
        """Beams for an encoder-decoder, as in ReProver; else samples. With log-probabilities."""
        import torch

        model, pairs = self.model, self.model.config.is_encoder_decoder
        room = min(
            PROMPT_TOKENS, getattr(model.config, "max_position_embeddings", 10**6) - NEW_TOKENS
        )
        inputs = self.tokenizer(
            list(prompts), return_tensors="pt", padding=True, truncation=True, max_length=room
        ).to(model.device)
        how: dict[str, Any] = (
            {"num_beams": SAMPLES, "length_penalty": 0.0} if pairs else {"do_sample": True}
        )
        if self.chats and not pairs:
            how |= {"stop_strings": ["```"], "tokenizer": self.tokenizer}
        torch.manual_seed(self._seed)
        with torch.inference_mode():
            made = model.generate(
                **inputs, **how, num_return_sequences=SAMPLES, max_new_tokens=NEW_TOKENS,
                max_time=min(deadline.left(), 600), return_dict_in_generate=True,
                output_scores=True,                pad_token_id=self.tokenizer.pad_token_id,
            )  # fmt: skip
            if pairs:
                tokens, scores = made.sequences, made.sequences_scores
            else:
                tokens = made.sequences[:, inputs["input_ids"].shape[1] :]
                each = model.compute_transition_scores(
                    made.sequences, made.scores, normalize_logits=True
                )
                scores = each.masked_fill(
                    (tokens == self.tokenizer.pad_token_id) | each.isinf(), 0
                ).sum(1)
        found = list(
            zip(
                self.tokenizer.batch_decode(tokens, skip_special_tokens=True),
                scores.tolist(),
                strict=True,
            )
        )
        return [found[start : start + SAMPLES] for start in range(0, len(found), SAMPLES)]
