"""Beam search for programs. The grammar masks each token, and each operation is run as it ends."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from diagram.networks import session
from geometry.programs.observing import Observation
from geometry.programs.tokens import END, PLACES, Draft
from mwp_core.errors import InputError

WEIGHTS = Path(__file__).with_name("weights")
FORMAT_VERSION = "1"
INPUTS = {
    "encoder": ["codes", "sizes", "picture"],
    "decoder": ["written", "values", "goal", "memory", "absent"],
}
PROGRAMS = 10  # as NGS keeps
BEAM = 16
UNLIKELY = -16.0  # log-probability below which a program is given up


@dataclass(frozen=True)
class Written:
    """`chance` counts every program in the beam that has this value."""

    program: str
    value: float
    chance: float


def networks(folder: Path | None) -> dict[str, Any]:
    found = {name: session((folder or WEIGHTS) / f"{name}.onnx") for name in INPUTS}
    for network in found.values():
        if network.get_modelmeta().custom_metadata_map.get("format_version") != FORMAT_VERSION:
            raise InputError(f"{folder} is not from `geo train program`, or from a later release")
    return found


def search(seen: Observation, weights: Path | None = None) -> list[Written]:
    """The likeliest programs that have different values, the likeliest first."""
    loaded = networks(weights)

    def run(name: str, *inputs: Any) -> Any:
        return loaded[name].run(None, dict(zip(INPUTS[name], inputs, strict=True)))

    picture = seen.picture[None] / np.float32(255)
    memory = run("encoder", seen.codes[None].astype(np.int64), seen.sizes[None], picture)
    beam, done = [(0.0, Draft.of(seen.numbers))], dict[str, Written]()
    while beam:
        written, values = map(np.array, zip(*(draft.arrays() for _, draft in beam), strict=True))
        [scores] = run("decoder", written.astype(np.int64), values, seen.sizes[:1, :1], *memory)
        scores = scores[:, -1] - np.logaddexp.reduce(scores[:, -1], axis=1, keepdims=True)
        options = [
            (score + row[PLACES[token]], token, draft)
            for (score, draft), row in zip(beam, scores.tolist(), strict=True)
            for token in draft.allowed
        ]
        chances = sorted((each.chance for each in done.values()), reverse=True)
        floor = math.log(chances[PROGRAMS - 1]) if chances[PROGRAMS:] else UNLIKELY
        beam = []
        for score, token, draft in sorted(options, key=lambda option: -option[0]):
            if score < floor or len(beam) == BEAM:
                break
            if token == END:
                value = draft.values[-1][1]
                old = done.get(key := f"{value:.9g}", Written(" ".join(draft.tokens[1:]), value, 0))
                done[key] = Written(old.program, value, old.chance + math.exp(score))
            elif longer := draft.then(token):
                beam.append((score, longer))
    return sorted(done.values(), key=lambda each: -each.chance)[:PROGRAMS]
