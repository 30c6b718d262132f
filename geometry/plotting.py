"""What `--plot` shows: the figure to scale, with the answer or the claim marked."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations

from diagram import plane
from diagram.drawing import Ink, Sketch, arc, render
from diagram.plot import Page
from geometry import regions
from geometry.measures import outline
from geometry.primitives import Primitives
from geometry.proving.auxiliary import Auxiliary
from geometry.proving.loci import circumcircle
from geometry.reasoning import Finding
from geometry.result import Result
from geometry.scene import Scene
from geometry.vocabulary import POLYGONS, core, letters
from geometry.wording import words
from mwp_core.errors import InputError
from mwp_core.expression import Expr

CORNER = 0.07  # of the figure's size: the radius of an angle's mark


def of_finding(finding: Finding, added: Sequence[Auxiliary], result: Result) -> Page:
    """Facts that cannot hold have no figure to scale, so they get the drawing as it was."""
    grounded, fitted = finding.grounded, finding.verdict.figure
    scene, at = grounded.scene, fitted.points if fitted else grounded.scene.at
    caption = "; ".join(each.text for each in result.answers) or f"No answer ({result.status})"
    sketch = Sketch({name: z for name, z in at.items() if not name.startswith("_")}, caption)
    sketch.points = {**sketch.points, **{point.name: point.at for point in added}}
    sketch.paths += [([at[name] for name in row if name in at], "plain") for row in scene.lines]
    for circle in (circle for circle in scene.circles if {circle.centre, circle.rim} <= at.keys()):
        parts = circle.arcs or [(circle.rim, circle.rim)]
        sketch.paths += [(_path(regions.Edge(*ends, circle), at), "plain") for ends in parts]
    _add_facts(sketch, grounded.facts * (not scene.lines), "plain")
    _add_facts(sketch, (fact for point in added for fact in point.facts), "added")
    labels = [fact.args for fact in grounded.facts if fact.op == "Equals"]
    for term, size in (
        pair
        for pair in labels
        if not any(n.op == "Line" or n.op == "Angle" for n in pair[1].walk())
    ):
        asked = [e for e, g in zip(result.answers, grounded.goals, strict=False) if g == size]
        text = asked[0].text if asked else words(Expr("Equals", (term, size))).partition(" = ")[2]
        _mark(sketch, scene, at, term, text, "marked" if asked else "plain")
    for goal, answer in zip(grounded.goals, result.answers, strict=False):
        _mark(
            sketch, scene, at, goal, answer.text.rpartition(" ≈ ")[2].rpartition(" = ")[2], "marked"
        )
    return render(sketch)


def _path(edge: regions.Edge, at: Mapping[str, complex]) -> list[complex]:
    start, end = at[edge.start], at[edge.end]
    if edge.circle is None:
        return [start, end]
    centre = at[edge.circle.centre]
    return arc(centre, start, plane.sweep(start - centre, end - centre) or 360)


def _mark(
    sketch: Sketch, scene: Scene, at: Mapping[str, complex], term: Expr, text: str, ink: Ink
) -> None:
    """A quantity that has no one place in the figure is left to the caption."""
    figure = term.args[0] if term.op.endswith("Of") else term
    try:
        if term.op in ("AreaOf", "PerimeterOf", "CircumferenceOf"):
            edges = outline(Primitives(scene, None), figure) * (ink == "marked")
            sketch.paths += [(_path(edge, at), ink) for edge in edges]
            return
        if core(figure).op == "Angle":
            a, vertex, b = (at[name] for name in scene.angle(figure))
            turn = plane.turn(a - vertex, b - vertex)
            turn -= 360 * (figure.op == "Major") * (1 if turn > 0 else -1)
            path = arc(vertex, vertex + plane.unit(a - vertex) * CORNER * sketch.size, turn)
        elif core(figure).op == "Arc":
            circle, start, end = scene.arc(figure)
            path = _path(regions.Edge(start, end, circle), at)
        else:
            path = [at[name] for name in scene.line(figure)]
    except (InputError, KeyError):
        return
    sketch.paths.append((path, ink))
    sketch.notes.append((text, path[len(path) // 2] if path[2:] else sum(path) / 2, ink))


def of_theorem(
    at: Mapping[str, complex],
    facts: Sequence[Expr],
    added: Sequence[Auxiliary],
    goals: Sequence[Expr],
    caption: str,
    upward: bool,
) -> Page:
    at = {**at, **{point.name: point.at for point in added}}
    sketch = Sketch({name: z.conjugate() if upward else z for name, z in at.items()}, caption)
    _add_facts(sketch, facts, "plain")
    _add_facts(sketch, (fact for point in added for fact in point.facts), "added")
    _add_facts(sketch, goals, "marked")
    return render(sketch)


def _add_facts(sketch: Sketch, facts: Iterable[Expr], ink: Ink) -> None:
    """The lines and circles that the facts speak of. Equal radii stand for their circle."""
    at, radii = sketch.points, list[tuple[str, str]]()
    for fact in facts:
        ends = [set(letters(node)) for node in fact.walk() if node.op == "Line"]
        if ink == "plain" and fact.op == "Equals" and len(ends) == 2 and ends[0] & ends[1]:
            centre = min(ends[0] & ends[1])
            radii += [(centre, name) for name in ends[0] ^ ends[1]]
            continue
        for node in fact.walk():
            names = [name for name in sorted(node.symbols) if name in at]
            if node.op in ("Line", "Collinear", "PointLiesOnLine"):
                sketch.paths += [([at[a], at[b]], ink) for a, b in combinations(names, 2)]
            elif node.op in (*POLYGONS, "Angle") and len(names) == len(node.args) > 2:
                ring = [at[name] for name in letters(node)]
                sketch.paths.append((ring + ring[: node.op != "Angle"], ink))
            elif node.op == "Concyclic" and abs(plane.signed_area([at[n] for n in names[:3]])):
                sketch.paths.append(
                    (arc(circumcircle(*(at[n] for n in names[:3])).centre, at[names[0]]), ink)
                )
            elif node.op == "PointLiesOnCircle" and len(letters(node.args[1])[0]) and names[1:]:
                sketch.paths.append((arc(at[letters(node.args[1])[0]], at[letters(node)[0]]), ink))
    for centre, name in dict.fromkeys(radii):
        far = abs(at[name] - at[centre])
        alike = {n for c, n in radii if c == centre and abs(abs(at[n] - at[c]) / far - 1) < 1e-6}
        round_ = len(alike) > 2
        sketch.paths.append((arc(at[centre], at[name]) if round_ else [at[centre], at[name]], ink))
