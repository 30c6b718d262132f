"""Splits a proof problem into givens and claims, in the words of the question grammar."""

import re
from dataclasses import dataclass

from geometry.proving.files import ASKS_FOR_PROOF
from geometry.question import in_plain_words
from geometry.question.patterns import FOUR, THREE, TWO, P, names
from mwp_core.errors import InputError
from mwp_core.typography import plain

_SEGMENT = rf"({TWO})"
_ACUTE = r"[Aa]cute(?:[- ]angled)?,? "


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
    pattern = rf"(?:({THREE}) (?:is|be) an )?{_ACUTE}(?:\w+ )??(?:triangle|△) ?({THREE})?"
    acute = tuple(before or after for before, after in re.findall(pattern, text))
    text = re.sub(rf"\b(?:(a)n |(A)n )?{_ACUTE}(?=(?:\w+ )?(?:triangle|△))", r"\1\2 ", text)
    pattern = rf",? (?:with|and|where|such that|in which) ({P}{P}) ?([<>]) ?({P}{P})\b"
    shorter = tuple((a, b) if sign == "<" else (b, a) for a, sign, b in re.findall(pattern, text))
    text = _named_circles(" ".join(re.sub(pattern, "", text).split()))
    text = re.sub(r"\b(?:for the second time|scalene|convex|non-?degenerate)\b,?", "", text)
    if shape := re.search(FOUR, text):
        owned = f"the diagonals of {shape[0]} "
        text = re.sub(r"\b(?:[Ii]ts|[Tt]he) diagonals (?=are|bisect)", owned, text)
    text = in_plain_words(text)
    given, *asked = ASKS_FOR_PROOF.split(text)
    if not any(claim.strip(" .") for claim in asked):
        raise InputError("nothing is claimed: say what to prove, as in “Prove that AB = AC.”")
    premises, claims = zip(*(_conditional(claim.strip(), text) for claim in asked), strict=True)
    if asked[1:] and any(re.search(P, premise) for premise in premises):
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
    if found := re.search(
        rf"{_SEGMENT}, {_SEGMENT}(?:,? and|,) {_SEGMENT} (?:are concurrent|concur)", claim
    ):
        shared = _spare("K", text)
        premise += f". {found[1]} and {found[2]} meet at {shared}"
        claim = claim.replace(found[0], f"{', '.join(names(found[3]))}, {shared} are collinear")
    if found := re.search(rf"{_SEGMENT} and {_SEGMENT} bisect each other", claim):
        middle = _spare("M", text)
        premise += f". {found[1]} and {found[2]} meet at {middle}"
        halves = (f"{middle} is the midpoint of {segment}" for segment in found.groups())
        claim = claim.replace(found[0], ". ".join(halves))
    return premise, claim


def _spare(letter: str, text: str) -> str:
    options = (letter + digit for digit in ("", *"123456789"))
    return next((name for name in options if not re.search(rf"{name}(?![\da-z])", text)), letter)


def _named_circles(text: str) -> str:
    """A circumcircle or an incircle becomes a circle with a centre, stated before the claim."""
    first = re.search(rf"(?:[Tt]riangle |△ ?)({THREE})|({THREE}) (?:is|be) an? \w* ?triangle", text)
    centres: dict[tuple[str, str], str] = {}

    def named(found: re.Match[str]) -> str:
        kind, triangle = found[1], found[2] or (first and (first[1] or first[2]))
        if not triangle:
            raise InputError(f"say of which triangle it is the {kind}circle")
        known = re.search(rf"({P}) (?:is|be) the {kind}cent|{kind}cent(?:er|re) ({P})\b", text)
        own = known and not found[2] and (known[1] or known[2])
        spare = _spare("O" if kind == "circum" else "I", " ".join([text, *centres.values()]))
        return "circle " + centres.setdefault((kind, triangle), own or spare)

    pattern = rf"(?:[Tt]he |its )?\b(circum|in)circle(?: of (?:the )?(?:triangle |△ ?)?({THREE}))?"
    text = re.sub(pattern, named, text)
    stated = "".join(
        f". {centre} is the circumcenter of △{ring}. {', '.join(names(ring))} are on ⊙{centre}. "
        if kind == "circum"
        else f". {centre} is the incenter of △{ring}. ⊙{centre} is inscribed in △{ring}. "
        for (kind, ring), centre in centres.items()
    )
    return ASKS_FOR_PROOF.sub(lambda found: stated + found[0], text, count=1)
