"""Trains the two shipped networks again. Needs the `train` extra."""
