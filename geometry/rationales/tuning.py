"""`geo train vlm`: G-LLaVA's two stages, on a model that reads pictures. Needs torch and peft."""

import json
import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from random import Random
from typing import Any

import peft
import torch

from diagram.picture import cropped, open_page
from geometry.rationales import conversations
from geometry.rationales.solving import answers_in
from mathsets.scoring import is_right
from mwp_core import models
from mwp_core.errors import InputError
from mwp_core.language import Message, Reply
from mwp_core.language.local import Local
from mwp_core.language.messages import Manner
from mwp_core.results import with_progress
from mwp_core.training import Schedule, optimise

FORMAT_VERSION = 1
STEPS, BATCH = 2000, 2
ALIGNING = 0.2  # the share of the run that is the first stage's
RANK = 16
LONGEST = 384  # tokens of a rationale that is scored
LEARNING_RATES = {"alignment": 2e-4, "instruction": 6e-4}
PROJECTORS = ("connector", "multi_modal_projector", "merger")  # what model families call it
_LORA = r"(?!.*(vision|visual|connector|projector)).*\.(q|k|v|o|gate|up|down)_proj"

Conversation = tuple[Path, list[tuple[str, str]]]


@dataclass(frozen=True)
class Score:
    """On held-out problems: loss for each token of captions and of rationales, and % right."""

    caption_loss: float
    rationale_loss: float
    accuracy: float


@dataclass(frozen=True)
class Report:
    held_out: int
    before: Score
    after: Score

    def __str__(self) -> str:
        row = "{:<8}{:>14}{:>16}{:>10}".format
        scores = {"before": self.before, "after": self.after}
        return "\n".join([
            f"On {self.held_out} held-out problems:",
            row("", "caption loss", "rationale loss", "accuracy"),
            *(row(name, *(f"{v:.2f}" for v in asdict(s).values())) for name, s in scores.items()),
        ])  # fmt: skip


def train(
    data: Path,
    name: str,
    out: Path,
    steps: int | None = None,
    seed: int = 0,
    minutes: float = math.inf,
    held_out: int = 50,
) -> Report:
    """Write a LoRA adapter to the folder `out`. A stopped run resumes.

    The first stage trains the projector alone, on captions. The second adds the adapters, and
    trains on rationales. The pictures of the last `held_out` problems are in neither.
    """
    sets = {kind: conversations.read(data / file) for kind, file in conversations.FILES.items()}
    pictures = {picture for picture, _ in sets["instruction"][-held_out:]}
    held = {kind: [c for c in each if c[0] in pictures] for kind, each in sets.items()}
    sets = {kind: [c for c in each if c[0] not in pictures] for kind, each in sets.items()}
    if not all(sets.values()):
        raise InputError(f"{data} has too few problems to hold out {held_out}")
    local = Local(*models.load(name, generates=True))
    projector = [n for n, _ in local.model.named_modules() if n.rpartition(".")[2] in PROJECTORS]
    if not (local.sees and projector):
        raise InputError(f"{name} is not a model that reads pictures through a projector")
    out.mkdir(parents=True, exist_ok=True)
    device, kept = local.model.device, out / "report.json"
    about: dict[str, Any] = {
        "format_version": FORMAT_VERSION,
        "model": name,
        "held_out": len(pictures),
    }
    earlier = json.loads(kept.read_bytes()) if kept.exists() else about
    if not about.items() <= earlier.items():
        raise InputError(f"{out} is from a run with another model or --held-out; name a new folder")
    before = Score(**earlier["before"]) if "before" in earlier else _score(local, held)
    kept.write_text(json.dumps(about := about | {"before": asdict(before)}), encoding="utf-8")

    def stage(kind: str, share: float) -> None:
        def loss_at(model: Any, step: int, device: str) -> torch.Tensor:
            passes, place = divmod(step * BATCH, len(sets[kind]))
            order = Random(f"{seed} {passes}").sample(sets[kind], len(sets[kind]))
            return _loss(local, order[place : place + BATCH])

        count, rate = math.ceil(share * (steps or STEPS)), LEARNING_RATES[kind]
        schedule = Schedule(count, out / f"{kind}.checkpoint", rate, seed, share * minutes)
        local.model = optimise(lambda: local.model.train(), loss_at, schedule)

    local.model.float().requires_grad_(False).get_submodule(projector[0]).requires_grad_(True)
    stage("alignment", ALIGNING)
    torch.manual_seed(seed)
    adapters = peft.LoraConfig(
        r=RANK, lora_alpha=2 * RANK, target_modules=_LORA, modules_to_save=projector[:1]
    )
    local.model = peft.get_peft_model(local.model, adapters)
    stage("instruction", 1 - ALIGNING)
    local.model.save_pretrained(out)
    local.model = local.model.merge_and_unload().to(device)
    after = _score(local, held)
    kept.write_text(json.dumps(about | {"after": asdict(after)}), encoding="utf-8")
    return Report(len(pictures), before, after)


def _opening(conversation: Conversation) -> Message:
    picture, [(asked, _), *_] = conversation
    return Message(asked, (cropped(open_page(picture)).png(),))


def _loss(local: Local, batch: Sequence[Conversation]) -> torch.Tensor:
    """The mean over conversations of the loss on each token of their replies."""
    losses, tokenizer = [], local.tokenizer
    for conversation in batch:
        chat, spans = [_opening(conversation)], []
        for number, (asked, said) in enumerate(conversation[1]):
            chat += [Message(asked)] * bool(number)
            start = local.prompt(chat)
            chat.append(Message(said, role="assistant"))
            spans.append((start, whole := local.prompt(chat, ended=True)))
        inputs = local.encoded([whole], [chat[0].images]).to(local.model.device)
        labels = torch.full_like(tokens := inputs["input_ids"], -100)
        for span in spans:  # counted from the end, as the picture's tokens are at the start
            first, last = (len(tokenizer(text)["input_ids"]) for text in span)
            shift = tokens.shape[1] - len(tokenizer(whole)["input_ids"])
            labels[:, shift + first : shift + last] = tokens[:, shift + first : shift + last]
        with torch.autocast(tokens.device.type, dtype=torch.bfloat16):
            losses.append(local.model(**inputs, labels=labels, use_cache=False).loss)
    return torch.stack(losses).mean()


def _score(local: Local, held: dict[str, list[Conversation]]) -> Score:
    right, problems = 0, held["instruction"]
    with torch.inference_mode():
        losses = [_loss(local, each).item() if each else math.nan for each in held.values()]
    for conversation in with_progress(problems, len(problems)):
        [[reply]] = local.generate([[_opening(conversation)]], Manner(tokens=LONGEST))
        given, wanted = answers_in(reply), answers_in(Reply(conversation[1][0][1]))
        right += any(is_right(a.evaluate(), b.evaluate()) for a, _ in given for b, _ in wanted)
    return Score(*losses, 100 * right / len(problems))  # type: ignore[call-arg]
