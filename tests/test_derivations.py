"""School answers come with steps, which a checker replays."""

from dataclasses import replace
from fractions import Fraction

import pytest
from forms import find, given, on, on_circle, solved, square
from PIL import Image
from pytest import approx

from geometry import explaining, solve_forms, syllabus
from geometry.deduction import rules
from geometry.deduction.checker import Inference, first_fault
from geometry.deduction.engine import Engine
from geometry.deduction.tracing import Tracer, pruned
from geometry.literals import from_forms, parse_literal
from geometry.reasoning import examine
from mwp_core.expression import call, number

RIGHT = {"A": (0, 90), "B": (120, 90), "C": (120, 0)}
TRI = {"A": (0, 100), "B": (120, 100), "C": (50, 0)}
SPLIT = {**TRI, "D": (25, 50), "E": (85, 50)}
ROUND = {"O": (0, 0), "A": (-87, 50), "B": (87, 50), "C": (0, -100)}
ELL = {"A": (0, 0), "B": (90, 0), "C": (90, 40), "D": (50, 40), "E": (50, 80), "F": (0, 80)}
TRAPEZOID = {"A": (0, 80), "B": (140, 80), "C": (105, 0), "D": (35, 0)}
ZED = {"A": (0, 0), "B": (100, 0), "C": (30, 70), "D": (130, 70)}
ABC, PARALLEL = "Triangle(A,B,C)", "Parallel(Line(D,E), Line(A,B))"

CASES = [
    ([ABC, square("ABC"), *given(AB=6, BC=3), find("AC")], RIGHT, "3√5", "Pythagorean theorem"),
    ([ABC, square("ABC"), *given(AC=12, BAC=30), find("AB")], RIGHT, "6√3", "30°-60°-90° triangle"),
    ([ABC, square("ABC"), *given(AC=10, BAC=37), find("BC")], RIGHT, "10sin(37°)", "sine in a right triangle"),
    ([ABC, *given(CAB=55, ABC=60), find("ACB")], TRI, "65", "angle sum of a triangle"),
    ([ABC, *given(AB=8, AC=5, CAB=60), find("BC")], TRI, "7", "law of cosines"),
    ([ABC, *given(AB=14, AC=13, BC=15), f"Find(AreaOf({ABC}))"], TRI, "84", "Heron's formula"),
    ([ABC, on("D", "AC"), on("E", "BC"), PARALLEL, *given(CD=4, DA=6, CE="x", EB="x+3"), "Find(x)"], SPLIT, "6", "a parallel to a side cuts the other two in proportion"),
    ([ABC, on("D", "AC"), on("E", "BC"), PARALLEL, *given(CD=4, CA=10, DE=6), find("AB")], SPLIT, "15", "AA similarity"),
    ([ABC, *on_circle("ABC"), *given(AOB=110), find("ACB")], ROUND, "55", "inscribed angle theorem"),
    ([*on_circle("AB"), *given(AOB=120, OA=6), "Find(AreaOf(CircularSegment(A,B)))"], ROUND, "12π - 9√3", "adding and taking away areas"),
    (["Parallel(Line(A,B), Line(C,D))", *given(ABC=41), find("BCD")], ZED, "41", "alternate interior angles"),
    (["Isosceles(Trapezoid(A,B,C,D))", *given(AB=16, CD=10, AD=5), "Find(AreaOf(Trapezoid(A,B,C,D)))"], TRAPEZOID, "52", "construction"),
    ([*map(square, ["FAB", "ABC", "BCD", "CDE", "DEF"]), *given(AB=9, BC=4, CD=4, AF=8), "Find(AreaOf(Polygon(A,B,C,D,E,F)))"], ELL, "56", "adding and taking away areas"),
    (["Regular(Hexagon(A,B,C,D,E,F))", *given(AB=2), "Find(AreaOf(Hexagon(A,B,C,D,E,F)))"], {}, "6√3", "area of a regular polygon"),
]  # fmt: skip


@pytest.mark.parametrize(("forms", "points", "exact", "reason"), CASES, ids=[c[3] for c in CASES])
def test_the_exact_value_comes_with_its_reason(forms, points, exact, reason):
    result = solved(forms, **points)
    assert (result.exact, result.verified) == (exact, "derivation"), str(result)
    assert reason in [step.reason for step in result.steps], str(result)
    for place, step in enumerate(result.steps, 1):
        assert step.id == place
        assert all(0 < use < place for use in step.uses)
    assert {use for step in result.steps for use in step.uses} == set(range(1, len(result.steps)))


def test_a_goal_with_a_free_letter_gets_its_expression():
    forms = ["Rectangle(A,B,C,D)", *given(AB="2x+3", BC="x-1")]
    result = solve_forms([*forms, "Find(PerimeterOf(Rectangle(A,B,C,D)))"])
    assert (result.status, result.value, result.exact) == ("solved", None, "6x + 4")
    assert solve_forms([*forms, "Find(AreaOf(Rectangle(A,B,C,D)))"]).exact == "2x² + x - 3"
    for goal in ("Find(x)", find("AB")):
        assert solve_forms([*forms, goal]).status == "undetermined"


PYTHAGORAS = [ABC, square("ABC"), *given(AB=1, BC=1), find("AC")]


def test_with_no_derivation_nothing_is_called_exact(monkeypatch):
    monkeypatch.setattr("geometry.posing.explain", lambda _: None)
    result = solved(PYTHAGORAS, **RIGHT)
    assert (result.verified, result.exact, result.steps) == ("fit", None, ())
    assert result.value == approx(2**0.5)
    assert "no derivation" in result.message


def test_a_derivation_that_disagrees_with_the_fit_gives_no_answer(monkeypatch):
    def wrong(finding):
        return replace(explaining.explain(finding), values=(Fraction(3, 2),))

    monkeypatch.setattr("geometry.posing.explain", wrong)
    result = solved(PYTHAGORAS, **RIGHT)
    assert (result.value, result.answers, result.verified) == (None, (), "none")
    assert "1.5" in result.message


def test_impossible_numbers_give_an_answer_only_if_every_derivation_agrees():
    sound = solved([ABC, *given(AB=3, AC=4, BC=9, CAB=50, ABC=60), find("ACB")], **TRI)
    assert (sound.status, sound.exact, sound.verified) == ("assumed", "70", "derivation")
    assert sound.conflict
    outside = [ABC, on("B", "AD"), *given(CAB=50, ACB=60, CBD=100), find("ABC")]
    assert solved(outside, **TRI, D=(180, 100)).status == "contradictory"
    mixed = [ABC, square("ABC"), *given(AB=4, BC=3, BAC=20), find("AC")]
    assert solved(mixed, **RIGHT).status == "contradictory"


def test_the_plot_marks_the_answer_in_red(tmp_path):
    solve_forms(PYTHAGORAS, RIGHT, plot=tmp_path / "plot.png")
    picture = Image.open(tmp_path / "plot.png")
    red = picture.split()[1].point(lambda green: 255 * (green < 60))
    assert (215, 30, 30) in {colour for _, colour in picture.getcolors(10**6)}
    left, top, right, bottom = red.crop((0, 0, picture.width, picture.height * 0.88)).getbbox()
    assert (right - left) / (bottom - top) == approx(
        1, abs=0.35
    )  # drawn 4 : 3, but the legs are equal


def _derivation(forms, points):
    finding = examine(from_forms(forms, points))
    meaning, goal = explaining.meaning_of(finding), call("Find", *finding.grounded.goals)
    engine = Engine(meaning, syllabus.plan(meaning, finding.grounded.scene, False, ()))
    assert engine.run([goal])
    tracer = Tracer(engine)
    return pruned(tracer.steps, [tracer.conclude(goal)]), meaning


def _corruptions(step):
    if step.claim.op == "Equals":
        left, right = step.claim.args
        yield replace(step, claim=call("Equals", left, right * number("1.000001")))
    if not step.given:
        yield replace(step, given=True)
    if step.uses:
        yield replace(step, uses=())
        yield replace(step, uses=(*step.uses, 99))
    if step.rule:
        yield replace(step, rule=rules.ADDITION)
        yield replace(step, points=step.points[1:] + step.points[:1])


@pytest.mark.parametrize("case", CASES[:9], ids=[case[3] for case in CASES[:9]])
def test_the_checker_rejects_each_corrupted_step(case):
    steps, meaning = _derivation(*case[:2])
    assert first_fault(steps, meaning) is None
    for place, step in enumerate(steps):
        for corrupt in set(_corruptions(step)) - {step}:
            changed = [*steps[:place], corrupt, *steps[place + 1 :]]
            assert first_fault(changed, meaning) == place, corrupt


def test_to_be_true_in_the_figure_is_no_reason():
    steps, meaning = _derivation(PYTHAGORAS, RIGHT)
    givens = [step for step in steps if step.given]
    for form in given(BAC=45, AC="√2"):
        claim = parse_literal(form)
        assert all(map(meaning.figure.holds, meaning.forms(claim)))
        bare = Inference(claim, tuple(range(len(givens))))
        assert first_fault([*givens, bare], meaning) == len(givens)


def test_a_rule_needs_its_points_in_the_order_that_it_names():
    steps, meaning = _derivation([on("B", "AC"), *given(AB=1, BC=2), find("AC")], {})
    place, step = next((i, s) for i, s in enumerate(steps) if s.rule is rules.ADDITION)
    [claim] = step.rule.about(step.rule.conclusions, "BAC")
    assert (
        first_fault([*steps[:place], replace(step, claim=claim, points=tuple("BAC"))], meaning)
        == place
    )
