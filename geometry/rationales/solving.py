"""`--method vlm`: a model's rationale and answer, each checked against the fitted figure."""

import re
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


def answer_in(reply: Reply) -> tuple[Expr, str] | None:
    """The number that a reply gives as its answer, and how it is printed."""
    printed = re.split(r"=|≈|\\approx|\bis\b|\babout\b|\bapproximately\b", reply.answer or "")[-1]
    value = quantity_in(printed, (), ())
    with suppress(InputError):
        if value and value.is_constant:
            value.evaluate()
            return value, printed.strip()
    return None


def solve(posed: Posed, settled: Settled, model: LanguageModel) -> Result:
    """The choices are not shown to the model."""
    images = (posed.figure.picture.png(),) if posed.figure else ()
    [reply] = model.ask([Message(request(posed.statement), images)])
    claims = tuple(check_claims(reply.text, settled.finding))
    said = Result("error", facts=settled.result.facts, rationale=reply.text.strip(), claims=claims)
    if not (found := answer_in(reply)):
        cause = "gives no answer" if reply.whole else "was cut short by --max-tokens"
        return replace(said, message=f"the model's reply {cause}")
    value, printed = found
    verdict = judge_answer(value.evaluate(), settled.result, printed)
    answer = Claim(f"Answer: {printed}", verdict, value.evaluate(), settled.result.value)
    wrong = next((claim.text for claim in claims if claim.verdict == "refuted"), None)
    result = offered(settled.result, value, verdict, "the model", posed.choices, wrong)
    return replace(result, rationale=said.rationale, claims=(*claims, answer))
