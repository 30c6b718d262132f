"""Encoders: a vector for each token of a batch of stories, and the token of each quantity."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn

from mwp_core import models
from mwp_core.errors import InputError
from mwp_core.wordproblems.masking import KINDS, MASK, kinds, masked, words
from mwp_core.wordproblems.story import Story

WIDTH = 256
RANK = 32  # of an adapter
FROZEN_LAYERS = 2  # the first layers get no adapter, and so need no gradient
MAX_VOCABULARY = 8000
NEIGHBOURS = 3  # words on each side of a number that belong to it


@dataclass(frozen=True)
class Encoding:
    tokens: Tensor  # story, token, WIDTH
    present: Tensor  # story, token: false for padding
    places: Tensor  # story, quantity: its token


def padded(
    rows: Sequence[Sequence[Any]], like: Tensor, fill: Any = 0, dtype: Any = torch.long
) -> Tensor:
    width = max(1, *map(len, rows))
    full = [[*row, *[fill] * (width - len(row))] for row in rows]
    return torch.tensor(full, dtype=dtype, device=like.device)


def _parts(word: str) -> tuple[str, str, str]:
    """A word with its start and its end, which stand in for it where it is rare."""
    size = 3 if word.isascii() else 1
    return word, word[:size] + "-", "-" + word[-size:]


def vocabulary(stories: Iterable[Story]) -> list[str]:
    counts = Counter(
        part for s in stories for word, _ in words(masked(s)[0]) for part in _parts(word)
    )
    return [part for part, count in counts.most_common(MAX_VOCABULARY) if count > 2]


class Recurrent(nn.Module):
    def __init__(self, vocabulary: Sequence[str], **_: Any) -> None:
        super().__init__()
        self.ids = {part: n for n, part in enumerate(vocabulary, 1 + len(KINDS))}
        self.embedding = nn.Embedding(len(vocabulary) + 1 + len(KINDS), WIDTH // 2, padding_idx=0)
        nn.init.normal_(self.embedding.weight[1:], std=0.2)
        self.sweeps = nn.ModuleList(
            nn.GRU(width, WIDTH, batch_first=True)
            for width in (WIDTH // 2, WIDTH // 2, WIDTH, WIDTH)
        )
        self.norm, self.dropout = nn.LayerNorm(WIDTH), nn.Dropout(0.25)

    def forward(self, stories: Sequence[Story]) -> Encoding:
        rows, places = [], []
        for story in stories:
            text, starts = masked(story)
            tokens, ends = zip(*words(text + " ."), strict=True)
            rows.append([[self.ids.get(part, 0) for part in _parts(word)] for word in tokens])
            places.append([bisect_right(ends, start) for start in starts])
            for place, kind in zip(places[-1], kinds(story), strict=True):
                rows[-1][place][1] = 1 + kind
        like = self.embedding.weight
        ids, lengths = padded(rows, like, [0, 0, 0]), padded([[len(row)] for row in rows], like)
        if self.training:  # whole words go missing, as they do in new stories
            ids = ids * (torch.rand(ids.shape, device=like.device) > 0.06)
        order = torch.arange(ids.shape[1], device=like.device)
        mirror = ((lengths - 1 - order) % len(order))[..., None]  # padding stays at the end
        state = self.embedding(ids).sum(2)
        for layer in range(2):
            inputs = self.dropout(state)
            ahead = self.sweeps[2 * layer](inputs)[0]
            behind = self.sweeps[2 * layer + 1](inputs.take_along_dim(mirror, 1))[0]
            state = ahead + behind.take_along_dim(mirror, 1) + (state if layer else 0)
        return Encoding(self.norm(state.float()), order < lengths, padded(places, like))


class QuantityGraph(Recurrent):
    """Graph2Tree's links: a number to its words and to those of its unit, and larger to smaller."""

    def __init__(self, vocabulary: Sequence[str], **_: Any) -> None:
        super().__init__(vocabulary)
        self.layers = nn.ModuleList(
            nn.Sequential(nn.Linear(5 * WIDTH, WIDTH), nn.GELU(), nn.Linear(WIDTH, WIDTH))
            for _ in range(2)
        )

    def forward(self, stories: Sequence[Story]) -> Encoding:
        encoding = super().forward(stories)
        state, length = encoding.tokens, encoding.tokens.shape[1]
        links = torch.zeros(len(stories), 4, length, length).numpy()
        for n, (story, places) in enumerate(zip(stories, encoding.places.tolist(), strict=True)):
            units = [q.unit for q in story.quantities] + [fact.part for fact in story.facts]
            cells = list(zip(places, story.values, units, strict=False))
            for place, value, unit in cells:
                near = slice(max(place - NEIGHBOURS, 0), place + NEIGHBOURS + 1)
                links[n, 0, place, near] = links[n, 0, near, place] = 1
                for other, its_value, its_unit in cells:
                    links[n, 1:, place, other] = (
                        unit == its_unit,
                        value > its_value,
                        value < its_value,
                    )
        graph = torch.from_numpy(links).to(state.device) * encoding.present[:, None, None]
        graph = graph / graph.sum(-1, keepdim=True).clamp(min=1)
        for layer in self.layers:
            gathered = (graph @ state[:, None]).transpose(1, 2).flatten(2)
            state = state + layer(torch.cat([state, gathered], -1))
        return Encoding(state.float(), encoding.present, encoding.places)


class Adapted(nn.Module):
    """A frozen linear map with a learned correction of low rank (LoRA)."""

    def __init__(self, base: nn.Linear) -> None:
        super().__init__()
        self.base = base
        self.down = nn.Parameter(torch.randn(base.in_features, RANK) / base.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(RANK, base.out_features))

    def forward(self, inputs: Tensor) -> Tensor:
        flat = inputs.flatten(0, -2)
        outputs = self.base(flat)
        outputs.addmm_(flat @ self.down.to(flat.dtype), self.up.to(outputs.dtype))
        return outputs.unflatten(0, inputs.shape[:-1])

    def folded(self) -> nn.Linear:
        self.base.weight += (self.down @ self.up).T
        return self.base


class Pretrained(nn.Module):
    """The first layers of a BERT-like model of the hub. Only adapters and the layer after learn."""

    def __init__(self, hub: str, layers: int, **_: Any) -> None:
        super().__init__()
        self.tokenizer, self.model = models.load(hub, "cpu")
        if not hasattr(getattr(self.model, "encoder", None), "layer"):
            raise InputError(f"{hub} is not an encoder like BERT")
        self.model.requires_grad_(False)
        self.model.pooler, self.model.encoder.layer = None, self.model.encoder.layer[:layers]
        for parent in list(self.model.encoder.layer[min(FROZEN_LAYERS, layers - 1) :].modules()):
            for name, child in parent.named_children():
                if isinstance(child, nn.Linear):
                    setattr(parent, name, Adapted(child))
        self.kinds = nn.Embedding(len(KINDS), WIDTH)
        self.out = nn.Linear(self.model.config.hidden_size, WIDTH)
        self.norm = nn.LayerNorm(WIDTH)
        nn.init.normal_(self.kinds.weight, std=0.1)

    def halve(self) -> None:
        """Frozen weights in bf16, for training."""
        for weight in self.model.parameters():
            weight.data = weight.data if weight.requires_grad else weight.data.bfloat16()

    def fold(self) -> None:
        """Adapters into their weights, for solving. In bf16, as in training, where that is fast."""
        for parent in list(self.model.modules()):
            for name, child in parent.named_children():
                if isinstance(child, Adapted):
                    setattr(parent, name, child.folded())
        if torch.cpu._is_avx512_bf16_supported():
            self.model.bfloat16()

    def forward(self, stories: Sequence[Story]) -> Encoding:
        self.model.eval()  # its dropout is slow on a CPU, and a run is too short to need it
        texts, starts = zip(*map(masked, stories), strict=True)
        mask = self.tokenizer.mask_token
        batch = self.tokenizer([text.replace(MASK, mask) for text in texts], padding=True)
        if len(batch["input_ids"][0]) > (most := min(self.tokenizer.model_max_length, 512)):
            raise InputError(f"the text is longer than the encoder's limit of {most} tokens")
        places = [
            [
                batch.char_to_token(n, start + (len(mask) - 1) * text.count(MASK, 0, start)) or 0
                for start in row
            ]
            for n, (text, row) in enumerate(zip(texts, starts, strict=True))
        ]
        like = self.out.weight
        present = padded(batch["attention_mask"], like)
        hidden = self.model(padded(batch["input_ids"], like), present).last_hidden_state
        state = self.out(hidden.float()).float()
        at, marks = padded(places, like), self.kinds(padded(list(map(kinds, stories)), like))
        state = state.scatter_add(1, at[..., None].expand_as(marks), marks * (at > 0)[..., None])
        return Encoding(self.norm(state), present.bool(), at)


ENCODERS = {"recurrent": Recurrent, "graph": QuantityGraph, "pretrained": Pretrained}
