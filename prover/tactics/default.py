"""The default source: it needs no GPU and no download."""

from collections.abc import Iterator

from prover.query import Query, Suggestion
from prover.tactics import arithmetic, lemmas, structure

# Tactics that only some imports bring. Each is probed once for each hole.
OPTIONAL = (
    "grind", "omega", "exact?", "fun_induction f", "aesop", "linarith", "nlinarith", "norm_num",
    "ring", "ring_nf", "positivity", "field_simp", "tauto", "bv_omega", "simp +contextual",
    "gcongr", "grind_linarith",
)  # fmt: skip
NUMERIC_DETOUR = 1.5
DETOUR = 3.0  # nats added to other moves, where there is one that loses nothing


def default(query: Query) -> Iterator[Suggestion]:
    """Costs are minus log-probabilities, set by hand."""
    safe = structure.safe_step(query)
    yield from (Suggestion(tactic, -cost) for cost, tactic in structure.closers(query, bool(safe)))
    if safe:
        yield Suggestion(safe, -0.3)
    numeric = arithmetic.is_numeric(query)
    # Among numbers, the oracle's moves are far likelier than rewriting at random.
    extra = NUMERIC_DETOUR * numeric
    moves = [(cost + extra * (cost > 1), tactic) for cost, tactic in structure.steps(query)]
    moves += lemmas.moves(query, extra)
    moves += arithmetic.moves(query) if numeric else []
    yield from (Suggestion(tactic, -cost - DETOUR * bool(safe)) for cost, tactic in moves)
