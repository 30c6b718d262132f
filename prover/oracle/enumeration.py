"""Bounds a goal's whole numbers, and then goes through their values."""

from collections.abc import Iterator, Sequence
from itertools import islice
from math import prod

from prover.goals import Goal, Term
from prover.oracle.forms import WHOLE, conjuncts, givens, negation, quantified, relation
from prover.oracle.inequalities import Signs
from prover.oracle.values import computable, constant, solutions
from prover.query import Query

MAX_POINTS = 12_000  # that the kernel is asked to check
MAX_CASES = 32
DECIDE = "set_option synthInstance.maxSize 2000 in decide +kernel"


def unknowns(goal: Goal) -> list[Term]:
    present = {term for term in goal.terms(binders=True) if term.op == "variable"}
    terms = (Term("variable", local.term.op, local.name) for local in goal.variables)
    return [term for term in terms if term.type in WHOLE and term in present]


def _at_most(variable: Term, bound: int, sign: int = 1) -> Term:
    """`variable ≤ bound`, or with a sign of -1, `-bound ≤ variable`."""
    number = Term("number", variable.type, str(sign * bound))
    left, right = (variable, number)[::sign]
    return Term("LE.le", "Prop", f"{left.text} ≤ {right.text}", (left, right))


def _linear_bounds(query: Query, variables: Sequence[Term]) -> dict[tuple[str, int], int]:
    """By propagating the linear facts, with the target negated. Keys are a name and a side."""
    goal = query.deep
    signs = Signs(query, "Int", [*givens(goal), negation(goal.target)])
    polys = [*(fact.poly for fact in signs.facts), *signs.equations, *(-e for e in signs.equations)]
    atoms = signs.algebra.atoms
    known = {(atom.text, -1): 0 for atom in (*atoms, *variables) if atom.type == "Nat"}
    for poly in [p for p in polys if p.is_linear] * 3:
        terms = {atoms[m.index(1)].text: int(c) for m, c in poly.items() if any(m)}
        for name, weight in terms.items():
            others = [(abs(w), known.get((n, 1 if w > 0 else -1))) for n, w in terms.items() if n != name]
            if all(bound is not None for _, bound in others):
                bound = (int(poly.const()) + sum(w * (b or 0) for w, b in others)) // abs(weight)
                side = name, 1 if weight < 0 else -1
                known[side] = min(bound, known.get(side, bound))
    return known


def exhaustion(query: Query) -> Iterator[str]:
    goal = query.deep
    variables = unknowns(goal)
    known = _linear_bounds(query, variables)
    bounded = [v for v in variables if (v.text, 1) in known and (v.text, -1) in known]
    size = {v: known[v.text, 1] + known[v.text, -1] + 1 for v in bounded}
    name, numbers = next(goal.fresh()), goal.fresh("n")
    for variable in bounded:
        if variable.type == "Int" and 1 < size[variable] <= MAX_POINTS:
            low, number = -known[variable.text, -1], next(numbers)
            start = f"have {name} : {low} ≤ {variable.text} := by omega"
            yield (
                f"false_or_by_contra\n{start}\nobtain ⟨{number}, rfl⟩ : ∃ {number} : Nat, {variable.text} = "
                f"{low} + {number} := ⟨({variable.text} - {low}).toNat, by omega⟩"
            ).replace("- -", "+ ")
            return
    naturals = sorted((v for v in bounded if v.type == "Nat"), key=size.__getitem__)
    chosen = [v for n, v in enumerate(naturals) if prod(known[u.text, 1] + 1 for u in naturals[: n + 1]) <= MAX_POINTS]
    if chosen:
        yield from _decided(goal, chosen, {v.text: known[v.text, 1] for v in chosen}, variables)
    for variable in sorted(bounded, key=size.__getitem__)[:1]:
        if size[variable] <= MAX_CASES:
            cases = range(-known[variable.text, -1], known[variable.text, 1] + 1)
            claim = " ∨ ".join(f"{variable.text} = {value}" for value in cases)
            split = f"obtain {' | '.join(['rfl'] * len(cases))} : {claim} := by omega"
            yield from (f"{lead}{split}" for lead in ("", "false_or_by_contra\n") if cases)


def _decided(
    goal: Goal, chosen: Sequence[Term], tops: dict[str, int], variables: Sequence[Term]
) -> Iterator[str]:
    """The kernel checks every point: against the target, or else to list those that are possible."""
    facts = [t for t in givens(goal) if t.variables and t.variables <= set(tops) and _decidable(t)]
    bounds = " ".join(f"∀ {name} ≤ ({top} : Nat)," for name, top in tops.items())

    def check(claim: str) -> str:
        statement = " → ".join([*(f"({fact.text})" for fact in facts), claim])
        arguments = [*(f"{name} (by omega)" for name in tops), *["(by assumption)"] * len(facts)]
        return f"(by {DECIDE} : {bounds} {statement}) {' '.join(arguments)}"

    if goal.target.variables <= set(tops):
        yield f"exact {check(f'({goal.target.text})')}"
        yield f"false_or_by_contra\nexact absurd ({check(f'({goal.target.text})')}) (by assumption)"
    elif facts and all(map(computable, facts)) and len(chosen) < len(variables) + 1:
        limits = [_at_most(variable, tops[variable.text]) for variable in chosen]
        side = max(tops.values()) + 1
        points = list(islice(solutions(chosen, [*limits, *facts], min(side ** len(chosen), 50_000) + 1), MAX_CASES + 1))
        if len(points) <= MAX_CASES:
            cases = [" ∧ ".join(f"{name} = {v}" for name, v in point.items()) for point in points]
            pattern = "rfl" if len(tops) == 1 else f"⟨{', '.join(['rfl'] * len(tops))}⟩"
            claim = " ∨ ".join(cases) or "False"
            split = f"obtain {' | '.join([pattern] * len(cases)) or '⟨⟩'} := {check(claim)}"
            yield from (split, f"false_or_by_contra\n{split}")


def _decidable(term: Term) -> bool:
    return all(t.type not in ("Real", "Complex") and t.op not in ("∀", "Exists", "apply") for t in term.walk())


def bounds(query: Query) -> Iterator[str]:
    """Claims a bound for an unknown that has none, where trying small values suggests one."""
    goal, names = query.deep, query.deep.fresh()
    variables = unknowns(goal)
    known = _linear_bounds(query, variables)
    facts = [t for t in givens(goal) if computable(t) and t.variables <= {v.text for v in variables}]
    if not variables or not facts:
        return
    numbers = [abs(v) for t in goal.terms() if t.type in WHOLE and isinstance(v := constant(t), int)]
    signs = Signs(query, "Int")
    missing = [(v, side) for v in variables for side in (1, -1) if (v.text, side) not in known]
    ladder = sorted({12, 100, *(n for n in [max(numbers, default=0)] if 12 < n < MAX_POINTS)})
    proved = []
    for variable, side in missing[:6]:
        for claim in (_at_most(variable, bound, side) for bound in ladder):
            if lines := signs.prove(claim):
                proved.append(f"have {next(names)} : {claim.text} := by\n  " + "\n  ".join(lines))
                break
    if proved:
        yield "\n".join(proved)
        return
    if len(variables) <= 3 and not any("suffices" in tactic for tactic in query.state.history()[-1:]):
        points = list(islice(solutions(variables, facts), 200))
        reach = int(MAX_POINTS ** (1 / len(variables))) // 3
        for variable, side in missing[:2]:
            bound = max((side * point[variable.text] for point in points), default=0)
            if len(points) < 200 and bound < reach and relation(goal.target) != relation(claim := _at_most(variable, bound, side)):
                yield claim_first(next(goal.fresh()), claim.text)


def claim_first(name: str, claim: str) -> str:
    """Leaves the claim as the first goal, and the old goal with the claim as the second."""
    return f"refine (fun {name} : {claim} => ?_) ?_\nrotate_left"


def finite_sets(query: Query) -> Iterator[str]:
    """Lists the members of a finite set that is given by a condition."""
    goal, name = query.deep, next(query.deep.fresh())
    for local in goal.hypotheses:
        variables, premises, body = quantified(local.term)
        if len(variables) != 1 or premises or body.op != "Iff":
            continue
        (variable,), (member, condition) = variables, body.args
        if member.op == "Membership.mem" and member.args[0].type == "Finset" and computable(condition):
            finset = member.args[0]
            points = list(islice(solutions([variable], list(conjuncts(condition)), 3000), 300))
            values = sorted(point[variable.text] for point in points)
            if finset.op != "variable" or not values or len(values) == 300:
                continue
            listed = ", ".join(str(value).replace("/", " / ") for value in values)
            start = f"refine (fun {name} : {finset.text} = {{{listed}}} => ?_) (Finset.ext fun {variable.text} => ?_)"
            rewrite = f"simp only [{local.name}, Finset.mem_insert, Finset.mem_singleton]"
            yield f"{start}\nclear {local.name}\nsubst {name}\nrotate_left\n{rewrite}\nclear {local.name}\nconstructor"
