"""Splits a proof problem into what is given and what is claimed, in the question grammar's words."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from mwp_core.errors import InputError
from mwp_core.typography import plain

ASKS_FOR_PROOF = re.compile(r"\b(?:prove|show that)\b(?: that)?:?", re.IGNORECASE)
_P = r"[A-Z]\d?'*"  # a point
_SEGMENT = rf"(?:the )?(?:line |side |segment |ray |chord )?({_P}{_P})\b"
_MEETS = r"(?:meets?|intersects?|cuts?|crosses)"
_TRIANGLE = rf"(?:the )?(?:triangle |△ ?)?((?:{_P}){{3}})\b"
_IS = rf"({_P}) (?:is|be) the"
_ON = rf"({_P}{_P}\b|(?:the )?circle(?: {_P}\b)?)"


def _feet(found: re.Match[str]) -> str:
    feet, tops = (re.findall(_P, found[group]) for group in (1, 2))
    if len(feet) != len(tops):
        raise InputError("the feet and the points that they are from differ in number")
    return ", ".join(f"{top}{foot} is an altitude" for top, foot in zip(tops, feet, strict=True))


_LIST = rf"{_P}(?:(?:,? and |, ){_P})*"
_PHRASES: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    (r"\b(?:again|for the second time|scalene|convex|(?:non-?degenerate))\b,?", ""),
    (r"\b(?:lie|are) on (?:a|one|the same|a common) circle\b(?! [A-Z])", "are concyclic"),
    (r"\b(?:lie|are) on (?:a|one|the same|a common) (?:straight )?line\b", "are collinear"),
    (r"\b(?:is|be) (?:an? |any )(?:arbitrary )?point (?=on\b)|\bare points (?=on\b)", "is "),
    (rf"{_IS} foot of the (?:perpendicular|altitude) from ({_P}) (?:on ?)?to {_SEGMENT}",
     r"\2\1 ⊥ \3, \2\1 meets \3 at \1"),
    (rf"({_LIST}) (?:is|are|be) the f(?:oo|ee)t of the altitudes? from ({_LIST})", _feet),
    (rf"{_IS} reflection of ({_P}) (?:in|over|across|about) {_SEGMENT}",
     lambda m: ", ".join([f"{m[2]}{m[1]} ⊥ {m[3]}",
                          *(f"{p}{m[2]} = {p}{m[1]}" for p in re.findall(_P, m[3]))])),
    (rf"{_IS} reflection of ({_P}) (?:in|over|across|about|through) (?:the )?(?:point )?({_P})\b",
     r"\3 is the midpoint of \2\1"),
    (rf"{_IS} (?:point of |second )?intersection(?: point)? of {_SEGMENT} (?:and|with) "
     rf"(?:line |side )?{_ON}", r"\2 meets \3 at \1"),
    (rf"[Tt]he (?:internal |angle )*bisector of (?:angle |∠ ?)((?:{_P})?({_P})(?:{_P})|({_P}))\b {_MEETS} "
     rf"(?:the )?(?:line |side )?{_ON} at ({_P})",
     lambda m: f"{m[2] or m[3]}{m[5]} bisects ∠{m[1]}, {m[2] or m[3]}{m[5]} meets {m[4]} at {m[5]}"),
    (rf"(?:[Tt]he|A) line through ({_P}),? (?:and )?(parallel|perpendicular) to {_SEGMENT},? {_MEETS} "
     rf"(?:the )?(?:line |side )?{_ON} at ({_P})", r"\1\5 is \2 to \3, \1\5 meets \4 at \5"),
    (rf"[Tt]he tangents (?:to the circle (?:{_P} )?)?at ({_P}) and ({_P}) {_MEETS} at ({_P})",
     r"\3\1 is tangent to the circle, \3\2 is tangent to the circle"),
    (rf"[Tt]he tangent (?:to the circle (?:{_P} )?)?at ({_P}) {_MEETS} {_SEGMENT} at ({_P})",
     r"\3\1 is tangent to the circle, \3\1 meets \2 at \3"),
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
    text = re.sub(
        r"^(?:problem|theorem|exercise)(?: \d+)?[.:]|\bgiven:", "", text, flags=re.IGNORECASE
    )
    acute = re.findall(
        rf"(?:((?:{_P}){{3}}) (?:is|be) an )?[Aa]cute(?:[- ]angled)?(?:,? \w+)?? ?(?:triangle|△) ?((?:{_P}){{3}})?",
        text,
    )
    text = re.sub(r"\b([Aa])n (?=acute\b)", r"\1 ", text)
    text = re.sub(r"\b[Aa]cute(?:[- ]angled)?,? (?=(?:\w+ )?(?:triangle|△))", "", text)
    inequality = rf"(?:,? (?:with|and|where|such that|in which) )({_P}{_P}) ?([<>]) ?({_P}{_P})\b"
    shorter = [(a, b) if sign == "<" else (b, a) for a, sign, b in re.findall(inequality, text)]
    text = _named_circles(re.sub(inequality, "", text))
    for pattern, said in _PHRASES:
        text = " ".join(re.sub(pattern, said, text).split())
    given, *claims = ASKS_FOR_PROOF.split(text)
    if not claims or not any(claim.strip(" .") for claim in claims):
        raise InputError(
            "the statement claims nothing: say what to prove, as in “Prove that AB = AC.”"
        )
    for index, claim in enumerate(claims):
        claim, *later = re.split(r"(?<=\.) ", claim.strip(), maxsplit=1)
        if re.search(r"\bonly if\b|\biff\b|\bnot\b", claim):
            raise InputError(
                "a claim cannot hold “not” or “only if”; state each direction by itself"
            )
        if found := re.fullmatch(r"(?:if|when) (.+?),? then (.+)", claim):
            premise, claim = found.groups()
        else:
            claim, premise = [
                *re.split(r",? (?:if|when|where|given that) ", claim, maxsplit=1),
                "",
            ][:2]
        if claims[1:] and (premise or re.search("[A-Z]", "".join(later))):
            raise InputError(
                "state each claim that has conditions of its own as a problem by itself"
            )
        given, claims[index] = ". ".join([given, premise, *later]), claim
    return Phrased(given, ". ".join(claims), tuple(a or b for a, b in acute), tuple(shorter))


def _named_circles(text: str) -> str:
    """A circumcircle or an incircle becomes a circle with a centre, stated after its triangle."""
    first = re.search(
        rf"(?:[Tt]riangle |△ ?)((?:{_P}){{3}})\b|\b((?:{_P}){{3}}) (?:is|be) a \w* ?triangle", text
    )
    centres: dict[tuple[str, str], str] = {}

    def named(found: re.Match[str]) -> str:
        kind, triangle = found[1], found[2] or (first and (first[1] or first[2]))
        if not triangle:
            raise InputError(f"say of which triangle it is the {kind}circle")
        spare = (
            f"O{n or ''}"
            for n in range(10)
            if not re.search(rf"O{n or ''}(?!\d)", text + " ".join(centres.values()))
        )
        if (kind, triangle) not in centres:
            centres[kind, triangle] = next(spare, "O")
        return f"circle {centres[kind, triangle]}"

    text = re.sub(rf"(?:[Tt]he |its )?\b(circum|in)circle(?: of {_TRIANGLE})?", named, text)
    stated = [
        f"{centre} is the circumcenter of triangle {triangle}, "
        f"{', '.join(re.findall(_P, triangle))} are on circle {centre}. "
        if kind == "circum"
        else f"Circle {centre} is inscribed in triangle {triangle}. "
        for (kind, triangle), centre in centres.items()
    ]
    return ASKS_FOR_PROOF.sub(lambda found: "".join(stated) + found[0], text, count=1)
