"""Geometry3K (Lu et al., 2021) in its published layout: one folder a problem."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from mathsets.scoring import Mark, is_right

SPLITS = ("train", "val", "test")
LETTERS = "ABCD"


@dataclass(frozen=True)
class Problem:
    """One problem. `reference` is None where the right choice is not a number."""

    id: str
    image: Path
    question: str
    choices: tuple[str, ...]
    answer: str
    reference: float | None
    text_forms: tuple[str, ...]
    diagram_forms: tuple[str, ...]
    points: dict[str, list[float]]
    lines: tuple[str, ...]
    goals: tuple[str, ...]
    shapes: tuple[str, ...]

    def mark(self, value: float | None, choice: str | None) -> Mark:
        """Mark a value given without the choices, and a letter given with them."""
        printed = re.fullmatch(r"[-\s]*\d*\.(\d+)\s*", self.choices[LETTERS.index(self.answer)])
        right = is_right(value, self.reference, len(printed[1]) if printed else 1)
        return Mark(value is not None, right, choice is not None, choice == self.answer)


def load(root: Path, split: str) -> list[Problem]:
    """Read a split, in order of id. Raises FileNotFoundError if `root` lacks it."""
    folders = [file.parent for file in (root / split).glob("*/data.json")]
    if not folders:
        raise FileNotFoundError(f"no Geometry3K problems in {root / split}")
    return [_problem(f) for f in sorted(folders, key=lambda f: (len(f.name), f.name))]


def symbols(root: Path, problem: str) -> list[tuple[str, tuple[float, ...]]]:
    """The annotated marks and texts: a class name, then left, top, right and bottom."""
    file = root / "symbols" / f"{problem}.xml"
    objects = ElementTree.parse(file).iter("object") if file.exists() else ()
    edges = ("xmin", "ymin", "xmax", "ymax")
    return [
        (item.findtext("name", ""), tuple(float(item.findtext(f"bndbox/{e}", "0")) for e in edges))
        for item in objects
    ]


def _problem(folder: Path) -> Problem:
    data = json.loads((folder / "data.json").read_bytes())
    logic = folder / "logic_form.json"
    forms = json.loads(logic.read_bytes()) if logic.exists() else {}
    try:
        reference = float(data["precise_value"][LETTERS.index(data["answer"])])
    except (TypeError, ValueError):
        reference = None
    return Problem(
        id=folder.name,
        image=folder / "img_diagram.png",
        question=data["problem_text"],
        choices=tuple(data["choices"]),
        answer=data["answer"],
        reference=reference,
        text_forms=tuple(
            forms.get("dissolved_text_logic_form") or forms.get("text_logic_form") or ()
        ),
        diagram_forms=tuple(forms.get("diagram_logic_form") or ()),
        points=forms.get("point_positions") or {},
        lines=tuple(forms.get("line_instances") or ()),
        goals=tuple(data["problem_type_goal"]),
        shapes=tuple(data["problem_type_graph"]),
    )
