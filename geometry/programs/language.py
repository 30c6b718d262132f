"""GeoQA's program language (Chen et al., 2021), on the core's expression DAG.

A program is operations, each followed by its operands: the problem's numbers `N_i`, the constants
`C_i`, and the results `V_i` of earlier operations. Its answer is its last result.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from mwp_core.canonical import canonical
from mwp_core.dag import Dag, Node
from mwp_core.errors import InputError
from mwp_core.expression import PI, Expr, call, number, symbol
from mwp_core.parsing import excerpt

MAX_STEPS = 100
CONSTANTS = (*map(number, (30, 60, 90, 180, 360)), PI, number("0.618"))
_A, _B, _C = map(symbol, "abc")


@dataclass(frozen=True)
class Operation:
    """A formula in a, b and c. A `difference` takes the larger of its operands as a."""

    formula: Expr
    reason: str
    difference: bool = False

    @cached_property
    def arity(self) -> int:
        return len(self.formula.symbols)

    def value(self, operands: Sequence[float]) -> float:
        """Raises InputError where there is none."""
        ordered = sorted(operands, reverse=True) if self.difference else operands
        return self.formula.evaluate(dict(zip("abc", ordered, strict=False)))

    def applied(self, operands: Sequence[Expr]) -> Expr:
        if self.difference:
            operands = sorted(operands, key=Expr.evaluate, reverse=True)
        named = dict(zip("abc", operands, strict=False))
        return self.formula.rewrite(lambda node: named.get(node.name, node))


OPERATIONS = {
    "g_equal": Operation(_A, "the same size"),
    "g_double": Operation(2 * _A, "double"),
    "g_half": Operation(_A / 2, "half"),
    "g_add": Operation(_A + _B, "sum"),
    "g_minus": Operation(_A - _B, "difference", difference=True),
    "g_mul": Operation(_A * _B, "product"),
    "g_divide": Operation(_A / _B, "quotient"),
    "gougu_add": Operation(call("sqrt", _A**2 + _B**2), "hypotenuse"),
    "gougu_minus": Operation(call("sqrt", _A**2 - _B**2), "leg", difference=True),
    "g_sin": Operation(call("sin", _A), "sine"),
    "g_cos": Operation(call("cos", _A), "cosine"),
    "g_tan": Operation(call("tan", _A), "tangent"),
    "g_asin": Operation(call("asin", _A), "inverse sine"),
    "g_acos": Operation(call("acos", _A), "inverse cosine"),
    "cal_circle_area": Operation(PI * _A**2, "area of a circle"),
    "cal_circle_perimeter": Operation(2 * PI * _A, "circumference"),
    "cal_cone": Operation(PI * _A * _B, "side of a cone"),
    "g_bili": Operation(_A / _B * _C, "proportion"),
}


def read(program: str) -> Dag:
    """Raises InputError if it is not a program."""
    nodes: list[Node] = []
    results: list[int] = []
    tokens = program.split()[::-1]
    while tokens:
        if (op := tokens.pop()) not in OPERATIONS or len(tokens) < OPERATIONS[op].arity:
            raise InputError(f"{excerpt(op)} is not an operation with all its operands")
        if len(results) == MAX_STEPS:
            raise InputError(f"the program has over {MAX_STEPS} operations, the limit")
        earlier = {f"V_{n}": place for n, place in enumerate(results)}
        uses = []
        for token in (tokens.pop() for _ in range(OPERATIONS[op].arity)):
            if token not in earlier:
                nodes.append(Node(symbol(token), ()))
            uses.append(earlier.get(token, len(nodes) - 1))
        results.append(len(nodes))
        nodes.append(Node(Expr(op), tuple(uses)))
    if not results:
        raise InputError("the program is empty")
    return Dag(tuple(nodes), (results[-1],))


def written(dag: Dag) -> str:
    """
    >>> written(Dag.of(call("g_half", call("g_minus", "C_3", "N_0"))))
    'g_minus C_3 N_0 g_half V_0'
    """
    names: list[str] = []
    steps: list[str] = []
    for node in dag.nodes:
        names.append(node.head.name or f"V_{len(steps)}")
        if node.uses:
            steps.append(" ".join([node.head.op, *(names[use] for use in node.uses)]))
    return " ".join(steps) or f"g_equal {names[-1]}"


def operands(numbers: Sequence[Expr]) -> dict[str, Expr]:
    named = {f"N_{n}": value for n, value in enumerate(numbers)}
    return named | {f"C_{n}": value for n, value in enumerate(CONSTANTS)}


def worked(dag: Dag, numbers: Sequence[Expr]) -> list[tuple[Expr, Expr]]:
    """For each node, its arithmetic on the values before it, and its exact value."""
    known, done = operands(numbers), list[tuple[Expr, Expr]]()
    for node in dag.nodes:
        if node.uses:
            sums = OPERATIONS[node.head.op].applied([done[use][1] for use in node.uses])
        elif node.head.name in known:
            sums = known[node.head.name]
        else:
            raise InputError(f"{excerpt(node.head.name)} is not an operand of this problem")
        size, value = sums.evaluate(), canonical(sums)
        # Exact forms can double in length at every step, and decimals cannot.
        long = sum(1 for _ in value.walk()) > 200 or (value.value or 1).denominator > 10**40
        done.append((sums, number(repr(size)) if long else value))
    return done


def execute(program: str, numbers: Sequence[Expr | float]) -> Expr:
    """The exact answer. Raises InputError where there is none.

    >>> from mwp_core.printing import infix
    >>> infix(execute("g_tan N_0 g_divide N_1 V_0", [30, 2]), "unicode")
    '2√3'
    """
    exact = [n if isinstance(n, Expr) else number(repr(n)) for n in numbers]
    return worked(read(program), exact)[-1][1]
