"""Looks into the files that `eval --out` writes. Each one's record says where its data set is."""

import json
import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from html import escape
from pathlib import Path

import click

from geometry import evaluation, rendering
from mwp_core.commands import PATH, run
from mwp_core.entries import drawn, read_entries
from mwp_core.errors import InputError
from mwp_core.results import Record
from mwp_core.wordproblems.curriculum import load


@dataclass(frozen=True)
class Marked:
    record: Record
    right: bool
    question: str
    wanted: object
    image: Path | None = None

    @property
    def given(self) -> str:
        value = self.record.get("value", self.record.get("values"))
        return str(self.record["status"] if value in (None, []) else value)


def marked(path: Path) -> dict[str, Marked]:
    records = [entry.fields() for entry in read_entries(path)]
    try:
        about = json.loads(path.with_name(f"{path.name}.run.json").read_bytes())
        return dict(_marks(records, about))
    except (KeyError, TypeError, IndexError, json.JSONDecodeError):
        raise InputError(f"{path} is not from an eval, or its data set has changed") from None


def _marks(records: list[Record], about: Record) -> Iterator[tuple[str, Marked]]:
    if "set of problems" in about:
        yield from (
            (r["theorem"], Marked(r, r["status"] == "proved", "", "a proof")) for r in records
        )
        return
    if isinstance(where := about["data set"], list):
        stories = drawn(
            load(where[0], Path(where[1]), about["split"]), about["limit"], about["seed"]
        )
        for record in records:
            story = stories[record["line"] - 1]
            right = story.is_right(record["unknowns" if story.by_unknowns else "values"])
            yield story.id, Marked(record, right, story.question, [*story.answers])
        return
    problems: dict[str, evaluation.Problem] = {}
    for loader in evaluation.LOADERS.values():
        with suppress(FileNotFoundError):
            problems = problems or {p.id: p for p in loader(Path(where), about["split"])}
    for record in records:
        p = problems[record["id"]]
        yield (
            p.id,
            Marked(record, p.mark(record["value"], None).right, p.question, p.reference, p.image),
        )


@click.group("runs", help=__doc__)
def main() -> None:
    pass


@main.command()
@click.argument("first", type=PATH)
@click.argument("second", type=PATH)
def compare(first: Path, second: Path) -> None:
    """Each problem that one run has right and the other has not, and McNemar's exact test."""
    one, other = marked(first), marked(second)
    shared = [name for name in one if name in other and one[name].question == other[name].question]
    if not shared:
        raise InputError("the runs have no problem in common")
    changed = [name for name in shared if one[name].right != other[name].right]
    for name in sorted(changed, key=lambda name: one[name].right):
        change = f"{one[name].given} → {other[name].given} (wanted {one[name].wanted})"
        print(f"{'lost' if one[name].right else 'gained':<7}{name}: {change}")
    lost = sum(one[name].right for name in changed)
    gained, both = len(changed) - lost, sum(one[n].right and other[n].right for n in shared)
    tail = sum(math.comb(len(changed), k) for k in range(min(lost, gained) + 1))
    print(
        f"Of {len(shared)} shared problems: both right {both}, gained {gained}, lost {lost}.",
        end=" ",
    )
    print(f"p = {min(2 * tail / 2 ** len(changed), 1):.3g}")


@main.command()
@click.argument("file", type=PATH)
@click.option("--out", type=PATH, required=True, help="The HTML file to write.")
def failures(file: Path, out: Path) -> None:
    """A page of the problems that are not right, with their pictures, by kind of failure."""
    if out.suffix != ".html":
        raise InputError("--out must name an .html file")
    every = marked(file)
    wrong = sorted(
        (pair for pair in every.items() if not pair[1].right), key=lambda p: p[1].record["status"]
    )
    title = f"{file.name}: {len(wrong)} of {len(every)} are not right"
    out.write_text(
        rendering.document(title, (_section(*pair) for pair in wrong)), "utf-8", "replace"
    )
    print(title)


def _section(name: str, mark: Marked) -> str:
    from diagram.picture import open_page

    record, picture = mark.record, None
    with suppress(InputError):
        picture = open_page(mark.image).png() if mark.image else None
    lines = [f"Wanted {mark.wanted}, got {mark.given}", record.get("message", "")]
    lines += [f"{key}: {'; '.join(record[key])}" for key in _LISTS if record.get(key)]
    body = "".join(f"<p>{escape(line)}</p>" for line in lines if line)
    return rendering.section(f"{name} ({record['status']})", picture, mark.question, body)


_LISTS = ("facts", "assumptions", "equations", "goals")

if __name__ == "__main__":
    run(main)
