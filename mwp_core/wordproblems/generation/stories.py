"""Draws a story of some kind, or a variation on a given one."""

import re
from collections.abc import Iterator
from dataclasses import replace
from random import Random

from mathsets.wordproblems import WordProblem
from mwp_core.printing import infix
from mwp_core.wordproblems import systems, targets
from mwp_core.wordproblems.alignment import Example, statement, worked
from mwp_core.wordproblems.generation import algebra, lexicon, products, sums
from mwp_core.wordproblems.generation.world import World
from mwp_core.wordproblems.programs import FIRST_QUANTITY, value_of
from mwp_core.wordproblems.story import read

SCHEMAS = [
    *[sums.possessions, sums.table, products.groups] * 5,
    *[sums.crowds, sums.targets, products.rates, products.shopping] * 2,
    sums.sizes,
    products.parts,
]
_SMALL_TALK = (
    "(What is|Where is|Who has|What color is) the (name of the |oldest |nearest |best |)"
    "(shop|school|dog|river|teacher)?",
    "(Who|Which one) (has|got|bought) (more|the most|fewer)?",
    "(Is|Was) that (enough|fair|true|a lot)?",
    "(Why|When|Where) did (that happen|they go|it start)?",
    "(It was a (good|long|rainy) day|Then they went home|Please call me back|Thank you very much).",
    "How (old is the (captain|driver|teacher)|(tall|heavy) is the (owner|building)"
    "|fast is the train|far away is the moon)?",
)
_SMALL_TALK_ZH = (
    "(船长|老师|司机)今年多少岁?",
    "(他|她|这个地方)叫什么名字?",
    "(今天天气很好|大家都很高兴|请尽快回复).",
    "(为什么|是什么颜色|谁的多)?",
)


def arithmetic(rng: Random, answerable: bool = True) -> WordProblem:
    """A story of one to three steps.

    >>> problem = arithmetic(Random(1))
    >>> problem.is_right(systems.run([statement(problem.equations[0])])[0].values)
    True
    """
    schema = rng.choice(SCHEMAS)
    while True:
        schema(world := World(rng))
        if problem := world.problem(answerable):
            return problem


def equations(rng: Random) -> WordProblem:
    writer = rng.choice(algebra.WRITERS)
    while True:
        facts, question, statements = writer(world := World(rng))
        if outcomes := systems.run([statement(text) for text in statements]):
            text = world.paragraph(facts, question)
            return WordProblem("", text, outcomes[0].values, tuple(statements))


def earlier_steps(problem: WordProblem) -> Iterator[WordProblem]:
    """The same story, asking for what each sentence of its written solution finds on the way."""
    story = read(problem.question)
    trees = worked([sums for _, sums in problem.working], story, problem.answers[0])
    for (sentence, _), tree in zip(problem.working[:-1], trees, strict=False):
        found = re.fullmatch(
            r"([A-Za-z' ,]{8,}) \$?[\d(.][-+*/x×=$.,()\d ]*<<.*>>[\d.,]*\d( [A-Za-z' ]+)?\.?",
            sentence,
        )
        if found and story.question and not story.text[story.question :].lstrip().startswith("If"):
            lead = re.sub(
                r"^(So|Then|Thus|Therefore|This means|That means|First|Next)( that)?,? ",
                "",
                found[1],
            )
            asks = "how much" if "$" in sentence or not found[2] else "how many"
            question = f"{lead[0].upper()}{lead[1:]} {asks}{found[2] or ''}?"
            text = f"{story.text[: story.question]} {question}"
            yield WordProblem("", text, (float(value_of(tree)),), (infix(tree),))


def distracted(problem: WordProblem, rng: Random) -> WordProblem:
    """With a count of something else beside the things that the question names."""
    story = read(problem.question)
    for quantity in rng.sample(story.quantities, len(story.quantities)):
        start, end = quantity.numeral.start, quantity.numeral.end
        noun = re.match(r" [a-z]+s\b(?! of)", story.text[end:])
        other = rng.choice(rng.choice(lexicon.FAMILIES).things)
        if (
            noun
            and quantity.unit == story.asked != ""
            and quantity.unit not in story.names
            and other not in story.text
        ):
            extra, at = (
                f"{rng.randint(2, 2 * abs(int(quantity.numeral.value)) + 9)} {other}",
                end + noun.end(),
            )
            before, after = (
                (story.text[:start], story.text[start:]),
                (story.text[:at], story.text[at:]),
            )
            text = (
                f"{extra} and ".join(before) if rng.random() < 0.5 else f" and {extra}".join(after)
            )
            return replace(problem, question=text)
    return problem


def spoiled(example: Example, rng: Random) -> WordProblem:
    """The story with a needed number or its question taken out, so that it has no answer."""
    story, chinese = example.story, example.story.language == "zh"
    used = {slot - FIRST_QUANTITY for term in example.targets[0] for slot in targets.slots(term)}
    needed = [
        q.numeral
        for n, q in enumerate(story.quantities)
        if n in used and q.numeral.kind == "number" and story.values.count(q.numeral.value) == 1
    ]
    if needed and rng.random() < 0.7:
        gone = rng.choice(needed)
        before, after = story.text[: gone.start], story.text[gone.end :]
        if rng.random() < 0.5:
            vague = rng.choice(["一些", "若干"] if chinese else ["some", "several", "many"])
            return WordProblem("", before.removesuffix("$") + vague + after, ())
        clause = r"[^,.?]*"
        if found := re.match(clause + "[,.] ?(?=.)", after):
            return WordProblem(
                "", re.sub(clause + "$", "", before) + " " + after[found.end() :], ()
            )
    body = story.text[: story.question or story.text.rfind(",") + 1]
    return WordProblem(
        "", f"{body} {World(rng).say(rng.choice(_SMALL_TALK_ZH if chinese else _SMALL_TALK))}", ()
    )
