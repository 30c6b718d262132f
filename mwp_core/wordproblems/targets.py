"""A program with order and grouping taken out (an M-tree), and every right next step towards it.

A term is an operand's slot, or an operation with signed terms. Sums, products and equations hold
any number of terms: the sign is that of the term, of its exponent, or of its side.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import combinations
from typing import TypeAlias

from mwp_core.expression import Expr
from mwp_core.wordproblems.programs import COMMUTATIVE, operand

Signed: TypeAlias = tuple[int, "Term"]
Term: TypeAlias = int | tuple[str, tuple[Signed, ...]]
Target: TypeAlias = tuple[Term, ...]
Move: TypeAlias = tuple[str, int, int]  # an operation on two slots; "ask" takes one slot twice

_INVERSE = {"+": "-", "*": "/", "=": "-"}


def joined(op: str, parts: Sequence[Signed]) -> Term:
    """A sum, product or equation, with those of its own kind inside it opened up.

    >>> joined("+", [(1, 5), (-1, joined("+", [(1, 6), (-1, 7)]))])
    ('+', ((1, 5), (-1, 6), (1, 7)))
    """
    flat: list[Signed] = []
    for sign, term in parts:
        if op in _INVERSE and not isinstance(term, int) and term[0] == op.replace("=", "+"):
            flat += [(sign * inner, part) for inner, part in term[1]]
        else:
            flat.append((sign, term))
    return flat[0][1] if op in "+*" and len(flat) == 1 and flat[0][0] > 0 else (op, tuple(flat))


def renamed(term: Term, slot: Callable[[int], int]) -> Term:
    if isinstance(term, int):
        return slot(term)
    return term[0], tuple((sign, renamed(part, slot)) for sign, part in term[1])


def slots(term: Term) -> list[int]:
    return [term] if isinstance(term, int) else [n for _, part in term[1] for n in slots(part)]


def is_reachable(term: Term) -> bool:
    """Steps have no unary minus: a sum needs a positive term, and an equation two sides."""
    if isinstance(term, int):
        return True
    signs = {sign for sign, _ in term[1]}
    return signs >= ({1, -1} if term[0] == "=" else {1}) and all(
        is_reachable(p) for _, p in term[1]
    )


def _merges(op: str, parts: Sequence[Signed]) -> Iterator[tuple[Move, int, int, int]]:
    """Each move that joins two operands among `parts`, their places, and the result's sign."""
    leaves = [(n, sign, term) for n, (sign, term) in enumerate(parts) if isinstance(term, int)]
    if op == "ask" and leaves:
        yield (op, leaves[0][2], leaves[0][2]), 0, 0, 1
    for (m, sign, a), (n, other, b) in combinations(leaves, 2):
        rest = {s for place, (s, _) in enumerate(parts) if place not in (m, n)}
        options = [(op, a, b, 1)]
        if op in _INVERSE and (rest or op != "="):
            same, inverse = op.replace("=", "+"), _INVERSE[op]
            differing = [(inverse, a, b, sign), (inverse, b, a, other)]
            options = [(same, a, b, sign)] if sign == other else differing
        for name, first, second, result in options:
            if rest | {result} >= ({1, -1} if op == "=" and rest else {1}):
                pair = sorted((first, second)) if name in COMMUTATIVE else (first, second)
                yield (name, pair[0], pair[1]), m, n, result


def moves(target: Target) -> set[Move]:
    """Equations come first, in any order; then what is asked, in its order.

    >>> sorted(moves((("+", ((1, 5), (-1, 6), (1, 7))),)))
    [('+', 5, 7), ('-', 5, 6), ('-', 6, 5), ('-', 6, 7), ('-', 7, 6)]
    """
    equations: list[Term] = [t for t in target if not isinstance(t, int) and t[0] == "="]
    waiting = equations or list(target[:1])
    found = set()
    while waiting:
        if not isinstance(term := waiting.pop(), int):
            found |= {move for move, *_ in _merges(*term)}
            waiting += [part for _, part in term[1]]
    return found


def after(target: Target, move: Move, slot: int) -> Target:
    """What is left to do once `move` has put its result in `slot`, wherever that result fits."""

    def rewrite(term: Term) -> Term:
        if isinstance(term, int):
            return term
        op, parts = term[0], [(sign, rewrite(part)) for sign, part in term[1]]
        while merge := next((m for m in _merges(op, parts) if m[0] == move), None):
            if len(parts) <= 2:
                return slot
            _, m, n, sign = merge
            parts = [part for place, part in enumerate(parts) if place not in (m, n)]
            parts.append((sign, slot))
        return op, tuple(parts)

    return tuple(term for term in map(rewrite, target) if not isinstance(term, int))


def as_tree(term: Term, leaf: Callable[[int], Expr] = operand) -> Expr:
    """The one binary tree that stands for all of a term's spellings."""
    if isinstance(term, int):
        return leaf(term)
    op, parts = term
    if op == "ask":
        return as_tree(parts[0][1], leaf)
    if op not in _INVERSE:
        return Expr(op, tuple(as_tree(part, leaf) for _, part in parts))
    if op == "=":
        sides = [joined("+", [(1, part) for s, part in parts if s == side]) for side in (1, -1)]
        return Expr(op, tuple(as_tree(side, leaf) for side in sides))
    first, *rest = sorted(parts, key=lambda part: (-part[0], -len(slots(part[1])), slots(part[1])))
    return reduce(
        lambda tree, part: Expr(
            op if part[0] > 0 else _INVERSE[op], (tree, as_tree(part[1], leaf))
        ),
        rest,
        as_tree(first[1], leaf),
    )
