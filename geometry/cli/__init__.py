"""The `geo` command. Exit status: 0 for an answer, 1 for none, 2 for bad input."""

import click

from geometry.cli.problems import parse, prove, serve, solve
from geometry.cli.research import evaluate_command, generate, score_command, train
from mwp_core.commands import run


@click.group(
    commands=[solve, prove, parse, serve, evaluate_command, score_command, train, generate]
)
@click.version_option(package_name="machine-math")
def geo() -> None:
    """Solve geometry problems from their pictures, and prove theorems."""


def main() -> None:
    run(geo)
