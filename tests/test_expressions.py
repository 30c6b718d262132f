import math
from fractions import Fraction

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from pytest import approx

from mwp_core.canonical import canonical
from mwp_core.dag import Dag
from mwp_core.equations import parse_equation, solve
from mwp_core.errors import InputError
from mwp_core.expression import PI, call, number, symbol
from mwp_core.parsing import from_postfix, from_prefix, parse
from mwp_core.printing import infix, postfix, prefix

VALUES = {"x": 1.37, "y": 2.11, "e": 0.7}
LEAVES = st.fractions(-9, 99, max_denominator=8).map(number) | st.sampled_from(
    [*map(symbol, VALUES), PI]
)
TREES = st.recursive(
    LEAVES,
    lambda inner: (
        st.builds(call, st.sampled_from("+-*/"), inner, inner)
        | st.builds(call, st.sampled_from(["neg", "sqrt", "sin"]), inner)
        | st.builds(call, st.just("^"), inner, st.integers(-2, 3))
    ),
    max_leaves=8,
)


def value_of(tree):
    try:
        value = tree.evaluate(VALUES)
    except InputError:
        assume(False)
    assume(abs(value) < 1e6)
    return value


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2x+3", 5.74), ("-x^2", -(1.37**2)), ("2^3^2", 512), ("1/2x", 0.685), ("3(4−1)×2", 18),
        (r"\frac { 3 \sqrt { 16 } } { \frac{1}{2} }", 24), (r"2\frac{1}{2}", 2.5), ("2½", 2.5),
        ("√9π", 3 * math.pi), ("sqrt(9)*pi", 3 * math.pi), ("3²+2⁻¹", 9.5), ("sin 30°", 0.5),
        (r"$\left(1+2\right)\cdot 3$", 9), ("1.5e3", 1500), ("（１＋２）", 3), ("2**3", 8),
    ],
)  # fmt: skip
def test_notations(text, expected):
    assert parse(text).evaluate(VALUES) == approx(expected)


def test_decimals_are_exact():
    assert canonical(parse("0.1 + 0.2")).value == Fraction(3, 10)


@pytest.mark.parametrize("style", ["plain", "unicode", "latex"])
@given(TREES)
def test_what_is_written_reads_back(style, tree):
    value = value_of(tree)
    assert parse(infix(tree, style)).evaluate(VALUES) == approx(value, abs=1e-6)


@given(TREES)
def test_prefix_postfix_and_dag_give_the_same_tree(tree):
    assert from_prefix(prefix(tree)) == from_postfix(postfix(tree)) == tree
    assert Dag.of(tree).trees() == (tree,)


@given(TREES)
def test_the_canonical_form_keeps_the_value_and_is_stable(tree):
    value = value_of(tree)
    form = canonical(tree)
    assert form.evaluate(VALUES) == approx(value, abs=1e-5)
    assert canonical(form).evaluate(VALUES) == approx(value, abs=1e-5)


@given(TREES, TREES, TREES)
def test_the_canonical_form_ignores_order_and_grouping(a, b, c):
    value_of(a + b + c)
    assert canonical((a + b) * c) == canonical(c * b + a * c)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("9^9^9", "exponent"), ("((2^50)^50)^50", "exponent"), ("1e999", "exponent"), ("9" * 99, "digits"),
        ("(" * 99 + "1" + ")" * 99, "nested"), ("1+" * 500 + "1", "operations"), ("1" * 5000, "characters"),
        ("__import__('os')", "cannot read"), (r"\frac{1}", "not complete"), (r"\input{x}", "input"),
    ],
)  # fmt: skip
def test_bad_text_names_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse(text)


@given(st.text("0123456789xy+-*/^(){}\\frac√π .", max_size=25))
def test_any_text_parses_or_is_refused(text):
    try:
        assert infix(parse(text))
    except InputError as error:
        assert str(error)


def test_equations_are_solved_exactly():
    [solution] = solve([parse_equation("x + y = √2"), parse_equation("x - y = 1/3")])
    assert canonical(solution["x"]) == canonical(parse("√2/2 + 1/6"))


def test_equations_with_no_real_solution():
    assert solve([parse_equation("x^2 + 1 = 0")]) == []


def test_a_solver_that_runs_on_is_stopped():
    with pytest.raises(TimeoutError):
        solve([parse_equation("(x + y + z + w + 1)^90 = x")], seconds=1)
