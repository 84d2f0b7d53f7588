"""Running models on a Triton server."""

import threading
from pathlib import Path

import numpy as np
from google.protobuf.json_format import MessageToJson
from tritonclient.grpc import InferenceServerClient as Client
from tritonclient.grpc import InferInput
from tritonclient.grpc.model_config_pb2 import ModelConfig
from tritonclient.utils import np_to_triton_dtype

from shotcaller_inference import store
from shotcaller_inference.backend import Backend, ModelInfo, OwnModels, Tensors
from shotcaller_inference.errors import ModelError, ModelUnavailableError
from shotcaller_inference.triton import configs
from shotcaller_inference.triton.connection import Connection, NotLoadedError

OWN_PREFIX = "own-"
MOST_OWN_MODELS = 24
"""Each is a process of about 100 MB. Past this the idlest is dropped, and sent again on need."""


class TritonBackend:
    """The models of the server's repository. The server says which versions those are."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._configs: dict[str, ModelConfig] = {}

    def describe(self, model: str) -> ModelInfo:
        return configs.model_info(self.config(model))

    def run(self, model: str, inputs: Tensors) -> Tensors:
        config = self.config(model)
        try:
            return _infer(self._connection, config, inputs)
        except NotLoadedError:
            self._configs.clear()
            raise ModelUnavailableError(
                f"Triton at {self._connection.address} changed its {model} during the job"
            ) from None

    def with_own_models(self, folder: Path) -> Backend:
        return OwnModels(folder, _SentModels(self._connection, folder), self)

    def config(self, model: str) -> ModelConfig:
        if (config := self._configs.get(model)) is None:
            try:
                config = self._connection.call(Client.get_model_config, model).config
            except NotLoadedError:
                raise ModelError(
                    f"Triton at {self._connection.address} has no model named {model!r}; build its "
                    "repository with `shotcaller models --triton FOLDER` and restart it"
                ) from None
            self._configs[model] = config
        return config


class _SentModels:
    """Graphs of ours, which are sent to the running server whenever it turns out to lack them."""

    def __init__(self, connection: Connection, folder: Path) -> None:
        self._connection, self._folder = connection, folder
        self._models: dict[str, tuple[store.ModelFile, ModelConfig]] = {}
        self._sending = threading.Lock()

    def describe(self, model: str) -> ModelInfo:
        return self._model(model)[0].info

    def run(self, model: str, inputs: Tensors) -> Tensors:
        file, config = self._model(model)
        try:
            return _infer(self._connection, config, inputs)
        except NotLoadedError:
            self._send(file, config)
        try:
            return _infer(self._connection, config, inputs)
        except NotLoadedError as error:
            raise ModelUnavailableError(str(error)) from None

    def with_own_models(self, folder: Path) -> Backend:
        return OwnModels(folder, _SentModels(self._connection, folder), self)

    def _model(self, model: str) -> tuple[store.ModelFile, ModelConfig]:
        if model not in self._models:
            file = store.small_model(model, self._folder)
            config = configs.model_config(model, file)
            config.name = f"{OWN_PREFIX}{model}-{file.sha256[:32]}"
            self._models[model] = file, config
        return self._models[model]

    def _send(self, file: store.ModelFile, config: ModelConfig) -> None:
        with self._sending:
            loaded = self._connection.call(Client.get_inference_statistics).model_stats
            own = [each for each in loaded if each.name.startswith(OWN_PREFIX)]
            if any(each.name == config.name for each in own):
                return
            own.sort(key=lambda each: -each.last_inference)
            for idle in own[MOST_OWN_MODELS - 1 :]:
                self._connection.call(Client.unload_model, idle.name)
            contents = configs.model_files(file, config)
            self._connection.call(
                Client.load_model,
                config.name,
                config=MessageToJson(config, preserving_proto_field_name=True),
                files={f"file:{path.as_posix()}": content for path, content in contents.items()},
            )


def _infer(connection: Connection, config: ModelConfig, inputs: Tensors) -> Tensors:
    version, results = configs.version_number(config), []
    for start in range(0, len(next(iter(inputs.values()))), config.max_batch_size):
        tensors = []
        for name, array in inputs.items():
            part = array[start : start + config.max_batch_size]
            tensor = InferInput(name, part.shape, np_to_triton_dtype(part.dtype))
            tensors.append(tensor.set_data_from_numpy(part))
        results.append(connection.call(Client.infer, config.name, tensors, version))
    return {
        output.name: np.concatenate([result.as_numpy(output.name) for result in results])
        for output in config.output
    }
