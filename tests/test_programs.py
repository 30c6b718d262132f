"""GeoQA's program language, the compiler to it, and the network that writes it."""

import numpy as np
import pytest
from conftest import ROOT
from hypothesis import given
from hypothesis import strategies as st

import geometry
from geometry import Method
from geometry.generation.problems import generate
from geometry.literals import from_forms
from geometry.posing import Posed
from geometry.programs import tokens
from geometry.programs.compiler import compile_derivation
from geometry.programs.language import execute, read, written
from geometry.programs.observing import observe
from mathsets import geoqa
from mwp_core.errors import InputError
from mwp_core.expression import number
from mwp_core.printing import infix


@pytest.mark.parametrize(
    ("program", "numbers", "answer"),
    [
        ("g_minus N_0 C_2 g_half V_0", [34], "28"),
        ("gougu_minus N_0 N_1 g_double V_0", [1, 3], "4√2"),
        ("g_bili N_0 N_1 N_2", [1.5, 4, 6], "2.25"),
        ("cal_cone N_0 N_1 cal_circle_area N_0 g_add V_0 V_1", [2, 5], "14π"),
        ("g_divide N_0 N_1 g_acos V_0", [1, 2], "60"),
    ],
)
def test_a_program_runs_exactly(program, numbers, answer):
    assert infix(execute(program, numbers), "unicode") == answer
    assert written(read(program)) == program


@pytest.mark.parametrize(
    "program",
    [
        "",
        "N_0",
        "g_half",
        "g_half N_3",
        "g_half V_0",
        "g_asin N_0",
        "g_tan C_2",
        "g_half N_0 " * 101,
        "g_mul N_0 N_0 " + " ".join(f"g_mul V_{n} V_{n}" for n in range(40)),
    ],
    ids=range(9),
)
def test_a_bad_program_is_refused(program):
    with pytest.raises(InputError):
        execute(program, [7])


def test_the_gold_programs_give_their_answers():
    if not (root := ROOT.parent / "shared" / "data" / "geoqa").exists():
        pytest.skip("GeoQA is not beside the checkout")
    assert all(
        p.mark(execute(p.program, p.numbers).evaluate(), None).right
        for p in geoqa.load(root, "test")
    )


@given(st.lists(st.integers(0, 1000), min_size=4, max_size=14))
def test_what_the_grammar_lets_through_executes_to_the_value_it_saw(picks):
    draft = tokens.Draft.of([number(40), number(3)])
    for pick in picks:
        options = [token for token in draft.allowed if token != tokens.END]
        draft = draft.then(options[pick % len(options)]) or draft
        if not draft.lacking:
            value = execute(" ".join(draft.tokens[1:]), [40, 3]).evaluate()
            assert value == pytest.approx(draft.values[-1][1], rel=1e-5)


def _compiled(text):
    settled = Posed(text, (), from_forms(())).settle()
    numbers = observe(None, text, settled.asked).numbers
    return compile_derivation(settled.derived, settled.finding.grounded, numbers)


@pytest.mark.parametrize(
    ("question", "numbers", "others", "longest"),
    [
        ("In triangle ABC, AB = AC and ∠A = {}°. Find ∠B.", [40], [52], 2),
        ("In rectangle ABCD, AB = {} and BC = {}. Find AC.", [3, 4], [5, 7], 1),
        (
            "In triangle ABC, D is on AB, E is on AC, DE ∥ BC, AD = {}, DB = {} and DE = {}. Find BC.",
            [4, 6, 5],
            [3, 8, 7],
            2,
        ),
        ("In triangle ABC, AB = {}, AC = {} and ∠A = {}°. Find BC.", [5, 8, 47], [6, 9, 51], 14),
        ("In triangle ABC, ∠C = 90°, AC = {} and BC = {}. Find ∠A.", [4, 7], [5, 8], 6),
    ],
)
def test_a_compiled_program_holds_for_other_numbers(question, numbers, others, longest):
    program, right = _compiled(question.format(*numbers)), [90] * ("90°" in question)
    wanted = geometry.solve_forms(question=question.format(*others)).value
    assert execute(program, right + others).evaluate() == pytest.approx(wanted)
    assert sum(bool(node.uses) for node in read(program).nodes) <= longest


@pytest.mark.parametrize("seed", range(100, 125))
def test_every_generated_problem_compiles(seed):
    made = generate(np.random.default_rng(seed))
    numbers = observe(None, made.question, made.problem).numbers
    program = compile_derivation(made.derived, made.finding.grounded, numbers)
    assert execute(program, numbers).evaluate() == pytest.approx(made.result.value)


def test_the_shipped_network_writes_programs_that_the_figure_checks(example):
    result = geometry.solve(
        example, "Find ∠ABC.", ["30", "45", "60", "90"], method=Method("program")
    )
    assert (result.value, result.check, result.choice, result.verified) == (
        60,
        "confirmed",
        "C",
        "fit",
    )
    assert execute(result.programs[0].text, list(map(float, result.numbers))).evaluate() == 60
    assert {program.verdict for program in result.programs[1:]} == {"refuted"}


def test_a_refuted_first_program_is_no_answer(example, monkeypatch):
    from geometry.programs.decoding import Written

    found = [Written("g_equal N_0", 30, 0.6), Written("g_minus C_2 N_0", 60, 0.3)]
    monkeypatch.setattr("geometry.programs.solving.search", lambda *_: found)
    result = geometry.solve(example, "Find ∠ABC.", ["30", "60"], method=Method("program"))
    assert (result.status, result.value, result.choice) == ("undetermined", None, None)


def test_training_makes_weights_that_load(tmp_path, example, monkeypatch):
    import json
    import shutil

    from geometry.programs import training

    (folder := tmp_path / "geometry3k" / "train" / "1").mkdir(parents=True)
    shutil.copy(example, folder / "img_diagram.png")
    fields = {"problem_text": "Find BC.", "choices": ["6"], "answer": "A", "precise_value": [6]}
    (folder / "data.json").write_text(
        json.dumps(fields | {"problem_type_goal": [], "problem_type_graph": []})
    )
    monkeypatch.setattr(training, "BATCH", 2)
    training.train(tmp_path, tmp_path / "out", steps=2)
    [shard] = (tmp_path / "out" / "examples").iterdir()
    assert set(np.load(shard)["kinds"]) == {0, 1, 2}
    assert (
        geometry.solve(
            example, "Find BC.", method=Method("program", weights=tmp_path / "out")
        ).status
        != "error"
    )
    assert (
        "not an ONNX"
        in geometry.solve(
            example, "Find BC.", method=Method("program", weights=_spoiled(tmp_path))
        ).message
    )


def _spoiled(folder):
    (folder / "encoder.onnx").write_text("not a network")
    return folder
