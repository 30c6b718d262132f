"""What every script leaves: its table with 95% intervals, a plot, and a record of the run."""

import json
import math
import os
import platform
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from importlib.metadata import distributions
from pathlib import Path
from random import Random
from statistics import mean
from typing import Any

import click

for _name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
    os.environ.setdefault(_name, "1")  # before numpy or torch is loaded: figures are for one core

FORMAT_VERSION = 1
Z = 1.96
RESAMPLES = 400
REPORT = click.option(
    "--report",
    type=click.Path(path_type=Path),
    default=Path("reports"),
    show_default=True,
    expose_value=False,
    callback=lambda context, _, folder: context.meta.update(report=folder),
    help="The folder for the table, its plot and its record.",
)


@dataclass(frozen=True)
class Row:
    name: str
    measure: str
    value: float
    unit: str
    interval: tuple[float, float] | None = None
    count: int | None = None

    @property
    def cell(self) -> str:
        spread = f" ({self.interval[0]:.4g}–{self.interval[1]:.4g})" if self.interval else ""
        places = 0 if self.value >= 1000 else 1 if self.value >= 10 else 2
        return f"{self.value:.{places}f} {self.unit}{spread}"


def wilson(hits: float, total: int) -> tuple[float, float]:
    middle = (hits + Z**2 / 2) / (total + Z**2)
    half = Z * math.sqrt(hits * (total - hits) / total + Z**2 / 4) / (total + Z**2)
    return 100 * max(middle - half, 0), 100 * min(middle + half, 1)


class Table(list[Row]):
    def add(self, name: str, measure: str, value: float, unit: str = "", *more: Any) -> None:
        self.append(Row(name, measure, value, unit, *more))
        print(f"{name:<44} {measure:<16} {self[-1].cell}", flush=True)

    def share(self, name: str, measure: str, percent: float | None, total: float) -> None:
        """With Wilson's interval."""
        if percent is not None and (total := round(total)):
            self.add(name, measure, percent, "%", wilson(percent * total / 100, total), total)

    def times(self, name: str, measure: str, seconds: Sequence[float]) -> None:
        """The mean, with a bootstrap interval."""
        rng = Random(0)
        means = sorted(1000 * mean(rng.choices(seconds, k=len(seconds))) for _ in range(RESAMPLES))
        interval = means[RESAMPLES // 40], means[-RESAMPLES // 40]
        self.add(
            name,
            measure,
            1000 * mean(seconds),
            "ms",
            interval if seconds[1:] else None,
            len(seconds),
        )

    def as_markdown(self) -> str:
        names, measures = (dict.fromkeys(getattr(r, f) for r in self) for f in ("name", "measure"))
        cells = {(row.name, row.measure): row.cell for row in self}
        lines = [["", *measures], ["---"] * (len(measures) + 1)]
        lines += [[name, *(cells.get((name, each), "") for each in measures)] for name in names]
        return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def folder() -> Path:
    path: Path = click.get_current_context().meta["report"]
    path.mkdir(parents=True, exist_ok=True)
    return path


@contextmanager
def table(title: str) -> Iterator[Table]:
    """Writes TITLE.md, TITLE.svg and TITLE.json when the block ends."""
    import matplotlib.figure  # noqa: F401 - if it is missing, better now than after the run

    stem, context = folder() / title, click.get_current_context()
    yield (rows := Table())
    commit = None
    with suppress(OSError, subprocess.CalledProcessError):
        describe = ["git", "-C", str(Path(__file__).parent), "describe", "--always", "--dirty"]
        commit = subprocess.check_output(describe, text=True, stderr=subprocess.DEVNULL).strip()
    record = {
        "format_version": FORMAT_VERSION,
        "command": [Path(sys.argv[0]).name, *sys.argv[1:]],
        "settings": {"seed": 0, **context.params},
        "date": datetime.now(UTC).isoformat(timespec="seconds"),
        "commit": commit,
        "machine": [platform.platform(), platform.python_version(), os.cpu_count()],
        "versions": dict(sorted((each.name, each.version) for each in distributions())),
        "rows": [asdict(row) for row in rows],
    }
    stem.with_suffix(".json").write_text(json.dumps(record, indent=1, default=str), "utf-8")
    stem.with_suffix(".md").write_text(rows.as_markdown(), "utf-8")
    if rows:
        _plot(title, rows, stem.with_suffix(".svg"))


def _plot(title: str, rows: Sequence[Row], path: Path) -> None:
    """A panel for each unit."""
    from matplotlib.figure import Figure

    panels = {row.unit: [other for other in rows if other.unit == row.unit] for row in rows}
    figure = Figure((9, 0.24 * len(rows) + 0.9 * len(panels)), layout="constrained")
    heights = [len(each) + 1 for each in panels.values()]
    grid = figure.subplots(len(panels), squeeze=False, height_ratios=heights)
    for [axes], (unit, each) in zip(grid, panels.items(), strict=True):
        for place, row in enumerate(each):
            axes.plot(row.interval or (), [place] * len(row.interval or ()), "grey")
            axes.plot(row.value, place, "o", color="navy")
        labels = [f"{row.name}: {row.measure}".replace("$", r"\$") for row in each]
        axes.set_yticks(range(len(each)), labels)
        axes.set(
            xlabel=unit, ylim=(len(each) - 0.5, -0.5), xscale="log" if unit == "ms" else "linear"
        )
    figure.suptitle(title)
    figure.savefig(path)
