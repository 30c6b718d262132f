"""The shapes of terms that the oracle looks for."""

from collections.abc import Iterator
from fractions import Fraction

from prover.goals import Goal, Term

ADD, SUB, MUL, DIV, MOD, POW = (f"H{op}.h{op}" for op in ("Add", "Sub", "Mul", "Div", "Mod", "Pow"))
NEG, INV, DVD = "Neg.neg", "Inv.inv", "Dvd.dvd"
CASTS = ("Nat.cast", "Int.cast")
WHOLE = ("Nat", "Int")
ORDERED_FIELDS = ("Real", "Rat")
FIELDS = (*ORDERED_FIELDS, "Complex")
NUMBERS = (*WHOLE, *FIELDS)

_RELATIONS = {"Eq": "=", "Ne": "≠", "LE.le": "≤", "LT.lt": "<", "GE.ge": "≥", "GT.gt": ">"}
_NEGATED = {"=": "≠", "≠": "=", "≤": ">", "<": "≥", "≥": "<", ">": "≤"}


def relation(term: Term, negated: bool = False) -> tuple[str, Term, Term] | None:
    """A comparison of numbers, as one of =, ≠, ≤ and < with its two sides."""
    if term.op == "Not" and term.args:
        return relation(term.args[0], not negated)
    if term.op not in _RELATIONS or len(term.args) != 2 or term.args[0].type not in NUMBERS:
        return None
    sign, (left, right) = _RELATIONS[term.op], term.args
    sign = _NEGATED[sign] if negated else sign
    return ({"≥": "≤", ">": "<"}[sign], right, left) if sign in "≥>" else (sign, left, right)


def conjuncts(term: Term) -> Iterator[Term]:
    if term.op == "And":
        for arg in term.args:
            yield from conjuncts(arg)
    else:
        yield term


def negation(term: Term) -> Term:
    return term.args[0] if term.op == "Not" else Term("Not", "Prop", f"¬({term.text})", (term,))


def givens(goal: Goal) -> list[Term]:
    return [part for local in goal.hypotheses for part in conjuncts(local.term)]


def quantified(term: Term) -> tuple[list[Term], list[Term], Term]:
    """A universal statement's variables, premises and conclusion."""
    variables, premises = list[Term](), list[Term]()
    while term.op in ("∀", "→") and term.args:
        first, body = term.args
        if term.op == "∀":
            variables.append(first)
        else:
            premises += conjuncts(first)
        term = body
    return variables, premises, term


def numeral(value: Fraction | int, type_: str) -> str:
    """
    >>> numeral(Fraction(-3, 2), "Real")
    '(-3 / 2 : Real)'
    """
    text = str(value).replace("/", " / ")
    return text if type_ == "Nat" else f"({text} : {type_})"
