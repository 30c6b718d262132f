"""States what is known of each root, logarithm, floor and so on in a goal, by Mathlib's names."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cached_property
from math import prod

from sympy import factorint

from prover.goals import Term
from prover.oracle.algebra import Algebra, Poly, TooLarge
from prover.oracle.enumeration import claim_first
from prover.oracle.equations import consequences, equations_of
from prover.oracle.forms import ADD, DIV, DVD, MOD, MUL, POW, givens, numeral, relation
from prover.oracle.inequalities import Signs
from prover.oracle.values import constant
from prover.query import Query

MAX_LAWS = 24
SMALL = 10**18  # numerals up to this are factorised

Law = tuple[str, str]  # a statement and its proof


def _real(op: str, text: str, *args: Term) -> Term:
    return Term(op, "Real", text, args)


def _log(term: Term) -> Term:
    return _real("Real.log", f"Real.log {term.typed}", term)


class _Laws:
    """Each method gives the laws of one kind of term, and may queue terms that they bring in."""

    def __init__(self, query: Query) -> None:
        self.query, self.waiting = query, query.deep.terms()

    @cached_property
    def signs(self) -> Signs:
        return Signs(self.query, "Real")

    @cached_property
    def _basis(self) -> tuple[Algebra, list[Poly]]:
        algebra = Algebra("Real")
        return algebra, consequences(equations_of(self.query, algebra))

    def exact(self, term: Term) -> Fraction | None:
        """Its value, if that is rational and the equations fix it."""
        if (value := constant(term)) is not None:
            near = Fraction(value).limit_denominator(1000)
            return (
                Fraction(value)
                if not isinstance(value, float)
                else near
                if abs(near - value) < 1e-11
                else None
            )
        algebra, basis = self._basis
        try:
            made = algebra.of(term)
        except TooLarge:
            return None
        rest = made.top.rem(basis) if basis else made.top
        fixed = rest.is_ground and not made.bottom
        return Fraction(int(rest.LC.numerator), int(rest.LC.denominator)) if fixed else None

    def positive(self, term: Term) -> str | None:
        """A proof that it is."""
        parts = (
            [self.positive(arg) for arg in term.args[: 2 if term.op == MUL else 1]]
            if term.op in (MUL, POW, "Real.sqrt")
            else [None]
        )
        if term.op == "Real.exp":
            return "Real.exp_pos _"
        if all(parts) and term.op == MUL:
            return f"mul_pos ({parts[0]}) ({parts[1]})"
        if all(parts) and term.op == POW and term.args[1].type != "Int":
            law = "pow_pos" if term.args[1].type == "Nat" else "Real.rpow_pos_of_pos"
            return f"{law} ({parts[0]}) _"
        if all(parts) and term.op == "Real.sqrt":
            return f"Real.sqrt_pos.mpr ({parts[0]})"
        return self.signs.sign(term, "<")

    def sqrt(self, term: Term, inner: Term) -> Iterator[Law]:
        root, value = f"√{inner.typed}", self.exact(inner)
        because = "Real.sqrt_eq_cases.mpr (.inl ⟨by grind, by grind⟩)"
        if value is not None and 0 <= (size := value.numerator * value.denominator) < SMALL:
            square = prod(p ** (k // 2) for p, k in factorint(size).items()) if size else 0
            factor, rest = (
                numeral(Fraction(square, value.denominator), "Real"),
                size and size // square**2,
            )
            if rest <= 1:
                yield f"{root} = {factor}", because
                return
            if inner.text != str(rest):
                simpler = Term("number", "Real", str(rest))
                yield from self.sqrt(_real(term.op, "", simpler), simpler)
                yield f"{root} = {factor} * √{rest}", because
                return
        yield f"0 ≤ {root}", "Real.sqrt_nonneg _"
        if proof := self.signs.sign(inner, "≤") or ((constant(inner) or 0) > 0 and "by grind"):
            yield f"{root} * {root} = {inner.text}", f"Real.mul_self_sqrt ({proof})"
            if proof := self.positive(inner):
                yield f"0 < {root}", f"Real.sqrt_pos.mpr ({proof})"
        else:
            square = f"0 ≤ {inner.typed} ∧ {root} * {root} = {inner.text}"
            cases = f"Real.sqrt_eq_cases (x := {inner.text}) (y := {root})"
            yield (
                f"{square} ∨ {inner.typed} < 0 ∧ {root} = 0",
                f"by have := ({cases}).mp rfl; have := sq_nonneg (a := {root}); grind",
            )

    def log(self, term: Term, inner: Term) -> Iterator[Law]:
        log, value = _log(inner).text, self.exact(inner)
        if inner.op == "number" and value and value < SMALL:
            yield from self._log_of_numeral(int(value))
        elif inner.op == POW and inner.args[1].type == "Nat":
            self.waiting.append(base := _log(inner.args[0]))
            yield f"{log} = {inner.args[1].typed} * {base.text}", "by rw [Real.log_pow] <;> grind"
        elif inner.op == POW and (proof := self.positive(inner.args[0])):
            self.waiting.append(base := _log(inner.args[0]))
            yield f"{log} = {inner.args[1].typed} * {base.text}", f"Real.log_rpow ({proof}) _"
        elif inner.op == "Real.sqrt" and (proof := self.signs.sign(inner.args[0], "≤")):
            self.waiting.append(base := _log(inner.args[0]))
            yield f"{log} = {base.text} / 2", f"Real.log_sqrt ({proof})"
        elif inner.op in (MUL, DIV) and all(proofs := [self.positive(a) for a in inner.args]):
            self.waiting += (parts := [_log(arg) for arg in inner.args])
            sign, law = ("+", "mul") if inner.op == MUL else ("-", "div")
            nonzero = (
                f"(by have : 0 < {a.typed} := ({p}); grind)"
                for a, p in zip(inner.args, proofs, strict=True)
            )
            yield (
                f"{log} = {parts[0].text} {sign} {parts[1].text}",
                f"Real.log_{law} {' '.join(nonzero)}",
            )
        elif proof := self.signs.sign(inner, "<", 1):
            yield f"0 < {log}", f"Real.log_pos ({proof})"
        if value and value > 0 and inner.variables and inner.op not in (MUL, DIV):
            top, bottom = (Term("number", "Real", str(n)) for n in value.as_integer_ratio())
            same = (
                top
                if value.denominator == 1
                else _real(DIV, f"{top.text} / {bottom.text}", top, bottom)
            )
            self.waiting.append(_log(same))
            yield f"{log} = {_log(same).text}", "congrArg _ (by grind)"

    def _log_of_numeral(self, number: int) -> Iterator[Law]:
        if number == 1:
            yield "Real.log 1 = 0", "Real.log_one"
            return
        prime, power = min(factorint(number).items())
        if prime == number:
            yield f"0 < Real.log {number}", "Real.log_pos (by grind)"
            return
        rest = number // prime**power
        self.waiting += [_log(Term("number", "Real", str(n))) for n in (prime, rest) if n > 1]
        factors = f"{prime} ^ {power}" + f" * {rest}" * (rest > 1)
        same = f"show Real.log {number} = Real.log ({factors}) from congrArg _ (by grind)"
        steps = [same, *["Real.log_mul (by grind) (by grind)"] * (rest > 1), "Real.log_pow"]
        sum_ = f"{power} * Real.log {prime}" + f" + Real.log {rest}" * (rest > 1)
        yield f"Real.log {number} = {sum_}", f"by rw [{', '.join(steps)}] <;> grind"

    def power(self, term: Term, base: Term, exponent: Term) -> Iterator[Law]:
        if exponent.type == "Real" and (proof := self.positive(term)):
            self.waiting.append(_log(term))
            yield f"0 < {term.typed}", proof
        elif exponent.variables and term.type == "Nat" and (constant(base) or 0) > 1:
            yield f"{exponent.text} < {term.text}", "Nat.lt_pow_self (by decide)"

    def equation(self, term: Term, *sides: Term) -> Iterator[Law]:
        """Brings an unknown down from an exponent, or out of a modulus."""
        powers = (t for side in sides for t in side.walk() if t.op == POW)
        if term not in givens(self.query.deep):
            return
        if sides[0].op == MOD and sides[0].type == "Nat" and sides[0].args[1].variables:
            yield from self._congruence(*sides)
        elif any(t.args[1].type == "Real" for t in powers) and sides[0].op != "Real.log":
            self.waiting += (logs := [_log(side) for side in sides])
            yield f"{logs[0].text} = {logs[1].text}", "congrArg _ (by grind)"

    def _congruence(self, left: Term, right: Term) -> Iterator[Law]:
        number, modulus = left.args
        if right.op == MOD and right.args[1] == modulus:
            proof = "Nat.dvd_of_mod_eq_zero (Nat.sub_mod_eq_zero_of_mod_eq (by omega))"
            a, b = sorted((number, right.args[0]), key=lambda term: -(constant(term) or 0))
            yield f"{modulus.text} ∣ {a.typed} - {b.typed}", proof
        else:
            same = f"(‹_› : {left.text} = {right.text})"
            yield f"{modulus.text} ∣ {number.typed} - {right.typed}", f"{same} ▸ Nat.dvd_sub_mod _"

    def floor(self, term: Term, inner: Term) -> Iterator[Law]:
        if inner.type == "Real":
            low, high = (
                ("floor_le", "lt_floor_add_one")
                if "floor" in term.op
                else ("le_ceil", "ceil_lt_add_one")
            )
            yield from (("", f"Int.{law} {inner.typed}") for law in (low, high))

    def sine(self, term: Term, inner: Term) -> Iterator[Law]:
        yield "", f"Real.sin_sq_add_cos_sq {inner.typed}"
        name = term.op.removeprefix("Real.")
        if name == "tan":
            yield "", f"Real.tan_eq_sin_div_cos {inner.typed}"
        elif inner.op == ADD or (inner.op == MUL and inner.args[0].text == "2"):
            parts = inner.args[inner.op == MUL :]
            self.waiting += [_real("Real.sin", "", part) for part in parts]
            law = f"Real.{name}_{'add' if inner.op == ADD else 'two_mul'}"
            yield "", " ".join([law, *(part.typed for part in parts)])

    def divides(self, term: Term, divisor: Term, multiple: Term) -> Iterator[Law]:
        if divisor.variables and term in givens(self.query.deep):
            claim, law = f"{divisor.text} ≤ {multiple.text}", f"{divisor.type}.le_of_dvd"
            if (size := constant(multiple) or 0) > 0:
                same = f"show {multiple.text} = {size} by decide +kernel"
                given = "‹_›" if multiple.op == "number" else f"(({same}) ▸ ‹_›)"
                yield f"{divisor.text} ≤ {size}", f"{law} (by decide) {given}"
            elif positive := Signs(self.query, "Int").sign(multiple, "<"):
                yield claim, f"{law} ({positive}) ‹_›"
            else:
                yield f"0 < {multiple.typed} → {claim}", f"({law} · ‹_›)"
            if divisor.type == "Int" and (constant(multiple) or 0) > 0:
                yield (
                    f"-{divisor.typed} ≤ {multiple.text}",
                    f"{law} (by decide) (Int.neg_dvd.mpr ‹_›)",
                )

    def remainder(self, term: Term, number: Term, modulus: Term) -> Iterator[Law]:
        if term.type == "Nat" and modulus.variables:
            yield f"0 < {modulus.text} → {term.text} < {modulus.text}", "Nat.mod_lt _"
            yield "", f"Nat.div_add_mod {number.typed} {modulus.typed}"

    def prime(self, term: Term, number: Term) -> Iterator[Law]:
        if number.variables and term in givens(self.query.deep):
            yield f"2 ≤ {number.text}", "Nat.Prime.two_le ‹_›"
            yield f"{number.text} = 2 ∨ {number.typed} % 2 = 1", "Nat.Prime.eq_two_or_odd ‹_›"

    def gcd(self, term: Term, a: Term, b: Term) -> Iterator[Law]:
        if term.variables:
            laws = ("gcd_dvd_left", "gcd_dvd_right", *["gcd_mul_lcm"] * (term.op == "Nat.lcm"))
            yield from (("", f"Nat.{law} {a.typed} {b.typed}") for law in laws)


def _instances(*laws: str) -> Callable[..., Iterator[Law]]:
    """Laws that take the term's own arguments."""
    return lambda _, __, *args: (("", " ".join([law, *(a.typed for a in args)])) for law in laws)


def _inverses(_: _Laws, __: Term, bijection: Term, *___: Term) -> Iterator[Law]:
    yield f"∀ x, {bijection.text}.2 ({bijection.text}.1 x) = x", f"{bijection.text}.left_inv"
    yield f"∀ x, {bijection.text}.1 ({bijection.text}.2 x) = x", f"{bijection.text}.right_inv"


_BY_HEAD: dict[str, Callable[..., Iterator[Law]]] = {
    "Real.sqrt": _Laws.sqrt, "Real.log": _Laws.log, POW: _Laws.power, "Eq": _Laws.equation,
    "Int.floor": _Laws.floor, "Int.ceil": _Laws.floor, "Real.sin": _Laws.sine,
    "Real.cos": _Laws.sine, "Real.tan": _Laws.sine, DVD: _Laws.divides, "Nat.Prime": _Laws.prime,
    MOD: _Laws.remainder,
    "Nat.gcd": _Laws.gcd, "Nat.lcm": _Laws.gcd, "Equiv.invFun": _inverses,
    "abs": _instances("abs_cases"), "Real.exp": _instances("Real.exp_pos", "Real.add_one_le_exp"),
    "Real.pi": _instances("Real.pi_gt_three", "Real.pi_lt_four"),
    "Complex.I": _instances("Complex.I_mul_I"), "Nat.factorial": _instances("Nat.factorial_pos"),
}  # fmt: skip


def laws(query: Query) -> Iterator[str]:
    """One tactic with the laws that are not yet stated. A law that fails is passed over."""
    maker, names, said = (
        _Laws(query),
        query.deep.fresh("l"),
        "\n".join(query.state.history()) + "\n",
    )
    seen, found = set(), dict[str, None]()
    for term in maker.waiting:
        if term not in seen and term.op in _BY_HEAD and len(found) < MAX_LAWS:
            seen.add(term)
            for claim, proof in _BY_HEAD[term.op](maker, term, *term.args):
                key = f" : {claim} :=" if claim else f" := {proof}\n"
                if key not in said:
                    said += key
                    found[f"{f' : {claim}' * bool(claim)} := {proof}"] = None
    if found:
        yield "\n".join(f"try have {next(names)}{law}" for law in found)


def values(query: Query) -> Iterator[str]:
    """Claims the value of a floor, a root or a power, and leaves the proof to the search."""
    maker, name = _Laws(query), next(query.deep.fresh())
    for term in query.deep.terms():
        if term.op == POW and term.args[1].type == "Real" and (value := maker.exact(term)):
            claim = f"{term.text} = {numeral(value, 'Real')}"
            if term not in query.deep.target.args and not any(
                claim in t for t in query.state.history()
            ):
                yield claim_first(name, claim, f"simp only [{name}] at *")
                return
        if (
            term.op in ("Int.floor", "Int.ceil", "Real.sqrt")
            and (value := maker.exact(term)) is not None
        ):
            if (
                term.op == "Real.sqrt"
                and maker.exact(term.args[0]) is not None
                and len([*term.walk()]) < 6
            ):
                continue
            rule = (
                "Real.sqrt_eq_cases.mpr (.inl ⟨?_, ?_⟩)"
                if term.type == "Real"
                else f"{term.op}_eq_iff.mpr ⟨?_, ?_⟩"
            )
            claim = f"{term.op} {term.args[0].typed} = {numeral(value, term.type)}"
            yield f"have {name} : {claim} := {rule}\nsimp only [{name}] at *\nrotate_left"
            return


def logarithms(query: Query) -> Iterator[str]:
    """Two positive numbers are equal if their logarithms are."""
    sign, *sides = relation(query.deep.target) or ("",)
    ops = {t.op if t.op != POW else t.args[1].type for t in query.deep.terms()}
    if (
        sign == "="
        and sides[0].type == "Real"
        and ops & {"Real.log", "Real"}
        and sides[0].op != "Real.log"
    ):
        proofs = [_Laws(query).positive(side) for side in sides]
        if all(proofs):
            back = [
                f"Real.exp_log (x := {s.text}) ({p})" for s, p in zip(sides, proofs, strict=True)
            ]
            claim = " = ".join(_log(side).text for side in sides)
            yield f"suffices {claim} from ({back[0]}).symm.trans (this ▸ {back[1]})"
