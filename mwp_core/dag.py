"""Expressions as a list of steps, in which a repeated part is worked out once."""

from dataclasses import dataclass, replace

from mwp_core.expression import Expr


@dataclass(frozen=True)
class Node:
    """`head` is the expression without its operands, which are the earlier nodes in `uses`."""

    head: Expr
    uses: tuple[int, ...]


@dataclass(frozen=True)
class Dag:
    """Nodes in the order of working, and the node of each expression that went in.

    >>> from mwp_core.parsing import parse
    >>> len(Dag.of(parse("(a + b) * (a + b)")).nodes)
    4
    """

    nodes: tuple[Node, ...]
    roots: tuple[int, ...]

    @staticmethod
    def of(*trees: Expr) -> "Dag":
        places: dict[Node, int] = {}

        def place(tree: Expr) -> int:
            node = Node(replace(tree, args=()), tuple(map(place, tree.args)))
            return places.setdefault(node, len(places))

        roots = tuple(map(place, trees))
        return Dag(tuple(places), roots)

    def trees(self) -> tuple[Expr, ...]:
        """The expressions again, with equal parts being one object."""
        built: list[Expr] = []
        for node in self.nodes:
            built.append(replace(node.head, args=tuple(built[i] for i in node.uses)))
        return tuple(built[i] for i in self.roots)
