"""`--method program`: the first program gives the answer, unless the figure refutes it."""

from dataclasses import replace
from pathlib import Path

from geometry.answers import pick_choice
from geometry.posing import Posed, Settled
from geometry.programs.decoding import search
from geometry.programs.language import OPERATIONS, read, worked
from geometry.programs.observing import observe
from geometry.proposals import offered
from geometry.rationales.checking import judge_answer
from geometry.result import Claim, Result
from mwp_core.derivation import Step
from mwp_core.expression import Expr
from mwp_core.printing import infix


def solve(posed: Posed, settled: Settled, weights: Path | None) -> Result:
    """The choice is NGS's: that of the first of the ten programs that matches one."""
    seen, fitted = observe(posed.figure, posed.text, settled.asked or posed.given), settled.result
    if not seen.numbers or not (found := search(seen, weights)):
        cause = "no program was found" if seen.numbers else "a program needs a number to work on"
        silent = Result("undetermined", facts=fitted.facts, message=cause)
        return fitted if fitted.status == "error" else silent
    programs = tuple(
        Claim(each.program, judge_answer(each.value, fitted), each.value, fitted.value)
        for each in found
    )
    steps, value = _steps(found[0].program, seen.numbers)
    if fitted.answers[1:]:
        note = "a program answers only the first thing that is asked"
        fitted = replace(fitted, answers=fitted.answers[:1], message=note)
    result = offered(fitted, value, programs[0].verdict, "the program", posed.choices)
    if settled.asked and fitted.status == "error":  # the question does not suit the figure
        result = replace(fitted, check="unchecked")
    letters = ((pick_choice([each.value or 0], posed.choices), each) for each in programs)
    letter, chosen = next((pair for pair in letters if pair[0]), (None, programs[0]))
    return replace(
        result,
        choice=letter if chosen.verdict != "refuted" else None,
        steps=steps if result.answers else (),
        numbers=tuple(infix(number, "unicode") for number in seen.numbers),
        programs=programs,
    )


def _steps(program: str, numbers: tuple[Expr, ...]) -> tuple[tuple[Step, ...], Expr]:
    dag, steps, places = read(program), list[Step](), dict[int, int]()
    done = worked(dag, numbers)
    for place, (node, pair) in enumerate(zip(dag.nodes, done, strict=True)):
        if node.uses:
            places[place] = len(steps) + 1
            claim = " = ".join(dict.fromkeys(infix(side, "unicode") for side in pair))
            uses = tuple(sorted({places[use] for use in node.uses if use in places}))
            steps.append(Step(places[place], claim, OPERATIONS[node.head.op].reason, uses))
    return tuple(steps), done[-1][1]
