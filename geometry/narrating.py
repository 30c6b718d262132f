"""Gives the algebra in a school derivation its names, and the arithmetic that a teacher shows."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from geometry.deduction.chasing import Chase, Rays
from geometry.deduction.checker import Inference, algebra_of
from geometry.deduction.meaning import Meaning
from geometry.deduction.polynomials import is_linear
from geometry.fit.forms import Form, Function, Swept
from geometry.grounding import Grounded
from geometry.measures import measure
from geometry.predicates import relations
from geometry.vocabulary import core
from geometry.wording import is_angular
from mwp_core import exact
from mwp_core.expression import Expr, call, number

_GOAL_NAMES = {
    ("AreaOf", "Circle"): "area of a circle", ("AreaOf", "Sector"): "area of a sector",
    ("PerimeterOf", "Circle"): "circumference", ("CircumferenceOf", "Circle"): "circumference",
    ("LengthOf", "Arc"): "length of an arc", ("DiameterOf", "Circle"): "twice the radius",
}  # fmt: skip
_FACT_NAMES = {
    "PointLiesOnCircle": "radii of one circle",
    "Congruent": "corresponding parts of congruent figures",
    "Similar": "corresponding parts of similar figures", "Square": "sides of a square",
    "Rhombus": "sides of a rhombus", "Regular": "equal parts of a regular polygon",
}  # fmt: skip
_SHAPE_NAMES = {
    "Parallelogram": "opposite sides are parallel",
    "IsMidpointOf": "equal halves",
    "Congruent": "all corresponding parts are equal",
    "Similar": "equal angles",
    "PointLiesOnCircle": "as far from the centre",
}


def narrated(steps: Sequence[Inference], meaning: Meaning, grounded: Grounded) -> list[Inference]:
    """The same derivation, with a step for each angle theorem that it rests on."""
    drawn = Rays(grounded.scene, grounded.unit, False)
    fitted = Rays(meaning.primitives.scene, None, False)

    def read(claim: Expr) -> list[Form]:
        if claim.op == "Equals" and claim.args[0] in meaning.goals and claim not in meaning.stated:
            return [measure(drawn, claim.args[0]) - measure(fitted, claim.args[1])]
        return relations(drawn if claim in meaning.stated else fitted, claim)

    result: list[Inference] = []
    places: list[int] = []
    for step in steps:
        step = replace(step, uses=tuple(places[use] for use in step.uses))
        if not step.given and not step.rule:
            step = _with_theorems(step, result, meaning, Chase(meaning.figure, read))
        places.append(len(result))
        result.append(step)
    return result


def _with_theorems(
    step: Inference, earlier: list[Inference], meaning: Meaning, chase: Chase
) -> Inference:
    """Adds the theorems to `earlier`, and returns the step as it follows from them."""
    forms = {use: meaning.forms(earlier[use].claim) for use in step.uses}
    if step.claim.op != "Equals":
        return replace(
            step, name=_SHAPE_NAMES.get(step.claim.op, "angle chasing") * (len(forms) > 1)
        )
    every = [*meaning.forms(step.claim), *(form for each in forms.values() for form in each)]
    used = [earlier[use].claim for use in step.uses]
    measures_angles = is_angular(step.claim.args[0]) or any(map(_is_angle_equation, used))
    if not measures_angles or not all(map(is_linear, every)):
        return replace(step, name=_name(step.claim, used, meaning))
    theorems = chase.theorems(step.claim, [earlier[use].claim for use in step.uses])
    lines = tuple(use for use in step.uses if earlier[use].claim.op != "Equals")
    algebra = algebra_of((earlier[use].claim for use in lines), meaning)
    if theorems is None or not all(algebra.holds(meaning.forms(c)[0]) for _, c in theorems):
        return replace(step, name="angle chasing")
    if not theorems:
        several = "adding angles at one point" * chase.adds_angles
        return replace(step, name=_name(step.claim, used, meaning) or several)
    [claimed] = meaning.forms(step.claim)
    if len(theorems) == 1 and lines == step.uses and claimed.terms:
        return replace(step, name=theorems[0][0])
    first = len(earlier)
    for name, claim in theorems:
        plain = algebra_of((), meaning).holds(meaning.forms(claim)[0])
        earlier.append(Inference(claim, () if plain else lines, name=name))
    return replace(step, uses=(*step.uses, *range(first, len(earlier))))


def _is_angle_equation(claim: Expr) -> bool:
    return claim.op == "Equals" and (is_angular(claim.args[0]) or claim.args[0].op == "Sweep")


def _name(claim: Expr, used: Sequence[Expr], meaning: Meaning) -> str:
    goal = claim.args[0]
    if goal in meaning.goals and goal.args:
        if named := _GOAL_NAMES.get((goal.op, core(goal.args[0]).op)):
            return named
        areas = sum(fact.op == "Equals" and _has_area(meaning.forms(fact)[0]) for fact in used)
        if goal.op == "AreaOf" and areas + (not is_linear(meaning.goals[goal])) > 1:
            return "adding and taking away areas"
        if goal.op == "PerimeterOf":
            return "adding the sides"
        if goal.op in ("InradiusOf", "CircumradiusOf", "DistanceOf", "HeightOf", "ApothemOf"):
            return "from the area"
    facts = {fact.op for fact in used} - {"Equals", "PointLiesOnLine", "Collinear", "IntersectAt"}
    alone = len(facts) == 1 and sum(fact.op == "Equals" for fact in used) < 2
    return _FACT_NAMES.get(facts.pop(), "") if alone else ""


def _has_area(form: Form) -> bool:
    return any(isinstance(atom, Swept) for atom in form.terms)


def working(claim: Expr, steps: Sequence[Inference], meaning: Meaning) -> Expr | None:
    """A goal's formula with the known values put in, such as 60 − 24 for a region."""
    step = next(step for step in steps if step.claim == claim)
    goal, known = claim.args[0], [steps[use].claim for use in step.uses]
    if not step.name or step.name in _FACT_NAMES.values() or not goal.args or is_angular(goal):
        return None
    algebra = algebra_of(known, meaning)
    rows = [form for fact in known for form in meaning.forms(fact) if is_linear(form)]

    def written(form: Form) -> list[tuple[exact.Number, Expr | None]]:
        plain = Form({a: by for a, by in form.terms.items() if not isinstance(a, Function)})
        parts: list[tuple[exact.Number, Expr | None]] = []
        sizes = [algebra.value(Form({atom: 1})) for atom in plain.terms]
        if None not in sizes:
            parts += [
                (by, exact.tree(s or 0)) for by, s in zip(plain.terms.values(), sizes, strict=True)
            ]
        elif _has_area(plain):
            parts += [
                (by, exact.tree(-row.constant))
                for by, row in _combination(plain, rows)
                if row.constant
            ]
        else:
            return [(1, exact.tree(algebra.value(plain + form.constant) or 0)), *curved(form)]
        return [*parts, *curved(form), *[(form.constant, None)] * bool(form.constant)]

    def curved(form: Form) -> list[tuple[exact.Number, Expr | None]]:
        found: list[tuple[exact.Number, Expr | None]] = []
        for atom, by in form.terms.items():
            if isinstance(atom, Function):
                args = [_sum(written(arg)) for arg in atom.args]
                square = atom.op == "*" and atom.args[0] == atom.args[1]
                found.append((by, args[0] ** 2 if square else call(atom.op, *args)))
        return found

    found = _sum(written(meaning.goals[goal]))
    values = meaning.figure.variables
    return found if np.isclose(found.evaluate(values), claim.args[1].evaluate(values)) else None


def _combination(target: Form, rows: Sequence[Form]) -> list[tuple[Fraction, Form]]:
    atoms = {atom: 0 for form in (target, *rows) for atom in form.terms}
    matrix = np.array(
        [[float(form.terms.get(atom, 0)) for form in (target, *rows)] for atom in atoms]
    )
    weights = np.linalg.lstsq(matrix[:, 1:], matrix[:, 0])[0]
    pairs = zip((Fraction(w).limit_denominator(1000) for w in weights), rows, strict=True)
    return sorted((pair for pair in pairs if pair[0]), key=lambda pair: pair[0] < 0)


def _sum(parts: Sequence[tuple[exact.Number, Expr | None]]) -> Expr:
    total = None
    for factor, term in sorted(parts, key=lambda part: float(part[0]) < 0):
        minus = float(factor) < 0 and total is not None
        size = exact.tree(-factor if minus else factor)
        if term is not None and size.op == "/" and size.args[1].value:
            size = (term if size.args[0].value == 1 else size.args[0] * term) / size.args[1]
        elif term is not None:
            size = term if size.value == 1 else -term if size.value == -1 else size * term
        total = size if total is None else total - size if minus else total + size
    return total or number(0)
