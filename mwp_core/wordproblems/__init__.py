"""Solves word problems from raw English or Chinese text."""

from mwp_core.wordproblems.result import Result
from mwp_core.wordproblems.solver import Options, solve

__all__ = ["Options", "Result", "solve"]
