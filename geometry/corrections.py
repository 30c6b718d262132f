"""The user's own corrections to what was read from a picture."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from geometry.literals import parse_literal
from geometry.question import parse_facts
from geometry.scene import Scene
from geometry.transcription import Transcript
from geometry.vocabulary import letters, points_in
from geometry.wording import describe, words
from mwp_core.errors import InputError
from mwp_core.expression import Expr, call
from mwp_core.parsing import excerpt
from mwp_core.printing import infix

_UNORDERED = ("Line", "Arc", "Equals", "Parallel", "Perpendicular")


def corrected(read: Transcript, facts: Sequence[str], drops: Sequence[str]) -> Transcript:
    """A new size for a length or an angle takes the place of the one that was read."""
    scene, kept = Scene(read.literals, read.drawing), list(read.literals)

    def key(term: Expr) -> Expr:
        return term.rewrite(lambda node: normal(node, scene))

    for text in drops:
        for dropped in map(key, _literals(text, scene.at)):
            if dropped not in map(key, read.literals):
                seen = "; ".join(describe(read.literals)) or "nothing"
                raise InputError(f"{excerpt(text)} is not among the facts that were read: {seen}")
            kept = [fact for fact in kept if key(fact) != dropped]
    added = [fact for text in facts for fact in _literals(text, scene.at)]
    for fact in added:
        if missing := [name for name in points_in([fact]) if name not in scene.at]:
            raise InputError(f"{words(fact)} names {missing[0]}, which the figure does not show")
    sized = {key(fact.args[0]) for fact in added if _is_size(fact)}
    kept = [fact for fact in kept if not (_is_size(fact) and key(fact.args[0]) in sized)]
    return replace(read, literals=(*kept, *added), added=tuple(added))


def _is_size(fact: Expr) -> bool:
    return fact.op == "Equals" and not any(
        n.op in ("Line", "Angle", "Arc") for n in fact.args[-1].walk()
    )


def _literals(text: str, points: Collection[str]) -> list[Expr]:
    return (
        [parse_literal(text)]
        if re.match(r"\s*[A-Z][a-z]\w+\(", text)
        else parse_facts(text, points)
    )


def normal(node: Expr, scene: Scene) -> Expr:
    """The same for two ways of writing one thing, as ∠ABC and ∠CBD are if D is on BA."""
    if node.op == "Minor":
        return node.args[0]
    if node.op == "Angle" and all(name in scene.at for name in letters(node)):
        a, vertex, b = scene.angle(node)
        rays = scene.rays[vertex]
        ends = (
            min(rays, key=lambda ray: scene.opening(ray, vertex, end), default=end)
            for end in (a, b)
        )
        first, last = sorted(ends)
        return call("Angle", first, vertex, last)
    if node.op in ("Parallel", "Perpendicular") and all(line.args[1:] for line in node.args):
        rows = (sorted(scene.line_through(*letters(line))) for line in node.args)
        node = call(node.op, *(call("Line", *row) for row in rows))
    return Expr(node.op, tuple(sorted(node.args, key=infix))) if node.op in _UNORDERED else node
