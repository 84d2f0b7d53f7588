"""What Triton is told about a model, and what a client reads back from that."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from tritonclient.grpc.model_config_pb2 import DataType, ModelConfig, ModelInstanceGroup
from tritonclient.utils import np_to_triton_dtype

from shotcaller_inference.backend import ModelInfo, Tensors
from shotcaller_inference.store import ModelFile
from shotcaller_inference.triton.seals import SEAL
from shotcaller_inference.triton.signatures import signature

LARGEST_BATCH = 64
LARGEST_DETECTOR_BATCH = 8
ENTRY_POINT = b"from shotcaller_inference.triton.python_model import TritonPythonModel\n"
GPU_QUEUE_MICROSECONDS = 2000


def model_config(model: str, file: ModelFile, *, on_gpu: bool = False) -> ModelConfig:
    """Recurrent state is among the tensors, so a restart loses none and any batch may mix jobs."""
    config = ModelConfig(
        name=model,
        backend="onnxruntime" if on_gpu else "python",
        max_batch_size=LARGEST_DETECTOR_BATCH if file.large else LARGEST_BATCH,
    )
    inputs, outputs = signature(model, file)
    for entries, tensors in (config.input, inputs), (config.output, outputs):
        for name, tensor in tensors.items():
            data_type = DataType.Value(f"TYPE_{np_to_triton_dtype(tensor.dtype)}")
            entries.add(name=name, data_type=data_type, dims=tensor.shape)
    if not on_gpu:
        config.output.add(name=SEAL, data_type=DataType.TYPE_UINT32, dims=[1])
    # On a CPU a batch is whatever queued during the last: waiting would cost more than it saves.
    config.dynamic_batching.max_queue_delay_microseconds = GPU_QUEUE_MICROSECONDS * on_gpu
    config.dynamic_batching.SetInParent()
    kind = ModelInstanceGroup.KIND_GPU if on_gpu else ModelInstanceGroup.KIND_CPU
    config.instance_group.add(count=1, kind=kind)
    config.parameters["shotcaller"].string_value = json.dumps(
        {
            "model": model,
            "file": _graph_name(file),
            "sha256": file.sha256,
            "large": file.large,
            "version": file.info.version,
            "labels": file.info.labels,
            "trial": {name: [t.trial_shape, t.dtype.name] for name, t in inputs.items()},
        }
    )
    return config


def model_files(file: ModelFile, config: ModelConfig) -> dict[Path, bytes]:
    """What belongs in the model's folder, beside its config."""
    folder = Path(version_number(config))
    files = {folder / _graph_name(file): file.checked_path().read_bytes()}
    return files | ({folder / "model.py": ENTRY_POINT} if config.backend == "python" else {})


def model_info(config: ModelConfig) -> ModelInfo:
    facts = _facts(config)
    return ModelInfo(facts["version"], tuple(facts["labels"]))


def version_number(config: ModelConfig) -> str:
    """From the graph's hash. A request names it, so no other graph can give the answer."""
    return str(int(_facts(config)["sha256"][:15], 16))


def trial_inputs(config: ModelConfig) -> Tensors:
    trial = _facts(config)["trial"]
    return {name: np.ones((1, *shape), dtype) for name, (shape, dtype) in trial.items()}


def _facts(config: ModelConfig) -> Any:
    return json.loads(config.parameters["shotcaller"].string_value)


def _graph_name(file: ModelFile) -> str:
    return f"model{file.path.suffix}"
