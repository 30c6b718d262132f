"""AlphaGeometry's constructions and Newclid's additions: what each says, and how it is drawn."""

import cmath
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Any

from diagram import plane
from geometry.deduction.statements import literal
from geometry.proving.loci import (
    Circle,
    Line,
    about,
    bisector,
    circumcircle,
    crossing,
    halfway,
    in_ratio,
    meet,
    through,
    upright,
)
from mwp_core.expression import Expr


@dataclass(frozen=True)
class Construction:
    """`new` and `given` are letters of the facts; n is a number, or an angle if `angular`.

    `draw` takes a random source and the givens. It returns a locus of the one new point, a list
    of loci that it is on, or a tuple of all the new points. With no givens, they are a shape that
    may be turned, moved and flipped.
    """

    new: str
    given: str
    says: str
    draw: Callable[..., Any]
    angular: bool = False

    @cached_property
    def facts(self) -> list[Expr]:
        return [literal(text) for text in self.says.split("; ") if text]


def _apex(r: Random) -> complex:
    """A third corner for the side from 0 to 1: nearly always of an acute triangle."""
    wide = r.random() < 0.2
    return complex(r.uniform(-0.5, 1.5) if wide else r.uniform(0.1, 0.9), r.uniform(0.5, 1.1))


def _ring(r: Random, count: int) -> tuple[complex, ...]:
    turns = ((index + r.uniform(-0.35, 0.35)) * 360 / count for index in range(count))
    return tuple(plane.rotated(r.uniform(0.5, 0.7), turn) for turn in turns)


def _foot(a: complex, b: complex, c: complex) -> complex:
    return through(b, c).nearest(a)


def _touching(i: complex, a: complex, b: complex, c: complex) -> tuple[complex, ...]:
    return _foot(i, b, c), _foot(i, c, a), _foot(i, a, b), i


def _centre(a: complex, b: complex, c: complex, way: int = 1) -> complex:
    """The incentre; with `way` −1, the excentre that faces a."""
    weights = way * abs(b - c), abs(c - a), abs(a - b)
    return (weights[0] * a + weights[1] * b + weights[2] * c) / sum(weights)


def _common_tangents(way: int) -> Callable[..., tuple[complex, ...]]:
    def draw(r: Random, o: complex, a: complex, w: complex, b: complex) -> tuple[complex, ...]:
        first, second = abs(a - o), way * abs(b - w)
        turn = math.acos((first - second) / abs(w - o)) * r.choice((1, -1))
        normals = [plane.unit(w - o) * cmath.rect(1, side * turn) for side in (1, -1)]
        return tuple(point for n in normals for point in (o + first * n, w + second * n))

    return draw


def _in_corner(r: Random, a: complex, b: complex, c: complex, o: complex) -> tuple[complex, ...]:
    """The circle inside ∠ACB that touches both its sides and, from within, the circle about o."""
    way = plane.unit(bisector(a, c, b).way)
    sine, radius = abs((way / plane.unit(a - c)).imag), abs(a - o)
    half = (((c - o) / way).real + radius * sine) / (1 - sine**2)
    reach = math.sqrt(half**2 + (radius**2 - abs(c - o) ** 2) / (1 - sine**2)) - half
    i = c + reach * way
    return _foot(i, a, c), _foot(i, b, c), o + radius * plane.unit(i - o), i


def _secant(r: Random, a: complex, b: complex, c: complex, d: complex) -> tuple[complex, ...]:
    return 2 * _foot(c, d, (a + b) / 2) - d, (a + b) / 2


def _halved(r: Random, a: complex, b: complex, c: complex) -> tuple[complex, ...]:
    z = through(b, c).anywhere(r)
    x = crossing(Line(2 * z - c, a - c), through(a, b))
    return x, 2 * z - x, z


def _mirrored_angles(r: Random, a: complex, b: complex, c: complex) -> tuple[complex]:
    turn = plane.rotated(1, r.uniform(0, 180))
    return (crossing(Line(a, (b - a) * turn), Line(c, (b - c) / turn)),)


def _seeing(a: complex, b: complex, turn: complex) -> Circle:
    """The points X at which the angle from XA to XB is that of `turn`."""
    return about(crossing(halfway(a, b), Line(a, 1j * (b - a) / turn)), a)


def _trisected(r: Random, a: complex, b: complex, c: complex) -> tuple[complex, ...]:
    rays = (Line(b, (a - b) * ((c - b) / (a - b)) ** (share / 3)) for share in (1, 2))
    return tuple(crossing(ray, through(a, c)) for ray in rays)


def _copied(flip: bool, a: complex, b: complex, c: complex, p: complex, q: complex) -> complex:
    shape = (c - a) / (b - a)
    return p + (q - p) * (shape.conjugate() if flip else shape)


def _congruent(flip: bool) -> Callable[..., tuple[complex, complex]]:
    def draw(r: Random, a: complex, b: complex, c: complex, p: complex) -> tuple[complex, complex]:
        q = Circle(p, abs(b - a)).anywhere(r)
        return q, _copied(flip, a, b, c, p, q)

    return draw


def _with_equal(r: Random, first: int, second: int, like: tuple[int, int]) -> tuple[complex, ...]:
    """A quadrilateral with the corner `second` moved, to make two of its distances equal."""
    ring = list(_ring(r, 4))
    ring[second] = Circle(ring[first], abs(ring[like[0]] - ring[like[1]])).nearest(ring[second])
    return tuple(ring)


def _trapezoid(r: Random, left: float | None = None) -> tuple[complex, ...]:
    d = complex(r.uniform(-0.3, 0.4) if left is None else left, r.uniform(0.4, 0.9))
    return 0, 1, d + r.uniform(0.3, 0.8), d


def _isosceles_trapezoid(r: Random) -> tuple[complex, ...]:
    d = complex(r.uniform(0.1, 0.35), r.uniform(0.4, 0.9))
    return 0, 1, 1 - d.conjugate(), d


C = Construction
_BISECTORS = "∡(AB, AI) = ∡(AI, AC); ∡(BC, BI) = ∡(BI, BA); ∡(CA, CI) = ∡(CI, CB)"
_TOUCHES = "line XBC; IX ⊥ BC; line YCA; IY ⊥ CA; line ZAB; IZ ⊥ AB; IX = IY; IY = IZ"
_TANGENT = "OX = OA; WY = WB; XO ⊥ XY; YW ⊥ YX"
_TANGENTS = f"{_TANGENT}; OZ = OA; WI = WB; ZO ⊥ ZI; IW ⊥ IZ"
_MIDDLES = "X bisects BC; Y bisects CA; Z bisects AB"
_SQUARE = "square ABCD; BC = CD; CD = DA; AC ⊥ BD; AC = BD"
_SIMILAR, _CONGRUENT = "△ABC ∼ △PQR", "△ABC ≅ △PQR"

# fmt: off
_TABLE = {
    "free": C("A", "", "", lambda r: (_apex(r) - 0.5 - 0.5j,)),
    "segment": C("AB", "", "", lambda r: (0, 1)),
    "between": C("CAB", "", "line ACB", lambda r: (r.uniform(0.1, 0.9), 0, 1)),
    "triangle": C("ABC", "", "", lambda r: (_apex(r), 0, 1)),
    "acute_triangle": C("ABC", "", "",
                        lambda r: (r.uniform(0.1, 0.9) + r.uniform(0.55, 1.1) * 1j, 0, 1)),
    "r_triangle": C("ABC", "", "AB ⊥ AC", lambda r: (0, 1, 1j * r.uniform(0.5, 1.6))),
    "iso_triangle iso_triangle0": C("ABC", "", "AB = AC",
                                    lambda r: (0.5 + 1j * r.uniform(0.3, 1.4), 0, 1)),
    "ieq_triangle": C("ABC", "", "AB = BC; BC = CA", lambda r: (plane.rotated(1, 60), 0, 1)),
    "triangle12": C("ABC", "", "AC = 2·AB",
                    lambda r: (0, 0.5, plane.rotated(1, r.uniform(30, 140)))),
    "risos": C("ABC", "", "AB ⊥ AC; AB = AC", lambda r: (0, 1, 1j)),
    "quadrangle": C("ABCD", "", "", lambda r: _ring(r, 4)),
    "pentagon": C("ABCDE", "", "", lambda r: _ring(r, 5)),
    "rectangle": C("ABCD", "", "rectangle ABCD; AB = CD; AD = BC; AC = BD",
                   lambda r: (0, 1, 1 + (up := 1j * r.uniform(0.4, 1.6)), up)),
    "isquare": C("ABCD", "", _SQUARE, lambda r: (0, 1, 1 + 1j, 1j)),
    "trapezoid": C("ABCD", "", "AB ∥ CD", _trapezoid),
    "r_trapezoid": C("ABCD", "", "AB ∥ CD; AB ⊥ AD", lambda r: _trapezoid(r, 0)),
    "eq_trapezoid iso_trapezoid": C("ABCD", "", "AB ∥ CD; AD = BC", _isosceles_trapezoid),
    "eq_quadrangle": C("ABCD", "", "AD = BC", lambda r: _with_equal(r, 0, 3, (1, 2))),
    "eqdia_quadrangle": C("ABCD", "", "AC = BD", lambda r: _with_equal(r, 1, 3, (0, 2))),
    "test_r20": C("OABC", "", "OA = OB; O bisects AC",
                  lambda r: (0, 0.5, plane.rotated(0.5, r.uniform(20, 160)), -0.5)),
    "test_r25": C("ABCDM", "", "M bisects AB; M bisects CD",
                  lambda r: (0.5, -0.5, (c := _apex(r) / 2), -c, 0)),

    "on_line": C("X", "AB", "line XAB", lambda r, a, b: through(a, b)),
    "on_opline": C("X", "AB", "line XAB", lambda r, a, b: through(a, 2 * a - b)),
    "between_bound": C("X", "AB", "line XAB", lambda r, a, b: (a + (b - a) * r.random(),)),
    "on_pline on_pline0": C("X", "ABC", "XA ∥ BC", lambda r, a, b, c: Line(a, c - b)),
    "on_tline": C("X", "ABC", "XA ⊥ BC", lambda r, a, b, c: upright(a, b, c)),
    "lc_tangent": C("X", "AO", "AX ⊥ AO", lambda r, a, o: upright(a, a, o)),
    "on_bline iso_triangle_vertex iso_triangle_vertex_angle":
        C("X", "AB", "XA = XB", lambda r, a, b: halfway(a, b)),
    "on_aline": C("X", "ABCDE", "∡(AX, AB) = ∡(DC, DE)",
                  lambda r, a, b, c, d, e: Line(a, (b - a) * plane.unit((c - d) / (e - d)))),
    "on_aline0": C("X", "ABCDEFG", "∡(AB, CD) = ∡(EF, GX)",
                   lambda r, a, b, c, d, e, f, g: Line(g, (f - e) * plane.unit((d - c) / (b - a)))),
    "angle_bisector": C("X", "ABC", "∡(BA, BX) = ∡(BX, BC)", lambda r, a, b, c: bisector(a, b, c)),
    "angle_mirror": C("X", "ABC", "∡(BA, BC) = ∡(BC, BX)",
                      lambda r, a, b, c: Line(b, (c - b) * plane.unit((c - b) / (a - b)))),
    "s_angle": C("X", "ABn", "∡(BA, BX) = n",
                 lambda r, a, b, n: Line(b, plane.rotated(a - b, n)), True),
    "aconst": C("X", "ABCn", "∡(AB, CX) = n",
                lambda r, a, b, c, n: Line(c, plane.rotated(a - b, n)), True),
    "on_circle": C("X", "OA", "OX = OA", lambda r, o, a: about(o, a)),
    "on_circum": C("X", "ABC", "circle ABCX", lambda r, a, b, c: circumcircle(a, b, c)),
    "on_dia": C("X", "AB", "XA ⊥ XB", lambda r, a, b: about((a + b) / 2, a)),
    "eqdistance": C("X", "ABC", "XA = BC", lambda r, a, b, c: Circle(a, abs(b - c))),
    "eqangle3": C("X", "ABDEF", "∡(XA, XB) = ∡(DE, DF)",
                  lambda r, a, b, d, e, f: _seeing(a, b, (f - d) / (e - d))),
    "eqratio": C("X", "ABCDEFG", "AB/CD = EF/GX",
                 lambda r, a, b, c, d, e, f, g: Circle(g, abs((e - f) * (c - d) / (a - b)))),
    "eqratio6": C("X", "ACEFGH", "AX/CX = EF/GH",
                  lambda r, a, c, e, f, g, h: in_ratio(a, c, abs((e - f) / (g - h)))),
    "rconst": C("X", "ABCn", "AB/CX = n", lambda r, a, b, c, n: Circle(c, abs(a - b) / n)),
    "r2const": C("X", "ABCn", "AB/CX = √(n)",
                 lambda r, a, b, c, n: Circle(c, abs(a - b) / math.sqrt(n))),
    "rconst2": C("X", "ABn", "XA/XB = n", lambda r, a, b, n: in_ratio(a, b, n)),
    "lconst": C("X", "An", "XA = n", lambda r, a, n: Circle(a, n)),
    "l2const": C("X", "An", "XA = √(n)", lambda r, a, n: Circle(a, math.sqrt(n))),

    "intersection_ll": C("X", "ABCD", "line XAB; line XCD",
                         lambda r, a, b, c, d: [through(a, b), through(c, d)]),
    "intersection_lp": C("X", "ABCMN", "line XAB; CX ∥ MN",
                         lambda r, a, b, c, m, n: [through(a, b), Line(c, m - n)]),
    "intersection_pp": C("X", "ABCDEF", "XA ∥ BC; XD ∥ EF",
                         lambda r, a, b, c, d, e, f: [Line(a, b - c), Line(d, e - f)]),
    "intersection_lt": C("X", "ABCDE", "line XAB; XC ⊥ DE",
                         lambda r, a, b, c, d, e: [through(a, b), upright(c, d, e)]),
    "intersection_tt": C("X", "ABCDEF", "XA ⊥ BC; XD ⊥ EF",
                         lambda r, a, b, c, d, e, f: [upright(a, b, c), upright(d, e, f)]),
    "intersection_lc": C("X", "AOB", "line XAB; OB = OX",
                         lambda r, a, o, b: [through(a, b), about(o, b)]),
    "intersection_cc": C("X", "OWA", "OA = OX; WA = WX",
                         lambda r, o, w, a: [about(o, a), about(w, a)]),

    "midpoint": C("X", "AB", "X bisects AB", lambda r, a, b: ((a + b) / 2,)),
    "mirror": C("X", "AB", "B bisects AX", lambda r, a, b: (2 * b - a,)),
    "trisegment": C("XY", "AB", "X bisects AY; Y bisects XB",
                    lambda r, a, b: ((2 * a + b) / 3, (a + 2 * b) / 3)),
    "foot": C("X", "ABC", "XA ⊥ BC; line XBC", lambda r, a, b, c: (_foot(a, b, c),)),
    "reflect": C("X", "ABC", "BA = BX; CA = CX; BC ⊥ AX",
                 lambda r, a, b, c: (2 * _foot(a, b, c) - a,)),
    "shift": C("X", "BCD", "XB = CD; XC = BD", lambda r, b, c, d: (b + c - d,)),
    "parallelogram": C("X", "ABC", "AB ∥ CX; AX ∥ BC; AB = CX; AX = BC",
                       lambda r, a, b, c: (a + c - b,)),
    "iso_trapezoid2": C("X", "ABC", "XB = AC; XA = BC",
                        lambda r, a, b, c: (c + a + b - 2 * _foot(c, a, b),)),
    "eq_triangle": C("X", "BC", "XB = BC; BC = CX", lambda r, b, c: [about(b, c), about(c, b)]),
    "psquare": C("X", "AB", "XA = AB; XA ⊥ AB", lambda r, a, b: (a + 1j * (b - a),)),
    "nsquare": C("X", "AB", "XA = AB; XA ⊥ AB", lambda r, a, b: (a - 1j * (b - a),)),
    "square": C("CD", "AB", _SQUARE, lambda r, a, b: (b + 1j * (b - a), a + 1j * (b - a))),
    "circle circumcenter": C("X", "ABC", "XA = XB; XB = XC",
                             lambda r, a, b, c: (circumcircle(a, b, c).centre,)),
    "orthocenter": C("X", "ABC", "XA ⊥ BC; XB ⊥ CA; XC ⊥ AB",
                     lambda r, a, b, c: [upright(a, b, c), upright(b, c, a)]),
    "incenter": C("I", "ABC", _BISECTORS, lambda r, *abc: (_centre(*abc),)),
    "excenter": C("I", "ABC", _BISECTORS, lambda r, a, b, c: (_centre(a, b, c, -1),)),
    "incenter2": C("XYZI", "ABC", f"{_BISECTORS}; {_TOUCHES}",
                   lambda r, *abc: _touching(_centre(*abc), *abc)),
    "excenter2": C("XYZI", "ABC", f"{_BISECTORS}; {_TOUCHES}",
                   lambda r, a, b, c: _touching(_centre(a, b, c, -1), a, b, c)),
    "centroid": C("XYZI", "ABC", f"{_MIDDLES}; line AXI; line BYI; line CZI",
                  lambda r, a, b, c: ((b + c) / 2, (c + a) / 2, (a + b) / 2, (a + b + c) / 3)),
    "ninepoints": C("XYZI", "ABC", f"{_MIDDLES}; IX = IY; IY = IZ",
                    lambda r, a, b, c: (*(m := ((b + c) / 2, (c + a) / 2, (a + b) / 2)),
                                        circumcircle(*m).centre)),
    "trisect": C("XY", "ABC", "line XAC; line YAC; ∡(BA, BX) = ∡(BX, BY); ∡(BX, BY) = ∡(BY, BC)",
                 _trisected),
    "tangent": C("XY", "AOB", "OX = OB; AX ⊥ OX; OY = OB; AY ⊥ OY",
                 lambda r, a, o, b: tuple(r.sample(meet(about((a + o) / 2, o), about(o, b)), 2))),
    "cc_tangent0": C("XY", "OAWB", _TANGENT, lambda *given: _common_tangents(1)(*given)[:2]),
    "cc_tangent": C("XYZI", "OAWB", _TANGENTS, _common_tangents(1)),
    "cc_itangent": C("XYZI", "OAWB", _TANGENTS, _common_tangents(-1)),
    "eqangle2": C("X", "ABC", "∡(AB, AX) = ∡(CX, CB)", _mirrored_angles),
    "simtri": C("R", "ABCPQ", _SIMILAR, lambda r, *given: (_copied(False, *given),)),
    "simtrir": C("R", "ABCPQ", _SIMILAR, lambda r, *given: (_copied(True, *given),)),
    "contri": C("QR", "ABCP", _CONGRUENT, _congruent(False)),
    "contrir": C("QR", "ABCP", _CONGRUENT, _congruent(True)),
    "2l1c": C("XYZI", "ABCO",
              "line XAC; line YBC; OA = OZ; line IOZ; IX = IY; IY = IZ; IX ⊥ AC; IY ⊥ BC",
              _in_corner),
    "e5128": C("XY", "ABCD", "CB = CX; line YAB; line XYD; ∡(AB, AD) = ∡(XA, XY)", _secant),
    "3peq": C("XYZ", "ABC", "line ZBC; line XAB; line YAC; Z bisects XY", _halved),
}
# fmt: on
CONSTRUCTIONS = {name: entry for names, entry in _TABLE.items() for name in names.split()}
