"""Splits on the remainders of unknowns, and finds the cycle of a power's remainders."""

from collections.abc import Iterator
from math import lcm

from prover.goals import Goal, Term
from prover.oracle.enumeration import unknowns
from prover.oracle.forms import DVD, MOD, MUL, POW, WHOLE, givens, relation
from prover.oracle.values import constant
from prover.query import Query

MAX_MODULUS = 30
MAX_CYCLE = 24


def _moduli(goal: Goal, of: Term | None = None) -> list[int]:
    places = {MOD: 1, DVD: 0}
    found = (
        constant(t.args[places[t.op]])
        for t in goal.terms()
        if t.op in places and t.variables and (not of or of in t.walk())
    )
    return list(dict.fromkeys(m for m in found if isinstance(m, int) and m > 1))[::-1]


def remainders(query: Query) -> Iterator[str]:
    goal = query.deep
    moduli, quotient = _moduli(goal), next(goal.fresh("q"))
    done = sum(tactic.count(" / ") for tactic in query.state.history() if "rfl⟩ : ∃ q" in tactic)
    if not moduli or done > 2:
        return
    products = (t for t in goal.terms() if t.op in (MUL, POW, MOD, DVD) and t.args[0].variables)
    nonlinear = any(t.op == POW or t.args[1].variables for t in products) or any(
        t.op == "Nat.gcd" for t in goal.terms()
    )
    inside = {n for t in goal.terms() if t.op in (MOD, DVD) for n in t.variables}
    for variable in [v for v in unknowns(goal) if v.text in inside and not v.text.startswith("q")][
        :2
    ]:
        for modulus in dict.fromkeys(
            m for m in (moduli[0], lcm(*moduli)) if m <= MAX_MODULUS and nonlinear
        ):
            x = variable.text
            tests = [t for t in givens(goal) if t.variables == {x} and _periodic(t, modulus)]
            kept = [
                r for r in range(modulus) if all(constant(t, {x: r}) is not False for t in tests)
            ]
            cases = " ∨ ".join(f"{x} = {modulus} * {quotient} + {r}" for r in kept)
            yield (
                f"obtain ⟨{quotient}, {' | '.join(['rfl'] * len(kept))}⟩ : "
                f"∃ {quotient}, {cases} := ⟨{x} / {modulus}, by omega⟩"
            )


def _periodic(fact: Term, modulus: int) -> bool:
    """Whether it gives a variable's remainder."""
    sign, *sides = relation(fact) or ("",)
    if sign != "=" or sides[0].op != MOD or sides[0].args[0].op != "variable":
        return False
    return modulus % (constant(sides[0].args[1]) or modulus + 1) == 0


def cycles(query: Query) -> Iterator[str]:
    goal, names = query.deep, query.deep.fresh()
    lines = []
    for power in goal.terms():
        if power.op != POW or power.type not in WHOLE or not power.args[1].variables:
            continue
        base, exponent = constant(power.args[0]), power.args[1]
        for modulus in _moduli(goal, power)[:2] if base is not None else ():
            seen: list[int] = []
            while (next_ := pow(base, len(seen), modulus)) not in seen and len(seen) <= MAX_CYCLE:
                seen.append(next_)
            if next_ not in seen:
                continue
            start = seen.index(next_)
            period, left = len(seen) - start, f"{power.args[0].typed} ^ k % {modulus}"
            cases = [f"k = {k} ∧ {left} = {seen[k]}" for k in range(start)]
            cases += [
                f"{start} ≤ k ∧ " * bool(start)
                + f"k % {period} = {k % period} ∧ {left} = {seen[k]}"
                for k in range(start, len(seen))
            ]
            name, mod = next(names), "mod" if power.type == "Nat" else "emod"
            if not any(left in tactic for tactic in query.state.history()):
                lines += [
                    f"have {name} (k : Nat) : {' ∨ '.join(cases)} := by",
                    "  induction k with",
                    "  | zero => decide",
                    f"  | succ k ih => rw [{power.type}.pow_succ, {power.type}.mul_{mod}]; grind",
                    f"specialize {name} {exponent.typed}",
                    f"have : 0 < {power.typed} := {power.type}.pow_pos (by decide)" * (base > 0),
                ]
    if lines:
        yield "\n".join(filter(None, lines))
