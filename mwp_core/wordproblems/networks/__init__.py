"""The trained solvers: encoders and decoders, and the presets that pair them. Needs torch."""
