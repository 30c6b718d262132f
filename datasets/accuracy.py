"""The tables of accuracy. DATA is a folder of the data sets, as download.py fills it.

Each problem's result is kept in the report's folder, so a stopped run resumes.
"""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import click
from recording import REPORT, Table, folder, table

from geometry import evaluation
from geometry.methods import FIT, Method
from mwp_core.batch import Jobs
from mwp_core.commands import PATH, SEED, run, with_jobs
from mwp_core.errors import InputError
from mwp_core.language import LanguageModel
from mwp_core.language.options import with_language_model

GEOMETRY = {
    ("geometry3k", "geometry3k", "val"): ("image", "forms", "gold-diagram", "gold-text"),
    ("geoqa", "geoqa", "test"): ("image",),
    ("formalgeo7k", "formalgeo7k_v1", "dev"): ("image", "chinese"),
}
FORMALGEO_SAMPLE = 319, 1  # a tenth of the set, and its seed
WORD_SETS = ("svamp", "asdiv-a", "mawps", "math23k", "draw1k", "alg514", "gsm8k", "mathqa")
OLYMPIAD = {"jgex_ag_231.txt": 60, "imo_ag_30.txt": 300}  # seconds a problem


@click.group("accuracy", help=__doc__)
def main() -> None:
    pass


def command(work: Callable[..., None]) -> click.Command:
    limit = click.option("--limit", type=click.IntRange(1), help="Problems of each set.")
    return main.command()(click.argument("data", type=PATH)(limit(SEED(with_jobs(REPORT(work))))))


def with_model(work: Callable[..., None]) -> Callable[..., None]:
    model = click.option("--model", required=True)
    return model(click.option("--device")(with_language_model(work)))


def _kept(*parts: object) -> Path:
    return folder() / f"{'-'.join(str(part) for part in parts if part is not None)}.jsonl"


def _geometry(
    rows: Table, name: str, root: Path, split: str, source: str, method: Method, **how: Any
) -> None:
    out = _kept(name, split, source, method.name, how["limit"])
    report = evaluation.evaluate(root, split, source, out, dataset=name, method=method, **how)
    score, label = report.scores["all"], f"{name} {split}, {source}, {method.name}"
    rows.share(label, "completion", score.completion, score.problems)
    if score.precision:
        rows.share(
            label, "precision", score.precision, score.problems * score.completion / score.precision
        )
    rows.share(label, "choice", score.choice or None, score.problems)


@command
def geometry(data: Path, **how: Any) -> None:
    """Geometry problems, by the default method."""
    with table("geometry") as rows:
        for (name, place, split), sources in GEOMETRY.items():
            sample = dict(zip(("limit", "seed"), FORMALGEO_SAMPLE, strict=True))
            drawn = how | sample if name == "formalgeo7k" and not how["limit"] else how
            for source in sources:
                _geometry(rows, name, data / place, split, source, FIT, **drawn)


@command
def programs(data: Path, **how: Any) -> None:
    """GeoQA's gold programs, the compiler, and the program network."""
    from diagram.picture import open_page
    from geometry.programs.compiler import compile_derivation
    from geometry.programs.language import execute
    from geometry.programs.observing import observe
    from geometry.solver import pose_page
    from mathsets import geometry3k, geoqa
    from mwp_core.entries import drawn

    with table("programs") as rows:
        right, gold = 0, geoqa.load(data / "geoqa", "test")
        for problem in gold:
            with suppress(InputError):
                right += problem.mark(
                    execute(problem.program, problem.numbers).evaluate(), None
                ).right
        rows.share("geoqa, gold programs", "executed", 100 * right / len(gold), len(gold))
        compiled = derived = 0
        for other in drawn(geometry3k.load(data / "geometry3k", "val"), how["limit"], how["seed"]):
            with suppress(InputError):
                settled = (posed := pose_page(open_page(other.image), other.question)).settle()
                if settled.derived and settled.finding and settled.asked:
                    derived += 1
                    numbers = observe(posed.figure, posed.text, settled.asked).numbers
                    compile_derivation(settled.derived, settled.finding.grounded, numbers)
                    compiled += 1
        rows.share("geometry3k val, derivations", "compiled", 100 * compiled / derived, derived)
        for name, place, split in list(GEOMETRY)[:2]:
            _geometry(rows, name, data / place, split, "image", Method("program"), **how)


@command
@with_model
def vlm(data: Path, model: LanguageModel, device: str, **how: Any) -> None:
    """A model's rationales on Geometry3K val."""
    with table("vlm") as rows:
        _geometry(
            rows, "geometry3k", data / "geometry3k", "val", "image", Method("vlm", model), **how
        )


def _words(rows: Table, label: str, name: str, data: Path, options: Any, **how: Any) -> None:
    from mwp_core.wordproblems.batches import evaluate

    out = _kept(name, label, how["limit"])
    report = evaluate(name, data / name.removesuffix("-a"), "dev", options, out, **how)
    label, count = f"{name}, {label}", report.problems
    rows.share(label, "accuracy", report.accuracy, count)
    rows.share(label, "precision", report.precision, count * report.answered / 100)
    rows.share(label, "confident half", report.confident_half, count / 2)
    rows.add(label, "confidence", report.mean_confidence or 0, "%")


@command
@click.option("--method", "methods", multiple=True, default=["default", "fast"])
@click.option("--set", "sets", multiple=True, default=WORD_SETS)
def words(data: Path, methods: list[str], sets: list[str], **how: Any) -> None:
    """Word problems, by the shipped solvers."""
    from mwp_core.wordproblems import Options

    with table("words") as rows:
        for name, method in ((name, method) for name in sets for method in methods):
            _words(rows, method, name, data, Options(method), **how)


@command
@click.option("--minutes", default=20.0)
def presets(data: Path, minutes: float, **how: Any) -> None:
    """Each preset, trained on the English sets for the same time."""
    from mwp_core.wordproblems import Options, training
    from mwp_core.wordproblems.presets import PRESETS

    with table("presets") as rows:
        for preset, design in PRESETS.items():
            if not (model := folder() / f"{preset}.safetensors").exists():
                training.train(design, [data], model, minutes=minutes, seed=how["seed"])
            for name in ("svamp", "asdiv-a", "draw1k"):
                _words(
                    rows,
                    f"{preset}-trained",
                    name,
                    data,
                    Options(preset, model, min_confidence=0.3),
                    **how,
                )


@command
@click.option("--method", "methods", multiple=True, help="By default, all.")
@with_model
def prompting(
    data: Path, model: LanguageModel, device: str, methods: list[str], **how: Any
) -> None:
    """The prompting methods on SVAMP. `retrieved` draws on its training file."""
    from mwp_core.wordproblems import Options, memory
    from mwp_core.wordproblems.curriculum import gather, without_twins
    from mwp_core.wordproblems.prompting.methods import METHODS

    with table("prompting") as rows:
        if not (index := folder() / "svamp.index").exists():
            memory.build(without_twins(gather([data / "svamp"]), ["en"]), index)
        for method in methods or METHODS:
            options = Options(method, model, index if method == "retrieved" else None)
            _words(rows, method, "svamp", data, options, **how)


@command
def proofs(data: Path, limit: int | None, seed: int, jobs: Jobs) -> None:
    """The olympiad sets. This one does not resume."""
    from geometry.proving.files import prove_entries, read_problems
    from mwp_core.entries import drawn

    with table("proofs") as rows:
        for file, seconds in OLYMPIAD.items():
            entries = drawn(read_problems(data / "olympiad" / file), limit, seed)
            proved = sum(
                proof.status == "proved" for proof in prove_entries(entries, seconds, jobs)
            )
            rows.share(file, "proved", 100 * proved / len(entries), len(entries))


@command
@click.option("--timeout", default=30.0)
@click.option("--algorithm", "algorithms", multiple=True, default=["best-first"])
def lean(data: Path, limit: int | None, algorithms: list[str], **how: Any) -> None:
    """miniF2F valid, restated on core Lean."""
    from prover import Settings
    from prover.evaluation import evaluate

    with table("lean") as rows:
        for algorithm in algorithms:
            out, settings = _kept("minif2f", algorithm, limit), Settings(algorithm, **how)
            summary = evaluate(data / "minif2f", "valid", out, settings, limit=limit)
            rows.share(algorithm, "proved", 100 * summary.passed[0] / summary.total, summary.total)


if __name__ == "__main__":
    run(main)
