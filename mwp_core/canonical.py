"""One form for expressions that differ only in order, grouping and arithmetic on numbers."""

import operator
from collections.abc import Callable
from functools import partial

from mwp_core import exact, trigonometry
from mwp_core.exact import Number
from mwp_core.expression import Expr

EXACTLY: dict[str, Callable[..., Number]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": exact.divide,
    "^": exact.power,
    "neg": operator.neg,
    "sqrt": exact.root,
    "pi": lambda: exact.PI,
    **{op: partial(trigonometry.direct, op) for op in ("sin", "cos", "tan")},
    **{op: partial(trigonometry.inverse, op[1:]) for op in trigonometry.INVERSES},
}


def canonical(tree: Expr) -> Expr:
    """Multiply out, collect like terms, take squares out of roots, and sort.

    Quotients of sums are not cancelled, so some equal expressions keep different forms.

    >>> from mwp_core.parsing import parse
    >>> canonical(parse("(x + 1)^2 - 1 + sqrt(12)")) == canonical(parse("2√3 + x(2 + x)"))
    True
    """
    return exact.tree(expand(tree))


def expand(tree: Expr) -> Number:
    if tree.value is not None:
        return exact.whole(tree.value)
    args = [expand(arg) for arg in tree.args]
    if tree.op in EXACTLY:
        return EXACTLY[tree.op](*args)
    return exact.opaque(tree.op, *args, name=tree.name)
