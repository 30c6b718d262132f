"""Exact numbers agree with floats, and the written forms of steps keep text as text."""

import math
from fractions import Fraction

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from mwp_core import exact, trigonometry
from mwp_core.canonical import expand
from mwp_core.derivation import Step, as_markdown, latex
from mwp_core.parsing import parse
from mwp_core.printing import infix

SMALL = st.fractions(-20, 20, max_denominator=6)
NUMBERS = st.builds(
    lambda a, b, n, c: a + b * exact.root(n) + c * exact.PI, SMALL, SMALL, st.integers(1, 50), st.sampled_from([0, 0, 1])
)  # fmt: skip


@given(NUMBERS, NUMBERS)
def test_arithmetic_agrees_with_floats(a, b):
    assume(abs(float(b)) > 1e-3)
    assert float(a * b - a) == pytest.approx(float(a) * float(b) - float(a), abs=1e-9)
    assert float(exact.divide(a, b)) == pytest.approx(float(a) / float(b), abs=1e-9)
    assert float(exact.root(b * b)) == pytest.approx(abs(float(b)))


@given(NUMBERS)
def test_a_number_survives_being_written_and_read(a):
    assert expand(parse(infix(exact.tree(a), "unicode"))) == a


@given(st.integers(-400, 400), st.sampled_from(["sin", "cos"]))
def test_sines_and_cosines_agree_with_floats(degrees, op):
    expected = getattr(math, op)(math.radians(degrees))
    assert float(trigonometry.direct(op, degrees)) == pytest.approx(expected, abs=1e-12)


def test_a_root_of_a_root_comes_out_where_it_can():
    assert exact.root(7 + 4 * exact.root(3)) == 2 + exact.root(3)
    assert trigonometry.inverse("cos", Fraction(-1, 2)) == 120


@given(st.text(max_size=30))
def test_no_text_can_leave_its_formula(text):
    written = latex(text.replace("\n", ""))
    assert "$" not in written.replace(r"\$", "")
    assert "<" not in written


def test_markdown_has_latex_and_escapes_its_reasons():
    [line] = as_markdown([Step(2, "∠A = 30°", "a *bold* <b>", (1,))])
    assert line == r"2. $\angle A = 30^\circ$ — a \*bold\* \<b\>, from 1"
