"""Counts that can be told, asked for and compared: what the kinds of story are built from."""

from collections.abc import Callable
from dataclasses import dataclass

from mwp_core.wordproblems.generation import lexicon
from mwp_core.wordproblems.generation.world import Amount, World

IN_ALL = "(in all|altogether|in total|all together|combined)"


@dataclass(frozen=True)
class Cell:
    """A count of `things`. "How many things `tail`?" asks for it, and "than `clause`" compares."""

    amount: Amount
    things: str
    tail: str
    clause: str


def counting(w: World, value: int, things: str, told: str, tail: str, clause: str) -> Cell:
    asked = f"(How many {things} {tail}|How many {things} {tail}|How many {things} {tail}"
    asked += f"|What is the number of {things} {clause})" if clause[0].isupper() else ")"
    vague = told.replace("# more", "some more").replace("#", "(some|some|a number of|several)")
    return Cell(w.amount(value, told, asked, vague), things, tail, clause)


def compare(w: World, a: Cell, b: Cell, told: str = "") -> None:
    """Add how much larger `a` is than `b`, if it is and the question can be put."""
    if a.things == b.things:
        more = f"{a.things} {a.tail} than {b.clause}"
        fewer = f"{a.things} {b.tail} than {a.clause}"
    elif a.tail == b.tail:
        more, fewer = (
            f"({x.things} than {y.things} {x.tail}|{x.things} {x.tail} than {y.things})"
            for x, y in ((a, b), (b, a))
        )
    else:
        return
    w.gap(a.amount, b.amount, told, f"How many (more {more}|more {more}|(fewer|less) {fewer})")


def drawn_sizes(w: World) -> Callable[[], int]:
    top = w.rng.choice([12, 20, 50, 100, 100, 1000])
    return lambda: w.rng.randint(2, top)


def verb(entry: str) -> tuple[str, str, str]:
    base, past, *rest = entry.replace("/", " ").split()
    return base, past, " ".join(rest)


def some_kinds(w: World, family: lexicon.Family, count: int) -> tuple[list[str], str]:
    """Some kinds of thing, and a name for them all."""
    if w.rng.random() < 0.55:
        return w.pick(family.things, count), family.name
    thing = w.one(family.things)
    return [f"{trait} {thing}" for trait in w.pick(w.rng.choice(family.traits), count)], thing
