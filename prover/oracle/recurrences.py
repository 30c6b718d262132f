"""Runs a recurrence, guesses the pattern of its values, and states that for proof by induction."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from prover.goals import Goal, Term
from prover.oracle.forms import NUMBERS, givens, numeral, quantified, relation
from prover.oracle.values import Unknown, constant, value
from prover.query import Query

TERMS = 90  # that are computed
MAX_PERIOD = 24
FAR = 30  # an index beyond this is not reached step by step
MAX_BITS = 200  # of a value


def _run(goal: Goal, sequence: Term) -> tuple[dict[int, Any], dict[int, str]]:
    """Its values, and for each computed one the hypothesis and the argument that gave it."""
    known: dict[int, Any] = {}
    values = {sequence.text: known.__getitem__}
    reasons: dict[int, str] = {}

    def learn(term: Term, at: dict[str, Any]) -> int | None:
        sign, left, right = relation(term) or ("", term, term)
        if sign == "=" and left.op == "apply" and left.args[0] == sequence:
            index, found = constant(left.args[1], at), constant(right, values | at)
            exact = isinstance(found, int | Fraction) and Fraction(found).denominator < 2**MAX_BITS
            if index is not None and index not in known and exact and abs(found) < 2**MAX_BITS:
                known[index] = found
                return int(index)
        return None

    for term in givens(goal):
        learn(term, {})
    for n in range(TERMS):
        for local in goal.hypotheses:
            variables, premises, body = quantified(local.term)
            if [v.type for v in variables] == ["Nat"]:
                at = {variables[0].text: n}
                if (
                    all(constant(p, at) for p in premises)
                    and (index := learn(body, at)) is not None
                ):
                    reasons[index] = local.name
    return known, reasons


def _pattern(terms: Sequence[Any], reasons: Sequence[str]) -> int | None:
    """The least period after which each value has grown by a fixed amount of its own."""
    for period in range(1, min(MAX_PERIOD, len(terms) // 3) + 1):
        triples = zip(terms, terms[period:], terms[2 * period :], strict=False)
        if all(a - b == b - c for a, b, c in triples) and reasons[period:] == reasons[:-period]:
            return period
    return None


def patterns(query: Query) -> Iterator[str]:
    goal = query.deep
    uses = [t for t in goal.terms() if t.op == "apply" and len(t.args) == 2 and t.type in NUMBERS]
    far = [t for t in uses if t.args[1].type == "Nat" and (constant(t.args[1]) or FAR + 1) > FAR]
    if not far or any("pattern" in tactic for tactic in query.state.history()):
        return
    sequence, type_ = far[0].args[0], far[0].type
    known, reasons = _run(goal, sequence)
    start = min(known, default=0)
    terms = [known[n] for n in range(start, start + TERMS) if n in known]
    if (
        not reasons
        or (len(terms) != max(known) - start + 1 and len(terms) < TERMS)
        or not (period := _pattern(terms, [*reasons.values()]))
    ):
        return
    laws = [local for local in goal.hypotheses if local.name in reasons.values()]
    width = max(period, min(reasons) - start)

    def claim(offset: int, k: str) -> str:
        first, slope = terms[offset], terms[offset + period] - terms[offset]
        growth = f" + {numeral(slope, type_)} * {k}" * bool(slope)
        return (
            f"{sequence.text} ({period} * {k} + {start + offset}) = {numeral(first, type_)}{growth}"
        )

    def instances(base: str, offsets: range) -> Iterator[str]:
        for offset in offsets:
            for local in laws:
                (variable,), _, body = quantified(local.term)
                lead = value(body.args[0].args[1], {variable.text: FAR}) - FAR
                if (n := start + offset - lead) >= 0:
                    yield f"have := {local.name} ({base}{n})"

    try:
        first = "; ".join(instances("", range(width)))
        later = "; ".join(instances(f"{period} * k + ", range(width, width + period)))
    except Unknown:
        return
    lines = [
        f"have pattern (k : Nat) : {' ∧ '.join(claim(n, 'k') for n in range(width))} := by",
        "  induction k with",
        f"  | zero => {first}{'; ' * bool(first)}grind",
        f"  | succ k ih => {later}; clear {' '.join(local.name for local in laws)}; grind",
    ]
    for use in far:
        index = constant(use.args[1])
        k = (
            (index - start) // period
            if index is not None
            else f"(({use.args[1].text} - {start}) / {period})"
        )
        lines.append(f"have := pattern {k}")
    yield "\n".join([*lines, f"clear pattern {' '.join(local.name for local in laws)}"])
