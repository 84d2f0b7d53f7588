import numpy as np
import onnx
import pytest
from google.protobuf import text_format
from tritonclient.grpc.model_config_pb2 import ModelConfig, ModelInstanceGroup

from shotcaller_inference import settings, store
from shotcaller_inference.errors import ModelError
from shotcaller_inference.graphs import open_graph
from shotcaller_inference.triton.repository import build_repository
from tests.support.programs import shotcaller


def test_for_a_gpu_the_detector_runs_in_tritons_own_onnx_runtime(tmp_path):
    build_repository(tmp_path)
    shotcaller("models", "--triton", tmp_path, "--gpu")
    configs = {
        path.parent.name: text_format.Parse(path.read_text(), ModelConfig())
        for path in tmp_path.glob("*/config.pbtxt")
    }
    assert sorted(configs) == sorted(store.model_names())
    assert all(config.HasField("dynamic_batching") for config in configs.values())
    detector = configs.pop("detector")
    assert detector.backend == "onnxruntime"
    assert detector.instance_group[0].kind == ModelInstanceGroup.KIND_GPU
    assert {config.backend for config in configs.values()} == {"python"}
    (graph,) = tmp_path.glob("detector/*/*")
    assert store.sha256(graph) == store.detector(for_gpu=True).sha256
    assert onnx.load(graph).ir_version <= 13


def test_the_gpus_detector_treats_each_picture_of_a_batch_alone():
    graph = open_graph("detector", store.detector(for_gpu=True))
    images = np.random.default_rng(0).integers(0, 256, (2, 64, 96, 3), np.uint8)
    together, alone = graph({"images": images}), graph({"images": images[1:]})
    for name, array in alone.items():
        np.testing.assert_allclose(together[name][1:], array, atol=1e-3)


def test_a_folder_of_other_files_is_left_alone(tmp_path):
    (tmp_path / "detector").mkdir()
    with pytest.raises(ModelError, match="holds other files"):
        build_repository(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["detector"]


def test_an_address_that_is_not_grpc_is_refused(monkeypatch):
    monkeypatch.setenv("SHOTCALLER_TRITON_URL", "http://127.0.0.1:8000/v2")
    with pytest.raises(ModelError, match="gRPC address"):
        settings.triton_url()
