"""Opening a model's file as a function of tensors. This process and Triton both do it this way."""

from collections.abc import Mapping
from functools import cache

import numpy as np

from shotcaller_inference import settings
from shotcaller_inference.backend import Tensors
from shotcaller_inference.batching import Batcher, Graph
from shotcaller_inference.lite import LiteGraph
from shotcaller_inference.store import ModelFile
from shotcaller_inference.wheels import PACKED_MODELS

CUDA = "CUDAExecutionProvider"
# Trying every convolution algorithm takes seconds.
CUDA_OPTIONS = {"cudnn_conv_algo_search": "HEURISTIC"}


def open_graph(model: str, file: ModelFile, *, on_cuda: bool = False) -> Graph:
    if on_cuda:
        return Batcher(_cuda_graph(file))
    if (packed := PACKED_MODELS.get(model)) is None:
        return _onnx_graph(file)
    if file.path.suffix == ".tflite":
        return _batched(LiteGraph(file.checked_path(), packed.pixel_range), packed.outputs)
    return _batched(_onnx_graph(file), packed.outputs)


def _batched(graph: Graph, outputs: Mapping[str, str]) -> Graph:
    """Gives a graph that takes one example the leading batch axis that every model has."""

    def run(inputs: Tensors) -> Tensors:
        examples = zip(*inputs.values(), strict=True)
        results = [graph(dict(zip(inputs, example, strict=True))) for example in examples]
        return {name: np.stack([each[own] for each in results]) for name, own in outputs.items()}

    return run


def _cuda_graph(file: ModelFile) -> Graph:
    """A session plans its convolutions anew whenever the shape changes, so each shape has one."""

    @cache
    def session(*_shapes: tuple[int, ...]) -> Graph:
        return _onnx_graph(file, on_cuda=True)

    return lambda inputs: session(*(tensor.shape for tensor in inputs.values()))(inputs)


def _onnx_graph(file: ModelFile, *, on_cuda: bool = False) -> Graph:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    # Idle threads must sleep: decoding and tracking want the same cores.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.intra_op_num_threads = settings.core_count() if file.large and not on_cuda else 1
    providers = [(CUDA, CUDA_OPTIONS)] if on_cuda else []
    session = onnxruntime.InferenceSession(
        file.checked_path(), options, [*providers, "CPUExecutionProvider"]
    )
    names = [output.name for output in session.get_outputs()]
    return lambda inputs: dict(zip(names, session.run(names, dict(inputs)), strict=True))
