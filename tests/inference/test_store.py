import os
import shutil

import pytest

from shotcaller_inference import store
from shotcaller_inference.errors import ModelError
from tests.support.programs import shotcaller
from tests.support.spheres import film


@pytest.fixture
def copied(tmp_path):
    """A models folder with the CPU's detector, as it would be carried to another machine."""
    source = store.detector(for_gpu=False).path.parent
    return shutil.copytree(
        source, tmp_path / "models" / source.name, ignore=lambda *_: ["float16.onnx"]
    )


def offline(models, tmp_path):
    folders = {"SHOTCALLER_MODELS": models, "SHOTCALLER_CACHE": tmp_path, "HF_HOME": tmp_path}
    return os.environ | {"HF_HUB_OFFLINE": "1"} | {name: str(at) for name, at in folders.items()}


def test_a_copied_models_folder_works_offline(copied, tmp_path):
    clip = film(tmp_path / "a.mp4", 0.3, lambda _: (40, -8, 40))
    arguments = "pilot", clip, "-o", tmp_path / "out", "--no-render"
    assert "a person" in shotcaller(*arguments, env=offline(copied.parent, tmp_path)).stdout


def test_a_damaged_model_is_refused_and_named(copied, monkeypatch):
    with (copied / "int8.onnx").open("r+b") as graph:
        graph.seek(1_000_000)
        graph.write(b"damage")
    monkeypatch.setenv("SHOTCALLER_MODELS", str(copied.parent))
    with pytest.raises(ModelError, match=r"int8\.onnx.*hash"):
        store.detector(for_gpu=False).checked_path()
