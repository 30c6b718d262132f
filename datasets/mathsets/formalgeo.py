"""FormalGeo7K (Zhang et al., 2023) in its published layout, with a tenth set aside."""

import ast
import json
import math
import operator
from dataclasses import dataclass
from pathlib import Path

from mathsets.scoring import Mark, is_right

# The held-out problems are those whose id ends in 0. The rest go to train and dev in turn.
SPLITS = ("train", "dev", "held-out")


@dataclass(frozen=True)
class Problem:
    """`construction`, `facts` and `goal` are in the data set's own language, CDL."""

    id: str
    image: Path
    question: str
    chinese: str
    answer: str
    construction: tuple[str, ...]
    facts: tuple[str, ...]
    goal: str

    @property
    def reference(self) -> float | None:
        return _value(self.answer)

    def mark(self, value: float | None, choice: str | None) -> Mark:
        """There are no choices."""
        return Mark(value is not None, is_right(value, self.reference, 3), False, False)


def load(root: Path, split: str) -> list[Problem]:
    """Raises FileNotFoundError if `root` lacks the split."""
    files = sorted((root / "problems").glob("*.json"), key=lambda f: (len(f.name), f.name))
    files = [f for f in files if split in SPLITS and f.stem.endswith("0") == (split == "held-out")]
    files = files if split == "held-out" else files[split == "dev" :: 2]
    if not files:
        raise FileNotFoundError(f"{root} has no FormalGeo7K problems in the split {split}")
    return [_problem(root, file) for file in files]


def _problem(root: Path, file: Path) -> Problem:
    data = json.loads(file.read_bytes())
    return Problem(
        id=str(data["problem_id"]),
        image=root / "diagrams" / data["problem_img"],
        question=data["problem_text_en"],
        chinese=data["problem_text_cn"],
        answer=data["problem_answer"],
        construction=tuple(data["construction_cdl"]),
        facts=tuple(dict.fromkeys(data["text_cdl"] + data["image_cdl"])),
        goal=data["goal_cdl"],
    )


_CONSTANTS = {"pi": math.pi}
_FUNCTIONS = {"sqrt": math.sqrt, "sin": math.sin, "cos": math.cos, "tan": math.tan}
_FUNCTIONS |= {"asin": math.asin, "acos": math.acos, "atan": math.atan}
_OPERATORS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul}
_OPERATORS |= {ast.Div: operator.truediv, ast.Pow: math.pow}


def _value(answer: str) -> float | None:
    """Answers are written as SymPy prints them. One with a letter has no value.

    >>> _value("2*sqrt(9)/3 - 1"), _value("2*x")
    (1.0, None)
    """

    def value(node: ast.expr) -> float:
        match node:
            case ast.Constant(int(number) | float(number)):
                return float(number)
            case ast.Name(name):
                return _CONSTANTS[name]
            case ast.UnaryOp(ast.USub(), operand):
                return -value(operand)
            case ast.BinOp(left, op, right):
                return float(_OPERATORS[type(op)](value(left), value(right)))
            case ast.Call(ast.Name(name), [argument]):
                return _FUNCTIONS[name](value(argument))
        raise ValueError(answer)

    try:
        return value(ast.parse(answer.strip(), mode="eval").body)
    except (KeyError, SyntaxError, ValueError, ArithmeticError):
        return None
