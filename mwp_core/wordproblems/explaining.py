"""Writes a program out as numbered steps: what is given, what was known, and each calculation."""

import re

from mwp_core.dag import Dag
from mwp_core.expression import Expr, number, symbol
from mwp_core.printing import infix, numeral
from mwp_core.wordproblems.generation.lexicon import plural
from mwp_core.wordproblems.knowledge import Fact, Knowledge
from mwp_core.wordproblems.programs import PI, filled, quantities_in, value_of
from mwp_core.wordproblems.ranking import Candidate
from mwp_core.wordproblems.result import Result, Working, written
from mwp_core.wordproblems.story import Story

_REASONS = {
    "+": "add", "-": "subtract", "*": "multiply", "/": "divide", "^": "power",
    "floor": "divide and round down", "ceil": "divide and round up", "mod": "remainder",
    "gcd": "greatest common divisor", "lcm": "least common multiple",
}  # fmt: skip


def counted(name: str, count: object = 2) -> str:
    """A unit's name for so many of it."""
    return name if count == 1 or not name.isascii() else plural(name)


def sentence(fact: Fact, knowledge: Knowledge) -> str:
    """
    >>> from mwp_core.wordproblems.knowledge import load
    >>> sentence(next(load().facts(["spider", "leg"])), load())
    '1 spider has 8 legs'
    """
    verb = (
        "="
        if knowledge.converts(fact.part)
        else "has"
        if fact.value != 1 or fact.part == "head"
        else "is"
    )
    return f"1 {fact.whole} {verb} {numeral(fact.value)} {counted(fact.part, fact.value)}"


def quoted(story: Story, index: int) -> str:
    """A number with the words around it, as far as its clause goes and no other number comes."""
    numerals = [quantity.numeral for quantity in story.quantities]
    start, end = numerals[index].start, numerals[index].end
    after = story.text[end : numerals[index + 1].start if numerals[index + 1 :] else None]
    words = re.match(
        r"(?:(?! (?:and|but|while|if|how) )[^,.;?!:$]){0,28}(?![A-Za-z])", after, re.IGNORECASE
    )
    tail = re.sub(
        r"(?: (?:a|an|the|for|of|to|at|in|on|is|are|by|with|his|her))+ ?$",
        "",
        words[0] if words else "",
    )
    return (
        story.text[start - (story.text[start - 1 : start] in tuple("$€£¥")) : end] + tail
    ).strip()


def explain(candidate: Candidate, story: Story, knowledge: Knowledge) -> Result:
    steps = Working()
    add = steps.add
    program, outcome, ids = candidate.program, candidate.outcome, {}
    for n in sorted(quantities_in(program)):
        fact = n - len(story.quantities)
        said = (
            (quoted(story, n), "given")
            if fact < 0
            else (sentence(story.facts[fact], knowledge), "known fact")
        )
        ids[symbol(f"n{n}")] = add(*said)
    if any(node.value == PI for statement in program for node in statement.walk()):
        ids[number(PI)] = add("π ≈ 3.14", "known fact")

    def sources(tree: Expr) -> list[int]:
        return [ids[node] for node in tree.walk() if node in ids]

    if outcome.unknowns:
        equations = [written(filled(s, story.values)) for s in program if s.op == "="]
        stated = [
            add(text, "equation", *sources(s))
            for text, s in zip(equations, (s for s in program if s.op == "="), strict=True)
        ]
        solved = add(
            ", ".join(f"{name} = {infix(v, 'unicode')}" for name, v in outcome.unknowns.items()),
            "solve",
            *stated,
        )
        for tree, value in zip((s for s in program if s.op != "="), outcome.asked, strict=False):
            if tree.args:
                add(
                    f"{written(filled(tree, story.values))} = {infix(value, 'unicode')}",
                    "substitute",
                    solved,
                    *sources(tree),
                )
    else:
        equations = [
            f"{name} = {written(filled(s, story.values))}"
            for name, s in zip("xyzuvwabcdefgh", program, strict=False)
        ]
        dag, values, places = Dag.of(*program), list[Expr](), list[int | None]()
        for node in dag.nodes:
            tree = (
                Expr(node.head.op, tuple(values[n] for n in node.uses))
                if node.uses
                else filled(node.head, story.values)
            )
            values.append(number(value_of(tree)))
            uses = filter(None, (places[n] for n in node.uses))
            claim = f"{written(tree)} = {infix(values[-1])}"
            places.append(add(claim, _REASONS[tree.op], *uses) if node.uses else ids.get(node.head))
    percent = re.search(
        r"what (is the )?percent|百分之几", story.text[story.question :], re.IGNORECASE
    )
    unit = (
        counted(story.asked)
        if story.asked in knowledge.names and story.asked not in ("animal", "vehicle")
        else None
    )
    return Result(
        "solved",
        outcome.values,
        outcome.scored(by_unknowns=True),
        tuple(equations),
        tuple(steps),
        candidate.confidence,
        tuple(infix(value, "unicode") for value in outcome.asked),
        "%" if percent and story.language == "en" else unit,
    )
