from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from geometry.problem import Format
from geometry.question import lexicon, parse_question
from geometry.wording import words
from mwp_core.errors import InputError


def read(text):
    problem = parse_question(text, set("ABCDEMOPT"), set("xy"))
    return [words(literal) for literal in problem.literals]


@pytest.mark.parametrize(
    "text",
    [
        "If m∠ABC = 40°, find x.",
        r"If $m \angle A B C = 40^{\circ}$, find $x$.",
        r"If m\angle ABC=40^\circ, find x",
        "angle abc is 40 degrees. what is x?",
        "m<ABC = 40, solve for x",
        "Given that the measure of angle ABC is 40º, determine the value of x.",
        "IF ANGLE ABC = 40, FIND X",
        "\ufeff３. If ∠ＡＢＣ＝４０°，\r\nfind\u00a0x。",
        "In the figure below, ∠abc measures 40°. Calculate x.",
    ],
)
def test_one_question_however_it_is_typed(text):
    assert read(text) == ["m∠ABC = 40°", "find x"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("AB || CD. Find x and y.", ["AB ∥ CD", "find x", "find y"]),
        (r"$\overline{AB} \perp \overline{CD}$; find AC", ["AB ⊥ CD", "find AC"]),
        ("Find AB if BC = 2sqrt(3) cm", ["find AB", "BC = 2√3 cm"]),
        ("AB = 3 1/2 and BC = 1,200. Find AC", ["AB = 3 + 1/2", "BC = 1200", "find AC"]),
        ("AB = BC = 5 m. Find AC.", ["AB = BC", "BC = 5 m", "find AC"]),
        ("AB is twice BC. Find AB : BC", ["AB = 2BC", "find AB/BC"]),
        ("AB is 3 more than BC. Find x", ["AB = BC + 3", "find x"]),
        ("Find m∠A + m∠B.", ["find m∠A + m∠B"]),
        ("Find tan A", ["find tan(m∠A)"]),
        ("What is the length of arc AB?", ["find the length of arc AB"]),
        ("Find the area of the shaded region.", ["find the area of the shaded region"]),
        ("Find the preimeter of ABCD", ["find the perimeter of quadrilateral ABCD"]),
        ("ABCD is a rhombus. Find its area.", ["rhombus ABCD", "find the area of rhombus ABCD"]),
        ("∠ABC is a right angle. Find x.", ["∠ABC is a right angle", "find x"]),
        ("Circle O has a radius of 5. Find AB.", ["⊙O", "the radius of ⊙O = 5", "find AB"]),
        ("In ⊙O, AB and CD are diameters. Find x", ["⊙O", "AB is a diameter of ⊙O", "CD is a diameter of ⊙O", "find x"]),
        ("D and E are the midpoints of AB and AC. Find DE.", ["D is the midpoint of AB", "E is the midpoint of AC", "find DE"]),
        ("PT is tangent to circle O at T. Find x", ["⊙O", "PT is tangent to ⊙O", "T is on ⊙O", "find x"]),
        ("Find the height to AB.", ["find the height of the figure to AB"]),
        ("Find the altitude from C to AB.", ["find the distance from C to AB"]),
        ("(a) How far is P from AB? (b) x = ? [3 marks]", ["find the distance from P to AB", "find x"]),
        ("ACD is a straight line. Find reflex angle AOB.", ["A, C, D are on one line", "find reflex ∠AOB"]),
        ("Find arc AB in cm.", ["find the length of arc AB"]),
        ("Find x so that l ∥ m", ["find x", "l ∥ m"]),
    ],
)  # fmt: skip
def test_phrases_compose(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Find x. Round to the nearest tenth.", Format(1, 1)),
        ("Find x to 2 decimal places", Format(2, 2)),
        ("Find x to the nearest degree", Format(None, 0)),
        (
            "Find x. Round sides to the nearest tenth and angles to the nearest degree.",
            Format(1, 0),
        ),
        ("Find the area of the circle in terms of π.", Format(exact=True)),
        (r"Find x. Leave your answer in terms of $\pi$.", Format(exact=True)),
        ("Find AB to the nearest inch.", Format(0, 0, "in")),
        (
            "Find x, correct to 3 significant figures. Take π = 22/7.",
            Format(significant=3, pi=Fraction(22, 7)),
        ),
        ("Find the area of the figure in square feet.", Format(unit="ft")),
    ],
)
def test_the_format_of_the_answer(text, expected):
    assert parse_question(text).format == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no goal"),
        ("AB = 5.", "no goal"),
        ("A ladder is 5 m long. Find x.", "ladder"),
        ("AB is not 5. Find x.", "not"),
        ("Find x. 17.", "17"),
        ("Find the area to AB.", "area to AB"),
        ("If AB > 5, find x", ">"),
        ("Find x. " * 400, "limit"),
        ("Find " + "(" * 50 + "x" + ")" * 50, "nested"),
        ("AB = 9^9^9. Find x", "exponent"),
    ],
)
def test_what_is_not_understood_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


WORDS = [*lexicon.SHAPES, *lexicon.ROLES, *lexicon.ADJECTIVES, *lexicon.RELATIONS, *lexicon.SIGNS]
GLUE = ["find", "is", "of", "and", ",", "AB", "ABC", "A", "∠", "x", "cm", "to", "at", "="]


@given(st.lists(st.sampled_from(WORDS) | st.sampled_from(GLUE) | st.just("731"), max_size=7))
def test_a_number_is_used_or_the_question_is_refused(pieces):
    try:
        said = read(f"Find x if {' '.join(pieces)}")
    except InputError:
        return
    assert ("731" in pieces) == ("731" in " ".join(said))


@given(st.text(max_size=30))
def test_any_text_is_read_or_refused_in_one_line(text):
    try:
        assert "find x" in read("Find x. " + text)
    except InputError as error:
        assert "\n" not in str(error)
