"""Tactics that follow from a goal's shape: closers, introductions, case splits and induction."""

import re
from collections.abc import Callable, Iterable, Iterator

from prover.goals import Goal, Local
from prover.query import Query

Move = tuple[float, str | Callable[[], Iterable[str]]]  # a cost, and a tactic or a maker of some

_CLOSERS = (
    (0.0, "rfl"), (0.0, "assumption"), (0.0, "omega"), (0.0, "decide"), (0.0, "simp; done"),
    (0.1, "simp_all; done"), (0.1, "contradiction"), (0.1, "linarith"), (0.1, "ring"),
    (0.1, "norm_num; done"), (0.1, "positivity"), (0.4, "grind"), (1.0, "nlinarith"),
    (1.0, "aesop"), (1.5, "tauto"), (1.5, "bv_omega"), (2.2, "ac_rfl"),
    (2.2, "simp +contextual; done"), (4.0, "exact?"),
)  # fmt: skip
_REWRITERS = (
    (1.4, "simp"), (1.6, "simp_all"), (2.2, "norm_num"), (2.6, "simp at *"), (2.6, "field_simp"),
    (2.8, "ring_nf"), (3.0, "gcongr"), (3.2, "symm"),
)  # fmt: skip


def _usable(query: Query, moves: Iterable[tuple[float, str]]) -> Iterator[tuple[float, str]]:
    return ((cost, t) for cost, t in moves if t.partition(";")[0] not in query.place.missing)


def closers(query: Query, early: bool) -> Iterator[Move]:
    """`early` is before a step that loses nothing, so the slow ones can wait until after it."""
    for cost, tactic in _usable(query, _CLOSERS):
        if tactic != "exact?":
            yield cost + 3 * (early and cost > 0.1), tactic
        elif len(query.state.history()) < 2:
            yield cost, lambda: _library_search(query)


def _library_search(query: Query) -> Iterator[str]:
    """The proof must hold what `exact?` finds, and not the search."""
    return iter(query.environment.suggestions(query.state, "exact?"))


def safe_step(query: Query) -> str | None:
    """Introduces what the target assumes, and takes hypotheses apart."""
    goal = query.goal
    if goal.target.op in ("∀", "→"):
        return "intros"
    names, lines = goal.fresh(), []
    for local in goal.hypotheses:
        if local.term.op == "And":
            parts = [next(names) for _ in range(1 + _top_level(local.term.text).count(" ∧ "))]
            lines.append(f"obtain ⟨{', '.join(parts)}⟩ := {local.name}")
        elif local.term.op == "Exists":
            lines.append(f"obtain ⟨_, {next(names)}⟩ := {local.name}")
    return "\n".join(lines) or None


def _top_level(text: str) -> str:
    """Without what is in brackets or under a binder."""
    while (shorter := re.sub(r"\([^()]*\)|\{[^{}]*\}", "", text)) != text:
        text = shorter
    return re.split(r"[∀∃]|\bfun\b|\bif\b", text)[0]


def steps(query: Query) -> Iterator[Move]:
    goal = query.goal
    yield from _usable(query, _REWRITERS)
    yield from _by_target(goal)
    names = goal.fresh()
    name = next(names)
    for local in goal.hypotheses[::-1][:8]:
        yield from _by_hypothesis(local, name)
    mentioned = set(re.findall(r"[^\W\d][\w']*", " ".join(query.state.text.split(" : ")[1:])))
    data = [v for v in goal.variables if v.constructors and v.name in mentioned]
    splits = sum(tactic.startswith(("induction", "cases")) for tactic in query.state.history())
    for rank, variable in enumerate(data[:5]):
        cost = 1.6 + 0.15 * rank + 0.5 * splits + 0.5 * (variable.term.op == "Int")
        if variable.constructors < 6:
            yield cost + 0.3 * variable.recursive, f"cases {variable.name}"
        if variable.recursive:
            yield cost, f"induction {variable.name}"
            if others := [v.name for v in data if v is not variable]:
                yield cost + 0.3, f"induction {variable.name} generalizing {' '.join(others)}"
        if variable.term.op == "Vector":
            yield cost - 0.5, f"rcases {variable.name} with ⟨{variable.name}, rfl⟩"
    if 1 < len(small := [v.name for v in data if v.constructors > 1]) < 5:
        yield 2.0 + splits, " <;> ".join(f"cases {name}" for name in small)


def _by_target(goal: Goal) -> Iterator[Move]:
    op, text = goal.target.op, goal.target.text
    if op in ("And", "Iff"):
        yield 0.5 if op == "And" else 1.0, "constructor"
    elif op == "Or":
        yield from ((2.0, "left"), (2.0, "right"), (2.5, "false_or_by_contra"))
    elif op in ("Not", "Ne"):
        yield 1.0, f"intro {next(goal.fresh())}"
    elif op == "Exists":
        yield from ((2.4, f"exists {v.name}") for v in goal.variables[::-1][:4])
        yield 2.4, "refine ⟨_, rfl, ?_⟩"
        yield 2.6, "apply Exists.intro"
    elif op == "Eq":
        yield from ((1.7, "ext"), (2.2, "congr 1"), (2.4, "congr"), (2.8, "rw [Bool.eq_iff_iff]"))
    else:
        if op not in ("LE.le", "LT.lt", "GE.ge", "GT.gt", "False"):
            yield 1.0, "(repeat' (first | assumption | constructor)); done"
        yield from ((2.2, "constructor"), (3.0, "false_or_by_contra"), (3.0, "intro"))
    if re.search(r"\b(?:if|match|bif) ", text):
        yield 0.9, "split"


def _by_hypothesis(local: Local, fresh: str) -> Iterator[Move]:
    name, op = local.name, local.term.op
    if op == "Or":
        yield 0.8, f"rcases {name} with {name} | {name}"
    elif op == "Eq":
        yield from ((1.2, f"subst {name}"), (2.2, f"rw [{name}]"), (2.5, f"rw [← {name}]"))
        yield 2.8, f"cases {name}"
    elif op in ("∀", "→", "Not", "Iff"):
        yield from ((2.0, f"apply {name}"), (2.4, f"rw [{name}]"))
    elif op == "Dvd.dvd":
        yield from (
            (1.9 + n / 2, f"obtain ⟨_, {p}⟩ := {name}") for n, p in enumerate(("rfl", fresh))
        )
    elif 0 < local.constructors < 6 and op not in ("LE.le", "LT.lt", "GE.ge", "GT.gt", "And"):
        yield 2.2, f"cases {name}"
        if local.recursive:
            yield 2.2, f"induction {name}"
    if op == "→":
        yield (
            1.0,
            f"by_cases {fresh} : {local.term.text.partition(' → ')[0]}\nspecialize {name} {fresh}",
        )
    if re.search(r"\b(?:if|match) ", local.term.text):
        yield 1.8, f"split at {name}"
