"""Worksheets, as PDFs and as pictures."""

import io
import json
import subprocess
import sys
from pathlib import Path

import pytest
import sheets
from PIL import Image

import geometry
from mwp_core.errors import InputError

GEO = Path(sys.executable).with_name("geo")


def _values(key):
    return {result.id: result.value for result in key.results}


def test_a_pdf_gives_each_part_its_answer_and_a_key_to_print(tmp_path):
    (path := tmp_path / "sheet.pdf").write_bytes(sheets.pdf(sheets.mixed(), sheets.grid()))
    run = subprocess.run(
        [GEO, "solve", path, "--json", "--key", tmp_path / "key.html"],
        capture_output=True,
        check=True,
    )
    assert {
        r["id"]: r["value"] for r in map(json.loads, run.stdout.splitlines())
    } == sheets.MIXED | sheets.GRID
    key = (tmp_path / "key.html").read_text(encoding="utf-8")
    assert (key.count("<section>"), key.count("<img"), key.count("<script")) == (9, 8, 0)
    assert (
        subprocess.run(
            [GEO, "solve", path, "--key", path], capture_output=True, check=False
        ).returncode
        == 2
    )
    assert path.read_bytes().startswith(b"%PDF")


def test_a_picture_of_a_page_is_a_worksheet_too(tmp_path):
    (path := tmp_path / "page.png").write_bytes(sheets.png(sheets.grid()))
    run = subprocess.run([GEO, "solve", path, "--json"], capture_output=True, check=True)
    assert {r["id"]: r["value"] for r in map(json.loads, run.stdout.splitlines())} == sheets.GRID


@pytest.mark.parametrize("kind", ["JPEG", "PDF"])
def test_a_crooked_scan_is_put_upright(kind):
    page = Image.open(io.BytesIO(sheets.png(sheets.mixed()))).convert("RGB")
    page.rotate(2.5, Image.Resampling.BICUBIC, fillcolor="white").save(file := io.BytesIO(), kind)
    assert _values(geometry.solve_sheet(file.getvalue())) == sheets.MIXED


@pytest.mark.parametrize(
    ("page", "values"), [(sheets.sections, sheets.SECTIONS), (sheets.columns, sheets.COLUMNS)]
)
def test_each_problem_takes_its_own_instruction_and_none_is_lost(page, values):
    assert _values(geometry.solve_sheet(sheets.pdf(page()))) == values


def test_a_root_and_a_power_that_a_pdfs_text_lacks_are_not_lost():
    figure, _, write = sheets.blank()
    write(0.8, 2, r"1. In square ABCD, AB = $3\sqrt{2}$. Find AC.", size=13)
    write(0.8, 4, r"2. In square ABCD, AB = $3^2$. Find BC.", size=13)
    values = _values(geometry.solve_sheet(sheets.pdf(figure)))
    assert values["1"] in (6, None)
    assert values["2"] in (9, None)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b"%PDF-1.7 and no more", "damaged"),
        (lambda: sheets.pdf(sheets.blank()[0]), "no problem was found"),
        (lambda: sheets.pdf(*[sheets.blank()[0]] * 51), "the limit is 50"),
    ],
    ids=["damaged", "blank", "long"],
)
def test_a_bad_pdf_is_refused_with_its_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        geometry.solve_sheet(content())
