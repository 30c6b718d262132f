"""How many wrong numbers that are planted in rationales are refuted, and how many true ones.

The true claims are the steps of checked derivations: of Geometry3K val from its pictures, and of
generated problems. Each is put in one of several wordings, and once more with its number changed.
"""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from random import Random

import click
from recording import REPORT, table

from diagram.picture import open_page
from geometry.explaining import Explanation
from geometry.rationales.checking import check_claims
from geometry.reasoning import Finding
from geometry.solver import pose_page
from geometry.wording import is_angular, words
from mathsets import geometry3k
from mwp_core.commands import PATH, SEED
from mwp_core.derivation import latex
from mwp_core.entries import drawn
from mwp_core.errors import InputError

WORDINGS = (
    "{} = {}", "Therefore, {} = {}.", "So we get **{} = {}**", "This means that {} is {}.",
    "Step 2: by the theorem, {} equals {}.", r"Thus \( {} = {} \), which we use next.",
)  # fmt: skip


def _solved(data: Path, limit: int, seed: int) -> Iterator[tuple[str, Finding, Explanation]]:
    import numpy as np

    from geometry.generation.problems import generate

    for problem in drawn(geometry3k.load(data / "geometry3k", "val"), limit, seed):
        with suppress(InputError):
            settled = pose_page(open_page(problem.image), problem.question).settle()
            if settled.finding and settled.derived and settled.result.value is not None:
                yield "geometry3k val", settled.finding, settled.derived
    for number in range(limit):
        made = generate(np.random.default_rng([seed, number]))
        yield "generated", made.finding, made.derived


def _planted(value: float, rng: Random) -> str:
    """A slip of a unit or more and of at least 3%, as in a wrong sum or a forgotten half."""
    options = (value * 2, value / 2, abs(180 - value), value + 1, value + 10, value * 1.1)
    wrong = rng.choice([other for other in options if abs(other - value) >= max(0.03 * value, 1)])
    return f"{wrong:.2f}".rstrip("0").rstrip(".")


@click.command(help=__doc__)
@click.argument("data", type=PATH)
@click.option("--limit", default=300, help="Problems of each kind.")
@SEED
@REPORT
def main(data: Path, limit: int, seed: int) -> None:
    rng, counts = Random(seed), Counter[tuple[str, str, str]]()
    with table("claims") as rows:
        for source, finding, derived in _solved(data, limit, seed):
            for step in derived.steps:
                for claim in check_claims(step.claim, finding):
                    counts[source, "steps as written", claim.verdict] += 1
            claims = (step.claim for step in derived.inferences if step.claim.op == "Equals")
            for quantity, size in (c.args for c in claims if c.args[1].is_constant):
                wording, value, said = rng.choice(WORDINGS), size.evaluate(), words(quantity)
                if "Sweep" in repr(quantity):  # the engine's own notation, which no text has
                    continue
                true = words(size) if rng.random() < 0.5 else f"{value:.2f}"
                said = rng.choice((said, re.sub("^m∠", "angle ", said)))
                for kind, number in (("true", true), ("planted", _planted(value, rng))):
                    sides = [said, number + "°" * is_angular(quantity)]
                    text = wording.format(*(map(latex, sides) if "\\(" in wording else sides))
                    found = [claim.verdict for claim in check_claims(text, finding)]
                    counts[source, kind, (*found, "unchecked")[0]] += 1
        for source, kind in dict.fromkeys(key[:2] for key in counts):
            total = sum(count for key, count in counts.items() if key[:2] == (source, kind))
            for verdict in ("refuted", "confirmed"):
                share = 100 * counts[source, kind, verdict] / total
                rows.share(f"{source}, {kind} ({total})", verdict, share, total)


if __name__ == "__main__":
    main()
