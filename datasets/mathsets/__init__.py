"""Loaders and scoring for the public data sets. Returns plain records."""
