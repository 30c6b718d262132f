"""The default source on problems in miniF2F's style, and the prelude that restates them."""

import json
import re
import subprocess
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from test_prover import prover

from mathsets import minif2f
from prover import Settings
from prover.document import Document
from prover.goals import Term
from prover.oracle.algebra import Algebra
from prover.oracle.certificates import Fact, refute
from prover.oracle.forms import ADD, DIV, MUL, NEG, SUB
from prover.oracle.values import value
from prover.pool import Pool
from prover.proving import Job
from prover.session import Session
from prover.toolchain import toolchain_at

HEADER = "import Mathlib\nopen BigOperators Real Nat Topology Rat\n"
TRUE = {
    "squares": "(a b c : ℝ) : a * b + b * c + c * a ≤ a ^ 2 + b ^ 2 + c ^ 2",
    "odd_square": "(x y : ℝ) : 30 * x * y ≤ 9 * x ^ 2 + 25 * y ^ 2",
    "fraction": "(x : ℝ) (h : 0 < x) : 6 ≤ x + 9 / x",
    "roots": "(x : ℝ) (h : x ^ 2 = 5 * x + 14) (k : 0 < x) : x = 7",
    "surd": ": Real.sqrt 18 + Real.sqrt 50 = 8 * Real.sqrt 2",
    "floor": ": Int.floor (Real.sqrt 40) = 6",
    "logarithm": ": Real.logb 9 27 = 3 / 2",
    "complex": "(z : ℂ) (h : z = 2 + Complex.I) : z * (2 - Complex.I) = 5",
    "divisor": "(m n : ℕ) (h : m * n = 221) (k : 1 < m) (l : m < n) : m = 13",
    "residue": "(n : ℤ) : n ^ 2 % 5 ≠ 2",
    "cycle": "(n : ℕ) : 3 ^ n % 8 ≠ 5",
    "witness": ": ∃ a b : ℕ, a ^ 2 + b ^ 2 = 1105 ∧ 20 < a",
    "members": "(S : Finset ℕ) (h : ∀ n, n ∈ S ↔ n ∣ 28) : S.card = 6",
    "series": "(n : ℕ) : 2 * ∑ k ∈ Finset.range (n + 1), k = n * (n + 1)",
    "sequence": "(a : ℕ → ℤ) (h : a 0 = 2) (k : a 1 = 7) (l : ∀ n, a (n + 2) = a (n + 1) - a n) : a 700 = -7",
    "identity": "(p q : ℝ) (h : ∀ x : ℝ, x ^ 2 + p * x + q = (x + 2) * (x + 9)) : p + q = 29",
}  # fmt: skip
# Where a careless definition would part from Mathlib's.
EDGES = """
example : (8 : ℝ) ^ (1 / 3) = 1 := by simp; grind
example : Real.sqrt (-4) = 0 := Real.sqrt_eq_zero_of_nonpos (by grind)
example : Real.log (-1) = 0 := by rw [Real.log_neg_eq_log, Real.log_one]
example : (0 : ℝ) ^ (0 : ℝ) = 1 := by show Real.rpow 0 0 = 1; grind [Real.rpow]
example : (1 : ℝ) / 0 = 0 ∧ (1 : ℂ) / 0 = 0 := by constructor <;> grind
example : ⌊(-7 / 2 : ℝ)⌋ = -4 := Int.floor_eq_iff.mpr (by grind)
example : Nat.divisors 0 = ∅ ∧ Nat.properDivisors 6 = {3, 1, 2} ∧ ¬ Nat.Prime 1 ∧ Nat.Prime 2 := by decide
example : (Finset.Icc (-2 : ℤ) 1).card = 4 ∧ Finset.Icc 3 2 = ∅ ∧ ({1, 1} : Finset ℕ).card = 1 := by decide
example : Nat.digits 10 120 = [0, 2, 1] ∧ Nat.digits 10 0 = [] ∧ Nat.choose 2 5 = 0 ∧ 0! = 1 := by decide
example : (3⁻¹ : ZMod 7) = 5 ∧ (0⁻¹ : ZMod 7) = 0 ∧ (2 - 5 : ZMod 7) = 4 ∧ -1 ≡ 4 [ZMOD 5] := by decide
example : ∑ k ∈ Finset.range 3, k + 1 = 4 ∧ ∑ k ∈ Finset.range 3, k * 2 = 6 := by decide
"""


def attempt(text, settings, tmp_path):
    toolchain = toolchain_at(tmp_path).including(minif2f.PRELUDE, minif2f.MODULES)
    document = Document(
        tmp_path / "A.lean", minif2f.Problem("", tmp_path, HEADER + text).restated(), toolchain
    )
    with Pool(2) as pool:
        (report,) = pool.map(Session.open_valid, [document])
        job = Job(document, report, settings, pool)
        return job.conclude(list(pool.map(job.attempt, report.holes)))


def test_each_oracle_s_hints_are_accepted(tmp_path):
    text = "".join(f"theorem _{name} {statement} := by sorry\n" for name, statement in TRUE.items())
    results = attempt(text, Settings(), tmp_path)
    assert {result.theorem for result in results if result.status == "proved"} == {
        f"_{name}" for name in TRUE
    }


def test_the_prelude_s_edges_and_that_search_cannot_refute_its_laws(tmp_path):
    absurd = (
        ": False",
        "(n : ℕ) : n < 5",
        "(x : ℝ) (h : x = Real.sqrt (-1) + Real.log 0 + Real.exp 0 + Real.sin (π / 2) + ⌊π⌋ + 0 ^ x) : False",
        "(x : ℝ) : Real.sqrt (x ^ 2) = x",
    )
    text = EDGES + "".join(
        f"example {statement} := by\n  have := ‹Reals›.pi_gt_three\n  sorry\n"
        for statement in absurd
    )
    assert {result.status for result in attempt(text, Settings(timeout=6), tmp_path)} == {"open"}


def test_eval_resumes_and_its_sources_check_by_themselves(tmp_path):
    statements = {"a": TRUE["fraction"], "b": "(x : Unheard) : x = x", "c": ": (1 : ℝ) = 2"}
    (tmp_path / "Valid.lean").write_text(
        HEADER + "".join(f"theorem {n} {s} := by sorry\n" for n, s in statements.items())
    )
    command = (
        "eval",
        "minif2f",
        tmp_path,
        "--split",
        "valid",
        "--expansions",
        12,
        "--attempts",
        2,
        "--out",
        tmp_path / "out.jsonl",
    )
    assert "2 of 3 can be stated\npass@1: 1 of 3" in (first := prover(*command).stdout)
    assert "core-Lean restatement" in first and "pass@2" in first
    assert prover(*command).stdout == first
    records = [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]
    assert [record["status"] for record in records] == ["proved", "error", "open"]
    (tmp_path / "Alone.lean").write_text(records[0]["source"] + "\n#print axioms a\n")
    run = subprocess.run(
        ["lean", tmp_path / "Alone.lean"], capture_output=True, encoding="utf-8", check=True
    )
    assert run.stdout.endswith("[propext, Classical.choice, Quot.sound]\n")


LEAVES = st.sampled_from(
    [
        Term("variable", "Real", "x"),
        Term("variable", "Real", "y"),
        *(Term("number", "Real", n) for n in "123"),
    ]
)
TERMS = st.recursive(
    LEAVES,
    lambda inner: st.builds(
        lambda op, a, b: Term(op, "Real", "", (a,) if op == NEG else (a, b)),
        st.sampled_from([ADD, SUB, MUL, DIV, NEG]),
        inner,
        inner,
    ),
    max_leaves=7,
)


@given(TERMS)
def test_a_term_and_its_quotient_of_polynomials_agree(term):
    algebra, point = Algebra("Real"), {"x": Fraction(101, 7), "y": Fraction(-53, 19)}
    made = algebra.of(term)

    def at(poly):
        total = 0
        for powers, coefficient in poly.items():
            part = Fraction(coefficient.numerator, coefficient.denominator)
            for atom, power in zip(algebra.atoms, powers, strict=False):
                part *= point[atom.text] ** power
            total += part
        return total

    result = at(made.top)
    for factor in made.bottom:
        result /= at(factor)
    assert result == value(term, point)


@pytest.mark.parametrize(("a", "b", "c"), [(1, 1, 0), (3, -5, 2), (7, 2, -9), (-4, 11, 1)])
def test_a_hidden_sum_of_squares_is_found_and_a_false_one_is_not(a, b, c):
    x, y = Algebra("Real").ring.gens[:2]
    poly = (a * x + b * y + c) ** 2 + (x * y - 1) ** 2
    found = refute([Fact(-poly, True)], [], 1)
    assert (
        sum(weight * made.poly for made, weight in zip(found.products, found.weights, strict=True))
        == 0
    )
    assert min(found.weights) > 0
    assert refute([Fact(-((a * x + b * y + c) ** 2) + 1, True)], [], 1) is None


def test_every_assumed_law_is_instantiated_at_mathlib_s_reals():
    prelude, instance = (
        (minif2f.PRELUDE / name).read_text()
        for name in ("MiniF2F/Reals.lean", "MathlibInstance.lean")
    )
    assumed = prelude[prelude.index("class Reals") : prelude.index("noncomputable section")]
    assert assumed in instance
    assert all(
        f"  {law} := " in instance for law in re.findall(r"^  (\w+) :", assumed, re.MULTILINE)
    )
    assert not re.search(r"\b(axiom|sorry)\b", minif2f.standalone(""))
