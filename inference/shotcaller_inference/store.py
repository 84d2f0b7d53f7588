"""The models folder: finding a model's file, building it on first use, and checking its hash."""

import hashlib
import json
import logging
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from shotcaller_inference import settings, wheels
from shotcaller_inference.backend import ModelInfo
from shotcaller_inference.errors import ModelError
from shotcaller_inference.hashes import sha256 as sha256

SHIPPED = Path(__file__).parent / "weights"
EXPORT_REVISION = 3
"""Raise this when the export changes what a detector's graph computes."""
MANIFEST, CPU_GRAPH, GPU_GRAPH = "manifest.json", "int8.onnx", "float16.onnx"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ModelFile:
    path: Path
    sha256: str
    info: ModelInfo
    large: bool = False

    def checked_path(self) -> Path:
        if not self.path.is_file() or sha256(self.path) != self.sha256:
            raise ModelError(
                f"{self.path}: the file does not match its recorded hash; "
                f"delete {self.path.parent} and run `shotcaller models`"
            )
        return self.path


def small_model(name: str, own_models: Path | None = None) -> ModelFile:
    """One of our own networks: the user's, if they have trained one, or else the shipped one."""
    folders = (own_models or settings.models_folder(), SHIPPED)
    path = next((f / f"{name}.onnx" for f in folders if (f / f"{name}.onnx").is_file()), None)
    if path is None:
        raise ModelError(f"there is no model named {name!r}")
    digest = sha256(path)
    return ModelFile(path, digest, ModelInfo(digest[:12]))


def packed_model(name: str) -> ModelFile:
    """A model from its makers' wheel, fetched first if it is missing."""
    model = wheels.PACKED_MODELS[name]
    wheels.fetch(model)
    return ModelFile(model.path, model.sha256, ModelInfo(f"{model.wheel.name}@{model.sha256[:12]}"))


def detector_folder() -> Path:
    name = settings.detector_name()
    if Path(name).is_dir():
        # Retraining into the same folder must give a new export.
        weights = "".join(sha256(file) for file in sorted(Path(name).glob("*.safetensors")))
        name = f"{Path(name).resolve().name}-{hashlib.sha256(weights.encode()).hexdigest()[:12]}"
    slug = re.sub(r"[^\w.-]+", "--", name)
    return settings.models_folder() / f"detector-{slug}-{EXPORT_REVISION}"


def detector(*, for_gpu: bool, build: bool = True) -> ModelFile:
    folder = detector_folder()
    if build and not folder.is_dir():
        _export_detector(folder)
    graph = GPU_GRAPH if for_gpu else CPU_GRAPH
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        digest, name, labels = manifest["sha256"][graph], manifest["name"], manifest["labels"]
    except (OSError, ValueError, KeyError) as error:
        raise ModelError(
            f"{folder}: no usable {MANIFEST}; delete the folder and run `shotcaller models`"
        ) from error
    info = ModelInfo(f"{name}@{digest[:12]}", tuple(labels))
    return ModelFile(folder / graph, digest, info, large=True)


def _export_detector(folder: Path) -> None:
    """Exporting needs torch, so it runs in a process of its own and this one stays light."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.parent / ".lock"), tempfile.TemporaryDirectory(dir=folder.parent) as work:
        if folder.is_dir():
            return
        name = settings.detector_name()
        log.info("Fetching and preparing the detector %s (about a minute, once)", name)
        staged = Path(work) / "detector"
        command = [sys.executable, "-Pm", "shotcaller_training.detector.export", name, str(staged)]
        result = subprocess.run(command, capture_output=True, text=True)
        if result.returncode:
            cause = (result.stderr.strip().splitlines() or ["the export was killed"])[-1]
            raise ModelError(
                f"cannot prepare the detector {name}: {cause} To work offline, run `shotcaller "
                f"models` on a connected machine and copy its models folder to {folder.parent}"
            )
        staged.rename(folder)


def model_names() -> list[str]:
    return ["detector", *wheels.PACKED_MODELS, *sorted(p.stem for p in SHIPPED.glob("*.onnx"))]


def find(name: str, *, for_gpu: bool = False, own_models: Path | None = None) -> ModelFile:
    """Any model's file, fetched first if it is missing."""
    if name == "detector":
        return detector(for_gpu=for_gpu)
    return packed_model(name) if name in wheels.PACKED_MODELS else small_model(name, own_models)


def all_models(*, for_gpu: bool = False) -> dict[str, ModelFile]:
    return {name: find(name, for_gpu=for_gpu) for name in model_names()}
