"""Checks of an installation. Each does the real thing, and returns what it found or raises."""

import platform
import shutil
import tempfile
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from importlib.metadata import version
from pathlib import Path

import numpy as np

from shotcaller_inference import settings, store
from shotcaller_inference.backend import default_backend
from shotcaller_inference.in_process import uses_cuda

LEAST_FREE_BYTES = 2**30


def _machine() -> str:
    place = "Triton" if settings.triton_url() else "CUDA" if uses_cuda() else "the CPU"
    return (
        f"Shotcaller {version('shotcaller')}, Python {platform.python_version()}, "
        f"{settings.core_count()} cores, models on {place}"
    )


def _cache() -> str:
    folder = settings.cache_folder()
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryFile(dir=folder):
        free = shutil.disk_usage(folder).free
    if free < LEAST_FREE_BYTES:
        raise OSError(f"{folder} has under 1 GiB free; make room or set SHOTCALLER_CACHE")
    return f"{folder}, {free >> 30} GiB free"


def _video() -> str:
    import av

    from shotcaller.media.colour import Colour
    from shotcaller.media.encode import Encoding, write_video
    from shotcaller.media.frames import planes
    from shotcaller.media.probe import probe
    from shotcaller.media.warp import warp

    frame = av.VideoFrame(64, 64, "yuv420p")
    warp([np.full((32, 64), 128, np.uint8)] * 3, planes(frame), np.array([0, 0, 0, 90.0]), "cubic")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "trial.mp4"
        sound = iter([np.zeros((1920, 2))])
        write_video(
            path,
            [frame],
            size=(64, 64),
            rate=Fraction(25),
            colour=Colour(),
            encoding=Encoding(),
            sound=sound,
        )
        probe(path)
    return f"PyAV {av.__version__} writes and reads H.264 and AAC"


def _detector() -> str:
    if not store.detector_folder().is_dir():
        return f"{settings.detector_name()} is fetched by the first job, or by `shotcaller models`"
    default_backend().run("detector", {"images": np.zeros((1, 64, 64, 3), np.uint8)})
    return default_backend().describe("detector").version


def _own_models() -> str:
    names = sorted(path.stem for path in store.SHIPPED.glob("*.onnx"))
    return ", ".join(f"{name} {default_backend().describe(name).version}" for name in names)


def _ffmpeg() -> str:
    return shutil.which("ffmpeg") or "not on PATH; only `serve` needs it, and `./run` installs it"


def _triton(address: str) -> str:
    from shotcaller_inference.triton.health import check

    versions = ", ".join(f"{name} {version}" for name, version in check(address).items())
    return f"{address} ran {versions}"


def checks() -> dict[str, Callable[[], str]]:
    common = {"machine": _machine, "cache": _cache, "video": _video, "ffmpeg": _ffmpeg}
    if address := settings.triton_url():
        return common | {"triton": partial(_triton, address)}
    return common | {"detector": _detector, "own models": _own_models}
