"""Worksheets for the tests, as PDFs with real text and drawn figures."""

import io

from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.patches import Polygon


def triangle(axes, x, y, labels, names="ABC"):
    """A right triangle with its right angle at the second name. Sizes are in inches."""
    corners = [(x, y), (x, y + 1.2), (x + 1.8, y + 1.2)]
    axes.add_patch(Polygon(corners, fill=False, linewidth=1.1))
    axes.plot([x, x + 0.13, x + 0.13], [y + 1.07, y + 1.07, y + 1.2], "k", linewidth=0.8)
    spots = [(-0.13, -0.05), (-0.13, 1.3), (1.93, 1.3), (-0.17, 0.62), (0.9, 1.36), (1.05, 0.48)]
    for text, (dx, dy) in zip([*names, *labels], spots, strict=True):
        axes.text(x + dx, y + dy, text, ha="center", va="center", size=12, family="DejaVu Serif")


def blank():
    figure = Figure((8.27, 11.69))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, 8.27), ylim=(11.69, 0))
    axes.axis("off")

    def write(x, y, *lines, size=11):
        for n, line in enumerate(lines):
            axes.text(x, y + 0.22 * n, line, size=size, family="DejaVu Sans")

    return figure, axes, write


def mixed():
    """One column: a figure below its text, one beside it, parts, and a problem with no figure."""
    figure, axes, write = blank()
    write(0.8, 0.9, "Right triangles", size=16)
    write(0.8, 1.3, "Name: ______________________")
    write(0.8, 2.0, "1. Find x.")
    triangle(axes, 1.6, 2.4, ("3", "4", "x"))
    write(0.8, 4.5, "2.")
    write(1.15, 4.5, "Triangle PQR is shown.", "(a) Find PR.", "(b) Find the area of triangle PQR.")
    triangle(axes, 5.2, 4.6, ("5", "12", ""), "PQR")
    write(0.8, 7.0, "3. In square ABCD, AB = 7.", "    Find the perimeter of ABCD.")
    write(0.8, 8.0, "4. Find y.")
    triangle(axes, 1.6, 8.4, ("6", "", "y"), "DEF")
    write(3.8, 11.3, "Page 1 of 2")
    return figure


MIXED = {"1": 5, "2(a)": 13, "2(b)": 30, "3": 28, "4": None}


def grid():
    """Two columns of bare figures under one instruction."""
    figure, axes, write = blank()
    write(0.8, 1.0, "Find the value of x.")
    labels = [("6", "8", "x"), ("x", "15", "17"), ("7", "x", "25"), ("9", "12", "x")]
    for n, each in enumerate(labels):
        x, y = 0.8 + 3.7 * (n % 2), 1.7 + 2.6 * (n // 2)
        write(x, y, f"{n + 5})")
        triangle(axes, x + 0.8, y + 0.2, each)
    write(3.8, 11.3, "Page 2 of 2")
    return figure


GRID = {"5": 10, "6": 8, "7": 24, "8": 15}


def pdf(*pages):
    file = io.BytesIO()
    with PdfPages(file) as document:
        for page in pages:
            document.savefig(page)
    return file.getvalue()


def png(page, dpi=170):
    page.savefig(file := io.BytesIO(), format="png", dpi=dpi)
    return file.getvalue()


def sections():
    """A second instruction, marks, an answer line, a missing number and a page number."""
    figure, axes, write = blank()
    write(0.8, 0.9, "Find the value of x.")
    write(0.8, 3.7, "Find the area of each triangle.")
    labels = [("6", "8", "x"), ("x", "15", "17"), ("3", "4", ""), ("5", "12", "")]
    for n, each in enumerate(labels):
        x, y = 0.8 + 3.7 * (n % 2), 1.3 + 2.8 * (n // 2)
        write(x, y, f"{n + 1})")
        triangle(axes, x + 0.8, y + 0.2, each)
    write(0.8, 7.0, "5) A square has side 5 cm. Find its area. [2]", "Answer: ..........")
    write(0.8, 8.0, "7) A square has side 6 cm. Find its perimeter.")
    write(4, 8.7, "-1-")
    return figure


SECTIONS = {"1": 10, "2": 8, "3": 6, "4": 30, "5": 25, "6": None, "7": 24}


def columns():
    """Each column has its own instruction, and the two are not level."""
    figure, axes, write = blank()
    write(0.6, 0.9, "Part A. Find the area of each", "triangle.")
    write(4.4, 0.9, "Part B. Find the perimeter.")
    for n, each in enumerate([("3", "4", ""), ("6", "8", "")] * 2):
        x, y = 0.6 + 3.8 * (n // 2), 1.7 + 2.4 * (n % 2) - 0.25 * (n // 2)
        write(x, y, f"{n + 1}.")
        triangle(axes, x + 0.7, y + 0.3, each)
    return figure


COLUMNS = {"1": 6, "2": 24, "3": 12, "4": 24}
