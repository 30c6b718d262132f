"""Finds the premises that a goal may need, among those that are accessible at its theorem."""
