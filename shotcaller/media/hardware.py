"""NVIDIA's video decoder and encoder. Each is used only once it has done a trial of the job.

What a card takes varies by model: some have no encoder, and none decodes H.264 above 4096 pixels.
"""

from collections.abc import Mapping
from fractions import Fraction
from functools import cache, lru_cache
from pathlib import Path

import av
from av.codec.hwaccel import HWAccel

from shotcaller.cache import stamp
from shotcaller.errors import InputError
from shotcaller.media.containers import opened
from shotcaller.media.probe import Media
from shotcaller_inference import settings

NVENC = "h264_nvenc"
SMALLEST_DECODED_PIXELS = 2560 * 1280
"""A smaller picture is decoded by the CPU in about the time that it takes to fetch one."""


def hardware_decoder(media: Media) -> HWAccel | None:
    """Its pictures are the same as the software's, bit for bit."""
    picture = media.picture
    worthwhile = picture.width * picture.height >= SMALLEST_DECODED_PIXELS
    if worthwhile and not picture.interlaced and _may_use_gpu():
        return _nvdec() if _decodes(media.path, picture.stream, stamp(media.path)) else None
    return None


def nvenc_takes(size: tuple[int, int], options: Mapping[str, str]) -> bool:
    return _may_use_gpu() and _encodes(size, tuple(options.items()))


def _nvdec(*, or_software: bool = True) -> HWAccel:
    """With a CUDA context of its own: FFmpeg refuses the shared one once ONNX Runtime has it."""
    return HWAccel("cuda", allow_software_fallback=or_software)


def _may_use_gpu() -> bool:
    return settings.device() != "cpu" and _has_gpu()


@cache
def _has_gpu() -> bool:
    try:
        return av.CodecContext.create("h264", "r", _nvdec()).is_hwaccel
    except (av.FFmpegError, ValueError):
        return False


@lru_cache(maxsize=256)
def _decodes(path: Path, stream: int, _stamp: str) -> bool:
    try:
        with opened(path, probed=True, decoder=_nvdec(or_software=False)) as container:
            track = container.streams[stream]
            assert isinstance(track, av.VideoStream)
            first = next(container.decode(track), None)
            # Other codecs' standards allow decoders to differ.
            exact = track.codec_context.name in ("h264", "hevc")
            return exact and first is not None and first.format.name in ("nv12", "p010le")
    except (InputError, RuntimeError):
        return False


@lru_cache(maxsize=64)
def _encodes(size: tuple[int, int], options: tuple[tuple[str, str], ...]) -> bool:
    try:
        encoder = av.CodecContext.create(NVENC, "w")
        assert isinstance(encoder, av.VideoCodecContext)
        encoder.width, encoder.height, encoder.pix_fmt = *size, "yuv420p"
        encoder.time_base, encoder.options = Fraction(1, 30), dict(options)
        return bool(encoder.encode(av.VideoFrame(*size, "yuv420p")) + encoder.encode(None))
    except (av.FFmpegError, ValueError):
        return False
