"""Draws a statement's figure at random, construction by construction."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from random import Random

from diagram import plane
from geometry.proving.language import Clause, Statement
from geometry.proving.loci import Circle, Line, Locus, meet
from mwp_core import deadline
from mwp_core.errors import InputError

TRIALS = 2000
# The least distance between two points over the greatest: at first, and at last.
ROOMY, CRAMPED = 0.04, 1e-4


class _DegenerateError(ArithmeticError):
    pass


def sketches(statement: Statement) -> Iterator[dict[str, complex]]:
    """Figures whose points are well apart first. Raises InputError if none can be drawn."""
    rng, furthest, drawn = Random(0), 0, False
    uses = [use for clause in statement.clauses for use in clause.uses]
    lengths = [float(u.given[-1]) for u in uses if u.construction.given == "An"]
    for trial in range(TRIALS):
        deadline.check()
        room = max(ROOMY * 0.97**trial, CRAMPED)
        size = rng.choice(lengths) ** rng.choice((1, 0.5)) if lengths else 1.0
        at: dict[str, complex] = {}
        try:
            for place, clause in enumerate(statement.clauses):
                furthest = max(furthest, place)
                at |= _draw(clause, at, rng, size, room, hinted=trial < TRIALS / 4)
        except (ArithmeticError, ValueError):
            continue
        drawn = True
        yield at
    if not drawn:
        text = statement.clauses[furthest].text
        raise InputError(f"“{text}” cannot be drawn: no such point exists apart from the others")


def _draw(
    clause: Clause, at: dict[str, complex], rng: Random, size: float, room: float, hinted: bool
) -> dict[str, complex]:
    use, old = clause.uses[0], list(at.values())
    hints = [clause.hints[name] for name in use.new if hinted and name in clause.hints]
    loci: list[Locus] = []
    points: Sequence[complex] = ()
    for each in clause.uses:
        given = (float(arg) if isinstance(arg, Fraction) else at[arg] for arg in each.given)
        result = each.construction.draw(rng, *given)
        if isinstance(result, Line | Circle | list):
            loci += result if isinstance(result, list) else [result]
        elif each.given or not points:
            points = result if each.given else _placed(result, old, rng, size)
            if len(hints) == len(points) and not each.construction.says:
                points = hints
    if loci:
        if loci[1:]:
            options = meet(*loci[:2])
        else:
            options = [loci[0].nearest(hints[0]) if hints else loci[0].anywhere(rng)]
        options = [z for z in options if _apart([z], old, room)]
        rng.shuffle(options)
        points = sorted(options, key=lambda z: abs(z - hints[0]) if hints else 0)[:1]
    if not points or not _apart(points, old, room):
        raise _DegenerateError
    return dict(zip(use.new, map(complex, points), strict=True))


def _placed(
    shape: Sequence[complex], old: Sequence[complex], rng: Random, size: float
) -> list[complex]:
    """The first shape stands upright; later ones fall anywhere near it."""
    flip = rng.random() < 0.5
    if not old:
        return [size * (-z.conjugate() if flip else z) for z in shape]
    middle = sum(old) / len(old)
    size = max(abs(z - middle) for z in old) * 1.5 or size
    turn = plane.rotated(size * rng.uniform(0.6, 1.3), rng.uniform(0, 360))
    start = middle + plane.rotated(size * rng.random() / 2, rng.uniform(0, 360))
    return [start + turn * (z.conjugate() if flip else z) for z in shape]


def _apart(new: Sequence[complex], old: Sequence[complex], room: float) -> bool:
    gaps = [abs(z - other) for i, z in enumerate(new) for other in (*old, *new[:i])]
    span = abs(old[0] - old[1]) if old[1:] else 0
    return not gaps or min(*gaps, span or gaps[0]) > room * max(*gaps, span)
