"""Python as an untrusted oracle: each module gives tactics for Lean to check."""
