"""Turns a solved problem into something to learn: its equations over the story's own numbers."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from itertools import islice, permutations, product

from mathsets.wordproblems import WordProblem
from mwp_core.errors import InputError
from mwp_core.expression import Expr, number, symbol
from mwp_core.parsing import parse
from mwp_core.wordproblems import systems, targets
from mwp_core.wordproblems.programs import (
    ARITHMETIC,
    CONSTANTS,
    FIRST_QUANTITY,
    MAX_STEPS,
    UNKNOWNS,
    filled,
    slot_values,
    value_of,
)
from mwp_core.wordproblems.story import Story, read
from mwp_core.wordproblems.targets import Signed, Target, Term, joined

MAX_VARIANTS = 12  # of one spelling, where a number occurs twice in the text
_HUNDRED = CONSTANTS.index(Fraction(100))


@dataclass(frozen=True)
class Example:
    """Any of `targets` is right, and there are none if the story has no answer.

    `open_ended` equations do not say which of their unknowns is asked for.
    """

    story: Story
    targets: tuple[Target, ...] = ()
    answers: tuple[float, ...] = ()
    open_ended: bool = False


def align(problem: WordProblem) -> Example | None:
    """None where the solution needs a number that the story lacks, or does not give the answer.

    >>> example = align(WordProblem("1", "Find 20% of 45.", (9,), ("45 * 20 / 100",)))
    >>> example.targets
    ((('*', ((1, 11), (1, 10))),),)
    """
    with suppress(InputError, ArithmeticError):
        story = read(problem.question)
        if not problem.answers:
            return None if problem.equations or problem.working else Example(story)
        found: list[Target] = []
        for statements in _spellings(_statements(problem, story)):
            with suppress(LookupError):
                variants = list(_variants(statements, story))
                found += variants if variants and _gives(variants[0], story, problem) else []
        if found:
            open_ended = all(not isinstance(t, int) and t[0] == "=" for t in found[0])
            return Example(story, tuple(dict.fromkeys(found)), problem.answers, open_ended)
    return None


def _gives(target: Target, story: Story, problem: WordProblem) -> bool:
    program = [filled(targets.as_tree(term), story.values) for term in target]
    given = [v for o in systems.run(program) for v in (*o.values, *o.scored(by_unknowns=True))]
    return all(
        any(math.isclose(a, v, rel_tol=0.005, abs_tol=1e-6) for v in given) for a in problem.answers
    )


def statement(text: str) -> Expr:
    """An equation or an expression. `Ceil(a, b)` and its like work on whole numbers."""
    sides = [
        parse(side).rewrite(lambda node: Expr(node.op.lower(), node.args) if node.args else node)
        for side in text.split("=", 1)
    ]
    return Expr("=", tuple(sides)) if len(sides) == 2 else sides[0]


def _statements(problem: WordProblem, story: Story) -> list[Expr]:
    if problem.equations:
        return [statement(text) for text in problem.equations]
    *_, last = worked([sums for _, sums in problem.working], story, problem.answers[0])
    return [last]


def worked(calculations: Sequence[str], story: Story, answer: float) -> list[Expr]:
    """Each calculation of a written solution, with the earlier ones put in for their results."""
    results: dict[Fraction, Expr] = {}
    fresh: set[Fraction] = set()

    def earlier(node: Expr) -> Expr:
        if node.value in fresh or (node.value in results and node.value not in story.values):
            fresh.discard(node.value)
            return results[node.value]
        return node

    trees = []
    for text in calculations:
        left, _, right = text.partition("=")
        if named := re.fullmatch(r"(LCM|GCD) ?[\[(]([\d, ]+)[\])] ?", left):
            numbers = map(number, named[2].split(","))
            options = [reduce(lambda a, b: Expr(named[1].lower(), (a, b)), numbers)]
        else:
            options = [
                parse(re.sub(r"(?<![\d.])\+|,(?=\d{3})", "", left) if left[:1] == "+" else left)
            ]
        if re.search(r"r ?\d", right) and options[0].op == "/":  # "17/3=5 r2"
            options = [Expr(op, options[0].args) for op in ("floor", "mod", "ceil")]
        tree = next((option for option in options if value_of(option) == answer), options[0])
        trees.append(tree.rewrite(earlier))
        if tree.args:
            results[value_of(tree)] = trees[-1]
            fresh.add(value_of(tree))
    if not trees:
        raise InputError("there is no working")
    return trees


def _spellings(statements: list[Expr]) -> Iterator[list[Expr]]:
    """As written and multiplied out; one linear equation also as the formula for its unknown."""
    equations = [s for s in statements if s.op == "="]
    names = list(dict.fromkeys(n.name for e in equations for n in e.walk() if n.name))
    if len(names) > len(UNKNOWNS) or len(names) != len(equations):
        return
    if len(statements) == len(names) == 1:
        with suppress(ArithmeticError):
            yield [_isolated(equations[0])]
        if sum(bool(node.name) for node in equations[0].walk()) == 1:
            return
    free = len(equations) == len(statements)  # nothing then says which unknown is which
    for order in permutations(names) if free else [sorted(names)]:
        letters = dict(zip(order, map(symbol, UNKNOWNS), strict=False))
        written = [s.rewrite(lambda node: letters.get(node.name, node)) for s in statements]  # noqa: B023
        yield written
        if equations:
            yield [s.rewrite(_multiplied_out) if s.op == "=" else s for s in written]


def _multiplied_out(node: Expr) -> Expr:
    for factor, sum_ in permutations(node.args) if node.op == "*" else ():
        if sum_.op in ("+", "-") and not (factor.symbols and sum_.symbols) and node.symbols:
            return Expr(sum_.op, tuple(_multiplied_out(factor * part) for part in sum_.args))
    return node


def _isolated(equation: Expr) -> Expr:
    """The unknown of a linear equation, as an expression in its numbers."""
    sides = sorted(equation.args, key=lambda side: not side.symbols)
    left, right = sides
    while left.args and not right.symbols and sum(bool(a.symbols) for a in left.args) == 1:
        if left.op not in ("+", "-", "*", "/"):
            break
        (a, b), undo = left.args, {"+": "-", "-": "+", "*": "/", "/": "*"}[left.op]
        if a.symbols or left.op in "+*":
            left, right = (a, Expr(undo, (right, b))) if a.symbols else (b, Expr(undo, (right, a)))
        else:
            left, right = b, Expr(left.op, (a, right))
    if left.op == "symbol" and not right.symbols:
        return right
    rate, rest = _linear(left - right)
    if not rate or not rest:
        raise ArithmeticError
    return _negated(rest) / rate if value_of(rate) > 0 else rest / _negated(rate)


def _negated(tree: Expr) -> Expr:
    return tree.args[0] if tree.op == "neg" else -tree


def _linear(tree: Expr) -> tuple[Expr | None, Expr | None]:
    """The a and b of ax + b, with None for a part that is absent."""
    if not tree.args or not tree.symbols:
        return (number(1), None) if tree.symbols else (None, tree)
    parts = [_linear(arg) for arg in tree.args]
    if tree.op in ("+", "-"):
        rate, rest = (
            Expr(tree.op, (a, b)) if a and b else -b if b and tree.op == "-" else a or b
            for a, b in zip(*parts, strict=True)
        )
        return rate, rest
    if tree.op == "*" and not parts[0][0]:
        return _linear(tree.args[1] * tree.args[0])
    if tree.op not in ("*", "/") or parts[1][0]:
        raise ArithmeticError
    rate, rest = (part and Expr(tree.op, (part, tree.args[1])) for part in parts[0])
    return rate, rest


def _variants(statements: Sequence[Expr], story: Story) -> Iterator[Target]:
    """The statements over slots, in each way that their numbers can be matched to the story's."""
    values = slot_values(story.values)
    shares = [q.numeral for q in story.quantities]
    parts = {n.value for n in shares if n.kind in ("percent", "fraction") or n.value == 0.5}

    def slot(value: Fraction) -> int | None:
        order = [*range(FIRST_QUANTITY, len(values)), *range(len(CONSTANTS))]
        exact = [n for n in order if values[n] == value]
        thirds = (
            n
            for n in order
            if (v := values[n]) and v.denominator % 3 == 0 and abs(v - value) < 1e-3
        )
        return exact[0] if exact else next(thirds, None)  # a solution may write 1/3 as 0.333

    def leaf(value: Fraction) -> Term:
        if (found := slot(value)) is not None:
            return found
        if value < 0:
            return "+", ((-1, leaf(-value)),)
        for sign, scaled in ((1, value / 100), (-1, value * 100)):  # percents, and cents
            if (found := slot(scaled)) is not None and found >= FIRST_QUANTITY:
                return "*", ((1, found), (sign, _HUNDRED))
        raise LookupError

    def factors(tree: Expr, sign: int) -> list[tuple[int, Expr]]:
        if tree.op not in ("*", "/"):
            return [(sign, tree)]
        return factors(tree.args[0], sign) + factors(
            tree.args[1], sign * (1 if tree.op == "*" else -1)
        )

    def folded(items: list[tuple[int, Expr]]) -> list[tuple[int, Expr]]:
        """20 / 100 as the story's 20%, and a division by 2 as its "half"."""
        numbers = [(n, sign, tree.value) for n, (sign, tree) in enumerate(items) if tree.value]
        for (m, sign, a), (n, other, b) in permutations(numbers, 2):
            for outer in (1, -1):
                if (both := (a**sign * b**other) ** outer) in parts and {a, b}.isdisjoint(parts):
                    rest = [item for place, item in enumerate(items) if place not in (m, n)]
                    return folded([*rest, (outer, number(both))])
        turned = {
            n: (-sign, number(1 / value))
            for n, sign, value in numbers
            if value not in story.values and (1 / value in story.values or value * 100 == 1)
        }
        return [turned.get(n, item) for n, item in enumerate(items)]

    def term(tree: Expr) -> Term:
        if tree.value is not None:
            return leaf(tree.value)
        if tree.op == "symbol" and tree.name in UNKNOWNS:
            return len(CONSTANTS) + UNKNOWNS.index(tree.name)
        if tree.op in ("*", "/"):
            if tree.args[0].value == -1 and tree.op == "*":
                return term(-tree.args[1])
            items = folded(factors(tree, 1))
            kept = [
                (sign, t)
                for sign, t in items
                if t.value != 1 or (1 in story.values and not tree.symbols)
            ]
            kept += [(1, number(1))] * all(sign < 0 for sign, _ in kept)
            return joined("*", [(sign, term(part)) for sign, part in kept])
        if tree.op in ("+", "-", "=", "neg"):
            signs = {"+": (1, 1), "neg": (-1,)}.get(tree.op, (1, -1))
            terms: list[Signed] = [
                (sign, term(part))
                for sign, part in zip(signs, tree.args, strict=True)
                if part.value != 0 or 0 in story.values
            ]
            return joined("=" if tree.op == "=" else "+", terms)
        if tree.op not in ARITHMETIC:
            raise LookupError
        return tree.op, tuple((1, term(part)) for part in tree.args)

    target = [term(s) for s in statements]
    if len(target) > 1 or isinstance(target[0], int):
        target = [
            t if s.op == "=" else ("ask", ((1, t),))
            for s, t in zip(statements, target, strict=True)
        ]
    used = [n for t in target for n in targets.slots(t)]
    if all(map(targets.is_reachable, target)) and len(used) <= MAX_STEPS:
        for choice in islice(_choices(used, values), MAX_VARIANTS):
            chosen = iter(choice)
            yield tuple(targets.renamed(t, lambda _: next(chosen)) for t in target)  # noqa: B023


def _choices(used: list[int], values: Sequence[Fraction | None]) -> Iterator[tuple[int, ...]]:
    """A slot for each use, of the same value. Those that use most of the story come first."""
    options = [
        [n for n in reversed(range(len(values))) if values[n] == values[slot]]
        if values[slot] is not None
        else [slot]
        for slot in used
    ]
    every = list(islice(product(*options), 2000))
    wanted = Counter({choice: len({n for n in choice if n >= FIRST_QUANTITY}) for choice in every})
    most = max(wanted.values())
    # "One" and "two" are often no quantities at all, so the constant may stand in for them.
    slack = any(values[slot] in (1, 2) for slot in used)
    return (choice for choice, count in wanted.most_common() if count >= most - slack)
