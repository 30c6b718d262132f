"""`geo train program`: the engine writes the examples, and the network learns them. Needs torch."""

import math
import sys
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from geometry.evaluation import Problem
from geometry.programs import decoding, examples, observing
from geometry.programs.examples import REAL, Shard
from geometry.programs.network import Decoder, Encoder
from mathsets import formalgeo, geometry3k
from mwp_core import batch
from mwp_core.drafts import draft_of
from mwp_core.errors import InputError
from mwp_core.results import with_progress
from mwp_core.training import Schedule, optimise

STEPS, BATCH, LEARNING_RATE = 5000, 384, 1.4e-3
TRIES = {"formalgeo7k_v1": 80, "geometry3k": 16}  # at new questions, for each problem
SORTED = 4  # a batch is one of so many, cut by length to save padding
SHARD = 8  # problems
REAL_SHARE = 0.15  # of a batch
COMMON = 300  # examples of one program, beyond which each counts for less
# The chances that an example is shown without its words, its clauses, or its drawn sizes
NO_WORDS, NO_CLAUSES, NO_SIZES = 0.3, 0.12, 0.15
JITTER = 0.05  # relative, on each drawn size


def train(
    data: Path,
    out: Path,
    steps: int | None = None,
    seed: int = 0,
    jobs: batch.Jobs = 1,
    minutes: float = math.inf,
) -> None:
    """Fill the folder `out` for `--weights`. A stopped run resumes, in either of its stages."""
    columns = _load(list(_shards(data, out / "examples", seed, jobs)))

    def loss_at(model: nn.ModuleList, step: int, device: str) -> Tensor:
        columns.update({name: column.to(device) for name, column in columns.items()})
        rows = torch.multinomial(columns["chances"], SORTED * BATCH, replacement=True)
        rows = rows[columns["lengths"][rows].argsort()].view(SORTED, BATCH)[step % SORTED]
        codes, sizes = _varied(columns["codes"][rows].long(), columns["sizes"][rows])
        length = 16 * math.ceil((codes[..., 0] > 0).sum(1).max() / 16)
        codes, sizes, written = codes[:, :length], sizes[:, :length], columns["tokens"][rows].long()
        with torch.autocast(device, dtype=torch.bfloat16):
            memory = model[0](codes, sizes, columns["pictures"][rows] / 255)
            scores = model[1](written, columns["values"][rows], sizes[:, :1, 0], *memory)
        ended = (written[:, :-1] == 0) & (torch.arange(written.shape[1] - 1, device=device) > 0)
        wanted = written[:, 1:].masked_fill(ended, -100)
        return nn.functional.cross_entropy(scores[:, :-1].float().transpose(1, 2), wanted)

    schedule = Schedule(steps or STEPS, out / "program.checkpoint", LEARNING_RATE, seed, minutes)
    encoder, decoder = optimise(lambda: nn.ModuleList([Encoder(), Decoder()]), loss_at, schedule)
    first = {name: column[:1].cpu() for name, column in columns.items()}
    seen = first["codes"].long(), first["sizes"], first["pictures"] / 255
    _export(encoder, seen, "encoder", out)
    written = first["tokens"].long().repeat(2, 1), first["values"].repeat(2, 1, 1)
    _export(decoder, (*written, seen[1][:, :1, 0], *encoder(*seen)), "decoder", out)


def _shards(data: Path, folder: Path, seed: int, jobs: batch.Jobs) -> Iterator[Path]:
    sets: dict[str, list[Problem]] = {}
    if (root := data / "formalgeo7k_v1").exists():
        sets[root.name] = [*formalgeo.load(root, "train"), *formalgeo.load(root, "dev")]
    if (root := data / "geometry3k").exists():
        sets[root.name] = [*geometry3k.load(root, "train")]
    if not sets:
        raise InputError(f"{data} holds neither {' nor '.join(TRIES)}")
    problems = [(problem, TRIES[name]) for name, each in sets.items() for problem in each]
    shards = [
        Shard(problems[start : start + SHARD], folder / f"{seed}-{start}.npz", (seed, start))
        for start in range(0, len(problems), SHARD)
    ]
    folder.mkdir(parents=True, exist_ok=True)
    waiting = [shard for shard in shards if not shard.path.exists()]
    outcomes = batch.run(examples.write_shard, waiting, jobs, seconds=600)
    for shard, outcome in with_progress(outcomes, len(waiting)):
        if isinstance(outcome, batch.Failure):
            print(f"{shard.path} is left out: {outcome.message}", file=sys.stderr)
    return (shard.path for shard in shards if shard.path.exists())


def _load(paths: list[Path]) -> dict[str, Tensor]:
    shards = [dict(np.load(path)) for path in paths]
    if any(shard.pop("format_version") != examples.FORMAT_VERSION for shard in shards):
        raise InputError(f"{paths[0].parent} is from a later release")
    columns = {
        name: torch.from_numpy(np.concatenate([shard[name] for shard in shards if shard]))
        for name in max(shards, key=len)
    }
    real = columns["kinds"] == REAL
    _, program, counts = columns["tokens"].unique(dim=0, return_inverse=True, return_counts=True)
    made = counts[program].clamp(min=COMMON) ** -0.5 * ~real
    chances = torch.where(real, REAL_SHARE / real.sum(), (1 - REAL_SHARE) * made / made.sum())
    return columns | {"chances": chances, "lengths": (columns["codes"][..., 0] > 0).sum(1)}


def _varied(codes: Tensor, sizes: Tensor) -> tuple[Tensor, Tensor]:
    """Lettered anew, turned, less true to scale, and now and then with a part left out."""
    count, device = len(codes), codes.device
    roll = torch.rand(4, count, 1, device=device)
    names = torch.rand(count, observing.NAMES, device=device).argsort(1) + 1
    codes[..., 3:] = nn.functional.pad(names, (1, 0)).gather(1, codes[..., 3:].flatten(1)).view(
        count, -1, observing.CORNERS
    )  # fmt: skip
    turn = torch.polar(torch.ones(count, 1, 1, device=device), 2 * math.pi * roll[2, ..., None])
    at = torch.view_as_complex(sizes[..., 1:].reshape(count, -1, observing.CORNERS, 2).contiguous())
    at = torch.view_as_real(torch.where(roll[3, ..., None] < 0.5, at, at.conj()) * turn)
    part, drawn = codes[..., 0], codes[..., 1] != observing.word_code("number")
    noise = (JITTER * torch.randn(part.shape, device=device)).exp() * (roll[1] > NO_SIZES)
    size = torch.where(drawn, sizes[..., 0] * noise, sizes[..., 0])
    hidden = (part == observing.TEXT) & (roll[0] < NO_WORDS)
    # As when the question is not parsed: its facts and its goal are missing, and so are all sizes.
    unparsed = roll[0] > 1 - NO_CLAUSES
    hidden |= unparsed & (part != observing.TEXT) & (torch.arange(part.shape[1], device=device) > 0)
    codes[:, :1, 1].masked_fill_(unparsed, observing.word_code("?"))
    codes[..., 0] = part * ~hidden
    sizes = torch.cat([(size * ~(unparsed & drawn))[..., None], at.flatten(2)], -1)
    order = (codes[..., 0] == 0).byte().argsort(dim=1, stable=True)[..., None]
    return codes.take_along_dim(order, 1), sizes.take_along_dim(order, 1)


def _export(model: nn.Module, inputs: tuple[Tensor, ...], name: str, out: Path) -> None:
    """As ONNX, with its matrices in bytes."""
    import onnx
    from onnxruntime.quantization import quantize_dynamic

    names = decoding.INPUTS[name]
    axes = {each: {0: "programs", 1: "tokens"} for each in names if each in ("written", "values")}
    with (
        tempfile.TemporaryDirectory() as folder,
        draft_of(out / f"{name}.onnx") as draft,
        warnings.catch_warnings(action="ignore"),
    ):
        whole = Path(folder, "whole.onnx")
        torch.onnx.export(model, inputs, whole, input_names=names, dynamic_axes=axes, dynamo=False)
        graph = onnx.load(whole)
        onnx.helper.set_model_props(graph, {"format_version": decoding.FORMAT_VERSION})
        quantize_dynamic(graph, draft, ["MatMul", "Gather"], per_channel=True, reduce_range=True)
