"""A small world of amounts and the sums and products between them, and stories told about it.

A story states some amounts and asks for another, so one world gives many questions with different
answers. In a sentence, # is the amount's number, @ its companion's, and (a|b) is a choice.
"""

import re
from dataclasses import dataclass, field
from fractions import Fraction
from functools import reduce
from random import Random

from mathsets.wordproblems import WordProblem
from mwp_core.expression import Expr, number
from mwp_core.printing import infix, numeral
from mwp_core.wordproblems.generation import lexicon


@dataclass(eq=False)
class Amount:
    """With no `told` it is never stated, and with no `asked` never asked. `vague` has no number."""

    value: Fraction
    told: str
    asked: str
    vague: str = ""
    always: bool = False  # the story is another one if it is left out
    companion: "Amount | None" = None
    written: str = ""


@dataclass(frozen=True)
class Person:
    name: str
    he: str
    his: str

    def __str__(self) -> str:
        return self.name


@dataclass
class World:
    rng: Random
    amounts: list[Amount] = field(default_factory=list)
    relations: list[tuple[str, Amount, list[Amount]]] = field(default_factory=list)
    cast: list[Person] = field(default_factory=list)
    in_order: bool = False

    def say(self, text: str) -> str:
        """With each choice made."""
        while found := re.search(r"\(([^()]*)\)", text):
            text = (
                text[: found.start()] + self.rng.choice(found[1].split("|")) + text[found.end() :]
            )
        return text

    def pick(self, items: list[str] | str, count: int) -> list[str]:
        options = items.split(", ") if isinstance(items, str) else items
        return self.rng.sample(options, min(count, len(options)))

    def one(self, items: list[str] | str) -> str:
        return self.pick(items, 1)[0]

    def person(self) -> Person:
        names, he, his = self.rng.choice(
            [(lexicon.WOMEN, "she", "her"), (lexicon.MEN, "he", "his")]
        )
        name = self.one([n for n in names if all(n != other.name for other in self.cast)])
        self.cast.append(Person(name, he, his))
        return self.cast[-1]

    def amount(self, value: Fraction | int, told: str, asked: str, vague: str = "") -> Amount:
        self.amounts.append(Amount(Fraction(value), told, asked, vague))
        return self.amounts[-1]

    def relate(self, op: str, whole: Amount, *parts: Amount) -> Amount:
        self.relations.append((op, whole, list(parts)))
        return whole

    def total(self, op: str, parts: list[Amount], told: str, asked: str, vague: str = "") -> Amount:
        values = [part.value for part in parts]
        value = sum(values, Fraction()) if op == "+" else reduce(Fraction.__mul__, values)
        return self.relate(op, self.amount(value, told, asked, vague), *parts)

    def gap(self, larger: Amount, smaller: Amount, told: str, asked: str) -> None:
        if larger.value > smaller.value:
            self.relate(
                "+", larger, smaller, self.amount(larger.value - smaller.value, told, asked)
            )

    def derived(self, stated: list[Amount]) -> dict[Amount, tuple[Expr, frozenset[Amount]]]:
        """For all that follows from `stated`: its shortest expression, and what is on the way."""
        known = {a: (number(a.value), frozenset([a])) for a in stated}
        while True:
            found: dict[Amount, tuple[Expr, frozenset[Amount]]] = {}
            for op, whole, parts in self.relations:
                if len(open_ := [a for a in (whole, *parts) if a not in known]) == 1:
                    inputs = [a for a in (whole, *parts) if a in known]
                    sign = op if open_[0] is whole else {"+": "-", "*": "/"}[op]
                    tree = reduce(lambda a, b: Expr(sign, (a, b)), (known[a][0] for a in inputs))
                    path = frozenset(open_).union(*(known[a][1] for a in inputs))
                    if open_[0] not in found or len(path) < len(found[open_[0]][1]):
                        found[open_[0]] = tree, path
            if not found:
                return known
            known |= found

    def problem(self, answerable: bool = True) -> WordProblem | None:
        """A story with needless facts mixed in; None if this draw gives none."""
        rng = self.rng
        goal = rng.choice([amount for amount in self.amounts if amount.asked])
        needed, passed = [goal], {goal}
        for _ in range(rng.choice([1, 1, 1, 1, 2, 2, 2, 3])):
            hidden = next((a for a in needed if not a.told or a is goal), rng.choice(needed))
            ways = [
                [a for a in (whole, *parts) if a is not hidden]
                for _, whole, parts in self.relations
                if hidden in (whole, *parts) and passed.intersection((whole, *parts)) <= {hidden}
            ]
            if ways:
                passed.add(hidden)
                needed = [a for a in needed if a is not hidden] + rng.choice(ways)
        if goal in needed or not all(
            a.told or any(b.companion is a for b in needed) for a in needed
        ):
            return None
        stated = list(dict.fromkeys(needed))
        for extra in rng.sample(self.amounts, min(rng.choice([0, 1, 2, 3, 4]), len(self.amounts))):
            if extra.told and extra not in self.derived(stated) and len(stated) < len(needed) + 2:
                stated.append(extra)
        stated += [a.companion for a in stated if a.companion and a.companion not in stated]
        if goal in stated or len({a.value for a in stated}) < len(stated):
            return None
        tree, path = self.derived(stated)[goal]
        if not answerable:
            stated.remove(rng.choice([a for a in stated if a in path]))
            if goal in self.derived(stated):
                return None
        text = self._told(stated, path, goal)
        if not answerable:
            return WordProblem("", text, ())
        return WordProblem("", text, (float(goal.value),), (infix(tree),))

    def _told(self, stated: list[Amount], path: frozenset[Amount], goal: Amount) -> str:
        def hinted(amount: Amount) -> bool:
            return amount is not goal or self.rng.random() < 0.5

        sentences = []
        for amount in self.amounts:
            if any(other.companion is amount for other in stated):
                continue
            if amount in stated and amount.told:
                text = amount.told.replace("#", amount.written or numeral(amount.value))
                sentences.append(text.replace("@", numeral((amount.companion or amount).value)))
            elif amount.vague and (amount.always or (amount in path and hinted(amount))):
                sentences.append(amount.vague)
        if not self.in_order and self.rng.random() < 0.7:
            self.rng.shuffle(sentences)
        return self.paragraph(sentences, goal.asked)

    def paragraph(self, facts: list[str], question: str) -> str:
        """Runs sentences together as people do: with pronouns, "and", and "if"."""
        rng, sentences = self.rng, list[str]()
        for fact in map(self.say, facts):
            shared = sentences and re.match(r"(.* )\$?\d", fact)
            if (
                shared
                and re.match(re.escape(shared[1]) + r"\$?\d", sentences[-1])
                and rng.random() < 0.7
            ):
                sentences[-1] += self.say("( and| and|,) ") + fact[len(shared[1]) :]
            else:
                sentences.append(fact)
        if self.cast and rng.random() < 0.25:
            sentences.insert(0, self.say(rng.choice(lexicon.OPENINGS).format(self.cast[0])))
        *sentences, question = self._with_pronouns([*sentences, self.say(question)])
        if len(sentences) > 1 and rng.random() < 0.3:
            at = rng.randrange(len(sentences) - 1)
            sentences[at : at + 2] = [
                self.say("( and |, and | while |, but )").join(sentences[at : at + 2])
            ]
        question = question[0].lower() + question[1:]
        if sentences and (form := rng.random()) < 0.35:
            last = sentences.pop()
            question = (
                f"if {last}{self.say('(,|,|)')} {question}"
                if form < 0.27
                else f"{question} if {last}"
            )
        stop = "." if re.search(r"(^|, )(find|determine) ", question) else "?"
        text = ". ".join(s[0].upper() + s[1:] for s in [*sentences, question]) + stop
        text = re.sub(r"\ba(?= [aeio])", "an", re.sub(r" +", " ", text))
        text = re.sub(r" (?=[,.?] |[.?]$)| of(?= of )", "", text)
        return text.lower() if rng.random() < 0.1 else text

    def _with_pronouns(self, sentences: list[str]) -> list[str]:
        result, seen = [], list[Person]()
        for sentence in sentences:
            if seen and sum(p.he == seen[0].he for p in seen) == 1 and self.rng.random() < 0.65:
                lead, named = seen[0], re.escape(seen[0].name)
                if not any(p.name in sentence for p in self.cast if p is not lead):
                    subject = rf"(^|\b(?:did|does|will|can|then|later|now|next|that),? ){named} "
                    sentence = re.sub(subject, rf"\1{lead.he} ", sentence)
            seen += [p for p in self.cast if p.name in sentence and p not in seen]
            result.append(sentence)
        return result
