"""Solves word problems with a language model, whose arithmetic and code are checked or run here."""
