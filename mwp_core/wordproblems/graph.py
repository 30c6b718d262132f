"""Solves a graph of named variables and the equations between them, cut down to its goals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

from mwp_core.expression import Expr, symbol
from mwp_core.printing import infix
from mwp_core.wordproblems import systems
from mwp_core.wordproblems.result import Result, Working, written


@dataclass(frozen=True)
class Relation:
    equation: Expr
    reason: str
    facts: tuple[str, ...] = ()


@dataclass(frozen=True)
class Link:
    """Relations that are solved together, and the variables that they give."""

    relations: tuple[Relation, ...]
    values: Mapping[str, Expr]

    @property
    def names(self) -> set[str]:
        return {name for relation in self.relations for name in relation.equation.symbols}


def _valued(relation: Relation, known: Mapping[str, Expr]) -> Expr:
    return relation.equation.rewrite(lambda node: known.get(node.name, node))


def _next_link(relations: Sequence[Relation], known: Mapping[str, Expr]) -> Link | None:
    for group in (*combinations(relations, 1), *combinations(relations, 2)):
        open_ = [relation.equation.symbols - known.keys() for relation in group]
        if len(open_[0]) == len(group) and open_[0] == open_[-1]:
            roots = systems.run([_valued(relation, known) for relation in group])
            if len(roots := [root for root in roots if min(root.values) > 0]) == 1:
                return Link(group, roots[0].unknowns)
    return None


def chain(
    given: Mapping[str, Expr], relations: Sequence[Relation], goals: Sequence[str]
) -> list[Link]:
    """The links that the goals need, in order; none if a goal has no one positive value."""
    known, links = dict(given), []
    while not known.keys() >= set(goals):
        if not (link := _next_link(relations, known)):
            return []
        known |= link.values
        links.append(link)
    needed, kept = set(goals), list[Link]()
    for link in reversed(links):
        if needed & link.values.keys():
            needed |= link.names
            kept.insert(0, link)
    return kept


def narrate(given: Mapping[str, Expr], links: Sequence[Link], goals: Sequence[str]) -> Result:
    known, working, equations = dict(given), Working(), []
    ids = {
        name: working.add(f"{name} = {written(value)}", "given") for name, value in given.items()
    }
    for link in links:
        stated, (name, value) = [], next(iter(link.values.items()))
        for relation in link.relations:
            uses = [working.add(fact, "known fact") for fact in relation.facts]
            uses += [ids[other] for other in relation.equation.symbols if other in ids]
            equation = _valued(relation, known)
            direct = equation.args[0] == symbol(name) and len(link.relations) == 1
            if not equation.args[0].symbols:
                equation = Expr("=", equation.args[::-1])
            equations.append(written(equation))
            claim = equations[-1] + f" = {infix(value, 'unicode')}" * direct
            stated.append(working.add(claim, relation.reason, *uses))
        if not direct:
            answer = (f"{name} = {infix(value, 'unicode')}" for name, value in link.values.items())
            working.add(", ".join(answer), "solve", *stated)
        known |= link.values
        ids |= dict.fromkeys(link.values, len(working))
    values = tuple(known[goal].evaluate() for goal in goals)
    together = [v.evaluate() for link in links if link.relations[1:] for v in link.values.values()]
    return Result(
        "solved",
        values,
        tuple(together) or values,
        tuple(equations),
        tuple(working),
        exact=tuple(infix(known[goal], "unicode") for goal in goals),
        unit=", ".join(goals),
    )
