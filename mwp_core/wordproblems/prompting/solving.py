"""A prompting method's attempts as a result."""

from mwp_core.derivation import Step
from mwp_core.expression import number
from mwp_core.language import ModelError
from mwp_core.printing import infix
from mwp_core.wordproblems.prompting.methods import METHODS, Task, vote
from mwp_core.wordproblems.result import Result


def solve(task: Task, method: str, min_confidence: float) -> Result:
    try:
        best, confidence = vote(METHODS[method](task))
    except ModelError as error:
        return Result("error", method=method, message=str(error))
    if best.fault or confidence < min_confidence:
        cause = best.fault or "too few of the model's tries agree on an answer"
        return Result("unsolved", method=method, message=cause)
    values = tuple(map(float, best.values))
    return Result(
        "solved",
        values=values,
        unknowns=values,
        equations=best.equations,
        steps=tuple(Step(n, *step) for n, step in enumerate(best.steps, 1)),
        confidence=round(confidence, 4),
        exact=tuple(infix(number(value), "unicode") for value in best.values),
        method=method,
        message="the arithmetic is checked, but the model's reading of the story is not",
    )
