"""The `prover` command. Exit status: 0 for an answer, 1 for none, 2 for bad input."""

import codecs
import json
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from mwp_core.commands import JSON, LOCAL_JOBS, OUT, PATH, SECONDS, SEED, run, with_jobs
from mwp_core.errors import InputError
from mwp_core.language.options import with_language_model
from prover.searching import ALGORITHMS
from prover.settings import BACKENDS, Settings
from prover.tactics.generator import PROMPTS
from prover.worker import MEMORY_LIMIT, WorkerLost

COUNT = click.IntRange(1)
DEVICE = click.option("--device", default="auto", help="For a model: cpu, cuda, cuda:1 and so on.")
SELECTOR = click.option(
    "--selector",
    type=click.Choice(["fusion", "bm25", "symbols", "dense"]),
    default="fusion",
    help="How premises are ranked.",
)
RETRIEVER = click.option("--retriever", type=PATH, help="A folder from `prover train retriever`.")
_SETTINGS = (
    click.option("--algorithm", type=click.Choice(ALGORITHMS), default=ALGORITHMS[0],
                 help="How the next goal is chosen."),
    click.option("--timeout", type=SECONDS, default=60, help="Seconds for each search (60)."),
    click.option("--expansions", type=COUNT, help="Stop a search after this many expansions."),
    click.option("--attempts", type=COUNT, default=1, help="Searches for each goal: pass@k's k."),
    click.option("--tactics", multiple=True, default=["default"],
                 help="default, none or module:object."),
    click.option("--policy", type=PATH, help="Add a policy from `prover train policy`."),
    click.option("--model", help="Add the tactics or proofs of a language model."),
    click.option("--prompt", type=click.Choice(PROMPTS), default="auto",
                 help="The form of --model's prompts."),
    click.option("--backend", type=click.Choice(BACKENDS), default=BACKENDS[0],
                 help="What runs the tactics."),
    click.option("--memory", type=COUNT, default=MEMORY_LIMIT, help="MB for each Lean process."),
    DEVICE, SELECTOR, RETRIEVER, with_jobs, SEED,
)  # fmt: skip


def _with_settings(command: Callable[..., int]) -> Callable[..., int]:
    command = with_language_model(command)
    for option in reversed(_SETTINGS):
        command = option(command)
    return command


@contextmanager
def _progress() -> Iterator[Callable[..., None]]:
    """A live line on standard error, if that is a terminal."""
    if not sys.stderr.isatty():
        yield lambda *_: None
        return
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status("Lean is reading the file") as status:
        yield lambda theorem, graph: status.update(
            Text(f"{theorem}: {graph.expansions} expansions, {len(graph.nodes)} goals")
        )


@click.group()
@click.version_option(package_name="machine-math")
def prover() -> None:
    """Find Lean proofs that the kernel accepts."""


@prover.command()
@click.argument("file", type=PATH)
@click.option("--theorem", help="Only the sorries of this theorem.")
@click.option("--write", is_flag=True, help="Put the proofs in the file.")
@click.option("--plot", type=PATH, help="Draw the search trees in this SVG file.")
@JSON
@_with_settings
def search(
    file: Path, theorem: str | None, write: bool, plot: Path | None, as_json: bool, **chosen: Any
) -> int:
    """Look for a proof for each `sorry` in FILE."""
    from prover import proving

    if plot and (plot.suffix != ".svg" or not plot.parent.is_dir()):
        raise InputError("--plot must name an .svg file in a folder that exists")
    with _progress() as watch:
        document, results = proving.search_document(file, theorem, Settings(**chosen), watch)
    if not results:
        print(f"{file} has no sorry", file=sys.stderr)
    for result in results:
        print(json.dumps(result.as_json(), ensure_ascii=False) if as_json else result, flush=True)
    if write:
        proving.write_proofs(document, results)
        print(f"proofs written to {file}: {sum(bool(r.proof) for r in results)}", file=sys.stderr)
    if file.read_bytes().startswith(codecs.BOM_UTF8):
        print("Lean itself refuses this file's byte-order mark: save it without", file=sys.stderr)
    if plot:
        from prover.plot import draw

        plot.write_text(draw(results), encoding="utf-8")
    return 0 if all(result.proof for result in results) else 1


@prover.command("eval")
@click.argument("dataset", type=click.Choice(["minif2f"]), expose_value=False)
@click.argument("path", type=PATH)
@click.option("--split", type=click.Choice(["valid", "test"]), default="valid")
@click.option("--project", type=PATH, help="A Lake project with Mathlib, for the original files.")
@click.option("--limit", type=COUNT, help="Only this many problems, drawn by --seed.")
@OUT
@_with_settings
def evaluate(
    path: Path, split: str, project: Path | None, limit: int | None, out: Path | None, **chosen: Any
) -> int:
    """Run miniF2F, which is in PATH."""
    from prover import evaluation

    print(evaluation.evaluate(path, split, out, Settings(**chosen), project, limit))
    return 0


@prover.command()
@click.argument("goal")
@click.option("--file", type=PATH, help="Search what this Lean file imports and declares.")
@click.option("--theorem", help="Only what is accessible at this theorem of the file.")
@click.option("--traces", type=PATH, help="Search a folder of traces, in place of a file.")
@click.option("--count", type=COUNT, default=10, show_default=True)
@SELECTOR
@RETRIEVER
@DEVICE
@JSON
def retrieve(as_json: bool, **chosen: Any) -> int:
    """List the premises that GOAL is likeliest to need."""
    from prover.retrieval import finding

    for premise, score in (found := finding.retrieve(**chosen)):
        record = {
            "name": premise.name,
            "score": round(score, 3),
            "module": premise.module,
            "code": premise.code,
        }
        print(
            json.dumps(record, ensure_ascii=False)
            if as_json
            else f"{premise.name}\n  {premise.code}"
        )
    return 0 if found else 1


@prover.command()
@click.argument("paths", nargs=-1, required=True, type=PATH)
@click.option("--out", type=PATH, required=True, help="A folder. Run again to resume.")
@LOCAL_JOBS
@SEED
def trace(paths: tuple[Path, ...], out: Path, jobs: int, seed: int) -> int:
    """Extract states, tactics and premises from Lean files and folders."""
    from prover import tracing

    traced = tracing.trace(paths, out, jobs, seed)
    for path, cause in traced.failures.items():
        print(f"{path} was left out: {cause}", file=sys.stderr)
    splits = ", ".join(f"{split} {count}" for split, count in traced.splits.items())
    print(f"{traced.theorems} theorems ({splits}) and {traced.tactics} tactics are in {out}")
    return 1 if traced.failures else 0


@prover.group()
def train() -> None:
    """Learn from traces."""


TRACES = click.option("--traces", type=PATH, required=True, help="A folder from `prover trace`.")


@train.command()
@TRACES
@click.option("--out", type=PATH, required=True, help="The file to write, such as policy.npz.")
@click.option(
    "--practice",
    type=PATH,
    multiple=True,
    help="Learn from the proofs found for this file's sorries.",
)
@click.option("--rounds", type=COUNT, default=2, help="Of search and training, with --practice.")
@click.option("--timeout", type=SECONDS, default=10, help="Seconds for each practice search.")
@click.option("--steps", type=COUNT, default=2000)
@LOCAL_JOBS
@SEED
def policy(**chosen: Any) -> int:
    """Train a policy and a value model."""
    from mwp_core.models import require_extra

    require_extra()
    from prover.training.policy import train_policy

    for line in train_policy(**chosen):
        print(line, flush=True)
    return 0


@train.command()
@TRACES
@click.option("--out", type=PATH, required=True, help="The folder to write.")
@click.option("--encoder", help="Also tune this transformers model as a dense encoder.")
@click.option("--steps", type=COUNT, default=1000)
@DEVICE
@SEED
def retriever(**chosen: Any) -> int:
    """Weigh the retrieval signals, and maybe train a dense encoder."""
    from prover.training.retriever import train_retriever

    train_retriever(**chosen)
    return 0


@prover.command()
@click.argument("folder", type=PATH, default=".")
def doctor(folder: Path) -> int:
    """Say which Lean is found from FOLDER, whether it works, and what to do if not."""
    from prover.doctor import examine

    findings = examine(folder)
    for finding in findings:
        print({True: "ok", False: "NO", None: "--"}[finding.good], finding.text)
    return 1 if any(finding.good is False for finding in findings) else 0


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        run(prover)
    except WorkerLost as lost:
        sys.exit(f"prover: {lost}")
