"""One deduction engine, for school problems and olympiad proofs. See docs/deduction.md."""
