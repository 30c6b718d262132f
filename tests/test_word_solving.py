"""`mwp`: the shipped solvers, batches, data sets, training and memory."""

import json
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest

from mathsets import wordproblems
from mwp_core.errors import InputError
from mwp_core.wordproblems import Options, memory, solve
from mwp_core.wordproblems.alignment import align
from mwp_core.wordproblems.batches import evaluate
from mwp_core.wordproblems.curriculum import load
from mwp_core.wordproblems.generation import stories
from mwp_core.wordproblems.presets import PRESETS
from mwp_core.wordproblems.programs import filled
from mwp_core.wordproblems.systems import run

DATA = Path(__file__).parent.parent.parent / "shared" / "data"
STORED = Path(__file__).with_name("stored")
SOLVED = [
    ("Ada has 9 pens. She gives 4 pens away. How many pens are left?", "9 - 4", 5),
    ("There are 6 bags with 7 figs in each. How many figs are there?", "6 * 7", 42),
    ("Two numbers have a sum of 30 and a difference of 8. Find them.", "x + y = 30; x - y = 8", "19; 11"),
]  # fmt: skip


def mwp(*args):
    command = [Path(sys.executable).with_name("mwp"), *map(str, args)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)


@pytest.fixture
def solved(tmp_path):
    rows = "".join(f'"{question}",{equation},{answer}\r\n' for question, equation, answer in SOLVED)
    (path := tmp_path / "mine.csv").write_text("\ufeffQuestion,Equation,Answer\r\n" + rows, "utf-8")
    return path


@pytest.mark.parametrize("method", ["default", "fast"])
@pytest.mark.parametrize(
    ("question", "values"),
    [
        ("Noor had 48 grapes and 12 kiwis. She ate 19 grapes. How many grapes does she have left?", (29,)),
        ("A crate holds eight melons. How many melons are in 15 crates?", (120,)),
        ("The sum of two numbers is 61. Their difference is 17. Find the numbers.", (39, 22)),
        ("果园里有桃树240棵，梨树比桃树多25%，梨树有多少棵？", (300,)),
    ],
)  # fmt: skip
def test_the_shipped_solvers(question, values, method):
    result = solve(question, Options(method))
    assert (result.status, result.values) == ("solved", values)
    assert all(use < step.id for step in result.steps for use in step.uses)


def test_each_of_several_questions_is_answered():
    story = "Noor picked 14 pears. Ivo picked 9 pears. "
    asked = "How many pears did they pick in all? How many more pears did Noor pick than Ivo?"
    assert solve(story + asked).values == (23, 5)


@pytest.mark.parametrize(
    "question",
    [
        "What is the capital of Peru?",
        "Noor has some grapes. She eats 5 of them. How many grapes does she have left?",
        "A ship carries 26 sheep and 10 goats. How old is the captain?",
    ],
)
def test_no_number_for_what_has_none(question):
    result = solve(question)
    assert (result.status, result.values) == ("unsolved", ())
    assert str(result).startswith("I can't tell, because ")


def test_a_batch_gives_every_line_a_result(tmp_path):
    lines = ['{"id": 1, "question": "$12 an hour for 50 minutes"}', "", '{"id": "b"}', "nonsense"]
    (batch := tmp_path / "in.jsonl").write_text("\ufeff" + "\r\n".join(lines), encoding="utf-8")
    run = mwp("solve", "--batch", batch, "--out", tmp_path / "out.jsonl")
    results = [json.loads(line) for line in run.stdout.splitlines()]
    assert [(r["id"], r["status"]) for r in results] == [
        (1, "solved"),
        ("b", "error"),
        (None, "error"),
    ]
    fields = {"id", "status", "values", "unknowns", "equations", "steps", "confidence", "seconds"}
    assert (run.returncode, results[0]["values"], fields - set(results[0])) == (0, [10], set())
    assert mwp("solve", "--batch", batch, "--out", tmp_path / "out.jsonl").stdout == run.stdout


@pytest.mark.parametrize(
    ("args", "status", "said"),
    [
        (["Hello there."], 1, "no numbers"),
        ([" "], 2, "empty"),
        (["1 and 2", "--method", "gts"], 2, "ships no weights"),
        (["1 and 2", "--method", "memory"], 2, "needs --memory"),
        (["1 and 2", "--method", "magic"], 2, "is not one of"),
        (["1 and 2", "--model", "absent"], 2, "No such file"),
        (["1 and 2", "--method", "memory", "--memory", __file__], 2, "not an index"),
    ],
)
def test_exit_statuses(args, status, said):
    run = mwp("solve", *args)
    assert (run.returncode, said in run.stdout + run.stderr) == (status, True)


def test_memory_reuses_a_template(solved, tmp_path):
    index = tmp_path / "index.json"
    assert memory.build(load("file", solved, "all"), index) == 3
    for path in (index, STORED / "memory-1.json"):
        options = Options("memory", memory=path)
        assert solve("There are 11 bags with 3 figs in each. How many figs?", options).values == (
            33,
        )
        assert solve("A train covers 11 miles in 3 hours. What is its speed?", options).values == ()
    report = evaluate("file", solved, "all", options)
    assert (report.problems, report.accuracy, report.precision) == (3, 100, 100)


@pytest.mark.parametrize("preset", PRESETS)
def test_each_preset_learns_and_is_stored(preset, tmp_path):
    import torch

    from mwp_core.wordproblems.networks import network
    from mwp_core.wordproblems.networks.encoders import vocabulary

    problems = [
        stories.arithmetic(Random(3)),
        stories.arithmetic(Random(4)),
        stories.equations(Random(2)),
    ]
    examples, (encoder, decoder, *_) = list(map(align, problems)), vars(PRESETS[preset]).values()
    words = vocabulary([example.story for example in examples] * 3)
    torch.manual_seed(0)
    net = network.Network(
        network.Design(encoder, decoder, ["en"], "sentence-transformers/all-MiniLM-L6-v2", 1, words)
    )
    optimiser = torch.optim.Adam([p for p in net.parameters() if p.requires_grad], 1e-3, fused=True)
    for _ in range(45 if decoder == "dag" or encoder == "pretrained" else 60):
        optimiser.zero_grad()
        net.loss(examples, "cpu").backward()
        optimiser.step()
    network.store(net, tmp_path / "model")
    for problem, example in zip(problems, examples, strict=True):
        _, best = max(
            network.load(tmp_path / "model").propose(example.story)[0], key=lambda p: p[0]
        )
        assert problem.is_right(run([filled(s, example.story.values) for s in best])[0].values)


def test_training_resumes_to_the_same_model(solved, tmp_path, monkeypatch):
    from dataclasses import replace

    from mwp_core import training
    from mwp_core.wordproblems.curriculum import Curriculum
    from mwp_core.wordproblems.training import train

    def trained(name):
        train(replace(PRESETS["fast"], batch=2), [solved], tmp_path / name, steps=4, generated=0)
        return (tmp_path / name).read_bytes()[-100_000:]

    whole, batch = trained("whole"), Curriculum.batch
    monkeypatch.setattr(training, "CHECKPOINT_EVERY", 2)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(
            Curriculum, "batch", lambda self, step, size: batch(self, step, size + 0 // (step - 3))
        )
        trained("stopped")
    assert trained("stopped") == whole
    assert (tmp_path / "stopped.curve.csv").read_text().count("\n") == 3
    assert (
        solve(SOLVED[0][0], Options(model=tmp_path / "whole", min_confidence=0)).status != "error"
    )
    with pytest.raises(InputError, match="not a model"):
        solve(SOLVED[0][0], Options(model=solved))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"question": "Add 1 and 2."}', "needs a question and an answer"),
        (b'{"question": "Add 1 and 2.", "answer": "3,5"}', "not a number"),
        (b'{"question": "caf\xe9"}', "not UTF-8"),
        (b"{", "not laid out"),
    ],
)
def test_a_faulty_file_of_ones_own(tmp_path, content, cause):
    (path := tmp_path / "mine.jsonl").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        load("file", path, "all")


SIZES = [
    ("svamp", "train", 3138), ("mawps", "fold3", 384), ("mawps", "all", 2373), ("addsub", "all", 395),
    ("singleeq", "all", 508), ("multiarith", "all", 600), ("asdiv", "all", 2305), ("asdiv-a", "train", 980),
    ("math23k", "dev", 1000), ("math23k", "sample", 300), ("gsm8k", "dev", 500), ("mathqa", "dev", 4475),
    ("aqua", "dev", 254), ("alg514", "all", 514), ("draw1k", "dev", 200), ("dolphin1878", "dev", 374),
]  # fmt: skip


@pytest.mark.skipif(not DATA.exists(), reason="the data sets are not beside the checkout")
@pytest.mark.parametrize(("name", "split", "size"), SIZES)
def test_every_set_loads(name, split, size):
    problems = wordproblems.load(name, DATA / name.removesuffix("-a"), split)
    assert len(problems) == size
    assert sum(bool(problem.answers) for problem in problems) > 0.8 * size


@pytest.mark.parametrize(
    "text",
    [
        '\ufeffQuestion,Answer\r\n\r\n"Al, 2 figs?", 1500\r\n,\r\n',
        "question;answer\rAl, 2 figs?;１５００\r",
        "\nquestion\tanswer\n Al, 2 figs?\t1.5E+03\n  \n",
    ],
)
def test_a_spreadsheets_csv_gives_the_clean_files_problems(tmp_path, text):
    from mathsets.wordproblems import WordProblem, load

    (path := tmp_path / "own.csv").write_bytes(text.encode())
    assert load("file", path, "all") == [WordProblem("1", "Al, 2 figs?", (1500,))]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("question;answer\nAl?;1,500", "comma"),
        ("question,answer\nAl has 1,2,3", "outside quotes"),
        ("My quiz\nquestion,answer", "first line"),
        ("question,answer\n,5", "needs a question"),
    ],
)
def test_a_doubtful_csv_names_the_cause(tmp_path, text, cause):
    from mathsets.wordproblems import load

    (path := tmp_path / "own.csv").write_text(text)
    with pytest.raises(ValueError, match=cause):
        load("file", path, "all")


def test_a_kind_of_problem_that_the_networks_were_not_taught_gets_no_number():
    result = solve("A bag has 3 red and 5 blue balls. What is the probability of red?")
    assert (result.status, "probability" in result.message) == ("unsolved", True)
