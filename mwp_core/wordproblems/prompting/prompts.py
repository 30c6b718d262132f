"""What the methods say to the model. The worked examples are the project's own."""

from collections.abc import Iterable

from mwp_core.language import Message

Examples = Iterable[tuple[str, str]]

_PROBLEMS = (
    "A baker had 24 rolls. She sold 9 and then baked 15 more. How many rolls does she have now?",
    "A class of 28 pupils and 2 teachers rides in vans that hold 6 people. Each van costs $40."
    " What do the vans cost?",
    "A rope is 45 m long. One piece of it is twice as long as the other. How long is the shorter?",
)
_REASONING = (
    "After selling, she had 24 - 9 = 15 rolls.\nAfter baking, she has 15 + 15 = 30 rolls.\n"
    "The answer is 30.",
    "There are 28 + 2 = 30 people.\nThey need 30 / 6 = 5 vans.\n"
    "The vans cost 5 * 40 = 200 dollars.\nThe answer is 200.",
    "The rope is 1 + 2 = 3 shorter pieces long.\nThe shorter piece is 45 / 3 = 15 m.\n"
    "The answer is 15.",
)
_PROGRAMS = (
    "rolls = 24\nsold = 9\nbaked = 15\nans = rolls - sold + baked",
    "people = 28 + 2\nvans = ceil(people / 6)\nans = vans * 40",
    "shorter = Symbol('shorter')\nans = solve(Eq(shorter + 2 * shorter, 45), shorter)[0]",
)
_PARTS = (
    "How many rolls were left after selling?",
    "How many people are there?\nHow many vans do they need?",
    "How many shorter pieces make the whole rope?",
)


def _as_function(program: str) -> str:
    lines = program.replace("ans = ", "return ").split("\n")
    return "\n    ".join(["def solution():", *lines])


_LIMITS = "Use no imports and no attributes. Symbol, Eq, solve, sqrt, floor and ceil are there."
REASON = (
    'Solve the problem step by step. End with "The answer is" and the number, or with'
    ' "The answer is unknown" if it has none.',
    tuple(zip(_PROBLEMS, _REASONING, strict=True)),
)
POT = (
    f"Write Python that puts the answer in ans. {_LIMITS}",
    tuple((q, f"```python\n{p}\n```") for q, p in zip(_PROBLEMS, _PROGRAMS, strict=True)),
)
PAL = (
    f"Write a Python function solution() that returns the answer. {_LIMITS}",
    tuple(
        (q, f"```python\n{_as_function(p)}\n```") for q, p in zip(_PROBLEMS, _PROGRAMS, strict=True)
    ),
)
DECOMPOSE = (
    "List the simpler questions that must be answered first, one on each line.",
    tuple(zip(_PROBLEMS, _PARTS, strict=True)),
)
CONTINUE = (
    'Give only the next step, on one line. If the steps have the answer, write "The answer is" it.',
    (
        (f"{_PROBLEMS[1]}\nSteps so far:\n", "There are 28 + 2 = 30 people."),
        (
            f"{_PROBLEMS[0]}\nSteps so far:\n{_REASONING[0].rpartition('The')[0]}",
            "The answer is 30.",
        ),
    ),
)
RATE = "Can these steps lead to the right answer? Reply with one word: sure, likely or impossible."
MERGE = "These tries at the problem may have mistakes. Take what is right in each, and solve it."
CRITIQUE = (
    "Is that a sensible answer to the problem? If the program is wrong, say why and write it"
    " again. If it is right, write it again unchanged."
)


def chat(style: tuple[str, Examples], problem: str) -> list[Message]:
    """The instruction, its examples as turns of a conversation, and then the problem."""
    instruction, examples = style
    texts = [*(text for pair in examples for text in pair), problem]
    texts[0] = f"{instruction}\n\n{texts[0]}"
    return [Message(text, role="assistant" if n % 2 else "user") for n, text in enumerate(texts)]
