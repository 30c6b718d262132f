"""Random figures of the kinds that school books print, with the facts that define them."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, pairwise

from diagram import plane
from diagram.training.annotations import Annotated
from diagram.training.drafting import Draft, draw
from diagram.training.lettering import Rng, pick
from geometry.deduction.statements import literal
from geometry.proving.loci import Circle, Line, bisector, crossing, meet, through, upright
from geometry.vocabulary import renamed
from mwp_core.expression import Expr, call

APART = 0.13  # of the figure's size: the least distance between two points
SHARPEST = 14.0  # degrees between two lines that meet
ALPHABETS = ("ABCDEFGHK",) * 6 + ("PQRSTUVWX", "JKLMNPQRS", "WXYZVUTSR", "DEFGHJKLM")


class Plan:
    """`lines` list their points in order. `facts` leave out what lies on what."""

    def __init__(self, rng: Rng) -> None:
        self.rng, self._names = rng, iter(pick(rng, ALPHABETS))
        self.at: dict[str, complex] = {}
        self.lines: list[list[str]] = []
        self.facts: list[Expr] = []
        self.ring: list[str] = []
        self.radius = 0.0  # of the circle about O, if there is one

    def point(self, at: complex) -> str:
        self.at[name := next(self._names)] = at
        return name

    def join(self, *names: str) -> None:
        """Draw a line through the points, or add them to the line that two of them are on."""
        rows = [row for row in self.lines if len(set(row) & set(names)) > 1]
        way = self.at[names[1]] - self.at[names[0]]
        merged = sorted(set(names).union(*rows), key=lambda name: (self.at[name] / way).real)
        self.lines = [*(row for row in self.lines if row not in rows), merged]

    def say(self, text: str, *names: str) -> None:
        """A fact in the notation of the rules, with A, B, C… standing for `names`."""
        self.facts.append(renamed(literal(text), dict(zip("ABCD", names, strict=False))))

    def polygon(self, corners: Sequence[complex], says: str = "") -> None:
        self.ring = [self.point(corner) for corner in corners]
        for side in plane.round_pairs(self.ring):
            self.join(*side)
        for text in filter(None, says.split("; ")):
            self.say(text, *self.ring)

    def corner(self) -> tuple[str, str, str]:
        return pick(self.rng, plane.round_triples(self.ring))

    def on_line(self, a: str, b: str, other: Line) -> str:
        name = self.point(crossing(through(self.at[a], self.at[b]), other))
        self.join(a, b, name)
        return name

    @property
    def incidences(self) -> list[Expr]:
        found = [
            call("PointLiesOnLine", p, call("Line", row[0], row[-1]))
            for row in self.lines
            for p in row[1:-1]
        ]
        rim = (
            n for n, z in self.at.items() if self.radius and abs(abs(z) / self.radius - 1) < 1e-9
        )
        return found + [call("PointLiesOnCircle", name, call("Circle", "O")) for name in rim]

    def angles(self) -> Iterator[tuple[str, str, str]]:
        """Each angle between two neighbouring rays."""
        for vertex, z in self.at.items():
            ends = {
                n for row in self.lines for pair in pairwise(row) if vertex in pair for n in pair
            }
            rays = sorted(ends - {vertex}, key=lambda name: plane.heading(self.at[name] - z))
            for a, b in plane.round_pairs(rays) if rays[1:] else ():
                if plane.sweep(self.at[a] - z, self.at[b] - z) < 175:
                    yield a, vertex, b

    def is_clear(self) -> bool:
        gaps = [abs(a - b) for a, b in combinations(self.at.values(), 2)]
        sweeps = (
            abs(plane.turn(self.at[a] - self.at[v], self.at[b] - self.at[v]))
            for a, v, b in self.angles()
        )
        strays = (
            plane.distance_to_segment(z, self.at[row[0]], self.at[row[-1]])
            for row in self.lines
            for name, z in self.at.items()
            if name not in row
        )
        roomy = min(gaps) > APART * max(gaps) and min(strays, default=1) > APART / 4 * max(gaps)
        return roomy and all(sweep > SHARPEST for sweep in sweeps)

    def draft(self) -> Draft:
        """With y running down the page."""
        points = {name: z.conjugate() for name, z in self.at.items()}
        return Draft(points, self.lines, [("O", self.radius)] * bool(self.radius), list(points))


def _triangle(p: Plan) -> None:
    x, y = p.rng.uniform(-0.2, 1.1), p.rng.uniform(0.45, 1.1)
    top, says = pick(p.rng, ((x, ""), (x, ""), (0.5, "AB = AC"), (0, "AB ⊥ BC"), (1, "AC ⊥ CB")))
    p.polygon([complex(top, y), 0, 1], says)


def _quadrilateral(p: Plan) -> None:
    up, short = (
        complex(p.rng.uniform(0.15, 0.45), p.rng.uniform(0.45, 0.8)),
        p.rng.uniform(0.35, 0.7),
    )
    corners, says = pick(p.rng, (
        ((up, 1 + up), "parallelogram ABCD"), ((1j * up.imag, 1 + 1j * up.imag), "rectangle ABCD"),
        ((up / abs(up), 1 + up / abs(up)), "rhombus ABCD"), ((1j, 1 + 1j), "square ABCD"),
        ((up, up + short), "AD ∥ BC"), ((up, 1.2 * up + short), ""),
    ))  # fmt: skip
    p.polygon([corners[0], 0, 1, corners[1]], says)


def _inscribed(p: Plan) -> None:
    p.radius, p.at["O"], count = 0.6, 0j, pick(p.rng, (3, 3, 4))
    turns = sorted(p.rng.uniform(0, 360, count).tolist())
    diameter = p.rng.random() < 0.45
    turns = [180, 0, p.rng.uniform(30, 150)] if diameter else turns
    p.polygon([plane.rotated(p.radius, turn) for turn in turns])
    for ends in (
        [(*p.ring[:2], "O")] if diameter else [("O", n) for n in p.ring if p.rng.random() < 0.4]
    ):
        p.join(*ends)


def _parallels(p: Plan) -> None:
    shift = complex(p.rng.uniform(-0.4, 0.4), p.rng.uniform(0.35, 0.6))
    a, b, c, d = (p.point(z) for z in (shift.imag * 1j - 0.7, shift.imag * 1j + 0.7, -0.7, 0.7))
    e, f = p.point(shift), p.point(0)
    for row in ((a, b, e), (c, d, f), (e, f, p.point(1.6 * shift), p.point(-0.6 * shift))):
        p.join(*row)
    p.say("AB ∥ CD", a, b, c, d)


def _cevian(p: Plan) -> None:
    b, a, c = p.corner()
    b = p.ring[p.ring.index(c) - len(p.ring) + 1] if len(p.ring) > 3 else b
    za, zb, zc = (p.at[name] for name in (a, b, c))
    line, says = pick(p.rng, (
        (through(za, (zb + zc) / 2), "D bisects BC"), (upright(za, zb, zc), "AD ⊥ DB"),
        (bisector(zb, za, zc), "∠BAD = ∠DAC"),
        (through(za, zb + (zc - zb) * p.rng.uniform(0.25, 0.75)), ""),
    ))  # fmt: skip
    p.join(a, d := p.on_line(b, c, line))
    if says.startswith("∠"):
        p.join(a, b)
    if says:
        p.say(says, a, b, c, d)


def _splitter(p: Plan) -> None:
    b, a, c = p.corner()
    line = Line(p.at[a] + (p.at[b] - p.at[a]) * p.rng.uniform(0.3, 0.7), p.at[c] - p.at[b])
    p.join(d := p.on_line(a, b, line), e := p.on_line(a, c, line))
    p.join(b, c)
    p.say("AB ∥ CD", d, e, b, c)


def _extension(p: Plan) -> None:
    a, b, _ = p.corner()
    p.join(a, b, p.point(p.at[b] + (p.at[b] - p.at[a]) * p.rng.uniform(0.3, 0.6)))


def _diagonals(p: Plan) -> None:
    if len(p.ring) == 4:
        a, b, c, d = p.ring
        p.join(b, d, p.on_line(a, c, through(p.at[b], p.at[d])))


def _chords(p: Plan) -> None:
    b, a, _ = p.corner()
    way = pick(p.rng, (-p.at[a], plane.rotated(1, p.rng.uniform(0, 180))))
    ends = meet(Line(p.at[a], way), Circle(0, p.radius))
    d = p.point(max(ends, key=lambda z: abs(z - p.at[a])))
    p.join(a, d, *["O"] * (way == -p.at[a]))
    p.join(d, b)


def _tangent(p: Plan) -> None:
    b, a, c = p.corner()
    end = p.on_line(*pick(p.rng, ((b, c), ("O", b))), upright(p.at[a], 0, p.at[a]))
    p.join(a, end)
    p.facts.append(call("Tangent", call("Line", end, a), call("Circle", "O")))


_STRAIGHT = (_cevian, _cevian, _splitter, _extension, _diagonals)
_KINDS: list[tuple[Callable[[Plan], None], Sequence[Callable[[Plan], None]]]] = [
    *[(_triangle, _STRAIGHT[:4])] * 4,
    *[(_quadrilateral, (*_STRAIGHT, _diagonals))] * 2,
    *[(_inscribed, (_chords, _chords, _tangent, _diagonals, _extension, _cevian))] * 4,
    (_parallels, ()),
]


def random_plan(rng: Rng, most: int = 2) -> Plan:
    """A shape with up to `most` things added to it."""
    (start, extras), count = pick(rng, _KINDS), int(rng.integers(most + 1))
    while True:
        plan = Plan(rng)
        try:
            start(plan)
            for _ in range(count if extras else 0):
                pick(rng, extras)(plan)
        except (ArithmeticError, ValueError, StopIteration):  # parallel lines, or no letter left
            continue
        if plan.is_clear():
            turn = pick(rng, (0, 0, 0, 180, rng.uniform(0, 360)))
            plan.at = {name: plane.rotated(z, turn) for name, z in plan.at.items()}
            return plan
        count -= count > 0 and rng.random() < 0.1


def lettered_figure(rng: Rng) -> Annotated:
    """As an exam paper has it: many lines, all points lettered, and perhaps a numbered angle."""
    plan = random_plan(rng, 3)
    draft, angles = plan.draft(), list(plan.angles())
    for a, vertex, b in angles:
        turn = plane.skew(plan.at[a] - plan.at[vertex], plan.at[b] - plan.at[vertex])
        if turn > 89.9 and rng.random() < 0.4:
            draft.right.append((a, vertex, b))
    for number in range(1, pick(rng, (1, 1, 1, 3, 4))):
        draft.labels[pick(rng, angles)] = str(number)
    return draw(rng, draft, exam=True)[0]
