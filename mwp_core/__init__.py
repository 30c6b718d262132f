"""The shared core: exact expressions, equation solving, the batch runner and the training loop."""
