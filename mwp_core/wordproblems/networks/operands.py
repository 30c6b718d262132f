"""What every decoder starts from: a vector for each operand, for the goal, and for the text."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from mwp_core.wordproblems.networks.encoders import WIDTH, Encoding, padded
from mwp_core.wordproblems.programs import FIRST_QUANTITY, slot_values
from mwp_core.wordproblems.story import Story

HEADS = 4


def feed_forward(inputs: int, outputs: int = WIDTH) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, WIDTH), nn.GELU(), nn.Linear(WIDTH, outputs))


@dataclass(frozen=True)
class Reading:
    """Each field has a row for each story, or for each hypothesis of a beam."""

    goal: Tensor
    operands: Tensor
    present: Tensor
    values: Tensor  # NaN for an unknown
    text: Tensor  # row, head, token, WIDTH / HEADS
    text_present: Tensor

    def __getitem__(self, rows: Tensor | list[int]) -> "Reading":
        return Reading(*(field[rows] for field in vars(self).values()))


class Attention(nn.Module):
    """Looks things up in the text."""

    def __init__(self) -> None:
        super().__init__()
        self.query, self.out = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, WIDTH)

    def forward(self, queries: Tensor, text: Tensor, present: Tensor) -> Tensor:
        heads = self.query(queries).view(len(queries), -1, HEADS, WIDTH // HEADS).transpose(1, 2)
        scores = heads @ text.transpose(2, 3) / math.sqrt(WIDTH // HEADS)
        found = scores.masked_fill(~present[:, None, None], -math.inf).softmax(-1) @ text
        return self.out(found.transpose(1, 2).reshape(queries.shape))


class Operands(nn.Module):
    """The goal, the constants and the unknowns read the text, then all take note of each other."""

    def __init__(self) -> None:
        super().__init__()
        self.fixed = nn.Parameter(torch.randn(1 + FIRST_QUANTITY, WIDTH) / 2)
        self.sizes, self.attention, self.norm = (
            nn.Linear(4, WIDTH),
            Attention(),
            nn.LayerNorm(WIDTH),
        )
        self.mixing = nn.TransformerEncoderLayer(WIDTH, HEADS, WIDTH, 0.0, "gelu", batch_first=True)
        self.dropout = nn.Dropout(0.1)

    def forward(self, stories: Sequence[Story], encoding: Encoding) -> Reading:
        tokens = self.dropout(encoding.tokens)
        text = tokens.unflatten(2, (HEADS, -1)).transpose(1, 2).contiguous()
        rows = [
            [math.nan if v is None else float(v) for v in slot_values(s.values)] for s in stories
        ]
        values = padded(rows, tokens, math.nan, torch.float64)
        present = padded([[True] * len(row) for row in rows], tokens, False, torch.bool)
        numbers = values[:, FIRST_QUANTITY:]
        sizes = torch.stack([numbers % 1 == 0, numbers < 1, numbers == 1, numbers == 2], -1).float()
        places = encoding.places[:, : numbers.shape[1], None]
        mean = (tokens * encoding.present[..., None]).sum(1) / encoding.present.sum(1, keepdim=True)
        state = torch.cat(
            [self.fixed + mean[:, None], tokens.take_along_dim(places, 1) + self.sizes(sizes)], 1
        )
        state = self.norm(state + self.attention(state, text, encoding.present))
        state = self.mixing(state, src_key_padding_mask=nn.functional.pad(~present, (1, 0)))
        return Reading(state[:, 0], state[:, 1:], present, values, text, encoding.present)
