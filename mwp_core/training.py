"""The one training loop: seeded, resumable, on CUDA when there is one. Needs the `train` extra."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from rich.console import Console

from mwp_core.errors import InputError

CHECKPOINT_VERSION = 1
CHECKPOINT_EVERY = 200  # steps: under two minutes of work on a laptop
WARM_UP = 0.03  # share of the steps over which the learning rate rises

Batch = Sequence[NDArray[np.generic]]


@dataclass(frozen=True)
class Schedule:
    """How long and how fast to train, and where to keep the state."""

    steps: int
    checkpoint: Path
    learning_rate: float = 3e-3
    seed: int = 0


def train(
    build: Callable[[], torch.nn.Module],
    draw_batch: Callable[[np.random.Generator], Batch],
    loss_of: Callable[..., torch.Tensor],
    schedule: Schedule,
) -> torch.nn.Module:
    """Train from the checkpoint, if there is one, and return the model on the CPU.

    A batch's first array is the model's input; `loss_of` gets the output and the others. Each
    batch depends only on the seed and the step, so a resumed run sees the same data.
    """
    torch.manual_seed(schedule.seed)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    model = build().to(device, memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.05, fused=True)
    first = 0
    if schedule.checkpoint.exists():
        state = torch.load(schedule.checkpoint, map_location=device, weights_only=True)
        if state.get("version") != CHECKPOINT_VERSION:
            raise InputError(f"{schedule.checkpoint} is not a checkpoint of this release")
        model.load_state_dict(state["model"])
        optimiser.load_state_dict(state["optimiser"])
        first = state["step"]
    console, losses = Console(stderr=True), []
    for step in range(first, schedule.steps):
        done = (step + 1) / schedule.steps
        rate = min(done / WARM_UP, 1.0) * (1 + math.cos(math.pi * done)) / 2
        optimiser.param_groups[0]["lr"] = schedule.learning_rate * rate
        batch = draw_batch(np.random.default_rng([schedule.seed, step]))
        inputs, *targets = (torch.from_numpy(array).to(device) for array in batch)
        with torch.autocast(device, dtype=torch.bfloat16):
            output = model(inputs)
        loss = loss_of(output.float(), *targets)
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 5.0)
        optimiser.step()
        losses.append(loss.item())
        if (step + 1) % CHECKPOINT_EVERY == 0 or step + 1 == schedule.steps:
            state = {
                "version": CHECKPOINT_VERSION,
                "step": step + 1,
                "model": model.state_dict(),
                "optimiser": optimiser.state_dict(),
            }
            partial = schedule.checkpoint.with_name(schedule.checkpoint.name + ".partial")
            torch.save(state, partial)
            partial.replace(schedule.checkpoint)
            console.log(f"step {step + 1}/{schedule.steps}  loss {np.mean(losses):.4f}")
            losses.clear()
    return model.to("cpu", memory_format=torch.contiguous_format).eval()


def export(model: torch.nn.Module, example: Sequence[int], free: Sequence[int], out: Path) -> None:
    """Write `model` as ONNX, for inputs shaped like `example` but for the `free` axes."""
    axes = {"input": {axis: f"axis{axis}" for axis in free}}
    inputs = (torch.zeros(*example),)
    torch.onnx.export(model, inputs, out, input_names=["input"], dynamic_axes=axes, dynamo=False)
