"""Failures of the model layer."""


class ModelError(Exception):
    """A model cannot be found, built or run. The message says what to do."""
