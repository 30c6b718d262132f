"""Reads a problem into its quantities, with their units and rates, and the facts it needs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from mwp_core.errors import InputError
from mwp_core.wordproblems.knowledge import Fact, Knowledge, load, singular
from mwp_core.wordproblems.numerals import HAN, Language, Numeral, language_of, numerals, tidy

MAX_QUANTITIES = 30
MAX_FACTS = 5  # more are seldom needed, and each is one more number to choose wrongly

_SPEEDS = {"mph": ("mile", "hour"), "kph": ("kilometer", "hour"), "kmph": ("kilometer", "hour")}
_LINKS = frozenset(
    """a an and are as at but by did do does each every for from had has have he her his how if in
    into is it its of on or per she so than that the their then they this times to was were when
    which while who will with would""".split()  # noqa: SIM905
)
_PER = re.compile(
    r"(?:[ -][a-z]+){0,3}?(?: ?/ ?| (?:per|an?|(?:(?:in|on|for|to) )?(?:each|every)) )([a-z]+)"
)
_MEASURE_WORD = re.compile(f"[{HAN}]")
_COUNTERS = "个只条头匹辆名位"  # measure words that leave it to the noun to say what is counted
_ASKS = re.compile(r"how (?:many|much)|(?:total )?number of|多少|几", re.IGNORECASE)


@dataclass(frozen=True)
class Quantity:
    """`numeral.value` of `unit`, for each `per`. Either is "" where the text does not say."""

    numeral: Numeral
    unit: str = ""
    per: str = ""


@dataclass(frozen=True)
class Story:
    """`question` is where the last sentence starts. `asked` is the unit that it asks for."""

    text: str
    language: Language
    quantities: tuple[Quantity, ...]
    facts: tuple[Fact, ...]
    question: int
    asked: str
    asked_per: str
    names: tuple[str, ...]  # the things that the knowledge base knows, in order of mention

    @property
    def values(self) -> list[Fraction]:
        return [q.numeral.value for q in self.quantities] + [fact.value for fact in self.facts]


def read(text: str, knowledge: Knowledge | None = None) -> Story:
    """
    >>> story = read("Ada earns $12 an hour. How much does she earn in fifty minutes?")
    >>> [(int(q.numeral.value), q.unit, q.per) for q in story.quantities], int(story.facts[0].value)
    ([(12, 'dollar', 'hour'), (50, 'minute', '')], 60)
    """
    knowledge, text = knowledge or load(), tidy(text)
    found = list(numerals(text))
    if len(found) > MAX_QUANTITIES:
        raise InputError(f"the text has {len(found)} numbers; the limit is {MAX_QUANTITIES}")
    language = language_of(text)
    units = _chinese_units if language == "zh" else _english_units
    quantities = tuple(
        Quantity(n, *(("", "") if n.kind == "percent" else units(text, n.start, n.end, knowledge)))
        for n in found
    )
    ends = [end.end() for end in re.finditer(r"(?<!\bM[rs])(?<!\bMrs)[.?!;](?!\d)(?=.*\w)", text)]
    question = ends[-1] if ends else 0
    asked = ("", "")
    if asks := list(_ASKS.finditer(text, question)):
        asked = units(text, *asks[-1].span(), knowledge)
    said = [unit for q in quantities for unit in (q.unit, q.per)] + [*asked]
    names = [name for _, name in mentions(text, knowledge)] + said
    names += ["dollar"] * bool(
        re.search(r"\b(?:money|worth|value)\b", text) and "cent" not in names
    )
    names += ["degree"] * ("angle" in text or "角" in text)
    known = tuple(dict.fromkeys(name for name in names if name in knowledge.names))
    facts = tuple(fact for fact in knowledge.facts(known) if fact.value != 1)[:MAX_FACTS]
    return Story(text, language, quantities, facts, question, *asked, known)


def mentions(text: str, knowledge: Knowledge) -> Iterator[tuple[int, str]]:
    """Where the text names something known. Units that are also other words need a number."""
    if language_of(text) == "zh":
        for word in knowledge.chinese.finditer(text):
            if (name := knowledge.names[word[0]]) not in knowledge.units and name != "year":
                yield word.start(), name
        return
    for word in re.finditer(r"[A-Za-z]{3,}|\$", text):
        name = knowledge.name(word[0])
        if name in knowledge.names and word[0].lower() not in ("second", "quarter", "yard", "cup"):
            yield word.start(), name


def _english_units(text: str, start: int, end: int, knowledge: Knowledge) -> tuple[str, str]:
    after = text[end:].lower()
    phrase = re.match(r" ?([a-z]+|[¢°$€])?(?:[ -]([a-z]+))?(?:[ -]([a-z]+))?", after.lstrip("-"))
    words: list[str] = []
    for word in phrase.groups() if phrase else ():
        if not word or word in _LINKS:
            break
        words.append(word)
    if words and words[0] in _SPEEDS:
        return _SPEEDS[words[0]]
    nouns = [w for w in words if knowledge.converts(knowledge.name(w)) or singular(w) != w]
    nouns = nouns or [w for w in words if w in knowledge.names] or words[:1]
    unit = knowledge.name(nouns[0]) if nouns else ""
    if words[:1] in (["square"], ["cubic"]) and len(words) > 1:
        unit = f"{words[0]} {knowledge.name(words[1])}"
    if text[start - 1 : start] in ("$", "€", "£") or unit == "money":
        unit = knowledge.name(text[start - 1]) if unit != "money" else ""
    clause = re.split(
        r"[.,;?!]|\d| and ", text[:start].lower() + "," * text[start:].startswith("how")
    )[-1]
    rate = _PER.match(after) or re.search(r"\b(?:each|every) ([a-z]+)", clause)
    per = knowledge.name(rate[1]) if rate and rate[1] not in _LINKS else ""
    if rate and re.search(r" an? \w+$", rate[0]) and per not in knowledge.names:
        per = ""  # "5 eggs and a cake" is no rate
    return ("" if unit in ("more", "less", "fewer") else unit), "" if per == unit else per


def _chinese_units(text: str, start: int, end: int, knowledge: Knowledge) -> tuple[str, str]:
    def unit_at(position: int) -> tuple[str, int]:
        power = re.compile("平方|立方|").match(text, position)
        prefix = {"平方": "square ", "立方": "cubic "}.get(power[0] if power else "", "")
        position += 2 * bool(prefix)
        noun = text[position : position + 1] in _COUNTERS and knowledge.chinese.match(
            text, position + 1
        )
        if known := noun or knowledge.chinese.match(text, position):
            return prefix + knowledge.names[known[0]], known.end()
        word = _MEASURE_WORD.match(text, position)
        return (word[0] if word and word[0] not in "的是和与倍" else ""), position + 1

    unit, stop = unit_at(end)
    clause = max(text.rfind(mark, 0, start) for mark in ",.;?") + 1
    each = stop if text[stop : stop + 1] in ("/", "每") else text.rfind("每", clause, start)
    return unit, unit_at(each + 1)[0] if each >= 0 else ""
