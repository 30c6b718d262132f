"""Solves geometry problems from a picture and a question, or from logic forms.

>>> from geometry import solve_forms
>>> result = solve_forms(["Square(A, B, C, D)", "Equals(LengthOf(Line(A, B)), 3)",
...                       "Find(LengthOf(Line(A, C)))"])
>>> result.status, result.exact
('solved', '3√2')
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from geometry.methods import Method
    from geometry.proving.proof import Proof
    from geometry.proving.prover import prove
    from geometry.result import Answer, Result
    from geometry.solver import parse, solve, solve_forms
    from geometry.worksheets import solve_sheet

__all__ = [
    "Answer",
    "Method",
    "Proof",
    "Result",
    "parse",
    "prove",
    "solve",
    "solve_forms",
    "solve_sheet",
]
_HOMES = {
    "Answer": "result",
    "Method": "methods",
    "Result": "result",
    "Proof": "proving.proof",
    "solve_sheet": "worksheets",
    "prove": "proving.prover",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `geo --help` does not wait for numpy."""
    if name not in __all__:
        raise AttributeError(f"module 'geometry' has no attribute {name!r}")
    return getattr(import_module(f"geometry.{_HOMES.get(name, 'solver')}"), name)
