"""Olympiad problems: their languages, their figures, and the search for a proof."""
