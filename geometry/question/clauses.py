"""Cuts a long sentence into clauses that can be read one by one."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import pairwise

from geometry.question.tokens import Word

MAX_JOINED = 6  # stretches between commas that one clause may span
_VERBS = ("is", "intersect", "find")


def _says_something(words: Sequence[Word]) -> bool:
    return any(kind in ("SIGN", "RELATION") or text in _VERBS for kind, text in words)


def clauses(
    words: Sequence[Word], parses: Callable[[Sequence[Word]], bool]
) -> Iterator[tuple[Sequence[Word], bool]]:
    """Each clause, and whether it parses. As few words as can be are left unread.

    A comma between two stretches that both say something always ends a clause.
    """
    cuts = [
        0,
        *(i for i, word in enumerate(words) if i and word in (("", ","), ("", "if"))),
        len(words),
    ]
    speaks = [_says_something(words[a:b]) for a, b in pairwise(cuts)]

    @cache
    def best(start: int) -> tuple[int, tuple[tuple[int, int, bool], ...]]:
        if start == len(speaks):
            return 0, ()
        options = []
        for end in range(start + 1, min(start + MAX_JOINED, len(speaks)) + 1):
            if end > start + 1 and speaks[end - 2] and speaks[end - 1]:
                break
            whole = (
                any(speaks[start:end])
                or end == len(speaks)
                or words[cuts[start] : cuts[end]][-1][0] == "NAME"
            )
            if whole and parses(words[cuts[start] : cuts[end]]):
                cost, rest = best(end)
                options.append((cost + (not any(speaks[start:end])), ((start, end, True), *rest)))
                if not options[-1][0]:
                    return options[-1]
        cost, rest = best(start + 1)
        unread = 10 * (cuts[start + 1] - cuts[start])
        return min([*options, (cost + unread, ((start, start + 1, False), *rest))])

    for start, end, read in best(0)[1]:
        yield words[cuts[start] : cuts[end]], read
