"""What a rule is. Beyond its premises, it may ask the figure only about order and orientation."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import and_
from typing import Any

import numpy as np

from diagram import plane
from geometry.deduction.figure import Figure
from geometry.deduction.statements import Statement, statement
from geometry.fit.forms import Area, Corner, Direction, Length
from geometry.vocabulary import renamed
from mwp_core.expression import Expr


def _convex(f: Figure, *ring: Any) -> Any:
    corners = plane.round_triples(ring)
    return reduce(and_, (f.side[corners[0]] * f.side[corner] > 0 for corner in corners[1:]))


def _outside(f: Figure, *names: Any) -> Any:
    """Of three points on three sides, an odd number lie beyond the side's ends."""
    return f.lean[names[:3]] * f.lean[names[3:6]] * f.lean[names[6:]] > 0


def _in_order(claim: Expr) -> Expr:
    if claim.op not in ("Collinear", "Concyclic"):
        return claim
    return Expr(claim.op, tuple(sorted(claim.args, key=lambda point: point.name)))


CONDITIONS: dict[str, Callable[..., Any]] = {
    "apart": lambda f, a, b: ~np.isnan(f.length[a, b]),
    "triangle": lambda f, a, b, c: f.side[a, b, c] != 0,
    "rising": lambda f, a, b, c: f.side[b, a, c] > 0,  # in this order round a circle
    "between": lambda f, a, b, c: f.lean[a, b, c] < 0,  # of points on one line
    "same": lambda f, a, b, c, d: f.side[a, b, c] * f.side[a, b, d] > 0,  # side of AB
    "opposite": lambda f, a, b, c, d: f.side[a, b, c] * f.side[a, b, d] < 0,
    "alike": lambda f, a, b, c, d, e, g: f.lean[a, b, c] * f.lean[d, e, g] > 0,  # acute or obtuse
    "convex": _convex,
    "outside": _outside,
    "sorted": lambda f, a, b: a < b,  # only keeps the search from finding one case twice
}


@dataclass(frozen=True, eq=False)
class Rule:
    """Statements and conditions are separated by semicolons.

    `seek` is a statement that holds in every case and is quicker to find than the premises.
    """

    name: str
    given: str
    then: str
    where: str = ""
    seek: str = ""

    @cached_property
    def premises(self) -> list[Statement]:
        return [statement(text) for text in self.given.split("; ") if text]

    @cached_property
    def conclusions(self) -> list[Statement]:
        return [statement(text) for text in self.then.split("; ")]

    @cached_property
    def letters(self) -> str:
        text = self.given + self.then + self.where
        return "".join(sorted({letter for letter in text if "A" <= letter <= "Z"}))

    @cached_property
    def conditions(self) -> list[tuple[str, str]]:
        """Those written, and that no segment or angle that the rule names has collapsed."""
        written = [text.split() for text in self.where.split("; ") if text]
        found = [(w[0], w[1]) if w[1:] else ("sorted", w[0][::2]) for w in written]
        statements = [each for each in (*self.premises, *self.conclusions) if not each.may_repeat]
        for atom in (atom for each in statements for form in each.forms for atom in form.atoms()):
            if isinstance(atom, Corner) and not atom.rising:
                found.append(("triangle", "".join(sorted(atom[:3]))))
            elif isinstance(atom, Corner):
                found += [("apart", "".join(sorted(ends))) for ends in (atom[:2], atom[1:3])]
                found.append(("apart", "".join(sorted(atom[:3:2]))))
            elif isinstance(atom, Length | Direction):
                found.append(("apart", atom.a + atom.b))
        spread = [set(names) for kind, names in found if kind in ("triangle", "rising", "between")]
        spread += [set(names) for kind, names in found if kind == "convex" and len(names) == 4]
        return [
            (kind, names)
            for kind, names in dict.fromkeys(found)
            if kind != "apart" or not any(set(names) <= group for group in spread)
        ]

    @cached_property
    def segments(self) -> tuple[list[int], list[int]]:
        """The places among the letters of the two ends of each segment that the rule speaks of."""
        statements = [each for each in (*self.premises, *self.conclusions) if not each.may_repeat]
        found: list[Sequence[str]] = []
        for atom in (atom for each in statements for form in each.forms for atom in form.atoms()):
            if isinstance(atom, Length | Direction | Corner):
                found += [atom[:2], atom[1:3]] if isinstance(atom, Corner) else [atom[:2]]
            elif isinstance(atom, Area):
                found += plane.round_pairs(atom.ring)
        return [self.letters.index(a) for a, _ in found], [self.letters.index(b) for _, b in found]

    def about(self, statements: Sequence[Statement], points: Sequence[str]) -> list[Expr]:
        """The statements for the points that stand for the rule's letters."""
        names = dict(zip(self.letters, points, strict=True))
        return [
            _in_order(renamed(each.literal, names))
            for each in statements
            if not each.may_repeat or len({names[letter] for letter in each.letters}) == 3
        ]
