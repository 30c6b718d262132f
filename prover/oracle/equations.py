"""Eliminates unknowns from a goal's equations, and splits on the factors of what is left."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from mwp_core import deadline
from prover.oracle.algebra import MAX_TERMS, Algebra, Poly, degree, factored, used, whole
from prover.oracle.forms import givens, relation
from prover.query import Query

MAX_PAIRS = 150
MAX_BITS = 400  # of a coefficient
MAX_SPLITS = 2


def consequences(equations: Sequence[Poly]) -> list[Poly]:
    """A reduced Gröbner basis, or as much of one as is found within the limits."""
    basis = _reduced([equation for equation in equations if equation])
    pairs = list(combinations(basis, 2))
    for _ in range(MAX_PAIRS):
        if not pairs:
            break
        deadline.check()
        ring = basis[0].ring
        pairs.sort(key=lambda pair: -sum(ring.monomial_lcm(pair[0].LM, pair[1].LM)))
        a, b = pairs.pop()
        common = ring.monomial_lcm(a.LM, b.LM)
        if common == ring.monomial_mul(a.LM, b.LM):
            continue
        lifted = [p.mul_monom(ring.monomial_div(common, p.LM)) for p in (a, b)]
        if new := (lifted[0] - lifted[1]).rem(basis):
            new = new.monic()
            bits = max(c.denominator.bit_length() + c.numerator.bit_length() for c in new.values())
            if len(new) > MAX_TERMS / 4 or bits > MAX_BITS or degree(new) > 16:
                return basis
            pairs += [(old, new) for old in basis]
            basis.append(new)
    return _reduced(basis)


def _reduced(polys: list[Poly]) -> list[Poly]:
    for n, poly in enumerate(polys):
        deadline.check()
        others = [other for k, other in enumerate(polys) if k != n and other]
        polys[n] = poly.rem(others) if others else poly
    return [poly.monic() for poly in polys if poly]


def equations_of(query: Query, algebra: Algebra) -> list[Poly]:
    return [c.value.top for c in algebra.comparisons(givens(query.deep)) if c.sign == "="]


def _eliminated(equations: Sequence[Poly]) -> Iterator[Poly]:
    """Each unknown in turn is the one that is left."""
    ring, atoms = equations[0].ring, used(*equations)
    for last in atoms[::-1][:4]:
        order = tuple(ring.symbols[n] for n in (*(n for n in atoms if n != last), last))
        small = ring.clone(symbols=order)
        yield from (p.set_ring(ring) for p in consequences([e.set_ring(small) for e in equations]))


def splits(query: Query) -> Iterator[str]:
    name = next(query.deep.fresh())
    types = (
        left.type
        for sign, left, _ in filter(None, map(relation, givens(query.deep)))
        if sign == "="
    )
    for type_ in dict.fromkeys(Algebra(t).type for t in types):
        algebra = Algebra(type_)
        equations = [equation for equation in equations_of(query, algebra) if equation]
        if not equations or (max(map(degree, equations)) < 2):
            continue
        known, options = {whole(e.monic()) for e in equations}, []
        for poly in dict.fromkeys(whole(p.monic()) for p in (*equations, *_eliminated(equations))):
            factors = factored(poly)[1]
            if sum(power for _, power in factors) > 1 or (
                len(used(poly)) == 1 and poly not in known and poly.is_linear
            ):
                size = len(used(poly)) + max(degree(f) for f, _ in factors) + degree(poly) / 10
                options.append((size, factors))
        for _, factors in sorted(options, key=lambda option: option[0])[:MAX_SPLITS]:
            yield _split(algebra, factors, name, equations)


def _split(
    algebra: Algebra, factors: Sequence[tuple[Poly, int]], name: str, equations: Sequence[Poly]
) -> str:
    show, cases = algebra.show, []
    for factor, _ in factors:  # with no subtraction, a case can be cast to the natural numbers
        left = factor.ring({m: c for m, c in factor.items() if c > 0 and any(m)})
        cases.append(f"{show(left)} = {show(left - factor)}")
    proof = "by grind"
    if sum(power for _, power in factors) > 1:
        zero = " * ".join(f"({show(f)})" for f, power in factors for _ in range(power))
        if algebra.type == "Int":  # in a field, `grind` divides by itself
            lines = [f"have : {show(equation)} = 0 := by grind" for equation in equations]
            lines += [f"have : {zero} = 0 := by grind", "simp only [Int.mul_eq_zero] at this"]
            proof = "\n  ".join(["by", *lines, "first | omega | grind"])
    return f"obtain {' | '.join([name] * len(cases))} : {' ∨ '.join(cases)} := {proof}"


def divisors(query: Query) -> Iterator[str]:
    """If A·y + B = 0 in integers, with A linear in the other unknown, then A divides a number."""
    algebra, name = Algebra("Int"), next(query.deep.fresh())
    equations = [e for e in equations_of(query, algebra) if len(used(e)) == 2]
    for equation, n in ((e, n) for e in equations for n in used(e)):
        unknown = algebra.ring.gens[n]
        equation = equation * (1 if equation.diff(unknown).LC > 0 else -1)
        slope = equation.diff(unknown)
        if equation.degree(unknown) == 1 and degree(slope) == 1:
            quotient, rest = divmod(equation - slope * unknown, slope)
            scale, quotient = quotient.clear_denoms()
            sign = 1 if rest.LC > 0 else -1
            claim = f"{algebra.show(slope)} ∣ {algebra.show(sign * scale * rest)}"
            if rest and not any(claim in tactic for tactic in query.state.history()):
                cofactor = algebra.show(-sign * (scale * unknown + quotient))
                given = f"have : {algebra.show(equation)} = 0 := by grind"
                yield f"have {name} : {claim} := ⟨{cofactor}, by ({given}); grind⟩"
                return
