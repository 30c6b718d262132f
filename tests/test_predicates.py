"""Each predicate and quantity, on a small problem whose answer depends on it."""

import math
import re

import pytest
from forms import find, given, on, on_circle, solved, square
from hypothesis import assume
from hypothesis import given as for_all
from hypothesis import strategies as st
from pytest import approx

from geometry import solve_forms
from geometry.measures import MEASURES
from geometry.predicates import PREDICATES
from geometry.vocabulary import FIGURES

ABC, ABCD = "Triangle(A,B,C)", "(A,B,C,D)"
TRI = {"A": (0, 100), "B": (120, 100), "C": (50, 0)}
TRI_D = {**TRI, "D": (55, 100)}
TRI_P = {**TRI, "P": (57, 65)}
RIGHT = {"A": (0, 90), "B": (120, 90), "C": (120, 0)}
SLANT = {"A": (0, 80), "B": (100, 80), "C": (130, 0), "D": (30, 0)}
BOX = {"A": (0, 80), "B": (100, 80), "C": (100, 0), "D": (0, 0)}
TRAP = {"A": (0, 80), "B": (140, 80), "C": (105, 0), "D": (35, 0)}
KITE = {"A": (0, 0), "B": (40, 40), "C": (140, 0), "D": (40, -40)}
TWO = {**TRI, "D": (200, 100), "E": (260, 100), "F": (225, 50)}
ROUND = {"O": (0, 0), "A": (-100, 0), "B": (100, 0), "C": (50, -87)}
TOUCH = {"O": (0, 0), "A": (0, -60), "P": (80, -60)}
HEX = {
    n: (100 * math.cos(i * math.pi / 3), 100 * math.sin(i * math.pi / 3))
    for i, n in enumerate("ABCDEF")
}
LEGS = [*given(AB=4, BC=3), square("ABC")]
RADIUS = ["Equals(RadiusOf(Circle(O)), 6)", *on_circle("ABC")]

CASES = [
    ([f"Parallelogram{ABCD}", *given(DAB=70), find("ABC")], SLANT, 110),
    ([f"Rectangle{ABCD}", *given(AB=4, BC=3), find("BD")], BOX, 5),
    ([f"Rhombus{ABCD}", *given(AC=8, BD=6), find("AB")], SLANT, 5),
    ([f"Equals(SideOf(Square{ABCD}), 3)", f"Find(DiagonalOf(Square{ABCD}))"], BOX, 18**0.5),
    ([f"Trapezoid{ABCD}", *given(DAB=65), find("ADC")], TRAP, 115),
    ([f"Kite{ABCD}", *given(AC=10, BD=6), f"Find(AreaOf(Kite{ABCD}))"], KITE, 30),
    ([f"Equilateral({ABC})", *given(AB=2), f"Find(HeightOf({ABC}))"], TRI, 3**0.5),
    ([f"Equiangular({ABC})", *given(AB=2), find("BC")], TRI, 2),
    (["Regular(Hexagon($))", *given(AB=2), "Find(AreaOf(Polygon($)))"], HEX, 6 * 3**0.5),
    (["Regular(Hexagon($))", *given(AB=2), "Find(ApothemOf(Hexagon($)))"], HEX, 3**0.5),
    (["Regular(Hexagon($))", "Find(InteriorAngleOf(Hexagon($)))"], HEX, 120),
    (["Regular(Hexagon($))", "Find(CentralAngleOf(Hexagon($)))"], HEX, 60),
    (["Regular(Hexagon($))", "Find(ExteriorAngleOf(Hexagon($)))"], HEX, 60),
    (["Find(AngleSumOf(Hexagon($)))"], HEX, 720),
    ([f"Cyclic(Quadrilateral{ABCD})", *given(DAB=70), find("BCD")], TRAP, 110),
    ([f"Equals(VertexAngleOf(Isosceles({ABC})), 40)", f"Find(BaseAngleOf({ABC}))"], TRI, 70),
    (["Equals(SupplementOf(Angle(A)), 130)", "Find(ComplementOf(Angle(A)))"], TRI, 40),
    ([*LEGS, f"Find(Add(InradiusOf({ABC}), CircumradiusOf({ABC})))"], RIGHT, 3.5),
    ([*LEGS, f"Find(HeightOf({ABC}, HypotenuseOf({ABC})))"], RIGHT, 2.4),
    ([f"IsIncenterOf(Point(P), {ABC})", *given(ACB=50), find("APB")], {}, 115),
    ([f"Isosceles({ABC})", f"IsBaseOf(Line(A,B), {ABC})", *given(ACB=40), find("A")], TRI, 70),
    ([*given(AD=5), f"Find(LegOf(Isosceles(Trapezoid{ABCD})))"], TRAP, 5),
    ([f"Right({ABC})", *given(AB=4, BC=3), f"Find(HypotenuseOf({ABC}))"], RIGHT, 5),
    (["RightAngle(Angle(B))", *given(A=25), find("C")], RIGHT, 65),
    ([f"IsHypotenuseOf(Line(A,C), {ABC})", *given(A=25), find("C")], RIGHT, 65),
    (["Parallel(Line(A,D), Line(B,C))", *given(DAB=70), find("ABC")], SLANT, 110),
    (["Collinear(A, D, B)", *given(ADC=80), find("BDC")], TRI_D, 100),
    (["Complementary(Angle(A), Angle(B))", find("C")], TRI, 90),
    (["Supplementary(Angle(1), Angle(2))", "Equals(Angle(1), 30)", "Find(Angle(2))"], {}, 150),
    ([f"Similar({ABC}, Triangle(D,E,F))", *given(AB=8, AC=6, DE=4), find("DF")], TWO, 3),
    ([*given(AB=8, DE=4), "Similar(Triangle($), Triangle($))", f"Find(ScaleFactorOf({ABC}, Triangle(D,E,F)))"], TWO, 2),
    ([f"Congruent({ABC}, Triangle(D,E,F))", *given(BC=7), find("EF")], TWO, 7),
    (["Tangent(Line(P,A), Circle(O))", *on_circle("A"), *given(OA=3, PA=4), find("OP")], TOUCH, 5),
    (["Tangent(Line($), Circle($))", *on_circle("A"), *given(OA=3, OP=5), find("PA")], TOUCH, 4),
    (["Circle(O, 3)", "IsRadiusOf(Line(O,A), Circle(O))", find("OA")], TOUCH, 3),
    (["IsDiameterOf(Line(A,B), Circle(O))", "IsChordOf(Line(A,C), Circle(O))", find("ACB")], ROUND, 90),
    ([f"InscribedIn({ABC}, Circle(O))", *given(BOC=60), find("BAC")], ROUND, 30),
    ([f"CircumscribedTo({ABC}, Circle(P))", *given(AB=4, BC=3, AC=5), "Find(DiameterOf(Circle(P)))"], {**RIGHT, "P": (90, 60)}, 2),
    ([f"Parallelogram{ABCD}", "IntersectAt(Line(A,C), Line(B,D), Point(E))", *given(AC=9), find("AE")], {**SLANT, "E": (65, 40)}, 4.5),
    (["IsMidpointOf(Point(D), Line(A,B))", *given(AB=9), find("AD")], TRI_D, 4.5),
    (["BisectsAngle(Line(C,D), Angle(A,C,B))", on("D", "AB"), *given(AC=4, BC=6, AB=5), find("AD")], TRI_D, 2),
    (["Bisects(Line(C,D), Line(A,B))", *given(AB=9), find("AD")], TRI_D, 4.5),
    (["IsPerpendicularBisectorOf(Line(C,D), Line(A,B))", *given(AC=7), find("BC")], TRI_D, 7),
    ([f"IsAltitudeOf(Line(C,D), {ABC})", *given(AC=5, AD=3), find("CD")], TRI_D, 4),
    ([f"IsHeightOf(Line(C,D), {ABC})", *given(CD=4), f"Equals(AreaOf({ABC}), 10)", f"Find(BaseOf({ABC}))"], TRI_D, 5),
    ([f"Equals(Line(C,D), AltitudeOf({ABC}))", *given(CAB=50), find("ACD")], TRI_D, 40),
    ([f"IsMedianOf(Line(C,D), {ABC})", *given(AD="x+3", DB="2x"), "Find(x)"], TRI_D, 3),
    ([f"IsMidsegmentOf(Line(D,E), {ABC})", *given(AB=9), find("DE")], {**TRI, "D": (25, 50), "E": (85, 50)}, 4.5),
    ([*given(AB=9, CD=5), f"Find(MedianOf(Trapezoid{ABCD}))"], TRAP, 7),
    ([f"IsIncenterOf(Point(P), {ABC})", *given(ACB=60), find("APB")], TRI_P, 120),
    ([f"IsCircumcenterOf(Point(P), {ABC})", *given(ACB=50), find("APB")], TRI_P, 100),
    ([f"IsOrthocenterOf(Point(P), {ABC})", *given(ACB=50), find("APB")], TRI_P, 130),
    ([f"IsCentroidOf(Point(P), {ABC})", on("D", "AB"), on("P", "CD"), *given(CD=9), find("PD")], {**TRI_P, "D": (60, 100)}, 3),
    ([f"IsCenterOf(Point(E), Square{ABCD})", *given(AB=2), find("AE")], {**BOX, "E": (50, 40)}, 2**0.5),
    ([*on_circle("ABCD"), "AreEquidistant(Line(A,B), Line(C,D), Circle(O))", *given(AB=7), find("CD")], {**BOX, "O": (50, 40)}, 7),
    ([*RADIUS, *given(BOC=60), "Find(LengthOf(Arc(B,C)))"], ROUND, 2 * math.pi),
    ([*RADIUS, *given(BOC=60), "Find(AreaOf(Sector(B,O,C)))"], ROUND, 6 * math.pi),
    ([*RADIUS, *given(BOC=60), "Find(AreaOf(CircularSegment(B,C)))"], ROUND, 6 * math.pi - 9 * 3**0.5),
    ([*RADIUS, *given(BOC=60), "Find(MeasureOf(Major(Arc(B,C))))"], ROUND, 300),
    ([*RADIUS, "Find(CircumferenceOf(Circle($)))"], ROUND, 12 * math.pi),
    ([*LEGS, "Find(Add(SinOf(Angle(A)), CosOf(Angle(A))))"], RIGHT, 1.4),
    ([*LEGS, "Find(Sub(CotOf(Angle(A)), TanOf(Angle(A))))"], RIGHT, 7 / 12),
    ([*LEGS, "Find(SqrtOf(SumOf(SquareOf(Line(A,B)), Pow(Line(B,C), 2))))"], RIGHT, 5),
    ([*LEGS, "Find(RatioOf(HalfOf(Line(A,B)), AverageOf(Line(B,C), Line(A,C))))"], RIGHT, 0.5),
    ([*LEGS, "Find(Div(Mul(Line(A,B), 3), DistanceOf(Point(B), Line(A,C))))"], RIGHT, 5),
    ([*LEGS, "Find(PerimeterOf(Shape($)))"], RIGHT, 12),
    ([*given(AB=7, BC=3), f"Find(WidthOf(Rectangle{ABCD}))"], BOX, 3),
    ([*given(AB="InUnit(4, unit_ft, 1)", BC="InUnit(36, unit_in, 1)"), square("ABC"), find("AC")], RIGHT, 5),
]  # fmt: skip


def outline(points):
    if points in (TOUCH, ROUND):
        return "AP" if points is TOUCH else "AB BC CA"
    ring = (
        "ABCDEF"
        if points is HEX
        else "ABCD"
        if set("ABCD") <= set(points) and points["D"][1] <= 0
        else "ABC"
    )
    extra = " DE EF FD" if points is TWO else " CD" if points is TRI_D else ""
    return (
        " ".join(a + b for a, b in zip(ring, ring[1:] + ring[0], strict=True)) + extra
        if points
        else ""
    )


@pytest.mark.parametrize(("forms", "points", "expected"), CASES, ids=[c[0][0][:24] for c in CASES])
def test_case(forms, points, expected):
    result = solved(forms, outline(points), **points)
    assert (result.status, result.value) == ("solved", approx(expected)), str(result)
    assert result.verified == "derivation" or "AreEquidistant" in " ".join(forms)


def test_every_predicate_and_quantity_has_a_case():
    used = set(re.findall(r"(\w+)\(", " ".join(form for forms, *_ in CASES for form in forms)))
    say_nothing = {"Secant", "IsDiagonalOf", "IsSideOf", "IsLegOf", *FIGURES}
    say_nothing |= {"Concyclic", "EqualTurns", "Turn", "Sweep"}  # these are in the rules
    assert {*PREDICATES, *MEASURES} - used - say_nothing == set()


def test_the_region_between_a_circle_and_its_square_is_only_assumed_to_be_the_shaded_one():
    points = {"O": (0, 0), "A": (70, 70), "B": (-70, 70), "C": (-70, -70), "D": (70, -70)}
    forms = [f"Square{ABCD}", *on_circle("ABCD"), *given(OA=2), "Find(AreaOf(Shaded(Shape($))))"]
    result = solved(forms, **points)
    assert (result.status, result.value) == ("assumed", approx(4 * math.pi - 8))


@for_all(
    st.floats(8, 150), st.floats(8, 150), st.floats(1e-3, 1e4), st.floats(0, 6.3), st.booleans()
)
def test_the_law_of_sines_holds_however_the_triangle_is_drawn(a, b, side, turn, mirrored):
    assume(a + b < 172)
    spin = complex(math.cos(turn), math.sin(turn))
    drawn = {name: complex(x, -y if mirrored else y) * spin for name, (x, y) in TRI.items()}
    forms = [*given(BAC=f"{a:.9f}", ABC=f"{b:.9f}", AB=f"{side:.12f}"), find("BC")]
    result = solved(forms, "AB BC CA", **{name: (z.real, z.imag) for name, z in drawn.items()})
    assert result.value == approx(side * math.sin(math.radians(a)) / math.sin(math.radians(a + b)))


LEAVES = st.sampled_from(
    ["A", "B", "C", "O", "x", "$", "3", "0", "Line(A,B)", "Circle(O)", ABC, "Angle(A)"]
)
HEADS = st.sampled_from(sorted({*PREDICATES, *MEASURES, *FIGURES, "Shaded", "Major", "Find"}))
TERMS = st.recursive(
    LEAVES,
    lambda inner: st.builds(
        lambda head, args: f"{head}({','.join(args)})",
        HEADS,
        st.lists(inner, min_size=1, max_size=3),
    ),
    max_leaves=5,
)


@for_all(st.lists(TERMS, max_size=2), TERMS, st.sampled_from([{}, ROUND]))
def test_no_combination_of_terms_raises(facts, goal, points):
    result = solve_forms([*facts, f"Find({goal})"], points, ["AB", "BC", "CA"])
    assert (result.value is None) == (result.status not in ("solved", "assumed"))
