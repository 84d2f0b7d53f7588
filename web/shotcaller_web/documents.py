"""Checking the JSON that a client sends against the engine's own models."""

from typing import TypeVar

from pydantic import BaseModel, ValidationError

from shotcaller.errors import InputError, first_problem

Model = TypeVar("Model", bound=BaseModel)


def checked(model: type[Model], document: object, field: str = "") -> Model:
    """`field` is the document's name within the request."""
    try:
        return model.model_validate(document)
    except ValidationError as error:
        raise InputError(f"{field}: " * bool(field) + first_problem(error)) from error
