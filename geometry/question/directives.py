"""Takes out of a question what says how to answer, and what only points at the picture."""

import re
from fractions import Fraction

from geometry.problem import Format
from geometry.question.lexicon import COUNTS, PLACES
from geometry.question.patterns import Phrases
from geometry.vocabulary import UNITS

_UNIT = rf"(?:{'|'.join(sorted(UNITS, key=len, reverse=True))})s?\b"
_ROUND = (
    r"(?:(?:and )?(?:round(?:ed|ing)?|give|giving|write|express(?= your)|correct)\b"
    r"(?P<what>[a-z ]*?) )?"
    r"(?:as a decimal )?(?:to|and (?P<other>side|angle)[a-z ]*? to) (?:the )?"
    rf"(?:nearest (?:square )?(?P<place>{'|'.join(PLACES)}|{_UNIT})(?: number|s)?"
    rf"(?: (?:of an? )?(?:square )?(?:degree|(?P<per>{_UNIT})))?"
    rf"|(?P<count>\d|{'|'.join(COUNTS)}) ?(?:decimal places?|d\.?p\b))"
)
_FIGURES = (
    r"(?:(?:and )?(?:round(?:ed|ing)?|give|giving|write|correct)\b[a-z ]*? )?to "
    r"([1-9]) ?(?:sig(?:nificant|\.)? ?fig(?:ures?|s)?|s\.?f\b)"
)
_PI = (
    r"(?:us(?:e|ing)|tak(?:e|ing)) (?:π ?(?:=|≈|as|to be) ?)?"
    r"(3\.14\d*|22/7|\(\(22\)/\(7\)\))(?: (?:for|as) π)?"
)
_EXACT = (
    r"(?:(?:and )?(?:leave|leaving|give|giving|write|express) (?:your |the )?answers? )?"
    r"(?:in terms of π|in (?:simplest |simplified )?(?:radical|exact|surd) form|exactly)"
)
_IN_UNIT = rf"(?<![\d.] )\bin (?:square )?(?P<unit>{_UNIT}|m\b(?=\^|[.?]|$))(?:\^\(?2\)?)?"
_PICTURE = r"(?:given |accompanying )?(?:figure|diagram|picture|image|drawing)"
_WHERE = r"(?:(?:is |as )?shown|below|above|(?:at|to|on) the (?:right|left)(?! (?:tri)?angle))"
# Each is replaced by what follows it. None can lose a given: a name or number in one is kept.
_REWORDED = Phrases([
    (r"^\s*(?:q(?:uestion)? ?)?\d{1,3}[.):]\s+(?=[A-Za-z])", ""),
    (r"\(hint[^()\d]*\)|\bif necessary\b|\bunless otherwise stated\b|\bas a decimal\b", ""),
    (r"\(?\b(?:note: )?(?:(?:the )?(?:figure|diagram) (?:is )?)?not (?:drawn )?to scale\.?\)?", ""),
    (r"\(\d+ (?:marks?|points?|pts)\)", ""),
    (r"(?:^|(?<=[.?:] ))(?:\(?[a-e]\)|\(i{1,3}\)) (?=[A-Za-z])", ""),
    (rf"\b(?:in|from|refer to|use|using) (?:the|this) {_PICTURE}\b(?! (?-i:[A-Z]{{3}}))", ""),
    (rf"\b{_WHERE}\b|\bfor the given information\b|\bto solve the problem\b", ""),
    (r"\b(?:use|using|according to) (?:an? |the )?(?:[a-z']+ ){0,3}"
     r"(?:theorem|rule|trigonometry|pythagoras|calculator|triple|proportion"
     r"|law of [a-z]+|given areas)\b", ""),
    (r"\b(?:show|explain|justify) your (?:work(?:ing)?|reasoning|answer)\b", ""),
    (r"\bgiv(?:e|ing) (?:a )?reasons?(?: for (?:your|each) \w+)?", ""),
    (r"([^.,?]+?) ?= ?\?", r" find \1."),
    (r"\bhow far is ([^.?]+?) from\b", r"find distance from \1 to"),
    (r"\bhow many degrees (?:is|are(?: there)? in)\b", "find"),
    (r"\bwhat (fraction|percent(?:age)?) of ([^.?]+) is (\w+)",
     lambda m: f"find {'100 times ' * (m[1] != 'fraction')}"
               f"ratio of area of {m[3]} to area of {m[2]}"),
    (r"\b((?:un)?shaded) area\b", r"area of \1 region"),
    (r"\b((?:un)?shaded) (?:part|portion) of the \w+", r"\1 region"),
    (r"\bL-shaped?\b(?: figure)?", "figure"),
    (r"\b(sin|cos|tan) ?\^\(?2\)? ?(\w+)", r"(\1 \2)^2"),
    (r"\bsum of (?:all )?(?:the )?(?:measures of the )?(?:interior )?angles"
     r"(?= of\b| in\b| ?[.?]|$)(?: in\b)?",
     lambda m: "angle_sum" + " of" * m[0].endswith(" in")),
    (r"\bsum of (?:all )?(?:the )?sides\b", "perimeter"),
    (r"\bradius of the (in|circum)(?:scribed )?circle", r"\1radius"),
    (r"\bexterior angle at ", "supplement of ∠"),
    (r"\bis an? (straight line|straight angle)", "is collinear"),
    (r"\b(?:points? )?on the circumference of\b", "on"),
    (r"\bratio of their (area|perimeter)s", r"ratio of \1s of figures"),
    (r"\bis an enlargement of\b", "is similar to"),
    (r"\bthat appears? (?:to be )?(?:regular|tangent)\b|\bformed by the [a-z ]+(?=\.|$)", ""),
    (r"\bfor what values? of (\w) (?:is|are) "
     r"((?:lines )?\w{1,2} and \w{1,2}\b|the \w+|(?-i:[A-Z](?: ?[A-Z])*))",
     r"find \1 if \2 is"),
    (r"\bthe area \w of [a-z ]+ is given\b|\bis given\b(?= ?[.,])", ""),
    (r"\bvariable of\b", "value of"),
    (r"\b(?:what (?:is|it|are)|what's|how (?:long|big|large) is|solve for|work out)\b", "find"),
    (r"\b(?:so|such) that\b", "if"),
    (r"\brefer to\b", "in"),
    (r"\b(the|a) given\b", r"\1"),
    (r"\b(?:a |each |the )?pair of (\w+ )?(\w+s)\b", r"\1\2"),
    (r"\b(?:two|three|one) (?=[a-z]{4})(?!times|more|less|half|third)", ""),
    (r"\bperimeter or circumference\b", "perimeter"),
    (r"\b(perpendicular|angle) (bisectors?)\b", r"\1_\2"),
    (r"\b(central|interior|exterior|base|vertex) angle(?= of\b| ?[.?]|$)", r"\1_angle"),
    (r"\bscale factor\b", "scale_factor"),
    (r"\b(side|diagonal|base) length", r"\1"),
    (r"\b(?:angle|degree) measure", "measure"),
    (r"\barc length(?= ?[.?]|$| of the sector)(?: of the sector)?", "length of the arc"),
    (r"\barc length\b(?: of)?(?: arc)?", "length of arc"),
    (r"\bline segment", "segment"),
    (r"\bright[- ]angled\b", "right"),
    (r"\b(inscribed) (polygon|square|triangle)", r"\2"),
    (r"\bis (?:a )?tangent(?: line)?\b", "is tangent"),
    (r"\b(?<=[A-Z\d] )measures(?= [\d(√])", "is"),
    (r"(?<=\d) (?=(?:diameter|radius) of)", ", "),
    (r"\btwice\b", "2 times"),
    (r"\b(?:longer|greater|larger) than\b", "more than"),
    (r"\b(?:shorter|smaller) than\b", "less than"),
    (r"(?<=\d) ?- ?(?=" + _UNIT + ")", " "),
    (r"\|\||//", "∥"),
    (r"_\|_", "⊥"),
    (r"(?:\bm\s*)?(?:∠|<(?=\s*(?:[A-Za-z]{3}\b|(?-i:[A-Z])\b|\d+\s*=)))|\bm\s*<", " ∠ "),
    (r"\bm\s*(?:⌢|\(?arc\b)", " ⌢ "),
    (r"\bm (?=angle\b)", ""),
], re.IGNORECASE)  # fmt: skip


def separate(text: str) -> tuple[str, Format]:
    """The rest of the question, in the grammar's own phrasing, and the format that it asks for."""
    text = " ".join(text.replace("metre", "meter").split())
    figures = re.search(_FIGURES, text, re.IGNORECASE)
    pi = re.search(_PI, text, re.IGNORECASE)
    text = re.sub(f"{_FIGURES}|{_PI}", " ", text, flags=re.IGNORECASE)
    unit = None
    places: dict[bool, int] = {}
    for found in re.finditer(_ROUND, text, re.IGNORECASE):
        place, count = (found["place"] or "").lower(), (found["count"] or "").lower()
        digits = COUNTS.get(count) or int(count) if count else PLACES.get(place, 0)
        unit = _unit(found["per"] or place) or unit
        subject = (found["other"] or found["what"] or "").lower()
        angular = "degree" in found[0].lower() or "angle" in subject
        sides = re.search("side|length", subject) and not angular
        places.update(
            dict.fromkeys([True] if angular else [False] if sides else [True, False], digits)
        )
    text = re.sub(_ROUND, " ", text, flags=re.IGNORECASE)
    text, exact = re.subn(_EXACT, " ", text, flags=re.IGNORECASE)
    if asked := re.search(_IN_UNIT, text):
        unit = _unit(asked["unit"])
    text = re.sub(_IN_UNIT, " ", text)
    text = _REWORDED(text)
    wanted = bool(exact) or "exact" in text.lower()
    return text, Format(
        places.get(False),
        places.get(True),
        unit,
        wanted,
        int(figures[1]) if figures else None,
        Fraction(re.sub("[()]", "", pi[1])) if pi else None,
    )


def _unit(word: str) -> str | None:
    return "m" if word == "m" else UNITS.get(word) or UNITS.get(word.removesuffix("s")) or None
