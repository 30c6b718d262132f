"""The options by which every command names a language model."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from mwp_core.commands import SECONDS
from mwp_core.errors import InputError
from mwp_core.language.client import LanguageModel

_OPTIONS = (
    click.option("--server", help="The URL of an OpenAI-compatible server that has --model."),
    click.option("--max-tokens", type=click.IntRange(1, 10**6), default=LanguageModel.tokens,
                 show_default=True, help="The longest reply of a language model."),
    click.option("--model-timeout", type=SECONDS, default=LanguageModel.seconds,
                 show_default=True, help="Seconds for one reply."),
    click.option("--no-cache", is_flag=True, help="Neither keep nor reuse a model's replies."),
)  # fmt: skip


def with_language_model(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds options, and turns the command's own `--model NAME` into a `LanguageModel`."""

    @wraps(command)
    def gathered(
        server: str | None, max_tokens: int, model_timeout: float, no_cache: bool, **rest: Any
    ) -> Any:
        if server and not rest["model"]:
            raise InputError("--server needs --model, the name of a model that it serves")
        rest["model"] = rest["model"] and LanguageModel(
            rest["model"], server, rest["device"] or "auto", model_timeout, max_tokens,
            cache=not no_cache, seed=rest.get("seed", 0),
        )  # fmt: skip
        return command(**rest)

    for option in reversed(_OPTIONS):
        gathered = option(gathered)
    return gathered
