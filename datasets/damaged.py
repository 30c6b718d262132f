"""Geometry3K's completion from image and text, under each kind of damage to the pictures.

python datasets/damaged.py PATH/geometry3k [--split val] [--jobs N]
"""

import json
import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from random import Random

import click

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
from PIL import Image

from diagram.training import damage
from diagram.training.damage import Rgb
from geometry.batches import TIME_LIMIT, worker
from mathsets import geometry3k
from mathsets.scoring import tally
from mwp_core.entries import Entry

KINDS: dict[str, Callable[[np.random.Generator, Rgb], Rgb]] = {
    "none": lambda rng, rgb: rgb,
    "jpeg-50": lambda rng, rgb: damage.compressed(rgb, 50),
    "half": lambda rng, rgb: damage.resized(rgb, 0.5),
    "triple": lambda rng, rgb: damage.resized(rgb, 3),
    "tilt-3": lambda rng, rgb: damage.tilted(rgb, rng.choice((-3, 3))),
    "inverted": lambda rng, rgb: 255 - rgb,
    "photo": damage.photographed,
}


@click.command()
@click.argument("root", type=click.Path(path_type=Path))
@click.option("--split", default="val")
@click.option("--limit", type=int)
@click.option("--kind", "kinds", multiple=True, default=list(KINDS), type=click.Choice(list(KINDS)))
@click.option("--jobs", default=1)
def main(root: Path, split: str, limit: int | None, kinds: list[str], jobs: int) -> None:
    problems = geometry3k.load(root, split)
    problems = Random(0).sample(problems, limit) if limit else problems
    for kind in kinds:
        with tempfile.TemporaryDirectory() as folder:
            entries = []
            for line, problem in enumerate(problems):
                rgb = np.asarray(Image.open(problem.image).convert("RGB"))
                worn = KINDS[kind](np.random.default_rng(line), rgb)
                Image.fromarray(worn).save(Path(folder, f"{line}.png"), compress_level=1)
                fields = {"image": f"{line}.png", "question": problem.question}
                entries.append(Entry(json.dumps(fields).encode(), line, Path(folder)))
            records = worker().run(entries, len(entries), jobs, TIME_LIMIT, None, {})
            score = tally(problems[r["line"]].mark(r["value"], None) for r in records)
        print(
            f"{kind:<10} completion {score.completion:.1f}  precision {score.precision:.1f}",
            flush=True,
        )


if __name__ == "__main__":
    main()
