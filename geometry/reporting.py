"""A finding as a result: its status, its answers, and the reason where there is none."""

from collections.abc import Sequence
from dataclasses import replace

from geometry.answers import answer, pick_choice, round_off
from geometry.explaining import Explanation
from geometry.fit.verdict import Kind, same
from geometry.grounding import Grounded
from geometry.problem import Format
from geometry.reasoning import Finding
from geometry.result import Result
from geometry.vocabulary import POLYGONS, core
from geometry.wording import describe, words
from mwp_core.expression import Expr


def report(
    finding: Finding,
    derived: Explanation | None,
    wanted: Format,
    choices: Sequence[str],
    remarks: Sequence[str] = (),
) -> Result:
    grounded, verdict = finding.grounded, finding.verdict
    facts, conflict = describe(grounded.facts), tuple(map(words, finding.conflict))
    notes = list(remarks)
    result = Result("undetermined", facts=facts, conflict=conflict)
    if verdict.kind is Kind.IMPOSSIBLE:
        like = " in a figure like the one drawn" if grounded.drawn else ""
        cause = f"these facts cannot all hold{like}: {'; '.join(conflict)}"
        return replace(result, status="contradictory", message="; ".join([cause, *notes]))
    if verdict.kind is Kind.FREE and not derived:
        why = _why_free(grounded, verdict.free, facts)
        return replace(result, message="; ".join([why, *grounded.unused, *notes]))
    if derived and verdict.kind is Kind.DETERMINED:
        exact, fitted = [float(value) for value in derived.values], verdict.roots[0]
        if not same(exact, fitted):
            why = f"the derivation gives {exact[0]:.6g} but the fitted figure gives {fitted[0]:.6g}"
            return replace(result, message="; ".join([why + ", so neither is trusted", *notes]))
    rounded = [[round_off(value, verdict.error) for value in root] for root in verdict.roots]
    roots = [
        [answer(*pair, grounded, wanted) for pair in zip(grounded.goals, root, strict=True)]
        for root in ([derived.values] if derived else rounded)
    ]
    values = [root[0].value for root in roots if root[0].value is not None]
    assumptions = (
        *(f"{words(fact)}, as drawn" for fact in finding.assumed),
        *(f"{words(fact)} is set aside: it conflicts with the rest" for fact in finding.set_aside),
        *grounded.unused,
        *["the shaded region is what lies between the figures"] * _guesses_shading(grounded),
        *["the variables are not negative"] * verdict.positive,
    )
    choice = pick_choice(values, choices, roots[0][0].unit)
    result = replace(result, assumptions=assumptions, choice=choice)
    if verdict.kind is Kind.AMBIGUOUS:
        options = " or ".join(", ".join(each.text for each in root) for root in roots)
        message = "; ".join([f"several values fit: {options}", *notes])
        return replace(result, status="ambiguous", candidates=tuple(values), message=message)
    first = roots[0][0]
    notes += ["the answer matches none of the choices"] if choices and not choice else []
    if not derived:
        notes.append("no derivation was found: the value comes from fitting a figure to the facts")
    if first.unrounded and _is_reflex(grounded.goals[0], first.unrounded):
        notes.append(f"this is the reflex angle; its other side is {360 - first.unrounded:g}°")
    return replace(
        result,
        status="assumed" if assumptions else "solved",
        value=first.value,
        exact=first.exact,
        unit=first.unit,
        answers=tuple(roots[0]),
        verified="derivation" if derived else "fit",
        steps=derived.steps if derived else (),
        message="; ".join(notes),
    )


def _guesses_shading(grounded: Grounded) -> bool:
    scene, terms = grounded.scene, (*grounded.facts, *grounded.goals)
    shaded = [node for term in terms for node in term.walk() if node.op == "Shaded"]
    regions = [node for node in shaded if core(node).op in POLYGONS]
    return bool(regions and scene.circles) and not scene.drawing.shading


def _is_reflex(goal: Expr, value: float) -> bool:
    return goal.op == "MeasureOf" and core(goal.args[0]).op == "Angle" and 180 < value < 360


def _why_free(grounded: Grounded, free: Sequence[bool], facts: Sequence[str]) -> str:
    goals = [goal for goal, varies in zip(grounded.goals, free, strict=True) if varies]
    known = {node for fact in grounded.facts for node in fact.walk()}
    for node in (node for goal in goals for node in goal.walk() if node not in known):
        is_variable = (
            node.op == "symbol" and node.name not in grounded.scene.at and node.name.isalpha()
        )
        if is_variable or (node.op == "Angle" and node.args[0].value):
            return f"{words(node)} appears in no label or fact that was read"
    asked, read = " and ".join(map(words, goals)), "; ".join(facts) or "nothing"
    return f"the facts leave {asked} free; read: {read}"
