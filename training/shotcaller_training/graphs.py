"""Writing a torch network as an ONNX graph that ONNX Runtime and Triton both load."""

import warnings
from pathlib import Path

import torch
from torch import Tensor, nn

OPSET = 17


def write_graph(
    network: nn.Module,
    path: Path,
    inputs: dict[str, Tensor],
    outputs: list[str],
    free_axes: dict[str, dict[int, str]],
) -> None:
    """The first axis of every tensor is the batch; `free_axes` names any others that may vary."""
    axes = {name: {0: "batch", **free_axes.get(name, {})} for name in [*inputs, *outputs]}
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network,
            tuple(inputs.values()),
            path,
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes=axes,
            opset_version=OPSET,
            dynamo=False,
        )
