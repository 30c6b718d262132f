"""Reads a whole question. Every word is accounted for, or the question is refused."""

from collections.abc import Collection, Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from lark import Lark, Token, Tree, UnexpectedInput
from lark.exceptions import VisitError
from lark.lexer import Lexer

from geometry.problem import Problem
from geometry.question import directives
from geometry.question.meaning import Meaning
from geometry.question.tokens import Splitter
from geometry.vocabulary import core
from mwp_core.errors import InputError
from mwp_core.expression import Expr, call
from mwp_core.parsing import ARITHMETIC, excerpt, within_limits
from mwp_core.typography import plain

MAX_WORDS = 150  # in one sentence: parsing is cubic in this


def parse_question(
    text: str, points: Collection[str] = (), variables: Collection[str] = ()
) -> Problem:
    """Read English or LaTeX. `points` and `variables` are the figure's, if it is known.

    >>> from mwp_core.printing import infix
    >>> [infix(x) for x in parse_question("If AB || CD, find m∠ABC.").literals]
    ['Parallel(Line(A, B), Line(C, D))', 'Find(MeasureOf(Angle(A, B, C)))']
    """
    rest, wanted = directives.separate(plain(text).replace("$", " "))
    meaning = Meaning(points, variables)
    _read(rest, meaning)
    if not any(literal.op == "Find" for literal in meaning.literals):
        raise InputError("the question has no goal: say what to find, as in “Find x.”")
    literals = [_as_length(literal) if wanted.unit else literal for literal in meaning.literals]
    return Problem(tuple(map(within_limits, dict.fromkeys(literals))), format=wanted)


def parse_claim(
    given: str, claimed: str, points: Collection[str] = (), variables: Collection[str] = ()
) -> tuple[list[Expr], list[Expr]]:
    """The facts and the claims. A figure that the claim only names, as a rhombus, is a fact."""
    meaning = Meaning(points, variables)
    _read(directives.separate(given)[0], meaning)
    facts = list(meaning.literals)
    meaning.presumed.clear()
    meaning.literals = []
    _read(directives.separate(claimed)[0], meaning)
    claims = list(meaning.literals)
    for literal in (literal for literal in meaning.presumed if literal in claims):
        claims.remove(literal)
        facts.append(literal)
    return [*map(within_limits, dict.fromkeys(facts))], [*map(within_limits, dict.fromkeys(claims))]


def _read(text: str, meaning: Meaning) -> None:
    _, terminals = _grammar()
    for sentence, words in Splitter(terminals, meaning.points, meaning.variables).sentences(text):
        if len(words) > MAX_WORDS:
            raise InputError(f"a sentence has over {MAX_WORDS} words and signs, the limit")
        tokens = [Token(kind or terminals[word], word) for kind, word in words]
        try:
            meaning.transform(_filled(_structure(tuple(token.type for token in tokens)), tokens))
        except UnexpectedInput:
            raise InputError(f"cannot make sense of {excerpt(sentence)}") from None
        except VisitError as error:
            if not isinstance(error.orig_exc, InputError):
                raise error.orig_exc from None
            raise InputError(f"in {excerpt(sentence)}: {error.orig_exc}") from None


def _as_length(literal: Expr) -> Expr:
    """An arc that is asked for in centimetres is a length."""
    goal = literal.args[0]
    if literal.op == "Find" and goal.op == "MeasureOf" and core(goal.args[0]).op == "Arc":
        return call("Find", call("LengthOf", *goal.args))
    return literal


@lru_cache(maxsize=1024)
def _structure(kinds: tuple[str, ...]) -> Tree[Token]:
    """A sentence's tree depends only on the kinds of its words. Each leaf holds a word's place."""
    places: Any = [Token(kind, str(place)) for place, kind in enumerate(kinds)]
    return _grammar()[0].parse(places)


def _filled(tree: Tree[Token], tokens: list[Token]) -> Tree[Token]:
    parts = (_filled(c, tokens) if isinstance(c, Tree) else tokens[int(c)] for c in tree.children)
    return Tree(tree.data, list(parts))


class _Classified(Lexer):
    """The words arrive already classified."""

    def __init__(self, _: object) -> None:
        pass

    def lex(self, tokens: Any) -> Iterator[Token]:  # type: ignore[override]
        yield from tokens


@cache
def _grammar() -> tuple[Lark, dict[str, str]]:
    """The parser, and the terminal of each keyword."""
    rules = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    parser = Lark(ARITHMETIC + rules, start="sentence", lexer=_Classified, maybe_placeholders=False)
    return parser, {t.pattern.value: t.name for t in parser.terminals if t.pattern.type == "str"}
