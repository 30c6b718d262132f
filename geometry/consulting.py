"""Asks a language model for the literals that our parsers could not read, and validates them."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from geometry.literals import from_forms
from geometry.measures import MEASURES
from geometry.naming import PLAIN, in_view_of, strangeness
from geometry.posing import Posed, Settled
from geometry.predicates import PREDICATES
from geometry.problem import Problem
from geometry.question import directives, in_plain_words, parse_facts, parse_question
from geometry.vocabulary import points_in, with_amounts
from geometry.wording import describe, words
from mwp_core.errors import InputError
from mwp_core.expression import Expr
from mwp_core.language import LanguageModel, Message, ModelError
from mwp_core.parsing import excerpt
from mwp_core.printing import infix

MAX_SENTENCES, MAX_LITERALS = 6, 20  # for one problem, and in one reply
_GUIDE = f"""Write geometry as logic forms, one on each line, and nothing else. Solve nothing.
Figures: Line(A, B), Angle(A, B, C), Arc(A, B), Circle(O), Triangle(A, B, C).
Facts: {", ".join(PREDICATES)}.
Quantities: {", ".join(MEASURES)}.
For example, "A pole PQ, 6 high, stands upright on QR. How steep is the view from R?" is
Equals(LengthOf(Line(P, Q)), 6)
Perpendicular(Line(P, Q), Line(Q, R))
Find(MeasureOf(Angle(P, R, Q)))
"""
_UNSAID = {0, 1, 2, 3, 4, 90, 180, 360}  # words such as "half" and "upright" stand for these


def consult(posed: Posed, settled: Settled, model: LanguageModel) -> Settled:
    """For a problem that has no answer. If the model does not help, the result says why."""
    try:
        asked = settled.asked
        if posed.text and (not asked or asked.caveats):
            asked = _question(posed, model)
            if (again := posed.settle(asked)).result.answers or not settled.finding:
                settled = again
        if asked and posed.figure and settled.result.status == "undetermined":
            again = posed.settle(_picture(posed, asked, model))
            settled = again if again.result.answers else settled
    except InputError as error:
        message = f"{settled.result.message}; {error}"
        status = "error" if isinstance(error, ModelError) else settled.result.status
        return replace(settled, result=replace(settled.result, status=status, message=message))
    return settled


def _question(posed: Posed, model: LanguageModel) -> Problem:
    (points, letters), literals, caveats = posed.vocabulary(), list[Expr](), list[str]()
    sentences = list(filter(str.strip, re.split(r"(?<=[.?])\s+|(?<=[。？])", posed.text)))
    for sentence in sentences:
        with suppress(InputError):
            literals += parse_question(sentence, points, letters).literals
            continue
        with suppress(InputError):
            literals += parse_facts(sentence, points)
            continue
        if not re.search(r"\w", directives.separate(in_plain_words(sentence))[0]):
            continue
        if len(caveats) == MAX_SENTENCES:
            raise InputError(f"the model is asked about {MAX_SENTENCES} sentences at most")
        known = "\n".join(map(infix, (*posed.given.literals, *literals)))
        read = _literals(model, Message(
            f"{_GUIDE}\nThe problem: {posed.text}\nIts points: {', '.join(sorted(points)) or 'any'}"
            f"\nIts forms so far:\n{known}\n\nWrite the forms of just this sentence: {sentence}"
        ))  # fmt: skip
        read = [literal for literal in read if literal not in literals]
        _check_numbers(read, sentence)
        literals += read
        caveats.append(f"the model read {excerpt(sentence)} as: {'; '.join(map(words, read))}")
    if not any(literal.op == "Find" for literal in (*posed.given.literals, *literals)):
        raise InputError("the model found no goal in the question")
    wanted = directives.separate(in_plain_words(posed.text))[1]
    return posed.given.joined(Problem(tuple(literals), format=wanted, caveats=tuple(caveats)))


def _check_numbers(read: Sequence[Expr], sentence: str) -> None:
    """A model may neither drop a number nor bring one in, as it would by working something out."""
    plain = re.sub(
        r"(?:∠|angle)\s*\d\b|(?<=[A-Z])\d|(?<=\d),(?=\d{3})", "", in_plain_words(sentence)
    )
    written = {float(digits) for digits in re.findall(r"\d+(?:\.\d+)?", plain)}
    used = {abs(float(node.value)) for a in _amounts(read) for node in a.walk() if node.value}
    implied = _UNSAID if re.search(_IMPLYING, sentence, re.IGNORECASE) else {90}
    if odd := (used - written - implied) | (written - used - {90}):
        raise InputError(f"the model's reading of {excerpt(sentence)} is wrong about {min(odd):g}")


_IMPLYING = r"half|twice|double|third|quarter|triple|times|two|three|four|straight|一半|倍"


def _amounts(literals: Sequence[Expr]) -> list[Expr]:
    found: list[Expr] = []

    def noted(amount: Expr) -> Expr:
        found.append(amount)
        return amount

    for literal in literals:
        with_amounts(literal, noted)
    return found


def _picture(posed: Posed, asked: Problem, model: LanguageModel) -> Problem:
    """Only what looks true in the drawing, and only numbers for which it has a label."""
    assert posed.figure
    _, seen = next(in_view_of(posed.figure, asked, PLAIN))
    prompt = (
        f"{_GUIDE}\nThe picture has the points {', '.join(seen.drawing.points)}. This was read"
        f" from it: {'; '.join(describe(seen.literals))}. Write the forms of any label or mark that"
        " is missing there. Do not measure or guess."
    )
    try:
        read = _literals(model, Message(prompt, (posed.figure.picture.png(),)))
    except ModelError as error:  # many models take no pictures, and the result stands without
        raise InputError(f"the model was no help with the picture: {error}") from None
    readings = (reading.text.amount for label in posed.figure.labels for reading in label.readings)
    labelled = {*_amounts(list(filter(None, readings)))}
    # Lettering that gave no number at all may be any one.
    spare = sum(not re.search(r"\d", text) for text in seen.unread)

    def supported(literals: Sequence[Expr]) -> Iterator[Expr]:
        nonlocal spare
        for fact in literals:
            new = len({a for a in _amounts([fact]) if a.value != 90} - labelled)
            if (
                fact.op != "Find"
                and fact not in seen.literals
                and set(points_in([fact])) <= set(seen.drawing.points)
                and strangeness(seen, [fact]) < PLAIN
                and new <= spare
            ):
                spare -= new
                yield fact

    if not (facts := list(supported(read))):
        raise InputError("the model saw nothing more in the picture")
    caveat = f"the model read in the picture: {'; '.join(map(words, facts))}"
    return replace(asked, literals=(*asked.literals, *facts), caveats=(*asked.caveats, caveat))


def _literals(model: LanguageModel, message: Message) -> list[Expr]:
    [reply] = model.ask([message])
    lines = [line.strip(" `,;.") for line in re.sub(r"(?m)^[-*\d.) ]+", "", reply.code).split("\n")]
    forms = [line for line in lines if re.match(r"[A-Z]\w+\(", line)]
    if not reply.whole or not 0 < len(forms) <= MAX_LITERALS:
        raise InputError(f"the model's reply is not a few logic forms: {excerpt(reply.text)}")
    try:
        literals = from_forms(forms).literals
    except InputError as error:
        raise InputError(f"in the model's reply, {error}") from None
    if odd := [term for term in literals if term.op not in (*PREDICATES, "Find")]:
        raise InputError(f"the model's {excerpt(infix(odd[0]))} is not a fact")
    return list(dict.fromkeys(literals))
