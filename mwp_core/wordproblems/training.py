"""Trains a preset, then fits its ranking on problems that it has not seen. Needs torch."""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from random import Random

from mathsets.wordproblems import WordProblem
from mwp_core.errors import InputError
from mwp_core.training import Schedule, optimise
from mwp_core.wordproblems import ranking
from mwp_core.wordproblems.alignment import align
from mwp_core.wordproblems.curriculum import Curriculum, gather, without_twins
from mwp_core.wordproblems.generation.stories import spoiled
from mwp_core.wordproblems.knowledge import load as load_knowledge
from mwp_core.wordproblems.networks import network as networks
from mwp_core.wordproblems.networks.encoders import Pretrained, vocabulary
from mwp_core.wordproblems.networks.network import Design, Network
from mwp_core.wordproblems.numerals import Language
from mwp_core.wordproblems.presets import HUB_ENCODERS, Preset
from mwp_core.wordproblems.story import read

SAMPLED_FOR_WORDS = 4000
SPOILED_SHARE = 0.1  # of the problems that the ranking is fitted on


def train(
    preset: Preset,
    sources: Iterable[Path],
    out: Path,
    language: Language = "en",
    steps: int | None = None,
    minutes: float = math.inf,
    generated: float = 0.45,
    hub: str | None = None,
    seed: int = 0,
) -> None:
    """Write a model to `out`. The same call again resumes from the checkpoint beside it.

    The model is the run's last state: no score picks it.
    """
    if not (problems := without_twins(gather(sources), [language])):
        raise InputError(f"there is no problem in --language {language} to train on")
    curriculum = Curriculum(problems, generated, seed)
    design = Design(preset.encoder, preset.decoder, [language])
    if preset.encoder == "pretrained":
        design = replace(design, hub=hub or HUB_ENCODERS[language], layers=preset.layers)
    else:
        drawn = [
            curriculum.draw(Random(n))
            for n in range(SAMPLED_FOR_WORDS if generated and language == "en" else 0)
        ]
        examples = curriculum.given + drawn
        design = replace(design, vocabulary=vocabulary(example.story for example in examples))

    def build() -> Network:
        network = Network(design)
        if isinstance(network.encoder, Pretrained):
            network.encoder.halve()
        return network

    checkpoint = out.with_suffix(".checkpoint")
    schedule = Schedule(steps or 10**9, checkpoint, preset.learning_rate, seed, minutes)
    trained = optimise(
        build,
        lambda model, step, device: model.loss(curriculum.batch(step, preset.batch), device),
        schedule,
    )
    networks.store(trained, out)
    trained.design = replace(design, ranking=_ranking(networks.load(out), curriculum.held_back))
    networks.store(trained, out)


def _ranking(network: Network, problems: Sequence[WordProblem]) -> list[float]:
    rng, knowledge, judged = Random(0), load_knowledge(), []
    some = filter(None, map(align, problems[: int(SPOILED_SHARE * len(problems))]))
    for problem in [*problems, *(spoiled(example, rng) for example in some if example.targets)]:
        with suppress(InputError):
            story = read(problem.question)
            proposals, answerable = network.propose(story)
            candidates = ranking.ranked(proposals, answerable, story, knowledge)
            judged.append(ranking.marked(candidates, problem))
    return ranking.fit(judged)
