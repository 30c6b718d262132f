"""`geo` as a user runs it."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from canvas import Canvas
from PIL import Image

GEO = str(Path(sys.executable).with_name("geo"))
FIELDS = (
    "id status value exact unit choice answers verified candidates facts assumptions conflict "
    "steps message seconds check numbers programs rationale claims"
)
SQUARE = ["Square(A,B,C,D)", "Equals(LengthOf(Line(A,B)), 3)", "Find(AreaOf(Square(A,B,C,D)))"]


def geo(*args):
    return subprocess.run(
        [GEO, *map(str, args)], capture_output=True, encoding="utf-8", check=False
    )


def test_json_has_the_fixed_fields(example):
    run = geo("solve", example, "Find x.", "--choices", "-6", "6", "6√3", "12", "--json")
    result = json.loads(run.stdout)
    assert list(result) == FIELDS.split()
    assert (run.returncode, result["choice"], result["verified"]) == (0, "C", "derivation")


def test_no_answer_exits_with_one(example):
    run = geo("solve", example, "Find y.")
    assert run.returncode == 1
    assert "y appears in no label" in run.stdout


def test_forms_saved_on_windows(tmp_path):
    path = tmp_path / "problem.json"
    path.write_bytes(
        b"\xef\xbb\xbf" + json.dumps({"forms": SQUARE}, indent=1).replace("\n", "\r\n").encode()
    )
    assert geo("solve", "--forms", path).stdout.startswith("area of square ABCD = 9\n")


def test_parse_plots(example, tmp_path):
    run = geo("parse", example, "--plot", tmp_path / "seen.png")
    assert "AB = 12" in run.stdout or "BA = 12" in run.stdout
    assert len(np.unique(np.asarray(Image.open(tmp_path / "seen.png")))) > 20


def test_a_plot_never_replaces_the_picture(example, tmp_path):
    copy = tmp_path / "figure.png"
    copy.write_bytes(example.read_bytes())
    assert geo("parse", copy, "--plot", copy).returncode == 2
    assert copy.read_bytes() == example.read_bytes()


BAD_PICTURES = {
    "does not exist": lambda path, good: None,
    "empty": lambda path, good: path.touch(),
    "truncated": lambda path, good: path.write_bytes(good.read_bytes()[:2000]),
    "not a PNG": lambda path, good: path.write_text("hello"),
    "directory": lambda path, good: path.mkdir(),
    "blank": lambda path, good: Image.new("RGB", (300, 300), "white").save(path),
    "no figure": lambda path, good: Canvas().text("Homework due Monday", 260, 200).save(path),
    "megapixels": lambda path, good: Image.new("1", (9000, 9000)).save(path),
}


def assert_refused(run, cause):
    assert (run.returncode, run.stdout) == (2, "")
    assert cause in run.stderr
    assert len(run.stderr.splitlines()) == 1


@pytest.mark.parametrize("cause", BAD_PICTURES)
def test_a_bad_picture_gets_one_line(example, tmp_path, cause):
    BAD_PICTURES[cause](tmp_path / "figure.png", example)
    assert_refused(geo("solve", tmp_path / "figure.png", "Find x."), cause)


@pytest.mark.parametrize(
    ("question", "cause"), [("AB = 12.", "no goal"), ("Find AQ.", "names Q"), ("x" * 3000, "limit")]
)
def test_a_bad_question_gets_one_line(example, question, cause):
    assert_refused(geo("solve", example, question), cause)


def test_too_many_points(tmp_path):
    points = {f"A{n}": [n, n * n] for n in range(500)}
    (tmp_path / "p.json").write_text(json.dumps({"forms": SQUARE, "points": points}))
    assert_refused(geo("solve", "--forms", tmp_path / "p.json"), "limit is 100")


def test_a_bad_line_costs_only_itself(example, tmp_path):
    (tmp_path / "figure.png").write_bytes(example.read_bytes())
    lines = [
        json.dumps({"id": "picture", "image": "figure.png", "question": "Find BC."}),
        "{not json",
        "",
        json.dumps({"id": "missing", "image": "nowhere.png", "question": "Find x."}),
        json.dumps({"id": "shape", "forms": "Find(x)"}),
        json.dumps({"id": 7, "forms": SQUARE}),
    ]
    (tmp_path / "batch.jsonl").write_text("\r\n".join(lines), encoding="utf-8-sig")
    run = geo("solve", "--batch", tmp_path / "batch.jsonl", "--jobs", 2)
    results = sorted(map(json.loads, run.stdout.splitlines()), key=lambda result: result["line"])
    assert run.returncode == 0
    assert [(r["id"], r["value"]) for r in results] == [
        ("picture", 6), (None, None), ("missing", None), ("shape", None), (7, 9),
    ]  # fmt: skip


def test_a_killed_batch_resumes_with_nothing_lost_or_doubled(tmp_path):
    batch, out = tmp_path / "batch.jsonl", tmp_path / "out.jsonl"
    batch.write_text("".join(json.dumps({"id": n, "forms": SQUARE}) + "\n" for n in range(40)))
    with subprocess.Popen(
        [GEO, "solve", "--batch", batch, "--out", out], stdout=subprocess.PIPE
    ) as run:
        first = run.stdout.readline()
        run.kill()
    assert len(out.read_bytes().splitlines()) < 40
    assert geo("solve", "--batch", batch, "--out", out).returncode == 0
    assert out.read_bytes().startswith(first)
    assert [json.loads(line)["id"] for line in out.read_bytes().splitlines()] == list(range(40))


@pytest.fixture
def dataset(example, tmp_path):
    """Three problems of our own in Geometry3K's layout; the last has a wrong reference."""
    for name, (goal, reference) in {"1": ("BC", 6), "2": ("AB", 12), "3": ("BC", 7)}.items():
        folder = tmp_path / "set" / "val" / name
        folder.mkdir(parents=True)
        (folder / "img_diagram.png").write_bytes(example.read_bytes())
        values = [reference, 50, 60, 70]
        data = {"problem_text": f"Find {goal}.", "choices": list(map(str, values)), "answer": "A"}
        data |= {
            "precise_value": values,
            "problem_type_goal": ["Length"],
            "problem_type_graph": ["Triangle"],
        }
        (folder / "data.json").write_text(json.dumps(data))
        forms = {
            "dissolved_text_logic_form": [f"Find(LengthOf(Line({goal[0]}, {goal[1]})))"],
            "diagram_logic_form": ["Equals(Line(A, B), 12)", "Equals(Angle(B, A, C), 30)", "Perpendicular(Line(A, C), Line(B, C))"],
            "point_positions": {"A": [50, 290], "B": [466, 50], "C": [466, 290]},
            "line_instances": ["AB", "BC", "CA"],
        }  # fmt: skip
        (folder / "logic_form.json").write_text(json.dumps(forms))
    return tmp_path / "set"


@pytest.mark.parametrize("source", ["image", "forms", "gold-diagram", "gold-text"])
def test_eval_and_score_agree(dataset, tmp_path, source):
    out = tmp_path / "results.jsonl"
    run = geo(
        "eval", "geometry3k", dataset, "--split", "val", "--input", source, "--out", out, "--json"
    )
    scores = json.loads(run.stdout)["scores"]
    assert (
        scores["all"]["completion"]
        == scores["shape: Triangle"]["precision"]
        == pytest.approx(200 / 3)
    )
    assert json.loads(geo("score", "geometry3k", dataset, out, "--json").stdout)["scores"] == scores


def test_a_missing_prediction_counts_as_wrong(dataset, tmp_path):
    (tmp_path / "p.jsonl").write_text('{"id": 1, "value": 6.05, "choice": "A"}\n')
    whole = json.loads(geo("score", "geometry3k", dataset, tmp_path / "p.jsonl", "--json").stdout)[
        "scores"
    ]["all"]
    assert (whole["completion"], whole["precision"]) == (pytest.approx(100 / 3), 100)
    assert whole["choice_with_guessing"] == pytest.approx(50)


def test_a_doubled_prediction_is_refused(dataset, tmp_path):
    (tmp_path / "p.jsonl").write_text('{"id": 1, "value": 6}\n{"id": "1", "value": 7}\n')
    assert_refused(geo("score", "geometry3k", dataset, tmp_path / "p.jsonl"), "more than once")


@pytest.mark.parametrize("source", ["image", "forms"])
def test_real_problems(geometry3k, source):
    run = geo(
        "eval",
        "geometry3k",
        geometry3k,
        "--split",
        "train",
        "--input",
        source,
        "--limit",
        100,
        "--json",
    )
    whole = json.loads(run.stdout)["scores"]["all"]
    assert whole["completion"] >= 70
    assert whole["precision"] >= 88
