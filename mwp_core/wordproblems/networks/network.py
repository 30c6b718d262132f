"""An encoder and a decoder as one solver, and its file."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor, nn

from mwp_core.drafts import draft_of
from mwp_core.errors import InputError
from mwp_core.training import learned_state
from mwp_core.wordproblems.alignment import Example
from mwp_core.wordproblems.networks.dag import DagDecoder
from mwp_core.wordproblems.networks.encoders import ENCODERS, WIDTH, Pretrained, padded
from mwp_core.wordproblems.networks.operands import Operands, Reading, feed_forward
from mwp_core.wordproblems.networks.prefix import PrefixDecoder, SequenceDecoder, TreeDecoder
from mwp_core.wordproblems.programs import FIRST_QUANTITY, Program
from mwp_core.wordproblems.story import Story
from mwp_core.wordproblems.targets import slots

FORMAT_VERSION = 1
DECODERS: dict[str, Callable[[], DagDecoder | PrefixDecoder]] = {
    "sequence": SequenceDecoder,
    "tree": TreeDecoder,
    "dag": DagDecoder,
}
NUMERACY_WEIGHT = 0.3


@dataclass(frozen=True)
class Design:
    """All that is needed to build a network again. `ranking` weighs its candidates' features."""

    encoder: str
    decoder: str
    languages: Sequence[str]
    hub: str = ""
    layers: int = 0
    vocabulary: Sequence[str] = ()
    ranking: Sequence[float] = ()


class Network(nn.Module):
    def __init__(self, design: Design) -> None:
        super().__init__()
        self.design = design
        self.encoder = ENCODERS[design.encoder](**asdict(design))
        self.operands, self.decoder = Operands(), DECODERS[design.decoder]()
        self.answerable, self.numeracy = feed_forward(WIDTH, 2), nn.Linear(WIDTH, 2)

    @property
    def ranking(self) -> Sequence[float]:
        return self.design.ranking

    def loss(self, examples: Sequence[Example], device: str) -> Tensor:
        with torch.autocast(device, dtype=torch.bfloat16):
            return self._loss(examples)

    def _loss(self, examples: Sequence[Example]) -> Tensor:
        stories = [example.story for example in examples]
        reading = self.operands(stories, self.encoder(stories))
        rows = [n for n, example in enumerate(examples) if example.targets]
        odds = self.answerable(reading.goal)
        total = _wrongness(odds[:, 0], [bool(example.targets) for example in examples]).sum()
        if solved := [examples[n] for n in rows]:
            reading = reading[rows]
            total = total + self.decoder.loss(reading, solved)
            total = total + NUMERACY_WEIGHT * self._numeracy(reading, solved, odds[rows, 1])
        return total / len(examples)

    def _numeracy(self, reading: Reading, examples: Sequence[Example], whole: Tensor) -> Tensor:
        """After MWP-BERT: is the answer whole, and is each number needed, or above it?"""
        used = [{slot for term in e.targets[0] for slot in slots(term)} for e in examples]
        labels = [
            [
                (FIRST_QUANTITY + n in needed, value > e.answers[0])
                for n, value in enumerate(e.story.values)
            ]
            for e, needed in zip(examples, used, strict=True)
        ]
        wanted = padded(labels, whole, (0, 0), whole.dtype)
        part = slice(FIRST_QUANTITY, FIRST_QUANTITY + wanted.shape[1])
        odds = self.numeracy(reading.operands[:, part])
        each = _wrongness(odds, wanted[:, : odds.shape[1]]) * reading.present[:, part, None]
        return each.sum() + _wrongness(whole, [e.answers[0] % 1 == 0 for e in examples]).sum()

    def propose(self, story: Story) -> tuple[list[tuple[float, Program]], float]:
        """Programs with their log-probabilities, and the probability that there is an answer."""
        with torch.inference_mode():
            reading = self.operands([story], self.encoder([story]))
            answerable = self.answerable(reading.goal)[0, 0].sigmoid().item()
            return self.decoder.search(reading, story), answerable


def _wrongness(odds: Tensor, labels: Tensor | Sequence[bool]) -> Tensor:
    wanted = torch.as_tensor(labels, dtype=odds.dtype, device=odds.device)
    return nn.functional.binary_cross_entropy_with_logits(odds, wanted, reduction="none")


def store(network: Network, path: Path) -> None:
    """What was learned, with matrices as bytes and a scale for each row."""
    tensors = {}
    for name, tensor in learned_state(network).items():
        tensors[name] = tensor.contiguous()
        if tensor.ndim == 2:
            scale = tensors[f"{name}.scale"] = (
                tensor.abs().amax(1, keepdim=True).clamp(min=1e-12) / 127
            )
            tensors[name] = (tensor / scale).round().to(torch.int8)
    metadata = {"format_version": str(FORMAT_VERSION), "design": json.dumps(asdict(network.design))}
    with draft_of(path) as draft:
        draft.write_bytes(save(tensors, metadata))


def load(path: Path, device: str = "cpu") -> Network:
    """A stored network, ready to solve."""
    try:
        with safe_open(path, "pt") as file:
            metadata, names = file.metadata(), file.keys()
            if metadata["format_version"] != str(FORMAT_VERSION):
                raise InputError(f"{path} is from a later release")
            state = {name: file.get_tensor(name) for name in names}
        network = Network(Design(**json.loads(metadata["design"])))
        for name in [name for name in state if f"{name}.scale" in state]:
            state[name] = state[name] * state.pop(f"{name}.scale")
        if state.keys() != learned_state(network).keys():
            raise KeyError
        network.load_state_dict(state, strict=False)
    except (SafetensorError, KeyError, TypeError, RuntimeError):
        raise InputError(f"{path} is not a model from `mwp train`") from None
    network.requires_grad_(False)
    if isinstance(network.encoder, Pretrained):
        network.encoder.fold()
    try:
        network.to(device).eval()
    except (RuntimeError, AssertionError):
        raise InputError(f"the device {device} is not available here") from None
    return network
