"""Checks a candidate against its story: do the units agree, and does the answer make sense?"""

import re
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

from mwp_core.expression import Expr
from mwp_core.wordproblems.knowledge import MONEY, Knowledge
from mwp_core.wordproblems.programs import Program, filled, quantities_in, value_of
from mwp_core.wordproblems.story import Story
from mwp_core.wordproblems.systems import Outcome

Dimension = Counter[str] | None  # each unit with its exponent; None where the text does not say

_DIVISIBLE = ("degree", "time", "倍")
_ABSTRACT = re.compile(r"\b(numbers?|integers?|temperature|degrees|value)\b|数|温")


def is_count(story: Story, knowledge: Knowledge) -> bool:
    """Whether the question is how many there are of something that comes whole."""
    unit = story.asked.split(" ")[-1]
    measured = (
        knowledge.converts(unit)
        or unit in _DIVISIBLE
        or "average" in story.text
        or "平均" in story.text
    )
    return bool(unit) and not measured and all(v.denominator == 1 or v < 1 for v in _plain(story))


def _plain(story: Story) -> list[Fraction]:
    return [q.numeral.value for q in story.quantities if q.unit == story.asked]


def is_impossible(story: Story, outcome: Outcome) -> bool:
    """Only bare numbers and temperatures go below zero."""
    values = [*outcome.values, *(value.evaluate() for value in outcome.unknowns.values())]
    signed = (
        _ABSTRACT.search(story.text.replace("number of", "")) or min(story.values, default=0) < 0
    )
    return min(values) < 0 and not signed


def allowed(story: Story, outcomes: Sequence[Outcome], knowledge: Knowledge) -> list[Outcome]:
    """The roots that the story allows."""
    kept = [outcome for outcome in outcomes if not is_impossible(story, outcome)]
    if len(kept) > 1 and re.search(r"\b(positive|natural|whole)\b|正|自然", story.text):
        kept = [o for o in kept if all(value.evaluate() > 0 for value in o.unknowns.values())]
    if len(kept) > 1 and (is_count(story, knowledge) or re.search("integer|整数", story.text)):
        kept = [outcome for outcome in kept if all(value % 1 == 0 for value in outcome.values)]
    return kept


def dimension(tree: Expr, story: Story, clashes: list[Expr]) -> Dimension:
    """After UnitDep. Sums of things whose rates differ are put in `clashes`."""
    if not tree.args:
        units = [(q.unit, q.per) for q in story.quantities] + [
            (f.part, f.whole) for f in story.facts
        ]
        if tree.name[:1] != "n" or not units[int(tree.name[1:])][0]:
            return None
        unit, per = units[int(tree.name[1:])]
        return Counter({unit: 1} | ({per: -1} if per and per != unit else {}))
    left, right = (dimension(arg, story, clashes) for arg in tree.args)
    if left is None or right is None:
        return (left or right) if tree.op in ("+", "-", "=") else None
    if tree.op in ("+", "-", "="):
        if set(-left) != set(-right) or (left != right and not {*left, *right}.isdisjoint(MONEY)):
            clashes.append(tree)
        return left
    (left.update if tree.op == "*" else left.subtract)(right)
    return Counter({unit: power for unit, power in left.items() if power})


def skips_a_conversion(program: Program, story: Story, knowledge: Knowledge) -> bool:
    """Whether it mixes two units of one measure, such as hours and minutes, unconverted."""
    used = quantities_in(program)
    given = [q for n, q in enumerate(story.quantities) if n in used]
    units = {unit for q in given for unit in (q.unit, q.per)} | {story.asked}
    numbers = {n.value for part in program for n in filled(part, story.values).walk()}
    rates = [{q.unit, q.per} for q in given]
    return any(
        {fact.whole, fact.part} <= units
        and {fact.whole, fact.part} not in rates
        and fact.value not in numbers
        for fact in story.facts
        if knowledge.converts(fact.whole)
    )


def features(program: Program, outcome: Outcome, story: Story, knowledge: Knowledge) -> list[float]:
    """What speaks for or against a candidate, apart from its solver's own score."""
    clashes: list[Expr] = []
    result = [dimension(statement, story, clashes) for statement in program][-1]
    values, used = outcome.values, quantities_in(program)
    whole = all(abs(value - round(value)) < 1e-9 for value in values)
    stated = [n for n, q in enumerate(story.quantities) if q.numeral.kind != "word"]
    parts = [
        n for s in program if not outcome.unknowns for n in filled(s, story.values).walk() if n.args
    ]
    return [
        bool(clashes),
        bool(
            result
            and story.asked in {q.unit for q in story.quantities} - {""}
            and result[story.asked] != 1
        ),
        skips_a_conversion(program, story, knowledge),
        whole,
        not whole and is_count(story, knowledge),
        any(abs(100 * value - round(100 * value)) > 1e-7 for value in values),
        any(value == 0 or value in map(float, story.values) for value in values),
        any(value_of(part) < 0 for part in parts),
        min(len(set(stated) - used), 2),
        bool(outcome.unknowns),
    ]
