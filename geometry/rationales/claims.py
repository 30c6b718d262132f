"""Finds the numeric claims in a rationale. A clause counts only as far as it is read whole."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from geometry.question import parse_question
from geometry.vocabulary import METRES, UNITS
from mwp_core.errors import InputError
from mwp_core.expression import PI, Expr, number
from mwp_core.parsing import parse
from mwp_core.typography import MAX_LENGTH, plain

MAX_CLAIMS = 100
_LEAD = (
    r"so|then|thus|therefore|hence|since|because|which|that|where|as|due to|by the|using|also|now"
    r"|(?:we|you)(?: can| also| already)? (?:get|have|find|know|obtain|see|conclude|calculate)"
    r"|gives?(?: us)?|given|giving|yields?|implies|means|finally|first|next|similarly|here|is given"
)
_CLAUSE_END = re.compile(
    rf"(?i:\b(?:{_LEAD})\b)|,(?!\d{{3}}\b)|;|(?<=[a-z]{{2}})\s*:|[⇒⟹→∴∵，；]|所以|因为|因此|\s\((?=[A-Za-z][a-z]{{2}})"
    r"(?<!\(a)"
)
_RELATION = re.compile(
    r"(?<![<>!/])=|≈|\b(?:is|are|equals?|measures|must be|will be|is equal to)\b"
    r"(?: equal to| also)?(?: about| approximately| roughly)?"
)
_SUPPOSED = re.compile(
    r"(?i)\b(?:if|suppos\w+|assum\w+|let|unless|not|cannot|would|were|or|wrong|either|whether|try"
    r"|than|least|most|when)\b|n't|[≠<>≤≥±?]"
)
_JOINED = re.compile(r"(?i)\b(?:sum|product|difference|ratio|between|together|total|average)\b")
_MARKUP = (
    (r"\\[()\[\]]|\*\*|\$|&|\\boxed|\\(?:begin|end)\{\w+\*?\}", ""),
    (r"\\(?:(?:[Ll]ong)?[Rr]ightarrow|implies|iff|to|q?quad|therefore|because)\b", ";"),
    (r"\\approx", "≈"),
    (r"(?<!\\)\\[,;:! ]", " "),
    (r"\{,\}", ","),
    (r"\|([A-Z]{2})\||\\overline\{([A-Z]{2})\}", r"\1\2"),
)
_UNIT = re.compile(r"(?<=[\d)π]) *(square )?([a-z]+?)s?\.?(\^\(?2\)?)?$")
_ASIDE = re.compile(r"\s+\([^()]*[a-z]{3}[^()]*(?:\([^()]*\)[^()]*)*\)\s*$")


@dataclass(frozen=True)
class Stated:
    """Things that are said to be equal: None for one that cannot be read.

    `printed` has their texts. A `supposed` claim is not asserted.
    """

    text: str
    sides: tuple[Expr | None, ...]
    printed: tuple[str, ...]
    supposed: bool


def claims_in(
    rationale: str, points: Collection[str], letters: Collection[str], unit: str | None = None
) -> list[Stated]:
    """`points`, `letters` and `unit` are the figure's. A letter that the model adds is its own.

    >>> [c.text for c in claims_in("Since AB = 4, angle C is 90° - 30° = 60°.", "ABC", "")]
    ['AB = 4', 'angle C is 90° - 30° = 60°']
    """
    own = set(re.findall(r"(?:\b[Ll]et\b|\b[Dd]enote)[^.\n]{0,40}?\b([b-z])\b", rationale))
    found: list[Stated] = []
    for sentence in _sentences(rationale):
        supposed, pieces = bool(_SUPPOSED.search(sentence)), _CLAUSE_END.split(sentence)
        if not _JOINED.search(sentence):
            pieces = [part for piece in pieces for part in re.split(r"\band\b", piece)]
        for clause in (piece.strip() for piece in pieces):
            parts = [part.strip() for part in _RELATION.split(clause)]
            if len(parts) > 1 and re.search(r"\d", "".join(parts[1:])):
                sides = [quantity_in(part, points, letters, unit) for part in parts]
                sides = [None if side and side.symbols & own else side for side in sides]
                if any(not side or side.is_constant for side in sides[1:]):
                    found.append(Stated(clause, tuple(sides), tuple(parts), supposed))
            if len(found) == MAX_CLAIMS:
                return found
    return found


def _sentences(rationale: str) -> Iterator[str]:
    text = rationale
    for pattern, plainer in _MARKUP:
        text = re.sub(pattern, plainer, text)
    for line in re.split(r"\n|\\\\", text):
        line = re.sub(r"^\s*(?:[-*•#]+\s|(?i:step) \d+(?:[.:]| [-–—] )?|\d+[.)]\s)\s*", "", line)
        for sentence in re.split(r"\.(?!\d)|。", line):
            yield _ASIDE.sub("", sentence[:MAX_LENGTH].replace("  [", " (").replace("]", ")"))


def quantity_in(
    text: str, points: Collection[str], letters: Collection[str], unit: str | None = None
) -> Expr | None:
    """The one quantity or number that is all of `text`. A number with a unit is put in `unit`."""
    try:
        text = re.sub(r"\s*\b(?:degrees?|(?:square )?units?)\b", "", plain(text)).strip()
        factor = number(1)
        if (found := _UNIT.search(text)) and found[2] not in letters:
            word = found[2].replace("metre", "meter")
            if name := word if word in METRES else UNITS.get(word) or UNITS.get(word + "s"):
                power = 1 + bool(found[1] or found[3])
                factor = number((METRES[name] / METRES[unit or name]) ** power)
                text = text[: found.start()]
        if re.fullmatch("[A-Z]", text):  # as likely an area as an angle
            return None
        if not re.search("[A-Z∠]|[a-z]{2}", re.sub("sin|cos|tan", "", text)):
            text = re.sub(r"(?<=\d),(?=\d{3}\b)", "", text)
            value = parse(re.sub(r"^([^:]+):([^:]+)$", r"(\1)/(\2)", text)).rewrite(_in_degrees)
            return value if factor.value == 1 else value * factor
        problem = parse_question(f"Find {text}", points, letters)
    except InputError:
        return None
    goals = [goal for term in problem.literals if term.op == "Find" for goal in term.args]
    if len(goals) != 1 or problem.format.unit or factor.value != 1:
        return None
    return goals[0].rewrite(_in_degrees)


def _in_degrees(node: Expr) -> Expr:
    """The π of cos(π/6) is half a turn."""
    if node.op not in ("sin", "cos", "tan", "SinOf", "CosOf", "TanOf"):
        return node
    return node.rewrite(lambda part: number(180) if part == PI else part)
