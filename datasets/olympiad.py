"""Tries to prove false statements, made from a file in AlphaGeometry's language.

The race with Newclid, which speed.py runs, is here too.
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

import click
from recording import REPORT, Table, table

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


def race(rows: Table, file: Path, peer: str | None, limit: int, seed: int) -> None:
    """Wall time from the statement to the proof, on the problems that both prove, both warm."""
    from geometry import prove
    from geometry.proving.files import read_problems
    from mwp_core.entries import drawn

    statements = [entry.statement for entry in drawn(read_problems(file), limit, seed)]
    statements.insert(0, statements[0])
    theirs = [[True, 0.0]] * len(statements)
    if peer:
        lines, path = "\n".join(statements), f"{Path(peer).parent}{os.pathsep}{os.environ['PATH']}"
        said = subprocess.check_output(
            [peer, "-c", _PEER],
            input=lines,
            env=os.environ | {"PATH": path},
            text=True,
            stderr=subprocess.DEVNULL,
        )
        theirs = [json.loads(found) for found in re.findall(r"^RESULT (.*)", said, re.MULTILINE)]
    ours = [
        (prove(s, timeout=10), t) for s, (done, t) in zip(statements, theirs, strict=True) if done
    ]
    both = [(own.seconds, other) for own, other in ours[1:] if own.status == "proved"]
    rows.times("geometry.prove", "wall", [own for own, _ in both])
    if peer:
        rows.times("peer: Newclid with Yuclid", "wall", [other for _, other in both])


@click.command(help=__doc__)
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--count", default=300)
@click.option("--timeout", default=2.0)
@click.option("--seed", default=0)
@REPORT
def main(file: Path, count: int, timeout: float, seed: int) -> None:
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
    with table("soundness") as rows:
        rows.share("false statements", "proved", 100 * proved / count, count)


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
