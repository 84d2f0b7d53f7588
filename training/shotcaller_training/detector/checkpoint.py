"""Fetching a detector from the hub or a folder, and loading it into torch."""

import json
import re
from pathlib import Path
from typing import Any

from huggingface_hub import snapshot_download
from safetensors.torch import load_file
from transformers import (
    AutoModelForObjectDetection,
    DetrConfig,
    DetrForObjectDetection,
    ResNetConfig,
)

from shotcaller_inference.errors import ModelError
from shotcaller_inference.settings import DEFAULT_DETECTOR
from shotcaller_inference.store import sha256

DEFAULT_WEIGHTS_SHA256 = "830f5e2eeaada8c8c8281779dcc8ab12833972eb8514ed0a35be6c1d4420ad81"
RESNET_DEPTHS = {"resnet50": [3, 4, 6, 3], "resnet101": [3, 4, 23, 3]}


def fetch(name: str) -> Path:
    if Path(name).is_dir():
        return Path(name)
    folder = Path(snapshot_download(name, allow_patterns=["*.json", "*.safetensors"]))
    if name == DEFAULT_DETECTOR and sha256(folder / "model.safetensors") != DEFAULT_WEIGHTS_SHA256:
        raise ModelError(f"the weights in {folder} do not have the expected SHA-256.")
    return folder


def load(folder: Path) -> Any:
    config = json.loads((folder / "config.json").read_bytes())
    if config["model_type"] == "detr" and config.get("backbone") in RESNET_DEPTHS:
        return _load_original_detr(folder, config)
    return AutoModelForObjectDetection.from_pretrained(folder, use_safetensors=True).eval()


def _load_original_detr(folder: Path, config: dict[str, Any]) -> Any:
    """These checkpoints name timm's ResNet. transformers' own is the same and needs no timm."""
    backbone = ResNetConfig(depths=RESNET_DEPTHS[config["backbone"]], out_features=["stage4"])
    labels = {int(index): label for index, label in config["id2label"].items()}
    model = DetrForObjectDetection(
        DetrConfig(backbone_config=backbone, id2label=labels, num_queries=config["num_queries"])
    )
    weights = load_file(folder / "model.safetensors")
    model.load_state_dict(
        {_renamed(key): value for key, value in weights.items() if "num_batches" not in key}
    )
    return model.eval()


def _renamed(key: str) -> str:
    key = re.sub(r"conv_encoder\.model\.(conv|bn)1", r"model.embedder.embedder.\1", key)
    key = re.sub(
        r"conv_encoder\.model\.layer(\d)",
        lambda m: f"model.encoder.stages.{int(m[1]) - 1}.layers",
        key,
    )
    key = re.sub(r"\.(conv|bn)(\d)", lambda m: f".layer.{int(m[2]) - 1}.{m[1]}", key)
    for old, new in (
        ("downsample.0", "shortcut.conv"),
        ("downsample.1", "shortcut.bn"),
        (".conv.", ".convolution."),
        (".bn.", ".normalization."),
        ("out_proj", "o_proj"),
        (".fc", ".mlp.fc"),
    ):
        key = key.replace(old, new)
    return key
