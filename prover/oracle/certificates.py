"""Finds products and squares whose sum shows that some polynomial facts cannot all hold.

A linear program chooses among them. Lean checks the result.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, combinations_with_replacement, islice
from math import lcm

import numpy as np
from scipy.linalg import null_space
from scipy.optimize import linprog
from scipy.sparse import coo_array
from sympy import QQ
from sympy.polys.matrices import DomainMatrix

from mwp_core import deadline
from prover.oracle import semidefinite
from prover.oracle.algebra import Poly, degree, product, used, whole

MAX_PRODUCTS = 900
MAX_MONOMIALS = 500  # rows of the program
MAX_BASIS = 28  # monomials in one square


@dataclass(frozen=True)
class Fact:
    """`0 < poly` or `0 ≤ poly`, with the tactic that proves it."""

    poly: Poly
    strict: bool
    proof: str = "grind"


@dataclass(frozen=True)
class Product:
    """Of some facts and, if there is a `root`, its square."""

    poly: Poly
    facts: tuple[Fact, ...]
    root: Poly = None

    @property
    def strict(self) -> bool:
        return self.root is None and all(fact.strict for fact in self.facts)


@dataclass(frozen=True)
class Certificate:
    """The products times their weights, plus the equations times their multipliers, are zero.

    The weights and the multipliers' coefficients are whole numbers.
    """

    products: Sequence[Product]
    weights: Sequence[int]
    multiples: Sequence[tuple[Poly, Poly]]


def refute(facts: Sequence[Fact], equations: Sequence[Poly], effort: int) -> Certificate | None:
    """`effort` 0 is quick. More brings in general squares, and raises the degree by as much."""
    polys = [*(fact.poly for fact in facts), *equations]
    if not facts:
        return None
    one, atoms = polys[0].ring.one, [polys[0].ring.gens[n] for n in used(*polys)]
    top = max(2, *map(degree, polys))
    for limit in range(2, top + effort + 1) if effort else sorted({2, top}):
        monomials = list(islice(_monomials(atoms, limit), MAX_MONOMIALS + 1))
        if len(monomials) > MAX_MONOMIALS:
            break
        products = [Product(one, ()), *islice(_products(facts, limit), MAX_PRODUCTS)]
        multiples = [(e, m) for e in equations for m in monomials if degree(e) + degree(m) <= limit]
        weights = [p for p in products if len(p.facts) <= 1 and degree(p.poly) + 2 <= limit]
        bases = [
            [m for m in monomials if 2 * degree(m) + degree(weight.poly) <= limit]
            for weight in weights
        ]
        squares = [
            _square(weight, root)
            for weight, basis in zip(weights, bases, strict=True)
            for root in _binomials(basis, few=bool(weight.facts) or not effort)
        ]
        if found := _choose([*products, *squares], multiples):
            return found
        if effort:
            better = _general_squares(products, multiples, weights, bases, monomials)
            if better and (found := _choose([*products, *squares, *better], multiples)):
                return found
    return None


def _monomials(atoms: Sequence[Poly], limit: int) -> Iterator[Poly]:
    for size in range(limit + 1):
        yield from map(product, combinations_with_replacement(atoms, size))


def _products(facts: Sequence[Fact], limit: int) -> Iterator[Product]:
    """Fewest factors first."""
    usable = [(fact, degree(fact.poly)) for fact in facts]
    level = [(Product(f.poly, (f,)), n, d) for n, (f, d) in enumerate(usable) if d <= limit]
    while level:
        yield from (made for made, _, _ in level)
        deadline.check()
        longer = (
            (Product(made.poly * fact.poly, (*made.facts, fact)), n, size + more)
            for made, last, size in level
            for n, (fact, more) in enumerate(usable)
            if n >= last and more and size + more <= limit
        )
        level = list(islice(longer, MAX_PRODUCTS))


def _binomials(basis: Sequence[Poly], few: bool) -> Iterator[Poly]:
    yield from basis[1:]
    for a, b in combinations(basis[: 8 if few else MAX_BASIS], 2):
        yield from (b - a, b + a)


def _square(weight: Product, root: Poly) -> Product:
    return Product(weight.poly * root * root, weight.facts, root)


def _general_squares(
    products: Sequence[Product],
    multiples: Sequence[tuple[Poly, Poly]],
    weights: Sequence[Product],
    bases: Sequence[Sequence[Poly]],
    monomials: Sequence[Poly],
) -> list[Product]:
    rows = {monomial.LM: n for n, monomial in enumerate(monomials)}

    def vectors(polys: Sequence[Poly]) -> semidefinite.Array:
        matrix = np.zeros((len(rows), len(polys)))
        for column, poly in enumerate(polys):
            for monomial, coefficient in poly.items():
                matrix[rows[monomial], column] = coefficient
        return np.asarray(matrix / np.abs(matrix).max(axis=0, initial=1e-12))

    kept = [(w, b) for w, b in zip(weights, bases, strict=True) if len(b) <= MAX_BASIS][:8]
    # Multiples of the equations are free, so only what lies across them has to cancel.
    free = vectors([e * m for e, m in multiples])
    across = null_space(free.T).T if multiples else np.eye(len(rows))
    if not kept or not len(across):
        return []
    blocks = [
        (across @ vectors([w.poly * a * b for a in basis for b in basis])).reshape(
            len(across), len(basis), len(basis)
        )
        for w, basis in kept
    ]
    solved = semidefinite.gram_matrices(across @ vectors([p.poly for p in products]), blocks)
    if not solved:
        return []
    found = {}
    for (weight, basis), gram in zip(kept, solved[1], strict=True):
        for vector in semidefinite.rational_squares(gram):
            terms = (m * QQ(*q.as_integer_ratio()) for m, q in zip(basis, vector, strict=True))
            if root := whole(sum(terms)):
                found[weight.poly, root] = _square(weight, root)
    return list(found.values())


def _choose(
    products: Sequence[Product], multiples: Sequence[tuple[Poly, Poly]]
) -> Certificate | None:
    deadline.check()
    polys = [*(p.poly for p in products), *(e * m for e, m in multiples)]
    rows: dict[object, int] = {"strict": 0}
    scales = [max(map(abs, poly.values()), default=QQ(1)) for poly in polys]
    columns = [
        {rows.setdefault(m, len(rows)): c / scale for m, c in poly.items()}
        for poly, scale in zip(polys, scales, strict=True)
    ]
    for column, made in zip(columns, products, strict=False):
        column |= {0: QQ(1)} if made.strict else {}
    cells = [(float(c), r, n) for n, column in enumerate(columns) for r, c in column.items()]
    values, *places = zip(*cells, strict=True)
    costs = [len(p.facts) ** 2 + (0 if p.root is None else _height(p.root)) for p in products]
    solved = linprog(
        costs + [0] * len(multiples),
        A_eq=coo_array((values, places), shape=(len(rows), len(columns))),
        b_eq=np.eye(1, len(rows))[0],
        bounds=[(0, None)] * len(products) + [(None, None)] * len(multiples),
        method="highs-ds",
        options={"time_limit": min(deadline.left(), 5)},
    )
    if solved.status:
        return None
    # The floats only choose the columns. Their weights are found again exactly.
    chosen = np.flatnonzero(np.abs(solved.x) > 1e-11).tolist()
    table: dict[int, dict[int, object]] = {0: {len(chosen): QQ(1)}}
    for place, n in enumerate(chosen):
        for row, coefficient in columns[n].items():
            table.setdefault(row, {})[place] = coefficient
    reduced, pivots = DomainMatrix(table, (len(rows), len(chosen) + 1), QQ).rref()
    if len(chosen) in pivots:
        return None
    cell = reduced.to_dok()
    exact = {chosen[p]: cell.get((row, len(chosen)), 0) for row, p in enumerate(pivots)}
    if any(weight < 0 for n, weight in exact.items() if n < len(products)):
        return None
    weights = {n: weight / scales[n] for n, weight in exact.items() if weight}
    common = lcm(*(int(weight.denominator) for weight in weights.values()))
    multipliers: dict[Poly, Poly] = {}
    for n, (equation, monomial) in enumerate(multiples, len(products)):
        if n in weights:
            multipliers[equation] = multipliers.get(equation, 0) + monomial * weights[n] * common
    kept = [n for n in range(len(products)) if n in weights]
    return Certificate(
        [products[n] for n in kept],
        [int(weights[n] * common) for n in kept],
        [*multipliers.items()],
    )


def _height(root: Poly) -> float:
    """Small coefficients make a proof easier to read."""
    return float(np.log(1 + sum(float(abs(c)) for c in root.values())))
