"""Derives a fitted answer from the facts: its exact value, and steps that have been checked."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, count

from numpy.linalg import LinAlgError

from geometry import syllabus
from geometry.deduction.checker import Inference, first_fault
from geometry.deduction.engine import Engine
from geometry.deduction.figure import Figure
from geometry.deduction.meaning import Deductive, Meaning, radius_name
from geometry.deduction.presenting import present
from geometry.deduction.span import scaled
from geometry.deduction.tracing import StuckError, Tracer, pruned
from geometry.fit.forms import Form, Swept, Variable
from geometry.fit.verdict import Kind
from geometry.measures import measure
from geometry.narrating import narrated, working
from geometry.predicates import relations
from geometry.proving.auxiliary import FOOT, Auxiliary, needed, origins_of, with_points
from geometry.proving.loci import through
from geometry.reasoning import Finding
from geometry.scene import Scene
from geometry.wording import words
from mwp_core import deadline, exact
from mwp_core.derivation import Step
from mwp_core.errors import InputError
from mwp_core.exact import Number
from mwp_core.expression import Expr, call

PATIENCE = 2.0  # seconds, after which the fit's answer stands alone
RETRIES = 4  # each without the equations that could not be solved exactly
FEET = (2, 6, 16)  # perpendiculars that are added at each try
APART = 1e-4  # of the figure's size: a foot must be this far from every point


@dataclass(frozen=True)
class Explanation:
    """The exact value of each `Find`, the steps, and the points that they add to the figure.

    `inferences` are the steps as the `tracer` found them, with nothing folded away.
    """

    values: tuple[Number, ...]
    steps: tuple[Step, ...]
    auxiliary: tuple[Auxiliary, ...]
    inferences: Sequence[Inference]
    tracer: Tracer


def explain(finding: Finding, feet: bool = True) -> Explanation | None:
    """A derivation of a finding's answer, or of what free goals are in the figure's letters.

    With `feet`, it may drop perpendiculars, which takes much longer.
    """
    fitted, kind = finding.verdict.figure, finding.verdict.kind
    if fitted is None or len(fitted.points) > syllabus.MAX_POINTS or kind is Kind.AMBIGUOUS:
        return None
    goals = [call("Find", goal) for goal in finding.grounded.goals]
    try:
        with deadline.within(PATIENCE):
            if kind is Kind.FREE:
                return _in_letters(finding, goals, _letters(fitted.variables))
            lesson = Lesson(finding, meaning_of(finding), goals)
            return lesson.derive() or (lesson.with_feet() if feet else None)
    except (TimeoutError, InputError, LinAlgError):
        return None


def _in_letters(finding: Finding, goals: list[Expr], letters: list[str]) -> Explanation | None:
    """Only if that says more than a label does."""
    if not letters or any(goal.name for goal in finding.grounded.goals):
        return None
    found = Lesson(finding, meaning_of(finding), goals, letters).derive()
    if not found or sum(step.reason == "given" for step in found.steps) < 2:
        return None
    varies = [not exact.tree(value).is_constant for value in found.values]
    return found if varies == list(finding.verdict.free) else None


def _feet(scene: Scene, figure: Figure) -> list[Auxiliary]:
    """Perpendiculars from points to drawn lines: from corners and centres, and inside, first."""
    at, found = figure.at, []
    centres = {circle.centre for circle in scene.circles}
    for row in scene.lines:
        if len(row := tuple(name for name in row if name in at)) > 1:
            a, b = at[row[0]], at[row[-1]]
            for name in (name for name in at if name not in row):
                foot = through(a, b).nearest(at[name])
                outside = max(abs(((foot - a) / (b - a)).real - 0.5) - 0.5, 0)
                cost = (
                    outside * abs(b - a)
                    + abs(at[name] - foot) / 4
                    - figure.scale * (name in centres)
                )
                found.append((cost, (name, row[0], row[-1]), foot))
    feet: list[Auxiliary] = []
    names = (name for number in count(1) if (name := f"H{number}") not in scene.at)
    for _, given, foot in sorted(found, key=lambda item: item[:2]):
        others = (*at.values(), *(other.at for other in feet))
        if len(feet) < FEET[-1] and all(abs(foot - z) > APART * figure.scale for z in others):
            feet.append(Auxiliary(next(names), foot, FOOT, given))
    return feet


def meaning_of(finding: Finding, claims: Sequence[Expr] = ()) -> Meaning:
    """The facts that hold in a finding's figure, its goals and any claims, ready for deduction."""
    grounded, fitted = finding.grounded, finding.verdict.figure
    assert fitted
    scene, at, variables = grounded.scene, dict(fitted.points), dict(fitted.variables)
    for circle in scene.circles:
        if (rim := at.pop(circle.rim, None)) is not None and not circle.points:
            variables[radius_name(circle)] = abs(rim - at[circle.centre])
    figure = Figure(at, variables, scene.at)
    facts = [f for f in (*grounded.facts, *finding.assumed) if f not in finding.set_aside]
    if any(fact.op == "PointLiesOnCircle" for fact in finding.set_aside):
        scene = Scene(
            [fact for fact in scene.literals if fact not in finding.set_aside], scene.drawing
        )
    for areas in (False, True):
        p = Deductive(scene, grounded.unit, areas)
        givens = {fact: [form for form in relations(p, fact) if form.terms] for fact in facts}
        goals = {goal: measure(p, goal) for goal in grounded.goals}
        claimed = {claim: relations(p, claim) for claim in claims}
        forms = [*goals.values(), *chain(*givens.values(), *claimed.values())]
        if not any(isinstance(atom, Swept) for form in forms for atom in form.atoms()):
            break
    givens = {f: forms for f, forms in givens.items() if forms and all(map(figure.holds, forms))}
    sizes = [n for n in variables if finding.verdict.positive or n not in fitted.variables]
    positive = [*p.guards.values(), *(Form({Variable(name): 1}) for name in sizes)]
    meaning = Meaning(figure, givens, goals, areas, positive)
    for claim, forms in claimed.items():
        meaning.state(claim, forms)
    return meaning


def _letters(variables: Iterable[str]) -> list[str]:
    """The variables that the problem itself wrote."""
    return sorted(name for name in variables if name.isalpha())


@dataclass(frozen=True)
class Lesson:
    """Goals to be reached by the school syllabus. `letters` may be taken as known, one by one."""

    finding: Finding
    meaning: Meaning
    goals: Sequence[Expr]
    letters: Sequence[str] = ()

    def derive(
        self, extra: Sequence[Auxiliary] = (), last_resort: bool = False
    ) -> Explanation | None:
        meaning, banned = with_points(self.meaning, extra), set[object]()
        for _ in range(RETRIES):
            plan = syllabus.plan(meaning, self.finding.grounded.scene, last_resort, banned)
            if not self._reach(engine := Engine(meaning, plan)):
                return None
            try:
                return self._written(Tracer(engine), extra)
            except StuckError as error:
                if error.culprits <= banned:
                    return None
                banned |= error.culprits
        return None

    def with_feet(self) -> Explanation | None:
        """Drop ever more perpendiculars, and then take away those that are not needed."""
        feet = _feet(self.finding.grounded.scene, self.meaning.figure)
        best = next(filter(None, (self.derive(feet[:n], n == FEET[-1]) for n in FEET)), None)
        for foot in reversed(best.auxiliary if best and best.auxiliary[1:] else ()):
            if best and foot in best.auxiliary:
                found = self.derive([other for other in best.auxiliary if other != foot])
                best = found if found and len(found.steps) <= len(best.steps) + 1 else best
        return best

    def _reach(self, engine: Engine) -> bool:
        meaning, figure = engine.meaning, engine.figure
        meaning.parameters = {}
        for name in (None, *self.letters):
            if name and engine.add(scaled(figure.row(Form({Variable(name): 1}))), Variable(name)):
                meaning.parameters[name] = exact.parameter(name, figure.variables[name])
            if engine.run(self.goals):
                return True
        return False

    def _written(self, tracer: Tracer, extra: Sequence[Auxiliary]) -> Explanation | None:
        meaning = tracer.meaning
        last = [tracer.conclude(goal) for goal in self.goals]
        answers = [
            tracer.steps[p].claim for p, g in zip(last, self.goals, strict=True) if g.op == "Find"
        ]
        inferences = pruned(tracer.steps, last)
        steps = narrated(inferences, meaning, self.finding.grounded)
        if first_fault(steps, meaning) is not None:
            return None
        used = needed(extra, steps)
        origins = origins_of(used) | {
            fact: (words(fact), "as drawn") for fact in self.finding.assumed
        }
        sums = {claim: found for claim in answers if (found := working(claim, steps, meaning))}
        shown = present(steps, meaning.figure, origins, sums)
        values = tuple(tracer.values[claim] for claim in answers)
        return Explanation(values, shown, tuple(used), inferences, tracer)
