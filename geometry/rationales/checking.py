"""Marks a model's claims and its answer as confirmed, refuted or unchecked by the fitted figure."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import groupby

import numpy as np

from geometry import wildcards
from geometry.fit.verdict import Kind
from geometry.primitives import CLEARLY_BENT
from geometry.rationales.claims import Stated, claims_in
from geometry.reasoning import Finding
from geometry.result import Claim, Result, Verdict
from geometry.vocabulary import core, is_point
from geometry.wording import is_angular
from mwp_core import deadline
from mwp_core.errors import InputError
from mwp_core.expression import PI, Expr, call

EXACT = 1e-4  # relative: the fit is nearer than this, even at a double root
ROUNDED = 0.01  # relative: what rounding on the way may do to a decimal
PATIENCE = 10  # seconds, after which the rest stay unchecked


def compare(stated: float, true: float, printed: str = "") -> Verdict:
    """A number may be rounded. One that may only be badly rounded is left unchecked.

    >>> compare(10.4, 10.392, "10.4"), compare(101, 100, "101"), compare(3, 2.6, "3")
    ('confirmed', 'refuted', 'unchecked')
    """
    miss, decimals = abs(stated - true), re.findall(r"\.(\d*[1-9])", printed)
    if miss <= EXACT * abs(true) + 1e-9:
        return "confirmed"
    whole = bool(re.fullmatch(r"\W*\d+(?:\.0+)?[°\sa-z²]*", printed))
    step = 10.0 ** -max(map(len, decimals), default=0)
    rounded, near = (whole or bool(decimals)) and miss <= step / 2, miss <= ROUNDED * abs(true)
    if rounded and (near or decimals):
        return "confirmed"
    inexact = abs(true - round(true)) > EXACT * abs(true)
    loose = (decimals and (near or miss < step)) or (whole and inexact and miss < step)
    return "unchecked" if loose else "refuted"


def judge_answer(value: float, fitted: Result, printed: str = "", goal: int = 0) -> Verdict:
    """Against the engine's own result for the same problem."""
    if fitted.status == "ambiguous" and not goal:
        verdicts = {compare(value, other, printed) for other in fitted.candidates}
        return "refuted" if verdicts == {"refuted"} else "unchecked"
    if goal >= len(fitted.answers) or (rounded := fitted.answers[goal].value) is None:
        return "unchecked"
    known = (rounded, fitted.answers[goal].unrounded or rounded)
    return "confirmed" if "confirmed" in {compare(value, k, printed) for k in known} else "refuted"


def check_claims(rationale: str, finding: Finding | None) -> list[Claim]:
    """With no figure, or one whose givens conflict, only the arithmetic is checked."""
    sound = finding if finding and finding.verdict.figure and not finding.set_aside else None
    names = {n for fact in (finding.grounded.facts if finding else ()) for n in fact.symbols}
    points = set(finding.grounded.scene.at) if finding else set()

    @cache
    def values(quantity: Expr) -> tuple[float, ...]:
        with suppress(InputError, KeyError, TimeoutError):
            if quantity.is_constant:
                return (quantity.evaluate(),)
            if sound and quantity.symbols - {"$"} <= points | names:
                return _fitted(sound, quantity)
        return ()

    def judged_run(sides: Sequence[Expr], texts: Sequence[str], rounded: str) -> Claim:
        """Things that are all said to be equal, against the last number among them."""
        places = [n for n, side in enumerate(sides) if side.is_constant and values(side)]
        if not places or all(side.value is not None for side in sides):
            return Claim("", "unchecked")
        number, printed = sides[places[-1]], texts[places[-1]]
        [stated], verdicts = values(number), list[bool]()
        for side in (side for side in sides if side is not number):
            found = [compare(stated, value, printed) for value in values(side)]
            meanings = [value for other in _other_meanings(side) for value in values(other)]
            excused = _excused(side, number, [*values(side), *meanings], printed + rounded)
            if set(found) == {"refuted"} and not excused and not (sound and _is_vague(side, sound)):
                return Claim("", "refuted", stated, values(side)[0])
            verdicts.append(found == ["confirmed"])
        return Claim("", "confirmed" if verdicts[:1] == [True] else "unchecked", stated)

    def judged(claim: Stated) -> Claim:
        """What cannot be read may hide the end of one chain and the start of another."""
        rounded, runs = "".join(re.findall(r"\.\d+", claim.text)[:1]), []
        pairs = zip(claim.sides, claim.printed, strict=True)
        for readable, run in groupby(pairs, lambda pair: pair[0] is not None):
            sides, texts = zip(*run, strict=True)
            readable &= not claim.supposed
            runs.append(judged_run(sides, texts, rounded) if readable else Claim("", "unchecked"))
        worst = next((run for run in runs if run.verdict == "refuted"), runs[0])
        return replace(worst, text=claim.text)

    unit = finding.grounded.unit if finding else None
    with deadline.within(PATIENCE):
        return [judged(claim) for claim in claims_in(rationale, points, names - points, unit)]


def _fitted(finding: Finding, quantity: Expr) -> tuple[float, ...]:
    """Each value that it can have; none if it is free."""
    grounded = finding.grounded
    [goal] = (g for term in wildcards.ground(grounded.scene, call("Find", quantity))
              if term.op == "Find" for g in term.args)  # fmt: skip
    judge = replace(grounded, goals=(goal,)).judge(finding.assumed)
    with np.errstate(all="ignore"):
        verdict = judge.verdict(range(len(grounded.facts) + len(finding.assumed)))
    settled = verdict.kind in (Kind.DETERMINED, Kind.AMBIGUOUS)
    return tuple(root[0] for root in verdict.roots) if settled else ()


def _excused(side: Expr, number: Expr, values: Sequence[float], printed: str) -> bool:
    """It is in radians, is the other way round the circle, or has a rounded number in it."""
    stated = number.evaluate()
    meant = [stated]
    if is_angular(side):
        meant += [360 - stated, *[math.degrees(stated)] * (PI in number.walk())]
    return any(compare(each, value, printed) != "refuted" for each in meant for value in values)


def _other_meanings(side: Expr) -> list[Expr]:
    """An arc's size is its measure or its length."""
    if side.op not in ("MeasureOf", "LengthOf") or not side.args:
        return []
    shape = core(side.args[0])
    arcs = [call("Arc", *shape.args)] if shape.op == "Arc" else []
    return [call(op, arc) for arc in arcs for op in ("MeasureOf", "LengthOf")]


def _is_vague(side: Expr, finding: Finding) -> bool:
    """∠B, where several angles are at B, or only a straight one."""
    scene = finding.grounded.scene
    corners = (n.args[0] for n in side.walk() if n.op == "Angle" and len(n.args) == 1)
    rays = {c.name: scene.rays.get(c.name, ()) for c in corners if is_point(c)}
    return any(
        len(ends) != 2 or scene.opening(ends[0], vertex, ends[1]) > CLEARLY_BENT
        for vertex, ends in rays.items()
    )
