"""Replies from a transformers model. Threads that ask at the same time share each batch."""

import io
import threading
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from mwp_core import deadline, models
from mwp_core.language.messages import Manner, Message, ModelError, Reply

MAX_PROMPTS = 8  # in one batch
_LOADING = threading.Lock()


@dataclass(frozen=True)
class _Request:
    messages: Sequence[Message]
    manner: Manner
    replies: Future[list[Reply]] = field(default_factory=Future)


class Local:
    def __init__(self, processor: Any, model: Any) -> None:
        self.processor, self.model = processor, model
        self.tokenizer = getattr(processor, "tokenizer", processor)
        self.sees = self.tokenizer is not processor
        self.tokenizer.padding_side = self.tokenizer.truncation_side = "left"
        self.tokenizer.pad_token = self.tokenizer.pad_token or self.tokenizer.eos_token
        self._waiting: list[_Request] = []
        self._turn = threading.Lock()

    def prompt(self, messages: Sequence[Message], bare: bool = False, ended: bool = False) -> str:
        """Up to where a reply starts, unless it has `ended`.

        The model's own marks lose their force in a user's text.
        """

        def content(message: Message) -> Any:
            text = message.text
            for mark in self.tokenizer.all_special_tokens:
                text = text.replace(mark, f"{mark[0]} {mark[1:]}")
            parts = [*({"type": "image"} for _ in message.images), {"type": "text", "text": text}]
            return parts if self.sees else text

        if bare or not self.processor.chat_template:
            return "\n\n".join(message.text for message in messages)
        turns = [{"role": message.role, "content": content(message)} for message in messages]
        return str(
            self.processor.apply_chat_template(
                turns, tokenize=False, add_generation_prompt=not ended
            )
        )

    def encoded(self, texts: Sequence[str], images: Sequence[Sequence[bytes]], **how: Any) -> Any:
        from PIL import Image

        if any(images):
            how["images"] = [[Image.open(io.BytesIO(png)) for png in each] for each in images]
        return self.processor(text=list(texts), return_tensors="pt", padding=True, **how)

    def reply(self, messages: Sequence[Message], manner: Manner) -> list[Reply]:
        """Whichever thread gets the model runs all the like requests that are waiting."""
        if not self.sees and any(message.images for message in messages):
            raise ModelError("the model takes no pictures")
        self._waiting.append(own := _Request(messages, manner))
        with self._turn:
            if not own.replies.done():
                alike = [r for r in self._waiting if r.manner == manner and r is not own]
                batch = [own, *alike[: MAX_PROMPTS - 1 if not self.sees else 0]]
                for request in batch:
                    self._waiting.remove(request)
                try:
                    made = self.generate([request.messages for request in batch], manner)
                except BaseException:
                    self._waiting += batch[1:]
                    raise
                for request, replies in zip(batch, made, strict=True):
                    request.replies.set_result(replies)
        return own.replies.result()

    def generate(self, chats: Sequence[Sequence[Message]], manner: Manner) -> list[list[Reply]]:
        """An encoder-decoder's scored replies are beams, as in ReProver."""
        import torch

        model, pairs = self.model, self.model.config.is_encoder_decoder
        start = f"```{manner.code}\n" if manner.code and not pairs else ""
        texts = [self.prompt(chat, manner.bare) + start for chat in chats]
        room = getattr(model.config.get_text_config(), "max_position_embeddings", 1024 + 512)
        cut = {"truncation": True, "max_length": min(room - manner.tokens, 1024)}
        images = [[png for message in chat for png in message.images] for chat in chats]
        inputs = self.encoded(texts, images, **cut if manner.bare else {})
        if (length := inputs["input_ids"].shape[1]) >= room:
            raise ModelError(f"the prompt is past the model's limit of {room:,} tokens")
        how: dict[str, Any] = {"do_sample": False}
        if beams := pairs and manner.scored:
            how |= {"num_beams": manner.samples, "length_penalty": 0.0}
        elif manner.temperature:
            how = {"do_sample": True, "temperature": manner.temperature}
        how |= {"stop_strings": ["```"], "tokenizer": self.tokenizer} if start else {}
        limit, pad = min(manner.tokens, room - length), self.tokenizer.pad_token_id
        torch.manual_seed(manner.seed)
        with torch.inference_mode():
            made = model.generate(
                **inputs.to(model.device), **how, num_return_sequences=manner.samples,
                max_new_tokens=limit, max_time=deadline.left(), pad_token_id=pad,
                return_dict_in_generate=True, output_scores=manner.scored,
            )  # fmt: skip
            deadline.check()
            tokens = made.sequences[:, 1 if pairs else length :]
            scores = made.sequences_scores.tolist() if beams else [None] * len(tokens)
            if manner.scored and not beams:
                each = model.compute_transition_scores(
                    made.sequences, made.scores, normalize_logits=True
                )
                scores = each.masked_fill((tokens == pad) | each.isinf(), 0).sum(1).tolist()
        said = self.tokenizer.batch_decode(tokens, skip_special_tokens=True)
        replies = [
            Reply(start + text, bool((row != pad).sum() < limit), score)
            for text, row, score in zip(said, tokens, scores, strict=True)
        ]
        return [replies[n : n + manner.samples] for n in range(0, len(replies), manner.samples)]


@cache
def _load(name: str, device: str) -> Local:
    return Local(*models.load(name, device, generates=True))


def loaded(name: str, device: str) -> Local:
    with _LOADING:
        return _load(name, device)
