"""The one interface through which the engine runs a model."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, Protocol

from numpy.typing import NDArray

Tensors = Mapping[str, NDArray[Any]]


@dataclass(frozen=True)
class ModelInfo:
    version: str
    """Changes whenever the model's answers can; it keys cached work and is recorded in plans."""
    labels: tuple[str, ...] = ()
    """The names of a detector's classes."""


class Backend(Protocol):
    """Runs named models on tensors whose first axis is the batch. State is passed in and out."""

    def describe(self, model: str) -> ModelInfo: ...

    def run(self, model: str, inputs: Tensors) -> Tensors: ...


@cache
def default_backend() -> Backend:
    from shotcaller_inference.in_process import InProcessBackend

    return InProcessBackend()
