"""The published solvers, each as an encoder, a decoder and a way to train them."""

from dataclasses import dataclass

from mwp_core.wordproblems.numerals import Language

HUB_ENCODERS: dict[Language, str] = {
    "en": "FacebookAI/roberta-base",
    "zh": "google-bert/bert-base-chinese",
}


@dataclass(frozen=True)
class Preset:
    """`layers` is how many of a pretrained encoder's are kept: the last ones only predict words."""

    encoder: str
    decoder: str
    batch: int = 32
    learning_rate: float = 2e-3
    layers: int = 8


PRESETS = {
    "dns": Preset("recurrent", "sequence"),
    "gts": Preset("recurrent", "tree"),
    "graph2tree": Preset("graph", "tree"),
    "mwp-bert": Preset("pretrained", "tree", batch=16, learning_rate=6e-4),
    "deduct": Preset("pretrained", "dag", batch=16, learning_rate=6e-4),
    "fast": Preset("recurrent", "dag"),
}
