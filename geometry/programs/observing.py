"""A problem as the program network takes it: its clauses, its words and its picture, as arrays."""

import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from statistics import median

import cv2
import numpy as np
from numpy.typing import NDArray

from diagram.figure import Figure
from geometry.choosing import REPAIR
from geometry.fit.system import State, System
from geometry.grounding import Grounded, ground
from geometry.measures import MEASURES, measure
from geometry.naming import in_view_of
from geometry.problem import Problem
from geometry.question import in_plain_words
from geometry.vocabulary import FIGURES, core, is_point, letters, points_in
from mwp_core.errors import InputError
from mwp_core.expression import Expr
from mwp_core.parsing import parse

LENGTH = 160  # tokens
MAX_WORDS = 72
MAX_NUMBERS = 10
WORDS = 2048  # a word is known by its hash
NAMES = 48  # of points, variables and angles
CORNERS = 4  # points that one token can hold
THUMBNAIL = 48  # pixels
GOAL, CLAUSE, TEXT = 1, 2, 3  # what a token is part of; 0 is padding
USUAL_SIZE = 10.0  # of a figure with no stated length

_POWERS = {"LengthOf": 1, "RadiusOf": 1, "DiameterOf": 1, "PerimeterOf": 1, "AreaOf": 2}
_SIGNS = {"angle": "∠", "triangle": "△", "circle": "⊙", "parallel": "∥", "perpendicular": "⊥",
          "arc": "⌢", "degree": "measure", "size": "measure", "diagram": "figure"}  # fmt: skip
_IDLE = {"the", "as", "shown", "in", "figure", "it", "known", "that", "°", "(", ")", "of", "point"}
_TOKEN = re.compile(
    r"(?P<label>(?<=∠)\d\b|(?<=∠ )\d\b|(?<=angle )\d\b)|(?P<name>(?:[A-Z]\d?'*)+(?![a-z]))"
    r"|(?P<amount>(?:\d+(?:\.\d+)?)?√\(?\d+(?:\.0)?\)?|\d+(?:\.\d+)?π?)|[A-Za-z]+|\S"
)


@dataclass(frozen=True)
class Observation:
    """`numbers` are the N_i: the question's in order, and then the picture's.

    A token's `codes` are its part, its word, which N_i it is (from 1) and the names in it. Its
    `sizes` are its value, or its size as drawn, and then where those names are.
    """

    numbers: tuple[Expr, ...]
    codes: NDArray[np.int16]
    sizes: NDArray[np.float32]
    picture: NDArray[np.uint8]


def word_code(word: str) -> int:
    return zlib.crc32(word.encode(errors="replace")) % WORDS


def thumbnail(rgb: NDArray[np.uint8]) -> NDArray[np.uint8]:
    small = cv2.resize(255 - rgb.min(axis=2), (THUMBNAIL,) * 2, interpolation=cv2.INTER_AREA)
    return np.asarray(small * (255 / max(small.max(), 1)), np.uint8)


def observe(figure: Figure | None, question: str, asked: Problem) -> Observation:
    """From the likeliest reading. Nothing is fitted or deduced, so the network works alone."""
    problem, grounded, picture = asked, None, np.zeros((THUMBNAIL, THUMBNAIL), np.uint8)
    if figure:
        _, read = next(in_view_of(figure, asked, REPAIR))
        problem = Problem(read.literals, read.drawing).joined(asked)
        picture = thumbnail(figure.picture.rgb)
    if set(points_in(problem.literals)) <= set(problem.drawing.points):
        with suppress(InputError):
            grounded = ground(problem, problem.drawing)
    return observed(problem, grounded, question, picture)


def observed(
    problem: Problem, grounded: Grounded | None, question: str, picture: NDArray[np.uint8]
) -> Observation:
    goals = [literal.args[0] for literal in problem.literals if literal.op == "Find"]
    facts = [literal for literal in problem.literals if literal.op != "Find"]
    if grounded:
        goals, facts = [*grounded.goals], [*grounded.facts]
    facts.sort(key=lambda fact: fact.op.startswith("PointLies"))
    tokens = _Tokens(problem, grounded, [*goals[:1], *facts])
    for goal in goals[:1]:
        labelled = [f.args[0] for f in facts if f.op == "Equals" and goal in f.args[1:]]
        tokens.add(GOAL, "Find", size=tokens.drawn.get((*labelled, goal)[0], 0))
        tokens.term(GOAL, goal)
    if not goals:
        tokens.add(GOAL, "?")
    tokens.text(question)
    for fact in facts:
        tokens.term(CLAUSE, fact)
    return Observation(tuple(tokens.numbers), tokens.codes, tokens.sizes, picture)


class _Tokens:
    def __init__(self, problem: Problem, grounded: Grounded | None, terms: Sequence[Expr]) -> None:
        self.numbers: list[Expr] = []
        self.codes = np.zeros((LENGTH, 3 + CORNERS), np.int16)
        self.sizes = np.zeros((LENGTH, 1 + 2 * CORNERS), np.float32)
        self.drawn = _drawn(grounded, terms) if grounded else {}
        self._scene, self._count, self._names = grounded and grounded.scene, 0, dict[str, int]()
        at = problem.drawing.points
        middle = sum(at.values()) / (len(at) or 1)
        reach = max((abs(z - middle) for z in at.values()), default=0) or 1
        self._at = {name: (z - middle) / reach for name, z in at.items()}

    def add(
        self, part: int, word: str, names: Sequence[str] = (), size: float = 0, slot: int = 0
    ) -> None:
        if (n := self._count) < LENGTH:
            self.codes[n, :3] = part, word_code(word), slot
            self.sizes[n, 0] = min(abs(size), 1e6)
            for place, name in enumerate(names[:CORNERS]):
                self.codes[n, 3 + place] = (
                    1 + self._names.setdefault(name, len(self._names)) % NAMES
                )
                at = self._at.get(name, 0j)
                self.sizes[n, 1 + 2 * place : 3 + 2 * place] = at.real, at.imag
            self._count += 1

    def _amount(self, part: int, amount: Expr) -> None:
        """Equal numbers are one N_i to the network: the first."""
        value, known = amount.evaluate(), [number.evaluate() for number in self.numbers]
        if 0 < value < 1e12 and (part == TEXT or value not in known) and len(known) < MAX_NUMBERS:
            self.numbers.append(amount)
            known.append(value)
        self.add(part, "number", size=value, slot=known.index(value) + 1 if value in known else 0)

    def text(self, question: str) -> None:
        with suppress(InputError):
            question = in_plain_words(question)
        start = self._count
        for found in _TOKEN.finditer(question):
            word = _SIGNS.get(found[0].lower(), found[0].lower())
            if found["amount"]:
                with suppress(InputError):
                    self._amount(TEXT, parse(re.sub("[()]", "", found[0])))
            elif self._count - start >= MAX_WORDS:
                continue
            elif found["name"] or found["label"]:
                names = re.findall(r"[A-Z]\d?'*|\d", found[0])
                self.add(TEXT, f"{len(names)} names", names)
            elif word not in _IDLE:
                self.add(TEXT, word)

    def term(self, part: int, term: Expr) -> None:
        if term.op in ("LengthOf", "MeasureOf") and core(term.args[0]).op in ("Line", "Angle"):
            self._figure(part, term.args[0], self.drawn.get(term, 0))
        elif term.op in FIGURES:
            self._figure(part, term, 0)
        elif term.op == "symbol":
            self.add(part, "point" if is_point(term) else "variable", [term.name])
        elif term.op == "InUnit":
            self.term(part, term.args[0])
        elif term.is_constant:
            self._amount(part, term)
        else:
            self.add(part, term.op, size=self.drawn.get(term, 0))
            for arg in term.args:
                self.term(part, arg)

    def _figure(self, part: int, term: Expr, size: float) -> None:
        shape = core(term)
        names = [n or str(arg.value) for n, arg in zip(letters(shape), shape.args, strict=True)]
        with suppress(InputError):
            if self._scene and shape.op in ("Angle", "Line"):
                names = [*(self._scene.angle if shape.op == "Angle" else self._scene.line)(shape)]
        self.add(part, shape.op + "!" * (term.op == "Major"), names, size)


def _quantities(term: Expr) -> Iterator[Expr]:
    return (node for node in term.walk() if node.op in MEASURES and node.op != "InUnit")


def _drawn(grounded: Grounded, terms: Sequence[Expr]) -> dict[Expr, float]:
    """How large each quantity is drawn, at the scale that the stated lengths suggest."""
    forms, scene = {}, grounded.scene
    for quantity in (node for term in terms for node in _quantities(term)):
        with suppress(InputError, KeyError):
            forms[quantity] = measure(grounded.primitives, quantity)
    system = System(list(forms.values()), scene.at)

    def at(scale: float) -> dict[Expr, float]:
        with np.errstate(all="ignore"):
            sample = system.sample(State(system.drawn, scale, np.zeros(len(system.variables))))
        values = system.matrix(list(forms.values())) @ sample.values if sample else ()
        return dict(zip(forms, np.nan_to_num(values).tolist(), strict=False))

    sizes, scales = at(1.0), []
    for left, right in (fact.args[:2] for fact in terms if fact.op == "Equals"):
        stated = right.args[0] if right.op == "InUnit" else right
        if stated.is_constant and left.op in _POWERS and sizes.get(left, 0) > 0:
            scales.append(abs(stated.evaluate() / sizes[left]) ** (1 / _POWERS[left.op]))
    return at(median(scales) if scales else USUAL_SIZE)
