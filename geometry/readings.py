"""Whole readings of a figure in order of likelihood, given what the question speaks of."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

from diagram.figure import Figure, Reading, Target
from geometry.transcription import Transcript, transcribe
from geometry.vocabulary import is_point
from mwp_core.expression import Expr

# Costs are −log of a chance.
CLASH = 5.0  # two labels for one thing, or one name for two
MENTIONED = 6.0  # a name that the question uses is this much likelier to be in the figure
FARTHEST = 6.0  # no label or mark is changed to an option that costs this much more
MAX_READINGS = 12


@dataclass(frozen=True)
class _Option:
    """One way to read one label or mark: what it `takes` for itself and what it `offers`."""

    cost: float
    takes: tuple[Hashable, ...]
    offers: frozenset[str]


def vocabulary(figure: Figure) -> tuple[set[str], set[str]]:
    """The points' names and the variables, as the labels most likely read."""
    texts = [label.readings[0].text for label in figure.labels]
    variables = {name for text in texts if text.amount for name in text.amount.symbols}
    variables |= {text.spelling for text in texts if text.role == "line"}
    return {text.spelling for text in texts if text.role == "point"}, variables


def ranked(
    figure: Figure, question: Sequence[Expr] = (), within: float = 0
) -> Iterator[tuple[float, Transcript]]:
    """The likeliest reading, then those that differ in one label or mark and cost `within` more."""
    nodes = [node for literal in question for node in literal.walk()]
    centres = [n.args[0].name for n in nodes if n.op == "Circle" and is_point(n.args[0])]

    def written(choice: Sequence[int]) -> Transcript:
        readings = [label.readings[i] for label, i in zip(figure.labels, choice, strict=False)]
        marked = zip(figure.marks, choice[len(readings) :], strict=True)
        targets: list[Target | None] = [mark.targets[i][0] for mark, i in marked]
        return transcribe(figure, readings, targets, centres[0] if centres else None)

    best, near = _best(_slots(figure, question))
    seen = [written(best)]
    yield 0.0, seen[0]
    for cost, choice in near:
        if cost > within:
            return
        transcript = written(choice)
        if all(transcript.literals != other.literals for other in seen):
            seen.append(transcript)
            yield cost, transcript
            if len(seen) == MAX_READINGS:
                return


def likeliest(figure: Figure, question: Sequence[Expr]) -> list[Reading]:
    """One reading for each label."""
    best, _ = _best(_slots(figure, question))
    return [label.readings[index] for label, index in zip(figure.labels, best, strict=False)]


def _slots(figure: Figure, question: Sequence[Expr]) -> list[list[_Option]]:
    nodes = [node for literal in question for node in literal.walk()]
    wanted = {node.name for node in nodes if node.op == "symbol"}
    wanted |= {f"∠{n.args[0].value}" for n in nodes if n.op == "Angle" and n.args[0].value}
    slots = [[_option(reading, wanted) for reading in label.readings] for label in figure.labels]
    return slots + [
        [
            _Option(cost, ((mark.kind, target),) if target else (), frozenset())
            for target, cost in mark.targets
        ]
        for mark in figure.marks
    ]


def _best(slots: Sequence[Sequence[_Option]]) -> tuple[list[int], list[tuple[float, list[int]]]]:
    """The likeliest choice, and its neighbours with what more they cost."""
    best = _settled(slots, [0] * len(slots))
    near = _neighbours(slots, best)
    while near and near[0][0] < -1e-9:  # a swap of two labels can beat any single change
        best = near[0][1]
        near = _neighbours(slots, best)
    return best, near


def _option(reading: Reading, wanted: set[str]) -> _Option:
    text, target = reading.text, reading.target
    if target is None:
        return _Option(reading.cost, (), frozenset())
    if text.amount:
        takes = () if target.kind == "region" else (target,)
        return _Option(reading.cost, takes, frozenset(text.amount.symbols & wanted))
    name = "∠" * (text.role == "angle") + text.spelling
    return _Option(reading.cost, (target, name), frozenset({name} & wanted))


def _total(slots: Sequence[Sequence[_Option]], choice: Sequence[int]) -> float:
    options = [slot[index] for slot, index in zip(slots, choice, strict=True)]
    taken = [key for option in options for key in option.takes]
    offered = {name for option in options for name in option.offers}
    clashes = len(taken) - len(set(taken))
    return sum(option.cost for option in options) + CLASH * clashes - MENTIONED * len(offered)


def _settled(
    slots: Sequence[Sequence[_Option]], start: Sequence[int], fixed: int = -1
) -> list[int]:
    """Change one slot at a time, for as long as that makes the whole likelier."""
    choice = list(start)
    held: Counter[Hashable] = Counter()
    for slot, index in zip(slots, choice, strict=True):
        held.update(_keys(slot[index]))
    for _ in range(3):
        before = list(choice)
        for number, slot in enumerate(slots):
            if number != fixed:
                held.subtract(_keys(slot[choice[number]]))
                costs = [_cost_beside(option, held) for option in slot]
                choice[number] = costs.index(min(costs))
                held.update(_keys(slot[choice[number]]))
        if choice == before:
            break
    return choice


def _keys(option: _Option) -> list[Hashable]:
    return [*option.takes, *(("offer", name) for name in option.offers)]


def _cost_beside(option: _Option, held: Counter[Hashable]) -> float:
    clashes = sum(held[key] > 0 for key in option.takes)
    return (
        option.cost + CLASH * clashes - MENTIONED * sum(not held["offer", n] for n in option.offers)
    )


def _neighbours(
    slots: Sequence[Sequence[_Option]], best: list[int]
) -> list[tuple[float, list[int]]]:
    base, found = _total(slots, best), []
    taken = {key for slot, index in zip(slots, best, strict=True) for key in slot[index].takes}
    for number, slot in enumerate(slots):
        own = slot[best[number]]
        for index, option in enumerate(slot):
            if option is not own and option.cost < own.cost + FARTHEST:
                choice = [*best[:number], index, *best[number + 1 :]]
                if (
                    taken.intersection(option.takes).difference(own.takes)
                    or own.offers - option.offers
                ):
                    choice = _settled(slots, choice, fixed=number)
                found.append((_total(slots, choice) - base, choice))
    return sorted(pair for pair in found if pair[0] < FARTHEST)
