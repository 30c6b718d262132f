"""The pieces from which the patterns of phrases are built."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property

from mwp_core.errors import InputError

P = r"[A-Z]\d?'*"  # a point
END = r"(?![A-Za-z\d'])"
ONE, TWO, THREE, FOUR = (rf"(?<![A-Za-z]){P * count}{END}" for count in (1, 2, 3, 4))
RING = rf"(?<![A-Za-z])(?:{P}){{3,}}{END}"
AND = r"(?:,? and |, )"
POINTS, LINES = (rf"{name}(?:{AND}{name})*" for name in (ONE, TWO))
NUMBER = r"[\d.√π()/]*[\dπ]\)*"

Said = str | Callable[[re.Match[str]], str]


class Phrases:
    """Patterns, each with what to say in its place, applied in order."""

    def __init__(self, pairs: Sequence[tuple[str, Said]], flags: int = 0) -> None:
        self._pairs, self._flags = pairs, flags

    @cached_property
    def _compiled(self) -> list[tuple[re.Pattern[str], Said]]:
        return [(re.compile(pattern, self._flags), said) for pattern, said in self._pairs]

    def __call__(self, text: str) -> str:
        text = " ".join(text.split())
        for pattern, said in self._compiled:
            text, changes = pattern.subn(said, text)
            text = " ".join(text.split()) if changes else text
        return text


def names(text: str) -> list[str]:
    return re.findall(rf"{P}(?![a-z])", text)


def respectively(*lists: Sequence[str]) -> list[tuple[str, ...]]:
    """A list of one goes with each of the others."""
    count = max(map(len, lists))
    if any(len(items) not in (1, count) for items in lists):
        raise InputError("two lists that go together differ in length")
    return list(zip(*([*items] * (count // len(items)) for items in lists), strict=True))
