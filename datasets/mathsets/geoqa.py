"""GeoQA (Chen et al., 2021) with UniGeo's English, in G-LLaVA's layout."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from mathsets.scoring import Mark, is_right

LETTERS = "ABCD"


@dataclass(frozen=True)
class Problem:
    """`reference` and `program` come from `programs.json`, if that is there."""

    id: str
    image: Path
    question: str
    choices: tuple[str, ...]
    answer: str
    reference: float | None
    program: str
    numbers: tuple[float, ...]

    def mark(self, value: float | None, choice: str | None) -> Mark:
        right = is_right(value, self.reference, 2)
        return Mark(value is not None, right, choice is not None, choice == self.answer)


def load(root: Path, split: str) -> list[Problem]:
    """Raises FileNotFoundError if `root` lacks the split."""
    questions, answers = (
        [
            json.loads(line)
            for line in (root / f"{split}_{part}.jsonl").read_bytes().splitlines()
            if line
        ]
        for part in ("questions", "answers")
    )
    letters = {record["question_id"]: record["text"].strip() for record in answers}
    file = root / "programs.json"
    programs = json.loads(file.read_bytes()) if file.exists() else {}
    problems = []
    for record in questions:
        question, _, choices = record["text"].rpartition("Question:")[2].partition("\nChoices:")
        more = programs.get(str(record["question_id"]), {})
        problems.append(
            Problem(
                id=str(record["question_id"]),
                image=root / "images" / record["image"],
                question=question.strip(),
                choices=tuple(re.findall(r"^[A-D]:(.*)", choices, re.MULTILINE)),
                answer=letters[record["question_id"]],
                reference=more["choice_numbers"][more["label"]] if more else None,
                program=more.get("program", ""),
                numbers=tuple(more.get("numbers", ())),
            )
        )
    return problems
