"""Tactics for goals about numbers: the oracle's hints, and steps that bring a goal to its forms."""

import logging
import re
from collections.abc import Iterator
from functools import partial
from importlib import import_module
from itertools import compress

from mwp_core import deadline
from prover.environment import LeanError
from prover.goals import Goal, Term
from prover.oracle.forms import CASTS, FIELDS, MOD, NUMBERS, POW, WHOLE, quantified, relation
from prover.query import Query
from prover.tactics.structure import Move

# Each oracle with its cost. They import sympy and scipy, so they are named here and loaded in turn.
_ORACLES = (
    (0.3, "laws.laws"), (0.7, "inequalities.quick"), (0.7, "enumeration.exhaustion"),
    (0.7, "witnesses.witnesses"), (0.7, "enumeration.finite_sets"), (0.3, "laws.values"),
    (0.9, "equations.splits"), (0.9, "witnesses.instances"), (0.9, "residues.cycles"),
    (1.0, "enumeration.bounds"), (1.0, "equations.divisors"),
    (1.1, "residues.remainders"), (1.1, "recurrences.patterns"),
    (1.2, "laws.logarithms"), (1.3, "inequalities.thorough"), (3.0, "inequalities.exhaustive"),
)  # fmt: skip
# What rewrites each notion into arithmetic.
_UNFOLDED = {
    "Nat.ModEq": "Nat.ModEq", "Int.ModEq": "Int.ModEq", "Real.logb": "Real.logb",
    "IsLeast": "IsLeast lowerBounds Set.mem_setOf_eq Set.mem_diff Set.mem_singleton_iff",
    "IsGreatest": "IsGreatest upperBounds Set.mem_setOf_eq", "setOf": "Set.mem_setOf_eq",
    "Even": "Nat.even_iff Int.even_iff", "Odd": "Nat.odd_iff Int.odd_iff",
    "ExistsUnique": "ExistsUnique", "Complex.normSq": "Complex.normSq_apply",
    "Nat.Coprime": "Nat.Coprime",
}  # fmt: skip
_STEPWISE = {
    "Finset.sum": "Finset.sum_range_succ Finset.sum_Icc_succ_top",
    "Finset.prod": "Finset.prod_range_succ Finset.prod_Icc_succ_top",
    "Nat.factorial": "Nat.factorial_succ", "Nat.choose": "Nat.choose_succ_succ",
}  # fmt: skip


def is_numeric(query: Query) -> bool:
    """Whether every variable is a number, or a function or a set of numbers."""
    plain = r"(?:[ℕℤℚℝℂ→≃()\d ]|Nat|Int|Rat|Real|Complex|Finset|Set|ZMod)+"
    return all(re.fullmatch(plain, variable.term.text) for variable in query.goal.variables)


def is_standard(name: str) -> bool:
    """Whether a function belongs to arithmetic itself, so that unfolding it will seldom help."""
    return name.partition(".")[0] in (
        *NUMBERS,
        *_UNFOLDED,
        "Finset",
        "Set",
        "ZMod",
        "abs",
        "lowerBounds",
        "upperBounds",
    )


def _consult(name: str, query: Query) -> Iterator[str]:
    """Unfolding and stating laws lose nothing, so where they apply, the other oracles wait."""
    if name not in query.notes:
        module, function = name.split(".")
        with deadline.paused():
            oracle = getattr(import_module(f"prover.oracle.{module}"), function)
        query.notes[name] = []
        if not any(_unfolded(query)) and (
            module == "laws" or not any(_consult("laws.laws", query))
        ):
            try:
                query.notes[name] += oracle(query)
            except (ArithmeticError, LookupError, TypeError, ValueError) as error:
                # A goal that is too large or too strange for one oracle must not end the search.
                logging.getLogger(__name__).debug("%s gave up", name, exc_info=error)
    yield from query.notes[name]


def _unfolded(query: Query) -> Iterator[str]:
    """The first way of unfolding that works."""
    if "unfolded" not in query.notes:
        tactics = list(_unfolding(query))
        outcomes = query.environment.run_batch(query.state, tactics, 1)
        works = (not isinstance(o, LeanError) and o != (query.state,) for o in outcomes)
        query.notes["unfolded"] = list(compress(tactics, works))[:1]
    yield from query.notes["unfolded"]


def moves(query: Query) -> Iterator[Move]:
    yield 0.3, partial(_computing, query)
    yield 0.9, partial(_induction, query)
    yield 0.3, partial(_unfolded, query)
    yield from ((cost, partial(_consult, name, query)) for cost, name in _ORACLES)
    yield 1.0, partial(_casting, query)
    yield 1.2, partial(_stepping, query)
    yield 1.8, partial(_ordering, query)


def _computing(query: Query) -> Iterator[str]:
    target = query.deep.target
    if not target.variables and not any(term.type in ("Real", "Complex") for term in target.walk()):
        yield "decide +kernel"


def _induction(query: Query) -> Iterator[str]:
    """On what the target's sums, powers and sequences run over."""
    places = {POW: 1, "apply": 1, "Finset.range": 0, "Finset.Icc": 1, "Nat.factorial": 0}
    terms = list(query.deep.target.walk())
    found = [t.args[places[t.op]] for t in terms if t.op in places]
    found += [
        a for t in terms if t.op in query.deep.definitions and not is_standard(t.op) for a in t.args
    ]
    counters = {name for term in found if term.type == "Nat" for name in term.variables}
    if not any(tactic.startswith("induction") for tactic in query.state.history()):
        for variable in query.deep.variables:
            if variable.name in counters and variable.term.op == "Nat":
                yield f"induction {variable.name}"


def _unfolding(query: Query) -> Iterator[str]:
    """Replaces notions, and functions that a hypothesis defines, by what they mean."""
    goal = query.deep
    ops = {term.op for term in goal.terms(binders=True)}
    names = [
        n for op, listed in _UNFOLDED.items() if op in ops for n in listed.split() if query.knows(n)
    ]
    if any(term.op == POW and term.args[1].type == "Int" for term in goal.terms()):
        names += filter(query.knows, ("zpow_neg", "zpow_ofNat"))
    if names:
        yield f"simp only [{', '.join(dict.fromkeys(names))}] at *"
    defining = _definitions(goal)
    others = [local.name for local in goal.hypotheses if local.name not in defining]
    if defining:
        rewrite = f"simp only [{', '.join(defining)}] at {' '.join([*others, '⊢'])}"
        yield f"{rewrite}\nclear {' '.join(defining)}"
    if any(
        (found := relation(h.term)) and found[0] == "=" and "variable" in (found[1].op, found[2].op)
        for h in goal.hypotheses
    ):
        yield "subst_vars"


def _definitions(goal: Goal) -> list[str]:
    found: dict[Term, str] = {}
    for local in goal.hypotheses:
        variables, premises, body = quantified(local.term)
        if variables and not premises and body.op in ("Eq", "Iff"):
            left, right = body.args
            head = left.args[0] if left.op in ("apply", "Membership.mem") else None
            if (
                head
                and head.type != "Finset"
                and list(left.args[1:]) == variables
                and head.text not in right.variables
            ):
                found.setdefault(head, local.name)
    return list(found.values())


def _casting(query: Query) -> Iterator[str]:
    goal = query.deep
    fields = {term.type for term in goal.terms() if term.op in CASTS}
    if fields:
        yield from ("norm_cast at *", "push_cast at *")
    sign, *sides = relation(goal.target) or ("",)
    if sides and sides[0].type in WHOLE and not any("mod_cast" in t for t in query.state.history()):
        for field in fields & set(FIELDS):
            left, right = (f"({side.typed} : {field})" for side in sides)
            yield f"suffices {left} {sign} {right} by exact_mod_cast this"


def _stepping(query: Query) -> Iterator[str]:
    """Peels the last term off a sum, a product or a power."""
    terms = query.deep.terms(binders=True)
    ops = {term.op for term in terms}
    names = [
        n for op, listed in _STEPWISE.items() if op in ops for n in listed.split() if query.knows(n)
    ]
    if any(t.op == POW and t.type in WHOLE and t.args[1].variables for t in terms):
        names += ["Nat.pow_succ", "Int.pow_succ", "Nat.mul_add"]
    if names:
        listed = ", ".join(names)
        yield from (f"simp (disch := omega) only [{listed}]", f"simp [{listed}] at *")
    if "Insert.insert" in ops and query.knows("Finset.sum_insert"):
        yield "simp (disch := grind) only [Finset.sum_insert, Finset.sum_singleton]"
    if MOD in ops and any(t.op == POW for t in terms):
        yield "simp [Nat.add_mod, Nat.mul_mod, Nat.pow_mod, *]"
    if "Complex" in {term.type for term in terms} and query.knows("Complex.ext_iff"):
        yield "simp [Complex.ext_iff, Lean.Grind.Semiring.pow_two] at *"


def _ordering(query: Query) -> Iterator[str]:
    """Turns a hypothesis of inequality into two cases of order."""
    name = next(query.deep.fresh())
    for local in query.deep.hypotheses:
        sign, *sides = relation(local.term) or ("",)
        if sign == "≠" and sides[0].type != "Complex":
            a, b = (side.typed for side in sides)
            split = f"obtain {name} | {name} : {a} < {b} ∨ {b} < {a} := by grind"
            yield f"{split}\nall_goals clear {local.name}"
