"""Proves inequalities and signs from a goal's hypotheses, by certificates that Lean checks."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial

from prover.goals import Goal, Term
from prover.oracle.algebra import Algebra, Comparison, Poly, Quotient, used, whole
from prover.oracle.certificates import Certificate, Fact, Product, refute
from prover.oracle.forms import ORDERED_FIELDS, WHOLE, givens, negation, relation
from prover.query import Query

_HOME = "Lean.Grind.OrderedRing."


class Signs:
    """What the hypotheses say about the signs of polynomials in one type."""

    def __init__(self, query: Query, type_: str, statements: Sequence[Term] | None = None) -> None:
        self.algebra = Algebra(type_)
        self._home = "" if query.knows("sq_nonneg") else _HOME
        self._linear = "grind" if "grind_linarith" in query.place.missing else "grind_linarith"
        self._linear = "omega" if self.algebra.type == "Int" else self._linear
        self.spelled = True  # whether a sum of integers is written out
        self._names = query.deep.fresh("k")
        self._given = self.algebra.comparisons(statements or givens(query.deep))
        self.equations = [whole(c.value.top) for c in self._given if c.sign == "=" and c.value.top]
        self._plain = [self._fact(c) for c in self._given if c.sign in "≤<" and not c.value.bottom]

    def _fact(self, given: Comparison, proof: str = "grind") -> Fact:
        poly, strict = given.value.top, given.sign == "<"
        if strict and self.algebra.type == "Int":
            return Fact(poly - 1, False, proof)
        return Fact(poly, strict, proof)

    def _naturals(self) -> list[Fact]:
        pairs = zip(self.algebra.atoms, self.algebra.ring.gens, strict=False)
        return [
            Fact(poly, False) for atom, poly in pairs if atom.type == "Nat" or atom.op == "Nat.cast"
        ]

    @cached_property
    def facts(self) -> list[Fact]:
        """Inequalities, with their denominators multiplied out where the signs are known."""
        cleared = (self._cleared(c) for c in self._given if c.sign in "≤<" and c.value.bottom)
        return [*self._plain, *filter(None, cleared)]

    def _cleared(self, given: Comparison) -> Fact | None:
        top, proofs = given.value.top, []
        for factor in dict.fromkeys(given.value.bottom):
            sides = ((s, self._prove(self._plain, s * factor, True)) for s in (1, -1))
            side, proof = next((each for each in sides if each[1]), (0, None))
            if not proof:
                return None
            top *= side ** given.value.bottom.count(factor)
            proofs.append((Fact(side * factor, True, proof), given.value.bottom.count(factor)))
        show, sign = self.algebra.show, given.sign
        factors = [fact for fact, count in proofs for _ in range(count)]
        scaled = self._product([f"(by grind : 0 {sign} {given.difference})"], factors, sign == "<")
        shown = " * ".join(f"({show(fact.poly)})" for fact in factors)
        lines = [
            f"have {next(self._names)} : {show(f.poly)} ≠ 0 := {self._term(f, '≠')}"
            for f, _ in proofs
        ]
        same = f"({given.difference}) * {shown} = {show(top)}"
        lines += [
            f"have {(name := next(self._names))} : {same} := by grind",
            f"exact {name} ▸ {scaled}",
        ]
        return self._fact(replace(given, value=Quotient(top)), "; ".join(map(_sealed, lines)))

    def _term(self, fact: Fact, sign: str) -> str:
        if fact.proof == "grind":
            simple = sign != "≠" and (self.algebra.type != "Int" or fact.poly.is_linear)
            return f"by {self._linear if simple else 'grind'}"
        stated = f"0 {'<' if fact.strict else '≤'} {self.algebra.show(fact.poly)}"
        if sign == ("<" if fact.strict else "≤"):
            return f"by {fact.proof}"
        return f"by (have : {stated} := by {fact.proof}); grind"

    def _product(self, terms: list[str], facts: Sequence[Fact], strict: bool) -> str:
        sign, law = ("<", "mul_pos") if strict else ("≤", "mul_nonneg")
        terms += [f"({self._term(f, sign)} : 0 {sign} {self.algebra.show(f.poly)})" for f in facts]
        text = terms[0]
        for count, term in enumerate(terms[1:]):
            text = f"{self._home}{law} {f'({text})' if count else text} {term}"
        return text

    def _hint(self, made: Product) -> str | None:
        if (
            made.root is None
            and len(made.facts) < 2
            and all(f.proof == "grind" for f in made.facts)
        ):
            return None
        square = (
            []
            if made.root is None
            else [f"{self._home}sq_nonneg (a := {self.algebra.show(made.root)})"]
        )
        square = [f"({text})" for text in square] if made.facts else square
        return f"have := {self._product(square, made.facts, made.strict)}"

    def lines(self, certificate: Certificate, assumed: Fact | None = None) -> list[str]:
        """`assumed` is the negated goal."""
        show, products = self.algebra.show, certificate.products
        lines = [hint for made in products if (hint := self._hint(made))]
        whole_sum = [*(made.poly for made in products), *(e * m for e, m in certificate.multiples)]
        if not lines and all(poly.is_linear for poly in whole_sum):
            return [self._linear]
        if self.algebra.type == "Int" and self.spelled:
            return [*["false_or_by_contra"] * bool(assumed), *self._summed(certificate)]
        needed = any(assumed in made.facts and self._hint(made) for made in products)
        lines += [
            f"have := congrArg (({show(whole(multiplier))}) * ·) (by grind : {show(equation)} = 0)"
            for equation, multiplier in certificate.multiples
            if not multiplier.is_ground
        ]
        plain = (e for e, multiplier in certificate.multiples if multiplier.is_ground)
        lines += [f"have : {show(equation)} = 0 := by grind" for equation in plain]
        return [*["false_or_by_contra"] * needed, *lines, self._linear.replace("omega", "grind")]

    def _summed(self, certificate: Certificate) -> list[str]:
        """Over the integers, `grind` loses its way among many monomials. So the sum is given."""
        show, lines, parts = self.algebra.show, [], []
        for made, weight in zip(certificate.products, certificate.weights, strict=True):
            factors = [f"({show(made.root)}) ^ 2"] if made.root is not None else []
            text = " * ".join(factors + [f"({show(fact.poly)})" for fact in made.facts]) or "1"
            parts.append(f"{weight} * ({text})")
            if not made.poly.is_linear:
                proof = (self._hint(made) or "have := by grind").removeprefix("have ")
                lines.append(f"have : 0 ≤ {text} {proof}")
        for equation, multiplier in certificate.multiples:
            parts.append(text := f"({show(multiplier)}) * ({show(equation)})")
            lines.append(f"have : {text} = 0 := Int.mul_eq_zero.mpr (.inr (by grind))")
        return [f"have : {' + '.join(parts)} = (0 : Int) := by grind", *lines, "omega"]

    def _refute(self, facts: Sequence[Fact], last: Fact, effort: int) -> Certificate | None:
        """Only facts that are linked to the last one take part, and first only its own atoms'."""
        facts = [f for f in dict.fromkeys([*facts, *self._naturals(), last]) if f.poly or f.strict]
        atoms, tried = set(used(last.poly)), set[int]()
        while atoms != tried or not atoms:
            near = [fact for fact in facts if set(used(fact.poly)) <= atoms]
            equations = [e for e in self.equations if set(used(e)) <= atoms]
            if (found := refute(near, equations, effort)) or not atoms:
                return found
            tried = set(atoms)
            for poly in (*(fact.poly for fact in facts), *self.equations):
                atoms |= set(used(poly)) if tried & set(used(poly)) else set()
        return None

    def _prove(
        self, facts: Sequence[Fact], poly: Poly, strict: bool, effort: int = 0
    ) -> str | None:
        against = self._fact(Comparison("≤" if strict else "<", Quotient(-poly), ""))
        found = self._refute(facts, against, effort)
        if not found:
            return None
        return "; ".join(map(_sealed, self.lines(found, against)))

    def prove(self, claim: Term, effort: int = 0) -> list[str] | None:
        """The lines that prove an inequality, or None."""
        for given in self.algebra.comparisons([negation(claim)]):
            against = self._cleared(given) if given.value.bottom else self._fact(given)
            if against and (found := self._refute(self.facts, against, effort)):
                return self.lines(found, against)
        return None

    def sign(self, term: Term, sign: str, bound: int = 0) -> str | None:
        """A proof of `bound sign term`, as a term."""
        number = Term("number", term.type, str(bound))
        lines = self.prove(Term("LT.lt" if sign == "<" else "LE.le", "Prop", "", (number, term)))
        return f"by {'; '.join(map(_sealed, lines))}" if lines else None

    def contradiction(self, effort: int) -> list[str] | None:
        facts = list(
            dict.fromkeys([*self.facts, *self._naturals(), Fact(self.algebra.ring.one, True)])
        )
        found = refute(facts, self.equations, effort)
        return self.lines(found) if found else None


def _sealed(line: str) -> str:
    """So that a `by` at its end does not swallow what follows on the line."""
    return f"({line})" if ":= by" in line else line


def ordered_types(goal: Goal) -> list[str]:
    """Those in which something is compared, the target's first."""
    found = filter(None, map(relation, [goal.target, *givens(goal)]))
    types = (
        Algebra(left.type).type for _, left, _ in found if left.type in (*ORDERED_FIELDS, *WHOLE)
    )
    return list(dict.fromkeys(types))


def _certificates(query: Query, effort: int) -> Iterator[str]:
    """Over the integers, the short proof comes first and then the sure one."""
    goal = query.deep
    sign, left, right = relation(goal.target) or ("", goal.target, goal.target)
    for type_ in ordered_types(goal)[:2]:
        direct = Algebra(left.type).type == type_ and sign != "≠"
        signs = Signs(query, type_, None if direct else [*givens(goal), negation(goal.target)])
        for signs.spelled in (False, True)[: 1 + (type_ == "Int")]:
            if not direct:
                lines = signs.contradiction(effort)
                lines = lines and ["false_or_by_contra"] * (goal.target.op != "False") + lines
            elif sign == "=":
                lines = _both_ways(signs, left, right, effort)
            else:
                lines = signs.prove(goal.target, effort)
            if not lines:
                break
            yield "\n".join(lines)


def _both_ways(signs: Signs, left: Term, right: Term, effort: int) -> list[str] | None:
    lines = ["apply Std.le_antisymm"]
    for sides in ((left, right), (right, left)):
        if not (found := signs.prove(Term("LE.le", "Prop", "", sides), effort)):
            return None
        lines += [("  " if n else "· ") + line for n, line in enumerate(found)]
    return lines


quick, thorough, exhaustive = (partial(_certificates, effort=effort) for effort in (0, 1, 3))
