"""Generated problems as LLaVA's conversations, of the two kinds in Geo170K (Gao et al., 2023)."""

import json
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING, Any

from geometry.result import Result
from mwp_core.drafts import draft_of
from mwp_core.errors import InputError
from mwp_core.results import Record

if TYPE_CHECKING:
    from diagram.training.lettering import Rng
    from geometry.generation.problems import Generated

FILES = {"alignment": "alignment.json", "instruction": "instructions.json"}
IMAGE = "<image>\n"


def request(question: str) -> str:
    return f'{question}\nReason step by step, and end with "Answer:" and the value.'


def rationale(result: Result) -> str:
    steps = (f"{step.id}. {step.claim} ({step.why})" for step in result.steps)
    return "\n".join([*steps, f"Answer: {result.exact}"])


def alignment(made: "Generated", rng: "Rng") -> list[tuple[str, str]]:
    """A caption, and a question whose answer is as often no as yes. Only what is drawn is said."""
    from diagram.training.lettering import pick
    from geometry.wording import describe

    scene, drawing = made.finding.grounded.scene, made.problem.drawing
    names, lines = sorted(drawing.points), [row[0] + row[-1] for row in scene.lines]
    parts = [f"The points are {', '.join(names)}", f"The lines are {', '.join(sorted(lines))}"]
    parts += ["The circle has the centre O"] * bool(scene.circles) + [*describe(made.shown)]
    pairs = {pair: any({*pair} <= {*row} for row in scene.lines) for pair in combinations(names, 2)}
    wanted = all(pairs.values()) or rng.random() < 0.5
    a, b = pick(rng, [pair for pair, joined in pairs.items() if joined == wanted])
    return [
        ("Describe the figure.", ". ".join(parts) + "."),
        (f"Does a line pass through both {a} and {b}?", "Yes." if wanted else "No."),
    ]


def write(folder: Path, records: Iterable[Record]) -> None:
    """Each file is one JSON list, with a conversation on each line."""
    with ExitStack() as stack:
        drafts = (stack.enter_context(draft_of(folder / name)) for name in FILES.values())
        files = [stack.enter_context(draft.open("w", encoding="utf-8")) for draft in drafts]
        for number, record in enumerate(records):
            asked = [(request(record["question"]), record["rationale"])]
            for file, pairs in zip(files, (record["alignment"], asked), strict=True):
                entry = {"id": str(record["id"]), "image": record["image"]}
                text = json.dumps(entry | {"conversations": list(_turns(pairs))})
                file.write((",\n" if number else "[\n") + text)
        for file in files:
            file.write("\n]\n")


def _turns(pairs: Iterable[tuple[str, str]]) -> Iterator[dict[str, str]]:
    for number, (asked, said) in enumerate(pairs):
        yield {"from": "human", "value": IMAGE * (not number) + asked}
        yield {"from": "gpt", "value": said}


def read(path: Path) -> list[tuple[Path, list[tuple[str, str]]]]:
    """Each conversation's picture, and its questions with their replies."""
    try:
        entries: list[dict[str, Any]] = json.loads(path.read_bytes())
        found = []
        for entry in entries:
            texts = [
                turn["value"].replace("<image>", "").strip() for turn in entry["conversations"]
            ]
            pairs = list(zip(texts[::2], texts[1::2], strict=True))
            found.append((path.parent / entry["image"], [pairs[0], *pairs[1:]]))
    except (ValueError, KeyError, TypeError, AttributeError, IndexError):
        raise InputError(f"{path} is not a list of conversations in LLaVA's format") from None
    return found
