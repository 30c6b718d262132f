"""Numbers, units and rates in English and Chinese, and the knowledge that a story implies."""

from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mwp_core.errors import InputError
from mwp_core.wordproblems import knowledge, relations
from mwp_core.wordproblems.numerals import numerals, tidy
from mwp_core.wordproblems.story import read

NUMBERS = [
    ("It cost $1,250.50, or .5 of 12,000.", "1250.5 0.5 12000"),
    ("one hundred and five hens, Twenty-One ducks", "105 21"),
    ("three five-dollar bills and a dozen eggs", "3 5 12"),
    ("2 1/2 cups, 2½ cups, two and a half cups, 3 and 1/4", "5/2 5/2 5/2 13/4"),
    ("two thirds of it, three-fourths, a quarter of it, 3 quarters", "2/3 3/4 1/4 3"),
    ("the third boy in 4th grade left at 3:30 pm with a third number", ""),
    ("15% and twenty percent and 2.5 per cent", "0.15 0.2 0.025"),
    ("twice as many, half as many, tripled", "2 1/2 3"),
    ("from -4 to negative 9, and 7 - 2, pages 3-5", "-4 -9 7 2 3 5"),
    ("1.5 million people on 1\u202f000 km²", "1500000 1000"),
    (r"\frac{3}{4} of \$８", "3/4 8"),
    ("共有三十五个头，九十四只脚", "35 94"),
    ("一辆车运了一百二十千克，是三分之二", "120 2/3"),
    ("打八折，增产百分之二十，用了一半", "0.8 0.2 1/2"),
    ("六年级一班和二班在第三天画三角形", ""),
    ("有100，200和1(1/2)和(2/5)", "100 200 3/2 2/5"),
]


@pytest.mark.parametrize(("text", "values"), NUMBERS)
def test_numbers_as_people_write_them(text, values):
    assert [n.value for n in numerals(tidy(text))] == list(map(Fraction, values.split()))


@given(st.integers(0, 10**12), st.integers(0, 99), st.sampled_from(["{:,}", "{}"]))
def test_any_decimal_is_read_back(whole, cents, form):
    text = f"She paid ${form.format(whole)}.{cents:02}."
    assert [n.value for n in numerals(tidy(text))] == [whole + Fraction(cents, 100)]


PIECES = [
    *"0123 ,./-%$()?一两三十百千分之点折个每米",
    "one",
    "and a half",
    "third",
    " per ",
    "多少",
    "hour",
]


@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join) | st.text(max_size=30))
def test_any_text_is_read_or_refused(text):
    try:
        story = read(text)
    except InputError:
        return
    edges = [edge for q in story.quantities for edge in (q.numeral.start, q.numeral.end)]
    assert edges == sorted(edges)
    result = relations.solve(story, knowledge.load())
    assert result is None or min(result.values) > 0


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("It weighs 3,5 kg.", "write 3.5, or 3, 5"),
        ("1 " * 31, "limit is 30"),
        ("9" * 41, "40 digits"),
        ("word " * 401, "limit is 2,000"),
    ],
)
def test_what_cannot_be_read_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


@pytest.mark.parametrize(
    ("text", "units"),
    [
        ("It goes 60 km/h for 2 hrs", [("kilometer", "hour"), ("hour", "")]),
        ("Each box holds 12 red pens", [("pen", "box")]),
        ("5 eggs and a cake, at 30 mph", [("egg", ""), ("mile", "hour")]),
        ("每小时行60千米，用了30分钟", [("kilometer", "hour"), ("minute", "")]),
    ],
)
def test_units_and_rates(text, units):
    assert [(q.unit, q.per) for q in read(text).quantities] == units


KNOWN = [
    ("Chickens and rabbits: 35 heads and 94 legs", (23, 12), "1 rabbit has 4 legs"),
    ("$12 an hour for 50 minutes", (10,), "1 hour = 60 minutes"),
    ("鸡兔同笼，共有二十个头，五十六只脚。鸡和兔各有多少只？", (12, 8), "1 chicken has 2 legs"),
    ("A jar has 20 coins, dimes and quarters, worth $3.05. How many dimes are there?", (13,), "1 dime = 0.1 dollars"),
    ("How many inches are in 3 feet?", (36,), "1 foot = 12 inches"),
    ("A bus goes 48 km per hour. How far does it go in 45 minutes?", (36,), "distance = speed × time"),
    ("A rectangle is 7 m long and 4 m wide. What is its perimeter?", (22,), "perimeter of a rectangle"),
    ("A square has an area of 49 square feet. Find its perimeter.", (28,), "area of a square"),
    ("Ada alone digs it in 6 hours. Ben alone needs 3 hours. How long will they take together?", (2,), "working together"),
]  # fmt: skip


@pytest.mark.parametrize(("text", "values", "fact"), KNOWN)
def test_what_goes_unsaid_is_added_and_named(text, values, fact):
    result = relations.solve(read(text), knowledge.load())
    assert result.values == values
    assert any(fact in (step.claim, step.reason) for step in result.steps)
    assert all(use < step.id for step in result.steps for use in step.uses)


@pytest.mark.parametrize(
    "text",
    [
        "Chickens and rabbits: 35 heads and 95 legs",
        "Chickens and rabbits: 35 heads and 60 legs",
        "Chickens, rabbits and spiders: 35 heads and 94 legs",
        "Ada earns $12 an hour and works 50 minutes more than Ben. How much does she earn?",
        "A rectangle is 7 m long and 40 cm wide. What is its area?",
        "A bus with 40 seats goes 48 km per hour. How far does it go in 45 minutes?",
    ],
)
def test_the_graph_leaves_what_it_cannot_hold(text):
    assert relations.solve(read(text), knowledge.load()) is None


def test_a_user_extends_the_knowledge(tmp_path):
    (path := tmp_path / "more.toml").write_text(
        "\ufeff[has]\r\ncrabs = { legs = 10, heads = 1 }\r\n[formulas]\r\n"
        '"area of a kite" = { about = "kite", says = "area = length * width / 2" }',
        encoding="utf-8",
    )
    known = knowledge.load(path)
    assert relations.solve(read("Crabs and ducks: 7 heads, 38 legs", known), known).values == (3, 4)
    kite = read("A kite is 8 m long and 3 m wide. What is its area?", known)
    assert relations.solve(kite, known).values == (12,)


@pytest.mark.parametrize(
    "content",
    ["[hs]", "[has]\ncrab = 3", "[has]\ncrab = { leg = 'ten' }", "[formulas]\nf = { about = 'a', says = 'b +' }", "="],
)  # fmt: skip
def test_a_faulty_knowledge_file_is_refused(tmp_path, content):
    (path := tmp_path / "more.toml").write_text(content)
    with pytest.raises(InputError, match="not a knowledge file"):
        knowledge.load(path)
