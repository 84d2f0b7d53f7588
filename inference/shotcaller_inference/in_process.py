"""Running models inside this process, on CUDA where it works and otherwise on the CPU."""

import threading
from functools import cache
from pathlib import Path

from shotcaller_inference import settings, store
from shotcaller_inference.backend import Backend, ModelInfo, OwnModels, Tensors
from shotcaller_inference.batching import Graph
from shotcaller_inference.errors import ModelError
from shotcaller_inference.graphs import CUDA, open_graph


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
                file = self._file(model)
                # Small graphs finish on a CPU sooner than a GPU could be handed their inputs.
                self._graphs[model] = open_graph(model, file, on_cuda=file.large and uses_cuda())
        return self._graphs[model](inputs)

    def with_own_models(self, folder: Path) -> Backend:
        return OwnModels(folder, InProcessBackend(folder), self)

    def _file(self, model: str) -> store.ModelFile:
        with self._lock:
            if model not in self._files:
                for_gpu = model == "detector" and uses_cuda()
                self._files[model] = store.find(model, for_gpu=for_gpu, own_models=self._own_models)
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
