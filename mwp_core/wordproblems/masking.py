"""A story as the networks read it: its numbers masked, and its implied facts after it."""

import re
from collections.abc import Iterator

from mwp_core.wordproblems.numerals import HAN
from mwp_core.wordproblems.story import Story

KINDS = ("number", "fraction", "percent", "word", "fact")
MASK = "\ue000"  # a private character: tidy text has none


def masked(story: Story, mask: str = MASK) -> tuple[str, list[int]]:
    """The text, and where each quantity and fact starts in it.

    >>> from mwp_core.wordproblems.story import read
    >>> masked(read("Twice 3 hours is how many minutes?"), "N")
    ('Twice N hours is how many minutes? (N minute per hour)', [0, 6, 36])
    """
    text, starts, position = "", [], 0
    for numeral in (quantity.numeral for quantity in story.quantities):
        text += story.text[position : numeral.start]
        starts.append(len(text))
        text += story.text[numeral.start : numeral.end] if numeral.kind == "word" else mask
        text += "%" * (numeral.kind == "percent")
        position = numeral.end
    text += story.text[position:]
    for fact in story.facts:
        starts.append(len(text) + 2)
        text += f" ({mask} {fact.part} per {fact.whole})"
    return text, starts


def kinds(story: Story) -> list[int]:
    names = [quantity.numeral.kind for quantity in story.quantities]
    return [KINDS.index(name) for name in (*names, *["fact"] * len(story.facts))]


def words(text: str) -> Iterator[tuple[str, int]]:
    """Each word in lower case, with where it ends."""
    for found in re.finditer(rf"([{HAN}]+)|[A-Za-z]+|\S", text):
        if found[1]:
            import rjieba

            yield from ((word, found.start() + end) for word, _, end in rjieba.tokenize(found[1]))
        else:
            yield found[0].lower(), found.end()
