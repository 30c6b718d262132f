"""Two checks of `geo prove` on a file in AlphaGeometry's language.

    python datasets/olympiad.py speed FILE --peer PEER/bin/python
    python datasets/olympiad.py soundness FILE

PEER is a virtual environment with `newclid[yuclid]` and `pyyaml`.
"""

import json
import os
import re
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from random import Random
from statistics import median

import click

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# Newclid puts the new points of these first, where AlphaGeometry has them last.
_PEER = r"""
import json, re, sys, time
import numpy as np
from newclid import GeometricSolverBuilder
from newclid.jgex.problem_builder import JGEXProblemBuilder
for line in sys.stdin:
    text = re.sub(r"parallelogram (\w+ \w+ \w+) (\w+)", r"parallelogram \2 \1", line.strip())
    text = re.sub(r"\bsquare (\w+ \w+) (\w+ \w+)", r"square \2 \1", text)
    text = re.sub(r"(s_angle \w+ \w+ \w+ -?\d+)", r"\1o", text).replace("eq_trap", "iso_trap")
    start = time.perf_counter()
    try:
        problem = JGEXProblemBuilder(np.random.default_rng(0)).with_problem_from_txt(text).build()
        proved = GeometricSolverBuilder().build(problem).run()
    except Exception:
        proved = False
    print("RESULT", json.dumps([bool(proved), time.perf_counter() - start]), flush=True)
"""


@click.group()
def main() -> None:
    pass


@main.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--peer", required=True, help="The Python that has Newclid.")
@click.option("--timeout", default=10.0)
def speed(file: Path, peer: str, timeout: float) -> None:
    """Wall time from the statement to the proof, on the problems that both prove, both warm."""
    from geometry import prove
    from geometry.proving.files import read_problems

    statements = [entry.statement for entry in read_problems(file)]
    statements.insert(0, statements[0])
    lines = "\n".join(statements)
    done = subprocess.run(
        [peer, "-c", _PEER], input=lines, capture_output=True, text=True, check=True
    )
    theirs = [json.loads(found) for found in re.findall(r"^RESULT (.*)", done.stdout, re.MULTILINE)]
    ours = [prove(statement, timeout=timeout) for statement in statements]
    pairs = list(zip(ours, theirs, strict=True))[1:]
    both = [(own.seconds, other[1]) for own, other in pairs if own.status == "proved" and other[0]]
    print(f"proved: ours {sum(own.status == 'proved' for own, _ in pairs)}", end=", ")
    print(f"Newclid {sum(other[0] for _, other in pairs)}, both {len(both)}")
    for name, times in zip(("ours", "Newclid"), zip(*both, strict=True), strict=True):
        print(f"{name}: {sum(times):.2f} s in all, median {1000 * median(times):.1f} ms")


@main.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--count", default=300)
@click.option("--timeout", default=2.0)
@click.option("--seed", default=0)
def soundness(file: Path, count: int, timeout: float, seed: int) -> None:
    """Search for proofs of false goals, with the goal's test on the figure left out."""
    from geometry.proving.language import parse_statement
    from geometry.proving.search import Search
    from geometry.proving.theorem import from_statement
    from mwp_core import deadline
    from mwp_core.errors import InputError

    def false_ones() -> Iterator[Search]:
        for text in _changed(file, Random(seed)):
            with suppress(InputError):
                theorem = from_statement(parse_statement(text))
                if theorem.refuted:
                    yield Search(theorem.meaning, theorem.goals)

    proved = 0
    for search in islice(false_ones(), count):
        with suppress(TimeoutError), deadline.within(timeout):
            search.run()
            proved += 1
    print(f"{proved} of {count} false statements were proved")


def _changed(file: Path, rng: Random) -> Iterator[str]:
    """Statements with one point of the goal replaced, or parallel and perpendicular exchanged."""
    from geometry.proving.files import read_problems

    entries = read_problems(file)
    while True:
        setting, _, goal = rng.choice(entries).statement.partition("?")
        kind, *points = goal.split()
        names = [w.split("@")[0] for part in setting.split(";") for w in part.split("=")[0].split()]
        if kind in ("para", "perp", "cong") and rng.random() < 0.4:
            kind = rng.choice([other for other in ("para", "perp", "cong") if other != kind])
        else:
            points[rng.randrange(len(points))] = rng.choice(names)
        yield f"{setting}? {kind} {' '.join(points)}"


if __name__ == "__main__":
    main()
