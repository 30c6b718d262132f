"""Points that might be added to a figure. Those on unexpectedly many lines and circles lead."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from geometry.deduction.checker import Inference
from geometry.deduction.figure import CLOSE, Figure
from geometry.deduction.meaning import Meaning
from geometry.deduction.statements import statement
from geometry.vocabulary import renamed
from geometry.wording import words
from mwp_core.expression import Expr, symbol

ON = 1e-8  # of the figure's size
NEAR, FAR = 2e-3, 8.0  # of the figure's size: a new point keeps within these of the others
MAX_PER_KIND = 6000
MAX_LINES = 30  # to which parallels and perpendiculars are drawn
RECENT = 4.0  # how much likelier a construction on a point that was just added is
UNDRAWN = 0.15  # the weight of a line that no fact speaks of

_SIGNS = (1 - 2 * np.eye(4, 3))[:, :, None]  # of the sides, as weights of the four centres

Indices = NDArray[np.intp]


@dataclass(frozen=True)
class Kind:
    """X is the new point. `share` is this kind's part of the draws, if none is surprising."""

    wording: str
    says: str
    share: float


MIDPOINT = Kind("the midpoint of AB", "X bisects AB", 3)
MIRROR = Kind("the reflection of A in B", "B bisects AX", 1)
FOOT = Kind("the foot of the perpendicular from A to BC", "XA ⊥ BC; line XBC", 1.5)
REFLECTION = Kind("the reflection of A in BC", "BA = BX; CA = CX; BC ⊥ AX", 0.7)
CENTRE = Kind("the centre of the circle ABC", "XA = XB; XB = XC", 1)
CROSSING = Kind("the point where AB meets CD", "line XAB; line XCD", 1.5)
AGAIN = Kind("the point where AB meets the circle ACD again", "line XAB; circle ACDX", 2)
AGAIN_ABOUT = Kind("the point where AB meets the circle about C again", "line XAB; CX = CA", 1)
TWO_CIRCLES = Kind("the second point of the circles ABC and ADE", "circle ABCX; circle ADEX", 0.7)
ARC_MIDDLE = Kind("the midpoint of an arc AB of the circle ABC", "XA = XB; circle ABCX", 0.6)
CHORD = Kind("the point of the circle ABC with AX ∥ BC", "AX ∥ BC; circle ABCX", 0.3)
PARALLEL = Kind("the point where the parallel to BC through A meets DE", "XA ∥ BC; line XDE", 0.5)
UPRIGHT = Kind("the point where the perpendicular to BC from A meets DE", "XA ⊥ BC; line XDE", 0.5)
INCENTRE = Kind(
    "the incentre or an excentre of △ABC", "∡(AB, AX) = ∡(AX, AC); ∡(BA, BX) = ∡(BX, BC)", 0.3
)
COMPLETION = Kind("the fourth corner of the parallelogram ABCX", "AB ∥ CX; AX ∥ BC", 0.2)
ORTHOCENTRE = Kind("the orthocentre of △ABC", "XA ⊥ BC; XB ⊥ AC", 0.2)


@dataclass(frozen=True)
class Auxiliary:
    name: str
    at: complex
    kind: Kind
    given: tuple[str, ...]

    @property
    def _names(self) -> dict[str, str]:
        return {"X": self.name, **dict(zip("ABCDE", self.given, strict=False))}

    @property
    def facts(self) -> list[Expr]:
        return [renamed(statement(t).literal, self._names) for t in self.kind.says.split("; ")]

    def __str__(self) -> str:
        shown = {ord(letter): words(symbol(name)) for letter, name in self._names.items()}
        return f"X is {self.kind.wording}".translate(shown)


def with_points(
    meaning: Meaning, points: Sequence[Auxiliary], lemmas: Iterable[Expr] = ()
) -> Meaning:
    facts = [*lemmas, *(fact for point in points for fact in point.facts)]
    return meaning.extended({point.name: point.at for point in points}, facts) if facts else meaning


def needed(points: Sequence[Auxiliary], steps: Iterable[Inference]) -> list[Auxiliary]:
    """The points that the steps speak of, and those that they are built on."""
    names = {name for step in steps for name in step.claim.symbols}
    for point in reversed(points):
        names.update(point.given if point.name in names else ())
    return [point for point in points if point.name in names]


def origins_of(points: Iterable[Auxiliary]) -> dict[Expr, tuple[str, str]]:
    return {fact: (str(point), "construction") for point in points for fact in point.facts}


class Candidates:
    """Every simple construction on a figure's points, each with its chance of being drawn."""

    def __init__(
        self, figure: Figure, facts: Iterable[Expr], rng: np.random.Generator, recent: Sequence[str]
    ) -> None:
        """Constructions on the `recent` points are likelier."""
        lately = np.isin(figure.names, recent)
        self._figure, self._rng = figure, rng
        self._z = z = figure.points / figure.scale
        self._lines, self._drawn = _lines(figure, facts)
        self._circles = _circles(figure)
        self._found: list[tuple[Kind, Indices]] = []
        places, weights = [], []
        with np.errstate(all="ignore"):
            for kind, given, at, weight, own in self._constructions():
                gaps = np.abs(at[:, None] - z)
                gaps = gaps.min(axis=1)
                kept = np.flatnonzero((gaps > NEAR) & (gaps < FAR) & (weight > 0))
                kept = rng.permutation(kept)[:MAX_PER_KIND]
                weight = (weight * np.where(lately[given].any(axis=0), RECENT, 1))[kept]
                extra = np.clip(self._incidences(at[kept]) - own, 0, 2)
                plain, surprising = weight / (weight.sum() + 1e-9), weight * (extra > 0) * extra
                weights.append(kind.share * (plain + 1.5 * surprising / (surprising.sum() + 0.5)))
                self._found += [(kind, column) for column in given[:, kept].T]
                places.append(at[kept])
        self._at, self._weights = np.concatenate(places), np.concatenate(weights)

    def draw(self, count: int, names: Iterator[str]) -> list[Auxiliary]:
        figure, chosen = self._figure, list[int]()
        clocks = self._rng.exponential(size=len(self._at)) / (self._weights + 1e-300)
        for index in clocks.argsort()[: 4 * count].tolist():
            if len(chosen) < count and (np.abs(self._at[chosen] - self._at[index]) > NEAR).all():
                chosen.append(index)
        shift = figure.at[figure.names[0]] - figure.points[0]
        return [
            Auxiliary(
                next(names),
                complex(self._at[index] * figure.scale + shift),
                self._found[index][0],
                tuple(figure.names[point] for point in self._found[index][1]),
            )
            for index in chosen
        ]

    def _incidences(self, at: NDArray[np.complex128]) -> Any:
        a, b = self._z[self._lines]
        across = ((at[:, None] - a) * ((b - a) / np.abs(b - a)).conj()).imag
        centres, radii, _ = self._circles
        beyond = np.abs(at[:, None] - centres) - radii
        return (np.abs(across) < ON).sum(axis=1) + (np.abs(beyond) < ON).sum(axis=1)

    def _constructions(self) -> Iterator[tuple[Kind, Indices, Any, Any, int]]:
        """Each kind's given points, places and weights, and the lines and circles it is on."""
        figure, z, lines, drawn = self._figure, self._z, self._lines, self._drawn
        weight = np.where(drawn, 1, UNDRAWN)
        a, b = given = np.array(np.nonzero(~np.isnan(figure.length)))
        yield MIRROR, given, 2 * z[b] - z[a], weight[a, b], 1
        yield MIDPOINT, given, (z[a] + z[b]) / 2, weight[a, b] * (a < b), 1
        a, line = np.nonzero(figure.side[:, lines[0], lines[1]])
        _, b, c = given = np.vstack((a, lines[:, line]))
        feet = _foot(z[a], z[b], z[c])
        yield FOOT, given, feet, weight[b, c] ** 2, 1
        yield REFLECTION, given, 2 * feet - z[a], weight[b, c] ** 2, 0
        one, other = np.triu_indices(lines.shape[1], 1)
        a, b, c, d = given = np.vstack((lines[:, one], lines[:, other]))
        share = ((z[c] - z[a]) / (z[d] - z[c])).imag / ((z[b] - z[a]) / (z[d] - z[c])).imag
        yield CROSSING, given, z[a] + share * (z[b] - z[a]), weight[a, b] * weight[c, d], 2
        a, b, c = given = np.array(np.nonzero(figure.side))
        sides = weight[a, b] * weight[b, c]
        yield COMPLETION, given, z[a] + z[c] - z[b], sides * (a < c), 0
        a, b, c = given = given[:, (a < b) & (b < c)]
        centres, sides = _circumcentre(z[a], z[b], z[c]), weight[a, b] * weight[b, c] * weight[a, c]
        yield ORTHOCENTRE, given, z[a] + z[b] + z[c] - 2 * centres, sides, 0
        known = (np.abs(centres[:, None] - self._circles[0]) < ON).any(axis=1)
        yield CENTRE, given, centres, np.maximum(sides, known), 0
        weights = np.abs(z[given[[1, 2, 0]]] - z[given[[2, 0, 1]]]) * _SIGNS
        at = (weights * z[given]).sum(axis=1) / weights.sum(axis=1)
        yield INCENTRE, np.tile(given, 4), at.ravel(), np.tile(sides, 4) ** 2, 0
        yield from self._on_circles(weight)
        main = lines[:, drawn[tuple(lines)]][:, :MAX_LINES]
        a, one, other = np.indices((figure.count, main.shape[1], main.shape[1])).reshape(3, -1)
        _, b, c, d, e = given = np.vstack((a, main[:, one], main[:, other]))
        for kind, way in ((PARALLEL, z[c] - z[b]), (UPRIGHT, 1j * (z[c] - z[b]))):
            share = ((z[a] - z[d]) / way).imag / ((z[e] - z[d]) / way).imag
            off = (figure.side[a, b, c] != 0) | (kind is UPRIGHT)
            yield kind, given, z[d] + share * (z[e] - z[d]), off & (one != other), 1

    def _on_circles(self, weight: Any) -> Iterator[tuple[Kind, Indices, Any, Any, int]]:
        z, (centres, _, members) = self._z, self._circles
        hubs = np.abs(centres[:, None] - z) < ON
        rows = []  # a circle, one of its points, two more, and its centre if that is a point
        for index, points in enumerate(members):
            centre = int(hubs[index].argmax()) if hubs[index].any() else -1
            rows += [(index, p, *([q for q in points if q != p] * 2)[:2], centre) for p in points]
        table = np.array(rows, np.intp).reshape(-1, 5).T
        row, b = np.nonzero(table[1][:, None] != self._figure.places)
        circle, a, c, d, hub = table[:, row]
        at = 2 * _foot(centres[circle], z[a], z[b]) - z[a]
        sizes = np.array([len(points) for points in members], float)[circle] - 1.8
        likely = np.where(b == hub, 2, weight[a, b]) * sizes
        yield AGAIN_ABOUT, np.array([a, b, hub]), at, likely * (hub >= 0), 2
        yield AGAIN, np.array([a, b, c, d]), at, likely * (hub < 0), 2
        corners = [
            (i, *three) for i, points in enumerate(members) for three in permutations(points[:8], 3)
        ]
        circle, a, b, c = np.array(corners, np.intp).reshape(-1, 4).T
        given, way = np.array([a, b, c]), 1j * (z[b] - z[a]) / np.abs(z[b] - z[a])
        rarity = weight[a, b] / np.bincount(circle, minlength=1)[circle]
        yield ARC_MIDDLE, given, centres[circle] + way * np.abs(z[a] - centres[circle]), rarity, 1
        yield CHORD, given, 2 * _foot(centres[circle], z[a], z[a] + z[c] - z[b]) - z[a], rarity, 1
        usable = table[:, table[2] != table[3]]
        one, other = np.nonzero(np.triu(usable[1][:, None] == usable[1], 1))
        (first, a, b, c, _), (second, _, d, e, _) = usable[:, one], usable[:, other]
        at = 2 * _foot(z[a], centres[first], centres[second]) - z[a]
        yield TWO_CIRCLES, np.array([a, b, c, d, e]), at, 1.0, 2


def _foot(point: Any, a: Any, b: Any) -> Any:
    return a + (b - a) * ((point - a) / (b - a)).real


def _circumcentre(a: Any, b: Any, c: Any) -> Any:
    shape = (c - a) / (b - a)
    return a + (b - a) * (shape - np.abs(shape) ** 2) / (2j * shape.imag)


def _lines(figure: Figure, facts: Iterable[Expr]) -> tuple[Indices, Any]:
    """Two points of each line, and which pairs of points are on a line that matters."""
    on = (figure.side == 0).transpose(1, 2, 0)  # [a, b, point]
    a, b = np.triu_indices(figure.count, 1)
    first = on[a, b].cumsum(axis=1)[np.arange(len(a)), b] == 2
    drawn = on.sum(axis=2) > 2
    for node in (node for fact in facts for node in fact.walk() if node.op == "Line"):
        ends = [figure.index[end.name] for end in node.args]
        drawn[ends, ends[::-1]] = True
    return np.array([a[first], b[first]]), drawn


def _circles(figure: Figure) -> tuple[Any, Any, Sequence[list[int]]]:
    """Centres, radii and points: of those through four points, or about one and through two."""
    z = figure.points / figure.scale
    a, b, c = np.nonzero(figure.side)
    a, b, c = (index[(a < b) & (b < c)] for index in (a, b, c))
    centres = _circumcentre(z[a], z[b], z[c])
    hub, rim = np.nonzero(~np.isnan(figure.length))
    radii = np.abs(np.concatenate((centres - z[a], z[hub] - z[rim])))
    centres = np.concatenate((centres, z[hub]))
    on = np.abs(np.abs(centres[:, None] - z) - radii[:, None]) < CLOSE / 100
    enough = np.flatnonzero(on.sum(axis=1) >= np.where(np.arange(len(on)) < len(a), 4, 2))
    keys = np.round(np.c_[centres.real, centres.imag, radii][enough], 7)
    kept = enough[np.unique(keys, axis=0, return_index=True)[1]]
    return centres[kept], radii[kept], [np.flatnonzero(row).tolist() for row in on[kept]]
