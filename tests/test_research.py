"""The research scripts. Downloads are from a server on loopback."""

import io
import json
import subprocess
import sys
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from conftest import ROOT

from mathsets import wordproblems


def script(name, *arguments):
    command = [sys.executable, ROOT / "datasets" / f"{name}.py", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)


def _zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def test_sets_are_downloaded_into_the_loaders_layout(tmp_path):
    story = {
        "ID": "a",
        "Body": "Al has 2 figs and gets 3.",
        "Question": "How many now?",
        "Answer": 5,
        "Equation": "2 + 3",
    }
    files = {
        "SVAMP-1/SVAMP.json": json.dumps([story]),
        "SVAMP-1/code.py": "",
        "SVAMP-1/mawps-asdiv-a_svamp/../../../out": "",
    }
    (served := tmp_path / "mirror/github.com/arkilpatel/SVAMP/archive").mkdir(parents=True)
    (served / "HEAD.zip").write_bytes(_zipped(files))
    (archive := tmp_path / "draw.zip").write_bytes(_zipped({"release/draw.json": "[]"}))
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "mirror")
    ) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        run = script(
            "download",
            data := tmp_path / "data",
            "gsm8k",
            "svamp",
            "draw1k",
            "--mirror",
            f"http://127.0.0.1:{server.server_port}",
        )
        server.shutdown()
    assert (run.returncode, run.stdout) == (1, "svamp: 1 files\n")
    assert "404" in run.stderr
    assert "--archive" in run.stderr
    assert wordproblems.load("svamp", data / "svamp", "dev")[0].answers == (5,)
    assert script("download", data, "draw1k", "--archive", archive).returncode == 0
    assert sorted(path.name for path in data.rglob("*.*")) == ["SVAMP.json", "draw.json"]
    assert not (tmp_path / "out").exists()


@pytest.fixture
def data(tmp_path, example):
    for name, question, value in (
        ("1", "Find BC.", 6),
        ("2", "Find <b>BC</b>.", 6),
        ("3", "Find ∠ABC.", 60),
    ):
        (folder := tmp_path / "geometry3k" / "val" / name).mkdir(parents=True)
        (folder / "img_diagram.png").write_bytes(example.read_bytes())
        fields = {
            "problem_text": question,
            "choices": [str(value)],
            "answer": "A",
            "precise_value": [value],
        }
        (folder / "data.json").write_text(
            json.dumps(fields | {"problem_type_goal": [], "problem_type_graph": []})
        )
    return tmp_path


def test_two_runs_are_compared_and_failures_are_shown_as_text(data):
    from geometry.evaluation import evaluate

    for source in ("image", "forms"):
        evaluate(data / "geometry3k", "val", source, data / f"{source}.jsonl")
    lines = script(
        "runs", "compare", data / "forms.jsonl", data / "image.jsonl"
    ).stdout.splitlines()
    assert [line.split(":")[0] for line in lines[:-1]] == ["gained 1", "gained 3"]
    assert lines[-1].endswith("gained 2, lost 0. p = 0.5")
    script("runs", "failures", data / "image.jsonl", "--out", data / "failures.html")
    page = (data / "failures.html").read_text(encoding="utf-8")
    assert (page.count("<img"), page.count("<b>"), "&lt;b&gt;BC" in page) == (1, 0, True)


def test_a_table_comes_with_its_intervals_its_plot_and_its_record(data):
    script("damaged", data / "geometry3k", "--kind", "none", "--report", data / "report")
    record = json.loads((data / "report" / "damaged.json").read_bytes())
    assert record["rows"][0]["interval"] == pytest.approx([20.8, 93.9], abs=0.1)
    assert (record["settings"]["seed"], "numpy" in record["versions"]) == (0, True)
    assert "| none | 66.7 %" in (data / "report" / "damaged.md").read_text(encoding="utf-8")
    assert (data / "report" / "damaged.svg").stat().st_size
