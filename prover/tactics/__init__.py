"""Sources of tactics. Each is a function from a `Query` to `Suggestion`s."""
