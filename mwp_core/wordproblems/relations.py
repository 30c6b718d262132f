"""Solves a story with no network, as a graph of relations (after S² and QS2M).

The story's numbers give variables and rates. The knowledge base adds conversions, what things
have, and formulas. Only a plain story is answered: one whose numbers, units and known things all
have a part in the answer.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import reduce

from mwp_core.expression import Expr, number, symbol
from mwp_core.wordproblems import graph
from mwp_core.wordproblems.explaining import counted, sentence
from mwp_core.wordproblems.graph import Relation
from mwp_core.wordproblems.knowledge import MONEY, Knowledge
from mwp_core.wordproblems.result import Result
from mwp_core.wordproblems.story import Story, mentions

CONFIDENCE = 0.97  # a little under its precision on the training sets
_ANY_RATE = "total = rate × amount"
# Comparisons, changes and second legs of a trip: relations that the graph does not hold
_TWISTS = re.compile(
    r"\b(more|less|fewer|than|left|remain\w*|rest|another|other|already|extra|again|back|return\w*"
    r"|round|opposite|toward\w*|apart|both|not|\w+n't|but|except|only|after|before|next|last|same"
    r"|each way|profit|change|discount|free|off|sav\w+|still|average|weekdays?|weekends?|\w+day"
    r"|pairs?|also|as (many|much)|increas\w+|decreas\w+|plus|minus|times|twice|half|doubl\w+"
    r"|tripl\w+|enlarg\w+|new|or|then|semi\w+)\b"
    r"|[比剩还再又余已往返另增减半倍差第隔排拼剪切扩外内需]|每[两相\d]|少(?<!多少)|多(?![少远久])"
    r"|相[对向遇背]|平均|最[大多少]|至少|两端|阴影",
    re.IGNORECASE,
)
_EACH = re.compile(r"\b(?:each(?! kind|\W*$| are)|every|per)\b|每", re.IGNORECASE)
_ASKS = re.compile(r"\?|\b(how|what|find|calculate)\b|多少|几|求")
_ASKS_FOR_ALL = re.compile(r"\b(of each|each kind|and how|how many \w+ and)\b|和.*多少|各")
_MEASURES = {
    "[length]": "how far|distance|多远",
    "[time]": "how long|much time|多久",
    "money": r"how much (money|d|w|c)|cost|多少钱",
}


def solve(story: Story, knowledge: Knowledge) -> Result | None:
    """
    >>> from mwp_core.wordproblems import knowledge, story
    >>> solve(story.read("Chickens and rabbits: 35 heads and 94 legs"), knowledge.load()).values
    (23.0, 12.0)
    """
    rates = sum(bool(q.per) for q in story.quantities) + bool(story.asked_per)
    if (
        _TWISTS.search(story.text)
        or story.text.count("?") > 1
        or len(_EACH.findall(story.text)) > rates
    ):
        return None
    formulas = [f for f in knowledge.formulas if f.about in story.names]
    attributes = {name for formula in formulas for name in formula.equation.symbols}
    names = _bound(story, attributes, knowledge)
    units = {unit.split(" ")[-1] for unit in (story.asked, *(q.unit for q in story.quantities))}
    if not names or len(set(names) - {""}) < len(names):
        return None
    if formulas and (len({f.about for f in formulas}) > 1 or len(units - {""}) > 1):
        return None
    given = {name: number(q.numeral.value) for name, q in zip(names, story.quantities, strict=True)}
    relations = [Relation(f.equation, f.name) for f in formulas] or [*_implied(story, knowledge)]
    open_ = {name for relation in relations for name in relation.equation.symbols} - given.keys()
    goals = (_attribute_asked if formulas else _amounts_asked)(story, open_, knowledge)
    links = graph.chain(given, relations, goals) if open_ >= set(goals) else []
    named = {counted(n) for n in story.names if n in knowledge.has or knowledge.converts(n)}
    measures = {counted(name) for name in knowledge.names if knowledge.converts(name)}
    found = {name: value for link in links for name, value in link.values.items()}
    counts = [found[name] for name in found.keys() - measures - attributes if " per " not in name]
    if (
        not given.keys() | (set() if formulas else named - {"people"})
        <= {n for link in links for n in link.names}
        or any(count.evaluate() % 1 for count in counts)
        or all(relation.reason == _ANY_RATE for link in links for relation in link.relations)
    ):
        return None
    return replace(graph.narrate(given, links, goals), confidence=CONFIDENCE, method="knowledge")


def _variable(unit: str, per: str = "") -> str:
    return f"{counted(unit)} per {per}" if per else counted(unit)


def _measure(unit: str, knowledge: Knowledge) -> str:
    return "money" if unit in MONEY else (knowledge.measure(unit) or [""])[0]


def _bound(story: Story, attributes: set[str], knowledge: Knowledge) -> list[str]:
    """The variable that each quantity gives: by the attribute beside it, or else by its unit."""
    if not attributes:
        return [_variable(q.unit, q.per) if q.unit else "" for q in story.quantities]
    text, names = story.text, []
    waiting = [(at, name) for at, name in mentions(text, knowledge) if name in attributes]
    letters = iter(sorted(name for name in attributes if len(name) == 1))
    for numeral in (quantity.numeral for quantity in story.quantities):
        after = [m for m in waiting if re.fullmatch(r" ?[a-z]+ (in )?", text[numeral.end : m[0]])]
        before = [m for m in waiting if re.fullmatch(r"[^,.?\d]+", text[m[0] : numeral.start])]
        beside = after + before[::-1]
        names.append(waiting.pop(waiting.index(beside[0]))[1] if beside else next(letters, ""))
    return names


def _implied(story: Story, knowledge: Knowledge) -> Iterator[Relation]:
    rates = [(q.unit, q.per) for q in story.quantities] + [(story.asked, story.asked_per)]
    for unit, per in dict.fromkeys(filter(all, rates)):
        reason = "cost = price × amount" if unit in MONEY else _ANY_RATE
        if (_measure(unit, knowledge), _measure(per, knowledge)) == ("[length]", "[time]"):
            reason = "distance = speed × time"
        product = symbol(_variable(unit, per)) * symbol(counted(per))
        yield Relation(Expr("=", (symbol(counted(unit)), product)), reason)
    sums = defaultdict(list)
    for fact in knowledge.facts(story.names):
        sums[fact.part, fact.whole if knowledge.converts(fact.whole) else ""].append(fact)
    for (part, unit), facts in sums.items():
        wholes = [(fact.value, symbol(counted(fact.whole))) for fact in facts]
        total = reduce(Expr.__add__, (w if n == 1 else number(n) * w for n, w in wholes))
        reason = "convert" if unit else f"count the {counted(part)}"
        said = tuple(sentence(fact, knowledge) for fact in facts)
        yield Relation(Expr("=", (symbol(counted(part)), total)), reason, said)


def _attribute_asked(story: Story, open_: set[str], knowledge: Knowledge) -> list[str]:
    start = min(story.quantities[-1].numeral.end, story.question or len(story.text))
    named = [n for at, n in mentions(story.text, knowledge) if n in open_ and at >= start]
    return named if len(named) == 1 else []


def _amounts_asked(story: Story, open_: set[str], knowledge: Knowledge) -> list[str]:
    """What the last sentence asks for. A text that asks nothing leaves the obvious unknowns."""
    question = story.text[story.question :].lower()
    things = [n for n in story.names if n in knowledge.has and not knowledge.converts(n)]
    kinds = [counted(name) for name in things if counted(name) in open_]
    totals = [counted(q.unit) for q in story.quantities if q.per]
    if not _ASKS.search(question) or _ASKS_FOR_ALL.search(question):
        return (
            kinds
            if kinds[1:]
            else totals
            if len(totals) == 1 and not _ASKS.search(question)
            else []
        )
    if story.asked and not re.search(r"how much(?! \w+s\b)", question):
        return [_variable(story.asked, story.asked_per)]
    units = [*(unit for q in story.quantities for unit in (q.unit, q.per)), *story.names]
    if re.search(r"\b(each|per|every|one)\b|每", question[question.find("how") :]):
        return []
    return [
        counted(unit)
        for measure, cue in _MEASURES.items()
        for unit in units
        if re.search(cue, question)
        and counted(unit) in open_
        and _measure(unit, knowledge) == measure
    ][:1]
