"""The commands that take problems: solve, prove, parse and serve."""

import json
import os
import re
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from geometry.batches import solve_batch, solve_entry
from geometry.cli.options import MARKDOWN, PARSER, TIMEOUT, show, with_method
from geometry.methods import Method
from geometry.proving import files
from mwp_core.batch import Jobs
from mwp_core.commands import JSON, OUT, PATH, SECONDS, with_jobs
from mwp_core.derivation import escaped
from mwp_core.entries import Entry, read_entry
from mwp_core.errors import InputError

if TYPE_CHECKING:
    from geometry.exercises import Exercise


class _Solve(click.Command):
    """Lets `--choices` take every value up to the next option."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        spread, gathering = [], False
        for arg in args:
            gathering = arg == "--choices" or (gathering and not arg.startswith("--"))
            spread += [] if arg == "--choices" else [f"--choices={arg}" if gathering else arg]
        return super().parse_args(ctx, spread)


@click.command(cls=_Solve)
@click.argument("image", required=False)
@click.argument("question", required=False)
@click.option("--choices", multiple=True, metavar="A B C D", help="The answers to choose from.")
@click.option(
    "--fact", "facts", multiple=True, help="Add a fact to what is read, or put one right."
)
@click.option("--drop", multiple=True, help="Take a fact out of what is read.")
@PARSER
@click.option("--forms", type=PATH, help="A JSON file with one problem as logic forms.")
@click.option("--batch", type=PATH, help="A JSON Lines file of problems.")
@click.option("--plot", type=PATH, help="Draw the figure to scale and what was read, in this file.")
@click.option("--key", type=PATH, help="For a worksheet: write the answer key in this HTML file.")
@with_method
@JSON
@MARKDOWN
@with_jobs
@TIMEOUT
@OUT
def solve(
    image: str | None,
    question: str | None,
    choices: tuple[str, ...],
    facts: tuple[str, ...],
    drop: tuple[str, ...],
    parser: str,
    forms: Path | None,
    batch: Path | None,
    plot: Path | None,
    key: Path | None,
    as_json: bool,
    markdown: bool,
    jobs: Jobs,
    timeout: float | None,
    out: Path | None,
    method: Method,
) -> int:
    """Answer QUESTION about the figure in IMAGE. Either may be left out if the other has it all.

    IMAGE may also be a worksheet, as a PDF or a picture of a page, with no QUESTION.
    """
    if sum(source is not None for source in (image, forms, batch)) != 1:
        raise InputError('give IMAGE "question" (before any --choices), or --forms, or --batch')
    if (out and not batch) or (batch and (choices or plot or markdown or facts or drop)):
        raise InputError("--out needs --batch, whose lines hold their own choices and corrections")
    if key and key.suffix.lower() not in (".html", ".htm"):
        raise InputError("--key must name an .html file; print that from a browser to get a PDF")
    if batch:
        for record in solve_batch(batch, jobs, timeout, out, parser, method):
            print(json.dumps(record), flush=True)
        return 0
    if image and not _is_question(image) and (sheet := _worksheet(Path(image), question, key)):
        if choices or facts or drop or plot:
            raise InputError(
                "--choices, --fact, --drop and --plot are for one problem, not a sheet"
            )
        return _answer_sheet(sheet, parser, method, _not_over(Path(image), key), as_json, markdown)
    if key:
        raise InputError("--key needs a worksheet, with no question after it")
    fields: dict[str, Any] = {"image": image, "question": question}
    if forms:
        fields = read_entry(forms).fields()
    elif image and question is None and _is_question(image):
        fields = {"question": image}
    if (facts or drop) and not fields.get("image"):
        raise InputError("--fact and --drop correct what is read from a picture")
    given = {"choices": choices, "add": facts, "drop": drop}
    fields |= {name: items for name, items in given.items() if items}
    folder = forms.parent if forms else Path()
    if isinstance(picture := fields.get("image"), str):
        _not_over(folder / picture, plot)
    entry = Entry(json.dumps(fields).encode(), folder=folder)
    result = solve_entry(entry, _not_over(forms, plot) if forms else plot, parser, method)
    if result.status == "error" and not (as_json or result.rationale):
        raise InputError(result.message)
    show(result, as_json, markdown)
    return 2 if result.status == "error" else 0 if result.answers else 1


def _worksheet(path: Path, question: str | None, key: Path | None) -> "list[Exercise]":
    """Its exercises. None, if it is a picture of one problem."""
    from diagram.documents import is_pdf, leaves

    if question is not None:
        if is_pdf(path):
            raise InputError("a PDF is solved as a worksheet, with no question after it")
        return []
    from geometry.exercises import exercises
    from geometry.worksheets import NONE_FOUND

    if key or is_pdf(path):
        if not (found := exercises(leaves(path))):
            raise InputError(NONE_FOUND)
        return found
    with suppress(InputError):  # said again, as a result, when it is solved as one problem
        if len(found := exercises(leaves(path), numbered=True)) > 1:
            return found
    return []


def _answer_sheet(
    sheet: "list[Exercise]", parser: str, method: Method, path: Path | None, *forms: bool
) -> int:
    from geometry.worksheets import answer

    key, (as_json, markdown) = answer(sheet, parser, method), forms
    for exercise, result in key.entries:
        if not as_json:
            title = f"{exercise.id}. {exercise.question}"
            print(f"## {escaped(title)}\n" if markdown else f"== {title}")
        show(result, as_json, markdown, end="\n" if as_json else "\n\n")
    if path:
        path.write_text(key.as_html(), encoding="utf-8", errors="replace")
    return 0 if any(result.answers for result in key.results) else 1


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@click.option("--timeout", type=SECONDS, default=30, show_default=True, help="Seconds a problem.")
def serve(host: str, port: int, timeout: float) -> None:
    """Serve the page, on which a diagram or a worksheet is solved."""
    if not (find_spec("starlette") and find_spec("uvicorn")):
        raise InputError('the page needs its extra: pip install ".[page]" in the clone')
    from geometry.page import server

    server.serve(host, port, timeout, lambda url: print(f"The page is at {url}", flush=True))


@click.command()
@click.argument("file", type=PATH)
@click.argument("statement", required=False)
@click.option("--problem", "name", help="Prove only the problem with this name or line number.")
@click.option("--plot", type=PATH, help="Draw the figure in this file.")
@click.option(
    "--timeout",
    type=SECONDS,
    default=files.TIME_LIMIT,
    show_default=True,
    help="Seconds for each problem.",
)
@JSON
@MARKDOWN
@with_jobs
def prove(
    file: Path,
    statement: str | None,
    name: str | None,
    plot: Path | None,
    timeout: float,
    as_json: bool,
    markdown: bool,
    jobs: Jobs,
) -> int:
    """Prove the problems in FILE, or the STATEMENT about the picture in FILE."""
    plot = _not_over(file, plot)
    if statement is not None:
        from geometry.proving import prover

        proof = prover.prove(statement, file, timeout, plot)
    else:
        entries = [e for e in files.read_problems(file) if name in (None, e.name, str(e.line))]
        if not entries or (plot and entries[1:]):
            cause = "--plot draws one problem; choose it with --problem"
            raise InputError(cause if entries else f"{file} has no problem named {name}")
        if entries[1:]:
            for proof in files.prove_entries(entries, timeout, jobs):
                show(proof, as_json, markdown, end="\n" if as_json else "\n\n")
            return 0
        proof = files.prove_entry(entries[0], timeout, plot)
    if proof.status == "error" and not as_json:
        raise InputError(proof.message)
    show(proof, as_json, markdown)
    return {"proved": 0, "error": 2}.get(proof.status, 1)


@click.command()
@click.argument("image", type=PATH)
@click.option("--plot", type=PATH, help="Draw what was found over the picture, in this file.")
@PARSER
@JSON
def parse(image: Path, plot: Path | None, parser: str, as_json: bool) -> None:
    """Show what is read from IMAGE."""
    from geometry import solver

    parsed = solver.parse(image, parser)
    if plot := _not_over(image, plot):
        parsed.plot(plot)
    show(parsed, as_json)


def _is_question(text: str) -> bool:
    """Whether the one argument is words, and not the name of a picture."""
    picture = re.search(r"\.(?:png|jpe?g|webp|hei[cf]|gif|bmp|tiff?)$", text, re.IGNORECASE)
    return (
        bool(re.search(r"[ \u4e00-\u9fff]", text)) and not picture and not os.access(text, os.F_OK)
    )


def _not_over(image: Path, plot: Path | None) -> Path | None:
    if plot and plot.exists() and image.exists() and plot.samefile(image):
        raise InputError(f"{plot} is the input itself, and would be overwritten; name another file")
    return plot
