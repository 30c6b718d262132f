"""Finds Lean proofs that the kernel accepts."""

from prover.proving import search
from prover.query import Query, Suggestion
from prover.result import Result
from prover.settings import Settings

__all__ = ["Query", "Result", "Settings", "Suggestion", "search"]
