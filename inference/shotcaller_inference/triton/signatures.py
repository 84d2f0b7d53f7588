"""The names, types and shapes of a model's tensors, read from its graph."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from shotcaller_inference.graphs import open_graph
from shotcaller_inference.store import ModelFile
from shotcaller_inference.wheels import PACKED_MODELS

FREE = -1
TRIAL_LENGTH = 4
TRIAL_LENGTHS = {"height": 64, "width": 64, "targets": TRIAL_LENGTH + 2}
"""By the name of a free axis. The targets of attention are the people and two fixtures."""


@dataclass(frozen=True)
class Tensor:
    dtype: np.dtype[Any]
    shape: tuple[int, ...]
    """Of one example, so without the batch axis."""
    trial_shape: tuple[int, ...]
    """A small one that the graph takes."""


def signature(model: str, file: ModelFile) -> tuple[dict[str, Tensor], dict[str, Tensor]]:
    """The inputs and the outputs, as a backend takes and gives them."""
    if file.path.suffix == ".tflite":
        return _lite_signature(model, file)
    import onnx

    graph = onnx.load(file.checked_path()).graph
    if (packed := PACKED_MODELS.get(model)) is None:
        return _tensors(graph.input, first_axis=1), _tensors(graph.output, first_axis=1)
    outputs = _tensors(graph.output, first_axis=0)
    renamed = {name: outputs[own] for name, own in packed.outputs.items()}
    return _tensors(graph.input, first_axis=0), renamed


def _tensors(values: Iterable[Any], first_axis: int) -> dict[str, Tensor]:
    from onnx.helper import tensor_dtype_to_np_dtype

    tensors = {}
    for value in values:
        axes = value.type.tensor_type.shape.dim[first_axis:]
        tensors[value.name] = Tensor(
            tensor_dtype_to_np_dtype(value.type.tensor_type.elem_type),
            tuple(axis.dim_value or FREE for axis in axes),
            tuple(
                axis.dim_value or TRIAL_LENGTHS.get(axis.dim_param, TRIAL_LENGTH) for axis in axes
            ),
        )
    return tensors


def _lite_signature(model: str, file: ModelFile) -> tuple[dict[str, Tensor], dict[str, Tensor]]:
    from ai_edge_litert.interpreter import Interpreter

    shape = Interpreter(model_path=str(file.path)).get_input_details()[0]["shape"]
    inputs = {"images": np.zeros(shape, np.uint8)}
    taken, given = (
        {
            name: Tensor(array.dtype, array.shape[1:], array.shape[1:])
            for name, array in tensors.items()
        }
        for tensors in (inputs, open_graph(model, file)(inputs))
    )
    return taken, given
