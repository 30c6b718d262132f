"""Bounds a goal's whole numbers, and then goes through their values."""

from collections.abc import Iterator, Sequence
from itertools import islice
from math import prod

from prover.goals import Goal, Term
from prover.oracle.forms import CASTS, WHOLE, givens, negation, quantified
from prover.oracle.inequalities import Signs, ordered_types
from prover.oracle.values import computable, constant, functions, solutions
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
            others = [
                (abs(w), known.get((n, 1 if w > 0 else -1))) for n, w in terms.items() if n != name
            ]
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
                f"false_or_by_contra\n{start}\n"
                f"obtain ⟨{number}, rfl⟩ : ∃ {number} : Nat, {variable.text} = "
                f"{low} + {number} := ⟨({variable.text} - {low}).toNat, by omega⟩"
            ).replace("- -", "+ ")
            return
    naturals = sorted((v for v in bounded if v.type == "Nat"), key=size.__getitem__)
    chosen = [
        v
        for n, v in enumerate(naturals)
        if prod(known[u.text, 1] + 1 for u in naturals[: n + 1]) <= MAX_POINTS
    ]
    if chosen:
        yield from _decided(goal, chosen, {v.text: known[v.text, 1] for v in chosen})
    for variable in sorted(bounded, key=size.__getitem__)[:1]:
        if size[variable] <= MAX_CASES:
            cases = range(-known[variable.text, -1], known[variable.text, 1] + 1)
            claim = " ∨ ".join(f"{variable.text} = {value}" for value in cases)
            split = f"obtain {' | '.join(['rfl'] * len(cases))} : {claim} := by omega"
            yield from (f"{lead}{split}" for lead in ("", "false_or_by_contra\n") if cases)


def _decided(goal: Goal, chosen: Sequence[Term], tops: dict[str, int]) -> Iterator[str]:
    """The kernel checks every point: against the target, or to list those that are possible."""
    usable = {h.term: h.name for h in goal.hypotheses if h.term.variables and _decidable(h.term)}
    facts = [fact for fact in usable if fact.variables <= set(tops)]
    bounds = " ".join(f"∀ {name} ≤ ({top} : Nat)," for name, top in tops.items())

    def check(claim: str) -> str:
        statement = " ∧ ".join(f"({fact.text})" for fact in facts) + " → " * bool(facts) + claim
        given = ", ".join(usable[fact] for fact in facts)
        arguments = [*(f"{name} (by omega)" for name in tops), f"⟨{given}⟩" if facts[1:] else given]
        return f"(by {DECIDE} : {bounds} {statement}) {' '.join(arguments)}"

    if goal.target.variables <= set(tops):
        yield f"exact {check(f'({goal.target.text})')}"
        yield f"false_or_by_contra\nexact absurd ({check(f'({goal.target.text})')}) ‹_›"
    if facts and all(map(computable, facts)):
        limits = [_at_most(variable, tops[variable.text]) for variable in chosen]
        side = max(tops.values()) + 1
        points = list(
            islice(
                solutions(chosen, [*limits, *facts], min(side ** len(chosen), 50_000) + 1),
                MAX_CASES + 1,
            )
        )
        if len(points) <= MAX_CASES:
            cases = [" ∧ ".join(f"{name} = {v}" for name, v in point.items()) for point in points]
            pattern = "rfl" if len(tops) == 1 else f"⟨{', '.join(['rfl'] * len(tops))}⟩"
            claim = " ∨ ".join(cases) or "False"
            split = f"obtain {' | '.join([pattern] * len(cases)) or '⟨⟩'} := {check(claim)}"
            yield from (split, f"false_or_by_contra\n{split}")


def _decidable(term: Term) -> bool:
    return all(
        t.type not in ("Real", "Complex") and t.op not in ("∀", "Exists", "apply")
        for t in term.walk()
    )


def bounds(query: Query) -> Iterator[str]:
    """Proves or claims a bound for each unknown that has none. Small values suggest which."""
    goal, names = query.deep, query.deep.fresh()
    variables = unknowns(goal)
    known = _linear_bounds(query, variables)
    missing = [(v, side) for v in variables for side in (1, -1) if (v.text, side) not in known][:6]
    facts = [
        t for t in givens(goal) if computable(t) and t.variables <= {v.text for v in variables}
    ]
    if not missing:
        return
    points = (
        list(islice(solutions(variables, facts, 4000), 200))
        if facts and len(variables) <= 3
        else []
    )
    reach = int(4000 ** (1 / len(variables))) // 3
    seen = {
        (v, side): max(side * p[v.text] for p in points)
        for v, side in missing
        if 0 < len(points) < 200
    }
    seen = {key: bound for key, bound in seen.items() if bound < reach}
    numbers = [
        abs(v) for t in goal.terms() if isinstance(v := constant(t), int) and abs(v) < MAX_POINTS
    ]
    provers = {type_: Signs(query, type_) for type_ in ordered_types(goal)}
    proved = []
    for variable, side in missing:
        ladder = {12, 100, max(numbers, default=12), seen.get((variable, side), 12)}
        for bound in sorted(ladder, key=lambda b: (b != seen.get((variable, side)), b)):
            if lines := _bounding(goal, provers, variable, bound, side):
                claim = _at_most(variable, bound, side).text
                proved.append("\n  ".join([f"have {next(names)} : {claim} := by", *lines]))
                break
    if proved:
        yield from proved
    elif not (goal.target.op == "LE.le" and any("rotate_left" in t for t in query.state.history())):
        for (variable, side), bound in list(seen.items())[:1]:
            yield claim_first(next(names), _at_most(variable, bound, side).text)


def _bounding(
    goal: Goal, provers: dict[str, Signs], variable: Term, bound: int, side: int
) -> list[str] | None:
    """Among the integers, or in a field that the variable is cast to."""
    if "Int" in provers and (lines := provers["Int"].prove(_at_most(variable, bound, side))):
        return lines
    for cast in (
        t for t in goal.terms() if t.op in CASTS and t.args == (variable,) and t.type != "Int"
    ):
        sides = (cast, Term("number", cast.type, str(side * bound + side)))[::side]
        if cast.type in provers and (
            lines := provers[cast.type].prove(Term("LT.lt", "Prop", "", sides))
        ):
            left, right = (
                f"(({t.text} : {variable.type}) : {cast.type})"
                for t in (variable, sides[side > 0])[::side]
            )
            return [f"suffices {left} < {right} by norm_cast at this; omega", *lines]
    return None


def claim_first(name: str, claim: str, *then: str) -> str:
    """Leaves the claim as the first goal, and the old goal with the claim as the second."""
    return "\n".join([f"refine (fun {name} : {claim} => ?_) ?_", *then, "rotate_left"])


def finite_sets(query: Query) -> Iterator[str]:
    """Lists the members of a finite set that is given by a condition, or by a function's value."""
    goal, name = query.deep, next(query.deep.fresh())
    for finset, variable, condition, rewrites in _described_sets(goal):
        found = solutions([variable], [condition], 3000, functions(goal))
        values = sorted(point[variable.text] for point in islice(found, 300))
        if 0 < len(values) < 300:
            listed = ", ".join(str(value).replace("/", " / ") for value in values)
            local = finset.op == "variable"
            yield "\n".join([
                f"refine (fun {name} : {finset.text} = {{{listed}}} => ?_) "
                f"(Finset.ext fun {variable.text} => ?_)",
                f"clear {rewrites}; subst {name}" if local else f"rw [{name}]",
                "rotate_left",
                f"simp only [{rewrites}, Finset.mem_insert, Finset.mem_singleton]",
                *[f"clear {rewrites}"] * local,
                "constructor",
            ])  # fmt: skip


def _described_sets(goal: Goal) -> Iterator[tuple[Term, Term, Term, str]]:
    """Each set, a variable, the condition on that, and what rewrites membership into it."""
    for local in goal.hypotheses:
        variables, premises, body = quantified(local.term)
        if len(variables) == 1 and not premises and body.op == "Iff":
            member, condition = body.args
            finset = member.args[0] if member.op == "Membership.mem" else member
            if (finset.op, finset.type) == ("variable", "Finset"):
                yield finset, variables[0], condition, local.name
    for finset in goal.target.walk():
        if finset.op == "Set.toFinset" and finset.args[0].op == "Set.preimage":
            function, values = finset.args[0].args
            if values.op == "Singleton.singleton":
                variable = Term("variable", values.args[0].type, next(goal.fresh("x")))
                applied = Term("apply", variable.type, "", (function, variable))
                condition = Term("Eq", "Prop", "", (applied, values.args[0]))
                yield (
                    finset,
                    variable,
                    condition,
                    "Set.mem_toFinset, Set.mem_preimage, Set.mem_singleton_iff",
                )
