"""Pixels to a figure: primitives, marks, labels, and ranked readings of what they mean."""
