"""Writes practice stories, each with its solution."""
