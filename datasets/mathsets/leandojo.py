"""LeanDojo Benchmark's files (Yang et al., 2023): `corpus.jsonl`, and `train.json` and its like."""

import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

SPLITS = ("train", "val", "test")
FORMAT_VERSION = 1  # of the files that are written here; the official ones have none
Record = dict[str, Any]


def corpus(root: Path) -> list[Record]:
    """One record for each file, after those that it imports: `path`, `imports` and `premises`."""
    lines = (root / "corpus.jsonl").read_bytes().splitlines()
    return [json.loads(line) for line in lines if line.strip()]


def theorems(root: Path, split: str) -> list[Record]:
    """The official download keeps its splits in `random/`, which is read if `root` has none."""
    file = root / f"{split}.json"
    official = root / "random" / file.name
    records: list[Record] = json.loads((official if official.exists() else file).read_bytes())
    return records


def write(
    root: Path, files: Iterable[Record], splits: Mapping[str, Sequence[Record]], metadata: Record
) -> None:
    texts = {f"{split}.json": json.dumps(splits.get(split, [])) for split in SPLITS}
    texts["corpus.jsonl"] = "".join(json.dumps(file) + "\n" for file in files)
    texts["metadata.json"] = json.dumps({"format_version": FORMAT_VERSION, **metadata})
    for name, text in texts.items():
        (root / name).write_text(text, encoding="utf-8")
