"""From drawn pictures to answers."""

import math

import numpy as np
import pytest
from canvas import Canvas, triangle
from PIL import Image, ImageOps
from pytest import approx

from geometry import parse, solve, solve_forms


def isosceles():
    c = Canvas(A=(260, 50), B=(130, 350), C=(390, 350)).lines("ABCA").names("ABC")
    return c.tick("AB", "AC").text("40°", 261, 135)


def transversal():
    c = Canvas(A=(30, 130), B=(490, 130), C=(30, 280), D=(490, 280), E=(150, 375), F=(330, 35))
    c.lines("AB", "CD", "EF").parallel("AB", "CD")
    return c.text("62°", 325, 111).text("(2x + 8)°", 270, 258)


def inscribed():
    c = Canvas(O=(260, 205), A=(130, 280), B=(390, 280), C=(234, 57)).circle("O", 150).dot("O")
    return c.lines("ACB", "AOB").names("ABC").text("O", 260, 180).text("120°", 262, 243)


def dashed_height():
    c = Canvas(A=(40, 320), B=(370, 320), C=(480, 90), D=(150, 90), E=(150, 320))
    c.fill("ABCD", "#cfe3f5").lines("ABCDA").dashed("DE").right("DEB")
    return c.text("7 cm", 190, 200).text("10 cm", 315, 66)


def shaded():
    c = Canvas(O=(260, 200), A=(110, 50), B=(410, 50), C=(410, 350), D=(110, 350))
    c.fill("ABCD", "#bbbbbb").circle("O", 150, "white").lines("ABCDA").dot("O")
    return c.names("ABCD").text("8", 260, 28)


def half_disc():
    c = Canvas(O=(260, 170), A=(150, 170), B=(370, 170), C=(370, 350), D=(150, 350))
    c.circle("O", 110, turn=(180, 360)).lines("ABCDA").dot("O")
    return c.right("ADC").right("DCB").text("6", 260, 374).text("5", 392, 262)


def leader():
    c = Canvas(A=(60, 330), B=(470, 330), C=(390, 190)).lines("ABCA").names("ABC")
    return c.text("23°", 120, 190).arrow((124, 208), (140, 314)).text("60°", 425, 311)


def dimension():
    c = (
        Canvas(A=(60, 280), B=(460, 280), C=(200, 60), D=(200, 280))
        .lines("ABCA")
        .dashed("CD")
        .right("CDB")
    )
    c.path(60 + 290j, 60 + 335j, width=1).path(460 + 290j, 460 + 335j, width=1)
    return (
        c.text("14", 260, 320)
        .arrow((238, 320), (61, 320))
        .arrow((282, 320), (459, 320))
        .text("8", 216, 180)
    )


def labelled_arcs():
    """The arcs only show where the labels belong: the two angles are not equal."""
    c = Canvas(A=(50, 340), B=(470, 340), C=(275, 60)).lines("ABCA").names("ABC")
    return c.arc("BAC").arc("ABC").text("50°", 120, 314).text("x°", 410, 314).text("74°", 273, 125)


def bare_letter():
    c = Canvas(A=(50, 340), B=(470, 340), C=(299, 44)).lines("ABCA").names("ABC")
    return c.arc("ACB").text("x", 294, 100).text("50°", 112, 318).text("60°", 418, 318)


def sector():
    c = Canvas(O=(110, 350), A=(410, 350), B=(162.1, 54.6)).circle("O", 300, turn=(280, 360))
    return c.lines("AOB").names("OAB").text("80°", 165, 315).text("9", 260, 374)


@pytest.mark.parametrize(
    ("draw", "question", "expected"),
    [
        (triangle, "Find x.", 6 * 3**0.5),
        (triangle, "Find the area of the triangle to the nearest tenth.", 31.2),
        (triangle, "M is the midpoint of AB. Find CM.", 6),
        (triangle, "AC is extended to D. Find angle BCD + angle A.", 120),
        (bare_letter, "AB = 10. Find x.", 70),
        (sector, "Find the area of the sector.", 18 * math.pi),
        (isosceles, "Find m∠B.", 70),
        (transversal, "Find x.", 27),
        (inscribed, "Find angle acb", 60),
        (dashed_height, "Find the area of the parallelogram.", 70),
        (shaded, "ABCD is a square. Find the area of the shaded region.", 64 - 16 * math.pi),
        (half_disc, "Find the area of the figure.", 30 + 4.5 * math.pi),
        (leader, "Find m∠C.", 97),
        (dimension, "Find the area of the triangle.", 56),
        (labelled_arcs, "Find x.", 56),
    ],
)
def test_drawn_problems(tmp_path, draw, question, expected):
    result = solve(draw().save(tmp_path / "figure.png"), question)
    assert result.value == approx(expected), str(result)


def test_units_and_closed_forms(tmp_path):
    path = dashed_height().save(tmp_path / "figure.png")
    assert solve(path, "Find the area of the parallelogram.").unit == "cm²"
    converted = solve(path, "Find the area of the parallelogram in square millimeters.")
    assert (converted.value, converted.unit) == (approx(7000), "mm²")
    path = inscribed().save(tmp_path / "figure.png")
    assert solve(path, "OA = 3. Find the length of arc AB in terms of π.").exact == "2π"


def test_several_goals_and_choices(example):
    result = solve(example, "Find x and BC.", ["6", "6√2", r"6\sqrt{3}", "12"])
    assert [answer.exact for answer in result.answers] == ["6√3", "6"]
    assert result.choice == "C"
    assert solve(example, "Find x.", ["1", "2", "3", "4"]).choice is None


def test_choices_are_compared_in_one_unit(example):
    assert solve(example, "Find BC in cm.", ["6 mm", "6 m", "60 mm"]).choice == "C"


def test_a_stated_value_of_pi():
    question = "Find the circumference of the circle. Use 3.14 for π."
    assert solve_forms(["Circle(O, 5)"], question=question).value == approx(31.4)


def transparent(image):
    grey = np.asarray(image.convert("L"))
    return Image.fromarray(np.dstack([0 * grey] * 3 + [255 - grey]))


def sideways(image, path):
    exif = Image.Exif()
    exif[0x0112] = 6
    image.rotate(90, expand=True).save(path, "JPEG", exif=exif)


SAVERS = {
    "jpeg": lambda image, path: image.save(path, "JPEG", quality=50),
    "webp": lambda image, path: image.save(path, "WEBP"),
    "palette": lambda image, path: image.convert("P").save(path, "PNG"),
    "transparent": lambda image, path: transparent(image).save(path, "PNG"),
    "16 bits": lambda image, path: Image.fromarray(np.asarray(image.convert("L"), np.uint16) * 257).save(path, "PNG"),
    "dark": lambda image, path: ImageOps.invert(image).save(path, "PNG"),
    "margins": lambda image, path: ImageOps.expand(image, 900, "white").save(path, "PNG"),
    "half": lambda image, path: image.reduce(2).save(path, "PNG"),
    "50 megapixels": lambda image, path: image.resize((8740, 5720)).save(path, "JPEG"),
    "rotated by EXIF": sideways,
}  # fmt: skip


@pytest.mark.parametrize("how", SAVERS)
def test_a_picture_however_it_is_saved(tmp_path, how):
    SAVERS[how](triangle().picture(), tmp_path / "figure")
    assert solve(tmp_path / "figure", "Find x.").exact == "6√3"


def test_a_parse_is_in_the_files_pixels_and_solves_as_forms(example):
    found = parse(example).as_json()
    assert found["points"]["C"] == approx([466, 290], abs=2.5)
    result = solve_forms([*found["forms"], "Find(x)"], found["points"], found["lines"])
    assert result.exact == "6√3"


def test_a_goal_that_the_figure_leaves_free(tmp_path):
    result = solve(isosceles().save(tmp_path / "figure.png"), "Find BC.")
    assert (result.status, result.value) == ("undetermined", None)
    assert "m∠" in result.message
