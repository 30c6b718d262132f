"""Times every command and API, cold and warm, at the usual size and at ten times it, beside peers.

Times are CPU time on one thread, but where a row says wall. A peer is timed if it is given, or for
leanclient and bm25s, installed.
"""

import base64
import cmath
import json
import os
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import click
from recording import REPORT, Table, table

# isort: split
import olympiad
import psutil
import stdlib
from PIL import Image

import geometry
from mathsets import geometry3k, wordproblems
from mwp_core.commands import PATH, SEED
from mwp_core.entries import drawn

BIN = Path(sys.executable).parent
EXAMPLES = Path(__file__).parent.parent / "examples"
PICTURE = EXAMPLES / "triangle.png"
STORY = "Tom had 8 pens and gave 3 away. How many pens does he have?"
FILLER = "It was a long and busy day, and nobody counted anything. "
REPEATS = 3  # of a cold start
RAPIDOCR = """
import sys, time
from rapidocr import RapidOCR
engine = RapidOCR(params={"EngineConfig.onnxruntime.intra_op_num_threads": 1})
engine(sys.argv[1])
for path in sys.argv[1:]:
    start = time.process_time()
    engine(path)
    print(time.process_time() - start)
"""


@dataclass(frozen=True)
class Bench:
    rows: Table
    data: Path
    scratch: Path
    limit: int
    seed: int
    lines: int
    rapidocr: str | None
    newclid: str | None

    @property
    def problems(self) -> Sequence[geometry3k.Problem]:
        return drawn(geometry3k.load(self.data / "geometry3k", "val"), self.limit, self.seed)

    def warm(
        self, name: str, calls: Iterable[Callable[[], object]], clock: str = "warm"
    ) -> list[float]:
        now, times = time.process_time if clock == "warm" else time.perf_counter, []
        for call in calls:
            start = now()
            call()
            times.append(now() - start)
        self.rows.times(name, clock, times[1:])  # the first has the loading
        return times[1:]

    def cold(self, name: str, program: str, *arguments: object, repeats: int = REPEATS) -> None:
        """With the processes that it starts."""
        usages = []
        for _ in range(repeats):
            command = [str(BIN / program), *map(str, arguments)]
            process = subprocess.Popen(
                command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
            )
            _, process.returncode, usage = os.wait4(process.pid, 0)
            assert process.returncode == 0, command
            usages.append(usage)
        self.rows.times(name, "cold", [each.ru_utime + each.ru_stime for each in usages])


def _fan(count: int) -> Callable[[], object]:
    """A chain of right triangles round one point: the spiral of Theodorus."""
    rim = [(n + 1) ** 0.5 * cmath.exp(2j * (n + 1) ** 0.5) for n in range(count - 1)]
    points = {"O": [0.0, 0.0]} | {f"A{n}": [z.real, z.imag] for n, z in enumerate(rim)}
    forms = ["Equals(LengthOf(Line(O, A0)), 1)", f"Find(LengthOf(Line(O, A{count - 2})))"]
    for n in range(count - 2):
        forms.append(f"Equals(LengthOf(Line(A{n}, A{n + 1})), 1)")
        forms.append(f"Perpendicular(Line(O, A{n}), Line(A{n}, A{n + 1}))")

    def solve() -> None:
        value = geometry.solve_forms(forms, points).value
        assert value and abs(value**2 - (count - 1)) < 1e-6, value

    return solve


def figures(b: Bench) -> None:
    import numpy as np

    from geometry.generation.problems import generate

    problems, large = b.problems, b.scratch / "large.png"
    forms = [(p.text_forms + p.diagram_forms, p.points, p.lines) for p in problems]
    b.warm("geometry.solve_forms", [partial(geometry.solve_forms, *each) for each in forms])
    b.warm("geometry.parse", [partial(geometry.parse, p.image) for p in problems])
    for method in ("fit", "program"):
        solve = partial(geometry.solve, method=geometry.Method(method))
        b.warm(f"geometry.solve, {method}", [partial(solve, p.image, p.question) for p in problems])
    if b.rapidocr:
        command = [b.rapidocr, "-c", RAPIDOCR, *(str(problem.image) for problem in problems)]
        times = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
        b.rows.times("peer: RapidOCR, the text alone", "warm", list(map(float, times)))
    for count in (8, 80):
        b.warm(f"solve_forms, {count} points", [_fan(count)] * 6)
    with Image.open(PICTURE) as image:
        image.resize([round(side * 10**0.5) for side in image.size]).save(large)
    wordy = "AB = 12, and AC is perpendicular to BC. " * 10 + "Find x."
    for name, arguments in {
        "the example": (PICTURE, "Find x."),
        "ten times its pixels": (large, "Find x."),
        "ten times its text": (PICTURE, wordy),
    }.items():
        b.warm(f"solve, {name}", [partial(geometry.solve, *arguments)] * 6)
    seeds = (np.random.default_rng([b.seed, number]) for number in range(b.limit))
    b.warm("generate, without its file", [partial(generate, rng) for rng in seeds])
    b.cold("geo solve", "geo", "solve", PICTURE, "Find x.")
    b.cold("geo solve --method program", "geo", "solve", PICTURE, "Find x.", "--method", "program")
    b.cold("geo solve --forms", "geo", "solve", "--forms", EXAMPLES / "rectangle.json")
    b.cold("geo solve, a worksheet", "geo", "solve", EXAMPLES / "worksheet.pdf")
    b.cold("geo parse", "geo", "parse", PICTURE)
    out = b.scratch / "generated"
    b.cold(
        "geo generate, 200 problems",
        "geo",
        "generate",
        "--out",
        out,
        "--count",
        200,
        "--format",
        "llava",
        repeats=1,
    )
    out, root = b.scratch / "eval.jsonl", b.data / "geometry3k"
    b.cold(
        "geo eval, 20 problems",
        "geo",
        "eval",
        "geometry3k",
        root,
        "--split",
        "val",
        "--limit",
        20,
        "--out",
        out,
        repeats=1,
    )
    b.cold("geo score", "geo", "score", "geometry3k", root, out, "--split", "val")
    if find_spec("torch"):
        b.cold("peer: import torch", "python", "-c", "import torch")


def _batch(b: Bench, lines: Iterable[object], jobs: int) -> tuple[float, list[float]]:
    """Wall seconds, and the megabytes of all its processes after each tenth of the lines."""
    texts = [json.dumps(line) + "\n" for line in lines]
    (path := b.scratch / "batch.jsonl").write_text("".join(texts), encoding="utf-8")
    command, start = (
        [str(BIN / "geo"), "solve", "--batch", str(path), "--jobs", str(jobs)],
        time.time(),
    )
    sizes = []
    with psutil.Popen(command, stdout=subprocess.PIPE) as process:
        for number, _ in enumerate(process.stdout, 5):
            if number % (len(texts) // 10) == 0:
                with suppress(psutil.Error):
                    family = (process, *process.children())
                    sizes.append(sum(each.memory_info().rss for each in family) / 2**20)
    return time.time() - start, sizes


def workers(b: Bench) -> None:
    problems = geometry3k.load(b.data / "geometry3k", "val")
    lines = [{"image": str(p.image.resolve()), "question": p.question} for p in problems]
    one, two = (_batch(b, lines, jobs)[0] for jobs in (1, 2))
    b.rows.add("geo solve --batch, 1 worker", "wall, a line", 1000 * one / len(lines), "ms")
    b.rows.add("geo solve --batch, 2 workers", "speed-up", one / two, "×")


def memory(b: Bench) -> None:
    """Every tenth line is a picture, and the rest are forms."""
    train = islice(cycle(geometry3k.load(b.data / "geometry3k", "train")), b.lines)
    lines = (
        {"forms": p.text_forms + p.diagram_forms, "points": p.points, "lines": p.lines}
        if number % 10
        else {"image": str(p.image.resolve()), "question": p.question}
        for number, p in enumerate(train)
    )
    seconds, sizes = _batch(b, lines, 1)
    b.rows.add(
        f"geo solve --batch, {b.lines:,} lines", "wall, a line", 1000 * seconds / b.lines, "ms"
    )
    for tenths in (1, 5, 10):
        b.rows.add(f"after {b.lines * tenths // 10:,} lines", "memory", sizes[tenths - 1], "MB")


def page(b: Bench) -> None:
    start, opener = (
        time.perf_counter(),
        urllib.request.build_opener(urllib.request.ProxyHandler({})),
    )
    with psutil.Popen([BIN / "geo", "serve", "--port", "0"], stdout=subprocess.PIPE) as process:
        url = process.stdout.readline().split()[-1].decode()

        def post(name: str, path: Path, question: str = "") -> None:
            body = {"image": base64.b64encode(path.read_bytes()).decode(), "question": question}
            headers = {"Content-Type": "application/json"}
            with suppress(urllib.error.HTTPError):  # a picture with no figure is an answer too
                opener.open(
                    urllib.request.Request(f"{url}api/{name}", json.dumps(body).encode(), headers)
                ).read()

        try:
            post("solve", PICTURE, "Find x.")
            b.rows.times("geo serve, to its first answer", "wall", [time.perf_counter() - start])
            b.warm(
                "POST solve",
                [partial(post, "solve", p.image, p.question) for p in b.problems],
                "wall",
            )
            for name in ("preview", "sheet"):
                b.warm(
                    f"POST {name}", [partial(post, name, EXAMPLES / "worksheet.pdf")] * 4, "wall"
                )
        finally:
            process.terminate()


def proofs(b: Bench) -> None:
    b.cold("geo prove", "geo", "prove", EXAMPLES / "altitudes.txt")
    olympiad.race(b.rows, b.data / "olympiad" / "jgex_ag_231.txt", b.newclid, b.limit, b.seed)


def words(b: Bench) -> None:
    import torch

    from mwp_core import models
    from mwp_core.wordproblems import Options, solve

    stories = drawn(wordproblems.load("svamp", b.data / "svamp", "dev"), b.limit, b.seed)
    questions = [f"{STORY} How many hours are in 3 days?", *(p.question for p in stories)]
    tokenizer, peer = models.load("FacebookAI/roberta-base", "cpu")
    with torch.inference_mode():
        passes = [partial(peer, **tokenizer(text, return_tensors="pt")) for text in questions]
        b.warm("peer: a pass of roberta-base", passes)
    for method in ("fast", "default"):
        solver = partial(solve, options=Options(method))
        b.warm(f"mwp solve, {method}", [partial(solver, text) for text in questions])
        b.warm(
            f"{method}, ten times the text",
            [partial(solver, FILLER * 25 + q) for q in questions[:8]],
        )
        b.cold(f"mwp solve, {method}", "mwp", "solve", STORY, "--method", method, repeats=1)
    b.cold(
        "mwp index, SVAMP",
        "mwp",
        "index",
        b.data / "svamp",
        "--out",
        b.scratch / "index",
        repeats=1,
    )


def lean(b: Bench) -> None:
    for imports in ("", "import Std\n", "import Lean\n"):
        (path := b.scratch / "Premises.lean").write_text(imports, encoding="utf-8")
        ask = [str(BIN / "prover"), "retrieve", "a + b = b + a", "--file", str(path)]
        name = f"prover retrieve, {(imports.split() or ['Init'])[-1]}"
        b.warm(name, [partial(subprocess.run, ask, capture_output=True, check=True)] * 2, "wall")
    for arguments in (["doctor"], ["search", str(EXAMPLES / "Sums.lean")]):
        run = partial(subprocess.run, [BIN / "prover", *arguments], capture_output=True, check=True)
        b.warm(f"prover {arguments[0]}", [run] * 2, "wall")
    stdlib.round_trips(b.rows)


PARTS = {part.__name__: part for part in (figures, workers, memory, page, proofs, words, lean)}


@click.command(help=__doc__)
@click.argument("data", type=PATH)
@click.option("--only", multiple=True, type=click.Choice(list(PARTS)), help="By default, all.")
@click.option("--limit", default=100, show_default=True, help="Problems for each warm time.")
@click.option("--lines", default=10_000, show_default=True, help="Of the long batch.")
@click.option("--rapidocr", help="The Python of an environment with rapidocr and onnxruntime.")
@click.option("--newclid", help="The Python of one with newclid[yuclid] and pyyaml.")
@SEED
@REPORT
def main(data: Path, only: list[str], **how: Any) -> None:
    with table("-".join(["speed", *only])) as rows, tempfile.TemporaryDirectory() as scratch:
        for name in only or PARTS:
            PARTS[name](Bench(rows, data, Path(scratch), **how))


if __name__ == "__main__":
    main()
