"""Running models on a Triton server."""

import secrets
import threading
from collections.abc import Callable, Mapping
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
from shotcaller_inference.triton.connection import BrokenModelError, Connection, NotLoadedError
from shotcaller_inference.triton.seals import SEAL, seal_of

OWN_PREFIX = "own-"
MOST_OWN_MODELS = 24
"""Each is a process of about 70 MB. Past this the idlest is dropped, and sent again on need."""
MOST_REPAIRS = 3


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
            return _run(self._connection, config, inputs, lambda: _load(self._connection, config))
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

        def send() -> None:
            _load(self._connection, config, configs.model_files(file, config))

        for _ in range(MOST_REPAIRS):
            try:
                return _run(self._connection, config, inputs, send)
            except NotLoadedError:
                with self._sending:
                    if self._make_room_for(config.name):
                        send()
        raise ModelUnavailableError(f"Triton at {self._connection.address} keeps losing {model}")

    def with_own_models(self, folder: Path) -> Backend:
        return OwnModels(folder, _SentModels(self._connection, folder), self)

    def _model(self, model: str) -> tuple[store.ModelFile, ModelConfig]:
        if model not in self._models:
            file = store.small_model(model, self._folder)
            config = configs.model_config(model, file)
            config.name = f"{OWN_PREFIX}{model}-{file.sha256[:32]}"
            self._models[model] = file, config
        return self._models[model]

    def _make_room_for(self, name: str) -> bool:
        """False: someone else has just loaded it."""
        loaded = self._connection.call(Client.get_inference_statistics).model_stats
        own = [each for each in loaded if each.name.startswith(OWN_PREFIX)]
        if any(each.name == name for each in own):
            return False
        own.sort(key=lambda each: -each.last_inference)
        for idle in own[MOST_OWN_MODELS - 1 :]:
            self._connection.call(Client.unload_model, idle.name)
        return True


def _load(
    connection: Connection, config: ModelConfig, files: Mapping[Path, bytes] | None = None
) -> None:
    """Give the model a new process. With no `files`, its graph is the repository's."""
    changed = ModelConfig()
    changed.CopyFrom(config)
    # Triton keeps the old process unless the config differs.
    changed.parameters["load"].string_value = secrets.token_hex(8)
    connection.call(
        Client.load_model,
        config.name,
        config=MessageToJson(changed, preserving_proto_field_name=True),
        files={f"file:{path.as_posix()}": content for path, content in (files or {}).items()},
    )


def _run(
    connection: Connection, config: ModelConfig, inputs: Tensors, repair: Callable[[], None]
) -> Tensors:
    size, count = config.max_batch_size, len(next(iter(inputs.values())))
    batches = [{k: v[at : at + size] for k, v in inputs.items()} for at in range(0, count, size)]
    for _ in range(MOST_REPAIRS):
        try:
            results = [_infer(connection, config, batch) for batch in batches]
        except BrokenModelError:
            repair()
        else:
            return {name: np.concatenate([each[name] for each in results]) for name in results[0]}
    raise ModelUnavailableError(
        f"Triton at {connection.address}: {config.name} keeps stalling or giving broken answers"
    )


def _infer(connection: Connection, config: ModelConfig, inputs: Tensors) -> Tensors:
    tensors = [
        InferInput(name, array.shape, np_to_triton_dtype(array.dtype)).set_data_from_numpy(array)
        for name, array in inputs.items()
    ]
    result = connection.call(Client.infer, config.name, tensors, configs.version_number(config))
    try:
        outputs = {output.name: result.as_numpy(output.name) for output in config.output}
    except (ValueError, TypeError):
        raise BrokenModelError from None
    if not all(array is not None and array.size for array in outputs.values()):
        raise BrokenModelError
    if SEAL in outputs and outputs.pop(SEAL).flat[0] != seal_of(inputs, outputs):
        raise BrokenModelError
    return outputs
