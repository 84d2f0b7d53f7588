"""Failures of the model layer."""


class ModelError(Exception):
    """A model cannot be found, built or run. The message says what to do."""


class ModelUnavailableError(ModelError):
    """The server that runs the models is away or has changed. The same job may succeed later."""
