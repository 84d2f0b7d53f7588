"""Running models inside this process, on CUDA where it works and otherwise on the CPU."""

import threading
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path

import numpy as np

from shotcaller_inference import settings, store
from shotcaller_inference.backend import ModelInfo, Tensors
from shotcaller_inference.errors import ModelError
from shotcaller_inference.lite import LiteGraph
from shotcaller_inference.wheels import PACKED_MODELS

CUDA = "CUDAExecutionProvider"
Graph = Callable[[Tensors], Tensors]


class InProcessBackend:
    def __init__(self, own_models: Path | None = None) -> None:
        """Graphs in `own_models` take the place of the shipped ones of the same name."""
        self._own_models = own_models
        self._files: dict[str, store.ModelFile] = {}
        self._graphs: dict[str, Graph] = {}
        self._lock = threading.RLock()

    def describe(self, model: str) -> ModelInfo:
        return self._file(model).info

    def run(self, model: str, inputs: Tensors) -> Tensors:
        with self._lock:
            if model not in self._graphs:
                self._graphs[model] = _open(model, self._file(model))
        return self._graphs[model](inputs)

    def _file(self, model: str) -> store.ModelFile:
        with self._lock:
            if model not in self._files:
                if model == "detector":
                    self._files[model] = store.detector(for_gpu=uses_cuda())
                elif model in PACKED_MODELS:
                    self._files[model] = store.packed_model(model)
                else:
                    self._files[model] = store.small_model(model, self._own_models)
            return self._files[model]


@cache
def uses_cuda() -> bool:
    """Whether a graph really loads on CUDA: ONNX Runtime lists the provider even with no GPU."""
    if settings.device() == "cpu":
        return False
    import onnxruntime

    if CUDA in onnxruntime.get_available_providers():
        onnxruntime.preload_dlls()
        trial = onnxruntime.InferenceSession(store.SHIPPED / "pilot_regressor.onnx", None, [CUDA])
        if CUDA in trial.get_providers():
            return True
    if settings.device() == "cuda":
        raise ModelError(
            "SHOTCALLER_DEVICE is cuda, but ONNX Runtime cannot use a GPU here; "
            "install onnxruntime-gpu[cuda,cudnn] in place of onnxruntime"
        )
    return False


def _open(model: str, file: store.ModelFile) -> Graph:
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


def _onnx_graph(file: store.ModelFile) -> Graph:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    # Idle threads must sleep: decoding and tracking want the same cores.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.intra_op_num_threads = settings.core_count() if file.large else 1
    # The small recurrent graphs finish on a CPU sooner than a GPU could be handed their inputs.
    providers = [CUDA] if file.large and uses_cuda() else []
    session = onnxruntime.InferenceSession(
        file.checked_path(), options, [*providers, "CPUExecutionProvider"]
    )
    names = [output.name for output in session.get_outputs()]
    return lambda inputs: dict(zip(names, session.run(names, dict(inputs)), strict=True))
