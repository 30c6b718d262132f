"""A model's written reasoning: making it to train on, asking for it, and checking it."""
