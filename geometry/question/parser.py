"""Reads a whole question. Every word is accounted for: it is understood, reported or refused."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any

from lark import Lark, Token, Tree, UnexpectedInput
from lark.exceptions import VisitError
from lark.lexer import Lexer

from geometry.problem import Problem
from geometry.question import constructing, directives, idioms, lexicon
from geometry.question.chinese import in_english, is_chinese
from geometry.question.clauses import clauses
from geometry.question.meaning import Meaning
from geometry.question.tokens import UNKNOWN, Splitter, Word
from geometry.vocabulary import core
from mwp_core.errors import InputError
from mwp_core.expression import Expr, call
from mwp_core.parsing import ARITHMETIC, excerpt, within_limits
from mwp_core.typography import plain

MAX_WORDS = 150  # in one sentence: parsing is cubic in this


def parse_question(
    text: str, points: Collection[str] = (), variables: Collection[str] = (), pictured: bool = False
) -> Problem:
    """Read English, Chinese or LaTeX. `points` and `variables` are the figure's, if it is known.

    If it is `pictured`, a clause that only describes the picture need not be understood.

    >>> from mwp_core.printing import infix
    >>> [infix(x) for x in parse_question("If AB || CD, find m∠ABC.").literals]
    ['Parallel(Line(A, B), Line(C, D))', 'Find(MeasureOf(Angle(A, B, C)))']
    """
    rest, wanted = directives.separate(in_plain_words(text))
    meaning = Meaning(points, variables)
    unread = _read(rest, meaning, pictured)
    if not any(literal.op == "Find" for literal in meaning.literals):
        raise InputError("the question has no goal: say what to find, as in “Find x.”")
    literals = [_as_length(literal) if wanted.unit else literal for literal in meaning.literals]
    caveats = tuple(f"{clause} was not understood, and is left out" for clause in unread)
    return Problem(
        tuple(map(within_limits, dict.fromkeys(literals))), format=wanted, caveats=caveats
    )


def in_plain_words(text: str) -> str:
    text = plain(text).replace("$", " ")
    return constructing.spelled(idioms.plainer(in_english(text) if is_chinese(text) else text))


def parse_facts(text: str, points: Collection[str]) -> list[Expr]:
    meaning = Meaning(points, ())
    _read(directives.separate(in_plain_words(text))[0], meaning)
    if not meaning.literals or any(literal.op == "Find" for literal in meaning.literals):
        raise InputError(f"{excerpt(text)} is not a fact")
    return [*map(within_limits, meaning.literals)]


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


def _read(text: str, meaning: Meaning, lenient: bool = False) -> tuple[str, ...]:
    """Returns the clauses that were not understood and may be set aside."""
    unread = []
    for words in Splitter(_grammar()[1], meaning.points, meaning.variables).sentences(text):
        if len(words) > MAX_WORDS:
            raise InputError(f"a sentence has over {MAX_WORDS} words and signs, the limit")
        for clause, parses in clauses(words, lambda part: _tree(part) is not None):
            if cause := _understand(clause, meaning) if parses else _stumble(clause):
                if not lenient or not _only_describes(clause):
                    raise InputError(cause)
                unread += [_quoted(clause)] * any(kind for kind, _ in clause)
    return tuple(unread)


def _understand(clause: Sequence[Word], meaning: Meaning) -> str:
    """Adds the clause's literals, or else returns why it cannot."""
    before, tree = list(meaning.literals), _tree(clause)
    assert tree
    try:
        meaning.transform(_filled(tree, _tokens(clause)))
    except VisitError as error:
        if not isinstance(error.orig_exc, InputError):
            raise error.orig_exc from None
        meaning.literals = before
        return f"in {_quoted(clause)}: {error.orig_exc}"
    return ""


def _stumble(clause: Sequence[Word]) -> str:
    unknown = [text for kind, text in clause if kind == UNKNOWN]
    if unknown:
        return f"the question's wording is not understood at {excerpt(unknown[0])}"
    return f"cannot make sense of {_quoted(clause)}"


def _only_describes(clause: Sequence[Word]) -> bool:
    """It has no amount and nothing that could take back or change what the rest says."""
    amounts = (b[0] == "NUMBER" and a[1] != "∠" for a, b in pairwise([("", ""), *clause]))
    return not any(amounts) and not any(lexicon.WEIGHTY.search(text) for _, text in clause)


def _quoted(clause: Sequence[Word]) -> str:
    return excerpt(" ".join(text for _, text in clause).strip(", ").replace("∠ ", "∠"))


def _tokens(clause: Sequence[Word]) -> list[Token]:
    return [Token(kind or _grammar()[1][word], word) for kind, word in clause]


def _tree(clause: Sequence[Word]) -> Tree[Token] | None:
    if any(kind == UNKNOWN for kind, _ in clause):
        return None
    return _structure(tuple(token.type for token in _tokens(clause)))


def _as_length(literal: Expr) -> Expr:
    """An arc that is asked for in centimetres is a length."""
    goal = literal.args[0]
    if literal.op == "Find" and goal.op == "MeasureOf" and core(goal.args[0]).op == "Arc":
        return call("Find", call("LengthOf", *goal.args))
    return literal


@lru_cache(maxsize=1024)
def _structure(kinds: tuple[str, ...]) -> Tree[Token] | None:
    """A clause's tree depends only on the kinds of its words. Each leaf holds a word's place."""
    places: Any = [Token(kind, str(place)) for place, kind in enumerate(kinds)]
    try:
        return _grammar()[0].parse(places)
    except UnexpectedInput:
        return None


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
