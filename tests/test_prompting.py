"""The prompting methods for word problems, and the interpreter of a model's code."""

import json
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mathsets.wordproblems import WordProblem
from mwp_core.errors import InputError
from mwp_core.wordproblems import Options, memory, solve
from mwp_core.wordproblems.batches import solve_batch
from mwp_core.wordproblems.prompting.attempts import numbers_in, sums_in
from mwp_core.wordproblems.prompting.interpreter import run
from mwp_core.wordproblems.prompting.values import ProgramError

QUESTION = "A shelf has 14 books. Mei adds 3 boxes of 6 books. How many books are there?"
RIGHT = "The boxes hold 3 * 6 = 18 books.\nThere are 14 + 18 = 32 books.\nThe answer is 32."


@pytest.mark.parametrize(
    ("code", "result"),
    [
        ("ans = 0.1 + 0.2", Fraction(3, 10)),
        ("ans = 7 // 2 + 7 % 2 + 2 ** -1", Fraction(9, 2)),
        (
            "t = 0\nfor i in range(10):\n  if i == 5: continue\n  if i > 7: break\n  t += i\nans = t",
            23,
        ),
        ("n, d = 1, 0\nwhile n < 100:\n  n *= 3\n  d += 1\nprint('Days:', d)", 5),
        (
            "def f(n, k=2):\n  return 1 if n < 2 else k * f(n - 1)\ndef solution():\n  'Doubles.'\n  return f(5)",
            16,
        ),
        ("xs = [x * x for x in range(5) if x % 2]\nxs[0] = 4\nans = sum(xs[:2]) + max(xs)", 22),
        (
            "x, y = symbols('x y')\ns = solve([x + y == 35, Eq(2*x + 4*y, 94)], [x, y])\nans = s[y]",
            12,
        ),
        ("x = Symbol('x')\nans = max(solve(x**2 - x - 6, x))", 3),
        (
            "p = {'tea': 2.5}\nprint(f'It costs {round(p[\"tea\"] * 1.07, 2):.2f}')",
            Fraction(268, 100),
        ),
        ("ans = ceil(sqrt(10)) + comb(5, 2) + gcd(12, 18)", 20),
    ],
)
def test_programs_run_exactly(code, result):
    assert run(code).result == result


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("import os", "not allowed"),
        ("ans = ().__class__", "attributes"),
        ("ans = open('x')", "not defined"),
        ("ans = __import__('os')", "not defined"),
        ("ans = eval('1')", "not defined"),
        ("ans = (lambda: 1)()", "not allowed"),
        ("class A: pass", "not allowed"),
        ("while True: pass", "too many steps|too long"),
        ("ans = 9 ** 9 ** 9", "too large"),
        ("x = 3\nwhile True: x *= x", "too large"),
        ("ans = [0] * 10 ** 9", "cannot be done"),
        ("ans = '%999999999d' % 1", "cannot be done"),
        ("ans = sum(range(10 ** 12))", "too long"),
        ("a = [1]\nwhile True: a = [a, a]", "too large"),
        ("a = [1]\na[0] = a", "can be set"),
        ("x = Symbol('x')\nwhile True: x = x * x", "too large"),
        ("def f(): return f()\nans = f()", "too deeply"),
        ("ans = factorial(10 ** 8)", "large"),
        ("ans = float('1e999999999')", "few numbers"),
        ("ans = round(1, 10 ** 9) / 0", "division by zero"),
        ("ans = (-1) ** 0.5", "not real"),
        ("ans = " + "(" * 300 + "1" + ")" * 300, "nested"),
        ("ans = " + "1+" * 4000 + "1", "nested"),
        ("return 1", "out of place"),
        ("x = 1", "no `ans`"),
    ],
    ids=lambda value: value[:24],
)
def test_programs_that_reach_out_or_run_away_are_stopped(code, cause):
    with pytest.raises(ProgramError, match=cause):
        run(code)


_ATOMS = st.sampled_from(
    ["0", "2", "-1.5", "10**30", "'a'", "None", "[1, 2]", "{}", "x", "max", "Symbol('y')"]
)
_FORMS = [
    "({} + {})",
    "({} * {})",
    "({} ** {})",
    "({} % {})",
    "({} / {})",
    "({} < {})",
    "({} == {})",
    "{}[{}]",
    "solve({}, {})",
    "min({}, key={})",
    "range({}, {})",
    "round({}, {})",
    "[{} for x in {}]",
    "sum([{}, {}])",
    "{}({})",
]
_CODE = st.recursive(
    _ATOMS, lambda part: st.builds(str.format, st.sampled_from(_FORMS), part, part), max_leaves=6
)


@given(_CODE)
def test_any_program_ends_with_a_value_or_a_program_error(code):
    try:
        assert run(f"x = 3\nans = {code}").assigned["x = 3"] == 3
    except ProgramError as error:
        assert "\n" not in str(error)


@pytest.mark.parametrize(
    "text",
    [
        "2 * 3 = 6 + 1 = 7",
        "3 / 4 = 75%",
        r"$16 \times 0.75 = 16 \times \frac{3}{4} = 12$",
        "half of 6 + 2 = 4",
        "3 pens + 5 + 2 = 10",
        "10 / 3 = 3.33",
        "2x + 3 + 4 = 15",
        "7 / 2 = 3 1/2",
        "$1,200 + $300 = $1,500.",
        "5 times 2 + 1 = 11",
    ],
)
def test_no_true_sum_is_called_wrong(text):
    assert all(sums_in(text).values())


@pytest.mark.parametrize(
    ("answer", "values"),
    [
        ("x = -2 1/2", [-2.5]),
        ("1,250.5 and \\frac{3}{4}", [1250.5, 0.75]),
        ("2\\frac{1}{2}", [2.5]),
        ("25\\pi", [78.5398]),
        ("2\\sqrt{3}", [3.4641]),
        ("24 \\text{ cm}^2", [24]),
        ("1.5 million", [1.5e6]),
        ("25\\%", [25]),
        ("23 chickens and 12 rabbits", [23, 12]),
        ("12 for the 8 pens and 1 notebook", [12]),
        ("Mia pays 12", [12]),
        ("After the 25% discount, Mia pays 12", []),
        ("not determined, as we don't know the tax on the 8 pens", []),
    ],
)
def test_the_numbers_of_an_answer(answer, values):
    assert list(map(float, numbers_in(answer))) == pytest.approx(values, rel=1e-5)


def test_chain_of_thought_is_checked_by_the_calculator(server):
    result = solve(QUESTION, Options("cot", server.model(RIGHT)))
    assert (result.values, result.equations) == ((32,), ("3 * 6 = 18", "14 + 18 = 32"))
    result = solve(QUESTION, Options("cot", server.model(RIGHT.replace("32", "33"))))
    assert (result.status, result.values) == ("unsolved", ())
    assert "14 + 18 = 33" in result.message


@pytest.mark.parametrize("said", ["", "Bananas 7.", "The answer is unknown.", "The answer is 3…"])
def test_nonsense_gives_no_number(server, said):
    for method in (
        "cot",
        "least-to-most",
        "self-verification",
        "tot",
        "got",
        "pot",
        "pal",
        "critic",
    ):
        assert solve(QUESTION, Options(method, server.model(said))).status == "unsolved"


def test_self_consistency_takes_the_commonest_answer(server):
    model = server.model(lambda _, body: f"The answer is {(32, 23, 32, 32, 9)[body['seed']]}.")
    result = solve(QUESTION, Options("self-consistency", model))
    assert (result.values, result.confidence) == ((32,), 0.5)
    assert "disagree" in solve(QUESTION, Options("self-consistency", model, samples=2)).message


def test_self_verification_can_overrule_the_majority(server):
    def say(text, body):
        if "What is X?" in text:
            return f"The answer is {14 if 'has X' in text and 'is 32' in text else 1}."
        return f"The answer is {(23, 23, 32, 32, 23)[body['seed']]}."

    assert solve(QUESTION, Options("self-verification", server.model(say))).values == (32,)


def test_least_to_most_hands_each_answer_on(server):
    def say(text, body):
        if "simpler" in body["messages"][0]["content"]:
            return "1. How many books are in the boxes?"
        return "The answer is 32." if "boxes? 18" in text else "The answer is 18."

    assert solve(QUESTION, Options("least-to-most", server.model(say))).values == (32,)


@pytest.mark.parametrize("method", ["tot", "got"])
def test_a_search_of_thoughts_prunes_wrong_sums_and_poor_steps(server, method):
    def say(text, body):
        if "one word" in text:
            return "impossible" if "= 9" in text else "sure"
        if "mistakes" in text:
            return RIGHT
        if text.endswith("far:\n"):
            return ("Boxes: 3 * 6 = 20.", "Boxes: 3 + 6 = 9.", "Boxes: 3 * 6 = 18.")[body["seed"]]
        return f"The answer is {32 if '18' in text else 23}."

    result = solve(QUESTION, Options(method, server.model(say)))
    assert result.values == (32,)
    assert any("mistakes" in str(body) for _, body in server.requests) == (method == "got")
    assert not any("6 = 20" in str(body) for _, body in server.requests)


@pytest.mark.parametrize(
    ("method", "code"),
    [
        ("pot", "import math\nans = 14 + math.floor(3 * 6)"),
        ("pal", "def solution():\n    added = 3 * 6\n    return 14 + added"),
    ],
)
def test_code_is_run_here(server, method, code):
    result = solve(QUESTION, Options(method, server.model(f"Sure.\n```python\n{code}\n```")))
    assert (result.values, result.steps[0].reason) == ((32,), "run")


def test_critic_is_told_what_its_program_did(server):
    def say(text, _):
        return "ans = 14 + 3 * 6" if "not defined" in text or "gives 32" in text else "ans = books"

    assert solve(QUESTION, Options("critic", server.model(say))).values == (32,)
    assert len(server.requests) == 3


def test_retrieved_examples_come_from_the_index(server, tmp_path):
    known = WordProblem(
        "1",
        "A rack has 5 books. Bo adds 2 boxes of 4 books. How many books are there?",
        (13,),
        ("5 + 2 * 4",),
    )
    memory.build([known], tmp_path / "index")
    model = server.model(RIGHT)
    assert solve(QUESTION, Options("retrieved", model, tmp_path / "index")).values == (32,)
    asked, solution, _ = (message["content"] for message in server.requests[0][1]["messages"])
    assert asked.endswith(known.question)
    assert solution.endswith("The answer is 13.")
    with pytest.raises(InputError, match="mwp index"):
        solve(
            QUESTION,
            Options("retrieved", model, Path(__file__).parent / "stored" / "memory-1.json"),
        )


def test_a_stored_index_of_version_2_gives_its_examples(server):
    index = Path(__file__).parent / "stored" / "memory-2.json"
    solve(QUESTION, Options("retrieved", server.model(RIGHT), index))
    assert "Bo has 5 figs" in server.requests[0][1]["messages"][0]["content"]


def test_a_batch_goes_on_past_a_failing_server(server, tmp_path):
    lines = [
        {"id": "bad", "question": QUESTION.replace("Mei", "Bo")},
        {"id": "good", "question": QUESTION},
    ]
    (batch := tmp_path / "batch.jsonl").write_text("\n".join(map(json.dumps, lines)))
    model = server.model(lambda text, _: RIGHT if "Mei" in text else (429, "{}"))
    bad, good = solve_batch(batch, Options("cot", model), out=tmp_path / "out.jsonl")
    assert (bad["status"], good["values"]) == ("error", (32,))
    assert "rate" in bad["message"]
    server.say = lambda *_: RIGHT
    again = list(solve_batch(batch, Options("cot", model), out=tmp_path / "out.jsonl"))
    assert [(record["id"], record["status"]) for record in again] == [
        ("good", "solved"),
        ("bad", "solved"),
    ]
    assert len(server.requests) == 3
