"""The one error that means "the input is at fault"."""

from pydantic import ValidationError


class InputError(ValueError):
    """Footage, a file or an option cannot be used. The message names it and the cause."""


def first_problem(error: ValidationError) -> str:
    """One line that says where the first fault in a validated document lies, and what it is."""
    problem = error.errors()[0]
    place = ".".join(str(part) for part in problem["loc"])
    message = problem["msg"].removeprefix("Value error, ")
    return f"{place}: {message}" if place else message
