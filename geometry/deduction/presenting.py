"""A checked derivation as the few steps that a reader wants: bookkeeping is folded away."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from geometry.deduction.checker import Inference
from geometry.deduction.figure import Figure
from geometry.deduction.rules import ONE_LINE
from geometry.deduction.tracing import INCIDENCES
from geometry.wording import describe, is_angular, words
from mwp_core.derivation import Step
from mwp_core.expression import Expr, call

LONG = 40  # characters: a longer exact value is shown as a decimal


def present(
    derivation: Sequence[Inference],
    figure: Figure,
    origins: Mapping[Expr, tuple[str, str]],
    working: Mapping[Expr, Expr] | None = None,
) -> tuple[Step, ...]:
    """`origins` gives the wording and the reason of facts that are not plain givens. Those that
    share them share a step. `working` is the arithmetic to show on the way to a value."""
    users = Counter(use for step in derivation for use in step.uses)
    plain: set[int] = set()  # the steps that only say what lies on what
    shown: list[tuple[list[str], str, set[int], set[str]]] = []
    stands_for: dict[int, set[int]] = {}
    places: dict[tuple[str, str] | None, int] = {}
    incidences = [
        step.claim
        for step in derivation
        if step.given and step.claim.op in INCIDENCES and step.claim not in origins
    ]
    for place, step in enumerate(derivation):
        claim, uses = step.claim, set().union(*(stands_for[use] for use in step.uses))
        points = claim.symbols & figure.index.keys()
        if claim.op in INCIDENCES and (
            step.given or (step.rule is ONE_LINE and plain >= {*step.uses})
        ):
            plain.add(place)
        if step.given and (claim in origins or claim in incidences):
            text, reason = origin = origins.get(claim) or ("; ".join(describe(incidences)), "given")
            if origin not in places:
                places[origin] = len(shown)
                shown.append(([text], reason, set(), set()))
            shown[places[origin]][3].update(points)
            stands_for[place] = {places[origin]}
            continue
        folded = place in plain or _is_bookkeeping(step, plain) or _is_chain(step, derivation)
        if users[place] and not step.given and folded:
            plain.update([place] * (plain >= {*step.uses}))
            stands_for[place] = uses
            continue
        text, reason = _worded(claim, figure, (working or {}).get(claim)), _reason(step)
        last = [u for u in step.uses if stands_for[u] == {len(shown) - 1} and users[u] == 1]
        formula = last and (derivation[last[0]].rule or derivation[last[0]].name)
        again = (
            last
            and not users[place]
            and len(step.uses) == 1
            and _is_restated(claim, derivation[last[0]].claim)
        )
        if again or (formula and reason == "algebra" and len(shown[-1][0]) == 1):
            shown[-1][0][len(shown[-1][0]) - bool(again or text in shown[-1][0]) :] = [text]
            shown[-1][2].update(uses - {len(shown) - 1})
            shown[-1][3].update(points)
        else:
            shown.append(([text], reason, uses, points))
        stands_for[place] = {len(shown) - 1}
    return tuple(
        Step(
            number, ", so ".join(texts), reason, (*sorted(u + 1 for u in uses),), (*sorted(points),)
        )
        for number, (texts, reason, uses, points) in enumerate(shown, 1)
    )


def _is_bookkeeping(step: Inference, plain: set[int]) -> bool:
    """It says again what one step says, with other points of the same lines and circles."""
    others = [use for use in step.uses if use not in plain]
    if step.rule:
        return False
    return (
        len(others) < 2
        if step.claim.op != "Equals"
        else not others and not is_angular(step.claim.args[0])
    )


def _is_chain(step: Inference, derivation: Sequence[Inference]) -> bool:
    """OA = OC, from the givens OA = OB and OB = OC."""
    used = [derivation[use] for use in step.uses]
    claims = [step.claim, *(other.claim for other in used)]
    lengths = all(c.op == "Equals" and c.args[0].op == c.args[1].op == "LengthOf" for c in claims)
    return lengths and not step.rule and all(other.given for other in used)


def _is_restated(goal: Expr, before: Expr) -> bool:
    """The goal is a value under another name, or the ratio that has just given an angle."""
    if goal.op != "Equals" or before.op != "Equals" or not before.args[1].is_constant:
        return False
    same = goal.args[1] == before.args[1] and goal.args[0].op == before.args[0].op == "AreaOf"
    return same or (
        goal.args[0].op in ("SinOf", "CosOf", "TanOf") and before.args[1].op != "number"
    )


def _reason(step: Inference) -> str:
    if step.given:
        return "given"
    return step.rule.name if step.rule else step.name or "algebra"


def _worded(claim: Expr, figure: Figure, working: Expr | None) -> str:
    def plainer(node: Expr) -> Expr:
        if node.op == "Sweep":
            a, centre, b = (figure.index[point.name] for point in node.args)
            arc = call("Arc", *node.args[::2])
            return call("MeasureOf", call("Major", arc) if figure.side[a, centre, b] < 0 else arc)
        return node

    claim = claim.rewrite(plainer)
    if claim.op != "Equals" or not claim.args[1].is_constant:
        text = re.sub(r"(sin|cos|tan)\(m(∠\w+)\)", r"\1 \2", words(claim))
        return re.sub(r"(?<![\d/])1/2(?=[·(])", "½", text).replace("the area", "area")
    left, _, right = words(claim).removeprefix("the ").partition(" = ")
    if working and len(sums := words(working)) <= 2 * LONG and sums != words(claim.args[1]):
        left += f" = {sums}"
    if len(right) > LONG:
        return f"{left} ≈ {claim.args[1].evaluate():.5g}{'°' * is_angular(claim.args[0])}"
    return f"{left} = {right}"
