"""Takes out of a question what says how to answer, and what only points at the picture."""

import re

from geometry.problem import Format
from geometry.question.lexicon import COUNTS, PLACES, UNITS

_UNIT = rf"(?:{'|'.join(sorted(UNITS, key=len, reverse=True))})s?\b"
_ROUND = (
    r"(?:(?:and )?(?:round(?:ed|ing)?|give|giving|write|express(?= your)|correct)\b"
    r"(?P<what>[a-z ]*?) )?"
    r"(?:as a decimal )?(?:to|and (?P<other>side|angle)[a-z ]*? to) (?:the )?"
    rf"(?:nearest (?P<place>{'|'.join(PLACES)}|{_UNIT})(?: number|s)?"
    rf"(?: (?:of an? )?(?:square )?(?:degree|{_UNIT}))?"
    rf"|(?P<count>\d|{'|'.join(COUNTS)}) ?(?:decimal places?|d\.?p\b))"
)
_EXACT = (
    r"(?:(?:and )?(?:leave|leaving|give|giving|write|express) (?:your |the )?answers? )?"
    r"(?:in terms of π|in (?:simplest |simplified )?(?:radical|exact|surd) form|exactly)"
)
_IN_UNIT = rf"(?<![\d.] )\bin (?:square )?(?P<unit>{_UNIT}|m\b(?=\^|[.?]|$))(?:\^\(?2\)?)?"
_PICTURE = r"(?:given |accompanying )?(?:figure|diagram|picture|image|drawing)"
_WHERE = r"(?:(?:is |as )?shown|below|above|(?:at|to|on) the (?:right|left)(?! (?:tri)?angle))"
# Each is replaced by what follows it. None holds a number or a name, so none can lose a given.
_PHRASES = [
    (r"^\s*(?:q(?:uestion)? ?)?\d{1,3}[.):]\s+(?=[A-Za-z])", ""),
    (r"\(hint[^()\d]*\)|\bif necessary\b|\bunless otherwise stated\b|\bas a decimal\b", ""),
    (r"\b(?:note: )?(?:the )?(?:figure|diagram) (?:is )?not (?:drawn )?to scale\b", ""),
    (rf"\b(?:in|from|refer to|use|using) (?:the|this) {_PICTURE}\b(?! (?-i:[A-Z]{{3}}))", ""),
    (rf"\b{_WHERE}\b|\bfor the given information\b|\bto solve the problem\b", ""),
    (r"\b(?:use|using|according to) (?:an? |the )?(?:[a-z]+ ){0,3}"
     r"(?:theorem|calculator|triple|proportion|law of [a-z]+|given areas)\b", ""),
    (r"\b(?:show|explain|justify) your (?:work(?:ing)?|reasoning|answer)\b", ""),
    (r"\bthat appears? (?:to be )?(?:regular|tangent)\b|\bformed by the [a-z ]+(?=\.|$)", ""),
    (r"\bdrawn to the hypotenuse\b", "to_hypotenuse"),
    (r"\bfor what values? of (\w) (?:is|are) (the \w+|(?-i:[A-Z](?: ?[A-Z])*))",
     r"find \1 if \2 is"),
    (r"\bis given\b(?= ?[.,])", ""),
    (r"\bvariable of\b", "value of"),
    (r"\b(?:what (?:is|it|are)|what's|how (?:long|big|large) is|solve for|work out)\b", "find"),
    (r"\b(?:so|such) that\b", "if"),
    (r"\brefer to\b", "in"),
    (r"\b(the|a) given\b", r"\1"),
    (r"\b(?:a |each |the )?pair of (\w+ )?(\w+s)\b", r"\1\2"),
    (r"\b(?:two|three|one) (?=[a-z]{4})(?!times|more|less|half|third)", ""),
    (r"\bperimeter or circumference\b", "perimeter"),
    (r"\b(perpendicular|angle) (bisectors?)\b", r"\1_\2"),
    (r"\b(central|interior) angle(?= of\b| ?[.?]|$)", r"\1_angle"),
    (r"\bscale factor\b", "scale_factor"),
    (r"\b(side|diagonal|base) length", r"\1"),
    (r"\b(?:angle|degree) measure", "measure"),
    (r"\barc length\b", "length"),
    (r"\bline segment", "segment"),
    (r"\bright[- ]angled\b", "right"),
    (r"\b(inscribed) (polygon|square|triangle)", r"\2"),
    (r"\bis (?:a )?tangent(?: line)?\b", "is tangent"),
    (r"\b(?<=[A-Z\d] )measures(?= [\d(√])", "is"),
    (r"\btwice\b", "2 times"),
    (r"\b(?:longer|greater|larger) than\b", "more than"),
    (r"\b(?:shorter|smaller) than\b", "less than"),
    (r"metre", "meter"),
    (r"(?<=\d) ?- ?(?=" + _UNIT + ")", " "),
    (r"\|\||//", "∥"),
    (r"_\|_", "⊥"),
    (r"(?:\bm\s*)?(?:∠|<(?=\s*(?:[A-Za-z]{3}\b|(?-i:[A-Z])\b|\d+\s*=)))|\bm\s*<", " ∠ "),
    (r"\bm\s*(?:⌢|\(?arc\b)", " ⌢ "),
    (r"\bm (?=angle\b)", ""),
]  # fmt: skip
_COMPILED = [(re.compile(pattern, re.IGNORECASE), said) for pattern, said in _PHRASES]


def separate(text: str) -> tuple[str, Format]:
    """The rest of the question, in the grammar's own phrasing, and the format that it asks for."""
    text = " ".join(text.split())
    places: dict[bool, int] = {}
    for found in re.finditer(_ROUND, text, re.IGNORECASE):
        place, count = (found["place"] or "").lower(), (found["count"] or "").lower()
        digits = COUNTS.get(count) or int(count) if count else PLACES.get(place, 0)
        subject = (found["other"] or found["what"] or "").lower()
        angular = "degree" in found[0].lower() or "angle" in subject
        sides = re.search("side|length", subject) and not angular
        places.update(
            dict.fromkeys([True] if angular else [False] if sides else [True, False], digits)
        )
    text = re.sub(_ROUND, " ", text, flags=re.IGNORECASE)
    text, exact = re.subn(_EXACT, " ", text, flags=re.IGNORECASE)
    asked = re.search(_IN_UNIT, text)
    unit = asked and UNITS.get(asked["unit"], UNITS.get(asked["unit"][:-1], "m"))
    text = re.sub(_IN_UNIT, " ", text)
    for pattern, said in _COMPILED:
        text = pattern.sub(said, " ".join(text.split()))
    wanted = bool(exact) or "exact" in text.lower()
    return text, Format(places.get(False), places.get(True), unit or None, wanted)
