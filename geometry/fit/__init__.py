"""Finds figures that satisfy a set of relations, and what those relations determine."""
