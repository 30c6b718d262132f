"""The program network: one encoder for clauses, words and picture, and a decoder. Needs torch."""

import math

import torch
from torch import Tensor, nn

from geometry.programs import observing, tokens
from geometry.programs.observing import CORNERS, MAX_NUMBERS, NAMES, WORDS

WIDTH, HEADS = 224, 7
ENCODER_LAYERS, DECODER_LAYERS = 5, 2
DROPOUT = 0.1
PATCHES = 9  # of the picture
_NOTABLE = (30, 45, 60, 90, 120)
_NEARNESS = (0.02, 0.06, 0.15, 0.4)  # relative


class Sizes(nn.Module):
    """A size by itself, and beside the goal's as drawn. Zero stands for none."""

    def __init__(self) -> None:
        super().__init__()
        self.mix = nn.Sequential(nn.Linear(29, WIDTH), nn.GELU(), nn.Linear(WIDTH, WIDTH))

    def forward(self, size: Tensor, goal: Tensor) -> Tensor:
        log, share = size.clamp(min=1e-3).log(), (size / 90).clamp(max=4)
        ratio = log - goal.clamp(min=1e-3).log()
        alone = [
            torch.ones_like(size), log / 3, share,
            *(f(log * k) for f in (torch.sin, torch.cos) for k in (2, 5)),
            *(f(share * k * math.pi) for f in (torch.sin, torch.cos) for k in (0.5, 2)),
            *(((size * k - (size * k).round()).abs() < 1e-3).float() for k in (1, 2, 10, size)),
            ((size / math.pi * 6 - (size / math.pi * 6).round()).abs() < 1e-3).float(),
            *(((size - notable).abs() < 1e-3).float() for notable in _NOTABLE),
        ]  # fmt: skip
        beside = [
            torch.ones_like(size), ratio.clamp(-3, 3), (ratio * 4).tanh(),
            ((size - goal) / 20).tanh(), *((-((ratio / k) ** 2)).exp() for k in _NEARNESS),
        ]  # fmt: skip
        features = torch.stack([*alone, *(each * (goal > 0) for each in beside)], -1)
        return self.mix(features * (size > 0)[..., None])


class Attention(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(WIDTH)
        self.query, self.key, self.value, self.out = (nn.Linear(WIDTH, WIDTH) for _ in range(4))

    def forward(self, x: Tensor, bias: Tensor, memory: Tensor | None = None) -> Tensor:
        normed = self.norm(x)
        memory = normed if memory is None else memory
        q, k, v = (
            each.reshape(each.shape[0], -1, HEADS, WIDTH // HEADS).transpose(1, 2)
            for each in (self.query(normed), self.key(memory), self.value(memory))
        )
        mixed = nn.functional.scaled_dot_product_attention(q, k, v, bias.to(q.dtype))
        change = self.out(mixed.transpose(1, 2).flatten(2))
        return x + nn.functional.dropout(change, DROPOUT, self.training)


def _feed_forward() -> nn.Module:
    return nn.Sequential(
        nn.LayerNorm(WIDTH), nn.Linear(WIDTH, 3 * WIDTH), nn.GELU(), nn.Linear(3 * WIDTH, WIDTH),
        nn.Dropout(DROPOUT),
    )  # fmt: skip


def _table(rows: int) -> nn.Embedding:
    table = nn.Embedding(rows, WIDTH)
    nn.init.normal_(table.weight, std=0.3)
    return table


class Encoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.part, self.word, self.slot = _table(4), _table(WORDS), _table(MAX_NUMBERS + 1)
        self.name, self.place = nn.Embedding(NAMES + 1, 28), _table(observing.LENGTH + PATCHES)
        self.corners, self.sizes = nn.Linear(CORNERS * 30, WIDTH), Sizes()
        self.beside = nn.Linear(5 * WIDTH, WIDTH)
        sides = ((1, 16), (16, 32), (32, 64), (64, WIDTH))
        self.sight = nn.Sequential(
            *(part for a, b in sides for part in (nn.Conv2d(a, b, 3, 2, 1), nn.GELU()))
        )
        self.attend = nn.ModuleList(Attention() for _ in range(ENCODER_LAYERS))
        self.think = nn.ModuleList(_feed_forward() for _ in range(ENCODER_LAYERS))
        self.shared, self.norm = nn.Linear(3, HEADS, bias=False), nn.LayerNorm(WIDTH)

    def forward(self, codes: Tensor, sizes: Tensor, picture: Tensor) -> tuple[Tensor, Tensor]:
        """Each token's meaning, and what to add to any attention to it."""
        names, present = codes[..., 3:], codes[..., 0] > 0
        corners = torch.cat([self.name(names).flatten(2), sizes[..., 1:]], -1)
        x = self.part(codes[..., 0]) + self.word(codes[..., 1]) + self.slot(codes[..., 2])
        x = x + self.corners(corners) + self.sizes(sizes[..., 0], sizes[:, :1, 0])
        x, count = x * present[..., None], codes.shape[1]
        padded = nn.functional.pad(x, (0, 0, 2, 2))
        x = x + self.beside(torch.cat([padded[:, n : n + count] for n in range(5)], -1))
        x = torch.cat([self.sight(picture[:, None]).flatten(2).transpose(1, 2), x], 1)
        x = x + self.place.weight[: PATCHES + count] / 3
        absent = nn.functional.pad(present.float() - 1, (PATCHES, 0))[:, None, None] * 1e4
        # Tokens that speak of the same points are drawn to each other.
        held = (names[..., None] == torch.arange(1, NAMES + 1, device=names.device)).sum(2).float()
        common = nn.functional.pad(held @ held.transpose(1, 2), (PATCHES, 0, PATCHES, 0))
        overlaps = torch.stack([(common > n + 0.5).float() for n in range(3)], -1)
        bias = 4 * self.shared(overlaps).permute(0, 3, 1, 2).contiguous() + absent
        for attend, think in zip(self.attend, self.think, strict=True):
            x = attend(x, bias)
            x = x + think(x)
        return self.norm(x), absent


class Decoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.token, self.place = _table(len(tokens.TOKENS)), _table(tokens.LENGTH + 1)
        self.operand, self.result, self.step = Sizes(), Sizes(), _table(tokens.MAX_STEPS + 1)
        self.attend, self.consult = (
            nn.ModuleList(Attention() for _ in range(DECODER_LAYERS)) for _ in range(2)
        )
        self.think = nn.ModuleList(_feed_forward() for _ in range(DECODER_LAYERS))
        self.out = nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, len(tokens.TOKENS)))

    def forward(
        self, written: Tensor, values: Tensor, goal: Tensor, memory: Tensor, absent: Tensor
    ) -> Tensor:
        """Scores for the token after each. Several programs may share one problem's memory."""
        places = torch.arange(written.shape[1], device=written.device)
        x = self.token(written) + self.place(places) + self.operand(values[..., 0], goal)
        x = x + self.result(values[..., 1], goal) + self.step((values[..., 1] > 0).long().cumsum(1))
        later = (places[None] > places[:, None]) * -1e4
        for attend, consult, think in zip(self.attend, self.consult, self.think, strict=True):
            x = attend(x, later)
            x = consult(x.reshape(memory.shape[0], -1, WIDTH), absent, memory).reshape(x.shape)
            x = x + think(x)
        return self.out(x)
