"""Replays a derivation with letters in place of its givens, to find its answer as a formula."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from geometry.deduction.algebra import Algebra
from geometry.deduction.meaning import Deductive
from geometry.explaining import Explanation
from geometry.fit.forms import Form, Variable
from geometry.grounding import Grounded
from geometry.predicates import relations
from geometry.vocabulary import with_amounts
from mwp_core import exact
from mwp_core.errors import InputError
from mwp_core.exact import Number
from mwp_core.expression import Expr, symbol


@dataclass(frozen=True)
class Formula:
    """`answer` is in the parameters N_i and those of `parts`, each of which is in earlier ones."""

    answer: Number
    parts: dict[str, Number]


def replay(
    derived: Explanation, grounded: Grounded, numbers: Sequence[Expr], stepwise: bool
) -> Formula:
    """With `stepwise`, each value on the way gets a letter, and so is not multiplied out.

    A number that a theorem needs, as 30° in a 30°-60°-90° triangle, stays a number.
    """
    tracer, meaning = derived.tracer, derived.tracer.meaning
    values = [number.evaluate() for number in numbers]
    primitives = Deductive(grounded.scene, grounded.unit, meaning.areas)
    letters = [
        Form({Variable(f"N_{n}"): 1}, -exact.parameter(f"N_{n}", value))
        for n, value in enumerate(values)
    ]

    def lettered(amount: Expr) -> Expr:
        value = amount.evaluate()
        return symbol(f"N_{values.index(value)}") if value > 0 and value in values else amount

    forms: list[list[Form]] = []
    parts: dict[str, Number] = {}
    found: dict[Expr, Number] = {}
    for step in derived.inferences:
        claim = step.claim
        forms.append(meaning.forms(claim))
        if step.given and (general := with_amounts(claim, lettered)) != claim:
            with suppress(InputError):
                forms[-1] = relations(primitives, general)
        if claim in tracer.values and not step.rule:
            known = forms[-1] if step.given else [f for use in step.uses for f in forms[use]]
            quantity, right = claim.args
            unit = None if right.is_constant else right.args[-1] if right.op == "*" else right
            form = meaning.quantity(quantity / unit if unit else quantity)
            algebra = Algebra([*letters, *known], meaning.positive, meaning.quadrant)
            value, usual = None, tracer.values[claim]
            with suppress(InputError):
                value = algebra.value(form)
            if value is None or abs(float(value) - float(usual)) > 1e-9 * abs(float(usual)):
                value = usual
            elif not step.given:
                if stepwise and isinstance(value, exact.Exact) and float(value) > 0:
                    parts[name := f"part_{len(parts)}"] = value
                    value = exact.parameter(name, float(value))
                sizes = meaning.quantity(unit) * value if unit else Form({}, value)
                forms[-1] = [meaning.quantity(quantity) - sizes]
            found[quantity] = value
    return Formula(found.get(grounded.goals[0], derived.values[0]), parts)
