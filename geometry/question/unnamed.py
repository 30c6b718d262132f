"""Gives names to the one figure of a question that has no picture and no lettered point."""

import re

from geometry.question.patterns import AND, Phrases

_SIZE = r"((?:[\d.√π]|\([^()]*\)|(?<=\d)/)*[\dπ)](?: ?(?:[cmk]?m|in|ft|yd|inches|feet|°|degrees)\b°?|°)?)"
_HAS = r"(?: has| with| whose|,)?(?: an?| the)?"
_OF = r"(?: lengths?)?(?: of| is| are| measure| =)?"
_CORNERS = {
    "triangle": 3, "square": 4, "rectangle": 4, "rhombus": 4, "pentagon": 5, "hexagon": 6,
    "octagon": 8, "decagon": 10, "dodecagon": 12,
}  # fmt: skip
_FIGURE = re.compile(rf"\b(?:[Aa]n?|[Tt]he) ((?:[a-z]+ ){{0,2}}?)({'|'.join(_CORNERS)})\b")

_SIZES = Phrases([
    (r"\b[Tt]he (legs|sides|diagonals) of ((?:\w+ ){1,3}ABCD?) (?:are|measure)", r"\2 has \1"),
    (rf"(?<=triangle ABC){_HAS} sides{_OF} {_SIZE}{AND}{_SIZE}{AND}{_SIZE}", r", AB = \1, BC = \2, CA = \3"),
    (rf"right triangle ABC{_HAS} legs{_OF} {_SIZE} and {_SIZE}", r"triangle ABC, AC ⊥ BC, AC = \1, BC = \2"),
    (rf"right triangle ABC{_HAS} hypotenuse{_OF} {_SIZE} and (?:an? |one )?leg{_OF} {_SIZE}",
     r"triangle ABC, AC ⊥ BC, AB = \1, AC = \2"),
    (r"\bother leg\b", "BC"),
    (rf"(?<=rectangle ABCD){_HAS} (?:length|sides){_OF} {_SIZE} and (?:an? )?(?:width|breadth)?{_OF} ?{_SIZE}",
     r", AB = \1, BC = \2"),
    (rf"(?<=rhombus ABCD){_HAS} diagonals{_OF} {_SIZE} and {_SIZE}", r", AC = \1, BD = \2"),
    (rf"((?:(?:equilateral|regular) \w+|square|rhombus) AB[A-Z]+){_HAS}(?: of)? sides?{_OF} {_SIZE}", r"\1, AB = \2"),
    (r"^([^.]*\b(?:[Ff]ind|[Ww]hat is)\b[^.,]*? [A-Z]{3,}), ([^.?]*)[.?]?", r"\2. \1."),
])  # fmt: skip


def named(text: str) -> str:
    """
    >>> named("A triangle has sides 3, 4 and 5. Find its area.")
    'triangle ABC, AB = 3, BC = 4, CA = 5. Find its area.'
    """
    found = list(_FIGURE.finditer(text))
    lettered = re.search(r"[A-Z]{2}|\b[B-Z]\b|[a-z] A\b", text)
    several = len({each[2] for each in found}) != 1 or any(f[0][0] in "Aa" for f in found[1:])
    if lettered or several:
        return text
    ring = "ABCDEFGHIJKL"[: _CORNERS[found[0][2]]]
    return _SIZES(_FIGURE.sub(rf"\1\2 {ring}", text))
