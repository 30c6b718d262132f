"""The `geo` command. Exit status: 0 for an answer, 1 for none, 2 for bad input."""

import json
import os
import re
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

from geometry.batches import TIME_LIMIT, solve_batch, solve_entry
from geometry.evaluation import INPUTS, LOADERS, evaluate, score
from geometry.proving import files
from mwp_core.commands import JOBS, JSON, OUT, PATH, SECONDS, SEED, run
from mwp_core.entries import Entry
from mwp_core.errors import InputError

DATASET = click.argument("dataset", type=click.Choice(list(LOADERS)))
MARKDOWN = click.option("--markdown", is_flag=True, help="Print Markdown with LaTeX.")
PARSER = click.option(
    "--parser", default="pgdp", show_default=True, help="pgdp, hough or module:object."
)
METHOD = click.option("--method", type=click.Choice(["fit"]), default="fit", expose_value=False)
TIMEOUT = click.option(
    "--timeout",
    type=SECONDS,
    default=TIME_LIMIT,
    show_default=True,
    help="Seconds for each problem of a batch.",
)


class _Solve(click.Command):
    """Lets `--choices` take every value up to the next option."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        spread, gathering = [], False
        for arg in args:
            gathering = arg == "--choices" or (gathering and not arg.startswith("--"))
            spread += [] if arg == "--choices" else [f"--choices={arg}" if gathering else arg]
        return super().parse_args(ctx, spread)


@click.group()
@click.version_option(package_name="machine-math")
def geo() -> None:
    """Solve geometry problems from their pictures, and prove theorems."""


@geo.command(cls=_Solve)
@click.argument("image", required=False)
@click.argument("question", required=False)
@click.option("--choices", multiple=True, metavar="A B C D", help="The answers to choose from.")
@click.option(
    "--fact", "facts", multiple=True, help="Add a fact to what is read, or put one right."
)
@click.option("--drop", multiple=True, help="Take a fact out of what is read.")
@PARSER
@click.option("--forms", type=PATH, help="A JSON file with one problem as logic forms.")
@click.option("--batch", type=PATH, help="A JSON Lines file of problems.")
@click.option("--plot", type=PATH, help="Draw the figure to scale and what was read, in this file.")
@METHOD
@JSON
@MARKDOWN
@JOBS
@TIMEOUT
@OUT
def solve(
    image: str | None,
    question: str | None,
    choices: tuple[str, ...],
    facts: tuple[str, ...],
    drop: tuple[str, ...],
    parser: str,
    forms: Path | None,
    batch: Path | None,
    plot: Path | None,
    as_json: bool,
    markdown: bool,
    jobs: int,
    timeout: float,
    out: Path | None,
) -> int:
    """Answer QUESTION about the figure in IMAGE. Either may be left out if the other has it all."""
    if sum(source is not None for source in (image, forms, batch)) != 1:
        raise InputError('give IMAGE "question" (before any --choices), or --forms, or --batch')
    if (out and not batch) or (batch and (choices or plot or markdown or facts or drop)):
        raise InputError("--out needs --batch, whose lines hold their own choices and corrections")
    if batch:
        for record in solve_batch(batch, jobs, timeout, out, parser):
            print(json.dumps(record), flush=True)
        return 0
    fields: dict[str, Any] = {"image": image, "question": question}
    if forms:
        fields = Entry(forms.read_bytes()).fields()
    elif image and question is None and _is_question(image):
        fields = {"question": image}
    if (facts or drop) and not fields.get("image"):
        raise InputError("--fact and --drop correct what is read from a picture")
    given = {"choices": choices, "add": facts, "drop": drop}
    fields |= {name: items for name, items in given.items() if items}
    folder = forms.parent if forms else Path()
    if isinstance(picture := fields.get("image"), str):
        _not_over(folder / picture, plot)
    entry = Entry(json.dumps(fields).encode(), folder=folder)
    result = solve_entry(entry, _not_over(forms, plot) if forms else plot, parser)
    if result.status == "error" and not as_json:
        raise InputError(result.message)
    _show(result, as_json, markdown)
    return 2 if result.status == "error" else 0 if result.answers else 1


@geo.command()
@click.argument("file", type=PATH)
@click.argument("statement", required=False)
@click.option("--problem", "name", help="Prove only the problem with this name or line number.")
@click.option("--plot", type=PATH, help="Draw the figure in this file.")
@click.option(
    "--timeout",
    type=SECONDS,
    default=files.TIME_LIMIT,
    show_default=True,
    help="Seconds for each problem.",
)
@JSON
@MARKDOWN
@JOBS
def prove(
    file: Path,
    statement: str | None,
    name: str | None,
    plot: Path | None,
    timeout: float,
    as_json: bool,
    markdown: bool,
    jobs: int,
) -> int:
    """Prove the problems in FILE, or the STATEMENT about the picture in FILE."""
    plot = _not_over(file, plot)
    if statement is not None:
        from geometry.proving import prover

        proof = prover.prove(statement, file, timeout, plot)
    else:
        entries = [e for e in files.read_problems(file) if name in (None, e.name, str(e.line))]
        if not entries or (plot and entries[1:]):
            cause = "--plot draws one problem; choose it with --problem"
            raise InputError(cause if entries else f"{file} has no problem named {name}")
        if entries[1:]:
            for proof in files.prove_entries(entries, timeout, jobs):
                _show(proof, as_json, markdown, end="\n" if as_json else "\n\n")
            return 0
        proof = files.prove_entry(entries[0], timeout, plot)
    if proof.status == "error" and not as_json:
        raise InputError(proof.message)
    _show(proof, as_json, markdown)
    return {"proved": 0, "error": 2}.get(proof.status, 1)


@geo.command()
@click.argument("image", type=PATH)
@click.option("--plot", type=PATH, help="Draw what was found over the picture, in this file.")
@PARSER
@JSON
def parse(image: Path, plot: Path | None, parser: str, as_json: bool) -> None:
    """Show what is read from IMAGE."""
    from geometry import solver

    parsed = solver.parse(image, parser)
    if plot := _not_over(image, plot):
        parsed.plot(plot)
    _show(parsed, as_json)


@geo.command("eval")
@DATASET
@click.argument("path", type=PATH)
@click.option("--split", required=True, help="train, val, test, dev or held-out.")
@click.option("--input", "source", type=click.Choice(INPUTS), default="image", show_default=True)
@click.option("--limit", type=click.IntRange(1), help="Solve this many problems, drawn by --seed.")
@PARSER
@METHOD
@SEED
@JSON
@JOBS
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
    jobs: int,
    timeout: float,
    out: Path | None,
) -> None:
    """Solve and score a split of the data set in PATH."""
    _show(evaluate(path, split, source, out, jobs, limit, seed, timeout, dataset, parser), as_json)


@geo.command("score")
@DATASET
@click.argument("path", type=PATH)
@click.argument("predictions", type=PATH)
@click.option("--split", help="By default, the split that the ids belong to.")
@JSON
def score_command(
    dataset: str, path: Path, predictions: Path, split: str | None, as_json: bool
) -> None:
    """Score a JSON Lines file of PREDICTIONS, each with id, value and choice."""
    _show(score(path, predictions, split, dataset), as_json)


@geo.command()
@click.argument("network", type=click.Choice(["detector", "reader", "scribe", "ranker"]))
@click.option("--data", type=PATH, default=Path(), help="The folder with PGDP5K/ and geometry3k/.")
@click.option("--out", type=PATH, required=True, help="The ONNX file to write.")
@click.option("--steps", type=click.IntRange(1), help="By default, a full run.")
@SEED
def train(network: str, data: Path, out: Path, steps: int | None, seed: int) -> None:
    """Train one of the shipped networks again."""
    if not (find_spec("torch") and find_spec("onnx")):
        raise InputError('training needs the train extra: pip install ".[train]" in the checkout')
    from geometry.retraining import retrain

    retrain(network, data, out, steps, seed)


@geo.command()
@click.option("--out", type=PATH, required=True, help="The folder to fill; run again to resume.")
@click.option("--count", type=click.IntRange(1, 10**7), default=100, show_default=True)
@SEED
@JOBS
def generate(out: Path, count: int, seed: int, jobs: int) -> None:
    """Make problems, each with its picture, facts, question, answer and steps."""
    from geometry.generation.problems import write_problems

    print(write_problems(out, count, seed, jobs))


def _is_question(text: str) -> bool:
    """Whether the one argument is words, and not the name of a picture."""
    picture = re.search(r"\.(?:png|jpe?g|webp|hei[cf]|gif|bmp|tiff?)$", text, re.IGNORECASE)
    return (
        bool(re.search(r"[ \u4e00-\u9fff]", text)) and not picture and not os.access(text, os.F_OK)
    )


def _not_over(image: Path, plot: Path | None) -> Path | None:
    if plot and plot.exists() and image.exists() and plot.samefile(image):
        raise InputError("--plot would overwrite the input itself; name another file")
    return plot


def _show(outcome: Any, as_json: bool, markdown: bool = False, end: str = "\n") -> None:
    text = (
        json.dumps(outcome.as_json()) if as_json else outcome.as_markdown() if markdown else outcome
    )
    print(text, end=end, flush=True)


def main() -> None:
    run(geo)
