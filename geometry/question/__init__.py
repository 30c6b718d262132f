"""English or LaTeX to literals: split into words, parse by a grammar, then give it meaning."""

from geometry.question.parser import in_plain_words, parse_claim, parse_question

__all__ = ["in_plain_words", "parse_claim", "parse_question"]
