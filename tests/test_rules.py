"""Every rule is sound: wherever its premises hold in a figure, so do its conclusions."""

import cmath
import math
from dataclasses import replace
from random import Random

import numpy as np
import pytest

from geometry.deduction import areas, rules
from geometry.deduction.figure import Figure
from geometry.deduction.matching import match
from geometry.deduction.meaning import Meaning
from geometry.deduction.rule import Rule
from geometry.proving.language import parse_statement
from geometry.proving.sketching import sketches
from geometry.wording import words

SAMPLE = 25  # cases of each rule in each figure


def _lattice(seed, step):
    """Small lattices are full of coincidences, and of degenerate cases."""
    cells = Random(seed).sample([(x, y) for x in range(5) for y in range(4)], 13)
    return [x + y * step for x, y in cells]


def _wheel(sides):
    rim = [cmath.rect(1, 2 * math.pi * k / sides) for k in range(sides)]
    return [*rim, 0, (rim[0] + rim[1]) / 2, 2, rim[0] / 2, rim[1] / math.cos(2 * math.pi / sides)]


def _built(text):
    return list(next(sketches(parse_statement(text + " ? cong a b a b"))).values())


PLACES = [
    *(_lattice(seed, step) for seed in range(3) for step in (1j, cmath.rect(1, math.pi / 3))),
    *map(_wheel, (5, 6, 8)),
    _built("a b c = triangle; x y z i = incenter2 a b c; e = excenter a b c; d = on_line a i, on_line b c; t = on_line y z, on_line b c"),
    _built("a b c = triangle; x y z g = centroid a b c; h = orthocenter a b c; d = foot a b c"),
    _built("a b c = triangle; o = circle a b c; d = on_circle o a; e = intersection_ll a b c d; f = intersection_ll a c b d; g = intersection_ll a d b c; t = lc_tangent a o, on_line b c"),
    _built("a b c = triangle; o = circle a b c; d = eqdistance c a b, on_circle o a; p = foot o a b; q = foot o c d"),
]  # fmt: skip
MEANINGS = [
    Meaning(Figure({f"P{i}": complex(z) for i, z in enumerate(dict.fromkeys(places))}), [], areas=True)
    for places in PLACES
]  # fmt: skip
RULES = list(
    dict.fromkeys(
        rule
        for module in (rules, areas)
        for value in vars(module).values()
        for rule in (value if isinstance(value, list) else [value])
        if isinstance(rule, Rule)
    )
)


def _check(rule, meaning, cases):
    figure = meaning.figure
    chosen = np.random.default_rng(0).permutation(cases.shape[1])[:SAMPLE]
    for case in cases[:, chosen].T:
        points = [figure.names[index] for index in case]
        premises = [form for p in rule.about(rule.premises, points) for form in meaning.forms(p)]
        if all(map(figure.holds, premises)):
            for claim in rule.about(rule.conclusions, points):
                assert all(map(figure.holds, meaning.forms(claim))), (words(claim), figure.at)


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)
def test_a_rule_is_sound_and_its_search_finds_it(rule):
    # With no hint and no preferred order, the premises alone choose the cases, as in the checker.
    where = "; ".join(part for part in rule.where.split("; ") if "<" not in part)
    bare, found = replace(rule, where=where, seek=""), 0
    for meaning in MEANINGS:
        with np.errstate(all="ignore"):
            cases = match(bare, meaning.figure)
            if cases is not None:
                _check(rule, meaning, cases)
            found += match(rule, meaning.figure) is not None
    assert found


@pytest.mark.parametrize("sides", [5, 6, 8])
def test_the_rules_on_polygons_are_sound(sides):
    rim = _wheel(sides)[:sides]
    at = {f"P{i}": complex(z) for i, z in enumerate([*rim, *(3 + 2j * z for z in rim), 0])}
    meaning = Meaning(Figure(at), [], areas=True)
    places = [meaning.figure.index[name] for name in at]
    for family, count in ((areas.of_regular, sides), (areas.of_similar, 2 * sides)):
        for rule in family(sides):
            cases = match(
                rule, meaning.figure, dict(zip(rule.letters, places[:count], strict=False))
            )
            _check(rule, meaning, cases)


def test_an_unsound_rule_is_caught():
    careless = Rule("SSA", "AB = DE; AC = DF; ∠ABC = ∠DEF", "BC = EF")
    with pytest.raises(AssertionError), np.errstate(all="ignore"):
        for meaning in MEANINGS:
            _check(careless, meaning, match(careless, meaning.figure))
