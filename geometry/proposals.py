"""What becomes of an answer that a network or a language model proposes."""

from collections.abc import Sequence
from dataclasses import replace

from geometry.answers import pick_choice
from geometry.result import Answer, Result, Verdict
from mwp_core.expression import Expr
from mwp_core.printing import infix


def offered(
    fitted: Result,
    proposed: Expr,
    verdict: Verdict,
    source: str,
    choices: Sequence[str],
    slip: str | None = None,
) -> Result:
    """`fitted` is the engine's result. `slip` is a refuted claim on the way to the answer.

    The engine only ever withholds an answer. It never puts its own in the place of a wrong one.
    """
    value = proposed.evaluate()
    silent = Result("undetermined", facts=fitted.facts, conflict=fitted.conflict, check=verdict)
    if verdict == "confirmed":
        return replace(fitted, steps=(), verified="fit", check=verdict)
    if verdict == "refuted":
        known = ", ".join(each.text for each in fitted.answers) or fitted.message
        return replace(silent, message=f"{source}'s answer, {value:.6g}, is refuted: {known}")
    if fitted.status in ("ambiguous", "contradictory"):
        return replace(fitted, check=verdict, choice=None)
    if slip:
        cause = f"{source}'s answer cannot be checked, and rests on “{slip}”, which is refuted"
        return replace(silent, message=cause)
    text = infix(proposed, "unicode") + f" ≈ {value:.4g}" * (proposed.value is None)
    why = fitted.message or "the engine's answer is not a number"
    return replace(
        silent,
        status="assumed",
        value=value,
        choice=pick_choice([value], choices),
        answers=(Answer("the answer", value, value, None, None, f"{text} (unchecked)"),),
        assumptions=(f"{source} is right, which could not be checked: {why}",),
    )
