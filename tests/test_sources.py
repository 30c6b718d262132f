"""Pictures as people have them, corrections to what was read, other parsers, and our own problems."""

import json

import numpy as np
import pillow_heif
import pytest
from canvas import FINE, Canvas, triangle
from PIL import Image, ImageDraw, ImageFont, ImageOps
from pytest import approx
from test_command import geo

from diagram.text import interpretations
from diagram.training import damage
from geometry import solve, solve_forms
from geometry.generation.problems import generate
from mwp_core.printing import infix

X = 6 * 3**0.5
WEAR = {
    "photo": lambda rgb: damage.photographed(np.random.default_rng(1), rgb),
    "tilt": lambda rgb: damage.tilted(rgb, 3),
    "faded": lambda rgb: 255 - (255 - rgb) // 4,
    "framed": lambda rgb: np.pad(rgb, ((2, 2), (2, 2), (0, 0))),
    "thumbnail": lambda rgb: damage.resized(rgb, 0.4),
}


@pytest.mark.parametrize("kind", WEAR)
def test_a_worn_picture(kind, tmp_path):
    Image.fromarray(WEAR[kind](np.asarray(triangle().picture()))).save(tmp_path / "worn.png")
    assert solve(tmp_path / "worn.png", "Find x.").value == approx(X)


def test_heic(tmp_path):
    pillow_heif.from_pillow(triangle().picture()).save(tmp_path / "phone.heic", quality=80)
    assert json.loads(geo("solve", tmp_path / "phone.heic", "Find x.", "--json").stdout)[
        "value"
    ] == approx(X)
    (tmp_path / "cut.heic").write_bytes((tmp_path / "phone.heic").read_bytes()[:600])
    assert solve(tmp_path / "cut.heic", "Find x.").status == "error"


def test_a_label_that_runs_along_its_side(tmp_path):
    canvas = Canvas(A=(90, 350), B=(390, 50), C=(390, 350)).lines("ABCA").names("ABC").right("ACB")
    label = Image.new("L", (120 * FINE, 120 * FINE))
    ImageDraw.Draw(label).text((60 * FINE, 60 * FINE), "25 cm", 255, canvas.font, "mm")
    canvas.image.paste(
        "black", (165 * FINE, 123 * FINE), label.rotate(45, Image.Resampling.BICUBIC)
    )
    path = canvas.text("15 cm", 250, 375).save(tmp_path / "slanted.png")
    assert solve(path, "Find BC.").value == approx(20)


def screenshot(*lines):
    page = Image.new("RGB", (900, 620), "white")
    page.paste(triangle().picture(), (180, 130))
    for line, y in zip(lines, (30, 66, 540), strict=False):
        ImageDraw.Draw(page).text((40, y), line, "black", ImageFont.load_default(24))
    return page


@pytest.mark.parametrize("dark", [False, True])
def test_a_screenshot_that_holds_its_question(dark, tmp_path):
    page = screenshot(
        "3. Find the area of triangle ABC.",
        "Round to the nearest tenth.",
        "A. 18.5       B. 31.2       C. 36.4       D. 62.4",
    )
    (ImageOps.invert(page) if dark else page).save(tmp_path / "shot.png")
    result = json.loads(geo("solve", tmp_path / "shot.png", "--json").stdout)
    assert (result["value"], result["choice"]) == (31.2, "B"), result["message"]
    assert "Find the area of triangle ABC" in result["message"]


def test_a_picture_alone_has_no_question(example):
    assert "holds no question" in solve(example).message


def test_a_fact_replaces_or_adds_and_a_drop_removes(example):
    assert solve(example, "Find x.", facts=["AB = 20"]).value == approx(10 * 3**0.5)
    assert solve(example, "Find x.", drop=["angle CAB = 30°"]).status == "undetermined"
    run = geo(
        "solve",
        example,
        "Find x.",
        "--drop",
        "m∠BAC = 30°",
        "--fact",
        "Equals(LengthOf(Line(B,C)), 7.2)",
    )
    assert run.stdout.startswith("x = 9.6")
    assert "not among the facts" in solve(example, "Find x.", drop=["AB = 13"]).message
    assert "names Z" in solve(example, "Find x.", facts=["AZ = 1"]).message


def test_other_parsers(example):
    assert solve(example, "AC ⊥ BC. Find angle ABC.", parser="hough").value == approx(60)
    assert solve(example, "Find x.", parser="diagram.parser:learned").value == approx(X)
    assert "cannot load" in geo("solve", example, "Find x.", "--parser", "nowhere:parser").stderr


@pytest.mark.parametrize("seed", range(8))
def test_a_generated_problem_s_literals_give_its_answer(seed):
    made = generate(np.random.default_rng(seed))
    points = {name: (z.real, z.imag) for name, z in made.problem.drawing.points.items()}
    assert solve_forms([*map(infix, made.problem.literals)], points).value == approx(
        made.result.value
    )
    assert made.picture.min() < 128 < made.picture.max()


def test_generate_writes_a_batch_that_can_be_solved_and_resumed(tmp_path):
    for count in (4, 10):
        assert geo("generate", "--out", tmp_path / "made", "--count", count).returncode == 0
    path = tmp_path / "made" / "problems.jsonl"
    answers = {
        record["id"]: record["answer"] for record in map(json.loads, path.read_text().splitlines())
    }
    results = [json.loads(line) for line in geo("solve", "--batch", path).stdout.splitlines()]
    assert sorted(answers) == list(range(10))
    assert sum(result["value"] == approx(answers[result["id"]]) for result in results) >= 5
    assert geo("generate", "--out", tmp_path).returncode == 2


@pytest.mark.parametrize(
    ("side", "angle", "expected"),
    [("5,280 ft", "30°", 2640), (".8", "30°", 0.4), ("24'", "30°", 12), ("20", "30°30'", 20 * np.sin(np.radians(30.5)))],
)  # fmt: skip
def test_numbers_as_books_print_them(side, angle, expected, tmp_path):
    canvas = Canvas(A=(60, 330), B=(460, 100), C=(460, 330)).lines("ABCA").names("ABC").right("ACB")
    path = canvas.text(side, 215, 180).text(angle, 185, 308).save(tmp_path / "printed.png")
    assert solve(path, "Find BC.").value == approx(expected)


@pytest.mark.parametrize(
    ("spelling", "role", "amount", "unit"),
    [("5'6\'\'", "length", 5.5, "ft"), ("[2π|3]", "degree", 120, None), ("Perimeter=26cm", "area", 26, "cm")],
)  # fmt: skip
def test_what_a_spelling_means(spelling, role, amount, unit):
    text = next(text for text in interpretations(spelling) if text.role == role)
    assert (text.amount.evaluate(), text.unit) == (approx(amount), unit)


def test_ruled_paper(tmp_path):
    rgb = np.array(triangle().picture())
    rgb[10::30] = np.minimum(rgb[10::30], (170, 200, 230))
    rgb[:, 10::30] = np.minimum(rgb[:, 10::30], (170, 200, 230))
    Image.fromarray(rgb).save(tmp_path / "ruled.png")
    assert solve(tmp_path / "ruled.png", "Find x.").value == approx(X)
