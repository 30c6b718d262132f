"""PGDP5K's diagrams with their polygon annotations (the YOLO segmentation layout)."""

import json
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Diagram:
    """A picture and its outlines: a class name, then x, y, x, y… as shares of the picture."""

    image: Path
    outlines: tuple[tuple[str, tuple[float, ...]], ...]


def corrected_forms(root: Path) -> dict[str, tuple[list[str], dict[str, list[float]], list[str]]]:
    """For each Geometry3K problem: its diagram's forms, points and lines, as PGDP5K has them."""
    records = json.loads((root / "extra" / "IMP-Geometry3K_logic_forms.json").read_bytes())
    return {
        name: (record["diagram_logic_forms"], record["point_positions"], record["line_instances"])
        for name, record in records.items()
    }


def load(root: Path, split: str) -> list[Diagram]:
    """Read one split. Pictures that are stored in Geometry3K are looked for beside `root`."""
    labels = root / "extra" / "yolo_seg_labels"
    names = {}
    for row in (labels / "class_to_index.yaml").read_text(encoding="utf-8").splitlines():
        name, index = row.rsplit(":", 1)
        names[index.strip()] = name.removesuffix("-others")
    elsewhere = json.loads((root / "extra" / "images_in_geometry3k.json").read_bytes())
    diagrams = []
    for file in sorted((labels / split).glob("*.txt")):
        key = f"{split}/{file.stem}.png"
        rows = [row.split() for row in file.read_text(encoding="utf-8").splitlines() if row.strip()]
        outlines = tuple((names[row[0]], tuple(map(float, row[1:]))) for row in rows)
        image = root.parent / elsewhere[key] if key in elsewhere else root / key
        diagrams.append(Diagram(image, outlines))
    return diagrams
