"""Derives a fitted answer from the facts: its exact value, and steps that have been checked."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import count

from geometry import syllabus
from geometry.deduction.checker import first_fault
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
from geometry.proving.auxiliary import FOOT, Auxiliary
from geometry.proving.loci import through
from geometry.reasoning import Finding
from geometry.scene import Scene
from geometry.wording import words
from mwp_core import deadline, exact
from mwp_core.derivation import Step
from mwp_core.errors import InputError
from mwp_core.exact import Number
from mwp_core.expression import Expr

PATIENCE = 2.0  # seconds, after which the fit's answer stands alone
RETRIES = 4  # each without the equations that could not be solved exactly
FEET = (2, 6, 16)  # perpendiculars that are added at each try
APART = 1e-4  # of the figure's size: a foot must be this far from every point


@dataclass(frozen=True)
class Explanation:
    """The exact value of each goal, the steps, and the points that they add to the figure."""

    values: tuple[Number, ...]
    steps: tuple[Step, ...]
    auxiliary: tuple[Auxiliary, ...]


def explain(finding: Finding) -> Explanation | None:
    """For goals that the fit left free, the values are expressions in the figure's letters."""
    if finding.verdict.figure is None or len(finding.verdict.figure.points) > syllabus.MAX_POINTS:
        return None
    try:
        with deadline.within(PATIENCE):
            meaning = _meaning(finding)
            return _derive(finding, meaning, ()) or _with_feet(finding, meaning.figure)
    except (TimeoutError, InputError):
        return None


def in_letters(finding: Finding) -> Explanation | None:
    """Free goals as expressions in the figure's letters, if that says more than a label does."""
    grounded, fitted = finding.grounded, finding.verdict.figure
    if finding.verdict.kind is not Kind.FREE or not fitted or not _letters(fitted.variables):
        return None
    found = None if any(goal.name for goal in grounded.goals) else explain(finding)
    if not found or sum(step.reason == "given" for step in found.steps) < 2:
        return None
    varies = [not exact.tree(value).is_constant for value in found.values]
    return found if varies == list(finding.verdict.free) else None


def _with_feet(finding: Finding, figure: Figure) -> Explanation | None:
    if finding.verdict.kind is Kind.FREE:
        return None
    feet = _feet(finding.grounded.scene, figure)
    for size in FEET:
        if best := _derive(finding, _meaning(finding, feet[:size]), feet[:size], size == FEET[-1]):
            break
    else:
        return None
    for foot in reversed(best.auxiliary if best.auxiliary[1:] else ()):
        fewer = [other for other in best.auxiliary if other != foot]
        found = _derive(finding, _meaning(finding, fewer), fewer) if foot in best.auxiliary else None
        best = found if found and len(found.steps) <= len(best.steps) + 1 else best
    return best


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
                cost = outside * abs(b - a) + abs(at[name] - foot) / 4 - figure.scale * (name in centres)
                found.append((cost, (name, row[0], row[-1]), foot))
    feet: list[Auxiliary] = []
    names = (name for number in count(1) if (name := f"H{number}") not in scene.at)
    for _, given, foot in sorted(found, key=lambda item: item[:2]):
        others = (*at.values(), *(other.at for other in feet))
        if len(feet) < FEET[-1] and all(abs(foot - z) > APART * figure.scale for z in others):
            feet.append(Auxiliary(next(names), foot, FOOT, given))
    return feet


def _meaning(finding: Finding, extra: Sequence[Auxiliary] = ()) -> Meaning:
    grounded, fitted = finding.grounded, finding.verdict.figure
    assert fitted
    scene, at, variables = grounded.scene, dict(fitted.points), dict(fitted.variables)
    for circle in scene.circles:
        if (rim := at.pop(circle.rim, None)) is not None and not circle.points:
            variables[radius_name(circle)] = abs(rim - at[circle.centre])
    figure = Figure(at | {point.name: point.at for point in extra}, variables, scene.at)
    facts = [f for f in (*grounded.facts, *finding.assumed) if f not in finding.set_aside]
    if any(fact.op == "PointLiesOnCircle" for fact in finding.set_aside):
        scene = Scene([fact for fact in scene.literals if fact not in finding.set_aside], scene.drawing)
    for areas in (False, True):
        p = Deductive(scene, grounded.unit, areas)
        givens = {fact: [form for form in relations(p, fact) if form.terms] for fact in facts}
        goals = {goal: measure(p, goal) for goal in grounded.goals}
        forms = [*goals.values(), *(form for forms in givens.values() for form in forms)]
        if not any(isinstance(atom, Swept) for form in forms for atom in form.atoms()):
            break
    givens = {f: forms for f, forms in givens.items() if forms and all(map(figure.holds, forms))}
    sizes = [n for n in variables if finding.verdict.positive or n not in fitted.variables]
    positive = [*p.guards.values(), *(Form({Variable(name): 1}) for name in sizes)]
    meaning = Meaning(figure, givens, goals, areas, positive)
    meaning.givens |= {fact: meaning.forms(fact) for point in extra for fact in point.facts}
    return meaning


def _letters(variables: Iterable[str]) -> list[str]:
    """The variables that the problem itself wrote."""
    return sorted(name for name in variables if name.isalpha())


def _derive(
    finding: Finding, meaning: Meaning, extra: Sequence[Auxiliary], last_resort: bool = False
) -> Explanation | None:
    scene, banned = finding.grounded.scene, set[object]()
    for _ in range(RETRIES):
        engine = Engine(meaning, syllabus.plan(meaning, scene, last_resort, banned))
        if not _reach(engine, _letters(meaning.figure.variables) * (finding.verdict.kind is Kind.FREE)):
            return None
        tracer = Tracer(engine)
        try:
            last = [tracer.evaluate(goal) for goal in finding.grounded.goals]
        except StuckError as error:
            if error.culprits <= banned:
                return None
            banned |= error.culprits
            continue
        claims = [tracer.steps[place].claim for place in last]
        steps = narrated(pruned(tracer.steps, last), meaning, finding.grounded)
        if first_fault(steps, meaning) is not None:
            return None
        used = tuple(p for p in extra if any(p.name in step.claim.symbols for step in steps))
        origins = {fact: (str(point), "construction") for point in used for fact in point.facts}
        origins |= {fact: (words(fact), "as drawn") for fact in finding.assumed}
        sums = {c: found for c in claims if (found := working(c, steps, meaning))}
        shown = present(steps, meaning.figure, origins, sums)
        return Explanation(tuple(tracer.values[claim] for claim in claims), shown, used)
    return None


def _reach(engine: Engine, letters: Sequence[str]) -> bool:
    """Run until the goals are fixed. While they are not, take one more letter as known."""
    meaning, figure = engine.meaning, engine.figure
    goals = [engine.equations(form) for form in meaning.goals.values() if form.terms]
    meaning.parameters = {}
    for name in (None, *letters):
        if name and engine.add(scaled(figure.row(Form({Variable(name): 1}))), Variable(name)):
            meaning.parameters[name] = exact.parameter(name, figure.variables[name])
        if engine.run(lambda: all(map(engine.is_fixed, goals))):
            return True
    return False
