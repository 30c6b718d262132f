"""The `mwp` command. Exit status: 0 for an answer, 1 for none, 2 for bad input."""

import json
import math
from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import Any

import click

from mathsets.wordproblems import SPLITS
from mwp_core.batch import Jobs
from mwp_core.commands import JSON, OUT, PATH, SECONDS, SEED, run, with_jobs
from mwp_core.errors import InputError
from mwp_core.language import LanguageModel
from mwp_core.language.options import with_language_model
from mwp_core.wordproblems import batches, solver
from mwp_core.wordproblems.curriculum import gather, without_twins
from mwp_core.wordproblems.numerals import Language
from mwp_core.wordproblems.presets import PRESETS
from mwp_core.wordproblems.prompting.methods import METHODS as PROMPTED
from mwp_core.wordproblems.solver import METHODS, SAMPLES, Options

SOURCES = click.argument("sources", type=PATH, nargs=-1, required=True)


def _solving(command: Callable[..., Any]) -> Callable[..., Any]:
    @with_language_model
    @wraps(command)
    def gathered(model: LanguageModel | None, device: str | None, **rest: Any) -> Any:
        stored = model and rest["method"] not in PROMPTED and not model.server
        named = Path(model.name) if model and stored else model
        return command(model=named, device=device or "cpu", **rest)

    for option in (
        click.option(
            "--timeout",
            type=SECONDS,
            help="Seconds for each problem of a batch: 120, or 900 with a language model.",
        ),
        click.option(
            "--samples",
            type=click.IntRange(1, 64),
            default=SAMPLES,
            show_default=True,
            help="For self-consistency and self-verification.",
        ),
        OUT,
        with_jobs,
        JSON,
        click.option("--device", help="For a model: cpu, cuda, cuda:1 and so on."),
        click.option(
            "--min-confidence",
            type=click.FloatRange(0, 1),
            help="Give no answer below this: 0.5 in English, 0.3 in Chinese.",
        ),
        click.option("--knowledge", type=PATH, help="A TOML file of facts to add."),
        click.option("--memory", type=PATH, help="An index from `mwp index`."),
        click.option("--model", help="A file from `mwp train`, or a language model to prompt."),
        click.option("--method", default="default", help=f"{', '.join(METHODS)} or module:object."),
    ):
        gathered = option(gathered)
    return gathered


@click.group()
@click.version_option(package_name="machine-math")
def mwp() -> None:
    """Solve word problems, in English or Chinese."""


@mwp.command(context_settings={"ignore_unknown_options": True})
@click.argument("question", required=False)
@click.option("--batch", type=PATH, help="A JSON Lines file of problems.")
@_solving
def solve(
    question: str | None,
    batch: Path | None,
    as_json: bool,
    jobs: Jobs,
    out: Path | None,
    timeout: float | None,
    **options: Any,
) -> int:
    """Answer QUESTION, with the equations and the steps."""
    if (question is None) == (batch is None) or (out and not batch):
        raise InputError('give one "question" in quotes, or --batch; --out needs --batch')
    if batch:
        for record in batches.solve_batch(batch, Options(**options), jobs, timeout, out):
            print(json.dumps(record), flush=True)
        return 0
    result = solver.solve(question or "", Options(**options))
    if result.status == "error" and not as_json:
        raise InputError(result.message)
    print(json.dumps(result.as_json()) if as_json else result)
    return {"solved": 0, "unsolved": 1, "error": 2}[result.status]


@mwp.command("eval")
@click.argument("dataset", type=click.Choice(list(SPLITS)))
@click.argument("path", type=PATH)
@click.option("--split", help="By default dev, or all where the set has no splits.")
@click.option("--limit", type=click.IntRange(1), help="Solve this many problems, drawn by --seed.")
@SEED
@_solving
def evaluate(
    dataset: str,
    path: Path,
    split: str | None,
    limit: int | None,
    seed: int,
    as_json: bool,
    jobs: Jobs,
    out: Path | None,
    timeout: float | None,
    **options: Any,
) -> None:
    """Solve and score the data set in PATH. DATASET is file for your own JSON Lines or CSV."""
    split = split or ("dev" if "dev" in SPLITS[dataset] else "all")
    report = batches.evaluate(
        dataset, path, split, Options(**options), out, jobs, limit, seed, timeout
    )
    print(json.dumps(report.as_json()) if as_json else report)


@mwp.command()
@click.argument("preset", type=click.Choice(list(PRESETS)))
@SOURCES
@click.option("--out", type=PATH, required=True, help="The model to write; run again to resume.")
@click.option("--language", type=click.Choice(["en", "zh"]), default="en", show_default=True)
@click.option("--minutes", type=click.FloatRange(0, min_open=True), help="How long to train (20).")
@click.option(
    "--steps",
    type=click.IntRange(1),
    help="A number of steps instead, for a run that repeats exactly.",
)
@click.option(
    "--generated",
    type=click.FloatRange(0, 1, max_open=True),
    default=0.45,
    show_default=True,
    help="The share of generated stories, in English.",
)
@click.option("--encoder", help="For mwp-bert and deduct: a model like BERT, by name or folder.")
@click.option("--layers", type=click.IntRange(1), help="How many of its layers to keep (8).")
@SEED
def train(
    preset: str,
    sources: tuple[Path, ...],
    out: Path,
    language: Language,
    minutes: float | None,
    steps: int | None,
    generated: float,
    encoder: str | None,
    layers: int | None,
    seed: int,
) -> None:
    """Train PRESET on SOURCES: data sets' folders, a folder of those, JSON Lines or CSV."""
    Options().check()
    from mwp_core.wordproblems import training

    chosen = replace(PRESETS[preset], layers=layers or PRESETS[preset].layers)
    minutes = minutes or (math.inf if steps else 20)
    training.train(
        chosen, sources, _not_over(sources, out), language, steps, minutes, generated, encoder, seed
    )


@mwp.command()
@SOURCES
@click.option("--out", type=PATH, required=True, help="The index to write.")
def index(sources: tuple[Path, ...], out: Path) -> None:
    """Index the solved problems of SOURCES, for --memory."""
    Options().check()
    from mwp_core.wordproblems import memory

    problems = without_twins(gather(sources), ["en", "zh"])
    count = memory.build(problems, _not_over(sources, out))
    print(f"{count} of {len(problems)} problems are in {out}")


def _not_over(sources: tuple[Path, ...], out: Path) -> Path:
    if (
        out.is_dir()
        or not out.parent.is_dir()
        or (out.exists() and any(map(out.samefile, sources)))
    ):
        raise InputError(
            "--out must name a file in a folder that exists, and not one of the sources"
        )
    return out


def main() -> None:
    run(mwp)
