"""A goal's structure, as Lean describes it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Term:
    """`op` is the head constant, or one of number, variable, apply, partial, fun, ∀ and →.

    `type` is the head of its type. `args` are the explicit arguments; a binder has its variable
    and its body, and `apply` has its function first.
    """

    op: str
    type: str
    text: str
    args: tuple["Term", ...] = ()

    @classmethod
    def of(cls, data: Sequence[Any]) -> "Term":
        return cls(data[0], data[1], data[2], tuple(map(cls.of, data[3])))

    @property
    def typed(self) -> str:
        """As an argument. Without its type, a numeral would be read as a natural number."""
        return self.text if self.op == "variable" else f"({self.text} : {self.type})"

    def walk(self, binders: bool = True) -> Iterator["Term"]:
        """Inner terms first."""
        if binders or self.op not in ("∀", "fun"):
            for arg in self.args:
                yield from arg.walk(binders)
        yield self

    @property
    def variables(self) -> set[str]:
        if self.op == "variable":
            return {self.text}
        inner = {name for arg in self.args for name in arg.variables}
        return inner - {self.args[0].text} if self.args and self.op in ("∀", "fun") else inner


@dataclass(frozen=True)
class Local:
    """A variable or, if `proof`, a hypothesis. `term` is its type."""

    name: str
    term: Term
    proof: bool
    constructors: int
    recursive: bool
    definitions: Sequence[str]


@dataclass(frozen=True)
class Goal:
    """`definitions` are the functions in the target that can be unfolded."""

    locals: tuple[Local, ...]
    target: Term
    definitions: Sequence[str]

    @classmethod
    def of(cls, data: Mapping[str, Any]) -> "Goal":
        locals_ = (Local(name, Term.of(term), *rest) for name, term, *rest in data["locals"])
        return cls(tuple(locals_), Term.of(data["target"]), data["definitions"])

    @property
    def hypotheses(self) -> list[Local]:
        return [local for local in self.locals if local.proof]

    @property
    def variables(self) -> list[Local]:
        return [local for local in self.locals if not local.proof]

    def terms(self, binders: bool = False) -> list[Term]:
        """Each distinct term of the hypotheses and the target, inner ones first."""
        roots = [*(local.term for local in self.hypotheses), self.target]
        return list(dict.fromkeys(term for root in roots for term in root.walk(binders)))

    def fresh(self, stem: str = "h") -> Iterator[str]:
        """Names that are not in use."""
        taken, number = {local.name for local in self.locals}, 0
        while True:
            if (name := f"{stem}{number or ''}") not in taken:
                yield name
            number += 1
