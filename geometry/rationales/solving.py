"""`--method vlm`: a model's rationale and answer, each checked against the fitted figure."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from geometry.posing import Posed, Settled
from geometry.proposals import offered
from geometry.rationales.checking import check_claims, judge_answer
from geometry.rationales.claims import quantity_in
from geometry.rationales.conversations import request
from geometry.result import Claim, Result
from mwp_core.errors import InputError
from mwp_core.expression import Expr
from mwp_core.language import LanguageModel, Message, Reply

_GRAVITY = ("confirmed", "unchecked", "refuted")
_REMARK = re.compile(
    r"\s*(?:\b(?:since|because|as|where|which|by|or)\b|\((?=[a-z]{2}|≈|\\approx)).*"
)
_RELATION = re.compile(r"=|≈|\\approx|\b(?:is|about|approximately)\b")


def answers_in(
    reply: Reply, goals: Sequence[str] = (), unit: str | None = None
) -> list[tuple[Expr, str]]:
    """The number that a reply gives for each goal, and how it is printed. None, if that is unclear.

    Several are matched to the goals by name if they all have one, and otherwise by order.
    """
    last = reply.text.strip().rpartition("\n")[2] * reply.whole
    concluded = re.search(r"\b(?:Therefore|Thus|Hence|So)\b,?(.{1,200})$", last)
    said = reply.answer or Reply(f"Answer: {concluded[1] if concluded else ''}").answer or ""
    said = _REMARK.sub("", re.sub(r"\\[,; ]|\\q?quad", " ", said))
    found: dict[str, tuple[Expr, str]] = {}
    for place, part in enumerate(re.split(r",(?!\d{3}\b)|;|\band\b", said)):
        *names, printed = _RELATION.split(part)
        with suppress(InputError):
            if (value := quantity_in(printed, (), (), unit)) and value.is_constant:
                value.evaluate()
                name = "".join(re.findall(r"[\w∠]+", "".join(names[:1]))[-1:])
                known = next((goal for goal in goals if name and goal.endswith(name)), None)
                found[known or str(place)] = value, printed.strip()
    if goals and set(goals) <= set(found):
        return [found[goal] for goal in goals]
    named = reply.answer and not set(goals) & set(found)
    return list(found.values()) if named and len(found) == max(len(goals), 1) else []


def solve(posed: Posed, settled: Settled, model: LanguageModel) -> Result:
    """The choices are not shown to the model."""
    images, fitted = (posed.figure.picture.png(),) if posed.figure else (), settled.result
    [reply] = model.ask([Message(request(posed.statement), images)])
    claims = check_claims(reply.text, settled.finding)
    unit = (fitted.unit or "").rstrip("²°") or None
    if not (found := answers_in(reply, [each.goal for each in fitted.answers], unit)):
        cause = (
            "gives no answer that can be read" if reply.whole else "was cut short by --max-tokens"
        )
        result = Result("error", facts=fitted.facts, message=f"the model's reply {cause}")
    else:
        slip = next((claim.text for claim in claims if claim.verdict == "refuted"), None)
        verdicts = [
            judge_answer(v.evaluate(), fitted, text, n) for n, (v, text) in enumerate(found)
        ]
        known = [*(each.value for each in fitted.answers), None]
        claims += [
            Claim(f"Answer: {text}", verdict, value.evaluate(), figure)
            for (value, text), verdict, figure in zip(found, verdicts, known, strict=False)
        ]
        worst = max(range(len(found)), key=lambda n: _GRAVITY.index(verdicts[n]))
        result = offered(fitted, found[worst][0], verdicts[worst], "the model", posed.choices, slip)
    return replace(result, rationale=reply.text.strip(), claims=tuple(claims))
