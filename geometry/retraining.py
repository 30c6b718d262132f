"""Trains a shipped network again from the public data. Needs the `train` extra."""

from pathlib import Path

from diagram.training import detector, ranker, reader
from geometry.literals import parse_literal
from mathsets import geometry3k, pgdp5k
from mwp_core.errors import InputError
from mwp_core.results import with_progress
from mwp_core.training import Schedule


def retrain(network: str, data: Path, out: Path, steps: int | None = None, seed: int = 0) -> None:
    """`data` holds PGDP5K/ and geometry3k/. A stopped run resumes from `out` + ".checkpoint"."""
    usual = {"detector": detector.STEPS, "reader": reader.STEPS, "ranker": ranker.STEPS}[network]
    schedule = Schedule(steps or usual, out.with_name(out.name + ".checkpoint"), seed=seed)
    if network == "reader":
        reader.train(schedule, out)
    elif network == "detector":
        diagrams = pgdp5k.load(data / "PGDP5K", "train")
        detector.train([detector.annotate(d.image, d.outlines) for d in diagrams], schedule, out)
    else:
        ranker.train(_attachments(data), schedule, out)


def _attachments(data: Path) -> list[ranker.Example]:
    corrected = pgdp5k.corrected_forms(data / "PGDP5K")
    found: list[ranker.Example] = []
    problems = geometry3k.load(data / "geometry3k", "train")
    for problem in with_progress(problems, len(problems)):
        forms, points = corrected.get(problem.id, ([], {}))
        try:
            known = ranker.givens(map(parse_literal, forms), points)
        except InputError:  # a form that cannot be read: the picture teaches nothing
            continue
        found += ranker.examples(problem.image, known)
    return found
