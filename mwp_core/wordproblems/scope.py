"""Kinds of exam problem that the shipped networks cannot do, and would answer all the same."""

import re

_KINDS = {
    "probability": r"\bprobabilit|\bodds (?:of|against|in favou?r)\b",
    "counting arrangements": r"how many (?:\w+ )?(?:ways|arrangements|combinations|permutations)",
    "choices that are not given": r"\b(?:which|what) of the following\b",
    "formulas in letters": r"\bin terms of\b|\b[a-z] ?[=^]|\^|√",
    "clock times": r"\d ?[ap] ?\. ?m\b|\d ?[ap]m\b|o'clock",
    "compound interest": r"\bcompound(?:ed)?\b.*(?:interest|annual|year)|interest\b.*\bcompound",
    "divisibility": r"\bdivisible\b|\bprime (?:number|factor)|\bremainder (?:when|of)\b",
    "rates of profit and loss": r"\b(?:profit|gain|loss) (?:percent|%)|\b(?:cost|marked) price\b",
    "a ratio as the answer": r"\b(?:in what|(?:what|find|calculate)(?: \w+){0,2} the) ratio\b"
    r"(?![^.?]*(?:simplest|fraction|decimal))",
}


def beyond(text: str) -> str | None:
    """
    >>> beyond("A die is thrown 3 times. What is the probability of a 6?")
    'probability'
    """
    found = (kind for kind, words in _KINDS.items() if re.search(words, text, re.IGNORECASE))
    return next(found, None)
