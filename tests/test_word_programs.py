"""Programs, their equivalent spellings, equation sets, the checks on them, and the story generator."""

from fractions import Fraction
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mathsets.wordproblems import WordProblem
from mwp_core.expression import Expr
from mwp_core.wordproblems import knowledge, programs, ranking, systems, targets
from mwp_core.wordproblems.alignment import align, statement
from mwp_core.wordproblems.curriculum import Sources, without_twins
from mwp_core.wordproblems.explaining import explain
from mwp_core.wordproblems.generation import stories
from mwp_core.wordproblems.story import read

STORY = "Ada has 23 pens, 7 cups, 11 hats and 5 keys. How many?"


def program(*texts):
    """With a, b, c and d for a story's numbers."""
    slot = {letter: Expr("symbol", name=f"n{n}") for n, letter in enumerate("abcd")}
    return tuple(statement(t).rewrite(lambda node: slot.get(node.name, node)) for t in texts)


def candidates(text, *proposals):
    scored = [(score, program(*texts)) for score, *texts in proposals]
    return ranking.ranked(scored, 1.0, read(text), knowledge.load())


def test_equivalent_expressions_are_one_target():
    spellings = ["23 - 7 + 11 * 5", "5 * 11 - (7 - 23)", "23 + 11 * 5 - 7"]
    found = [align(WordProblem("", STORY, (71,), (text,))).targets[0][0] for text in spellings]
    assert len(set(map(targets.as_tree, found))) == 1


@given(st.integers(0, 10**6), st.booleans(), st.randoms(use_true_random=False))
def test_every_order_of_right_moves_gives_the_answer(seed, algebra, rng):
    problem = (stories.equations if algebra else stories.arithmetic)(Random(seed))
    if not (example := align(problem)):
        return
    trees = [
        programs.operand(n) for n in range(programs.FIRST_QUANTITY + len(example.story.values))
    ]
    left, stated = rng.choice(example.targets), []
    while left:
        op, i, j = move = rng.choice(sorted(targets.moves(left)))
        left = targets.after(left, move, len(trees))
        trees.append(trees[i] if op == "ask" else Expr(op, (trees[i], trees[j])))
        stated += trees[-1:] * (op in ("=", "ask"))
    [outcome] = systems.run(
        [programs.filled(s, example.story.values) for s in stated or trees[-1:]]
    )
    assert problem.is_right(outcome.values)


def test_nearly_all_generated_stories_can_be_learned_from():
    problems = [
        draw(Random(n)) for n in range(300) for draw in (stories.arithmetic, stories.equations)
    ]
    assert sum(align(problem) is not None for problem in problems) >= 594
    assert not any(set("#@|(){}") & set(problem.question) for problem in problems)
    assert len({problem.question for problem in problems}) > 590


@given(st.integers(0, 10**6))
def test_a_story_without_a_needed_fact_has_no_target(seed):
    assert align(stories.arithmetic(Random(seed), answerable=False)).targets == ()


def test_a_written_solution_gives_further_questions():
    working = (
        ("Ada buys 3*4 = <<3*4=12>>12 pens.", "3*4=12"),
        ("So <<12-5=7>>7 are left.", "12-5=7"),
    )
    text = "Ada has 3 packs of 4 pens. She loses 5. How many are left?"
    [step] = stories.earlier_steps(problem := WordProblem("", text, (7,), (), working))
    assert (step.question, step.answers) == (text[:-18] + "Ada buys how many pens?", (12,))
    assert len(targets.slots(align(problem).targets[0][0])) == 3


@pytest.mark.parametrize(
    ("texts", "roots"),
    [
        (["x + y = 35", "2x + 4y = 94"], [(23, 12)]),
        (["x + y + z = 6", "y = x + 1", "z = y + 1", "z", "x"], [(3, 1)]),
        (["x * y = 40", "x = y + 3"], [(-5, -8), (8, 5)]),
        (["x^2 = 2"], [(-(2**0.5),), (2**0.5,)]),
        (["x^2/(x - 1) = 1/(x - 1)"], [(-1,)]),
        (["x + y = 3", "2x + 2y = 6"], []),
        (["x + y = 3", "x + y = 4"], []),
        (["x^2 = -1"], []),
        (["x^3 = 8"], []),
        (["1/0"], []),
    ],
)
def test_equation_sets(texts, roots):
    found = sorted(outcome.values for outcome in systems.run(list(map(statement, texts))))
    assert found == [pytest.approx(root) for root in roots]


def test_only_the_roots_that_the_story_allows():
    plot = "A plot is 3 m longer than wide, and covers 40 square m. How wide is it?"
    [found] = candidates(plot, (0, "x * (x + a) = b"))
    assert (found.outcome.values, found.others) == ((5,), ())
    [found] = candidates(
        "A number times 3 more than itself is 40. Find it.", (0, "x * (x + a) = b")
    )
    assert len(found.others) == 1


@pytest.mark.parametrize(
    ("text", "likelier", "right"),
    [
        ("Ada has 9 pens and loses 4 pens. How many pens has she?", "b - a", "a - b"),
        ("9 pens go in each of 4 cups. How many pens are there?", "a / b", "a * b"),
        ("Ada walks 3 miles per hour for 2 hours. How many miles is that?", "a + b", "a * b"),
        ("Ada earns $6 an hour for 20 minutes. How much is that?", "a * b", "a * b / c"),
    ],
)
def test_sense_and_units_overrule_a_likelier_program(text, likelier, right):
    assert candidates(text, (-0.7, likelier), (-0.8, right))[0].program == program(right)


def test_the_fitted_confidence_matches_how_often_it_is_right():
    [found] = candidates(STORY, (-0.1, "a + b"))
    weights = ranking.fit([[(found, n % 4 > 0)] for n in range(400)])
    [fitted] = ranking.ranked([(-0.1, found.program)], 1.0, read(STORY), knowledge.load(), weights)
    assert fitted.confidence == pytest.approx(0.75, abs=0.01)


def test_steps_reuse_a_result_and_name_the_facts():
    text = "A tap runs 4 minutes and then 26 minutes. How many hours is twice that?"
    [found] = candidates(text, (0, "((a + b) + (a + b)) / d"))
    result = explain(found, read(text), knowledge.load())
    claims = [step.claim for step in result.steps]
    assert claims[2:] == ["1 hour = 60 minutes", "4 + 26 = 30", "30 + 30 = 60", "60 ÷ 60 = 1"]
    assert (result.steps[4].uses, result.equations) == ((4,), ("x = (4 + 26 + (4 + 26)) ÷ 60",))
    assert programs.value_of(statement("Mod(17, 5)")) == Fraction(2)


def test_twins_of_scored_problems_are_not_trained_on():
    def problem(text):
        return WordProblem("", text, (1,))

    scored = [problem("Ada has 3 pens and buys 4 more. How many has she?")]
    twins = [
        "ada has 8 pens and buys 9 more . how many has she ?",
        "Ben has three pens and buys 4 more. How many has he?",
    ]
    other = problem("Take 3 from 4.")
    assert without_twins(Sources([*map(problem, twins), other, other], scored), ["en"]) == [other]
