"""The one interface through which the engine runs a model."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Protocol

from numpy.typing import NDArray

from shotcaller_inference import settings
from shotcaller_inference.errors import ModelError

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

    def with_own_models(self, folder: Path) -> "Backend":
        """A backend in which each `NAME.onnx` in `folder` takes the place of the model `NAME`.

        This one is unchanged, so teams can share it. Keep the folder while the new one is in use.
        """


class OwnModels:
    """Sends the models that `folder` holds to one backend, and the rest to another."""

    def __init__(self, folder: Path, own: Backend, rest: Backend) -> None:
        self._names = {path.stem for path in folder.glob("*.onnx")}
        if not self._names:
            raise ModelError(f"{folder}: there is no .onnx graph in it")
        self._own, self._rest = own, rest

    def describe(self, model: str) -> ModelInfo:
        return self._holder(model).describe(model)

    def run(self, model: str, inputs: Tensors) -> Tensors:
        return self._holder(model).run(model, inputs)

    def with_own_models(self, folder: Path) -> Backend:
        return OwnModels(folder, self._rest.with_own_models(folder), self)

    def _holder(self, model: str) -> Backend:
        return self._own if model in self._names else self._rest


@cache
def default_backend() -> Backend:
    if address := settings.triton_url():
        from shotcaller_inference.triton.client import TritonBackend
        from shotcaller_inference.triton.connection import Connection

        return TritonBackend(Connection(address))
    from shotcaller_inference.in_process import InProcessBackend

    return InProcessBackend()
