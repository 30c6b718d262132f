"""Runs a model's program: arithmetic, loops and equations, in Python's syntax.

It is never given to Python to run. There are no imports, attributes or files, and every step and
every item that is made uses up fuel.
"""

import ast
import warnings
from collections import ChainMap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from mwp_core import deadline
from mwp_core.expression import Expr
from mwp_core.wordproblems.prompting import values
from mwp_core.wordproblems.prompting.values import ProgramError, is_number

MAX_CHARACTERS = 10_000
FUEL = 500_000
SECONDS = 3
MAX_CALLS = 40  # one within another

Scope = ChainMap[str, Any]


@dataclass(frozen=True)
class Run:
    """`assigned` has each statement that gave a name a number, with its last such number."""

    result: Any
    assigned: dict[str, Any]


def run(code: str) -> Run:
    """The result is `ans` or `answer`, or else the last thing printed, or else `solution()`.

    >>> run("x = Symbol('x')\\nans = solve(Eq(2*x + 1, sum(range(5))), x)[0]").result
    Fraction(9, 2)
    """
    if len(code) > MAX_CHARACTERS:
        raise ProgramError(f"the program has over {MAX_CHARACTERS:,} characters")
    machine = _Machine()
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(code)
        with deadline.within(SECONDS):
            return Run(machine.result(tree.body), machine.assigned)
    except ProgramError as error:
        cause = str(error)
    except SyntaxError as error:
        machine.line, cause = error.lineno or 0, error.msg
    except TimeoutError:
        cause = "the program takes too long"
    except ZeroDivisionError:
        cause = "division by zero"
    except (RecursionError, MemoryError):
        cause = "the program is nested too deeply"
    except (ArithmeticError, LookupError, TypeError, ValueError, AttributeError, _Jump) as error:
        cause = f"{type(error).__name__.strip('_')}: {str(error)[:80]}"
    raise ProgramError(f"line {machine.line}: {cause}" if machine.line else cause)


class _Jump(Exception):
    """A `return`, `break` or `continue` on its way out."""

    def __init__(self, kind: type, value: Any = None) -> None:
        super().__init__(f"{kind.__name__.lower()} is out of place")
        self.kind, self.value = kind, value


class _Machine:
    def __init__(self) -> None:
        self.fuel, self.depth, self.line = FUEL, 0, 0
        self.assigned: dict[str, Any] = {}
        self.printed: list[Any] = []

    def result(self, body: Sequence[ast.stmt]) -> Any:
        scope: Scope = ChainMap({}, {**values.NAMES, "print": self.print, "__name__": "__main__"})
        self.block(body, scope)
        self.line = 0
        for name in (name for name in ("ans", "answer") if name in scope):
            return scope[name]
        if self.printed:
            return self.printed[0]
        if "solution" not in scope:
            raise ProgramError("the program sets no `ans`, and has no function `solution`")
        return scope["solution"]()

    def print(self, *items: Any, **_: Any) -> None:
        self.printed = [item for item in items if not isinstance(item, str)][-1:] or self.printed

    def burn(self, amount: int) -> None:
        self.fuel -= amount
        deadline.check()
        if self.fuel < 0:
            raise ProgramError("the program takes too many steps")

    def block(self, body: Sequence[ast.stmt], scope: Scope) -> None:
        for statement in body:
            self.line = statement.lineno
            self.burn(1)
            self.do(statement, scope)

    def do(self, node: ast.stmt, scope: Scope) -> None:
        match node:
            case ast.Assign(targets, source):
                value = self.value(source, scope)
                for target in targets:
                    self.bind(target, value, scope)
                self.note(node, value)
            case ast.AnnAssign(target, _, ast.expr() as source):
                self.bind(target, value := self.value(source, scope), scope)
                self.note(node, value)
            case ast.AugAssign(target, op, source):
                self.bind(target, value := self.value(ast.BinOp(target, op, source), scope), scope)
                self.note(node, value)
            case ast.Expr(source):
                self.value(source, scope)
            case ast.If(test, body, otherwise):
                self.block(body if self.value(test, scope) else otherwise, scope)
            case ast.For(orelse=[]) | ast.While(orelse=[]):
                for _ in self.turns(node, scope):
                    try:
                        self.block(node.body, scope)
                    except _Jump as jump:
                        if jump.kind is ast.Return:
                            raise
                        if jump.kind is ast.Break:
                            break
            case ast.FunctionDef(name, decorator_list=[]):
                scope[name] = lambda *given: self.call(node, given, scope)
            case ast.Return(source):
                raise _Jump(ast.Return, source and self.value(source, scope))
            case ast.Break() | ast.Continue():
                raise _Jump(type(node))
            case ast.Pass():
                pass
            case _:
                raise ProgramError(f"{type(node).__name__} statements are not allowed")

    def note(self, node: ast.stmt, value: Any) -> None:
        if is_number(value):
            self.assigned[ast.unparse(node)] = value

    def turns(self, node: ast.For | ast.While, scope: Scope) -> Iterator[None]:
        if isinstance(node, ast.While):
            while self.value(node.test, scope):
                yield
        else:
            for item in list(self.value(node.iter, scope)):
                self.bind(node.target, item, scope)
                yield

    def call(self, node: ast.FunctionDef, given: Sequence[Any], scope: Scope) -> Any:
        if self.depth == MAX_CALLS:
            raise ProgramError("functions call each other too deeply")
        names = [argument.arg for argument in node.args.args]
        usual = [self.value(default, scope) for default in node.args.defaults]
        given = [*given, *usual[len(given) - len(names) :] * (len(given) < len(names))]
        self.depth += 1
        try:
            self.block(node.body, scope.new_child(dict(zip(names, given, strict=True))))
        except _Jump as jump:
            return jump.value
        finally:
            self.depth -= 1

    def bind(self, target: ast.expr, value: Any, scope: Scope) -> None:
        match target:
            case ast.Name(name):
                scope[name] = value
            case ast.Tuple(parts) | ast.List(parts):
                for part, item in zip(parts, value, strict=True):
                    self.bind(part, item, scope)
            case ast.Subscript(whole, place) if is_number(value):
                self.value(whole, scope)[self.value(place, scope)] = value
            case _:
                raise ProgramError("only names, and numbers in lists, can be set")

    def value(self, node: ast.expr, scope: Scope) -> Any:
        found = values.exact(self._value(node, scope))
        self.burn(1 if isinstance(node, ast.Name) else values.weight(found))
        return found

    def _value(self, node: ast.expr, scope: Scope) -> Any:
        def of(part: ast.expr) -> Any:
            return self.value(part, scope)

        match node:
            case ast.Constant(float(constant)):
                return Fraction(repr(constant))
            case ast.Constant(int(constant) | str(constant) | (None as constant)):
                return constant
            case ast.Name(name):
                if name not in scope:
                    raise ProgramError(f"{name} is not defined")
                return scope[name]
            case ast.BinOp(left, op, right) if type(op) in values.OPERATORS:
                return values.operate(type(op), of(left), of(right))
            case ast.UnaryOp(ast.Not(), operand):
                return not of(operand)
            case ast.UnaryOp(ast.USub() | ast.UAdd() as op, operand):
                return -of(operand) if isinstance(op, ast.USub) else of(operand)
            case ast.BoolOp(op, parts):
                for last in map(of, parts):
                    if bool(last) == isinstance(op, ast.Or):
                        break
                return last
            case ast.Compare(left, ops, others) if {*map(type, ops)} <= {*values.COMPARISONS}:
                sides = [of(left), *map(of, others)]
                if isinstance(ops[0], ast.Eq) and any(isinstance(side, Expr) for side in sides):
                    return values.equation(*sides)
                triples = zip(ops, sides, sides[1:], strict=False)
                return all(values.COMPARISONS[type(op)](a, b) for op, a, b in triples)
            case ast.IfExp(test, body, otherwise):
                return of(body if of(test) else otherwise)
            case ast.List(parts) | ast.Tuple(parts):
                return (list if isinstance(node, ast.List) else tuple)(map(of, parts))
            case ast.Dict(keys, parts):
                return {key and of(key): of(part) for key, part in zip(keys, parts, strict=True)}
            case ast.Subscript(whole, ast.Slice(start, end, step)):
                return of(whole)[slice(*(part and of(part) for part in (start, end, step)))]
            case ast.Subscript(whole, place):
                return of(whole)[of(place)]
            case ast.ListComp(part, loops) | ast.GeneratorExp(part, loops):
                return [self.value(part, s) for s in self.scopes(loops, scope.new_child())]
            case ast.JoinedStr(parts):  # it can only be for printing, so its number stands for it
                shown = [of(part.value) for part in parts if isinstance(part, ast.FormattedValue)]
                return shown[-1] if shown else ""
            case ast.Call(ast.Name() as function, arguments, keywords):
                named = {word.arg or "": of(word.value) for word in keywords}
                return of(function)(*map(of, arguments), **named)
        attribute = any(isinstance(part, ast.Attribute) for part in ast.walk(node))
        raise ProgramError(f"{'attributes are' if attribute else 'this expression is'} not allowed")

    def scopes(self, loops: Sequence[ast.comprehension], scope: Scope) -> Iterator[Scope]:
        for item in list(self.value(loops[0].iter, scope)):
            self.burn(1)
            self.bind(loops[0].target, item, scope)
            if all(self.value(test, scope) for test in loops[0].ifs):
                yield from self.scopes(loops[1:], scope) if loops[1:] else [scope]
