"""Python as an untrusted oracle: each module looks at a goal and gives tactics for Lean to check."""
