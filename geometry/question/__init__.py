"""English or LaTeX to literals: split into words, parse by a grammar, then give it meaning."""

from geometry.question.choices import split_choices
from geometry.question.parser import in_plain_words, parse_claim, parse_facts, parse_question

__all__ = ["in_plain_words", "parse_claim", "parse_facts", "parse_question", "split_choices"]
