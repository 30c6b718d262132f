"""Names a language model and asks it, through a cache of its replies."""

import hashlib
import json
import math
import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from mwp_core import deadline, models
from mwp_core.drafts import draft_of
from mwp_core.errors import InputError
from mwp_core.language.messages import PASSING, Manner, Message, ModelError, Reply, printable

CACHE_VERSION = 1
MAX_CHARACTERS = 100_000  # of a reply


@dataclass(frozen=True)
class LanguageModel:
    """A transformers model by name or folder, or with `server`, one that it serves.

    `seconds` is the limit for one reply, retries included, and `tokens` for its length.
    """

    name: str
    server: str | None = None
    device: str = "auto"
    seconds: float = 120
    tokens: int = 512
    retries: int = 2
    cache: bool = True
    seed: int = 0

    def check(self) -> None:
        """Raise InputError now for what would fail on every problem."""
        if not self.server:
            models.require_extra()
            return
        try:
            url = urlsplit(self.server)
            sound = url.scheme in ("http", "https") and url.hostname and url.port != 0
        except ValueError:
            sound = False
        if not sound or url.username is not None or url.query or url.fragment:
            raise InputError(
                "--server must be a URL such as http://127.0.0.1:8000/v1, with no key in it;"
                " a key goes in MACHINE_MATH_API_KEY"
            )
        if not find_spec("openai"):
            raise InputError('a server needs its client: pip install ".[client]" in the clone')

    @property
    def settings(self) -> dict[str, Any]:
        """What its replies depend on. A folder counts as another model once it has changed."""
        files = Path(self.name).glob("*.safetensors") if not self.server else ()
        changed = max((file.stat().st_mtime_ns for file in files), default=None)
        named = {"name": self.name, "server": self.server, "changed": changed}
        return named | {"tokens": self.tokens, "seed": self.seed}

    def ask(self, prompt: str | Sequence[Message], **how: Any) -> list[Reply]:
        """One reply, or as many as `samples`. `how` holds the fields of a `Manner`.

        Raises ModelError, or TimeoutError where a `deadline` of the caller's has passed.
        """
        self.check()
        messages = (Message(prompt),) if isinstance(prompt, str) else tuple(prompt)
        manner = replace(Manner(tokens=self.tokens), **how)
        manner = replace(manner, seed=manner.seed + self.seed)
        key = repr((CACHE_VERSION, self.settings, messages, manner)).encode()
        kept = cache_folder() / f"{hashlib.sha256(key).hexdigest()}.json"
        with suppress(OSError, ValueError, TypeError):
            if self.cache:
                return [Reply(**fields) for fields in json.loads(kept.read_bytes())]
        replies = [replace(r, text=printable(r.text)) for r in self._fresh(messages, manner)]
        if any(len(reply.text) > MAX_CHARACTERS for reply in replies):
            raise ModelError(f"the model's reply has over {MAX_CHARACTERS:,} characters, the limit")
        with suppress(OSError):  # a cache that cannot be written only costs time
            if self.cache and any(reply.text.strip() for reply in replies):
                kept.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                with draft_of(kept) as draft:
                    draft.write_text(json.dumps([*map(asdict, replies)]), encoding="utf-8")
        return replies

    def _fresh(self, messages: Sequence[Message], manner: Manner) -> list[Reply]:
        from mwp_core.language import local, server

        engine = server.Server(self) if self.server else local.loaded(self.name, self.device)
        seconds = self.seconds * math.ceil(manner.samples / 2)  # samples share some of the work
        try:
            with deadline.within(min(seconds, threading.TIMEOUT_MAX)):
                return engine.reply(messages, manner)
        except TimeoutError:
            deadline.check()
            raise ModelError(f"the model gave no reply within {seconds:g} s{PASSING}") from None


def cache_folder() -> Path:
    import platformdirs

    return platformdirs.user_cache_path("machine-math") / "replies"
