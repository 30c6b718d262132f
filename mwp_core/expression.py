"""The one expression type: exact numbers, symbols and named operations on them."""

import math
import operator
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction

from mwp_core.errors import InputError


def _tangent(degrees: float) -> float:
    if abs(degrees % 180 - 90) < 1e-6:
        raise ValueError("the tangent of a right angle")
    return math.tan(math.radians(degrees))


# Each arithmetic operation with its number of operands. Angles are in degrees.
OPERATIONS: dict[str, tuple[int, Callable[..., float]]] = {
    "+": (2, operator.add),
    "-": (2, operator.sub),
    "*": (2, operator.mul),
    "/": (2, operator.truediv),
    "^": (2, math.pow),
    "neg": (1, operator.neg),
    "sqrt": (1, math.sqrt),
    "sin": (1, lambda x: math.sin(math.radians(x))),
    "cos": (1, lambda x: math.cos(math.radians(x))),
    "tan": (1, _tangent),
    "asin": (1, lambda x: math.degrees(math.asin(x))),
    "acos": (1, lambda x: math.degrees(math.acos(x))),
    "atan": (1, lambda x: math.degrees(math.atan(x))),
    "pi": (0, lambda: math.pi),
}


@dataclass(frozen=True, slots=True)
class Expr:
    """A tree node. `op` is "number", "symbol", one of OPERATIONS, or a name such as "Triangle".

    >>> (2 * symbol("x") + 1).evaluate({"x": 3})
    7.0
    """

    op: str
    args: tuple["Expr", ...] = ()
    name: str = ""
    value: Fraction | None = None

    def __add__(self, other: "Operand") -> "Expr":
        return call("+", self, other)

    def __sub__(self, other: "Operand") -> "Expr":
        return call("-", self, other)

    def __mul__(self, other: "Operand") -> "Expr":
        return call("*", self, other)

    def __rmul__(self, other: "Operand") -> "Expr":
        return call("*", other, self)

    def __truediv__(self, other: "Operand") -> "Expr":
        return call("/", self, other)

    def __pow__(self, other: "Operand") -> "Expr":
        return call("^", self, other)

    def __neg__(self) -> "Expr":
        return call("neg", self) if self.value is None else number(-self.value)

    def walk(self) -> Iterator["Expr"]:
        """Every node, parents first."""
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            stack += node.args[::-1]

    def rewrite(self, rule: Callable[["Expr"], "Expr"]) -> "Expr":
        """Apply `rule` to every node, children first."""
        if not self.args:
            return rule(self)
        return rule(Expr(self.op, tuple([arg.rewrite(rule) for arg in self.args])))

    @property
    def symbols(self) -> set[str]:
        return {node.name for node in self.walk() if node.op == "symbol"}

    @property
    def is_constant(self) -> bool:
        return all(node.op == "number" or node.op in OPERATIONS for node in self.walk())

    def evaluate(self, values: Mapping[str, float] | None = None) -> float:
        """The value as a float. Raises InputError where there is no finite real one."""
        if self.value is not None:
            return float(self.value)
        if values and self.name in values:
            return float(values[self.name])
        if self.op not in OPERATIONS:
            raise InputError(f"{self.name or self.op} has no value")
        operands = [arg.evaluate(values) for arg in self.args]
        try:
            result = OPERATIONS[self.op][1](*operands)
        except ZeroDivisionError:
            raise InputError("an expression divides by zero") from None
        except ValueError:
            raise InputError("an expression has no real value") from None
        except OverflowError:
            result = math.inf
        if not math.isfinite(result):
            raise InputError("a number is too large")
        return result


Operand = Expr | Fraction | int | str
PI = Expr("pi")


def number(value: Fraction | int | str) -> Expr:
    return Expr("number", value=Fraction(value))


def symbol(name: str) -> Expr:
    return Expr("symbol", name=name)


def call(op: str, *args: Operand) -> Expr:
    """A node; a plain string among `args` is a symbol and a plain number is a number."""
    return Expr(op, tuple([_wrap(arg) for arg in args]))


def _wrap(arg: Operand) -> Expr:
    if isinstance(arg, Expr):
        return arg
    return symbol(arg) if isinstance(arg, str) else number(arg)
