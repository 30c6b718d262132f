"""Shortens a proof by leaving out whatever Lean can do without."""

import re
import time
from collections.abc import Iterator
from functools import partial

from mwp_core import deadline
from prover.environment import Environment, ProofFinished


def tidy(
    environment: Environment, proof: str, seconds: float, patience: float, theorem: str
) -> str | None:
    """None if the proof fails as a whole within `patience` seconds. `seconds` are for the rest."""
    start = time.monotonic()
    if environment.run_batch(environment.root, [proof], patience) != [ProofFinished()]:
        return None
    limit, tried = 2 * (time.monotonic() - start) + 0.2, {proof}
    with deadline.within(seconds):
        for shorten in (
            _plainer,
            _fewer_lines,
            _fewer_lemmas,
            _plainer,
            partial(_shorter_names, theorem),
        ):
            skipped = 0
            while deadline.left() and (options := list(shorten(proof))[skipped:]):
                fresh = options[0] not in tried
                tried.add(options[0])
                if fresh and environment.run_batch(environment.root, options[:1], limit) == [
                    ProofFinished()
                ]:
                    proof = options[0]
                else:
                    skipped += 1
    return proof


def _fewer_lines(proof: str) -> Iterator[str]:
    """Without one step and what is nested in it. Later steps go first."""
    lines = proof.split("\n")
    margins = [len(line) - len(line.lstrip(" ·")) for line in lines]
    for first in reversed(range(len(lines) - 1)):
        end = next(
            (n for n in range(first + 1, len(lines)) if margins[n] <= margins[first]), len(lines)
        )
        if (
            end < len(lines)
            and margins[end] == margins[first]
            and "·" not in lines[end][: margins[end]]
        ):
            following = lines[first][: margins[first]] + lines[end][margins[end] :]
            yield "\n".join([*lines[:first], following, *lines[end + 1 :]])


def _fewer_lemmas(proof: str) -> Iterator[str]:
    for found in re.finditer(r"(?:simp\w*|grind)(?: only)?( \[([^\[\]()⟨]*)\])", proof):
        items, (start, end) = found[2].split(", "), found.span(1)
        half = len(items) // 2
        subsets = [[], items[:half], items[half:]] if half > 1 else []
        for kept in [*subsets, *(items[:n] + items[n + 1 :] for n in reversed(range(len(items))))]:
            yield proof[:start] + f" [{', '.join(kept)}]" * bool(kept) + proof[end:]


def _shorter_names(theorem: str, proof: str) -> Iterator[str]:
    """Within its own namespace, a name needs no prefix."""
    if space := theorem.rpartition(".")[0]:
        yield re.sub(rf"(?<![\w.]){re.escape(space)}\.", "", proof)


def _plainer(proof: str) -> Iterator[str]:
    for noise in (
        "try ",
        "set_option synthInstance.maxSize 2000 in ",
        " <;> omega",
        " +kernel",
        "@",
    ):
        if noise in proof:
            yield proof.replace(noise, "")
    # One line can stand for bullets that all say the same.
    yield from (
        proof[: found.start()] + f"{found[1]}{found[2]} <;> {found[4]}" + proof[found.end() :]
        for found in re.finditer(
            r"^([ ·]*)([^\n;]+)\n( *)· ([^\n;]+)(?:\n\3· \4)+$(?!\n\3[ ·])", proof, re.MULTILINE
        )
    )
