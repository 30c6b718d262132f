"""Geometry3K's completion from image and text, under each kind of damage to the pictures.

python datasets/damaged.py PATH/geometry3k [--split val] [--jobs N]
"""

import json
import tempfile
from collections.abc import Callable
from pathlib import Path

import click
from recording import REPORT, table

# isort: split
import numpy as np
from PIL import Image

from diagram.training import damage
from diagram.training.damage import Rgb
from geometry.batches import worker
from geometry.methods import TIME_LIMIT
from mathsets import geometry3k
from mathsets.scoring import tally
from mwp_core.entries import Entry, drawn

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
@REPORT
def main(root: Path, split: str, limit: int | None, kinds: list[str], jobs: int) -> None:
    problems = drawn(geometry3k.load(root, split), limit, 0)
    with table("damaged") as rows, tempfile.TemporaryDirectory() as folder:
        for kind in kinds:
            entries = []
            for line, problem in enumerate(problems):
                rgb = np.asarray(Image.open(problem.image).convert("RGB"))
                worn = KINDS[kind](np.random.default_rng(line), rgb)
                Image.fromarray(worn).save(Path(folder, f"{line}.png"), compress_level=1)
                fields = {"image": f"{line}.png", "question": problem.question}
                entries.append(Entry(json.dumps(fields).encode(), line, Path(folder)))
            records = worker().run(entries, len(entries), jobs, TIME_LIMIT, None, {})
            marks = [problems[r["line"]].mark(r["value"], None) for r in records]
            rows.share(kind, "completion", tally(marks).completion, len(marks))
            rows.share(kind, "precision", tally(marks).precision, sum(m.answered for m in marks))


if __name__ == "__main__":
    main()
