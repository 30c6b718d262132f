"""What a naive fit gets wrong."""

import math

import pytest
from forms import find, given, on, on_circle, solved, square
from pytest import approx

SSA = [*given(BAC=30, AC=10, BC=6), find("AB")]
SIDES = "AB BC CA"
RIGHT = {"A": (0, 0), "B": (100, 0), "C": (100, 75)}
EQUILATERAL = {"A": (0, 0), "B": (100, 0), "C": (50, 87)}
DART = {"A": (0, 0), "B": (100, 30), "C": (45, 45), "D": (30, 100)}


@pytest.mark.parametrize(("b", "expected"), [(130, 11.977), (95, 11.977), (50, 5.344), (78, 5.344)])
def test_two_sides_and_an_angle_follow_the_drawing(b, expected):
    result = solved(SSA, SIDES, A=(0, 0), B=(b, 0), C=(87, 50))
    assert (result.status, result.value) == ("solved", approx(expected, abs=1e-3))


def test_two_sides_and_an_angle_are_ambiguous_with_no_drawing():
    result = solved(SSA)
    assert (result.status, result.value) == ("ambiguous", None)
    assert result.candidates == approx((5.344, 11.977), abs=1e-3)


def equal_segments(first, second):
    forms = [*given(AB=first, CD=second), "Equals(LengthOf(Line(A, B)), LengthOf(Line(C, D)))"]
    return solved([*forms, "Find(x)"], "AB CD", A=(0, 0), B=(90, 0), C=(0, 40), D=(90, 40))


def test_two_roots_of_a_label_are_ambiguous():
    result = equal_segments("x^2+6", "5x")
    assert (result.status, result.candidates) == ("ambiguous", approx((2, 3)))


def test_a_double_root_of_a_label_is_determined():
    result = equal_segments("x^2+9", "6x")
    assert (result.status, result.value) == ("solved", approx(3))


def test_a_variable_can_be_zero():
    assert equal_segments("2x+6", "6-x").value == 0


def test_an_undefined_value_is_no_answer():
    assert solved([square("ABC"), "Find(TanOf(Angle(B)))"], SIDES, **RIGHT).value is None


def test_a_double_root_of_a_figure_is_determined():
    result = solved(
        [*given(BAC=30, AC=10, BC=5), find("ABC")], SIDES, A=(0, 0), B=(99, 0), C=(87, 50)
    )
    assert (result.status, result.value) == ("solved", approx(90, abs=1e-3))


def test_an_unmarked_right_angle_is_only_assumed():
    result = solved([*given(AB=4, BC=3), "Find(AreaOf(Triangle(A, B, C)))"], SIDES, **RIGHT)
    assert (result.status, result.value) == ("assumed", approx(6))
    assert "⊥" in result.assumptions[0]


@pytest.mark.parametrize("lines", ["AB BC CD DA", "AB BC CD DA AC BD"])
def test_a_rectangle_drawn_square_is_not_a_square(lines):
    forms = [
        "Equals(PerimeterOf(Rectangle(A, B, C, D)), 20)",
        "Find(AreaOf(Rectangle(A, B, C, D)))",
    ]
    result = solved(forms, lines, A=(0, 0), B=(90, 0), C=(90, 90), D=(0, 90), E=(45, 45))
    assert (result.status, result.value) == ("undetermined", None)


@pytest.mark.parametrize(
    ("first", "second", "goal", "expected"),
    [
        ("0.003", "0.004", "AC", 0.005),
        ("3e6", "4e6", "AC", 5e6),
        ("1000", "1", "BAC", math.degrees(math.atan(0.001))),
    ],
)
def test_scale_does_not_matter(first, second, goal, expected):
    result = solved([*given(AB=first, BC=second), square("ABC"), find(goal)], SIDES, **RIGHT)
    assert (result.status, result.value) == ("solved", approx(expected))


def test_a_drawing_far_from_scale():
    result = solved([*given(BAC=170, ABC=4, AB=10), find("BC")], SIDES, **EQUILATERAL)
    assert (result.status, result.value) == ("solved", approx(16.613, abs=1e-3))


@pytest.mark.parametrize("stated", [[], ["Quadrilateral(A, B, C, D)"]])
def test_a_dart_keeps_its_reflex_angle(stated):
    lines = "AB BC CD DA"
    assert solved(
        [*stated, *given(BCD=220, ABC=30, CDA=40), find("DAB")], lines, **DART
    ).value == approx(70)
    assert solved(
        [*stated, *given(DAB=70, ABC=30, CDA=40), find("BCD")], lines, **DART
    ).value == approx(220)


def test_an_arc_named_by_three_points_can_be_the_major_one():
    forms = [*on_circle("ABC"), *given(ACB=55), find("arc ACB")]
    result = solved(forms, "AC CB", O=(0, 0), A=(-80, 60), B=(80, 60), C=(0, -100))
    assert (result.status, result.value) == ("solved", approx(250))


@pytest.mark.parametrize("points", [EQUILATERAL, {}])
@pytest.mark.parametrize("goal", ["AreaOf", "PerimeterOf"])
def test_sides_that_make_no_triangle(points, goal):
    forms = [*given(AB=3, BC=4, CA=9), f"Find({goal}(Triangle(A, B, C)))"]
    result = solved(forms, SIDES, **points)
    assert (result.status, result.value) == ("contradictory", None)
    assert set(result.conflict) == {"AB = 3", "BC = 4", "CA = 9"}


def test_an_altitude_with_no_drawing_may_fall_outside():
    forms = ["IsAltitudeOf(Line(A, D), Triangle(A, B, C))", *given(AB=15, AC=13, AD=12), find("BC")]
    assert solved(forms).candidates == approx((4, 14))


def test_a_drawing_obtuse_at_the_wrong_corner():
    forms = [*given(BC=17.31, CA=8.92, CAB=24.8), find("AB")]
    assert solved(forms, SIDES, A=(0, 0), B=(100, 0), C=(130, 30)).value == approx(24.998, abs=1e-3)


def test_a_flat_triangle_is_refused():
    assert solved([*given(AB=3, BC=4, CA=7), find("BAC")], SIDES, **EQUILATERAL).value is None


def test_an_angle_is_never_read_off_the_drawing():
    assert solved([*given(AB=4, BC=3), find("ABC")], SIDES, **RIGHT).status == "undetermined"


def test_equal_lengths_are_never_assumed():
    assert solved([*given(AB=4), find("BC")], SIDES, **EQUILATERAL).status == "undetermined"


def test_crosswise_vertices_are_put_in_order():
    forms = [*given(AB=5, AD=2), "Find(AreaOf(Rectangle(A, B, D, C)))"]
    assert solved(forms, A=(0, 0), B=(90, 0), C=(90, 40), D=(0, 40)).value == approx(10)


@pytest.mark.parametrize(("c", "expected"), [((60, 0), 7), ((150, 0), 13)])
def test_the_order_on_a_line_comes_from_the_drawing(c, expected):
    forms = [on("C", "AB"), *given(AB=10, BC=3), find("AC")]
    assert solved(forms, "AB", A=(0, 0), B=(100, 0), C=c).value == approx(expected)


def test_a_rounded_given_is_set_aside_and_named():
    forms = [
        *given(AB=7, BC=4, AC=8.1),
        square("ABC"),
        "Equals(LengthOf(Line(B, C)), 2x)",
        "Find(x)",
    ]
    result = solved(forms, SIDES, **RIGHT)
    assert (result.status, result.value) == ("assumed", approx(2))
    assert "AC = 8.1" in result.conflict


def test_givens_that_disagree_about_the_goal_give_no_answer():
    forms = [*given(AB=3, BC=4, AC=9), square("ABC"), "Find(AreaOf(Triangle(A, B, C)))"]
    assert solved(forms, SIDES, **RIGHT).status == "contradictory"


def test_a_literal_that_is_not_understood_is_never_dropped():
    result = solved([*given(AB=3), "Hovers(Line(A, B))", find("AB")])
    assert (result.status, result.value) == ("error", None)
    assert "Hovers" in result.message
