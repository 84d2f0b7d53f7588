"""The `SHOTCALLER_*` variables that say where models and cached work live, and what runs them."""

import os
import re
from pathlib import Path

import platformdirs

from shotcaller_inference.errors import ModelError

DEFAULT_DETECTOR = "facebook/detr-resnet-50"


def cache_folder() -> Path:
    return Path(os.environ.get("SHOTCALLER_CACHE") or platformdirs.user_cache_dir("shotcaller"))


def models_folder() -> Path:
    return Path(os.environ.get("SHOTCALLER_MODELS") or cache_folder() / "models")


def detector_name() -> str:
    """A model on the Hugging Face hub, or a folder that holds one."""
    return os.environ.get("SHOTCALLER_DETECTOR") or DEFAULT_DETECTOR


def device() -> str:
    chosen = (os.environ.get("SHOTCALLER_DEVICE") or "auto").lower()
    if chosen not in ("auto", "cpu", "cuda"):
        raise ModelError(f"SHOTCALLER_DEVICE is {chosen!r}; use auto, cpu or cuda")
    return chosen


def triton_url() -> str | None:
    """Triton's gRPC address. With none, models run in this process."""
    address = os.environ.get("SHOTCALLER_TRITON_URL", "").strip().removeprefix("grpc://")
    if address and not re.fullmatch(r"[^/\s]+:\d+", address):
        raise ModelError(
            f"SHOTCALLER_TRITON_URL is {address!r}; give Triton's gRPC address, as in triton:8001"
        )
    return address or None


def triton_key() -> str | None:
    """For a server started with `--grpc-restricted-protocol=PROTOCOLS:key=KEY`."""
    return os.environ.get("SHOTCALLER_TRITON_KEY") or None


def core_count() -> int:
    """The cores that this process may use, which a container or `taskset` can restrict."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
