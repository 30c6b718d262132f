"""Values for the variables of quantifiers: witnesses for a target, instances of a hypothesis."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice, product
from typing import Any

from prover.goals import Goal, Term
from prover.oracle.algebra import Algebra, factored, used
from prover.oracle.equations import consequences, equations_of
from prover.oracle.forms import NUMBERS, WHOLE, conjuncts, numeral, quantified, relation
from prover.oracle.values import computable, constant, solutions
from prover.query import Query

MAX_INSTANCES = 14
MAX_STEPS = 30  # of a recurrence that are written out


def witnesses(query: Query) -> Iterator[str]:
    body, variables = query.deep.target, []
    while body.op == "Exists" and body.args and body.args[0].op == "fun":
        variable, body = body.args[0].args
        variables.append(variable)
    if not variables or any(variable.type not in NUMBERS for variable in variables):
        return
    if computable(body) and body.variables <= {variable.text for variable in variables}:
        for point in islice(solutions(variables, list(conjuncts(body))), 1):
            yield f"refine ⟨{', '.join(numeral(point[v.text], v.type) for v in variables)}, ?_⟩"
    yield from (f"refine ⟨{text}, ?_⟩" for text in _solved_for(query, variables[0], body))
    for side in (s for part in conjuncts(body) for s in (relation(part) or ("",))[1:]):
        if side.type == variables[0].type and not side.variables & {v.text for v in variables}:
            yield from (f"refine ⟨{side.text}{shift}, ?_⟩" for shift in ("", " + 1", " - 1"))


def _solved_for(query: Query, variable: Term, body: Term) -> Iterator[str]:
    """From each factor of an equation that is linear in the variable."""
    algebra = Algebra(variable.type)
    unknown = algebra.of(variable).top
    basis = consequences(equations_of(query, algebra))
    for given in algebra.comparisons(list(conjuncts(body))):
        polys = [given.value.top, given.value.top.rem(basis)] if basis else [given.value.top]
        for factor, _ in (f for poly in polys if given.sign == "=" for f in factored(poly)[1]):
            if factor.degree(unknown) == 1:
                slope = factor.diff(unknown)
                slope, rest = (
                    p * (1 if slope.LC > 0 else -1) for p in (slope, unknown * slope - factor)
                )
                text = (
                    algebra.show(rest)
                    if slope == 1
                    else f"({algebra.show(rest)}) / ({algebra.show(slope)})"
                )
                yield f"({text} : Int).toNat" if variable.type == "Nat" else text


def instances(query: Query) -> Iterator[str]:
    """One tactic that states the likeliest instances of each universal hypothesis."""
    goal, names, lines = query.deep, query.deep.fresh("i"), []
    said = "\n".join(query.state.history()) + "\n"
    for local in goal.hypotheses:
        variables, premises, body = quantified(local.term)
        if not 0 < len(variables) <= 3 or any(v.type not in NUMBERS for v in variables):
            continue
        for point in _points(goal, variables, premises, body):
            arguments, term = [], local.term
            closed = not any(
                re.search(r"[a-z]", text.partition(" :")[0]) for text in point.values()
            )
            while term.op in ("∀", "→"):
                first, rest = term.args
                if term.op == "∀":
                    arguments.append(point[first.text])
                elif quantified(rest)[0] or (closed and not first.variables - set(point)):
                    arguments.append(f"(by {_discharger(first)})")
                else:
                    break
                term = rest
            if f" := {(call := ' '.join([f'@{local.name}', *arguments]))}\n" not in said:
                lines.append(f"try have {next(names)} := {call}")
    if lines:
        yield "\n".join(lines[: MAX_STEPS + MAX_INSTANCES])


def _discharger(premise: Term) -> str:
    if all(term.type in (*WHOLE, "Prop") for term in premise.walk()):
        return "omega" if relation(premise) else "decide"
    return "grind_linarith" if (relation(premise) or "=")[0] in "≤<" else "grind"


def _points(
    goal: Goal, variables: Sequence[Term], premises: Sequence[Term], body: Term
) -> list[dict[str, str]]:
    names = [variable.text for variable in variables]
    tests = [p for p in premises if computable(p) and p.variables <= set(names)]
    patterns = [t for t in body.walk(binders=False) if t.op == "apply" and t.variables & set(names)]
    grounds = [t for t in goal.terms() if t.op == "apply"]
    matches = [
        (pattern.args[1], ground.args[1])
        for pattern, ground in product(patterns, grounds)
        if pattern.args[0] == ground.args[0]
    ]
    found: list[dict[str, Any]] = []
    numbers = [
        value for _, ground in matches if isinstance(value := constant(ground), int | Fraction)
    ]
    if len(variables) == 1 and variables[0].type == "Nat" and len(patterns) > 1 and numbers:
        low, high = max(int(min(numbers)) - 4, 0), int(max(numbers))
        found += [{names[0]: n} for n in range(low, min(high, low + MAX_STEPS) + 1)]
    elif len(variables) == 1:
        found += [
            p for pattern, ground in matches for p in _matching(variables[0], pattern, ground)
        ]
    elif len(variables) == 2 and numbers:
        pairs = [(a, b) for a in numbers for b in numbers if a != b]
        pool = {*numbers, *(b - a for a, b in pairs), *(Fraction(b) / a for a, b in pairs if a)}
        pool = {n for n in pool if variables[0].type not in WHOLE or n == int(n)}
        grid = [dict(zip(names, point, strict=True)) for point in product(sorted(pool), repeat=2)]
        found += [p for p in grid if all(constant(t.args[1], p) in numbers for t in patterns)]
    if len(variables) == 1 or not found:
        found += islice(solutions(variables, tests, 1500 if tests else 30), 2 + 2 * len(variables))
    kept = [
        {
            v.text: p[v.text] if isinstance(p[v.text], str) else numeral(p[v.text], v.type)
            for v in variables
        }
        for p in found
        if all(constant(test, p) is not False for test in tests if not isinstance(p[names[0]], str))
    ]
    if len(variables) == 1 and not patterns and not premises:
        named = (t for t in goal.target.walk() if t.op == "number" and t.type == variables[0].type)
        kept += [{names[0]: term.typed} for term in named][:3]
        kept += [
            {names[0]: local.name} for local in goal.variables if local.term.op == variables[0].type
        ][:3]
    return list({str(point): point for point in kept}.values())


def _matching(variable: Term, pattern: Term, ground: Term) -> Iterator[dict[str, Any]]:
    """The values at which the pattern is the ground term."""
    if pattern == variable:
        yield {variable.text: ground.typed}
    elif pattern.type in NUMBERS and Algebra(pattern.type).type == Algebra(variable.type).type:
        algebra = Algebra(variable.type)
        unknown, gap = algebra.of(variable).top, algebra.of(pattern) + -algebra.of(ground)
        for factor, _ in factored(gap.top)[1]:
            if used(factor) == [0] and factor.is_linear:
                root = -Fraction(int(factor.const()), int(factor.coeff(unknown)))
                if variable.type not in WHOLE or (
                    root.denominator == 1 and (root >= 0 or variable.type == "Int")
                ):
                    yield {variable.text: root}
