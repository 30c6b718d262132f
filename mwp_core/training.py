"""The one training loop: seeded, resumable, on CUDA when there is one. Needs torch."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from rich.console import Console
from rich.progress import Progress

from mwp_core.drafts import draft_of
from mwp_core.errors import InputError

CHECKPOINT_VERSION = 1
CHECKPOINT_EVERY = 200  # steps: a few minutes of work on a laptop
WARM_UP = 0.03  # share of the run over which the learning rate rises

Batch = Sequence[NDArray[np.generic]]


@dataclass(frozen=True)
class Schedule:
    """How long and how fast to train, and where to keep the state.

    With `minutes`, the run ends at those or at `steps`, whichever comes first.
    """

    steps: int
    checkpoint: Path
    learning_rate: float = 3e-3
    seed: int = 0
    minutes: float = math.inf


def train(
    build: Callable[[], torch.nn.Module],
    draw_batch: Callable[[np.random.Generator], Batch],
    loss_of: Callable[..., torch.Tensor],
    schedule: Schedule,
) -> torch.nn.Module:
    """`optimise` on arrays. A batch's first is the model's input; `loss_of` gets the output and
    the others."""

    def loss_at(model: torch.nn.Module, step: int, device: str) -> torch.Tensor:
        rng = np.random.default_rng([schedule.seed, step])
        inputs, *targets = (torch.from_numpy(array).to(device) for array in draw_batch(rng))
        with torch.autocast(device, dtype=torch.bfloat16):
            output = model(inputs)
        return loss_of(output.float(), *targets)

    return optimise(build, loss_at, schedule)


def optimise(
    build: Callable[[], torch.nn.Module],
    loss_at: Callable[[Any, int, str], torch.Tensor],
    schedule: Schedule,
) -> torch.nn.Module:
    """Train from the checkpoint, if there is one, and return the model on the CPU.

    `loss_at` gets the model, the step and the device. Its batch should depend only on the seed and
    the step, so that a resumed run sees the same data. The learning curve is a CSV file beside the
    checkpoint.
    """
    torch.manual_seed(schedule.seed)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    model = build().to(device, memory_format=torch.channels_last)
    learned = [weight for weight in model.parameters() if weight.requires_grad]
    optimiser = torch.optim.AdamW(learned, weight_decay=0.05, fused=True)
    step, curve = _resume(model, optimiser, schedule.checkpoint, device)
    start, losses = time.monotonic() - 60 * (curve[-1][1] if curve else 0), []

    def minutes() -> float:
        return (time.monotonic() - start) / 60

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        bar = progress.add_task("Training", total=1)
        done = max(step / schedule.steps, minutes() / schedule.minutes)
        while done < 1:
            torch.manual_seed(schedule.seed * 10**9 + step)
            loss = loss_at(model, step, device)
            step += 1
            done = min(max(step / schedule.steps, minutes() / schedule.minutes), 1)
            rate = min(done / WARM_UP, 1.0) * (1 + math.cos(math.pi * done)) / 2
            optimiser.param_groups[0]["lr"] = schedule.learning_rate * rate
            optimiser.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(learned, 5.0)
            optimiser.step()
            losses.append(loss.item())
            progress.update(bar, completed=done)
            if step % CHECKPOINT_EVERY == 0 or done == 1:
                curve.append((step, minutes(), float(np.mean(losses))))
                _save(model, optimiser, curve, schedule.checkpoint)
                console.log(f"step {step} ({done:.0%})  loss {curve[-1][2]:.4f}")
                losses.clear()
    return model.to("cpu", memory_format=torch.contiguous_format).eval()


def learned_state(model: torch.nn.Module) -> dict[str, torch.Tensor]:
    """The model's state without its frozen weights, which building it gives again."""
    frozen = {name for name, weight in model.named_parameters() if not weight.requires_grad}
    return {name: tensor for name, tensor in model.state_dict().items() if name not in frozen}


def _resume(
    model: torch.nn.Module, optimiser: torch.optim.Optimizer, path: Path, device: str
) -> tuple[int, list[tuple[int, float, float]]]:
    if not path.exists():
        return 0, []
    try:
        state = torch.load(path, map_location=device, weights_only=True)
        if state["version"] != CHECKPOINT_VERSION:
            raise ValueError
        model.load_state_dict(model.state_dict() | state["model"])
        optimiser.load_state_dict(state["optimiser"])
    except Exception:  # noqa: BLE001 - torch has a different error for each kind of wrong file
        raise InputError(f"{path} is not a checkpoint of this model and release") from None
    return state["step"], state.get("curve", [])


def _save(
    model: torch.nn.Module,
    optimiser: torch.optim.Optimizer,
    curve: list[tuple[int, float, float]],
    path: Path,
) -> None:
    state = {"version": CHECKPOINT_VERSION, "step": curve[-1][0], "curve": curve}
    state |= {"model": learned_state(model), "optimiser": optimiser.state_dict()}
    with draft_of(path) as draft:
        torch.save(state, draft)
    rows = [f"{step},{minutes:.2f},{loss:.4f}\n" for step, minutes, loss in curve]
    path.with_suffix(".curve.csv").write_text(
        "step,minutes,loss\n" + "".join(rows), encoding="utf-8"
    )


def export(model: torch.nn.Module, example: Sequence[int], free: Sequence[int], out: Path) -> None:
    """Write `model` as ONNX, for inputs shaped like `example` but for the `free` axes."""
    axes = {"input": {axis: f"axis{axis}" for axis in free}}
    inputs = (torch.zeros(*example),)
    torch.onnx.export(model, inputs, out, input_names=["input"], dynamic_axes=axes, dynamo=False)
