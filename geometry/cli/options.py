"""What the commands of `geo` share: some options, and how a result is printed."""

import json
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from geometry.methods import METHODS, Method
from mwp_core.commands import PATH, SECONDS
from mwp_core.language.options import with_language_model

MARKDOWN = click.option("--markdown", is_flag=True, help="Print Markdown with LaTeX.")
PARSER = click.option(
    "--parser", default="pgdp", show_default=True, help="pgdp, hough or module:object."
)
TIMEOUT = click.option(
    "--timeout", type=SECONDS, help="Seconds for each problem of a batch: 30, or 600 with --model."
)


def with_method(command: Callable[..., Any]) -> Callable[..., Any]:
    @click.option("--method", default="fit", help=f"{', '.join(METHODS)} or module:object.")
    @click.option("--weights", type=PATH, help="For program: a folder from `geo train program`.")
    @click.option("--model", help="A language model: for vlm, or to read what fit cannot.")
    @click.option("--device", help="For a local --model: cpu, cuda, cuda:1 and so on.")
    @with_language_model
    @wraps(command)
    def gathered(method: str, model: Any, weights: Path | None, device: str, **rest: Any) -> Any:
        (chosen := Method(method, model, weights)).check()
        return command(method=chosen, **rest)

    return gathered


def show(outcome: Any, as_json: bool, markdown: bool = False, end: str = "\n") -> None:
    text = (
        json.dumps(outcome.as_json()) if as_json else outcome.as_markdown() if markdown else outcome
    )
    print(text, end=end, flush=True)
