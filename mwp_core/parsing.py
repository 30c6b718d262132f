"""Reads expressions: infix (plain, Unicode or LaTeX), prefix and postfix."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

from lark import Lark, Token, Transformer, UnexpectedInput, v_args

from mwp_core.errors import InputError
from mwp_core.expression import OPERATIONS, PI, Expr, call, number, symbol
from mwp_core.typography import plain

MAX_EXPONENT = 100  # of a power, or of ten in 3e6
MAX_DIGITS = 40
MAX_DEPTH = 100  # operations applied one to the result of another

ARITHMETIC = Path(__file__).with_name("arithmetic.lark").read_text(encoding="utf-8")
_ATOMS = r"""
?atom: SYMBOL -> variable
    | HEAD sum ("," sum)* ")" -> named
HEAD.3: /[A-Z][A-Za-z]{2,}\s*\(/
SYMBOL: /[A-Za-z]+(_[A-Za-z0-9]+)+|[A-Z]\d*'*|[a-zα-ορ-ω]|\$\d*/
"""


@v_args(inline=True)
class Arithmetic(Transformer[Token, Expr]):
    """Builds expressions for the rules of `arithmetic.lark`."""

    def add(self, left: Expr, right: Expr) -> Expr:
        return left + right

    def subtract(self, left: Expr, right: Expr) -> Expr:
        return left - right

    def multiply(self, left: Expr, right: Expr) -> Expr:
        return left * right

    def divide(self, left: Expr, right: Expr) -> Expr:
        return left / right

    def negate(self, operand: Expr) -> Expr:
        return -operand

    def raise_to(self, base: Expr, exponent: Expr) -> Expr:
        return base**exponent

    def pi(self) -> Expr:
        return PI

    def root(self, operand: Expr) -> Expr:
        return call("sqrt", operand)

    def trig(self, function: Token, operand: Expr) -> Expr:
        return call(str(function), operand)

    def numeral(self, digits: str) -> Expr:
        mantissa, _, exponent = digits.lower().partition("e")
        if len(digits) > MAX_DIGITS:
            raise InputError(f"the number {mantissa[:12]}… has over {MAX_DIGITS} digits, the limit")
        if abs(int(exponent or 0)) > MAX_EXPONENT:
            raise InputError(f"the exponent of {digits} is past the limit of {MAX_EXPONENT}")
        return number(str(digits))

    def variable(self, name: Token) -> Expr:
        return symbol(str(name))

    def named(self, head: Token, *args: Expr) -> Expr:
        return Expr(head[:-1].rstrip(), args)


@cache
def _parser() -> Lark:
    return Lark(ARITHMETIC + _ATOMS, parser="lalr", start="sum", transformer=Arithmetic())


@lru_cache(maxsize=4096)
def parse(text: str) -> Expr:
    r"""Read infix notation. The text is never run as code.

    >>> parse(r"\frac{3\sqrt{16}}{2} + 2²").evaluate()
    10.0
    """
    spelled = plain(text).replace("°", "")
    if spelled.strip().startswith("$") and spelled.strip().endswith("$") and len(spelled) > 2:
        spelled = spelled.strip().strip("$")
    try:
        tree = _parser().parse(spelled)
    except UnexpectedInput:
        raise InputError(f"cannot read {excerpt(text)} as an expression") from None
    assert isinstance(tree, Expr)
    return within_limits(tree)


def within_limits(tree: Expr) -> Expr:
    """Return `tree`, or raise InputError if it is too deep or its powers are too high."""
    level, powers = [tree], []
    for _ in range(MAX_DEPTH):
        powers += [node for node in level if node.op == "^"]
        level = [arg for node in level for arg in node.args]
        if not level:
            break
    else:
        raise InputError(f"an expression chains more than {MAX_DEPTH} operations, the limit")
    if powers and _degree(tree) > MAX_EXPONENT:
        raise InputError(f"an exponent is past the limit of {MAX_EXPONENT}")
    return tree


def _degree(tree: Expr) -> float:
    """The highest power that anything in `tree` is raised to; powers of powers multiply."""
    degrees = [_degree(arg) for arg in tree.args]
    if tree.op == "^" and tree.args[1].is_constant and max(degrees) <= MAX_EXPONENT:
        degrees[0] *= max(abs(tree.args[1].evaluate()), 1)
    return max(degrees, default=1)


def from_prefix(tokens: Sequence[str]) -> Expr:
    """Read operators before their operands.

    >>> from_prefix(["*", "+", "1", "2", "4"]).evaluate()
    12.0
    """
    return _from_stack(tokens[::-1], order=-1)


def from_postfix(tokens: Sequence[str]) -> Expr:
    """Read operators after their operands."""
    return _from_stack(tokens, order=1)


def _from_stack(tokens: Sequence[str], order: int) -> Expr:
    stack: list[Expr] = []
    for token in tokens:
        name, _, count = token.partition("#")
        if token in OPERATIONS or count.isdecimal():
            kept = len(stack) - (int(count) if count else OPERATIONS[token][0])
            if kept < 0:
                raise InputError(f"{excerpt(token)} lacks an operand")
            stack[kept:] = [Expr(name, tuple(stack[kept:][::order]))]
        elif re.fullmatch(r"-?\d{1,40}/[1-9]\d{0,39}", token):
            stack.append(number(token))
        else:
            stack.append(symbol(token) if token.isidentifier() else parse(token))
    if len(stack) != 1:
        raise InputError(f"the tokens make {len(stack)} expressions, not one")
    return within_limits(stack[0])


def excerpt(text: str) -> str:
    """A user's text, quoted on one short line for a message."""
    line = "".join(c if c.isprintable() else "?" for c in " ".join(text.split()))
    return f"“{line}”" if len(line) <= 90 else f"“{line[:87]}…”"
