"""Word-problem sets, and a user's own JSON Lines or CSV file, as one kind of record."""

import csv
import json
import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

TOLERANCE = 1e-4  # relative
GSM8K_DEVELOPMENT = 500  # the last problems of its training file
_OWN_ANSWER = r"-?\$?(?=\.?\d)(\d*|\d{1,3}(,\d{3})+)(/[1-9]\d*|(\.\d+)?([eE][-+]?\d\d?)?)"
_NUMBER = r"-?\d[\d,]*(?:\.\d+)?(?: ?/ ?[1-9]\d*)?|-?\.\d+"


@dataclass(frozen=True)
class WordProblem:
    """An item of `equations` with no equals sign is an expression for something that is asked.

    `working` holds, for each step of a written solution, its sentence and its calculation. Where
    `by_unknowns`, the answers are the values of all the unknowns, asked for or not.
    """

    id: str
    question: str
    answers: tuple[float, ...]
    equations: tuple[str, ...] = ()
    working: tuple[tuple[str, str], ...] = ()
    by_unknowns: bool = False

    def is_right(self, values: Sequence[float]) -> bool:
        """Whether `values` are the answers and no more, in any order.

        >>> WordProblem("1", "", (2, 30)).is_right([30.001, 2])
        True
        """
        return len(values) == len(self.answers) > 0 and all(
            math.isclose(value, answer, rel_tol=TOLERANCE, abs_tol=1e-9)
            for value, answer in zip(sorted(values), sorted(self.answers), strict=True)
        )


class MalformedError(ValueError):
    """A file that is not in its set's layout."""


def load(name: str, path: Path, split: str) -> list[WordProblem]:
    """A split of the set `name` in the folder `path`, or all of a user's file if `name` is "file".

    In a set of folds, "dev" is "fold0" and "train" is the other folds.
    """
    if split not in (known := SPLITS[name]):
        raise MalformedError(f"{name} has no split {split}; it has {', '.join(known)}")
    try:
        return list(_READERS[name](path, split))
    except MalformedError:
        raise
    except UnicodeDecodeError:
        raise MalformedError(f"{path} is not UTF-8 text; save it as UTF-8") from None
    except (
        ValueError,
        KeyError,
        TypeError,
        OverflowError,
        RecursionError,
        csv.Error,
        ElementTree.ParseError,
    ) as error:
        raise MalformedError(f"{path} is not laid out like {name}: {error!r}") from None


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig")


def _objects(path: Path) -> Iterator[Any]:
    """Those of a JSON list, of JSON Lines, or of objects that are run together."""
    text, decoder, gap = _text(path), json.JSONDecoder(), re.compile(r"\s*")
    position = len(text) - len(text.lstrip())
    while position < len(text):
        item, end = decoder.raw_decode(text, position)
        position = end + len(found[0] if (found := gap.match(text, end)) else "")
        yield from item if isinstance(item, list) else [item]


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def _numbers(text: str) -> tuple[float, ...]:
    return tuple(float(Fraction(re.sub("[, ]", "", n))) for n in re.findall(_NUMBER, text))


def _lettered(equations: Iterable[str]) -> tuple[str, ...]:
    """With one letter for each unknown, whatever its name was."""
    letters: dict[str, str] = {}

    def letter(name: re.Match[str]) -> str:
        return letters.setdefault(name[0].lower(), "xyzw"[min(len(letters), 3)])

    bare = (re.sub(r"(?<=\d)\.(?!\d)", "", equation) for equation in equations)
    return tuple(re.sub(r"(?<![\d.])[A-Za-z_]\w*|(?<=\d)[A-Za-z]\b", letter, e) for e in bare)


def _masked(path: Path) -> Iterator[WordProblem]:
    """Patel et al.'s CSV, with the numbers put back."""
    for row_number, row in enumerate(_rows(path), 1):
        numbers = {f"number{i}": n.removesuffix(".0") for i, n in enumerate(row["Numbers"].split())}
        pieces = re.split(r"(number\d+)", row["Question"])
        stack: list[str] = []
        for token in reversed(row["Equation"].split()):
            if token in "+-*/":
                stack[-2:] = [f"({stack[-1]} {token} {stack[-2]})"]
            else:
                stack.append(f"({numbers.get(token, token)})")
        question = "".join(numbers.get(piece, piece) for piece in pieces)
        name = f"{path.parent.name}-{row_number}"
        yield WordProblem(name, question, (float(row["Answer"]),), tuple(stack))


def _listed(path: Path, by_unknowns: bool = False) -> Iterator[WordProblem]:
    """The layout that MAWPS, its sources and the equation sets share."""
    for item in _objects(path):
        answers, equations = tuple(map(float, item["lSolutions"])), _lettered(item["lEquations"])
        name = str(item["iIndex"])
        yield WordProblem(name, item["sQuestion"].strip(), answers, equations, (), by_unknowns)


def _in_split(
    problems: Iterable[WordProblem], split: str, fold: Callable[[str], Path]
) -> Iterator[WordProblem]:
    ids = set(_text(fold(split[-1] if split.startswith("fold") else "0")).split())
    return (p for p in problems if split == "all" or (p.id in ids) != (split == "train"))


def _svamp(root: Path, split: str) -> Iterator[WordProblem]:
    if split == "train":
        yield from _masked(root / "mawps-asdiv-a_svamp" / "train.csv")
        return
    for item in _objects(root / "SVAMP.json"):
        question = f"{item['Body']} {item['Question']}"
        yield WordProblem(item["ID"], question, (item["Answer"],), (item["Equation"],))


def _mawps(root: Path, split: str) -> Iterator[WordProblem]:
    if split == "all":
        return _listed(root / "mawps_source.json")
    fold = split if split.startswith("fold") else "fold0"
    return _masked(root / "cv_mawps" / fold / ("train.csv" if split == "train" else "dev.csv"))


def _asdiv(root: Path, split: str, arithmetic: bool = False) -> Iterator[WordProblem]:
    problems = []
    for item in ElementTree.parse(root / "ASDiv.xml").iter("Problem"):
        body, question, answer, formula = (
            item.findtext(tag, "").strip() for tag in ("Body", "Question", "Answer", "Formula")
        )
        answers = _numbers(re.sub(r"\(.*?\)", "", answer))
        parts = [part.strip() for part in re.sub(r"\([a-zA-Z/ ]{2,}\)", "", formula).split(";")]
        if equations := [part for part in parts if re.search(r"[a-z]", part) and "=" in part]:
            equations = equations if re.match(r"\w:\D", formula) else []
        if len(answers) == 1 and re.fullmatch(r"\d+:\d+=\d+:\d+", formula):
            equations = [re.sub(rf"\b{answers[0]:g}\b", "x", formula.replace(":", "/"), count=1)]
        working = tuple(("", part) for part in parts if not equations)
        problem = WordProblem(
            item.attrib["ID"], f"{body} {question}", answers, (*equations,), working
        )
        problems.append(problem)
    folds = root / "nfolds" / ("asdiv-a" if arithmetic else "asdiv-w")
    listed = {name for path in folds.iterdir() for name in _text(path).split()}
    problems = [problem for problem in problems if problem.id in listed]
    return _in_split(problems, split, lambda n: folds / f"fold{n}.txt")


def _math23k(root: Path, split: str) -> Iterator[WordProblem]:
    original = "original_format_sample.json" if split == "sample" else f"math23k_{split}.json"
    if split == "sample" or (root / original).exists():
        for item in _objects(root / original):
            whole, *part = _numbers(re.sub(r"[()/]", " ", item["ans"]))
            answer = (
                whole / part[0] if len(part) == 1 else whole + (part[0] / part[1] if part else 0)
            )
            equation = re.sub(
                r"(\d+)\((\d+/\d+)\)", r"(\1+\2)", item["equation"].removeprefix("x=")
            )
            equation = re.sub(r"([\d.]+)%", r"(\1/100)", equation)
            answers = (answer / 100 if "%" in item["ans"] else answer,)
            yield WordProblem(item["id"], item["original_text"], answers, (equation,))
        return
    name = "train.derived" if split == "train" else split
    for row_number, row in enumerate(_rows(root / "athena" / f"{name}.csv"), 1):
        numbers = {f"n{i}": n.replace("%", "/100") for i, n in enumerate(row["Numbers"].split())}
        numbers |= {"x1": "1", "x2": "2", "x3_1416": "3.14"}
        tokens = (f"({numbers[t]})" if t in numbers else t for t in row["Equation"].split())
        question = re.sub(r"(?<!\d) | (?!\d)", "", row["Text"])
        answers = (float(row["Answer"]),)
        yield WordProblem(f"{split}-{row_number}", question, answers, (" ".join(tokens),))


def _gsm8k(root: Path, split: str) -> Iterator[WordProblem]:
    items = list(enumerate(_objects(root / f"{'test' if split == 'test' else 'train'}.jsonl"), 1))
    parts = {"train": items[:-GSM8K_DEVELOPMENT], "dev": items[-GSM8K_DEVELOPMENT:], "test": items}
    for line, item in parts[split]:
        solution, answer = item["answer"].split("####")
        steps = solution.splitlines()
        working = tuple((step, sums) for step in steps for sums in re.findall("<<(.*?)>>", step))
        yield WordProblem(str(line), item["question"], _numbers(answer), (), working)


def _chosen(options: Sequence[str], letter: str) -> tuple[float, ...]:
    """The right option's number. One that is not a plain number has no answer to match."""
    numbers = _numbers(re.sub(r"- (?=\d)", "-", options[ord(letter.lower()) - ord("a")]))
    return numbers if len(numbers) == 1 else ()


def _mathqa(root: Path, split: str) -> Iterator[WordProblem]:
    signs = {"add": "+", "subtract": "-", "multiply": "*", "divide": "/", "power": "^"}
    call = re.compile(rf"\b({'|'.join(signs)})\(([^(),]+),([^(),]+)\)")
    for number, item in enumerate(_objects(root / f"{split}.json"), 1):
        formula = re.sub(
            r"const_(\w+)", lambda c: c[1].replace("_", "."), item["annotated_formula"]
        )
        while call.search(formula):
            formula = call.sub(lambda c: f"[{c[2]} {signs[c[1]]} {c[3]}]", formula)
        answers = _chosen(
            re.split(r"\b[a-e] \) ", item["options"])[1:6] + [""] * 5, item["correct"]
        )
        yield WordProblem(str(number), item["Problem"], answers, (formula,) * ("(" not in formula))


def _aqua(root: Path, split: str) -> Iterator[WordProblem]:
    for number, item in enumerate(_objects(root / f"{split}.json"), 1):
        yield WordProblem(str(number), item["question"], _chosen(item["options"], item["correct"]))


def _alg514(root: Path, split: str) -> Iterator[WordProblem]:
    problems = _listed(root / "kushman.json", by_unknowns=True)
    return _in_split(problems, split, lambda n: root / f"kushman-fold-{n}.txt")


def _draw1k(root: Path, split: str) -> Iterator[WordProblem]:
    ids = set(_text(root / f"draw-{split}.txt").split())
    return (p for p in _listed(root / "draw.json", by_unknowns=True) if p.id in ids)


def _dolphin(root: Path, split: str) -> Iterator[WordProblem]:
    for item in _objects(root / f"number_word_std.{split}.json"):
        equations = _lettered(e[4:] for e in item["equations"] if e.startswith("equ:"))
        answers = tuple(map(float, item["ans_simple"]))
        yield WordProblem(str(item["index"]), item["text"], answers, equations)


def _parts(field: object) -> list[str]:
    parts = field if isinstance(field, list) else str(field).split(";")
    return [re.sub("[−–—]", "-", unicodedata.normalize("NFKC", str(x))).strip() for x in parts]


def _table(path: Path) -> Iterator[dict[str, str]]:
    """A spreadsheet's export. Its first line shows what parts the cells."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        head = next((line for line in file if line.strip()), "")
        separator = max(",;\t", key=head.count)
        names = [name.strip().lower() for name in next(csv.reader([head], delimiter=separator))]
        if not {"question", "answer"} <= set(names):
            raise MalformedError(
                f"the first line of {path} must name the columns question and answer"
            )
        rows = csv.reader(file, delimiter=separator, skipinitialspace=True)
        for number, row in enumerate((row for row in rows if "".join(row).strip()), 1):
            cells = dict(zip(names, row, strict=False))
            if "".join(row[len(names) :]).strip():
                raise MalformedError(
                    f"problem {number} of {path} has a “{separator}” outside quotes"
                )
            if separator != "," and "," in cells.get("answer", ""):
                raise MalformedError(
                    f"the answer to problem {number} of {path} has a comma; write 1500 or 1.5"
                )
            yield cells


def _own(path: Path, _: str) -> Iterator[WordProblem]:
    items = _table(path) if path.suffix.lower() in (".csv", ".tsv") else _objects(path)
    for number, item in enumerate(items, 1):
        named = item.items() if isinstance(item, dict) else ()
        fields = {str(name).strip().lower(): value for name, value in named}
        question, answer = fields.get("question"), fields.get("answer")
        if not isinstance(question, str) or not question.strip() or answer in (None, ""):
            raise MalformedError(f"problem {number} of {path} needs a question and an answer")
        answers, equations = _parts(answer), _parts(fields.get("equation") or [])
        if not all(re.fullmatch(_OWN_ANSWER, each) for each in answers):
            raise MalformedError(
                f"the answer to problem {number} of {path} is not a number like 2.5"
            )
        name = str(fields.get("id") or number)
        values = tuple(float(Fraction(re.sub("[$,]", "", each))) for each in answers)
        yield WordProblem(name, question.strip(), values, _lettered(filter(None, equations)))


_FOLDS = ("train", "dev", "all", *(f"fold{n}" for n in range(5)))
_THREE = ("train", "dev", "test")
_SETS: dict[str, tuple[Callable[[Path, str], Iterator[WordProblem]], tuple[str, ...]]] = {
    "svamp": (_svamp, ("train", "dev", "test")),
    "mawps": (_mawps, _FOLDS),
    "addsub": (lambda root, _: _listed(root / "AddSub.json"), ("all",)),
    "singleeq": (lambda root, _: _listed(root / "questions.json"), ("all",)),
    "multiarith": (lambda root, _: _listed(root / "MultiArith.json"), ("all",)),
    "asdiv": (_asdiv, _FOLDS),
    "asdiv-a": (lambda root, split: _asdiv(root, split, arithmetic=True), _FOLDS),
    "math23k": (_math23k, (*_THREE, "sample")),
    "gsm8k": (_gsm8k, _THREE),
    "mathqa": (_mathqa, _THREE),
    "aqua": (_aqua, _THREE),
    "alg514": (_alg514, _FOLDS),
    "draw1k": (_draw1k, _THREE),
    "dolphin1878": (_dolphin, ("dev", "test")),
    "file": (_own, ("all",)),
}
_READERS = {name: reader for name, (reader, _) in _SETS.items()}
SPLITS = {name: splits for name, (_, splits) in _SETS.items()}
