"""Questions as exam papers and their translations word them, in English and in Chinese."""

import json
import math
from contextlib import suppress

import pytest
from canvas import Canvas
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from geometry import solve, solve_forms
from geometry.cdl import incidences, to_forms
from geometry.evaluation import evaluate
from geometry.question import parse_question, split_choices
from mwp_core.errors import InputError


def circle(names="ABC"):
    c = Canvas(O=(260, 205), A=(110, 205), B=(410, 205), C=(200, 67)).circle("O", 150).dot("O")
    return c.lines("ABCA", "OC").names(names).text("O", 262, 232)


def tangent():
    c = Canvas(O=(160, 220), A=(219, 116), P=(404, 220), B=(280, 220)).circle("O", 120).dot("O")
    return (
        c.lines("OAPO")
        .text("O", 140, 236)
        .text("A", 228, 92)
        .text("P", 426, 222)
        .text("B", 298, 242)
    )


def split():
    c = Canvas(A=(230, 50), B=(80, 350), C=(450, 350), D=(170, 170), E=(318, 170))
    return c.lines("ABCA", "DE").names("ABC").text("D", 146, 164).text("E", 342, 160)


def box():
    c = Canvas(A=(70, 80), B=(70, 320), C=(450, 320), D=(450, 80), E=(310, 320))
    return c.lines("ABCDA", "AE").names("ABCD").text("E", 310, 346)


CASES = [
    (circle, "As shown in the figure, AB is the diameter of circle O, C is a point on circle O, if angle B = 32.0, then the degree of angle AOC is ()", 64),
    (circle, "如图，AB是⊙O的直径，点C在⊙O上，若∠ABC＝32°，则∠AOC的度数为（　　）", 64),
    (circle, "如图，△ABC内接于⊙O，连接OC，已知∠A=58°，那么∠BOC等于（）", 116),
    (circle, "如图所示，⊙O是△ABC的外接圆，AB为直径，AC=6，BC=8，求⊙O的半径。", 5),
    (tangent, "It is known that PA is the tangent of circle O, the tangent point is A, PO intersects circle O at point B, PA = 4.0, OA = 3.0, then the length of PB is ()", 2),
    (tangent, "如图，PA切⊙O于点A，PO交⊙O于点B，若PA=4，OA=3，则PB的长是____", 2),
    (tangent, "如图，PA与⊙O相切于点A，∠P=30°，OP=8cm，则⊙O的半径为（ ）", 4),
    (split, "In triangle ABC, points D and E are on AB and AC respectively, DE parallel  BC, if frac {AD}{DB}=frac {2.0}{3.0}, BC = 15.0, then DE = ()", 6),
    (split, "如图，在△ABC中，点D、E分别在边AB、AC上，DE∥BC，若AD：DB＝2：3，则△ADE与△ABC的面积之比为（　）", 0.16),
    (split, "如图，D，E分别是AB，AC的中点，△ADE的周长为7，则△ABC的周长是（）", 14),
    (box, "In rectangle ABCD, the bisector of angle BAD intersects BC at point E, AB = 3.0, EC = 2.0, then the perimeter of rectangle ABCD is ()", 16),
    (box, "如图，在矩形ABCD中，∠BAD的平分线交BC于点E，AB=3，则AE的长为（）", 3 * math.sqrt(2)),
]  # fmt: skip


@pytest.mark.parametrize(("figure", "question", "expected"), CASES, ids=range(len(CASES)))
def test_an_exam_question_on_a_thumbnail(figure, question, expected, tmp_path):
    figure().picture().reduce(2).save(tmp_path / "small.png")
    result = solve(tmp_path / "small.png", question)
    assert (result.status, result.value) == ("solved", approx(expected)), str(result)


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("In triangle ABC, AB = AC and angle A = 40°. Find angle B.", 70),
        ("在Rt△ABC中，∠C=90°，AC=4，AB=5，则sinB的值是（）", 0.8),
        ("A triangle has sides 5, 12 and 13. Find its area.", 30),
        ("The diagonals of a rhombus are 6 cm and 8 cm. Find its perimeter.", 20),
        ("Find the area of an equilateral triangle with side 2.", 3**0.5),
        ("A circle has circumference 10π. Find its area.", 25 * math.pi),
        ("PT is tangent to circle O at T. OP = 13 and PT = 12. Find OT.", 5),
        ("AB is a chord of circle O. AB = 24 and the radius of circle O is 13. Find the distance from O to AB.", 5),
        ("In triangle ABC, AD is an angle bisector. AB = 6, AC = 9, BC = 10. Find BD.", 4),
        ("In triangle ABC, the perpendicular bisector of AB meets AC at D. AC = 9, BC = 5. Find the perimeter of triangle BCD.", 14),
        ("Rotate triangle ABC around A by 40° to get triangle ADE. Find angle ABD.", 70),
    ],
)  # fmt: skip
def test_a_question_whose_words_fix_the_figure_needs_no_picture(question, expected):
    result = solve_forms(question=question)
    assert (result.value, result.verified) == (approx(expected), "derivation"), str(result)


def test_only_a_clause_that_describes_is_set_aside(tmp_path):
    path = circle().save(tmp_path / "circle.png")
    rest = "AB is a diameter, angle B = 30. Find angle A."
    result = solve(path, f"A wheel leans against the wall, {rest}")
    assert (result.status, result.value) == ("assumed", 60)
    assert "wheel" in result.assumptions[0]
    for clause in ("A wheel has 5 spokes", "AB is not level", "the wheel is twice as large"):
        assert solve(path, f"{clause}, {rest}").status == "error"


def test_a_name_that_the_picture_lacks_goes_where_the_facts_fit(tmp_path):
    path = circle("AB").save(tmp_path / "circle.png")
    result = solve(path, "AB is a diameter, angle ABC = 30. Find angle BAC.")
    assert (result.status, result.value) == ("assumed", 60)
    assert solve(path, "AB = 4. Find OC.").status == "error"


def test_choices_at_the_end_of_a_question_are_its_choices():
    assert (
        solve_forms(
            question="ABCD is a square. AB = 3. Find its area. (A) 6 (B) 9 (C) 12 (D) 27"
        ).choice
        == "B"
    )
    listed = "Find angle A. Points A, B, C, D are on circle O."
    assert split_choices(listed) == (listed, ())


PIECES = "如图 是 的 在 上 交 于 点 中点 直径 则 ∠ △ ⊙ A B C O AB CD ABC 3 = ， 。 （） rotate fold along to triangle circle intersects at and , bisector of".split()  # fmt: skip  # noqa: SIM905


@given(st.lists(st.sampled_from(PIECES), max_size=14), st.sampled_from(["", " "]))
def test_any_words_are_read_or_refused(words, space):
    with suppress(InputError):
        assert parse_question(space.join(words), set("ABCDO"), (), True).literals


def test_formalgeo_statements_become_logic_forms():
    forms, lines = incidences(["Shape(AB,BD,DA)", "Shape(AD,DC,CA)", "Collinear(BDC)"])
    facts = ["RightTriangle(BAC)", "IsMidpointOfLine(D,BC)", "Equal(LengthOfLine(BC),2*sqrt(3))"]
    assert (
        solve_forms([*forms, *to_forms([*facts, "Value(LengthOfLine(AD))"])], lines=lines).exact
        == "√3"
    )


def test_the_other_data_sets_are_scored(tmp_path):
    for folder in ("problems", "diagrams", "images"):
        (tmp_path / folder).mkdir()
        circle().save(tmp_path / folder / "10.png")
    english = "AB is a diameter, angle B = 30. Find angle A."
    record = {
        "problem_id": 10, "problem_img": "10.png", "problem_text_en": english, "problem_answer": "120/2",
        "problem_text_cn": "AB是圆O的直径，∠ABC=30°。求∠CAB的大小。", "construction_cdl": ["Cocircular(O,ABC)"],
        "text_cdl": ["IsDiameterOfCircle(AB,O)"], "image_cdl": ["Equal(MeasureOfAngle(ABC),30)"],
        "goal_cdl": "Value(MeasureOfAngle(CAB))",
    }  # fmt: skip
    (tmp_path / "problems" / "10.json").write_text(json.dumps(record))
    for source in ("image", "chinese", "gold-text"):
        assert (
            evaluate(tmp_path, "held-out", source, dataset="formalgeo7k").scores["all"].completion
            == 100
        )
    text = f"Question:{english}\nChoices:\nA:30°\nB:45°\nC:60°\nD:90°"
    (tmp_path / "test_questions.jsonl").write_text(
        json.dumps({"question_id": 1, "image": "10.png", "text": text})
    )
    (tmp_path / "test_answers.jsonl").write_text(json.dumps({"question_id": 1, "text": "C"}))
    assert evaluate(tmp_path, "test", dataset="geoqa").scores["all"].choice == 100
