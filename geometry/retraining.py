"""Trains a shipped network again from the public data. Needs the `train` extra."""

from pathlib import Path

import numpy as np

from diagram.training import detector, lettering, ranker, reader, scribe
from geometry.generation.figures import lettered_figure
from geometry.literals import from_forms
from geometry.solver import solve_forms
from geometry.weak_labels import letterings, measures
from mathsets import formalgeo, geometry3k, pgdp5k
from mwp_core.results import with_progress
from mwp_core.training import Schedule
from mwp_core.typography import plain


def retrain(network: str, data: Path, out: Path, steps: int | None = None, seed: int = 0) -> None:
    """`data` holds the data sets' folders. A stopped run resumes from `out` + ".checkpoint"."""
    lettering.require_fonts()
    usual = {"detector": detector, "reader": reader, "scribe": scribe, "ranker": ranker}[
        network
    ].STEPS
    schedule = Schedule(steps or usual, out.with_name(out.name + ".checkpoint"), seed=seed)
    if network == "reader":
        problems = formalgeo.load(data / "formalgeo7k_v1", "train")
        real = letterings(with_progress(problems, len(problems)))
        reader.train(real + measures(geometry3k.load(data / "geometry3k", "train")), schedule, out)
    elif network == "scribe":
        questions = [problem.question for problem in geometry3k.load(data / "geometry3k", "train")]
        questions += [
            problem.question for problem in formalgeo.load(data / "formalgeo7k_v1", "train")
        ]
        scribe.train([plain(question) for question in questions], schedule, out)
    elif network == "detector":
        diagrams = pgdp5k.load(data / "PGDP5K", "train")
        annotated = [detector.annotate(d.image, d.outlines) for d in diagrams]
        detector.train(annotated, lettered_figure, schedule, out)
    else:
        ranker.train(_attachments(data, seed), schedule, out)


def _attachments(data: Path, seed: int) -> list[ranker.Example]:
    found: list[ranker.Example] = []
    problems = geometry3k.load(data / "geometry3k", "train")
    for problem in with_progress(problems, len(problems)):
        forms = problem.text_forms + problem.diagram_forms
        result = solve_forms(forms, problem.points, problem.lines)
        # Forms that give the right answer are the ones whose attachments can be trusted.
        if problem.mark(result.value, None).right and len(problem.points) > 2:
            known = from_forms(problem.diagram_forms, problem.points)
            givens = ranker.givens(known.literals, known.drawing.points)
            found += ranker.examples(problem.image, givens, list(known.drawing.points.values()))
    rng = np.random.default_rng(seed)
    for _ in with_progress(range(ranker.SKETCHES), ranker.SKETCHES):
        found += ranker.sketched_examples(rng)
    return found
