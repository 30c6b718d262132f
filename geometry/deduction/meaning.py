"""What each claim about one figure means, as exact forms."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations

from diagram import plane
from geometry.deduction.figure import Figure
from geometry.fit.forms import Direction, Form, Swept, Variable
from geometry.measures import measure
from geometry.predicates import relations
from geometry.primitives import Primitives
from geometry.problem import Drawing
from geometry.scene import Circle, Scene
from geometry.wording import words
from mwp_core.errors import InputError
from mwp_core.exact import Number
from mwp_core.expression import Expr


def radius_name(circle: Circle) -> str:
    return f"the radius of {words(circle.term)}"


class Deductive(Primitives):
    """The primitives in a shape that makes sums of angles and of areas plain linear algebra."""

    def __init__(
        self, scene: Scene, unit: str | None, areas: bool, figure: Figure | None = None
    ) -> None:
        super().__init__(scene, unit)
        self.areas, self._figure = areas, figure

    def heading(self, direction: Direction) -> float:
        if self._figure is None:
            return super().heading(direction)
        index = self._figure.index
        heading = float(self._figure.heading[index[direction.a], index[direction.b]])
        if math.isnan(heading):
            raise InputError(f"{direction.a} and {direction.b} fall on one spot")
        return heading

    def collinear(self, *names: str) -> list[Form]:
        names = tuple(dict.fromkeys(names))
        first, *others = combinations(names, 2)
        flat = [self.signed_area((*first, name)) for name in names[2:] if self.areas]
        return [*(self.parallel(first, other) for other in others), *flat]

    def radius(self, circle: Circle) -> Form:
        if circle.points:
            return self.length(circle.centre, circle.points[0])
        return Form({Variable(radius_name(circle)): 1})

    def signed_area(self, ring: Sequence[str]) -> Form:
        sides = (ends for ends in plane.round_pairs(ring) if ends[0] != ends[1])
        return Form.total(Form({Swept(min(s), max(s)): 1 if s[0] < s[1] else -1}) for s in sides)


class Meaning:
    """`givens` and `goals` hold forms that were read on the drawing: of facts, and of quantities.

    Any other claim is read on the figure. `parameters` are the letters that are left free.
    """

    def __init__(
        self,
        figure: Figure,
        givens: Mapping[Expr, list[Form]] | Sequence[Expr],
        goals: Mapping[Expr, Form] | None = None,
        areas: bool = False,
        positive: Sequence[Form] = (),
    ) -> None:
        self.figure, self.goals, self.areas, self._positive = figure, goals or {}, areas, positive
        self.parameters: dict[str, Number] = {}
        self.primitives = Deductive(Scene((), Drawing(figure.at)), None, areas, figure)
        self.stated = set(givens) if isinstance(givens, Mapping) else set()  # read on the drawing
        self._forms = dict(givens) if isinstance(givens, Mapping) else {}
        self.givens = {fact: self.forms(fact) for fact in givens}

    def extended(self, points: Mapping[str, complex], facts: Iterable[Expr]) -> "Meaning":
        """With more points, and more that is given."""
        old = self.figure
        figure = Figure({**old.at, **points}, old.variables, {**points, **old.sketch})
        meaning = Meaning(figure, self.givens, self.goals, self.areas, self._positive)
        meaning._forms, meaning.stated = dict(self._forms), self.stated
        meaning.givens |= {fact: meaning.forms(fact) for fact in facts}
        return meaning

    def state(self, claim: Expr, forms: list[Form]) -> None:
        """Fix what a claim means, where that takes the drawing to say."""
        self._forms[claim] = forms
        self.stated.add(claim)

    def positive(self) -> list[Form]:
        """What is above zero in any figure like this one, beside the lengths."""
        return [*self._positive, *self.primitives.guards.values()]

    def quadrant(self, angle: Form) -> int:
        return int(self.figure.value(angle) // 90)

    def quantity(self, term: Expr) -> Form:
        return self.goals[term] if term in self.goals else measure(self.primitives, term)

    def forms(self, claim: Expr) -> list[Form]:
        """All zero just when the claim holds."""
        found = self._forms.get(claim)
        if found is None:
            if claim.op == "Equals":
                found = [self.quantity(claim.args[0]) - self.quantity(claim.args[1])]
            else:
                found = relations(self.primitives, claim)
            self._forms[claim] = found
        return found
