"""Gives each label its ranked readings: a text, and what in the figure it belongs to."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from diagram import networks, plane
from diagram.candidates import Describer, Note
from diagram.figure import Box, Label, Mark, Reading, Skeleton, Target, Text
from diagram.ink import Ink, Symbol

MEASURES = ("length", "degree", "angle")
ARROW = 0.35  # the detector's score above which an arrowhead is believed
TAIL_REACH = 2.0  # letter heights from an arrow's tail to its label
NAME_REACH = 2.5  # letter heights from a name to its point or line
NAME_COST = 2.5  # for each letter height of that distance
STUB = 0.6  # letter heights that are added to the distance from the end of a stub
OUT_OF_SCALE = 2.0  # for each unit of log-ratio between an angle's label and its drawing
STRAY = 7.0  # the cost of a readable label that belongs to nothing
FAINT_TEXT = 0.35  # the detector's score below which a text may as well be a smudge
IN_ARC = 5.0  # the gain for a label that stands just beyond its angle's arc
SPAN = 0.1  # relative: how well dimension arrows match what they measure
MAX_READINGS = 8


@dataclass(frozen=True)
class Lettered:
    """A text box, its likely texts, and the arrows that start from it."""

    symbol: Symbol
    texts: Sequence[Text]
    tip: complex | None
    aim: complex
    heads: tuple[complex, ...]

    def gap(self, point: complex) -> float:
        """From the point to the label, or to where its leader points."""
        if self.tip is not None:
            return min(abs(point - self.tip), self.symbol.box.distance(point) * 1.5)
        return 0.6 * self.symbol.box.distance(point) + 0.4 * abs(point - self.symbol.box.centre)

    def note(self, text: Text) -> Note:
        length, degree, angle = (self.symbol.roles[networks.ROLES.index(r)] for r in MEASURES)
        return Note(self.symbol.box, text, (length, degree, angle), self.tip, self.aim, self.heads)


def follow_arrows(ink: Ink, texts: Sequence[Sequence[Text]]) -> list[Lettered]:
    """Give each leader and dimension arrow to the label at its tail."""
    symbols = ink.of_kind("text")
    arrows: list[list[Symbol]] = [[] for _ in symbols]
    for head in ink.of_kind("leader", "dimension", score=ARROW) if symbols else ():
        costs = [
            _tail_cost(head, symbol.box) / ink.letter + 0.7 * (read[0].role not in MEASURES)
            for symbol, read in zip(symbols, texts, strict=True)
        ]
        if min(costs) < TAIL_REACH:
            arrows[costs.index(min(costs))].append(head)
    lettered = []
    for symbol, read, heads in zip(symbols, texts, arrows, strict=True):
        heads.sort(key=lambda head: -head.score)
        aims = [plane.unit(head.box.centre - symbol.box.centre) for head in heads]
        tips = [
            h.box.centre + aim * 0.35 * abs(h.box.size) for h, aim in zip(heads, aims, strict=True)
        ]
        opposed = [tip for tip, aim in zip(tips, aims, strict=True) if abs(aim + aims[0]) < 0.6]
        if opposed or (heads and heads[0].kind == "dimension"):
            lettered.append(Lettered(symbol, read, None, 0j, (tips[0], *opposed[:1])))
        else:
            lettered.append(Lettered(symbol, read, tips[0] if tips else None, sum(aims[:1]), ()))
    return lettered


def _tail_cost(head: Symbol, box: Box) -> float:
    """The tail's direction is surer than its distance, so the label may lie farther along."""
    shaft = head.tail - head.box.centre
    stretches = (0.6, 0.8, 1, 1.3, 1.7, 2.2, 3)
    return min(
        box.distance(head.box.centre + shaft * stretch) + 0.3 * abs(shaft * math.log(stretch))
        for stretch in stretches
    )


def describer(
    ink: Ink, skeleton: Skeleton, lettered: Sequence[Lettered], marks: Sequence[Mark]
) -> tuple[Describer, dict[int, Note]]:
    """The describer of a figure, and the note of each label that reads best as a measure."""
    notes = {
        i: one.note(one.texts[0]) for i, one in enumerate(lettered) if one.texts[0].role in MEASURES
    }
    named = {
        min(range(len(skeleton.points)), key=lambda point: one.gap(skeleton.points[point]))
        for one in lettered
        if one.texts[0].role == "point"
    }
    return Describer(skeleton, ink.letter, list(notes.values()), marks, named), notes


def attach_labels(
    ink: Ink, skeleton: Skeleton, lettered: Sequence[Lettered], marks: Sequence[Mark]
) -> tuple[Label, ...]:
    figure, notes = describer(ink, skeleton, lettered, marks)
    labels = []
    for index, one in enumerate(lettered):
        targets: dict[str, list[tuple[Target, float]]] = {}
        readings = []
        for text in one.texts:
            if text.role not in targets:
                if text.role in MEASURES:
                    note = notes[index] if text is one.texts[0] else one.note(text)
                    targets[text.role] = _measured(figure, note)
                else:
                    targets[text.role] = _named(one, text.role, skeleton, ink.letter)
            readings += [
                Reading(
                    text,
                    target,
                    text.cost + cost + _out_of_scale(text, one.texts[0], target, skeleton),
                )
                for target, cost in targets[text.role]
            ]
        if (angle := _in_an_arc(one, marks, skeleton, ink.letter)) and readings:
            readings = [
                replace(r, cost=r.cost - IN_ARC)
                if r.target == angle and r.text.role == "degree"
                else r
                for r in readings
            ]
        stray = STRAY if one.symbol.score > FAINT_TEXT else 1.0
        readings.append(
            Reading(one.texts[0], None, one.texts[0].cost + stray * (one.texts[0].role != "other"))
        )
        readings.sort(key=lambda reading: reading.cost)
        labels.append(Label(one.symbol.box, tuple(readings[: 4 * MAX_READINGS])))
    return tuple(
        sorted(labels, key=lambda label: label.box.centre.real + label.box.centre.imag / 4)
    )


def _out_of_scale(text: Text, likeliest: Text, target: Target, skeleton: Skeleton) -> float:
    """The ranker has judged only the likeliest text: 14° is no rival to 140° in an obtuse angle."""
    if text.role != "degree" or len(target.points) != 3:
        return 0.0
    drawn = skeleton.sweep(*target.points) or 360

    def misfit(each: Text) -> float:
        sized = each.role == "degree" and each.amount and each.amount.is_constant
        return (
            max(abs(math.log(each.amount.evaluate() / drawn)) - 0.4, 0)
            if each.amount and sized
            else 0
        )

    return min(OUT_OF_SCALE * (misfit(text) - misfit(likeliest)), STRAY / 2) * (
        text is not likeliest
    )


def _in_an_arc(
    one: Lettered, marks: Sequence[Mark], skeleton: Skeleton, letter: float
) -> Target | None:
    """The angle whose one arc the label stands just beyond, on its bisector."""
    box = one.symbol.box
    for mark in marks:
        angle = mark.targets[0][0]
        if mark.kind == "arc" and mark.count == 1 and angle and one.tip is None:
            a, vertex, _ = (skeleton.points[point] for point in angle.points)
            half = skeleton.sweep(*angle.points) / 2
            off = abs(plane.turn(plane.rotated(a - vertex, half), box.centre - vertex))
            if off < 0.35 * half and box.distance(mark.box.centre) < 1.3 * letter:
                return angle
    return None


def _measured(figure: Describer, note: Note) -> list[tuple[Target, float]]:
    targets, rows = figure.describe(note)
    ranked = []
    if targets:
        scores = networks.run("ranker", rows)[:, 0]
        costs = np.logaddexp.reduce(scores) - scores
        ranked = [(targets[i], float(costs[i])) for i in np.argsort(costs)[:MAX_READINGS]]
    if len(set(note.heads)) == 2 and note.text.role == "length":
        # Dimension arrows may span a circle whose diameter is not drawn.
        span, at = note.heads[1] - note.heads[0], figure.skeleton.points
        best = at[ranked[0][0].points[0]] - at[ranked[0][0].points[-1]] if ranked else 0j
        for index, circle in enumerate(figure.skeleton.circles):
            if abs(2 * circle.radius / abs(span) - 1) < SPAN < abs(abs((best / span).real) - 1):
                return [(Target("diameter", (), index), 0.0)]
    return ranked


def _overshoot(skeleton: Skeleton, index: int, letter: float) -> float:
    """A line that runs just past a crossing has its letter for the crossing, not for its end."""
    rays, at = skeleton.rays[index], skeleton.points
    loose = len(rays) == 1 and not any(index in (c.centre, *c.points) for c in skeleton.circles)
    return STUB * (
        loose and len(skeleton.rays[rays[0]]) > 2 and abs(at[rays[0]] - at[index]) < 1.8 * letter
    )


def _named(
    one: Lettered, role: str, skeleton: Skeleton, letter: float
) -> list[tuple[Target, float]]:
    at = skeleton.points
    if role == "point":
        gaps = [
            (
                Target("point", (index,)),
                one.gap(point) + letter * _overshoot(skeleton, index, letter),
            )
            for index, point in enumerate(at)
        ]
    elif role == "line":  # a line's name stands at one of its ends
        centre = one.symbol.box.centre
        gaps = [
            (
                Target("line", (a, b)),
                0.5 * min(one.gap(at[a]), one.gap(at[b]))
                + 0.5 * plane.distance_to_segment(centre, at[a], at[b]),
            )
            for a, *_, b in skeleton.lines
        ]
    else:
        return [(Target("region"), 0.0)] if role == "area" else []
    near = sorted(
        (pair for pair in gaps if pair[1] < NAME_REACH * letter), key=lambda pair: pair[1]
    )
    return [
        (target, NAME_COST * max(gap / letter - 0.5, 0.1 * gap / letter))
        for target, gap in near[:3]
    ]
