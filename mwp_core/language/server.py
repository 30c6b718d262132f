"""Chat completions from an OpenAI-compatible server, through OpenAI's own library."""

import base64
import os
import threading
from collections.abc import Sequence
from concurrent.futures import Future
from functools import cache
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from mwp_core import deadline
from mwp_core.language.messages import PASSING, Manner, Message, ModelError, Reply
from mwp_core.parsing import excerpt

if TYPE_CHECKING:
    from mwp_core.language.client import LanguageModel

OPENAI = "api.openai.com"
_LIMITING = "is limiting the rate of requests"
_PLAIN_HEADERS = (
    "host",
    "accept",
    "accept-encoding",
    "content-type",
    "content-length",
    "user-agent",
)


_STATUSES: dict[str, int] = {}  # the last from each server


def _key(url: str) -> str:
    """OpenAI's own key goes to nobody else."""
    own = os.environ.get("OPENAI_API_KEY", "") if url.startswith(f"https://{OPENAI}/") else ""
    return (os.environ.get("MACHINE_MATH_API_KEY") or own).strip()


@cache
def _client(url: str, key: str) -> Any:
    import openai

    def plain(request: Any) -> None:
        """The library adds headers from the environment that are meant for OpenAI."""
        for name in [name for name in request.headers if name not in _PLAIN_HEADERS]:
            del request.headers[name]
        request.headers.update({"Authorization": f"Bearer {key}"} if key else {})

    hooks = {
        "request": [plain] * (urlsplit(url).hostname != OPENAI),
        "response": [lambda response: _STATUSES.update({url: response.status_code})],
    }
    http = openai.DefaultHttpxClient(follow_redirects=False, event_hooks=hooks)
    return openai.OpenAI(base_url=url, api_key=key or "none", http_client=http)


class Server:
    def __init__(self, model: "LanguageModel") -> None:
        self._model, self._url = model, model.server or ""
        self._key = _key(self._url)
        if not (self._key.isascii() and self._key.isprintable()):
            raise ModelError("the API key holds a character that no key can have")
        self._client = _client(self._url, self._key)

    def reply(self, messages: Sequence[Message], manner: Manner) -> list[Reply]:
        """A request for each sample, since many servers lack `n`.

        Each has a thread, because the library's limit is on each read and not on the whole reply.
        """
        replies: list[Future[Reply]] = [Future() for _ in range(manner.samples)]

        def fetch(number: int, seconds: float) -> None:
            try:
                replies[number].set_result(self._complete(messages, manner, number, seconds))
            except Exception as error:  # noqa: BLE001 - raised again in the caller's thread
                replies[number].set_exception(self._explained(error))

        _STATUSES.pop(self._url, None)
        for number in range(manner.samples):
            threading.Thread(target=fetch, args=(number, deadline.left()), daemon=True).start()
        try:
            return [reply.result(deadline.left()) for reply in replies]
        except TimeoutError:
            if _STATUSES.get(self._url) != 429:
                raise
            raise ModelError(f"the server at {self._url} {_LIMITING}{PASSING}") from None

    def _complete(
        self, messages: Sequence[Message], manner: Manner, number: int, seconds: float
    ) -> Reply:
        how: dict[str, Any] = {"max_tokens": manner.tokens, "temperature": manner.temperature}
        if urlsplit(self._url).hostname == OPENAI:  # its reasoning models refuse both
            how = {"max_completion_tokens": manner.tokens}
        client = self._client.with_options(timeout=seconds + 1, max_retries=self._model.retries)
        [choice, *_] = client.chat.completions.create(
            model=self._model.name,
            messages=[{"role": m.role, "content": _content(m)} for m in messages],
            seed=manner.seed * 1000 + number,
            **how,
        ).choices
        if not isinstance(text := choice.message.content or "", str):
            raise TypeError
        return Reply(self._hidden(text), choice.finish_reason != "length")

    def _hidden(self, text: str) -> str:
        """A server may say the key back. A very short one is a stand-in, and would garble text."""
        return text.replace(self._key, "[key]") if len(self._key) > 5 else text

    def _explained(self, error: Exception) -> ModelError:
        import openai

        cause = "sent something that is not a chat completion"
        if isinstance(error, openai.APIConnectionError):
            cause = "cannot be reached"
        elif isinstance(error, openai.APIStatusError):
            said, status = excerpt(self._hidden(error.response.text)), error.status_code
            cause = {
                401: "refused the key in MACHINE_MATH_API_KEY, or wants one",
                404: f"has no such model or path (most URLs end in /v1): {said}",
                429: _LIMITING,
            }.get(status, "sends requests elsewhere" if status < 400 else f"said {said}")
            cause += f" (HTTP {status})"
        return ModelError(f"the server at {self._url} {cause}{PASSING}")


def _content(message: Message) -> str | list[dict[str, Any]]:
    urls = (f"data:image/png;base64,{base64.b64encode(png).decode()}" for png in message.images)
    parts: list[dict[str, Any]] = [{"type": "image_url", "image_url": {"url": u}} for u in urls]
    return [*parts, {"type": "text", "text": message.text}] if parts else message.text
