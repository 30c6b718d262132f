"""Times `geo` on Geometry3K beside RapidOCR, and on inputs of ten times the usual size.

    python datasets/speed.py PATH/geometry3k --peer PEER_ENVIRONMENT/bin/python

Times are CPU time on one thread. The peer's environment needs `rapidocr` and `onnxruntime`.
"""

import argparse
import cmath
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import mean, median

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import geometry
from mathsets import geometry3k

GEO = str(Path(sys.executable).with_name("geo"))
EXAMPLE = Path(__file__).parent.parent / "examples" / "triangle.png"
PEER = """
import sys, time
from rapidocr import RapidOCR
engine = RapidOCR(params={"EngineConfig.onnxruntime.intra_op_num_threads": 1})
engine(sys.argv[1])
for path in sys.argv[1:]:
    start = time.process_time()
    engine(path)
    print(time.process_time() - start)
"""


def warm(calls: Sequence[Callable[[], object]]) -> list[float]:
    calls[0]()
    times = []
    for call in calls:
        start = time.process_time()
        call()
        times.append(time.process_time() - start)
    return times


def cold(*command: str | Path) -> tuple[float, float]:
    """A command's CPU seconds and peak megabytes."""
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        usage = os.wait4(process.pid, 0)[2]
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def show(name: str, times: Sequence[float]) -> None:
    print(f"{name:<36} mean {1000 * mean(times):8.1f} ms   median {1000 * median(times):8.1f} ms")


def fan(count: int) -> Callable[[], object]:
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path)
    parser.add_argument("--split", default="val")
    parser.add_argument("--peer", help="the Python of an environment with RapidOCR")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        large = Path(folder) / "large.jpg"
        resize = f"from PIL import Image; Image.open({str(EXAMPLE)!r}).resize((8740, 5720))"
        subprocess.run([sys.executable, "-c", f"{resize}.save({str(large)!r})"], check=True)
        for name, image in (("the example", EXAMPLE), ("50 megapixels", large)):
            runs = [cold(GEO, "solve", image, "Find x.") for _ in range(5)]
            show(f"geo solve, cold, {name}", [seconds for seconds, _ in runs])
            print(f"{'':<36} peak {max(peak for _, peak in runs):8.0f} MB")
    problems = geometry3k.load(options.path, options.split)
    forms = [(p.text_forms + p.diagram_forms, p.points, p.lines) for p in problems]
    show("from forms", warm([partial(geometry.solve_forms, *each) for each in forms]))
    ours = warm([partial(geometry.solve, p.image, p.question) for p in problems])
    show("from the picture", ours)
    print(f"{'':<36} peak {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:8.0f} MB")
    for count in (8, 80):
        show(f"from forms, {count} points", warm([fan(count)] * 5))
    if options.peer:
        command = [options.peer, "-c", PEER, *(str(problem.image) for problem in problems)]
        run = subprocess.run(command, capture_output=True, text=True, check=True)
        theirs = [float(line) for line in run.stdout.split()]
        show("RapidOCR, text only", theirs)
        print(f"geo is {mean(theirs) / mean(ours):.1f} times as fast")


if __name__ == "__main__":
    main()
