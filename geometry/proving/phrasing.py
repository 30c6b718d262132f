"""Splits a proof problem into givens and claims, in the words of the question grammar."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from mwp_core.errors import InputError
from mwp_core.typography import plain

ASKS_FOR_PROOF = re.compile(r"\b(?:prove|show that)\b(?: that)?:?", re.IGNORECASE)
_P = r"[A-Z]\d?'*"  # a point
_THREE, _FOUR = (rf"(?:{_P}){{{count}}}\b" for count in (3, 4))
_LIST = rf"\b{_P}(?:(?:,? and |, ){_P})*\b"
_LINE = r"(?:the )?(?:line |side |segment |ray |chord |diagonal )?"
_SEGMENT = rf"{_LINE}({_P}{_P})\b"
_CIRCLE = rf"(?:the )?circle(?: {_P}\b)?"
_ON = rf"{_LINE}({_P}{_P}\b|{_CIRCLE})"
_MEETS = r"(?:meets?|intersects?|cuts?|crosses)"
_IS = rf"({_P}) (?:is|be) the"
_TOUCHING = rf"(?:to {_CIRCLE} )?"
_ACUTE = r"[Aa]cute(?:[- ]angled)?,? "


def _names(text: str) -> list[str]:
    return re.findall(_P, text)


def _respectively(*lists: list[str]) -> list[tuple[str, ...]]:
    """A list of one goes with each of the others."""
    count = max(map(len, lists))
    if any(len(items) not in (1, count) for items in lists):
        raise InputError("the feet, their points and their lines differ in number")
    return list(zip(*(items * (count // len(items)) for items in lists), strict=True))


def _feet(found: re.Match[str]) -> str:
    feet, tops = _names(found[1]), _names(found[2])
    if not found[3]:
        return ". ".join(f"{top}{foot} is an altitude" for foot, top in _respectively(feet, tops))
    triples = _respectively(feet, tops, re.findall(_P * 2, found[3]))
    return ". ".join(f"{t}{f} ⊥ {side}. {t}{f} meets {side} at {f}" for f, t, side in triples)


def _reflection(found: re.Match[str]) -> str:
    image, point, mirror = found.groups()
    equal = (f"{end}{point} = {end}{image}" for end in _names(mirror))
    return ". ".join([f"{point}{image} ⊥ {mirror}", *equal])


def _bisector(found: re.Match[str]) -> str:
    corner, other, end = _names(found[1]), found[2], found[3]
    line = corner[len(corner) // 2] + end
    return f"{line} bisects ∠{found[1]}. {line} meets {other} at {end}"


def _diagonals(found: re.Match[str]) -> str:
    a, b, c, d = _names(found[2])
    return f"in {found[1]}{found[2]}, {a}{c} and {b}{d} "


_PHRASES: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    (r"\b(?:again|for the second time|scalene|convex|non-?degenerate)\b,?", ""),
    (r",? respectively\b", ""),
    (r"\b(?:lie|are) on (?:a|one|the same|a common) circle\b(?! [A-Z])", "are concyclic"),
    (r"\b(?:lie|are) on (?:a|one|the same|a common) (?:straight )?line\b", "are collinear"),
    (r"\b(?:is|be) (?:an? |any )(?:arbitrary )?point (?=on\b)|\bare points (?=on\b)", "is "),
    (rf"({_LIST}) (?:is|are|be) the f(?:oo|ee)t of the (?:perpendicular|altitude)s? from ({_LIST})"
     rf"(?: (?:on ?)?to (?:the )?(?:lines? |sides? )?({_P}{_P}(?:(?:,? and |, ){_P}{_P})*)\b"
     r"(?=[.,]|$| and))?", _feet),
    (rf"{_IS} reflection of ({_P}) (?:in|over|across|about) {_SEGMENT}", _reflection),
    (rf"{_IS} reflection of ({_P}) (?:in|over|across|about|through) (?:the )?(?:point )?({_P})\b",
     r"\3 is the midpoint of \2\1"),
    (rf"{_IS} (?:point of |second )?intersection(?: point)? of (?:lines )?{_SEGMENT} "
     rf"(?:and|with) {_ON}", r"\2 meets \3 at \1"),
    (rf"[Tt]he (?:internal |angle )*bisector of (?:angle |∠ ?)({_THREE}|{_P}\b) {_MEETS} {_ON} "
     rf"at ({_P})", _bisector),
    (rf"(?:[Tt]he|A) line through ({_P}),? (?:and )?(parallel|perpendicular) to {_SEGMENT},? "
     rf"{_MEETS} {_ON} at ({_P})", r"\1\5 is \2 to \3. \1\5 meets \4 at \5"),
    (rf"[Tt]he tangents {_TOUCHING}at ({_P}) and ({_P}) {_TOUCHING}{_MEETS} at ({_P})",
     r"\3\1 is tangent to the circle at \1. \3\2 is tangent to the circle at \2"),
    (rf"[Tt]he tangent {_TOUCHING}at ({_P}) {_TOUCHING}{_MEETS} {_SEGMENT} at ({_P})",
     r"\3\1 is tangent to the circle at \1. \3\1 meets \2 at \3"),
    (rf"[Tt]he diagonals of (?:the |a )?((?:\w+ ){{0,2}})({_FOUR}) (?=are|bisect)", _diagonals),
    (r"\bcuts\b", "meets"),
]  # fmt: skip


@dataclass(frozen=True)
class Phrased:
    """`acute` and `shorter` only say which figures are meant: no step may use them.

    An empty name in `acute` stands for the first triangle.
    """

    given: str
    claimed: str
    acute: tuple[str, ...]
    shorter: tuple[tuple[str, str], ...]


def rephrase(text: str) -> Phrased:
    text = " ".join(plain(text).replace("$", "").split())
    text = re.sub(r"(?i)^(?:problem|theorem|exercise)(?: \d+)?[.:]|\bgiven:", "", text)
    pattern = rf"(?:({_THREE}) (?:is|be) an )?{_ACUTE}(?:\w+ )??(?:triangle|△) ?({_THREE})?"
    acute = tuple(before or after for before, after in re.findall(pattern, text))
    text = re.sub(rf"\b(?:(a)n |(A)n )?{_ACUTE}(?=(?:\w+ )?(?:triangle|△))", r"\1\2 ", text)
    pattern = rf",? (?:with|and|where|such that|in which) ({_P}{_P}) ?([<>]) ?({_P}{_P})\b"
    shorter = tuple((a, b) if sign == "<" else (b, a) for a, sign, b in re.findall(pattern, text))
    text = _named_circles(" ".join(re.sub(pattern, "", text).split()))
    for pattern, said in _PHRASES:
        text = " ".join(re.sub(pattern, said, text).split())
    given, *asked = ASKS_FOR_PROOF.split(text)
    if not any(claim.strip(" .") for claim in asked):
        raise InputError("nothing is claimed: say what to prove, as in “Prove that AB = AC.”")
    premises, claims = zip(*(_conditional(claim.strip(), text) for claim in asked), strict=True)
    if asked[1:] and any(re.search(_P, premise) for premise in premises):
        raise InputError("state each claim that has conditions of its own as a problem by itself")
    return Phrased(". ".join([given, *premises]), ". ".join(claims), acute, shorter)


def _conditional(claim: str, text: str) -> tuple[str, str]:
    """What a claim takes as given, and what it then says."""
    if re.search(r"\bonly if\b|\biff\b|\bnot\b", claim):
        raise InputError("a claim cannot hold “not” or “only if”; state each direction by itself")
    premise = ""
    if found := re.fullmatch(r"(?:if|when) (.+?),? then (.+)", claim):
        premise, claim = found.groups()
    elif found := re.fullmatch(r"(.+?),? (?:if|when|where|given that) (.+)", claim):
        claim, premise = found.groups()
    if found := re.search(rf"{_SEGMENT} and {_SEGMENT} bisect each other", claim):
        middle = _spare("M", text)
        premise += f". {found[1]} and {found[2]} meet at {middle}"
        halves = (f"{middle} is the midpoint of {segment}" for segment in found.groups())
        claim = claim.replace(found[0], ". ".join(halves))
    return premise, claim


def _spare(letter: str, text: str) -> str:
    names = (letter + digit for digit in ("", *"123456789"))
    return next((name for name in names if not re.search(rf"{name}(?![\da-z])", text)), letter)


def _named_circles(text: str) -> str:
    """A circumcircle or an incircle becomes a circle with a centre, stated before the claim."""
    first = re.search(rf"(?:[Tt]riangle |△ ?)({_THREE})|({_THREE}) (?:is|be) a \w* ?triangle", text)
    centres: dict[tuple[str, str], str] = {}

    def named(found: re.Match[str]) -> str:
        kind, triangle = found[1], found[2] or (first and (first[1] or first[2]))
        if not triangle:
            raise InputError(f"say of which triangle it is the {kind}circle")
        known = re.search(rf"({_P}) (?:is|be) the {kind}cent|{kind}cent(?:er|re) ({_P})\b", text)
        own = known and not found[2] and (known[1] or known[2])
        spare = _spare("O" if kind == "circum" else "I", " ".join([text, *centres.values()]))
        return "circle " + centres.setdefault((kind, triangle), own or spare)

    pattern = rf"(?:[Tt]he |its )?\b(circum|in)circle(?: of (?:the )?(?:triangle |△ ?)?({_THREE}))?"
    text = re.sub(pattern, named, text)
    stated = "".join(
        f". {centre} is the circumcenter of △{ring}. {', '.join(_names(ring))} are on ⊙{centre}. "
        if kind == "circum"
        else f". {centre} is the incenter of △{ring}. ⊙{centre} is inscribed in △{ring}. "
        for (kind, ring), centre in centres.items()
    )
    return ASKS_FOR_PROOF.sub(lambda found: stated + found[0], text, count=1)
