"""The commands for researchers: eval, score, train and generate."""

import math
from importlib.util import find_spec
from pathlib import Path

import click

from geometry.cli.options import PARSER, TIMEOUT, show, with_method
from geometry.evaluation import INPUTS, LOADERS, evaluate, score
from geometry.methods import Method
from mwp_core.batch import Jobs
from mwp_core.commands import JSON, OUT, PATH, SECONDS, SEED, with_jobs
from mwp_core.errors import InputError

DIAGRAM_NETWORKS = ("detector", "reader", "scribe", "ranker")
DATASET = click.argument("dataset", type=click.Choice(list(LOADERS)))


@click.command("eval")
@DATASET
@click.argument("path", type=PATH)
@click.option("--split", required=True, help="train, val, test, dev or held-out.")
@click.option("--input", "source", type=click.Choice(INPUTS), default="image", show_default=True)
@click.option("--limit", type=click.IntRange(1), help="Solve this many problems, drawn by --seed.")
@PARSER
@with_method
@SEED
@JSON
@with_jobs
@TIMEOUT
@OUT
def evaluate_command(
    dataset: str,
    path: Path,
    split: str,
    source: str,
    limit: int | None,
    parser: str,
    seed: int,
    as_json: bool,
    jobs: Jobs,
    timeout: float | None,
    out: Path | None,
    method: Method,
) -> None:
    """Solve and score a split of the data set in PATH."""
    report = evaluate(path, split, source, out, jobs, limit, seed, timeout, dataset, parser, method)
    show(report, as_json)


@click.command("score")
@DATASET
@click.argument("path", type=PATH)
@click.argument("predictions", type=PATH)
@click.option("--split", help="By default, the split that the ids belong to.")
@JSON
def score_command(
    dataset: str, path: Path, predictions: Path, split: str | None, as_json: bool
) -> None:
    """Score a JSON Lines file of PREDICTIONS, each with id, value and choice."""
    show(score(path, predictions, split, dataset), as_json)


@click.command()
@click.argument("network", type=click.Choice([*DIAGRAM_NETWORKS, "program", "vlm"]))
@click.option("--data", type=PATH, default=Path(), help="Data sets, or for vlm, conversations.")
@click.option(
    "--out", type=PATH, required=True, help="An ONNX file; for program and vlm, a folder."
)
@click.option("--steps", type=click.IntRange(1), help="By default, a full run.")
@click.option("--minutes", type=SECONDS, help="For program and vlm: stop by then.")
@click.option("--model", help="For vlm: the model to tune, by name or folder.")
@click.option(
    "--held-out", type=click.IntRange(1), default=50, help="For vlm: problems to score on."
)
@SEED
@with_jobs
def train(
    network: str,
    data: Path,
    out: Path,
    steps: int | None,
    minutes: float | None,
    model: str | None,
    held_out: int,
    seed: int,
    jobs: Jobs,
) -> None:
    """Train one of the shipped networks again, or tune a model to write rationales."""
    if not all(map(find_spec, ("torch", "peft" if network == "vlm" else "onnx"))):
        raise InputError('training needs the train extra: pip install ".[train]" in the checkout')
    if bool(model) != (network == "vlm"):
        raise InputError("vlm needs --model, and the other networks take none")
    minutes = minutes or math.inf
    if model:
        from geometry.rationales import tuning

        print(tuning.train(data, model, out, steps, seed, minutes, held_out))
    elif network == "program":
        from geometry.programs import training

        training.train(data, out, steps, seed, jobs, minutes)
    else:
        from geometry.retraining import retrain

        retrain(network, data, out, steps, seed)


@click.command()
@click.option("--out", type=PATH, required=True, help="The folder to fill; run again to resume.")
@click.option("--count", type=click.IntRange(1, 10**7), default=100, show_default=True)
@click.option(
    "--format",
    "layout",
    type=click.Choice(["batch", "llava"]),
    default="batch",
    help="llava adds captions and rationales, as conversations.",
)
@SEED
@with_jobs
def generate(out: Path, count: int, layout: str, seed: int, jobs: Jobs) -> None:
    """Make problems, each with its picture, facts, question, answer and steps."""
    from geometry.generation.problems import write_problems

    print(write_problems(out, count, seed, jobs, llava=layout == "llava"))
