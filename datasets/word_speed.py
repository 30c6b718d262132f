"""Times `mwp` beside one forward pass of roberta-base over the same problems.

    python datasets/word_speed.py PATH/svamp

Times are CPU time on one thread.
"""

import os
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import mean, median

import click

os.environ.setdefault("OMP_NUM_THREADS", "1")

import torch

from mathsets import wordproblems
from mwp_core import models
from mwp_core.commands import PATH
from mwp_core.wordproblems import Options, solve


def show(name: str, work: Callable[[str], object], questions: Sequence[str]) -> None:
    work(questions[0] + " How many hours are in 3 days, plus 2?")
    times = []
    for question in questions:
        start = time.process_time()
        work(question)
        times.append(1000 * (time.process_time() - start))
    print(f"{name:<28} mean {mean(times):7.1f} ms   median {median(times):7.1f} ms")


@click.command(help=__doc__)
@click.argument("path", type=PATH)
def main(path: Path) -> None:
    questions = [problem.question for problem in wordproblems.load(path.name, path, "dev")]
    tokenizer, peer = models.load("FacebookAI/roberta-base", "cpu")
    with torch.inference_mode():
        show("roberta-base", lambda text: peer(**tokenizer(text, return_tensors="pt")), questions)
    padded = [
        "It was a long and busy day, and nobody counted anything. " * 25 + q for q in questions
    ]
    for method in ("fast", "default"):
        solver = partial(solve, options=Options(method))
        show(method, solver, questions)
        show(f"{method}, ten times the text", solver, padded[:20])


if __name__ == "__main__":
    main()
