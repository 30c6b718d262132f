"""Programs in GeoQA's language: running them, compiling derivations to them, and learning them."""
