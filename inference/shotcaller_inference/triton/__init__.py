"""Serving the models from a Triton server, and asking it."""
